"""The manual's commands and example files do what its pages say."""

import csv
import re
import shlex
from pathlib import Path

import pytest

import sandbox

ROOT = Path(__file__).parents[3]
DOCS = ROOT / "docs"


def blocks(page, language=""):
    found = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)
    return [text for kind, text in found if kind == language]


def run_all(cli, block):
    """Run each `demiurge` command of a block, and return what the last one printed."""
    for line in block.splitlines():
        program, command, *words = shlex.split(line, comments=True)
        assert program == "demiurge"
        status, printed, errors = cli(command, *words)
        assert status == 0, errors
    return printed


def test_the_readmes_commands_run(cli):
    run_all(cli, blocks(ROOT / "README.md", "sh")[-1])
    assert sandbox.start("islands.json").step == 5000
    assert Path("islands.png").exists()
    assert Path("rain.png").exists()


def test_the_worked_experiment_prints_its_table_and_one_run_repeats(cli):
    commands, table, repeat, *_ = blocks(DOCS / "research" / "lab.md")
    assert run_all(cli, commands).startswith(table)
    with Path("variation/runs.csv").open(encoding="utf-8", newline="") as file:
        [row] = [row for row in csv.DictReader(file) if (row["setting"], row["seed"]) == ("2", "3")]
    assert row["digest"] in run_all(cli, repeat)


SCENARIOS = [
    pytest.param(text, id=page.stem)
    for page in sorted(DOCS.rglob("*.md"))
    for text in blocks(page, "toml")
    if "[project]" not in text
]


@pytest.mark.parametrize("text", SCENARIOS)
def test_every_example_of_a_scenario_names_its_defaults_and_opens(text, tmp_path):
    (path := tmp_path / "example.toml").write_text(text, encoding="utf-8")
    assert '\ndefaults = "' in text
    assert text.startswith(f'world = "{sandbox.start(path).world}"')


def test_the_late_arrivals_land_and_then_the_rain_fails(tmp_path):
    text = blocks(DOCS / "teaching" / "scenarios.md", "toml")[0]
    (path := tmp_path / "example.toml").write_text(text, encoding="utf-8")
    run = sandbox.start(path)
    run.advance(500)
    assert (run.seed, run.metrics["newcomers"], run.params["rain"]) == (7, 10, 1)
    run.advance(1500)
    assert run.params["rain"] == 0.4


def test_the_example_of_a_genome_file_can_enter_the_arena(cli):
    genome, command = blocks(DOCS / "using" / "workbench.md", "text")[0], "demiurge arena islands"
    Path("mine.genome").write_text(genome, encoding="utf-8")
    Path("yours.genome").write_text("always -> rest", encoding="utf-8")
    assert "Tireless" in run_all(cli, f"{command} mine.genome yours.genome --seeds 1 --steps 50")
