"""Finding, naming and counting species."""

import numpy as np
import pytest

import sandbox
from sandbox.kit.edits import Remove, SetParams
from sandbox.worlds.islands.editing.edits import Put, Rename
from sandbox.worlds.islands.genetics.bodies import creatures_with
from sandbox.worlds.islands.genetics.genome import FORM
from sandbox.worlds.islands.model.params import IslandsParams
from sandbox.worlds.islands.model.records import constants_of
from sandbox.worlds.islands.species import abundance, linking
from tests.support.runs import play, reopened

from .support import world

SURVEYED = {"survey_every": 10, "species_members": 3, "species_surveys": 3, "breeding_distance": 10}
AGELESS = {"base_upkeep": 0, "size_upkeep": 0, "bulk_upkeep": 0}


def marked(bits):
    return f"marker: {2**bits - 1:x}\nalways -> rest"


def chain(*counts):
    """Groups whose markers are 8 bits apart, so each can breed only with the next."""
    timeline = world(**SURVEYED, **AGELESS)
    genomes = tuple(marked(8 * at) for at, count in enumerate(counts) for _ in range(count))
    timeline.edit(Put(((50, 50),) * len(genomes), genomes))
    return timeline


def tree(timeline):
    return list(timeline.simulation.state.species)


def test_a_chain_of_breeding_pairs_is_one_species_until_a_link_is_lost_and_stays_lost():
    timeline = play(chain(4, 1, 6), 50)
    assert len(tree(timeline)) == 1
    timeline.edit(Remove((5,)))
    assert len(tree(play(timeline, 29))) == 1
    elder, new = tree(play(timeline, 1))
    assert (new.parent, new.born, elder.died) == (0, 80, None)
    assert timeline.simulation.state.species_counts().tolist() == [6, 4]
    assert timeline.simulation.values()["species"] == timeline.history.columns()["species"][-1] == 2
    assert new.name != elder.name and new.name.split()[0] == elder.name.split()[0]
    assert 0 < min((new.hue - elder.hue) % 360, (elder.hue - new.hue) % 360) < 60
    assert tree(reopened(timeline)) == tree(timeline)


def test_a_part_with_too_few_members_gets_no_name():
    timeline = chain(2, 1, 6)
    timeline.edit(Remove((3,)))
    assert len(tree(play(timeline, 100))) == 1


def test_two_species_that_can_breed_again_merge():
    timeline = chain(4, 1, 6)
    timeline.edit(Remove((5,)))
    play(timeline, 30).edit(SetParams({"breeding_distance": 20}))
    new = tree(play(timeline, 30))[1]
    assert (new.died, new.merged_into, timeline.simulation.values()["species"]) == (60, 0, 1)


def test_a_species_dies_on_the_turn_that_its_last_member_does():
    timeline = world(lifespan=37, **AGELESS)
    timeline.edit(Put(((50, 50),), (marked(0),)))
    assert tree(play(timeline, 100))[0].died == 38
    assert [(event.step, event.kind) for event in timeline.events[-2:]] == [
        (38, "all dead"),
        (38, "extinction"),
    ]


@pytest.mark.parametrize("sample", [2048, 150])
def test_linked_groups_match_a_search_of_all_pairs(sample, monkeypatch):
    monkeypatch.setattr(linking, "SAMPLE", sample)
    dice = np.random.default_rng(1)
    centres = dice.integers(0, 2, (5, 64))
    bits = centres[dice.integers(0, 5, 300)] ^ (dice.random((300, 64)) < 0.03)
    creatures, _ = creatures_with([FORM.parse("always -> rest")] * len(bits))
    creatures["marker"] = np.packbits(bits.astype(np.uint8), axis=1).view(np.int64)[:, 0]
    linked = (bits[:, None] != bits).sum(axis=2) < 10
    for _ in range(9):
        linked = linked.astype(float) @ linked > 0
    constants = constants_of(IslandsParams(breeding_distance=10), 0)
    groups = linking.linked_groups(constants, creatures, np.arange(len(bits)))
    np.testing.assert_array_equal(groups[:, None] == groups, linked)


def test_mean_counts_are_exact_however_the_periods_double(monkeypatch):
    monkeypatch.setattr(abundance, "STAGE", 8 * abundance.SHORTEST_PERIOD)
    params = {"width": 640, "height": 480, "map": "plain", "mutation_rate": 10}
    run = sandbox.start("islands", 2, record_every=1, **params, **SURVEYED | {"species_surveys": 1})
    run.advance(1234)
    bounds, species, periods, means = abundance.mean_counts(
        run._timeline.simulation.state.species, run.step
    )
    assert bounds.tolist() == [*range(0, 1234, 200), 1234] and species.max() > 0
    counts = run.history["creatures"][:-1]
    expected = np.add.reduceat(counts, bounds[:-1]) / np.diff(bounds)
    np.testing.assert_allclose(np.bincount(periods, means), expected)


@pytest.mark.parametrize("genetics", ["haploid", "diploid", "two sexes"])
def test_the_tables_have_the_promised_columns_and_follow_a_new_name(genetics):
    run = sandbox.start("islands", 1, width=960, height=640, genetics=genetics)
    run._timeline.edit(Rename(0, "=Finch"))
    genes = ["size", "speed", "sight", "carnivory", "fur", "jaw", "coat", "armour"]
    meals = ["ate_plants", "ate_carrion", "ate_prey", "ate_seaweed", "ate_leaves"]
    living = ["id", "parent", "mate", "species", "island", "x", "y", "age", "energy"]
    loci = ["morph", "spots", "blood", "tail", "eyes"]
    is_diploid = genetics != "haploid"
    later = ["ornament", "preference"] * is_diploid + ["fins", "neck", "wings"]
    paired = ["sex", *loci, "heterozygosity"] * is_diploid
    assert list(run.population) == [*living, *genes, *later, *paired, *meals, "genome"]
    assert {"name", "parent", "born", "died", "count", *genes} <= set(run.species)
    assert set(run.population["species"]) == {"=Finch"}
    assert run.species["count"].tolist() == [run.params["founders"]]
    assert all(len(set(run.population[gene])) > 1 for gene in genes)
    assert not any("bite" in genome for genome in run.population["genome"])
