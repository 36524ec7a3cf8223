"""What the cards, the Story, the Inspector and the tables say of life in the sea, trees and air.

Each claim is checked against the run's own tables.
"""

import re

import pandas as pd
import pytest

from sandbox.analysis.events.story import StoryReader
from sandbox.analysis.groups.frequencies import genetic_survey
from sandbox.kit.edits import Release, SetParams
from sandbox.records.groups import Region
from sandbox.run import Run
from sandbox.storage.document import Document
from sandbox.worlds.islands.editing.edits import SetMap
from sandbox.worlds.islands.model.habitats import AT_SEA, IN_AIR, ON_LAND, ON_SHORE, THE_SEA
from sandbox.worlds.islands.model.names import genus
from sandbox.worlds.islands.model.words import ANCESTOR
from sandbox.worlds.islands.observe.sentences import range_of, sentence_of, words_for
from sandbox.worlds.islands.species.sketch import Sketch
from sandbox.worlds.islands.world import WORLD
from tests.support.runs import play

from .support import EAST, creature, living, put, put_many, world
from .test_designing_organs import BEACH, FOREST, INLAND, OFFSHORE, coast, design
from .test_field_guide import card, summaries
from .test_species import AGELESS, SURVEYED

LASTING = {"lifespan": 10_000, "survey_every": 100, "rival_upkeep": 0}
BITER = "size: 60; carnivory: 100; armour: 0; marker: {}; always -> bite stranger"
# What is released, the kind of event that tells of it, and its habitat and food in the table.
WAYS = {
    "wader": (design("fins: 60; marker: ff"), "first waders", "shore", "forage"),
    "swimmer": (design("fins: 95; marker: ff00"), "first swimmers", "sea", "forage"),
    "browser": (design("size: 200; neck: 100; marker: ff0000"), "first browsers", "land", "canopy"),
    "flier": (design("size: 60; wings: 60; marker: ff000000"), "first fliers", "air", "forage"),
    "sea hunter": (
        design(BITER.format("f0f0f0") + "; fins: 99", "always -> chase stranger"),
        "first sea hunters",
        "sea",
        "prey",
    ),
    "air hunter": (
        design(BITER.format("0f0f0f") + "; wings: 99", "always -> chase stranger"),
        "first air hunters",
        "air",
        "prey",
    ),
}


@pytest.fixture(scope="module")
def zoo():
    """A forest and a sea with a species for each way of life, at its first survey."""
    timeline = world(("." * 25 + "~" * 25,) * 30, **LASTING)
    timeline.edit(SetMap(moisture=("60",)), *(Release(genome, 30) for genome, *_ in WAYS.values()))
    return play(timeline, 100)


def inspect(timeline, id):
    return WORLD.inspect(timeline.simulation.state, timeline.simulation.params, id)


def told(timeline, kind):
    return [event for event in timeline.events if event.kind == kind]


@pytest.mark.parametrize("way", WAYS)
def test_the_story_tells_of_each_first_with_a_member_and_its_place(zoo, way):
    _, kind, habitat, food = WAYS[way]
    [event], members = told(zoo, kind), living(zoo)
    example = members.loc[event.individual]
    species = pd.DataFrame(Run(Document(zoo)).species).set_index("name").loc[example.species]
    assert example.species in event.text and event.at == (example.x, example.y)
    assert species["count"] >= 15 and species.habitat == habitat
    assert species.food == food or way in ("swimmer", "flier")  # whatever these eat
    assert any(each.major for each in StoryReader().read(zoo) if each.event == event)
    if share := re.search(r"(\d+)% of its energy from (?:their )?(\w+)", event.text):
        eaten = members[members.species == example.species].filter(like="ate_").sum()
        assert int(share[1]) == round(100 * eaten[f"ate_{share[2]}"] / eaten.sum())
    assert bool(share) == (way in ("wader", "browser"))


def test_each_first_is_told_once_and_the_sea_is_no_island():
    timeline = coast(**LASTING)
    timeline.edit(Release(WAYS["swimmer"][0], 30), Release(ANCESTOR, 30))
    assert len(told(play(timeline, 300), "first swimmers")) == 1
    [settled] = told(timeline, "island settled")
    assert THE_SEA not in settled.text


@pytest.mark.parametrize(
    ("genome", "count", "at"),
    [
        ("fins: 95\nalways -> eat plants", 14, OFFSHORE),
        ("fins: 30\nneck: 90\nwings: 20\nalways -> eat plants", 20, INLAND),
    ],
)
def test_a_few_swimmers_and_organs_that_are_not_used_make_no_story(genome, count, at):
    timeline = coast(**LASTING)
    timeline.edit(Release(genome, count, at))
    assert len(living(play(timeline, 100))) == count
    assert not [each for each in timeline.events if each.kind.startswith("first")]


def test_the_cards_give_each_way_of_life(zoo):
    nouns = ["wader that ", "swimmer that eats seaweed", "long-necked browser", "flier that "]
    nouns += ["swimmer that hunts", "flier that hunts"]
    for number, (species, noun) in enumerate(zip(summaries(zoo), nouns, strict=True)):
        members = living(zoo).query("species == @species.name")
        assert noun in species.sentence
        assert bool(re.search(r"\bseas?[;.]", species.sentence)) == (
            (members.island == THE_SEA).mean() >= 0.75
        )
        eaten = members.filter(like="ate_").sum()
        shares = {f"ate_{part.name}": part.amount for part in card(zoo, number).meals}
        assert shares == pytest.approx((eaten[eaten > 0] / eaten.sum()).to_dict(), abs=0.005)
    assert card(zoo, 1).range == "The sea 100%. Mild water, 17\N{NO-BREAK SPACE}°C on average."


def test_the_food_web_has_seaweed_and_leaves(zoo):
    flows = WORLD.food_web(zoo.simulation.state, zoo.simulation.params).flows
    eaters = {name: set() for name in ("Seaweed", "Leaves")}
    for flow in flows:
        eaters.get(getattr(flow.source, "name", ""), set()).add(flow.eater)
    assert eaters["Seaweed"] == {0, 1} and 2 in eaters["Leaves"] and 1 not in eaters["Leaves"]


@pytest.mark.parametrize(
    ("habitat", "meals", "places", "sentence", "where"),
    [
        (
            AT_SEA,
            (0, 6000, 4000),
            {THE_SEA: 10_000},
            "A swimmer that scavenges and also hunts in the cold northern sea.",
            "The sea 100%. Cold water",
        ),
        (
            AT_SEA,
            (0, 0, 0),
            {THE_SEA: 10_000},
            "A swimmer of the cold northern sea.",
            "The sea 100%. Cold water",
        ),
        (
            ON_SHORE,
            (10_000, 0, 0),
            {"Kalo": 6000, THE_SEA: 4000},
            "A wader that grazes along the cold northern coast.",
            "Kalo 60%, the sea 40%. Cold coasts",
        ),
        (
            IN_AIR,
            (0, 0, 10_000),
            {"Kalo": 9000},
            "A flier that hunts in the cold north.",
            "Kalo 90%, elsewhere 10%. Cold, dry land",
        ),
        (
            ON_LAND,
            (10_000, 0, 0),
            {"Kalo": 9000},
            "A grazer of the cold north.",
            "Kalo 90%, other islands 10%. Cold, dry land",
        ),
    ],
)
def test_sentences(habitat, meals, places, sentence, where):
    sketch = Sketch(0, 2, "always -> rest", (), meals, (*places.items(),), (4, 15), 2, 20, habitat)
    assert sentence_of(words_for(sketch, (10, 10))) == sentence
    assert range_of(sketch).startswith(where)


@pytest.mark.parametrize("herding", [0, 80])
def test_only_a_species_that_keeps_together_moves_in_herds(herding):
    timeline = world(("." * 50,) * 40, deep_pasture=True, deepening=3000)
    timeline.edit(Release(design(f"herding: {herding}"), 40))
    [species] = summaries(play(timeline, 1500))
    assert species.members > 20 and ("moves in herds" in species.sentence) == bool(herding)


@pytest.mark.parametrize("rows", [("." * 30,) * 30, (".." + "~" * 28,) * 2 + ("~" * 30,) * 28])
def test_the_gene_alone_makes_no_herd_on_wide_land_or_on_a_crowded_islet(rows):
    timeline = world(rows, deep_pasture=True)
    timeline.edit(Release("herding: 80\nalways -> turn left", 300))
    assert "herds" not in summaries(play(timeline, 1))[0].sentence


def test_the_inspector_follows_a_swimmer():
    timeline = coast()
    id = put(timeline, "fins: 90; full -> eat plants; always -> move", *OFFSHORE, energy=3000)
    assert inspect(timeline, id).doing == "Eating seaweed: it is well fed."
    facts = inspect(play(timeline, 1), id).facts
    assert facts["Place"] == "At sea, 100 m deep, 17 °C, seaweed toughness 70"
    assert facts["Habitat"] == "It is a swimmer, and lives only in the water."
    assert facts["Has eaten"] == "100% seaweed"
    timeline.edit(SetParams({"warmth": -20}))
    assert inspect(timeline, id).doing.startswith("Swimming: ")
    assert inspect(timeline, id).facts["Place"].endswith("−3 °C, frozen, with no seaweed")


def test_the_inspector_follows_a_flier_over_a_strait():
    timeline = world(("...~~~~...",) * 10)
    id = put(timeline, "size: 60; wings: 100; armour: 0; always -> move", 95, 100, **EAST)
    assert inspect(timeline, id).doing.endswith("It takes off, to fly over what is in its way.")
    shown, energy = inspect(play(timeline, 2), id), creature(timeline, id)["energy"]
    assert shown.facts["Place"].startswith("In the air over the sea")
    assert shown.facts["Flight"].startswith("Its lift is 1.00, and it can fly")
    paid = energy - creature(play(timeline, 1), id)["energy"]
    assert shown.facts["Upkeep"] == f"{paid:.1f} energy a turn while it flies"
    turns = int(re.fullmatch(r"Flying. It will come down in (\d+) turns.", shown.doing)[1])
    assert inspect(play(timeline, turns - 2), id).doing.startswith("Flying")
    assert inspect(play(timeline, 1), id).doing.startswith("Walking")


def test_a_browser_gets_all_the_leaves_of_trees_as_tall_as_its_reach():
    timeline = coast(FOREST, grazing=1)
    id = put(timeline, "size: 110; neck: 100; always -> eat plants", *INLAND)
    shown = inspect(timeline, id)
    [trees], [reach] = (re.findall(r"([\d.]+)\sm", shown.facts[at]) for at in ("Place", "Reach"))
    assert float(reach) >= float(trees) and shown.doing.startswith("Eating leaves")
    assert play(timeline, 1).simulation.state.land["leaves"][9, 3] == 0
    plain = inspect(timeline, put(timeline, "always -> rest", *BEACH))
    assert not {"Habitat", "Reach", "Flight"} & plain.facts.keys()


def test_the_sea_is_a_place_to_track_and_to_compare_wherever_the_coast_moves():
    timeline = coast(**LASTING)
    run = Run(Document(timeline))
    timeline.edit(Release(design("fins: 50; morph: D"), 20, OFFSHORE), Release(ANCESTOR, 9, INLAND))
    run.track("at_sea", place="The Sea")
    run.track("island", place=INLAND)
    found = genetic_survey(timeline, Region(THE_SEA))
    assert [each.size[-1] for each in found.pair] == [20, 9]
    assert (run.metrics["at_sea"], run.metrics["island"]) == (20, 9)
    run.set(sea_level=150)
    assert (run.metrics["at_sea"], run.metrics["island"]) == (20, 0)
    run.set(sea_level=-200)
    assert (run.metrics["at_sea"], run.metrics["island"]) == (0, 20)


def test_the_exports_hold_the_new_genes_and_those_at_sea(zoo):
    run, members = Run(Document(zoo)), living(zoo)
    header, *sites = (line.split("\t") for line in run.vcf().splitlines() if line[:2] != "##")
    assert len(header[9:]) == len(members) and {"fins", "neck", "wings"} <= {at[2] for at in sites}
    pytest.importorskip("tskit")
    assert run.tree_sequence().num_samples == 2 * len(members)


def test_a_mating_that_finds_no_mate_is_told_as_a_young_alone():
    timeline = world()
    id = put(timeline, "always -> mate", 100, 100, energy=5000)
    assert inspect(timeline, id).doing.startswith("Having a young alone")
    put(timeline, "always -> mate", 110, 100, energy=5000)
    assert inspect(timeline, id).doing.startswith("Mating")


def test_swimmers_that_split_from_walkers_are_told_of_and_get_a_genus_of_their_own():
    timeline = coast(**SURVEYED | {"breeding_distance": 100}, **AGELESS)
    put_many(timeline, "always -> eat plants", [INLAND] * 6)
    put_many(timeline, "fins: 95; always -> eat plants", [OFFSHORE] * 4)
    timeline.edit(SetParams({"breeding_distance": 8}))
    [split], (walkers, swimmers) = told(play(timeline, 30), "new species"), summaries(timeline)
    assert split.text == (
        f"{swimmers.name}, a swimmer that eats seaweed, and {walkers.name} have split from a "
        "common ancestor. "
        "The fins of 25% of its members go back to a creature that was added on turn 0"
    )
    marine = {genus("swimmer", start + (end << 10)) for start in range(99) for end in range(9)}
    assert swimmers.name.split()[0] in marine and walkers.name.split()[0] not in marine
