"""The palette: ready-made creatures to drag or add, and the choice of brush."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from sandbox.storage.genomefile import SUFFIX, read_genome_file
from sandbox.util.files import resource
from sandbox.worlds.islands.editing.edits import BrushName

from ...common import theme
from ...common.drag_data import DragButton, DragData
from ...common.widgets import STRETCH, column, label, row, tip
from ...view.palette_widgets import brush_slider, button_grid
from ...view.scene import WorldScene
from .brush import KINDS, LEAST_RADIUS, MOST_RADIUS, TITLE, LandBrush

READY_MADE = ("grazer", "scavenger", "hunter")
WITH_INNOVATIONS = ("swimmer", "browser", "flier")
HERD = 10  # added by a click
PICTURE = 40


class Palette(QWidget):
    def __init__(
        self, scene: WorldScene, brush: LandBrush, add: Callable[[str, int, str], object]
    ) -> None:
        super().__init__()
        self._scene, self._brush = scene, brush
        has_innovations = scene.session.frame.params.innovations
        names = (*READY_MADE, *WITH_INNOVATIONS) if has_innovations else ("ancestor", *READY_MADE)
        self.creatures = {name: self._creature(name, add) for name in names}
        self.brushes = {kind: self._brush_button(kind) for kind in KINDS}
        set_radius = partial(setattr, brush, "radius")
        size = brush_slider(LEAST_RADIUS, MOST_RADIUS, brush.radius, set_radius)
        scene.tool_changed.connect(self._show_tool)
        self.setLayout(
            column(
                label("Creatures", "heading"),
                button_grid(self.creatures.values(), 2),
                label(
                    f"Drag one, or click to add {HERD} whose fur and jaw suit the place.",
                    "muted",
                    wrap=True,
                ),
                label("Brushes", "heading"),
                button_grid(self.brushes.values(), 2),
                row(label("Size"), size),
                STRETCH,
                margin=6,
                spacing=4,
            )
        )

    def _creature(self, name: str, add: Callable[[str, int, str], object]) -> QToolButton:
        file = read_genome_file(resource("genomes", "islands", name + SUFFIX))
        picture = self._scene.portrait(file.genome, None, PICTURE, self.devicePixelRatioF())
        made = DragButton(DragData(file.world, genome=file.genome, name=file.name), lambda: picture)
        made.setIconSize(QSize(PICTURE, PICTURE))
        made.clicked.connect(lambda: add(file.genome, HERD, file.name))
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        return _labelled(made, file.name, QIcon(picture) if picture else QIcon(), file.note)

    def _brush_button(self, kind: BrushName) -> QToolButton:
        made, (icon, colour, help) = QToolButton(), KINDS[kind]
        made.setCheckable(True)
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        made.clicked.connect(lambda: self._choose(kind))
        return _labelled(made, kind.capitalize(), theme.icon(icon, colour), help)

    def _choose(self, kind: BrushName) -> None:
        self._brush.kind = kind
        self._scene.choosing_tool.emit(TITLE)

    def _show_tool(self, title: str) -> None:
        for kind, button in self.brushes.items():
            button.setChecked(title == TITLE and kind == self._brush.kind)


def _labelled(button: QToolButton, text: str, icon: QIcon, help: str) -> QToolButton:
    button.setText(text)
    button.setIcon(icon)
    button.setToolTip(tip(help))
    button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    return button
