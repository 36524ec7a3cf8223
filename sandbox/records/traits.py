"""Samples of the living and of the dead, with their traits, species and places.

Each row has a `weight`: how many individuals it stands for. `species` is a number, which lasts
when a species is renamed.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..kit.report import SHARED_CAUSES, Population, Report
from ..kit.traits import Columns, HasTraits, ReportWithDead
from ..kit.world import AnyWorld
from .groups import region_of, track_column
from .history import spacing
from .tracking import TrackedGroup

MAX_SAMPLES = 64
SAMPLE = 250  # about this many of a larger population, and more for its rare species
FIRST_SAMPLE = 2_000  # the founders are compared with every later moment, so more of them are kept
LEAST_OF_A_SPECIES = 16
RECENT_DEATHS, OLDER_DEATHS = 2_000, 4_000  # all the recent are kept, and a sample of the older
MAX_PARTS = 100
_EDIT_GROUPS = "edit groups"  # the column of how many had been made when each died


def length(table: Columns) -> int:
    return len(table.get("id", ()))


def where(table: Columns, rows: NDArray[Any]) -> Columns:
    return {name: column[rows] for name, column in table.items()}


def until(table: Columns, step: int) -> Columns:
    return where(table, table["step"] <= step) if length(table) else {}


def joined(tables: Sequence[Columns]) -> Columns:
    """Join tables end to end. A column that one of them lacks is NaN or "" in its rows."""
    tables = [table for table in tables if length(table)]

    def column(table: Columns, name: str) -> NDArray[Any]:
        if name in table:
            return table[name]
        return np.full(length(table), "" if kinds[name] in "UO" else np.float32("nan"))

    kinds = {name: each.dtype.kind for table in tables for name, each in table.items()}
    return {name: np.concatenate([column(table, name) for table in tables]) for name in kinds}


class TraitRecord:
    """A run's samples. Its tables are replaced and never written to, so they can be shared."""

    def __init__(self, living: Columns | None = None, dead: Columns | None = None) -> None:
        self.living = living or {}  # in order of step
        self._dead = [dead or {}]
        self._new_deaths = 0

    @property
    def dead(self) -> Columns:
        """A sample of the deaths, without removals by hand.

        It is the same however the run's steps were divided into calls.
        """
        return _thinned(joined(self._dead))

    def dead_by(self, step: int, edit_groups: int) -> Columns:
        """The deaths up to a moment. An edit that is made later in that step has killed nobody."""
        dead = self.dead_until(step, edit_groups)
        return {name: column for name, column in dead.items() if name != _EDIT_GROUPS}

    def dead_until(self, step: int, edit_groups: int) -> Columns:
        """As `dead_by`, with the column that lets a later rewind do the same."""
        dead = until(self.dead, step)
        return where(dead, ~_is_later(dead, edit_groups))

    def sample(
        self,
        world: AnyWorld,
        step: int,
        living: Population,
        tracks: Mapping[str, TrackedGroup],
        species: Iterable[str],
    ) -> None:
        """Sample the living, at the start and at each census. Samples thin out as a run grows."""
        if not isinstance(world, HasTraits) or not len(living.ids):
            return
        first = world.census_every
        every = first * spacing(-(-step // first), MAX_SAMPLES)
        earlier = self.living
        if length(earlier):
            if step % every:
                return
            steps = earlier["step"]
            earlier = where(earlier, (steps < step) & ((steps % every == 0) | (steps == steps[0])))
        rows, weights = _stratified(living.columns["species"], SAMPLE if step else FIRST_SAMPLE)
        ids = living.ids[rows]
        taken = {"id": ids, "step": np.full(len(ids), step), "weight": weights}
        numbers = {name: number for number, name in enumerate(species)}
        names = living.columns["species"][rows].tolist()
        taken["species"] = np.array([numbers[name] for name in names], np.float32)
        region = region_of(world)
        for name in (region, "x", "y", *(trait.name for trait in world.traits)):
            if name in living.columns:
                column = living.columns[name][rows]
                taken[name] = column if name == region else np.floor(column).astype(np.float32)
        for name, track in tracks.items():
            taken[track_column(name)] = np.isin(ids, list(track.members)).astype(np.float32)
        table = joined([earlier, taken])
        untracked = {name for name in table if name.startswith(track_column(""))} - set(taken)
        self.living = {name: column for name, column in table.items() if name not in untracked}

    def add_deaths(self, report: Report, edit_groups: int = 0) -> None:
        if not isinstance(report, ReportWithDead) or not length(report.dead):
            return
        dead = where(report.dead, report.dead["cause"] >= len(SHARED_CAUSES))
        count = length(dead)
        made = np.full(count, edit_groups, np.float32)
        self._dead.append({**dead, "weight": np.ones(count), _EDIT_GROUPS: made})
        self._new_deaths += count
        if self._new_deaths > 2 * OLDER_DEATHS or len(self._dead) > MAX_PARTS:
            self._dead, self._new_deaths = [self.dead], 0

    def cut(self, step: int, edit_groups: int) -> None:
        """Forget all that came after a moment."""
        self.living, self._dead = until(self.living, step), [self.dead_until(step, edit_groups)]


def _is_later(dead: Columns, edit_groups: int) -> NDArray[np.bool_]:
    """Say who died after more than that many edit groups. Those of an older save never did."""
    return np.asarray(dead.get(_EDIT_GROUPS, np.zeros(length(dead))) > edit_groups)


def _stratified(species: NDArray[Any], size: int) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """Choose about `size` rows, evenly spaced within each species, and give their weights."""
    _, which, counts = np.unique(species, return_inverse=True, return_counts=True)
    least = min(LEAST_OF_A_SPECIES, size // len(counts) + 1)
    quotas = np.minimum(counts, np.maximum(least, counts * size // len(species)))
    places = [
        start + (2 * np.arange(quota) + 1) * count // (2 * quota)
        for start, count, quota in zip(np.cumsum(counts) - counts, counts, quotas, strict=True)
    ]
    rows = np.argsort(which, kind="stable")[np.concatenate(places)]
    return rows, np.repeat(counts / quotas, quotas)


def _thinned(dead: Columns) -> Columns:
    """Of the older deaths, keep those whose id is a multiple of a power of two."""
    if length(dead) < RECENT_DEATHS:
        return dead
    steps, weights = dead["step"], dead["weight"]
    older = (steps < np.sort(steps)[-RECENT_DEATHS]) | (weights > 1)
    every = int(weights.max())
    while np.count_nonzero(older & (dead["id"] % every == 0)) > OLDER_DEATHS:
        every *= 2
    weighted = {**dead, "weight": np.where(older, float(every), 1)}
    return where(weighted, ~older | (dead["id"] % every == 0))
