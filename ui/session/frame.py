"""A copy of everything that the window shows of one step."""

from dataclasses import dataclass
from typing import Any

from sandbox.engine.follower import FuturePair
from sandbox.engine.future_tree import FutureRow
from sandbox.engine.origin import EditGroup
from sandbox.engine.standing import Standing, standing_of
from sandbox.engine.timeline import Timeline
from sandbox.engine.tracks import design_colours
from sandbox.engine.undo import Action
from sandbox.kit.metrics import Metric


@dataclass(frozen=True)
class Frame:
    view: Any  # from the world's `view`
    step: int
    params: Any
    seed: int
    metrics: dict[str, float]
    described: tuple[Metric, ...]
    tracked: tuple[str, ...]  # the names of the tracked groups
    ending: str | None
    first: int  # the range of steps that can be replayed
    last: int
    stills: tuple[int, ...]  # steps before a cut in the past, which can be visited all the same
    future: str  # the name of the one that the run is in
    futures: tuple[FutureRow, ...]  # the oldest first
    removed: tuple[str, ...]  # the futures that can be restored, the latest first
    edited: bool  # at any step, in any future, even by an edit that is undone
    undo: str  # what Undo and Redo would do, in words; empty if nothing
    redo: str
    revision: int  # differs from the last frame's after an edit or a jump
    challenge: Standing | None
    colours: dict[str, str]  # of the tracked groups that have their own
    other: "Frame | None" = None  # the same step of the future that is being compared with this
    pair: FuturePair | None = None  # given with `other`


def _in_words(action: Action | None, timeline: Timeline) -> str:
    return action.in_words(timeline.world) if isinstance(action, EditGroup) else str(action or "")


def frame_of(timeline: Timeline) -> Frame:
    simulation, futures = timeline.simulation, timeline.futures
    return Frame(
        simulation.world.view(simulation.state, simulation.params),
        simulation.step,
        simulation.params,
        simulation.seed,
        simulation.values(),
        simulation.metrics,
        tuple(simulation.tracks),
        simulation.ending,
        timeline.future.first.step,
        timeline.end.step,
        tuple(moment.step for moment in timeline.future.stills),
        timeline.future.name,
        tuple(futures.rows()),
        tuple(each.name for each in reversed(futures.removed)),
        futures.has_edits,
        _in_words(timeline.undoable, timeline),
        _in_words(timeline.redoable, timeline),
        timeline.revision,
        standing_of(simulation),
        design_colours(simulation),
    )
