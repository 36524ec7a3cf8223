"""A summary says what it lacks: steps at which a metric had no value, and runs never made."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest

import sandbox
from sandbox.lab.comparison import compare
from sandbox.lab.loaded_runs import load_runs
from sandbox.lab.rows import run_rows
from sandbox.lab.summary import footnote, run_table, summary_table
from sandbox.records.history import MetricRows

NAN = math.nan
CURVES = {  # by seed; those that are shorter were stopped by `until`
    1: [1, 2, 3, 4, 5, 6, 7],
    2: [1, NAN],
    3: [1, 9, 9, 9, NAN],
    4: [1, NAN, NAN, NAN, 2, 4, NAN],
    5: [1, 2, 2, 8],
}


@pytest.fixture
def folder(tmp_path):
    return sandbox.sweep("houses", seeds=5, steps=6, until="mean < 0", out=tmp_path).folder


@pytest.fixture
def runs(folder):
    def series(run, names, totals=True):
        values = np.array(CURVES[run.seed], float)
        return MetricRows(tuple(names), np.arange(len(values)), values[:, None])

    found = load_runs(folder)
    ends = [len(each) - 1 for each in CURVES.values()]
    outcomes = [
        replace(run, step=end, until=end if end < 6 else NAN)
        for run, end in zip(found.outcomes, ends, strict=True)
    ]
    return replace(found, series=series, outcomes=outcomes)


def test_a_metric_that_ends_within_a_window_has_no_mean_and_one_with_gaps_is_marked(runs):
    comparison = compare(runs, "mean", (2, 5))
    rows = run_rows(runs, comparison)
    np.testing.assert_array_equal([row["value"] for row in rows], [4.5, NAN, NAN, 3, 6.5])
    assert [row["steps_averaged"] for row in rows] == [4, 0, 0, 2, 4]
    summary = dict(zip(*summary_table(comparison), strict=True))
    assert (summary["undefined"], summary["partial"], summary["mean"]) == ("2", "1", "4.667")
    assert "generations averaged" in run_table(comparison)[0]
    assert comparison.caveat == (
        "1 run stopped at “mean < 0”, and the value there stands for all later generations. "
        "2 runs stopped at “mean < 0”, where mean is undefined, so only the other runs count. "
        "Of the runs with no mean, 1 had a value in the window before mean ended. "
        "The means are of the runs that lasted. "
        "In 1 run (partial), the mean is of only the generations at which mean has a value: "
        "2 of the 4."
    )


def test_a_metric_that_lasts_to_the_windows_last_step_has_a_mean(runs):
    assert compare(runs, "mean", (1, 3)).groups[0].values[2] == 9


def test_a_summary_counts_the_runs_that_an_interrupted_sweep_lacks(folder):
    assert "unfinished" not in footnote(compare(load_runs(folder), "mean"))
    description = json.loads((folder / "sweep.json").read_text("utf-8"))
    description["seeds"] += [[3, 16], [4, 6]]
    (folder / "sweep.json").write_text(json.dumps(description), "utf-8")
    assert "it lacks 11 of 16 runs" in footnote(compare(load_runs(folder), "mean"))
    with pytest.warns(UserWarning, match="it lacks 11 of 16 runs"):
        sandbox.read_results(folder).summary("reached")


@pytest.mark.parametrize("metric", ["reached", "steps_to_until"])
def test_a_share_has_no_log_scale(metric, folder, qapp):
    with pytest.raises(sandbox.SandboxError, match="no log scale"):
        sandbox.read_results(folder).plot(metric, log=True)
