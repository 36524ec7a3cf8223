"""Each verdict on an extinction, in a world that was made to deserve it."""

import numpy as np
import pytest

from sandbox.kit.ecosystem.endings import Suspect, verdict
from sandbox.kit.edits import Ramp, Remove, SetParams
from sandbox.worlds.islands.editing.edits import Meteor, Volcano
from tests.support.runs import play, reopened

from .support import FREE, HUNTER, STILL, living, put_many, world
from .test_field_guide import card, summaries

HOME = [(100 + 4 * at, 100) for at in range(15)]


def end_of(timeline, turns=0):
    """Play on, and give the first species' extinction, with its evidence by measure."""
    first = summaries(timeline)[0].name
    [end] = [it for it in play(timeline, turns).events if it.cause and it.species == first]
    assert end.step == summaries(timeline)[0].died
    return end, {measure: (then, now) for measure, then, now in end.evidence}


def settled(genome=STILL, rows=("." * 10,) * 10, **params):
    timeline = world(rows, **params)
    put_many(timeline, genome, HOME)
    return play(timeline, 2)


@pytest.mark.parametrize(
    ("edit", "cause", "why", "death"),
    [
        (SetParams({"sea_level": 300}), "drowned", "drowned when you raised the sea", "drowned"),
        (Ramp({"sea_level": 300}, 20), "drowned", "drowned when the sea rose", "drowned"),
        (Meteor((120, 100)), "meteor", "was wiped out by a meteor's blast", "meteor"),
        (Volcano((120, 100)), "volcano", "was buried by lava", "lava"),
        (Remove(tuple(range(1, 16))), "removed", "was removed by hand", "removed by hand"),
    ],
)
def test_a_blow_is_named_with_its_dead(edit, cause, why, death):
    timeline = settled(**FREE)
    timeline.edit(edit)
    end, evidence = end_of(timeline, 400)
    assert (end.cause, end.text) == (cause, f"{end.species} has died out: it {why}")
    assert evidence["Members"] == ("15", "0") and evidence[f"Deaths: {death}"] == ("0", "15")
    assert [(part.name, part.amount) for part in card(timeline, 0).deaths] == [(death, 15)]
    assert card(reopened(timeline), 0).end == f"It {why}.".replace(
        "you raised the sea", "the sea rose"
    )
    assert end.weight >= 0.5


def test_a_blow_that_leaves_some_alive_is_not_said_to_have_killed_them_all():
    timeline = settled(lifespan=20, **FREE)
    timeline.edit(Remove(tuple(range(1, 12))))
    end, _ = end_of(timeline, 100)
    assert end.text.endswith("it lost 11 members to removal by hand, and never recovered")


def test_swimmers_are_stranded_when_the_sea_falls():
    timeline = settled(f"fins: 95; {STILL}", ("~" * 10,) * 10, **FREE)
    timeline.edit(SetParams({"sea_level": -300}))
    end, evidence = end_of(timeline)
    assert end.cause == "stranded" and evidence["Sea level, in m"] == ("0", "-300")


@pytest.mark.parametrize(
    ("fur", "change", "cause", "column", "measure"),
    [
        (0, {"warmth": -20}, "cold", "warmth", "Warmth of its range, in °C"),
        (100, {"warmth": 20}, "heat", "warmth", "Warmth of its range, in °C"),
        (40, {"rain": 0.2}, "hunger", "moisture", "Moisture of its range"),
    ],
)
def test_a_change_of_climate_is_measured_where_it_lived(fur, change, cause, column, measure):
    timeline = settled(f"fur: {fur}; {STILL}")
    then = timeline.simulation.state.land[column].mean()
    timeline.edit(SetParams(change))
    end, evidence = end_of(timeline, 1_000)
    now = timeline.simulation.state.land[column].mean()
    assert end.cause == cause
    assert np.array(evidence[measure], float) == pytest.approx([then, now], abs=0.6)
    assert end.text.endswith("by 20\N{NO-BREAK SPACE}°C" if column == "warmth" else "a drought")


def test_a_warming_that_suits_a_species_is_not_blamed():
    timeline = settled(f"fur: 0; {STILL}")
    timeline.edit(SetParams({"warmth": 8}))
    end, _ = end_of(timeline, 1_000)
    assert end.text.endswith("has died out: it starved")


def test_the_hunters_are_named():
    timeline = settled(f"size: 50; {STILL}", **FREE)
    put_many(timeline, f"size: 200; marker: ffff; {HUNTER.replace('creature', 'smaller')}", HOME)
    end, _ = end_of(timeline, 400)
    assert timeline.simulation.values()["kills"] == 15
    assert end.cause == "hunters"
    assert end.text.endswith(f"it was hunted out by {summaries(timeline)[1].name}")


RIVAL = "marker: ffff; always -> eat plants"


@pytest.mark.parametrize("is_reopened", [False, True])
def test_a_swarm_that_was_released_in_its_range_is_named_and_counted(is_reopened):
    timeline = settled()
    put_many(timeline, RIVAL, HOME)
    put_many(timeline, RIVAL, HOME)
    end, evidence = end_of(reopened(timeline) if is_reopened else timeline, 1_000)
    rival = summaries(timeline)[1].name
    assert end.text.endswith(f"it was crowded out after 30 of {rival} were released in its range")
    assert evidence["It and its rivals in its range, on turn 0"] == ("", "15")
    assert evidence["Rivals released there after that count"] == ("", "30")


@pytest.mark.parametrize(
    ("genome", "places"),
    [
        (RIVAL, HOME[:5]),
        (RIVAL, [(x + 180, y + 180) for x, y in HOME[:1] * 30]),
        (f"marker: ffff; carnivory: 100; {STILL}", 2 * HOME),
    ],
    ids=["too few", "too far", "another diet"],
)
def test_other_newcomers_are_no_swarm(genome, places):
    timeline = settled()
    put_many(timeline, genome, places)
    end, _ = end_of(timeline, 1_000)
    assert "released" not in end.text


def test_a_rival_that_takes_its_place_is_named_and_counted():
    timeline = settled()
    put_many(timeline, RIVAL, HOME[:10], energy=10**5)
    end, evidence = end_of(timeline, 1_000)
    timeline.seek(end.step)
    [(rival, count)] = living(timeline)["species"].value_counts().items()
    assert (end.cause, evidence[f"Members of {rival} in its range"]) == (
        "competition",
        ("0", str(count)),
    )
    assert end.text.endswith(f"it lost its pasture to {rival}")


def test_old_age_alone_is_no_cause():
    end, _ = end_of(settled(lifespan=20, **FREE), 100)
    assert end.cause == "unclear" and end.text.endswith("and the evidence shows no cause")


@pytest.mark.parametrize(
    ("strengths", "cause", "words"),
    [
        ((0.7, 0, 0), "unclear", "why: a may have played a part"),
        ((1.2, 1.1, 0), "unclear", "why: a and b may have played a part"),
        ((2, 1.1, 0), "a", ": it A"),
        ((3, 0, 1), "c", ": it C"),
        ((3, 0, 0.6), "unclear", "why: c and a may have played a part"),
    ],
)
def test_a_verdict_needs_a_clear_lead_and_a_change_in_the_world_comes_first(
    strengths, cause, words
):
    pairs = zip("abc", strengths, strict=True)
    found = verdict([Suspect(it, each, it.upper(), it, it == "c") for it, each in pairs], "it")
    assert found[0] == cause and found[1].endswith(words)
