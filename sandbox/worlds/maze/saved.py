"""Save and load the state. Fitness and the route are recomputed on loading."""

from typing import Annotated

import msgspec
import numpy as np

from sandbox.errors import SandboxError, blaming
from sandbox.kit.edits import Count, OwnId
from sandbox.kit.ga.population import check_ids, check_past
from sandbox.kit.world import Saved

from .genome import FORM
from .grid import BOMB, DEAD_END, FREE, WALL, Maze, Point, build_maze, find_route
from .layouts.lines import Line, draw, tiles_of
from .params import MAX_POPULATION, MAX_SIDE, MazeParams, check_room
from .state import TALLY, Heat, MazeState, Walkers, empty_heat, walkers_of
from .walking import ALL_BOMBS, PLACED_BOMBS, score_and_sort

LEGEND = {".": FREE, "#": WALL, "*": BOMB, "X": DEAD_END}


class SavedWalk(Saved):
    id: OwnId
    genome: str


class SavedMaze(Saved):
    maze: list[str]  # in the marks of LEGEND
    start: Point
    target: Point
    walks: Annotated[list[SavedWalk], msgspec.Meta(max_length=MAX_POPULATION)]
    champion: SavedWalk  # the best walk found so far
    champion_step: Count  # the generation in which it was found
    next_id: OwnId
    evaluations: Count
    to_beat: Annotated[float, msgspec.Meta(ge=-2 * MAX_SIDE, le=0)]
    stalled: Count
    endings: list[list[Count]]  # the heat map
    renewed: Count = 0


_TALLIED = ("champion_step", "next_id", "evaluations", "to_beat", "stalled")


def dump(state: MazeState) -> SavedMaze:
    maze = state.maze
    return SavedMaze(
        maze=draw(maze.grid, LEGEND),
        start=maze.point(maze.start),
        target=maze.point(maze.target),
        walks=_dump_walks(state.population),
        champion=_dump_walks(state.champion)[0],
        endings=state.heat.tolist(),
        renewed=state.renewed,
        **{name: state.tally[name].item() for name in _TALLIED},
    )


def load(saved: SavedMaze, params: MazeParams, step: int) -> MazeState:
    _check(saved, params, step)
    with blaming("maze"):
        rows = [Line(*each) for each in enumerate(saved.maze, start=1)]
        maze = build_maze(tiles_of(rows, params.columns, LEGEND), saved.start, saved.target)
    population, champion = _load_walks(saved.walks), _load_walks([saved.champion])
    score_and_sort(maze, population, ALL_BOMBS)
    score_and_sort(maze, champion, PLACED_BOMBS)
    tally = np.zeros(1, TALLY)
    tally["step"] = step
    for name in _TALLIED:
        tally[name] = getattr(saved, name)
    heat = _load_heat(saved.endings, maze)
    return MazeState(maze, find_route(maze), population, champion, heat, tally, saved.renewed)


def _check(saved: SavedMaze, params: MazeParams, step: int) -> None:
    if len(saved.maze) != params.rows:
        raise SandboxError(f"maze: there are {len(saved.maze):,} rows, but rows is {params.rows:,}")
    check_ids("walks", [walk.id for walk in saved.walks], [saved.champion.id], saved.next_id)
    check_past(step, champion_step=saved.champion_step, renewed=saved.renewed)


def _dump_walks(walkers: Walkers) -> list[SavedWalk]:
    texts = map(FORM.text, walkers.genomes())
    return [SavedWalk(*each) for each in zip(walkers.records["id"].tolist(), texts, strict=True)]


def _load_walks(walks: list[SavedWalk]) -> Walkers:
    genomes = {}
    for walk in sorted(walks, key=lambda walk: walk.id):
        with blaming(f"walk {walk.id}"):
            genomes[walk.id] = FORM.parse(walk.genome)
            check_room(len(walks), len(genomes[walk.id]))
    return walkers_of(list(genomes), list(genomes.values()))


def _load_heat(endings: list[list[int]], maze: Maze) -> Heat:
    heat = empty_heat(maze)
    down, across = heat.shape
    if len(endings) != down or any(len(row) != across for row in endings):
        raise SandboxError(f"endings: this maze needs {down} rows of {across} counts")
    heat[:] = endings
    return heat
