"""Settings that are compared have had the same chance, and the control is the right one."""

import json
import signal

import numpy as np
import pytest

import sandbox
from sandbox import SandboxError
from sandbox.lab.comparison import compare
from sandbox.lab.loaded_runs import load_runs
from tests.support.sweeps import SLOW_ARGUMENTS, demiurge, has_a_run, quick_sweep, rows_of, wait_for
from tests.support.systems import needs_signals


def saved(path, steps, source="houses", then=None, seed=1, **params):
    run = sandbox.start(source, seed, **params)
    run.set(**then or {})
    run.advance(steps)
    run.save(path)
    return path


@pytest.mark.parametrize(
    ("world", "limit", "varied"),
    [
        ("houses", "generations", "mutation_rate"),
        ("maze", "generation_limit", "gene_mutation_ratio"),
    ],
)
def test_a_save_at_its_limit_is_swept_only_if_every_setting_goes_on(tmp_path, world, limit, varied):
    save = saved(tmp_path / "done.json", 3, world, **{limit: 3})
    rate = sandbox.start(save).params[varied]
    asked = {"vary": {varied: [rate, rate + 0.0001]}, "seeds": 1, "steps": 2}
    with pytest.raises(SandboxError, match=r"would take no step\. The limit of 3 generations"):
        sandbox.sweep(save, out=tmp_path / "out", **asked)
    assert not (tmp_path / "out").exists()
    results = sandbox.sweep(save, out=tmp_path / "out", **asked, **{limit: 9})
    assert results.runs()["step"].tolist() == [5, 5]


def test_a_save_that_stopped_too_soon_has_no_value_but_one_that_finished_has(tmp_path):
    for name, steps in (("a", 5), ("b", 25), ("c", 30)):
        saved(tmp_path / f"{name}.json", steps, seed=steps)
    saved(tmp_path / "d.json", 5, generations=5)
    results = sandbox.read_results(tmp_path)
    runs = results.runs("best", (20, 30))
    assert np.isnan(runs["value"]).tolist() == [True, True, False, False]
    assert runs["value"][3] == runs["best"][3]
    assert results.summary("best", (20, 30))["undefined"].tolist() == [2, 0]
    _, quartiles = compare(load_runs(tmp_path), "best").bands()[0]
    assert quartiles[:, -1].tolist() == [runs["best"][2]] * 3


def test_a_sweep_s_run_has_no_value_for_steps_that_only_another_treatment_took(tmp_path):
    sources = {"new": "houses", "old": saved(tmp_path / "old.json", 10)}
    results = quick_sweep(tmp_path / "out", sources, vary={}, seeds=1)
    with pytest.warns(UserWarning, match="start at different generations"):
        assert np.isnan(results.runs("best", (5, 20))["value"]).tolist() == [False, True]
        assert np.isnan(results.runs("best", (10, 30))["value"]).tolist() == [True, False]


@pytest.mark.parametrize("made_by", ["start", "edit"])
@pytest.mark.parametrize(("kept", "changed"), [(3, 1), (1, 1)])
def test_the_hand_out_is_the_control_though_a_pupil_went_back_to_a_default(
    tmp_path, made_by, kept, changed
):
    change = {"mutation_rate": 0.5}
    hand_out = saved(tmp_path / "out.json", 2, **change if made_by == "start" else {"then": change})
    (folder := tmp_path / "class").mkdir()
    for pupil in range(kept + changed):
        then = {"mutation_rate": 0.1} if pupil < changed else {}
        saved(folder / f"{pupil}.json", 3, hand_out, then, seed=pupil)
    summary = sandbox.read_results(folder).summary("best")
    assert summary["mutation_rate"].tolist() == [0.5, 0.1]
    assert summary["runs"].tolist() == [kept, changed]


@pytest.mark.parametrize(("others", "control"), [(2, 0.1), (3, 0.5)])
def test_the_plain_world_is_the_control_unless_few_ran_it(tmp_path, others, control):
    saved(tmp_path / "plain.json", 1)
    for pupil in range(others):
        saved(tmp_path / f"{pupil}.json", 1, seed=pupil, mutation_rate=0.5)
    assert sandbox.read_results(tmp_path).summary("best")["mutation_rate"][0] == control


def test_an_old_folder_whose_settings_were_overruled_is_not_extended(tmp_path):
    source, out = tmp_path / "a.toml", tmp_path / "out"
    source.write_text('world = "houses"\n[[edits]]\nedit = "set"\nvalues = { selection = false }')
    quick_sweep(out, source, seeds=1)
    quick_sweep(out, source, seeds=2)
    described = json.loads((out / "sweep.json").read_text("utf-8"))
    del described["defaults"]
    (out / "sweep.json").write_text(json.dumps(described))
    with pytest.raises(SandboxError, match="overruled"):
        quick_sweep(out, source, seeds=3)


def test_a_folder_is_extended_with_the_defaults_and_columns_that_it_was_made_with(tmp_path):
    quick_sweep(tmp_path, vary={}, seeds=1)
    path = tmp_path / "sweep.json"
    described = json.loads(path.read_text("utf-8"))
    assert described["defaults"] == sandbox.start("houses", 1).params
    described["defaults"]["mutation_rate"] = 0.7
    described["versions"]["demiurge"] = "0.0.1"
    described["design"]["metrics"].pop()
    path.write_text(json.dumps(described))
    (tmp_path / "runs.csv").unlink()
    [digest] = quick_sweep(tmp_path, vary={}, seeds=1).runs()["digest"]
    for run in (
        sandbox.start("houses", 1, mutation_rate=0.7),
        sandbox.start(tmp_path / "sources/1.toml", 1),
    ):
        run.advance(20)
        assert run.digest == digest

    path.write_text(json.dumps(described | {"rules": 0}))
    with pytest.raises(SandboxError, match="version of the world's rules: 0 there"):
        quick_sweep(tmp_path, vary={}, seeds=2)


@needs_signals
@pytest.mark.parametrize(("name", "jobs"), [("SIGTERM", 2), ("SIGHUP", 1)])
def test_a_terminated_sweep_keeps_its_runs_and_says_how_to_go_on(tmp_path, name, jobs):
    number = getattr(signal, name)
    with demiurge(*SLOW_ARGUMENTS, "--out", tmp_path, "--jobs", jobs, "--seeds", 50) as sweep:
        wait_for(lambda: has_a_run(tmp_path))
        sweep.send_signal(number)
        _, told = sweep.communicate()
    assert sweep.returncode == 128 + number
    assert "The same command goes on" in told
    assert not any(row["error"] for row in rows_of(tmp_path / "runs.csv"))
    assert not list(tmp_path.rglob(".draft-*"))
