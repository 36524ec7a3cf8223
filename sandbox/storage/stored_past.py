"""Past moments and run logs as a save stores them: compressed JSON, opened when it is needed."""

import base64
import hashlib
import lzma
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Self, TypeVar

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from ..catalog import load_world
from ..engine.baseline import baseline
from ..engine.checkpoints import Checkpoint
from ..engine.journals import Journal
from ..engine.origin import AnyOrigin, FileStruct, Moment, Snapshot, Step
from ..engine.run_log import RunLog
from ..engine.simulation import Simulation
from ..errors import SandboxError
from ..kit.edits import MAX_SEED
from ..kit.world import AnyWorld
from ..records.lineage import Lineage
from ..util.files import MEGABYTE, decoding
from .by_column import Table, table_of, text_of
from .saved_lineage import (
    Numbering,
    SavedIndividual,
    Ticks,
    dump_lineage,
    load_lineage,
    numbered_genomes,
)
from .saved_past import SavedPast, SavedTotals, dump_log, dump_totals, load_past, load_totals

MAX_TEXT = 512 * MEGABYTE  # of one stored thing, once it is expanded
MAX_VALUES = 60_000_000
LARGE = 8_192  # bytes, of a field of a state
WHOLE = ""  # the name of the only field of a state that is saved as a list
PRESET = 3  # of xz; the next one takes several times as long

T = TypeVar("T")


class _MomentText(FileStruct, frozen=True):
    snapshot: Snapshot[dict[str, Raw]]  # without the fields of its state that are in `tables`
    totals: SavedTotals
    lineage: Table
    tables: dict[str, Table]
    genomes: list[str]


class _LogText(FileStruct, frozen=True):
    past: SavedPast
    milestone: Step | None
    record_every: Annotated[int, msgspec.Meta(ge=1, le=MAX_SEED)] | None


@dataclass(frozen=True, eq=False)
class Compressed:
    """Some JSON, cut into parts that are each compressed and written as base64."""

    moment: Moment
    parts: tuple[str, ...]
    digest: str = ""
    alive: int = 0

    @property
    def check(self) -> str:
        text = msgspec.json.encode((self.moment, self.digest, self.alive, self.parts))
        return hashlib.sha256(text).hexdigest()

    def _read(self, shape: type[T]) -> T:
        text = bytearray()
        try:
            for part in self.parts:
                reader = lzma.LZMADecompressor(lzma.FORMAT_XZ, memlimit=MAX_TEXT)
                text += reader.decompress(base64.b64decode(part), MAX_TEXT - len(text))
                if not reader.eof:
                    raise ValueError("it is cut short, or too large")
            if text.count(b",") > MAX_VALUES:
                raise ValueError("it is too large")
            decoded = text.decode()
        except (ValueError, lzma.LZMAError) as error:
            raise SandboxError(f"a stored part is damaged: {error}") from None
        with decoding("a stored part is damaged"):
            return msgspec.json.decode(decoded, type=shape)


class CompressedMoment(Compressed):
    """A world at a past moment, with the ancestry of those who were alive in it."""

    @classmethod
    def of(
        cls, world: AnyWorld, checkpoint: Checkpoint, lineage: Lineage, named: Sequence[int] | None
    ) -> Callable[[], Self]:
        """Write a moment out, and return a function that compresses it on any thread.

        `named` is as for `dump_lineage`.
        """
        simulation, moment = Simulation.unpack(world, checkpoint.packed), checkpoint.moment
        assert simulation.totals
        snapshot, number = simulation.snapshot(), Numbering(world.genome)
        ancestry = dump_lineage(lineage, simulation, moment, Ticks(), number, named)
        state = _encoded(snapshot.state)
        is_object = state.startswith(b"{")
        fields = (
            msgspec.json.decode(state, type=dict[str, Raw]) if is_object else {WHOLE: Raw(state)}
        )
        large = {name: bytes(field) for name, field in fields.items() if len(field) > LARGE}
        tables = {name: table for name, field in large.items() if (table := table_of(field))}
        rest_of_state = {name: field for name, field in fields.items() if name not in tables}
        content = _MomentText(
            replace(snapshot, state=rest_of_state),
            dump_totals(simulation.totals),
            table_of(_encoded(ancestry)) or Table([], [], {}),
            tables,
            number.texts,
        )
        # A long text, such as a map, is a part of its own, so that all moments can share it.
        rest, pieces = msgspec.json.encode(content), []
        for field in large.values():
            if field.startswith((b'"', b'["')):
                *found, rest = rest.partition(field)
                pieces += found
        texts, digest = list(filter(None, [*pieces, rest])), simulation.digest(snapshot)
        return lambda: cls(moment, tuple(map(_compressed, texts)), digest, checkpoint.alive)

    def open(self, origin: AnyOrigin) -> tuple[Simulation, Lineage]:
        world = load_world(origin.world)
        content = self._read(_MomentText)
        tables = {name: Raw(text_of(each, MAX_TEXT)) for name, each in content.tables.items()}
        with decoding("a stored moment does not fit the world"):
            fields = content.snapshot.state | tables
            state = msgspec.json.encode(fields.get(WHOLE, fields))
            ancestry = text_of(content.lineage, MAX_TEXT)
            individuals = msgspec.json.decode(ancestry, type=list[SavedIndividual])
            snapshot = replace(
                content.snapshot,
                state=msgspec.json.decode(state, type=world.saved),
                params=baseline(world.name) | content.snapshot.params,
            )
        if snapshot.step != self.moment.step:
            raise SandboxError("a stored moment is of another step than it says")
        simulation = Simulation.restore(world, snapshot, origin.first_parent_lines)
        simulation.totals = load_totals(content.totals, snapshot.step)
        genomes = numbered_genomes(content.genomes, world.genome)
        return simulation, load_lineage(individuals, genomes, simulation, Ticks())


class CompressedLog(Compressed):
    """A future's run log. The moment at which it ends is stored too, and has the lineage."""

    @classmethod
    def of(cls, run_log: RunLog, world: AnyWorld, journal: Journal, until: Moment) -> Self:
        past, milestone = dump_log(run_log, world, journal, until), run_log.milestone
        content = _LogText(past, milestone.reached_by(until.step), run_log.history.every)
        return cls(until, (_compressed(_encoded(content)),))

    def open(self, simulation: Simulation, journal: Journal) -> RunLog:
        content = self._read(_LogText)
        run_log = load_past(content.past, simulation, journal)
        run_log.milestone.step, run_log.history.every = content.milestone, content.record_every
        return run_log


def _encoded(value: object) -> bytes:
    return msgspec.json.encode(value, order="deterministic")


def _compressed(text: bytes) -> str:
    return base64.b64encode(lzma.compress(text, preset=PRESET)).decode()
