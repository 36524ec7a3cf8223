"""The view of the compared future's world. It has the camera of the main canvas."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QInputEvent, QResizeEvent

from ..session.other_session import ONLY_SHOWN, OtherSession
from .canvas import Canvas


class OtherCanvas(Canvas):
    """Shows tooltips as the main canvas does, and hands it each pan and zoom."""

    def __init__(self, session: OtherSession, main: Canvas) -> None:
        self._main = main
        super().__init__(session)
        self.setAccessibleName("The other future's world")
        self.setAcceptDrops(False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        main.moved.connect(self.match_main)

    def match_main(self) -> None:
        self.match(self._main)

    def pan(self, pixels: QPointF) -> None:
        self._main.pan(pixels)

    def zoom_by(self, factor: float, pixel: QPointF | None = None) -> None:
        self._main.zoom_by(factor, pixel)

    def look_at(self, place: QPointF) -> None:
        self._main.look_at(place)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.match_main()

    def _press(self, event: QInputEvent, pixel: QPointF, *, grab: bool = True) -> None:
        super()._press(event, pixel, grab=False)

    def _release(self, pixel: QPointF) -> None:
        if not self._panned:
            self._session.show_status(ONLY_SHOWN)
        super()._release(pixel)
