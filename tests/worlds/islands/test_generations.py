"""The ages of newcomers, the count of generations, and the divide between north and south."""

from itertools import combinations

import numpy as np
import pytest

from sandbox.kit.edits import Release
from sandbox.storage.sources import open_source
from sandbox.worlds.islands.editing.edits import AddFounders, Put
from tests.support.runs import play, reopened

from .support import FREE, haploid_world, put_many

SMALL = {"map": "plain", "width": 640, "height": 480}
STILL = "always -> rest"
DIVIDE = ("distance_across", "distance_within", "failures_across", "failures_within")


@pytest.mark.parametrize(
    "edit", [AddFounders(400, genome=STILL), Release(STILL, 400), Put(((50, 50),) * 400, (STILL,))]
)
def test_newcomers_of_all_ages_die_of_old_age_a_few_at_a_time(edit):
    def deaths_in_each_fifth_of_a_life(all_ages):
        timeline = haploid_world(**FREE, lifespan=100, founder_variation=0, all_ages=all_ages)
        timeline.edit(edit)
        return np.diff(play(timeline, 105).history.columns()["old_age_deaths"][::21])

    assert deaths_in_each_fifth_of_a_life(False).tolist() == [0, 0, 0, 0, 400]
    spread = deaths_in_each_fifth_of_a_life(True)
    assert spread.sum() == 400
    assert spread == pytest.approx([80] * 5, abs=32)  # four standard deviations


@pytest.mark.parametrize("genetics", ["haploid", "two sexes"])
def test_the_mean_generation_is_that_of_the_runs_own_births(genetics):
    timeline = open_source("islands", 1, SMALL | {"genetics": genetics})
    generations = dict.fromkeys(timeline.simulation.living().tolist(), 0)
    for _ in range(4):
        for result in timeline.play(500):
            for id, parent in result.reports[0].births[["id", "parent"]].tolist():
                generations[id] = generations[parent] + 1
        counted = np.mean([generations[id] for id in timeline.simulation.living().tolist()])
        assert timeline.simulation.values()["mean_generation"] == pytest.approx(counted)
    assert reopened(timeline).simulation.values()["mean_generation"] == pytest.approx(counted)
    assert counted > 3


def test_the_divide_compares_every_pair_of_a_small_world():
    timeline = haploid_world(**FREE, survey_every=10, breeding_distance=4)
    bits = {50: (0, 1, 5), 250: (3, 8)}  # of the markers, by how far south they are
    for y, half in bits.items():
        for each in half:
            put_many(timeline, f"marker: {2**each - 1:x}; {STILL}", [(50, y)])
    across = np.array([abs(one - other) for one in bits[50] for other in bits[250]])
    within = np.array([b - a for half in bits.values() for a, b in combinations(half, 2)])
    expected = [each.mean() for each in (across, within, across >= 4, within >= 4)]

    history = play(timeline, 15).history.under(DIVIDE).values
    assert np.isnan(history[:10]).all()
    assert history[10:] == pytest.approx(np.tile(expected, (6, 1)), abs=1e-4)
    assert reopened(timeline).latest.under(DIVIDE).values[0].tolist() == history[-1].tolist()


def test_there_is_no_divide_while_one_half_is_empty():
    timeline = haploid_world(**FREE, survey_every=10)
    put_many(timeline, STILL, [(50, 50)] * 60)
    values = play(timeline, 10).simulation.values()
    assert np.isnan(values["distance_across"])
    assert values["distance_within"] == values["failures_within"] == 0
