"""A script or command that saves over a file keeps a copy, unless the run holds all of the file."""

import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

import sandbox
from sandbox.engine.simulation import Simulation
from sandbox.storage import savefile
from sandbox.ui.cli import app

FROZEN = Path(__file__).parents[1] / "frozen"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "w.json"


def run_to(step, seed=1, world="ice", **params):
    run = sandbox.start(world, seed=seed, **params)
    run.advance(step)
    return run


def command(*words):
    result = CliRunner().invoke(app, ["run", *map(str, words)])
    assert result.exit_code == 0, result.output


def copies(path):
    return [each.read_bytes() for each in sorted(path.parent.glob("w-earlier-*"))]


def check_kept(run, path):
    """Saving keeps the old file, once, and the new file is the run."""
    old = path.read_bytes()
    with pytest.warns(UserWarning, match=r"kept as .*w-earlier-1\.json"):
        run.save(path)
    run.save(path)
    assert copies(path) == [old]
    assert sandbox.start(path).digest == run.digest


@pytest.mark.parametrize("steps", [0, 40])
@pytest.mark.parametrize("saves_elsewhere", [False, True])
def test_a_run_that_left_its_own_save_keeps_it_as_a_future(path, steps, saves_elsewhere):
    run = run_to(30)
    run.save(path)
    saved = run.digest
    run.seek(10)
    run.set(ball=3)
    run.advance(steps)
    if saves_elsewhere:
        run.save(path.with_name("other.json"))
    run.save(path)
    again = sandbox.start(path)
    again.switch("Original")
    assert (copies(path), again.digest) == ([], saved)


def forked_at(*steps):
    run = run_to(30)
    for step in steps:
        run.switch("Original")
        run.seek(step)
        run.set(ball=3)
        run.advance(5)
    return run


def test_a_file_with_a_future_that_the_run_lacks_is_kept(path):
    forked_at(10, 20).save(path)
    check_kept(forked_at(20), path)


def test_a_script_that_makes_the_same_futures_and_more_makes_no_copy(path):
    forked_at(10, 20).save(path)
    forked_at(20, 15, 10).save(path)
    assert copies(path) == []


@pytest.mark.parametrize(
    "other",
    [{"step": 31}, {"step": 5, "seed": 2}, {"step": 5, "ball": 3}, {"step": 5, "world": "houses"}],
)
def test_a_longer_run_or_another_is_kept(path, other):
    run_to(**other).save(path)
    check_kept(run_to(30), path)


def test_an_edit_at_the_last_step_is_kept(path):
    edited = run_to(30)
    edited.set(ball=3)
    edited.save(path)
    check_kept(run_to(40), path)


@pytest.mark.parametrize("opened", [False, True])
@pytest.mark.parametrize("change", ["goes on", "answers", "parameter", "no save"])
def test_a_file_that_another_program_changed_is_kept(path, opened, change):
    run = run_to(30)
    run.save(path)
    run = sandbox.start(path) if opened else run
    fields = json.loads(path.read_bytes())
    if change == "goes on":
        command(path, "--steps", 20, "--save", path)
    elif change == "answers":
        path.write_text(json.dumps(fields | {"lesson_work": {"pupil": "Ada"}}))
    elif change == "parameter":
        path.write_text(json.dumps(fields | {"params": fields["params"] | {"ball": 3}}))
    else:
        path.write_text('{"my": "notes"}')
    run.advance(5)
    check_kept(run, path)


def test_the_same_start_with_another_result_is_kept(path, monkeypatch):
    advance = Simulation.advance

    def rounding_otherwise(simulation, steps):
        simulation.rng.random()
        return advance(simulation, steps)

    with monkeypatch.context() as patch:
        patch.setattr(Simulation, "advance", rounding_otherwise)
        run_to(10).save(path)
    check_kept(run_to(30), path)


def test_the_command_line_keeps_another_runs_save(path):
    command("ice", "--seed", 1, "--steps", 30, "--save", path)
    old = path.read_bytes()
    command("ice", "--seed", 2, "--steps", 30, "--save", path)
    assert copies(path) == [old]


def test_a_script_that_is_run_again_or_further_makes_no_copy(path):
    path.touch()
    for steps in (20, 20, 25):
        run = run_to(5)
        run.set(ball=9)
        run.advance(steps)
        run.save(path)
    assert copies(path) == []


@pytest.mark.parametrize("opened", [False, True])
def test_tracking_a_group_in_the_past_makes_no_copy(path, opened):
    run = run_to(20)
    run.set(ball=9)
    run.advance(10)
    run.save(path)
    run = sandbox.start(path) if opened else run
    run.seek(10)
    run.track("mine", individual=int(run.population["id"][0]))
    run.save(path)
    assert copies(path) == []


@pytest.mark.parametrize("name", ["ice.json", "edited/houses-rewound.json", "islands.json"])
def test_going_on_with_a_released_save_makes_no_copy(path, name):
    shutil.copy(FROZEN / name, path)
    command(path, "--steps", 2, "--save", path)
    assert copies(path) == []


def test_a_run_does_not_open_its_own_last_save_again(path, monkeypatch):
    run = run_to(5)
    run.save(path)
    monkeypatch.delattr(savefile, "load")
    run.advance(5)
    run.save(path)
    assert copies(path) == []
