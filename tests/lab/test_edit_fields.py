"""A sweep varies the fields of a named edit, and aligns saves from different moments."""

import numpy as np
import pandas as pd
import pytest

import sandbox
from sandbox import SandboxError
from sandbox.lab.loaded_runs import load_runs
from sandbox.lab.plan import origins_of, plan_sweep

SCENARIO = """
world = "islands"
defaults = "0.3"
params = {{ map = "plain", width = 480, height = 480 }}
edits = [
  {{ step = {step}, name = "Ice age", edit = "ramp", values = {{ warmth = {to} }}, over = {over} }},
  {{ step = 30, name = "rock", edit = "meteor", at = [9, 9], size = {size} }},
]
"""


def scenario(folder, step=10, to=-5, over=20, size=1.0):
    path = folder / f"{step} {to} {over} {size}.toml"
    path.write_text(SCENARIO.format(step=step, to=to, over=over, size=size), encoding="utf-8")
    return path


def digest(source, seed=1, **params):
    run = sandbox.start(source, seed, **params)
    run.advance(60)
    return run.digest


@pytest.mark.parametrize(
    ("name", "key", "values"),
    [
        ("ice_age.over", "over", [1, 40]),
        ("ice_age.warmth", "to", [-9.5, 3]),
        ("ice_age.values.warmth", "to", [-1, 2]),
        ("ice_age.step", "step", [0, 45]),
        ("rock.size", "size", [0.5, 2]),
    ],
)
def test_each_run_is_that_of_a_scenario_written_with_the_value(name, key, values, tmp_path):
    out = tmp_path / "out"
    results = sandbox.sweep(scenario(tmp_path), vary={name: values}, seeds=1, steps=60, out=out)
    expected = [digest(scenario(tmp_path, **{key: each})) for each in values]
    assert len(set(expected)) == 2
    assert (results.runs()[name].tolist(), results.runs()["digest"].tolist()) == (values, expected)
    assert digest(out / "sources/1.toml", **{name: values[1]}) == expected[1]
    loaded_runs = load_runs(out)
    timeline = loaded_runs.reopen(loaded_runs.outcomes[1]).timeline
    list(timeline.play(60))
    assert timeline.simulation.digest() == expected[1]
    assert np.isnan(results.summary("births", control={name: values[1]})["difference"][1])


def test_a_save_has_the_edits_that_are_still_to_come(tmp_path):
    run = sandbox.start(scenario(tmp_path), 1)
    run.advance(20)
    run.save(save := tmp_path / "save.json")
    options = {"seeds": 1, "steps": 60, "out": tmp_path / "out"}
    digests = sandbox.sweep(save, vary={"rock.size": [0.5, 2]}, **options).runs()["digest"]
    with pytest.warns(UserWarning, match="none of the save's past"):
        assert digests[0] != digests[1] == digest(save, **{"rock.size": 2})
    for vary, words in (
        ({"ice_age.over": [1]}, r"unknown field .*\(it has rock.size, rock.step\)"),
        ({"rock.step": [20]}, "from 21"),
        ({"rock.size": [1e6]}, "rock.size must be"),
    ):
        with pytest.raises(SandboxError, match=words):
            sandbox.sweep(save, vary=vary, **options)
    with pytest.raises(SandboxError, match=r"islands: .*no timed edit"):
        sandbox.sweep([save, "islands"], vary={"rock.size": [1]}, **options)


def test_aligned_runs_count_from_their_own_starts(tmp_path):
    run, saves = sandbox.start("houses", 1), {}
    for step in (7, 52):
        run.advance(step - run.step)
        run.save(saves.setdefault(str(step), tmp_path / f"{step}.json"))
    results = sandbox.sweep(saves, seeds=1, steps=40, every=10, out=tmp_path / "out")
    with pytest.warns(UserWarning, match="start at different generations"):
        assert results.summary("mean", window=(11, 34))["undefined"].tolist() == [0, 1]
    means = []
    for save in saves.values():
        again = sandbox.start(save, 1)
        again.advance(34)
        means.append(again.history["mean"][-24:].mean())
    aligned = results.aligned()
    assert aligned.summary("mean", window=(11, 34))["value_mean"] == pytest.approx(means)
    steps = pd.DataFrame(aligned.aligned().series("mean")).groupby("treatment")["step"]
    assert (steps.min().tolist(), steps.max().tolist()) == ([0, 0], [40, 40])
    assert aligned.runs()["step"].tolist() == [40, 40]
    assert results.runs()["step"].tolist() == [47, 92]


@pytest.mark.parametrize("jobs", [1, 2])
def test_runs_that_copy_one_opened_save_are_those_that_open_it_anew(jobs, tmp_path):
    run = sandbox.start(scenario(tmp_path), 1)
    run.advance(20)
    run.track("kin", individuals=run.population["id"][:9])
    run.save(save := tmp_path / "save.json")
    measure = {
        "dead": lambda run: len(run.lives(21)["id"]),
        "rows": lambda run: len(run.history["step"]),
    }
    options = {"seeds": 2, "steps": 60, "jobs": jobs, "saves": True, "measure": measure}
    runs = sandbox.sweep(save, vary={"rain": [0.2, 2]}, out=tmp_path / "out", **options).runs()
    for row in pd.DataFrame(runs).itertuples():
        own = sandbox.start(save, row.seed, rain=row.rain)
        own.advance(60)
        kept = sandbox.start(tmp_path / f"out/saves/setting-{row.setting}-seed-{row.seed}.json")
        kept.seek(20)
        kept.advance(60)
        assert row.digest == own.digest == kept.digest
        assert (row.kin, row.dead, row.rows) == (own.metrics["kin"], len(own.lives(21)["id"]), 61)


def test_a_sweep_that_is_too_short_for_its_edit_says_so(tmp_path):
    def notes(vary, steps, **fixed):
        origins = origins_of({"cold": scenario(tmp_path)})
        return plan_sweep(origins, vary.items(), fixed, seeds=1, steps=steps).notes

    for step in (100, 5000):
        with pytest.raises(SandboxError, match=rf"over can have no effect.* turn {step:,},"):
            notes({"ice_age.over": [1, 15_000]}, 100, **{"ice_age.step": step})
    assert notes({"ice_age.over": [1, 90]}, 100) == ()
    assert notes({"ice_age.over": [1, 91]}, 100) == (
        "cold: The ramp “Ice age” takes 91 turns, and the runs end after 90 of them, "
        "before it has reached its values.",
    )
    assert notes({"rock.step": [100, 101]}, 100) == (
        "cold: “rock” is due at turn 101, too late for runs that end at 100.",
    )
