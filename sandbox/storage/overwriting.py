"""Saving from a script or the command line, where nobody can be asked before work is lost."""

import hashlib
import shutil
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from ..engine.future import Future
from ..engine.origin import Moment
from ..engine.timeline import Timeline
from ..errors import SandboxError
from ..lessons.work import Work
from ..records.tracking import only_measures
from ..util.files import StrPath, path_of, replacing, unused_name
from . import savefile
from .document import Document
from .saved_past import history_notice
from .writing_futures import stated_in_full


def save_without_loss(document: Document, path: StrPath) -> list[str]:
    """Save a run, and return what its user should be told.

    A run holds all of its own earlier saves, since it keeps every future. Any other file is first
    copied to another name, unless the run holds all of that too.
    """
    target, notices = path_of(path), [history_notice(document.timeline)]
    lost = _what_is_lost(target, document)
    text = savefile.encode(document)
    with replacing(path) as draft:
        draft.write_bytes(text)
        if lost:
            with replacing(copy := unused_name(target, "earlier")) as draft_of_copy:
                shutil.copy2(target, draft_of_copy)
            notices.append(f"{path} held {lost}. That file is kept as {copy}.")
    document.fingerprints.add(hashlib.sha256(text).digest())
    return list(filter(None, notices))


def _what_is_lost(path: Path, document: Document) -> str:
    """Say what the file holds that the run does not, or return "" if there is nothing."""
    missing_or_empty = None, hashlib.sha256().digest()
    if savefile.fingerprint(path) in {*missing_or_empty, *document.fingerprints}:
        return ""
    try:
        saved = savefile.load(path)
    except SandboxError:
        return "something that does not open as a saved world"
    is_held = (
        saved.window in ({}, document.window)
        and saved.lesson_work in (Work(), document.lesson_work)
        and _holds(document.timeline, saved.timeline)
    )
    last_step = max(future.end.step for future in saved.timeline.futures.kept)
    return "" if is_held else f"a run to step {last_step:,}, with work that this run lacks"


def _holds(timeline: Timeline, saved: Timeline) -> bool:
    """Whether a run goes through all that a saved one did. It may have tracked more groups."""
    ours, theirs = _Courses(timeline), _Courses(saved)
    if not theirs.measures <= ours.measures:
        return False
    for course, (step, _) in theirs.reached.items():
        if course not in ours.reached or ours.reached[course][0] < step:
            return False
    # Other rules would give another world from the same origin and edits.
    made = saved.journal[: saved.moment.edit_groups]
    changes = sum(not only_measures(each.edits) for each in made)
    future = ours.reached[theirs.of(saved.future)][1]
    journal = timeline.futures.journals.read(future.last)
    places = [at for at, each in enumerate(journal, 1) if not only_measures(each.edits)]
    made_here = max([0, *places][changes], sum(each.step < saved.step for each in journal))
    with suppress(SandboxError):
        cursor = timeline.beside(future, Moment(saved.step, made_here))
        return cursor.simulation.digest() == saved.simulation.digest()
    return False


class _Courses:
    """Names the courses of a run's futures by their content, so that two runs can be compared."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._hashes: dict[tuple[int, int], bytes] = {}  # by the id of an origin, and a journal
        self.reached: dict[bytes, tuple[int, Future]] = {}  # how far each is followed, and by which
        self.measures: set[bytes] = set()  # for each edit group that only measures
        for future in timeline.futures.kept:
            self._reach(self.of(future), future.end.step, future)

    def of(self, future: Future) -> bytes:
        journals, origin, new = self._timeline.futures.journals, future.origin, []
        for journal in journals.backwards(future.last):
            if course := self._hashes.get((id(origin), journal)):
                break
            new.append(journal)
        for journal in reversed(new):
            if (edit_group := journals[journal].edit_group) is None:
                course = _hash(replace(stated_in_full(origin, self._timeline.world), pending=()))
            elif only_measures(edit_group.edits):
                self.measures.add(_hash((course, edit_group)))
            else:
                assert course
                self._reach(course, edit_group.step, future)
                course = _hash((course, edit_group))
            self._hashes[id(origin), journal] = course or b""
        return course or b""

    def _reach(self, course: bytes, step: int, future: Future) -> None:
        if course not in self.reached or self.reached[course][0] < step:
            self.reached[course] = step, future


def _hash(value: object) -> bytes:
    return hashlib.sha256(msgspec.json.encode(value, order="sorted")).digest()
