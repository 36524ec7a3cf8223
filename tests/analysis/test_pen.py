"""The test pen says what then happens in the world, and leaves the world alone."""

import pytest

from sandbox.analysis.contests.pen import TRIES, Pen, Try
from sandbox.kit.edits import Release
from sandbox.storage.sources import open_source
from tests.support.runs import play

SOUND = "always -> split\nfeel food -> eat food\nsee food -> chase food\nalways -> move"
SOUND += "\nalways -> turn left"
PLAIN = {"map": "plain", "width": 640, "height": 640, "year_length": 200}


@pytest.mark.parametrize(
    ("source", "params", "genome"),
    [
        ("islands", PLAIN, SOUND),
        ("biots", {"season_length": 50}, "always -> split\nalways -> eat food\nalways -> move"),
    ],
)
def test_the_first_try_is_what_a_release_gives(source, params, genome):
    timeline = play(open_source(source, 1, params), 300)
    before = timeline.simulation.digest()
    tries = list(Pen.of(timeline, Release(genome, 10, (300, 300))).tries())
    assert timeline.simulation.digest() == before
    assert len({(it.alive, *it.deaths.items()) for it in tries}) == TRIES
    timeline.edit(Release(genome, 10, (300, 300), "mine"))
    group = play(timeline, tries[0].steps).simulation.tracks["mine"]
    assert (len(group.members), group.deaths) == (tries[0].alive, tries[0].deaths)


def test_a_design_that_thrives_alone_dies_out_among_better_residents():
    still = {"founders": 0, "year_length": 1000, "mutation": False}

    def outlook(founders):
        timeline = open_source("islands", 1, PLAIN | still)
        if founders:
            timeline.edit(Release(SOUND, founders))
        wasteful = f"armour: 80\nmarker: ffffffff00000000\n{SOUND}"
        pen = Pen.of(play(timeline, 600), Release(wasteful, 10))
        return pen.verdict(list(pen.tries()))[0]

    assert (outlook(0), outlook(100)) == ("good", "bad")


def test_the_pen_has_the_timed_edits_and_none_of_a_challenges_limits():
    pen = Pen.of(play(open_source("islands/rising-sea"), 2500), Release(SOUND, 5))
    first = next(pen.tries())
    assert not first.alive and first.deaths["drowned"] > 0


def test_the_verdict_counts_the_tries():
    pen = Pen.of(open_source("islands", 1, PLAIN), Release(SOUND))
    lasted, died = Try(1000, 40, {}), Try(350, 0, {"starved": 9, "old age": 1})
    assert pen.verdict([lasted] * 3) == (
        "good",
        "Tried from turn 0: lasted 5 years in 3 of 3 tries, with 40 alive.",
    )
    assert pen.verdict([lasted, died, died]) == (
        "mixed",
        "Tried from turn 0: died out in 2 of 3 tries; 90% starved.",
    )
    assert pen.verdict([Try(199, 40, {})] * 3)[0] == "mixed"
    assert list(pen.tries(lambda: False)) == []
