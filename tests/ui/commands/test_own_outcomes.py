"""`--until`, `--measure`, fields of edits and `--aligned`, and the figures that they give."""

import json
from pathlib import Path

import pandas as pd
import pytest

import sandbox

SCENARIO = """
world = "houses"
edits = [{ name = "calm", edit = "ramp", values = { mutation_rate = 0 }, over = 9 }]
"""
MEASURES = """
from my_scale import SCALE
def gap(run):
    return SCALE * (run.metrics["best"] - run.metrics["mean"])
def broken(run):
    return 1 / 0
"""


@pytest.fixture
def swept(cli):
    files = {"calm.toml": SCENARIO, "mine.py": MEASURES, "my_scale.py": "SCALE = 2"}
    for name, text in files.items():
        Path(name).write_text(text, encoding="utf-8")
    command = "sweep calm.toml --vary calm.over=1000,1,10 --vary selection=on,off --steps 60"
    command += " --out out --measure mine.py:gap --seeds"
    for seeds in (3, 4):  # the second resumes the first
        assert cli(command, seeds, "--until", "mean >= 28").status == 0
    return pd.read_csv("out/runs.csv")


def test_run_stops_at_until_and_says_when(cli):
    run = sandbox.start("houses", 1)
    run.advance(500, until="mean >= 30")
    facts = json.loads(cli("run houses --seed 1 --json --csv a.csv --until", "mean >= 30").out)
    assert (facts["reached"], facts["steps_to_until"]) == (True, run.step)
    assert facts["digest"] == run.digest
    assert pd.read_csv("a.csv")["step"].max() == run.step
    facts = json.loads(cli("run houses --seed 1 --steps 2 --json --until", "mean >= 30").out)
    assert (facts["reached"], facts["steps_to_until"], facts["step"]) == (False, None, 2)
    assert cli("run houses --until", "maen >= 30").status == 2


def test_the_figures_hold_the_numbers_of_the_runs(cli, swept):
    assert swept["gap"].tolist() == pytest.approx(2 * (swept["best"] - swept["mean"]))
    assert 0 < swept["reached"].sum() < len(swept)
    by_setting = swept.groupby("setting")
    for options, column, expected in (
        ("reached", "share", by_setting["reached"].mean()),
        ("gap", "mean", by_setting["gap"].mean()),
        ("best --against selection", "mean", by_setting["best"].mean()),
    ):
        assert cli(f"plot out --out a.csv --metric {options}").status == 0
        drawn = pd.read_csv("a.csv")
        assert drawn[column].tolist() == pytest.approx(expected.tolist())
    assert cli("plot out --out a.csv --metric steps_to_until").status == 0
    for row in pd.read_csv("a.csv").itertuples():
        assert row.share == (by_setting.get_group(row.setting).steps_to_until <= row.steps).mean()
    assert cli("plot out --out a.svg --metric reached").status == 0
    drawing = Path("a.svg").read_text(encoding="utf-8")
    assert "calm.over (log scale)" in drawing and "selection=off" in drawing
    assert "Wilson" in cli("summary out --metric reached --control calm.over=1,selection=on").out
    assert "There are: calm.over" in cli("plot out --out a.svg --metric gap --against rain").err
    assert cli("plot out --out a.csv --metric best --against gap").status == 0
    assert pd.read_csv("a.csv")["gap"].tolist() == pytest.approx(by_setting["gap"].mean().tolist())


def test_a_bad_measure_is_explained(cli):
    Path("mine.py").write_text(MEASURES.partition("SCALE\n")[2], encoding="utf-8")
    Path("bad.py").write_text("import nothing_like_this", encoding="utf-8")
    for measure, status, words in (
        ("mine.py", 2, "FILE.py:FUNCTION"),
        ("mine.py:gaps", 2, "did you mean 'gap'"),
        ("none.py:gap", 2, "no such file"),
        ("bad.py:gap", 2, "ModuleNotFoundError"),
        ("ratio=mine.py:broken", 1, "ratio: ZeroDivisionError: division by zero (line 4, in bro"),
    ):
        result = cli("sweep houses --seeds 1 --steps 1 --out out --measure", measure)
        assert (result.status, words in result.err) == (status, True)


def test_an_aligned_plot_starts_every_line_at_zero(cli):
    for steps in (10, 50):
        cli(f"run houses --seed 1 --steps {steps} --save {steps}.json")
    cli("sweep 10.json 50.json --seeds 1 --steps 5 --out out")
    assert cli("plot out --metric mean --aligned --out a.csv").status == 0
    drawn = pd.read_csv("a.csv")
    assert drawn["step"].tolist() == [*range(6)] * 2
    assert drawn["median"].tolist() == pytest.approx(sandbox.read_results("out").series()["mean"])


def test_a_sweep_needs_only_its_source(cli):
    Path("calm.toml").write_text(f"stop_at = 12\n{SCENARIO}", encoding="utf-8")
    first = sandbox.sweep("calm.toml")
    assert first.runs()["step"].tolist() == [12] * 10
    result = cli("sweep calm.toml --vary calm.over=1,1000,4000")
    second = first.folder.with_name("houses-2")
    assert (result.status, f'--out "{second}"' in result.err) == (0, True)
    assert sandbox.read_results(second).summary("best")["calm.over"].tolist() == [1, 1000, 4000]
