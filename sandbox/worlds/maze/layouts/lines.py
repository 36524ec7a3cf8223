"""Convert between rows of characters and tiles, with errors that name the line."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sandbox.errors import SandboxError, quoted

from ..grid import DEAD_END, FREE, Point, Tiles, check_size

HEAD = 50  # a format is detected from this many lines
GOALS = str.maketrans("GEge", "TTTT")  # a goal or an end is the target
_UNKNOWN = 255


class Line(NamedTuple):
    number: int
    text: str

    def error(self, problem: str) -> SandboxError:
        return SandboxError(f"line {self.number}: {problem}")


def draw(grid: Tiles, legend: Mapping[str, int]) -> list[str]:
    """Draw a grid as a string for each row. Dead ends are free if the legend lacks them."""
    marks = {tile: ord(mark) for mark, tile in legend.items()}
    marks.setdefault(DEAD_END, marks[FREE])
    table = bytes.maketrans(bytes(marks), bytes(marks.values()))
    return [row.tobytes().translate(table).decode() for row in grid]


def tiles_of(rows: Sequence[Line], width: int, legend: Mapping[str, int]) -> Tiles:
    """Convert rows of characters, in upper or lower case, to tiles."""
    check_size(width, len(rows))
    table = bytes(legend.get(chr(code).upper(), _UNKNOWN) for code in range(128)).ljust(256)
    grid = np.empty((len(rows), width), np.uint8)
    for y, row in enumerate(rows):
        tiles = row.text.encode("ascii", "replace").translate(table)
        if (x := tiles.find(_UNKNOWN)) >= 0:
            known = " ".join(mark for mark in legend if mark != " ")
            raise row.error(f"{quoted(row.text[x])} in column {x + 1} is none of {known}")
        if len(tiles) != width:
            raise row.error(f"this row has {len(tiles):,} cells, but the maze is {width:,} wide")
        grid[y] = np.frombuffer(tiles, np.uint8)
    return grid


def find_mark(rows: list[Line], mark: str, what: str) -> Point | None:
    point = None
    for y, row in enumerate(rows):
        text = row.text.upper()
        if mark in text:
            if point or text.count(mark) > 1:
                raise row.error(f"this is a second {what}; a maze has one {mark}")
            point = (text.index(mark), y)
    return point
