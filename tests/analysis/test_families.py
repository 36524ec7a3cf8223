"""A family that is tracked late has the same members as one that was tracked from the start."""

import numpy as np
import pytest

import sandbox
from sandbox.analysis.descent.families import with_descendants
from sandbox.kit.edits import Track

SMALL = {"map": "plain", "width": 640, "height": 480, "founders": 30}


def early_and_late(forget):
    run = sandbox.start("islands", 3, **SMALL)
    founders = run.population["id"][:10].tolist()
    run.track("early", individuals=founders)
    run.advance(1500)
    if forget:
        run._timeline.run_log.lineage.prune([np.array([], np.int64)])
    return run, founders


@pytest.mark.parametrize("forget", [False, True])
def test_descendants_who_are_already_alive_are_counted(forget, monkeypatch):
    monkeypatch.setattr("sandbox.records.lineage.RECENT_DEAD", 1)
    run, founders = early_and_late(forget)
    track = Track("late", individual=int(run.population["id"].min()))
    assert with_descendants(run._timeline, track, may_replay=False)[1] != forget
    run.track("late", individuals=founders)
    for _ in range(2):
        assert run.metrics["late"] == run.metrics["early"] > 10
        assert run.metrics["late_ancestry"] == pytest.approx(run.metrics["early_ancestry"])
        assert 0 < run.metrics["late_ancestry"] < 1
        run.advance(200)


def test_an_id_that_was_never_born_is_refused():
    run = sandbox.start("islands", 3, **SMALL)
    with pytest.raises(sandbox.SandboxError, match="no living individual has the id 999"):
        run.track("kin", individuals=[1, 999])


def test_a_script_is_told_when_the_births_can_be_neither_read_nor_replayed(monkeypatch):
    monkeypatch.setattr("sandbox.records.lineage.RECENT_DEAD", 1)
    run, _ = early_and_late(forget=True)
    timeline = run._timeline
    timeline.future.cut_past("the rules have changed", timeline.simulation, timeline.moment)
    with pytest.warns(UserWarning, match="no longer on record"):
        run.track("late", individual=int(run.population["id"].min()))
