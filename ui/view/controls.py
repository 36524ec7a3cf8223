"""The toolbar and its actions: play, speed, undo, the scene's tools, and the current step."""

import math
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QKeySequence, QResizeEvent
from PySide6.QtWidgets import (
    QInputDialog,
    QMenu,
    QSlider,
    QToolBar,
    QToolButton,
    QWidget,
)
from shiboken6 import isValid

from sandbox import SandboxError
from sandbox.analysis.charts.clock import counts_generations
from sandbox.engine.lesson import GENERATION
from sandbox.errors import unknown
from sandbox.kit.edits import MAX_SEED

from ..common import theme
from ..common.number_box import number_field, read_typed
from ..common.widgets import action, label, literal
from ..session.frame import Frame
from ..session.session import Session
from ..session.speed import ACTED, PACED, Speed
from ..session.window_state import Saved
from .date_label import DateLabel
from .frame_clock import FrameClock
from .scene import COLOUR_BY, MAP, Choice, Tool, WorldScene

POINTER = "Pointer"
SLIDER_WIDTH, SHORTEST_SLIDER = 130, 60


class ChoiceButton(QToolButton):
    """A button with a menu of options. The View menu shows the same `options`."""

    def __init__(self, title: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.chosen = ""
        self._title = title
        self.options = QMenu(parent, toolTipsVisible=True)
        self._group = QActionGroup(self)
        self.setMenu(self.options)
        self.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)

    def show_choice(self, choice: Choice | None, switches: Sequence[QAction] = ()) -> None:
        """List the options, and the switches under them. With switches alone it is called Show."""
        self.setText(self._title if choice else "Show")
        self.options.setTitle(self.text())
        for old in self._group.actions():
            self._group.removeAction(old)
            old.deleteLater()
        self.options.clear()
        self.options.menuAction().setVisible(bool(choice or switches))
        self.chosen = ""
        if choice:
            for name, help in choice.options.items():
                title = choice.titles.get(name, name.capitalize())
                option = action(self, title, help=help, checked=False)
                option.setData(name)
                option.triggered.connect(partial(self._choose, choice, name))
                self.options.addAction(self._group.addAction(option))
            self.choose(next(iter(choice.options)))
            self.options.addSeparator()
        self.options.addActions(switches)

    def choose(self, name: str) -> None:
        """Choose the option of that name, if this world has one."""
        for option in self._group.actions():
            if option.data() == name:
                option.trigger()

    def _choose(self, choice: Choice, name: str, *_: object) -> None:
        self.chosen = "" if name == next(iter(choice.options)) else name
        choice.choose(self.chosen)


class Controls(QToolBar):
    tool_chosen = Signal(object)  # a Tool, or None for the pointer

    def __init__(self, session: Session, frame_clock: FrameClock) -> None:
        super().__init__("Controls", movable=False, iconSize=QSize(20, 20))
        self.setObjectName("controls")
        self.toggleViewAction().setVisible(False)
        self._session = session
        self._scene: WorldScene | None = None
        self._speeds = PACED
        self._icons = {False: theme.icon("play"), True: theme.icon("pause")}
        self._make_actions(frame_clock)

        self._slider = QSlider(Qt.Orientation.Horizontal)
        self._slider.setPageStep(1)
        self._slider.setFixedWidth(SLIDER_WIDTH)
        self._slider.setAccessibleName("Speed")
        self._slider.setToolTip("Speed")
        self._slider.valueChanged.connect(lambda notch: session.set_speed(self._speeds[notch]))
        self._speed, self.date = label(role="muted"), DateLabel()
        self._speed.setIndent(6)
        self.tools = QActionGroup(self)
        self.overlays: list[QAction] = []  # the scene's switches
        self._buttons: list[QToolButton] = []  # the scene's
        self._fitted_to = (0, 0)  # the widths of the toolbar and the date

        self.addActions([self.play, self.step])
        self.addWidget(self._slider)
        self.addWidget(self._speed)
        self.addActions([self.undo, self.redo])
        self.addSeparator()
        self._after_tools = self.addSeparator()
        self.choices = {title: ChoiceButton(title, self) for title in (COLOUR_BY, MAP)}
        self._choice_places = [self.addWidget(button) for button in self.choices.values()]
        self._after_buttons = self.addWidget(self.date)
        session.pace_changed.connect(self._show_pace)
        session.frame_changed.connect(self._show_frame)

    def show_scene(self, scene: WorldScene) -> None:
        self._scene = scene
        self._speeds = (*ACTED, *PACED) if scene.stages else PACED
        self._slider.blockSignals(True)
        self._slider.setRange(0, len(self._speeds) - 1)
        self._slider.blockSignals(False)
        name = self._session.world.step_name.capitalize()
        self.step.setText(f"&One {name}")
        self.run_to.setText(f"Run &to {name}…")

        for old in self.tools.actions():
            self.tools.removeAction(old)
            self.removeAction(old)
            old.deleteLater()
        help = "Click to inspect, drag an object to move it, drag the background to pan"
        self._add_tool(None, POINTER, "cursor-default-outline", help, "V")
        for tool in scene.tools():
            self._add_tool(tool, tool.title, tool.icon, tool.help, tool.key)
        self._choose_tool("")
        self._after_tools.setVisible(not self._in_lesson)
        scene.choosing_tool.connect(self._choose_tool)
        scene.choosing_colours.connect(self.choices[COLOUR_BY].choose)
        self._buttons, self._fitted_to = [], (0, 0)
        for each in [] if self._in_lesson else scene.buttons():  # they are deleted with the scene
            self.insertAction(self._after_buttons, each)
            if isinstance(made := self.widgetForAction(each), QToolButton):
                self._buttons.append(made)
        choices, self.overlays = scene.choices(), scene.overlays()
        for (title, button), place in zip(self.choices.items(), self._choice_places, strict=True):
            button.show_choice(choices.get(title), self.overlays if title == MAP else ())
            place.setVisible(not button.options.isEmpty())
        self.fit()

    def fit(self) -> None:
        """Make room for the date. The scene's buttons lose their words, then the slider shrinks."""
        widths = self.width(), self.date.wanted_width
        if widths == self._fitted_to or not self._session.is_open:
            return
        self._fitted_to = widths
        speeds = (each.text(self._session.world.step_name) for each in self._speeds)
        self._speed.setMinimumWidth(max(map(self.fontMetrics().horizontalAdvance, speeds)) + 12)
        self._slider.setFixedWidth(SLIDER_WIDTH)
        buttons = list(filter(isValid, self._buttons))
        for button in buttons:
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        while buttons and self._lacking_width():
            buttons.pop().setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
        self._slider.setFixedWidth(max(SHORTEST_SLIDER, SLIDER_WIDTH - self._lacking_width()))

    def _lacking_width(self) -> int:
        return max(0, self.sizeHint().width() + self.date.wanted_width - self.width())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit()

    @property
    def _in_lesson(self) -> bool:
        """Whether a lesson is open. If so, the world's tools and buttons are only in the menus."""
        return self._session.origin.briefing.is_lesson

    def saved(self) -> list[Saved]:
        return [
            Saved("speed", str, lambda: self._nearest_speed().text("step"), self._set_speed),
            Saved("show", dict[str, bool], self._shown_overlays, self._show_overlays),
            Saved("colours", dict[str, str], self._chosen, self._choose),
        ]

    def _chosen(self) -> dict[str, str] | None:
        return {title: each.chosen for title, each in self.choices.items() if each.chosen} or None

    def _choose(self, chosen: dict[str, str]) -> None:
        for title, button in self.choices.items():
            button.choose(chosen.get(title, ""))

    def _nearest_speed(self) -> Speed:
        return min(self._speeds, key=self._session.speed.distance)

    def _set_speed(self, text: str) -> None:
        speeds = {speed.text("step"): speed for speed in self._speeds}
        if text not in speeds:
            raise SandboxError(unknown("speed", text, speeds))
        if speeds[text] != self._session.speed:
            self._session.set_speed(speeds[text])

    def _shown_overlays(self) -> dict[str, bool]:
        return {each.iconText(): each.isChecked() for each in self.overlays}

    def _show_overlays(self, shown: dict[str, bool]) -> None:
        for each in self.overlays:
            each.setChecked(shown.get(each.iconText(), each.isChecked()))

    def _make_actions(self, frame_clock: FrameClock) -> None:
        session, keys = self._session, QKeySequence.StandardKey
        self.play = action(
            self, "&Play", self._play_or_pause, help="Play or pause", icon="play", key="Space"
        )
        self.step = action(self, "One Step", frame_clock.step, icon="skip-next", key="N")
        self.run_to = action(
            self, "Run to…", self._run_to, help="Go to a given step with no delay", key="Ctrl+T"
        )
        self.faster = action(self, "&Faster", lambda: self._shift_speed(1), key="]")
        self.slower = action(self, "S&lower", lambda: self._shift_speed(-1), key="[")
        self.undo = action(
            self,
            "&Undo",
            lambda: session.travel(lambda run, progress: run.undo(progress)),
            help="Go back to just before the last change",
            icon="undo",
            key=keys.Undo,
        )
        self.redo = action(
            self,
            "&Redo",
            lambda: session.travel(lambda run, progress: run.redo(progress)),
            help="Return to where Undo was pressed",
            icon="redo",
            key=keys.Redo,
        )

    def _add_tool(self, tool: Tool | None, title: str, icon: str, help: str, key: str) -> None:
        added = action(self, title, help=f"{title}: {help}", icon=icon, key=key, checked=False)
        added.triggered.connect(lambda: self._use_tool(tool))
        self.tools.addAction(added)
        if not self._in_lesson and (tool is None or tool.in_toolbar):
            self.insertAction(self._after_tools, added)

    def _use_tool(self, tool: Tool | None) -> None:
        self.tool_chosen.emit(tool)
        if self._scene:
            self._scene.tool_changed.emit(tool.title if tool else "")

    def _choose_tool(self, title: str) -> None:
        actions: dict[str, QAction] = {each.text(): each for each in self.tools.actions()}
        actions[title or POINTER].trigger()

    def _shift_speed(self, notches: int) -> None:
        self._slider.setValue(self._slider.value() + notches)

    def _play_or_pause(self) -> None:
        if self._session.playing:
            self._session.pause()
        else:
            self._session.play()

    def _run_to(self) -> None:
        session, name = self._session, self._session.world.step_name
        suggested = str(session.frame.step + session.world.default_steps)
        typed, chosen = QInputDialog.getText(self, "Run To", f"Stop at {name}", text=suggested)
        if not chosen:
            return
        try:
            step = read_typed(number_field(f"the {name}", 0, MAX_SEED), typed)
        except SandboxError as error:
            session.error_reported.emit(str(error))
            return
        assert isinstance(step, int)
        if step > session.frame.step:
            session.play(until=step)
        else:
            session.seek(step)

    def _show_pace(self) -> None:
        session = self._session
        self.play.setText("&Pause" if session.playing else "&Play")
        self.play.setIcon(self._icons[session.playing])
        if session.is_open:
            self._speed.setText(session.speed.text(session.world.step_name))
            self._slider.blockSignals(True)
            self._slider.setValue(self._speeds.index(self._nearest_speed()))
            self._slider.blockSignals(False)

    def _show_frame(self, frame: Frame) -> None:
        headline = self._scene.headline(frame) if self._scene else ""
        where = f"{self._session.world.step_name.capitalize()} {frame.step:,}"
        generation = frame.metrics.get(GENERATION, math.nan)
        if counts_generations(self._session.origin) and not math.isnan(generation):
            where, headline = f"Generation {generation:,.1f}", where
        self.date.show_date(" · ".join(filter(None, (where, headline))))
        self.fit()
        for command, verb, edit_group in (
            (self.undo, "&Undo", frame.undo),
            (self.redo, "&Redo", frame.redo),
        ):
            command.setEnabled(bool(edit_group))
            command.setText(f"{verb}: {literal(edit_group[:50])}" if edit_group else verb)
