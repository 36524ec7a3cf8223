"""Two futures as plain data, from which each can be run again from their fork on other seeds."""

from dataclasses import dataclass

from msgspec.structs import replace

from ..kit.edits import Reseed
from .cursor import Progress
from .future import Future
from .future_tree import last_shared
from .origin import AnyOrigin, EditGroup, Origin
from .simulation import Simulation
from .starting import start_from
from .timeline import Timeline


@dataclass(frozen=True)
class Repeatable:
    """A future from some step on. It pickles, so a worker process can begin it."""

    name: str
    origin: AnyOrigin  # whose `pending` are the edits that are yet to be made
    start: int
    end: int

    def begin(self, seed: int | None, restored: Timeline | None = None) -> Timeline:
        """Start a run that makes the future's edits at their steps. With no seed it is the same.

        `restored` is a run that has just begun from the same snapshot, and is far quicker to copy.
        """
        origin, journal = self.origin, self.origin.pending
        if seed is not None and origin.snapshot:
            journal = (EditGroup(self.start, (Reseed(seed, fork=True),)), *journal)
        elif seed is not None:
            origin = replace(origin, seed=seed)
        if restored:
            return Timeline(origin, restored.simulation.copy(), restored.run_log.copy(), journal)
        return Timeline(origin, *start_from(origin), journal)


def repeatable_from_fork(
    timeline: Timeline, one: str, other: str, progress: Progress | None = None
) -> tuple[Repeatable, Repeatable]:
    """Describe two futures from the last moment that they share, or else from their starts."""
    futures = timeline.futures

    def repeatable(future: Future, other: Future) -> Repeatable:
        origin = future.origin
        if fork := last_shared(futures.journals, future, other):
            cursor = timeline.beside(future.name, fork, progress)
            origin = origin_at(origin, cursor.simulation)
        start = fork or future.first
        pending = tuple(futures.journals.read(future.last, since=start.edit_groups))
        return Repeatable(
            future.name, replace(origin, pending=pending), start.step, future.end.step
        )

    pair = futures.named(one), futures.named(other)
    return repeatable(*pair), repeatable(*pair[::-1])


def origin_at(origin: AnyOrigin, simulation: Simulation) -> AnyOrigin:
    """Make an origin from which runs go on as this moment of a run would, with its timed edits."""
    snapshot = simulation.snapshot()
    later = tuple(edit_group for edit_group in origin.schedule if edit_group.step > snapshot.step)
    lines = tuple(name for name in origin.first_parent_lines if name in snapshot.tracks)
    return Origin(origin.world, None, {}, "", later, origin.briefing, snapshot, (), lines)
