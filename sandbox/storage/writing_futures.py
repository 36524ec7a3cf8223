"""Turn a run's futures into what a save holds, and choose which of their past moments to store."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import IntEnum
from itertools import chain
from typing import Any, Literal, NamedTuple
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from ..engine.checkpoints import Checkpoint, Checkpoints, work_between
from ..engine.future import Future, StoredMoment
from ..engine.future_memory import borrowable
from ..engine.origin import AnyOrigin, Moment
from ..engine.timeline import Timeline
from ..kit.params import as_dict
from ..kit.world import AnyWorld
from ..records.lineage import Lineage
from ..util.files import MEGABYTE
from .save_format import SavedFuture, SavedOrigin, SavedRedo, Stored
from .stored_past import Compressed, CompressedLog, CompressedMoment

# A replay between two stored moments takes at most one of this many parts of the longest future.
STRETCHES = 46
SPARSENESS = 4  # how many times longer those parts are in a save that must be quick
# A large world is slow to store, so the checkpoints that are chosen may take only so much memory.
MAX_CHOSEN = 160 * MEGABYTE
# One that is larger than this is stored only once in so many steps, which take a few times as long.
LARGE_CHECKPOINT, LARGE_STRETCH = 16 * MEGABYTE, 4_000
SHORT_TAIL = 64  # a future has no log if it can borrow all but this part of the longest one's steps
MAX_STORED = 192 * MEGABYTE  # past this, the remaining futures are saved as their edits alone
COMPRESSING_THREADS = 3

Candidate = Checkpoint | StoredMoment

# Compressing is slow, so that of one save is kept for the next. The flag is for a full ancestry.
_moments: WeakKeyDictionary[Checkpoint, tuple[CompressedMoment, bool]] = WeakKeyDictionary()
_logs: WeakKeyDictionary[Candidate, CompressedLog] = WeakKeyDictionary()


class Detail(IntEnum):
    """How much of a run's past a save stores, beside the edits of every future."""

    NONE = 0
    QUICK = 1  # each future's end, and any moment that is compressed already
    SPARSE = 2  # those, and a few more that are spread over the run
    FULL = 3


class _Present(NamedTuple):
    """Stands for the moment that a save holds anyway."""

    moment: Moment
    alive: int


@dataclass
class _Stop:
    """A moment that could be stored, and the work of replaying its future as far as that."""

    source: Candidate | _Present
    work: int
    is_needed: bool


class FuturesWriter:
    """Makes the fields of a save that hold its futures. `until` is how far its own log reaches."""

    def __init__(self, timeline: Timeline, detail: Detail) -> None:
        self._room = MAX_STORED if detail else -1
        self._timeline, self._futures = timeline, timeline.futures
        self.saved: list[SavedFuture[Any]] = []
        self.origins: list[SavedOrigin[Any, Any]] = []
        self.stored: list[Stored] = []
        self.parts: dict[str, int] = {}
        self._places: dict[object, int] = {}  # in `stored`, by check and by what was stored
        self._origins: dict[int, int | None] = {id(timeline.origin): None}
        self._owners: dict[int, int] = {}  # for a journal, the first saved future that has it
        self._logged: dict[Future, Moment] = {}

        self._futures.keep_places()
        # The longest come first, so that the others can share with them.
        kept = sorted(self._futures.kept, key=lambda each: -each.end.step)
        self._stretches = _stretches(timeline)
        stops = {
            each: _stops(timeline, each, self._stretches > 0) for each in (timeline.future, *kept)
        }
        most_work = max((each[-1].work for each in stops.values() if each), default=0)
        # Storing a moment can take as long as the steps between two checkpoints did.
        worthwhile = max(len(stops[each]) + 2 * len(each.landmarks) for each in stops) // 3
        wanted = min(self._stretches, worthwhile)
        self._gap = most_work / wanted if wanted else math.inf
        self._short_tail = max(each.end.step for each in stops) // SHORT_TAIL
        for future, each in stops.items():
            if detail < Detail.FULL:
                few = self._chosen(each, SPARSENESS * self._gap) if detail is Detail.SPARSE else []
                each = [
                    stop
                    for stop in each
                    if stop.is_needed or _is_compressed(stop.source) or stop.source in few
                ]
            is_listed = self._futures.is_listed(future)
            self._add(future, "listed" if is_listed else "undone", self._chosen(each, self._gap))
        for future in self._futures.removed:
            self._add(future, "removed", [])
        self.until = self._logged[timeline.future]
        places = {future: place for place, future in enumerate(stops)}
        self.redo = [
            SavedRedo(places[each.future], each.moment, each.name, each.stand_in)
            for each in self._futures.undone
            if not each.deletes
        ]

    def _chosen(self, stops: list[_Stop], gap: float) -> list[Candidate | _Present]:
        """Choose few stops, so that no replay between two of them is longer than it need be."""
        chosen, done, in_reach = [], 0, list[_Stop]()
        for stop in stops:
            while in_reach and stop.work - done > gap:
                # One that is compressed already is worth a somewhat shorter stretch.
                far = (each for each in in_reach if each.work - done > 0.7 * gap)
                ready = [each for each in far if _is_compressed(each.source)]
                best = (ready or in_reach)[-1]
                chosen.append(best.source)
                done, in_reach = best.work, [each for each in in_reach if each.work > best.work]
            if stop.is_needed or stop.source in self._places:
                chosen.append(stop.source)
                done, in_reach = stop.work, []
            else:
                in_reach.append(stop)
        return chosen

    def _add(
        self,
        future: Future,
        state: Literal["listed", "undone", "removed"],
        chosen: list[Candidate | _Present],
    ) -> None:
        is_present, journals = future is self._timeline.future, self._futures.journals
        if self._room < 0:
            chosen = [it for it in chosen if it in self._places or isinstance(it, _Present)]
        sources = [each for each in chosen if not isinstance(each, _Present)]
        moments = self._moments_of(future, chosen)
        if is_present:
            self._logged[future] = max(
                it.moment for it in chosen if it.moment <= future.awake.until
            )
        after = None
        for journal in journals.backwards(future.last):
            if (owner := self._owners.setdefault(journal, len(self.saved))) < len(self.saved):
                after = owner, journals[journal].length
                break
        held = {each.moment for each in chosen}
        self.saved.append(
            SavedFuture(
                future.name,
                future.number,
                future.end.step,
                state,
                future.fork,
                future.came_from,
                self._origin(future),
                after,
                [] if is_present else journals.read(future.last, after[1] if after else 0),
                moments,
                None if is_present else self._log(future, sources),
                [
                    (it.moment, it.doubt)
                    for it in future.landmarks
                    if it.is_open_seam and it.moment in held
                ],
            )
        )

    def _origin(self, future: Future) -> int | None:
        if id(future.origin) not in self._origins:
            self._origins[id(future.origin)] = len(self.origins)
            origin = stated_in_full(future.origin, self._timeline.world)
            self.origins.append(SavedOrigin(origin, future.cut))
        return self._origins[id(future.origin)]

    def _moments_of(self, future: Future, chosen: list[Candidate | _Present]) -> list[int]:
        """Store the chosen moments. The last has the fuller ancestry that the present has."""
        with ThreadPoolExecutor(COMPRESSING_THREADS) as pool:
            jobs = [
                (each, is_last, pool.submit(self._written(future, each, is_last)))
                for each, is_last in ((each, each is chosen[-1]) for each in chosen)
                if isinstance(each, Checkpoint)
                and (each not in _moments or is_last > _moments[each][1])
            ]
        _moments.update({each: (job.result(), is_last) for each, is_last, job in jobs})
        for source in chosen:
            if isinstance(source, Checkpoint):
                self._places[source] = self._store(_moments[source][0])
            elif isinstance(source, Compressed) and source not in self._places:
                self._places[source] = self._store(source)
        return [self._places[each] for each in chosen if not isinstance(each, _Present)]

    def _written(
        self, future: Future, checkpoint: Checkpoint, is_last: bool
    ) -> Callable[[], CompressedMoment]:
        # A future that is asleep has no lineage, but another with this landmark may have.
        awake = self._futures.awake
        others = (it for it in awake if any(each.stored is checkpoint for each in it.landmarks))
        run_log = next(
            (it.recording.run_log for it in chain([future], others) if it.recording), None
        )
        events = run_log.events_until(checkpoint.moment) if run_log else []
        named = [each.individual for each in events if each.individual] if is_last else None
        lineage = run_log.lineage if run_log else Lineage()
        return CompressedMoment.of(self._timeline.world, checkpoint, lineage, named)

    def _log(self, future: Future, sources: list[Candidate]) -> int | None:
        """Store a future's log, unless it can borrow one and quickly replay the rest."""
        stored, recording = future.stored_log, future.recording
        if not sources or self._room < 0:
            return None
        recorded = [each for each in sources if recording and each.moment <= recording.until]
        last = (recorded or sources)[-1]
        if recording and recorded and (not stored or stored.moment < last.moment):
            offers = (borrowable(self._futures, *each, future) for each in self._logged.items())
            tails = [last.moment.step - each.step for each in offers if each]
            if not future.stays_awake and min(tails, default=math.inf) <= self._short_tail:
                return None
            if last not in _logs:
                world = self._timeline.world
                _logs[last] = CompressedLog.of(
                    recording.run_log, world, recording.journal, last.moment
                )
            stored = _logs[last]
        if not (isinstance(stored, Compressed) and stored.moment in (it.moment for it in sources)):
            return None
        self._logged[future] = stored.moment
        return self._store(stored)

    def _store(self, compressed: Compressed) -> int:
        if (check := compressed.check) not in self._places:
            self._room -= sum(len(it) for it in compressed.parts if it not in self.parts)
            parts = [self.parts.setdefault(part, len(self.parts)) for part in compressed.parts]
            self._places[check] = len(self.stored)
            self.stored.append(
                Stored(compressed.moment, parts, check, compressed.digest, compressed.alive)
            )
        return self._places[check]


def stated_in_full(origin: AnyOrigin, world: AnyWorld) -> AnyOrigin:
    if origin.seed is None:  # its snapshot states them
        return origin
    return replace(origin, params=as_dict(world.params()) | origin.params)


def drop_unwanted_checkpoints(copy: Timeline, detail: Detail) -> None:
    """Lighten a copy of a large run that is only to be saved."""
    most = 2 + (3 * _stretches(copy) if detail >= Detail.SPARSE else 0)
    forks = {each.fork for each in copy.futures.kept if most > 2}
    for future in copy.futures.awake:
        checkpoints, future.awake.checkpoints = future.awake.checkpoints, Checkpoints()
        at_forks = [each for each in checkpoints if each.moment in forks]
        checkpoints.thin(most)
        for checkpoint in (*checkpoints, *at_forks):
            is_present = future is copy.future and checkpoint.moment == copy.moment
            if not is_present and (future.cut or checkpoint.moment > future.first):
                future.awake.checkpoints.add(checkpoint)


def _stretches(timeline: Timeline) -> int:
    """Say into how many stretches to cut a run. A large world takes too long to store so often."""
    size = max((each.size for each in timeline.checkpoints), default=1)
    steps = max(each.end.step - each.first.step for each in timeline.futures.kept)
    most = steps // LARGE_STRETCH if size > LARGE_CHECKPOINT else STRETCHES
    return min(most, MAX_CHOSEN // size)


def _stops(timeline: Timeline, future: Future, with_fork: bool) -> list[_Stop]:
    """List the moments of a future that could be stored, in order."""
    first, checkpoints = future.first, future.recording.checkpoints if future.recording else ()
    sources: dict[Moment, Candidate | _Present] = {
        each.moment: each for each in checkpoints if future.cut or each.moment > first
    }
    sources |= {each.moment: each.stored for each in future.landmarks}
    # No replay could make a moment again that lies at a cut or before it, or at an open seam.
    needed = {it.moment for it in future.landmarks if it.is_open_seam} | {*future.stills}
    needed |= {first} if future.cut else set()
    needed |= {future.stored_log.moment} if future.stored_log else set()
    needed |= {future.fork} if future.fork and with_fork else set()
    if future is timeline.future:
        sources[timeline.moment] = _Present(timeline.moment, len(timeline.simulation.living()))
        needed.add(timeline.moment)
    stops, work, before = [], 0, first
    for moment in sorted(sources):
        work += max(0, work_between(before, moment, sources[moment].alive))
        stops.append(_Stop(sources[moment], work, moment in needed))
        before = max(before, moment)
    for stop in stops[-1:]:
        stop.is_needed = True
    return stops


def _is_compressed(source: Candidate | _Present) -> bool:
    return not isinstance(source, Checkpoint) or source in _moments
