"""The Compare command, which puts another future beside the one that the run is in."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QFrame, QWidget

from sandbox import SandboxError
from sandbox.analysis.futures.differences import Differences, differences
from sandbox.engine.timeline import Timeline
from sandbox.errors import unknown

from ...common.widgets import action, row, set_role, tool_button
from ...plots.sides import A, B
from ...session.frame import Frame
from ...session.live_query import LiveQuery
from ...session.session import Session
from ...session.window_state import Saved
from ...view.controls import Controls
from ...view.scene import WorldScene
from ...view.world_pane import WorldPane
from ..context import PanelContext
from ..plots.plots import Plots
from .headings import Heading
from .luck import Luck
from .other_world import OtherWorld
from .text_box import TextBox

SUMMARY_LINES = 5
ONE_FUTURE = (
    "There is only one future so far. Drag the timeline back and change one thing: "
    "that begins a second, and keeps the first."
)

CopyPage = Callable[[PanelContext, QWidget], QWidget | None]


class Comparing(QObject):
    """A is the future that the run is in, on the left. B is only shown, on the right."""

    begun = Signal()  # two worlds have come into view
    ended = Signal()

    def __init__(
        self,
        window: QWidget,
        session: Session,
        pane: WorldPane,
        controls: Controls,
        plots: Plots,
        copy_page: CopyPage,
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._pane = window, session, pane
        self._controls, self._plots, self._copy_page = controls, plots, copy_page
        self.other: OtherWorld | None = None
        self._wanted = ""  # the name of B
        self._number = -1  # of the future that `other` shows
        self.action = action(
            self,
            "Co&mpare Futures",
            self._toggle,
            help="See this future beside another, with what differs and whether it is luck",
            icon="compare",
            key="Ctrl+G",
            checked=False,
        )
        self.action.setIconText("Compare")
        command = tool_button(self.action)
        command.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        plots.tabs.add_button(command, before=plots.enlarge_button)
        help = "Swap the sides. Only A can be inspected and changed"
        self.swap = action(self, "Swap", self._swap, help=help, icon="swap-horizontal")
        close = action(self, "Stop Comparing", session.beside.stop, icon="close")
        self.headings = (
            Heading(A, self._choose_a),
            Heading(B, self._choose_b, tool_button(self.swap), tool_button(close)),
        )
        self.sentences, self.luck = TextBox("What differs"), Luck(session)
        self.summary = QFrame()
        set_role(self.summary, "card")
        parts = row(self.sentences, self.luck, spacing=18)
        parts.setContentsMargins(10, 5, 8, 4)
        parts.setStretch(0, 4)
        parts.setStretch(1, 3)
        self.summary.setLayout(parts)
        pane.worlds.addWidget(self.summary, 0, 0, 1, 2)
        for side, heading in enumerate(self.headings):
            pane.worlds.addWidget(heading, 1, side)
        self._show_parts(False)
        self._live_query = LiveQuery(session, self.sentences, self._read, self._tell, every=1)
        session.frame_changed.connect(self._show_frame)
        session.beside.stopped.connect(self._stopped)

    def saved(self) -> list[Saved]:
        def wanted() -> str | None:
            return self._wanted if self._session.beside.is_on else None

        return [*self.luck.saved(), Saved("compared_with", str, wanted, self.compare_with)]

    def show_scene(self, scene: WorldScene) -> None:
        """Draw the other world afresh too, as after a change of theme."""
        self._drop_other()

    def compare_with(self, name: str) -> None:
        """Show the future with this name as B, at the present step."""
        frame = self._session.frame
        others = [each.name for each in frame.futures if each.name != frame.future]
        if name not in others:
            raise SandboxError(unknown("other future", name, others))
        self._wanted = name
        self._session.beside.start(name)
        self.action.setChecked(True)

    def tick(self, seconds: float) -> None:
        if self.other and (pair := self._session.frame.pair):
            self.other.tick(seconds)
            self._plots.pages.keep_alike(pair.names)

    def _toggle(self) -> None:
        session = self._session
        if not self.action.isChecked():
            session.beside.stop()
        elif session.beside.is_on:
            return
        elif name := nearest_future(session.frame):
            self._choose_b(name)
        else:
            self.action.setChecked(False)
            self._pane.notice.tell(ONE_FUTURE)

    def _choose_a(self, name: str) -> None:
        frame = self._session.frame
        if name != frame.future:
            self._session.futures.switch(name, frame.step)

    def _choose_b(self, name: str) -> None:
        if name == self._session.frame.future:
            self._swap()
        else:
            self.compare_with(name)
            self._session.refresh(lambda _: self._run_on())

    def _swap(self) -> None:
        self._choose_a(self._wanted)

    def _run_on(self) -> None:
        """Take both to the end of the longer, unless the user has rewound to where they differ.

        A pair that has been tested for luck goes to the step of that test.
        """
        session, frame = self._session, self._session.frame
        if not (frame.other and frame.pair) or (frame.pair.forked or 0) < frame.step < frame.last:
            return
        if (answer := self.luck.answer_for(frame.pair.keys)) and answer.step <= frame.last:
            session.pause()
            session.seek(answer.step)
            return
        goal = frame.other.last

        def play(_: None = None) -> None:
            if session.beside.is_on and session.frame.step < goal and not session.frame.ending:
                session.play(until=goal)
                where = f"{session.world.step_name} {goal:,}"
                session.show_status(f"Running on to {where}, where B ends. Pause when you like.")

        if frame.step < frame.last:
            session.seek(frame.last, play)
        else:
            play()

    def _show_frame(self, frame: Frame) -> None:
        main = self._pane.canvas.shown
        if not (frame.other and frame.pair and main and self._session.beside.is_on):
            return
        self._wanted = frame.pair.names[B]
        if frame.pair.numbers[B] != self._number:
            self._drop_other()
        other = self.other or self._make_other(frame.other)
        self._number = frame.pair.numbers[B]
        other.show_frame(frame.other)
        self.headings[A].show_frame(frame, main.status(frame))
        status = other.shown.status(frame.other)
        if frame.other.step != frame.step:
            status = f"At {self._session.world.step_name} {frame.other.step:,} · {status}"
        self.headings[B].show_frame(frame.other, status.removesuffix(" · "))
        self.luck.update_answer()

    def _make_other(self, frame: Frame) -> OtherWorld:
        pane, is_new = self._pane, self.summary.isHidden()
        other = OtherWorld(self._window, self._session, frame, pane.canvas, self._controls)
        self.other = other
        pane.worlds.addWidget(other.canvas, 2, B)
        self._plots.pages.compare(partial(self._copy_page, other))
        self.sentences.tell()
        self._show_parts(True)
        self._live_query.again()
        if is_new:
            pane.briefing.hide()
            pane.notice.hide()
            self.begun.emit()
        return other

    def _drop_other(self) -> None:
        if other := self.other:
            self.other = None
            self._plots.pages.compare(None)
            self._pane.worlds.removeWidget(other.canvas)
            other.close()

    def _stopped(self) -> None:
        was_shown = not self.summary.isHidden()
        self.luck.stop()
        self._drop_other()
        self._show_parts(False)
        self.action.setChecked(False)
        if was_shown:
            self.ended.emit()

    def _show_parts(self, shown: bool) -> None:
        self.summary.setFixedHeight(SUMMARY_LINES * self.summary.fontMetrics().lineSpacing() + 22)
        for part in (self.summary, *self.headings):
            part.setVisible(shown)
        self._pane.worlds.setColumnStretch(B, int(shown))

    def _read(self, timeline: Timeline) -> Differences | None:
        other = self._session.beside.cursor(timeline)
        return differences(timeline, other) if other else None

    def _tell(self, found: Differences | None) -> None:
        self.sentences.tell(*(found.sentences if found else ()))


def nearest_future(frame: Frame) -> str | None:
    """Name the future that this one forked from, or else the latest that forked from it."""
    parents = [each.parent for each in frame.futures if each.name == frame.future and each.parent]
    children = [each.name for each in reversed(frame.futures) if each.parent == frame.future]
    return next(iter([*parents, *children]), None)
