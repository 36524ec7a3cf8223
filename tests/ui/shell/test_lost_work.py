"""No file is overwritten without a question that names it, and no future is lost."""

import os
from importlib import import_module

import pytest
from PySide6.QtWidgets import QFileDialog

import sandbox
from sandbox.catalog import LISTINGS
from sandbox.kit.edits import Release, Remove, SetParams, Track
from sandbox.storage.sources import open_source
from sandbox.ui.common import dialogs
from sandbox.ui.session.speed import Speed
from sandbox.ui.shell import documents
from sandbox.ui.shell.recent import MAX_RUNS, recent_files, remember_run
from tests.support.window import asked, digest, run_to, until

DEFAULT = None


@pytest.fixture
def answer(monkeypatch):
    """Answers each question in one way, and gives the list of those that are asked."""

    def answer(reply, path=None):
        questions = []

        def ask(_, question, detail, *answers):
            questions.append(f"{question} {detail}")
            return reply or answers[0]

        monkeypatch.setattr(documents, "ask", ask)
        monkeypatch.setattr(documents, "choose_save", lambda *_: path)
        return questions

    return answer


@pytest.fixture
def saved(window, show, answer, tmp_path):
    """The file of the open world, saved at generation 5. The world has gone on to 9."""
    run_to(session := show("houses"), 5)
    answer(DEFAULT, tmp_path / "w1.json")
    window.documents.save()
    run_to(session, 9)
    return tmp_path / "w1.json"


@pytest.fixture
def undone(window, show):
    """A run that was edited at generation 20 and ran to 400, after Undo; and its digest at 400."""
    run_to(session := show("houses", generations=5_000), 20)
    session.edit(SetParams({"diagonals": True}))
    run_to(session, 400)
    future = digest(session)
    window.controls.undo.trigger()
    asked(session)
    return session, future


@pytest.mark.parametrize("spelling", ["w1.json", "folder/../w1.json"])
def test_opening_the_open_file_reads_it_and_saves_the_later_work_elsewhere(
    window, saved, answer, tmp_path, spelling
):
    (tmp_path / "folder").mkdir()
    before, questions = saved.read_bytes(), answer(DEFAULT, tmp_path / "copy.json")
    window.documents.open(tmp_path / spelling)
    until(lambda: window.session.frame.step == 5)
    assert saved.read_bytes() == before
    assert sandbox.start(tmp_path / "copy.json").step == 9
    assert "w1.json" in questions[0]


def test_the_file_that_is_being_opened_cannot_be_chosen_to_save_in(window, saved, show, answer):
    before, session = saved.read_bytes(), show("houses")
    session.edit(SetParams({"diagonals": True}))
    asked(session)
    answer(DEFAULT, saved)
    window.documents.open(saved)
    asked(session)
    assert (saved.read_bytes(), session.frame.params.diagonals) == (before, True)
    assert "w1.json" in window.errors[0]


def test_revert_asks_and_then_returns_to_the_save(window, saved, answer, show):
    answer("Cancel")
    window.menus.revert.trigger()
    assert asked(window.session, lambda timeline: timeline.step) == 9
    answer("Revert")
    window.menus.revert.trigger()
    until(lambda: window.session.frame.step == 5)
    assert not window.documents.modified
    show("houses")
    assert not window.menus.revert.isEnabled()


def test_the_question_on_quitting_names_the_file(window, saved, answer):
    questions = answer("Cancel")
    assert not window.close()
    assert "w1.json" in questions[0]


@pytest.mark.parametrize(
    ("reply", "steps"), [("Cancel", [0]), (DEFAULT, [9, 0]), ("Replace It", [9])]
)
def test_save_asks_before_it_replaces_what_another_program_saved(
    window, saved, answer, tmp_path, reply, steps
):
    saved.unlink()  # or the script would keep a copy
    sandbox.start("houses", seed=2).save(saved)
    questions = answer(reply, tmp_path / "mine.json")
    window.documents.save()
    asked(window.session), asked(window.session)
    assert [sandbox.start(path).step for path in sorted(tmp_path.glob("*.json"))] == steps
    assert "w1.json" in questions[0]


def test_save_asks_nothing_of_a_file_that_was_only_touched_or_is_gone(window, saved, answer):
    questions = answer("Cancel")
    for meddle in (os.utime, os.remove):
        meddle(saved)
        window.documents.save()
        window.documents.save()
        asked(window.session)
        assert (questions, sandbox.start(saved).step) == ([], 9)


def test_a_save_opened_with_changes_is_not_the_file_that_save_writes(window, saved, answer):
    answer("Revert")
    window.documents.open(saved, overrides={"diagonals": True})
    until(lambda: window.session.frame.params.diagonals)
    assert (window.session.path, window.documents.modified) == (None, True)


def act_out(window):
    window.session.set_speed(Speed(tempo=300))
    window.session.play()


def replay_past_the_undo(window):
    window.session.seek(10, lambda _: window.session.play(until=30))


GOING_ON = {
    "play": lambda window: window.controls.play.trigger(),
    "one step": lambda window: window.controls.step.trigger(),
    "acted out": act_out,
    "from further back": replay_past_the_undo,
    "edit": lambda window: window.session.edit(SetParams({"selection": False})),
}


@pytest.mark.parametrize("way", GOING_ON)
def test_going_on_after_undo_asks_nothing_and_loses_nothing(window, undone, answer, way):
    (session, future), questions = undone, answer("Cancel")
    GOING_ON[way](window)
    until(lambda: session.frame.step > 20 or session.frame.undo)
    session.pause()
    asked(session, lambda run: run.switch(run.restore(run.futures.removed[0].name)))
    assert (questions, digest(session)) == ([], future)


def test_a_new_run_whose_only_edit_is_undone_is_not_closed_without_a_question(
    window, undone, answer
):
    questions = answer("Cancel")
    window.documents.open("ice")
    assert questions


def test_a_new_run_with_an_edit_ahead_is_not_closed_without_a_question(window, show, answer):
    run_to(session := show("houses"), 2)
    session.edit(SetParams({"diagonals": True}))
    session.seek(1)
    asked(session)
    questions = answer("Cancel")
    window.documents.open("ice")
    assert questions


@pytest.mark.parametrize("name", LISTINGS)
def test_an_edit_that_is_refused_asks_nothing(window, show, answer, name):
    samples = import_module(f"tests.worlds.{name}.samples")
    run_to(session := show(name, **samples.PARAMS), 2)
    session.edit(Release(samples.GENOME))
    session.seek(1)
    before, questions = digest(session), answer("Cancel")
    refused = [Track("", rule="?"), Release("?"), Remove((10**9,)), SetParams({"no": 1})]
    for edit in refused:
        session.edit(edit)
    assert (digest(session), questions, len(window.errors)) == (before, [], len(refused))


@pytest.mark.parametrize("source", ["houses", "maze", "biots/wild"])
def test_a_run_closed_without_a_question_starts_again_from_open_recent(window, answer, source):
    session, questions = window.session, answer("Cancel")
    window.documents.open(source)
    until(lambda: session.is_open)
    session.seek(0)
    step, before = asked(session, lambda run: (run.step, run.simulation.digest()))
    window.documents.note_opened()  # however slow the machine, the run is young
    assert window.close()
    ((path, text),) = recent_files().items()
    assert not questions and f"seed {session.frame.seed}" in text
    assert (step, open_source(path).simulation.digest()) == (0, before)


def test_open_recent_tells_apart_runs_with_one_seed_and_keeps_only_a_few():
    for population in range(20, 30):
        remember_run(open_source("houses", 1, {"population": population}).origin)
    assert len(recent_files()) == MAX_RUNS
    assert len(list(next(iter(recent_files())).parent.iterdir())) == MAX_RUNS + 1


@pytest.mark.parametrize("fails", [False, True])
def test_leaving_during_a_save_asks_only_if_that_save_fails(window, saved, answer, fails):
    questions, left = answer("Discard"), []
    asked(window.session)
    if fails:
        saved.unlink()
        saved.mkdir()
    window.documents.save()
    window.documents.after_confirming(lambda: left.append(True))
    until(lambda: left)
    assert len(questions) == fails
    assert fails or sandbox.start(saved).step == 9


def test_the_file_dialog_refuses_a_record_of_a_sweep(window, monkeypatch, tmp_path):
    for name in ("sweep.json", "runs.csv"):
        (tmp_path / name).touch()
    names, told = iter(["runs.csv", "mine.csv"]), []
    monkeypatch.setattr(QFileDialog, "exec", lambda _: True)
    monkeypatch.setattr(QFileDialog, "selectedFiles", lambda _: [str(tmp_path / next(names))])
    monkeypatch.setattr(dialogs, "ask", lambda _, question, *rest: told.append(question))
    assert dialogs.choose_save(window, "Export", "a", {"Table": ".csv"}) == tmp_path / "mine.csv"
    assert ["own record" in each for each in told] == [True]
