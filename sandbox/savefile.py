"""A saved world: one JSON file that a person can read and edit."""

from bisect import bisect_right
from collections.abc import Iterator
from importlib.metadata import version
from itertools import pairwise
from typing import Annotated, Any, Generic

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from .catalog import load_world
from .edits import Seed
from .errors import SandboxError, blaming
from .files import MEGABYTE, StrPath, decoding, path_of, read_text, write
from .origin import E, GeneratorState, Gesture, Mark, Moment, Origin, S, Snapshot, Step, edit_type
from .params import Value
from .present import Present
from .saved_past import SavedPast, dump_past, load_past
from .timeline import Timeline
from .tracking import MAX_TRACKS, Tally
from .world import AnyWorld

FORMAT = 1
MAX_SAVE = 512 * MEGABYTE
MAX_VALUES = 60_000_000  # two characters of JSON can take 32 bytes of memory
MAX_MARKS = 3
MARK_BYTES = MEGABYTE  # a larger checkpoint takes too long to digest on every save
LINE = 100


class _Header(msgspec.Struct):
    format: int
    world: str


class SaveFile(
    msgspec.Struct, Generic[E, S], kw_only=True, omit_defaults=True, forbid_unknown_fields=True
):
    format: int
    app: str = ""
    world: str
    seed: Seed
    step: Step
    digest: str = ""
    params: dict[str, Value] = {}
    generator: GeneratorState
    state: S
    tracks: Annotated[dict[str, Tally], msgspec.Meta(max_length=MAX_TRACKS)] = {}
    origin: Origin[E, S] | None = None
    journal: list[Gesture[E]] = []
    reached: Step = 0  # past `step` if the run was rewound before it was saved
    marks: Annotated[list[Mark], msgspec.Meta(max_length=100)] = []
    past: SavedPast = SavedPast()


def save(timeline: Timeline, path: StrPath) -> None:
    write(path, encode(timeline))


def encode(timeline: Timeline) -> bytes:
    present, snapshot = timeline.present, timeline.present.snapshot()
    file = SaveFile[Any, Any](
        format=FORMAT,
        app=version("demiurge-sandbox"),
        world=timeline.world.name,
        seed=snapshot.seed,
        step=snapshot.step,
        digest=present.digest(snapshot),
        params=snapshot.params,
        generator=snapshot.generator,
        state=snapshot.state,
        tracks=snapshot.tracks,
        origin=timeline.origin,
        journal=timeline.journal[timeline.first.gestures : timeline.end.gestures],
        reached=timeline.end.step,
        marks=_marks(timeline),
        past=dump_past(timeline),
    )
    text = b"".join([*_laid_out(msgspec.json.encode(file, order="deterministic"), b"\n"), b"\n"])
    del file, snapshot
    with decoding("this world cannot be saved"):  # what is written must open again
        _check_size(text)
        msgspec.json.decode(text, type=_shape(timeline.world))
    return text


def load(path: StrPath) -> Timeline:
    with blaming(path), decoding("it cannot be opened"):
        return decode(read_text(path_of(path), MAX_SAVE))


def decode(text: str | bytes) -> Timeline:
    _check_size(text)
    with decoding("this is not a saved world", text):
        header = msgspec.json.decode(text, type=_Header)
    if not 1 <= header.format <= FORMAT:
        advice = "; update Demiurge to open it" if header.format > FORMAT else ""
        raise SandboxError(f"its format is {header.format}, and this app reads {FORMAT}{advice}")
    world = load_world(header.world)
    with decoding("this saved world has a mistake"):
        file = msgspec.json.decode(text, type=_shape(world))
    snapshot = Snapshot(file.seed, file.step, file.generator, file.state, file.params, file.tracks)
    return _timeline(file, Present.restore(world, snapshot))


def _shape(world: AnyWorld) -> Any:
    shape: Any = SaveFile
    return shape[edit_type(world), world.saved]


def _check_size(text: str | bytes) -> None:
    commas = text.count(",") if isinstance(text, str) else text.count(b",")
    if len(text) > MAX_SAVE or commas > MAX_VALUES:
        raise SandboxError(
            f"a save is limited to {MAX_SAVE // MEGABYTE:,} MB and {MAX_VALUES:,} values"
        )


def _timeline(file: SaveFile[Any, Any], present: Present) -> Timeline:
    origin = file.origin or Origin(file.world, file.seed, file.params)
    if origin.world != file.world or (origin.seed is None and origin.snapshot is None):
        raise SandboxError("origin: it needs this save's world, and a seed or a snapshot")
    for name, gestures in (("journal", file.journal), ("origin.schedule", origin.schedule)):
        if any(later.step < earlier.step for earlier, later in pairwise(gestures)):
            raise SandboxError(f"{name}: the steps must not fall")
    made = bisect_right(file.journal, file.step, key=lambda gesture: gesture.step)
    with blaming("past"):
        records = load_past(file.past, present)
    timeline = Timeline(origin, present, records, file.journal, made)
    timeline.end = timeline.end._replace(step=max(timeline.end.step, file.reached))

    digest = present.digest()
    if digest != file.digest or file.origin is None or timeline.first > timeline.moment:
        timeline.rebase(
            f"This world was edited by hand, so it cannot go back before step {file.step:,}."
        )
    elif timeline.first < timeline.moment:
        earlier = [mark for mark in file.marks if _lies_before(mark.moment, timeline)]
        timeline.marks = [*sorted(earlier, key=lambda mark: mark.moment)]
        timeline.marks.append(Mark(timeline.moment, digest))
    return timeline


def _lies_before(moment: Moment, timeline: Timeline) -> bool:
    return (
        timeline.first <= moment < timeline.moment and moment.gestures <= timeline.moment.gestures
    )


def _marks(timeline: Timeline) -> list[Mark]:
    """A few past digests, so that a replay that has gone astray is noticed early."""
    marks = timeline.marks[:MAX_MARKS]
    if not marks:
        past = [each for each in timeline.checkpoints if each.moment < timeline.moment]
        for checkpoint in past[:: len(past) // MAX_MARKS + 1]:
            if checkpoint.size <= MARK_BYTES:
                digest = Present.unpack(timeline.world, checkpoint.packed).digest()
                marks.append(Mark(checkpoint.moment, digest))
    skipped = timeline.first.gestures
    return [
        replace(mark, moment=Moment(mark.moment.step, mark.moment.gestures - skipped))
        for mark in marks
    ]


def _laid_out(value: bytes, indent: bytes) -> Iterator[bytes]:
    """Compact JSON with a line for each named part and for each thing in a list."""
    deeper = indent + b"  "
    if len(value) > LINE and value.startswith(b"{"):
        parts = msgspec.json.decode(value, type=dict[str, Raw])
        for index, (name, part) in enumerate(parts.items()):
            yield (b"," if index else b"{") + deeper + msgspec.json.encode(name) + b": "
            yield from _laid_out(bytes(part), deeper)
        yield indent + b"}"
    elif len(value) > LINE and value.startswith((b"[{", b"[[", b'["')):
        things = msgspec.json.decode(value, type=list[Raw])
        yield b"[" + deeper + (b"," + deeper).join(things) + indent + b"]"
    else:
        yield value
