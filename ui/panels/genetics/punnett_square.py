"""The picture of a Punnett square."""

from collections.abc import Mapping

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from sandbox.analysis.genomes.punnett import Gamete, Outcome, Square

from ...common import theme
from ..counts_table import TINT

TITLE, HEADER, LEFT_HEADER, GAP = 16, 34, 56, 2  # in px
NAMED = 85  # px; a narrower cell of a two-locus square has no room for a phenotype
CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap


class PunnettSquare(QWidget):
    """The mother's gametes are its rows, and the father's are its columns."""

    def __init__(self) -> None:
        super().__init__()
        self.square: Square | None = None
        self.colours: Mapping[Outcome, str] = {}
        self.setAccessibleName("Punnett square")
        self.setMinimumSize(QSize(290, 190))

    def show_square(self, square: Square | None, colours: Mapping[Outcome, str]) -> None:
        self.square, self.colours = square, colours
        cells = (
            f"Egg {square.written(egg)} and sperm {square.written(sperm)} give "
            f"{square.genotype(square.outcome(egg, sperm))}."
            for egg in (square.eggs if square else ())
            for sperm in (square.sperm if square else ())
            if square
        )
        self.setAccessibleDescription(" ".join(cells))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (square := self.square):
            return
        grid = QRectF(self.rect()).adjusted(TITLE + LEFT_HEADER, TITLE + HEADER, 0, 0)
        width, height = grid.width() / len(square.sperm), grid.height() / len(square.eggs)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_titles(painter, grid)
            for across, sperm in enumerate(square.sperm):
                area = QRectF(grid.left() + across * width, TITLE, width, HEADER)
                self._paint_lines(painter, area, square.written(sperm), _share(sperm.chance), 1.1)
            for down, egg in enumerate(square.eggs):
                top = grid.top() + down * height
                area = QRectF(TITLE, top, LEFT_HEADER, height)
                self._paint_lines(painter, area, square.written(egg), _share(egg.chance), 1.1)
                for across, sperm in enumerate(square.sperm):
                    cell = QRectF(grid.left() + across * width, top, width, height)
                    self._paint_cell(painter, cell.adjusted(GAP, GAP, -1, -1), square, egg, sperm)

    def _paint_titles(self, painter: QPainter, grid: QRectF) -> None:
        painter.setPen(QColor(theme.current().muted))
        painter.drawText(QRectF(grid.left(), 0, grid.width(), TITLE), CENTRED, "The father's sperm")
        painter.save()
        painter.translate(0, grid.bottom())
        painter.rotate(-90)
        painter.drawText(QRectF(0, 0, grid.height(), TITLE), CENTRED, "The mother's eggs")
        painter.restore()

    def _paint_cell(
        self, painter: QPainter, cell: QRectF, square: Square, egg: Gamete, sperm: Gamete
    ) -> None:
        outcome = square.outcome(egg, sperm)
        painter.setPen(QPen(QColor(self.colours[outcome]), 1))
        painter.setBrush(theme.faded(self.colours[outcome], TINT))
        painter.drawRoundedRect(cell, 6, 6)
        genotype = square.notation.genotypes(square.loci, outcome.genotypes)
        if len(square.loci) == 1:
            self._paint_lines(painter, cell, genotype, square.phenotype(outcome), 1.7)
        else:
            # Where there is room the phenotype is named, so that colour is not its only sign.
            has_room = cell.height() >= 4 * self.fontMetrics().height() and cell.width() >= NAMED
            looks = f"{square.phenotype(outcome)}\n" * has_room
            self._paint_lines(painter, cell, genotype, looks + _share(egg.chance * sperm.chance), 1)

    def _paint_lines(
        self, painter: QPainter, area: QRectF, first: str, second: str, scale: float
    ) -> None:
        """Paint a bold line, enlarged by `scale`, and a plain one under it."""
        plain, bold = self.font(), self.font()
        bold.setPointSizeF(plain.pointSizeF() * scale)
        bold.setWeight(QFont.Weight.DemiBold)
        line = QFontMetrics(bold).boundingRect(area.toRect(), CENTRED, first).height()
        under = self.fontMetrics().boundingRect(area.toRect(), CENTRED, second).height()
        top = area.center().y() - (line + under) / 2
        painter.setPen(QColor(theme.current().text))
        painter.setFont(bold)
        painter.drawText(QRectF(area.left(), top, area.width(), line), CENTRED, first)
        painter.setFont(plain)
        painter.drawText(QRectF(area.left(), top + line, area.width(), under), CENTRED, second)


def _share(chance: float) -> str:
    """Write a chance as a fraction such as 1/16 if it is one, or else in per cent."""
    fractions = {1.0: "all"} | {1 / parts: f"1/{parts}" for parts in (2, 4, 8, 16)}
    return fractions.get(round(chance, 9), f"{chance:.1%}")
