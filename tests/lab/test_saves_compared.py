"""A folder of saves is compared at one step, and each run counts once."""

import shutil

import numpy as np
import pytest

import sandbox
from sandbox.lab.comparison import compare
from sandbox.lab.loaded_runs import load_runs
from sandbox.lab.summary import footnote, summary_table
from sandbox.records import history

SMALL = {"map": "plain", "width": 640, "height": 480}


def saved(path, seed, steps, **params):
    run = sandbox.start("houses", seed, **{"width": 12, "height": 12} | params)
    run.advance(steps)
    run.save(path)
    return run


def best_at(run, step):
    run.seek(step)
    return run.metrics["best"]


def test_a_longer_run_is_not_taken_for_an_effect(tmp_path):
    """The limit is never reached, so the two settings are the same experiment."""
    runs = [saved(tmp_path / f"a{seed}.json", seed, 6, generations=500) for seed in (1, 2, 3)]
    runs += [saved(tmp_path / f"b{seed}.json", seed, 90, generations=600) for seed in (1, 2, 3)]
    assert min(run.metrics["best"] for run in runs[3:]) > max(r.metrics["best"] for r in runs[:3])
    results = sandbox.read_results(tmp_path)
    with pytest.warns(match="compared at generation 6"):
        assert results.summary("best")["difference"][1] == 0
        assert results.runs("best")["value"].tolist() == [best_at(run, 6) for run in runs]
    assert "its value at generation 6." in footnote(compare(load_runs(tmp_path), "best"))


def test_one_very_short_save_does_not_shorten_the_rest(tmp_path):
    runs = [saved(tmp_path / f"{steps:02}.json", steps, steps) for steps in (2, 30, 33, 40)]
    comparison = compare(load_runs(tmp_path), "best")
    expected = [np.nan, *(best_at(run, 30) for run in runs[1:])]
    np.testing.assert_array_equal(comparison.groups[0].values, expected)
    assert "leaves out 1 run" in comparison.caveat


def test_thinned_saves_are_compared_at_a_step_that_all_of_them_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(history, "MAX_ROWS", 32)
    runs = [saved(tmp_path / f"{steps:03}.json", steps, steps) for steps in (67, 100)]
    comparison = compare(load_runs(tmp_path), "mean")
    assert (comparison.step, comparison.groups[0].estimated) == (64, 0)
    for run, value in zip(runs, comparison.groups[0].values, strict=True):
        run.seek(64)
        assert value == run.metrics["mean"]


def test_a_milestone_counts_only_in_the_time_that_every_save_had(tmp_path):
    goal = best_at(saved(tmp_path / "short.json", 1, 10), 10) + 3
    (tmp_path / "short.json").unlink()
    late = saved(tmp_path / "long.json", 1, 500, goal=goal)
    assert late.finished
    assert late.step > 10
    for seed in (2, 3):
        saved(tmp_path / f"{seed}.json", seed, 10, goal=999)
    comparison = compare(load_runs(tmp_path), "best")
    assert [comparison.summary(group)["reached"] for group in comparison.groups] == [0, 0]


def test_a_setting_is_not_judged_at_a_step_before_it_was_set(tmp_path):
    saved(tmp_path / "control.json", 1, 20)
    run = saved(tmp_path / "late.json", 2, 25)
    run.set(selection=False)
    run.advance(5)
    run.save(tmp_path / "late.json")
    groups = compare(load_runs(tmp_path), "best").groups
    assert [len(group.defined) for group in groups] == [1, 0]


def test_a_copy_or_an_earlier_moment_of_a_run_is_not_another_run(tmp_path):
    run = saved(tmp_path / "early.json", 1, 5)
    run.track("watched", individual=run.population["id"][0])
    run.advance(5)
    run.save(tmp_path / "one.json")
    shutil.copy(tmp_path / "one.json", tmp_path / "Copy of one.json")
    branch = sandbox.start(tmp_path / "early.json", seed=1)
    branch.advance(5)
    branch.save(tmp_path / "branch.json")
    saved(tmp_path / "two.json", 2, 10)
    with pytest.warns(match="left out") as told:
        results = sandbox.read_results(tmp_path)
    assert sorted(results.runs()["file"]) == ["branch.json", "one.json", "two.json"]
    copy, early = (str(each.message) for each in told)
    assert copy.endswith("Copy of one.json: it is a copy of the run in one.json")
    assert "early.json: it is an earlier moment of the run in " in early


def test_runs_with_no_spread_give_a_difference_and_no_interval(tmp_path):
    for seed in (1, 2):
        sandbox.start("islands", seed, founders=5, **SMALL).save(tmp_path / f"a{seed}.json")
        sandbox.start("islands", seed, founders=10, **SMALL).save(tmp_path / f"b{seed}.json")
    comparison = compare(load_runs(tmp_path), "creatures")
    summary = comparison.summary(comparison.groups[1])
    assert abs(summary["difference"]) == 5
    assert np.isnan([summary["ci_low"], summary["ci_high"]]).all()
    assert "95% interval" not in summary_table(comparison)[0]
    assert "Where there is no interval" in footnote(comparison)
