"""The evidence for the event that is chosen in the Story."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from sandbox.kit.report import Beginning, Event

from ...common.widgets import (
    STRETCH,
    action,
    button,
    clear,
    column,
    holding,
    label,
    row,
    scrolling,
    tool_button,
)
from ..widgets import RIGHT


class EvidencePane(QWidget):
    """An event's whole text, and a table of what was measured earlier and later."""

    beginning_chosen = Signal(Beginning)
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.shown: Event | None = None
        self.text, self.table = label(wrap=True), QGridLayout()
        self.table.setHorizontalSpacing(10)
        self.table.setVerticalSpacing(0)
        self.table.setColumnStretch(0, 1)
        self.rewind = button(
            "Go to Where It Began",
            lambda: self.beginning_chosen.emit(self.shown and self.shown.began),
            help="Rewind to the first of its line to show the decisive feature, and select it",
            icon="history",
        )
        parts = self.text, row(self.rewind, STRETCH), self.table, STRETCH
        self._area = scrolling(holding(column(*parts, margin=4, spacing=3)), "Evidence")
        self._area.setAccessibleName("Evidence")
        close = action(self, "Close the Evidence", self.closed.emit, icon="close")
        self.setLayout(row(self._area, column(tool_button(close), STRETCH), spacing=0))
        self.hide()

    def show_event(self, event: Event | None) -> None:
        """Show an event, or hide for None."""
        self.shown = event
        self.setVisible(event is not None)
        clear(self.table)
        if event is None:
            return
        self.text.setText(f"{event.text}.")
        self.rewind.setVisible(event.began is not None)
        self._area.verticalScrollBar().setValue(0)
        for at, (measure, earlier, later) in enumerate(event.evidence):
            self.table.addWidget(label(measure, "muted", wrap=True), at, 0)
            for place, text in enumerate((earlier, "→" * bool(earlier), later), 1):
                self.table.addWidget(label(text), at, place, RIGHT)
