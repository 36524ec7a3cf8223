"""Helper processes that compile kernels. numba compiles only one thing at a time in a process.

A helper hands over its work by writing it to the cache. This module does not load numba.
"""

import gc
import os
import pickle
import subprocess
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pkgutil import resolve_name

from ..util.threads import cores
from ..util.workers import NoAnswer, Workers, answer_questions

MOST_HELPERS = 4  # a few long kernels decide the wait


def helper_count() -> int:
    return min(cores(), MOST_HELPERS)


class Helpers:
    """A pool of at most `count` helpers. They end when it is closed, or when the program ends."""

    def __init__(self, count: int, *, low_priority: bool = False) -> None:
        self._count = count
        self._threads = ThreadPoolExecutor(count, "helper")
        # The caller does a failed job itself, and sees the error then.
        self._workers = Workers(serve, stderr=subprocess.DEVNULL, low_priority=low_priority)

    def start(self) -> None:
        """Start them all now, so that they have loaded numba by the time that they are needed."""
        with suppress(OSError):
            self._workers.start(self._count)

    def submit(self, function: str, *arguments: object) -> Future[bool]:
        """Call "module:function" in a helper. The result says whether the call returned."""
        call = pickle.dumps((function, arguments))  # so that one that cannot be read only fails
        with suppress(RuntimeError):  # this has been closed
            return self._threads.submit(self._ask, call)
        refused = Future[bool]()
        refused.set_result(False)
        return refused

    def close(self) -> None:
        self._workers.close()
        self._threads.shutdown()

    def _ask(self, call: bytes) -> bool:
        try:
            return bool(self._workers.ask(call))
        except (NoAnswer, OSError):
            return False


def serve() -> None:
    gc.set_threshold(1_000_000)  # collecting would take a tenth of the time
    os.environ["NUMBA_DISABLE_ERROR_MESSAGE_HIGHLIGHTING"] = "1"  # each overload it tries pays
    answer_questions(_make_call, lambda: resolve_name(f"{__package__}.parallel:load_numba")())


def _make_call(call: bytes) -> bool:
    try:
        function, arguments = pickle.loads(call)
        resolve_name(function)(*arguments)
    except Exception:
        return False
    return True
