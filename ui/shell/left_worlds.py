"""What each copy of the app leaves in its own folder: autosaves, and a note on how it ended.

A running copy locks its folder. One whose lock is free was left by a crash, unless its note says
that the copy was closed.
"""

import shutil
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import msgspec
from PySide6.QtCore import QLockFile

from sandbox import SandboxError
from sandbox.storage import savefile
from sandbox.storage.document import Document
from sandbox.util.files import read_text, user_folder, write

MAX_NOTE = 100_000  # bytes


class Note(msgspec.Struct, frozen=True):
    title: str = ""
    file: str = ""  # the user's own save, to go on with if the folder has no autosave
    is_closed: bool = False
    is_work: bool = False  # it may be deleted only once the user has been asked
    playing: bool = False


class LeftWorld:
    """One folder. Take its `lock` before changing it."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.lock = folder, QLockFile(str(folder / "lock"))
        self.lock.setStaleLockTime(0)  # stale only when its process is gone, however old

    @property
    def saves(self) -> list[Path]:
        """Its autosaves, the newest first."""
        return sorted(self.folder.glob("[0-9]*.json"), reverse=True)

    @property
    def note(self) -> Note:
        with suppress(SandboxError, msgspec.MsgspecError):
            return msgspec.json.decode(read_text(self.folder / "note", MAX_NOTE), type=Note)
        return Note()

    @property
    def time(self) -> datetime:
        """When its newest autosave was written, or else its note."""
        with suppress(OSError):
            return datetime.fromtimestamp([*self.saves, self.folder / "note"][0].stat().st_mtime)
        return datetime.min

    @property
    def has_crashed(self) -> bool:
        return bool(self.saves) and not self.note.is_closed

    def take(self) -> bool:
        """Lock it, unless a running copy has."""
        return self.lock.isLocked() or self.lock.tryLock(0)

    def claim(self) -> None:
        """Make it and lock it, or raise SandboxError."""
        with suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True)
        if not self.take():
            raise SandboxError(f"cannot write in {self.folder}")

    def write_note(self, note: Note) -> None:
        write(self.folder / "note", msgspec.json.encode(note))

    def open(self) -> Document:
        """Open its newest autosave that is not damaged."""
        *newer, oldest = self.saves or [self.folder / "000001.json"]
        for path in newer:
            with suppress(SandboxError):
                return savefile.load(path)
        return savefile.load(oldest)

    def keep_saves(self, count: int) -> None:
        for old in self.saves[count:]:
            with suppress(OSError):  # Windows keeps a file that is open, until next time
                old.unlink()

    def delete(self) -> None:
        self.lock.unlock()
        shutil.rmtree(self.folder, ignore_errors=True)


def left_worlds() -> list[LeftWorld]:
    """Every folder, the latest first. Some may belong to a running copy."""
    with suppress(OSError):
        found = map(LeftWorld, (user_folder() / "autosaves").iterdir())
        return sorted(found, key=lambda each: each.time, reverse=True)
    return []


def unsaved_worlds() -> list[LeftWorld]:
    """The worlds that were kept when their windows closed, and have not been opened since."""
    return [each for each in left_worlds() if (note := each.note).is_closed and note.is_work]
