"""A box to plot in, with two axes and a title. pyqtgraph's own is slow to make, with its menus."""

import pyqtgraph as pg
from PySide6.QtWidgets import QGraphicsGridLayout, QGraphicsItem, QSizePolicy

from .items import Axis

TITLE, ABOVE_PLOT, PLOT, BELOW_PLOT = _ROWS = range(4)  # of `grid`
BESIDE, MIDDLE = _COLUMNS = range(2)
TITLE_HEIGHT, LINE_HEIGHT = 30, 16  # of a title, and of each further line of it


class Axes(pg.GraphicsView):
    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        whole, grid = pg.GraphicsWidget(), QGraphicsGridLayout()
        whole.setLayout(grid)
        self.grid, self.box = grid, pg.ViewBox(parent=whole, enableMenu=False)
        self.x_axis, self.y_axis = Axis("bottom"), Axis("left")
        self.title = pg.LabelItem("", parent=whole)
        grid.addItem(self.box, PLOT, MIDDLE)
        for axis, place in ((self.x_axis, (BELOW_PLOT, MIDDLE)), (self.y_axis, (PLOT, BESIDE))):
            axis.linkToView(self.box)
            axis.setFlag(QGraphicsItem.GraphicsItemFlag.ItemNegativeZStacksBehindParent)
            grid.addItem(axis, *place)
        grid.addItem(self.title, TITLE, MIDDLE)
        grid.setContentsMargins(1, 1, 1, 1)
        grid.setSpacing(0)
        for row in _ROWS:
            grid.setRowPreferredHeight(row, 0)
            grid.setRowStretchFactor(row, int(row == PLOT))
        for column in _COLUMNS:
            grid.setColumnPreferredWidth(column, 0)
            grid.setColumnStretchFactor(column, int(column == MIDDLE))
        self.set_title(None)
        self.setCentralItem(whole)

    def viewRange(self) -> list[list[float]]:
        """The ranges of the x and y axes."""
        ranges: list[list[float]] = self.box.viewRange()
        return ranges

    def set_title(self, title: str | None, **style: object) -> None:
        """Show a title. An empty one keeps its room, and None takes none."""
        height = 0 if title is None else TITLE_HEIGHT + LINE_HEIGHT * title.count("<br>")
        self.title.setVisible(title is not None)
        self.title.setMaximumHeight(height)
        self.grid.setRowFixedHeight(TITLE, height)
        if title is not None:
            self.title.setText(title, **style)
