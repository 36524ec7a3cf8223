"""The genetic algorithm's loop."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sandbox.compiler.decorators import inner, kernel
from sandbox.kit.report_buffer import ReportBuffer, log_birth, log_death, next_row

from .breeding import add_newcomers, cross, keep_fittest, mutate, optimize, shuffle
from .grid import NOWHERE, Cells, Maze, find_route
from .metrics import measure
from .params import Config
from .stagnation import crowd, find_dead_end, lay_bomb, redraw
from .state import BOMBED, ONLY_BRED, REPLACED, Heat, RecordArray, Walkers, patch_side
from .walking import ALL_BOMBS, PLACED_BOMBS, is_solved, score_and_sort, update_champion

# What events need to know about a generation besides its metrics. `bomb` is NOWHERE if none.
NOTE = np.dtype([("bomb", "i8"), ("champion", "i8"), ("end", "i8"), ("moves", "i8")])


@kernel
def evolve(
    maze: Maze,
    route: Cells,
    population: Walkers,
    champion: Walkers,
    heat: Heat,
    tally: RecordArray,
    config: Config,
    rng: Generator,
    buffer: ReportBuffer,
    notes: NDArray[np.void],
) -> tuple[Cells, Walkers, Walkers]:
    """Run a generation for each of `notes`; return the route, population and champion."""
    counts = tally[0]
    for generation in range(len(notes)):
        note = notes[generation]
        counts["step"] += 1

        if not config.selection:
            shuffle(population.ranking, rng)
        survivors = keep_fittest(population, config.survivors)
        parents = add_newcomers(population, survivors, config, tally, rng)
        offspring = cross(population, parents, config, tally, rng)
        mutate(offspring, config, rng)
        if config.optimize:
            optimize(maze, offspring, rng)
        counts["evaluations"] += score_and_sort(maze, offspring, ALL_BOMBS)
        if config.crowding and not is_solved(offspring):
            counts["evaluations"] += crowd(maze, offspring, config, rng)
        champion = update_champion(offspring, champion, tally)
        _log_generation(maze, population, parents, offspring, counts["step"], buffer)
        _add_to_heat_map(heat, maze, offspring)

        dead_end = find_dead_end(offspring, config, tally) if config.dead_ends else NOWHERE
        if dead_end != NOWHERE:
            laid, route = lay_bomb(maze, route, dead_end)
            if laid:
                note["bomb"] = dead_end
                counts["evaluations"] += score_and_sort(maze, offspring, ALL_BOMBS)
                counts["to_beat"] = offspring.records[offspring.ranking[0]]["fitness"]
        if config.auto_mutate and not (config.stop_at_target and is_solved(offspring)):
            redraw(maze, config, rng)
            route = find_route(maze)
            counts["evaluations"] += score_and_sort(maze, offspring, ALL_BOMBS)
            score_and_sort(maze, champion, PLACED_BOMBS)
            champion = update_champion(offspring, champion, tally)

        population = offspring
        measure(next_row(buffer), maze, route, population, champion, tally)
        best = champion.records[0]
        note["champion"], note["end"], note["moves"] = best["id"], best["end"], best["moves"]
        if config.stop_at_target and is_solved(population):
            break
    return route, population, champion


@inner
def _log_generation(
    maze: Maze, old: Walkers, parents: Walkers, offspring: Walkers, step: int, buffer: ReportBuffer
) -> None:
    for slot in range(len(old.records)):
        walker = old.records[slot]
        if not walker["locked"]:
            log_death(buffer, walker["id"], step, BOMBED if walker["killed"] else REPLACED)
    for slot in range(len(parents.records)):
        if parents.records[slot]["newborn"]:
            log_death(buffer, parents.records[slot]["id"], step, ONLY_BRED)
    for walkers in (parents, offspring):
        for slot in range(len(walkers.records)):
            born = walkers.records[slot]
            if born["newborn"]:
                genome = walkers.genes[slot, : born["length"]]
                parent, mate, operator = born["parent"], born["mate"], born["operator"]
                log_birth(buffer, born["id"], parent, mate, step, operator, 0.0, genome)


@inner
def _add_to_heat_map(heat: Heat, maze: Maze, offspring: Walkers) -> None:
    side, width = np.uint32(patch_side(maze.columns, maze.rows)), np.uint32(maze.columns + 2)
    for slot in range(len(offspring.records)):
        if offspring.records[slot]["newborn"]:
            inside = np.uint32(offspring.records[slot]["end"] - maze.columns - 3)
            heat[np.uint32(inside // width) // side, np.uint32(inside % width) // side] += 1
