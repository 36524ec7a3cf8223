"""The middle of the window: the canvas, with the stages of a step, notices and progress."""

import html

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QLabel, QProgressBar, QSizePolicy, QWidget

from sandbox.report import Event

from . import theme
from .canvas import Canvas
from .desk import Desk
from .frame import Frame
from .scene import Beat, WorldScene
from .widgets import action, button, column, flowed, holding, label, row, set_role, tool_button

NOTICE_WIDTH = 560
PATIENCE_MILLISECONDS = 250  # a shorter job shows no progress


class Notice(QFrame):
    """A few sentences with a button that closes them."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        close = tool_button(action(self, "Dismiss", self.hide, icon="close"))
        layout = row(self.text, column(close, None), margin=6)
        layout.setStretch(0, 1)
        layout.insertSpacing(0, 4)
        self.setLayout(layout)
        self.hide()

    def tell(self, text: str, role: str = "card") -> None:
        self.text.setText(text)
        set_role(self, role)
        self.setVisible(bool(text))


class Stage(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._stages: tuple[str, ...] = ()
        self._ending: str | None = None
        self._was_playing = False
        self.canvas = Canvas(desk)
        self.briefing = Notice()

        self._steps, self._caption = QLabel(), label()
        self._steps.setTextFormat(Qt.TextFormat.RichText)
        for line in (self._steps, self._caption):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
            line.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._acting = holding(column(self._steps, self._caption, margin=2, spacing=1))
        self._acting.hide()
        self.setLayout(column(self.briefing, self._acting, self.canvas, spacing=2))

        self.notice = Notice(self)
        self._work_text, self._work_bar = label(wrap=True), QProgressBar(textVisible=False)
        self._work = QFrame(self)
        self._work.setLayout(
            row(column(self._work_text, self._work_bar), button("Cancel", desk.cancel), margin=12)
        )
        set_role(self._work, "card")
        self._work.hide()
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MILLISECONDS)
        self._patience.timeout.connect(self._show_work)

        desk.paced.connect(self._repaced)
        desk.framed.connect(self._show_ending)
        desk.announced.connect(self._announce)
        desk.complained.connect(self.complain)
        desk.working.connect(self._working)

    def show_scene(self, scene: WorldScene) -> None:
        self._stages, self._ending = scene.stages, None
        self.notice.hide()
        self.show_briefing()
        self.show_beat(None)
        self.canvas.show_scene(scene)

    def show_briefing(self) -> None:
        self.briefing.tell(flowed(self._desk.origin.briefing.text))

    def show_beat(self, beat: Beat | None) -> None:
        colours = theme.current()
        lit, plain = f"color: {colours.accent}; font-weight: 700", f"color: {colours.muted}"
        now = beat.stage if beat else ""
        names = (
            f"<span style='{lit if stage == now else plain}'>{html.escape(stage)}</span>"
            for stage in self._stages
        )
        self._steps.setText(f"<span style='{plain}'> › </span>".join(names))
        self._caption.setText(beat.caption if beat else "")
        self._acting.setVisible(bool(self._stages and (beat or self._desk.speed.tempo)))

    def complain(self, text: str) -> None:
        self._tell(text)
        set_role(self.notice, "trouble")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_cards()

    def _tell(self, text: str) -> None:
        self.notice.tell(text)
        self._place_cards()

    def _announce(self, event: Event) -> None:
        self._tell(event.text)
        if event.individual:
            self._desk.select(event.individual)
        if event.at:
            self._desk.looking.emit(*event.at)
        if self.canvas.shown:
            self.canvas.shown.announce(event)

    def _show_ending(self, frame: Frame) -> None:
        if frame.ending != self._ending:
            if frame.ending or self.notice.text.text() == self._ending:
                self._tell(frame.ending or "")
            self._ending = frame.ending

    def _repaced(self) -> None:
        desk = self._desk
        if desk.playing and not self._was_playing:
            self.notice.hide()
        self._was_playing = desk.playing
        self._acting.setVisible(bool(self._stages and (self._caption.text() or desk.speed.tempo)))

    def _working(self, text: str, share: float) -> None:
        if not text:
            self._patience.stop()
            self._work.hide()
            return
        self._work_text.setText(text)
        self._work_bar.setRange(0, 0 if share < 0 else 100)
        self._work_bar.setValue(round(100 * share))
        if self._work.isHidden() and not self._patience.isActive():
            self._patience.start()

    def _show_work(self) -> None:
        self._work.show()
        self._place_cards()

    def _place_cards(self) -> None:
        width = min(NOTICE_WIDTH, self.width() - 24)
        for card in (self.notice, self._work):
            card.resize(width, card.heightForWidth(width))
            card.raise_()
        left = (self.width() - width) // 2
        self.notice.move(left, self.height() - self.notice.height() - 10)
        self._work.move(left, (self.height() - self._work.height()) // 2)
