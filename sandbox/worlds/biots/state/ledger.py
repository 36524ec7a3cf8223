"""Counts of each species and its deaths, for the story. They are no part of the digest."""

from typing import Annotated

import numpy as np
from msgspec import Meta
from msgspec.structs import replace

from sandbox.kit.ecosystem.endings import Headcount
from sandbox.kit.edits import Count
from sandbox.kit.world import Saved

from ..model.causes import CAUSES, FATES
from ..model.kinds import KINDS, SPECIES_COUNT
from ..space.field import Rows

COUNT_EVERY, MOST_PAGES = 250, 12

_EACH_SPECIES = Meta(min_length=SPECIES_COUNT, max_length=SPECIES_COUNT)
BySpecies = Annotated[list[Count], _EACH_SPECIES]
ByCause = Annotated[list[Count], Meta(min_length=len(CAUSES), max_length=len(CAUSES))]


class Page(Saved):
    """The field at one turn. All but `counts` are totals so far, for each species.

    Its lists are replaced and never written to, so pages can share them.
    """

    step: Count
    counts: Annotated[list[Count], Meta(min_length=len(KINDS), max_length=len(KINDS))]
    lived: BySpecies
    deaths: Annotated[list[ByCause], _EACH_SPECIES]
    killers: Annotated[list[BySpecies], _EACH_SPECIES]

    def headcount(self, species: int) -> Headcount:
        fates = zip(FATES, self.deaths[species], strict=True)
        deaths = {fate.name: count for fate, count in fates if fate.is_death}
        return Headcount(self.step, self.counts[species], self.lived[species], deaths)


class Ledger(Saved):
    now: Page
    pages: Annotated[list[Page], Meta(max_length=MOST_PAGES)] = []

    @classmethod
    def begin(cls, tally: Rows) -> "Ledger":
        deaths, killers = (
            [[0] * n for _ in range(SPECIES_COUNT)] for n in (len(CAUSES), SPECIES_COUNT)
        )
        counts = tally["counts"].tolist()
        ledger = cls(Page(int(tally["step"]), counts, [0] * SPECIES_COUNT, deaths, killers))
        ledger.turn_page()
        return ledger

    def add_turns(self, tallies: Rows, dead: Rows, lives: Rows) -> None:
        """Add some turns, and those of `dead` that died in them. `lives` holds their killers."""
        now, last = self.now, int(tallies["step"][-1])
        dead = dead[(dead["died"] >= tallies["step"][0]) & (dead["died"] <= last)]
        now.step, now.counts = last, tallies["counts"][-1].tolist()
        now.lived = (tallies["counts"][:, :SPECIES_COUNT].sum(axis=0) + now.lived).tolist()
        now.deaths = _counted(now.deaths, dead["species"], dead["cause"])
        if len(killed := dead[dead["killer"] > 0]):
            order = np.argsort(lives["id"])
            killers = order[lives["id"].searchsorted(killed["killer"], sorter=order)]
            now.killers = _counted(now.killers, killed["species"], lives["species"][killers])

    def add_edit(self, tally: Rows, species: Rows, causes: Rows) -> None:
        self.now.counts = tally["counts"].tolist()
        self.now.deaths = _counted(self.now.deaths, species, causes)

    def turn_page(self) -> None:
        earlier = [page for page in self.pages if page.step < self.now.step]
        self.pages = [*earlier, replace(self.now)][-MOST_PAGES:]


def _counted(table: list[list[int]], rows: Rows, columns: Rows) -> list[list[int]]:
    if not len(rows):
        return table
    counts = np.array(table)
    np.add.at(counts, (rows.astype(np.intp), columns.astype(np.intp)), 1)
    return list(counts.tolist())
