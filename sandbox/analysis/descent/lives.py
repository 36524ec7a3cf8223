"""The completed lives of those born in a stretch of a run, found by replaying it."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...engine.replay import Replay
from ...engine.simulation import Simulation
from ...engine.timeline import Timeline
from ...errors import SandboxError
from ...kit.ecosystem.genetics import HasGenetics
from ...kit.genome import Genomes
from ...kit.report import BIRTH, DEATH, Report
from ...kit.traits import Columns, HasTraits, ReportWithDead
from ...records.groups import region_of
from ...records.lineage import indices_of
from ...records.traits import joined, length, where
from ...util.growable_array import GrowableArray
from ..groups.population_table import Table, genome_column, label_column


class _Cohort:
    """Those born from step `first` to step `last`, with their deaths and their offspring."""

    def __init__(self, first: int, last: int, labels: list[str]) -> None:
        self._first, self._last, self._labels = first, last, labels
        self.births = GrowableArray(np.empty(0, BIRTH))
        self.deaths = GrowableArray(np.empty(0, DEATH))
        self.offspring = GrowableArray(np.empty(0, np.int64))
        self._genes = GrowableArray(np.empty(0, np.uint8))
        self._lengths = GrowableArray(np.empty(0, np.int64))
        self.at_death: list[Columns] = []  # their species and regions, where the world tells them
        self._ids = GrowableArray(np.empty(0, np.int64))  # a field of `births` is slow to search
        self._last_death = 0

    def add(self, report: Report) -> None:
        births = report.births
        theirs = (births["step"] >= self._first) & (births["step"] <= self._last)
        self.births.append(births.compress(theirs))
        self._ids.append(births["id"][theirs])
        self.offspring.append(np.zeros(np.count_nonzero(theirs), np.int64))
        genomes = report.genomes.select(theirs)
        self._genes.append(genomes.genes)
        self._lengths.append(genomes.lengths)
        mates = births["mate"][births["mate"] != births["parent"]]
        parents = self.rows_of(np.concatenate([births["parent"], mates]))
        np.add.at(self.offspring.rows, parents[parents >= 0], 1)
        deaths = report.deaths.compress(self.rows_of(report.deaths["id"]) >= 0)
        self.deaths.append(deaths)
        self._last_death = int(deaths["step"].max(initial=self._last_death))
        if isinstance(report, ReportWithDead) and length(dead := report.dead):
            told = {name: dead[name] for name in ("id", *self._labels) if name in dead}
            self.at_death.append(where(told, self.rows_of(dead["id"]) >= 0))

    def rows_of(self, ids: NDArray[np.int64]) -> NDArray[np.intp]:
        return indices_of(self._ids.rows, ids)

    def genomes(self, rows: NDArray[np.intp]) -> Genomes:
        """The genomes of these rows, which rise."""
        chosen = np.zeros(len(self._lengths), np.bool_)
        chosen[rows] = True
        return Genomes(self._genes.rows, self._lengths.rows).select(chosen)

    @property
    def end(self) -> float:
        """The step of its last birth or death; infinite while one of them lives."""
        all_dead = len(self.deaths) == len(self.births)
        return max(self._last, self._last_death) if all_dead else math.inf


def lives_table(timeline: Timeline, first: int, last: int) -> Table:
    """A row for each that was born from step `first` to step `last`, and has died by now."""
    _check_stretch(timeline, first, last)
    world, replay = timeline.world, Replay(timeline, first)
    labels = list(filter(None, ["species", region_of(world)]))
    cohort = _Cohort(first, last, labels)
    living = replay.run.simulation.population()
    cohort.add(Report(births=replay.lineage.births(living.ids), genomes=living.genomes))
    for report in replay.reports(enough=lambda step: step > cohort.end + world.gestation):
        cohort.add(report)

    deaths = cohort.deaths.rows.take(cohort.deaths.rows["id"].argsort(kind="stable"))
    rows = cohort.rows_of(deaths["id"])
    births, genomes = cohort.births.rows.take(rows), cohort.genomes(rows)
    life = {
        **{name: births[name].copy() for name in ("id", "parent", "mate")},
        "born": births["step"].copy(),
        "died": deaths["step"].copy(),
        "born_by": np.array(world.operators, object)[births["operator"]],
        "died_by": np.array(world.causes, object)[deaths["cause"]],
        "offspring": cohort.offspring.rows[rows],
        "label": label_column(world, genomes),
    }
    if isinstance(world, HasTraits):
        life |= _at_death(world, timeline.simulation, joined(cohort.at_death), life["id"], labels)
    text = {"genome": genome_column(world, genomes)}
    if isinstance(world, HasGenetics):
        named = world.inherited(timeline.simulation.params, genomes).items()
    else:
        named = world.genes(genomes).items()
    genes = {f"gene_{name}" if name in life | text else name: each for name, each in named}
    return life | genes | text


def _at_death(
    world: HasTraits[Any, Any],
    simulation: Simulation,
    told: Columns,
    ids: NDArray[np.int64],
    labels: list[str],
) -> Table:
    """Return the species and region of each of the sorted `ids`, or "" where they are unknown."""
    state, params = simulation.state, simulation.params
    table = {name: np.full(len(ids), "", object) for name in labels}
    if length(told):
        species = np.array(list(world.species_colours(state, params)), object)
        values = {**told, "species": species[told["species"].astype(np.intp)]}
        for name, column in table.items():
            column[indices_of(ids, told["id"])] = values[name]
    return table


def _check_stretch(timeline: Timeline, first: int, last: int) -> None:
    # Some who were born at the very step of a snapshot may have died before it.
    earliest = timeline.first.step + 1 if timeline.origin.snapshot else 0
    why = f": {timeline.cut.reason}" if timeline.cut else ""
    if first < earliest:
        raise SandboxError(f"this run has the lives only from step {earliest:,} on{why}")
    if (beyond := max(first, last)) > timeline.step:
        raise SandboxError(f"this run is at step {timeline.step:,}, and has not reached {beyond:,}")
    if first > last:
        raise SandboxError(f"the first step, {first:,}, comes after the last, {last:,}")
