"""Write the files of one command, so that a failure in one does not lose the others."""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from typing import TypeVar

from sandbox import SandboxError

T = TypeVar("T")


class Outputs(ExitStack):
    """The files that a command will write. An error before `finish` discards the open ones."""

    def __init__(self) -> None:
        super().__init__()
        self._writers: list[Callable[[], object]] = []

    def open(self, file: AbstractContextManager[T]) -> T:
        """Begin a file that grows until `finish`."""
        own = self.enter_context(ExitStack())
        self._writers.append(own.close)
        return own.enter_context(file)

    def add(self, write: Callable[[], object], *, first: bool = False) -> None:
        """Have `finish` write a file."""
        self._writers.insert(0 if first else len(self._writers), write)

    def finish(self) -> None:
        """Write every file that can be written, and then name every one that could not."""
        problems = []

        def attempt(write: Callable[[], object]) -> None:
            try:
                write()
            except SandboxError as error:
                problems.append(str(error))

        with ExitStack() as writing:  # which goes on after a fault too, from last to first
            for write in reversed(self._writers):
                writing.callback(attempt, write)
        if problems:
            raise SandboxError("\n".join(problems))
