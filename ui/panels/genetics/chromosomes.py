"""The Inspector's drawing of a creature's chromosomes, with each locus labelled."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QPolygonF,
)
from PySide6.QtWidgets import QWidget

from sandbox.analysis.descent.chromosomes import Chromosomes, allele_text, hidden_allele
from sandbox.kit.ecosystem.genetics import FATHER, MALE, MOTHER, SIDES, Locus

from ...common import theme
from ...common.genotype_colours import genotype_colours
from ...common.widgets import STRETCH, column, draw_text, label
from ...session.session import Session
from .picking import PickableDrawing

# By side, and then by the grandparent on that side. They are none of the genotypes' colours.
GRANDPARENT_COLOURS = (("#8a5bb8", "#d5bdec"), ("#17877d", "#9edbd0"))
UNKNOWN_COLOUR = "#aeb2b9"
ROW, GAP = 16, 9  # the height of a locus's label, and the space between two pairs
PLACE = 1.2  # the least height of a place
COPY_LEFTS, COPY_WIDTH = (20, 34), 11
LABELS_LEFT, NAME_WIDTH, ALLELE_WIDTH = 60, 64, 25
Y_LENGTH = 0.55  # of X
CENTRE = Qt.AlignmentFlag.AlignCenter

NOTE = (
    "The mother's copy is on the left, and each stretch has the shade of the grandparent that it "
    "came from. Click a locus to colour the map by it, and to plot it.\n\n"
    "The rules are not on the chromosomes. A young gets one list, made from its parents' lists."
)


class ChromosomeDrawing(PickableDrawing):
    """Each pair stands upright, the mother's copy first, with its loci listed beside it."""

    def __init__(self) -> None:
        super().__init__("Chromosomes")
        self.chromosomes: Chromosomes | None = None
        self.loci: list[Locus] = []  # from the top down
        self.chosen: str | None = None
        self._pairs: list[tuple[float, float]] = []  # the top and the height of each
        self._rows: list[float] = []  # the top of each locus's label

    def show_chromosomes(self, chromosomes: Chromosomes) -> None:
        self.chromosomes = chromosomes
        self.loci = sorted(chromosomes.loci, key=lambda each: (each.chromosome, each.place))
        self._pairs, self._rows, top = [], [], float(2 * ROW + GAP)
        for number, length in enumerate(chromosomes.lengths):
            places = [each.place for each in self.loci if each.chromosome == number]
            height = max(length * PLACE, len(places) * ROW)
            wanted = [(place + 0.5) / length * height - ROW / 2 for place in places]
            self._rows += [top + row for row in _spread(wanted, height)]
            self._pairs.append((top, height))
            top += height + GAP
        self.setFixedHeight(round(top))
        self.move_to(min(self.current, len(self.loci) - 1))

    def areas(self) -> list[QRectF]:
        left = LABELS_LEFT - 3
        return [QRectF(left, top, self.width() - left, ROW) for top in self._rows]

    def describe(self, item: int) -> str:
        return self.chromosomes.explanation(self.loci[item]) if self.chromosomes else ""

    def point_of(self, side: int, chromosome: int, place: float) -> QPointF:
        """Return the middle of a place on one copy."""
        assert self.chromosomes
        top, height = self._pairs[chromosome]
        down = (place + 0.5) / self.chromosomes.lengths[chromosome] * height
        return QPointF(COPY_LEFTS[side] + COPY_WIDTH / 2, top + down)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (chromosomes := self.chromosomes):
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_key(painter, chromosomes)
            for number in range(len(chromosomes.lengths)):
                self._paint_pair(painter, chromosomes, number)
            for locus, area in zip(self.loci, self.areas(), strict=True):
                self._paint_locus(painter, chromosomes, locus, area)
            self.paint_focus(painter)

    def _paint_key(self, painter: QPainter, chromosomes: Chromosomes) -> None:
        colours = theme.current()
        painter.setFont(theme.font(11))
        if not chromosomes.stretches:
            lines = ["It has no known grandparents."]
        else:
            lines = ["It was selfed: both copies are from one parent."] * chromosomes.is_selfed
        for at, line in enumerate(lines):
            draw_text(painter, QRectF(0, at * ROW, self.width(), ROW), line, colours.muted)
        sides = SIDES[: 2 - chromosomes.is_selfed] if chromosomes.stretches else ()
        for side in sides:
            for source in SIDES:
                left, top = source * 140, (side + len(lines)) * ROW
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(GRANDPARENT_COLOURS[side][source]))
                painter.drawRoundedRect(QRectF(left, top + 3, 10, 10), 3, 3)
                words = f"its {chromosomes.grandparent(side, source)}"
                draw_text(painter, QRectF(left + 14, top, 126, ROW), words, colours.muted)

    def _paint_pair(self, painter: QPainter, chromosomes: Chromosomes, number: int) -> None:
        colours, (top, height) = theme.current(), self._pairs[number]
        sex = chromosomes.karyotype.sex if number == len(self._pairs) - 1 else ""
        painter.setFont(theme.font(11, bold=True))
        name = str(number + 1) if not sex else "XY" if sex == MALE else "XX"
        draw_text(painter, QRectF(0, top, COPY_LEFTS[0], ROW), name, colours.muted)
        for side in SIDES:
            is_y = sex == MALE and side == FATHER
            area = QRectF(COPY_LEFTS[side], top, COPY_WIDTH, height * (Y_LENGTH if is_y else 1))
            outline = _outline(area)
            painter.fillPath(outline, QColor(UNKNOWN_COLOUR))
            shades = GRANDPARENT_COLOURS[MOTHER if chromosomes.is_selfed else side]
            step = height / chromosomes.lengths[number]
            for start, end, source in (
                chromosomes.stretches[side][number] if chromosomes.stretches else ()
            ):
                band = QPainterPath()
                band.addRect(
                    area.left() - 1, top + start * step, COPY_WIDTH + 2, (end - start) * step
                )
                painter.fillPath(outline.intersected(band), QColor(shades[source]))
            painter.strokePath(outline, QPen(theme.faded(colours.text, 0.55), 1))
            for defect in chromosomes.karyotype.defects[side]:
                if defect[0] == number:
                    _paint_defect(
                        painter, self.point_of(side, *defect), defect in chromosomes.doubled_defects
                    )

    def _paint_locus(
        self, painter: QPainter, chromosomes: Chromosomes, locus: Locus, area: QRectF
    ) -> None:
        colours, alleles = theme.current(), chromosomes.karyotype.alleles[locus.name]
        painter.setPen(Qt.PenStyle.NoPen)
        if locus.name == self.chosen:
            painter.setBrush(QColor(colours.wash))
            painter.drawRoundedRect(area, 4, 4)
        across = self.point_of(FATHER, locus.chromosome, locus.place).y()
        edge = COPY_LEFTS[FATHER] + COPY_WIDTH + 2
        painter.setPen(QPen(theme.faded(colours.muted, 0.7), 1))
        painter.drawLine(QLineF(edge, across, area.left(), area.center().y()))
        texts = [allele_text(locus, allele) for allele in alleles]
        for side in SIDES:
            painter.setPen(QPen(QColor(theme.LIGHT.text), 1.4, c=Qt.PenCapStyle.FlatCap))
            if texts[side]:
                left = COPY_LEFTS[side]
                painter.drawLine(QLineF(left, across, left + COPY_WIDTH, across))
        painter.setFont(theme.font(11, bold=bool(locus.letters)))
        title = chromosomes.title(locus)
        draw_text(painter, QRectF(LABELS_LEFT, area.top(), NAME_WIDTH, ROW), title, colours.text)
        cell = QRectF(LABELS_LEFT + NAME_WIDTH, area.top(), ALLELE_WIDTH, ROW)
        if locus.letters:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.faded(genotype_colours(locus)[locus.genotype(alleles)], 0.3))
            painter.drawRoundedRect(cell.adjusted(2, 1, ALLELE_WIDTH - 2, -1), 7, 7)
        hidden = hidden_allele(locus, alleles)
        for text in texts:
            painter.setPen(QColor(colours.text))
            painter.drawText(cell, CENTRE, f"({text})" if text and text == hidden else text or "–")
            cell.translate(ALLELE_WIDTH, 0)
        painter.setFont(theme.font(11))
        cell.setRight(area.right())
        effect, words = chromosomes.effect(locus), cell.adjusted(3, 0, 0, 0)
        if QFontMetricsF(painter.font()).horizontalAdvance(effect) > words.width():
            effect = effect.removeprefix(f"its {locus.gene} ")
        draw_text(painter, words, effect, colours.text if locus.letters else colours.muted)


def _spread(wanted: list[float], height: float) -> list[float]:
    """Move the tops of some labels, which are in order, so that they fit without overlapping."""
    tops: list[float] = []
    for at, top in enumerate(wanted):
        lowest = height - (len(wanted) - at) * ROW
        tops.append(min(max(top, tops[-1] + ROW if tops else 0), lowest))
    return tops


def _outline(area: QRectF) -> QPainterPath:
    outline = QPainterPath()
    outline.addRoundedRect(area, COPY_WIDTH / 2, 4)
    return outline


def _paint_defect(painter: QPainter, at: QPointF, is_doubled: bool) -> None:
    corners = [at + QPointF(*step) for step in ((0, -4), (4, 0), (0, 4), (-4, 0))]
    painter.setPen(QPen(QColor(theme.LIGHT.bad), 1.2))
    painter.setBrush(QColor(theme.LIGHT.bad if is_doubled else theme.LIGHT.surface))
    painter.drawPolygon(QPolygonF(corners))


class ChromosomesView(QWidget):
    """The drawing, and the words that go with it. Picking a locus chooses it for every view."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._selection = session.selection
        self.drawing = ChromosomeDrawing()
        self.explanation, self.note = label(wrap=True), label(NOTE, "muted", wrap=True)
        self.defects = label(
            "◇ is a recessive defect, which is hidden. ◆ is one on both copies, "
            "which can kill a young at birth.",
            "muted",
            wrap=True,
        )
        self.setLayout(
            column(self.drawing, self.explanation, self.defects, self.note, STRETCH, spacing=4)
        )
        self.drawing.picked.connect(self._choose)
        self.drawing.moved.connect(self._explain)
        session.selection.locus_chosen.connect(self._mark_chosen)

    def show_chromosomes(self, chromosomes: Chromosomes) -> None:
        if (chromosomes, self._selection.locus) != (self.drawing.chromosomes, self.drawing.chosen):
            self.drawing.show_chromosomes(chromosomes)
            self.defects.setVisible(any(chromosomes.karyotype.defects))
            self._mark_chosen()

    def _choose(self, item: int) -> None:
        self._selection.choose_locus(self.drawing.loci[item].name)

    def _explain(self) -> None:
        self.explanation.setText(self.drawing.describe(self.drawing.current))

    def _mark_chosen(self) -> None:
        self.drawing.chosen = self._selection.locus
        names = [locus.name for locus in self.drawing.loci]
        if self.drawing.chosen in names:
            self.drawing.move_to(names.index(self.drawing.chosen))
