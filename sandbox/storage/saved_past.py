"""The run log as a save holds it: history, events, the ancestry of the living, the census."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Annotated, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from ..engine.origin import FileStruct, Step
from ..engine.run_log import MAX_EVENTS, RunLog
from ..engine.simulation import Simulation
from ..engine.timeline import Timeline
from ..errors import SandboxError, blaming, unknown
from ..kit.ecosystem.genetics import PEDIGREE_GENERATIONS, HasGenetics
from ..kit.edits import Count, Id
from ..kit.genome import GenomeForm
from ..kit.report import DEATH, NOBODY, Event, Population, Report
from ..kit.world import AnyWorld
from ..records.census import NO_BAND, Census, GenotypeBand, GenotypeCounts
from ..records.history import COUNT, SUM, History, MetricRows
from ..records.lineage import Individual, Lineage
from ..records.traits import TraitRecord
from ..util.files import MEGABYTE
from .saved_loci import SavedLoci, dump_loci, load_loci
from .saved_traits import SavedSample, dump_sample, load_sample

MAX_FOREBEARS = 2_000  # beside founders and branch points; a rewind finds the rest again
ERAS = 48
FOREBEAR_BYTES = MEGABYTE // 4
PEDIGREE_BYTES = 16 * MEGABYTE  # of the lineage, for the recent ancestors of the living
MAX_COLUMNS = 1_000
MAX_NUMBERS = 10_000_000  # a larger history is thinned, rather than stop a world being saved
MAX_TOTAL = 1e300
MAX_BANDS = 20_000
MAX_HEADCOUNTS = 1_000
DEAD_BYTES = 128 * MEGABYTE  # a file names a genome by number, and the lineage copies it each time

T = TypeVar("T")
Column = Annotated[list[float | None], msgspec.Meta(max_length=MAX_NUMBERS)]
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


class SavedBand(FileStruct, frozen=True):
    genome: Count
    parent: Count | None = None  # an earlier band


class SavedCount(FileStruct, frozen=True):
    step: Step
    bearers: list[tuple[Count | None, Count]]  # a band, and how many
    leader: Count | None = None


class SavedPast(FileStruct, frozen=True):
    history: Annotated[dict[str, Column], msgspec.Meta(max_length=MAX_COLUMNS)] = {}
    events: Annotated[list[Event], msgspec.Meta(max_length=MAX_EVENTS)] = []
    lineage: list[SavedIndividual] = []
    bands: Annotated[list[SavedBand], msgspec.Meta(max_length=MAX_BANDS)] = []
    census: Annotated[list[SavedCount], msgspec.Meta(max_length=MAX_HEADCOUNTS)] = []
    genomes: list[str] = []
    # The history's totals, for each of its rows and then the present. A column is left out if
    # the rows alone give it.
    sums: Annotated[dict[str, Column], msgspec.Meta(max_length=MAX_COLUMNS)] = {}
    counts: Annotated[dict[str, Column], msgspec.Meta(max_length=MAX_COLUMNS)] = {}
    exact_from: Step | None = None  # None if the totals were not saved
    traits: SavedSample | None = None  # of the living, through the run
    deaths: SavedSample | None = None
    loci: SavedLoci = []


@dataclass
class _Numbering:
    """Numbers the distinct genomes, so that each is written once."""

    form: GenomeForm
    numbers: dict[bytes, int] = field(default_factory=dict)

    def __call__(self, genome: bytes) -> int:
        return self.numbers.setdefault(genome, len(self.numbers))


def dump_past(timeline: Timeline) -> SavedPast:
    """Convert a run's records, up to its present, to the form that a save holds."""
    number = _Numbering(timeline.world.genome)
    rows = _dump_history(timeline)
    history = rows.columns()
    lineage = _dump_lineage(timeline, number)
    bands, counts = _dump_census(timeline.run_log.census, timeline.step, number)
    traits = timeline.run_log.traits
    return SavedPast(
        {name: _plain(column.astype(float).tolist()) for name, column in history.items()},
        timeline.events,
        lineage,
        bands,
        counts,
        [number.form.text(genome) for genome in number.numbers],
        *_dump_totals(rows, timeline.simulation),
        rows.exact_from,
        traits=dump_sample(traits.living, timeline.step, timeline.world),
        deaths=dump_sample(traits.dead_by(*timeline.moment), timeline.step, timeline.world),
        loci=dump_loci(timeline.run_log.loci, timeline.step),
    )


def load_past(past: SavedPast, simulation: Simulation) -> RunLog:
    @cache
    def genomes(number: int | None) -> bytes:
        text = _numbered("genome", past.genomes, number)
        with blaming(f"genomes[{number}]"):
            return simulation.world.genome.parse(text)

    with blaming("history"):
        history = _load_totals(past, _load_history(past.history, simulation), simulation)
    with blaming("census"):
        census = _load_census(past, genomes, simulation)
    with blaming("lineage"):
        lineage = _load_lineage(past.lineage, genomes, simulation)
    with blaming("traits"):
        living = load_sample(past.traits, simulation.step, simulation.world)
    with blaming("deaths"):
        dead = load_sample(past.deaths, simulation.step, simulation.world, ["cause"])
    with blaming("loci"):
        loci = load_loci(past.loci, simulation.step)
    events = [(event.step, event) for event in past.events if event.step <= simulation.step]
    return RunLog(history, census, lineage, events, traits=TraitRecord(living, dead), loci=loci)


def history_notice(timeline: Timeline) -> str:
    """A notice if a save has no room for all the rows that `record_every` asked for."""
    history = timeline.run_log.history
    rows, kept = np.count_nonzero(history.rows.steps <= timeline.step), len(_dump_history(timeline))
    if not history.every or kept == rows:
        return ""
    return f"The save has room for only {kept:,} of the history's {rows:,} rows."


def _plain(column: list[float]) -> list[float | None]:
    """Turn counts into ints, so that they lose their ".0". The encoder writes NaN as null."""
    return [int(value) if value.is_integer() and abs(value) < 2**53 else value for value in column]


def _dump_history(timeline: Timeline) -> MetricRows:
    rows = timeline.run_log.history.rows
    rows = rows.where(rows.steps <= timeline.step)
    if len(rows.names) >= MAX_COLUMNS:  # of counts that were tracked once
        rows = rows.under(timeline.simulation.measure().names)
    thinned = rows.steps[-1] - rows.steps[0] >= len(rows) or rows.values.size >= MAX_NUMBERS
    every = rows.values.size * (3 if thinned else 1) // MAX_NUMBERS + 1  # totals take room too
    return rows.where(np.arange(len(rows)) % every == 0)


def _until_now(rows: MetricRows, simulation: Simulation) -> MetricRows:
    """The rows without totals, ending at the present step."""
    bare = MetricRows(rows.names, rows.steps, rows.values)
    if rows.steps[-1] == simulation.step:
        return bare
    return bare.ending_with(simulation.measure().under(rows.names))


def _dump_totals(
    rows: MetricRows, simulation: Simulation
) -> tuple[dict[str, Column], dict[str, Column]]:
    assert simulation.totals
    implied = _until_now(rows, simulation).sums()
    true = np.concatenate([rows.sums(), simulation.totals.under(rows.names).sums()])[: len(implied)]
    sums, counts = (
        {
            name: _plain(true[:, part, column].tolist())
            for column, name in enumerate(rows.names)
            if (true[:, part, column] != implied[:, part, column]).any()
        }
        for part in (SUM, COUNT)
    )
    return sums, counts


def _load_totals(past: SavedPast, rows: MetricRows, simulation: Simulation) -> History:
    """Add the saved totals, also to the simulation. Any that do not fit the rows are estimated."""
    whole = _until_now(rows, simulation).totalled()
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
    simulation.totals = whole.where(np.array([-1]))
    return History(whole.where(slice(len(rows))))


def _load_history(columns: dict[str, list[float | None]], simulation: Simulation) -> MetricRows:
    if not columns:
        return simulation.measure()
    if "step" not in columns or len({len(column) for column in columns.values()}) > 1:
        raise SandboxError("it needs a column `step`, and all columns of one length")
    names = tuple(name for name in columns if name != "step")
    steps = np.array(columns["step"], float)
    if not (np.all((steps >= 0) & (steps <= 2**53)) and np.all(np.diff(np.floor(steps)) > 0)):
        raise SandboxError("the steps must rise from row to row")
    values = np.array([columns[name] for name in names], float).reshape(len(names), len(steps))
    rows = MetricRows(names, steps.astype(np.int64), values.T).where(steps <= simulation.step)
    return rows if len(rows) else simulation.measure()


def _dump_lineage(timeline: Timeline, number: _Numbering) -> list[SavedIndividual]:
    world, lineage = timeline.world, timeline.run_log.lineage
    population = timeline.simulation.population()
    named = [event.individual for event in timeline.events if event.individual]
    ids = np.concatenate([population.ids, np.array(named, np.int64)])
    if isinstance(world, HasGenetics):
        recent = lineage.recent_ancestors([population.ids], PEDIGREE_GENERATIONS, PEDIGREE_BYTES)
        ids = np.concatenate([ids, recent])
    genome_size = len(population.genomes.genes) // max(1, len(population.ids)) + 1
    forebears = min(MAX_FOREBEARS, FOREBEAR_BYTES // genome_size)
    individuals = lineage.lines_to(ids, len(ids) + forebears)
    if any(each.after_gap for each in individuals):
        ids = np.union1d(ids, _spread_ancestors(timeline, population.ids, forebears))
        individuals = lineage.lines_to(ids, len(ids) + forebears)
    deaths = lineage.deaths([each.id for each in individuals], timeline.moment.tick)
    living = set(population.ids.tolist())
    return [
        SavedIndividual(
            each.id,
            each.step,
            world.operators[each.operator],
            each.parent,
            each.mate,
            each.ancestor if each.after_gap else None,
            each.note or None,
            None if each.id in living else number(each.genome),
            *((death.step, world.causes[death.cause]) if (death := deaths.get(each.id)) else ()),
        )
        for each in individuals
    ]


def _spread_ancestors(
    timeline: Timeline, living: NDArray[np.int64], most: int
) -> NDArray[np.int64]:
    """For some of the living, the first ancestor in each era, so that their whole past shows."""
    lines = timeline.run_log.lineage.lines_to(living[:: len(living) // ERAS + 1], 10 * most)
    eras = {each.id: each.step * ERAS // (timeline.step + 1) for each in lines}
    firsts = [each.id for each in lines if eras[each.id] != eras.get(each.ancestor)]
    return np.array(firsts[:most], np.int64)


def _load_lineage(
    saved: list[SavedIndividual], genomes: Numbered, simulation: Simulation
) -> Lineage:
    """Rebuild the lineage. If a hand-edited save contradicts itself, its state prevails."""
    world, population, step = simulation.world, simulation.population(), simulation.step
    for each in saved:
        if max(each.parent, each.mate, each.ancestor or NOBODY) >= each.id:
            raise SandboxError(f"the ancestors of {each.id} must have lower ids than it has")
    saved, living = [each for each in saved if each.born <= step], set(population.ids.tolist())
    lineage = Lineage()
    lineage.adopt(_individuals(saved, genomes, population, world))
    deaths = [
        (each.id, each.died, _code("cause", each.cause, world.causes))
        for each in saved
        if each.died is not None and each.cause is not None and each.id not in living
    ]
    lineage.add(Report(deaths=np.array(deaths, DEATH)), edit_groups=0)
    lineage.adopt_living(population, step)
    return lineage


def _individuals(
    saved: list[SavedIndividual], genomes: Numbered, population: Population, world: AnyWorld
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
            each.born,
            known.pop(each.id),
        )
        for each in saved
        if each.id in known
    ]


def _dump_census(
    census: Census, step: int, number: _Numbering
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


def _load_census(past: SavedPast, genomes: Numbered, simulation: Simulation) -> Census:
    census, genotypes = Census(simulation.world), list[bytes]()

    def genotype(band: int | None) -> bytes:
        return NO_BAND if band is None else _numbered("band", genotypes, band)

    for band in past.bands:
        genome, parent = genomes(band.genome), genotype(band.parent)
        genotypes.append(simulation.world.genome.genotype(genome))
        census.bands.setdefault(genotypes[-1], GenotypeBand(genome, parent))
    for count in sorted(past.census, key=lambda count: count.step):
        bearers = {genotype(band): bearers for band, bearers in count.bearers}
        census.counts.append(GenotypeCounts(count.step, bearers, genotype(count.leader)))
    census.cut(simulation.step)
    return census


def _numbered(what: str, known: list[T], number: int | None) -> T:
    if number is None or number >= len(known):
        raise SandboxError(f"there is no {what} numbered {number}")
    return known[number]


def _code(what: str, name: str, known: tuple[str, ...]) -> int:
    if name not in known:
        raise SandboxError(unknown(what, name, known))
    return known.index(name)
