"""The record of births and deaths, linked by first parent and kept within a memory budget."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ..kit.report import BIRTH, DEATH, FOUNDER, NOBODY, Population, Report
from ..util.files import MEGABYTE
from ..util.growable_array import GrowableArray

BUDGET = 64 * MEGABYTE
RECENT_DEAD = 5_000  # never pruned, so that they can be looked up and their eggs can hatch

# `ancestor` is the parent, or the nearest ancestor on record once a chain has been collapsed.
_LINK = np.dtype([("ancestor", "i8"), ("tick", "i8"), ("start", "i8"), ("length", "i8")])


@dataclass(frozen=True)
class Individual:
    """One birth. `operator` and `cause` are indices into the world's `operators` and `causes`."""

    id: int
    parent: int
    mate: int
    step: int
    note: float
    operator: int
    ancestor: int
    tick: int
    genome: bytes

    @property
    def after_gap(self) -> bool:
        """Whether ancestors between it and `ancestor` have been forgotten."""
        return self.ancestor != self.parent


@dataclass(frozen=True)
class Death:
    step: int
    cause: int
    tick: int = field(default=0, compare=False)


@dataclass(frozen=True)
class LineageArrays:
    """Part of the record as arrays, in order of id. A root's `ancestor` is no id of these."""

    births: NDArray[np.void]  # of dtype BIRTH
    ancestors: NDArray[np.int64]


class Lineage:
    """Births and deaths, each with its tick, so that a rewound run can hide the later ones."""

    def __init__(self, budget: int = BUDGET) -> None:
        self.budget = budget
        self.whole = True  # nothing has been forgotten, so a replay has nothing to add
        self._limit = budget
        self._births, self._links = (
            GrowableArray(np.empty(0, BIRTH)),
            GrowableArray(np.empty(0, _LINK)),
        )
        self._genes = GrowableArray(np.empty(0, np.uint8))
        self._deaths, self._death_ticks = (
            GrowableArray(np.empty(0, DEATH)),
            GrowableArray(np.empty(0, np.int64)),
        )
        self._in_order = 0  # rows past these were added by a replay, and may belong earlier

    def __len__(self) -> int:
        return len(self._births)

    @property
    def arrays(self) -> tuple[GrowableArray, ...]:
        return self._births, self._links, self._genes, self._deaths, self._death_ticks

    @property
    def size(self) -> int:
        return sum(array.rows.nbytes for array in self.arrays)

    @property
    def full(self) -> bool:
        return self.size > self._limit

    # Recording

    def add(self, report: Report, edit_groups: int) -> None:
        """Record a report that was made after that many edit groups."""
        if len(report.deaths):
            self._deaths.append(report.deaths)
            self._death_ticks.append(report.deaths["step"] + edit_groups)
        births, genomes = report.births, report.genomes
        if not len(births):
            return
        known = self._births.rows["id"][: self._in_order]
        follows = not len(known) or births["id"][0] > known[-1]
        if not follows:
            missing = indices_of(known, births["id"]) < 0
            births, genomes = births[missing], genomes.select(missing)
        links = self._links.extend(len(births))
        links["ancestor"], links["tick"] = births["parent"], births["step"] + edit_groups
        links["start"], links["length"] = len(self._genes) + genomes.starts, genomes.lengths
        if follows and self._in_order == len(self):
            self._in_order += len(births)
        self._births.append(births)
        self._genes.append(genomes.genes)

    def adopt(self, individuals: Iterable[Individual]) -> None:
        """Record individuals whose own births were not seen."""
        self.whole = False
        genes, births, links = bytearray(), [], []
        for each in individuals:
            births.append((each.id, each.parent, each.mate, each.step, each.note, each.operator))
            start = len(self._genes) + len(genes)
            links.append((each.ancestor, each.tick, start, len(each.genome)))
            genes += each.genome
        self._births.append(np.array(births, BIRTH))
        self._links.append(np.array(links, _LINK))
        self._genes.append(np.frombuffer(genes, np.uint8))

    def adopt_deaths(self, deaths: dict[int, Death]) -> None:
        """Record deaths that were not seen, each by the id of its individual."""
        self._deaths.append(np.array([(id, it.step, it.cause) for id, it in deaths.items()], DEATH))
        self._death_ticks.append(np.array([each.tick for each in deaths.values()], np.int64))

    def merge(self, other: "Lineage") -> None:
        """Add what another record of the same run holds."""
        self.whole = False
        links = other._links.rows.copy()
        links["start"] += len(self._genes)
        self._births.append(other._births.rows)
        self._links.append(links)
        self._genes.append(other._genes.rows)
        new = ~np.isin(other._deaths.rows["id"], self._deaths.rows["id"])
        self._deaths.append(other._deaths.rows[new])
        self._death_ticks.append(other._death_ticks.rows[new])

    def adopt_living(self, population: Population, step: int) -> None:
        """Record as founders those of the living that are not on record."""
        self._settle()
        missing = indices_of(self._births.rows["id"], population.ids) < 0
        if missing.any():
            ids, genomes = population.ids[missing].tolist(), population.genomes.select(missing)
            self.adopt(
                Individual(id, NOBODY, NOBODY, step, 0, FOUNDER, NOBODY, step, genome)
                for id, genome in zip(ids, genomes, strict=True)
            )

    def cut(self, tick: int) -> None:
        """Forget all that came after `tick`."""
        self._settle()
        self._keep(np.flatnonzero(self._links.rows["tick"] <= tick))
        self._keep_deaths(np.flatnonzero(self._death_ticks.rows <= tick))

    def prune(self, pinned: Iterable[NDArray[np.int64]]) -> None:
        """Forget the lines that lead to none of `pinned`, then the oldest unbranched chains."""
        recent = self._deaths.rows["id"][-RECENT_DEAD:]
        genome_size = len(self._genes) // max(1, len(self)) + 1
        recent = recent[-(self.budget // 8 // genome_size + 1) :]
        kept, ancestors = self._lines_to(np.concatenate([recent, *pinned]), self.budget // 4)
        self._keep(kept)
        self._links.rows["ancestor"] = ancestors
        dead = self._deaths.rows["id"]
        relevant = np.flatnonzero(np.isin(dead, self._births.rows["id"]))
        self._keep_deaths(np.sort(relevant[np.unique(dead[relevant], return_index=True)[1]]))
        self.whole = False
        self._limit = max(self.budget, 2 * self.size)

    # Queries

    def find(self, id: int) -> Individual | None:
        self._settle()
        ids = self._births.rows["id"]
        index = int(ids.searchsorted(id))
        if index == len(ids) or ids[index] != id:
            return None
        ancestor, tick, start, length = self._links.rows[index].tolist()
        return self._individual(self._births.rows[index].tolist(), ancestor, tick, start, length)

    def ancestry(self, id: int, most: int = 5_000) -> list[Individual]:
        """List the line from its founder to `id`, or []. Past `most`, the oldest become a gap."""
        return self.lines_to(np.array([id]), most=most)

    def lines_to(self, ids: NDArray[np.int64], most: int) -> list[Individual]:
        """Return `ids` with their founders, branch points and latest other ancestors."""
        row_size = self.size // max(1, len(self))
        kept, ancestors = self._lines_to(ids, most * row_size)
        births, links = self._births.rows[kept].tolist(), self._links.rows[kept].tolist()
        return [
            self._individual(birth, ancestor, *link[1:])
            for birth, ancestor, link in zip(births, ancestors.tolist(), links, strict=True)
        ]

    def family(self, ids: NDArray[np.int64]) -> LineageArrays:
        """The tree of `ids`: themselves, their founders, and the ancestors where lines branch."""
        kept, ancestors = self._lines_to(ids, 0)
        return LineageArrays(self._births.rows[kept], ancestors)

    def recent_ancestors(
        self, groups: Iterable[NDArray[np.int64]], generations: int, size: int
    ) -> NDArray[np.int64]:
        """Find some generations of ancestors by both parents, as many as fit in `size` bytes.

        Earlier groups come first, and within each the nearer generations and then the younger
        ancestors. A member of the same group or an earlier one is left out.
        """
        self._settle()
        births, ids = self._births.rows, self._births.rows["id"].copy()
        room = size * len(self) // max(1, self.size)
        seen, found = np.zeros(len(self), np.bool_), [np.empty(0, np.intp)]

        def rows_of(wanted: NDArray[np.int64]) -> NDArray[np.intp]:
            rows = indices_of(ids, np.unique(wanted))
            return rows[rows >= 0]

        for group in groups:
            rows = rows_of(group)
            seen[rows] = True
            for _ in range(generations):
                rows = rows_of(np.concatenate([births["parent"][rows], births["mate"][rows]]))
                found.append(rows[~seen[rows]][::-1][:room])
                seen[rows] = True
                room -= len(found[-1])
            if not room:
                break
        return ids[np.concatenate(found)]

    def children(self, id: int, tick: int) -> list[int]:
        """Find the individuals on record up to `tick` that have `id` as either parent."""
        self._settle()
        later = int(self._births.rows["id"].searchsorted(id))
        births, ticks = self._births.rows[later:], self._links.rows["tick"][later:]
        theirs = (births["parent"] == id) | (births["mate"] == id)
        return [] if id == NOBODY else births["id"][theirs & (ticks <= tick)].tolist()

    def births(self, ids: NDArray[np.int64]) -> NDArray[np.void]:
        """The birth of each of `ids`. One that is not on record is a founder of step 0."""
        self._settle()
        births, found = np.zeros(len(ids), BIRTH), indices_of(self._births.rows["id"], ids)
        births["id"] = ids
        births[found >= 0] = self._births.rows[found[found >= 0]]
        return births

    def deaths(self, ids: Sequence[int], tick: int) -> dict[int, Death]:
        """The deaths among `ids` up to `tick`."""
        deaths = self._deaths.rows
        theirs = np.isin(deaths["id"], ids) & (self._death_ticks.rows <= tick)
        rows = zip(deaths[theirs].tolist(), self._death_ticks.rows[theirs].tolist(), strict=True)
        return {id: Death(step, cause, at) for (id, step, cause), at in rows}

    def _individual(
        self, birth: tuple[int, int, int, int, float, int], ancestor: int, *link: int
    ) -> Individual:
        tick, start, length = link
        genome = self._genes.rows[start : start + length].tobytes()
        return Individual(*birth, ancestor, tick, genome)

    def _lines_to(
        self, ids: NDArray[np.int64], size: int
    ) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
        """The rows to keep for `ids` in about `size` bytes, and the nearest kept ancestors."""
        self._settle()
        births = self._births.rows
        pinned = np.zeros(len(births), np.bool_)
        found = indices_of(births["id"], np.unique(ids))
        pinned[found[found >= 0]] = True
        most = size * len(births) // max(1, self.size)
        from .lineage_kernels import prune  # late, since a plain Python world needs no numba yet

        kept, ancestors = prune(births, self._links.rows, pinned, most)
        return np.flatnonzero(kept), ancestors[kept]

    def _settle(self) -> None:
        if self._in_order < len(self):
            # Of two records of one birth, the better has the nearer ancestor, whose id is higher.
            ids = self._births.rows["id"]
            order = np.lexsort((-self._links.rows["ancestor"], ids))
            self._keep(order[np.diff(ids[order], prepend=-1) > 0])

    def _keep(self, indices: NDArray[np.intp]) -> None:
        from .lineage_kernels import gather

        links = self._links.rows[indices]
        self._genes = GrowableArray(gather(self._genes.rows, links))
        self._births, self._links = GrowableArray(self._births.rows[indices]), GrowableArray(links)
        self._in_order = len(indices)

    def _keep_deaths(self, indices: NDArray[np.intp]) -> None:
        self._deaths = GrowableArray(self._deaths.rows[indices])
        self._death_ticks = GrowableArray(self._death_ticks.rows[indices])


def indices_of(ids: NDArray[np.int64], wanted: NDArray[np.int64]) -> NDArray[np.intp]:
    """The index of each of `wanted` in the sorted `ids`, or −1."""
    if not len(ids):
        return np.full(len(wanted), -1)
    # Ids often run on with no gap, and then they need no search.
    indices = np.clip(wanted - ids[0], 0, len(ids) - 1)
    if not np.array_equal(ids[indices], np.clip(wanted, ids[0], ids[-1])):
        indices = np.minimum(ids.searchsorted(wanted), len(ids) - 1)
    return np.where(ids[indices] == wanted, indices, -1)
