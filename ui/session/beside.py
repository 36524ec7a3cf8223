"""The future that is compared with the open one. It is kept at the run's step."""

from collections.abc import Callable
from dataclasses import replace
from time import monotonic
from typing import Any, Protocol

from PySide6.QtCore import QObject, Signal, SignalInstance

from sandbox.engine.follower import Follower
from sandbox.engine.timeline import StepResult, Timeline

from .background_jobs import BackgroundJobs, Cancelled
from .frame import Frame, frame_of
from .runner import Runner

QUIET_SECONDS = 0.2  # catching up for longer than this shows its progress, and can be cancelled


class Host(Protocol):
    """What it needs of the `Session`."""

    runner: Runner

    @property
    def working(self) -> SignalInstance: ...
    def ask(self, job: Callable[[Timeline], Any], then: Any = None) -> None: ...
    def refresh(self) -> None: ...
    def report(self, error: Exception) -> None: ...


class Beside(QObject):
    """While it is on, each of the session's frames has an `other` frame of the same step."""

    stopped = Signal()

    def __init__(self, session: Host, jobs: BackgroundJobs) -> None:
        super().__init__(jobs)
        self._session, self._jobs = session, jobs
        self._follower: Follower | None = None
        self._is_catching_up = False

    @property
    def is_on(self) -> bool:
        return self._follower is not None

    def start(self, name: str) -> None:
        """Follow the future with this name, in place of any other."""
        self._follower = Follower(name)
        self._session.ask(self._count_change, lambda _: self._session.refresh())

    def stop(self) -> None:
        if self._follower:
            self._follower = None
            self.stopped.emit()
            self._session.ask(self._count_change)

    def cancel(self) -> None:
        """Stop, if the user is being kept waiting for the other future."""
        if self._is_catching_up:
            self.stop()

    # On the run's thread

    def cursor(self, timeline: Timeline) -> Timeline | None:
        """Return a cursor on the other future at the run's step, or None if there is none."""
        if (follower := self._follower) is None:
            return None
        began, working = monotonic(), self._session.working

        def progress(done: int, total: int) -> None:
            if follower is not self._follower:
                raise Cancelled
            if monotonic() > began + QUIET_SECONDS:
                self._is_catching_up = True
                work = "Running the other future to the same moment", done / max(1, total)
                self._jobs.deliver(lambda work: working.emit(*work), work)

        cursor = None
        try:
            cursor = follower.follow(timeline, progress)
        except Exception as error:
            self._jobs.deliver_error(self._session.report, error)
        if self._is_catching_up:
            self._is_catching_up = False
            self._jobs.deliver(lambda text: working.emit(text, 0), "")
        if cursor is None:
            self._jobs.deliver(self._lose, follower)
        return cursor

    def frame_of(self, timeline: Timeline) -> Frame:
        follower, other = self._follower, self.cursor(timeline)
        frame = frame_of(timeline)
        if follower and other:
            return replace(frame, other=frame_of(other), pair=follower.pair(timeline, other))
        return frame

    def keep_up(self, timeline: Timeline, step_result: StepResult) -> None:
        """Follow each stride as it is taken, so that no frame has to wait for many."""
        self.cursor(timeline)

    def _count_change(self, timeline: Timeline) -> None:
        self._session.runner.version += 1

    def _lose(self, follower: Follower) -> None:
        if follower is self._follower:
            self.stop()
