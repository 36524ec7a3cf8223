"""What is not a measurement, or not an experiment, does not pass as one."""

import json

import numpy as np
import pytest

import sandbox
from sandbox import SandboxError
from sandbox.lab.comparison import compare
from sandbox.lab.loaded_runs import load_runs
from sandbox.lab.plan import origins_of, plan_sweep
from sandbox.lab.summary import footnote
from sandbox.records import history


def plan(sources, name, values, **params):
    return plan_sweep(origins_of(sources), [(name, values)], params, seeds=1, steps=1)


def test_a_run_that_fills_up_has_no_value_after_its_stop(tmp_path):
    vary = {"population_limit": [100, 100_000]}
    results = sandbox.sweep("biots", vary=vary, seeds=1, steps=600, out=tmp_path)
    stop = int(results.runs()["step"][0])
    assert 0 < stop < 600
    assert not np.isnan(results.runs("biots", (0, stop))["value"]).any()
    for window in (None, (0, 600)):
        with pytest.warns(UserWarning, match="filled up in 1 run"):
            assert results.summary("biots", window)["undefined"].tolist() == [1, 0]
    comparison = compare(load_runs(tmp_path), "biots")
    assert np.isnan(comparison.bands()[0][1][:, -1]).all()
    assert "leave out 1 run with no value" in footnote(comparison)


def test_a_thinned_save_knows_its_milestone_and_an_older_one_says_how_late_it_may_be(
    tmp_path, monkeypatch
):
    for name, rows in (("whole", 4096), ("thinned", 2)):
        monkeypatch.setattr(history, "MAX_ROWS", rows)
        run = sandbox.start("maze", 1, columns=12, rows=12, block_ratio=0.1, stop_at_target=False)
        run.advance(128)
        run.save(tmp_path / f"{name}.json")
    [exact] = sandbox.read_results(tmp_path / "whole.json").runs()["steps_to_solved"]
    path = tmp_path / "thinned.json"
    assert sandbox.read_results(path).runs()["steps_to_solved"].tolist() == [exact]
    file = json.loads(path.read_bytes())
    del file["milestone"]
    path.write_text(json.dumps(file))
    with pytest.warns(UserWarning, match="late by up to 63 steps"):
        [rough] = sandbox.read_results(tmp_path / "thinned.json").runs()["steps_to_solved"]
    assert rough - 63 <= exact < rough


def test_a_milestone_is_forgotten_with_the_future_that_held_it(tmp_path):
    run = sandbox.start("houses", 1, goal=33)
    run.advance(40)
    assert run.finished
    run.seek(1)
    run.set(goal=60)
    run.advance(45)
    run.save(path := tmp_path / "w.json")
    assert np.isnan(sandbox.read_results(path).runs()["steps_to_goal"]).all()


def test_a_parameter_that_the_layout_replaces_is_refused():
    with pytest.raises(SandboxError, match="block_ratio has no effect"):
        plan("maze/trap", "block_ratio", [0.1, 0.4])
    with pytest.raises(SandboxError, match="block_ratio has no effect"):
        sandbox.start("maze/trap", block_ratio=0.4)
    assert plan("maze/trap", "block_ratio", [0.1, 0.4], columns=40).design.settings()
    assert plan(["maze/trap", "maze"], "block_ratio", [0.1, 0.4]).design.settings()


def test_a_restart_only_parameter_of_a_save_is_refused(tmp_path):
    sandbox.start("maze", 1).save(path := tmp_path / "mine.json")
    with pytest.raises(SandboxError, match="block_ratio shapes a new run"):
        plan(path, "block_ratio", [0.25, 0.4])


def test_settings_with_the_same_runs_are_named(tmp_path):
    vary = {"redraw_ratio": [0.1, 0.4], "survival_ratio": [0.2, 0.6]}
    sandbox.sweep("maze", vary=vary, seeds=2, steps=3, out=tmp_path)
    runs = load_runs(tmp_path)
    assert "Settings 1 and 3; 2 and 4 ended with" in footnote(compare(runs, runs.metrics[0]))
