"""Run a plan: submit the runs that its folder lacks, and write each result as it arrives."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from itertools import islice

from ..catalog import fingerprint
from ..errors import SandboxError
from ..storage.sources import whole
from ..util.files import StrPath, path_of
from ..util.text import counted
from .design import Outcome
from .disk import LARGE, DiskForecast, size_text
from .executors import MAX_JOBS, Executor, ProcessExecutor, ThreadExecutor
from .folder import DESCRIPTION
from .folder_checks import check_folder
from .folder_writer import FolderWriter, writing_to
from .plan import Plan
from .task import Task, TaskResult

POLL_SECONDS = 0.2
NO_REPEAT = "it was made again for its save, and ended otherwise than its record, which is kept"


@dataclass(frozen=True)
class SweepProgress:
    """How far a sweep has come. As text, it is the line beside the progress bar."""

    total: int
    found: int  # that the folder already held
    made: int = 0  # since, failures included
    failures: tuple[Outcome, ...] = ()
    seconds: float = 0
    disk: int = 0  # the bytes that this command is expected to write
    notice: str = ""  # at the end, about the folder
    unmeasured: tuple[Outcome, ...] = ()  # the runs in which one of the user's functions failed

    @property
    def done(self) -> int:
        return self.found + self.made

    @property
    def measure_notice(self) -> str:
        if not (runs := self.unmeasured):
            return ""
        return (
            f"A measure failed in {counted(len(runs), 'run')}, and has no value there. "
            f"With setting {runs[0].setting} and seed {runs[0].seed}, {runs[0].measure_error}"
        )

    def __str__(self) -> str:
        words = f"{self.done:,} of {self.total:,} runs"
        words += f", {len(self.failures):,} failed" if self.failures else ""
        if self.made and self.done < self.total:
            left = round(self.seconds / self.made * (self.total - self.done))
            words += f", about {_duration(left)} left"
        if self.disk >= LARGE and self.done < self.total:
            words += f", about {size_text(self.disk)} on disk when done"
        return words


def executor_for(jobs: int | None, scheduler: str | None) -> Callable[[], Executor]:
    """Check the options, and return a function that makes the executor that they ask for."""
    if scheduler is not None:
        if jobs is not None:
            raise SandboxError("give either a number of jobs or a scheduler, not both")
        from .cluster import Cluster  # late, since asyncio is slow to import

        return lambda: Cluster(scheduler)
    number = whole("the number of jobs", 1 if jobs is None else jobs, 1, MAX_JOBS)
    return ThreadExecutor if number == 1 else lambda: ProcessExecutor(number)


def run_plan(
    plan: Plan,
    out: StrPath,
    make_executor: Callable[[], Executor],
    on_progress: Callable[[SweepProgress], object] = lambda progress: None,
    stop: threading.Event | None = None,
) -> SweepProgress:
    """Make the runs that the folder lacks, seed by seed, so that a stopped sweep is balanced."""
    check_folder(out, plan)
    stop = stop or threading.Event()
    with ExitStack() as stack:
        executor = stack.enter_context(closing(make_executor()))
        executor.check_rules(fingerprint(plan.design.world))
        if (path_of(out) / DESCRIPTION).exists():
            _check_repeats(FolderWriter(path_of(out), plan), executor, stop)
        folder = stack.enter_context(writing_to(out, plan))
        tasks = folder.missing_tasks()
        forecast = DiskForecast(tasks, folder.path)
        total, began = len(plan.seeds) * len(folder.settings), time.monotonic()
        on_progress(progress := SweepProgress(total, total - len(tasks)))
        for done in results_of(tasks, executor, stop):
            outcome = done.outcome
            if not folder.add(done) and done.save:
                outcome = Outcome(*outcome.key, error=NO_REPEAT)
            forecast.add(done)
            made, seconds = progress.made + 1, time.monotonic() - began
            progress = replace(progress, made=made, seconds=seconds, disk=forecast.total)
            if outcome.error:
                progress = replace(progress, failures=(*progress.failures, outcome))
            if outcome.measure_error:
                progress = replace(progress, unmeasured=(*progress.unmeasured, outcome))
                if len(progress.unmeasured) == 1 and progress.done < total:  # it may be a typo
                    logging.getLogger("demiurge").warning("%s", progress.measure_notice)
            on_progress(progress)
    return replace(progress, notice=folder.notice)


def _check_repeats(folder: FolderWriter, executor: Executor, stop: threading.Event) -> None:
    """Refuse to add to runs that other code made, unless this code repeats them."""
    if not (tasks := folder.tasks_to_repeat()) or not folder.missing_tasks():
        return
    logging.getLogger("demiurge").warning(
        "Demiurge has changed since %s was written. "
        "Making %s again, to check that the rules are the same.",
        *(folder.path, counted(len(tasks), "run")),
    )
    for done in results_of(tasks, executor, stop):
        outcome = done.outcome
        run = f"setting {outcome.setting} with seed {outcome.seed}"
        if outcome.error:
            raise SandboxError(f"{folder.path}: {run} cannot be made again: {outcome.error}")
        if difference := outcome.difference_from(folder.finished[outcome.key]):
            raise SandboxError(
                f"{folder.path} holds runs that were made under other rules ({run} ends with "
                f"another {difference} here); choose another folder"
            )


def results_of(
    tasks: list[Task], executor: Executor, stop: threading.Event
) -> Iterator[TaskResult]:
    """Keep the executor busy, and yield each result as it arrives."""
    waiting, left = iter(tasks), len(tasks)
    running: dict[Future[TaskResult], Task] = {}
    while left and not stop.is_set():
        for task in islice(waiting, max(0, executor.room() - len(running))):
            running[executor.submit(task)] = task
        if not running:
            stop.wait(POLL_SECONDS)
        for future in wait(running, POLL_SECONDS, FIRST_COMPLETED).done:
            left -= 1
            yield executor.collect(running.pop(future), future)


def _duration(seconds: int) -> str:
    if seconds < 90:
        return f"{max(1, seconds)} s"
    minutes = round(seconds / 60)
    return f"{minutes} min" if minutes < 90 else f"{minutes // 60:,} h {minutes % 60} min"
