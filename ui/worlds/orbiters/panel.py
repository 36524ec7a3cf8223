"""The Palette dock: the goal, the ready-made systems, and the last launch by hand."""

from functools import partial

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPainter
from PySide6.QtWidgets import QRadioButton, QSizePolicy, QToolButton, QWidget

from sandbox.kit.edits import Release, SetParams
from sandbox.worlds.orbiters.edits import NewWaves, SetSystem
from sandbox.worlds.orbiters.genome import write_genes
from sandbox.worlds.orbiters.presets import PRESETS, RANDOM, preset
from sandbox.worlds.orbiters.system import Body, System

from ...common import theme
from ...common.widgets import STRETCH, Part, button, column, label, painted, tip
from ...session.frame import Frame
from ...session.session import Session
from ...view.painting import draw_box
from ...view.palette_widgets import button_grid
from .colour_scheme import ColourScheme
from .flyers import Shot
from .sky import FIELD, paint_planet

SYSTEMS = {
    "classic": "Four bodies, among which long flights are rare.",
    "lone": "One body. Many launches orbit it for ever.",
    "binary": "Two unequal bodies.",
    "trio": "Three equal bodies.",
    "ring": "Seven small bodies in a ring.",
    "giant": "A giant and three moons. It hides the target from the gun.",
    "empty": "No bodies: build a system of your own.",
    RANDOM: "Four to six bodies, different each time.",
}
GOALS = {
    "endurance": "Fly as long as possible, from any place.",
    "artillery": "Hit the target from the gun.",
}
THUMBNAIL = QSize(44, 33)
COLUMNS = 3
ENTERED_SPREAD = 0.01  # of a Wave made from a launch by hand
HOW_TO_LAUNCH = "Choose the Launch tool, press on the field, and drag to aim."


def set_system(session: Session, name: str) -> None:
    session.edit(SetSystem(preset(name, np.random.default_rng())))


class Panel(QWidget):
    def __init__(self, session: Session, scheme: ColourScheme) -> None:
        super().__init__()
        self._session, self._scheme = session, scheme
        self._shot: Shot | None = None
        self.goals = {goal: self._goal_button(goal) for goal in GOALS}
        self.systems = {name: self._system_button(name) for name in SYSTEMS}
        self._result = label(HOW_TO_LAUNCH, "muted", wrap=True)
        self.enter = button(
            "Enter it as a Wave",
            self._enter,
            help="Put a narrow Wave with your aim in the place of the worst.",
        )
        self.enter.hide()
        renew = button(
            "New Waves",
            lambda: session.edit(NewWaves()),
            help="Replace every Wave with a random one.",
        )
        parts: tuple[Part, ...] = (
            label("Goal", "heading"),
            *self.goals.values(),
            label("System", "heading"),
            button_grid(self.systems.values(), COLUMNS, spacing=0),
            label("Drag a body to move it, or its rim to resize it.", "muted", wrap=True),
            renew,
            label("Your launch", "heading"),
            self._result,
            self.enter,
        )
        self.setLayout(column(*parts, STRETCH, margin=8, spacing=4))
        session.frame_changed.connect(self._show_frame)
        self._show_frame(session.frame)

    def show_shot(self, shot: Shot | None) -> None:
        self._shot = shot
        self._result.setText(f"It {shot.outcome}." if shot else HOW_TO_LAUNCH)
        self.enter.setVisible(shot is not None)

    def _show_frame(self, frame: Frame) -> None:
        self.goals[frame.params.goal].setChecked(True)

    def _set_goal(self, goal: str) -> None:
        if goal != self._session.frame.params.goal:
            self._show_frame(self._session.frame)  # in case the edit is declined
            self._session.edit(SetParams({"goal": goal}))

    def _enter(self) -> None:
        if self._shot:
            genome = write_genes((*self._shot.launch, ENTERED_SPREAD))
            self._session.edit(
                Release(genome), then=lambda ids: self._session.selection.select(ids[0])
            )

    def _goal_button(self, goal: str) -> QRadioButton:
        made = QRadioButton(goal.capitalize())
        made.setToolTip(tip(GOALS[goal]))
        made.clicked.connect(lambda: self._set_goal(goal))
        return made

    def _system_button(self, name: str) -> QToolButton:
        made = QToolButton()
        made.setText(name.capitalize())
        made.setToolTip(tip(SYSTEMS[name]))
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        made.setIconSize(THUMBNAIL)
        made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        if name == RANDOM:
            made.setIcon(theme.icon("dice-5-outline"))
        else:
            paint = partial(self._paint_system, PRESETS[name])
            made.setIcon(QIcon(painted(THUMBNAIL.toSizeF(), 2, paint)))
        made.clicked.connect(lambda: set_system(self._session, name))
        return made

    def _paint_system(self, system: System, painter: QPainter) -> None:
        scale = THUMBNAIL.width() / FIELD.width()
        painter.scale(scale, scale)
        draw_box(painter, FIELD, 60, self._scheme.well)
        for number, body in enumerate(system.bodies):
            paint_planet(painter, Body(body.x, body.y, body.radius * 1.5 + 25, body.gm), number)
