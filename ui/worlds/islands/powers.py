"""The powers: what each is called, how it is aimed, and how the window then shows it unfold."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainterPath

from sandbox import SandboxError
from sandbox.engine.challenge import why_forbidden
from sandbox.kit.edits import Edit, Place, Ramp
from sandbox.lessons.locks import check_unlocked
from sandbox.records.acts import AFTERMATH
from sandbox.worlds.islands.editing import gradual
from sandbox.worlds.islands.editing.edits import BOX_WIDTH, Castaways, Meteor, Volcano
from sandbox.worlds.islands.model.upheavals import (
    BLAST_RADIUS,
    CONE_RADIUS,
    CRATER_RADIUS,
    ERUPTION,
    WINTER,
)

from ...session.frame import Frame
from ...session.speed import Speed
from ...view.painting import around
from ...view.scene import Drag, Tool, WorldScene
from .sights import VEIL_TURNS

BRISK = Speed(300)  # at which a gradual power, a winter or a greening takes about ten seconds


class Power(NamedTuple):
    title: str
    icon: str
    colour: str
    help: str
    parameter: str = ""  # that it changes gradually, by the ramp that `change` makes
    change: gradual.Gradual | None = None


METEOR = Power(
    "Meteor",
    "meteor",
    "#E8702A",
    "Click where it is to fall. Its blast kills all nearby, and its dust brings a long winter",
)
VOLCANO = Power(
    "Volcano",
    "volcano",
    "#C2413B",
    "Click in the sea to raise an island of dark lava, which greens in time",
)
CASTAWAYS = Power(
    "Castaways", "sail-boat", "#9A6BC9", "Drag from some creatures to the place to carry them to"
)
DROUGHT = Power(
    "Drought",
    "cactus",
    "#C9A227",
    "Take away most of the rain. Forests die, and forage grows scarce and tough",
    "rain",
    gradual.drought,
)
RAINS = Power(
    "Rains", "weather-pouring", "#2BA58B", "Bring the usual rain back", "rain", gradual.rains
)
POWERS = (
    METEOR,
    VOLCANO,
    CASTAWAYS,
    Power(
        "Ice age",
        "snowflake",
        "#4FA8DE",
        f"Cool the world by {gradual.DEGREES} °C. Snow and sea ice spread, and fur pays",
        "warmth",
        gradual.ice_age,
    ),
    Power(
        "Warming",
        "sun-thermometer",
        "#F09A2E",
        f"Warm the world by {gradual.DEGREES} °C. The ice retreats, and fur costs more",
        "warmth",
        gradual.warming,
    ),
    DROUGHT,
    Power(
        "Flood",
        "waves-arrow-up",
        "#2F7FC1",
        f"Raise the sea by {gradual.FLOOD_METRES} m. Those who cannot swim drown where it comes",
        "sea_level",
        gradual.flood,
    ),
    Power(
        "Land bridge",
        "bridge",
        "#A9793F",
        "Lower the sea until two large islands are joined",
        "sea_level",
        gradual.land_bridge,
    ),
)
_REACHES = {METEOR.title: (CRATER_RADIUS, BLAST_RADIUS), VOLCANO.title: (CONE_RADIUS,)}


class Powers:
    """Uses the powers on a scene's run. `stand_back` shows enough of the map to see one unfold."""

    def __init__(self, scene: WorldScene, stand_back: Callable[[], object]) -> None:
        self._scene, self._session, self._stand_back = scene, scene.session, stand_back
        self._aimed = ""  # the title of the tool in use
        self._pointer: QPointF | None = None
        self._pressed: QPointF | None = None
        self._slowed: tuple[Speed, range] | None = None  # a speed, and the turns that it is for
        self._own_speed: Speed | None = None  # the user's, to go back to after the aftermath
        self._struck: Frame | None = None  # as the latest power left the run

    def tools(self) -> list[Tool]:
        return [
            Tool(it.title, it.icon, it.help, partial(self._press, it), in_toolbar=False)
            for it in POWERS
            if not it.change
        ]

    def why_locked(self, power: Power) -> str:
        """Say why a lesson or a challenge forbids a power, or return "" if none does."""
        if power.change:
            return self.why_forbidden("ramp", Ramp({power.parameter: 0}, 1))
        return self.why_forbidden(power.title.lower())

    def why_forbidden(self, tool: str, like_it: Edit | None = None) -> str:
        """Say why a lesson or a challenge forbids a kind of edit, or return "" if none does."""
        try:
            if handout := self._session.origin.briefing.handout:
                check_unlocked(self._session.world, handout.lesson, [like_it or Meteor((0, 0))])
        except SandboxError as error:
            return str(error)
        standing = self._session.frame.challenge
        return why_forbidden(standing.tools if standing else None, tool)

    def use(self, power: Power) -> None:
        """Begin a gradual power, or take up one that has to be aimed, or put that down again."""
        if not power.change:
            self._scene.choosing_tool.emit("" if self._aimed == power.title else power.title)
            return
        frame = self._session.frame
        with self._session.reporting_errors():
            ramp, news = power.change(frame.params, frame.view.geography)
            self._unleash(ramp, news, BRISK, name=power.title)

    def keep_pace(self, turn: int) -> None:
        """Speed up after a blast or an eruption, and go back to the user's speed at the aftermath.

        Leaving the power behind, as Undo does, ends the wait too. A speed that the user has chosen
        meanwhile is left alone.
        """
        session = self._session
        if self._own_speed and (not session.awaited or self._is_left_behind()):
            if session.speed in (BRISK, self._slowed and self._slowed[0]):
                session.set_speed(self._own_speed)
            self._own_speed, self._slowed, self._struck, session.awaited = None, None, None, ""
        if self._slowed and turn not in self._slowed[1]:
            (speed, turns), self._slowed = self._slowed, None
            if turn >= turns.stop and self._session.pace == speed:
                self._session.set_speed(BRISK)

    def _is_left_behind(self) -> bool:
        now, then = self._session.frame, self._struck
        assert then
        has_gone_back = now.revision != then.revision and now.step <= then.step
        return has_gone_back or now.future != then.future

    # Aiming

    def show_tool(self, title: str) -> None:
        self._aimed = title
        for power in POWERS:
            if power.title == title:
                self._stand_back()
                self._session.show_status(f"{power.help}.")
                for view in self._scene.views()[:1]:
                    view.setFocus()
        self._scene.update()

    def point(self, at: QPointF | None) -> None:
        self._pointer = at
        if self._aimed in (*_REACHES, CASTAWAYS.title):
            self._scene.update()

    def add_outlines(self, outlines: QPainterPath) -> None:
        """Outline what the power in hand would reach."""
        if (at := self._pointer) is None:
            return
        for radius in _REACHES.get(self._aimed, ()):
            outlines.addEllipse(at, radius, radius)
        if self._aimed == CASTAWAYS.title:
            outlines.addRect(around(at if self._pressed is None else self._pressed, BOX_WIDTH / 2))
            if self._pressed is not None:
                outlines.addRect(around(at, BOX_WIDTH / 4))
                outlines.moveTo(self._pressed)
                outlines.lineTo(at)

    def _press(self, power: Power, at: QPointF, modifiers: Qt.KeyboardModifier) -> Drag:
        self._pressed = at
        self.point(at)
        return _Aim(self.point, partial(self._let_go, power, at))

    def _let_go(self, power: Power, pressed: QPointF, at: QPointF | None) -> None:
        self._pressed = None
        self._scene.update()
        if at is None:
            return
        if power is METEOR:
            news = f"A meteor has struck. Its dust will dim the sun for {WINTER:,} turns."
            self._unleash(Meteor(_place(at)), news, Speed(30), VEIL_TURNS)
        elif power is VOLCANO:
            self._unleash(Volcano(_place(at)), "A volcano is erupting.", Speed(60), ERUPTION)
        elif QLineF(pressed, at).length() < BOX_WIDTH / 4:
            self._session.show_status(f"{power.help}.")
        else:
            self._unleash(Castaways(_place(pressed), _place(at)), "The castaways have landed.")

    def _unleash(
        self, edit: Edit, news: str, speed: Speed | None = None, turns: int = 0, name: str = ""
    ) -> None:
        """Make the edit, and go back to the pointer. With a `speed`, play on to the aftermath.

        That speed is only for the first `turns`, if they are given.
        """
        session = self._session

        def watch(_: list[int]) -> None:
            if isinstance(edit, Ramp):
                self._stand_back()
            self._scene.choosing_tool.emit("")
            session.show_status(f"{news} Undo takes it back.")
            if speed:
                self._struck, now = session.frame, session.frame.step
                self._slowed = (speed, range(now, now + turns)) if turns else None
                self._own_speed, session.awaited = self._own_speed or session.speed, AFTERMATH
                session.set_speed(speed)
                session.play()

        session.edit(edit, name=name, then=watch)


class _Aim(Drag):
    """A press with a power in hand. `ended` is given its last place, or None after Escape."""

    def __init__(
        self, moved: Callable[[QPointF], object], ended: Callable[[QPointF | None], object]
    ) -> None:
        self._moved, self._ended = moved, ended

    def move(self, at: QPointF) -> None:
        self._moved(at)

    def release(self, at: QPointF) -> None:
        self._ended(at)

    def cancel(self) -> None:
        self._ended(None)


def _place(at: QPointF) -> Place:
    return round(at.x()), round(at.y())
