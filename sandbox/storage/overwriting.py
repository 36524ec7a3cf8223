"""Saving from a script or the command line, where nobody can be asked before work is lost."""

import hashlib
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self
from weakref import WeakKeyDictionary

import msgspec
from msgspec.structs import replace

from ..engine.origin import EditGroup, Moment, PastDigest
from ..engine.timeline import Timeline
from ..errors import SandboxError
from ..kit.params import as_dict
from ..lessons.work import Work
from ..records.tracking import only_measures
from ..util.files import StrPath, path_of, replacing, unused_name
from . import savefile
from .document import Document
from .saved_past import history_notice


@dataclass(frozen=True)
class _Course:
    """All that decides what a run goes through, and the work that the window keeps beside it."""

    origin: bytes  # a hash
    journal: tuple[EditGroup[Any], ...]
    last_step: int
    window: dict[str, Any]
    lesson_work: Work

    @classmethod
    def of(cls, document: Document) -> Self:
        timeline = document.timeline
        # A save states every parameter, and a new run only those that were given.
        params = as_dict(timeline.world.params()) | timeline.origin.params
        origin = msgspec.json.encode(replace(timeline.origin, params=params), order="sorted")
        run = hashlib.sha256(origin).digest(), tuple(timeline.journal), timeline.furthest.step
        return cls(*run, document.window, document.lesson_work)

    def places_in(self, other: Self) -> list[int] | None:
        """Return where each edit group stands in the journal of a run that holds all of this one.

        Return None if `other` does not. It may have begun to track a group on the way.
        """
        if self.origin != other.origin or self.last_step > other.last_step:
            return None
        if self.window and self.window != other.window:
            return None
        if self.lesson_work not in (Work(), other.lesson_work):
            return None
        places: list[int] = []
        for place, edit_group in enumerate(other.journal):
            is_awaited = len(places) < len(self.journal)
            is_inserted = is_awaited or edit_group.step < self.last_step
            if is_awaited and edit_group == self.journal[len(places)]:
                places.append(place)
            elif is_inserted and not only_measures(edit_group.edits):
                return None
        return places if len(places) == len(self.journal) else None


# The fingerprint and course of each run's last save, so that it need not open that file again.
_written: WeakKeyDictionary[Timeline, tuple[bytes, _Course]] = WeakKeyDictionary()


def save_without_loss(document: Document, path: StrPath) -> list[str]:
    """Save a run, and return what its user should be told.

    If the file holds anything that the run does not, it is first copied to another name.
    """
    timeline, target, course = document.timeline, path_of(path), _Course.of(document)
    notices = [history_notice(timeline)]
    lost = _what_is_lost(target, timeline, course)
    text = savefile.encode(document)
    with replacing(path) as draft:
        draft.write_bytes(text)
        if lost:
            with replacing(copy := unused_name(target, "earlier")) as draft_of_copy:
                shutil.copy2(target, draft_of_copy)
            notices.append(f"{path} held {lost}. That file is kept as {copy}.")
    _written[timeline] = hashlib.sha256(text).digest(), course
    return list(filter(None, notices))


def fingerprint(path: Path) -> bytes | None:
    """A hash of the file, or None if it is missing. A backup or sync may change only its time."""
    try:
        if not path.is_file():
            return None
        if (size := path.stat().st_size) > savefile.MAX_SAVE:
            return str(size).encode()
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()
    except OSError:
        return b"unreadable"


def _what_is_lost(path: Path, timeline: Timeline, course: _Course) -> str:
    """Say what the file holds that the run does not, or return "" if there is nothing."""
    found = fingerprint(path)
    if found in (None, hashlib.sha256().digest()):  # it is missing or empty
        return ""
    last_fingerprint, held = _written.get(timeline, (None, course))
    if found == last_fingerprint:
        is_held = held.places_in(course) is not None
    else:
        try:
            saved = savefile.load(path)
        except SandboxError:
            return "something that does not open as a saved world"
        held = _Course.of(saved)
        places = held.places_in(course)
        is_held = places is not None and _passes_through(timeline, saved.timeline, places)
    return "" if is_held else f"a run to step {held.last_step:,}, with work that this run lacks"


def _passes_through(timeline: Timeline, saved: Timeline, places: list[int]) -> bool:
    """Whether the run has the saved world's very state. Other rules would give it another."""
    made, digest = saved.moment.edit_groups, saved.simulation.digest()
    moment = Moment(saved.step, places[made - 1] + 1 if made else 0)
    if PastDigest(moment, digest) in timeline.unproved.digests:
        return True  # the run was opened from such a save
    with suppress(SandboxError):
        branch = timeline.branch(moment.step)
        branch.go(moment)
        return branch.simulation.digest() == digest
    return False
