"""The scene's layout, and its basic items: groups, buttons and sheets."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsItem

from ...common import theme
from ...view.painting import CENTRE, PARAGRAPH, SMOOTH, START, draw_box, draw_text, grown
from ...view.scene import Drag, Draggable

WHOLE = QRectF(0, 0, 860, 444)
LEFT_SIDE, RIGHT_SIDE = QRectF(8, 6, 244, 400), QRectF(608, 6, 244, 400)
MIDDLE = QRectF(260, 0, 340, 444)
GRID = QRectF(290, 42, 280, 280)
FOOT_TOP, BUTTON_HEIGHT = 412, 26
GAP = 6  # between the parts of a row


class SceneItem(QGraphicsItem):
    """An item drawn in scene coordinates. Its picture is cached until `update`."""

    def __init__(self, parent: QGraphicsItem | None, area: QRectF) -> None:
        super().__init__(parent)
        self.area = area
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)

    def boundingRect(self) -> QRectF:
        return grown(self.area, 3)

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setRenderHints(SMOOTH)
        self.draw(painter)

    def draw(self, painter: QPainter) -> None:
        pass

    def press(self, at: QPointF) -> Drag | Draggable | None:
        return None

    def hover(self, at: QPointF | None) -> str:
        return ""


class ItemSet(SceneItem):
    """Items that are shown and hidden together."""

    def __init__(self) -> None:
        super().__init__(None, QRectF())
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemHasNoContents)


class CallbackDrag(Drag):
    """Calls `do` where the mouse is pressed, and wherever it is dragged."""

    def __init__(self, do: Callable[[QPointF], object], at: QPointF) -> None:
        self._do = do
        do(at)

    def move(self, at: QPointF) -> None:
        self._do(at)


class Click(Drag):
    """Calls `do` if the mouse is released inside `area`."""

    def __init__(self, area: QRectF, do: Callable[[], object]) -> None:
        self._area, self._do = area, do

    def release(self, at: QPointF) -> None:
        if self._area.contains(at):
            self._do()


class Button(SceneItem):
    def __init__(
        self,
        parent: QGraphicsItem,
        area: QRectF,
        text: str,
        do: Callable[[], object],
        *,
        help: str,
        icon: str = "",
    ) -> None:
        super().__init__(parent, area)
        self.text, self.help, self._do, self._icon = text, help, do, icon
        self._pointed = self._primary = False

    def set_text(self, text: str, primary: bool) -> None:
        if (text, primary) != (self.text, self._primary):
            self.text, self._primary = text, primary
            self.update()

    def draw(self, painter: QPainter) -> None:
        colours = theme.current()
        ink = colours.on_accent if self._primary else colours.text
        fill = colours.accent if self._primary else colours.surface
        draw_box(painter, self.area, 6, fill, colours.accent if self._pointed else colours.line)
        painter.setFont(theme.font(12))
        width = painter.fontMetrics().horizontalAdvance(self.text)
        icon = 0 if not self._icon else 20 if self.text else 16
        content = QRectF(0, 0, width + icon, 16)
        content.moveCenter(self.area.center())
        if self._icon:
            picture = theme.icon(self._icon, ink).pixmap(48, 48)
            painter.drawPixmap(
                content.adjusted(0, 0, 16 - width - icon, 0), picture, picture.rect()
            )
        draw_text(painter, content.adjusted(icon - 4, 0, 4, 0), self.text, 12, ink, CENTRE)

    def press(self, at: QPointF) -> Drag:
        return Click(self.area, self._do)

    def hover(self, at: QPointF | None) -> str:
        if self._pointed != (at is not None):
            self._pointed = at is not None
            self.update()
        return self.help


def split_row(row: QRectF, count: int) -> list[QRectF]:
    """A row cut into equal parts."""
    width = (row.width() + GAP) / count
    return [QRectF(row.x() + i * width, row.y(), width - GAP, row.height()) for i in range(count)]


def foot(side: QRectF) -> QRectF:
    """Room for buttons below a side."""
    return QRectF(side.x(), FOOT_TOP, side.width(), BUTTON_HEIGHT)


def band(side: QRectF, top: float, height: float) -> QRectF:
    """A horizontal strip of a sheet, inside its margins."""
    return QRectF(side.x() + 10, side.y() + top, side.width() - 20, height)


def paint_sheet(painter: QPainter, side: QRectF, title: str, text: str, colour: str = "") -> None:
    """Draw a sheet with a title and two lines of text."""
    colours = theme.current()
    draw_box(painter, side, 8, colours.surface, colours.line)
    draw_text(painter, band(side, 6, 22), title, 14, colours.text, START, bold=True)
    draw_text(painter, band(side, 29, 34), text, 12, colour or colours.muted, PARAGRAPH)
