"""Say who lives in only one of two futures."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...engine.future_tree import last_shared
from ...engine.simulation import Simulation
from ...engine.timeline import Timeline
from ...kit.capabilities import HasSpecies
from ...kit.report import Population
from ...util.text import counted
from ...util.wording import listed
from .wording import LETTERS

MOST_NAMED = 2  # on each side

SpeciesTable = Mapping[str, NDArray[Any]]


def who_lives(one: Timeline, other: Timeline, living: Sequence[Population]) -> str:
    """Compare their species or, in a world that has none, their kinds and genotypes."""
    if not all(alive := [len(each.ids) for each in living]):
        where = f"in {LETTERS[alive.index(0)]}" if any(alive) else "in either"
        return f"Nothing is alive {where}."
    if isinstance(one.world, HasSpecies):
        return _species_sentences(one, other)
    form = one.world.genome
    genomes = [Counter(each.genomes) for each in living]
    kinds = [Counter[str](), Counter[str]()]
    for side, counts in zip(kinds, genomes, strict=True):
        for genome, count in counts.items():
            side[form.label(genome)] += count
    only = [
        [(kind, count) for kind, count in side.items() if kind and kind not in rest]
        for side, rest in (kinds, kinds[::-1])
    ]
    first, second = ({form.genotype(genome) for genome in each} for each in genomes)
    common = f"{len(first & second):,}" if first & second else "none"
    genotypes = (
        f"A has {counted(len(first), 'genotype')} and B has {len(second):,}, "
        f"with {common} in common."
    )
    return " ".join([*_only_in(only), genotypes])


def shared_species(one: Timeline, other: Timeline) -> int:
    """Count the species that arose before the fork. They are the first rows of both tables.

    A later one is a species of its own future, even if the other has one with its number and name.
    """
    fork = last_shared(one.futures.journals, one.future, other.future)
    if fork is None:
        return 0
    tables = [_species_table(each.simulation) for each in (one, other)]
    born = [table["born"] for table in tables]
    before = min(int((each < fork.step).sum()) for each in born)
    most = min(int((each <= fork.step).sum()) for each in born)
    if before == most:
        return before
    # Those of the fork's own step may have arisen before its edit, or from it. If the fork cannot
    # be visited, or only by putting a saved past to the proof, their names must decide.
    if fork < one.future.first or any(each.is_seam for each in one.future.unproved):
        ours, theirs = (table["name"][before:most] for table in tables)
        return before + int(np.cumprod(ours == theirs).sum())
    return min(most, len(_species_table(one.beside(one.future, fork).simulation)["born"]))


def is_shared(one: Timeline, other: Timeline, name: str) -> bool:
    """Whether this name stands for the same species in both futures."""
    if not isinstance(one.world, HasSpecies):
        return True  # such a world's species are fixed kinds
    count = shared_species(one, other)
    names = (_species_table(each.simulation)["name"][:count] for each in (one, other))
    return any(first == second == name for first, second in zip(*names, strict=True))


def _species_table(simulation: Simulation) -> SpeciesTable:
    assert isinstance(simulation.world, HasSpecies)
    return simulation.world.species_table(simulation.state, simulation.params)


def _species_sentences(one: Timeline, other: Timeline) -> str:
    tables = [_species_table(each.simulation) for each in (one, other)]
    living = [set(np.flatnonzero(table["count"]).tolist()) for table in tables]
    if last_shared(one.futures.journals, one.future, other.future) is None:
        return (
            f"A has {len(living[0]):,} species and B has {len(living[1]):,}. They began apart, "
            "so one name may stand for two species."
        )
    shared = shared_species(one, other)
    both = {at for at in living[0] & living[1] if at < shared}
    only = [
        [(str(table["name"][at]), int(table["count"][at])) for at in sorted(side - both)]
        for table, side in zip(tables, living, strict=True)
    ]
    if not any(only):
        return f"Both have the same {f'{len(both):,} ' * (len(both) > 1)}species."
    verb = "live" if len(both) > 1 else "lives"
    sentences = [f"{f'{len(both):,}' if both else 'No'} species {verb} in both.", *_only_in(only)]
    if namesakes := sorted(dict(only[0]).keys() & dict(only[1]).keys()):
        sentences.append(f"The two called {namesakes[0]} arose separately, after the fork.")
    return " ".join(sentences)


def _commonest(counts: Sequence[tuple[str, int]]) -> list[tuple[str, int]]:
    return sorted(counts, key=lambda each: -each[1])[:MOST_NAMED]


def _only_in(sides: Sequence[Sequence[tuple[str, int]]]) -> list[str]:
    """Name the commonest of those that each side alone has, with their numbers."""
    sentences = []
    for letter, counts in zip(LETTERS, sides, strict=True):
        names = [f"{name} ({count:,})" for name, count in _commonest(counts)]
        more = [f"{len(counts) - len(names):,} more"] * (len(counts) > len(names))
        sentences += [f"Only in {letter}: {listed([*names, *more])}."] * bool(counts)
    return sentences
