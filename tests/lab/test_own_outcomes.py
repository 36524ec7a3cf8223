"""`until`, the user's own measures, and the statistics of a yes or a no."""

import math
import runpy
import sys
import threading
from itertools import product

import numpy as np
import pandas as pd
import pytest

import sandbox
from sandbox import SandboxError
from sandbox.analysis.statistics import share_difference_interval, share_interval
from sandbox.lab.comparison import compare
from sandbox.lab.loaded_runs import load_runs
from sandbox.lab.summary import footnote, run_table, summary_table
from sandbox.util.functions import hash_of_function
from tests.support.sweeps import data_of, quick_sweep, rows_of

UNTIL = "mean >= 30"


def answers(yes, runs):
    return (np.arange(runs) < yes).astype(float)


def first_step(seed, selection, steps):
    run = sandbox.start("houses", seed, selection=selection)
    run.advance(steps)
    return next(iter(run.history["step"][run.history["mean"] >= 30]), math.nan)


@pytest.fixture(scope="module")
def timed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("timed")
    return folder, quick_sweep(folder, seeds=6, steps=200, until=UNTIL)


def test_a_sweep_records_the_first_step_and_stops_there(timed):
    folder, results = timed
    expected = [first_step(seed, on, 200) for on in (True, False) for seed in range(1, 7)]
    assert np.isfinite(expected).tolist() == [True] * 6 + [False] * 6
    for runs in (pd.DataFrame(results.runs()), pd.read_csv(folder / "runs.csv")):
        np.testing.assert_array_equal(runs["steps_to_until"], expected)
        assert runs["reached"].tolist() == np.isfinite(expected).tolist()
        assert runs["step"].tolist() == np.nan_to_num(expected, nan=200).tolist()
    assert pd.DataFrame(results.series("mean")).query("mean >= 30")["seed"].tolist() == [
        *range(1, 7)
    ]


def test_reached_is_a_share_with_intervals_at_zero_and_one(timed):
    folder, results = timed
    summary = pd.DataFrame(results.summary("reached"))
    assert summary["share"].tolist() == [1, 0]
    assert summary["yes"].tolist() == summary["reached"].tolist() == [6, 0]
    edge = 6 / (6 + 1.959964**2)
    assert summary["share_low"].tolist() == pytest.approx([edge, 0])
    assert summary["share_high"].tolist() == pytest.approx([1, 1 - edge])
    assert (summary["difference"][1], summary["ci_low"][1]) == (-1, -1)
    assert -1 < summary["ci_high"][1] < 0
    comparison = compare(load_runs(folder), "reached")
    assert summary_table(comparison)[2][1:5] == ["6", "0", "0.000", "0.000 to 0.390"]
    assert "Welch" not in footnote(comparison)
    assert run_table(comparison)[1][3] == "yes"


def test_times_count_the_runs_that_never_got_there(tmp_path):
    times = np.array([first_step(seed, True, 200) for seed in range(1, 8)])
    steps = int(np.sort(times)[4])
    late = times > steps
    assert late.any()
    results = sandbox.sweep("houses", seeds=7, steps=steps, until=UNTIL, out=tmp_path)
    with pytest.warns(UserWarning, match=f"{late.sum()} of 7 runs never met"):
        summary = results.summary("steps_to_until")
        assert np.isnan(results.runs("steps_to_until")["value"]).tolist() == late.tolist()
    assert summary["value_median"] == np.median(times)
    assert summary["value_mean"] == pytest.approx(np.minimum(times, steps).mean())
    assert summary["undefined"] == 0


def test_a_metric_of_stopped_runs_comes_with_a_warning(timed):
    with pytest.warns(UserWarning, match="6 runs stopped at “mean >= 30”"):
        timed[1].summary("best", window=(150, 200))


def test_a_world_that_filled_up_is_neither_a_yes_nor_a_no(tmp_path):
    small = {"map": "plain", "width": 640, "height": 640, "until": "creatures == 0"}
    vary = {"population_limit": [70, 10_000]}
    results = sandbox.sweep("islands", vary=vary, seeds=2, steps=400, out=tmp_path, **small)
    with pytest.warns(UserWarning, match="filled up in 2 runs"):
        summary = results.summary("reached")
    np.testing.assert_array_equal(summary["share"], [math.nan, 0])


@pytest.mark.parametrize("runs", [5, 10, 30])
def test_the_intervals_cover_the_truth_about_95_times_in_100(runs):
    truths = np.linspace(0.01, 0.99, 25)
    chances = np.array(
        [
            math.comb(runs, yes) * truths**yes * (1 - truths) ** (runs - yes)
            for yes in range(runs + 1)
        ]
    )
    samples = [answers(yes, runs) for yes in range(runs + 1)]
    low, high = np.array([share_interval(each) for each in samples]).T[:, :, None]
    assert 0.94 < (chances * ((low <= truths) & (truths <= high))).sum(axis=0).mean() < 0.97
    covered, gaps = np.zeros((25, 25)), truths[:, None] - truths
    for one, other in product(range(runs + 1), repeat=2):
        least, most = share_difference_interval(samples[one], samples[other])
        covered += np.outer(chances[one], chances[other]) * ((least <= gaps) & (gaps <= most))
    assert 0.94 < covered.mean() < 0.97


def test_measures_are_the_same_with_any_number_of_jobs_and_cannot_change_the_run(tmp_path):
    (tmp_path / "my_helpers.py").write_text("def twice(it):\n    return 2 * it\n", "utf-8")
    sys.path.insert(0, str(tmp_path))
    try:
        import my_helpers
    finally:
        sys.path.pop(0)
    calls = []

    def meddle(run):
        calls.append(run.advance(5))
        return run.step + len(calls)

    measure = {
        "meddle": meddle,
        "double": lambda run: my_helpers.twice(run.history["best"][-1]),
        "odd": lambda run: np.bool_(run.seed % 2),
        "sometimes": lambda run: None if run.seed == 1 else True,
    }
    plain = quick_sweep(tmp_path / "plain").runs()
    results = quick_sweep(tmp_path / "one", measure=measure)
    quick_sweep(tmp_path / "two", measure=measure, jobs=2)
    del sys.modules["my_helpers"]
    assert data_of(tmp_path / "one") == data_of(tmp_path / "two")
    runs = results.runs()
    assert runs["digest"].tolist() == plain["digest"].tolist()
    assert runs["meddle"].tolist() == [26] * 6
    assert runs["double"].tolist() == (2 * plain["best"]).tolist()
    assert [row["odd"] for row in rows_of(tmp_path / "one/runs.csv")[:2]] == ["TRUE", "FALSE"]
    assert results.summary("odd")["share"].tolist() == [2 / 3] * 2
    assert results.summary("sometimes")["undefined"].tolist() == [1, 1]
    assert "share" not in results.summary("double")
    with pytest.raises(SandboxError, match="no window"):
        results.summary("double", window=(0, 10))
    with pytest.raises(SandboxError, match="none for each step"):
        results.series("double")


def test_a_measure_that_fails_costs_only_its_own_value(tmp_path):
    measure = {"ratio": lambda run: 1 / (run.seed - 2), "fine": lambda run: 1, "text": repr}
    with pytest.warns(UserWarning, match="A measure failed in 6 runs"):
        results = quick_sweep(tmp_path, measure=measure)
    runs = results.runs()
    np.testing.assert_array_equal(runs["ratio"], [-1, math.nan, 1] * 2)
    assert (set(runs["error"]), set(runs["fine"])) == ({""}, {1})
    assert "ratio: ZeroDivisionError: division by zero (line" in runs["measure_error"][1]
    assert "text: it gave a value of type str" in runs["measure_error"][0]
    with pytest.warns(UserWarning, match="ratio has no value in 2 runs"):
        results.summary("ratio")


def test_a_folder_resumes_only_with_the_same_functions(tmp_path):
    def above(limit):
        return {"high": lambda run: run.metrics["best"] > limit}

    with pytest.warns(UserWarning, match="KeyError"):
        quick_sweep(tmp_path, measure={"high": lambda run: run.metrics["bset"]})
    assert quick_sweep(tmp_path, measure=above(0)).runs()["high"].tolist() == [True] * 6
    assert len(quick_sweep(tmp_path, measure=above(0), seeds=4).runs()["high"]) == 8
    before = data_of(tmp_path)
    for options, words in (
        ({"measure": above(1)}, "the measure high has changed"),
        ({}, r"measures: \['high'\] there"),
        ({"measure": above(0), "until": UNTIL}, "until: none there"),
    ):
        with pytest.raises(SandboxError, match=words):
            quick_sweep(tmp_path, seeds=5, **options)
    assert data_of(tmp_path) == before


SCRIPT = """
import functools
import numpy as np
import pandas as pd
LIMITS = pd.DataFrame({"low": np.arange(3)})
KINDS = {"a", "b", "c"}
population = 1
class Rule:
    def __call__(self, it, scale=2):
        return it * scale + 5
@functools.cache
def helper(it):
    return helper(it - 1) if it else np.mean(LIMITS.low)
rule = functools.partial(Rule(), 7)
def width(run):
    return [helper(it) + rule() for it in run.population["id"] if it in KINDS]
"""


@pytest.mark.parametrize(
    ("old", "new", "counts"),
    [
        ("def width", "# A comment.\n\ndef width", False),
        ("population = 1", "population = 2", False),
        ('"a", "b", "c"', '"c", "b", "a"', False),
        ('"id"', '"parent"', True),
        ("arange(3)", "arange(4)", True),
        ("np.mean", "np.median", True),
        ("+ 5", "+ 6", True),
        ("scale=2", "scale=3", True),
        ("Rule(), 7", "Rule(), 8", True),
        ('"c"}', '"d"}', True),
    ],
)
def test_a_functions_hash_follows_all_that_it_uses_and_nothing_else(old, new, counts, tmp_path):
    hashes = set()
    for name, text in (("one.py", SCRIPT), ("two.py", SCRIPT.replace(old, new))):
        (tmp_path / name).write_text(text, encoding="utf-8")
        hashes.add(hash_of_function(runpy.run_path(str(tmp_path / name))["width"]))
    assert len(hashes) == 1 + counts


@pytest.mark.parametrize(
    ("measure", "words"),
    [
        (len, "takes a dict"),
        ({"x": 3}, "must be a function"),
        ({"": len}, "needs a name"),
        ({"best": len}, "has a column 'best'"),
        ({"value": len}, "has a column 'value'"),
        ({"x": lambda run, lock=threading.Lock(): 1}, "cannot be copied"),  # noqa: B008
    ],
)
def test_a_bad_measure_is_refused_before_any_run(measure, words, tmp_path):
    with pytest.raises(SandboxError, match=words):
        quick_sweep(tmp_path / "out", measure=measure)
    assert not (tmp_path / "out").exists()
