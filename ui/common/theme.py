"""Colours, fonts and icons, in light and dark. `DEMIURGE_THEME` overrides the system's choice."""

import os
from dataclasses import asdict, dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QPalette, QPen
from PySide6.QtWidgets import QApplication

from sandbox.util.files import resource

from .icons import icon as icon


@dataclass(frozen=True)
class Theme:
    dark: bool
    window: str  # behind the docks
    surface: str  # cards, lists and plots
    stage: str  # behind a board
    line: str
    text: str
    muted: str
    accent: str
    on_accent: str
    wash: str  # a pale accent, for use behind text
    good: str
    warn: str
    bad: str


LIGHT = Theme(
    dark=False,
    window="#f4f2ed",
    surface="#ffffff",
    stage="#e7e3da",
    line="#d6d1c6",
    text="#24282e",
    muted="#646a73",
    accent="#0b6fae",
    on_accent="#ffffff",
    wash="#dcecf7",
    good="#00805d",
    warn="#a86400",
    bad="#c2410c",
)
DARK = Theme(
    dark=True,
    window="#20242b",
    surface="#2a2f38",
    stage="#171a1f",
    line="#3d4450",
    text="#e8eaed",
    muted="#a0a7b2",
    accent="#5cb6ec",
    on_accent="#10202b",
    wash="#27445a",
    good="#43c9a0",
    warn="#f0b44c",
    bad="#ff8f5e",
)
# Okabe and Ito's colours, which colour-blind eyes can tell apart.
SERIES = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#b8a900", "#8a8f98")
TITLE_POINTS = 12


def current() -> Theme:
    chosen = os.environ.get("DEMIURGE_THEME", "").lower()
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    return DARK if chosen == "dark" or (chosen != "light" and system_is_dark) else LIGHT


def apply(app: QApplication) -> None:
    theme = current()
    app.setStyle("Fusion")
    app.setPalette(_palette(theme))
    _set_style_sheet(app)


def text_scale() -> float:
    """How many times its usual size the window's text is."""
    app = QApplication.instance()
    return float((app and app.property("text_scale")) or 1)


def scale_text(scale: float) -> bool:
    """Set the size of the text in every window, and return whether that changed it."""
    app, old = QApplication.instance(), text_scale()
    if scale == old or not isinstance(app, QApplication):
        return False
    face = app.font()
    if face.pointSizeF() > 0:
        face.setPointSizeF(face.pointSizeF() / old * scale)
    else:
        face.setPixelSize(round(face.pixelSize() / old * scale))
    app.setProperty("text_scale", scale)
    app.setFont(face)
    _set_style_sheet(app)  # which makes the styled widgets take the new font
    return True


def scaled(pixels: float) -> int:
    """A length that should grow with the text."""
    return round(pixels * text_scale())


def _set_style_sheet(app: QApplication) -> None:
    sheet = resource("style.qss").read_text(encoding="utf-8")
    app.setStyleSheet(sheet % (asdict(current()) | {"title_size": scaled(TITLE_POINTS)}))


def font(pixels: int, *, bold: bool = False) -> QFont:
    """The app's font, sized in scene units."""
    face = QGuiApplication.font()
    face.setPixelSize(pixels)
    face.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return face


def fixed_font() -> QFont:
    face = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    face.setPointSizeF(QGuiApplication.font().pointSizeF())
    return face


def faded(colour: str | QColor, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def tinted(colour: str | QColor, background: str, share: float) -> QColor:
    """Mix `share` of a colour into a background, to make an opaque colour."""
    pairs = zip(QColor(colour).getRgbF()[:3], QColor(background).getRgbF(), strict=False)  # type: ignore[index,call-overload]
    return QColor.fromRgbF(*(share * one + (1 - share) * other for one, other in pairs))


def curve_pen(colour: str | QColor, width: float = 1) -> QPen:
    """A pen that looks equally wide at any zoom and on any screen."""
    pen = QPen(QColor(colour), width * QGuiApplication.primaryScreen().devicePixelRatio())
    pen.setCosmetic(True)
    return pen


def _palette(theme: Theme) -> QPalette:
    palette, role = QPalette(QColor(theme.surface), QColor(theme.window)), QPalette.ColorRole
    for colour, roles in (
        (theme.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (theme.surface, (role.Base, role.ToolTipBase)),
        (theme.window, (role.AlternateBase,)),
        (theme.muted, (role.PlaceholderText,)),
        (theme.accent, (role.Highlight, role.Link, role.LinkVisited, role.Accent)),
        (theme.on_accent, (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, faded(theme.muted, 0.6))
    return palette
