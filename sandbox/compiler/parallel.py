"""Compiling the kernels that some code calls in helper processes, several at a time.

A kernel is compiled for the types of its arguments, which are known only when it is called. So the
code is run, and each kernel that proves to be missing is ordered from a helper.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from importlib import import_module
from typing import Any, TypeVar

from numba.core.registry import cpu_target

from ..util.threads import using_threads
from .helpers import Helpers
from .kernel import INTERCEPTOR, KERNELS, Kernel, Signature

T = TypeVar("T")


class _Missing(BaseException):
    """Stops a task that needs a kernel which is not ready. `except Exception` does not catch it."""

    def __init__(self, order: Future[bool]) -> None:
        self.order = order


class ParallelCompiler:
    """Runs tasks, and has helpers compile the kernels that they call.

    Without helpers, or if they fail, a kernel is compiled in this process as it is called.
    `on_wait` is called before and after each wait for a helper, and may raise to give up.
    """

    def __init__(
        self, helpers: Helpers | None, on_wait: Callable[[], object] = lambda: None
    ) -> None:
        self._helpers, self._on_wait = helpers, on_wait
        self.orders: dict[tuple[Kernel, Signature], Future[bool]] = {}
        self._ready: set[object] = set()  # opening a save makes the same call thousands of times

    def run(self, task: Callable[[], T]) -> T:
        """Run a task once, waiting for each kernel that is missing."""

        def call(kernel: Kernel, arguments: Any, keywords: Any) -> Any:
            while order := self._order(kernel, arguments, keywords):
                self._wait([order])
            return kernel.dispatcher(*arguments, **keywords)

        return _intercepting(call, task)

    def run_all(self, tasks: Sequence[Callable[[], T]]) -> list[T]:
        """Run all the tasks. One that lacks a kernel stops, and starts again when it is ready."""

        def call(kernel: Kernel, arguments: Any, keywords: Any) -> Any:
            if order := self._order(kernel, arguments, keywords):
                raise _Missing(order)
            return kernel.dispatcher(*arguments, **keywords)

        results: dict[int, T] = {}
        waiting: dict[int, Future[bool]] = {}
        ready = list(range(len(tasks)))
        while ready:
            for index in ready:
                waiting.pop(index, None)
                try:
                    results[index] = _intercepting(call, tasks[index])
                except _Missing as missing:
                    waiting[index] = missing.order
            if waiting:
                self._wait(list(waiting.values()))
            ready = [index for index, order in waiting.items() if order.done()]
        return [results[index] for index in range(len(tasks))]

    def order_ahead(self, task: Callable[[], object]) -> None:
        """Order the kernels that a task calls, up to the first that has a result, and run none.

        The task must keep nothing that a kernel writes.
        """

        def call(kernel: Kernel, arguments: Any, keywords: Any) -> None:
            order = self._order(kernel, arguments, keywords)
            if kernel.py_func.__annotations__.get("return", Any) is not None:
                raise _Missing(order or Future())

        with suppress(_Missing):
            _intercepting(call, task)

    def _order(self, kernel: Kernel, arguments: Any, keywords: Any) -> Future[bool] | None:
        """Order what this call lacks, and return an order that is still unfinished, if any."""
        if not (self._helpers and kernel.folder):
            return None
        if (kinds := kernel.kinds_of(arguments, keywords)) in self._ready:
            return None
        pieces = kernel.pieces(kernel.signature_of(arguments, keywords))
        for piece, signature in pieces:
            if (piece, signature) not in self.orders and not piece.is_ready(signature):
                order = self._helpers.submit(f"{__name__}:make", piece.name, signature)
                self.orders[piece, signature] = order
        orders = (self.orders[each] for each in pieces if each in self.orders)
        if not (unfinished := next((order for order in orders if not order.done()), None)):
            self._ready.add(kinds)
        return unfinished

    def _wait(self, orders: list[Future[bool]]) -> None:
        self._on_wait()
        wait(orders, return_when=FIRST_COMPLETED)
        self._on_wait()


def _intercepting(call: Callable[[Kernel, Any, Any], Any], task: Callable[[], T]) -> T:
    before = INTERCEPTOR.set(call)
    try:
        with using_threads(1):  # calls on other threads would not be seen
            return task()
    finally:
        INTERCEPTOR.reset(before)


# What the helpers call


def load_numba() -> None:
    cpu_target.target_context.refresh()


def make(name: str, signature: Signature) -> None:
    import_module(name.partition(":")[0])
    KERNELS[name].compile(signature)
