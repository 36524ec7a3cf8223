"""Helpers that make widgets and layouts. None of them reads a user's text as markup."""

import html
from collections.abc import Callable

from PySide6.QtCore import QObject, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QAction, QColor, QIcon, QKeySequence, QPainter, QPixmap
from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QToolBar,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from . import theme
from .keys import shortcuts
from .number_box import NumberBox, number_field

STRETCH = None  # in a row or a column, takes up the spare space
SPIN_LIMIT = 2**31 - 1  # for a box whose number has no limit of its own

Part = QWidget | QLayout | None


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Make a plain-text label. `role` is a style: title, heading, muted, bad or changed."""
    made = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setText(text)
    made.setProperty("role", role)
    return made


def show_text(label: QLabel, text: str) -> None:
    """Give a label its text, and hide it if there is none."""
    label.setText(text)
    label.setVisible(bool(text))


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().polish(widget)


def tip(text: str) -> str:
    """Escape text for a tooltip, which Qt would otherwise read as markup, and let it wrap."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def flowed(text: str) -> str:
    """Unwrap hard-wrapped text, so that each paragraph is one line."""
    return "\n".join(" ".join(paragraph.split()) for paragraph in text.split("\n\n"))


def literal(text: str) -> str:
    """Escape text for a menu, a tab or a button, where "&" would otherwise mark a shortcut."""
    return text.replace("&", "&&")


def action(
    parent: QObject,
    text: str,
    do: Callable[[], object] | None = None,
    *,
    help: str = "",
    icon: str = "",
    key: str | QKeySequence.StandardKey = "",
    checked: bool | None = None,
) -> QAction:
    """Make an action that calls `do` when triggered or, if `checked` is given, when toggled."""
    made = QAction(text, parent)
    if icon:
        made.setIcon(theme.icon(icon))
    made.setShortcuts(shortcuts(key))
    keys = made.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    made.setToolTip(tip((help or made.iconText()) + (f" ({keys})" if keys else "")))
    made.setStatusTip(help)
    if checked is not None:
        made.setCheckable(True)
        made.setChecked(checked)
    if do:
        (made.triggered if checked is None else made.toggled).connect(lambda *_: do())
    return made


def button(text: str, do: Callable[[], object], *, help: str = "", icon: str = "") -> QPushButton:
    made = QPushButton(text)
    if icon:
        made.setIcon(theme.icon(icon))
    made.setToolTip(tip(help))
    made.setAutoDefault(False)
    made.clicked.connect(lambda *_: do())
    return made


def tool_button(action: QAction) -> QToolButton:
    made = QToolButton()
    made.setDefaultAction(action)
    made.setAccessibleName(action.iconText())
    return made


def flat_button(text: str, icon: QIcon) -> QToolButton:
    made = QToolButton()
    made.setText(text)
    made.setIcon(icon)
    made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return made


def small_toolbar(name: str, *actions: QAction) -> QToolBar:
    """A row of icons inside a dock."""
    made = QToolBar(name, iconSize=QSize(18, 18))
    made.setAccessibleName(name)
    made.addActions(actions)
    return made


def spin(name: str, low: float, high: float, value: float) -> NumberBox:
    """A box for a number, which explains a mistake in a tooltip. It is whole if `low` is an int."""
    made = NumberBox(number_field(name, low, high))
    made.setValue(value)
    made.refused.connect(made.explain)
    return made


def painted(size: QSizeF, ratio: float, paint: Callable[[QPainter], object]) -> QPixmap:
    """A pixmap painted on a transparent background, at the given device pixel ratio."""
    picture = QPixmap((size * ratio).toSize())
    picture.setDevicePixelRatio(ratio)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint(painter)
    return picture


def draw_text(painter: QPainter, area: QRect | QRectF, text: str, colour: str) -> None:
    """Draw one line of text, centred vertically in `area`, and cut it short if it is too wide."""
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(area.width()))
    painter.setPen(QColor(colour))
    painter.drawText(area, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, shown)


def row(*parts: Part, margin: int = 0, spacing: int = 6, stretch: int | None = None) -> QBoxLayout:
    """Lay parts out side by side. The one whose index is `stretch` takes the spare width."""
    made = _filled(QHBoxLayout(), parts, margin, spacing)
    if stretch is not None:
        made.setStretch(stretch, 1)
    return made


def column(*parts: Part, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, spacing)


def holding(layout: QLayout) -> QWidget:
    made = QWidget()
    made.setLayout(layout)
    return made


def progress_bar(name: str, maximum: int = 100) -> QProgressBar:
    made = QProgressBar(textVisible=False, maximum=maximum)
    made.setAccessibleName(name)
    return made


def scrolling(content: QWidget, name: str = "") -> QScrollArea:
    """Let a widget scroll. With a name, Tab stops there, so that the arrow keys can scroll it."""
    made = QScrollArea(widgetResizable=True)
    made.setAccessibleName(name)
    if not name:
        made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    made.setWidget(content)
    return made


def make_clear(area: QScrollArea) -> None:
    """Let what is behind a scroll area show through its page, which only scrolls up and down.

    Call it again for each new page.
    """
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setStyleSheet("QScrollArea, QScrollArea > * > .QWidget { background: none }")
    for part in (area.viewport(), area.widget()):
        assert part
        part.setAutoFillBackground(False)


def clear(layout: QLayout) -> None:
    """Delete every widget in a layout."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)


def _filled(layout: QBoxLayout, parts: tuple[Part, ...], margin: int, spacing: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout
