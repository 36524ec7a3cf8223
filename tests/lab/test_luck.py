"""Is it luck? The repeats of two futures, and what is said of them."""

import threading

import numpy as np
import pytest
from msgspec.structs import replace

from sandbox import SandboxError
from sandbox.analysis.futures.luck import Repeated
from sandbox.analysis.statistics import paired_margin
from sandbox.catalog import LISTINGS
from sandbox.engine.follower import Follower
from sandbox.kit.edits import Remove, Reseed, SetParams
from sandbox.lab.executors import ThreadExecutor
from sandbox.lab.repeating import plan_repeats, run_repeats
from sandbox.storage.sources import open_source
from tests.support.futures import beside_first, forked, samples_of
from tests.support.runs import play

# Cushny and Peebles' hours of sleep gained, with which Student showed the paired test.
ONE_DRUG = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]
OTHER_DRUG = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]


def repeated(timeline, seeds=3):
    return run_repeats(plan_repeats(*beside_first(timeline), seeds), ThreadExecutor)


def verdict(one, other, picked="sleep"):
    answer = Repeated(("a", "b"), 1_500, {"sleep": (one, other)}, picked)
    return answer.verdict("sleep", "Sleep", "turn")


@pytest.mark.parametrize("world", LISTINGS)
def test_each_repeat_is_that_future_with_a_new_seed_from_the_fork(world):
    samples = samples_of(world)
    fork, end = 2, samples.STEPS // 4 + 3
    found = repeated(forked(world, fork=fork, end=end), seeds=2)
    outcomes = set()
    for at, seed in enumerate((1, 2)):
        for side, edits in enumerate((samples.EDITS[:1], ())):
            fresh = play(open_source(world, 1, samples.PARAMS), fork)
            fresh.edit(Reseed(seed, fork=True), *edits)
            metrics = play(fresh, end - fork).simulation.values()
            kept = {name: values[side][at] for name, values in found.values.items()}
            assert {name: it for name, it in kept.items() if it is not None} == {
                name: it for name, it in metrics.items() if name in kept and not np.isnan(it)
            }
            outcomes.add((side, *kept.values()))
    assert len(outcomes) > 2 and found.step == end and found.picked in found.values


def test_futures_that_began_apart_are_repeated_from_their_starts_on_seeds_that_are_new():
    params = samples_of("houses").PARAMS
    timeline = play(open_source("houses", 2, params), 6)
    control = replace(timeline.origin, params=timeline.origin.params | {"selection": False})
    other = Follower(timeline.add_future(control, "Control")).follow(timeline)
    found = run_repeats(plan_repeats(timeline, other, 3), ThreadExecutor)
    assert found.values["mean"] == tuple(
        [play(open_source("houses", seed, it), 6).simulation.values()["mean"] for seed in (1, 3, 4)]
        for it in (params, params | {"selection": False})
    )


def test_it_tells_of_runs_that_ended_early_and_of_edits_that_cannot_be_repeated():
    timeline = forked("houses", SetParams({"generations": 9}), fork=2, end=4, generations=4)
    assert repeated(play(timeline, 2)).notes == (
        "In 3 runs the world finished early, and its end counts.",
    )
    timeline = forked("islands", fork=2, end=120)
    timeline.edit(Remove(tuple(timeline.simulation.living()[::2].tolist())))
    refused, by_id = repeated(play(timeline, 2)).notes
    assert refused == "In 3 runs an edit could not be made." and "one individual" in by_id


def test_nothing_is_repeated_before_the_fork_and_a_stopped_repeat_gives_no_answer():
    timeline, stop = forked("houses", fork=3, end=6), threading.Event()
    plan = plan_repeats(*beside_first(timeline))
    assert len(plan.seeds) == 30
    assert run_repeats(plan, ThreadExecutor, lambda progress: stop.set(), stop) is None
    timeline.seek(3)
    with pytest.raises(SandboxError, match="not parted"):
        plan_repeats(*beside_first(timeline))


def test_the_interval_is_that_of_the_paired_t_test():
    """R's `t.test(paired = TRUE)` gives a difference of 1.58, from 0.7001142 to 2.4598858."""
    assert paired_margin(np.subtract(OTHER_DRUG, ONE_DRUG)) == pytest.approx(0.8798858, abs=1e-5)
    assert verdict(ONE_DRUG, OTHER_DRUG)[:2] == (
        "Not luck.",
        "On 10 new seeds, Sleep at turn 1,500 averaged 0.75 in A and 2.33 in B: "
        "A is lower by 1.58 (95% interval 0.7 to 2.46). A was lower on 9 of them.",
    )


def test_luck_is_ruled_out_one_time_in_twenty_when_there_is_no_effect(monkeypatch):
    monkeypatch.setattr("sandbox.analysis.statistics.student_t", lambda freedom: 2.0452)
    draws = np.random.default_rng(1).poisson(3, (2_000, 2, 30)).tolist()
    assert 0.035 < np.mean([verdict(*pair).answer == "Not luck." for pair in draws]) < 0.065


@pytest.mark.parametrize(
    ("one", "other", "answer", "words"),
    [
        ([1, 2, 3], [1, 2, 3], "No difference.", "the same in A as in B every time"),
        ([3, 4, 5], [1, 2, 3], "Not luck.", "A was higher by 2 every time"),
        ([1, 5, 3], [2, 1, 3], "It may be luck.", "1, but the 95% interval −5.57 to 7.57 includes"),
        ([0, 0, 3], [4, 0, 5], "It may be luck.", "above 0 on 1 seed in A, and on 2 in B."),
        ([4, 5, 6, 2], [1, 1, 1, 3], "It may be luck.", "A was higher on 3 of them."),
        ([1, None, 3], [1, 2, None], "It cannot be told.", "on only 1 of 3 seeds"),
        ([3, 4, 5, None], [1, 2, 3, 4], "Not luck.", "the 3 of 4 new seeds that gave both a value"),
    ],
)
def test_each_kind_of_result_has_its_own_words(one, other, answer, words):
    found = verdict(one, other)
    assert found.answer == answer and words in found.sentence


def test_it_says_how_the_measure_was_chosen():
    assert "differed most in your run" in verdict(ONE_DRUG, OTHER_DRUG).caution
    assert "1 in 20" in verdict(ONE_DRUG, OTHER_DRUG, picked="dreams").caution


def test_an_answer_faces_either_way_but_fits_no_other_futures():
    answer = Repeated(("a", "b"), 5, {"sleep": (ONE_DRUG, OTHER_DRUG)})
    assert answer.facing(("b", "a")).values == {"sleep": (OTHER_DRUG, ONE_DRUG)}
    assert (answer.facing(("a", "b")), answer.facing(("a", "c"))) == (answer, None)


def test_a_fork_before_a_cut_in_the_past_is_not_repeated():
    one, other = beside_first(forked("houses", fork=2, end=6))
    other.future.cut_past("the rules have changed", other.simulation, other.moment)
    with pytest.raises(SandboxError, match="cannot go back before step 6"):
        plan_repeats(one, other)
