"""The genetic algorithm: its loop and its stages."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sandbox.compiler.decorators import kernel
from sandbox.kit.draws import below
from sandbox.kit.report_buffer import ReportBuffer, log_birth, log_death, next_row

from .breeding import Recipes, breed, scatter
from .genome import genome_size, pack
from .metrics import at_goal, measure
from .params import Config, Puzzle
from .state import CLEARED, NO_FITNESS, REPLACED, Pool
from .streets import Layout, count_houses

Choice = NDArray[np.bool_]  # for each slot, whether it stays


@kernel
def evolve(
    pool: Pool,
    step: int,
    last_step: int,
    recipes: Recipes,
    puzzle: Puzzle,
    config: Config,
    rng: Generator,
    buffer: ReportBuffer,
) -> int:
    """Run from `step` until `last_step` or the goal, and return the step reached."""
    while step < last_step and not at_goal(pool, config):
        step += 1
        generation(pool, step, recipes, puzzle, config, rng, buffer)
        measure(next_row(buffer), pool, config)
    return step


@kernel(inline="always")
def generation(
    pool: Pool,
    step: int,
    recipes: Recipes,
    puzzle: Puzzle,
    config: Config,
    rng: Generator,
    buffer: ReportBuffer,
) -> int:
    """Make generation `step`, and return how many layouts were kept from the one before."""
    if config.restarts and step - pool.tally[0]["peak_step"] > config.patience:
        kept = restart(pool, step, buffer)
        scatter(pool, kept, recipes, puzzle, rng)
    else:
        kept = cull(pool, select(pool, config, rng), step, REPLACED, buffer)
        breed(pool, kept, recipes, puzzle, config, rng)
    score(pool, kept, puzzle)
    register(pool, kept, step, recipes, puzzle, buffer)
    rank(pool, step)
    return kept


@kernel
def restart(pool: Pool, step: int, buffer: ReportBuffer) -> int:
    """Remove every layout. Return the number kept, which is 0."""
    tally = pool.tally[0]
    tally["restarts"] += 1
    tally["peak"] = NO_FITNESS
    return cull(pool, np.zeros(len(pool.ids), np.bool_), step, CLEARED, buffer)


@kernel
def select(pool: Pool, config: Config, rng: Generator) -> Choice:
    """Choose which layouts stay: the best half, or a random half when selection is off."""
    size = len(pool.ids)
    stays = np.zeros(size, np.bool_)
    for place in range((size + 1) // 2):
        slot = pool.ranking[place]
        if not config.selection:
            slot = below(rng, size)
            while stays[slot]:
                slot = below(rng, size)
        stays[slot] = True
    return stays


@kernel(_nrt=False)
def cull(pool: Pool, stays: Choice, step: int, cause: int, buffer: ReportBuffer) -> int:
    """Move the survivors to the first slots, log the other deaths, and return the number kept."""
    ids, layouts, fitness = pool.ids, pool.layouts, pool.fitness
    kept = 0
    for slot in range(len(ids)):
        if stays[slot]:
            ids[kept], fitness[kept] = ids[slot], fitness[slot]
            for y in range(layouts.shape[1]):
                layouts[kept, y] = layouts[slot, y]
            kept += 1
        else:
            log_death(buffer, ids[slot], step, cause)
    return kept


@kernel
def score(pool: Pool, first: int, puzzle: Puzzle) -> None:
    """Score the slots from `first` on."""
    _score_slots(pool, first, puzzle, np.empty(puzzle.height, np.uint64))
    pool.tally[0]["evaluations"] += len(pool.ids) - first


@kernel(_nrt=False)
def _score_slots(pool: Pool, first: int, puzzle: Puzzle, streets: Layout) -> None:
    for slot in range(first, len(pool.ids)):
        pool.fitness[slot] = count_houses(pool.layouts[slot], puzzle, streets)


@kernel
def register(
    pool: Pool, first: int, step: int, recipes: Recipes, puzzle: Puzzle, buffer: ReportBuffer
) -> None:
    """Give ids to the layouts from `first` on, and log each birth with its fitness."""
    tally = pool.tally[0]
    genome = np.empty(genome_size(puzzle), np.uint8)
    for slot in range(first, len(pool.ids)):
        tally["last_id"] += 1
        pool.ids[slot] = id = tally["last_id"]
        pack(pool.layouts[slot], puzzle, genome)
        recipe, fitness = recipes[slot], pool.fitness[slot]
        parent, mate, operator = recipe["parent"], recipe["mate"], recipe["operator"]
        log_birth(buffer, id, parent, mate, step, operator, fitness, genome)


@kernel
def rank(pool: Pool, step: int) -> None:
    """Sort the population, and update the peak and the champion."""
    _sort_slots(pool.fitness, pool.ranking)
    tally, leader = pool.tally[0], pool.ranking[0]
    fitness = pool.fitness[leader]
    if fitness > tally["peak"]:
        tally["peak"], tally["peak_step"] = fitness, step
    if fitness > tally["record"]:
        tally["record"], tally["record_step"], tally["record_id"] = fitness, step, pool.ids[leader]
        for y in range(len(pool.champion)):
            pool.champion[y] = pool.layouts[leader, y]


@kernel
def _sort_slots(fitness: NDArray[np.int64], ranking: NDArray[np.int64]) -> None:
    """Rank the slots by a counting sort. Newer layouts win ties, so the search keeps moving."""
    most = 0
    for houses in fitness:
        most = max(most, houses)
    no_worse = np.zeros(most + 1, np.int64)  # how many have at least that many houses
    for houses in fitness:
        no_worse[houses] += 1
    for houses in range(most, 0, -1):
        no_worse[houses - 1] += no_worse[houses]
    for slot in range(len(fitness)):
        no_worse[fitness[slot]] -= 1
        ranking[no_worse[fitness[slot]]] = slot
