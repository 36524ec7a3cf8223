"""The base classes for a world whose creatures move over a large field, like Biots and Islands."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, ClassVar, Generic

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRect, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QAction, QImage, QKeyEvent, QPainter, QPainterPath

from sandbox.analysis.genomes.appraising import suit
from sandbox.kit.edits import Edit, Place
from sandbox.kit.traits import Trait

from ...common.drag_data import DragData
from ...common.widgets import action
from ...session.frame import Frame
from ...session.session import Session
from ...session.speed import Speed
from ..releasing import release_group
from ..scene import COLOUR_BY, Choice, Drag, Draggable, WorldScene
from .colour_scale import ColourKey, ColourScale, draw_keys
from .group_selection import BoxSelector
from .motion import Motion, V
from .selection import draw_outlines

WELL_IN_VIEW = 0.6  # of the view's width and height, about its middle
SEARCH_CELLS = 4  # across and down a part, in the search for the busiest


class FieldRenderer(ABC, Generic[V]):
    """Makes pictures of any part of the field."""

    motion: Motion[V]
    gene = ""  # that creatures are coloured by, in place of their species
    gene_range: tuple[int, int] | None = None  # that a lesson wants the colours to span
    in_lesson = False

    @property
    def view(self) -> V:
        return self.motion.view

    @abstractmethod
    def picture(
        self, corner: QPointF, size: QSize, zoom: float, ratio: float, *, exact: bool
    ) -> QImage:
        """Draw `size` device pixels of the field, starting at `corner`.

        Unless `exact`, a rougher picture may stand in for what there is no time to paint.
        """

    @abstractmethod
    def minimap(self, size: QSize) -> QImage:
        """Draw the whole field in `size` device pixels."""

    @abstractmethod
    def gene_scale(self) -> ColourScale | None:
        """The colours for the values of `gene`, or None if no gene is chosen."""


class FieldScene(WorldScene):
    """Handles the gliding, selecting, dropping and colouring that all fields have."""

    is_field = True
    recoloured = Signal()  # another gene, or none, now colours the individuals
    opening_speed = Speed(10)
    traits: Iterable[Trait]  # that creatures can be coloured by
    least_zoom: ClassVar[float]  # from further off, nothing glides or can be picked up
    move_edit: Callable[[int, Place], Edit]  # makes the edit that moves an id to a place

    def __init__(self, session: Session, renderer: FieldRenderer[Any], field: QRectF) -> None:
        super().__init__(session)
        self.renderer = renderer
        renderer.in_lesson = session.origin.briefing.is_lesson
        self.box_selector = BoxSelector(self)
        self.setSceneRect(field)
        self._visible, self._zoom, self._ratio = field, 1.0, 1.0
        self._revision = session.frame.revision
        session.selection.changed.connect(self._show_selection)
        session.selection.highlight_changed.connect(self._show_selection)
        session.pace_changed.connect(self._settle_if_paused)
        self._show_selection()

    # Drawing

    def show_frame(self, frame: Frame) -> None:
        motion = self.renderer.motion
        if frame.revision != self._revision or not self.session.playing:
            self._jump(frame.view)
        elif frame.view.turn != motion.view.turn:
            rate = self.session.pace.rate if self._zoom > self.least_zoom else 0
            motion.glide(frame.view, self._visible, rate)
        self._revision = frame.revision
        self.update()

    def drawBackground(self, painter: QPainter, exposed: QRectF | QRect) -> None:
        super().drawBackground(painter, exposed)
        part, offscreen = QRectF(exposed) & self.sceneRect(), isinstance(painter.device(), QImage)
        if part.isEmpty():
            return
        _draw_unscaled(painter, part, partial(self.renderer.picture, exact=offscreen))
        outlines = self.box_selector.outline()
        self._draw_overlay(painter, part, outlines)
        draw_outlines(painter, outlines)
        draw_keys(painter, self._visible.bottomLeft(), self._scales())

    def look(self, visible: QRectF, scale: float, ratio: float) -> None:
        self._visible, self._zoom, self._ratio = visible, scale, ratio
        if self._has_key():
            self.update()  # a pan would carry the key along

    def minimap(self, size: QSize) -> QImage | None:
        return None if size.isEmpty() else self.renderer.minimap(size)

    def position_of(self, id: int) -> QPointF | None:
        return self.renderer.motion.position_of(id)

    def choices(self) -> dict[str, Choice]:
        meanings = {trait.name: trait.meaning for trait in self.traits}
        titles = {trait.name: trait.title for trait in self.traits}
        options = {"species": "Each has its colour"} | meanings
        return {COLOUR_BY: Choice(options, self.colour_by, titles)}

    def colour_by(self, gene: str) -> None:
        self.renderer.gene, self.renderer.gene_range = gene, self.colour_ranges.get(gene)
        self.update()
        self.recoloured.emit()

    def _switch(self, name: str, title: str, help: str) -> QAction:
        """Make a checkable action that sets the renderer's attribute of that name."""

        def flip() -> None:
            setattr(self.renderer, name, switch.isChecked())
            self.update()

        switch = action(self, title, flip, help=help, checked=getattr(self.renderer, name))
        return switch

    # The mouse and the keyboard

    def press(self, at: QPointF, modifiers: Qt.KeyboardModifier) -> Drag | Draggable | None:
        if modifiers & Qt.KeyboardModifier.ShiftModifier:
            return self.box_selector.press(at)
        return self._grab(at)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._deselect_group()
        else:
            super().keyPressEvent(event)

    def drop(self, drag_data: DragData, at: QPointF) -> None:
        place = self._place_of(at)
        if drag_data.id is not None:
            self.session.edit(self.move_edit(drag_data.id, place))
        elif drag_data.genome is not None:
            release = drag_data.name, drag_data.genome, drag_data.count, place
            then = self.select_first if drag_data.count == 1 else None
            release_group(self.session, *release, then, hue=drag_data.hue)

    def add_suited(self, genome: str, count: int, name: str) -> None:
        """Release copies as near the middle of the view as they can live, with genes to suit.

        If that place is out of view, or near its edge, the view goes there.
        """
        session, middle = self.session, self._visible.center()
        inner = QRectF(QPointF(), self._visible.size() * WELL_IN_VIEW)
        inner.moveCenter(middle)

        def release(suited: tuple[str, Place | None]) -> None:
            text, at = suited

            def show(ids: list[int]) -> None:
                self.select_first(ids)
                if at and not inner.contains(*at):
                    session.look_requested.emit(*at)

            release_group(session, name, text, count, at, show)

        session.ask(lambda run: suit(run.simulation, genome, (middle.x(), middle.y())), release)

    # What a world supplies or extends

    def _draw_overlay(self, painter: QPainter, part: QRectF, outlines: QPainterPath) -> None:
        """Draw over the renderer's picture. What is added to `outlines` is drawn afterwards."""
        raise NotImplementedError

    def _show_selection(self) -> None:
        """Tell the renderer who is selected and highlighted, and repaint."""
        raise NotImplementedError

    def _grab(self, at: QPointF) -> Drag | Draggable | None:
        """What a press without Shift takes hold of."""
        raise NotImplementedError

    def _jump(self, view: Any) -> None:
        """Show a view at once, with no gliding."""
        self.renderer.motion.jump(view)

    def _has_key(self) -> bool:
        return bool(self.renderer.gene)

    def _scales(self) -> list[ColourScale | ColourKey]:
        """The colours that get a key, from the bottom up."""
        return [scale] if (scale := self.renderer.gene_scale()) else []

    def _place_of(self, at: QPointF) -> Place:
        """The place where something that is dropped at this point lands."""
        return round(at.x()), round(at.y())

    def _deselect_group(self) -> None:
        self.session.selection.select_group(None)

    def _settle_if_paused(self) -> None:
        if not self.session.playing:
            self.show_frame(self.session.frame)


def busiest_part(
    field: QRectF, size: QSizeF, x: NDArray[Any], y: NDArray[Any], weights: NDArray[Any]
) -> QRectF:
    """Find the part of that size whose things weigh most, or the middle if none has weight.

    `weights` may have a row for each kind of thing. A few of each kind then beat many of one.
    """
    size = size.boundedTo(field.size())
    part = QRectF(QPointF(), size)
    part.moveCenter(field.center())
    if weights.any():
        cell, width, height = size / SEARCH_CELLS, field.width(), field.height()
        bins = round(width / cell.width()), round(height / cell.height())
        totals = np.zeros(np.subtract(bins, SEARCH_CELLS - 1))
        for kind in np.atleast_2d(weights):
            counts, xs, ys = np.histogram2d(x, y, bins, ((0, width), (0, height)), weights=kind)
            parts = np.lib.stride_tricks.sliding_window_view(counts, (SEARCH_CELLS, SEARCH_CELLS))
            totals += np.log1p(parts.sum(axis=(2, 3)))
        column, row = np.unravel_index(totals.argmax(), totals.shape)
        part.moveLeft(min(float(xs[column]), width - size.width()))
        part.moveTop(min(float(ys[row]), height - size.height()))
    return part


def _draw_unscaled(
    painter: QPainter, part: QRectF, render: Callable[[QPointF, QSize, float, float], QImage]
) -> None:
    """Copy a picture that is made on the device's own pixels, so that it is not resampled.

    `render` is given the field's place at the corner, the size in pixels, the zoom and the ratio.
    """
    to_screen, ratio = painter.worldTransform(), painter.device().devicePixelRatioF()
    box = to_screen.mapRect(part)
    pixels = QRectF(box.topLeft() * ratio, box.size() * ratio).toAlignedRect()
    origin = QPointF(pixels.topLeft()) / ratio
    picture = render(to_screen.inverted()[0].map(origin), pixels.size(), to_screen.m11(), ratio)
    picture.setDevicePixelRatio(ratio)
    painter.setWorldMatrixEnabled(False)
    painter.drawImage(origin, picture)
    painter.setWorldMatrixEnabled(True)
