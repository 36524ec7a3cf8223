"""A scenario's challenge: a goal to reach with a few acts, and how an attempt at it stands."""

from collections.abc import Mapping, Sequence
from math import isfinite, nan
from typing import Annotated, Literal, NamedTuple

import msgspec
from msgspec import Meta

from ..errors import SandboxError
from ..kit.edits import Count, Edit, Release, Reseed
from ..kit.report import Event
from ..records.tracking import is_harmless
from ..util.text import counted
from .lesson import Later, Name

WON, LOST = "challenge won", "challenge lost"  # kinds of event
MAX_GOALS = 4
_TOOLS_IN_WORDS = {
    "release": "release creatures",
    "remove": "remove creatures",
    "castaways": "carry castaways",
    "volcano": "raise a volcano",
    "meteor": "send a meteor",
    "brush": "use the brush",
    "ramp": "make gradual changes",
    "set": "change parameters",
}


class Goal(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A metric that must be at least, or at most, some value."""

    metric: str
    at_least: float | None = None
    at_most: float | None = None
    title: Name | None = None  # in place of the metric's

    def __post_init__(self) -> None:
        limits = [each for each in (self.at_least, self.at_most) if each is not None]
        if not limits or not all(map(isfinite, limits)):
            raise ValueError("a goal needs a number for at_least, at_most or both")
        if limits != sorted(limits):
            raise ValueError("at_least is above at_most, so this goal can never be met")

    def is_met(self, value: float) -> bool:
        is_enough = self.at_least is None or value >= self.at_least
        return is_enough and (self.at_most is None or value <= self.at_most)

    @property
    def wanted(self) -> str:
        """Word its limits, as in "at least 5"."""
        limits = ("at least", self.at_least), ("at most", self.at_most)
        return " and ".join(f"{word} {limit:,g}" for word, limit in limits if limit is not None)


class Challenge(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A scenario's `[challenge]`. Its goals must all be met for `hold` steps, `by` that step."""

    goals: Annotated[tuple[Goal, ...], Meta(min_length=1, max_length=MAX_GOALS)]
    hold: Count = 0
    by: Later | None = None
    acts: Later | None = None  # how many edits may be made by hand
    tools: Annotated[tuple[Name, ...], Meta(min_length=1, max_length=50)] | None = None
    copies: Later | None = None  # the most that one act may release

    def __post_init__(self) -> None:
        if self.by is not None and self.hold > self.by:
            raise ValueError("hold is longer than by, so this challenge can never be won")


class Attempt(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """How a run stands with its challenge. It is no part of the digest."""

    challenge: Challenge
    acts: Count = 0  # made so far
    since: Count | None = None  # the step from which the goals have been met
    outcome: Literal["", "won", "lost"] = ""
    verdict: Annotated[str, Meta(max_length=1000)] = ""

    @property
    def acts_left(self) -> int | None:
        return None if self.challenge.acts is None else max(self.challenge.acts - self.acts, 0)

    def check_allowed(self, edits: Sequence[Edit]) -> None:
        """Refuse an act that is against the rules. Once it is won or lost, there are none."""
        acts, challenge = [each for each in edits if is_act(each)], self.challenge
        if self.outcome or not acts:
            return
        for each in acts:
            if refusal := why_forbidden(challenge.tools, str(each.__struct_config__.tag)):
                raise SandboxError(refusal)
        if self.acts_left == 0:
            raise SandboxError("You have no acts left. Undo one, or go back in time, to try again.")
        released = sum(each.count for each in acts if isinstance(each, Release))
        if challenge.copies and released > challenge.copies:
            raise SandboxError(f"This challenge allows at most {challenge.copies:,} in a release.")

    def count(self, edits: Sequence[Edit]) -> None:
        self.acts += not self.outcome and any(map(is_act, edits))

    def judge(self, readings: Sequence["Reading"], step: int, unit: str) -> list[Event]:
        """Take note of how the goals stand at this step, and return any event that ends it."""
        challenge, was_met = self.challenge, self.since is not None
        unmet = [str(each) for each in readings if not each.is_met]
        self.since = None if unmet else step if self.since is None else self.since
        earliest = (step + 1 if self.since is None else self.since) + challenge.hold
        if earliest <= step:
            acts = counted(self.acts, "act")
            self.outcome, self.verdict = "won", f"Challenge won on {unit} {step:,}, with {acts}."
        elif unmet and was_met and self.acts_left == 0:
            self.outcome = "lost"
            self.verdict = f"Challenge lost on {unit} {step:,}. {'. '.join(unmet)}."
        elif challenge.by is not None and earliest > challenge.by:
            why = "".join(f" {each}." for each in unmet)
            self.outcome = "lost"
            self.verdict = f"Challenge lost on {unit} {step:,}, with too little time left.{why}"
        else:
            return []
        return [Event(step, WON if self.outcome == "won" else LOST, self.verdict, pause=True)]

    def readings(self, values: Mapping[str, float], titles: Mapping[str, str]) -> list["Reading"]:
        return [
            Reading(it, it.title or titles.get(it.metric, it.metric), values.get(it.metric, nan))
            for it in self.challenge.goals
        ]


class Reading(NamedTuple):
    """A goal, with the present value of its metric."""

    goal: Goal
    title: str
    value: float

    @property
    def is_met(self) -> bool:
        return self.goal.is_met(self.value)

    def __str__(self) -> str:
        value = f"{self.value:,g}" if isfinite(self.value) else "none"
        return f"{self.title}: {value} (needs {self.goal.wanted})"


def why_forbidden(tools: Sequence[str] | None, tool: str) -> str:
    """Say why a kind of edit is not among a challenge's `tools`, or return "" if it is."""
    if not tools or tool in tools:
        return ""
    allowed = " or ".join(_TOOLS_IN_WORDS.get(each, f"use “{each}”") for each in tools)
    return f"In this challenge you can only {allowed}."


def is_act(edit: Edit) -> bool:
    """Whether an edit counts. Tracking, naming and a change of luck are free."""
    return not (is_harmless(edit) or isinstance(edit, Reseed))
