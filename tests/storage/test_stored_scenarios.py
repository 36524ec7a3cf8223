"""A stored scenario outlives changed defaults and added parameters, and repeats its run."""

import tomllib
from pathlib import Path
from typing import Annotated

import pytest

import sandbox
from sandbox import SandboxError
from sandbox.engine import baseline
from sandbox.kit.edits import SetParams, Track
from sandbox.kit.params import param
from sandbox.storage.drafts.from_run import from_its_beginning
from sandbox.storage.drafts.saving import write_scenario
from sandbox.storage.scenario import DEFAULTS_COMMENT
from sandbox.storage.sources import open_document, open_source
from tests.support.params import redeclare


def stored(timeline, folder):
    write_scenario(from_its_beginning(timeline).origin(), path := folder / "mine.toml")
    return path


def test_a_changed_default_or_an_added_parameter_changes_nothing(tmp_path, monkeypatch):
    timeline = open_source("ice", 1, {"survival": 0.3})
    path = stored(timeline, tmp_path)
    assert f"[params]\nsurvival = 0.3\n{DEFAULTS_COMMENT}ball = 15\n" in path.read_text("utf-8")
    redeclare(monkeypatch, "ice", split_share=0.1)
    sticky = Annotated[bool, param("Sticky", "", added=("0.4", False))]
    redeclare(monkeypatch, "ice", sticky=(sticky, True))
    monkeypatch.setattr(baseline, "VERSIONS", (*baseline.VERSIONS, "0.4"))
    assert sandbox.start(path).digest == timeline.simulation.digest()


@pytest.mark.parametrize(
    ("line", "ball"),
    [("", 9), ('defaults = "0.2"', 9), ("Defaults = 0.2", 9), ('defaults = "0.3.0"', 15)],
)
def test_a_scenario_has_the_defaults_of_the_version_that_it_names(
    tmp_path, monkeypatch, line, ball
):
    kind = Annotated[int, param("Changed", "", 1, 99, changed=("0.3", 9))]
    redeclare(monkeypatch, "ice", ball=(kind, 15), population=(kind, 20))
    (path := tmp_path / "mine.toml").write_text(f'world = "ice"\n{line}\n[params]\npopulation = 12')
    params = sandbox.start(path).params
    assert (params["ball"], params["population"]) == (ball, 12)


def test_the_defaults_of_a_later_version_are_refused_with_their_line(tmp_path):
    (path := tmp_path / "mine.toml").write_text('world = "ice"\ndefaults = "7.1"')
    with pytest.raises(SandboxError, match=r"update Demiurge \(line 2"):
        sandbox.start(path)


def test_a_written_scenario_names_the_version_of_the_package(tmp_path):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    written = tomllib.loads(stored(open_source("ice", 1), tmp_path).read_text("utf-8"))
    assert project["project"]["version"].startswith(written["defaults"] + ".")


def test_a_resized_maze_replays_when_its_size_becomes_the_default(tmp_path, monkeypatch):
    run = sandbox.start("maze/trap", 1, columns=33, rows=33)
    run.advance(1)
    run.save(path := tmp_path / "mine.json")
    redeclare(monkeypatch, "maze", columns=33, rows=33)
    timeline = open_source(path)
    timeline.seek(0)
    assert (timeline.step, timeline.cut) == (0, None)


def test_an_edit_may_name_an_individual_that_is_born_later(tmp_path):
    timeline = open_source("ice", 1)
    list(timeline.play(3))
    timeline.edit(Track("mine", individual=int(timeline.simulation.living().max())))
    timeline.edit(SetParams({"ball": 9}))
    list(timeline.play(2))
    again = open_source(path := stored(timeline, tmp_path))
    list(again.play(5))
    assert again.simulation.digest() == timeline.simulation.digest()
    assert again.simulation.tracks == timeline.simulation.tracks
    assert "names individuals by id" in open_document(path, 2).notice


@pytest.mark.parametrize(
    "edit",
    [
        'edit = "set"\nvalues = { survival = 7 }',
        'edit = "release"\ngenome = "nonsense"',
        'edit = "untrack"\nname = "nobody"',
    ],
)
def test_a_later_edit_that_is_always_wrong_is_refused_at_once(tmp_path, edit):
    (path := tmp_path / "mine.toml").write_text(f'world = "ice"\n[[edits]]\nstep = 900\n{edit}')
    with pytest.raises(SandboxError, match="the edit at step 900"):
        sandbox.start(path)
