"""The part of a palette that lists a world's ready-made creatures."""

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QToolButton, QWidget

from sandbox.storage.genomefile import GenomeFile
from sandbox.storage.library import Library

from ...common.drag_data import DragButton, DragData
from ...common.widgets import column, label
from ..palette_widgets import as_tile, button_grid
from .scene import FieldScene

HERD = 10  # added by a click
PICTURE, COLUMNS = 40, 3
ADVICE = f"Click to add {HERD}, or drag one."


class ReadyMades(QWidget):
    def __init__(self, scene: FieldScene) -> None:
        super().__init__()
        self._scene, session = scene, scene.session
        files = Library(session.world).starting_points(session.frame.params)
        self.buttons = {file.name: self._button(file) for file in files}
        self.setLayout(
            column(
                label("Ready-made creatures", "heading"),
                button_grid(self.buttons.values(), COLUMNS),
                label(ADVICE, "muted", wrap=True),
                spacing=2,
            )
        )

    def _button(self, file: GenomeFile) -> QToolButton:
        picture = self._scene.portrait(file.genome, None, PICTURE, self.devicePixelRatioF())
        made = DragButton(DragData(file.world, genome=file.genome, name=file.name), lambda: picture)
        made.clicked.connect(lambda: self._scene.add_suited(file.genome, HERD, file.name))
        return as_tile(made, file.name, QIcon(picture) if picture else QIcon(), PICTURE, file.note)
