"""A run's events, ranked so that the few that matter stand out."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...engine.run_log import EDIT, SCHEDULED
from ...engine.timeline import StepResult, Timeline
from ...kit.ecosystem.capability import MATTERS, Ecosystem
from ...kit.report import Event
from ...records.story import CRASH
from ...records.tracking import GROUP_ENDED

MAX_MAJOR = 15
SHARED_WEIGHTS = {GROUP_ENDED: 1.0, CRASH: 0.8, SCHEDULED: MATTERS, EDIT: 0.3}
MINOR = 0.2
REPEAT = 0.97  # each event of a kind counts so much of the one above it, to leave room for others


@dataclass(frozen=True)
class StoryEntry:
    event: Event
    weight: float
    major: bool  # one of the few that stand out
    ahead: bool  # it comes after the moment shown


class StoryReader:
    """Ranks a run's events. It keeps the weights from the furthest step, so rewinds change none."""

    def __init__(self) -> None:
        self._weights: dict[Event, float] = {}

    def read(self, timeline: Timeline) -> list[StoryEntry]:
        """Return the run's events with their ranking, the earliest first."""
        events, past = timeline.run_log.events_until(timeline.end), len(timeline.events)
        if timeline.moment == timeline.end or not self._weights.keys() >= set(events):
            self._weights = dict(zip(events, weights_of(timeline, events), strict=True))
        weights = [self._weights[event] for event in events]
        major = _major(events, weights)
        return [
            StoryEntry(event, weights[at], at in major, at >= past)
            for at, event in enumerate(events)
        ]


def weights_of(timeline: Timeline, events: list[Event]) -> list[float]:
    """Weigh each event. Unless the world ranks them, the first and latest of each kind matter."""
    world, simulation = timeline.world, timeline.simulation
    own = [event for event in events if event.kind in world.event_kinds]
    if isinstance(world, Ecosystem):
        weights = dict(zip(own, world.weigh(simulation.state, simulation.params, own), strict=True))
    else:
        weights = dict.fromkeys({event.kind: event for event in own}.values(), 0.6)
        weights |= dict.fromkeys({event.kind: event for event in own[::-1]}.values(), 0.7)
    return [
        1.0 if event.pause else weights.get(event, SHARED_WEIGHTS.get(event.kind, MINOR))
        for event in events
    ]


def _major(events: list[Event], weights: list[float]) -> set[int]:
    scores: dict[int, float] = {}
    discounts: dict[str, float] = {}
    for at in sorted(range(len(events)), key=lambda at: (-weights[at], -at)):
        if weights[at] >= MATTERS:
            discount = discounts[events[at].kind] = discounts.get(events[at].kind, 1) * REPEAT
            scores[at] = weights[at] * discount
    return set(sorted(scores, key=scores.__getitem__, reverse=True)[:MAX_MAJOR])


def next_that_matters(timeline: Timeline, step_result: StepResult) -> Event | None:
    """The first event that matters in the steps just taken, as far as can be told by now."""
    if not step_result.rows:
        return None
    events = timeline.events
    first = bisect_left(events, step_result.rows.steps[0], key=lambda event: event.step)
    if first == len(events):
        return None
    if not isinstance(timeline.world, Ecosystem):  # each was the latest of its kind as it happened
        return next((event for event in events[first:] if event.kind != EDIT), None)
    weighed = zip(events[first:], weights_of(timeline, events)[first:], strict=True)
    return next((event for event, weight in weighed if weight >= MATTERS), None)


def story_table(entries: list[StoryEntry]) -> dict[str, NDArray[np.generic]]:
    places = np.array([each.event.at or (np.nan, np.nan) for each in entries]).reshape(-1, 2)
    return {
        "step": np.array([each.event.step for each in entries], np.int64),
        "kind": np.array([each.event.kind for each in entries], np.str_),
        "text": np.array([each.event.text for each in entries], np.str_),
        "weight": np.array([round(each.weight, 3) for each in entries]),
        "major": np.array([each.major for each in entries], np.int64),
        "x": places[:, 0],
        "y": places[:, 1],
    }
