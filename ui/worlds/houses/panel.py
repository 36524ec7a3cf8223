"""The Palette dock: the proven optimum, and the buttons for a town laid out by hand."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from ...common.widgets import STRETCH, column, label
from ...view.palette_widgets import command_button


class Panel(QWidget):
    def __init__(self, by_hand: list[QAction], reveal: QAction) -> None:
        super().__init__()
        self.optimum = label(wrap=True)
        self.setLayout(
            column(
                label("Can you do better?", "heading"),
                label("Lay roads so that the most houses can be reached.", "muted", wrap=True),
                *map(_button, by_hand),
                label(),
                label("The optimum", "heading"),
                self.optimum,
                _button(reveal),
                STRETCH,
                margin=10,
                spacing=4,
            )
        )


def _button(action: QAction) -> QToolButton:
    made = command_button(action)
    made.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    return made
