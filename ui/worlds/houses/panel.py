"""The Palette dock: the proven optimum, and the buttons for a town laid out by hand."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLabel, QSizePolicy, QToolButton, QWidget

from ...common.widgets import STRETCH, column, holding, label
from ...view.palette_widgets import command_button


def panel(by_hand: list[QAction], optimum: QLabel, reveal: QAction) -> QWidget:
    task = label("Lay roads so that the most houses can be reached.", "muted", wrap=True)
    own = label("Can you do better?", "heading"), task, *map(_button, by_hand)
    best = label("The optimum", "heading"), optimum, _button(reveal)
    return holding(column(*own, label(), *best, STRETCH, margin=10, spacing=4))


def _button(action: QAction) -> QToolButton:
    made = command_button(action)
    made.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    return made
