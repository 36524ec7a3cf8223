"""The middle of the window: the canvas, with the stages of a step, notices and progress."""

import html

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPixmap, QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QSizePolicy, QWidget

from sandbox.catalog import InstalledWorld
from sandbox.engine.challenge import LOST, WON
from sandbox.kit.report import Event

from ..common import theme
from ..common.notice import Notice
from ..common.widgets import button, column, flowed, holding, label, progress_bar, row, set_role
from ..session.frame import Frame
from ..session.session import Session
from .canvas import Canvas
from .challenge_bar import ChallengeBar
from .scene import Clip, WorldScene

HOW_TO_SEE_STAGES = "Move the speed slider left to see these acted out."
PROGRESS_WIDTH = 520
PROGRESS_DELAY_MILLISECONDS = 250  # a shorter job shows no progress


class WorldPane(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._stages: tuple[str, ...] = ()
        self._introduction = self._error = ""
        self._ending: str | None = None
        self._was_playing = self._animating = False
        self.canvas = Canvas(session)
        self.briefing, self.notice = Notice(), Notice()
        self._announced = "", 0  # the text of the last event shown, and the run's revision then

        self._steps, self._caption = QLabel(textFormat=Qt.TextFormat.RichText), label()
        for line in (self._steps, self._caption):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
            line.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._stage_bar = holding(column(self._steps, self._caption, margin=2, spacing=1))
        self._stage_bar.hide()
        # A comparison adds two rows above the canvas, and a second canvas to its right.
        self.worlds = QGridLayout()
        self.worlds.setSpacing(4)
        self.worlds.addWidget(self.canvas, 2, 0)
        self.worlds.setRowStretch(2, 1)
        self.worlds.setColumnStretch(0, 1)
        self.challenge = ChallengeBar(session)
        above = self.briefing, self.challenge, self.notice, self._stage_bar
        layout = column(*above, self.worlds, spacing=2)
        layout.setStretchFactor(self.worlds, 1)
        self.setLayout(layout)

        self._progress_text, self._progress_bar = (
            label(wrap=True),
            progress_bar("Progress"),
        )
        self._progress = QFrame(self)
        self._picture, self._blurb = QLabel(), label(role="muted", wrap=True)
        for part in (self._picture, self._blurb):
            part.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._illustration = holding(column(self._picture, self._blurb))
        self._illustration.hide()
        work = row(
            column(self._progress_text, self._progress_bar), button("Cancel", session.cancel)
        )
        self._progress.setLayout(column(self._illustration, work, margin=12, spacing=12))
        set_role(self._progress, "card")
        self._progress.hide()
        self._progress_delay = QTimer(self, singleShot=True, interval=PROGRESS_DELAY_MILLISECONDS)
        self._progress_delay.timeout.connect(self._show_progress)

        session.pace_changed.connect(self._on_pace_changed)
        session.frame_changed.connect(self._show_ending)
        session.announced.connect(self._announce)
        session.error_reported.connect(self.show_error)
        session.edited.connect(self._drop_error)
        session.working.connect(self._working)

    def show_scene(self, scene: WorldScene) -> None:
        self._stages, self._ending = scene.stages, None
        self._introduction = scene.introduction
        self.notice.hide()
        self.show_briefing()
        if self._session.origin.briefing.handout:  # the lesson's panel has the text
            self.briefing.hide()
        self.show_clip(None)
        self.canvas.show_scene(scene)
        if self._session.frame.challenge:  # a plan needs the whole map
            self.canvas.fit()

    def cover(self, part: QWidget, is_covered: bool) -> None:
        """Show a part in the place of the canvas, or the canvas again."""
        if self.worlds.indexOf(part) < 0:
            self.worlds.addWidget(part, 2, 0)
        part.setVisible(is_covered)
        self.canvas.setVisible(not is_covered)

    def show_briefing(self) -> None:
        self.briefing.tell(flowed(self._session.origin.briefing.text) or self._introduction)

    def show_clip(self, clip: Clip | None) -> None:
        colours = theme.current()
        highlighted, plain = f"color: {colours.accent}; font-weight: 700", f"color: {colours.muted}"
        now = clip.stage if clip else ""
        names = (
            f"<span style='{highlighted if stage == now else plain}'>{html.escape(stage)}</span>"
            for stage in self._stages
        )
        self._steps.setText(f"<span style='{plain}'> › </span>".join(names))
        self._animating = clip is not None
        idle = "" if self._session.speed.tempo else HOW_TO_SEE_STAGES
        self._caption.setText(clip.caption if clip else idle)
        set_role(self._caption, "" if clip else "muted")
        self._stage_bar.setVisible(bool(self._stages))

    def show_error(self, text: str) -> None:
        self._error = text
        self.notice.tell(text, "trouble")

    def _drop_error(self) -> None:
        if self.notice.text.text() == self._error:
            self.notice.hide()

    def illustrate_progress(self, world: InstalledWorld | None) -> None:
        """Show a picture of a world above the progress bar, until the job ends."""
        if world:
            self._picture.setPixmap(QPixmap(world.picture))
            self._blurb.setText(world.blurb)
        self._illustration.setVisible(world is not None)
        self._place_progress()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_progress()

    def _announce(self, event: Event) -> None:
        if event.kind in (WON, LOST):  # the challenge's own bar tells of these
            return
        self.notice.tell(event.text)
        self._announced = event.text, self._session.frame.revision
        if event.individual:
            self._session.selection.select(event.individual)
        if event.at:
            self._session.look_requested.emit(*event.at)
        if self.canvas.shown:
            self.canvas.shown.announce(event)

    def _show_ending(self, frame: Frame) -> None:
        text, revision = self._announced
        if frame.revision != revision and text:  # an edit or a rewind may have made it untrue
            self._announced = "", 0
            if self.notice.text.text() == text != frame.ending:
                self.notice.hide()
        if frame.ending != self._ending:
            if frame.ending or self.notice.text.text() == self._ending:
                self.notice.tell(frame.ending or "")
            self._ending = frame.ending

    def _on_pace_changed(self) -> None:
        session = self._session
        if session.playing and not self._was_playing:
            self.notice.hide()
        self._was_playing = session.playing
        if not self._animating:
            self.show_clip(None)

    def _working(self, text: str, share: float) -> None:
        self._illustration.hide()
        if not text:
            self._progress_delay.stop()
            self._progress.hide()
            return
        self._progress_text.setText(text)
        self._progress_bar.setRange(0, 0 if share < 0 else 100)
        self._progress_bar.setValue(round(100 * share))
        if self._progress.isHidden() and not self._progress_delay.isActive():
            self._progress_delay.start()
        self._place_progress()

    def _show_progress(self) -> None:
        self._progress.show()
        self._place_progress()

    def _place_progress(self) -> None:
        width = min(PROGRESS_WIDTH, self.width() - 24)
        self._progress.resize(width, self._progress.heightForWidth(width))
        self._progress.move(self.rect().center() - self._progress.rect().center())
        self._progress.raise_()
