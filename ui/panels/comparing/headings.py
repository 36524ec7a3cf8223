"""The heading over each of the two worlds, which names its future and chooses another."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QSizePolicy, QWidget

from sandbox.analysis.futures.wording import LETTERS

from ...common.widgets import label, row, tip
from ...plots.sides import Badge
from ...session.frame import Frame

MAX_NAME_WIDTH = 340


class Heading(QWidget):
    def __init__(self, side: int, choose: Callable[[str], object], *buttons: QWidget) -> None:
        super().__init__()
        self.futures, self.status = QComboBox(), label(role="muted")
        self.futures.setAccessibleName(f"Future {LETTERS[side]}")
        self.futures.setToolTip(tip("Choose the future to show on this side"))
        self.futures.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.futures.setMinimumWidth(90)
        self.futures.setMaximumWidth(MAX_NAME_WIDTH)
        self.futures.textActivated.connect(choose)
        self.status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        parts = row(Badge(side, with_line=True), self.futures, self.status, *buttons, stretch=2)
        parts.setContentsMargins(2, 0, 2, 0)
        self.setLayout(parts)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_frame(self, frame: Frame, status: str) -> None:
        futures, names = self.futures, [each.name for each in frame.futures]
        if names != [futures.itemText(at) for at in range(futures.count())]:
            futures.clear()
            futures.addItems(names)
        if not futures.view().isVisible():
            futures.setCurrentIndex(names.index(frame.future))
        self.status.setText(status)
