"""The palette: every kind of thing, to drag onto the field, to add, to remove or to paint with."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap, QShowEvent
from PySide6.QtWidgets import QButtonGroup, QCheckBox, QSizePolicy, QWidget

from sandbox.worlds.biots.editing.edits import Clear, Strew
from sandbox.worlds.biots.model.kinds import KINDS, PLURALS, ROCK, SPECIES, SPRING
from sandbox.worlds.biots.observe.view import View

from ...common import sprites, theme
from ...common.drag_data import DragButton, DragData
from ...common.widgets import STRETCH, button, column, label, row, tip
from ...session.session import Session
from ...view.painting import draw_text
from ...view.palette_widgets import brush_slider, button_grid
from .sprite_table import sprite_of
from .tool_state import ToolState

COLUMNS = 5
BUTTON_ORDER = (
    *(*SPECIES, "egg"),
    *("apple tree", "cherry tree", "pine", "dead wood", "rock"),
    *("apple", "cherry", "cone", "fungus", "meat"),
)
PICTURE, COUNT_HEIGHT = 34, 11
LEAST_RADIUS, MOST_RADIUS = 10, 400


class KindButton(DragButton):
    """A kind's picture and count. Click to choose it, or drag to add one to the field."""

    def __init__(self, kind: int, world: str) -> None:
        self._sprite = sprite_of(kind, season=SPRING)
        drag_data = DragData(world, kind=KINDS[kind])
        super().__init__(drag_data, lambda: self._picture(round(self._sprite.side)))
        self.count = 0
        self.setCheckable(True)
        self.setAccessibleName(KINDS[kind])
        self.setToolTip(tip(f"{KINDS[kind].capitalize()}: drag one onto the field"))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(PICTURE + 4, PICTURE + COUNT_HEIGHT + 3)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def show_count(self, count: int) -> None:
        if count != self.count:
            self.count = count
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.drawPixmap((self.width() - PICTURE) // 2, 1, self._picture(PICTURE))
            text = f"{self.count // 1000}k" if self.count >= 10_000 else f"{self.count or '–'}"
            box = QRectF(0, PICTURE, self.width(), COUNT_HEIGHT + 1)
            draw_text(painter, box, text, 10, theme.current().muted)

    def _picture(self, side: int) -> QPixmap:
        return sprites.portrait(self._sprite, side, self.devicePixelRatioF())


class Palette(QWidget):
    def __init__(
        self,
        session: Session,
        tool_state: ToolState,
        add: Callable[[int], object],
        ready_mades: QWidget,
    ) -> None:
        super().__init__()
        self._session, self._tool_state = session, tool_state
        self.buttons = [KindButton(kind, session.world.name) for kind in range(len(KINDS))]
        self._title = label(role="heading")
        self.one = button("+1", partial(add, 1), help="Add one, in the part that is in view")
        self.five = button("+5", partial(add, 5), help="Add five, in the part that is in view")
        self.clear = button("Remove all", self._clear, help="Remove all of this kind")
        self.strew = button(
            "Scatter the rocks",
            lambda: session.edit(Strew("rock")),
            help="Move every rock to a random place, which breaks up walls and traps",
        )
        self.one.setAccessibleName("Add one")
        self.five.setAccessibleName("Add five")
        only = self._switch(
            "only_kind",
            "Erase and select only these",
            "The eraser and Select many ignore all other kinds",
        )
        lasting = self._switch(
            "permanent_rocks",
            "New rocks are permanent",
            "Rocks and walls that you add never crumble, and cannot be pushed",
        )
        group = QButtonGroup(self)
        for name in BUTTON_ORDER:
            group.addButton(self.buttons[KINDS.index(name)], KINDS.index(name))
        group.idToggled.connect(self._choose)
        set_radius = partial(setattr, tool_state, "radius")
        size = brush_slider(LEAST_RADIUS, MOST_RADIUS, tool_state.radius, set_radius)
        size.setToolTip(tip("The radius of the brush and the eraser"))
        self.setLayout(
            column(
                button_grid(group.buttons(), COLUMNS),
                self._title,
                row(self.one, self.five, self.clear, spacing=4),
                self.strew,
                row(label("Brush size"), size),
                only,
                lasting,
                label("Drag any of these onto the field.", "muted", wrap=True),
                ready_mades,
                STRETCH,
                margin=6,
            )
        )
        self.buttons[tool_state.kind].setChecked(True)
        session.frame_changed.connect(self._show_counts)

    def showEvent(self, event: QShowEvent) -> None:
        self._show_counts()

    def _switch(self, name: str, text: str, help: str) -> QCheckBox:
        switch = QCheckBox(text)
        switch.setChecked(getattr(self._tool_state, name))
        switch.setToolTip(tip(help))
        switch.toggled.connect(partial(setattr, self._tool_state, name))
        return switch

    def _choose(self, kind: int, chosen: bool) -> None:
        if chosen:
            self._tool_state.kind = kind
            self._title.setText(PLURALS[KINDS[kind]].capitalize())
            self.clear.setEnabled(self.buttons[kind].count > 0)

    def _clear(self) -> None:
        self._session.edit(Clear(KINDS[self._tool_state.kind]))

    def _show_counts(self) -> None:
        if self.isVisible() and isinstance(view := self._session.frame.view, View):
            counts = np.bincount(view.things.kind, minlength=len(KINDS)).tolist()
            for each, count in zip(self.buttons, counts, strict=True):
                each.show_count(count)
            self.clear.setEnabled(counts[self._tool_state.kind] > 0)
            self.strew.setEnabled(counts[ROCK] > 0)
