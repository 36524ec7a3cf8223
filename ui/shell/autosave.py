"""Save in the background, keep the open world on quitting, and go on with it at the next start."""

import secrets
import shutil
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import perf_counter

from msgspec import structs
from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QWidget

from sandbox import SandboxError
from sandbox.engine.timeline import Timeline
from sandbox.storage import save_process
from sandbox.storage.document import Document
from sandbox.storage.writing_futures import Detail
from sandbox.util.files import user_folder

from ..common.dialogs import ask
from ..session.background_jobs import BackgroundJobs
from ..session.session import Session
from .documents import Documents
from .left_worlds import LeftWorld, Note, left_worlds, unsaved_worlds

KEPT_SAVES = 3
DEFAULT_SECONDS = 60
WAIT_PER_COST = 60  # a world that is slow to save is saved less often
MAX_UNSAVED = 10  # worlds that are kept from earlier starts; after that, quitting asks to save
LONGEST_QUIT = 120  # seconds

Otherwise = Callable[[], object]


class Autosave(QObject):
    def __init__(self, window: QWidget, session: Session, documents: Documents) -> None:
        super().__init__(window)
        self._window, self._session, self._documents = window, session, documents
        self.folder = user_folder() / "autosaves" / secrets.token_hex(6)
        self._own, self._is_kept = LeftWorld(self.folder), False
        self._count = 0
        self._version: object = None  # of the run and the window, as last saved
        # A world that was left is locked while it opens, and then until this copy has autosaved.
        self._opening: tuple[LeftWorld, Note] | None = None
        self._taken_up: LeftWorld | None = None
        self._jobs, self._writing = BackgroundJobs(self), threading.Lock()
        self._timer = QTimer(self, interval=1000 * DEFAULT_SECONDS)
        self._timer.timeout.connect(self.save)
        self._timer.start()
        documents.unsaved_chosen.connect(self._open_unsaved)

    def save(self) -> None:
        state = self._documents.state
        version = (self._session.runner.version, state.work())
        self._note_file()
        if self._documents.modified and version != self._version:
            self._version = version
            self._session.ask(partial(self._start_writing, state.document()), failed=self._failed)

    # Quitting

    def quit(self, close: Callable[[], object]) -> None:
        """Keep a world that has no file, or else ask about unsaved work. Then call `close`."""
        documents = self._documents

        def close_with_file() -> None:
            self._keep_file()
            close()

        is_full = documents.is_worth_asking and len(unsaved_worlds()) >= MAX_UNSAVED
        if documents.needs_no_file and not is_full and self._keep_world(Detail.SPARSE):
            documents.remember_young_run()
            close()
        else:
            documents.after_confirming(close_with_file)

    def save_last(self) -> None:
        """Stop the run, and wait until the open world is where the next start will find it."""
        if self._documents.modified or self._documents.needs_no_file:
            if not self._keep_world(Detail.QUICK):
                return  # its earlier autosaves stay, as after a crash
        else:
            self._keep_file()
        self._session.close()
        self.close()

    def close(self) -> None:
        """Delete the autosaves, unless they are kept for the next start."""
        self._timer.stop()
        self._jobs.wait()
        self._give_back()
        self._forget_taken_up()
        if not self._is_kept:
            self._own.delete()
            return
        self._own.keep_saves(1 if self._own.note.is_closed else 0)
        for other in left_worlds():
            is_spent = not (other.has_crashed or other.note.is_work)
            if is_spent and other.folder != self.folder and other.take():
                other.delete()
        self._own.lock.unlock()

    def _keep_world(self, detail: Detail) -> bool:
        """Write the open world for the next start, and return whether that could be done."""
        session, documents, written = self._session, self._documents, Future[None]()
        note = Note(documents.title, "", True, documents.is_worth_asking, session.playing)
        document = documents.state.document()

        def write(timeline: Timeline) -> None:
            try:
                self._write(document, self._next_path(), detail)
                self._own.write_note(note)
                written.set_result(None)
            except Exception as error:
                written.set_exception(error)

        session.cancel()
        session.pause()
        session.show_status("Keeping this world for the next start…")
        self._window.repaint()
        session.ask(write)
        try:
            written.result(LONGEST_QUIT)
        except Exception as error:
            session.show_status(f"This world could not be kept for the next start: {error}")
            return False
        self._is_kept = True
        return True

    def _keep_file(self) -> None:
        """Have the next start open the user's own file, as it was saved."""
        self._is_kept = self._note_file(again=True)

    def _note_file(self, *, again: bool = False) -> bool:
        """Note which file is open, if that has changed or `again`. Return whether one is."""
        path = self._documents.file_to_go_on_with
        note = Note(file=str(path.resolve()) if path else "")
        with suppress(SandboxError):  # an autosave will say why
            if (path and again) or note != self._own.note:
                self._own.claim()
                self._own.write_note(note)
            return path is not None
        return False

    # Starting

    def offer_recovery(self, otherwise: Otherwise) -> None:
        """Ask about the latest crash's autosaves. Unless one opens, call `otherwise`."""
        for left in left_worlds():
            if not (left.has_crashed and left.take()):
                continue
            detail = (
                "Demiurge did not close properly. "
                f"The last autosave was on {left.time:%d %B at %H:%M}, as {left.saves[0]}."
            )
            answer = ask(self._window, "Recover the last world?", detail, "Recover", "Discard")
            if answer == "Recover":
                self._take_up(left, otherwise)
                return
            if answer != "Discard":
                left.lock.unlock()
                break
            left.delete()
        otherwise()

    def go_on(self, otherwise: Otherwise) -> None:
        """Open the world that was open last, and is not open in another window."""

        def not_opened(error: Exception) -> None:
            self._open_instead(otherwise, f"The last world could not be opened. {error}")

        for left in left_worlds():
            file, saves = left.note.file, left.saves
            if (saves or file) and not left.has_crashed and left.take():
                if saves:
                    self._take_up(left, otherwise)
                else:
                    left.delete()  # so that a file which ends the app is tried only once
                    self._documents.open(file, failed=not_opened)
                return
        otherwise()

    def _open_unsaved(self, folder: Path) -> None:
        def go() -> None:
            if (left := LeftWorld(folder)).take():
                self._take_up(left, lambda: None)
            else:
                self._session.error_reported.emit("Another window has opened that world.")

        self._documents.after_confirming(go)

    def _take_up(self, left: LeftWorld, otherwise: Otherwise) -> None:
        """Open a world that is locked. It has no file, so Save asks for a name."""
        session, note = self._session, left.note

        def opened() -> None:
            self._forget_taken_up()
            self._opening, self._taken_up = None, left
            self._documents.count_as_unsaved()
            if note.is_closed:
                session.show_status(f"This world is as you left it on {left.time:%d %B at %H:%M}.")
            if note.playing and not session.document.notice:
                session.play()

        def failed(error: Exception) -> None:
            # Put aside, so that it is neither lost nor asked about at every start.
            aside, self._opening = user_folder() / "damaged" / left.folder.name, None
            left.lock.unlock()
            with suppress(OSError):
                shutil.move(left.folder, aside)
            text = f"No autosave could be opened ({error}). They are kept in {aside}."
            self._open_instead(otherwise, text)

        self._give_back()
        self._opening = left, note
        with suppress(SandboxError):  # if this world ends the app, the next start asks first
            left.write_note(structs.replace(note, is_closed=False, playing=False))
        session.open(left.open, failed=failed, recovered=opened)

    def _open_instead(self, otherwise: Otherwise, why: str) -> None:
        session = self._session
        tell = partial(session.error_reported.emit, why)
        if session.is_open:
            tell()
        else:  # a world that opens would clear the notice
            once = Qt.ConnectionType.SingleShotConnection
            session.opened.connect(tell, once)
        otherwise()

    def _give_back(self) -> None:
        """Leave a world as it was found, if its opening was cancelled."""
        if self._opening:
            (left, note), self._opening = self._opening, None
            with suppress(SandboxError):
                left.write_note(note)
            left.lock.unlock()

    def _forget_taken_up(self) -> None:
        if self._taken_up:
            self._taken_up.delete()
        self._taken_up = None

    # Writing

    def _next_path(self) -> Path:
        self._count += 1
        return self.folder / f"{self._count:06}.json"

    def _start_writing(self, document: Document, timeline: Timeline) -> None:
        """Copy the run and write the copy in the background, since a large world takes seconds."""
        copy = replace(document, timeline=timeline.copy())
        # A small world's moments are compressed only once, and a large one's again in every save.
        detail = Detail.QUICK if save_process.is_large(timeline.simulation.state) else Detail.SPARSE
        write = partial(self._write, copy, self._next_path(), detail)
        self._jobs.run(write, self._written, self._failed)

    def _write(self, document: Document, path: Path, detail: Detail) -> float:
        """Write an autosave, delete the oldest ones, and return the seconds that it took."""
        with self._writing:
            began = perf_counter()
            self._own.claim()
            save_process.save(document, path, detail)
            self._own.keep_saves(KEPT_SAVES)
            return perf_counter() - began

    def _written(self, cost: float) -> None:
        self._timer.setInterval(round(1000 * max(DEFAULT_SECONDS, WAIT_PER_COST * cost)))
        self._forget_taken_up()

    def _failed(self, error: Exception) -> None:
        self._version = None
        self._session.show_status(f"Autosave failed: {error}")
