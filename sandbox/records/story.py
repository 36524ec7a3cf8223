"""What a run remembers in order to tell of crashes, of acts, and of each first time only once."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from ..kit.ecosystem.capability import Ecosystem
from ..kit.ecosystem.endings import SEA_ROSE, YOU_RAISED_THE_SEA
from ..kit.edits import Edit
from ..kit.report import Event, Report
from .acts import Act, Recovery, Toll, toll_of, weight_of
from .crashes import CrashWatch
from .survivors import Survey

MOST_ACTS = 8  # whose aftermath is awaited; a further one joins the latest


class StoryMemory(msgspec.Struct, omit_defaults=True):
    """It is no part of a run's digest. Other fields, such as older saves have, are ignored."""

    told: set[str] = set()  # the keys of the world's `firsts`
    crashes: CrashWatch = msgspec.field(default_factory=CrashWatch)
    acts: Annotated[list[Act], msgspec.Meta(max_length=MOST_ACTS)] = []
    tolls: Annotated[list[Toll], msgspec.Meta(max_length=MOST_ACTS)] = []  # one for each cause
    recovery: Recovery | None = None
    notes: Any = None  # the world's own; only a snapshot holds them here

    def steps_to_aftermath(self, step: int) -> list[int]:
        """Say how far off each aftermath and each toll is, since a call must not go past one."""
        dues = [*(act.due for act in self.acts), *(toll.due for toll in self.tolls)]
        return [max(due - step, 1) for due in dues]

    def follow(
        self,
        world: Ecosystem[Any, Any],
        state: Any,
        params: Any,
        report: Report,
        counts: NDArray[np.float64],
    ) -> list[Event]:
        """Return the new events, given the head count at each of the steps just taken."""
        first, year = state.step - len(counts), world.year(params)
        self.crashes.has_seasons = world.has_seasons(params)
        events = list(self.crashes.follow(counts, report, first, year, world.fates))
        firsts = world.firsts(state, params)
        events += [event for key, event in firsts.items() if key not in self.told]
        self.told.update(firsts)
        for toll in self.tolls:
            toll.follow(world, report)
        events += [it.told(world) for it in self.tolls if it.due <= state.step and it.dead]
        self.tolls = [toll for toll in self.tolls if toll.due > state.step]
        # It is looked for only where a call must return: at a species' naming or an aftermath.
        has_news = any(act.due <= state.step for act in self.acts) or any(
            each.step == state.step and each.species and not each.cause for each in report.events
        )
        if self.recovery and has_news and (recovered := self.recovery.told(world, state, params)):
            events, self.recovery = [*events, recovered], None
        for act in self.acts:
            act.follow(report, int(counts.min()))
            if act.due <= state.step:
                aftermath, recovery = act.aftermath(world, state, params)
                events, self.recovery = [*events, aftermath], recovery or self.recovery
        self.acts = [act for act in self.acts if act.due > state.step]
        return events

    def begin_act(
        self,
        world: Ecosystem[Any, Any],
        state: Any,
        params: Any,
        edits: Sequence[Edit],
        text: str,
        by_hand: bool,
    ) -> Act | None:
        """Await the aftermath of edits that are about to be made, and return the act that will.

        It is due whole years later, so that the season is the same. Edits that follow an act within
        half a year, such as the strokes of a brush, join it.
        """
        if not any(edit.has_aftermath for edit in edits):
            return None
        year, latest = world.year(params), self.acts[-1] if self.acts else None
        years = 1 + max(edit.duration for edit in edits) // year
        if latest and (len(self.acts) == MOST_ACTS or 2 * (state.step - latest.before.step) < year):
            latest.later_acts += 1
            latest.due = max(latest.due, latest.before.step + years * year)
            return latest
        before = Survey.of(world, state, params)
        self.acts.append(Act(text, before, state.step + years * year, by_hand, before.total))
        return self.acts[-1]

    def end_act(
        self,
        world: Ecosystem[Any, Any],
        act: Act,
        edits: Sequence[Edit],
        event: Event,
        reports: list[Report],
        before: int,
        by_hand: bool,
    ) -> tuple[Event, list[Report]]:
        """Add what an edit group did to its event, and any crash to its last report.

        `before` is the head count that it found.
        """
        deaths = np.concatenate([report.deaths for report in reports])
        count = before - len(deaths) + sum(len(report.births) for report in reports)
        for each in self.acts:
            for report in reports:
                each.follow(report, count)
        act.add_newcomers(reports)
        spreads = list(filter(None, map(world.spread_of, edits)))
        for cause, steps in spreads:
            if not (toll := next((it for it in self.tolls if it.cause == cause), None)):
                self.tolls.append(toll := Toll(cause, event.step, event.step, before))
            toll.due = max(toll.due, event.step + steps)
        for toll in self.tolls:
            for report in reports:
                toll.follow(world, report)
        crashes = self.crashes.after_edit(count, deaths, event.step, world.fates)
        reports = [*reports[:-1], with_events(reports[-1], list(crashes))]
        text = ": ".join(filter(None, (event.text, toll_of(world, reports, before, bool(spreads)))))
        weight = weight_of(before - count, before, by_hand and not act.later_acts)
        event = msgspec.structs.replace(event, text=text, weight=weight)
        return event, list(map(_addressed_to_user, reports)) if by_hand else reports


def _addressed_to_user(report: Report) -> Report:
    events = (
        msgspec.structs.replace(each, text=each.text.replace(SEA_ROSE, YOU_RAISED_THE_SEA))
        for each in report.events
    )
    return replace(report, events=tuple(events))


def with_events(report: Report, events: list[Event]) -> Report:
    """Return the report with these events added, all in order of step."""
    if not events:
        return report
    merged = sorted([*report.events, *events], key=lambda event: event.step)
    return replace(report, events=tuple(merged))
