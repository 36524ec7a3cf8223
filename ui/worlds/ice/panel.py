"""The Palette dock: a key to the boxes, and the switches."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QLayout, QWidget

from sandbox.kit.edits import SetParams

from ...common.widgets import STRETCH, button, column, label, row, tip
from ...session.frame import Frame
from ...session.session import Session
from ...view.painting import grown
from ...view.palette_widgets import Swatch
from .symbols import BOX_NAMES, BOX_USES, paint_box

GAME = "Fitness is the points in the cup, less one for each gene. A pale gene is overwritten."
IC = "A board is irreducibly complex (IC) if it has five genes or more, and dies without any one."
SWITCHES = {
    "threshold": ("Threshold", "Lower the ball's value whenever a board passes the threshold."),
    "check_ic": ("Check for IC", "Pause at the first irreducibly complex (IC) board."),
}


class Panel(QWidget):
    def __init__(self, session: Session, reset: Callable[[], object]) -> None:
        super().__init__()
        self._session = session
        self.switches = {name: self._switch(name) for name in SWITCHES}
        self.setLayout(
            column(
                *map(_key, BOX_NAMES),
                label(GAME, wrap=True),
                label(IC, wrap=True),
                *self.switches.values(),
                button("Reset", reset, help="Begin again with new founders.", icon="restart"),
                STRETCH,
                margin=8,
            )
        )
        session.frame_changed.connect(self._show_frame)
        self._show_frame(session.frame)

    def _switch(self, name: str) -> QCheckBox:
        title, help = SWITCHES[name]
        switch = QCheckBox(title)
        switch.setToolTip(tip(help))

        def flip(on: bool) -> None:
            switch.setChecked(not on)  # the frame will tell, if the edit is made
            self._session.edit(SetParams({name: on}))

        switch.clicked.connect(flip)
        return switch

    def _show_frame(self, frame: Frame) -> None:
        for name, switch in self.switches.items():
            switch.setChecked(getattr(frame.params, name))


def _key(kind: int) -> QLayout:
    picture = Swatch(32, lambda painter, area: paint_box(painter, grown(area, -3), kind))
    name, use = label(BOX_NAMES[kind], "heading"), label(BOX_USES[kind], "muted", wrap=True)
    return row(picture, column(name, use, spacing=0))
