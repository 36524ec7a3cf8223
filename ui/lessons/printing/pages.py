"""Lay text, lines and charts out on pages. No text is ever read as markup.

A booklet is a list of strips, each as wide as the page, and a page breaks only between two.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPagedPaintDevice, QPainter, QPen, QTextLayout, QTextOption
from PySide6.QtSvg import QSvgRenderer

from sandbox import SandboxError
from sandbox.util.text import printable

from ...common import theme
from ...common.widgets import draw_text

WIDTH = 680  # units, which are scaled to the paper; on A4 there are about 96 to an inch
FOOT = 30
LINE_GAP = 32  # between the lines to write on
INDENT = 24
INK, MUTED, RULE, KEY = "#000000", "#555b63", "#9aa0a8", theme.LIGHT.accent
BODY, SMALL, HEADING, TITLE = 14, 12, 16, 24

Drawing = tuple[str, float, float]  # SVG, and its width and height on the page


@dataclass(frozen=True)
class Strip:
    height: float
    paint: Callable[[QPainter], object] | None = None  # None for a gap
    stays_with_next: bool = False


@dataclass
class Booklet:
    """What one person is given. It begins on a new page, and numbers its own pages."""

    foot: str
    strips: list[Strip] = field(default_factory=list)

    def text(
        self, text: str, size: int = BODY, ink: str = INK, *, bold: bool = False, indent: float = 0
    ) -> None:
        for paragraph in printable(text).splitlines():
            lines = _lines(paragraph, _font(size, bold), WIDTH - indent)
            for at in range(lines.lineCount()):
                self.strips.append(Strip(1.4 * size, partial(_draw_line, lines, at, indent, ink)))

    def gap(self, height: float) -> None:
        self.strips.append(Strip(height))

    def choice(self, text: str, is_ticked: bool) -> None:
        """Add a box to tick, with its words."""
        first = len(self.strips)
        self.text(text or " ", ink=KEY if is_ticked else INK, bold=is_ticked, indent=INDENT)
        self.strips.insert(first, Strip(0, partial(_draw_box, is_ticked), stays_with_next=True))
        self.gap(5)

    def blank(self, before: str = "", after: str = "", width: float = WIDTH) -> None:
        """Add a line to write on, with any words before and after it."""
        self.strips.append(Strip(LINE_GAP, partial(_draw_blank, before, after, width)))

    def drawings(self, drawings: Sequence[Drawing]) -> None:
        """Add drawings side by side."""
        height = max(height for _, _, height in drawings)
        self.strips.append(Strip(height, partial(_draw_svgs, drawings)))

    def keep_together(self, first: int, with_next: bool = False) -> None:
        """Keep the strips from this one on on one page, if they fit on one."""
        last = len(self.strips) - (not with_next)
        for at in range(first, last):
            self.strips[at] = replace(self.strips[at], stays_with_next=True)


def print_booklets(
    booklets: Sequence[Booklet], device: QPagedPaintDevice, wanted: range | None = None
) -> None:
    """Draw booklets on a printer or a PDF. `wanted` picks pages, counted from 1 through all."""
    painter, scale = QPainter(), device.width() / WIDTH
    height = device.height() / scale
    pages = [
        (booklet.foot, f"Page {at} of {len(own)}", strips)
        for booklet in booklets
        for own in [[*paginated(booklet.strips, height - FOOT)]]
        for at, strips in enumerate(own, 1)
    ]
    pages = [page for at, page in enumerate(pages, 1) if wanted is None or at in wanted]
    if not painter.begin(device):
        raise SandboxError("the printer, or the file, cannot be written to")
    try:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for at, (foot, number, strips) in enumerate(pages):
            if at:
                device.newPage()
            painter.resetTransform()
            painter.scale(scale, scale)
            _draw_foot(painter, foot, number, height)
            for strip in strips:
                if strip.paint:
                    painter.save()
                    strip.paint(painter)
                    painter.restore()
                painter.translate(0, strip.height)
    finally:
        painter.end()


def paginated(strips: Sequence[Strip], height: float) -> Iterator[list[Strip]]:
    """Share strips among pages of this height."""
    page: list[Strip] = []
    for block in _blocks(strips):
        for part in [block] if _height(block) <= height else [[strip] for strip in block]:
            is_gap = not any(strip.paint for strip in part)
            if page and not is_gap and _height(page + part) > height:
                yield page
                page = []
            page += part if page else _without_leading_gaps(part)
    if page:
        yield page


def _blocks(strips: Sequence[Strip]) -> Iterator[list[Strip]]:
    block = []
    for strip in strips:
        block.append(strip)
        if not strip.stays_with_next:
            yield block
            block = []
    yield block


def _height(strips: Sequence[Strip]) -> float:
    return sum(strip.height for strip in strips)


def _without_leading_gaps(strips: list[Strip]) -> list[Strip]:
    return strips[next((at for at, strip in enumerate(strips) if strip.paint), len(strips)) :]


def _font(size: int, bold: bool = False) -> QFont:
    font = theme.font(size, bold=bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # it will be scaled
    return font


def _lines(text: str, font: QFont, width: float) -> QTextLayout:
    layout, option = QTextLayout(text, font), QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setUseDesignMetrics(True)
    layout.setTextOption(option)
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
    layout.endLayout()
    return layout


def _draw_line(lines: QTextLayout, at: int, indent: float, ink: str, painter: QPainter) -> None:
    painter.setPen(QColor(ink))
    lines.lineAt(at).draw(painter, QPointF(indent, 0))


def _draw_box(is_ticked: bool, painter: QPainter) -> None:
    painter.setPen(QPen(QColor(MUTED), 1))
    painter.drawRect(QRectF(1, 2, 13, 13))
    if is_ticked:
        painter.setPen(QPen(QColor(KEY), 2))
        painter.drawPolyline([QPointF(3.5, 9), QPointF(6.5, 12), QPointF(12, 4.5)])


def _draw_blank(before: str, after: str, width: float, painter: QPainter) -> None:
    painter.setFont(_font(BODY))
    left, base = painter.fontMetrics().horizontalAdvance(before) + 8 * bool(before), LINE_GAP - 4
    painter.setPen(QColor(INK))
    painter.drawText(QPointF(0, base - 2), before)
    painter.drawText(QPointF(width + 8, base - 2), printable(after))
    painter.setPen(QPen(QColor(RULE), 0.7))
    painter.drawLine(QLineF(left, base, width, base))


def _draw_svgs(drawings: Sequence[Drawing], painter: QPainter) -> None:
    for svg, width, height in drawings:
        QSvgRenderer(svg.encode()).render(painter, QRectF(0, 0, width, height))
        painter.translate(width, 0)


def _draw_foot(painter: QPainter, text: str, number: str, height: float) -> None:
    painter.setFont(_font(SMALL - 1))
    draw_text(painter, QRectF(0, height - 16, WIDTH - 100, 16), printable(text), MUTED)
    right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
    painter.drawText(QRectF(0, height - 16, WIDTH, 16), right, number)
