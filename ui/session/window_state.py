"""Window state that is saved with a run, such as pause rules and the camera."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import msgspec

from sandbox import SandboxError
from sandbox.errors import blaming
from sandbox.util.files import decoding


@dataclass(frozen=True)
class Saved:
    """One value of the window that a save keeps."""

    name: str  # its key in the file
    type: Any  # checked by msgspec, since the file may have been edited
    get: Callable[[], object]  # None leaves it out
    set: Callable[[Any], object]  # may raise SandboxError, having changed nothing
    is_work: bool = False  # the user made it, so a change counts as unsaved work


class WindowState:
    def __init__(self) -> None:
        self.of_scene: list[Saved] = []
        self._of_window: list[Saved] = []
        self._unknown: dict[str, Any] = {}  # a later version's values, which are saved again

    def add(self, values: Iterable[Saved]) -> None:
        self._of_window += values

    def work(self) -> dict[str, object]:
        """The values that count as the user's work, to detect unsaved changes."""
        return {each.name: each.get() for each in self._all() if each.is_work}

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
