"""Save as Scenario, from the steps of a lesson."""

import pytest
from PySide6.QtCore import Qt

from sandbox.kit.edits import SetParams
from sandbox.storage.scenario import read_scenario
from sandbox.storage.sources import open_source, resolve
from sandbox.ui.common import dialogs
from tests.support.lessons import LESSON, lesson_file
from tests.support.window import asked, until

QUICK = LESSON.replace("speed = 10", "speed = 3000")


@pytest.fixture
def form(window):
    return window.panels.scenario


@pytest.fixture
def save(form, monkeypatch, tmp_path):
    def save(change=lambda: None):
        monkeypatch.setattr(dialogs, "choose_save", lambda *_: tmp_path / "made.toml")
        form.begin()
        until(form.isVisible)
        change()
        form.save.click()
        until(lambda: form.isHidden() or form.problem.text())
        return read_scenario(tmp_path / "made.toml") if form.isHidden() else None

    return save


def press(window, number):
    window.lessons.player.go_to(number)
    window.lessons.player.press()
    until(lambda: window.session.playing or number in window.lessons.player.work.done)
    window.session.pause()


@pytest.mark.parametrize("name", ["islands/selection", "islands/bottleneck"])
@pytest.mark.parametrize("step", [2, 4])
def test_any_step_gives_the_whole_lesson_and_no_seed(window, show, save, tmp_path, name, step):
    show(name)
    press(window, step)
    made, lesson = save(), resolve(name)
    assert (made.seed, made.schedule) == (None, lesson.schedule)
    assert made.briefing.handout.lesson == lesson.briefing.handout.lesson
    assert made.briefing.plots == lesson.briefing.plots
    copy, original = open_source(tmp_path / "made.toml", 5), open_source(name, 5)
    assert copy.simulation.digest() == original.simulation.digest()


def test_a_lessons_seed_and_my_edits_are_kept_but_not_a_buttons(window, show, save, tmp_path):
    button = 'edits = [{ edit = "set", values = { diagonals = true } }]'
    text = QUICK.replace("locked = true", "").replace("view = { speed = 3000 }", button)
    session = show(lesson_file(tmp_path, f"seed = 1\n{text}"), population=30)
    session.edit(SetParams({"restarts": False}))
    asked(session)
    press(window, 2)
    made = save()
    assert (made.seed, made.params["population"]) == (1, 30)
    assert [str(each) for each in made.schedule] == ["Set restarts to off"]


def test_a_lessons_own_edit_that_names_an_individual_is_kept(show, save, tmp_path):
    timed = '[[edits]]\nstep = 1\nedit = "track"\nname = "one"\nindividual = 1\n'
    show(path := lesson_file(tmp_path, f"{QUICK}\n{timed}"))
    assert save().schedule == read_scenario(path).schedule != ()


def test_a_new_stop_holds_for_the_steps_too(show, save, form, tmp_path):
    show(lesson_file(tmp_path))
    steps = save(lambda: form.stop_at.setValue(25)).briefing.handout.lesson.steps
    assert [step.run_to for step in steps] == [None, 25, 25, None]


def test_the_lesson_is_not_dropped_with_an_edit_that_it_needs(show, save, form):
    def untick():
        form.timed.topLevelItem(0).setCheckState(1, Qt.CheckState.Unchecked)

    show("islands/selection")
    assert save(untick) is None
    assert "The lesson needs" in form.problem.text()
