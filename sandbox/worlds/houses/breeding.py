"""Create layouts: at random, by crossover or by mutation."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sandbox.compiler.decorators import kernel
from sandbox.kit.draws import below, chance
from sandbox.kit.report import FOUNDER, NOBODY

from .params import Config, Puzzle
from .state import CROSSOVER, MUTATION, Pool
from .streets import NO_SQUARES, Layout, span

ROAD_SHARE = 0.5  # of a random layout

# How a layout was made. It is a copy of its parent except for the rectangle at (x, y). A mutation
# flips that rectangle; a crossover replaces it with the mate's rectangle at (from_x, from_y).
RECIPE = np.dtype(
    [
        (name, "i8")
        for name in ("operator", "parent", "mate", "x", "y", "width", "height", "from_x", "from_y")
    ]
)
Recipes = NDArray[np.void]  # one for each slot


def blank_recipes(pool: Pool) -> Recipes:
    return np.zeros(len(pool.ids), RECIPE)


@kernel(_nrt=False, forceinline=True)
def pave_entry(layout: Layout, puzzle: Puzzle) -> None:
    layout[puzzle.entry_y] |= span(puzzle.entry_x, 1)


@kernel(_nrt=False)
def scatter(pool: Pool, first: int, recipes: Recipes, puzzle: Puzzle, rng: Generator) -> None:
    """Fill the slots from `first` on with random layouts."""
    for slot in range(first, len(pool.ids)):
        layout, recipe = pool.layouts[slot], recipes[slot]
        for y in range(puzzle.height):
            layout[y] = NO_SQUARES
            for x in range(puzzle.width):
                layout[y] |= span(x, 1) if chance(rng, ROAD_SHARE) else NO_SQUARES
        pave_entry(layout, puzzle)
        recipe["operator"], recipe["parent"], recipe["mate"] = FOUNDER, NOBODY, NOBODY


@kernel(_nrt=False)
def breed(
    pool: Pool, parents: int, recipes: Recipes, puzzle: Puzzle, config: Config, rng: Generator
) -> None:
    """Fill the slots after the first `parents` with their children."""
    ids, layouts = pool.ids, pool.layouts
    for slot in range(parents, len(ids)):
        child, recipe = layouts[slot], recipes[slot]
        parent = below(rng, parents)
        for y in range(puzzle.height):
            child[y] = layouts[parent, y]
        if chance(rng, config.mutation_rate):
            _flip(child, recipe, puzzle, rng)
            recipe["operator"], recipe["parent"], recipe["mate"] = MUTATION, ids[parent], NOBODY
        else:
            mate = _another(rng, parent, parents)
            _choose_rectangle(recipe, puzzle, config.paste_in_place, rng)
            _paste(child, layouts[mate], recipe)
            recipe["operator"], recipe["parent"], recipe["mate"] = CROSSOVER, ids[parent], ids[mate]
        pave_entry(child, puzzle)


@kernel(_nrt=False, forceinline=True)
def _another(rng: Generator, taken: int, limit: int) -> int:
    """A random integer below `limit`, other than `taken` if possible."""
    other = taken + 1 + below(rng, limit - 1)
    return other if other < limit else other - limit


@kernel(_nrt=False, forceinline=True)
def _flip(child: Layout, recipe: np.void, puzzle: Puzzle, rng: Generator) -> None:
    entry = puzzle.entry_y * puzzle.width + puzzle.entry_x
    y, x = divmod(_another(rng, entry, puzzle.width * puzzle.height), puzzle.width)
    child[y] ^= span(x, 1)
    recipe["x"], recipe["y"], recipe["width"], recipe["height"] = x, y, 1, 1


@kernel(_nrt=False, forceinline=True)
def _choose_rectangle(recipe: np.void, puzzle: Puzzle, in_place: bool, rng: Generator) -> None:
    width, height = 1 + below(rng, puzzle.width), 1 + below(rng, puzzle.height)
    columns, rows = puzzle.width - width + 1, puzzle.height - height + 1
    recipe["width"], recipe["height"] = width, height
    recipe["from_x"], recipe["from_y"] = below(rng, columns), below(rng, rows)
    if in_place:
        recipe["x"], recipe["y"] = recipe["from_x"], recipe["from_y"]
    else:
        recipe["x"], recipe["y"] = below(rng, columns), below(rng, rows)


@kernel(_nrt=False, forceinline=True)
def _paste(child: Layout, mate: Layout, recipe: np.void) -> None:
    x, y = int(recipe["x"]), int(recipe["y"])
    from_x, from_y = int(recipe["from_x"]), int(recipe["from_y"])
    covered = span(x, int(recipe["width"]))
    for row in range(recipe["height"]):
        piece = mate[from_y + row] >> from_x << x
        child[y + row] = child[y + row] & ~covered | piece & covered
