"""Walks, routes, new mazes and the genome's text."""

import math

import numpy as np
import pytest

from sandbox.errors import GenomeError
from sandbox.worlds.maze.genome import FORM
from sandbox.worlds.maze.grid import FREE, WALL
from sandbox.worlds.maze.view import trace
from sandbox.worlds.maze.world import WORLD

from .support import POCKET, ROUND_THE_POCKET, SEALED, begin, peopled, ranked_ids, score


def walked(layout, genome):
    return trace(begin(layout).state.maze, FORM.parse(genome))


def distances(grid):
    """Steps from the top left cell, by the plainest search."""
    free = {(x, y) for y, x in np.argwhere(grid == FREE).tolist()}
    steps, queue = {(0, 0): 0}, [(0, 0)]
    for x, y in queue:
        for cell in {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)} & free - steps.keys():
            steps[cell] = steps[x, y] + 1
            queue.append(cell)
    return steps


def test_a_step_into_a_wall_or_off_the_edge_is_skipped():
    walk = walked(POCKET, "NWESE")
    assert walk.moved.tolist() == [False, False, True, False, True]
    assert walk.path.tolist() == [[0, 0], [1, 0], [2, 0]]
    assert walk.moves == 2


def test_fitness_is_minus_the_straight_line_distance():
    assert score(begin(POCKET), "SSE") == {"fitness": -math.hypot(4, 2), "solved": False}


def test_a_walk_ends_at_the_target():
    walk = walked(POCKET, ROUND_THE_POCKET + "SS")
    assert (walk.solved, walk.fitness, walk.tried, walk.end) == (True, 0, 9, (5, 0))


def test_the_shorter_solution_ranks_first_and_the_killed_last():
    run = peopled("S.T\n*..\n", "S", "W", "ESEN", "E", "EE")
    killed, idle, longer, near, shorter = run.living().tolist()
    assert ranked_ids(run.state.population) == [shorter, longer, near, idle, killed]
    assert (run.values()["path_length"], run.values()["killed"]) == (2, 1)


def test_with_no_route_the_optimum_is_the_nearest_cell_in_reach():
    values = begin(SEALED).values()
    assert (values["shortest"], values["optimum"]) == (-1, -2)


@pytest.mark.parametrize("ratio", [0, 0.25, 0.45, 1])
def test_a_new_random_maze_has_a_route_of_the_length_stated(ratio):
    for seed in range(1, 11):
        run = begin(seed=seed, columns=17, rows=11, block_ratio=ratio)
        assert run.values()["shortest"] == distances(run.state.maze.grid)[16, 10]


def test_the_block_ratio_is_the_share_blocked():
    grid = begin(columns=100, rows=100).state.maze.grid
    assert (grid == WALL).mean() == pytest.approx(0.25, abs=0.02)


@pytest.mark.parametrize("size", [(21, 21), (20, 20), (8, 13), (1, 6), (2, 7), (2, 2), (4, 3)])
def test_a_true_maze_has_one_way_between_any_two_cells(size):
    for seed in range(1, 6):
        grid = begin(
            seed=seed, generator="true_maze", columns=size[0], rows=size[1]
        ).state.maze.grid
        free = grid == FREE
        joins = (free[1:] & free[:-1]).sum() + (free[:, 1:] & free[:, :-1]).sum()
        assert len(distances(grid)) == free.sum() == joins + 1


def test_a_genome_reads_the_same_however_it_is_typed():
    assert FORM.text(FORM.parse("\ufeff# a walk\r\n ee ss\r\n\r\nnW # home\n")) == "EESSNW"


@pytest.mark.parametrize(
    ("text", "message"),
    [("EE\nSX", "line 2: 'x' is no step"), ("# E", "empty"), ("E" * 100_001, "100,000 steps")],
    ids=["stray", "empty", "long"],
)
def test_a_mistake_in_a_genome_is_named(text, message):
    with pytest.raises(GenomeError, match=message):
        FORM.parse(text)


def test_a_tracked_rule_is_found_across_the_parts_of_a_genome():
    bears = FORM.bearer_test("e n")
    assert bears(FORM.parse("S" * 9 + "EN"))
    assert not bears(FORM.parse("NE"))


def test_knockouts_leave_out_each_step_in_turn():
    run = begin(POCKET)
    whole, *parts = WORLD.knockouts(run.state, run.params, "W" + ROUND_THE_POCKET)
    assert (whole.fitness, len(parts)) == (0, 10)
    assert (parts[0].part, parts[0].genome, parts[0].fitness) == ("step 1 (W)", ROUND_THE_POCKET, 0)
    assert parts[-1].fitness == -1
    assert all(part.fitness < 0 for part in parts[1:])


def test_knockouts_of_a_long_genome_are_few():
    run = begin(POCKET)
    _, *parts = WORLD.knockouts(run.state, run.params, "E" * 20_000)
    assert (len(parts), parts[0].part) == (200, "steps 1 to 100")
