"""The test pen: a copy of the world, in which the design is released again whenever it changes."""

from functools import partial
from math import dist
from threading import Event

from msgspec.structs import replace
from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QHideEvent, QMouseEvent, QPainter, QPixmap, QTransform
from PySide6.QtWidgets import QGraphicsView

from sandbox import SandboxError
from sandbox.analysis.contests.pen import TRIES, YEARS, Pen, Try, members_in
from sandbox.kit.ecosystem.capability import Ecosystem
from sandbox.kit.edits import Release
from sandbox.storage.document import Document

from ...common import theme
from ...common.widgets import holding, label, row, tip
from ...session.live_query import LiveQuery
from ...session.session import Session
from ...session.speed import Speed
from ...view.frame_clock import FrameClock
from ...view.scene import WorldScene, scene_for
from ..context import PanelContext
from ..widgets import sentence

RATE, MOST_WORK = 30, 100_000  # steps a second, and steps of all creatures together in a second
ZOOM, ICON = 0.7, 16
NEARBY = 150  # px; the place of release can move so far without a new test
SETTLE_MILLISECONDS = 300  # without a change, before it begins again
TESTING = "Trying it in a copy of this world…"
HELP = (
    f"The test pen releases the design in a copy of this world, among those who live there, "
    f"and follows it for {YEARS} years in each of {TRIES} tries. This is the first try. "
    "Click to begin again from the world as it is now."
)


class PenView(QGraphicsView):
    """Shows the first try, and gives the verdict of all in `tally`. It runs only while seen."""

    def __init__(self, context: PanelContext) -> None:
        super().__init__()
        self._context = context
        self._release: Release | None = None
        self._revision = -1  # of the world, when it was copied
        self._given_up: Event | None = None  # tells the tries under way to stop
        self._scene: WorldScene | None = None
        self.session: Session | None = None
        self.pen: Pen | None = None
        self.tries: list[Try] = []
        self._sign, self.verdict = label(), label(wrap=True)
        self._sign.setFixedWidth(ICON)
        self.tally = holding(row(self._sign, self.verdict, spacing=4, stretch=1))
        self.setAccessibleName("Test pen")
        for part in (self, self.tally):
            part.setToolTip(tip(HELP))
        self.setAcceptDrops(False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFrameShape(QGraphicsView.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
        )
        self.setTransform(QTransform.fromScale(ZOOM, ZOOM))
        # A dock behind another tab gets no hide event, so this looks for itself.
        self._timer = QTimer(self, interval=SETTLE_MILLISECONDS)
        self._timer.timeout.connect(self._run_if_visible)
        self._timer.start()
        context.session.leaving.connect(self.end)

    def try_out(self, release: Release | None) -> None:
        if not _are_alike(release, self._release):
            self._release = release
            self._give_up()
            self._timer.start()

    def end(self) -> None:
        self._give_up()
        self._close_session()

    def _close_session(self) -> None:
        if session := self.session:
            self.session = self._scene = None
            session.close()
            self.setScene(None)
            session.deleteLater()

    def hideEvent(self, event: QHideEvent) -> None:
        self.end()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._give_up()

    def _give_up(self) -> None:
        """Stop the tries, and take back their verdict."""
        if self._given_up:
            self._given_up.set()
        self._given_up, self.pen, self.tries = None, None, []
        self._say("")

    def _run_if_visible(self) -> None:
        release, world = self._release, self._context.session
        is_hidden = self.viewport().visibleRegion().isEmpty() or self.window().isMinimized()
        if release is None or is_hidden:
            self.end()
        elif self._given_up is None or self._revision != world.frame.revision:
            self._give_up()
            self._given_up = given_up = Event()
            self._revision = world.frame.revision
            self._say(TESTING)
            begin, refuse = (partial(each, given_up) for each in (self._begin, self._refuse))
            world.ask(lambda run: Pen.of(run, release), begin, refuse)

    def _refuse(self, given_up: Event, error: Exception) -> None:
        if not isinstance(error, SandboxError):
            self._context.session.report(error)
        elif not given_up.is_set():
            self._close_session()
            self._say(sentence(str(error)), "information-outline")

    def _begin(self, given_up: Event, pen: Pen) -> None:
        tries, world = pen.tries(lambda: not given_up.is_set()), self._context.session

        def make_next() -> None:
            world.background(lambda: next(tries, None), add, partial(self._refuse, given_up))

        def add(done: Try | None) -> None:
            if done and not given_up.is_set():
                self.tries.append(done)
                self._show_verdict(pen)
                make_next()

        if not given_up.is_set():
            self.pen, self.session = pen, self.session or self._new_session()
            self.session.open(lambda: Document(pen.begin()), failed=lambda _: None)
            make_next()

    def _show_verdict(self, pen: Pen) -> None:
        outlook, text = pen.verdict(self.tries)
        colours = theme.current()
        signs = {
            "good": ("check-circle", colours.good),
            "mixed": ("alert", colours.warn),
            "bad": ("close-circle", colours.bad),
        }
        self._say(text)
        if len(self.tries) == TRIES:
            self._sign.setPixmap(theme.icon(*signs[outlook]).pixmap(ICON))

    def _say(self, text: str, icon: str = "timer-sand") -> None:
        self.verdict.setText(text)
        self._sign.setPixmap(theme.icon(icon).pixmap(ICON) if text else QPixmap())

    def _new_session(self) -> Session:
        session = Session(self)
        clock = FrameClock(session)
        clock.ticked.connect(self._follow)
        LiveQuery(session, self.viewport(), members_in, self._select_member).setParent(session)
        session.opened.connect(lambda: self._show(session, clock))
        session.fault_raised.connect(self._context.session.fault_raised)
        session.start()
        return session

    def _show(self, session: Session, clock: FrameClock) -> None:
        old, self._scene = self._scene, scene_for(session)
        self._scene.setParent(session)
        clock.show_scene(self._scene)
        self.setScene(self._scene)
        if old:
            old.deleteLater()
        assert isinstance(session.world, Ecosystem)
        living = max(session.frame.metrics[session.world.head_count], 1)
        session.set_speed(Speed(min(RATE, MOST_WORK / living)))
        if self.pen and (at := self.pen.release.at):
            self.centerOn(*at)
        session.play()

    def _select_member(self, members: frozenset[int] | None) -> None:
        if (session := self.session) and (pen := self.pen):
            if session.selection.id not in (members or ()):
                session.selection.select(max(members or (), default=None))
            if members is None or session.frame.step >= pen.simulation.step + pen.steps:
                session.pause()

    def _follow(self) -> None:
        if (scene := self._scene) and self.session:
            id = self.session.selection.id
            if id and (place := scene.position_of(id)) is not None:
                self.centerOn(place)
            seen = self.viewportTransform().inverted()[0].mapRect(QRectF(self.viewport().rect()))
            scene.look(seen, ZOOM, self.devicePixelRatioF())


def _are_alike(one: Release | None, other: Release | None) -> bool:
    """Whether two releases differ at most by a short way between their places."""
    if one and other and one.at and other.at:
        return replace(one, at=other.at) == other and dist(one.at, other.at) <= NEARBY
    return one == other
