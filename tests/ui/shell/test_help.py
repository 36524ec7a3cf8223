"""Help, hints, and what is remembered between starts."""

import pytest
from PySide6.QtWidgets import QDockWidget, QTextBrowser

from sandbox.catalog import LISTINGS
from sandbox.kit.params import parameters
from sandbox.ui.shell.help import WORLD
from sandbox.ui.shell.window import Window
from tests.support.window import run_to, until


@pytest.mark.parametrize("name", LISTINGS)
def test_help_has_a_tour_and_explains_every_parameter_metric_and_word(window, show, name):
    world = show(name).world
    window.help.show(WORLD)
    pages = window.help.pages.findChildren(QTextBrowser)
    text = " ".join(" ".join(page.toPlainText() for page in pages).split())
    assert "A first tour" in text
    meanings = [each.help for each in (*parameters(world.params).values(), *world.metrics)]
    for meaning in (*meanings, *(word.meaning for word in world.genome.words)):
        assert meaning
        assert " ".join(meaning.replace("`", "").split()) in text


def test_help_begins_with_the_scenario_that_is_open(window, show):
    window.help.show(WORLD)
    show("maze/trap")
    text = window.help.pages.widget(0).toPlainText()
    assert text.startswith("This scenario: The trap\nThe straight way to the target")
    show("maze")
    assert window.help.pages.widget(0).toPlainText().startswith("Maze")
    show("houses/genetic-algorithm")
    note, title, *_ = window.help.pages.widget(0).toPlainText().splitlines()
    assert (note.endswith("not the open lesson."), title) == (True, "Houses")


def test_the_hints_go_once_followed_or_dismissed_and_stay_away(window, show):
    session, notice = show("ice"), window.hints.notice
    until(notice.isVisible)
    session.selection.select(1)
    assert notice.isHidden()  # there is no past to go back to yet
    run_to(session, 3)
    until(lambda: notice.isVisible() and "timeline" in notice.text.text())
    notice.dismiss.trigger()
    assert "Palette" in notice.text.text()
    window.folding.commands[0].trigger()
    show("houses")
    assert notice.isHidden()


def test_the_layout_is_remembered_and_can_be_reset(window):
    window.plots.parent().hide()
    window.close_for_good()
    again = Window()
    assert again.plots.parent().isHidden()
    again.docking.reset()
    assert not again.plots.parent().isHidden()
    again.close_for_good()
    again.deleteLater()


def test_the_docks_are_readable_after_the_window_has_been_small(window, show, qapp):
    show("biots")
    window.folding.commands[0].trigger()
    for size in ((300, 300), (1366, 740)):
        window.resize(*size)
        qapp.processEvents()
    palette = window.findChild(QDockWidget, "palette").widget()
    assert palette.widget().minimumSizeHint().width() <= palette.viewport().width()
