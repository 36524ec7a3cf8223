"""The stages after scoring: crowding, bombs on dead ends, and random changes to the maze."""

from numpy.random import Generator

from sandbox.compiler.decorators import entry, inner, kernel
from sandbox.kit.draws import chance

from .breeding import failed_trials, mutate_steps
from .grid import BOMB, DEAD_END, FREE, NOWHERE, WALL, Cells, Maze, find_route, squared_distance
from .params import Config
from .state import CROWDED, RecordArray, Walkers
from .walking import ALL_BOMBS, new_trail, rank, score_one


@kernel
def crowd(maze: Maze, offspring: Walkers, config: Config, rng: Generator) -> int:
    """Stage 7: mutate the children that end near the best. Returns how many were scored again."""
    centre = offspring.records[offspring.ranking[0]]["end"]
    reach = config.crowding_radius * config.crowding_radius
    trail = new_trail(offspring)
    crowded = 0
    for place in range(config.lock_count, len(offspring.ranking)):
        slot = offspring.ranking[place]
        child = offspring.records[slot]
        near = squared_distance(maze.columns, child["end"], centre) <= reach
        if near and child["newborn"] and not child["killed"]:
            mutate_steps(offspring.genes[slot, : child["length"]], config.gene_mutation_ratio, rng)
            score_one(maze, child, offspring.genes[slot], ALL_BOMBS, trail)
            child["operator"] += CROWDED
            crowded += 1
    if crowded:
        rank(offspring)
    return crowded


@entry
def find_dead_end(offspring: Walkers, config: Config, tally: RecordArray) -> int:
    """Return the best walk's last cell if progress has stalled for too long, or else NOWHERE."""
    best, counts = offspring.records[offspring.ranking[0]], tally[0]
    counts["stalled"] += 1
    progress = best["fitness"] > counts["to_beat"]
    if not progress and counts["stalled"] < config.dead_end_delay:
        return NOWHERE
    counts["to_beat"], counts["stalled"] = best["fitness"], 0
    return NOWHERE if progress else best["end"]


@kernel
def lay_bomb(maze: Maze, route: Cells, cell: int) -> tuple[bool, Cells]:
    """Stage 8: put a bomb on a cell unless it blocks the last route. Return (placed, route)."""
    if route[-1] != maze.target or maze.tiles[cell] != FREE or cell in (maze.start, maze.target):
        return False, route
    maze.tiles[cell] = DEAD_END
    for passed in route:
        if passed == cell:
            detour = find_route(maze)
            if detour[-1] == maze.target:
                return True, detour
            maze.tiles[cell] = FREE
            return False, route
    return True, route


@inner
def redraw(maze: Maze, config: Config, rng: Generator) -> None:
    """Turn random cells into walls or free cells, except the ends and bombs placed by hand."""
    area = maze.columns * maze.rows
    index = failed_trials(rng, config.redraw_ratio, area)
    while index < area:
        y = index // maze.columns
        cell = index + 2 * y + maze.columns + 3
        if cell not in (maze.start, maze.target) and maze.tiles[cell] != BOMB:
            maze.tiles[cell] = WALL if chance(rng, config.redraw_block_ratio) else FREE
        index += 1 + failed_trials(rng, config.redraw_ratio, area)
