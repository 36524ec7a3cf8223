"""How scenes and docks read and change the open run. Use it from the window's thread."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from sandbox import SandboxError
from sandbox.engine.cursor import StepResult
from sandbox.engine.origin import AnyOrigin
from sandbox.engine.simulation import Simulation
from sandbox.engine.timeline import Progress, Timeline
from sandbox.errors import OUT_OF_MEMORY
from sandbox.kit.edits import Edit
from sandbox.kit.report import Event
from sandbox.kit.world import AnyWorld
from sandbox.storage.document import Document

from .background_jobs import BackgroundJobs, Cancelled, is_bug
from .beside import Beside
from .frame import Frame, frame_of
from .future_commands import FutureCommands
from .runner import Listener, Runner
from .selection import Selection
from .speed import FULL, Speed

T = TypeVar("T")
Then = Callable[[T], object] | None
Failed = Callable[[Exception], object] | None
Prepare = Callable[[Callable[[], Document], Callable[[], bool]], tuple[Document, Frame] | None]

CLOSING_SECONDS = 20
AT_LIMIT = "The lesson ends this run here."


class Session(QObject):
    """The window's way to the run. A job is dropped if another world opens before it is done.

    Until `start` is called there are no threads and every job runs at once. That lets pictures and
    tests use a scene without a window.
    """

    leaving = Signal()  # another world is about to open
    opened = Signal()
    start_changed = Signal()  # it is in a future with another start, such as a lesson's control
    frame_changed = Signal(Frame)
    pace_changed = Signal()  # `playing` or `speed` has changed
    status_posted = Signal(str)  # for the status bar
    error_reported = Signal(str)  # bad input, and nothing has changed
    edited = Signal()  # an edit by hand has been made
    fault_raised = Signal(Exception)  # a bug; the run stays at its last good step
    announced = Signal(Event)  # the run has paused at this event
    working = Signal(str, float)  # a long job's text ("" when done) and progress (−1: unknown)
    look_requested = Signal(float, float)  # a request to bring that place into view

    document: Document  # only the run's thread may use its timeline
    world: AnyWorld
    origin: AnyOrigin
    frame: Frame

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.is_open = False
        self.was_saved = False  # it came from the user's own save, or an autosave
        self.playing = False
        self.speed = Speed(30)
        self.awaited = ""  # a kind of event; the next one pauses the run
        self.pause_at: int | None = None  # a lesson's step, in place of the scenario's `stop_at`
        self.selection = Selection(self, parent=self)
        self.futures = FutureCommands(self)
        # Called in the background to make a run, so that it never plays before it can be drawn.
        # It is told how to ask whether the run is still wanted, and gives None if it gave up.
        self.prepare: Prepare = lambda begin, is_wanted: _with_frame(begin())
        # Called before edits are made. It may raise SandboxError, as a locked lesson does.
        self.check_edits: Callable[[Sequence[Edit]], None] = lambda edits: None
        self._epoch = self._run_epoch = 0  # worlds opened so far, as counted by each thread
        self._jobs = jobs = BackgroundJobs(self, threaded=False)
        self.runner = Runner(
            lambda event: jobs.deliver(self._guarded(self._stopped, self._run_epoch), event),
            lambda error: jobs.deliver_error(self._guarded(self._crashed, self._run_epoch), error),
        )
        self.beside = Beside(self, jobs)
        self.listen(self.beside.keep_up)
        self.listen(self._find_awaited)
        self._holds = 0
        self._running_to = False
        self._travel_id = 0
        self._opening: int | None = None  # the `_travel_id` of a world that is opening

    @property
    def path(self) -> Path | None:
        """The file of the open document, if there is one."""
        return self.document.path if self.is_open else None

    def start(self) -> None:
        self._jobs.threaded = True
        self.runner.start()

    def close(self) -> None:
        self.cancel()
        self._epoch = -1
        self.runner.close(CLOSING_SECONDS)

    # Jobs

    def ask(
        self, job: Callable[[Timeline], T], then: Then[T] = None, failed: Failed = None
    ) -> None:
        """Run `job` between two steps, on the run's thread. It must return copies."""
        epoch = self._epoch

        def asked() -> None:
            if epoch == self._run_epoch and (timeline := self.runner.timeline):
                self._jobs.run_here(lambda: job(timeline), *self._callbacks(then, failed, epoch))

        self.runner.submit(asked)

    def ask_copy(
        self, job: Callable[[Simulation], T], then: Then[T], failed: Failed = None
    ) -> None:
        """Run a slow `job` in the background, on a copy of the simulation."""
        self.ask(
            lambda timeline: timeline.simulation.copy(),
            lambda simulation: self.background(lambda: job(simulation), then, failed),
        )

    def background(self, job: Callable[[], T], then: Then[T], failed: Failed = None) -> None:
        """Run a job that does not use the run, on a new thread."""
        self._jobs.run(job, *self._callbacks(then, failed, self._epoch))

    def listen(self, listener: Listener) -> None:
        self.runner.listeners += (listener,)

    def refresh(self, then: Then[float] = None) -> None:
        """Fetch a frame now. `then` is told how long that took the run's thread."""

        def fetch(timeline: Timeline) -> tuple[Frame, AnyOrigin, float]:
            began = perf_counter()
            return self.beside.frame_of(timeline), timeline.origin, perf_counter() - began

        def show(fetched: tuple[Frame, AnyOrigin, float]) -> None:
            before = self.origin
            self.frame, self.origin, cost = fetched
            if before is not self.origin and _start_of(before) != _start_of(self.origin):
                self.selection.forget()
                self.start_changed.emit()
                self.selection.changed.emit()
                self.selection.group_changed.emit()
            self.frame_changed.emit(self.frame)
            self.selection.refresh()
            if then:
                then(cost)

        self.ask(fetch, show)

    # Changing the run

    def open(
        self,
        begin: Callable[[], Document],
        failed: Failed = None,
        recovered: Callable[[], object] | None = None,
    ) -> None:
        """Replace the open run with a new, paused one. If `begin` fails, the open run stays.

        `recovered` marks it as an autosave, and is called once it is open.
        """

        def is_wanted() -> bool:
            return travel_id == self._travel_id

        def ready(made: tuple[Document, Frame] | None) -> None:
            if made and is_wanted():
                self._opening, self.was_saved = None, bool(made[0].path or recovered)
                self._switch_to(*made)
                if recovered:
                    recovered()

        def not_opened(error: Exception) -> None:
            if travel_id == self._opening:
                self._opening = None
            self.working.emit("", 0)
            (failed or self.report)(error)

        self.working.emit("Opening", -1)
        self._travel_id += 1
        travel_id = self._opening = self._travel_id
        self.background(lambda: self.prepare(begin, is_wanted), ready, not_opened)

    def edit(
        self,
        *edits: Edit,
        then: Then[list[int]] = None,
        failed: Failed = None,
        checked: bool = True,
        name: str = "",
    ) -> None:
        """Make the edits as one edit group.

        `then` is given the ids of the individuals they added. Unless `checked` is false,
        `check_edits` may refuse them. `name` is what the group is called, if it has a name.
        """

        def make(timeline: Timeline) -> list[int]:
            step_result = timeline.edit(*edits, name=name)
            self.runner.tell(step_result)
            return [id for report in step_result.reports for id in report.births["id"].tolist()]

        def made(born: list[int]) -> None:
            self.edited.emit()
            self.refresh(lambda _: then and then(born))

        try:
            if self._opening == self._travel_id:
                raise SandboxError("Another world is opening. Cancel that first.")
            if checked:
                self.check_edits(edits)
        except SandboxError as error:
            (failed or self.report)(error)
        else:
            self.ask(make, made, failed)

    def step(self, then: Then[None] = None) -> None:
        """Take one step, at once."""
        if self._is_at_limit:
            self.status_posted.emit(AT_LIMIT)
        self.ask(
            lambda _: self.runner.stride(1), lambda _: self.refresh(lambda _: then and then(None))
        )

    def seek(self, step: int, then: Then[None] = None) -> None:
        self.travel(lambda timeline, progress: timeline.seek(step, progress), then)

    def travel(self, go: Callable[[Timeline, Progress], T], then: Then[T] = None) -> None:
        """Pause, and move along the timeline with progress shown. A later call cancels this one."""
        self.pause()
        self._travel_id += 1
        travel_id = self._travel_id
        show: Callable[[tuple[str, float]], None] = self._guarded(
            lambda work: self.working.emit(*work), self._epoch
        )

        def progress(done: int, total: int) -> None:
            if travel_id != self._travel_id:
                raise Cancelled
            self._jobs.deliver(show, ("Replaying", done / max(1, total)))

        def job(timeline: Timeline) -> T:
            try:
                return go(timeline, progress)
            finally:
                self.runner.version += 1
                self._jobs.deliver(show, ("", 0))

        self.ask(job, lambda result: self.refresh(lambda _: then and then(result)))

    def cancel(self) -> None:
        """Cancel the `travel` or `open` that is under way."""
        self._travel_id += 1
        self.beside.cancel()
        self.working.emit("", 0)

    # Pace

    def play(self, until: int | None = None) -> None:
        """Start playing. With `until`, run to that step at full speed and then pause."""
        if why := self.frame.ending or AT_LIMIT * self._is_at_limit:
            self.status_posted.emit(why)
            return
        ahead = self.pause_at if (self.pause_at or 0) > self.frame.step else None
        self.runner.stop_at = (ahead or self.origin.briefing.stop_at) if until is None else until
        self.playing, self._running_to = True, until is not None
        self._set_pace()

    def pause(self) -> None:
        self.playing = self._running_to = False
        self.runner.set_rate(0)
        self.runner.has_stopped = False
        self._set_pace()

    def set_speed(self, speed: Speed) -> None:
        self.speed, self._running_to = speed, False
        self._set_pace()

    def hold(self, held: bool) -> None:
        """Suspend playing, as during a drag or a dialog. Match each True with a False."""
        self._holds += 1 if held else -1
        self._set_pace()

    @property
    def pace(self) -> Speed:
        """The speed in effect, which is zero while paused or held."""
        if not self.playing or self._holds:
            return Speed()
        return FULL if self._running_to else self.speed

    # Between the threads

    @property
    def _is_at_limit(self) -> bool:
        return self.runner.limit is not None and self.frame.step >= self.runner.limit

    def _set_pace(self) -> None:
        self.runner.set_rate(self.pace.rate)
        self.pace_changed.emit()

    def _switch_to(self, document: Document, frame: Frame) -> None:
        timeline = document.timeline
        self.pause()
        self.awaited = ""
        self.beside.stop()
        self.leaving.emit()
        self._epoch = epoch = self._epoch + 1
        self.world, self.origin, self.frame = timeline.world, timeline.origin, frame
        self.is_open, self.document = True, document
        self.selection.forget()

        def hand_over() -> None:
            self.runner.timeline, self._run_epoch = timeline, epoch
            self.runner.version, self.runner.has_stopped = self.runner.version + 1, False

        self.runner.submit(hand_over)
        self.working.emit("", 0)
        self.opened.emit()
        self.selection.group_changed.emit()
        self.frame_changed.emit(frame)
        if document.notice:
            self.announced.emit(Event(frame.step, "notice", document.notice))

    def _find_awaited(self, timeline: Timeline, step_result: StepResult) -> Event | None:
        found = next((each for each in step_result.events if each.kind == self.awaited), None)
        if found:
            self.awaited = ""
        return found

    def _stopped(self, pause_event: Event | None) -> None:
        self.pause()
        self.refresh(None if pause_event is None else lambda _: self.announced.emit(pause_event))

    def _crashed(self, error: Exception) -> None:
        self.pause()
        self.report(error)

    def show_status(self, text: str) -> None:
        self.status_posted.emit(text)

    def report(self, error: Exception) -> None:
        """Tell the user of a job's error."""
        if isinstance(error, SandboxError):
            self.error_reported.emit(str(error))
        elif isinstance(error, MemoryError):
            self.error_reported.emit(OUT_OF_MEMORY)
        elif is_bug(error):
            self.fault_raised.emit(error)

    @contextmanager
    def reporting_errors(self) -> Iterator[None]:
        """Tell the user of a SandboxError that ends the block, instead of raising it."""
        try:
            yield
        except SandboxError as error:
            self.report(error)

    def _callbacks(
        self, then: Then[T], failed: Failed, epoch: int
    ) -> tuple[Then[T], Callable[[Exception], object]]:
        return then and self._guarded(then, epoch), self._guarded(failed or self.report, epoch)

    def _guarded(self, call: Callable[[T], object], epoch: int) -> Callable[[T], None]:
        """Wrap `call` so that it does nothing once another world has opened."""

        def guarded(value: T) -> None:
            if epoch == self._epoch:
                call(value)

        return guarded


def _start_of(origin: AnyOrigin) -> tuple[object, ...]:
    """What a scene may take to be fixed. A cut in the past changes none of it."""
    return origin.seed, origin.params, origin.layout, origin.briefing


def _with_frame(document: Document) -> tuple[Document, Frame]:
    return document, frame_of(document.timeline)
