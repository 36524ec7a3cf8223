"""Paint one line of a diff. A sign repeats what the colour shows, for colour-blind users."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QGuiApplication, QPainter

from sandbox.analysis.genomes.genome_diff import ADDED, REMOVED, SAME, DiffLine, changed_spans

from ...common import theme
from ...common.widgets import draw_text

SIGN_WIDTH = 18


def paint_line(painter: QPainter, area: QRectF, line: DiffLine) -> None:
    colours = theme.current()
    colour = {REMOVED: colours.bad, ADDED: colours.good, SAME: colours.muted}[line.sign]
    font = QGuiApplication.font() if " " in line.text else theme.fixed_font()
    metrics, place = QFontMetricsF(font), f"{line.place or ''} "
    words = area.adjusted(SIGN_WIDTH, 0, -metrics.horizontalAdvance(place) - 4, 0)
    painter.save()
    painter.setClipRect(area)
    painter.setFont(font)
    if line.sign:
        painter.fillRect(area, theme.faded(colour, 0.1))
    for span in changed_spans(line.text, line.other) if line.sign and line.other else ():
        left, right = (words.left() + metrics.horizontalAdvance(line.text[:at]) for at in span)
        painter.fillRect(
            QRectF(left, area.top(), right - left, area.height()), theme.faded(colour, 0.28)
        )
    painter.setPen(QColor(colours.muted))
    painter.drawText(area, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, place)
    painter.setPen(QColor(colour))
    sign = QRectF(area.left(), area.top(), SIGN_WIDTH, area.height())
    painter.drawText(sign, Qt.AlignmentFlag.AlignCenter, line.sign)
    is_faint = line.place and not line.sign
    draw_text(painter, words, line.text, colours.muted if is_faint else colours.text)
    painter.restore()
