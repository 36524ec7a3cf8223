"""A picture of the world that explains itself: its title, its date and a key lie under it."""

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QImage, QPainter

from sandbox.catalog import LISTINGS
from sandbox.util.text import counted

from ..common import theme
from ..session.frame import Frame
from ..view.field.selection import INK
from ..view.offscreen import picture_of
from ..view.painting import SMOOTH
from ..view.scene import KeyEntry, WorldScene

MARGIN, GAP, LINE = 24, 10, 48  # in px
TITLE_FONT, KEY_FONT = 26, 20
LEAST_WIDTH = 1_200  # so that a narrow picture has room for its title and date
MOST_ENTRIES = 48
MUTED = "#5F6670"


def date_of(scene: WorldScene, frame: Frame) -> str:
    """Say which moment a frame shows, and what the world then holds."""
    step = f"{scene.session.world.step_name.capitalize()} {frame.step:,}"
    return " · ".join(filter(None, (step, scene.headline(frame), scene.status(frame))))


def captioned_picture(scene: WorldScene, area: QRectF | None = None) -> QImage:
    """Draw `area`, or the whole scene. If a canvas shows the scene, call `scene.look` after."""
    picture = picture_of(scene, area=area)
    entries, session = _shortened(scene.key(LINE - 4)), scene.session
    width = max(picture.width(), LEAST_WIDTH)
    widest = max(map(_width_of, entries), default=1)
    columns = max(1, (width - 2 * MARGIN) // widest)
    lines = 2 + -(-len(entries) // columns)
    image = QImage(QSize(width, picture.height() + lines * LINE + MARGIN), picture.format())
    image.fill(Qt.GlobalColor.white)
    names = dict.fromkeys([LISTINGS[session.world.name].title, session.origin.briefing.title])
    title = f"{': '.join(filter(None, names))}, seed {session.frame.seed}"
    line = QRect(MARGIN, picture.height() + MARGIN // 2, width - 2 * MARGIN, LINE)
    with QPainter(image) as painter:
        painter.setRenderHints(SMOOTH)
        painter.drawImage(QPoint((width - picture.width()) // 2, 0), picture)
        painter.setFont(theme.font(TITLE_FONT, bold=True))
        _write(painter, line, title, INK)
        painter.setFont(theme.font(KEY_FONT))
        _write(painter, line.translated(0, LINE - GAP), date_of(scene, session.frame), INK)
        line.setWidth(line.width() // columns)
        for at, entry in enumerate(entries):
            down, across = divmod(at, columns)
            _draw_entry(painter, line.translated(across * line.width(), (2 + down) * LINE), entry)
    return image


def _shortened(entries: list[KeyEntry]) -> list[KeyEntry]:
    """Put the counted entries that have no room on one line."""
    counts = [each for each in entries if each.alive is not None]
    if len(counts) <= MOST_ENTRIES:
        return entries
    rest = counts[MOST_ENTRIES - 1 :]
    others = KeyEntry((), counted(len(rest), "other"), sum(each.alive or 0 for each in rest))
    return [*counts[: MOST_ENTRIES - 1], others, *(it for it in entries if it.alive is None)]


def _count_of(entry: KeyEntry) -> str:
    return "" if entry.alive is None else f"  {entry.alive:,}"


def _width_of(entry: KeyEntry) -> int:
    words = QFontMetrics(theme.font(KEY_FONT)).horizontalAdvance(entry.name + _count_of(entry))
    return sum(each.width() for each in entry.pictures) + GAP + words + MARGIN


def _draw_entry(painter: QPainter, place: QRect, entry: KeyEntry) -> None:
    for picture in entry.pictures:
        painter.drawImage(place.left(), place.center().y() - picture.height() // 2, picture)
        place.setLeft(place.left() + picture.width())
    place.setLeft(place.left() + GAP)
    _write(painter, place, entry.name, INK)
    place.setLeft(place.left() + painter.fontMetrics().horizontalAdvance(entry.name))
    _write(painter, place, _count_of(entry), QColor(MUTED))


def _write(painter: QPainter, place: QRect, text: str, colour: QColor) -> None:
    painter.setPen(colour)
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, place.width())
    painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, shown)
