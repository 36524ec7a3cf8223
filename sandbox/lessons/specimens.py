"""Collect a specimen of each species in a pupil's run, for a lesson on family trees.

The specimens have letters in an order of that run's own, so a letter says nothing of descent.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from string import ascii_uppercase
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..engine.lesson import Lesson
from ..engine.lesson_crosses import seed_for
from ..engine.lesson_specimens import Specimens, Trait
from ..engine.simulation import Simulation
from ..kit.ecosystem.field_guide import HasFieldGuide, SpeciesSummary, ancestry, start_of
from ..kit.ecosystem.genetics import MOTHER, HasGenetics
from ..kit.genome import Genomes
from ..kit.report import Population
from ..records.loci import dna_sites
from .cladograms import Distances, Tree, nearest_first, nearest_to
from .readings import PupilsRuns
from .tasks import read_step
from .work import Seen, Work

FEWEST = 3  # species, since any two have the same tree


@dataclass(frozen=True)
class Specimen:
    """One living creature, which looks as most of its species do."""

    letter: str
    id: int
    species: str
    genome: str
    traits: tuple[str, ...]  # a word for each of the lesson's traits
    is_unusual: tuple[bool, ...]  # whether each is the high form, or that of the unusual allele


@dataclass(frozen=True)
class Collection:
    """The specimens in order of letter, with what differs between each two. A has a sister."""

    specimens: tuple[Specimen, ...]
    step: int
    sites: int  # of neutral DNA
    dna: Distances  # how many of those differ, in the copy that each had from its mother
    ages: Distances  # the steps since their species split

    @property
    def letters(self) -> list[str]:
        return [each.letter for each in self.specimens]

    @property
    def traits(self) -> Distances:
        """How many of the lesson's traits differ."""
        return {
            (one.letter, other.letter): sum(map(str.__ne__, one.traits, other.traits))
            for one, other in product(self.specimens, repeat=2)
        }

    @property
    def sisters(self) -> list[str]:
        """The closest relative of A. There are several only if they split off together."""
        return nearest_to("A", self.ages)

    @property
    def true_trees(self) -> list[Tree]:
        """The true tree. There are several only if three lines split at the same time."""
        return nearest_first(self.letters, self.ages)


def unanswered(lesson: Lesson, work: Work) -> list[int]:
    """The steps whose answers must be checked before the history of the species can be shown."""
    steps = enumerate(lesson.steps, 1)
    return [at for at, step in steps if step.asks_of_specimens and at not in work.final]


def run_asked_about(lesson: Lesson, work: Work) -> Seen | None:
    """The run of the first checked answer about specimens. All the others are about it too."""
    steps = enumerate(lesson.steps, 1)
    checked = (at for at, step in steps if step.asks_of_specimens and at in work.final)
    return work.seen.get(next(checked, 0))


def specimens_at(runs: PupilsRuns, number: int) -> tuple[bool, Collection | None]:
    """Say whether a pupil has made the run that a step is about, and collect its specimens."""
    last, wanted = read_step(runs.lesson, number, None, is_prediction=False), runs.lesson.specimens
    if not (last and wanted and (simulation := runs.simulation_after(last))):
        return False, None
    return True, collect(simulation, wanted)


def collect(simulation: Simulation, wanted: Specimens) -> Collection | None:
    """Take the commonest species that share an ancestor, or return None if there are too few."""
    world: Any = simulation.world
    if not (isinstance(world, HasFieldGuide) and isinstance(world, HasGenetics)):
        return None
    species = world.species_summaries(simulation.state, simulation.params)
    numbers = _commonest_kin(species)[: wanted.count]
    if len(numbers) < FEWEST or not world.is_diploid(simulation.params):
        return None
    ages = {
        (one, other): simulation.step - _split(species, one, other, simulation.step)
        for one, other in product(numbers, repeat=2)
    }
    numbers.sort(key=lambda each: seed_for(simulation.seed, "specimen", each))
    numbers.insert(0, numbers.pop(_first_with_a_sister(numbers, ages)))

    living, letters = simulation.population(), ascii_uppercase[: len(numbers)]
    words = [_words(trait, living, world) for trait in wanted.traits]
    unusual = [_unusual_word(trait, world) for trait in wanted.traits]
    rows = [_typical(living.columns["species"] == species[at].name, words) for at in numbers]
    specimens = tuple(
        Specimen(
            letter,
            int(living.ids[row]),
            species[number].name,
            simulation.world.genome.text(living.genomes[row]),
            tuple(str(each[row]) for each in words),
            tuple(each[row] == word for each, word in zip(words, unusual, strict=True)),
        )
        for letter, number, row in zip(letters, numbers, rows, strict=True)
    )
    is_dna = dna_sites(world)
    dna = world.alleles_at_sites(Genomes.of(living.genomes[at] for at in rows))[:, MOTHER, is_dna]
    pairs = [*product(range(len(numbers)), repeat=2)]
    return Collection(
        specimens,
        simulation.step,
        int(is_dna.sum()),
        {(letters[a], letters[b]): int((dna[a] != dna[b]).sum()) for a, b in pairs},
        {(letters[a], letters[b]): ages[numbers[a], numbers[b]] for a, b in pairs},
    )


def _commonest_kin(species: Sequence[SpeciesSummary]) -> list[int]:
    """List the living species of the family that has most of them, the commonest first."""
    lines = [ancestry(species, at) for at, each in enumerate(species) if each.members]
    # A species that was designed has a parent if it can breed with one, which is no descent.
    roots = {it[0]: it[-1] for it in lines if not any(species[at].designed for at in it[:-1])}
    largest = [root for root, _ in Counter(roots.values()).most_common(1)]
    kin = (at for at, root in roots.items() if root in largest)
    return sorted(kin, key=lambda at: -species[at].members)


def _split(species: Sequence[SpeciesSummary], one: int, other: int, now: int) -> int:
    """Find the step at which the lines of two species parted."""
    apart = set(ancestry(species, one)) ^ set(ancestry(species, other))
    return min((start_of(species, each) for each in apart), default=now)


def _first_with_a_sister(numbers: list[int], ages: dict[tuple[int, int], int]) -> int:
    """Find the place of the first species whose closest relative is one species, and no group."""
    for place, own in enumerate(numbers):
        gaps = [ages[own, other] for other in numbers if other != own]
        if gaps.count(min(gaps)) == 1:
            return place
    return 0


def _words(trait: Trait, living: Population, world: HasGenetics[Any]) -> NDArray[np.str_]:
    """Describe one trait of each of the living."""
    column = living.columns.get(trait.gene)
    if column is None:  # the gene is switched off in this run
        return np.full(len(living.ids), "")
    if trait.words:
        return np.where(column.astype(float) >= trait.above, trait.words[1], trait.words[0])
    locus = next(each for each in world.loci if each.name == trait.gene)
    return np.array([locus.phenotype(each) for each in column.tolist()])


def _unusual_word(trait: Trait, world: HasGenetics[Any]) -> str:
    if trait.words:
        return trait.words[1]
    return next(
        each.phenotypes[2 - 2 * each.usual] for each in world.loci if each.name == trait.gene
    )


def _typical(is_member: NDArray[np.bool_], words: Sequence[NDArray[np.str_]]) -> int:
    """Find the row of the member that has most of the commonest traits of its species."""
    rows = np.flatnonzero(is_member)
    usual = [each[rows] == Counter(each[rows].tolist()).most_common(1)[0][0] for each in words]
    return int(rows[np.sum(usual, axis=0).argmax()])
