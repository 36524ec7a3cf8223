"""The sheet that shows a board's ancestors, one at a time."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem

from sandbox.worlds.ice.ancestry import Ancestor
from sandbox.worlds.ice.metrics import BALL_COLOUR

from ...common import theme
from ...view.painting import END, PARAGRAPH, START, draw_box, draw_text, grown
from ...view.scene import Drag
from .items import RIGHT_SIDE, Button, CallbackDrag, SceneItem, band, paint_sheet, split_row
from .symbols import BRASS, abbreviated

CHART = band(RIGHT_SIDE, 238, 104)


class AncestorSheet(SceneItem):
    def __init__(self, parent: QGraphicsItem, go: Callable[[int], object]) -> None:
        super().__init__(parent, RIGHT_SIDE)
        self.ancestors: Sequence[Ancestor] = ()
        self.place = 0
        self._go = go
        steps: tuple[tuple[str, str, Callable[[], object]], ...] = (
            ("skip-previous", "The founder", lambda: go(0)),
            ("chevron-left", "Its parent", lambda: go(self.place - 1)),
            ("chevron-right", "Its child", lambda: go(self.place + 1)),
            ("skip-next", "The board itself", lambda: go(len(self.ancestors) - 1)),
        )
        areas = split_row(band(self.area, 366, 26), len(steps))
        self._buttons = [
            Button(self, area, "", do, help=help, icon=icon)
            for area, (icon, help, do) in zip(areas, steps, strict=True)
        ]

    def show_line(self, ancestors: Sequence[Ancestor], place: int) -> None:
        self.ancestors, self.place = ancestors, place
        for index, button in enumerate(self._buttons):
            button.setOpacity(0.4 if place == (0 if index < 2 else len(ancestors) - 1) else 1)
        self.update()

    def press(self, at: QPointF) -> Drag:
        return CallbackDrag(self._scrub, at) if grown(CHART, 4).contains(at) else Drag()

    def hover(self, at: QPointF | None) -> str:
        return "Click or drag to choose an ancestor." if at and CHART.contains(at) else ""

    def draw(self, painter: QPainter) -> None:
        colours, ancestor = theme.current(), self.ancestors[self.place]
        board, last_id = ancestor.board, self.ancestors[-1].board.id
        count = sum(each.board.id != last_id for each in self.ancestors)
        who = "The board itself" if board.id == last_id else f"Ancestor {self.place + 1} of {count}"
        paint_sheet(painter, self.area, "How did it arise?", f"{who}, generation {ancestor.step:,}")
        description = band(self.area, 52, 82)
        draw_box(painter, description, 6, colours.wash)
        inside = description.adjusted(7, 4, -7, -2)
        draw_text(painter, inside, ancestor.description, 12, colours.text, PARAGRAPH)
        facts = {
            "Ball's value then": f"{board.ball:,}",
            "Fitness": f"{board.fitness:,}" if board.fitness else "0, dead",
            "Essential genes": f"{len(ancestor.essential)} of {len(board.genes)}",
        }
        for line, (name, value) in enumerate(facts.items()):
            area = band(self.area, 142 + 21 * line, 20)
            draw_text(painter, area, name, 12, colours.muted, START)
            draw_text(painter, area, value, 13, colours.text, END, bold=True)
        self._draw_key(painter)
        self._draw_chart(painter)

    def _draw_key(self, painter: QPainter) -> None:
        colours = theme.current()
        keys = ((0, colours.line, 9, "spare"), (56, BRASS, 9, "essential genes"))
        for x, colour, height, text in (*keys, (170, BALL_COLOUR, 2, "ball")):
            area = band(self.area, 216, 16).adjusted(x, 0, 0, 0)
            swatch = QRectF(area.x(), area.center().y() - height / 2, 9, height)
            draw_box(painter, swatch, 1, colour)
            draw_text(painter, area.adjusted(13, 0, 0, 0), text, 11, colours.muted, START)

    def _draw_chart(self, painter: QPainter) -> None:
        """Draw the genes as bars, and the ball's value as a line on a scale of its own."""
        colours, ancestors = theme.current(), self.ancestors
        width = CHART.width() / len(ancestors)
        unit = CHART.height() / max(1, *(len(each.board.genes) for each in ancestors))
        balls = [each.board.ball for each in ancestors]
        low, high = min(0, *balls), max(1, *balls)
        line = []
        for place, each in enumerate(ancestors):
            x, gap = CHART.x() + place * width, 1 if width > 4 else -0.4
            for genes, colour in ((each.board.genes, colours.line), (each.essential, BRASS)):
                bar = QRectF(x, CHART.bottom(), width - gap, -unit * len(genes))
                painter.fillRect(bar.normalized(), QColor(colour))
            y = CHART.bottom() - CHART.height() * (each.board.ball - low) / (high - low)
            line += [QPointF(x, y), QPointF(x + width, y)]
        painter.setPen(QPen(QColor(BALL_COLOUR), 2))
        painter.drawPolyline(line)
        cursor = QRectF(CHART.x() + self.place * width, CHART.y(), width, CHART.height())
        draw_box(painter, cursor.adjusted(-1, -3, 0, 2), 2, None, colours.accent, 1.6)
        axis, first = band(self.area, 346, 14), f"generation {abbreviated(ancestors[0].step)}"
        draw_text(painter, axis, first, 10, colours.muted, START)
        draw_text(painter, axis, abbreviated(ancestors[-1].step), 10, colours.muted, END)

    def _scrub(self, at: QPointF) -> None:
        self._go(int((at.x() - CHART.x()) / CHART.width() * len(self.ancestors)))
