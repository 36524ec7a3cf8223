"""What a run remembers in order to notice a crash, and to log a first time only once."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from ..kit.ecosystem.capability import Ecosystem
from ..kit.edits import Count
from ..kit.report import Event, Report

CRASH = "crash"
YEARS_COMPARED = 5
LEAST_TO_CRASH = 50  # a smaller population halves by chance


class Year(msgspec.Struct, array_like=True):
    """The head counts of a year's steps. Older saves have two more numbers, which are ignored."""

    steps: Count
    total: Count

    @property
    def mean(self) -> float:
        return self.total / max(self.steps, 1)


class StoryMemory(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """The recent head counts and the firsts already logged. It is no part of a run's digest."""

    told: set[str] = set()  # the keys of the world's `firsts`
    years: Annotated[list[Year], msgspec.Meta(max_length=YEARS_COMPARED)] = []  # since a crash
    this_year: Year | None = None

    def follow(
        self, world: Ecosystem[Any, Any], state: Any, params: Any, counts: NDArray[np.float64]
    ) -> list[Event]:
        """Return the new events, given the head count at each of the steps just taken."""
        events = list(self._crashes(counts, state.step - len(counts), world.year(params)))
        firsts = world.firsts(state, params)
        events += [event for key, event in firsts.items() if key not in self.told]
        self.told.update(firsts)
        return events

    def _crashes(self, counts: NDArray[np.float64], step: int, length: int) -> Iterator[Event]:
        """Find crashes: years whose mean is at most half that of one of the few years before."""
        while len(counts):
            part, counts = counts[: length - step % length], counts[length - step % length :]
            step += len(part)
            year = self.this_year = self.this_year or Year(0, 0)
            year.steps, year.total = year.steps + len(part), year.total + int(part.sum())
            if step % length:
                return
            best = max(self.years, key=lambda each: each.mean, default=year)
            if best.mean >= max(2 * year.mean, LEAST_TO_CRASH):
                self.years = []
                text = (
                    "The population has crashed: its mean for the year has fallen from "
                    f"{best.mean:,.0f} to {year.mean:,.0f}"
                )
                yield Event(step, CRASH, text)
            self.years, self.this_year = [*self.years, year][-YEARS_COMPARED:], None


def with_events(report: Report, events: list[Event]) -> Report:
    """Return the report with these events added, all in order of step."""
    if not events:
        return report
    merged = sorted([*report.events, *events], key=lambda event: event.step)
    return replace(report, events=tuple(merged))
