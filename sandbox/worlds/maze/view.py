"""Copies of the state for the window, the Inspector and scripts."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sandbox.kit.genome import Genomes
from sandbox.kit.report import Gauge, Inspection, Knockout, Population

from .genome import FORM
from .grid import NO_ROUTE, Cells, Maze, Point, route_length
from .params import MazeParams
from .state import WALKER, Heat, MazeState, Walkers
from .walking import ALL_BOMBS, score_one

MAX_KNOCKOUTS = 200  # a longer genome is knocked out several steps at a time


@dataclass(frozen=True)
class Walk:
    """The result of running one genome in a maze."""

    genome: bytes
    path: NDArray[np.int32]  # x and y at the start, and after each step that was taken
    moved: NDArray[np.bool_]  # for each step that was tried, whether it was taken
    fitness: float
    killed: bool
    solved: bool

    @property
    def tried(self) -> int:
        return len(self.moved)

    @property
    def moves(self) -> int:
        return len(self.path) - 1

    @property
    def end(self) -> Point:
        x, y = self.path[-1].tolist()
        return x, y

    @property
    def outcome(self) -> str:
        if self.solved:
            return f"Reaches the target in {self.moves:,} moves"
        if self.killed:
            return f"Killed by the bomb at {self.end}"
        return f"Ends {-self.fitness:,.1f} cells from the target"


@dataclass(frozen=True)
class MazeView:
    step: int
    params: MazeParams
    maze: Maze
    route: Cells  # to the target or, if it has none, to the nearest cell
    population: Walkers
    champion: Walkers
    champion_step: int
    heat: Heat

    @property
    def shortest(self) -> int | None:
        length = route_length(self.route, self.maze.target)
        return None if length == NO_ROUTE else length


def trace(maze: Maze, genome: bytes, deadly: np.uint8 = ALL_BOMBS) -> Walk:
    genes, trail = np.frombuffer(genome, np.uint8).copy(), np.empty(len(genome) + 1, np.int32)
    walker = np.zeros(1, WALKER)[0]
    walker["length"] = len(genome)
    tried = score_one(maze, walker, genes, deadly, trail)
    arrived = np.ones(tried + 1, bool)
    arrived[1:] = trail[1 : tried + 1] != trail[:tried]
    path = maze.points(trail[np.flatnonzero(arrived)])
    killed, solved = bool(walker["killed"]), bool(walker["end"] == maze.target)
    return Walk(genome, path, arrived[1:], float(walker["fitness"]), killed, solved)


def view(state: MazeState, params: MazeParams) -> MazeView:
    return MazeView(
        state.step,
        params,
        state.maze.copy(),
        state.route.copy(),
        state.population.copy(),
        state.champion.copy(),
        int(state.tally["champion_step"][0]),
        state.heat.copy(),
    )


def population(walkers: Walkers) -> Population:
    records = walkers.records
    columns = {name: records[name].copy() for name in ("fitness", "moves", "killed")}
    genomes = Genomes.from_rows(walkers.genes, records["length"])
    return Population(records["id"].copy(), genomes, columns)


def inspect(state: MazeState, id: int) -> Inspection | None:
    slot = state.population.slot(id)
    if slot is None:
        return None
    ranking = state.population.ranking.tolist()
    standing = f"Rank {ranking.index(slot) + 1:,} of {len(ranking):,}"
    return describe(state.maze, id, state.population.genome(slot), standing)


def describe(maze: Maze, id: int, genome: bytes, standing: str = "") -> Inspection:
    walk = trace(maze, genome)
    taken = f"{walk.moves:,} of {len(genome):,}"
    return Inspection(
        id,
        f"Walk {id}",
        standing,
        gauges=(Gauge("Steps taken", walk.moves, len(genome), taken),),
        facts={"Fitness": f"{walk.fitness:.2f}".replace("-", "−"), "Outcome": walk.outcome},
        genome=FORM.text(genome),
        at=walk.end,
        detail=walk,
    )


def knockouts(maze: Maze, genome: bytes) -> list[Knockout]:
    """Score the whole genome, and then each version that lacks one step, or one run of steps."""

    def tried(part: str, genome: bytes) -> Knockout:
        return Knockout(part, FORM.text(genome), trace(maze, genome).fitness)

    results = [tried("whole genome", genome)]
    size = -(-len(genome) // MAX_KNOCKOUTS)
    for begin in range(0, len(genome) if len(genome) > 1 else 0, size):
        end = min(begin + size, len(genome))
        one = f"step {end} ({FORM.text(genome[begin:end])})"
        part = one if end - begin == 1 else f"steps {begin + 1:,} to {end:,}"
        results.append(tried(part, genome[:begin] + genome[end:]))
    return results
