"""A run's events, ranked so that the few that matter stand out."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...engine.run_log import EDIT, weights_of
from ...engine.timeline import StepResult, Timeline
from ...kit.ecosystem.capability import MATTERS, Ecosystem
from ...kit.report import Event

MAX_MAJOR = 15
REPEAT = 0.97  # each event of a kind counts so much of the one above it, to leave room for others


@dataclass(frozen=True)
class StoryEntry:
    event: Event
    weight: float
    major: bool  # one of the few important ones that the timeline marks
    ahead: bool  # it comes after the moment shown

    @property
    def is_important(self) -> bool:
        return self.weight >= MATTERS


class StoryReader:
    """Ranks a run's events. It keeps the weights from the furthest step, so rewinds change none."""

    def __init__(self) -> None:
        self._weights: dict[Event, float] = {}

    def read(self, timeline: Timeline) -> list[StoryEntry]:
        """Return the run's events with their ranking, the earliest first."""
        events, past = timeline.run_log.events_until(timeline.end), len(timeline.events)
        if timeline.moment == timeline.end or not self._weights.keys() >= set(events):
            weights = weights_of(timeline.simulation, events)
            self._weights = dict(zip(events, weights, strict=True))
        return _ranked(events, [self._weights[event] for event in events], past)


def _ranked(events: list[Event], weights: list[float], past: int) -> list[StoryEntry]:
    major = _major(events, weights)
    return [
        StoryEntry(event, weights[at], at in major, at >= past) for at, event in enumerate(events)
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
    weighed = zip(events[first:], weights_of(timeline.simulation, events)[first:], strict=True)
    return next((event for event, weight in weighed if weight >= MATTERS), None)


def story_table(entries: Sequence[StoryEntry]) -> dict[str, NDArray[Any]]:
    """Make a row for each event. `began` and `began_with` give the birth that it goes back to."""
    events = [each.event for each in entries]
    places = np.array([each.at or (np.nan, np.nan) for each in events]).reshape(-1, 2)

    def texts(values: Iterable[str]) -> NDArray[np.object_]:
        return np.array(list(values), object)

    return {
        "step": np.array([each.step for each in events], np.int64),
        "kind": texts(each.kind for each in events),
        "text": texts(each.text for each in events),
        "species": texts(each.species for each in events),
        "cause": texts(each.cause for each in events),
        "important": np.array([each.is_important for each in entries], np.bool_),
        "evidence": texts("; ".join(map(_in_words, each.evidence)) for each in events),
        "began": np.array([each.began and each.began.step for each in events], np.float64),
        "began_with": np.array([it.began.individual if it.began else 0 for it in events], np.int64),
        "weight": np.array([round(each.weight, 3) for each in entries]),
        "major": np.array([each.major for each in entries], np.int64),
        "x": places[:, 0],
        "y": places[:, 1],
    }


def story_so_far(timeline: Timeline) -> list[StoryEntry]:
    """Rank the events up to the present, by what is known of them now."""
    events = timeline.events
    return _ranked(events, weights_of(timeline.simulation, events), len(events))


def _in_words(row: tuple[str, str, str]) -> str:
    measure, earlier, later = row
    return f"{measure}: {' → '.join(filter(None, (earlier, later)))}"
