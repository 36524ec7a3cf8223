"""A run's records as a save holds them: history, events, the descent of the living, the census."""

from dataclasses import dataclass, field
from typing import Annotated

import msgspec
import numpy as np

from .census import NO_BAND, Band, Census, Headcount
from .edits import Count, Id
from .errors import SandboxError, blaming, unknown
from .files import MEGABYTE
from .genome import GenomeForm
from .history import History, Rows
from .lineage import Individual, Lineage
from .origin import Record, Step
from .present import Present
from .records import MAX_EVENTS, Records
from .report import DEATH, NOBODY, Event, Population, Report
from .timeline import Timeline
from .world import AnyWorld

MAX_FOREBEARS = 2_000  # beside founders and branch points; a rewind finds the rest again
FOREBEAR_BYTES = MEGABYTE // 4
MAX_COLUMNS = 1_000
MAX_SAVED_ROWS = 20_000_000

Column = Annotated[list[float | None], msgspec.Meta(max_length=MAX_SAVED_ROWS)]


class SavedIndividual(Record, frozen=True):
    """`genome` counts into the past's `genomes`. The living have theirs in the state."""

    id: Id
    born: Step
    operator: str
    parent: Id = NOBODY
    mate: Id = NOBODY
    ancestor: Id | None = None  # the nearest forebear on record, if that is not the parent
    note: float | None = None
    genome: Count | None = None
    died: Step | None = None
    cause: str | None = None


class SavedBand(Record, frozen=True):
    genome: Count
    parent: Count | None = None  # an earlier band


class SavedCount(Record, frozen=True):
    step: Step
    bearers: list[tuple[Count | None, Count]]  # a band, and how many
    leader: Count | None = None


class SavedPast(Record, frozen=True):
    history: Annotated[dict[str, Column], msgspec.Meta(max_length=MAX_COLUMNS)] = {}
    events: Annotated[list[Event], msgspec.Meta(max_length=MAX_EVENTS)] = []
    lineage: list[SavedIndividual] = []
    bands: list[SavedBand] = []
    census: list[SavedCount] = []
    genomes: list[str] = []


@dataclass
class _Numbering:
    """Numbers the distinct genomes, so that each is written once."""

    form: GenomeForm
    numbers: dict[bytes, int] = field(default_factory=dict)

    def __call__(self, genome: bytes) -> int:
        return self.numbers.setdefault(genome, len(self.numbers))


def dump_past(timeline: Timeline) -> SavedPast:
    """The records up to the present."""
    number = _Numbering(timeline.world.genome)
    rows = timeline.records.history.rows
    history = rows.where(rows.steps <= timeline.step).columns()
    lineage = _dump_lineage(timeline, number)
    bands, counts = _dump_census(timeline.records.census, timeline.step, number)
    return SavedPast(
        {name: _plain(column.astype(float).tolist()) for name, column in history.items()},
        timeline.events,
        lineage,
        bands,
        counts,
        [number.form.text(genome) for genome in number.numbers],
    )


def load_past(past: SavedPast, present: Present) -> Records:
    genomes = []
    for index, text in enumerate(past.genomes):
        with blaming(f"genomes[{index}]"):
            genomes.append(present.world.genome.parse(text))
    with blaming("history"):
        history = _load_history(past.history, present)
    with blaming("census"):
        census = _load_census(past, genomes, present)
    with blaming("lineage"):
        lineage = _load_lineage(past.lineage, genomes, present)
    events = [(event.step, event) for event in past.events if event.step <= present.step]
    return Records(history, census, lineage, events)


def _plain(column: list[float]) -> list[float | None]:
    """Counts lose their ".0". The encoder writes NaN as null."""
    return [int(value) if value.is_integer() and abs(value) < 2**53 else value for value in column]


def _load_history(columns: dict[str, list[float | None]], present: Present) -> History:
    if not columns:
        return History(present.measure())
    if "step" not in columns or len({len(column) for column in columns.values()}) > 1:
        raise SandboxError("it needs a column `step`, and all columns of one length")
    names = tuple(name for name in columns if name != "step")
    steps = np.array(columns["step"], float)
    if not (np.all((steps >= 0) & (steps <= 2**53)) and np.all(np.diff(np.floor(steps)) > 0)):
        raise SandboxError("the steps must rise from row to row")
    values = np.array([columns[name] for name in names], float).reshape(len(names), len(steps))
    rows = Rows(names, steps.astype(np.int64), values.T).where(steps <= present.step)
    return History(rows if len(rows) else present.measure())


def _dump_lineage(timeline: Timeline, number: _Numbering) -> list[SavedIndividual]:
    world, lineage, population = (
        timeline.world,
        timeline.records.lineage,
        timeline.present.population(),
    )
    named = [event.individual for event in timeline.events if event.individual]
    ids = np.concatenate([population.ids, np.array(named, np.int64)])
    genome_size = len(population.genomes.genes) // max(1, len(population.ids)) + 1
    forebears = min(MAX_FOREBEARS, FOREBEAR_BYTES // genome_size)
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


def _load_lineage(saved: list[SavedIndividual], genomes: list[bytes], present: Present) -> Lineage:
    world, population = present.world, present.population()
    lineage = Lineage()
    lineage.adopt(_individuals(saved, genomes, population, world))
    deaths = [
        (each.id, each.died, _code("cause", each.cause, world.causes))
        for each in saved
        if each.died is not None and each.cause is not None
    ]
    lineage.add(Report(deaths=np.array(deaths, DEATH)), gestures=0)
    lineage.adopt_living(population, present.step)
    return lineage


def _individuals(
    saved: list[SavedIndividual], genomes: list[bytes], population: Population, world: AnyWorld
) -> list[Individual]:
    living = dict(zip(population.ids.tolist(), population.genomes, strict=True))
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
            living[each.id] if each.id in living else _numbered("genome", genomes, each.genome),
        )
        for each in saved
        # One that was taken out of the state by hand leaves no genome behind.
        if each.id in living or each.genome is not None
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


def _load_census(past: SavedPast, genomes: list[bytes], present: Present) -> Census:
    census, genotypes = Census(present.world), list[bytes]()

    def genotype(band: int | None) -> bytes:
        return NO_BAND if band is None else _numbered("band", genotypes, band)

    for band in past.bands:
        genome, parent = _numbered("genome", genomes, band.genome), genotype(band.parent)
        genotypes.append(genome[present.world.genome.body_bytes :])
        census.bands.setdefault(genotypes[-1], Band(genome, parent))
    for count in sorted(past.census, key=lambda count: count.step):
        bearers = {genotype(band): bearers for band, bearers in count.bearers}
        census.counts.append(Headcount(count.step, bearers, genotype(count.leader)))
    census.cut(present.step)
    return census


def _numbered(what: str, known: list[bytes], number: int | None) -> bytes:
    if number is None or number >= len(known):
        raise SandboxError(f"there is no {what} numbered {number}")
    return known[number]


def _code(what: str, name: str, known: tuple[str, ...]) -> int:
    if name not in known:
        raise SandboxError(unknown(what, name, known))
    return known.index(name)
