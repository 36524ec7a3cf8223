"""The run log as a save holds it: history, events, the ancestry of the living, the census."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Annotated

import msgspec
import numpy as np
from msgspec.structs import replace

from ..engine.cursor import Cursor
from ..engine.journals import Journal
from ..engine.milestone import MilestoneWatch
from ..engine.origin import FileStruct, Moment, Step
from ..engine.run_log import RunLog
from ..engine.simulation import Simulation
from ..errors import SandboxError, blaming
from ..kit.edits import Count
from ..kit.report import Event
from ..kit.world import AnyWorld
from ..records.census import NO_BAND, Census, GenotypeBand, GenotypeCounts
from ..records.history import COUNT, SUM, History, MetricRows
from ..records.traits import TraitRecord
from .saved_lineage import (
    Numbered,
    Numbering,
    SavedIndividual,
    Ticks,
    dump_lineage,
    load_lineage,
    numbered,
    numbered_genomes,
)
from .saved_loci import SavedLoci, dump_loci, load_loci
from .saved_traits import SavedSample, dump_sample, load_sample

MAX_COLUMNS = 1_000
MAX_NUMBERS = 10_000_000  # a larger history is thinned, rather than stop a world being saved
MAX_TOTAL = 1e300
MAX_BANDS = 20_000
MAX_HEADCOUNTS = 1_000

Column = Annotated[list[float | None], msgspec.Meta(max_length=MAX_NUMBERS)]
# For each metric, its sum so far and the number of steps at which it has had a value.
SavedTotals = dict[str, tuple[float | None, float | None]]


class SavedBand(FileStruct, frozen=True):
    genome: Count
    parent: Count | None = None  # an earlier band


class SavedCount(FileStruct, frozen=True):
    step: Step
    bearers: list[tuple[Count | None, Count]]  # a band, and how many
    leader: Count | None = None


class SavedPast(FileStruct, frozen=True):
    history: Annotated[dict[str, Column], msgspec.Meta(max_length=MAX_COLUMNS)] = {}
    events: list[Event] = []
    lineage: list[SavedIndividual] = []
    bands: Annotated[list[SavedBand], msgspec.Meta(max_length=MAX_BANDS)] = []
    census: Annotated[list[SavedCount], msgspec.Meta(max_length=MAX_HEADCOUNTS)] = []
    genomes: list[str] = []
    # The history's totals for each of its rows, and then for the present unless `totals` has
    # those. A column is left out if the rows alone give it.
    sums: Annotated[dict[str, Column], msgspec.Meta(max_length=MAX_COLUMNS)] = {}
    counts: Annotated[dict[str, Column], msgspec.Meta(max_length=MAX_COLUMNS)] = {}
    exact_from: Step | None = None  # None if the totals were not saved
    traits: SavedSample | None = None  # of the living, through the run
    deaths: SavedSample | None = None
    loci: SavedLoci = []
    totals: SavedTotals | None = None
    until: Moment | None = None  # how far the records reach, if that is past the present
    # For each event, as `Ticks.edit_groups` gives it. It is None if the log is rough.
    events_after: list[Count] | None = None


def dump_log(run_log: RunLog, world: AnyWorld, journal: Journal, until: Moment) -> SavedPast:
    """Convert a run's records up to a moment, without its lineage, to the form in a save."""
    in_use = [metric.name for metric in world.metrics]
    return _dumped(run_log, world, _ticks(journal), until, Numbering(world.genome), in_use)


def dump_past(run: Cursor, until: Moment) -> SavedPast:
    """Convert a run's records up to a moment, and the ancestry of those who are alive now."""
    ticks, number = _ticks(run.journal), Numbering(run.world.genome)
    named = [id for event in run.events for id in event.individuals]
    lineage = dump_lineage(run.run_log.lineage, run.simulation, run.moment, ticks, number, named)
    past = _dumped(run.run_log, run.world, ticks, until, number, run.latest.names)
    ahead = until if until > run.moment else None
    return replace(past, lineage=lineage, totals=dump_totals(run.totals), until=ahead)


def _dumped(
    run_log: RunLog,
    world: AnyWorld,
    ticks: Ticks,
    until: Moment,
    number: Numbering,
    in_use: Sequence[str],
) -> SavedPast:
    rows, step = _dump_history(run_log.history, until.step, in_use), until.step
    bands, counts = _dump_census(run_log.census, step, number)
    events = [(tick, event) for tick, event in run_log.events if tick <= until.tick]
    after = [ticks.edit_groups(event.step, tick) for tick, event in events]
    return SavedPast(
        {name: _plain(column.astype(float).tolist()) for name, column in rows.columns().items()},
        [event for _, event in events],
        [],
        bands,
        counts,
        number.texts,
        *_dump_sums(rows),
        rows.exact_from,
        traits=dump_sample(run_log.traits.living, step, world),
        deaths=dump_sample(run_log.traits.dead_until(*until), step, world),
        loci=dump_loci(run_log.loci, step),
        events_after=None if run_log.is_rough else after,
    )


def load_past(past: SavedPast, simulation: Simulation, journal: Journal) -> RunLog:
    """Rebuild a run log. If the simulation has no totals, give it those of its step."""
    world, ticks = simulation.world, _ticks(journal)
    step = max(simulation.step, past.until.step if past.until else 0)
    genomes = numbered_genomes(past.genomes, world.genome)
    with blaming("history"):
        history = _load_sums(past, _load_history(past.history, simulation, step), simulation)
    with blaming("census"):
        census = _load_census(past, genomes, world, step)
    with blaming("lineage"):
        lineage = load_lineage(past.lineage, genomes, simulation, ticks)
    with blaming("traits"):
        living = load_sample(past.traits, step, world)
    with blaming("deaths"):
        dead = load_sample(past.deaths, step, world, ["cause"])
    with blaming("loci"):
        loci = load_loci(past.loci, step)
    pairs = zip_longest(past.events, (past.events_after or [])[: len(past.events)])
    events = [(ticks.tick(it.step, after or 0), it) for it, after in pairs if it.step <= step]
    milestone, traits = MilestoneWatch(world.milestone), TraitRecord(living, dead)
    run_log = RunLog(history, census, milestone, lineage, events, traits, loci)
    run_log.is_rough = past.events_after is None
    return run_log


def dump_totals(totals: MetricRows) -> SavedTotals:
    return dict(zip(totals.names, map(tuple, totals.sums()[-1].T.tolist()), strict=True))


def load_totals(saved: SavedTotals, step: int) -> MetricRows:
    totals = np.array([*saved.values()], float).reshape(-1, 2).T
    totals[~(abs(totals) < MAX_TOTAL)] = 0
    values = np.full((1, len(saved)), np.nan)
    return MetricRows(tuple(saved), np.array([step]), values, totals[np.newaxis])


def history_notice(run: Cursor) -> str:
    """A notice if a save has no room for all the rows that `record_every` asked for."""
    history = run.run_log.history
    rows, kept = len(history.rows), len(_dump_history(history, run.end.step, run.latest.names))
    if not history.every or kept == rows:
        return ""
    return f"The save has room for only {kept:,} of the history's {rows:,} rows."


def _ticks(journal: Journal) -> Ticks:
    return Ticks([edit_group.step for edit_group in journal])


def _plain(column: list[float]) -> list[float | None]:
    """Turn counts into ints, so that they lose their ".0". The encoder writes NaN as null."""
    return [int(value) if value.is_integer() and abs(value) < 2**53 else value for value in column]


def _dump_history(history: History, step: int, in_use: Sequence[str]) -> MetricRows:
    rows = history.rows.where(history.rows.steps <= step)
    if len(rows.names) >= MAX_COLUMNS:  # of counts that were tracked once
        rows = rows.under(in_use)
    thinned = rows.steps[-1] - rows.steps[0] >= len(rows) or rows.values.size >= MAX_NUMBERS
    every = rows.values.size * (3 if thinned else 1) // MAX_NUMBERS + 1  # totals take room too
    return rows.where(np.arange(len(rows)) % every == 0)


def _until_now(rows: MetricRows, simulation: Simulation) -> MetricRows:
    """The rows without totals, ending at the present step."""
    bare = MetricRows(rows.names, rows.steps, rows.values)
    if rows.steps[-1] == simulation.step:
        return bare
    return bare.ending_with(simulation.measure().under(rows.names))


def _dump_sums(rows: MetricRows) -> tuple[dict[str, Column], dict[str, Column]]:
    true, implied = rows.sums(), MetricRows(rows.names, rows.steps, rows.values).sums()
    sums, counts = (
        {
            name: _plain(true[:, part, column].tolist())
            for column, name in enumerate(rows.names)
            if (true[:, part, column] != implied[:, part, column]).any()
        }
        for part in (SUM, COUNT)
    )
    return sums, counts


def _load_sums(past: SavedPast, rows: MetricRows, simulation: Simulation) -> History:
    """Add the saved totals, also to the simulation. Any that do not fit the rows are estimated."""
    now = simulation.totals or (past.totals and load_totals(past.totals, simulation.step))
    until_now = _until_now(rows, simulation).totalled()
    whole = rows.totalled() if now else until_now
    saved = [
        (part, rows.names.index(name), np.array(column, float))
        for part, columns in ((SUM, past.sums), (COUNT, past.counts))
        for name, column in columns.items()
        if name in rows.names
    ]
    fit = all(len(each) == len(whole) and (abs(each) < MAX_TOTAL).all() for _, _, each in saved)
    if fit and past.exact_from is not None:
        totals = whole.sums()
        for part, column, numbers in saved:
            totals[:, part, column] = numbers
        whole = MetricRows(whole.names, whole.steps, whole.values, totals, past.exact_from)
    else:
        now = until_now
    simulation.totals = (now or whole).where(np.array([-1]))
    return History(whole.where(slice(len(rows))))


def _load_history(
    columns: dict[str, list[float | None]], simulation: Simulation, step: int
) -> MetricRows:
    if not columns:
        return simulation.measure()
    if "step" not in columns or len({len(column) for column in columns.values()}) > 1:
        raise SandboxError("it needs a column `step`, and all columns of one length")
    names = tuple(name for name in columns if name != "step")
    steps = np.array(columns["step"], float)
    if not (np.all((steps >= 0) & (steps <= 2**53)) and np.all(np.diff(np.floor(steps)) > 0)):
        raise SandboxError("the steps must rise from row to row")
    values = np.array([columns[name] for name in names], float).reshape(len(names), len(steps))
    rows = MetricRows(names, steps.astype(np.int64), values.T).where(steps <= step)
    return rows if len(rows) else simulation.measure()


def _dump_census(
    census: Census, step: int, number: Numbering
) -> tuple[list[SavedBand], list[SavedCount]]:
    place = {genotype: index for index, genotype in enumerate(census.bands)}.get
    bands = [SavedBand(number(band.genome), place(band.parent)) for band in census.bands.values()]
    return bands, [
        SavedCount(
            count.step,
            [(place(genotype), bearers) for genotype, bearers in count.bearers.items()],
            place(count.leader),
        )
        for count in census.counts
        if count.step <= step
    ]


def _load_census(past: SavedPast, genomes: Numbered, world: AnyWorld, step: int) -> Census:
    census, genotypes = Census(world), list[bytes]()

    def genotype(band: int | None) -> bytes:
        return NO_BAND if band is None else numbered("band", genotypes, band)

    for band in past.bands:
        genome, parent = genomes(band.genome), genotype(band.parent)
        genotypes.append(world.genome.genotype(genome))
        census.bands.setdefault(genotypes[-1], GenotypeBand(genome, parent))
    for count in sorted(past.census, key=lambda count: count.step):
        bearers = {genotype(band): bearers for band, bearers in count.bearers}
        census.counts.append(GenotypeCounts(count.step, bearers, genotype(count.leader)))
    census.cut(step)
    return census
