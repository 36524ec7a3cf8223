"""The knockout table: a board's fitness without each of its genes."""

import math
from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsItem

from sandbox.worlds.ice.genome import KINDS
from sandbox.worlds.ice.view import Board, why_reducible

from ...common import theme
from ...view.painting import END, START, around, draw_box, draw_text
from ...view.scene import Drag
from .items import LEFT_SIDE, Button, Click, SceneItem, band, paint_sheet, split_row
from .symbols import BOX_COLOURS, BRASS, IVORY, abbreviated, paint_badge, paint_stud
from .table import GameTable

ROWS, MOST_COLUMNS = 13, 2
PAGE = ROWS * MOST_COLUMNS
WHOLE_ROW = band(LEFT_SIDE, 66, 22)
BODY = band(LEFT_SIDE, 108, 260)
FOOTER = band(LEFT_SIDE, 372, 22)
TALLEST_ROW = 26


class KnockoutTable(SceneItem):
    def __init__(
        self, parent: QGraphicsItem, table: GameTable, play: Callable[[int | None], object]
    ) -> None:
        super().__init__(parent, LEFT_SIDE)
        self.board = Board(0, b"", 0, 0)
        self.chosen: int | None = None  # the gene that is left out on the table
        self._table, self._play = table, play
        self._page = 0
        self._pointed: int | None = None
        self._more = Button(self, FOOTER, "", self._turn_page, help="Show the next genes.")

    def show_board(self, board: Board, chosen: int | None) -> None:
        self._page = self._page if board.genome == self.board.genome else 0
        self._page = self._page if chosen is None else chosen // PAGE
        self.board, self.chosen = board, chosen
        self._show_page()

    def _show_page(self) -> None:
        board, shown = self.board, self.rows()
        self._more.setVisible(len(board.genes) > PAGE)
        if shown:
            text = f"Genes {min(shown) + 1} to {max(shown) + 1} of {len(board.genes)}: next"
            self._more.set_text(text, False)
        self.update()

    def rows(self) -> dict[int, QRectF]:
        """The rectangle of each gene on this page."""
        genes = range(len(self.board.genes))[self._page * PAGE :][:PAGE]
        columns = split_row(BODY, 1 if len(self.board.genes) <= ROWS else MOST_COLUMNS)
        rows = max(1, math.ceil(len(genes) / len(columns)))
        height = min(TALLEST_ROW, BODY.height() / rows)
        places = (divmod(place, rows) for place in range(len(genes)))
        return {
            gene: QRectF(columns[x].x(), BODY.y() + y * height, columns[x].width(), height)
            for gene, (x, y) in zip(genes, places, strict=True)
        }

    def press(self, at: QPointF) -> Drag:
        if (gene := self._gene_at(at)) is not None:
            return Click(self.rows()[gene], lambda: self._play(gene))
        return Click(WHOLE_ROW, lambda: self._play(None))

    def point(self, gene: int | None) -> None:
        if gene != self._pointed:
            self._pointed = gene
            self.update()

    def hover(self, at: QPointF | None) -> str:
        gene = self._gene_at(at) if at else None
        self._table.point([] if gene is None else [gene])
        self.point(gene)
        return "" if gene is None else f"Play the board without {self.board.genes[gene]}."

    def draw(self, painter: QPainter) -> None:
        colours, evaluation = theme.current(), self.board.evaluation
        answer = (
            f"Yes. Without any one of its {len(self.board.genes)} genes, it is dead."
            if evaluation.irreducible
            else f"No: {why_reducible(evaluation)}."
        )
        ink = colours.good if evaluation.irreducible else ""
        paint_sheet(painter, self.area, "Is it irreducible?", answer, ink)
        if evaluation.irreducible:
            draw_box(painter, self.area, 8, None, BRASS, 2.5)
            paint_badge(painter, QRectF(self.area.right() - 40, self.area.y() + 8, 30, 18))
        draw_box(painter, WHOLE_ROW, 5, colours.wash if self.chosen is None else None, colours.line)
        whole = WHOLE_ROW.adjusted(6, 0, -6, 0)
        draw_text(painter, whole, "With every gene", 12, colours.text, START)
        draw_text(painter, whole, f"{evaluation.fitness:,}", 12, colours.text, END, bold=True)
        heading = band(self.area, 91, 16).adjusted(6, 0, -6, 0)
        draw_text(painter, heading, "Without (click to play)", 10, colours.muted, START)
        draw_text(painter, heading, "fitness", 10, colours.muted, END)
        for gene, row in self.rows().items():
            self._draw_row(painter, gene, row)
        if evaluation.essential and not self._more.isVisible():
            paint_stud(painter, QPointF(FOOTER.x() + 10, FOOTER.center().y()), 3.5, 1)
            key = "essential: the board dies without it"
            draw_text(painter, FOOTER.adjusted(20, 0, 0, 0), key, 11, colours.muted, START)

    def _draw_row(self, painter: QPainter, index: int, row: QRectF) -> None:
        colours, evaluation, gene = theme.current(), self.board.evaluation, self.board.genes[index]
        fill = colours.wash if index == self.chosen else None
        draw_box(painter, row, 5, fill, colours.accent if index == self._pointed else None)
        chip = around(QPointF(row.x() + 13, row.center().y()), 8)
        draw_box(painter, chip, 3, BOX_COLOURS[gene.kind])
        draw_text(painter, chip, KINDS[gene.kind], 11, IVORY, bold=True)
        if index in evaluation.essential:
            paint_stud(painter, chip.topRight() + QPointF(-1, 1), 3, 0.7)
        wide, text = row.width() == BODY.width(), row.adjusted(28, 0, -6, 0)
        place = f"column {gene.column}, row {gene.row}" if wide else f"{gene.column}, {gene.row}"
        draw_text(painter, text, place, 12, colours.text, START)
        fitness = evaluation.knockouts[index]
        outcome = abbreviated(fitness) if fitness else "0, dead" if wide else "0"
        ink = colours.text if fitness else colours.bad
        draw_text(painter, text, outcome, 12, ink, END, bold=True)

    def _gene_at(self, at: QPointF) -> int | None:
        return next((gene for gene, row in self.rows().items() if row.contains(at)), None)

    def _turn_page(self) -> None:
        self._page = (self._page + 1) % math.ceil(len(self.board.genes) / PAGE)
        self._show_page()
