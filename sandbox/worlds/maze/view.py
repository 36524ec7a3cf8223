"""What a watcher sees. Everything here is a copy."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sandbox.genome import Genomes
from sandbox.report import Gauge, Inspection, Knockout, Population

from .genome import FORM
from .grid import NO_ROUTE, Cells, Maze, Point, route_length
from .params import MazeParams
from .state import Heat, MazeState, Walkers, walkers_of
from .walking import ALL_BOMBS, new_trail, score_one, walk

MAX_KNOCKOUTS = 200  # a longer genome loses several steps at a time


@dataclass(frozen=True)
class Walk:
    """How one genome fares in a maze."""

    genome: bytes
    trail: NDArray[np.int32]  # x and y at the start, and after each step that was tried
    moves: int
    fitness: float
    killed: bool
    solved: bool

    @property
    def tried(self) -> int:
        return len(self.trail) - 1

    @property
    def end(self) -> Point:
        x, y = self.trail[-1].tolist()
        return x, y

    @property
    def moved(self) -> NDArray[np.bool_]:
        """For each step tried, whether it was taken."""
        return np.diff(self.trail.sum(axis=1)) != 0

    @cached_property
    def path(self) -> NDArray[np.int32]:
        """The trail without its bumps into walls."""
        return self.trail[np.append(True, self.moved)]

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
    walkers = walkers_of([0], [genome])
    walker, genes, trail = walkers.records[0], walkers.genes[0], new_trail(walkers)
    score_one(maze, walker, genes, deadly, trail)
    tried, moves = walk(maze, genes, deadly, trail)
    killed, solved = bool(walker["killed"]), bool(walker["end"] == maze.target)
    points = maze.points(trail[: tried + 1])
    return Walk(genome, points, moves, float(walker["fitness"]), killed, solved)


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
    """The genome as it is, then without each step in turn."""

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
