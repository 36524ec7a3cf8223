"""A few sentences above the world, with a button that closes them."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from .widgets import STRETCH, action, button, column, label, row, set_role, tool_button

Offer = tuple[str, Callable[[], object]]  # a button's text, and what it does
CLOSE_SIDE = 20  # of the button, in a notice of one line


class Notice(QFrame):
    def __init__(self, parent: QWidget | None = None, *, one_line: bool = False) -> None:
        super().__init__(parent)
        self._offer: Offer | None = None
        self.text = label(wrap=not one_line)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.button = button("", lambda: self._offer and self._offer[1]())
        self.dismiss = action(self, "Dismiss", self.hide, icon="close")
        close = tool_button(self.dismiss)
        if one_line:
            close.setFixedSize(CLOSE_SIDE, CLOSE_SIDE)
            self.text.setMinimumWidth(1)
        margin = 0 if one_line else 4
        layout = row(self.text, self.button, column(close, STRETCH), margin=margin, stretch=0)
        layout.insertSpacing(0, 6)
        self.setLayout(layout)
        self.hide()

    def tell(self, text: str, role: str = "card", offer: Offer | None = None) -> None:
        """Show `text`, or hide if it is empty. `role` selects a style in the style sheet."""
        self._offer = offer
        self.text.setText(text)
        self.button.setText(offer[0] if offer else "")
        self.button.setVisible(offer is not None)
        set_role(self, role)
        self.setVisible(bool(text))
