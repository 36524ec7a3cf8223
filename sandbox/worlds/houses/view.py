"""Copies of the state for the window, the Inspector and scripts."""

from dataclasses import dataclass

import numpy as np

from sandbox.kit.genome import Genomes
from sandbox.kit.report import Gauge, Inspection, Knockout, Population

from .genome import encode, write_layout
from .params import HousesParams, Puzzle
from .state import HousesState, Pool
from .streets import Layout, Town, fitness_of, span, survey, to_squares


@dataclass(frozen=True)
class HousesView:
    pool: Pool
    champion: Town


def view(state: HousesState, params: HousesParams) -> HousesView:
    return HousesView(state.pool.copy(), survey(state.pool.champion, params.puzzle))


def population(pool: Pool, puzzle: Puzzle) -> Population:
    genomes = Genomes.of(encode(roads) for roads in to_squares(pool.layouts, puzzle.width))
    return Population(pool.ids.copy(), genomes, {"fitness": pool.fitness.copy()})


def inspect(pool: Pool, puzzle: Puzzle, id: int) -> Inspection | None:
    slot = pool.find(id)
    if slot is None:
        return None
    rank = int(np.flatnonzero(pool.ranking == slot)[0]) + 1
    return describe(id, pool.layouts[slot], puzzle, f"Rank {rank:,} of {len(pool.ids):,}")


def describe(id: int, layout: Layout, puzzle: Puzzle, standing: str = "") -> Inspection:
    town = survey(layout, puzzle)
    houses, streets = int((~town.roads).sum()), int(town.streets.sum())
    return Inspection(
        id,
        f"Layout {id}",
        standing,
        gauges=(
            Gauge("Houses reached", town.fitness, max(houses, 1), f"{town.fitness} of {houses}"),
        ),
        facts={
            "Fitness": str(town.fitness),
            "Roads joined": f"{streets} of {town.roads.size - houses}",
        },
        genome=write_layout(layout, puzzle.width),
        detail=town,
    )


def knockouts(layout: Layout, puzzle: Puzzle) -> list[Knockout]:
    """Score the whole layout, and then each version with one square but the entry flipped."""

    def tried(part: str, layout: Layout) -> Knockout:
        return Knockout(part, write_layout(layout, puzzle.width), fitness_of(layout, puzzle))

    results = [tried("whole layout", layout)]
    for (y, x), road in np.ndenumerate(to_squares(layout, puzzle.width)):
        if (x, y) != (puzzle.entry_x, puzzle.entry_y):
            flipped = layout.copy()
            flipped[y] ^= np.uint64(span(x, 1))
            results.append(tried(f"{'road' if road else 'house'} at ({x}, {y})", flipped))
    return results
