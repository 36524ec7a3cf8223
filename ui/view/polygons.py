"""Make Qt's polygons from arrays. It is apart from `painting`, as pyqtgraph is slow to import."""

from typing import Any

from numpy.typing import NDArray
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from PySide6.QtGui import QPolygonF


def polygon(points: NDArray[Any]) -> QPolygonF:
    """Make a polygon from rows of x and y, much faster than from a list of points."""
    made: QPolygonF = create_qpolygonf(len(points))
    if len(points):  # an empty one has no memory to write to
        ndarray_from_qpolygonf(made)[:] = points
    return made
