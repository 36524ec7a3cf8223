"""A session that shows the compared future, so that any scene or page can draw that one too."""

from collections.abc import Callable
from typing import TypeVar

from sandbox import SandboxError
from sandbox.engine.timeline import Progress, Timeline
from sandbox.kit.edits import Edit

from .frame import Frame
from .runner import Listener
from .session import Failed, Session, Then

T = TypeVar("T")

ONLY_SHOWN = "B is only shown. Swap the sides to inspect or change it."


class OtherSession(Session):
    """Answers questions from the other future, at the pace and the step of the `main` session.

    It changes nothing, and has a selection of its own, since an id means another creature there.
    """

    def __init__(self, main: Session, frame: Frame) -> None:
        super().__init__(main)
        self._main, self.runner, self._jobs = main, main.runner, main._jobs
        self.world, self.origin, self.document = main.world, main.origin, main.document
        self.frame, self.is_open = frame, True
        self._set_pace()
        main.pace_changed.connect(self._set_pace)
        self.status_posted.connect(main.status_posted)
        self.error_reported.connect(main.error_reported)
        self.fault_raised.connect(main.fault_raised)

    def show(self, frame: Frame) -> None:
        self.frame = frame
        self.frame_changed.emit(frame)
        self.selection.refresh()

    def close(self) -> None:
        """Drop the answers that are on their way, and ask nothing more."""
        self._epoch, self.is_open = -1, False
        self._main.pace_changed.disconnect(self._set_pace)
        self.deleteLater()

    def ask(
        self, job: Callable[[Timeline], T], then: Then[T] = None, failed: Failed = None
    ) -> None:
        answered, not_answered = self._callbacks(then, failed, 0)

        def asked(timeline: Timeline) -> list[T]:
            other = self._main.beside.cursor(timeline) if self.is_open else None
            return [job(other)] if other else []

        self._main.ask(asked, lambda found: found and answered and answered(*found), not_answered)

    def refresh(self, then: Then[float] = None) -> None:
        self._main.refresh(then and self._guarded(then, 0))

    def seek(self, step: int, then: Then[None] = None) -> None:
        self._main.seek(step, then and self._guarded(then, 0))

    def edit(
        self,
        *edits: Edit,
        then: Then[list[int]] = None,
        failed: Failed = None,
        checked: bool = True,
        name: str = "",
    ) -> None:
        (failed or self.report)(SandboxError(ONLY_SHOWN))

    def travel(self, go: Callable[[Timeline, Progress], T], then: Then[T] = None) -> None:
        self.report(SandboxError(ONLY_SHOWN))

    def listen(self, listener: Listener) -> None:
        """Ignore it, since only the main future can pause the run."""

    def _set_pace(self) -> None:
        main = self._main
        self.playing, self.speed = main.playing, main.speed
        self._holds, self._running_to = main._holds, main._running_to
        self.pace_changed.emit()
