"""New, open, restart and save, with a question before unsaved work is lost."""

import math
import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Protocol

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu, QWidget

from sandbox.catalog import LISTINGS
from sandbox.engine.origin import AnyOrigin
from sandbox.engine.timeline import Timeline
from sandbox.errors import AmbiguousFile, SandboxError
from sandbox.lessons.replacing import check_may_replace
from sandbox.lessons.review import go_to_lessons_end
from sandbox.lessons.work import Work
from sandbox.storage import save_process
from sandbox.storage.document import Document
from sandbox.storage.savefile import fingerprint
from sandbox.storage.sources import (
    SAVE_SUFFIX,
    UNCHANGED,
    Overrides,
    fresh_seed,
    is_save,
    launch_document,
    open_document,
    origin_again,
    suffixes,
)
from sandbox.util.files import StrPath, examples, path_of

from ..common.dialogs import ask, choose_open, choose_save
from ..common.widgets import literal, tip
from ..session.session import Failed, Session
from ..session.window_state import WindowState
from ..view.file_preview import preview_file
from .left_worlds import unsaved_worlds
from .new_world import NewWorldDialog
from .recent import recent_files, remember_run, remember_save

YOUNG_SECONDS = 30  # a younger run with no edits closes without a question
NAME_PART = 26  # characters of a pupil's name, and of a lesson's title, in a file's name


@dataclass
class _File:
    """A save file, with a hash of its content when this window last read or wrote it."""

    path: Path
    fingerprint: bytes | None = None
    is_handed_in: bool = False
    is_written: bool = False  # by this window

    def note(self) -> None:
        self.fingerprint = fingerprint(self.path)

    def has_changed(self) -> bool:
        return fingerprint(self.path) not in (None, self.fingerprint)


class Editor(Protocol):
    """The lesson editor. While it is open, its lesson is what is saved and asked about."""

    @property
    def title(self) -> str: ...

    @property
    def is_unsaved(self) -> bool: ...

    def save(self, then: Callable[[], object] = ..., *, anew: bool = False) -> None: ...


class Documents(QObject):
    changed = Signal()  # `title` or `modified` has changed
    unsaved_chosen = Signal(Path)  # the folder of a world that was kept when its window closed

    def __init__(self, window: QWidget, session: Session, state: WindowState) -> None:
        super().__init__(window)
        self._window, self._session, self.state = window, session, state
        # the step and revision last opened or saved
        self._saved_state: tuple[int, int] | None = None
        self._saved_work = state.work()
        self._opened_at = 0.0
        self._file: _File | None = None
        self._opening: _File | None = None
        self._writing: object = None  # the latest save's job, until it is done
        self.editor: Editor | None = None

    @property
    def title(self) -> str:
        session = self._session
        if self.editor:
            return f"{self.editor.title} – Lesson editor"
        names = [session.path.name if session.path else "", session.origin.briefing.title]
        return " – ".join(dict.fromkeys(filter(None, [*names, LISTINGS[session.world.name].title])))

    @property
    def modified(self) -> bool:
        session = self._session
        return session.is_open and (
            (session.frame.step, session.frame.revision) != self._saved_state or self._has_new_work
        )

    @property
    def is_worth_asking(self) -> bool:
        """Whether to ask before the open world is closed unsaved. A young run can be made again."""
        if self.editor:
            return self.editor.is_unsaved
        session, is_young = self._session, monotonic() - self._opened_at < YOUNG_SECONDS
        return self.modified and bool(
            not is_young or session.frame.edited or session.path or self._has_new_work
        )

    @property
    def needs_no_file(self) -> bool:
        """Whether a world is open that has no file, and no pupil's work that must be handed in."""
        session = self._session
        if self.editor:  # its draft is kept with the world
            return not self._writing
        if not session.is_open or session.path or self._writing:
            return False
        return not session.document.lesson_work.is_begun

    @property
    def file_to_go_on_with(self) -> Path | None:
        """The open file, unless it is a hand-in, which the next pupil should not be shown."""
        return self._file.path if self._file and not self._holds_a_hand_in(self._file) else None

    @property
    def _has_new_work(self) -> bool:
        return self.state.work() != self._saved_work

    def note_opened(self) -> None:
        """Record a world that has just opened as unmodified. Call it once the window shows it."""
        session = self._session
        self._saved_state = (session.frame.step, session.frame.revision)
        self._opened_at = monotonic()
        self._saved_work = self.state.work()
        self._file = self._opening if session.path else None
        self._writing = None
        if session.path:
            remember_save(session.path)
        self.changed.emit()

    def count_as_unsaved(self) -> None:
        self._saved_state, self._opened_at = None, -math.inf

    # Opening

    def new(self) -> None:
        session = self._session
        world = session.world.name if session.is_open else next(iter(LISTINGS))
        dialog = NewWorldDialog(self._window, world)
        if dialog.exec():
            self.open(dialog.source, dialog.seed)
        dialog.deleteLater()

    def choose_and_open(self) -> None:
        kind = "Worlds, lessons, scenarios, mazes and maps"
        if path := choose_open(self._window, "Open", kind, suffixes()):
            self.open(path)

    def open(
        self,
        source: StrPath,
        seed: int | None = None,
        overrides: Overrides = UNCHANGED,
        failed: Failed = None,
    ) -> None:
        path = path_of(source)
        file = _File(path) if is_save(source) and path not in examples() else None

        def read(save_to: Path | None) -> Document:
            if file:
                file.note()  # first, so that a change during the reading counts as a change
            return replace(open_document(source, seed, overrides), path=save_to)

        def settle(error: Exception) -> None:
            """Show the preview of a picture that can be read in more than one way."""
            if isinstance(error, AmbiguousFile) and error.path == path:
                preview_file(self._window, self._session, error.world, path, open_chosen)
            else:
                (failed or self._session.report)(error)

        def open_chosen(chosen: Path) -> None:
            self._session.open(partial(open_document, chosen, seed, overrides))

        def begin() -> None:
            if file and (seed is not None or overrides):
                # These edits make another run of it, so Save asks for a name.
                self._session.open(partial(read, None), recovered=self.count_as_unsaved)
            else:
                self._opening = file
                self._session.open(partial(read, file.path if file else None), settle)

        self.after_confirming(begin, opening=file.path if file else None)

    def revert(self) -> None:
        if self._session.path:
            self.open(self._session.path)

    def begin(self, make: Callable[[], Document]) -> None:
        self.after_confirming(lambda: self._session.open(make))

    def restart(self, changes: Mapping[str, object], *, new_seed: bool) -> None:
        def again(origin: AnyOrigin) -> None:
            seed = fresh_seed() if new_seed else None
            self.begin(partial(launch_document, origin, seed, changes))

        self._session.ask(origin_again, again)

    def fill_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path, name in recent_files().items():
            entry = menu.addAction(literal(name), lambda *_, path=path: self.open(path))
            entry.setToolTip(tip(str(path)))
        for left in unsaved_worlds():
            text = literal(f"Unsaved: {left.note.title} ({left.time:%d %b, %H:%M})")
            menu.addAction(text, lambda *_, left=left: self.unsaved_chosen.emit(left.folder))
        if menu.isEmpty():
            menu.addAction("None yet").setEnabled(False)

    # Saving

    def save(self, then: Callable[[], object] = lambda: None, opening: Path | None = None) -> None:
        """Save to the open file, or ask for one. Never write `opening`, which is to be read."""
        if self.editor:
            self.editor.save(then)
        elif self._file and not (self._holds_a_hand_in(self._file) or self._is_handout(self._file)):
            self._write(self._file, then, opening, replace=False)
        else:
            self.save_as(then, opening)

    def save_as(
        self, then: Callable[[], object] = lambda: None, opening: Path | None = None
    ) -> None:
        if self.editor:
            self.editor.save(then, anew=True)
        else:
            self.save_world_as(then, opening)

    def save_world_as(self, then: Callable[[], object], opening: Path | None = None) -> None:
        if path := self._choose_path("Save World", "copy" if opening and self._file else ""):
            self._save_to(path, then, opening)

    def hand_in(self) -> None:
        """Save a lesson's run, from where the lesson has it end."""
        self._session.travel(go_to_lessons_end)
        if path := self._choose_path("Save to Hand In"):
            self._write(_File(path, is_handed_in=True), lambda: None, None, replace=True)

    def after_confirming(self, then: Callable[[], object], opening: Path | None = None) -> None:
        """Call `then`, unless that would lose work that the user wants to keep."""
        session = self._session
        if self._writing:  # what is unsaved is known only once that save is done
            self._writing = None
            session.refresh(lambda _: self.after_confirming(then, opening))
            return
        if not self.is_worth_asking:
            self.remember_young_run()
            then()
            return
        at = f"It is at {session.world.step_name} {session.frame.step:,}."
        at = self._answers_at_risk or at
        session.hold(True)
        if self.editor:
            question, detail = (
                f"Save “{self.editor.title}” first?",
                "This closes the lesson editor.",
            )
            answer = ask(self._window, question, detail, "Save", "Discard")
        elif session.path and _same_file(opening, session.path):
            question = f"Revert to {session.path.name} as it was saved?"
            detail = f"The open world has changed since. {at}"
            answer = ask(self._window, question, detail, "Save a Copy First…", "Revert")
        else:
            question = f"Save {self._name} first?"
            detail = f"Opening {opening.name} will close it. {at}" if opening else at
            answer = ask(self._window, question, detail, "Save", "Discard")
        if answer == "Save":
            self.save(then, opening)
        elif answer == "Save a Copy First…":
            self.save_as(then, opening)
        elif answer in ("Discard", "Revert"):
            then()
        session.hold(False)

    def remember_young_run(self) -> None:
        """List a run in Open Recent by its seed, if it is closing with no file and no question."""
        session = self._session
        has_start = session.is_open and not (session.path or session.origin.snapshot)
        if has_start and not (self.is_worth_asking or self.editor):
            remember_run(session.origin)

    @property
    def _name(self) -> str:
        return self._session.path.name if self._session.path else f"“{self.title}”"

    @property
    def _answers_at_risk(self) -> str:
        """Say whose answers are in no file, or return "" if nobody's are."""
        work, path = self._session.document.lesson_work, self._session.path
        if not work.answers or (path and work.answers == self._saved_work.lesson.answers):
            return ""
        whose = f"{work.pupil.strip() or 'This pupil'}'s answers"
        return f"{whose}{' since the last save' * bool(path)} will be lost unless they are saved."

    def _holds_a_hand_in(self, file: _File) -> bool:
        """Whether the file has a pupil's finished work, or another pupil's.

        The next pupil may have sat down at this window, so Save then asks for a new name.
        """
        saved, work = self._saved_work.lesson, self.state.work().lesson
        handout = self._session.origin.briefing.handout
        if not (handout and saved.pupil.strip()):
            return file.is_handed_in
        return file.is_handed_in or saved.is_answered(handout.lesson) or work.pupil != saved.pupil

    def _is_handout(self, file: _File) -> bool:
        """Whether the file is a lesson that was handed out as a save, and has now been answered."""
        was_blank = not (file.is_written or self._saved_work.lesson.is_begun)
        return was_blank and self._session.document.lesson_work.is_begun

    def _save_to(self, path: Path, then: Callable[[], object], opening: Path | None) -> None:
        if _same_file(path, opening):
            self._session.error_reported.emit(
                f"Nothing was saved or opened: {path.name} is the file that you are opening. "
                "Save under another name."
            )
        else:
            self._write(_File(path), then, opening, replace=True)

    def _write(
        self, file: _File, then: Callable[[], object], opening: Path | None, *, replace: bool
    ) -> None:
        session, document, work = self._session, self.state.document(), self.state.work()

        def write(timeline: Timeline) -> tuple[int, int] | None:
            if not replace and file.has_changed():
                return None
            save_process.save(document, file.path)
            file.note()
            return timeline.step, timeline.revision

        def written(saved_state: tuple[int, int] | None) -> None:
            if self._writing is write:
                self._writing = None
            if saved_state is None:
                self._ask_to_replace(file, then, opening)
                return
            self._saved_state, self._file, session.document.path = saved_state, file, file.path
            self._saved_work, file.is_written = work, True
            remember_save(file.path)
            session.show_status(f"Saved {file.path.name}")
            self.changed.emit()
            then()

        session.show_status(f"Saving {file.path.name}…")
        self._writing = write
        session.ask(write, written)

    def _ask_to_replace(
        self, file: _File, then: Callable[[], object], opening: Path | None
    ) -> None:
        question = f"{file.path.name} has changed on disk. Save under another name?"
        detail = "It was written after you opened or saved it. Replacing it loses what it holds."
        self._session.hold(True)
        answer = ask(self._window, question, detail, "Save As…", "Replace It")
        if answer == "Save As…":
            if path := self._choose_path("Save World", "copy"):
                self._save_to(path, then, opening)
        elif answer == "Replace It":
            with self._session.reporting_errors():
                self._check_may_replace(file.path)
                self._write(file, then, opening, replace=True)
        self._session.hold(False)

    def _choose_path(self, title: str, ending: str = "") -> Path | None:
        """Ask where to save the world. `ending` is added to the name that is suggested."""
        session = self._session
        stem = session.path.stem if session.path else f"{self.title} {session.frame.seed}"
        if (work := self.state.work().lesson) != Work():
            # Pupils share computers, folders and names, so no two are offered the same name.
            lesson = session.origin.briefing.title
            stem = f"{work.pupil[:NAME_PART]} {lesson[:NAME_PART]} {secrets.token_hex(2)}"
        session.hold(True)
        path = choose_save(self._window, title, f"{stem} {ending}", {"Saved world": SAVE_SUFFIX})
        try:
            if path:
                self._check_may_replace(path)
        except SandboxError as error:
            detail, again = (
                "Nothing was saved. Use the name that is offered.",
                "Choose Another…",
            )
            is_again = ask(self._window, f"{error}.", detail, again) == again
            path = self._choose_path(title, ending) if is_again else None
        session.hold(False)
        return path

    def _check_may_replace(self, path: Path) -> None:
        is_open = _same_file(path, self._session.path)
        check_may_replace(path, self._session.document.lesson_work, is_open)


def _same_file(one: Path | None, other: Path | None) -> bool:
    """Whether two paths lead to one file, however each is spelled."""
    try:
        return one is not None and other is not None and one.samefile(other)
    except OSError:
        return False
