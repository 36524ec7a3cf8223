"""ICE's widgets for the docks: the key with its switches, and the Inspector's board."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QGraphicsScene, QGraphicsView, QWidget

from sandbox.edits import SetParams
from sandbox.report import Inspection
from sandbox.worlds.ice.params import IceParams
from sandbox.worlds.ice.view import Board

from ...desk import Desk
from ...frame import Frame
from ...scene import GenomeView
from ...widgets import STRETCH, button, column, label, row, tip
from .art import BOX_NAMES, BOX_USES, grown, paint_box
from .parts import MIDDLE
from .table import Table

GAME = "Fitness is the points in the cup, less one for each gene. A pale gene is overwritten."
IC = "A board is irreducibly complex (IC) if it has five genes or more, and dies without any one."
SWITCHES = {
    "threshold": ("Threshold", "Take a point off the ball whenever a board is too fit."),
    "check_ic": ("Check for IC", "Pause at the first irreducibly complex (IC) board."),
}


class Key(QWidget):
    def __init__(self, desk: Desk, reset: Callable[[], object]) -> None:
        super().__init__()
        self._desk = desk
        self.switches = {name: self._switch(name) for name in SWITCHES}
        boxes = (
            row(
                _Box(kind),
                column(
                    label(name, "heading"), label(BOX_USES[kind], "muted", wrap=True), spacing=0
                ),
            )
            for kind, name in BOX_NAMES.items()
        )
        self.setLayout(
            column(
                *boxes,
                label(GAME, wrap=True),
                label(IC, wrap=True),
                *self.switches.values(),
                button("Reset", reset, help="Begin again with new founders.", icon="restart"),
                STRETCH,
                margin=8,
            )
        )
        desk.framed.connect(self._show_frame)
        self._show_frame(desk.frame)

    def _switch(self, name: str) -> QCheckBox:
        title, help = SWITCHES[name]
        switch = QCheckBox(title)
        switch.setToolTip(tip(help))

        def flip(on: bool) -> None:
            switch.setChecked(not on)  # the frame will tell, if the edit is made
            self._desk.edit(SetParams({name: on}))

        switch.clicked.connect(flip)
        return switch

    def _show_frame(self, frame: Frame) -> None:
        if isinstance(frame.params, IceParams):
            for name, switch in self.switches.items():
                switch.setChecked(getattr(frame.params, name))


class _Box(QWidget):
    def __init__(self, kind: int) -> None:
        super().__init__()
        self._kind = kind
        self.setFixedSize(32, 32)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_box(painter, grown(QRectF(self.rect()), -3), self._kind)


class BoardView(GenomeView):
    """The inspected board on a small table of its own."""

    def __init__(self, examine: Callable[[Board], object]) -> None:
        super().__init__()
        self.table = Table()
        self._board: Board | None = None
        help = "See its knockouts, and step through its ancestors."
        examining = button("Examine", lambda: self._board and examine(self._board), help=help)
        self.setLayout(column(examining, _TableView(self.table)))

    def show_inspection(self, inspection: Inspection) -> None:
        board: Board = inspection.detail
        if board != self._board:
            self._board = board
            self.table.lay(board.genes, board.ball, "", essential=board.verdict.essential)


class _TableView(QGraphicsView):
    def __init__(self, table: Table) -> None:
        super().__init__()
        self._table = table
        self.setScene(QGraphicsScene(MIDDLE, self))
        self.scene().addItem(table)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setStyleSheet("QGraphicsView { background: transparent }")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMouseTracking(True)
        self.setFixedHeight(350)
        self.setAccessibleName("Board and genome")

    def sizeHint(self) -> QSize:
        return QSize(200, 350)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fitInView(MIDDLE, Qt.AspectRatioMode.KeepAspectRatio)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.setToolTip(tip(self._table.hover(self.mapToScene(event.position().toPoint()))))

    def leaveEvent(self, event: QEvent) -> None:
        self._table.hover(None)
