"""The ancestry of the living, as a save holds it."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ..engine.origin import FileStruct, Moment, Step
from ..engine.simulation import Simulation
from ..errors import SandboxError, blaming, unknown
from ..kit.ecosystem.genetics import PEDIGREE_GENERATIONS, HasGenetics
from ..kit.edits import Count, Id
from ..kit.genome import GenomeForm
from ..kit.report import NOBODY, Population
from ..kit.world import AnyWorld
from ..records.lineage import Death, Individual, Lineage
from ..util.files import MEGABYTE

MAX_FOREBEARS = 2_000  # beside founders and branch points; a rewind finds the rest again
ERAS = 48
FOREBEAR_BYTES = MEGABYTE // 4
PEDIGREE_BYTES = 16 * MEGABYTE  # of the lineage, for the recent ancestors of the living
BRIEF_BYTES = MEGABYTE // 32  # in place of each of those two, for a moment in the middle of a run
DEAD_BYTES = 128 * MEGABYTE  # a file names a genome by number, and the lineage copies it each time

T = TypeVar("T")
Numbered = Callable[[int | None], bytes]


class SavedIndividual(FileStruct, frozen=True):
    """One birth. `genome` indexes `SavedPast.genomes`; the living have theirs in the state."""

    id: Id
    born: Step
    operator: str
    parent: Id = NOBODY
    mate: Id = NOBODY
    ancestor: Id | None = None  # the nearest ancestor on record, if that is not the parent
    note: float | None = None
    genome: Count | None = None
    died: Step | None = None
    cause: str | None = None
    born_after: Count = 0  # as `Ticks.edit_groups` gives it
    died_after: Count = 0


@dataclass(frozen=True)
class Ticks:
    """Turns a tick into what a save holds, which is nearly always 0, and back again."""

    steps: Sequence[int] = ()  # of the journal's edit groups

    def edit_groups(self, step: int, tick: int) -> int:
        """Count the edit groups made by then, other than the journal's at earlier steps."""
        return max(0, tick - self.tick(step, 0))

    def tick(self, step: int, edit_groups: int) -> int:
        return step + bisect_left(self.steps, step) + edit_groups


@dataclass
class Numbering:
    """Numbers the distinct genomes, so that each is written once."""

    form: GenomeForm
    numbers: dict[bytes, int] = field(default_factory=dict)

    def __call__(self, genome: bytes) -> int:
        return self.numbers.setdefault(genome, len(self.numbers))

    @property
    def texts(self) -> list[str]:
        return [self.form.text(genome) for genome in self.numbers]


def numbered_genomes(texts: list[str], form: GenomeForm) -> Numbered:
    """Make a function that reads a genome of a save, given its number."""

    @cache
    def genome(number: int | None) -> bytes:
        text = numbered("genome", texts, number)
        with blaming(f"genomes[{number}]"):
            return form.parse(text)

    return genome


def dump_lineage(
    lineage: Lineage,
    simulation: Simulation,
    moment: Moment,
    ticks: Ticks,
    number: Numbering,
    named: Sequence[int] | None,
) -> list[SavedIndividual]:
    """List the ancestry of the living and of the `named`. With None for these, keep it brief."""
    world, population = simulation.world, simulation.population()
    ids = np.concatenate([population.ids, np.array(named or [], np.int64)])
    if isinstance(world, HasGenetics):
        room = BRIEF_BYTES if named is None else PEDIGREE_BYTES
        recent = lineage.recent_ancestors([population.ids], PEDIGREE_GENERATIONS, room)
        ids = np.concatenate([ids, recent])
    genome_size = len(population.genomes.genes) // max(1, len(population.ids)) + 1
    room = BRIEF_BYTES if named is None else FOREBEAR_BYTES
    forebears = min(MAX_FOREBEARS, room // genome_size)
    individuals = lineage.lines_to(ids, len(ids) + forebears)
    if named is not None and any(each.after_gap for each in individuals):
        ids = np.union1d(ids, _spread_ancestors(lineage, moment.step, population.ids, forebears))
        individuals = lineage.lines_to(ids, len(ids) + forebears)
    deaths = lineage.deaths([each.id for each in individuals], moment.tick)
    living = set(population.ids.tolist())

    def saved(each: Individual, death: Death | None) -> SavedIndividual:
        return SavedIndividual(
            each.id,
            each.step,
            world.operators[each.operator],
            each.parent,
            each.mate,
            each.ancestor if each.after_gap else None,
            each.note or None,
            None if each.id in living else number(each.genome),
            death.step if death else None,
            world.causes[death.cause] if death else None,
            ticks.edit_groups(each.step, each.tick),
            ticks.edit_groups(death.step, death.tick) if death else 0,
        )

    return [saved(each, deaths.get(each.id)) for each in individuals]


def _spread_ancestors(
    lineage: Lineage, step: int, living: NDArray[np.int64], most: int
) -> NDArray[np.int64]:
    """For some of the living, the first ancestor in each era, so that their whole past shows."""
    lines = lineage.lines_to(living[:: len(living) // ERAS + 1], 10 * most)
    eras = {each.id: each.step * ERAS // (step + 1) for each in lines}
    firsts = [each.id for each in lines if eras[each.id] != eras.get(each.ancestor)]
    return np.array(firsts[:most], np.int64)


def load_lineage(
    saved: list[SavedIndividual], genomes: Numbered, simulation: Simulation, ticks: Ticks
) -> Lineage:
    """Rebuild the lineage. If a hand-edited save contradicts itself, its state prevails."""
    world, population, step = simulation.world, simulation.population(), simulation.step
    for each in saved:
        if max(each.parent, each.mate, each.ancestor or NOBODY) >= each.id:
            raise SandboxError(f"the ancestors of {each.id} must have lower ids than it has")
    saved, living = [each for each in saved if each.born <= step], set(population.ids.tolist())
    lineage = Lineage()
    lineage.adopt(_individuals(saved, genomes, population, world, ticks))
    deaths = {
        each.id: Death(
            each.died,
            _code("cause", each.cause, world.causes),
            ticks.tick(each.died, each.died_after),
        )
        for each in saved
        if each.died is not None and each.cause is not None and each.id not in living
    }
    lineage.adopt_deaths(deaths)
    lineage.adopt_living(population, step)
    return lineage


def _individuals(
    saved: list[SavedIndividual],
    genomes: Numbered,
    population: Population,
    world: AnyWorld,
    ticks: Ticks,
) -> list[Individual]:
    known = dict(zip(population.ids.tolist(), population.genomes, strict=True))
    room = DEAD_BYTES
    for each in reversed(saved):
        # One that was taken out of the state by hand leaves no genome behind.
        if each.id not in known and each.genome is not None and room > 0:
            known[each.id] = genomes(each.genome)
            room -= len(known[each.id])
    return [
        Individual(
            each.id,
            each.parent,
            each.mate,
            each.born,
            each.note or 0,
            _code("operator", each.operator, world.operators),
            each.parent if each.ancestor is None else each.ancestor,
            ticks.tick(each.born, each.born_after),
            known.pop(each.id),
        )
        for each in saved
        if each.id in known
    ]


def numbered(what: str, known: list[T], number: int | None) -> T:
    if number is None or number >= len(known):
        raise SandboxError(f"there is no {what} numbered {number}")
    return known[number]


def _code(what: str, name: str, known: tuple[str, ...]) -> int:
    if name not in known:
        raise SandboxError(unknown(what, name, known))
    return known.index(name)
