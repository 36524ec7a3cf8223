"""Every control has a name for a screen reader: in each world's window, and in the dialogs.

On the way, each dock is checked for a place where the Tab key would stick.
"""

import pytest
from PySide6.QtWidgets import QDialog, QMenu

from sandbox.engine.lesson import Repeat
from sandbox.storage.scenario import scenarios
from sandbox.storage.sources import resolve
from sandbox.ui.lessons.editor.picker import Picker
from sandbox.ui.lessons.repeats import Repeats
from sandbox.ui.shell.new_world import NewWorldDialog
from tests.storage.test_drafts import draft_of
from tests.support.access import round_of_tabs, unnamed
from tests.support.panels import WORLDS, youngest
from tests.support.window import asked, run_to

LESSONS = [each.name for each in scenarios() if each.steps]


@pytest.mark.parametrize("source", [*WORLDS, "islands/two-sexes"])
def test_in_every_world_with_its_docks_pages_and_tool_windows(
    window, show, keys, source, monkeypatch
):
    monkeypatch.setattr(QDialog, "exec", lambda _: 0)
    monkeypatch.setattr("PySide6.QtWidgets.QFileDialog.getExistingDirectory", lambda *_: "")
    session = show(source)
    run_to(session, 2)
    session.selection.select(youngest(session))
    window.panels.selection_commands[1].trigger()  # which fills the Designer
    for dock in window.docking.docks:
        window.docking.reveal(dock.widget())
        asked(session)
        window.world_pane.canvas.setFocus()
        round_of_tabs(keys)
    for page in range(window.plots.tabs.count()):
        if window.plots.tabs.isTabVisible(page):
            window.plots.tabs.setCurrentIndex(page)
            asked(session)
    for command in (
        *window.menus.lab.actions(),
        window.panels.story.rules,
        window.help.commands[0],
    ):
        if command.isVisible() and not isinstance(command.menu(), QMenu):
            command.trigger()
            asked(session)
    found = unnamed(window)
    assert not found, found


def test_in_the_gallery_the_many_runs_and_the_list_to_choose_from(window):
    assert unnamed(NewWorldDialog(window, "maze")) == ""
    assert unnamed(Repeats(window, resolve("houses"), Repeat("mean"))) == ""
    assert unnamed(Picker(window, "Measure", [])) == ""


@pytest.mark.parametrize("name", LESSONS)
def test_at_each_step_of_a_lesson_and_in_its_editor(window, show, name):
    show(name)
    player, editor = window.lessons.player, window.writing.panel
    editor.begin(draft_of(name))
    for step in range(len(player.steps)):
        player.go_to(step + 1)
        editor.steps.setCurrentRow(step)
        assert unnamed(window.lessons.panel) + unnamed(editor) == ""
    for page in range(editor.tabs.count()):
        editor.tabs.setCurrentIndex(page)
        assert unnamed(editor) == ""
    found = unnamed(window)
    assert not found, found
