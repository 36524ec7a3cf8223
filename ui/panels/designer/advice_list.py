"""The Designer's advice, each piece with a button that acts on it."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QScrollArea

from sandbox.kit.ecosystem.design import Advice, Remedy

from ...common import theme
from ...common.widgets import STRETCH, button, clear, column, holding, label, row

ALL_WELL = "It can eat and breed, and no rule blocks another."
WELL = "It can eat and breed."  # is short enough to leave room for notes
LINES, ICON = 4, 16


class AdviceList(QScrollArea):
    remedy_chosen = Signal(Remedy)

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.advice: Sequence[Advice] | None = None
        self.notes: Sequence[str] = ()
        self.buttons: list[QPushButton] = []
        self._list = column(spacing=3)
        self.setAccessibleName("Advice")
        self.setWidget(holding(column(self._list, STRETCH, spacing=0)))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # The sliders must not shift under the pointer as advice comes and goes.
        self.setFixedHeight(LINES * self.fontMetrics().lineSpacing() + 6)

    def show_advice(self, advice: Sequence[Advice] | None, notes: Sequence[str] = ()) -> None:
        """List the advice, or say that all is well, and then give the notes.

        Pass None if there is no genome to judge.
        """
        if (advice, notes) == (self.advice, self.notes):
            return
        self.advice, self.notes, self.buttons, colours = advice, notes, [], theme.current()
        clear(self._list)
        for each in advice or ():
            self._add("alert", colours.warn, each.text, each.remedy)
        if advice is not None and not advice:
            text = " ".join([WELL, *notes]) if notes else ALL_WELL
            self._add("information-outline", colours.muted, text, None)  # only the pen can tick it
        elif notes:
            self._add("information-outline", colours.muted, " ".join(notes), None)

    def _add(self, icon: str, colour: str, text: str, remedy: Remedy | None) -> None:
        sign = label()
        sign.setPixmap(theme.icon(icon, colour).pixmap(ICON))
        layout = row(sign, label(text, wrap=True), spacing=4, stretch=1)
        if remedy:
            fix = button("Fix", partial(self.remedy_chosen.emit, remedy), help=remedy.title)
            fix.setAccessibleName(remedy.title)
            layout.addWidget(fix)
            self.buttons.append(fix)
        self._list.addWidget(holding(layout))
