"""The thread that owns the run. It runs jobs between strides, which are batches of steps."""

import math
import threading
from collections.abc import Callable
from queue import Empty, SimpleQueue
from time import monotonic

from sandbox.engine.origin import Moment
from sandbox.engine.timeline import StepResult, Timeline
from sandbox.kit.report import Event

SLICE_SECONDS = 0.01
FULL_SLICE_SECONDS = 0.03
MAX_LAG = 0.1  # seconds; a run that falls further behind its rate does not catch up

Job = Callable[[], None]
# Called on the runner's thread after each stride and edit. An event pauses the run at its step.
Listener = Callable[[Timeline, StepResult], Event | None]


class Runner:
    """Steps the run. Other threads set the rate, the stops and `listeners`, and submit jobs."""

    def __init__(
        self,
        stopped: Callable[[Event | None], None],
        failed: Callable[[Exception], None],
    ) -> None:
        self.timeline: Timeline | None = None
        self.rate = 0.0  # steps a second
        self.stop_at: int | None = None
        self.limit: int | None = None  # a step that no way of playing passes
        # It has paused by itself. Until the window has paused too, a new rate must not restart it.
        self.has_stopped = False
        self.listeners: tuple[Listener, ...] = ()
        self.version = 0  # rises with every change to the run
        self._stopped, self._failed = stopped, failed
        self._jobs: SimpleQueue[Job | None] = SimpleQueue()
        self._due = 0.0  # the time of the next step
        self._thread: threading.Thread | None = None

    def start(self) -> None:
        """Start the thread. Until then a job runs as it is submitted, and only `stride` steps."""
        self._thread = threading.Thread(target=self._work, name="runner", daemon=True)
        self._thread.start()

    def close(self, seconds: float) -> None:
        """Finish the queued jobs, waiting at most `seconds`."""
        if self._thread:
            self.rate = 0
            self._jobs.put(None)
            self._thread.join(seconds)

    def submit(self, job: Job) -> None:
        if self._thread:
            self._jobs.put(job)
        else:
            job()

    def set_rate(self, rate: float) -> None:
        if rate != self.rate:
            self.rate, self._due = rate, monotonic()
            self.submit(lambda: None)

    def stride(self, most: int, seconds: float = SLICE_SECONDS) -> None:
        """Take steps, and pause if the run finishes or reaches `stop_at`."""
        timeline = self.timeline
        assert timeline is not None
        stop_at = self.stop_at if (self.stop_at or 0) > timeline.step else None
        if self.limit is not None:
            stop_at = max(timeline.step, min(stop_at or self.limit, self.limit))
        if not timeline.simulation.ending and timeline.step != stop_at:
            most = most if stop_at is None else min(most, stop_at - timeline.step)
            end = timeline.end
            self.tell(timeline.stride(most, seconds), end)
        if timeline.simulation.ending or timeline.step == stop_at:
            self._stop(None)

    def tell(self, step_result: StepResult, end: Moment | None = None) -> None:
        """Call the listeners, and pause at the first event that asks for a pause.

        `end` is where the future ended before the stride.
        """
        timeline = self.timeline
        assert timeline is not None
        self.version += 1
        pause_events = [event for event in step_result.events if event.pause]
        pause_events += filter(
            None, (listener(timeline, step_result) for listener in self.listeners)
        )
        if pause_event := min(pause_events, key=lambda event: event.step, default=None):
            if pause_event.step < timeline.step:
                # An edit at the pause would otherwise fork from steps that nobody has seen.
                is_new = end is not None and end.step <= pause_event.step
                (timeline.end_at if is_new else timeline.seek)(pause_event.step)
            self._stop(pause_event)

    def _stop(self, pause_event: Event | None) -> None:
        self.rate, self.has_stopped = 0, True
        self._stopped(pause_event)

    def _work(self) -> None:
        while True:
            try:
                job = self._jobs.get(timeout=max(0, self._due - monotonic()) if self.rate else None)
            except Empty:
                job = self._play
            if job is None:
                return
            try:
                job()
            except Exception as error:
                self.rate = 0
                self.version += 1
                self._failed(error)

    def _play(self) -> None:
        rate, now = self.rate, monotonic()
        if not rate or self.timeline is None or self.has_stopped:
            self.rate = 0
        elif math.isinf(rate):
            self.stride(2**31, FULL_SLICE_SECONDS)
        else:
            self._due = max(self._due, now - MAX_LAG)
            before = self.timeline.step
            self.stride(1 + int((now - self._due + SLICE_SECONDS) * rate))
            self._due += (self.timeline.step - before) / rate
