"""What the studies of genetics measure in one moment of an Islands run."""

from contextlib import suppress
from itertools import combinations

import numpy as np

from sandbox import SandboxError
from sandbox.kit.params import override
from sandbox.worlds.islands.world import WORLD

PARENTS, BROOD = 200, 10
_DNA = [at for at, site in enumerate(WORLD.sites) if site.kind == "dna"]


def dna_of(population):
    """Return the neutral DNA, by creature, copy and site."""
    return WORLD.alleles_at_sites(population.genomes)[..., _DNA]


def stillborn_in_the_world(metrics):
    """Give the shares of selfed and of mated young that have been stillborn since turn 0."""
    mated, lost = metrics["sexual_births"], metrics["sexual_stillbirths"]
    selfed, selfed_lost = metrics["births"] - mated, metrics["stillbirths"] - lost
    return selfed_lost / max(selfed + selfed_lost, 1), lost / max(mated + lost, 1)


def stillborn_in_crosses(simulation):
    """Self some of the living, and cross the same ones with random members of their species."""
    living, rng = simulation.population(), np.random.default_rng(simulation.seed)
    params, species = override(simulation.params, {"mutation": False}), living.columns["species"]
    lost = []
    for seed, one in enumerate(rng.choice(len(species), PARENTS).tolist()):
        other = rng.choice(np.flatnonzero(species == species[one]))
        mother, father = (WORLD.genome.text(living.genomes[at]) for at in (one, other))
        with suppress(SandboxError):  # two members of a species may be too unlike to breed
            if other != one:
                mates = mother, father
                lost.append([WORLD.cross(params, mother, m, BROOD, seed).stillborn for m in mates])
    stillborn = np.sum(lost, axis=0)
    return (stillborn / (stillborn + BROOD * len(lost))).tolist()


def species_apart(run, least):
    """For each two species of `least` members, give the turns since they parted and their distance.

    The distance is the chance that a copy from each differs at a site of neutral DNA.
    """
    living, table = run._timeline.simulation.population(), run.species
    origins = dict(
        zip(table["name"], zip(table["parent"], table["born"], strict=True), strict=True)
    )

    def leavings(name):
        """Say when a species' line left each of its ancestors."""
        left, step = {}, run.step
        while name:
            left[name] = step
            name, step = origins[name]
        return left

    dna, species = dna_of(living), living.columns["species"]
    names, counts = np.unique(species, return_counts=True)
    shares = {name: dna[species == name].mean(axis=(0, 1)) for name in names[counts >= least]}
    found = []
    for (one, p), (other, q) in combinations(shares.items(), 2):
        first, second = leavings(one), leavings(other)
        parted = next((min(first[each], second[each]) for each in first if each in second), 0)
        found.append((run.step - int(parted), float((p * (1 - q) + q * (1 - p)).mean())))
    return found
