"""A SOURCE is a world, a scenario, a saved world or a world's own kind of file."""

import logging
import math
import os
import re
import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from numbers import Integral
from pathlib import Path
from types import MappingProxyType
from typing import Any

import msgspec
from msgspec.structs import replace

from ..catalog import LISTINGS, broken_worlds, load_world
from ..engine.edit_fields import is_edit_field, with_fields, without_fields
from ..engine.origin import AnyOrigin, Briefing, EditGroup, Origin
from ..engine.repeats import origin_at
from ..engine.schedule import clashes, inexact_edits, overridden
from ..engine.simulation import Simulation
from ..engine.timeline import Timeline
from ..errors import SandboxError, blaming, quoted, unknown
from ..kit.capabilities import HasLayoutFiles
from ..kit.edits import MAX_SEED, Edit, Reseed, SetParams
from ..kit.params import checked, normal_name, override, parameters
from ..kit.world import Setup
from ..util.file_choices import split_choices
from ..util.files import StrPath, check_suffix, first_bytes, path_of, stem_of
from . import savefile
from .document import Document
from .scenario import SUFFIX as SCENARIO_SUFFIX
from .scenario import read_scenario, scenario_path, scenarios

SAVE_SUFFIX = ".json"
FRESH_SEEDS = 1_000_000  # few enough digits to read out to a class

_HEAD = 4_096  # bytes, from which a save or a scenario is told
_JSON_OBJECT = re.compile(rb'(?:\xef\xbb\xbf)?\s*+\{\s*+"(format")?')
_SCENARIO_WORLD = re.compile(rb"""(?im)^(?:\xef\xbb\xbf)?[ \t]*+world[ \t]*+=[ \t]*+["']""")

Overrides = Mapping[str, object]
UNCHANGED: Overrides = MappingProxyType({})


def open_document(
    source: StrPath, seed: int | None = None, overrides: Overrides = UNCHANGED
) -> Document:
    """Start a run of `source`. A saved world comes with its past and the window's state."""
    found = _find(source)
    _check_no_length(
        found.timeline.world.name if isinstance(found, Document) else found.world, overrides
    )
    if any(map(is_edit_field, overrides)):
        return _with_other_edits(found, seed, overrides)
    if isinstance(found, Document):
        timeline = _adjusted(found.timeline, seed, overrides)
        found.notice = f"{found.notice} {schedule_notice(timeline, seed, overrides)}".strip()
        return found
    origin = configured(found, seed, overrides)
    if found.schedule or found.layout:
        with blaming(source):
            check_effect([(found, overrides)])
            timeline = Timeline.begin(origin)
            return Document(timeline, notice=schedule_notice(timeline, seed, overrides))
    return Document(Timeline.begin(origin))


def _check_no_length(world: str, overrides: Overrides) -> None:
    """Refuse `steps` and `until`, which a sweep takes beside parameters, but a start does not."""
    for name in ("steps", "until"):
        if name in overrides and name not in parameters(load_world(world).params):
            raise SandboxError(
                f"{name} is not a parameter: give it to run.advance, or to a command as --{name}"
            )


def _with_other_edits(
    found: AnyOrigin | Document, seed: int | None, overrides: Overrides
) -> Document:
    """Start a run with other fields in its timed edits. A save's past belongs to the old ones."""
    origin = origin_here(found.timeline) if isinstance(found, Document) else found
    document = launch_document(with_fields(origin, overrides), seed, without_fields(overrides))
    if isinstance(found, Document):
        anew = "With other timed edits it is a new run, so it has none of the save's past."
        had_past = found.timeline.first.step < found.timeline.step
        document.notice = " ".join(filter(None, (found.notice, document.notice, anew * had_past)))
    return document


def open_source(
    source: StrPath, seed: int | None = None, overrides: Overrides = UNCHANGED
) -> Timeline:
    """Start a run of `source`, for a caller that has no user to tell anything."""
    return open_document(source, seed, overrides).timeline


def resolve(source: StrPath) -> AnyOrigin:
    """The origin of `source`. A saved world begins at its current step."""
    found = _find(source)
    if not isinstance(found, Document):
        return found
    if found.notice:  # as when it goes on under edited rules
        logging.getLogger("demiurge").warning("%s: %s", os.fspath(source), found.notice)
    return origin_here(found.timeline)


def origin_here(timeline: Timeline) -> AnyOrigin:
    """An origin from which runs go on as this one would, with the edits yet to be replayed."""
    pending = tuple(timeline.journal[timeline.moment.edit_groups : timeline.end.edit_groups])
    return replace(origin_at(timeline.origin, timeline.simulation), pending=pending)


def origin_again(timeline: Timeline) -> AnyOrigin:
    """An origin that begins this run anew, with the parameters that its user has set since."""
    origin = timeline.origin
    seed, params = None, {}
    if snapshot := origin.snapshot:
        declared = parameters(timeline.world.params)
        seed, params = snapshot.seed, checked(timeline.world.params, snapshot.params)
        origin = replace(origin, params=params)
        params = {name: value for name, value in params.items() if not declared[name].restart}
    for edit_group in timeline.journal[: timeline.moment.edit_groups]:
        for edit in edit_group.edits:
            params |= edit.values if isinstance(edit, SetParams) else {}
            seed = edit.seed if isinstance(edit, Reseed) else seed
    return configured(
        replace(origin, snapshot=None, pending=(), first_parent_lines=()), seed, params
    )


def launch(
    origin: AnyOrigin,
    seed: int | None = None,
    overrides: Overrides = UNCHANGED,
    restored: Timeline | None = None,
) -> Timeline:
    """Start a run from `origin`, as `open_source` would start it from its source.

    `restored` is a run that has just begun from the same snapshot, and is far quicker to copy.
    """
    if origin.snapshot:
        timeline = restored.copy() if restored else Timeline.begin(origin)
        timeline.origin = origin
        return _adjusted(timeline, seed, overrides)
    return Timeline.begin(configured(origin, seed, overrides))


def launch_document(
    origin: AnyOrigin, seed: int | None = None, overrides: Overrides = UNCHANGED
) -> Document:
    """Start a run from `origin`, with any notice for its user."""
    timeline = launch(origin, seed, overrides)
    return Document(timeline, notice=schedule_notice(timeline, seed, overrides))


def schedule_notice(
    timeline: Timeline, seed: int | None = None, overrides: Overrides = UNCHANGED
) -> str:
    """Warn of each timed edit that changes what was asked for, or cannot be made exactly."""
    names, ahead = set(map(normal_name, overrides)), (timeline.step, math.inf)
    found = clashes(timeline.origin, names, seed is not None, ahead)
    return " ".join(found + inexact_edits(timeline.origin.schedule, timeline.simulation, math.inf))


def configured(origin: AnyOrigin, seed: int | None, overrides: Overrides) -> AnyOrigin:
    """The origin with this seed and these parameters, which override its edits at step 0."""
    asked = checked(load_world(origin.world).params, overrides)
    schedule = overridden(origin, asked, seed is not None)
    if seed is None:
        seed = fresh_seed() if origin.seed is None else origin.seed
    seed = whole("the seed", seed, 0, MAX_SEED)
    return replace(origin, seed=seed, params=origin.params | asked, schedule=schedule)


def check_effect(runs: Sequence[tuple[AnyOrigin, Overrides]]) -> None:
    """Refuse a parameter that was asked for, if a layout makes it useless in all these runs."""
    for name in map(normal_name, runs[0][1]):
        if all(_is_useless(name, origin, overrides) for origin, overrides in runs):
            raise SandboxError(f"{name} has no effect here: the source's layout replaces it")


def _is_useless(name: str, origin: AnyOrigin, overrides: Overrides) -> bool:
    """Whether a restart-only parameter gives the same start at both ends of its range."""
    world = load_world(origin.world)
    params = override(world.params(), origin.params | checked(world.params, overrides))
    parameter = parameters(world.params)[name]
    # A timed edit may use the parameter later, as one that enlarges a maze does.
    if not (origin.layout.strip() and parameter.restart) or origin.schedule:
        return False

    def start(value: object) -> object:
        made, _ = Simulation.create(world, override(params, {name: value}), 0, origin.layout)
        return msgspec.json.encode(made.snapshot().state)

    ends = (False, True) if parameter.kind is bool else (parameter.low, parameter.high)
    try:
        asked = start(getattr(params, name))
        return all(start(value) == asked for value in parameter.choices or ends)
    except SandboxError:
        return False


def origin_of(world: str, setup: Setup, briefing: Briefing | None = None) -> AnyOrigin:
    schedule: tuple[EditGroup[Any], ...] = (EditGroup(0, setup.edits),) if setup.edits else ()
    return Origin(world, None, dict(setup.params), setup.layout, schedule, briefing or Briefing())


def fresh_seed() -> int:
    return secrets.randbelow(FRESH_SEEDS)


def whole(what: str, number: object, low: int = 0, high: int = MAX_SEED) -> int:
    """Check that `number` is a whole number in range, and return it as an int. 1e6 will do."""
    if isinstance(number, float) and number.is_integer():
        number = int(number)
    if (
        isinstance(number, bool)
        or not isinstance(number, Integral)
        or not low <= int(number) <= high
    ):
        span = f"{low:,} to {high:,}"
        raise SandboxError(f"{what} must be a whole number from {span}, not {quoted(number)}")
    return int(number)


def locate(source: StrPath) -> Path | None:
    """The file that `source` means, or None if it names a world."""
    if not isinstance(source, str | os.PathLike):
        raise SandboxError(
            f"a source is a name or a path, not {quoted(source)}; to use a run, save it first"
        )
    name = os.fspath(source)
    if name.strip().lower() in LISTINGS:
        return None
    path = scenario_path(name) or split_choices(path_of(name))[0]
    if name and os.path.exists(path):  # noqa: PTH110 (Path's own raise on some names)
        return path
    if path.suffix:
        raise SandboxError(f"{path}: no such file")
    if failure := broken_worlds().get(name.strip().lower()):
        raise SandboxError(failure)
    known = [*LISTINGS, *(scenario.name for scenario in scenarios())]
    raise SandboxError(unknown("world or scenario", name, known))


def suffixes() -> list[str]:
    """The suffixes of the files that can be a source."""
    layouts = [suffix for listing in LISTINGS.values() for suffix in listing.suffixes]
    return [SAVE_SUFFIX, SCENARIO_SUFFIX, *layouts]


def is_save(source: StrPath) -> bool:
    """Whether a source is a file that holds a saved world."""
    found = not _is_built_in(source) and _JSON_OBJECT.match(first_bytes(path_of(source), _HEAD))
    # A world's own files may be JSON too, but a save begins with its format.
    return bool(found and (found[1] or not _has_other_suffix(path_of(source))))


def check_save_name(path: StrPath) -> None:
    with blaming("cannot write"):
        path = path_of(path)
    check_suffix(path, SAVE_SUFFIX, ".txt", ".sav", ".bak")
    if _is_built_in(path) or _has_other_suffix(path):
        raise SandboxError(f"{path} is no name for a saved world; end its name in {SAVE_SUFFIX}")


def _is_built_in(source: StrPath) -> bool:
    name = os.fspath(source)
    return bool(name.strip().lower() in LISTINGS or scenario_path(name))


def _has_other_suffix(path: Path) -> bool:
    return _suffix_of(path) in set(suffixes()) - {SAVE_SUFFIX}


def _suffix_of(path: Path) -> str:
    """Return a file's suffix, without the .txt that Notepad adds to a name like world.json."""
    name = path.name.lower()
    own = (each for each in (SAVE_SUFFIX, SCENARIO_SUFFIX) if name.endswith(f"{each}.txt"))
    return next(own, path.suffix.lower())


def _adjusted(timeline: Timeline, seed: int | None, overrides: Overrides) -> Timeline:
    """Change a saved world's parameters, and give it the future that belongs to a seed."""
    edits: list[Edit] = []
    if seed is not None:
        edits.append(Reseed(whole("the seed", seed), fork=True))
    if overrides:
        edits.append(SetParams(checked(timeline.world.params, overrides)))
    if edits:
        timeline.edit(*edits)
    return timeline


def _find(source: StrPath) -> AnyOrigin | Document:
    path = locate(source)
    if path is None:
        return Origin(os.fspath(source).strip().lower())
    if split_choices(given := path_of(source))[1]:  # which only a world's own files take
        with blaming(path):
            if not (name := _world_that_reads(given)):
                raise SandboxError("only a picture or an elevation file takes choices after #")
            return origin_of(name, _reader(name).read_layout_file(given), Briefing(stem_of(path)))
    if is_save(path.absolute()):
        return savefile.load(path)
    suffix = _suffix_of(path)
    if suffix == SCENARIO_SUFFIX or _SCENARIO_WORLD.search(first_bytes(path, _HEAD)):
        return read_scenario(path)
    with blaming(path):
        if name := _world_that_reads(path):
            setup = _reader(name).read_layout_file(path)
            return origin_of(name, setup, Briefing(stem_of(path)))
        if suffix != SAVE_SUFFIX and first_bytes(path, _HEAD).strip():
            raise SandboxError(
                f"this is no file that Demiurge reads. It reads {_forms()}. "
                "Text must be saved as UTF-8"
            )
    return savefile.load(path)  # which says what is wrong with it


def _world_that_reads(path: Path) -> str | None:
    """Name the world with this suffix, or one that recognises the file. Plug-ins come first."""
    listings = [listing for listing in reversed([*LISTINGS.values()]) if listing.suffixes]
    for listing in listings:
        if _suffix_of(path) in listing.suffixes and not _reader(listing.name).declines(path):
            return listing.name
    return next((name for name, reader in _readers() if reader.recognises(path)), None)


def _reader(name: str) -> HasLayoutFiles:
    if not isinstance(world := load_world(name), HasLayoutFiles):
        raise SandboxError(f"{world.name} has no files of its own")
    return world


def _readers() -> Iterator[tuple[str, HasLayoutFiles]]:
    for name, listing in LISTINGS.items():
        if listing.suffixes:
            with suppress(SandboxError):  # a broken plug-in must not hide the others
                yield name, _reader(name)


def _forms() -> str:
    forms = [f"saved worlds ({SAVE_SUFFIX})", f"scenarios ({SCENARIO_SUFFIX})"]
    for name, reader in _readers():
        forms.append(reader.file_forms or f"{name} files ({', '.join(LISTINGS[name].suffixes)})")
    return ", ".join(forms)
