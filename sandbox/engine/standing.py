"""Measuring a run against the goals of its challenge."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from ..kit.ecosystem.capability import Ecosystem, goal_metrics
from ..kit.metrics import Metric
from ..kit.report import Event
from ..kit.world import AnyWorld
from .challenge import Attempt, Reading

JUDGE_EVERY = 50  # steps of an ecosystem; any other world is judged at each step


class Attempting(Protocol):
    """What this module needs of a `Simulation`."""

    world: AnyWorld
    params: Any
    state: Any
    attempt: Attempt | None

    @property
    def step(self) -> int: ...

    @property
    def metrics(self) -> tuple[Metric, ...]: ...

    def values(self) -> dict[str, float | int]: ...


class Standing(NamedTuple):
    """How a challenge stands at one moment."""

    outcome: str  # "won", "lost", or "" while it is open
    verdict: str  # a sentence on that outcome
    goals: Sequence[Reading]
    held: int  # the steps for which all goals have been met
    hold: int  # and for which they must be
    steps_left: int | None
    acts_left: int | None
    tools: tuple[str, ...] | None  # the kinds of edit that are allowed, or None if all are
    year: int | None  # its steps, in a world that has years


def standing_of(run: Attempting) -> Standing | None:
    if (attempt := run.attempt) is None:
        return None
    hold, by = attempt.challenge.hold, attempt.challenge.by
    held = 0 if attempt.since is None else min(run.step - attempt.since, hold)
    left = None if by is None else max(by - run.step, 0)
    goals = _readings(run, attempt)
    tools = None if attempt.outcome else attempt.challenge.tools
    year = run.world.year(run.params) if isinstance(run.world, Ecosystem) else None
    limits = left, attempt.acts_left, tools
    return Standing(attempt.outcome, attempt.verdict, goals, held, hold, *limits, year)


def steps_to_judging(run: Attempting) -> list[int]:
    """Say how far off each step is at which an open challenge must be judged."""
    attempt, every = run.attempt, JUDGE_EVERY if isinstance(run.world, Ecosystem) else 1
    if attempt is None or attempt.outcome:
        return []
    challenge, since = attempt.challenge, attempt.since
    due = [challenge.by, None if since is None else since + challenge.hold]
    return [every - run.step % every, *(at - run.step for at in due if at and at > run.step)]


def judge(run: Attempting) -> list[Event]:
    assert run.attempt
    return run.attempt.judge(_readings(run, run.attempt), run.step, run.world.step_name)


def _readings(run: Attempting, attempt: Attempt) -> list[Reading]:
    world, values = run.world, run.values()
    if isinstance(world, Ecosystem):  # a tracked group of the same name must not stand in for one
        values |= world.measure_goals(run.state, run.params)
    titles = {each.name: each.title for each in (*run.metrics, *goal_metrics(world))}
    return attempt.readings(values, titles)
