"""A copy of everything that the window shows of one step."""

from dataclasses import dataclass
from typing import Any

from sandbox.engine.timeline import Timeline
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
    first: int  # the range of the timeline
    last: int
    edited: bool  # at any step, in any future, even by an edit that is undone
    undo: str  # what Undo and Redo would do, in words; empty if nothing
    redo: str
    revision: int  # differs from the last frame's after an edit or a jump


def frame_of(timeline: Timeline) -> Frame:
    simulation = timeline.simulation
    return Frame(
        simulation.world.view(simulation.state, simulation.params),
        simulation.step,
        simulation.params,
        simulation.seed,
        simulation.values(),
        simulation.metrics,
        tuple(simulation.tracks),
        simulation.ending,
        timeline.first.step,
        timeline.end.step,
        timeline.futures.has_edits,
        str(timeline.undoable or ""),
        str(timeline.redoable or ""),
        timeline.revision,
    )
