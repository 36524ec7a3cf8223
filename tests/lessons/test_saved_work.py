"""A pupil's work in a save, and in one of format 2."""

import json

import pytest

import sandbox
from sandbox import SandboxError
from sandbox.kit.params import parameters
from sandbox.lessons.review import begin_again, earlier_run
from sandbox.lessons.work import Work
from sandbox.storage import migrations, savefile
from sandbox.storage.sources import open_source
from tests.storage.test_frozen import FROZEN
from tests.support.lessons import lesson_file, played

HAND_IN = FROZEN / "format-2" / "hand-ins" / "bottleneck.json"


def test_work_leaves_the_window_of_format_2_and_is_saved_in_its_own_field():
    document = savefile.load(HAND_IN)
    work = document.lesson_work
    assert (work.pupil, work.done, work.answers[1]) == ("Pupil A", {2, 4}, "less varied")
    again = savefile.decode(savefile.encode(document))
    assert again.lesson_work == work
    assert "lesson_work" not in again.window and "lesson_step" in again.window


def test_an_earlier_run_of_format_2_is_made_again_as_it_was():
    document = savefile.load(HAND_IN)
    [run] = document.lesson_work.earlier
    again = played(begin_again(run, document.timeline.origin), int(run.last_step))
    kept = {name: column[-1] for name, column in run.columns.items() if name != "step"}
    kept = {name: value for name, value in kept.items() if value is not None}
    assert kept["creatures"] and again.simulation.values().items() >= kept.items()


def test_an_earlier_run_of_format_2_gets_the_defaults_of_its_version(monkeypatch):
    defaults = {("islands", "0.2"): {"bite": 123, "lifespan": 456}}
    monkeypatch.setattr(migrations, "earlier_defaults", lambda *asked: defaults[asked])
    [run] = savefile.load(HAND_IN).lesson_work.earlier
    for params in (run.start, run.final):
        assert (params["bite"], params["lifespan"]) == (123, 200)  # the lesson sets the lifespan


def test_the_runs_of_a_hand_in_of_format_2_differ_only_as_its_variants_do():
    runs = sandbox.read_results(HAND_IN.parent).runs()
    known = parameters(savefile.load(HAND_IN).timeline.world.params)
    assert [name for name in runs if name in known and len(set(runs[name])) > 1] == ["rafting"]


def test_an_earlier_run_states_every_parameter(tmp_path):
    timeline = played(open_source(lesson_file(tmp_path), 1), 5)
    run = earlier_run(timeline)
    assert run.start.keys() == run.final.keys() == parameters(timeline.world.params).keys()


def test_damaged_work_is_named():
    old = json.loads(HAND_IN.read_bytes())
    new = json.loads(savefile.encode(savefile.load(HAND_IN)))
    old["window"]["lesson_work"]["pupil"] = new["lesson_work"]["pupil"] = 7
    for file in (old, new):
        with pytest.raises(SandboxError, match=r"lesson_work.*pupil"):
            savefile.decode(json.dumps(file))


def test_a_save_with_no_work_has_no_field_for_it():
    text = savefile.encode(savefile.load(FROZEN / "format-2" / "islands-what-if.json"))
    assert "lesson_work" not in json.loads(text)
    assert savefile.decode(text).lesson_work == Work()
