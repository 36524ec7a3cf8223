"""Create the first population, and apply edits and new parameters. Edits rescore every walk."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

import msgspec
import numpy as np
from numpy.random import Generator

from sandbox.errors import SandboxError
from sandbox.kit.edits import Edit, Release, Remove, Rewrite
from sandbox.kit.ga.population import absent, births_of, check_release, deaths_of
from sandbox.kit.genome import Genomes
from sandbox.kit.report import EDITED, FOUNDER, NOBODY, RELEASED, REMOVED, REWRITTEN, Report

from .breeding import fill_at_random
from .generators import new_maze, resized
from .genome import FORM
from .grid import BOMB, DEAD_END, FREE, WALL, Maze, Point, find_route, free_cell
from .params import MAX_SIDE, MazeParams, check_room
from .reporting import final_inspection
from .state import REPLACED, TALLY, MazeState, empty_heat, walkers_of
from .walking import ALL_BOMBS, PLACED_BOMBS, score_and_sort, update_champion

Tile = Literal["wall", "free", "bomb"]
TILES: Mapping[Tile, int] = {"wall": WALL, "free": FREE, "bomb": BOMB}


class Paint(Edit, frozen=True, tag="paint"):
    """Set cells to a wall, a bomb or free. A cell is (x, y) from the top left."""

    tile: Tile
    cells: Annotated[tuple[Point, ...], msgspec.Meta(min_length=1, max_length=MAX_SIDE**2)]

    def __str__(self) -> str:
        verb = {"wall": "Block", "free": "Clear", "bomb": "Put a bomb on"}[self.tile]
        return f"{verb} {self.cells[0] if len(self.cells) == 1 else f'{len(self.cells):,} cells'}"


class MoveStart(Edit, frozen=True, tag="move_start"):
    to: Point

    def __str__(self) -> str:
        return f"Move the start to {self.to}"


class MoveTarget(Edit, frozen=True, tag="move_target"):
    to: Point

    def __str__(self) -> str:
        return f"Move the target to {self.to}"


class NewMaze(Edit, frozen=True, tag="new_maze"):
    """Generate another maze from the parameters, and keep the population."""


class NewPopulation(Edit, frozen=True, tag="new_population"):
    """Start again in the same maze, with random walks and no dead-end bombs."""


class ClearDeadEnds(Edit, frozen=True, tag="clear_dead_ends"):
    """Remove the bombs that the algorithm put on dead ends."""


EDITS = (Paint, MoveStart, MoveTarget, NewMaze, NewPopulation, ClearDeadEnds)


def first_state(maze: Maze, params: MazeParams, rng: Generator) -> tuple[MazeState, Report]:
    """Create the state at step 0."""
    genomes, tally = _random_genomes(params, rng), np.zeros(1, TALLY)
    tally["next_id"] = 1
    first = walkers_of([1], genomes[:1])
    state = MazeState(maze, find_route(maze), walkers_of([], []), first, empty_heat(maze), tally)
    report = _exchange(state, arrivals=genomes, operator=FOUNDER)
    _rescore(state)
    return state, report


def apply(state: MazeState, params: MazeParams, edit: Edit, rng: Generator) -> Report:
    report = Report()
    match edit:
        case Release(genome=text, count=count):
            check_release(count, params.population)
            worst = state.population.ranking[params.population - count :].tolist()
            report = _exchange(state, worst, REPLACED, [FORM.parse(text)] * count, RELEASED)
        case Rewrite(id=id, genome=text):
            report = _exchange(state, [_slot(state, id)], REWRITTEN, [FORM.parse(text)], EDITED, id)
        case Remove(ids=ids):
            report = _exchange(state, [_slot(state, id) for id in ids], REMOVED)
        case NewPopulation():
            everyone = state.population.ranking.tolist()
            report = _exchange(state, everyone, REPLACED, _random_genomes(params, rng), FOUNDER)
            _set_maze(state, state.maze)
        case Paint(tile=tile, cells=cells):
            _paint(state.maze, tile, cells)
        case MoveStart(to=point):
            _set_maze(state, state.maze._replace(start=_cell_for_end(state.maze, "start", point)))
        case MoveTarget(to=point):
            _set_maze(state, state.maze._replace(target=_cell_for_end(state.maze, "target", point)))
        case NewMaze():
            _set_maze(state, new_maze(params, rng))
        case ClearDeadEnds():
            _clear_dead_ends(state.maze)
        case _:
            raise SandboxError(f"Maze has no edit {type(edit).__name__}")
    _check_room(state, params)
    _rescore(state)
    _renew_limit(state, params)
    return report


def retune(state: MazeState, old: MazeParams, new: MazeParams, rng: Generator) -> Report:
    """Apply new parameters. Population size and genome length change at the next generation."""
    _check_room(state, new)
    before = state.maze
    if new.generator != old.generator:
        _set_maze(state, new_maze(new, rng))
    elif (new.columns, new.rows) != (old.columns, old.rows):
        _set_maze(state, resized(before, new, rng))
    if state.maze is not before:
        _rescore(state)
    if new != old and new.generation_limit == old.generation_limit:
        _renew_limit(state, new)
    return Report()


def _random_genomes(params: MazeParams, rng: Generator) -> list[bytes]:
    genes = np.empty((params.population, params.genome_length), np.uint8)
    fill_at_random(genes.ravel(), rng)
    return [row.tobytes() for row in genes]


def _slot(state: MazeState, id: int) -> int:
    slot = state.population.slot(id)
    if slot is None:
        raise absent("walk", id)
    return slot


def _exchange(
    state: MazeState,
    leavers: Sequence[int] = (),
    cause: int = REMOVED,
    arrivals: Sequence[bytes] = (),
    operator: int = FOUNDER,
    parent: int = NOBODY,
) -> Report:
    """Remove the walks in the slots `leavers`, and add the genomes `arrivals`."""
    old, step, first = state.population, state.step, int(state.tally["next_id"][0])
    members = dict(zip(old.records["id"].tolist(), old.genomes(), strict=True))
    gone = sorted({int(old.records["id"][slot]) for slot in leavers})
    for id in gone:
        del members[id]
    members |= enumerate(arrivals, start=first)
    check_room(len(members), max(map(len, members.values()), default=0))
    state.population = walkers_of(list(members), list(members.values()))
    state.tally["next_id"] += len(arrivals)
    return Report(
        births=births_of(range(first, first + len(arrivals)), step, operator, parent),
        genomes=Genomes.of(arrivals),
        deaths=deaths_of(gone, step, cause),
        last_record=final_inspection(state.maze, old),
    )


def _paint(maze: Maze, tile: Tile, points: Sequence[Point]) -> None:
    cells = [maze.cell(*point) for point in points]
    for what, cell in (("start", maze.start), ("target", maze.target)):
        if tile != "free" and cell in cells:
            raise SandboxError(f"a {tile} cannot go on the {what}, at {maze.point(cell)}")
    maze.tiles[cells] = TILES[tile]


def _cell_for_end(maze: Maze, what: str, point: Point) -> int:
    _clear_dead_ends(maze)
    cell = free_cell(maze, what, point)
    if cell == (maze.target if what == "start" else maze.start):
        raise SandboxError(f"the start and the target cannot both be at {point}")
    return cell


def _clear_dead_ends(maze: Maze) -> None:
    maze.tiles[maze.tiles == DEAD_END] = FREE


def _set_maze(state: MazeState, maze: Maze) -> None:
    """Switch to this maze, and clear the dead-end bombs and the heat map."""
    _clear_dead_ends(maze)
    state.maze, state.heat = maze, empty_heat(maze)


def _check_room(state: MazeState, params: MazeParams) -> None:
    """Check the size limit against the longest genome, since a locked one keeps its length."""
    check_room(params.population, int(state.population.records["length"].max(initial=0)))


def _rescore(state: MazeState) -> None:
    """Find the shortest route again, rescore every walk, and reset the measure of progress."""
    maze, tally = state.maze, state.tally
    state.route = find_route(maze)
    if state.route[-1] != maze.target:  # dead-end bombs must never block the last route
        _clear_dead_ends(maze)
        state.route = find_route(maze)
    tally["evaluations"] += score_and_sort(maze, state.population, ALL_BOMBS)
    score_and_sort(maze, state.champion, PLACED_BOMBS)
    state.champion = update_champion(state.population, state.champion, tally)
    tally["to_beat"] = state.population.records["fitness"].max(initial=-(maze.columns + maze.rows))
    tally["stalled"] = 0


def _renew_limit(state: MazeState, params: MazeParams) -> None:
    if state.generations_left(params) <= 0:
        state.renewed = state.step
