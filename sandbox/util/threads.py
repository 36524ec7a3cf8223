"""Sharing a step among threads, for kernels that release the GIL. It never changes a result."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

MAX_THREADS = 256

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


def run_in_parallel(jobs: Sequence[Callable[[], object]]) -> None:
    """Do the first job on this thread, and each of the others on one of its own."""
    futures = [_pool(os.getpid()).submit(job) for job in jobs[1:]]
    try:
        jobs[0]()
    finally:
        wait(futures)
    for future in futures:
        future.result()


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """The pool of threads for a process id. A forked child does not inherit the threads."""
    return ThreadPoolExecutor(MAX_THREADS, "step")
