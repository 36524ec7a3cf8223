"""The Futures menu, which lists the run's futures, and renames, deletes and restores them."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QInputDialog, QMenu, QToolButton, QWidget

from ...common import theme
from ...common.widgets import action, flat_button, literal, tip
from ...session.frame import Frame
from ...session.session import Session
from .lanes import in_tree_order

HOW_TO_FORK = "Rewind and change something to begin another"
NAME_FIELD_WIDTH = 420


class FuturesMenu(QMenu):
    """`button` opens it beside the timeline, once there is more than one future to speak of."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__("Fut&ures", parent, toolTipsVisible=True)
        self._session = session
        self.setStyleSheet("QMenu { menu-scrollable: 1; }")
        self.rename = action(
            self, "&Rename This Future…", lambda: self.ask_for_name(session.frame.future)
        )
        self.delete = action(
            self,
            "&Delete This Future",
            lambda: session.futures.delete(session.frame.future),
            help="Undo brings it back, and so does Restore",
        )
        self.addActions([self.rename, self.delete])
        self.removed = self.addMenu("Re&store")
        self.addSeparator()
        self._listed = QActionGroup(self)
        self.button = flat_button("", theme.icon("source-branch"))
        self.button.setToolTip(tip("Go to another future, or rename, delete or restore one"))
        self.button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.button.setMenu(self)
        self.button.hide()
        self.aboutToShow.connect(self._fill)
        session.frame_changed.connect(self._show_frame)

    def ask_for_name(self, name: str) -> None:
        dialog = QInputDialog(self.parentWidget())
        dialog.setWindowTitle("Rename the Future")
        dialog.setLabelText("Name")
        dialog.setTextValue(name)
        dialog.resize(NAME_FIELD_WIDTH, 0)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.textValueSelected.connect(partial(self._session.futures.rename, name))
        dialog.open()

    def offer(self, name: str, at: QPoint) -> None:
        """Show what can be done with one future, which need not be the present one."""
        futures, frame = self._session.futures, self._session.frame
        menu = QMenu(self.parentWidget())
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(f"&Go to the End of “{literal(name)}”", lambda: futures.switch(name))
        menu.addAction("&Rename…", lambda: self.ask_for_name(name))
        menu.addAction("&Delete", lambda: futures.delete(name)).setEnabled(len(frame.futures) > 1)
        menu.popup(at)

    def _show_frame(self, frame: Frame) -> None:
        count = len(frame.futures)
        self.delete.setEnabled(count > 1)
        self.button.setText(f"{count:,} future{'s' * (count > 1)}")
        self.button.setVisible(count > 1 or bool(frame.removed))

    def _fill(self) -> None:
        session, frame = self._session, self._session.frame
        for old in self._listed.actions():
            self._listed.removeAction(old)
            self.removeAction(old)
            old.deleteLater()
        for row in in_tree_order(frame.futures):
            text = f"{literal(row.name)}\tto {session.world.step_name} {row.end:,}"
            entry = self.addAction(text, partial(self._go_to, row.name))
            self._listed.addAction(entry).setCheckable(True)
            entry.setChecked(row.name == frame.future)
        if len(frame.futures) == 1:
            self._listed.addAction(self.addAction(HOW_TO_FORK)).setEnabled(False)
        self.removed.clear()
        self.removed.setEnabled(bool(frame.removed))
        for name in frame.removed:
            self.removed.addAction(literal(name), partial(self._restore, name))

    def _go_to(self, name: str, *_: object) -> None:
        self._session.futures.switch(name)

    def _restore(self, name: str, *_: object) -> None:
        self._session.futures.restore(name)
