"""Rewinding, and the records that it keeps, within their budgets."""

import json

import numpy as np
import pytest

import sandbox
from sandbox import SandboxError
from sandbox.engine.origin import EditGroup, Origin
from sandbox.engine.run_log import MAX_EVENTS, SCHEDULED
from sandbox.kit.edits import Release, Remove, Reseed, SetParams
from sandbox.kit.report import Event
from sandbox.records.history import MAX_ROWS
from sandbox.storage import savefile
from sandbox.storage.document import Document
from sandbox.storage.sources import launch, open_source, resolve
from tests.support.runs import digest, play, reopened


def ice(steps=0, **params):
    return play(open_source("ice", 1, params), steps)


def test_history_is_thinned_by_step_alone_and_keeps_both_ends():
    whole, cut = ice(10_001), ice()
    for steps in (1, 4_095, 3, 5_902):
        play(cut, steps)
    assert whole.history.steps.tolist() == [*range(0, 10_001, 4), 10_001]
    assert len(whole.history) <= MAX_ROWS + 2
    np.testing.assert_array_equal(cut.history.values, whole.history.values)


def test_record_every_keeps_those_steps_however_long_the_run():
    run = sandbox.start("ice", seed=1, record_every=1)
    run.advance(5_000)
    assert run.history["step"].tolist() == list(range(5_001))


def test_checkpoints_keep_to_their_budget_and_any_step_is_still_there():
    timeline, digests = ice(), {}
    timeline.checkpoints.budget = 6 * timeline.checkpoints.size
    for seed in range(30):
        play(timeline, 3).edit(Reseed(seed))
        digests[timeline.step] = digest(timeline)
    assert timeline.checkpoints.size <= timeline.checkpoints.budget
    for step in (3, 90, 45, 48):
        timeline.seek(step)
        assert digest(timeline) == digests[step]


def test_a_lineage_past_its_budget_marks_its_gaps_and_still_reaches_the_founder():
    full, pruned = ice(3_000), ice()
    lineage = pruned.run_log.lineage
    lineage.budget = lineage._limit = 100_000
    play(pruned, 3_000)
    assert lineage.size < full.run_log.lineage.size / 5
    for step in (3_000, 1_500):
        full.seek(step)
        pruned.seek(step)
        id = int(full.simulation.living()[-1])
        truth, kept = full.run_log.lineage.ancestry(id), lineage.ancestry(id)
        assert (kept[0], kept[-1].id) == (truth[0], id)
        assert {each.id for each in kept} <= {each.id for each in truth}
        assert any(each.after_gap for each in kept) == (len(kept) < len(truth))


def test_a_flood_of_events_drowns_neither_a_rare_one_nor_any_that_matters():
    common = [Event(0, "common", f"Number {n}") for n in range(3 * MAX_EVENTS)]
    grave = [Event(0, "grave", f"Number {n}", weight=0.5) for n in range(MAX_EVENTS + 1)]
    timeline = ice()
    for event in (Event(0, "rare", "Once"), *common, *grave):
        timeline.run_log.log([event], 0)
        timeline.run_log.thin_events(timeline.simulation)
    kept = reopened(timeline).events
    assert sum(event.kind == "common" for event in kept) < MAX_EVENTS
    assert {Event(0, "rare", "Once"), common[-1], *grave} <= set(kept)


def test_the_events_that_are_dropped_do_not_depend_on_the_strides():
    events, logs = [Event(0, "ab"[n % 3 > 0], f"Number {n}") for n in range(3 * MAX_EVENTS)], []
    for stride in (1, 37):
        timeline = ice()
        for first in range(0, len(events), stride):
            timeline.run_log.log(events[first : first + stride], 0)
            timeline.run_log.thin_events(timeline.simulation)
        logs.append(timeline.events)
    assert logs[0] == logs[1] and len(logs[0]) < MAX_EVENTS


@pytest.mark.parametrize("step", [-1, 11, 1.5, "3"])
def test_a_step_outside_the_run_is_refused(step):
    run = sandbox.start("ice", seed=1)
    run.advance(10)
    with pytest.raises(SandboxError, match="step"):
        run.seek(step)
    assert run.step == 10


def test_timed_edits_outlast_a_users_edit_and_a_save():
    schedule = (EditGroup(20, (SetParams({"ball": 3}),)),)
    timeline = play(launch(Origin("ice", schedule=schedule), seed=1), 30)
    timeline.seek(5)
    timeline.edit(Reseed(2))
    timeline = play(reopened(timeline), 15)
    assert timeline.simulation.params.ball == 3
    assert timeline.history.columns()["ball_value"][20] == 3
    assert [event.step for event in timeline.events if event.kind == SCHEDULED] == [20]


def test_a_timed_edit_that_the_world_has_come_to_refuse_is_logged_and_left_out():
    schedule = (EditGroup(5, (Release("45\n00\nLR", track="mine"),)),)
    timeline = launch(Origin("ice", schedule=schedule), seed=1)
    timeline.edit(Release("45\n00\nLR", track="mine"))
    assert "was left out" in play(timeline, 5).events[-1].text


def test_an_origin_taken_from_a_save_runs_as_the_save_does(tmp_path):
    timeline = ice(10)
    timeline.edit(SetParams({"ball": 9}))
    play(timeline, 5).seek(4)
    savefile.save(Document(timeline), tmp_path / "a.json")
    for seed in (None, 8):
        opened = open_source(tmp_path / "a.json", seed)
        launched = launch(resolve(tmp_path / "a.json"), seed)
        assert digest(play(launched, 20)) == digest(play(opened, 20))


def test_ctrl_c_inside_a_step_leaves_the_run_at_a_true_moment(monkeypatch):
    timeline = ice(10)
    advance, calls = timeline.world.advance, iter([KeyboardInterrupt])

    def interrupted(*arguments):
        report = advance(*arguments)
        for error in calls:
            raise error
        return report

    monkeypatch.setattr(timeline.world, "advance", interrupted)
    with pytest.raises(KeyboardInterrupt):
        play(timeline, 10)
    assert digest(timeline) == digest(ice(10))
    assert digest(play(timeline, 10)) == digest(ice(20))


def test_a_replay_that_is_given_up_can_be_asked_for_again():
    timeline = reopened(ice(200))

    def give_up(done, total):
        raise TimeoutError

    with pytest.raises(TimeoutError):
        timeline.seek(50, give_up)
    assert timeline.step == 200
    timeline.seek(50)
    assert digest(timeline) == digest(ice(50))


def test_a_world_edited_by_hand_goes_back_only_to_where_it_was_saved():
    file = json.loads(savefile.encode(Document(ice(20))))
    file["params"]["threshold"] = False
    document = savefile.decode(json.dumps(file))
    timeline = play(document.timeline, 10)
    assert "edited by hand" in document.notice
    with pytest.raises(SandboxError, match="from 20 to 30"):
        timeline.seek(19)
    later = digest(timeline)
    timeline = reopened(timeline)
    timeline.seek(20)
    assert (timeline.first.step, digest(play(timeline, 10))) == (20, later)


def test_a_past_that_does_not_replay_is_never_shown():
    saved = ice(10)
    saved.edit(SetParams({"ball": 9}))
    file = json.loads(savefile.encode(Document(play(saved, 10))))
    file["origin"]["seed"] += 1
    timeline = savefile.decode(json.dumps(file)).timeline
    with pytest.raises(SandboxError, match="cannot go back before step 20"):
        timeline.seek(5)
    assert (digest(timeline), timeline.first.step, timeline.undoable) == (digest(saved), 20, None)
    play(timeline, 5).edit(Reseed(4))
    timeline = reopened(timeline)
    timeline.undo()
    assert digest(timeline) == digest(play(saved, 5))


def test_tracked_counts_equal_a_census_of_the_living():
    timeline = play(open_source("biots", 1), 300)
    run, rule = sandbox.Run(Document(timeline)), "eat fruit"
    elder = int(timeline.simulation.living()[-1])
    run.track("eaters", rule=rule)
    run.track("line", individual=elder)
    for _ in range(5):
        run.advance(100)
        living, lineage = timeline.simulation.population(), timeline.run_log.lineage
        bears = timeline.world.genome.bearer_test(rule)
        lines = ([each.id for each in lineage.ancestry(id)] for id in living.ids.tolist())
        assert run.metrics["eaters"] == sum(map(bears, living.genomes)) > 0
        assert run.metrics["line"] == sum(elder in line for line in lines)
        assert run.history["eaters"][-2] > 0


def test_a_tracked_line_is_saved_with_the_eggs_of_its_dead():
    run = open_source("biots", 1, {"founders": 0, "drift": False, "frog_eggs": False})
    layer = "species: emu\nalways -> lay\nfeel fruit -> eat fruit\nalways -> move"
    run.edit(Release(layer, 60, track="line"))
    while not run.simulation.values()["eggs"]:
        assert play(run, 1).step < 2_000
    run.edit(Remove(tuple(run.simulation.living().tolist())))
    values = play(reopened(run), run.world.gestation).simulation.values()
    assert values["line"] == values["biots"] > 0
