"""A toolbar button that offers one of a scene's choices, such as what to colour creatures by."""

from functools import partial

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from ..common.widgets import action
from .scene import Choice


class ChoiceButton(QToolButton):
    """A button with a menu of options. The View menu shows the same `options`."""

    def __init__(self, title: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.chosen = ""
        self.setText(title)
        self.options = QMenu(title.title().replace(" By", " by"), parent, toolTipsVisible=True)
        self._group = QActionGroup(self)
        self.setMenu(self.options)
        self.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)

    def show_choice(self, choice: Choice | None) -> None:
        for old in self._group.actions():
            self._group.removeAction(old)
            old.deleteLater()
        self.options.clear()
        self.options.menuAction().setVisible(choice is not None)
        self.chosen = ""
        if choice:
            for name, help in choice.options.items():
                title = choice.titles.get(name, name.capitalize())
                option = action(self, title, help=help, checked=False)
                option.setData(name)
                option.triggered.connect(partial(self._choose, choice, name))
                self.options.addAction(self._group.addAction(option))
            self.choose(next(iter(choice.options)))

    def choose(self, name: str) -> None:
        """Choose the option of that name, if this world has one."""
        for option in self._group.actions():
            if option.data() == name:
                option.trigger()

    def _choose(self, choice: Choice, name: str, *_: object) -> None:
        self.chosen = "" if name == next(iter(choice.options)) else name
        choice.choose(self.chosen)
