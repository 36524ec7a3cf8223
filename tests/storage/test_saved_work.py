"""Saving loses nothing: not a future, not what was undone, not a row of the history."""

import json

import pytest
from typer.testing import CliRunner

import sandbox
from sandbox import SandboxError
from sandbox.engine import run_log
from sandbox.engine.origin import Moment
from sandbox.storage import saved_past, savefile
from sandbox.storage.document import Document
from sandbox.storage.sources import open_source
from sandbox.ui.cli import app
from tests.support.runs import digest, play


@pytest.fixture
def run():
    run = sandbox.start("ice", seed=1)
    run.advance(5)
    run.set(ball=9)
    run.advance(25)
    return run


@pytest.fixture
def path(tmp_path):
    return tmp_path / "w.json"


def names(path):
    return sorted(each.name for each in path.parent.glob("*.json"))


def command(*words):
    result = CliRunner().invoke(app, ["run", *map(str, words)])
    assert result.exit_code == 0, result.output
    return result.output


def test_redo_works_after_saving_and_reopening(run, path):
    expected = run.digest
    run.undo()
    run.save(path)
    again = sandbox.start(path)
    assert (again.step, again.params["ball"]) == (5, 15)
    again.redo()
    assert (again.step, again.digest) == (30, expected)


@pytest.mark.parametrize(
    "undone",
    [
        [{"moment": [30, 0], "end": [30, 1]}],
        [{"moment": [30, 2], "end": [30, 2]}],
        [{"moment": [30, 1], "end": [20, 1]}],
        [{"moment": [30, 1], "end": [30, 1]}] * 2,
    ],
)
def test_an_undo_that_does_not_fit_the_journal_is_refused(run, path, undone):
    run.seek(5)
    run.save(path)
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"undone": undone}))
    with pytest.raises(SandboxError, match="undone: it does not fit"):
        sandbox.start(path)


def test_a_save_made_before_an_edit_of_its_step_has_the_true_future_and_past(path):
    run = sandbox.start("houses", seed=1, population=20)
    run.advance(30)
    run.set(diagonals=True)
    run.advance(20)
    run.save(path)
    timeline = savefile.load(path).timeline
    timeline.go(Moment(30, 0))
    savefile.save(Document(timeline), path)
    again = sandbox.start(path)
    assert not again.params["diagonals"]
    again.advance(20)
    assert again.digest == run.digest == digest(play(timeline, 20))
    again.seek(0)


def test_the_command_line_keeps_the_future_of_a_save_that_it_replaces(run, path):
    expected = run.digest
    run.seek(10)
    run.save(path)
    command(path, "--set", "ball=3", "--steps", 2, "--save", path)
    again = sandbox.start(path)
    assert (again.step, again.params["ball"], names(path)) == (12, 3, ["w.json"])
    again.switch("Original")
    assert again.digest == expected


def test_what_was_undone_and_left_behind_can_be_restored_from_the_save(run, path):
    run.save(path)
    again = sandbox.start(path)
    again.undo()
    again.advance(40)
    again.save(path)
    again = sandbox.start(path)
    assert (names(path), list(again.futures["name"])) == (["w.json"], ["Original"])
    again.switch(again.restore_future(*again.removed_futures))
    assert again.digest == run.digest


def test_no_copy_is_made_where_nothing_is_lost(run, path):
    run.seek(10)
    run.save(path)
    command(path, "--set", "ball=3", "--steps", 2, "--save", path.with_name("other.json"))
    command(path, "--steps", 25, "--save", path)
    command(path, "--set", "ball=3", "--steps", 2, "--save", path)
    assert names(path) == ["other.json", "w.json"]


def test_a_history_of_every_step_stays_whole_after_reopening(path):
    run = sandbox.start("ice", seed=1, record_every=1)
    run.advance(4_000)
    run.save(path)
    command(path, "--steps", 100, "--save", path)
    again = sandbox.start(path)
    again.advance(100)
    assert again.history["step"].tolist() == list(range(4_201))


def test_outside_a_script_a_history_of_every_step_keeps_its_rows_but_stops_growing_fast(
    monkeypatch, path
):
    run = sandbox.start("ice", seed=1, record_every=1)
    run.advance(200)
    run.save(path)
    monkeypatch.setattr(run_log, "MAX_HISTORY", 100)
    monkeypatch.setattr(run_log, "MAX_ROWS", 8)
    steps = play(savefile.load(path).timeline, 400).history.steps.tolist()
    assert steps[:201] == list(range(201))
    assert len(steps) < 230
    script = sandbox.start(path)
    script.advance(400)
    assert len(script.history["step"]) == 601


def test_a_history_too_large_for_a_save_is_not_thinned_quietly(monkeypatch, path):
    run = sandbox.start("ice", seed=1, record_every=1)
    run.advance(99)
    monkeypatch.setattr(saved_past, "MAX_NUMBERS", 200)
    with pytest.warns(UserWarning, match="of the history's 100 rows"):
        run.save(path)


def test_the_windows_values_are_kept_outside_the_digest(path):
    timeline, values = open_source("ice", 1), {"camera": [1.5, -2], "plot": {"name": "Émeu"}}
    before = digest(timeline)
    savefile.save(Document(timeline, values), path)
    assert digest(savefile.load(path).timeline) == before
    command(path, "--steps", 3, "--save", path)
    again = savefile.load(path)
    again.timeline.seek(0)
    assert (again.window, again.notice, again.timeline.cut) == (values, "", None)


def test_the_windows_values_are_limited(monkeypatch):
    document = Document(open_source("ice", 1), {"curve": [0] * 100})
    text = savefile.encode(document)
    monkeypatch.setattr(savefile, "MAX_WINDOW", 100)
    for attempt in (lambda: savefile.decode(text), lambda: savefile.encode(document)):
        with pytest.raises(SandboxError, match="`window` is limited"):
            attempt()
