"""The tree of futures. The contract suite compares it with plain runs in every world."""

import pickle
import random

import numpy as np
import pytest
from msgspec.structs import replace

import sandbox
from sandbox import SandboxError
from sandbox.engine import future_memory
from sandbox.engine.futures import MOST_REMOVED
from sandbox.engine.repeats import repeatable_from_fork
from sandbox.engine.timeline import Timeline
from sandbox.kit.edits import Reseed, SetParams, Track, Untrack
from sandbox.storage.sources import open_source
from tests.support.runs import digest, play, reopened

FIRST = "Original"


def ice(steps):
    run = sandbox.start("ice", seed=1)
    run.advance(steps)
    return run


def fork(run, step, ball, steps=5):
    run.seek(step)
    run.set(ball=ball)
    run.advance(steps)
    run.rename_future(run.future, f"ball {ball}")
    return run.digest


def rows(run):
    return list(zip(*(column.tolist() for column in run.futures.values()), strict=True))


def plain(timeline):
    """A run that has only been stepped and edited, as far as this one stands."""
    run = Timeline.begin(timeline.origin)
    for group in timeline.journal[: timeline.moment.edit_groups]:
        play(run, group.step - run.step).edit(*group.edits)
    return play(run, timeline.step - run.step)


def assert_true(timeline):
    fresh = plain(timeline)
    assert (digest(timeline), timeline.events) == (digest(fresh), fresh.events)
    np.testing.assert_equal(timeline.history.columns(), fresh.history.columns())


def test_an_edit_in_the_past_begins_a_future_and_keeps_the_old_one():
    run = ice(30)
    old = run.digest
    run.seek(10)
    run.advance(3)
    assert rows(run) == [(FIRST, "", 0, 30)]
    new = fork(run, 10, 3)
    assert list(run.futures) == ["name", "parent", "forked", "end"]
    assert rows(run) == [(FIRST, "", 0, 30), ("ball 3", FIRST, 10, 15)]
    for name, expected in [(FIRST, (30, old)), ("ball 3", (15, new))]:
        run.switch(name)
        assert (run.future, run.step, run.digest) == (name, *expected)


def test_a_future_is_named_for_its_change_and_the_year_that_the_scene_shows():
    small = {"map": "plain", "width": 640, "height": 480, "founders": 0, "year_length": 40}
    run, names = sandbox.start("islands", 1, **small), []
    run.advance(100)
    for step in (45, 45, 78):
        run.switch(FIRST)
        run.seek(step)
        simulation = run._timeline.simulation
        year = simulation.world.view(simulation.state, simulation.params).year
        run.set(warmth=-15)
        names.append(run.future.replace(f"year {year}", "YEAR"))
    assert names == ["Warmth −15 from YEAR", "Warmth −15 from YEAR (2)", "Warmth −15 from YEAR"]
    assert [row[1:3] for row in rows(run)[1:]] == [(FIRST, 45), (FIRST, 45), (FIRST, 78)]


def test_an_edit_before_a_fork_leaves_that_fork_as_it_was():
    run = ice(30)
    later = fork(run, 20, 3)
    fork(run, 22, 4)
    fork(run, 10, 5)
    assert rows(run)[1:] == [
        ("ball 3", FIRST, 20, 25),
        ("ball 4", "ball 3", 22, 27),
        ("ball 5", FIRST, 10, 15),
    ]
    run.undo()
    assert (run.future, run.step) == ("ball 4", 10)
    run.switch("ball 3")
    assert run.digest == later


def test_deleting_keeps_the_children_and_can_be_undone_after_later_edits():
    run = ice(30)
    fork(run, 20, 3)
    last = fork(run, 22, 4)
    before = rows(run)
    run.delete_future("ball 3")
    assert rows(run) == [(FIRST, "", 0, 30), ("ball 4", FIRST, 20, 27)]
    run.delete_future(FIRST)
    assert rows(run) == [("ball 4", "", 0, 27)]
    with pytest.raises(SandboxError, match="only future"):
        run.delete_future("ball 4")
    run.set(ball=9)
    for _ in range(3):
        run.undo()
    assert (rows(run), run.digest) == (before, last)


def test_undo_and_redo_leave_no_litter():
    run = ice(30)
    new = fork(run, 10, 3)
    for _ in range(3):
        run.undo()
        assert (rows(run), run.step) == ([(FIRST, "", 0, 30)], 10)
        run.advance(25 if _ == 2 else 2)
        run.redo()
        assert (run.future, run.digest) == ("ball 3", new)
    run.undo()
    fork(run, 10, 4)
    assert [row[0] for row in rows(run)] == [FIRST, "ball 4"]
    run.switch(run.restore_future("ball 3"))
    assert run.digest == new


def test_a_long_undone_future_outlasts_many_short_ones():
    run = ice(5)
    for steps in (200, *[1] * 2 * MOST_REMOVED):
        run.set(ball=3)
        run.advance(steps)
        run.undo()
    assert (len(run.removed_futures), len(rows(run))) == (MOST_REMOVED, 1)
    run.switch(run.restore_future(run.removed_futures[0]))
    assert run.step == 205


def test_tracking_in_the_past_forks_nothing_and_moves_no_fork():
    run = ice(30)
    new = fork(run, 20, 3)
    before = rows(run)
    run.seek(10)
    run.track("kin", individual=int(run.population["id"][0]))
    assert rows(run) == before
    run.undo()
    assert rows(run) == before
    run.redo()
    run.seek(25)
    assert (run.digest, "kin" in run.metrics) == (new, True)
    run.undo()
    assert (run.future, run.step, "kin" in run.metrics) == (FIRST, 20, False)


@pytest.mark.parametrize("name", ["", " ", "a\0b", "x" * 101, 7, FIRST])
def test_a_bad_name_is_refused(name):
    fork(run := ice(9), 5, 3)
    with pytest.raises(SandboxError, match="name"):
        run.rename_future("ball 3", name)
    with pytest.raises(SandboxError, match=r"unknown future 'ball3'; did you mean 'ball 3'"):
        run.switch("ball3")


def test_a_second_cursor_moves_by_itself_and_its_steps_are_kept():
    run = ice(30)
    new = fork(run, 10, 3)
    other = run._timeline.beside(FIRST, 12)
    assert_true(other)
    assert_true(play(other, 28))
    assert (run.future, run.digest, rows(run)[0]) == ("ball 3", new, (FIRST, "", 0, 40))
    again = reopened(run._timeline)
    again.switch(FIRST)
    assert digest(again) == digest(other)


def test_a_future_may_differ_from_the_start():
    timeline = play(open_source("ice", 1), 9)
    control = replace(timeline.origin, params={"ball": 3})
    timeline.switch(timeline.add_future(control, "Control"))
    expected = digest(play(timeline, 7))
    timeline.switch(FIRST)
    again = reopened(timeline)
    assert again.futures.rows()[1] == ("Control", FIRST, 0, 7)
    again.switch("Control")
    assert (digest(again), again.simulation.params.ball) == (expected, 3)
    again.seek(3)
    assert_true(again)
    one, other = repeatable_from_fork(again, FIRST, "Control")
    assert (one.start, other.begin(5).simulation.seed, other.origin.params["ball"]) == (0, 5, 3)


def test_two_futures_are_repeated_from_their_fork_with_their_own_edits():
    run = ice(15)
    run.set(ball=9)
    run.advance(15)
    ends = [run.digest, fork(run, 10, 3)]
    pair = pickle.loads(pickle.dumps(repeatable_from_fork(run._timeline, FIRST, "ball 3")))
    for each, end, ball in zip(pair, ends, (9, 3), strict=True):
        runs = [play(each.begin(seed), each.end - each.start) for seed in (None, 1, 2)]
        assert (each.start, digest(runs[0]), len({*map(digest, runs)})) == (10, end, 3)
        assert {it.simulation.params.ball for it in runs} == {ball}


def test_futures_share_the_memory_of_what_came_before_their_forks():
    run = ice(4_000)
    one = sum(array.rows.nbytes for array in run._timeline.run_log.arrays)
    for ball in range(2, 12):
        run.switch(FIRST)
        fork(run, 3_990, ball)
    assert one < future_memory.idle_size(run._timeline.futures) < 5 * one


def test_past_the_budget_a_future_sleeps_and_wakes_as_it_was(monkeypatch):
    monkeypatch.setattr(future_memory, "MOST_AWAKE", 3)
    run = ice(60)
    digests = {f"ball {ball}": fork(run, 8 + ball, ball) for ball in range(2, 14)}
    futures = run._timeline.futures
    assert sum(each.recording is not None for each in futures) == 4
    assert futures.named(FIRST).recording  # the longest would be missed most
    monkeypatch.setattr(future_memory, "BUDGET", 0)
    for timeline in (reopened(run._timeline), run._timeline):
        for name, expected in digests.items():
            timeline.switch(name)
            assert digest(timeline) == expected
            assert_true(timeline)
    assert future_memory.idle_size(futures) == 0


@pytest.mark.parametrize("seed", range(6))
def test_whatever_is_done_no_other_future_changes_and_redo_takes_back_undo(seed, monkeypatch):
    """Unlike the contract's model, this tracks groups, restores futures and puts them to sleep."""
    monkeypatch.setattr(future_memory, "MOST_AWAKE", seed % 3)
    dice, timeline = random.Random(seed), play(open_source("ice", 1), 8)

    def state():
        futures = timeline.futures
        return {each.name: (futures.journals.read(each.last), each.end) for each in futures}

    acts = ["play", "edit", "track", "seek", "seek", "undo", "redo", "switch", "reopen", "remove"]
    for number, act in enumerate(dice.choices(acts, k=70)):
        before, name, names = state(), timeline.future.name, list(state())
        moment, tracks = timeline.moment, list(timeline.simulation.tracks)
        match act:
            case "play":
                play(timeline, dice.randint(1, 6))
            case "edit":
                timeline.edit(dice.choice([Reseed(dice.randrange(2)), SetParams({"ball": 3})]))
            case "track" if tracks and moment == timeline.end and not timeline.redoable:
                timeline.edit(Untrack(tracks[0]))
            case "track":
                timeline.edit(Track(f"t{number}", individual=int(timeline.simulation.living()[0])))
            case "seek":
                timeline.seek(dice.randint(0, timeline.end.step))
            case "undo" if timeline.undoable:
                timeline.undo()
                timeline.redo()
                assert (state(), timeline.future.name, timeline.moment) == (before, name, moment)
                timeline.undo()
            case "redo" if timeline.redoable:
                timeline.redo()
            case "switch":
                timeline.switch(dice.choice(names))
            case "reopen":
                tree, timeline = timeline.futures.rows(), reopened(timeline)
                assert (state(), timeline.futures.rows()) == (before, tree)
            case "remove" if timeline.futures.removed and dice.random() < 0.5:
                timeline.restore(dice.choice(timeline.futures.removed).name)
            case "remove" if len(names) > 1:
                timeline.delete(name)
        if act != "redo":
            assert {**state(), name: None}.items() >= {**before, name: None}.items()
        assert timeline.futures.is_listed(timeline.future)
        assert_true(timeline)


def test_a_future_is_named_for_the_value_that_its_setting_is_stepped_to():
    run = ice(10)
    run.seek(4)
    for ball in (2, 3, 4):
        run.set(ball=ball)
    named = run.future
    assert (len(rows(run)), " 4 from generation 4" in named) == (2, True)
    run.undo()
    assert run.future == named.replace(" 4 from", " 3 from")
    run.redo()
    assert run.future == named
    run.advance(1)
    run.set(ball=5)
    assert run.future == named


def test_a_name_that_the_user_gave_stays_when_the_setting_is_adjusted():
    run = ice(10)
    fork(run, 4, 2, steps=0)
    run.set(ball=3)
    assert run.future == "ball 2"
