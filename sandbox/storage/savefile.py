"""A saved world: one JSON file that a person can read and edit."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from ..catalog import LISTINGS, code_digest, load_world
from ..engine.origin import AnyOrigin, Moment, Origin, PastDigest, Snapshot, edit_type
from ..engine.past_check import check_at_first_rewind
from ..engine.simulation import Simulation
from ..engine.timeline import Timeline
from ..errors import SandboxError, blaming
from ..kit.params import as_dict
from ..kit.world import AnyWorld
from ..lessons.work import Work
from ..util.files import MEGABYTE, StrPath, decoding, path_of, read_text, write
from .document import Document
from .migrations import migrated
from .provenance import (
    app_version,
    change_of_plugin,
    change_of_rules,
    code_of,
    doubt_about,
    guard_against,
    journal_digest,
    notice_of_new_code,
    this_machine,
)
from .save_format import FORMAT, AnySave, SaveFile
from .saved_past import dump_past, load_past

MAX_SAVE = 512 * MEGABYTE
MAX_VALUES = 60_000_000  # two characters of JSON can take 32 bytes of memory
MAX_WINDOW = 32 * MEGABYTE
MAX_MARKS = 3
MARK_BYTES = MEGABYTE  # a larger checkpoint takes too long to digest on every save
LINE = 100


class _Header(msgspec.Struct):
    format: int
    world: str
    plugin: str = ""
    plugin_code: str = ""
    code: str = ""


def save(document: Document, path: StrPath) -> None:
    write(path, encode(document))


def encode(document: Document) -> bytes:
    timeline = document.timeline
    simulation, snapshot = timeline.simulation, timeline.simulation.snapshot()
    made = timeline.moment.edit_groups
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
        origin=_stated_in_full(timeline.origin, timeline.world),
        journal=timeline.journal,
        waiting=sum(each.step == timeline.step for each in timeline.journal[made:]),
        reached=timeline.end.step,
        undone=timeline.undone,
        cut=timeline.cut,
        fallback=timeline.unproved.fallback,
        marks=_marks(timeline),
        record_every=timeline.run_log.history.every,
        milestone=timeline.milestone.reached_by(timeline.step),
        past=dump_past(timeline),
        # msgspec sorts only keys that are text, and the answers' keys are numbers.
        lesson_work=msgspec.to_builtins(document.lesson_work, str_keys=True) or None,
        window=_checked_window(document.window),
    )
    file.journal_digest = journal_digest(file)
    text = msgspec.json.encode(file, order="deterministic")
    del file, snapshot
    text = b"".join([*_format_json(memoryview(text), b"\n"), b"\n"])
    with decoding("this world cannot be saved"):  # what is written must open again
        _check_size(text)
        msgspec.json.decode(text, type=_shape(timeline.world))
    return text


def load(path: StrPath, *, to_run: bool = True) -> Document:
    with blaming(path), decoding("it cannot be opened"):
        return decode(read_text(path_of(path), MAX_SAVE), to_run=to_run)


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
    file = migrated(file)
    timeline = _timeline(file, world)
    window = _checked_window(file.window)
    digest, saved_cut = timeline.simulation.digest(), timeline.cut
    if new_rules:
        timeline.cut_past(new_rules)
    elif digest != file.digest or file.origin is None or not _begins_earlier(timeline):
        timeline.cut_past(new_code or "it was edited by hand")
    elif timeline.first < timeline.moment or doubt.is_foreign:  # even its start may differ
        earlier = [mark for mark in file.marks if _lies_before(mark.moment, timeline)]
        earlier.sort(key=lambda mark: mark.moment)
        check_at_first_rewind(
            timeline, [*earlier, PastDigest(timeline.moment, digest)], doubt.reason
        )
    if file.fallback and timeline.cut is saved_cut:
        moment = file.fallback.moment
        if moment == timeline.moment or _lies_before(moment, timeline):
            timeline.unproved.fallback = file.fallback
    if to_run:
        guard_against(doubt, timeline)
    if timeline.cut is not saved_cut:
        notice = timeline.why_cut
    else:
        notice = notice_of_new_code(doubt, timeline) if to_run else ""
    return Document(timeline, window, notice, lesson_work=file.lesson_work or Work())


def _stated_in_full(origin: AnyOrigin, world: AnyWorld) -> AnyOrigin:
    if origin.seed is None:  # its snapshot states them
        return origin
    return replace(origin, params=as_dict(world.params()) | origin.params)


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


def _timeline(file: AnySave, world: AnyWorld) -> Timeline:
    snapshot = Snapshot(
        file.seed, file.step, file.generator, file.state, file.params, file.tracks, file.story
    )
    origin = file.origin or Origin(file.world, file.seed, file.params)
    simulation = Simulation.restore(world, snapshot, origin.first_parent_lines)
    if origin.world != file.world or (origin.seed is None and origin.snapshot is None):
        raise SandboxError("origin: it needs this save's world, and a seed or a snapshot")
    for name, edit_groups in (("journal", file.journal), ("origin.schedule", origin.schedule)):
        if any(later.step < earlier.step for earlier, later in pairwise(edit_groups)):
            raise SandboxError(f"{name}: the steps must not fall")
    steps = [edit_group.step for edit_group in file.journal]
    made = max(bisect_left(steps, file.step), bisect_right(steps, file.step) - file.waiting)
    with blaming("past"):
        run_log = load_past(file.past, simulation)
    run_log.history.every = file.record_every
    timeline = Timeline(origin, simulation, run_log, file.journal, made, file.cut)
    timeline.milestone.step = file.milestone
    timeline.end = timeline.end._replace(step=max(timeline.end.step, file.reached))
    for undo in file.undone:
        fits = _in_journal(undo.moment, steps) and _in_journal(undo.end, steps)
        earlier = not timeline.undone or undo.end == timeline.end
        if not (fits and earlier and undo.moment.edit_groups and undo.moment <= undo.end):
            raise SandboxError("undone: it does not fit the journal")
        timeline.undone.append(undo)
        timeline.end = Moment(steps[undo.moment.edit_groups - 1], undo.moment.edit_groups - 1)
    if timeline.moment > timeline.end or (
        file.undone and file.undone[0].end.edit_groups < len(steps)
    ):
        raise SandboxError("undone: it does not fit the step and the journal")
    return timeline


def _in_journal(moment: Moment, steps: list[int]) -> bool:
    """Whether a run with edit groups at these steps passes through `moment`."""
    return bisect_left(steps, moment.step) <= moment.edit_groups <= bisect_right(steps, moment.step)


def _begins_earlier(timeline: Timeline) -> bool:
    first, now = timeline.first, timeline.moment
    return first.step <= now.step and first.edit_groups <= now.edit_groups


def _lies_before(moment: Moment, timeline: Timeline) -> bool:
    return (
        timeline.first <= moment < timeline.moment
        and moment.edit_groups <= timeline.moment.edit_groups
    )


def _marks(timeline: Timeline) -> list[PastDigest]:
    """A few past digests, so that a replay that differs is noticed early."""
    marks = timeline.unproved.digests[:MAX_MARKS]
    if not marks:
        past = [each for each in timeline.checkpoints if each.moment < timeline.moment]
        for checkpoint in past[:: len(past) // MAX_MARKS + 1]:
            if checkpoint.size <= MARK_BYTES:
                digest = Simulation.unpack(timeline.world, checkpoint.packed).digest()
                marks.append(PastDigest(checkpoint.moment, digest))
    return marks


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
