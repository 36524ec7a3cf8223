"""One seed gives one run, whatever the threads, the order in memory, or edits elsewhere."""

import numpy as np
import pytest

import sandbox
from sandbox.kit.edits import Release, Remove, Reseed, SetParams
from sandbox.storage.sources import open_source
from sandbox.util import threads
from sandbox.worlds.islands.editing.edits import Brush, Move, Rename
from sandbox.worlds.islands.model.records import PX
from sandbox.worlds.islands.model.words import ANCESTOR
from sandbox.worlds.islands.rules.turn import INSIDE
from sandbox.worlds.islands.state import stepping
from tests.support.runs import digest, play

from .samples import GENOME
from .support import share_every_turn, world

BODY = ["key", "x", "y", "energy", "age", "marker"]


def lively():
    timeline = open_source("islands", 3, {"width": 1280, "height": 960, "rafting": 0.002})
    timeline.edit(Release(ANCESTOR, 150), Release(GENOME, 15))
    return timeline


def bodies(timeline, left_of=10**6):
    living = timeline.simulation.state.creatures
    return sorted(living[living["x"] < left_of * PX][BODY].tolist())


@pytest.fixture
def threads_used(monkeypatch):
    """Makes even a small world use threads, and gives the numbers that ran at once."""
    used, together = set(), stepping.run_with_helpers
    share_every_turn(monkeypatch)

    def counting(lead, helpers, dismiss):
        used.add(1 + len(helpers))
        return together(lead, helpers, dismiss)

    monkeypatch.setattr(stepping, "run_with_helpers", counting)
    return used


@pytest.mark.parametrize("genetics", ["haploid", "diploid", "two sexes"])
@pytest.mark.parametrize("threads", [2, 7])
def test_threads_change_nothing(threads, genetics, threads_used):
    def after(threads):
        run = sandbox.start("islands", 3, threads=threads, rafting=0.002, genetics=genetics)
        run.release(ANCESTOR, 2048)
        run.release(GENOME, 256)
        run.advance(120)
        assert run.metrics["kills"] and run.metrics["sexual_births"] and run.metrics["rafts"]
        return run.digest

    assert after(1) == after(threads)
    assert threads_used == {threads}


def test_helpers_take_part_of_the_work(monkeypatch):
    """A helper joins in only if it has a core in time, so the run goes on until one has."""
    share_every_turn(monkeypatch)
    teams, for_threads = [], stepping.for_threads
    monkeypatch.setattr(
        stepping, "for_threads", lambda *given: teams.append(for_threads(*given)) or teams[-1]
    )
    alone, helped = (sandbox.start("islands", 3, threads=threads) for threads in (1, 2))
    for run in (alone, helped):
        run.release(ANCESTOR, 1000)
    while not any(helper.eaten.any() for _, helper in teams):
        assert helped.step < 20_000
        helped.advance(100)
    alone.advance(helped.step)
    assert alone.digest == helped.digest


@pytest.mark.parametrize("failing", [0, 1])
def test_a_thread_that_fails_leaves_none_waiting(failing, monkeypatch):
    share_every_turn(monkeypatch)
    take_turns = stepping.take_turns

    def fail_inside_a_phase(arrays, tallies, signals, no_outcomes):
        if arrays.thread != failing:
            return take_turns(arrays, tallies, signals, no_outcomes)
        signals["count"][INSIDE] += 1
        raise IndexError

    run = sandbox.start("islands", 3, threads=2)
    monkeypatch.setattr(stepping, "take_turns", fail_inside_a_phase)
    with pytest.raises(IndexError):
        run.advance(50)
    assert run.step == 0


def test_a_run_leaves_alone_the_cores_that_a_sweep_has(threads_used, monkeypatch):
    monkeypatch.setattr(threads, "cores", lambda: 8)
    with threads.reserving_core(), threads.reserving_core():
        play(lively(), 1)
    assert threads_used == {6}
    play(lively(), 1)
    assert threads_used == {6, 8}


def test_an_edit_between_turns_reaches_the_index():
    kept, rebuilt = lively(), lively()
    for timeline in (kept, rebuilt):
        living = play(timeline, 20).simulation.state.creatures
        place = living[living["id"].argmax()]
        timeline.edit(Move(int(living["id"].min()), (int(place["x"]) / PX, int(place["y"]) / PX)))
    rebuilt.simulation = rebuilt.simulation.copy()
    assert digest(play(kept, 20)) == digest(play(rebuilt, 20))


def test_the_order_of_the_rows_changes_nothing():
    plain, shuffled, dice = lively(), lively(), np.random.default_rng(1)
    for _ in range(12):
        state = play(shuffled, 50).simulation.state
        state.creatures = dice.permutation(state.creatures)
        state.carcasses = dice.permutation(state.carcasses)
    assert digest(play(plain, 600)) == digest(shuffled)
    assert plain.simulation.values()["kills"] and plain.simulation.values()["sexual_births"]


def test_edits_on_one_island_leave_the_other_exactly_as_it_was():
    def begin():
        timeline = world(("." * 12 + "~" + "." * 12,) * 12, mutation=True)
        timeline.edit(Release(ANCESTOR, 20, (200, 200)), Release(ANCESTOR, 20, (600, 200)))
        return play(timeline, 100)

    plain, edited = begin(), begin()
    living = edited.simulation.state.creatures
    edited.edit(
        Remove(tuple(living["id"][living["x"] > 400 * PX][:5].tolist())),
        Release(GENOME, 3, (620, 220)),
        Brush("cool", ((650, 200),), 100),
    )
    for timeline in (plain, edited):
        timeline.edit(Release(ANCESTOR, 4, (100, 100)))
        play(timeline, 800)
    assert bodies(plain, 400) == bodies(edited, 400) != []
    assert bodies(plain) != bodies(edited)


def test_naming_species_never_changes_a_run():
    plain, named = lively(), lively()
    often = {"survey_every": 10, "species_members": 1, "species_surveys": 1}
    named.edit(SetParams(often), Rename(0, "Ours"))
    for timeline in (plain, named):
        timeline.edit(SetParams({"mutation_rate": 10}))
    assert bodies(play(plain, 800)) == bodies(play(named, 800))
    assert len(named.simulation.state.species) > len(plain.simulation.state.species)


def test_another_seed_gives_a_save_another_future():
    plain, reseeded = lively(), lively()
    reseeded.edit(Reseed(4))
    assert bodies(play(plain, 50)) != bodies(play(reseeded, 50))
