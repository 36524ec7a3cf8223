"""The size of the window's text, which is remembered between starts."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from ..common import theme
from ..common.dialogs import settings
from ..common.widgets import action

KEY = "text_size"
SIZES = {100: "&Normal", 125: "&Large", 150: "Lar&gest"}  # in per cent


def stored_text_size() -> int:
    stored = str(settings().value(KEY, 100))
    return next((size for size in SIZES if str(size) == stored), 100)


class TextSize(QObject):
    changed = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._chosen, self._is_projected = stored_text_size(), False
        self.menu, group = QMenu("Text Si&ze", window), QActionGroup(self)
        for size, title in SIZES.items():
            option = action(self, title, checked=size == self._chosen)
            option.triggered.connect(partial(self._choose, size))
            self.menu.addAction(group.addAction(option))

    def project(self, is_on: bool) -> None:
        """Use the largest size while the window is projected, and then the chosen one again."""
        self._is_projected = is_on
        self._apply()

    def _choose(self, size: int, *_: object) -> None:
        self._chosen, self._is_projected = size, False
        settings().setValue(KEY, size)
        self._apply()

    def _apply(self) -> None:
        if theme.scale_text((max(SIZES) if self._is_projected else self._chosen) / 100):
            self.changed.emit()
