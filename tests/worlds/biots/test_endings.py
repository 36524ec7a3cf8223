"""Why a species of biot died out, checked against the run's own tables."""

import pandas as pd

import sandbox
from sandbox.kit.edits import Release, Remove
from sandbox.storage.sources import open_source
from tests.analysis.test_crashes_and_acts import numbers_in
from tests.support.runs import play, reopened

from .support import BARE, IDLE

SMALL = BARE | {"width": 400, "height": 400}
MICE = Release(f"species: mouse\n{IDLE}", 12, (200, 200))


def end_of_mice(timeline):
    [end] = [it for it in timeline.events if (it.kind, it.species) == ("extinction", "mouse")]
    return end


def test_those_with_nothing_to_eat_starve_and_a_save_changes_no_word():
    timelines = [open_source("biots", 1, SMALL) for _ in range(2)]
    for each in timelines:
        each.edit(MICE)
    end = end_of_mice(play(timelines[0], 1_500))
    assert end.cause == "hunger" and end.text.startswith("No mice are left: they starved")
    assert end == end_of_mice(play(reopened(play(timelines[1], end.step - 5)), 10))


def test_a_removal_is_blamed_though_the_last_one_starves():
    timeline = open_source("biots", 1, SMALL)
    timeline.edit(MICE)
    play(timeline, 5).edit(Remove(tuple(timeline.simulation.living()[1:].tolist())))
    ends = [it.cause for it in play(timeline, 1_500).events if it.kind == "extinction"]
    assert ends[0] == "removed"
    assert "11 of 12 got removed by hand" in " ".join(it.text for it in timeline.events)


def test_the_evidence_for_each_end_is_in_the_history():
    run = sandbox.start("biots", 2, record_every=1)
    run.advance(3_200)
    history = pd.DataFrame(run.history).set_index("step")
    ends = pd.DataFrame(run.story).query("kind == 'extinction'")
    assert {"hunger", "hunters", "competition"} <= set(ends.cause)
    for end in ends.itertuples():
        rows = dict(each.rpartition(": ")[::2] for each in end.evidence.split("; "))
        steps = numbers_in(rows["Turn"])
        assert numbers_in(rows["Members"]) == history[end.species][steps].tolist()
        for name, metric in (("Emus", "emu"), ("Frogs", "frog")):
            assert name not in rows or numbers_in(rows[name]) == history[metric][steps].tolist()
        if end.cause == "hunters":
            [killed] = (numbers_in(it)[0] for row, it in rows.items() if "Killed by" in row)
            assert 0 < killed <= history.kills[steps[1]] - history.kills[steps[0]]
