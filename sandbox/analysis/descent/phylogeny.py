"""Every birth and death of a run, as the ALife data standard's table or as a Newick tree."""

import math
import pickle
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import numpy as np
from numpy.typing import NDArray

from ...engine.cursor import Cursor
from ...engine.replay import Replay, record_of_past
from ...engine.timeline import Progress, Timeline
from ...kit.capabilities import HasSpecies
from ...kit.genome import Genomes
from ...kit.report import BIRTH, DEATH, NOBODY, Report
from ...records.lineage import Lineage, indices_of
from ...storage.tables import table
from ...util.files import StrPath, write
from ...util.growable_array import GrowableArray
from ..groups.population_table import Table, genome_column, label_column
from .newick import ROOT, newick
from .species_table import species_table

COLUMNS = (
    *("id", "ancestor_list", "origin_time", "destruction_time"),
    *("extant", "after_gap", "mate", "born_by", "died_by", "label", "genome"),
)
NEWICK_SUFFIXES = (".nwk", ".newick", ".tre", ".tree")
EVERYONE = 2**40

Ids = NDArray[np.int64]
Notify = Callable[[str], object]


class Phylogeny:
    """Collects births and deaths from reports, starting with the living and their ancestors.

    The run's own lineage forgets dead ends, so births wait in `spool` until their deaths are known.
    """

    def __init__(self, timeline: Cursor, lineage: Lineage, spool: IO[bytes]) -> None:
        self._world, self._spool, self._batches = timeline.world, spool, 0
        self._ids, self._deaths = (
            GrowableArray(np.empty(0, np.int64)),
            GrowableArray(np.empty(0, DEATH)),
        )
        known = lineage.lines_to(timeline.simulation.living(), EVERYONE)
        births = [(one.id, one.parent, one.mate, one.step, one.note, one.operator) for one in known]
        ancestors = np.array([one.ancestor for one in known], np.int64)
        self._keep(np.array(births, BIRTH), ancestors, Genomes.of(one.genome for one in known))
        deaths = lineage.deaths([one.id for one in known], timeline.moment.tick)
        self._deaths.append(np.array([(id, at.step, at.cause) for id, at in deaths.items()], DEATH))

    def add(self, reports: Iterable[Report]) -> None:
        for report in reports:
            if len(report.births):
                self._keep(report.births, report.births["parent"], report.genomes)
            self._deaths.append(report.deaths)

    def tables(self) -> Iterator[Table]:
        """The table in one part or more, in order of id."""
        world = self._world
        operators, causes = np.array(world.operators, object), np.array([*world.causes, ""], object)
        for births, ancestors, genomes, died, cause in self._parts():
            distinct, which = np.unique(ancestors, return_inverse=True)
            lists = [f"[{ancestor or ''}]" for ancestor in distinct.tolist()]
            columns = (
                births["id"],
                np.array(lists, object)[which],
                births["step"],
                died,
                np.isnan(died),
                ancestors != births["parent"],
                births["mate"],
                operators[births["operator"]],
                causes[cause],
                label_column(world, genomes),
                genome_column(world, genomes),
            )
            yield dict(zip(COLUMNS, columns, strict=True))

    def newick(self, now: int) -> str:
        parts = [
            (births["id"], ancestors, births["step"], died)
            for births, ancestors, _, died, _ in self._parts()
        ]
        ids, ancestors, born, died = map(np.concatenate, zip(*parts, strict=True))
        names = [str(id) for id in ids.tolist()]
        return newick(names, indices_of(ids, ancestors).tolist(), born.tolist(), _ends(died, now))

    def _parts(
        self,
    ) -> Iterator[tuple[NDArray[np.void], Ids, Genomes, NDArray[np.float64], NDArray[np.int64]]]:
        """Births, ancestors, genomes, and the steps and causes of death: NaN and −1 if alive."""
        ids, deaths = np.sort(self._ids.rows), self._deaths.rows
        deaths = deaths.take(deaths["id"].argsort(kind="stable"))
        dead = np.ascontiguousarray(deaths["id"])
        steps, causes = np.append(deaths["step"], math.nan), np.append(deaths["cause"], -1)
        self._spool.seek(0)
        for _ in range(self._batches):
            births, ancestors, genomes = pickle.load(self._spool)
            ancestors = np.where(indices_of(ids, ancestors) >= 0, ancestors, NOBODY)
            births["mate"][indices_of(ids, births["mate"]) < 0] = NOBODY
            at = indices_of(dead, births["id"])
            yield births, ancestors, genomes, steps[at], causes[at]

    def _keep(self, births: NDArray[np.void], ancestors: Ids, genomes: Genomes) -> None:
        pickle.dump((births.copy(), ancestors, genomes), self._spool)
        self._ids.append(births["id"])
        self._batches += 1


def phylogeny_table(timeline: Timeline) -> Table:
    """Everyone who has lived up to the present, found by replaying the run."""
    parts = list(_replayed(timeline, BytesIO(), _warn).tables())
    return {name: np.concatenate([part[name] for part in parts]) for name in COLUMNS}


def newick_tree(timeline: Timeline, individuals: bool) -> str:
    """The tree of everyone who has lived, or by default that of species in a world with them."""
    if isinstance(timeline.world, HasSpecies) and not individuals:
        return _species_tree(timeline)
    return _replayed(timeline, BytesIO(), _warn).newick(timeline.step)


@contextmanager
def phylogeny(
    timeline: Timeline, path: StrPath, notify: Notify, progress: Progress | None = None
) -> Iterator[Callable[[Iterable[Report]], None]]:
    """Replay the run so far, give a function to call with its later reports, and write the file.

    The suffix says what to write. `notify` is told if part of the past cannot be replayed.
    """
    as_tree = Path(path).suffix.lower() in NEWICK_SUFFIXES
    if as_tree and isinstance(timeline.world, HasSpecies):
        yield lambda reports: None
        write(path, _species_tree(timeline) + "\n")
        return
    with TemporaryFile() as spool:
        record = _replayed(timeline, spool, notify, progress)
        yield record.add
        if as_tree:
            write(path, record.newick(timeline.step) + "\n")
            return
        with table(path, COLUMNS) as out:
            for part in record.tables():
                part["mate"] = np.where(part["mate"] == NOBODY, math.nan, part["mate"])
                out.add(zip(*(column.tolist() for column in part.values()), strict=True))


def write_phylogeny(
    timeline: Timeline, path: StrPath, progress: Progress | None = None
) -> list[str]:
    """Write the phylogeny up to the present. Return a notice if part of the past is missing."""
    notices: list[str] = []
    with phylogeny(timeline, path, notices.append, progress):
        return notices


def _replayed(
    timeline: Timeline, spool: IO[bytes], notify: Notify, progress: Progress | None = None
) -> Phylogeny:
    def begin(replay: Replay) -> Phylogeny:
        spool.seek(0)
        return Phylogeny(replay.run, replay.lineage, spool)

    record, start, why = record_of_past(timeline, begin, progress)
    if start or why:
        known = "only the living and their recorded ancestors"
        notify(f"up to step {start:,} this phylogeny has {known}{why}")
    return record


def _warn(notice: str) -> None:
    warnings.warn(notice, stacklevel=6)  # the line of the script that asked


def _species_tree(timeline: Timeline) -> str:
    species = species_table(timeline.simulation)
    rows = {name: row for row, name in enumerate(species["name"].tolist())}
    return newick(
        species["label"].tolist(),
        [rows.get(name, ROOT) for name in species["parent"].tolist()],
        species["born"].tolist(),
        _ends(species["died"], timeline.step),
        {row: rows[name] for row, name in enumerate(species["merged_into"].tolist()) if name},
    )


def _ends(died: NDArray[np.float64], now: int) -> list[int]:
    return [now if math.isnan(step) else int(step) for step in died.tolist()]
