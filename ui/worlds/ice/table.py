"""The middle of the scene: one board, its balls, its genome and its score."""

import math
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem

from sandbox.util.text import counted
from sandbox.worlds.ice.ancestry import Change
from sandbox.worlds.ice.game import ENTRY_COLUMN, EXIT_COLUMN
from sandbox.worlds.ice.genome import FIELDS, KIND, SIZE, Gene, Genes, without
from sandbox.worlds.ice.trace import Balls, Cell, Trace, trace

from ...common import theme
from ...view.painting import END, START, around, draw_box, draw_text, grown, mix
from . import symbols
from .items import GRID, MIDDLE, SceneItem
from .symbols import BOX_COLOURS, BRASS, INK, IVORY, MAPLE, WALNUT, middle, wood

CELL = GRID.width() / SIZE
FRAME = GRID.adjusted(-18, -18, 18, 30)
TITLE = QRectF(FRAME.x(), 3, FRAME.width(), 19)
STRIP = QRectF(MIDDLE.x(), 359, MIDDLE.width(), 57)
SUM = QRectF(MIDDLE.x() - 6, 418, MIDDLE.width() + 12, 22)
LABELS, LINE, WIDEST_GENE, NARROWEST_LETTER = 46, 15, 18, 7
SECONDS_PER_MOVE, LONGEST_ROLL = 0.15, 8


class Piece(NamedTuple):
    """A gene as it is drawn: a box on the board, and a column of the genome's three lines."""

    gene: Gene
    cell: tuple[float, float]
    slot: float
    presence: float = 1
    mark: str | None = None  # its highlight colour
    essential: bool = False


def cell_at(at: QPointF) -> Cell | None:
    column, row = (math.floor(value / CELL) for value in (at.x() - GRID.x(), at.y() - GRID.y()))
    return (column, row) if 0 <= column < SIZE and 0 <= row < SIZE else None


class GameTable(SceneItem):
    def __init__(self) -> None:
        super().__init__(None, MIDDLE)
        self.genes: Genes = ()  # those in play
        self.ball = 0
        self.title = ""
        self.pieces: list[Piece] = []
        self.pointed: frozenset[int] = frozenset()  # indices of pieces
        self._slots = 0.0
        self._rolled: float | None = None  # moves made; None while the ball waits at the entry
        self._pointer: QPointF | None = None
        self._routes = _TablePart(self, GRID, self._draw_routes)
        self._boxes = _TablePart(self, MIDDLE, self._draw_pieces)
        self._balls = _TablePart(self, MIDDLE, self._draw_play)
        self._balls.setCacheMode(QGraphicsItem.CacheMode.NoCache)

    def show_board(
        self,
        genes: Genes,
        ball: int,
        title: str,
        *,
        marks: Mapping[int, str] | None = None,
        essential: Collection[int] = (),
        omitted: int | None = None,
    ) -> None:
        """Show a board after its game. An `omitted` gene is drawn faint and is not played."""
        self.genes = genes if omitted is None else without(genes, omitted)
        self.ball, self.title = ball, title
        pieces = [
            Piece(gene, gene.cell, index, 1, (marks or {}).get(index), index in essential)
            for index, gene in enumerate(genes)
        ]
        if omitted is not None:
            pieces[omitted] = pieces[omitted]._replace(presence=0.25, mark=theme.current().bad)
        self._show(pieces, len(genes), len(self.trace.moves))

    def morph(self, change: Change, marks: Mapping[int, str], share: float) -> None:
        """Show a change `share` of the way through. `marks` are indices into the new genes."""
        before, lost = change.before, theme.current().bad
        sources = change.sources
        pieces = []
        for gone in change.lost:  # each slides into the gap that it leaves
            earlier = (
                i for i, source in enumerate(sources) if source is not None and source < gone
            )
            gene, gap = before[gone], max(earlier, default=-1) + 0.5
            pieces.append(Piece(gene, gene.cell, mix(gone, gap, share), 1 - share, lost))
        slot = -0.5
        for index, (gene, source) in enumerate(zip(change.after, sources, strict=True)):
            old = gene if source is None else before[source]
            slot = math.floor(slot) + 0.5 if source is None else source
            cell = mix(old.column, gene.column, share), mix(old.row, gene.row, share)
            presence = share if source is None else 1
            shown = gene if share > 0.5 else old
            pieces.append(Piece(shown, cell, mix(slot, index, share), presence, marks.get(index)))
        self.genes = change.after
        visible = [piece for piece in pieces if piece.presence]
        self._show(visible, mix(len(before), len(change.after), share), None)

    def wait(self) -> None:
        """Put the ball back at the entry."""
        self._roll_to(None)

    def roll(self, share: float) -> None:
        self._roll_to(share * len(self.trace.moves))

    @property
    def trace(self) -> Trace:
        return trace(self.genes, self.ball)

    @property
    def seconds(self) -> float:
        """How long its game takes to watch."""
        return min(len(self.trace.moves) * SECONDS_PER_MOVE, LONGEST_ROLL)

    @property
    def score(self) -> str:
        """The text below the genome, which says what the board scores."""
        if self._rolled is None:
            return ""
        points = counted((0, *self.trace.scored)[int(self._rolled)], "point").replace("-", "−")
        if self._rolled < len(self.trace.moves):
            return points
        fitness = self.trace.points - len(self.genes)
        outcome = f" = fitness {fitness:,}" if fitness > 0 else ": fitness 0, dead"
        return f"{points} − {counted(len(self.genes), 'gene')}{outcome}"

    # Pointing

    def point(self, indices: Collection[int]) -> None:
        if self.pointed != frozenset(indices):
            self.pointed = frozenset(indices)
            self._boxes.update()

    def hover(self, at: QPointF | None) -> str:
        self._pointer = at
        found = self.pieces_at(at) if at else []
        self.point(found)
        return "\n".join(self._describe(index) for index in found[-6:])

    def pieces_at(self, at: QPointF) -> list[int]:
        cell = cell_at(at)
        return [
            index
            for index, piece in enumerate(self.pieces)
            if piece.gene.cell == cell or self.slot_of(piece).contains(at)
        ]

    def slot_of(self, piece: Piece) -> QRectF:
        pitch = min(WIDEST_GENE, (STRIP.width() - LABELS - 6) / max(self._slots, 1))
        return QRectF(STRIP.x() + LABELS + piece.slot * pitch, STRIP.y() + 3, pitch, 3 * LINE + 3)

    def _describe(self, index: int) -> str:
        piece = self.pieces[index]
        note = " (essential)" if piece.essential else ""
        note = " (overwritten by a later gene)" if index in self._overwritten() else note
        return f"Gene {round(piece.slot) + 1}: {piece.gene}{note}"

    def _overwritten(self) -> set[int]:
        whole = {i: piece.cell for i, piece in enumerate(self.pieces) if piece.presence == 1}
        return set(whole) - set({cell: index for index, cell in whole.items()}.values())

    def _show(self, pieces: list[Piece], slots: float, rolled: float | None) -> None:
        if (pieces, slots) != (self.pieces, self._slots):
            self.pieces, self._slots = pieces, slots
            self.hover(self._pointer)
            self._boxes.update()
        self._routes.update()
        self._roll_to(rolled)

    def _roll_to(self, rolled: float | None) -> None:
        if int(rolled or 0) != int(self._rolled or 0):
            self._routes.update()
        if (rolled is None) != (self._rolled is None):
            self._boxes.update()
        self._rolled = rolled
        self._balls.update()

    # Drawing, from the back

    def draw(self, painter: QPainter) -> None:
        for spread in range(1, 5):
            shadow = grown(FRAME, spread).translated(0, 2)
            draw_box(painter, shadow, 10 + spread, theme.faded(INK, 0.07))
        draw_box(painter, FRAME, 10, wood(WALNUT, FRAME), QColor(WALNUT).darker(140))
        draw_box(painter, grown(FRAME, -1.5), 9, None, theme.faded(IVORY, 0.18))
        draw_box(painter, GRID, 2, wood(MAPLE, GRID), QColor(WALNUT).darker(150), 1.5)
        draw_box(painter, grown(GRID, -2), 2, None, theme.faded(INK, 0.12), 3)
        painter.setPen(QPen(theme.faded(WALNUT, 0.16), 0.8))
        for line in range(1, SIZE):
            x, y = GRID.x() + line * CELL, GRID.y() + line * CELL
            painter.drawLine(QLineF(x, GRID.top(), x, GRID.bottom()))
            painter.drawLine(QLineF(GRID.left(), y, GRID.right(), y))
        for line in range(SIZE):
            for place in ((line, -0.82), (-0.82, line)):
                draw_text(painter, around(middle(GRID, *place), 8), str(line), 10, MAPLE)
        self._draw_gates(painter)
        colours = theme.current()
        draw_box(painter, STRIP, 6, colours.surface, colours.line)
        for line, name in enumerate(FIELDS):
            label = QRectF(STRIP.x(), STRIP.y() + 4 + line * LINE, LABELS - 4, LINE)
            draw_text(painter, label, name, 10, colours.muted, END)

    def _draw_gates(self, painter: QPainter) -> None:
        entry, exit = middle(GRID, ENTRY_COLUMN, -0.5), middle(GRID, EXIT_COLUMN, SIZE - 0.5)
        funnel = [QPointF(x, y) for x, y in ((-19, -22), (19, -22), (12, 0), (-12, 0))]
        painter.setPen(QPen(QColor(BRASS), 2))
        painter.setBrush(QColor(INK))
        painter.drawPolygon([entry + corner for corner in funnel])
        cup = QRectF(exit.x() - 14, exit.y(), 28, 27)
        draw_box(painter, cup, 4, INK, BRASS, 2)
        label = QRectF(cup.right() + 6, cup.y() + 2, 120, cup.height())
        draw_text(painter, label, "◂ only these score", 11, BRASS, START, bold=True)

    def _draw_routes(self, painter: QPainter) -> None:
        if self._rolled:
            symbols.paint_routes(painter, GRID, self.genes, int(self._rolled))

    def _draw_pieces(self, painter: QPainter) -> None:
        colours, hidden = theme.current(), self._overwritten()
        pointing, halo = colours.accent, INK if colours.dark else IVORY
        changing = self._rolled is None and any(piece.mark for piece in self.pieces)
        boxes = [around(middle(GRID, *piece.cell), CELL / 2 - 2) for piece in self.pieces]
        for index, (piece, box) in enumerate(zip(self.pieces, boxes, strict=True)):
            painter.setOpacity(piece.presence * (0.5 if changing and not piece.mark else 1))
            if index not in hidden:
                symbols.paint_box(painter, box, piece.gene.kind)
            painter.setOpacity(piece.presence * (0.4 if index in hidden else 1))
            self._draw_letters(painter, piece)
        for index, (piece, box) in enumerate(zip(self.pieces, boxes, strict=True)):
            if mark := pointing if index in self.pointed else piece.mark:
                painter.setOpacity(min(1, 4 * piece.presence))
                draw_box(painter, grown(box, 2), 6, None, halo, 5)
                draw_box(painter, grown(box, 2), 6, None, mark, 2.5)
                draw_box(painter, self.slot_of(piece), 3, theme.faded(mark, 0.2), mark, 1.2)
            if piece.essential:
                painter.setOpacity(1)
                symbols.paint_stud(painter, box.topRight() + QPointF(-2, 2), 3.5, 0.8)

    def _draw_letters(self, painter: QPainter, piece: Piece) -> None:
        slot = self.slot_of(piece)
        lines = [QRectF(slot.x(), slot.y() + 1 + i * LINE, slot.width(), LINE) for i in range(3)]
        gap = min(1, slot.width() / 12)
        draw_box(painter, lines[KIND].adjusted(gap, 0, -gap, 0), 2, BOX_COLOURS[piece.gene.kind])
        if piece.essential:
            underline = QRectF(slot.x() + gap, slot.bottom(), slot.width() - 2 * gap, 3)
            draw_box(painter, underline, 1, BRASS)
        if slot.width() >= NARROWEST_LETTER:
            size, text = min(12, round(slot.width())), theme.current().text
            inks = text, text, IVORY
            for line, letter, ink in zip(lines, piece.gene.letters, inks, strict=True):
                draw_text(painter, line, letter, size, ink, bold=ink == IVORY)

    def _draw_play(self, painter: QPainter) -> None:
        colours, score = theme.current(), self.score
        draw_text(painter, TITLE, self.title, 12, colours.text, START, bold=True)
        worth = f"Ball worth {symbols.abbreviated(self.ball)}"
        draw_text(painter, TITLE, worth, 12, colours.muted, END)
        ink = colours.bad if score.endswith("dead") else colours.text
        draw_text(painter, SUM, score, 15 if len(score) < 42 else 11, ink, bold=True)
        done = int(self._rolled or 0)
        share, moves = (self._rolled or 0) - done, self.trace.moves
        if scored := self._in_cup(done):
            symbols.paint_ball(painter, middle(GRID, EXIT_COLUMN, SIZE), scored)
        for hop, balls in moves[done % len(moves)].items():
            lost = hop.end[1] == SIZE and hop.end[0] != EXIT_COLUMN
            painter.setOpacity(1 - share**2 if lost else 1)
            column, row = (mix(a, b, share) for a, b in zip(*hop, strict=True))
            turn = (column + row) * CELL / symbols.BALL_RADIUS
            symbols.paint_ball(painter, middle(GRID, column, row), balls, turn)

    def _in_cup(self, moves: int) -> Balls | None:
        cup = None
        for move in self.trace.moves[:moves]:
            for hop, balls in move.items():
                if hop.end == (EXIT_COLUMN, SIZE):
                    cup = balls if cup is None else balls.joined(cup)
        return cup


class _TablePart(SceneItem):
    def __init__(self, table: GameTable, area: QRectF, draw: Callable[[QPainter], None]) -> None:
        super().__init__(table, grown(area, 4))
        self._draw = draw
        self.setEnabled(False)  # so that it gets no mouse events

    def draw(self, painter: QPainter) -> None:
        self._draw(painter)
