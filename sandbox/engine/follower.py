"""Keep a second future at the same step as the run, so that the two can be compared."""

import hashlib
from typing import NamedTuple

import msgspec

from ..catalog import code_digest
from ..kit.params import as_dict, override
from ..kit.world import AnyWorld
from ..records.tracking import only_measures
from .baseline import digested
from .cursor import Progress
from .future import Future
from .future_tree import last_shared
from .journals import Journals
from .timeline import Timeline


class FuturePair(NamedTuple):
    """The future that the run is in, and then the one that is compared with it."""

    names: tuple[str, str]
    numbers: tuple[int, int]
    keys: tuple[str, str]  # as `key_of` gives them
    forked: int | None  # the step up to which they are the same, unless they began apart


class Follower:
    """A second cursor on one future. If the run goes into that future, the two change places."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._numbers: tuple[int, int] | None = None  # of the run's future, and of the followed
        self._cursor: Timeline | None = None
        self._revision = -1  # of the run, when it was last followed
        self._keys: tuple[object, tuple[str, str]] = None, ("", "")  # with what they were made of

    def follow(self, timeline: Timeline, progress: Progress | None = None) -> Timeline | None:
        """Bring the other future to the run's step, and return its cursor, or None if it is gone.

        A future that ends too soon is run on. One whose world has finished stays at its end.
        """
        if (future := self._future(timeline)) is None:
            return None
        cursor, step = self._cursor, timeline.step
        nearest, has_jumped = future.nearest_step(step), timeline.revision != self._revision
        if cursor is None or cursor.future is not future:
            cursor = self._cursor = timeline.beside(future, nearest, progress)
        elif nearest < cursor.step or (nearest > cursor.step and has_jumped):
            cursor.seek(nearest, progress)
        start = cursor.step
        while future.first.step <= cursor.step < step and cursor.can_go_on:
            if progress:
                progress(cursor.step - start, step - start)
            cursor.stride(step - cursor.step)
        self._revision = timeline.revision
        return cursor

    def pair(self, timeline: Timeline, other: Timeline) -> FuturePair:
        """Describe the run's future and that of the cursor which `follow` has returned."""
        journals, one, two = timeline.futures.journals, timeline.future, other.future
        if (versions := [(each, each.last, each.first) for each in (one, two)]) != self._keys[0]:
            world = timeline.world
            self._keys = versions, (key_of(world, journals, one), key_of(world, journals, two))
        fork = last_shared(journals, one, two)
        forked = fork.step if fork else None
        return FuturePair((one.name, two.name), (one.number, two.number), self._keys[1], forked)

    def _future(self, timeline: Timeline) -> Future | None:
        present = timeline.future.number
        left, followed = self._numbers or (present, timeline.futures.named(self._name).number)
        followed = left if followed == present else followed
        self._numbers = present, followed
        return None if followed == present else timeline.futures.listed.get(followed)


def key_of(world: AnyWorld, journals: Journals, future: Future) -> str:
    """Hash all that decides a future's course: the world's rules, its origin and its edits.

    The hash stays the same when the future is renamed, run on or saved, or a group is tracked.
    """
    origin, snapshot = future.origin, future.origin.snapshot
    start = (
        (snapshot.step, snapshot.seed, snapshot.generator, digested(world.name, snapshot.params))
        if snapshot
        else (origin.seed, digested(world.name, as_dict(override(world.params(), origin.params))))
    )
    edits = [each for each in journals.read(future.last) if not only_measures(each.edits)]
    parts = world.rules, code_digest(world), start, origin.layout, origin.schedule, edits
    return hashlib.sha256(msgspec.json.encode(parts, order="sorted")).hexdigest()[:32]
