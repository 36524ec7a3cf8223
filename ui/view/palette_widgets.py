"""The widgets that the worlds' Palette docks share."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QSlider, QToolButton, QWidget

from ..common.widgets import tool_button
from .painting import AreaPainter


def button_grid(buttons: Iterable[QWidget], columns: int, spacing: int = 1) -> QGridLayout:
    grid = QGridLayout()
    grid.setSpacing(spacing)
    for place, button in enumerate(buttons):
        grid.addWidget(button, *divmod(place, columns))
    return grid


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
