"""Material Design icons, drawn with the font that QtAwesome installs.

Importing QtAwesome itself would slow every start, since it loads and checks a dozen fonts.
"""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QGuiApplication,
    QIcon,
    QIconEngine,
    QPainter,
    QPalette,
    QPixmap,
)

GLYPH_SHARE = 7 / 8  # of the icon's height


@cache
def icon(name: str, colour: str | None = None) -> QIcon:
    """An icon, such as "play". Without a colour it follows the palette."""
    return QIcon(_Glyph(chr(int(_codes()[name], 16)), colour))


class _Glyph(QIconEngine):
    def __init__(self, glyph: str, colour: str | None) -> None:
        super().__init__()
        self._glyph, self._colour = glyph, colour

    def clone(self) -> QIconEngine:
        return _Glyph(self._glyph, self._colour)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        is_disabled = mode == QIcon.Mode.Disabled
        group = QPalette.ColorGroup.Disabled if is_disabled else QPalette.ColorGroup.Active
        usual = QGuiApplication.palette().color(group, QPalette.ColorRole.Text)
        font = QFont(_family())
        font.setPixelSize(max(1, round(GLYPH_SHARE * rect.height())))
        painter.save()
        painter.setPen(QColor(self._colour) if self._colour and not is_disabled else usual)
        painter.setFont(font)
        painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, self._glyph)
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        picture = QPixmap(size)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            self.paint(painter, QRect(QPoint(), size), mode, state)
        return picture


@cache
def _codes() -> dict[str, str]:
    codes: dict[str, str] = json.loads(_file(".json").read_bytes())
    return codes


@cache
def _family() -> str:
    font = QFontDatabase.addApplicationFontFromData(_file(".ttf").read_bytes())
    return QFontDatabase.applicationFontFamilies(font)[0]


def _file(suffix: str) -> Path:
    package = find_spec("qtawesome")
    assert package and package.origin
    return next(Path(package.origin).parent.glob(f"fonts/materialdesignicons6-*{suffix}"))
