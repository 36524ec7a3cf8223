"""Build a board by hand. It joins the run only when it is released."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from sandbox.kit.edits import Release
from sandbox.kit.report import NOBODY
from sandbox.worlds.ice.genome import KINDS, MAX_GENES, SPLIT, Gene, Genes, pack, placed, text_of
from sandbox.worlds.ice.trace import Cell
from sandbox.worlds.ice.view import Board

from ...common import theme
from ...view.painting import PARAGRAPH, START, draw_box, draw_text
from ...view.scene import Drag
from .items import RIGHT_SIDE, Button, Click, SceneItem, band, foot, paint_sheet, split_row
from .modes import Host, KnockoutMode
from .symbols import BOX_NAMES, BOX_USES, paint_box
from .table import cell_at

ADVICE = (
    "A falling ball's own left is the screen's right. L and R both send a rolling ball down. "
    "Can you build a board of five or more boxes that needs every one?"
)


class BuildMode(KnockoutMode):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.genes: Genes = ()
        self.picker = BoxPicker(self)
        areas = *split_row(band(RIGHT_SIDE, 366, 26), 3), foot(RIGHT_SIDE)
        best = "Begin from the population's best board."
        release = "It takes the place of the worst board."
        commands: tuple[tuple[str, Callable[[], object], str, str], ...] = (
            ("Roll", lambda: self.play(None), "play", "Play it."),
            ("Best", lambda: self.draft(self.view.boards[0].genes), "content-copy", best),
            ("Clear", lambda: self.draft(()), "eraser", "Remove every box."),
            ("Release into the population", self.release, "import", release),
        )
        self._buttons = [
            Button(self, area, text, do, help=help, icon=icon)
            for area, (text, do, icon, help) in zip(areas, commands, strict=True)
        ]

    @property
    def board(self) -> Board:
        return Board.evaluated(NOBODY, pack(self.genes), self.view.ball)

    def draft(self, genes: Genes) -> None:
        self.genes, self.omitted = genes, None
        self.host.interrupt()
        self.redraw()

    def release(self) -> None:
        def released(ids: list[int]) -> None:
            self.session.selection.select(ids[0])
            self.host.watch()

        self.session.edit(Release(text_of(self.genes)), then=released)

    def press_table(self, at: QPointF) -> Drag | None:
        cell = cell_at(at)
        return None if cell is None else _PlaceDrag(self.genes, cell, self.picker.kind, self.draft)


class _PlaceDrag(Drag):
    """Places boxes in the cells it crosses. If it starts on the same kind of box, it erases."""

    def __init__(self, genes: Genes, cell: Cell, kind: int, draft: Callable[[Genes], None]) -> None:
        self._before = self._genes = genes
        self._draft, self._kind = draft, kind
        top = placed(genes).get(cell)
        self._erasing = top is not None and genes[top].kind == kind
        self._touch(cell)

    def move(self, at: QPointF) -> None:
        if (cell := cell_at(at)) and cell != self._cell:
            self._touch(cell)

    def cancel(self) -> None:
        self._draft(self._before)

    def _touch(self, cell: Cell) -> None:
        self._cell = cell
        others = tuple(gene for gene in self._genes if gene.cell != cell)
        self._genes = others if self._erasing else (*others, Gene(*cell, self._kind))[-MAX_GENES:]
        self._draft(self._genes)


class BoxPicker(SceneItem):
    """Lets the user choose one of the four kinds of box."""

    def __init__(self, parent: BuildMode) -> None:
        super().__init__(parent, RIGHT_SIDE)
        self.kind = SPLIT
        self.rows = [band(self.area, 68 + 48 * kind, 44) for kind in range(len(KINDS))]

    def choose(self, kind: int) -> None:
        self.kind = kind
        self.update()

    def press(self, at: QPointF) -> Drag:
        kind = next((kind for kind, row in enumerate(self.rows) if row.contains(at)), self.kind)
        return Click(self.rows[kind], lambda: self.choose(kind))

    def draw(self, painter: QPainter) -> None:
        colours = theme.current()
        how = "Choose a box and click a cell. Click it again to take it away."
        paint_sheet(painter, self.area, "Build a board", how)
        for kind, row in enumerate(self.rows):
            chosen = kind == self.kind
            edge = colours.accent if chosen else colours.line
            draw_box(painter, row, 6, colours.wash if chosen else None, edge, 2 if chosen else 1)
            paint_box(painter, QRectF(row.x() + 7, row.y() + 6, 30, 30), kind)
            name = QRectF(row.x() + 46, row.y() + 4, row.width() - 48, 18)
            draw_text(painter, name, BOX_NAMES[kind], 12, colours.text, START, bold=True)
            draw_text(painter, name.translated(0, 17), BOX_USES[kind], 12, colours.muted, START)
        draw_text(painter, band(self.area, 266, 96), ADVICE, 12, colours.muted, PARAGRAPH)
