"""A button that shows one side of a rule, and offers the other phrases in a menu."""

from functools import partial

from PySide6.QtCore import QEvent, QRect, Qt, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import (
    QMenu,
    QPushButton,
    QSizePolicy,
    QStyle,
    QStyleOptionButton,
    QStylePainter,
)

from sandbox.analysis.genomes.phrases import Phrases

from ...common import theme
from ...common.widgets import tip

PADDING, ARROW = 4, 10


class PhraseButton(QPushButton):
    chosen = Signal(str)
    described = Signal(str)  # the meaning of the phrase that is pointed at

    def __init__(self, phrases: Phrases) -> None:
        super().__init__()
        self._phrases, self._arrow = phrases, theme.icon("menu-down")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setStyleSheet(f"QPushButton {{ text-align: left; padding: 2px {PADDING}px; }}")
        self.clicked.connect(self._open_menu)

    def make_menu(self) -> QMenu:
        menu, phrases, now = QMenu(self, toolTipsVisible=True), self._phrases, self.text()
        if opposite := phrases.opposite(now):
            self._add(menu, opposite, f"The opposite: {opposite}")
            menu.addSeparator()
        for title, family in phrases.families.items():
            if family == [title]:
                self._add(menu, title)
                continue
            submenu = menu.addMenu(title)
            submenu.setToolTipsVisible(True)
            for phrase in family:
                self._add(submenu, phrase)
        return menu

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Enter, QEvent.Type.FocusIn):
            self._describe(self.text())
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Paint the button with its phrase, shortened if it is too long, and a menu arrow."""
        option, room = QStyleOptionButton(), self.width() - 2 * PADDING - ARROW
        self.initStyleOption(option)
        option.text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, room)
        painter = QStylePainter(self)
        with painter:
            painter.drawControl(QStyle.ControlElement.CE_PushButton, option)
            arrow = QRect(self.width() - ARROW - PADDING, 0, ARROW + 2, self.height())
            self._arrow.paint(painter, arrow)

    def _add(self, menu: QMenu, phrase: str, title: str = "") -> None:
        item = menu.addAction(title or phrase)
        item.setToolTip(tip(self._phrases.meaning(phrase)))
        item.triggered.connect(lambda *_: self.chosen.emit(phrase))
        item.hovered.connect(partial(self._describe, phrase))
        if phrase == self.text():
            item.setCheckable(True)
            item.setChecked(True)

    def _describe(self, phrase: str) -> None:
        self.described.emit(f"{phrase}: {self._phrases.meaning(phrase)}")

    def _open_menu(self) -> None:
        menu = self.make_menu()
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))
