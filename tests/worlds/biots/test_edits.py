import math

import pytest

from sandbox.analysis.contests.arena import Arena
from sandbox.errors import SandboxError
from sandbox.kit.edits import Release, Remove, Rewrite
from sandbox.run import Run
from sandbox.storage.document import Document
from sandbox.storage.genomefile import GenomeFile
from sandbox.storage.sources import launch, origin_of, resolve
from sandbox.worlds.biots.editing.edits import Clear, Erase, EraseBox, Move, Put, Scatter, Shift
from sandbox.worlds.biots.model.kinds import KINDS
from sandbox.worlds.biots.world import WORLD

from .support import IDLE, MIDDLE, Meadow, ahead

GRAZER = "species: emu\nalways -> eat fruit\nalways -> split\nalways -> crawl\nalways -> turn left"


@pytest.mark.parametrize("kind", KINDS)
def test_any_kind_can_be_added_inspected_moved_and_cleared(kind):
    meadow = Meadow()
    meadow.apply(Scatter(kind, 5))
    assert meadow.kinds == [kind] * 5
    meadow.apply(Move(3, (-40.0, 99.6)))
    inspection = meadow.inspect(3)
    assert (inspection.title, inspection.at) == (f"{kind.capitalize()} 3", (0, 100))
    meadow.put("pine" if kind == "rock" else "rock")
    meadow.apply(Clear(kind))
    assert len(meadow.kinds) == 1


def test_a_moved_thing_is_found_at_its_new_place():
    meadow = Meadow()
    cones = meadow.put("cone", (10, 10)), meadow.put("cone", (10, 20))
    id = meadow.biot("always -> eat cone")
    meadow.apply(Shift(cones, (390, 275)))
    meadow.play(2)
    assert meadow[id].energy == 6000


def test_a_scatter_keeps_within_its_radius():
    meadow = Meadow()
    meadow.apply(Scatter("tree", 200, MIDDLE, 50))
    assert set(meadow.kinds) == {"apple tree", "cherry tree", "pine"}
    assert 45 < max(math.dist((it.x, it.y), MIDDLE) for it in meadow.saved.things) < 51


def test_a_crowd_too_large_for_its_corner_does_not_pile_up_there():
    meadow = Meadow()
    meadow.apply(Release(IDLE, 2000, at=(-5, -5)))
    assert len({(biot.x, biot.y) for biot in meadow.saved.biots}) > 1980


def test_one_released_copy_stands_where_it_is_dropped():
    meadow = Meadow()
    report = meadow.apply(Release(GRAZER, at=(12, 34)))
    assert WORLD.genome.text(report.genomes[0]) == GRAZER
    assert (meadow.place(1), meadow[1].origin, meadow[1].energy) == ((12, 34), "released", 5000)


@pytest.mark.parametrize(
    ("edit", "left"),
    [
        (Erase((MIDDLE,), 10), ["pine"]),
        (Erase((ahead(10), ahead(40)), 0), ["cat"]),
        (Erase((MIDDLE,), 99, "Biot"), ["pine", "rock"]),
        (EraseBox(ahead(10, 1), ahead(40, -1)), ["cat"]),
        (EraseBox((0, 0), (800, 600), "tree"), ["cat", "rock"]),
        (Remove((1, 3, 3)), ["rock"]),
    ],
)
def test_erasing(edit, left):
    meadow = Meadow()
    meadow.biot(IDLE)
    meadow.put("rock", ahead(10))
    meadow.put("pine", ahead(40))
    meadow.apply(edit)
    assert meadow.kinds == left
    assert meadow.causes == ([] if "cat" in left else ["removed by hand"])
    assert meadow.metrics["deaths"] == 0


def test_a_rewritten_biot_goes_on_as_its_own_child():
    meadow = Meadow()
    id = meadow.biot(IDLE, species="fox", heading="west", energy=1234, age=56)
    report = meadow.apply(Rewrite(id, "always -> run"))
    [biot] = meadow.saved.biots
    assert (biot.parent, biot.heading, biot.energy, biot.age) == (id, "west", 1234, 56)
    assert biot.genome == "species: fox\nalways -> run"
    assert (report.births["id"].tolist(), meadow.causes) == ([biot.id], ["rewritten by hand"])


def test_a_rewritten_egg_hatches_the_new_genome():
    meadow = Meadow()
    assert not len(meadow.apply(Rewrite(meadow.put("egg", age=49), GRAZER)).births)
    meadow.play()
    assert meadow.kinds == ["emu"]


@pytest.mark.parametrize(
    ("edit", "problem"),
    [
        (Scatter("rokc"), "did you mean 'rock'"),
        (Scatter("food"), "say which food"),
        (Release(IDLE, 101), "population_limit of 100"),
        (Put("apple", (MIDDLE,), ages=(101,)), "ages must be from 0 to 100"),
        (Put("apple", (MIDDLE,), ages=(10**30,)), "ages must be"),
        (Put("fox", (MIDDLE,), energies=(0,)), "energies must be from 1"),
        (Put("fox", (MIDDLE,) * 3, genomes=(IDLE, IDLE)), "one for each of 3 places"),
        (Put("fox", (MIDDLE,), genomes=(GRAZER,)), "its species is emu, not fox"),
        (Rewrite(1, IDLE), "only biots and eggs"),
        (Shift((1, 9), (0, 0)), "has the id 9"),
    ],
)
def test_a_refusal_names_its_cause(edit, problem):
    meadow = Meadow(population_limit=100)
    meadow.put("rock")
    before = meadow.saved
    with pytest.raises(SandboxError, match=problem):
        meadow.apply(edit)
    assert meadow.saved == before


def test_a_setup_puts_everything_back():
    meadow = Meadow(starting_trees=240, founders=6)
    meadow.play(300)
    meadow.put("rock", permanent=True)
    meadow.put("egg", genome=GRAZER)
    simulation = launch(origin_of("biots", WORLD.setup(meadow.state, meadow.params)), 5).simulation

    def inventory(saved):
        things = (*saved.biots, *saved.eggs, *saved.things)
        return sorted(
            (it.x, it.y, it.energy, it.age, it.permanent, getattr(it, "genome", None) or it.kind)
            for it in things
        )

    assert inventory(WORLD.dump(simulation.state)) == inventory(meadow.saved)


def test_in_the_arena_a_grazer_beats_itself_without_a_mouth():
    sides = GRAZER, GRAZER.replace("eat fruit", "pass")
    run = Run(Document(Arena.at(resolve("biots"), [GenomeFile(side) for side in sides]).begin(1)))
    assert run.metrics["side_1"] == run.metrics["side_2"] == run.metrics["biots"] / 2
    run.advance(600)
    assert run.metrics["side_1"] == run.metrics["biots"] > 0
    assert run.metrics["mutant_births"] == 0


def events(meadow, turns):
    return [event for report in meadow.play(turns) for event in report.events]


def test_an_extinction_points_to_the_last_of_the_species():
    meadow = Meadow()
    meadow.biot(IDLE, species="fox", energy=5)
    last = meadow.biot(IDLE, species="fox", energy=15, at=(7, 8))
    foxes, everyone = events(meadow, 9)
    assert (foxes.step, foxes.at, foxes.individual) == (3, (7, 8), last)
    assert foxes.text == "No foxes are left: they starved"
    assert everyone.text == "No biot is left"


def test_a_species_is_announced_when_it_numbers_ten():
    meadow = Meadow()
    meadow.apply(Scatter("egg", 9))
    meadow.play()
    meadow.put("egg", (7, 8))
    [event] = events(meadow, 50)
    assert (event.step, event.kind, event.at) == (51, "new species", (7, 8))


def test_records_of_population_and_generation():
    meadow = Meadow()
    meadow.biot("always -> split", energy=8000 * 2**7, generation=3)
    assert [(event.step, event.text) for event in events(meadow, 12)] == [
        (7, "A record population: 128 biots"),
        (7, "The first biot of generation 10 is born"),
        (8, "A record population: 256 biots"),
    ]
