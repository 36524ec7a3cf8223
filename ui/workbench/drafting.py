"""A scenario made from a run: from the world as it stands, or from the run's own beginning."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from sandbox import SandboxError
from sandbox.edits import Edit, Track
from sandbox.files import MEGABYTE, StrPath, write
from sandbox.origin import AnyOrigin, Briefing, Gesture
from sandbox.params import changed
from sandbox.scenario import MAX_SCENARIO, scenario_text, tracked_names
from sandbox.sources import launch, origin_of
from sandbox.timeline import Timeline
from sandbox.world import AnyWorld

_ID_FIELDS = ("id", "ids", "individual")


@dataclass(frozen=True)
class Draft:
    start: AnyOrigin  # its schedule is what is placed at the outset
    timed: list[Gesture[Any]]  # for the user to choose among


def as_it_stands(timeline: Timeline) -> Draft:
    """What is where now becomes step 0, and the edits that lie ahead keep their distance."""
    present, now = timeline.present, timeline.step
    setup = timeline.world.setup(present.state, present.params)
    rules = [Track(name, tally.rule) for name, tally in present.tracks.items() if tally.rule]
    start = origin_of(timeline.world.name, setup)
    start = replace(
        start,
        seed=present.seed,
        params=changed(present.params) | start.params,
        schedule=(*start.schedule, *(Gesture(0, (rule,)) for rule in rules)),
    )
    ahead = [gesture for gesture in timeline.origin.schedule if gesture.step > now]
    ahead += timeline.journal[timeline.moment.gestures : timeline.end.gestures]
    return Draft(start, _in_order(replace(each, step=each.step - now) for each in ahead))


def as_it_began(timeline: Timeline) -> Draft | None:
    """The run's own origin, with the user's edits as timed ones; None if it began mid-run."""
    origin = timeline.origin
    if origin.snapshot:
        return None
    placed = tuple(gesture for gesture in origin.schedule if gesture.step == 0)
    later = [gesture for gesture in origin.schedule if gesture.step > 0]
    timed = _in_order([*later, *timeline.journal[: timeline.end.gestures]])
    return Draft(replace(origin, schedule=placed), timed)


def names_an_individual(gesture: Gesture[Edit]) -> bool:
    """With another seed, the same id is someone else."""
    return any(getattr(edit, field, None) for edit in gesture.edits for field in _ID_FIELDS)


def finished(
    world: AnyWorld,
    start: AnyOrigin,
    timed: Iterable[Gesture[Any]],
    briefing: Briefing,
    seed: int | None,
) -> AnyOrigin:
    schedule = tuple(_in_order([*start.schedule, *timed]))
    known = {"step", *(metric.name for metric in world.metrics), *tracked_names(schedule)}
    plots = tuple(plot for plot in briefing.plots if known.issuperset(plot.metrics))
    return replace(start, seed=seed, schedule=schedule, briefing=replace(briefing, plots=plots))


def write_scenario(origin: AnyOrigin, path: StrPath) -> None:
    """Write only what is known to open."""
    text = scenario_text(origin).encode()
    if len(text) > MAX_SCENARIO:
        limit = MAX_SCENARIO // MEGABYTE
        raise SandboxError(f"a scenario is limited to {limit} MB; save this as a world instead")
    launch(origin)
    write(path, text)


def _in_order(gestures: Iterable[Gesture[Any]]) -> list[Gesture[Any]]:
    return sorted(gestures, key=lambda gesture: gesture.step)
