"""What the Genetics page shows: a group's genotypes through time, beside another group's."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...engine.timeline import Timeline
from ...kit.ecosystem.genetics import HasGenetics, Locus
from ...kit.edits import Untrack
from ...kit.genome import Genomes
from ...kit.report import Population
from ...records.groups import Group, Mask, Tracked, halves_of
from ...records.loci import (
    GENOTYPES,
    Counts,
    LocusCounts,
    count_groups,
    dna_sites,
    is_diploid,
    key_of,
    named_loci,
)
from .diversity import Values, allele_counts, expected_heterozygosity, nei_fst, ratio

DNA_SAMPLE = 500  # the most members of a group whose neutral DNA is read site by site
EVERYONE_ELSE = "everyone else"
_COPIES = np.array([[alleles.count(0), alleles.count(1)] for alleles in GENOTYPES])


@dataclass(frozen=True)
class GroupCounts:
    """One group through time. Its counts are 0 where it had no members, or was not counted."""

    title: str
    genotypes: Counts  # by step, named locus and each of GENOTYPES
    heterozygous: Values  # by step: the members' heterozygosities in neutral DNA, added up

    @property
    def size(self) -> Counts:
        return np.asarray(self.genotypes.sum(axis=-1).max(axis=-1))

    @property
    def alleles(self) -> Counts:
        """The copies of each allele, by step and locus."""
        return self.genotypes @ _COPIES

    @property
    def paired_alleles(self) -> Counts:
        """The same, among those with two copies. At a sex-linked locus, they are the females."""
        return self.genotypes[..., :3] @ _COPIES[:3]

    @property
    def dna_heterozygosity(self) -> Values:
        return ratio(self.heterozygous, self.size)


class NeutralDna(NamedTuple):
    """What needs the frequency at each site of neutral DNA. It is known only for the present."""

    sites: int
    expected: float  # the group's heterozygosity
    fst: float  # between the pair
    is_group_sampled: bool
    is_pair_sampled: bool


@dataclass(frozen=True)
class GeneticSurvey:
    group: Group | None  # None is everyone
    loci: tuple[Locus, ...]
    has_sexes: bool
    species_count: int  # among the group's living members
    steps: Counts  # of the censuses, and then the present
    counts: GroupCounts
    pair: tuple[GroupCounts, GroupCounts]  # what F_ST compares
    dna: NeutralDna
    uncounted: tuple[Group, ...]  # those of the groups whose past is not recorded
    living: Population
    halves: tuple[Group, ...]  # north and south
    last: int  # the furthest step reached


def genetic_survey(
    timeline: Timeline, group: Group | None = None, other: Group | None = None
) -> GeneticSurvey | None:
    """Follow a group through a diploid run, or return None for any other run.

    F_ST compares `group` with `other`. If only one of them is given, it is compared with everyone
    else, and if neither is, the north of the map is compared with the south.
    """
    world, run = timeline.world, timeline.simulation
    if not (isinstance(world, HasGenetics) and is_diploid(run)):
        return None
    compared = [each for each in dict.fromkeys((group, other)) if each] or list(halves_of(run))
    groups, living = list(dict.fromkeys([None, *compared])), run.population()
    now = count_groups(timeline.step, groups, living, run)
    past = [each for each in timeline.run_log.loci.censuses if each.step < timeline.step]
    counts = {each: _followed(timeline, each, past, now, at) for at, each in enumerate(groups)}
    members = {each: each.holds(living, run) for each in compared}
    pair, masks = [counts[each] for each in compared], list(members.values())
    if len(pair) == 1:
        everyone, [one] = counts[None], pair
        rest = everyone.genotypes - one.genotypes, everyone.heterozygous - one.heterozygous
        pair.append(GroupCounts(EVERYONE_ELSE, *rest))
        masks.append(~masks[0])
    own = members[group] if group else np.ones(len(living.ids), np.bool_)
    return GeneticSurvey(
        group,
        tuple(named_loci(run)),
        world.has_sexes(run.params),
        len(np.unique(living.columns["species"][own])) if "species" in living.columns else 0,
        np.array([each.step for each in (*past, now)]),
        counts[group],
        (pair[0], pair[1]),
        _neutral_dna(world, living.genomes, own, masks),
        tuple(each for each in compared if key_of(each, run) is None),
        living,
        halves_of(run),
        timeline.end.step,
    )


def _followed(
    timeline: Timeline, group: Group | None, past: Sequence[LocusCounts], now: LocusCounts, row: int
) -> GroupCounts:
    """Gather a group's row from each census. `row` is its place in `now`."""
    key, since = now.groups[row], _last_untracked(timeline, group)
    loci = named_loci(timeline.simulation)
    genotypes = np.zeros((len(past) + 1, len(loci), len(GENOTYPES)), np.int64)
    heterozygous = np.zeros(len(past) + 1)
    found = [
        (at, each, each.groups.index(key))
        for at, each in enumerate(past)
        if key in each.groups and each.step > since
    ]
    for at, census, its_row in (*found, (len(past), now, row)):
        heterozygous[at] = census.heterozygous[its_row]
        for place, locus in enumerate(loci):
            if locus.name in census.genotypes:
                genotypes[at, place] = census.genotypes[locus.name][its_row]
    title = group.title if group else "All"
    return GroupCounts(title, genotypes, heterozygous / dna_sites(timeline.world).sum())


def _last_untracked(timeline: Timeline, group: Group | None) -> int:
    """Find the step up to which a tracked group's name belonged to another group, or else -1."""
    if not isinstance(group, Tracked):
        return -1
    made = (*timeline.origin.schedule, *timeline.journal[: timeline.moment.edit_groups])
    ended = [each.step for each in made if Untrack(group.name) in each.edits]
    return max((step for step in ended if 0 < step <= timeline.step), default=-1)


def _neutral_dna(
    world: HasGenetics[Any], genomes: Genomes, own: Mask, pair: Sequence[Mask]
) -> NeutralDna:
    is_dna = dna_sites(world)

    def counted(members: Mask) -> NDArray[np.int64]:
        rows = np.flatnonzero(members)
        if not (size := min(len(rows), DNA_SAMPLE)):
            return np.zeros((is_dna.sum(), 2), np.int64)
        sample = Genomes.of(genomes[at] for at in rows[np.arange(size) * len(rows) // size])
        return np.asarray(allele_counts(world.alleles_at_sites(sample))[is_dna])

    one, other = map(counted, pair)
    return NeutralDna(
        int(is_dna.sum()),
        float(expected_heterozygosity(one if own is pair[0] else counted(own)).mean()),
        float(nei_fst(one, other)),
        bool(own.sum() > DNA_SAMPLE),
        any(each.sum() > DNA_SAMPLE for each in pair),
    )
