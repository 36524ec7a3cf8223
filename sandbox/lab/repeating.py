"""Repeat two futures from their fork on the same new seeds, as a sweep's tasks."""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import count, islice

from ..analysis.futures.differences import differences
from ..analysis.futures.luck import LARGEST, Repeated, Values
from ..catalog import fingerprint
from ..engine.follower import key_of
from ..engine.future_tree import last_shared
from ..engine.repeats import Repeatable, repeatable_from_fork
from ..engine.schedule import names_an_individual
from ..engine.timeline import Progress, Timeline
from ..errors import SandboxError
from ..util.text import counted
from .design import Design, Setting
from .dispatch import SweepProgress, results_of
from .executors import Executor
from .task import Task, TaskResult, restored_once

SEEDS = 30


@dataclass(frozen=True)
class RepeatPlan:
    """All that is needed to repeat two futures up to one step. Any thread can use it."""

    futures: tuple[Repeatable, Repeatable]
    keys: tuple[str, str]
    step: int
    seeds: Sequence[int]
    picked: str  # as in `Repeated`


def plan_repeats(
    one: Timeline, other: Timeline, seeds: int = SEEDS, progress: Progress | None = None
) -> RepeatPlan:
    """Plan to repeat the run's future and that of a cursor which follows it, up to their step."""
    fork = last_shared(one.futures.journals, one.future, other.future)
    for future in (one.future, other.future):
        if future.cut and (fork is None or fork < future.first):
            raise SandboxError(f"They cannot be repeated from their fork. {future.why_cut}")
    futures = repeatable_from_fork(one, one.future.name, other.future.name, progress)
    if one.step <= max(each.start for each in futures):
        raise SandboxError("The two futures have not parted yet. Play on, and then ask.")
    first, second = (key_of(one.world, one.futures.journals, it.future) for it in (one, other))
    # A future that began apart would repeat itself on its own seed, and that run chose the measure.
    new = (seed for seed in count(1) if all(seed != each.origin.seed for each in futures))
    picked = differences(one, other).measure
    return RepeatPlan(futures, (first, second), one.step, list(islice(new, seeds)), picked)


def run_repeats(
    plan: RepeatPlan,
    make_executor: Callable[[], Executor],
    on_progress: Callable[[SweepProgress], object] = lambda progress: None,
    stop: threading.Event | None = None,
) -> Repeated | None:
    """Make the runs, and return their last metrics, or None if they were stopped."""
    sides = [_task(plan, side) for side in (0, 1)]
    tasks = [replace(side, seed=seed) for seed in plan.seeds for side in sides]
    results: dict[tuple[int, int], TaskResult] = {}
    began = time.monotonic()
    with closing(make_executor()) as executor:
        for done in results_of(tasks, executor, stop or threading.Event()):
            if done.outcome.error:  # leaving such runs out could bias the rest
                raise SandboxError(f"A repeat could not be made: {done.outcome.error}")
            results[done.outcome.key] = done
            on_progress(SweepProgress(len(tasks), 0, len(results), (), time.monotonic() - began))
    if len(results) < len(tasks):
        return None

    def values(side: int, metric: str) -> Values:
        found = (results[side, seed].outcome.metrics.get(metric) for seed in plan.seeds)
        return [float(it) if it is not None and abs(it) <= LARGEST else None for it in found]

    metrics = results[0, plan.seeds[0]].outcome.metrics
    pairs = {metric: (values(0, metric), values(1, metric)) for metric in metrics}
    known = {name: pair for name, pair in pairs.items() if all(set(it) != {None} for it in pair)}
    notes = _notes(plan, list(results.values()))
    return Repeated(plan.keys, plan.step, known or pairs, plan.picked, notes)


def _task(plan: RepeatPlan, side: int) -> Task:
    """Make the task that repeats one of the futures on the first seed."""
    future = plan.futures[side]
    world, steps = future.origin.world, plan.step - future.start
    design = Design(world, (), {}, {}, steps, every=plan.step, metrics=(), milestone="")
    setting, rules = Setting(side, future.name, {}), fingerprint(world)
    task = Task(design, setting, plan.seeds[0], future.origin, rules, population=False)
    return replace(task, restored=restored_once(future.origin), future=future)


def _notes(plan: RepeatPlan, results: Sequence[TaskResult]) -> tuple[str, ...]:
    notes = []
    if early := sum(each.outcome.step < plan.step for each in results):
        notes.append(f"In {counted(early, 'run')} the world finished early, and its end counts.")
    if refused := sum(each.has_refused for each in results):
        notes.append(f"In {counted(refused, 'run')} an edit could not be made.")
    if any(
        future.start < group.step <= plan.step and names_an_individual(group)
        for future in plan.futures
        for group in future.origin.pending
    ):
        notes.append("A later edit of one individual falls on another in a repeat, or on none.")
    return tuple(notes)
