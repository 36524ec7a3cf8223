"""Run jobs on other threads, and report back on the window's thread."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from sandbox import SandboxError

T = TypeVar("T")
Failed = Callable[[Exception], object]


class Cancelled(Exception):
    """Raised inside a long job to stop it."""


def is_bug(error: Exception) -> bool:
    return not isinstance(error, SandboxError | MemoryError | Cancelled)


class BackgroundJobs(QObject):
    """Runs jobs, and passes each one's result to `then` or its error to `failed`.

    While `threaded` is false, jobs and their callbacks run at once, in the caller's thread.
    """

    _delivered = Signal(object)

    def __init__(self, parent: QObject, *, threaded: bool = True) -> None:
        super().__init__(parent)
        self.threaded = threaded
        self._threads: set[threading.Thread] = set()
        self._delivered.connect(self._receive, Qt.ConnectionType.QueuedConnection)

    def run(self, job: Callable[[], T], then: Callable[[T], object] | None, failed: Failed) -> None:
        """Run `job` on a new thread."""

        def work() -> None:
            self.run_here(job, then, failed)
            self._threads.discard(thread)

        if self.threaded:
            thread = threading.Thread(target=work, name="job", daemon=True)
            self._threads.add(thread)
            thread.start()
        else:
            self.run_here(job, then, failed)

    def run_here(
        self, job: Callable[[], T], then: Callable[[T], object] | None, failed: Failed
    ) -> None:
        """Run `job` on the calling thread."""
        try:
            result = job()
        except Exception as error:
            self.deliver_error(failed, error)
        else:
            if then:
                self.deliver(then, result)

    def wait(self) -> None:
        """Block until the jobs that have started are done."""
        for thread in self._threads.copy():
            thread.join()

    def deliver(self, call: Callable[[T], object], value: T) -> None:
        """From any thread, make a call on the window's thread."""
        if self.threaded:
            with suppress(RuntimeError):  # a job can outlive the window
                self._delivered.emit(lambda: call(value))
        else:
            call(value)

    def deliver_error(self, failed: Failed, error: Exception) -> None:
        if is_bug(error):
            logging.getLogger("demiurge").error("A job failed", exc_info=error)
        self.deliver(failed, error)

    def _receive(self, call: Callable[[], object]) -> None:
        call()
