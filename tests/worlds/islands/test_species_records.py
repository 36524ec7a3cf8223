"""What is recorded of each species: its meals, its deaths and its sketch."""

from collections import Counter

import numpy as np
import pytest

from sandbox.errors import SandboxError
from sandbox.kit.edits import Remove
from sandbox.worlds.islands.model.records import ENERGY_PARTS
from sandbox.worlds.islands.species.hues import hue_for, suits
from sandbox.worlds.islands.state import recent
from tests.support.runs import digest, play, reopened

from .support import creature, put, world
from .test_exactness import lively

HUNTER = "size: 200; carnivory: 90; marker: ffffffffffff; feel smaller -> bite smaller"
PREY = "size: 50; always -> rest"


def hunt(**params):
    """One hunter, species 0, kills its neighbour of species 1. Another of them is far away."""
    timeline = world(survey_every=10, **params)
    hunter = put(timeline, HUNTER, 80, 50, energy=2000)
    put(timeline, PREY, 84, 50, energy=300)
    put(timeline, PREY, 280, 280, energy=10_000)
    return play(timeline, 20), hunter


def meals(timeline):
    return sum(timeline.simulation.state.recent.meals.values(), Counter())


def test_a_hunt_is_recorded_by_species_and_by_cell():
    timeline, hunter = hunt()
    simulation, ate = timeline.simulation, creature(timeline, hunter)["ate"][2]
    assert ate > 0 and meals(timeline) == {(0, 1): pytest.approx(ate * ENERGY_PARTS, abs=5)}
    assert [each.deaths for each in simulation.state.species] == [{}, {"killed": 1}]
    [[_, cell]] = simulation.state.recent.kills
    assert divmod(cell, simulation.state.land.shape[1]) == (1, 2)
    timeline.edit(Remove((hunter,)))
    assert timeline.simulation.state.species[0].deaths == {"removed by hand": 1}


def test_old_meals_and_kills_are_forgotten():
    timeline, _ = hunt()
    assert len(play(timeline, recent.KILL_TURNS - 20).simulation.state.recent.kills) == 1
    assert not len(play(timeline, 20).simulation.state.recent.kills)
    assert meals(play(timeline, recent.SPAN * recent.SPANS - timeline.step))
    assert not meals(play(timeline, 1))


def test_the_records_agree_with_the_totals_however_the_run_is_cut():
    whole, cut = play(lively(), 620), lively()
    for steps in (1, 7, 300, 193, 119):
        cut = play(cut, steps)
    assert digest(whole) == digest(cut) == digest(reopened(whole))
    state, values = whole.simulation.state, whole.simulation.values()
    deaths = sum((Counter(each.deaths) for each in state.species), Counter())
    assert deaths["killed"] == values["kills"] == len(state.recent.kills) > 0
    assert deaths.total() == values["deaths"]


def test_plants_eaten_are_what_the_grazer_gained():
    timeline = world()
    grazer = put(timeline, "feel plants -> eat plants; always -> move", 50, 300)
    ate = creature(play(timeline, 12), grazer)["ate"][0]
    assert ate > 0
    assert meals(timeline) == {(0, -1): pytest.approx(ate * ENERGY_PARTS, abs=6)}


def test_a_species_that_turns_out_to_hunt_takes_a_hunters_hue():
    hunter, prey = hunt()[0].simulation.state.species
    assert suits(hunter.hue, "hunter") and not suits(prey.hue, "hunter")


def test_sister_species_have_near_but_distinct_hues():
    taken = [120]
    for _ in range(4):
        taken.append(hue_for("grazer", 120, taken))
    assert np.diff(sorted(taken)).tolist() == [30] * 4


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("kills", [(1, 100)]),
        ("kills", [(21, 0)]),
        ("meals", [(0, 0, 2, 5)]),
        ("meals", [(7, 0, 1, 5)]),
    ],
)
def test_a_save_with_impossible_records_is_refused(field, value):
    simulation = hunt()[0].simulation
    saved = simulation.world.dump(simulation.state)
    setattr(saved, field, value)
    with pytest.raises(SandboxError, match=field):
        simulation.world.load(saved, simulation.params, simulation.step)
