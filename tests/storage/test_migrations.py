"""A save outlives a change of defaults, of parameters and of rules."""

import json
from pathlib import Path
from typing import Annotated

import pytest

import sandbox
from sandbox import SandboxError
from sandbox.catalog import LISTINGS, load_world
from sandbox.engine import baseline
from sandbox.engine.origin import Moment
from sandbox.kit.edits import Reseed, SetParams
from sandbox.kit.params import param, parameters
from sandbox.storage import savefile
from sandbox.storage.document import Document
from sandbox.storage.sources import launch, open_source, resolve
from tests.support.params import redeclare
from tests.support.runs import digest, play

FROZEN = Path(__file__).parents[1] / "frozen"
ICE = load_world("ice")


def edited_run():
    timeline = open_source("ice", 1)
    for ball in (9, 7, 5):
        play(timeline, 4).edit(SetParams({"ball": ball}))
    return play(timeline, 4)


def fields(timeline):
    return json.loads(savefile.encode(Document(timeline)))


def opened(file):
    return savefile.decode(json.dumps(file)).timeline


def assert_replays(timeline):
    step, expected = timeline.step, digest(timeline)
    timeline.seek(0)
    timeline.seek(step)
    assert (digest(timeline), timeline.cut) == (expected, None)


def test_a_save_states_its_rules_and_every_parameter():
    file = fields(edited_run())
    assert (file["format"], file["rules"]) == (3, ICE.rules)
    assert set(file["params"]) == set(file["origin"]["params"]) == set(parameters(ICE.params))


@pytest.mark.parametrize("world", LISTINGS)
def test_each_parameter_that_a_frozen_save_lacks_has_a_baseline(world):
    """If this fails, declare the new parameter with `added`, or with `needs`."""
    stated = json.loads((FROZEN / f"{world}.json").read_bytes())["params"]
    known = {*stated, *baseline.baseline(world)}
    declared = parameters(load_world(world).params)
    assert known == {name for name, each in declared.items() if not each.needs}


def test_a_changed_default_leaves_saves_of_both_formats_as_they_were(monkeypatch):
    files = [fields(edited_run()), json.loads((FROZEN / "edited" / "ice.json").read_bytes())]
    redeclare(monkeypatch, "ice", split_share=0.1)
    assert sandbox.start("ice").params["split_share"] == 0.1
    for file in files:
        timeline = opened(file)
        assert (digest(timeline), timeline.simulation.params.split_share) == (file["digest"], 0.5)
        assert_replays(timeline)


def test_an_added_parameter_takes_its_baseline_in_older_saves(monkeypatch):
    files = [fields(edited_run()), json.loads((FROZEN / "ice.json").read_bytes())]
    sticky = Annotated[bool, param("Sticky", "", added=("0.3", False))]
    glue = Annotated[int, param("Glue", "", 0, 9, needs="sticky")]
    redeclare(monkeypatch, "ice", sticky=(sticky, True), glue=(glue, 5))
    for file in files:
        timeline = opened(file)
        assert (digest(timeline), timeline.simulation.params.sticky) == (file["digest"], False)
        assert_replays(timeline)
    assert digest(edited_run()) != files[0]["digest"]


def test_a_world_with_no_baseline_survives_a_changed_default(monkeypatch):
    monkeypatch.delitem(baseline.FORMAT_1, "ice")
    file = fields(edited_run())
    redeclare(monkeypatch, "ice", split_share=0.1)
    assert digest(opened(file)) == file["digest"]
    assert_replays(opened(file))


def test_new_rules_are_named_at_once_and_the_journal_is_kept(monkeypatch, tmp_path):
    path = tmp_path / "w.json"
    savefile.save(Document(edited_run()), path)
    before = json.loads(path.read_bytes())
    monkeypatch.setattr(ICE, "rules", ICE.rules + 1)
    with pytest.warns(UserWarning, match=r"before step 16: .* version 1 of the rules"):
        run = sandbox.start(path)
    run.set(ball=3)
    run.advance(5)
    run.save(path)
    after = json.loads(path.read_bytes())
    assert (after["rules"], after["journal"][:3]) == (2, before["journal"])
    assert before["origin"].items() <= after["origin"].items()

    document = savefile.load(path)
    again, events = document.timeline, document.timeline.events
    assert not document.notice
    again.undo()
    assert (digest(again), again.undoable) == (before["digest"], None)
    with pytest.raises(SandboxError, match="version 1 of the rules"):
        again.seek(15)
    again.redo()
    assert (digest(again), again.events) == (run.digest, events)


def test_a_hand_edit_keeps_the_snapshot_that_the_run_began_from(tmp_path):
    savefile.save(Document(edited_run()), tmp_path / "w.json")
    timeline = launch(resolve(tmp_path / "w.json"))
    start = fields(timeline)["origin"]["snapshot"]
    for ball in (2, 3):
        timeline.edit(Reseed(ball))
        file = fields(play(timeline, 3))
        file["params"]["ball"] = ball
        timeline = opened(file)
        assert "it was edited by hand" in timeline.future.why_cut
    file = fields(timeline)
    assert (file["cut"]["start"], len(file["journal"])) == (start, 2)


@pytest.mark.parametrize(
    ("differing", "reason"),
    [
        ({"machine": "Plan 9"}, r"another kind of machine \(Plan 9\)"),
        ({"app": "0.0.1"}, r"another version of Demiurge \(0.0.1\)"),
        ({}, "made with other rules, or on a processor"),
    ],
)
def test_an_untouched_save_that_replays_differently_is_not_called_edited(
    monkeypatch, differing, reason
):
    file = fields(edited_run()) | differing
    advance = ICE.advance

    def drawing_more(state, params, rng, steps):
        rng.random()
        return advance(state, params, rng, steps)

    monkeypatch.setattr(ICE, "advance", drawing_more)
    timeline = opened(file)
    with pytest.raises(SandboxError, match=reason):
        timeline.seek(0)
    assert "by hand" not in timeline.future.why_cut
    assert fields(timeline)["journal"] == file["journal"]


def test_a_journal_edited_by_hand_is_called_so_on_any_machine():
    file = fields(edited_run()) | {"machine": "Plan 9"}
    file["journal"][0]["edits"][0] = {"edit": "reseed", "seed": 5}
    with pytest.raises(SandboxError, match="its origin or journal was edited by hand"):
        opened(file).seek(0)


def as_format_1(timeline):
    later = ("rules", "machine", "journal_digest", "waiting", "record_every")
    file = {key: each for key, each in fields(timeline).items() if key not in later}
    past = {key: file["past"].get(key, []) for key in ("history", "lineage", "genomes")}
    past["events"] = file["past"].get("events", [])[: len(timeline.events)]
    return file | {"format": 1, "past": past, "futures": [], "stored": [], "parts": []}


@pytest.mark.parametrize("made", [0, 1, 2])
def test_a_format_1_save_made_between_a_steps_edits_is_put_right(made):
    timeline = play(open_source("ice", 1), 5)
    timeline.edit(Reseed(7))
    timeline.edit(SetParams({"ball": 4}))
    expected = digest(play(timeline, 10))
    timeline.go(Moment(5, made))
    again = opened(as_format_1(timeline))
    assert digest(play(again, 10)) == expected
    assert_replays(again)


def test_a_format_1_history_of_every_step_is_not_thinned():
    timeline = open_source("ice", 1)
    timeline.run_log.history.every = 1
    again = play(opened(as_format_1(play(timeline, 4_200))), 5)
    assert again.history.steps.tolist() == list(range(4_206))
