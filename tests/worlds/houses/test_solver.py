"""The exact solver."""

from itertools import compress, count, product

import numpy as np
import pytest

from sandbox.errors import SandboxError
from sandbox.worlds.houses.params import Puzzle
from sandbox.worlds.houses.solver import CancelledError, solvable, solve
from sandbox.worlds.houses.streets import Row, fitness_of

from .cases import OPTIMA
from .support import every_puzzle, places, plain_fitness


@pytest.mark.parametrize(("side", "diagonals", "houses", "rows"), OPTIMA)
def test_it_finds_each_known_optimum(side, diagonals, houses, rows):
    puzzle = Puzzle(side, side, 0, side // 2, diagonals)
    assert plain_fitness(places(solve(puzzle).roads), puzzle) == houses


@pytest.mark.parametrize(("width", "height"), [(1, 1), (1, 5), (6, 1), (2, 2), (2, 5), (3, 3)])
def test_it_agrees_with_plain_brute_force_for_every_entry(width, height):
    squares = list(np.ndindex(width, height))
    towns = [set(compress(squares, roads)) for roads in product((0, 1), repeat=len(squares))]
    for puzzle in every_puzzle(width, height):
        assert solve(puzzle).fitness == max(plain_fitness(roads, puzzle) for roads in towns)


@pytest.mark.parametrize(("width", "height"), [(4, 4), (5, 3), (3, 5)])
def test_it_agrees_with_brute_force_on_towns_with_room_for_loops(width, height):
    layouts = np.array(list(product(range(2**width), repeat=height)), Row)
    for puzzle in every_puzzle(width, height)[::5]:
        assert solve(puzzle).fitness == max(fitness_of(layout, puzzle) for layout in layouts)


@pytest.mark.parametrize("diagonals", [False, True])
def test_turning_or_mirroring_a_puzzle_keeps_its_optimum(diagonals):
    entries = [(0, 1), (6, 1), (0, 5), (6, 5), (1, 0), (1, 6), (5, 0), (5, 6)]
    assert len({solve(Puzzle(7, 7, x, y, diagonals)).fitness for x, y in entries}) == 1


def test_a_town_past_the_limit_is_refused():
    assert solvable(Puzzle(64, 9, 0, 0, True)) and solvable(Puzzle(12, 12, 0, 0, True))
    for width, height in ((13, 13), (12, 13), (64, 10)):
        with pytest.raises(SandboxError, match="can be proven only for"):
            solve(Puzzle(width, height, 0, 0, False))


def test_it_stops_when_cancelled():
    asked = count(1)
    with pytest.raises(CancelledError):
        solve(Puzzle(12, 12, 0, 0, False), lambda: next(asked) == 5)
    assert next(asked) == 6
