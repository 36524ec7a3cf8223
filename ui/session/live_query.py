"""Keep a dock up to date without slowing the run."""

from collections.abc import Callable
from time import monotonic, perf_counter
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from sandbox.engine.timeline import Timeline

from .session import Session
from .speed import WAIT_PER_COST

T = TypeVar("T")

POLL_MILLISECONDS = 40


class LiveQuery(QObject, Generic[T]):
    """Runs `job` again whenever the run has changed and `widget` is visible."""

    def __init__(
        self,
        session: Session,
        widget: QWidget,
        job: Callable[[Timeline], T],
        then: Callable[[T], object],
        every: float = 0.25,
        unseen_too: bool = False,
    ) -> None:
        super().__init__(widget)
        self._session, self._widget, self._job, self._then = session, widget, job, then
        self._every, self._unseen_too = every, unseen_too
        self._restart()
        session.opened.connect(self._restart)
        timer = QTimer(self, interval=POLL_MILLISECONDS)
        timer.timeout.connect(self._poll)
        timer.start()

    def again(self) -> None:
        """Run the job now, because what it looks up has changed."""
        self._seen_version, self._next_query = -1, 0.0
        self._poll()

    def _restart(self) -> None:
        self._seen_version, self._next_query, self._pending = -1, 0.0, False

    def _poll(self) -> None:
        session = self._session
        too_soon = session.playing and monotonic() < self._next_query
        unchanged = session.runner.version == self._seen_version
        if self._pending or too_soon or unchanged or not session.is_open:
            return
        if self._unseen_too or not self._widget.visibleRegion().isEmpty():
            self._pending, self._seen_version = True, session.runner.version
            session.ask(self._timed, self._answered)

    def _timed(self, timeline: Timeline) -> tuple[T, float]:
        began = perf_counter()
        return self._job(timeline), perf_counter() - began

    def _answered(self, answer: tuple[T, float]) -> None:
        began, self._pending = perf_counter(), False
        self._then(answer[0])
        cost = answer[1] + perf_counter() - began
        self._next_query = monotonic() + max(self._every, WAIT_PER_COST * cost)
