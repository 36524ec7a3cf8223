"""A second future that is kept at the run's step."""

import pytest

from sandbox.catalog import LISTINGS
from sandbox.engine.follower import Follower
from sandbox.kit.edits import SetParams, Track
from sandbox.storage.sources import open_source
from tests.support.futures import FIRST, forked, samples_of
from tests.support.runs import digest, play, reopened

NO_SELECTION = SetParams({"selection": False})


def pair_of(timeline, name=FIRST):
    follower = Follower(name)
    return follower.pair(timeline, follower.follow(timeline))


@pytest.mark.parametrize("world", LISTINGS)
def test_it_shows_what_a_fresh_run_has_at_each_step_even_past_its_end(world):
    timeline, follower = forked(world, fork=3, end=6), Follower(FIRST)
    fresh = open_source(world, 1, samples_of(world).PARAMS)
    digests = [digest(fresh), *(digest(play(fresh, 1)) for _ in range(9))]
    play(timeline, 3)
    for step in (9, 1, 3, 7, 0, 8):
        timeline.seek(step)
        assert digest(follower.follow(timeline)) == digests[step]
    assert digest(timeline) != digests[8]
    assert pair_of(reopened(timeline)) == pair_of(timeline)


def test_the_two_change_places_when_the_run_goes_into_the_other_and_part_when_it_is_deleted():
    timeline, follower = forked("houses", fork=2, end=5), Follower(FIRST)
    second, was = timeline.future.name, digest(timeline)
    follower.follow(timeline)
    timeline.switch(FIRST)
    timeline.rename(second, "Renamed")
    other = follower.follow(timeline)
    assert (other.future.name, digest(other)) == ("Renamed", was)
    timeline.delete("Renamed")
    assert follower.follow(timeline) is None


def test_a_world_that_has_finished_stays_at_its_end():
    timeline = forked("houses", SetParams({"generations": 9}), fork=2, end=4, generations=4)
    other = Follower(FIRST).follow(play(timeline, 3))
    assert (timeline.step, other.step, bool(other.simulation.ending)) == (7, 4, True)


def test_a_future_s_key_changes_with_its_edits_and_with_nothing_else():
    timeline = forked("houses", fork=2, end=5)
    keys = pair_of(timeline).keys
    timeline.rename(timeline.future.name, "Renamed")
    timeline.edit(Track("roads", "R"))
    assert pair_of(play(timeline, 2)).keys == keys and keys[0] != keys[1]
    timeline.edit(NO_SELECTION)
    assert [new == old for new, old in zip(pair_of(timeline).keys, keys, strict=True)] == [0, 1]
    timeline.undo()
    assert pair_of(timeline).keys == keys
    assert not set(pair_of(forked("houses", fork=2, end=5, seed=2)).keys) & set(keys)
