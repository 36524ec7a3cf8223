"""The widgets that the worlds' Palette docks share."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QAction, QIcon, QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QSlider, QToolButton, QWidget

from ..common.widgets import tip, tool_button
from .painting import AreaPainter


def button_grid(buttons: Iterable[QWidget], columns: int, spacing: int = 1) -> QGridLayout:
    grid = QGridLayout()
    grid.setSpacing(spacing)
    for place, button in enumerate(buttons):
        grid.addWidget(button, *divmod(place, columns))
    return grid


def as_tile(button: QToolButton, text: str, icon: QIcon, side: int, help: str) -> QToolButton:
    """Give a button of a grid its picture, with its name underneath."""
    button.setObjectName("tile")
    button.setText(text)
    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
    button.setIcon(icon)
    button.setIconSize(QSize(side, side))
    button.setToolTip(tip(help))
    # Qt's hint has wide margins, with which three would not fit across the dock.
    button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    button.setMinimumWidth(button.fontMetrics().horizontalAdvance(text) + 4)
    return button


def command_button(command: QAction) -> QToolButton:
    button = tool_button(command)
    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return button


def brush_slider(least: int, most: int, radius: int, changed: Callable[[int], object]) -> QSlider:
    slider = QSlider(Qt.Orientation.Horizontal)
    slider.setRange(least, most)
    slider.setValue(radius)
    slider.setAccessibleName("Brush size")
    slider.valueChanged.connect(changed)
    return slider


class Swatch(QWidget):
    """A small square picture, for the key in a panel."""

    def __init__(self, side: int, paint: AreaPainter) -> None:
        super().__init__()
        self._paint = paint
        self.setFixedSize(side, side)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint(painter, QRectF(self.rect()))
