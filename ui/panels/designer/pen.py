"""The test pen: a small world of its own, which begins again whenever the design changes."""

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QHideEvent, QMouseEvent, QPainter, QTransform
from PySide6.QtWidgets import QGraphicsView

from sandbox.analysis.contests.pen import PenReport, pen_origin, pen_report
from sandbox.engine.origin import AnyOrigin
from sandbox.engine.timeline import Timeline
from sandbox.kit.ecosystem.rules import RuleGenome
from sandbox.storage.document import Document

from ...common.widgets import label, tip
from ...session.live_query import LiveQuery
from ...session.session import Session
from ...session.speed import Speed
from ...view.frame_clock import FrameClock
from ...view.scene import WorldScene, scene_for
from ..context import PanelContext

SPEED = Speed(60)
ZOOM = 0.7
LAST_STEP = 10_000
SETTLE_MILLISECONDS = 300  # without a change, before it begins again
HELP = (
    "A small test world with no mutation, and with prey if needed. It has this world's other "
    "settings and, where the map has climates, this place's. Click to begin again."
)


class Pen(QGraphicsView):
    """A view of the test world. It follows one of the design's line, and runs only while seen."""

    def __init__(self, context: PanelContext) -> None:
        super().__init__()
        self._context = context
        self._genome: RuleGenome | None = None
        self._begun = False
        self._scene: WorldScene | None = None
        self.session: Session | None = None
        self.report: PenReport | None = None
        self.tally = label(role="muted", wrap=True)
        self.setAccessibleName("Test pen")
        self.setToolTip(tip(HELP))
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

    def try_out(self, genome: RuleGenome | None) -> None:
        if genome != self._genome:
            self._genome, self._begun = genome, False
            self._timer.start()

    def end(self) -> None:
        self._begun, self.report = False, None
        self.tally.clear()
        if session := self.session:
            self.session = self._scene = None
            session.close()
            self.setScene(None)
            session.deleteLater()

    def hideEvent(self, event: QHideEvent) -> None:
        self.end()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._begun = False

    def _run_if_visible(self) -> None:
        genome, at = self._genome, self._context.middle()
        is_hidden = self.viewport().visibleRegion().isEmpty() or self.window().isMinimized()
        if genome is None or is_hidden:
            self.end()
        elif not self._begun:
            self._begun = True
            self._context.session.ask(
                lambda run: pen_origin(run.simulation, genome, at), self._begin
            )

    def _begin(self, origin: AnyOrigin) -> None:
        if self._begun:
            self.session = self.session or self._new_session()
            self.session.open(lambda: Document(Timeline.begin(origin)))

    def _new_session(self) -> Session:
        session = Session(self)
        clock = FrameClock(session)
        clock.ticked.connect(self._follow)
        LiveQuery(session, self.viewport(), pen_report, self._show_report).setParent(session)
        session.opened.connect(lambda: self._show(session, clock))
        session.error_reported.connect(self.tally.setText)
        session.fault_raised.connect(self._context.session.fault_raised)
        session.start()
        return session

    def _show(self, session: Session, clock: FrameClock) -> None:
        old, self._scene, self.report = self._scene, scene_for(session), None
        self._scene.setParent(session)
        clock.show_scene(self._scene)
        self.setScene(self._scene)
        if old:
            old.deleteLater()
        session.set_speed(SPEED)
        session.play()

    def _show_report(self, report: PenReport) -> None:
        self.report = report
        self.tally.setText(report.text)
        if session := self.session:
            if session.selection.id not in report.members:
                session.selection.select(max(report.members, default=None))
            if not report.members or report.step >= LAST_STEP:
                session.pause()

    def _follow(self) -> None:
        if (scene := self._scene) and self.session:
            id = self.session.selection.id
            if id and (place := scene.position_of(id)) is not None:
                self.centerOn(place)
            seen = self.viewportTransform().inverted()[0].mapRect(QRectF(self.viewport().rect()))
            scene.look(seen, ZOOM, self.devicePixelRatioF())
