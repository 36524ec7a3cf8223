import itertools
import math

import numpy as np
import pandas as pd
import pytest

import sandbox
from sandbox import SandboxError
from sandbox.analysis.statistics import (
    heights,
    margin_of_error,
    median_time,
    quartiles,
    student_t,
    window_mean,
)
from sandbox.lab.comparison import compare, read_window
from sandbox.lab.loaded_runs import load_runs
from sandbox.records.history import MetricRows
from tests.support.sweeps import quick_sweep

NAN = math.nan


def trace(steps, values):
    return MetricRows(("x",), np.array(steps), np.array(values, float)[:, None])


@pytest.mark.parametrize(
    ("freedom", "tabled"), [(1, 12.7062), (2, 4.3027), (5, 2.5706), (30, 2.0423), (100_000, 1.96)]
)
def test_student_s_t_meets_the_tables(freedom, tabled):
    assert student_t(freedom) == pytest.approx(tabled, abs=2e-4)


def test_the_interval_is_welch_s():
    # scipy.stats.ttest_ind(..., equal_var=False).confidence_interval() gives these ends.
    margin = margin_of_error(np.array([12.0, 15, 11, 19, 14]), np.array([9.0, 10, 8]))
    assert (5.2 - margin, 5.2 + margin) == pytest.approx((1.3657, 9.0343), abs=1e-4)
    # Against five runs that all agree, it is Student's interval for the other side's mean.
    assert margin_of_error(np.array([1.0, 2, 3]), np.zeros(5)) == pytest.approx(2.4841, abs=1e-4)


@pytest.mark.parametrize(
    ("values", "control"),
    [
        ([6, 6], [1, 1]),
        ([6] * 30, [1] * 30),
        ([0.1 + 0.2, 0.3, 0.3], [1] * 5),
        ([1, 2, 3, 4], [0, 0, 0, 0]),
        ([1, 2], [3, 4, 5]),
        ([], [3, 4, 5]),
    ],
)
def test_runs_that_cannot_show_their_spread_give_no_interval(values, control):
    assert math.isnan(margin_of_error(np.array(values, float), np.array(control, float)))


@pytest.mark.parametrize("sizes", [(2, 2), (2, 10), (3, 10), (4, 4)])
def test_an_interval_seldom_finds_a_difference_between_two_fair_coins(sizes):
    """Every outcome is weighed by its probability, so nothing here is left to chance."""
    wrong = 0
    for heads in itertools.product(*(range(size + 1) for size in sizes)):
        one, other = (
            1.0 * (np.arange(size) < count) for size, count in zip(sizes, heads, strict=True)
        )
        if abs(one.mean() - other.mean()) > margin_of_error(one, other):
            wrong += math.prod(map(math.comb, sizes, heads)) / 2 ** sum(sizes)
    assert wrong <= 0.05


def test_a_window_weighs_each_value_by_how_long_it_held():
    uneven = trace([0, 10, 12], [1, 5, 9])
    assert window_mean(uneven, (8, 13)) == (1 + 1 + 5 + 5 + 9 + 9) / 6
    assert window_mean(uneven, (50, 60)) == 9
    assert window_mean(trace([0, 5], [2, NAN]), (3, 9)) == 2
    assert math.isnan(window_mean(trace([0, 5], [2, NAN]), (5, 9)))


def test_a_run_that_ended_stays_in_the_band_and_an_undefined_one_does_not():
    traces = [trace([0, 1], [0, 100]), trace([0, 1, 2], [1, 2, 3]), trace([0, 1, 2], [2, 4, NAN])]
    assert quartiles([heights(each, np.arange(3)) for each in traces], 3).T.tolist() == [
        [0.5, 1, 1.5],
        [3, 4, 52],
        [27.25, 51.5, 75.75],
    ]
    assert np.isnan(quartiles([np.array([NAN])], 1)).all()


def test_runs_that_never_got_there_count_as_slowest():
    assert median_time(np.array([4, NAN, 10])) == 10
    assert math.isnan(median_time(np.array([4, NAN, NAN])))


def test_a_summary_agrees_with_pandas_on_the_files(tmp_path):
    results = quick_sweep(tmp_path, seeds=5, steps=30)
    series = pd.concat(map(pd.read_csv, sorted((tmp_path / "series").iterdir())), ignore_index=True)
    pd.testing.assert_frame_equal(pd.DataFrame(results.series()), series, check_dtype=False)
    means = series[series.step.between(10, 30)].groupby(["setting", "seed"])["mean"].mean()
    assert results.runs("mean", (10, 30))["value"] == pytest.approx(means.to_numpy())

    summary = results.summary("mean", (10, 30), control="selection = off")
    by_setting = means.groupby("setting")
    assert summary["value_median"] == pytest.approx(by_setting.median().to_numpy())
    assert summary["value_sd"] == pytest.approx(by_setting.std().to_numpy())
    assert summary["difference"][0] == pytest.approx(means[1].mean() - means[2].mean())
    assert 0 < summary["ci_low"][0] < summary["difference"][0] < summary["ci_high"][0]
    assert np.isnan(summary["difference"][1])


def test_the_time_to_a_milestone_is_exact_however_seldom_steps_are_recorded(tmp_path):
    runs = quick_sweep(tmp_path, steps=40, every=25, goal=33).runs()
    assert runs["finished"].tolist() == [True] * 3 + [False] * 3
    for seed, steps in enumerate(runs["steps_to_goal"][:3], start=1):
        run = sandbox.start("houses", seed, goal=33)
        run.advance(40)
        assert steps == run.step
    assert np.isnan(runs["steps_to_goal"][3:]).all()
    assert sandbox.read_results(tmp_path).summary("best")["reached"].tolist() == [3, 0]


def test_what_results_give_are_copies(tmp_path):
    results = quick_sweep(tmp_path)
    for give in (results.runs, results.series):
        give()["best"][:] = -1
        assert give()["best"].min() > 0


def test_bad_questions_name_the_good_ones(tmp_path):
    results = quick_sweep(tmp_path, vary={"selection": [True, False], "width": [4, 5]}, seeds=1)
    for ask, message in [
        (lambda: results.summary("bets"), r"did you mean 'best'\? There are: best, mean, "),
        (lambda: results.series("fox"), r"unknown metric 'fox'\. There are: best"),
        (lambda: results.series(["best"]), "on its own"),
        (lambda: results.plot("best", only=[]), "at least one"),
        (lambda: quick_sweep(tmp_path, width=[4, 5]), "give vary={'width': "),
        (lambda: quick_sweep(tmp_path, seed=4), "as seeds="),
        (lambda: quick_sweep(tmp_path, vary={"seed": [1, 2]}), "as seeds="),
        (lambda: results.summary("best", (5, 21)), "within steps 0 to 20"),
        (lambda: results.summary("best", (9, 5)), "last step"),
        (lambda: results.runs(window=(1, 2)), "needs a metric"),
        (lambda: results.summary("best", control="width=4"), "fits 1, 3"),
        (lambda: results.summary("best", control=9), "There are 1: selection=on, width=4; 2: "),
        (lambda: read_window("5-10"), "FIRST:LAST"),
        (lambda: read_window("1,5:20"), "FIRST:LAST"),
        (lambda: read_window("5.000:10.000"), "FIRST:LAST"),
        (lambda: sandbox.read_results(tmp_path / "none"), "no such folder"),
        (lambda: sandbox.read_results(tmp_path / "series"), "no sweep and no saved world"),
    ]:
        with pytest.raises(SandboxError, match=message):
            ask()
    only = compare(load_runs(tmp_path).only("width=5"), "BEST")
    assert [group.label for group in only.groups] == ["selection=on", "selection=off"]


def test_settings_are_chosen_by_a_dict_a_list_or_a_rounded_label(tmp_path):
    rates = np.arange(0, 0.31, 0.1)
    results = quick_sweep(tmp_path, vary={"mutation_rate": rates}, seeds=2, steps=2)
    assert results.summary("best")["mutation_rate"].tolist() == rates.tolist()
    assert "<td>4: mutation_rate=0.3</td>" in results._repr_html_()
    for control in ("mutation_rate=0.3", {"mutation_rate": 0.3}, {"mutation_rate": rates[3]}):
        differences = results.summary("best", control=control)["difference"]
        assert np.isnan(differences).tolist() == [False, False, False, True]
    kept = load_runs(tmp_path).only([{"mutation_rate": 0.3}, 1, "mutation_rate=0"])
    assert kept.labels() == {1: "mutation_rate=0", 4: "mutation_rate=0.3"}
    assert {each.setting for each in kept.outcomes} == {1, 4}


def test_a_class_s_saved_worlds_give_the_same_tables_and_the_rest_are_named(tmp_path):
    (tmp_path / "late").mkdir()
    handed_in = {
        "b.json": (2, 30, {"mutation_rate": 0.5}),
        "late/c.JSON": (3, 12, {"mutation_rate": 0.5}),
        "z.json": (1, 30, {}),
    }
    digests = {}
    for name, (seed, steps, params) in handed_in.items():
        run = sandbox.start("houses", seed)
        run.set(**params)
        run.advance(steps)
        run.save(tmp_path / name)
        digests[name] = run.digest
    sandbox.start("ice", 1).save(tmp_path / "other.json")
    (tmp_path / "cut.json").write_text((tmp_path / "z.json").read_text("utf-8")[:500])
    (tmp_path / "essay.docx").write_bytes(b"PK\x03\x04\xff\xfe")
    for harmless in (".DS_Store", "figure.png"):
        (tmp_path / harmless).write_bytes(b"\xff")

    with pytest.warns(match="left out") as warned:
        results = sandbox.read_results(tmp_path)
    assert len(warned) == 3
    for name, warning in zip(("cut.json", "essay.docx", "other.json"), warned, strict=True):
        assert name in str(warning.message)
    runs = pd.DataFrame(results.runs())
    assert runs[["file", "setting", "mutation_rate", "seed", "edits", "step"]].values.tolist() == [
        ["z.json", 1, 0.1, 1, 0, 30],
        ["b.json", 2, 0.5, 2, 1, 30],
        ["late/c.JSON", 2, 0.5, 3, 1, 12],
    ]
    assert dict(zip(runs.file, runs.digest, strict=True)) == digests
    with pytest.warns(match="compared at generation 30. That leaves out 1 run"):
        assert results.summary("best")["value_mean"].tolist() == runs.best[:2].tolist()
    assert len(results.series("best")["step"]) == 31 + 31 + 13
