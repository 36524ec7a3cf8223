"""A list to choose one thing from, which can be searched."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QLineEdit,
    QListWidget,
    QWidget,
)

from ...common.widgets import column, label

MOVING_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
HELP_LINES = 4


class Option(NamedTuple):
    value: object
    title: str
    help: str = ""


def pick(parent: QWidget, title: str, options: Sequence[Option]) -> Option | None:
    dialog = Picker(parent, title, options)
    chosen = dialog.chosen if dialog.exec() else None
    dialog.deleteLater()
    return chosen


class Picker(QDialog):
    def __init__(self, parent: QWidget, title: str, options: Sequence[Option]) -> None:
        super().__init__(parent.window())
        self._options, self._listed = options, list[Option]()
        self.setWindowTitle(title)
        self.search = QLineEdit(placeholderText="Type to search")
        self.search.setAccessibleName("Search")
        self.list = QListWidget()
        self.list.setAccessibleName(title)
        self._help = label(role="muted", wrap=True)
        self._help.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._help.setMinimumHeight(HELP_LINES * self.fontMetrics().lineSpacing())
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self._choose = buttons.addButton("Choose", QDialogButtonBox.ButtonRole.AcceptRole)
        self._choose.setDefault(True)
        self.setLayout(column(self.search, self.list, self._help, buttons, margin=10))
        self.resize(420, 460)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.list.itemDoubleClicked.connect(self.accept)
        self.list.currentRowChanged.connect(self._describe)
        self.search.textChanged.connect(self._fill)
        self._fill()

    @property
    def chosen(self) -> Option | None:
        at = self.list.currentRow()
        return self._listed[at] if 0 <= at < len(self._listed) else None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in MOVING_KEYS and self.search.hasFocus():
            QApplication.sendEvent(self.list, event)
        else:
            super().keyPressEvent(event)

    def _fill(self) -> None:
        """List the options whose title has every typed word, and then those whose help does."""
        typed = self.search.text().casefold().strip()

        def fits(text: str) -> bool:
            return all(word in text.casefold() for word in typed.split())

        found = [each for each in self._options if fits(f"{each.title} {each.help}")]
        found.sort(key=lambda each: (each.title.casefold() != typed, not fits(each.title)))
        self.list.clear()
        self._listed = found
        self.list.addItems([each.title for each in found])
        self.list.setCurrentRow(0)
        self._describe()

    def _describe(self) -> None:
        self._choose.setEnabled(self.chosen is not None)
        self._help.setText(self.chosen.help if self.chosen else "Nothing has those words.")
