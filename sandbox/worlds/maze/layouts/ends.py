"""Where a maze starts and ends, when its file does not say."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sandbox.compiler.decorators import kernel
from sandbox.errors import SandboxError

from ..grid import FREE, NO_ROUTE, NOWHERE, WALL, Cells, Maze, Point, Tiles, build_maze, flood


class Plan(NamedTuple):
    """What a reader found: the tiles, the marks, and the ends that are usual in its format."""

    grid: Tiles
    start: Point | None = None
    goals: Sequence[Point] = ()
    usual_start: Point | None = None
    usual_goals: Sequence[Point] = ()


def micromouse(plan: Plan) -> Plan:
    """Give a plan a micromouse contest's usual ends: from the bottom left to the centre."""
    rows, columns = plan.grid.shape
    centre = [(x, y) for y in _middle(rows) for x in _middle(columns)]
    return plan._replace(usual_start=(1, rows - 2), usual_goals=centre)


def openings_of(walls: NDArray[np.bool_]) -> list[Point] | None:
    """Find where each gap in the outer wall begins. Return None if over a third is missing."""
    rows, columns = walls.shape
    ring = [(x, 0) for x in range(columns - 1)] + [(columns - 1, y) for y in range(rows - 1)]
    ring += [(columns - 1 - x, rows - 1 - y) for x, y in ring]
    is_open = [not walls[y, x] for x, y in ring]
    if 3 * sum(is_open) > len(ring):
        return None
    return [point for at, point in enumerate(ring) if is_open[at] and not is_open[at - 1]]


def through_openings(plan: Plan) -> Plan:
    """If the outer wall has exactly two openings, make them the plan's usual start and goal."""
    if len(openings := openings_of(plan.grid == WALL) or []) != 2:
        return plan
    first, last = sorted(openings, key=lambda point: point[::-1])
    if plan.start == last or first in plan.goals:
        first, last = last, first
    return plan._replace(usual_start=first, usual_goals=[last])


def with_usual_ends(plan: Plan) -> Maze:
    """Build the maze with its marked ends, or its format's, or its first and last free cell."""
    free = np.flatnonzero(plan.grid == FREE)
    if not len(free):
        raise SandboxError("the maze has no free cell")
    width = plan.grid.shape[1]
    ends = [(cell % width, cell // width) for cell in (*free[:2].tolist(), *free[-2:].tolist())]
    goals = plan.goals or plan.usual_goals
    start = plan.start or plan.usual_start or next((e for e in ends if e not in goals), ends[0])
    goals = goals or [next((end for end in reversed(ends) if end != start), start)]
    maze = build_maze(plan.grid, start, goals[0])
    if len(goals) == 1:
        return maze
    steps = flood(maze._replace(target=NOWHERE))
    cells = [maze.cell(*goal) for goal in goals]
    nearest = min(cells, key=lambda cell: (steps[cell] == NO_ROUTE, steps[cell], cell))
    return maze._replace(target=nearest)


def with_joined_ends(plan: Plan) -> Maze:
    """Build the maze with its usual ends. If no route joins them, move the unmarked ones."""
    maze = with_usual_ends(plan)
    has_start = plan.start or plan.usual_start
    if (plan.goals and has_start) or (steps := flood(maze))[maze.target] != NO_ROUTE:
        return maze
    if plan.goals:
        steps = flood(maze._replace(start=maze.target, target=NOWHERE))
        return maze._replace(start=int(steps.argmax())) if steps.max() else maze
    if has_start and steps.max():
        return maze._replace(target=int(steps.argmax()))
    if plan.start:  # and walled in
        return maze
    regions = regions_of(maze)
    largest = np.flatnonzero(regions == np.bincount(regions)[1:].argmax() + 1)
    return (
        maze._replace(start=int(largest[0]), target=int(largest[-1])) if largest[1:].size else maze
    )


def _middle(side: int) -> set[int]:
    """The one or two cells in the middle of a micromouse grid's side."""
    cells = side // 2
    return {(cells - 1) // 2 * 2 + 1, cells // 2 * 2 + 1}


@kernel
def regions_of(maze: Maze) -> Cells:
    """For each free cell, the first cell of its connected region. Others are 0."""
    regions = np.zeros(len(maze.tiles), np.int32)
    waiting = np.empty(len(maze.tiles), np.int32)
    for first in range(len(regions)):
        if maze.tiles[first] == FREE and not regions[first]:
            regions[first], waiting[0], count = first, first, 1
            while count:
                count -= 1
                here = waiting[count]
                for stride in maze.strides:
                    if maze.tiles[here + stride] == FREE and not regions[here + stride]:
                        regions[here + stride], waiting[count] = first, here + stride
                        count += 1
    return regions
