"""Save the lesson that is being written, and know whether it has changed since."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import msgspec
from PySide6.QtWidgets import QWidget

from sandbox import SandboxError
from sandbox.engine.origin import AnyOrigin
from sandbox.storage.drafts.saving import write_scenario
from sandbox.storage.savefile import fingerprint
from sandbox.storage.scenario import SUFFIX

from ..common import dialogs
from ..lessons.editor.panel import EditorPanel
from ..session.session import Session
from .documents import Documents

KINDS = {"Lesson or scenario": SUFFIX}
AS_DRAFT = "Save a Draft…"


class DraftFile:
    def __init__(
        self, window: QWidget, session: Session, documents: Documents, panel: EditorPanel
    ) -> None:
        self._window, self._session = window, session
        self._documents, self._panel = documents, panel
        self._plain: object = None  # the draft as plain values, until it next changes
        self._saved: object = None  # and as it was last saved
        self._file: tuple[Path, bytes | None] | None = None  # with its fingerprint then

    @property
    def plain_draft(self) -> object:
        self._plain = self._plain or msgspec.json.decode(msgspec.json.encode(self._panel.draft))
        return self._plain

    @property
    def is_unsaved(self) -> bool:
        return self.plain_draft != self._saved

    def begin(self, *, is_unsaved: bool) -> None:
        """Follow a draft that the editor has just opened, which has no file yet."""
        self._plain = self._file = None
        self._saved = None if is_unsaved else self.plain_draft

    def note_change(self) -> None:
        self._plain = None

    def write(self, origin: AnyOrigin, then: Callable[[], object], *, anew: bool) -> None:
        """Write the lesson's file. The first time, or with `anew`, ask where."""

        def written(path: Path, _: object) -> None:
            self._file, self._saved = (path, fingerprint(path)), plain
            self._session.show_status(f"Saved {path.name}. Pupils open it with File › Open.")
            then()

        def failed(error: Exception) -> None:
            is_shown = self._panel.isVisible() and isinstance(error, SandboxError)
            (self._panel.show_problem if is_shown else self._session.report)(error)

        plain, file = self.plain_draft, self._file
        # A file that another program has written since is not replaced without a question.
        is_ours = file and not anew and fingerprint(file[0]) == file[1]
        stem = file[0].stem if file else origin.briefing.title or origin.world
        path = (
            file[0] if file and is_ours else dialogs.choose_save(self._window, "Save", stem, KINDS)
        )
        if path:
            job = partial(write_scenario, origin, path)
            self._session.background(job, partial(written, path), failed)

    def offer_a_draft(self, then: Callable[[], object]) -> None:
        """Offer to keep a lesson that has a mistake in a save of its world."""

        def drafted(plain: object) -> None:
            self._saved = plain
            then()

        self._panel.show_mistake()
        question = "Pupils could not open this yet."
        detail = f"{self._panel.mistakes[0]} You can keep it as a draft, to finish later."
        if dialogs.ask(self._window, question, detail, "Finish It", AS_DRAFT) == AS_DRAFT:
            self._documents.save_world_as(partial(drafted, self.plain_draft))
