"""Rules for pausing a run. They are checked on the run's thread and never change it."""

import math
from abc import ABC, abstractmethod
from itertools import takewhile

import msgspec
import numpy as np

from ...engine.run_log import SCHEDULED
from ...engine.timeline import StepResult, Timeline
from ...errors import SandboxError, unknown
from ...kit.ecosystem.capability import Ecosystem
from ...kit.report import Event
from ...kit.world import AnyWorld
from ...records.acts import AFTERMATH
from ...records.census import TAKEOVER
from ...records.crashes import CRASH, CRISIS
from ...records.groups import Bearers, bears
from ...records.history import MetricRows
from ...records.tracking import GROUP_ENDED, TrackedGroup

PAUSE = "pause"


class SavedPauseRule(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A rule as a save holds it. It has one of `event`, `metric` and `appears`."""

    event: str | None = None
    metric: str | None = None
    value: float = 0
    rising: bool = True
    appears: str | None = None


class PauseRule(ABC):
    saved: SavedPauseRule

    @abstractmethod
    def __str__(self) -> str:
        """The rule in words, to follow "Pause"."""

    def prime(self, timeline: Timeline) -> None:  # noqa: B027
        """Take the present as the starting point, after an edit or a jump."""

    @abstractmethod
    def check(self, timeline: Timeline, step_result: StepResult, rows: MetricRows) -> Event | None:
        """The first reason to pause in the steps that were just taken."""


class OnEvent(PauseRule):
    def __init__(self, kind: str) -> None:
        self.kind, self.saved = kind, SavedPauseRule(event=kind)

    def __str__(self) -> str:
        return f"at each event of the kind “{self.kind}”"

    def check(self, timeline: Timeline, step_result: StepResult, rows: MetricRows) -> Event | None:
        # From the records, since a replay does not count the genotypes again.
        logged = (event for _, event in reversed(timeline.run_log.events))
        recent = list(takewhile(lambda event: event.step >= rows.steps[0], logged))[::-1]
        due = (event for event in recent if event.kind == self.kind)
        return next((event for event in due if event.step <= timeline.step), None)


class OnMetric(PauseRule):
    def __init__(self, metric: str, value: float, rising: bool) -> None:
        self.metric, self.value, self.rising = metric, value, rising
        self.saved = SavedPauseRule(metric=metric, value=value, rising=rising)
        self._last = math.nan

    def __str__(self) -> str:
        return f"when {self.metric} {'rises' if self.rising else 'falls'} to {self.value:,.12g}"

    def prime(self, timeline: Timeline) -> None:
        self._last = timeline.simulation.values().get(self.metric, math.nan)

    def check(self, timeline: Timeline, step_result: StepResult, rows: MetricRows) -> Event | None:
        values = np.append(self._last, rows.under([self.metric]).values)
        self._last = values[-1]
        there = values >= self.value if self.rising else values <= self.value
        for row in np.flatnonzero(there[1:] & ~there[:-1])[:1]:
            way = "risen" if self.rising else "fallen"
            text = f"Paused: {self.metric} has {way} to {values[row + 1]:,.6g}"
            return Event(int(rows.steps[row]), PAUSE, text)
        return None


class OnRule(PauseRule):
    """Pauses when a rule of a genome appears, which is when a bearer is born while none lives."""

    def __init__(self, rule: str) -> None:
        self.rule = " ".join(rule.split())
        self.tally, self.saved = TrackedGroup(set(), self.rule), SavedPauseRule(appears=self.rule)

    def __str__(self) -> str:
        return f"when “{self.rule}” appears"

    def prime(self, timeline: Timeline) -> None:
        bearers = Bearers(self.rule).living(timeline.simulation)
        self.tally = TrackedGroup(set(bearers.tolist()), self.rule)

    def check(self, timeline: Timeline, step_result: StepResult, rows: MetricRows) -> Event | None:
        world, (stride, *edits) = timeline.world, step_result.reports
        before = len(self.tally.members)
        counts = np.append(before, self.tally.follow_rule(stride, rows.steps, world))
        for report in edits:
            self.tally.follow_rule(report, rows.steps[:0], world)
        for step in rows.steps[(counts[1:] > 0) & (counts[:-1] == 0)][:1].tolist():
            then = stride.births["step"] == step
            born = zip(stride.births["id"][then].tolist(), stride.genomes.select(then), strict=True)
            first = next(id for id, genome in born if bears(world, self.rule)(genome))
            return Event(step, PAUSE, f"Paused: “{self.rule}” has appeared", individual=first)
        return None


class PauseRules:
    """The active rules. The window's thread replaces `set` and then requests `prime`."""

    def __init__(self) -> None:
        self.set: tuple[PauseRule, ...] = ()

    def prime(self, timeline: Timeline) -> None:
        for pause_rule in self.set:
            pause_rule.prime(timeline)

    def listen(self, timeline: Timeline, step_result: StepResult) -> Event | None:
        if not step_result.rows:
            self.prime(timeline)
            return None
        rung = [
            pause_rule.check(timeline, step_result, step_result.rows) for pause_rule in self.set
        ]
        return min(filter(None, rung), key=lambda event: event.step, default=None)


def event_kinds_of(world: AnyWorld) -> list[str]:
    shared = [CRASH, CRISIS, AFTERMATH] * isinstance(world, Ecosystem)
    shared += [TAKEOVER] * bool(world.census_every)
    return [*world.event_kinds, *shared, GROUP_ENDED, SCHEDULED]


def load_pause_rule(rule: SavedPauseRule, world: AnyWorld) -> PauseRule:
    match rule:
        case SavedPauseRule(event=str(kind), metric=None, appears=None):
            if kind not in event_kinds_of(world):
                raise SandboxError(unknown("kind of event", kind, event_kinds_of(world)))
            return OnEvent(kind)
        case SavedPauseRule(event=None, metric=str(metric), appears=None):
            return OnMetric(metric, rule.value, rule.rising)  # perhaps a count tracked later
        case SavedPauseRule(event=None, metric=None, appears=str(text)):
            bears(world, " ".join(text.split()))
            return OnRule(text)
    raise SandboxError("a rule needs exactly one of `event`, `metric` and `appears`")
