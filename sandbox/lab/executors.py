"""Run a sweep's tasks on this machine: on a thread, or in worker processes."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Protocol

from ..catalog import Fingerprint
from ..util.threads import reserving_core
from ..util.workers import NoAnswer, Workers, answer_questions
from .task import Task, TaskResult, failure, run_task

MAX_JOBS = 256


class Executor(Protocol):
    """Something that runs a sweep's tasks."""

    def check_rules(self, rules: Fingerprint) -> None:
        """Raise SandboxError if tasks would be run under other rules than these."""

    def room(self) -> int:
        """How many tasks may be submitted and unfinished at once."""

    def submit(self, task: Task) -> Future[TaskResult]: ...

    def collect(self, task: Task, future: Future[TaskResult]) -> TaskResult:
        """The result of a finished task. Raises SandboxError if the sweep cannot go on."""

    def close(self) -> None:
        """Cancel all unfinished tasks."""


class ThreadExecutor:
    """Runs tasks on a thread, so that Ctrl+C never lands inside a kernel."""

    def __init__(self, jobs: int = 1) -> None:
        self._jobs = jobs
        self._threads = ThreadPoolExecutor(jobs, "sweep")
        self._closed = threading.Event()

    def check_rules(self, rules: Fingerprint) -> None:
        """Each task checks this for itself, in the process that runs it."""

    def room(self) -> int:
        return self._jobs + 1

    def submit(self, task: Task) -> Future[TaskResult]:
        return self._threads.submit(reserving_core()(self._run), task)

    def collect(self, task: Task, future: Future[TaskResult]) -> TaskResult:
        return future.result()

    def close(self) -> None:
        self._closed.set()
        self._threads.shutdown(cancel_futures=True)

    def _run(self, task: Task) -> TaskResult:
        return run_task(task, self._closed.is_set)


class ProcessExecutor(ThreadExecutor):
    """Runs tasks in worker processes. Each thread hands its task to a process, and waits."""

    def __init__(self, jobs: int) -> None:
        super().__init__(jobs)
        self._workers = Workers(serve)

    def close(self) -> None:
        self._workers.close()
        super().close()

    def _run(self, task: Task) -> TaskResult:
        try:
            done: TaskResult = self._workers.ask(task)
        except NoAnswer as error:
            if (status := error.status) is None:
                return failure(task, "it was stopped")
            how = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
            return failure(task, f"its process {how}")
        return done


def serve() -> None:
    answer_questions(run_task)
