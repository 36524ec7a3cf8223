"""Filling in the lesson editor from a test, by the names that a screen reader would say."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QComboBox

from sandbox.storage.scenario import read_scenario
from sandbox.ui.common import dialogs
from sandbox.ui.common.focus import tab_stops
from sandbox.ui.lessons.editor import picker
from sandbox.ui.shell import documents
from tests.support.window import asked, until


class Writer:
    """A user of the editor. `answers` are what they will say to the next questions."""

    def __init__(self, window, monkeypatch, folder):
        self.window, self.writing, self.panel = window, window.writing, window.writing.panel
        self.path, self.answers, self.questions = folder / "made.toml", [], []
        for module in (dialogs, documents):
            monkeypatch.setattr(module, "ask", self._answer)
        monkeypatch.setattr(dialogs, "choose_save", lambda *_: self.path)
        monkeypatch.setattr(picker, "pick", self._pick)

    def begin(self, *answers):
        self.answers += answers
        self.writing.action.trigger()
        until(lambda: self.writing.is_open)
        asked(self.window.session)

    def page(self, title):
        tabs = self.panel.tabs
        tabs.setCurrentIndex([tabs.tabText(at) for at in range(tabs.count())].index(title))

    def add_step(self, title):
        self.page("Steps")
        next(e for e in self.panel.add_step.menu().actions() if title in e.text()).trigger()

    def field(self, name):
        fields = {each.accessibleName() or each.text(): each for each in tab_stops(self.panel.form)}
        return fields[name]

    def fill(self, name, value=None):
        """Type into a field, choose from it, or press it and pick `value` from its list."""
        field = self.field(name)
        if isinstance(field, QComboBox):
            at = field.findText(value, Qt.MatchFlag.MatchContains)
            assert at >= 0, value
            field.activated.emit(at)
        elif isinstance(field, QAbstractButton):
            self._picked = value
            field.click()
        else:
            field.selectAll()
            QTest.keyClick(field, Qt.Key.Key_Backspace)
            QTest.keyClicks(field, str(value))

    def save(self):
        """Save, and return the scenario that the file holds."""
        done = []
        self.writing.save(lambda: done.append(True))
        until(lambda: done)
        return read_scenario(self.path)

    def _answer(self, _, question, detail, *offered):
        self.questions.append(f"{question} {detail}")
        answer = self.answers.pop(0)
        return next((each for each in offered if answer in each), dialogs.CANCEL)

    def _pick(self, parent, title, options):
        dialog = picker.Picker(parent, title, options)
        dialog.search.setText(self._picked)
        assert dialog.chosen, self._picked
        dialog.deleteLater()
        return dialog.chosen
