"""Write a lesson: keep its draft and the window's world in step, and try it as a pupil.

While the editor is open, the window runs the draft's world without its lesson. What is done there
by hand goes into the draft, and a change that the editor makes to the world starts it again.
"""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import msgspec
from PySide6.QtCore import QByteArray, QObject, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow, QToolBar

from sandbox import SandboxError
from sandbox.engine.origin import AnyOrigin, EditGroup
from sandbox.engine.timeline import Timeline
from sandbox.kit.params import as_dict
from sandbox.storage.document import Document
from sandbox.storage.drafts.draft import Draft, parameters_set
from sandbox.storage.drafts.from_run import Standing, as_it_stands, from_its_beginning
from sandbox.storage.drafts.mistakes import Mistake, check_stored, refused_start
from sandbox.storage.sources import fresh_seed, launch_document

from ..common import dialogs
from ..common.docking import RIGHT, Docking
from ..common.number_box import numbers_are_valid
from ..common.widgets import action, button, set_role
from ..lessons.editor.panel import EditorPanel
from ..lessons.editor.step_page import Views
from ..panels.run.parameters import Parameters
from ..session.frame import Frame
from ..session.session import Session
from ..session.window_state import Saved
from ..view.controls import Controls
from .documents import Documents
from .draft_file import DraftFile

KEY = "lesson_draft"
RESTART_MILLISECONDS = 700  # after the last key that changes the world
KEPT_STATE = ("plot", "colours", "show", "speed", "trait")  # as the world starts again
BEGINNING, NOW = "At the Beginning of This Run", "As It Stands Now"
NEW_POPULATION = "This keeps the set-up, and each opening draws a new population."
UNTRACKED = "So these lines cannot be tracked: {}."
PUPILS_WORK = (
    "The editor shows a lesson's answers, so it does not open while a pupil's work is here. "
    "To adapt the lesson, open it afresh."
)

Journal = list[EditGroup[Any]]
Then = Callable[[], object]


class Stored(msgspec.Struct):
    """An open editor, as a save or an autosave keeps it."""

    draft: Draft
    is_unsaved: bool = True
    is_tried: bool = False  # the world that it is saved with is a pupil's


class Writing(QObject):
    def __init__(
        self,
        window: QMainWindow,
        session: Session,
        documents: Documents,
        docking: Docking,
        controls: Controls,
        parameters: Parameters,
        views: Views,
        commands: list[QAction],
    ) -> None:
        """`commands` open the docks with which a world is set up."""
        super().__init__(window)
        self._window, self._session, self._documents = window, session, documents
        self._docking, self._parameters, self._views = docking, parameters, views
        self.is_open = self.is_tried = False
        self._stored: Stored | None = None  # what the save that is opening holds
        self._coming: Document | None = None  # a world that the editor itself is opening
        self._waiting: tuple[Document, QByteArray] | None = None  # the writer's, during a trial
        self._seen: Journal | None = []  # the edits by hand that the draft has taken in
        self._revision = -1

        help = "Make one file that sets a world up for anyone, with or without steps and questions"
        self.action = action(self, "Write a &Lesson or Scenario…", self.begin, help=help)
        again = action(self, "Back to the Start", self.restart, help="Start this world again")
        help = "Make the world as it stands now the lesson's beginning"
        here = action(self, "Begin from Here", self.begin_from_here, help=help)
        self.panel = EditorPanel(views, [*commands, again, here])
        self._file = DraftFile(window, session, documents, self.panel)
        self.side = QToolBar("Lesson editor", movable=False)
        self.side.setObjectName("lesson editor")
        self.side.addWidget(self.panel)
        self.side.hide()
        window.addToolBar(Qt.ToolBarArea.LeftToolBarArea, self.side)
        self.back = button("Back to the Editor", self.come_back)
        set_role(self.back, "main")
        self._back_place = controls.insertWidget(controls.actions()[0], self.back)
        self._back_place.setVisible(False)
        self._restarting = QTimer(self, singleShot=True, interval=RESTART_MILLISECONDS)
        self._restarting.timeout.connect(self.restart)
        self.panel.changed.connect(self._changed)
        self.panel.trying.connect(self.try_it)
        self.panel.saving.connect(self.save)
        self.panel.closing.connect(partial(documents.after_confirming, self._leave))
        session.leaving.connect(lambda: self._store(None))
        session.frame_changed.connect(self._watch)

    @property
    def draft(self) -> Draft:
        return self.panel.draft

    @property
    def title(self) -> str:
        return str(self.draft.scenario.get("title", "")) or "Untitled lesson"

    @property
    def is_unsaved(self) -> bool:
        return self._file.is_unsaved

    def saved(self) -> list[Saved]:
        def get() -> object:
            flags = {"is_unsaved": self.is_unsaved, "is_tried": self.is_tried}
            return {"draft": self._file.plain_draft, **flags}

        return [Saved(KEY, Stored, lambda: get() if self.is_open else None, self._store, True)]

    # Opening and closing

    def begin(self) -> None:
        """Open the editor on the open lesson, or else on the open world."""
        session = self._session
        if self.is_open:
            (self.come_back if self.is_tried else self.panel.tabs.setFocus)()
            return
        if session.document.lesson_work.is_begun:
            session.error_reported.emit(PUPILS_WORK)
            return
        session.pause()
        where = NOW if session.origin.snapshot else BEGINNING
        if where == BEGINNING and session.frame.step and not session.origin.briefing.handout:
            detail = f"This world is at {session.world.step_name} {session.frame.step:,}."
            where = dialogs.ask(self._window, "Where should it begin?", detail, BEGINNING, NOW)

        def open_draft(draft: Draft, notice: str = "") -> None:
            adopt = partial(self._adopt, Stored(draft, is_unsaved=False))
            self._documents.after_confirming(lambda: self._launch(draft, {}, adopt, notice))

        def open_standing(standing: Standing) -> None:
            open_draft(Draft.of(standing.start, is_seeded=False), _notice_of(standing))

        if where == BEGINNING:
            session.ask(from_its_beginning, open_draft)
        elif where == NOW:
            session.ask(as_it_stands, open_standing)

    def start(self) -> None:
        """Follow a world that has opened, once its window state is restored."""
        if self._session.document is self._coming:
            return
        self._close()
        if self._stored and self._stored.draft.world_name == self._session.world.name:
            self._adopt(self._stored)
            self._seen, self._revision = None, -1  # the draft has its edits already

    def _store(self, stored: Stored | None) -> None:
        if stored and not (self.is_open and stored.draft == self.draft):
            check_stored(stored.draft)
        self._stored = stored

    def _adopt(self, stored: Stored) -> None:
        self.panel.begin(stored.draft)
        self.is_open, self._documents.editor = True, self
        self._waiting = None
        self._file.begin(is_unsaved=stored.is_unsaved)
        for dock, area in self._docking.docks.items():
            if area == RIGHT:
                dock.hide()
        self._show(is_tried=stored.is_tried)

    def _leave(self) -> None:
        """Close the editor, and leave its world open with nothing more to ask about."""
        self._close()
        self._documents.note_opened()

    def _close(self) -> None:
        self._restarting.stop()
        if self.is_open and not self._session.origin.briefing.handout:
            self._session.pause_at = None
        self.is_open, self._documents.editor, self._waiting = False, None, None
        self._show(is_tried=False)

    def _show(self, *, is_tried: bool) -> None:
        self.is_tried = is_tried
        self._back_place.setVisible(is_tried)
        self.side.setVisible(self.is_open and not is_tried)
        if self.is_open and not is_tried:
            self._session.pause_at = self.draft.scenario.get("stop_at")
            self.panel.tabs.setFocus()
        self._documents.changed.emit()

    # The draft and the world

    def restart(self, then: Then = lambda: None, *, new_seed: bool = False) -> None:
        """Start the draft's world again, with the parameters that were waiting for that."""

        def launch() -> None:
            pending, seed = dict(self._parameters.pending), fresh_seed() if new_seed else None

            def started() -> None:
                if pending or seed is not None:
                    self.draft.set_parameters(pending)
                    self.draft.seed = self._session.frame.seed
                    self._show_draft()
                if len(plots := self._session.origin.briefing.plots) > charts:
                    self._views.show({"plot": plots[-1].page})
                then()

            charts = len(self._session.origin.briefing.plots)

            self._launch(self.draft, pending, started, seed=seed)

        self._restarting.stop()
        self._catch_up(launch)

    def begin_from_here(self) -> None:
        def take(standing: Standing) -> None:
            self.panel.change(partial(self.draft.start_from, standing.start))
            self.restart(lambda: self._session.show_status(_notice_of(standing)))

        self._session.pause()
        self._once_ready(lambda: self._session.ask(as_it_stands, take))

    def _launch(
        self,
        draft: Draft,
        params: Mapping[str, object],
        then: Then,
        notice: str = "",
        seed: int | None = None,
    ) -> None:
        def make() -> Document:
            copy.set_parameters(params)
            copy.seed = copy.seed if seed is None else seed
            document = launch_document(copy.world_origin())
            document.window, document.notice = state, f"{notice} {document.notice}".strip()
            return document

        def opened() -> None:
            self._seen, self._session.pause_at = [], draft.scenario.get("stop_at")
            then()

        copy = draft.copy()
        is_other_map = bool(params) or seed is not None
        kept = KEPT_STATE if is_other_map else (*KEPT_STATE, "camera")
        state = {key: each for key, each in self._documents.state.collect().items() if key in kept}
        self._open(make, opened)

    def _open(self, make: Callable[[], Document], then: Then) -> None:
        """Open a world for the editor, which then stays open."""

        def made() -> Document:
            self._coming = make()
            return self._coming

        def opened() -> None:
            self._coming = None
            self._documents.count_as_unsaved()  # so that the autosave holds the draft
            then()

        def failed(error: Exception) -> None:
            is_shown = self.side.isVisible() and isinstance(error, SandboxError)
            (self.panel.show_problem if is_shown else self._session.report)(error)

        self._session.open(made, failed, opened)

    def _changed(self, in_world: bool) -> None:
        self._file.note_change()
        self._session.pause_at = self.draft.scenario.get("stop_at")
        if in_world:
            self._restarting.start()

    def _show_draft(self) -> None:
        self._file.note_change()
        self.panel.refresh()

    def _watch(self, frame: Frame) -> None:
        if self.is_open and frame.revision != self._revision:
            self._revision = frame.revision
            self._catch_up(lambda: None)

    def _catch_up(self, then: Then) -> None:
        """Take in the edits by hand that have been made or undone, and then call `then`."""

        def look(timeline: Timeline) -> Journal:
            return list(timeline.journal[: timeline.end.edit_groups])

        def take(journal: Journal) -> None:
            if self.is_open and not self.is_tried:
                self._take_in(journal)
            then()

        self._session.ask(look, take)

    def _take_in(self, journal: Journal) -> None:
        def follow() -> None:
            start = as_dict(self._session.world.params()) | self._session.origin.params
            for group in new:
                self.draft.add(group)
            for group in [] if new else gone:
                self.draft.take_back(group, start | parameters_set(journal))

        gone, new = list(journal if self._seen is None else self._seen), Journal()
        for group in journal:
            (gone.remove if group in gone else new.append)(group)
        self._seen = journal
        if new or gone:
            # An edit in the past leaves later ones behind, but the draft keeps them.
            self.panel.change(follow, in_world=bool(new and gone))

    def _once_ready(self, then: Then) -> None:
        """Call `then` once the draft has all that was done in the window, and its world starts."""
        if self.is_tried:
            then()
        elif self._parameters.pending or self._restarting.isActive():
            self.restart(then)
        else:
            self._catch_up(then)

    # Trying it

    def try_it(self) -> None:
        """Open the lesson as a pupil would, from its first step. The writer's world waits."""

        def go(origin: AnyOrigin) -> None:
            if not self.is_tried:
                self._waiting = self._documents.state.document(), self._window.saveState()
            self._open(partial(launch_document, origin), partial(self._show, is_tried=True))

        self._session.pause()
        self.once_sound(go, self.panel.show_mistake)

    def come_back(self) -> None:
        def arrived() -> None:
            if waiting:
                self._window.restoreState(waiting[1])
            self._show(is_tried=False)

        waiting = self._waiting
        if waiting:
            self._open(lambda: waiting[0], arrived)
        else:  # the trial was recovered from a save
            self._launch(self.draft, {}, arrived)

    def once_sound(self, then: Callable[[AnyOrigin], object], otherwise: Then) -> None:
        """Call `then` with the scenario, if it has no mistake and each of its variants starts."""

        def check() -> None:
            if not self.panel.check():
                otherwise()
            elif numbers_are_valid(self.panel.form):
                draft = self.draft.copy()
                self._session.background(partial(refused_start, draft), partial(judge, draft))

        def judge(draft: Draft, mistake: Mistake | None) -> None:
            if mistake:
                self.panel.tell([mistake])
                otherwise()
            else:
                then(draft.origin())

        self._once_ready(check)

    def save(self, then: Then = lambda: None, *, anew: bool = False) -> None:
        """Write the lesson's file. The first time, or with `anew`, ask where."""
        write = partial(self._file.write, then=then, anew=anew)
        self.once_sound(write, partial(self._file.offer_a_draft, then))


def _notice_of(standing: Standing) -> str:
    notes = [NEW_POPULATION] * (not standing.has_population)
    notes += [UNTRACKED.format(", ".join(standing.untracked))] * bool(standing.untracked)
    return " ".join(notes)
