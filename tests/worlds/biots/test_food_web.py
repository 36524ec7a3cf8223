"""The food web of Biots says what the run's own tables say."""

import pytest

from sandbox.storage import savefile
from sandbox.storage.sources import open_document
from sandbox.worlds.biots.model.kinds import SPECIES
from sandbox.worlds.biots.observe.food_web import CARRION, EGGS
from sandbox.worlds.biots.world import WORLD

from .support import IDLE, Meadow, ahead

CAT, MOUSE = map(SPECIES.index, ("cat", "mouse"))


def web_of(run):
    return WORLD.food_web(run.state, run.params)


def played(turns, stride=10**6, source="biots"):
    document = open_document(source, 3, {"diet_records": True})
    while (left := turns - document.timeline.step) > 0:
        document.timeline.stride(min(left, stride))
    return document


@pytest.mark.parametrize("source", ["biots", "biots/predator-prey"])
def test_the_arrows_add_up_to_the_energy_in_the_metrics(source):
    timeline = played(1500, source=source).timeline
    before = timeline.simulation.values()
    list(timeline.play(1100))
    after, web = timeline.simulation.values(), web_of(timeline.simulation)
    assert (web.first, web.last) == (1500, 2600)
    intakes, killed = web.intakes(), dict.fromkeys(range(len(SPECIES)), 0.0)
    for flow in web.flows:
        if isinstance(flow.source, int):
            share = dict(flow.parts).get("killed", 0) if flow.parts else 1
            killed[flow.eater] += flow.energy * share
    for number, name in enumerate(SPECIES):
        food, prey = (after[f"{name}_{it}"] - before[f"{name}_{it}"] for it in ("food", "prey"))
        assert 1100 * intakes.get(number, 0) == pytest.approx(food)
        assert 1100 * killed[number] == pytest.approx(prey)
    assert sum(intakes.values()) > 0
    assert source == "biots" or sum(killed.values()) > 0
    summaries = WORLD.species_summaries(timeline.simulation.state, timeline.simulation.params)
    assert [each.members for each in summaries] == [after[name] for name in SPECIES]


@pytest.mark.parametrize(
    ("species", "fate", "source", "parts"),
    [
        ("cat", "killed", CAT, (("killed", 1),)),
        ("cat", "old", CAT, (("found dead", 1),)),
        ("cat", "egg", CAT, (("as eggs", 1),)),
        ("mouse", "killed", MOUSE, ()),
        ("mouse", "old", CARRION, ()),
        ("mouse", "egg", EGGS, ()),
    ],
)
def test_only_a_meal_of_its_own_kind_is_cannibalism(species, fate, source, parts):
    meadow = Meadow()
    meadow.biot("always -> eat food", *["always -> attack biot"] * (fate == "killed"), IDLE)
    if fate == "egg":
        meadow.put("egg", ahead(10), genome=f"species: {species}\n{IDLE}")
    else:
        meadow.biot(IDLE, species=species, at=ahead(10), max_age=50 if fate == "killed" else 0)
    meadow.play(5)
    [flow] = web_of(meadow).flows
    assert (flow.source, flow.eater, flow.parts) == (source, CAT, parts)


def test_the_web_is_the_same_in_any_strides_and_after_a_save(tmp_path):
    whole = web_of(played(1700).timeline.simulation)
    early = played(900, stride=37)
    assert early.timeline.simulation.values()["meat"] > 0
    savefile.save(early, path := tmp_path / "early.json")
    reopened = savefile.load(path).timeline
    list(reopened.play(800))
    assert web_of(reopened.simulation) == whole
