"""Micromouse files that give each cell's four walls: the mms simulator's list, and the binary form.

In both, x runs east and y runs north from the bottom left, and the walls are north, east, south and
west. An inner wall is given twice, once from each side.
"""

import math

import numpy as np
from numpy.typing import NDArray

from sandbox.errors import SandboxError

from ..grid import FREE, WALL, check_size
from .ends import Plan, micromouse
from .lines import Line

BINARY_SIZES = (16 * 16, 32 * 32)  # a classic maze, and a half-size one
_FIELDS = "x, y, and 0 or 1 for each of the north, east, south and west walls"

Walls = NDArray[np.bool_]  # by x, y and side


def is_binary(content: bytes) -> bool:
    """Whether these bytes are a binary micromouse maze.

    Some programs keep notes in a byte's upper half, so complete outer walls also identify one.
    """
    if len(content) not in BINARY_SIZES:
        return False
    return 0 < max(content) < 16 or _is_enclosed(_binary_walls(content))


def read_binary(content: bytes) -> Plan:
    return _plan(_binary_walls(content))


def is_wall_list(rows: list[Line]) -> bool:
    """Whether a table lists each cell's walls, and is not a grid of 0 and 1 that is six wide."""
    cells = [fields for _, text in rows if len(fields := text.split(maxsplit=6)) == 6]
    if 2 * len(cells) <= len(rows):
        return False
    if any(field.isdecimal() and field not in "01" for cell in cells for field in cell[:2]):
        return True
    try:
        return _is_enclosed(_listed_walls(rows))
    except SandboxError:
        return False


def read_wall_list(rows: list[Line]) -> Plan:
    return _plan(_listed_walls(rows))


def _binary_walls(content: bytes) -> Walls:
    side = math.isqrt(len(content))
    cells = np.frombuffer(content, np.uint8).reshape(side, side, 1)
    return np.asarray(cells & np.array([1, 2, 4, 8]) > 0)


def _listed_walls(rows: list[Line]) -> Walls:
    cells: dict[tuple[int, int], list[bool]] = {}
    for row in rows:
        fields = row.text.split(maxsplit=6)
        whole = all(field.isdecimal() and len(field) < 10 for field in fields)
        if len(fields) != 6 or not whole or set(fields[2:]) - {"0", "1"}:
            raise row.error(f"a cell has six numbers: {_FIELDS}")
        cell, sides = (int(fields[0]), int(fields[1])), [field == "1" for field in fields[2:]]
        if cells.setdefault(cell, sides) != sides:
            raise row.error(f"cell {cell} was given other walls on an earlier line")
    width, height = (max(numbers) + 1 for numbers in zip(*cells, strict=True))
    check_size(2 * width + 1, 2 * height + 1)
    try:
        return np.array([[cells[x, y] for y in range(height)] for x in range(width)])
    except KeyError as missing:
        raise SandboxError(f"cell {missing} of this {width} × {height} maze has no line") from None


def _is_enclosed(walls: Walls) -> bool:
    outer = (walls[:, -1, 0], walls[-1, :, 1], walls[:, 0, 2], walls[0, :, 3])
    return all(side.all() for side in outer) and not _disagreement(walls)


def _disagreement(walls: Walls) -> str:
    north, east, south, west = np.moveaxis(walls, 2, 0)
    for x, y in np.argwhere(north[:, :-1] != south[:, 1:]):
        return f"cells ({x}, {y}) and ({x}, {y + 1})"
    for x, y in np.argwhere(east[:-1] != west[1:]):
        return f"cells ({x}, {y}) and ({x + 1}, {y})"
    return ""


def _plan(walls: Walls) -> Plan:
    if cells := _disagreement(walls):
        raise SandboxError(
            f"{cells} disagree about the wall between them; "
            "(0, 0) is the bottom left, and the walls are north, east, south and west"
        )
    north, east, south, west = np.where(walls[:, ::-1].T, WALL, FREE)
    height, width = north.shape
    grid = np.full((2 * height + 1, 2 * width + 1), WALL, np.uint8)
    grid[1::2, 1::2] = FREE
    grid[:-1:2, 1::2], grid[2::2, 1::2] = north, south
    grid[1::2, :-1:2], grid[1::2, 2::2] = west, east
    return micromouse(Plan(grid))
