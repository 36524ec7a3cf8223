"""With `true_genera`, each genus is one whole branch of the tree of life."""

from collections import defaultdict

import pytest

from sandbox.storage.sources import open_source
from sandbox.worlds.islands.model.names import unused_genus
from tests.support.runs import play

# Species split often here, and meat eaters arise within a few thousand turns.
QUICK = {"width": 1280, "height": 960, "genetics": "haploid", "map": "archipelago"}
QUICK |= {"breeding_distance": 4, "mutation_rate": 4, "survey_every": 50, "species_members": 5}


def branches(species):
    """The species on each branch: one of them, with all that split from it from some time on."""
    below = [{number} for number in range(len(species))]
    found = [set(each) for each in below]
    for number in reversed(range(len(species))):
        if (parent := species[number].parent) is not None:
            below[parent] |= below[number]
            found.append(set(below[parent]))
    return found


def genera(species):
    members = defaultdict(set)
    for number, each in enumerate(species):
        members[each.name.split()[0]].add(number)
    return list(members.values())


def evolved(seed, true_genera):
    timeline = play(open_source("islands", seed, QUICK | {"true_genera": true_genera}), 4_000)
    return list(timeline.simulation.state.species)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_each_genus_is_a_branch_and_only_the_names_differ(seed):
    usual, true = evolved(seed, False), evolved(seed, True)
    assert [(each.born, each.parent) for each in usual] == [(it.born, it.parent) for it in true]
    assert not all(each in branches(usual) for each in genera(usual))
    assert all(each in branches(true) for each in genera(true))
    assert len({each.name for each in true}) == len(true)


def test_genera_do_not_run_out():
    used = set()
    for _ in range(300):
        used.add(unused_genus("browser", 7, used))
    assert len(used) == 300
