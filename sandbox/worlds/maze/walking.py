"""Walking a genome through the maze, and scoring and ranking walks."""

import numpy as np

from sandbox.compiler.decorators import entry, inner, kernel

from .grid import BOMB, DEAD_END, WALL, Cells, Maze, fitness_at, squared_distance
from .params import MAX_GENE_SIZE, MAX_POPULATION, MAX_SIDE
from .state import Genome, RecordArray, Walkers, blank_walkers

# The lowest tile that ends a walk. As numpy values they share one compiled signature.
ALL_BOMBS, PLACED_BOMBS, NO_BOMBS = np.uint8(DEAD_END), np.uint8(BOMB), np.uint8(BOMB + 1)

# Lowest cost first: solutions by length, then other walks by distance, then killed walks.
UNSOLVED_COST = MAX_GENE_SIZE
KILLED_COST = UNSOLVED_COST + 2 * MAX_SIDE**2
SLOT_BITS = MAX_POPULATION.bit_length()


@inner
def walk(maze: Maze, genome: Genome, deadly: np.uint8, trail: Cells) -> tuple[int, int]:
    """Try each step in turn, up to the target or a bomb; return how many were tried, and taken.

    `trail` gets the start, and then where the walker stands after each try.
    """
    tiles, strides = maze.tiles, maze.strides
    cell = trail[0] = maze.start
    moves = 0
    for tried in range(len(genome)):
        if cell == maze.target:
            return tried, moves
        stride = strides[genome[tried]]
        # Unsigned, and with no branch on walls: this loop is most of the world's time.
        tile = tiles[np.uintp(cell + stride)]
        moved = np.int64(tile != WALL)
        cell += stride & -moved
        moves += moved  # type: ignore[assignment]
        trail[tried + 1] = cell
        if tile >= deadly:
            return tried + 1, moves
    return len(genome), moves


@kernel
def new_trail(walkers: Walkers) -> Cells:
    return np.empty(walkers.genes.shape[1] + 1, np.int32)


@entry
def score_one(maze: Maze, walker: np.void, genes: Genome, deadly: np.uint8, trail: Cells) -> int:
    """Walk one genome, record the result in `walker`, and return how many steps were tried."""
    tried, moves = walk(maze, genes[: walker["length"]], deadly, trail)
    end = trail[tried]
    walker["end"], walker["moves"] = end, moves
    walker["killed"] = maze.tiles[end] >= deadly
    if walker["killed"]:
        walker["fitness"], walker["cost"] = -(maze.columns + maze.rows), KILLED_COST
    else:
        distance = squared_distance(maze.columns, walker["end"], maze.target)
        walker["fitness"] = fitness_at(maze.columns, walker["end"], maze.target)
        walker["cost"] = UNSOLVED_COST + distance if distance else moves
    return tried


@kernel
def rank(walkers: Walkers) -> None:
    """Sort by cost, then by slot. This merge sort compiles much faster than numpy's sort."""
    count = len(walkers.records)
    keys, merged = np.empty(count, np.int64), np.empty(count, np.int64)
    for slot in range(count):
        keys[slot] = walkers.records[slot]["cost"] << SLOT_BITS | slot
    run = 1
    while run < count:
        for begin in range(0, count, 2 * run):
            middle, end = min(begin + run, count), min(begin + 2 * run, count)
            left, right = begin, middle
            for place in range(begin, end):
                from_left = right == end or (left < middle and keys[left] < keys[right])
                merged[place] = keys[left if from_left else right]
                left += from_left
                right += not from_left
        keys, merged = merged, keys
        run *= 2
    for place in range(count):
        walkers.ranking[place] = keys[place] & ((1 << SLOT_BITS) - 1)


@kernel
def score_and_sort(maze: Maze, walkers: Walkers, deadly: np.uint8) -> int:
    """Stage 6: score and rank the walkers. Return how many were scored."""
    trail = new_trail(walkers)
    for slot in range(len(walkers.records)):
        score_one(maze, walkers.records[slot], walkers.genes[slot], deadly, trail)
    rank(walkers)
    return len(walkers.records)


@entry
def is_solved(population: Walkers) -> bool:
    return (
        len(population.ranking) > 0
        and population.records[population.ranking[0]]["cost"] <= UNSOLVED_COST
    )


@kernel
def update_champion(population: Walkers, champion: Walkers, tally: RecordArray) -> Walkers:
    """Return the champion, or a copy of the population's best walk if that is better."""
    if len(population.ranking) == 0:
        return champion
    slot = population.ranking[0]
    best = population.records[slot]
    if best["cost"] >= champion.records[0]["cost"]:
        return champion
    champion = blank_walkers(np.int64(1), best["length"])  # type: ignore[arg-type]
    champion.records[0], champion.ranking[0] = best, 0
    for index in range(best["length"]):
        champion.genes[0, index] = population.genes[slot, index]
    tally[0]["champion_step"] = tally[0]["step"]
    return champion
