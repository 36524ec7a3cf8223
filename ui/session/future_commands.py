"""Switch, rename, delete and restore the open run's futures. Each `Frame` lists them."""

from collections.abc import Callable
from typing import Any, Protocol

from sandbox.engine.timeline import Progress, Timeline

from .runner import Runner


class Travelling(Protocol):
    """What the commands need of the `Session`."""

    runner: Runner

    def ask(self, job: Callable[[Timeline], Any], then: Any = None) -> None: ...
    def travel(self, go: Callable[[Timeline, Progress], Any], then: Any = None) -> None: ...
    def refresh(self) -> None: ...
    def show_status(self, text: str) -> None: ...


class FutureCommands:
    """A future is known by its name. A mistake is reported to the user, and changes nothing."""

    def __init__(self, session: Travelling) -> None:
        self._session = session

    def switch(
        self, name: str, step: int | None = None, then: Callable[[None], object] | None = None
    ) -> None:
        """Pause, and go to the step of that future that is nearest to `step`, or to its end."""

        def go(timeline: Timeline, progress: Progress) -> None:
            future = timeline.futures.named(name)
            if step is None:
                timeline.switch(name, None, progress)
            elif future is timeline.future:  # a seek can go on from where the run stands
                timeline.seek(future.nearest_step(step), progress)
            else:
                timeline.switch(name, future.nearest_step(step), progress)

        self._session.travel(go, then)

    def rename(self, name: str, new_name: str) -> None:
        self._change(lambda timeline: timeline.rename(name, new_name))

    def delete(self, name: str) -> None:
        """Take a future off the list. Undo brings it back, and so does `restore`."""
        session = self._session
        session.travel(
            lambda timeline, progress: timeline.delete(name, progress),
            lambda _: session.show_status(f"Deleted “{name}”. Undo brings it back."),
        )

    def restore(self, name: str) -> None:
        """List one of the frame's `removed` futures again."""
        self._change(lambda timeline: timeline.restore(name))

    def _change(self, change: Callable[[Timeline], object]) -> None:
        """Change the list of futures. A run that is playing plays on."""
        session = self._session

        def job(timeline: Timeline) -> None:
            change(timeline)
            session.runner.version += 1

        session.ask(job, lambda _: session.refresh())
