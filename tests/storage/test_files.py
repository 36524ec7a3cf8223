"""Saves, scenarios and genome files: as people make them, and as they break."""

import errno
import json
import os
from pathlib import Path

import pytest
from msgspec.structs import replace

import sandbox
from sandbox import SandboxError
from sandbox.catalog import LISTINGS
from sandbox.engine.origin import Briefing
from sandbox.storage import savefile, scenario
from sandbox.storage.document import Document
from sandbox.storage.genomefile import GenomeFile, read_genome_file
from sandbox.storage.sources import launch, open_source, origin_of
from sandbox.util.files import examples
from tests.support.runs import digest, play
from tests.support.systems import WINDOWS


@pytest.fixture
def run():
    run = sandbox.start("ice", seed=1)
    run.advance(5)
    return run


@pytest.fixture
def saved(run, tmp_path):
    run.save(tmp_path / "world.json")
    return tmp_path / "world.json"


def changed(**fields):
    return lambda text: json.dumps(json.loads(text) | fields)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: "", "empty"),
        (lambda text: text[: len(text) // 2], "truncated"),
        (lambda text: "[1, 2]", "not a saved world"),
        (lambda text: '{"a":' * 200_000, "nested too deeply"),
        (lambda text: text.replace('"seed": 1', '"seed": NaN'), "malformed"),
        (changed(format=4), "update Demiurge"),
        (changed(world="icy"), "did you mean 'ice'"),
        (changed(step=-1), "`step`"),
        (changed(sede=1), "`sede`"),
        (changed(params={"population": 10**9}), "population must be"),
        (changed(params={"bal": 3}), "did you mean 'ball'"),
        (changed(generator={"state": "zz", "increment": "1"}), "generator.state"),
        (changed(generator={"state": "0", "increment": "0"}), "must be odd"),
        (changed(past={"history": {"step": [2, 1]}}), "history"),
        (changed(journal=[{"step": 1, "edits": [{"edit": "boom"}]}]), "journal"),
    ],
)
def test_a_broken_save_is_refused_with_its_name_and_the_cause(saved, spoil, cause):
    saved.write_text(spoil(saved.read_text("utf-8")))
    with pytest.raises(SandboxError, match=f"world.json.*{cause}"):
        sandbox.start(saved)


@pytest.mark.parametrize("suffix", [".json", ".toml", ".map"])
def test_a_vast_file_is_refused_unread(tmp_path, suffix):
    with (tmp_path / f"vast{suffix}").open("wb") as file:
        file.truncate(2**30 if WINDOWS else 2**33)  # Windows gives it real room on the disk
    with pytest.raises(SandboxError, match="limited to"):
        sandbox.start(tmp_path / f"vast{suffix}")
    (tmp_path / f"vast{suffix}").unlink()


def test_a_save_is_strict_json_with_the_promised_fields_and_a_thing_to_a_line(saved):
    file = json.loads(saved.read_text("utf-8"), parse_constant=pytest.fail)
    assert {"format", "app", "world", "seed", "step", "params", "generator", "origin"} <= set(file)
    assert file["past"]["history"]["step"] == [0, 1, 2, 3, 4, 5]
    assert len(saved.read_text("utf-8").splitlines()) > 20


def test_a_parameter_that_is_left_out_takes_its_baseline(run, saved):
    saved.write_text(changed(params={})(saved.read_text("utf-8")))
    assert sandbox.start(saved).digest == run.digest


def test_on_a_save_a_seed_is_an_edit_and_a_restart_parameter_is_refused(run, saved):
    reseeded = sandbox.start(saved, seed=9)
    assert (reseeded.seed, reseeded.step) == (9, 5)
    assert reseeded.digest != run.digest
    reseeded.undo()
    assert reseeded.digest == run.digest
    with pytest.raises(SandboxError, match="population shapes a new run"):
        sandbox.start(saved, population=30)


@pytest.mark.parametrize("failing", ["write", "sync", "rename"])
def test_a_full_disk_leaves_the_old_file_whole_and_says_so(run, saved, monkeypatch, failing):
    def full(target, *arguments):
        if failing == "write":
            target.write_text("{")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = saved.read_bytes()
    run.advance(1)
    where = {"write": (Path, "write_bytes"), "sync": (os, "fsync"), "rename": (Path, "replace")}
    monkeypatch.setattr(*where[failing], full)
    with pytest.raises(SandboxError, match="no space left"):
        run.save(saved)
    assert (saved.read_bytes(), list(saved.parent.iterdir())) == (before, [saved])


@pytest.mark.parametrize("name", ["missing/a.json", ".", "world.json/a.json", "a" * 300, "a\0b"])
def test_a_place_that_cannot_be_written_is_refused(run, saved, name):
    with pytest.raises(SandboxError, match="cannot write"):
        run.save(f"{saved.parent}/{name}")


@pytest.mark.parametrize("source", ["", ".", "biot", "biots/none", "a" * 5_000, "a\0b.json", None])
def test_a_source_that_is_nothing_is_refused(source):
    with pytest.raises(SandboxError):
        sandbox.start(source)


def test_no_nan_reaches_a_world_or_a_save(saved):
    timeline = open_source("orbiters", 1)
    with pytest.raises(SandboxError, match="speed must be"):
        sandbox.Run(Document(timeline)).set(speed=float("nan"))
    before = saved.read_bytes()
    timeline.simulation.state.champion.orbiter.genes[0, 0] = float("nan")
    with pytest.raises(SandboxError, match="cannot be saved"):
        savefile.save(Document(timeline), saved)
    assert saved.read_bytes() == before


@pytest.mark.parametrize("path", examples(), ids=lambda path: path.stem)
def test_each_example_opens_as_it_was_saved(path):
    document = savefile.load(path)
    timeline = document.timeline
    assert not document.notice
    assert digest(timeline) == json.loads(path.read_text("utf-8"))["digest"]


def test_every_world_has_an_example_and_a_scenario():
    assert {path.stem.partition("-")[0] for path in examples()} == set(LISTINGS)
    assert {each.name.partition("/")[0] for each in scenario.scenarios()} == set(LISTINGS)


@pytest.mark.parametrize("listed", scenario.scenarios(), ids=lambda listed: listed.name)
def test_each_scenario_says_what_to_look_for_and_runs(listed):
    assert listed.title
    assert listed.text
    assert play(open_source(listed.name.upper(), 1), 2).step > 0


@pytest.mark.parametrize("world", LISTINGS)
def test_a_set_up_survives_a_scenario_file(world, tmp_path):
    simulation = play(open_source(world, 1), 3).simulation
    briefing = Briefing('A "title"', "Two\n\nparagraphs, é", stop_at=7, paused=True)
    origin = origin_of(world, simulation.world.setup(simulation.state, simulation.params), briefing)
    origin = replace(origin, seed=5)
    path = tmp_path / "Mine.TOML"
    path.write_text(scenario.scenario_text(origin) + "\n\n", encoding="utf-8-sig", newline="\r\n")
    opened = open_source(path)
    assert (digest(opened), opened.origin.briefing) == (digest(launch(origin)), briefing)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("world = ice", "line 1"),
        ('title = "None"', "`world`"),
        ('world = "ice"\nstop = 3', "`stop`"),
        ('world = "ice"\n[params]\nbal = 3', "did you mean 'ball'"),
        ('world = "ice"\n[[edits]]\nstep = -1\nedit = "reset"', "edit 1: step"),
        ('world = "ice"\n[[edits]]\nedit = "rest"', "edit 1: .*'rest'"),
        ('world = "ice"\n[[edits]]\nstep = 900\nedit = "release"\ngenome = "x"', "step 900: line"),
        ('world = "ice"\nlayout = ' + "[" * 100_000, "nested too deeply"),
        (
            'world = "ice"\n[[plots]]\npage = "A"\naxis = "B"\n'
            'curves = [{metric = "bets", colour = "red"}]',
            "did you mean 'best'",
        ),
    ],
    ids=lambda value: value[:30],
)
def test_a_scenario_with_a_mistake_names_its_file_and_the_cause(tmp_path, text, cause):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(SandboxError, match=f"mine.toml: .*{cause}"):
        sandbox.start(tmp_path / "mine.toml")


def test_a_kept_genome_has_any_name_and_its_errors_name_the_files_own_lines(tmp_path):
    genome_file = GenomeFile("45\n00\nLX", "ice", "../<b>Zoë</b> #1: a\nb")
    (tmp_path / "a.genome").write_text(genome_file.text, encoding="utf-8-sig", newline="\r\n")
    assert read_genome_file(tmp_path / "a.genome").name == "../<b>Zoë</b> #1: a b"
    with pytest.raises(SandboxError, match="line 6"):
        sandbox.score("ice", genome_file.text)
    with pytest.raises(SandboxError, match="from 'ice', not from houses"):
        sandbox.score("houses", genome_file.text)


def sweep_into(out):
    return sandbox.sweep("houses", seeds=1, steps=1, out=out)


@pytest.mark.parametrize("path", [None, 5, b"w.json", "w\0.json"])
def test_what_is_no_path_is_refused_wherever_a_path_is_taken(path):
    save = sandbox.start("houses", seed=1).save
    for take in (
        sandbox.start,
        save,
        sandbox.read_results,
        *[sweep_into] * (path is not None),  # with None, it chooses a folder
        savefile.load,
        read_genome_file,
    ):
        with pytest.raises(SandboxError, match="path"):
            take(path)


def test_a_tilde_that_names_no_home_is_part_of_the_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = sandbox.start("houses", seed=1)
    run.save("~my world.json")
    assert sandbox.start("~my world.json").digest == run.digest
    assert sweep_into("~my runs").runs()["seed"].tolist() == [1]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["~my runs", "~my world.json"]


def test_a_save_or_a_scenario_opens_under_the_name_that_notepad_gives_it(tmp_path):
    run = sandbox.start("ice", seed=3)
    run.save(tmp_path / "a.json.txt")
    (tmp_path / "b.TOML.txt").write_text('world = "ice"\nseed = 3')
    assert {sandbox.start(path).digest for path in tmp_path.glob("*.txt")} == {run.digest}


def test_broken_json_is_blamed_on_its_line(tmp_path):
    (path := tmp_path / "a.json").write_text(
        '{\n"app": "ééééé",\n"x": [1,],\n\n\n\n\n"y": 1}', "utf-8"
    )
    with pytest.raises(SandboxError, match=r"\(line 3\)"):
        sandbox.start(path)
