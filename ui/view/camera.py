"""The camera over a scene: fit, zoom, pan and follow."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from time import perf_counter
from typing import Annotated

import msgspec
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QNativeGestureEvent, QPaintEvent, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QFrame, QGraphicsView

from sandbox.util.threads import reserving_core

from ..session.window_state import Saved
from .minimap import Minimap
from .painting import SMOOTH
from .scene import WorldScene

MAX_FIELD_ZOOM = 6
MAX_BOARD_ZOOM = 200  # times the fitted size, since a board may be a map of millions of cells
ZOOM_PER_NOTCH = 1.2
NOTCH = 120
MARGIN = 8
SETTLE_MILLISECONDS = 500  # after a pan or a zoom, until the run may use every core again


class Viewpoint(msgspec.Struct, frozen=True):
    """The centre of the view and its zoom. With no zoom, the whole world is in view."""

    x: float
    y: float
    zoom: Annotated[float, msgspec.Meta(gt=0)] | None = None


class Camera(QGraphicsView):
    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._home: QRectF | None = None
        self.shown: WorldScene | None = None
        self._fitted = True
        self._at_home = False  # a resize shows the scene's `home` again, until the user pans
        self._reserved = reserved = ExitStack()
        self._settling = QTimer(self, singleShot=True, interval=SETTLE_MILLISECONDS)
        self._settling.timeout.connect(reserved.close)
        self.destroyed.connect(lambda: reserved.close())
        self._minimap = Minimap(self)
        self._minimap.pointed.connect(self.look_at)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setResizeAnchor(QGraphicsView.ViewportAnchor.AnchorViewCenter)
        self.setRenderHints(SMOOTH)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.BoundingRectViewportUpdate)

    def show_scene(self, scene: WorldScene) -> None:
        self._home = None
        self.shown = scene
        self.setScene(scene)
        scene.sceneRectChanged.connect(self._refit)
        self._fitted, self._at_home = not scene.is_field, scene.is_field
        self._refit()

    def drop_scene(self) -> None:
        self.shown = None
        self._minimap.hide()
        self.setScene(None)

    def saved(self) -> list[Saved]:
        return [Saved("camera", Viewpoint, self._viewpoint, self.set_viewpoint)]

    @property
    def zoom(self) -> float:
        return self.transform().m11()

    @property
    def visible(self) -> QRectF:
        return self.viewportTransform().inverted()[0].mapRect(QRectF(self.viewport().rect()))

    def place(self, pixel: QPointF) -> QPointF:
        return self.viewportTransform().inverted()[0].map(pixel)

    def fit(self) -> None:
        self._fitted, self._at_home = True, False
        self._refit()

    def zoom_by(self, factor: float, pixel: QPointF | None = None) -> None:
        """Zoom, keeping what is at `pixel` (by default the middle) where it is."""
        if self.shown is None:
            return
        pixel = QRectF(self.viewport().rect()).center() if pixel is None else pixel
        anchor, fitted = self.place(pixel), self._scale_for(self.shown.sceneRect())
        zoom = min(max(self.zoom * factor, min(fitted, self.zoom)), self._max_zoom(self.shown))
        self._fitted = zoom <= fitted
        self.setTransform(QTransform.fromScale(zoom, zoom))
        self.pan(pixel - self.viewportTransform().map(anchor))

    def pan(self, pixels: QPointF) -> None:
        if not self._settling.isActive():  # drawing a moving view takes a core
            self._reserved.enter_context(reserving_core())
        self._settling.start()
        self._at_home = False
        across, down = self.horizontalScrollBar(), self.verticalScrollBar()
        across.setValue(across.value() - round(pixels.x()))
        down.setValue(down.value() - round(pixels.y()))
        self._moved()

    def look_at(self, place: QPointF) -> None:
        self._at_home = False
        self.centerOn(place)

    def match(self, other: "Camera") -> None:
        """Show what another camera shows, or the whole scene if that one does."""
        self._fitted, self._at_home = other._fitted, False
        if not self._fitted:
            self.setTransform(other.transform())
            self.horizontalScrollBar().setValue(other.horizontalScrollBar().value())
            self.verticalScrollBar().setValue(other.verticalScrollBar().value())
        self._refit()

    @contextmanager
    def held_still(self) -> Iterator[None]:
        """Keep the field in its place on the screen while the canvas is resized."""
        if self._fitted or not self.isVisible():
            yield
            return
        anchor, pixel = self.place(QPointF()), self.mapToGlobal(QPointF())
        self._at_home = False
        yield
        self.pan(self.mapFromGlobal(pixel) - self.viewportTransform().map(anchor))

    def wheelEvent(self, event: QWheelEvent) -> None:
        two_fingers = event.phase() != Qt.ScrollPhase.NoScrollPhase
        if two_fingers and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.pan(QPointF(event.pixelDelta()))
        else:
            self.zoom_by(ZOOM_PER_NOTCH ** (event.angleDelta().y() / NOTCH), event.position())

    def viewportEvent(self, event: QEvent) -> bool:
        pinch = Qt.NativeGestureType.ZoomNativeGesture
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == pinch:
            self.zoom_by(1 + event.value(), event.position())
            return True
        return super().viewportEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        began = perf_counter()
        super().paintEvent(event)
        if self.shown:
            self.shown.paint_seconds = perf_counter() - began

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._refit()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self._moved()

    def _viewpoint(self) -> Viewpoint | None:
        if self._at_home:
            return None
        middle = self.visible.center()
        return Viewpoint(middle.x(), middle.y(), None if self._fitted else self.zoom)

    def set_viewpoint(self, viewpoint: Viewpoint) -> None:
        if self.shown is None or viewpoint.zoom is None:
            self.fit()
            return
        area = self.shown.sceneRect()
        zoom = min(max(viewpoint.zoom, self._scale_for(area)), self._max_zoom(self.shown))
        x = min(max(viewpoint.x, area.left()), area.right())
        y = min(max(viewpoint.y, area.top()), area.bottom())
        self._fitted = False
        self.setTransform(QTransform.fromScale(zoom, zoom))
        self.look_at(QPointF(x, y))
        self._moved()

    def _max_zoom(self, scene: WorldScene) -> float:
        fitted = self._scale_for(scene.sceneRect())
        return max(fitted, MAX_FIELD_ZOOM) if scene.is_field else fitted * MAX_BOARD_ZOOM

    def _scale_for(self, area: QRectF) -> float:
        size = self.viewport().size()
        return max(1e-4, min(size.width() / area.width(), size.height() / area.height()))

    def _refit(self) -> None:
        if self.shown and (self._fitted or self._at_home) and not self.shown.sceneRect().isEmpty():
            if self._home is None or not self.shown.is_field:
                self._home = self.shown.home()  # a field's is kept, or each resize would move it
            area = self.shown.sceneRect() if self._fitted else self._home
            zoom = self._scale_for(area)
            self.setTransform(QTransform.fromScale(zoom, zoom))
            self.centerOn(area.center())
        self._moved()

    def _moved(self) -> None:
        if self.shown:
            self.shown.look(self.visible, self.zoom, self.devicePixelRatioF())
            self._minimap.show_view(self.shown, self.visible)
            size = self.size() - self._minimap.size()
            self._minimap.move(size.width() - MARGIN, size.height() - MARGIN)
            self.moved.emit()
