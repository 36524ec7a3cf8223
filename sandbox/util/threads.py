"""Sharing a step among threads, for kernels that release the GIL. It never changes a result."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import TypeVar

MAX_THREADS = 256
LEAST_GAIN = 1.15  # in speed, for which more cores are worth taking
TRY_EVERY = 24  # jobs
LATEST_WEIGHT, MOST_RISE = 0.25, 1.5  # of the latest cost, in the mean of the costs

T = TypeVar("T")

_asked_for = ContextVar[int | None]("threads", default=None)
_reserved: list[int] = []  # a list, since any thread can safely append and pop


def cores() -> int:
    """How many cores this process may use. On a cluster that can be few of the machine's."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def using_threads(count: int | None) -> Iterator[None]:
    """Limit the threads that a step may use inside this block. None keeps the present limit."""
    before = _asked_for.set(count or _asked_for.get())
    try:
        yield
    finally:
        _asked_for.reset(before)


@contextmanager
def reserving_core() -> Iterator[None]:
    """Keep steps off one more core inside this block, for other work such as a sweep's run."""
    _reserved.append(1)
    try:
        yield
    finally:
        _reserved.pop()


def thread_count(most: int) -> int:
    """How many threads to use for work that could keep `most` of them busy."""
    return max(1, min(most, MAX_THREADS, _asked_for.get() or cores() - len(_reserved)))


class Teamwork:
    """Uses several threads only while they prove faster than one.

    They do not on a machine whose cores are busy, and there they would slow its other work too.
    """

    def __init__(self) -> None:
        self._jobs = 0
        self._costs = {False: 0.0, True: 0.0}  # in seconds for a unit of work, by whether shared

    def size(self, most: int) -> int:
        """How many threads the next job should use. Now and then it tries the other way."""
        pays = LEAST_GAIN * self._costs[True] <= self._costs[False]
        return thread_count(most) if pays != (self._jobs % TRY_EVERY == 0) else 1

    def record(self, threads: int, cost: float) -> None:
        """Note what a unit of that job's work cost. One slow job among many changes little."""
        is_shared, is_trial = threads > 1, self._jobs % TRY_EVERY == 0
        if (usual := self._costs[is_shared]) and not is_trial:
            cost = usual + LATEST_WEIGHT * (min(cost, MOST_RISE * usual) - usual)
        self._costs[is_shared] = cost
        self._jobs += 1


def run_with_helpers(
    lead: Callable[[], T], helpers: Sequence[Callable[[], object]], dismiss: Callable[[], object]
) -> T:
    """Do a job on this thread, while each helper runs on one of its own until it is dismissed."""
    futures = []
    try:
        futures += [_pool(os.getpid()).submit(helper) for helper in helpers]
        result = lead()
    finally:
        dismiss()
        wait(futures)
    for future in futures:
        future.result()
    return result


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """The pool of threads for a process id. A forked child does not inherit the threads."""
    return ThreadPoolExecutor(MAX_THREADS, "step")
