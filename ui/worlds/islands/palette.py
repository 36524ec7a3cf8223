"""The palette: the powers, the brush, and ready-made creatures to drag or add."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from sandbox.worlds.islands.editing.edits import BrushName
from sandbox.worlds.islands.editing.gradual import is_dry

from ...common import theme
from ...common.widgets import STRETCH, action, column, holding, label, row, tip
from ...session.frame import Frame
from ...view.field.ready_mades import ReadyMades
from ...view.field.scene import FieldScene
from ...view.palette_widgets import as_tile, brush_slider, button_grid
from .brush import KINDS, LEAST_RADIUS, MOST_RADIUS, TITLE, LandBrush
from .powers import DROUGHT, POWERS, RAINS, Power, Powers

BRUSH_HELP = "Change one part of the land by hand: its height, warmth, moisture or shade"
PICTURE = 30


class Palette(QWidget):
    def __init__(self, scene: FieldScene, powers: Powers, brush: LandBrush) -> None:
        super().__init__()
        self._scene, self._powers, self._brush = scene, powers, brush
        self.powers = {power.title: self._power_button(power) for power in POWERS}
        self._water = DROUGHT  # or RAINS, which takes its button while the land is dry
        self._shown_for: object = None  # that power, and the tools that an open challenge allows
        self.brushes = {kind: self._brush_action(kind) for kind in KINDS}
        self.brush_button = self._brush_button()
        self.ready_mades = ReadyMades(scene)
        set_radius = partial(setattr, brush, "radius")
        size = brush_slider(LEAST_RADIUS, MOST_RADIUS, brush.radius, set_radius)
        self._size = holding(row(label("Brush size"), size))
        self._size.hide()
        scene.tool_changed.connect(self._show_tool)
        scene.palette_requested.connect(self._take_focus, Qt.ConnectionType.QueuedConnection)
        scene.session.frame_changed.connect(self._show_frame)
        self._show_frame(scene.session.frame)
        self.setLayout(
            column(
                label("Powers", "heading"),
                button_grid([*self.powers.values(), self.brush_button], 3),
                self._size,
                self.ready_mades,
                STRETCH,
                margin=4,
                spacing=4,
            )
        )

    def _power_button(self, power: Power) -> QToolButton:
        made = QToolButton()
        made.setCheckable(not power.change)
        made.clicked.connect(lambda: self._powers.use(self._water if power is DROUGHT else power))
        return self._showing(made, power)

    def _showing(self, button: QToolButton, power: Power) -> QToolButton:
        locked = self._powers.why_locked(power)
        button.setEnabled(not locked)
        icon = theme.icon(power.icon, power.colour)
        return as_tile(button, power.title, icon, PICTURE, locked or power.help)

    def _brush_action(self, kind: BrushName) -> QAction:
        icon, colour, help = KINDS[kind]
        made = action(self, kind.capitalize(), partial(self._choose, kind), help=help)
        made.setIcon(theme.icon(icon, colour))
        return made

    def _brush_button(self) -> QToolButton:
        made = QToolButton()
        menu = QMenu(made, toolTipsVisible=True)
        menu.addActions(list(self.brushes.values()))
        made.setMenu(menu)
        made.setCheckable(True)
        made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        return as_tile(made, TITLE, theme.icon("brush"), PICTURE, BRUSH_HELP)

    def _choose(self, kind: BrushName) -> None:
        self._brush.kind = kind
        self._scene.choosing_tool.emit(TITLE)

    def _show_tool(self, title: str) -> None:
        for name, button in self.powers.items():
            button.setChecked(name == title)
        is_brushing, kind = title == TITLE, self._brush.kind
        self._size.setVisible(is_brushing)
        self.brush_button.setChecked(is_brushing)
        self.brush_button.setText(kind.capitalize() if is_brushing else TITLE)
        self.brush_button.setIcon(self.brushes[kind].icon() if is_brushing else theme.icon("brush"))

    def _show_frame(self, frame: Frame) -> None:
        water, tools = RAINS if is_dry(frame.params) else DROUGHT, None
        if frame.challenge:
            tools = frame.challenge.tools
        if (water, tools) == self._shown_for:
            return
        self._water, self._shown_for = water, (water, tools)
        for power in POWERS:
            self._showing(self.powers[power.title], water if power is DROUGHT else power)
        others = (self.brush_button, "brush", BRUSH_HELP), (self.ready_mades, "release", "")
        for widget, tool, help in others:
            refusal = self._powers.why_forbidden(tool)
            widget.setEnabled(not refusal)
            widget.setToolTip((refusal or help) and tip(refusal or help))

    def _take_focus(self) -> None:
        self.powers[POWERS[0].title].setFocus(Qt.FocusReason.ShortcutFocusReason)
