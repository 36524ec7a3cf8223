"""Window state that is saved with a run, such as pause rules and the camera."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import msgspec

from sandbox import SandboxError
from sandbox.errors import blaming
from sandbox.lessons.work import Work
from sandbox.storage.document import Document
from sandbox.util.files import decoding

from .session import Session


@dataclass(frozen=True)
class Saved:
    """One value of the window that a save keeps."""

    name: str  # its key in the file
    type: Any  # checked by msgspec, since the file may have been edited
    get: Callable[[], object]  # None leaves it out
    set: Callable[[Any], object]  # may raise SandboxError, having changed nothing
    is_work: bool = False  # the user made it, so a change counts as unsaved work


class Mirror:
    """Keeps one value the same in two parts of the window. Either of them may change it."""

    def __init__(self, main: Saved, copy: Saved) -> None:
        self._parts, self._value = (main, copy), copy.get()

    def update(self) -> None:
        for source, target in (self._parts, self._parts[::-1]):
            if (value := source.get()) is not None and value != self._value:
                self._value = value
                target.set(value)
                return


class UsersWork(NamedTuple):
    """What a user has made beside the run. A change in it counts as unsaved work."""

    window: dict[str, object]
    lesson: Work


class WindowState:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.of_scene: list[Saved] = []
        self._of_window: list[Saved] = []
        self._unknown: dict[str, Any] = {}  # a later version's values, which are saved again

    def add(self, values: Iterable[Saved]) -> None:
        self._of_window += values

    def work(self) -> UsersWork:
        """The values that count as the user's work, to detect unsaved changes."""
        values = {each.name: each.get() for each in self._all() if each.is_work}
        session = self._session
        return UsersWork(values, session.document.lesson_work if session.is_open else Work())

    def document(self) -> Document:
        """A copy of the open document with the window's present state, ready to be saved."""
        return replace(self._session.document, window=self.collect())

    def collect(self) -> dict[str, Any]:
        """Plain JSON values, which share nothing with the window."""
        values = {each.name: value for each in self._all() if (value := each.get()) is not None}
        plain: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self._unknown | values))
        return plain

    def restore(self, values: Mapping[str, Any]) -> list[str]:
        """Set every valid value, and return an error message for each invalid one."""
        known, mistakes = {each.name: each for each in self._all()}, []
        self._unknown = {name: value for name, value in values.items() if name not in known}
        for name, saved in known.items():
            if name in values:
                try:
                    with decoding(f"window.{name}"):
                        value = msgspec.convert(values[name], saved.type)
                    with blaming(f"window.{name}"):
                        saved.set(value)
                except SandboxError as error:
                    mistakes.append(str(error))
        return mistakes

    def _all(self) -> list[Saved]:
        return [*self.of_scene, *self._of_window]
