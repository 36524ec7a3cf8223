"""A saved world: one JSON file that a person can read and edit."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Raw

from ..catalog import LISTINGS, app_version, code_digest, load_world
from ..engine.origin import edit_type
from ..errors import SandboxError, blaming
from ..kit.world import AnyWorld
from ..lessons.work import Work
from ..util.files import MEGABYTE, StrPath, decoding, path_of, read_utf8, write
from .document import Document
from .migrations import migrated
from .provenance import (
    change_of_plugin,
    change_of_rules,
    check_briefly,
    code_of,
    doubt_about,
    journal_digest,
    notice_of_new_code,
    notice_of_unstored_futures,
    this_machine,
)
from .reading_futures import read_timeline
from .save_format import FORMAT, AnySave, SaveFile
from .saved_past import dump_past
from .writing_futures import Detail, FuturesWriter, stated_in_full

MAX_SAVE = 512 * MEGABYTE
MAX_VALUES = 60_000_000  # two characters of JSON can take 32 bytes of memory
MAX_WINDOW = 32 * MEGABYTE
LINE = 100
UNREADABLE = b"unreadable"
DAMAGED = (
    "Part of the past that this save held is damaged. A replay makes it again when it is needed."
)


class _Header(msgspec.Struct):
    format: int
    world: str
    plugin: str = ""
    plugin_code: str = ""
    code: str = ""


def save(document: Document, path: StrPath, detail: Detail = Detail.FULL) -> None:
    write(path, encode(document, detail))


def encode(document: Document, detail: Detail = Detail.FULL) -> bytes:
    timeline = document.timeline
    simulation, snapshot = timeline.simulation, timeline.simulation.snapshot()
    made = timeline.moment.edit_groups
    try:
        futures = FuturesWriter(timeline, detail)
    except (SandboxError, MemoryError):  # no past moment is worth failing to save the run for
        futures = FuturesWriter(timeline, Detail.NONE)
    file = AnySave(
        format=FORMAT,
        app=app_version(),
        machine=this_machine(),
        world=timeline.world.name,
        plugin=LISTINGS[timeline.world.name].plugin,
        plugin_code=code_digest(timeline.world),
        code=code_of(timeline.world),
        rules=timeline.world.rules,
        seed=snapshot.seed,
        step=snapshot.step,
        digest=simulation.digest(snapshot),
        params=snapshot.params,
        generator=snapshot.generator,
        state=snapshot.state,
        tracks=snapshot.tracks,
        story=snapshot.story,
        ramps=snapshot.ramps,
        attempt=snapshot.attempt,
        origin=stated_in_full(timeline.origin, timeline.world),
        journal=timeline.journal,
        waiting=sum(each.step == timeline.step for each in timeline.journal[made:]),
        reached=timeline.end.step,
        cut=timeline.cut,
        record_every=timeline.run_log.history.every,
        milestone=timeline.run_log.milestone.reached_by(futures.until.step),
        past=dump_past(timeline, futures.until),
        # msgspec sorts only keys that are text, and the answers' keys are numbers.
        lesson_work=msgspec.to_builtins(document.lesson_work, str_keys=True) or None,
        window=_checked_window(document.window),
        futures=futures.saved,
        origins=futures.origins,
        redo=futures.redo,
        stored=futures.stored,
        parts=list(futures.parts),
    )
    file.journal_digest = journal_digest(file)
    text = msgspec.json.encode(file, order="deterministic")
    del file, snapshot
    text = b"".join([*_format_json(memoryview(text), b"\n"), b"\n"])
    if len(text) > MAX_SAVE and futures.parts:  # a replay can make those again
        return encode(document, Detail.NONE)
    with decoding("this world cannot be saved"):  # what is written must open again
        _check_size(text)
        msgspec.json.decode(text, type=_shape(timeline.world))
    return text


def load(path: StrPath, *, to_run: bool = True) -> Document:
    with blaming(path), decoding("it cannot be opened"):
        found = fingerprint(path_of(path))  # first, so that a change meanwhile counts as a change
        document = decode(read_utf8(path_of(path), MAX_SAVE), to_run=to_run)
    document.fingerprints.update([found] if found and found != UNREADABLE else [])
    return document


def fingerprint(path: Path) -> bytes | None:
    """A hash of the file, or None if it is missing. A backup or sync may change only its time."""
    try:
        if not path.is_file():
            return None
        if (size := path.stat().st_size) > MAX_SAVE:
            return str(size).encode()
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()
    except OSError:
        return UNREADABLE


def decode(text: str | bytes, *, to_run: bool = True) -> Document:
    """Open a save. Only if it is opened `to_run` is time spent on a past that is in doubt."""
    _check_size(text)
    with decoding("this is not a saved world", text):
        header = msgspec.json.decode(text, type=_Header)
    if not 1 <= header.format <= FORMAT:
        advice = "; update Demiurge to open it" if header.format > FORMAT else ""
        raise SandboxError(f"its format is {header.format}, and this app reads {FORMAT}{advice}")
    world = load_world(header.world, header.plugin)
    new_code = change_of_plugin(world, header.code, header.plugin_code)
    with decoding(new_code or "this saved world has a mistake"):
        file = msgspec.json.decode(text, type=_shape(world))
    doubt, new_rules = doubt_about(file, world), change_of_rules(file, world)
    is_intact = file.journal_digest == journal_digest(file)
    file = migrated(file)
    window = _checked_window(file.window)
    timeline, is_damaged = read_timeline(file, world, doubt, new_rules, new_code, is_intact)
    if to_run and doubt.is_of_code:
        check_briefly(timeline)
    if timeline.cut is not (file.cut if timeline.origin.snapshot else None):
        notice = timeline.future.why_cut
    else:
        notice = notice_of_new_code(doubt, timeline) if to_run else ""
    others = notice_of_unstored_futures(timeline) if new_rules or doubt.is_of_code else ""
    notice = " ".join(filter(None, [notice, others, DAMAGED * is_damaged]))
    return Document(timeline, window, notice, lesson_work=file.lesson_work or Work())


def _checked_window(window: dict[str, Any]) -> dict[str, Any]:
    if len(msgspec.json.encode(window)) > MAX_WINDOW:
        raise SandboxError(f"a save's `window` is limited to {MAX_WINDOW // MEGABYTE} MB")
    return window


def _shape(world: AnyWorld) -> Any:
    shape: Any = SaveFile
    return shape[edit_type(world), world.saved]


def _check_size(text: str | bytes) -> None:
    commas = text.count(",") if isinstance(text, str) else text.count(b",")
    if len(text) > MAX_SAVE or commas > MAX_VALUES:
        raise SandboxError(
            f"a save is limited to {MAX_SAVE // MEGABYTE:,} MB and {MAX_VALUES:,} values"
        )


def _format_json(value: memoryview, indent: bytes) -> Iterator[bytes | memoryview]:
    """Compact JSON with a line for each named part and for each thing in a list."""
    deeper = indent + b"  "
    if len(value) > LINE and value[:1] == b"{":
        parts = msgspec.json.decode(value, type=dict[str, Raw])
        for index, (name, part) in enumerate(parts.items()):
            yield (b"," if index else b"{") + deeper + msgspec.json.encode(name) + b": "
            yield from _format_json(memoryview(part), deeper)
        yield indent + b"}"
    elif len(value) > LINE and value[:2] in (b"[{", b"[[", b'["'):
        things = msgspec.json.decode(value, type=list[Raw])
        yield from (b"[" + deeper, (b"," + deeper).join(things), indent + b"]")
    else:
        yield value
