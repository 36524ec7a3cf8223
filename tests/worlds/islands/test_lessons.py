"""Each lesson on a seed or a few. `tests/studies/lessons/` judges them on many."""

import numpy as np
import pandas as pd

import sandbox
from tests.studies.lessons import barrier, bottleneck, camouflage, drift, predator_prey, selection
from tests.studies.lessons.support import Lesson

SEED = 1


def test_the_study_runs_a_lesson_as_the_app_does():
    run = sandbox.start("islands/camouflage", SEED)
    run.advance(250)
    assert Lesson("camouflage", SEED).run_to(250).simulation.digest() == run.digest


def test_jaws_deepen_only_in_a_drought():
    assert selection.jaw_rise(SEED) >= 1 > selection.jaw_rise(SEED, "No drought")


def test_coats_part_only_among_hunters():
    assert (
        camouflage.coat_gap(SEED) >= camouflage.COAT_GAP > camouflage.coat_gap(SEED, "No hunters")
    )


def test_drift_starts_at_a_quarter_and_leaves_one_colour_on_small_islands():
    run = sandbox.start("islands/drift", SEED)
    assert len(set(run.population["island"])) == len(drift.ISLANDS)
    for island in drift.ISLANDS:
        assert 4 * run.metrics[f"dark on {island}"] == run.metrics[island]
    small = [turn for size, turn, _ in drift.takeovers(SEED, 3_000) if size == "small"]
    assert np.median(small) <= 3_000


def test_castaways_fill_their_island_with_few_shades():
    found = bottleneck.variation(SEED)
    assert found["castaways count"] >= bottleneck.SETTLED
    assert found["castaways shades"] <= 3 < found["source shades"]


def test_a_barrier_makes_two_species_that_stay_two():
    met, last = barrier.species_at_contact(SEED)
    assert len(met) == 2
    assert met == last


def test_hunters_cycle_behind_their_prey():
    """The mark is four runs in five."""
    lagging = [sum(lags for *_, lags in predator_prey.hunting_cycles(seed)) for seed in range(1, 6)]
    assert sum(each >= predator_prey.CYCLES for each in lagging) >= 4


def test_a_cycle_needs_a_wide_swing_and_a_lag_needs_hunters_behind():
    def found(swing, lag):
        turns = np.arange(5_000)
        grazers, hunters = (np.sin((turns - each) * 2 * np.pi / 1_000) for each in (0, lag))
        counts = pd.DataFrame({"grazers": 400 + swing * grazers, "hunters": 50 + 20 * hunters})
        return predator_prey.cycles(counts)

    assert found(100, 250) == [(1_000, 250, True)] * 4
    assert found(100, -250) == [(1_000, -250, False)] * 4
    assert found(30, 250) == []
