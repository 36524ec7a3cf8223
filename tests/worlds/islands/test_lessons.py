"""Each lesson on a seed or a few. `tests/studies/lessons/` judges them on many."""

import numpy as np
import pandas as pd
import pytest

import sandbox
from sandbox.lessons.answers import expected_answers
from sandbox.lessons.work import Work
from sandbox.storage.sources import open_source
from sandbox.worlds.islands.model.genes import CARNIVORY, GENE_NAMES
from tests.studies.lessons import barrier, bottleneck, camouflage, drift, predator_prey, selection
from tests.studies.lessons.support import Lesson, scenario
from tests.support.runs import play

SEED = 1
FIRST_SIX = ("selection", "camouflage", "drift", "bottleneck", "barrier", "predator-prey")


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


def test_drifts_key_counts_the_small_islands_that_are_dark():
    timeline = play(open_source("islands/drift", SEED), 8_000)
    living = pd.DataFrame(timeline.simulation.population().columns)
    is_dark = living.query("y < 200").groupby("island")["coat"].min() > 50
    assert len(is_dark) == 6
    assert expected_answers(timeline, Work())[3].number == is_dark.sum() > 0


def test_rafts_keep_both_alleles_on_more_small_islands_of_as_many_grazers():
    (apart, usual), (joined, count) = (drift.mixed_islands(SEED, it) for it in (None, "With rafts"))
    assert joined > apart
    assert count == pytest.approx(usual, rel=drift.AS_MANY)


@pytest.mark.parametrize("variant", [None, "Flood", "6 founders"])
def test_bottlenecks_grazers_differ_only_in_their_coats(variant):
    living = Lesson("bottleneck", SEED, variant).living
    assert [name for name in GENE_NAMES if name in living and living[name].nunique() > 1] == [
        "coat"
    ]


def test_founders_cannot_vary_a_gene_that_does_not_exist():
    with pytest.raises(sandbox.SandboxError, match="coat"):
        sandbox.start("islands/bottleneck", SEED).edit("founders", count=1, vary=["cost"])


def test_the_longest_choice_is_seldom_the_right_one():
    steps = [it for name in FIRST_SIX for it in scenario(name).briefing.handout.lesson.steps]
    keyed = [it for it in steps if it.choices and isinstance(it.answer, str)]
    longest = [it for it in keyed if it.answer == max(it.choices, key=len)]
    assert len(longest) <= len(keyed) / 3


def test_with_no_drought_the_jaws_narrow_more_than_drift_would_have_it():
    assert selection.jaw_spread(SEED) < selection.jaw_spread(SEED, jaw_loss=0.0)
    assert selection.jaw_spread(SEED) <= selection.NARROWER


def test_founders_and_survivors_fill_their_island_with_few_alleles_unless_others_join_them():
    runs = [bottleneck.variation(SEED, each) for each in ("Cut off", "Flood", "With rafts")]
    assert [bottleneck.has_lost_alleles(each) for each in runs] == [True, True, False]
    assert runs[0]["south shades"] <= 6


def test_a_barrier_makes_matings_fail_and_two_species_that_stay_two():
    apart, (met, last) = barrier.meeting(SEED)
    assert (len(met), last) == (2, met)
    control, (_, species) = barrier.meeting(SEED, "No barrier")
    assert apart["failures_across"] >= barrier.NEARLY_ALL > control["failures_across"]
    assert control["failures_within"] <= barrier.FEW
    assert len(species) == 1


@pytest.mark.parametrize(
    ("name", "variant", "first", "last", "words", "stated"),
    [
        ("selection", None, 0, 300, "about two generations", 2),
        ("camouflage", None, 0, 200, "about one generation", 1),
        ("camouflage", None, 0, 3_000, "about 24 generations", 24),
        ("drift", None, 0, 8_000, "about 125 generations", 125),
        ("bottleneck", None, 0, 1_500, "about 13 generations", 13),
        ("bottleneck", "Flood", 0, 250, "about two generations", 2),
        ("bottleneck", "Flood", 250, 600, "about three generations", 3),
        ("barrier", None, 0, 500, "about 13 generations", 13),
        ("barrier", None, 500, 19_400, "about 470 generations", 470),
        ("barrier", None, 19_400, 20_000, "about 15 generations", 15),
    ],
)
def test_each_stated_time_is_that_of_the_runs_own_generations(
    name, variant, first, last, words, stated
):
    briefing, run = scenario(name).briefing, Lesson(name, SEED, variant)
    steps = briefing.handout.lesson.steps
    assert words in " ".join([briefing.text, *(it.text + it.question for it in steps)]).lower()
    assert {first, last} <= {0, *run.ahead, run.stop}
    begin, end = (run.run_to(it).simulation.values()["mean_generation"] for it in (first, last))
    assert end - begin == pytest.approx(stated, rel=0.1, abs=0.5)


def test_a_grazers_generation_among_hunters_is_as_long_as_stated():
    run = Lesson("predator-prey", SEED).run_to(3_000)
    living = run.simulation.state.creatures
    generations = living["generation"][living["genes"][:, CARNIVORY] < 50].mean()
    assert "about 160 turns" in scenario("predator-prey").briefing.text
    assert 3_000 / generations == pytest.approx(160, rel=0.1)


@pytest.mark.parametrize("name", FIRST_SIX)
def test_founders_do_not_die_of_old_age_together(name):
    run = Lesson(name, SEED)
    founders, lifespan = len(run.living), run.simulation.params.lifespan
    deaths = run.run_to(lifespan + 2).series("old_age_deaths")["old_age_deaths"]
    assert 0 < deaths.diff(5).max() < founders / 5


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
