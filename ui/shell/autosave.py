"""Save in the background, and recover after a crash.

Each running copy of the app has a folder of its own, which it locks, and removes when it quits.
A folder whose lock is free was therefore left by a crash.
"""

import secrets
import shutil
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from time import perf_counter

from PySide6.QtCore import QLockFile, QObject, Qt, QTimer
from PySide6.QtWidgets import QWidget

from sandbox import SandboxError
from sandbox.engine.timeline import Timeline
from sandbox.storage import save_process, savefile
from sandbox.storage.document import Document
from sandbox.storage.writing_futures import Detail
from sandbox.util.files import user_folder

from ..common.dialogs import ask
from ..session.background_jobs import BackgroundJobs
from ..session.session import Session
from .documents import Documents

KEPT_SAVES = 3
DEFAULT_SECONDS = 60
WAIT_PER_COST = 60  # a world that is slow to save is saved less often


class Autosave(QObject):
    def __init__(self, window: QWidget, session: Session, documents: Documents) -> None:
        super().__init__(window)
        self._window, self._session, self._documents = window, session, documents
        self.folder = user_folder() / "autosaves" / secrets.token_hex(6)
        self._lock = _lock_of(self.folder)
        self._count = 0
        self._version: object = None  # of the run and the window, as last saved
        self._recovered: list[Path] = []  # kept until this copy has an autosave of its own
        self._recovered_lock: QLockFile | None = None
        self._jobs, self._writing = BackgroundJobs(self), threading.Lock()
        self._timer = QTimer(self, interval=1000 * DEFAULT_SECONDS)
        self._timer.timeout.connect(self.save)
        self._timer.start()

    def save(self) -> None:
        state = self._documents.state
        version = (self._session.runner.version, state.work())
        if self._documents.modified and version != self._version:
            self._version = version
            self._session.ask(partial(self._start_writing, state.document()), failed=self._failed)

    def save_last(self) -> None:
        """Stop the run, and wait until any unsaved work is where the next start will find it."""
        if self._documents.modified:
            self._session.cancel()
            self._session.pause()
            self._session.ask(partial(self._start_writing, self._documents.state.document()))
            self._session.close()
            self._jobs.wait()
        else:
            self.close()

    def close(self) -> None:
        """Delete the autosaves, since the user has saved what they wanted to keep."""
        self._timer.stop()
        self._jobs.wait()
        self._lock.unlock()
        shutil.rmtree(self.folder, ignore_errors=True)
        self._forget_recovered()

    def offer_recovery(self, otherwise: Callable[[], object]) -> None:
        """Ask about the latest crash's autosaves. Unless one opens, call `otherwise`."""
        for folder, saves in _crashes():
            lock = _lock_of(folder)
            if not lock.tryLock(0):
                continue
            when = datetime.fromtimestamp(_modified(saves[0]))
            detail = (
                f"Demiurge did not close properly. The last autosave was on {when:%d %B at %H:%M}, "
                f"as {saves[0]}."
            )
            answer = ask(self._window, "Recover the last world?", detail, "Recover", "Discard")
            if answer == "Recover":
                self._recovered_lock = lock
                self._recover(folder, saves, otherwise)
                return
            lock.unlock()
            if answer != "Discard":
                break
            shutil.rmtree(folder, ignore_errors=True)
        otherwise()

    def _recover(self, folder: Path, saves: list[Path], otherwise: Callable[[], object]) -> None:
        session = self._session

        def opened() -> None:
            self._recovered = [folder]
            self._documents.count_as_unsaved()

        def failed(error: Exception) -> None:
            # Put aside, so that it is neither lost nor asked about at every start.
            aside = user_folder() / "damaged" / folder.name
            self._forget_recovered()
            with suppress(OSError):
                shutil.move(folder, aside)
            text = f"No autosave could be opened ({error}). They are kept in {aside}."
            once = Qt.ConnectionType.SingleShotConnection
            session.opened.connect(lambda: session.error_reported.emit(text), once)
            otherwise()

        session.open(lambda: _first_that_opens(saves), failed=failed, recovered=opened)

    def _start_writing(self, document: Document, timeline: Timeline) -> None:
        """Copy the run and write the copy in the background, since a large world takes seconds."""
        copy = replace(document, timeline=timeline.copy())
        self._count += 1
        path = self.folder / f"{self._count:06}.json"

        def write() -> float:
            with self._writing:
                return self._write(copy, path)

        self._jobs.run(write, self._written, self._failed)

    def _write(self, document: Document, path: Path) -> float:
        """Write an autosave, delete the oldest ones, and return the seconds that it took."""
        began = perf_counter()
        self.folder.mkdir(parents=True, exist_ok=True)
        if not (self._lock.isLocked() or self._lock.tryLock(0)):
            raise SandboxError(f"cannot write in {self.folder}")
        save_process.save(document, path, Detail.QUICK)
        for old in _saves_in(self.folder)[KEPT_SAVES:]:
            with suppress(PermissionError):  # Windows keeps a file that is open, until next time
                old.unlink()
        return perf_counter() - began

    def _written(self, cost: float) -> None:
        self._timer.setInterval(round(1000 * max(DEFAULT_SECONDS, WAIT_PER_COST * cost)))
        self._forget_recovered()

    def _failed(self, error: Exception) -> None:
        self._version = None
        self._session.show_status(f"Autosave failed: {error}")

    def _forget_recovered(self) -> None:
        if self._recovered_lock:
            self._recovered_lock.unlock()
        for folder in self._recovered:
            shutil.rmtree(folder, ignore_errors=True)
        self._recovered, self._recovered_lock = [], None


def _lock_of(folder: Path) -> QLockFile:
    lock = QLockFile(str(folder / "lock"))
    lock.setStaleLockTime(0)  # stale only when its process is gone, however old
    return lock


def _saves_in(folder: Path) -> list[Path]:
    """The autosaves in a folder, the newest first."""
    return sorted(folder.glob("[0-9]*.json"), reverse=True)


def _modified(path: Path) -> float:
    with suppress(OSError):
        return path.stat().st_mtime
    return 0


def _crashes() -> list[tuple[Path, list[Path]]]:
    """Each folder that has saves, the latest first. Some may belong to a running copy."""
    with suppress(OSError):
        found = [(folder, _saves_in(folder)) for folder in (user_folder() / "autosaves").iterdir()]
        return sorted((each for each in found if each[1]), key=lambda each: -_modified(each[1][0]))
    return []


def _first_that_opens(saves: list[Path]) -> Document:
    for path in saves[:-1]:
        with suppress(SandboxError):
            return savefile.load(path)
    return savefile.load(saves[-1])
