"""Exact counts of the genotypes at each named locus, for each group, at each census."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..kit.ecosystem.genetics import FEMALE, MALE, HasGenetics, Locus
from ..kit.report import Population
from .groups import Genotype, Group, Present, Region, Species, Tracked, halves_of, region_of

MAX_CENSUSES = 129
MAX_ROWS = 50_000  # each is a group at a census: 200 bytes of memory, and about 80 of a save
EVERYONE = "all"
# The alleles of each genotype that is counted. The last two are a male's, at a sex-linked locus.
GENOTYPES = ((0, 0), (0, 1), (1, 1), (0,), (1,))
SEXES = (Genotype("sex", FEMALE), Genotype("sex", MALE))

Counts = NDArray[np.int64]


@dataclass(frozen=True)
class LocusCounts:
    """What one census found. Each array has a row for each of `groups`."""

    step: int
    groups: tuple[str, ...]  # as `key_of` names them
    genotypes: Mapping[str, Counts]  # by locus, with a column for each of GENOTYPES
    heterozygous: Counts  # the sites of neutral DNA at which a member's copies differ, added up


@dataclass
class LocusRecord:
    """A diploid run's censuses, in order. They thin out as the run grows, to fit the budget."""

    censuses: list[LocusCounts] = field(default_factory=list)

    def add(self, counts: LocusCounts) -> None:
        kept = [*(each for each in self.censuses if each.step < counts.step), counts]
        every = 1
        while len(kept) > 2 and (
            len(kept) > MAX_CENSUSES or sum(len(each.groups) for each in kept) > MAX_ROWS
        ):
            every *= 2
            kept[1:-1] = [each for each in kept[1:-1] if each.step % every == 0]
        self.censuses = kept

    def cut(self, step: int) -> None:
        """Forget all that came after `step`."""
        self.censuses = [each for each in self.censuses if each.step <= step]


def is_diploid(run: Present) -> bool:
    return isinstance(run.world, HasGenetics) and run.world.is_diploid(run.params)


def named_loci(run: Present) -> list[Locus]:
    return run.world.named_loci(run.params) if isinstance(run.world, HasGenetics) else []


def dna_sites(world: object) -> NDArray[np.bool_]:
    """Say which of a world's sites are neutral DNA."""
    assert isinstance(world, HasGenetics)
    return np.array([site.kind == "dna" for site in world.sites])


def key_of(group: Group | None, run: Present) -> str | None:
    """Name a group's row in a census, or return None for a kind of group that is not counted."""
    match group:
        case None:
            return EVERYONE
        case Species(name=name):
            return _species_keys([name], run)[0]
        case Region():
            return f"region {group.name_in(run)}"
        case Tracked(name=name):
            return f"tracked {name}"
    return next((each.title for each in (*halves_of(run), *SEXES) if each == group), None)


def take_census(step: int, living: Population, run: Present) -> LocusCounts:
    """Count everyone, and each region, species, tracked group, half of the map and sex."""
    keys, members = list[str](), list[tuple[NDArray[Any], NDArray[Any]]]()
    for column in filter(None, (region_of(run.world), "species")):
        names, which = np.unique(living.columns[column], return_inverse=True)
        members.append((np.arange(len(which)), len(keys) + which))
        is_species = column == "species"
        keys += _species_keys(names, run) if is_species else [f"region {each}" for each in names]
    for group in (None, *halves_of(run), *SEXES, *map(Tracked, run.tracks)):
        rows = _rows_of(group, living, run)
        if len(rows) or not isinstance(group, Genotype):
            members.append((rows, np.full(len(rows), len(keys))))
            keys.append(str(key_of(group, run)))
    return _counted(step, keys, members, living, run)


def count_groups(
    step: int, groups: Sequence[Group | None], living: Population, run: Present
) -> LocusCounts:
    """Count groups of any kind among the living. None stands for everyone."""
    chosen = [_rows_of(group, living, run) for group in groups]
    members = [(rows, np.full(len(rows), at)) for at, rows in enumerate(chosen)]
    return _counted(step, [key_of(each, run) or "" for each in groups], members, living, run)


def _rows_of(group: Group | None, living: Population, run: Present) -> NDArray[np.intp]:
    return np.flatnonzero(group.holds(living, run)) if group else np.arange(len(living.ids))


def _species_keys(names: Iterable[str], run: Present) -> list[str]:
    """Key species by number, because a species can be renamed."""
    world: Any = run.world
    numbers = {name: at for at, name in enumerate(world.species_colours(run.state, run.params))}
    return [f"species {numbers.get(name)}" for name in names]


def _counted(
    step: int,
    keys: Sequence[str],
    members: Sequence[tuple[NDArray[Any], NDArray[Any]]],
    living: Population,
    run: Present,
) -> LocusCounts:
    """Add up the groups. `members` pairs rows of `living` with the groups that they count in."""
    rows, groups = (np.concatenate(each) for each in zip(*members, strict=True))
    width, genotypes = len(GENOTYPES), {}
    for locus in named_loci(run):
        column, codes = living.columns[locus.name], np.zeros(len(living.ids), np.intp)
        for code, alleles in enumerate(GENOTYPES[1:], 1):
            codes[column == locus.genotype(alleles)] = code
        counts = np.bincount(groups * width + codes[rows], minlength=len(keys) * width)
        genotypes[locus.name] = counts.reshape(-1, width)
    sites = np.rint(living.columns["heterozygosity"] * dna_sites(run.world).sum())
    heterozygous = np.bincount(groups, sites[rows], len(keys)).astype(np.int64)
    return LocusCounts(step, tuple(keys), genotypes, heterozygous)
