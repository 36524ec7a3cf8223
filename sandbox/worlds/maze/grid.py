"""The maze: its tiles, distances and exact shortest route."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sandbox.compiler.decorators import entry, inner, kernel
from sandbox.errors import SandboxError

from .params import MAX_SIDE

# DEAD_END is a bomb placed by the algorithm. Every tile above WALL kills.
FREE, WALL, DEAD_END, BOMB = range(4)
DIRECTIONS = "NESW"
NO_ROUTE = -1
NOWHERE = 0  # a cell of the frame, which no walk reaches

Point = tuple[int, int]
Tiles = NDArray[np.uint8]
Cells = NDArray[np.int32]


class Maze(NamedTuple):
    """A grid of tiles with a start and a target.

    A cell is an index into `tiles`. A frame of walls makes bounds checks unnecessary.
    """

    tiles: Tiles
    strides: NDArray[np.int64]  # what a step in each of DIRECTIONS adds to a cell
    columns: int
    rows: int
    start: int
    target: int

    @property
    def grid(self) -> Tiles:
        """The tiles inside the frame, by row and column. Writing to it changes the maze."""
        return self.tiles.reshape(self.rows + 2, self.columns + 2)[1:-1, 1:-1]

    def copy(self) -> "Maze":
        return self._replace(tiles=self.tiles.copy())

    def cell(self, x: int, y: int) -> int:
        if not (0 <= x < self.columns and 0 <= y < self.rows):
            raise SandboxError(f"({x}, {y}) is outside the {self.columns} × {self.rows} maze")
        return int((y + 1) * (self.columns + 2) + x + 1)

    def point(self, cell: int) -> Point:
        y, x = divmod(int(cell), self.columns + 2)
        return x - 1, y - 1

    def points(self, cells: NDArray[np.integer]) -> NDArray[np.int32]:
        """Convert cells to an array with a row of x and y for each."""
        points = np.empty((len(cells), 2), np.int32)
        y = cells // (self.columns + 2)
        points[:, 0], points[:, 1] = cells - y * (self.columns + 2) - 1, y - 1
        return points


def check_size(columns: int, rows: int) -> None:
    if max(columns, rows) > MAX_SIDE:
        raise SandboxError(
            f"a maze is limited to {MAX_SIDE:,} × {MAX_SIDE:,} cells, not {columns:,} × {rows:,}"
        )


def build_maze(grid: Tiles, start: Point, target: Point) -> Maze:
    rows, columns = grid.shape
    check_size(columns, rows)
    tiles = np.pad(grid.astype(np.uint8), 1, constant_values=WALL).ravel()
    strides = np.array([-(columns + 2), 1, columns + 2, -1], np.int64)
    maze = Maze(tiles, strides, columns, rows, NOWHERE, NOWHERE)
    return maze._replace(
        start=free_cell(maze, "start", start), target=free_cell(maze, "target", target)
    )


def free_cell(maze: Maze, what: str, point: Point) -> int:
    """Return the cell at `point`. If it is not free, raise an error that names `what`."""
    cell = maze.cell(*point)
    if maze.tiles[cell] != FREE:
        obstacle = "wall" if maze.tiles[cell] == WALL else "bomb"
        raise SandboxError(f"the {what} cannot be at {tuple(point)}, which is a {obstacle}")
    return cell


@inner
def squared_distance(columns: int, cell: int, other: int) -> int:
    width = np.uint32(columns + 2)  # 32-bit division is several times faster
    down = np.int64(np.uint32(cell) // width) - np.int64(np.uint32(other) // width)
    across = cell - other - down * (columns + 2)
    return across * across + down * down  # type: ignore[return-value]


@inner
def fitness_at(columns: int, cell: int, target: int) -> float:
    return 0.0 - math.sqrt(squared_distance(columns, cell, target))


@kernel
def flood(maze: Maze) -> Cells:
    """Count the steps from the start to each cell, breadth first, and stop at the target.

    A cell that the search did not reach has NO_ROUTE.
    """
    tiles, strides = maze.tiles, maze.strides
    steps = np.empty(len(tiles), np.int32)
    for cell in range(len(steps)):
        steps[cell] = NO_ROUTE
    queue = np.empty(len(tiles), np.int32)
    queue[0], steps[maze.start] = maze.start, 0
    head, tail = 0, 1
    while head < tail and steps[maze.target] == NO_ROUTE:
        here = queue[head]
        head += 1
        for stride in strides:
            if tiles[here + stride] == FREE and steps[here + stride] == NO_ROUTE:
                steps[here + stride] = steps[here] + 1
                queue[tail] = here + stride
                tail += 1
    return steps


@kernel
def find_route(maze: Maze) -> Cells:
    """The cells of a shortest route to the target, or to the reachable cell nearest to it."""
    steps = flood(maze)
    end = maze.target
    if steps[end] == NO_ROUTE:
        end = maze.start
        nearest = squared_distance(maze.columns, end, maze.target)
        for cell in range(len(steps)):
            if steps[cell] != NO_ROUTE:
                distance = squared_distance(maze.columns, cell, maze.target)
                if distance < nearest:
                    end, nearest = cell, distance
    route = np.empty(steps[end] + 1, np.int32)
    route[-1] = end
    for index in range(len(route) - 2, -1, -1):
        for stride in maze.strides:
            if steps[route[index + 1] + stride] == index:
                route[index] = route[index + 1] + stride
    return route


@entry
def route_length(route: Cells, target: int) -> int:
    return len(route) - 1 if route[-1] == target else NO_ROUTE
