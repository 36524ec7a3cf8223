"""Draw over the field at screen size: labels, selection rings and tool outlines."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from sandbox.worlds.biots.model.kinds import SPECIES_COUNT
from sandbox.worlds.biots.observe.view import Things

from ...common import theme
from ...view.field.selection import PAPER, add_ring, draw_outlines
from ...view.painting import draw_box
from .renderer import BiotsRenderer
from .sprite_table import RADII

TAG = QColor(46, 36, 51, 190)
TAG_ZOOM, MOST_TAGS = 0.3, 400
TAG_HEIGHT = 14


class Tag(NamedTuple):
    title: str
    help: str
    text: Callable[[Things, int], str]


TAGS = (
    Tag("&Id", "Show each biot's id", lambda all, row: f"#{all.id[row]}"),
    Tag("&Energy", "Show each biot's energy", lambda all, row: f"{all.energy[row]:,}"),
    Tag(
        "&Age",
        "Show each biot's age and maximum age",
        lambda all, row: f"{all.age[row]}/{all.max_age[row]}",
    ),
)


def draw_overlay(
    painter: QPainter, renderer: BiotsRenderer, part: QRectF, tags: Sequence[Tag]
) -> None:
    to_screen, tool_state = painter.worldTransform(), renderer.tool_state
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    outlines = QPainterPath()
    rows = renderer.motion.rows_of(renderer.selected)
    poses = renderer.poses(rows)
    for kind, x, y in zip(renderer.view.things.kind[rows], poses.x, poses.y, strict=True):
        add_ring(outlines, QPointF(x, y), RADII[kind], to_screen.m11())
    if tool_state.pending_edit.brush is not None:
        outlines.addEllipse(tool_state.pending_edit.brush, tool_state.radius, tool_state.radius)
    if tool_state.pending_edit.box is not None:
        painter.fillRect(tool_state.pending_edit.box, theme.faded(PAPER, 0.2))
        outlines.addRect(tool_state.pending_edit.box)
    draw_outlines(painter, outlines)
    if tags and to_screen.m11() >= TAG_ZOOM:
        _draw_tags(painter, renderer, part, tags)
    painter.restore()


def _draw_tags(
    painter: QPainter, renderer: BiotsRenderer, part: QRectF, tags: Sequence[Tag]
) -> None:
    things, to_screen = renderer.view.things, painter.worldTransform()
    rows = renderer.motion.rows_in(part, 60 / to_screen.m11())
    rows = rows[things.kind[rows] < SPECIES_COUNT][:MOST_TAGS]
    poses = renderer.poses(rows)
    painter.setWorldMatrixEnabled(False)
    painter.setFont(theme.font(10, bold=True))
    metrics = painter.fontMetrics()
    for row, x, y in zip(rows, poses.x, poses.y, strict=True):
        text = " · ".join(tag.text(things, row) for tag in tags)
        foot, width = to_screen.map(QPointF(x, y - 19)), metrics.horizontalAdvance(text) + 8
        box = QRectF(round(foot.x() - width / 2), round(foot.y()) - TAG_HEIGHT, width, TAG_HEIGHT)
        draw_box(painter, box, 4, TAG)
        painter.setPen(PAPER)
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
