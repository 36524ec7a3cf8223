"""What the field guide says of species whose bodies and rules are known."""

import pytest
from msgspec.structs import replace

from sandbox.kit.ecosystem.field_guide import GeneChange
from sandbox.kit.edits import Remove
from sandbox.worlds.islands.genetics.genome import FORM
from sandbox.worlds.islands.observe.sentences import sentence_of, words_for
from sandbox.worlds.islands.species.sketch import Sketch
from sandbox.worlds.islands.species.tree import SpeciesTree
from sandbox.worlds.islands.state.notes import Notes
from tests.support.runs import digest, play, reopened

from .support import creature, put, world
from .test_species import AGELESS, SURVEYED
from .test_species_records import hunt


def summaries(timeline):
    return timeline.world.species_summaries(timeline.simulation.state, timeline.simulation.params)


def card(timeline, number):
    simulation = timeline.simulation
    return timeline.world.species_card(simulation.state, simulation.params, number)


def split():
    """Four large turners of species 1 have split from six resters of species 0."""
    timeline = world(**SURVEYED | {"size_weight": 0}, **AGELESS)
    for _ in range(6):
        put(timeline, "always -> rest", 250, 250)
    for _ in range(4):
        put(timeline, "size: 150; marker: ff; never -> flee bigger; always -> turn left", 50, 50)
    timeline.simulation.state.creatures["marker"][6:] = 0xFFFF
    return play(timeline, 30)


def test_a_card_says_how_a_species_differs_from_its_parent():
    timeline = split()
    parent, child = summaries(timeline)
    assert (child.parent, child.born, child.members, parent.members) == (0, 30, 4, 6)
    assert FORM.read(child.genome).values[-1] == 0xFFFF
    assert card(timeline, 1).genes == [GeneChange("size", 100, 150, 300)]
    assert (card(timeline, 1).gained, card(timeline, 1).lost) == ([], ["often rests"])
    assert card(timeline, 1).places.tolist() == [[1.5, 1.5]] * 4
    assert child.sentence.startswith("A large creature of the ") and "north" in child.sentence
    assert "flees" not in child.sentence  # it has the rule, which never fires


def test_the_extinct_keep_their_cards_through_a_save():
    timeline, hunter = hunt()
    alive = summaries(timeline)[0]
    assert alive.diet == "hunter" and alive.sentence.endswith("north; bites anything smaller.")
    timeline.edit(Remove((hunter,)))
    opened = reopened(play(timeline, 30))
    extinct = summaries(opened)[0]
    assert extinct == alive._replace(died=20, members=0, diets=(), describe=extinct.describe)
    living = alive.describe()  # whose portrait has the form of its members, who are now gone
    assert extinct.describe() == living._replace(detail=living.detail._replace(form=()))
    assert [(part.name, part.amount) for part in card(opened, 0).meals] == [("prey", 1)]
    assert [(part.name, part.amount) for part in card(opened, 1).deaths] == [("killed", 1)]


def test_the_food_web_has_the_energy_that_the_hunter_gained():
    timeline, hunter = hunt()
    before, simulation = digest(timeline), timeline.simulation
    [flow] = timeline.world.food_web(simulation.state, simulation.params).flows
    assert flow[:3] == (1, 0, pytest.approx(creature(timeline, hunter)["ate"][2] / 20, abs=0.01))
    assert summaries(timeline) and card(timeline, 0) and digest(timeline) == before


def test_an_extinct_species_with_no_sketch_still_has_a_card():
    timeline, hunter = hunt()
    timeline.edit(Remove((hunter,)))
    state = timeline.simulation.state
    state.species = SpeciesTree(replace(each, sketch=None) for each in state.species)
    state.notes = Notes()
    state.species.close_ended(state.species_counts())
    assert summaries(timeline)[0].sentence == "A large creature."
    assert card(timeline, 0).range == ""


@pytest.mark.parametrize(
    ("genes", "meals", "habits", "expected"),
    [
        (
            "size: 160",
            (0, 1000, 9000),
            {"see smaller -> chase smaller": 2000, "always -> bite smaller": 100},
            "A large hunter of the cold north; chases and bites anything smaller.",
        ),
        (
            "armour: 70",
            (10_000, 0, 0),
            {"full -> chase friend": 3000, "pain -> flee bigger": 50},
            "An armoured grazer of the cold north; flees anything bigger.",
        ),
        (
            "",
            (300, 4900, 4800),
            {"always -> bite stranger": 2, "always -> chase meat": 4000},
            "A scavenger of the cold north that also hunts; seeks out carrion.",
        ),
    ],
)
def test_sentences(genes, meals, habits, expected):
    genome, islands = f"{genes}\nalways -> rest", (("Kalo", 10_000),)
    sketch = Sketch(0, 2, genome, tuple(habits.items()), meals, islands, (4, 15), 2, 50)
    assert sentence_of(words_for(sketch, (10, 10))) == expected
