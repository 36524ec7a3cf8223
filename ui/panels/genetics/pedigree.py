"""The pedigree of the selected creature, which is a page of the Lineage dock."""

from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QComboBox, QStackedLayout, QWidget

from sandbox.analysis.descent.pedigree import Pedigree, Relative, Shading, pedigree_of, shading_of
from sandbox.engine.timeline import Timeline
from sandbox.kit.ecosystem.genetics import ABSENT, FEMALE, MALE, Locus

from ...common import theme
from ...common.genotype_colours import genotype_colours
from ...common.widgets import STRETCH, column, draw_text, holding, label, row, scrolling
from ...session.live_query import LiveQuery
from ..context import PanelContext
from ..widgets import hint, narrow
from .picking import PickableDrawing

EMPTY = "Select a creature to see its parents, grandparents and great-grandparents."
RADIUS, LINE = 10, 13  # of a symbol, and the height of a line of text
GENERATION, TOP = 72, 18  # the height of a row of symbols, and the middle of the first
KEY_ROW = 18
MAX_WIDTH = 560
CENTRE = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip


class Symbol(NamedTuple):
    relative: Relative
    centre: QPointF
    room: float  # the width that it and its ancestors have
    parents: list["Symbol"]


class PedigreeDrawing(PickableDrawing):
    """The oldest generation is at the top. In each couple, the one that bore the young is right."""

    def __init__(self) -> None:
        super().__init__("Pedigree")
        self.pedigree: Pedigree | None = None
        self.locus: Locus | None = None

    def show_pedigree(self, pedigree: Pedigree, locus: Locus) -> None:
        is_same = self.pedigree and self.pedigree.subject.id == pedigree.subject.id
        self.pedigree, self.locus = pedigree, locus
        self.setFixedHeight(self._key_top() + KEY_ROW * len(self.key()))
        last = len(self.symbols()) - 1
        self.move_to(min(self.current, last) if is_same else last)

    def symbols(self) -> list[Symbol]:
        """Place every relative, in the order of reading."""
        placed: list[Symbol] = []

        def place(relative: Relative, left: float, room: float, down: float) -> Symbol:
            share = room / max(len(relative.parents), 1)
            parents = [
                place(parent, left + at * share, share, down - GENERATION)
                for at, parent in enumerate(reversed(relative.parents))
            ]
            placed.append(Symbol(relative, QPointF(left + room / 2, down), room, parents))
            return placed[-1]

        if self.pedigree:
            width = min(self.width(), MAX_WIDTH)
            bottom = TOP + GENERATION * _depth(self.pedigree.subject)
            place(self.pedigree.subject, (self.width() - width) / 2, width, bottom)
        return sorted(placed, key=lambda each: (each.centre.y(), each.centre.x()))

    def areas(self) -> list[QRectF]:
        size = RADIUS + 6
        return [
            QRectF(each.centre.x() - size, each.centre.y() - size, 2 * size, 2 * size + 2 * LINE)
            for each in self.symbols()
        ]

    def describe(self, item: int) -> str:
        assert self.pedigree and self.locus
        one, pedigree, locus = self.symbols()[item].relative, self.pedigree, self.locus
        if not one.is_on_record:
            return f"Creature {one.id} is not on record."
        state = ", ".join(filter(None, (one.sex, "dead" if one.is_dead else "alive")))
        shown = filter(None, (pedigree.genotype(one, locus), pedigree.phenotype(one, locus)))
        carrier = ", and a carrier" * (self._shading(one) is Shading.CARRIER)
        said = f"Creature {one.id} ({state}): {', '.join(shown)}{carrier}."
        return f"{said} {self._origin(one)}".strip()

    def key(self) -> list[tuple[Shading, str]]:
        """List the shadings of the locus, each with its phenotype and its genotypes."""
        locus, meanings = self.locus, dict[Shading, list[str]]()
        if locus is None or not locus.letters:
            return []
        has_males = locus.is_sex_linked and bool(self.pedigree and self.pedigree.subject.sex)
        for alleles in ((0, 0), (0, 1), (1, 1), *((0, ABSENT), (1, ABSENT)) * has_males):
            meanings.setdefault(shading_of(locus, alleles), []).append(locus.genotype(alleles))
        return [
            (
                shading,
                f"{locus.phenotype(genotypes[0])}{', a carrier' * (shading is Shading.CARRIER)} "
                f"({' or '.join(genotypes)})",
            )
            for shading, genotypes in meanings.items()
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.pedigree:
            return
        colours, symbols = theme.current(), self.symbols()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.wash))
            painter.drawRoundedRect(self.areas()[-1].adjusted(-10, 0, 10, 0), 6, 6)
            for symbol in symbols:
                self._paint_descent(painter, symbol)
            for symbol in symbols:
                self._paint_relative(painter, symbol)
            painter.setFont(theme.font(11))
            for at, (shading, words) in enumerate(self.key()):
                area = QRectF(22, self._key_top() + at * KEY_ROW, self.width() - 22, KEY_ROW)
                sex = self.pedigree.subject.sex and FEMALE
                centre = QPointF(9, area.center().y())
                _paint_shape(painter, _shape(sex, centre, 6), shading, QPen(QColor(colours.text)))
                draw_text(painter, area, words, colours.text)
            self.paint_focus(painter)

    def _key_top(self) -> int:
        depth = _depth(self.pedigree.subject) if self.pedigree else 0
        return TOP + GENERATION * depth + RADIUS + 2 * LINE + 14

    def _shading(self, one: Relative) -> Shading:
        if not (self.locus and one.is_on_record):
            return Shading.OPEN
        return shading_of(self.locus, one.alleles[self.locus.name])

    def _origin(self, one: Relative) -> str:
        assert self.pedigree
        if one.parent_count == 1:
            return "It was selfed." if self.pedigree.is_diploid else "It split from one parent."
        if one.parent_count == 2:
            return "Its parents are related." if one.has_related_parents else ""
        return "It has no parents on record."

    def _paint_descent(self, painter: QPainter, symbol: Symbol) -> None:
        """Join a relative to its parents, or say above it why it has none."""
        assert self.pedigree
        colours, one, (x, y) = theme.current(), symbol.relative, symbol.centre.toTuple()
        painter.setPen(QPen(QColor(colours.muted), 1.2))
        painter.setFont(theme.font(10))
        above = y - GENERATION
        if len(symbol.parents) == 2:
            left, right = (each.centre.x() for each in symbol.parents)
            offsets = (-2, 2) if one.has_related_parents else (0,)
            painter.drawLines([QLineF(left, above + by, right, above + by) for by in offsets])
            painter.drawLine(QLineF(x, above + offsets[-1], x, y))
            if one is self.pedigree.subject:
                for words, middle in (("father", left + 34), ("mother", right - 36)):
                    painter.drawText(QRectF(middle, above - LINE - 3, 0, LINE), CENTRE, words)
        elif symbol.parents:
            start = above + RADIUS + 2 * LINE + 6
            painter.drawLine(QLineF(x, start, x, y))
            word = "selfed" if self.pedigree.is_diploid else "split"
            painter.drawText(QPointF(x + 4, start + 10), word)
        elif one.is_on_record and not one.parent_count and y > TOP:
            painter.drawText(QRectF(x, y - RADIUS - LINE - 5, 0, LINE), CENTRE, one.origin)

    def _paint_relative(self, painter: QPainter, symbol: Symbol) -> None:
        assert self.pedigree and self.locus
        colours, one, centre = theme.current(), symbol.relative, symbol.centre
        pedigree, locus = self.pedigree, self.locus
        pen = QPen(QColor(colours.text), 1.4)
        if not one.is_on_record:
            pen = QPen(QColor(colours.muted), 1, Qt.PenStyle.DashLine)
        if one.is_dead:  # the slash goes behind the symbol, so that a carrier's dot stays clear
            reach = QPointF(RADIUS + 3, -RADIUS - 3)
            painter.setPen(QPen(QColor(colours.muted), 1.4))
            painter.drawLine(centre - reach, centre + reach)
        _paint_shape(painter, _shape(one.sex, centre, RADIUS), self._shading(one), pen)
        if one.id in (repeated := pedigree.repeated):
            painter.setFont(theme.font(10, bold=True))
            painter.setPen(QColor(colours.accent))
            corner = centre + QPointF(-RADIUS - 2, -RADIUS - 2)
            painter.drawText(QRectF(corner, corner), CENTRE, _letter(repeated.index(one.id)))
        genotype = pedigree.genotype(one, locus)
        area = QRectF(centre.x(), centre.y() + RADIUS + 4, 0, LINE)
        if not one.is_on_record:
            painter.setFont(theme.font(11))
            painter.setPen(QColor(colours.muted))
            painter.drawText(QRectF(centre, centre), CENTRE, "?")
            lines = [""]
        elif locus.letters:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.faded(genotype_colours(locus)[genotype], 0.3))
            painter.drawRoundedRect(area.adjusted(-12, 0, 12, 0), 6, 6)
            lines = [genotype]
        else:
            lines = [genotype or str(one.genes[locus.gene])]
        painter.setFont(theme.font(11, bold=bool(locus.letters)))
        room = symbol.room - 4
        if painter.fontMetrics().horizontalAdvance(lines[0]) > room:
            lines = lines[0].split("/")
        painter.setPen(QColor(colours.text))
        for line in lines:
            painter.drawText(area, CENTRE, line)
            area.translate(0, LINE)
        painter.setFont(theme.font(10))
        painter.setPen(QColor(colours.muted))
        if len(lines) == 1 and painter.fontMetrics().horizontalAdvance(str(one.id)) <= room:
            painter.drawText(area, CENTRE, str(one.id))


def _depth(relative: Relative) -> int:
    return max((1 + _depth(parent) for parent in relative.parents), default=0)


def _letter(number: int) -> str:
    return chr(ord("a") + number)


def _shape(sex: str, centre: QPointF, radius: float) -> QPainterPath:
    """Make a circle for a female, a square for a male, or a diamond."""
    shape = QPainterPath()
    if sex == FEMALE:
        shape.addEllipse(centre, radius, radius)
        return shape
    corners = ((-1, -1), (1, -1), (1, 1), (-1, 1))
    steps = [
        QPointF(x, y) * 0.9 if sex == MALE else QPointF(x - y, x + y) * 0.6 for x, y in corners
    ]
    shape.addPolygon(QPolygonF([centre + step * radius for step in steps]))
    shape.closeSubpath()
    return shape


def _paint_shape(painter: QPainter, shape: QPainterPath, shading: Shading, pen: QPen) -> None:
    colours, bounds, filled = theme.current(), shape.boundingRect(), QPainterPath()
    if shading is Shading.CARRIER:
        filled.addEllipse(bounds.center(), bounds.width() / 7, bounds.width() / 7)
    elif shading is Shading.HALF:
        filled.addRect(bounds.adjusted(-1, -1, -bounds.width() / 2, 1))
        filled = shape.intersected(filled)
    painter.fillPath(shape, QColor(colours.surface))
    painter.fillPath(shape if shading is Shading.FILLED else filled, QColor(colours.text))
    painter.strokePath(shape, pen)


def notes_on(pedigree: Pedigree) -> str:
    """Explain the marks that this pedigree has."""
    relatives = list(pedigree.subject.with_ancestors())
    if pedigree.subject.sex:
        notes = ["A circle is a female, and a square is a male."]
    else:
        kind = "a hermaphrodite" if pedigree.is_diploid else "a haploid, which has no sex"
        notes = [f"A diamond is {kind}."]
        if any(each.parents[1:] for each in relatives):
            notes.append("In each couple the mother, who bore the young, is on the right.")
    if any(each.is_dead for each in relatives):
        notes.append("A slash marks the dead.")
    if any(each.has_related_parents for each in relatives):
        notes.append("A double line joins parents that are related.")
    if pedigree.repeated:
        notes.append("Symbols with the same small letter are one creature.")
    if not all(each.is_on_record for each in relatives):
        notes.append("A question mark is an ancestor that is not on record.")
    notes.append("Click an ancestor to select it." if relatives[1:] else "")
    return " ".join(notes).strip()


class PedigreeView(QWidget):
    def __init__(self, context: PanelContext) -> None:
        super().__init__()
        self._context, self._selection = context, context.session.selection
        self.pedigree: Pedigree | None = None
        self.title, self.loci = label(role="heading"), narrow(QComboBox())
        self.title.setMinimumWidth(1)
        self.loci.setAccessibleName("Locus")
        self.drawing = PedigreeDrawing()
        self.described, self.notes = label(wrap=True), label(role="muted", wrap=True)
        top = row(self.title, STRETCH, self.loci)
        body = column(self.drawing, self.described, self.notes, STRETCH)
        self._empty = hint(EMPTY)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self._empty)
        self._pages.addWidget(holding(column(top, scrolling(holding(body), "Pedigree"), margin=6)))

        self._live_query = LiveQuery(context.session, self, self._look_up, self._show)
        self._selection.changed.connect(self._live_query.again)
        self._selection.locus_chosen.connect(self._follow_locus)
        self.loci.activated.connect(self._choose_locus)
        self.drawing.picked.connect(self._select)
        self.drawing.moved.connect(self._describe)

    def clear(self) -> None:
        self.loci.clear()
        self._show((self._selection.id, None))

    def _look_up(self, timeline: Timeline) -> tuple[int | None, Pedigree | None]:
        id = self._selection.id
        return id, pedigree_of(timeline, id)

    def _show(self, answer: tuple[int | None, Pedigree | None]) -> None:
        id, pedigree = answer
        if id != self._selection.id:
            return
        self._empty.setText(f"Number {id} is not born yet, or is not on record." if id else EMPTY)
        self._pages.setCurrentIndex(1 if pedigree else 0)
        is_new, self.pedigree = pedigree != self.pedigree, pedigree
        if not (pedigree and is_new):
            return
        self.title.setText(f"Creature {id}")
        self.notes.setText(notes_on(pedigree))
        if not self.loci.count():
            self.loci.addItems([locus.name for locus in pedigree.loci])
            # A locus that can have carriers makes the best first sight.
            can_hide = [each.recessive == 1 - each.usual for each in pedigree.loci]
            self.loci.setCurrentIndex(can_hide.index(max(can_hide)))
            self.loci.setCurrentText(self._selection.locus or "")
        self._draw()

    def _draw(self) -> None:
        if self.pedigree:
            self.drawing.show_pedigree(self.pedigree, self.pedigree.loci[self.loci.currentIndex()])

    def _follow_locus(self) -> None:
        self.loci.setCurrentText(self._selection.locus or "")
        self._draw()

    def _choose_locus(self) -> None:
        if self.pedigree and self.pedigree.is_diploid:
            self._selection.choose_locus(self.loci.currentText())
        else:
            self._draw()

    def _describe(self) -> None:
        self.described.setText(self.drawing.describe(self.drawing.current))

    def _select(self, item: int) -> None:
        if (relative := self.drawing.symbols()[item].relative).is_on_record:
            self._context.show_individual(relative.id)
