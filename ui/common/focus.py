"""Give the control that has the focus its own keys, ahead of the window's shortcuts.

Qt offers a key to the shortcuts first. Space would then play the world in place of pressing a
button, and a letter typed into a list would choose a tool.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QLabel,
    QLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QTabWidget,
    QToolButton,
    QWidget,
)

RETURN_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
SPACE = Qt.Key.Key_Space
_Mode = QAbstractItemView.SelectionMode
_SELECTS_SEVERAL = (_Mode.MultiSelection, _Mode.ExtendedSelection)
_TABS = (Qt.Key.Key_Tab, Qt.Key.Key_Backtab)
_ORDERED = "tabs_in_reading_order"
_Modifier = Qt.KeyboardModifier
_COMMANDS = _Modifier.ControlModifier | _Modifier.AltModifier | _Modifier.MetaModifier
_ALT_GR = _Modifier.ControlModifier | _Modifier.AltModifier  # as Windows reports it


class FocusKeys(QObject):
    """Watches the keys of whichever control has the focus, in any window."""

    def __init__(self, app: QApplication) -> None:
        super().__init__(app)
        app.focusChanged.connect(self._follow)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and isinstance(watched, QWidget)):
            return False
        if event.type() == QEvent.Type.ShortcutOverride and _is_its_own(watched, event):
            event.accept()
            return True
        if event.type() == QEvent.Type.KeyPress and event.key() in _TABS:
            _order_around(watched)
        is_press = event.type() == QEvent.Type.KeyPress and not event.modifiers() & _COMMANDS
        return is_press and isinstance(watched, QAbstractButton) and _press(watched, event)

    def _follow(self, old: QWidget | None, new: QWidget | None) -> None:
        if old:
            old.removeEventFilter(self)
        if new:
            new.installEventFilter(self)


def _is_its_own(control: QWidget, key: QKeyEvent) -> bool:
    """Whether a key means something to the control itself."""
    commands = key.modifiers() & _COMMANDS
    is_character = bool(key.text()) and key.text().isprintable()
    if isinstance(control, QAbstractButton):
        return key.key() == SPACE and not commands
    if isinstance(control, QAbstractItemView):
        has_box = control.currentIndex().data(Qt.ItemDataRole.CheckStateRole) is not None
        selects = control.selectionMode() in _SELECTS_SEVERAL
        return key.key() == SPACE and (has_box or selects) and not commands
    is_typed = is_character and (not commands or commands == _ALT_GR)
    is_box = isinstance(control, QLineEdit | QPlainTextEdit) and not control.isReadOnly()
    return is_typed and (is_box or isinstance(control, QComboBox))


def _press(button: QAbstractButton, key: QKeyEvent) -> bool:
    """Press a button with Return as well as with Space. Return False to leave the key to Qt."""
    if isinstance(button, QToolButton) and button.menu() and key.key() in (SPACE, *RETURN_KEYS):
        button.showMenu()
        return True
    # On a tick box in a dialog, Return is for the dialog's default button.
    is_tick = not isinstance(button, QPushButton | QToolButton)
    if key.key() not in RETURN_KEYS or (is_tick and isinstance(button.window(), QDialog)):
        return False
    if not key.isAutoRepeat():
        button.click()
    return True


class LinkLabel(QLabel):
    """Text with links that Tab visits. In Qt's own, Shift+Tab sticks on a link at its start."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)

    def focusNextPrevChild(self, forward: bool) -> bool:
        before = self.selectionStart(), self.selectedText()
        moved = super().focusNextPrevChild(forward)
        if self.hasFocus() and before == (self.selectionStart(), self.selectedText()):
            self.setSelection(0, 0)
            return QWidget.focusNextPrevChild(self, forward)
        return moved


def move_focus_into_sight(window: QWidget, move: Callable[[], bool]) -> bool:
    """Move the focus on until it is in a part that lies inside the window, if it can be moved."""
    passed: set[QWidget | None] = set()
    while move():
        focused = window.focusWidget()
        part: QWidget | None = focused
        while part and part.parentWidget() is not window:
            part = part.parentWidget()
        if focused in passed or not part or part.geometry().intersects(window.rect()):
            return True
        passed.add(focused)
    return False


def let_tab_pass(tabs: QTabWidget) -> None:
    """Keep the focus from sticking before some pages, as it does in Qt if their bar is hidden."""
    tabs.setFocusProxy(None)  # type: ignore[arg-type]
    tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)


def tab_stops(widget: QWidget) -> list[QWidget]:
    """The controls that Tab visits inside a widget, in the order of its layouts."""
    return [
        each
        for each in _controls(widget)
        if each.isVisibleTo(widget) and each.isEnabled() and each is not widget
    ]


def tab_in_reading_order(widget: QWidget) -> None:
    """Have Tab follow a widget's layouts, even as they change. Qt goes by the age of controls."""
    widget.setProperty(_ORDERED, True)


def _order_around(control: QWidget | None) -> None:
    while control and not control.property(_ORDERED):
        control = None if control.isWindow() else control.parentWidget()
    for earlier, later in pairwise(_controls(control)):
        QWidget.setTabOrder(earlier, later)


def _controls(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    if isinstance(part, QLayout):
        for item in filter(None, map(part.itemAt, range(part.count()))):
            yield from _controls(item.widget() or item.layout())
    elif isinstance(part, QTabWidget):
        yield from _controls(part.tabBar())
        yield from _controls(part.currentWidget())
    elif isinstance(part, QScrollArea):
        yield from [part] if part.focusPolicy() & Qt.FocusPolicy.TabFocus else []
        yield from _controls(part.widget())
    elif part and part.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield part
    elif part:
        yield from _controls(part.layout())
