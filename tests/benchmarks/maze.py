"""Maze against a plain DEAP program for the same problem, in evaluations a second.

Both take all eight stages on default mazes, and count one evaluation for each genome scored. A
default maze is solved in a few generations, so both go on to GENERATIONS, shortening the solution.
"""

import math
import random
import time
from itertools import count

import numpy as np
from deap import base, creator, tools
from numba import njit

import sandbox

MARK = 20
GENERATIONS = 500
SECONDS = 1.0

SIDE, GENES = 20, 80
WIDTH = SIDE + 2  # with a frame of walls
START, TARGET = WIDTH + 1, SIDE * WIDTH + SIDE
STEPS = (-WIDTH, 1, WIDTH, -1)
FREE, WALL, BOMB = range(3)

creator.create("MazeFitness", base.Fitness, weights=(1.0, -1.0))
creator.create("MazeWalk", list, fitness=creator.MazeFitness)


def ours():
    _our_run(seed=0)
    return _rate(_our_run)


def peer():
    return _rate(lambda seed: _peer_run(seed, follow, optimize)[0])


def our_answer(seed):
    """The evaluations of a run that ends when a walk reaches the target, and whether one did."""
    run = sandbox.start("maze", seed=seed)
    run.advance(GENERATIONS)
    return run.metrics["evaluations"], run.metrics["solved"]


def peer_answer(seed, compiled=False):
    walking = (compiled_follow, compiled_optimize) if compiled else (follow, optimize)
    return _peer_run(seed, *walking, stop_at_target=True)


def _rate(run):
    began, evaluations, seeds = time.process_time(), 0, count(1)
    while (spent := time.process_time() - began) < SECONDS:
        evaluations += run(next(seeds))
    return evaluations / spent


def _our_run(seed):
    run = sandbox.start("maze", seed=seed, stop_at_target=False)
    run.advance(GENERATIONS)
    return run.metrics["evaluations"]


def _peer_run(seed, follow, optimize, stop_at_target=False):
    random.seed(seed)
    maze, evaluations = random_maze(), 0

    def evaluate(walks):
        nonlocal evaluations
        evaluations += len(walks)
        for walk in walks:
            walk.end, moves = follow(maze, walk)
            fitness = -2 * SIDE if maze[walk.end] == BOMB else -distance(walk.end, TARGET)
            walk.fitness.values = fitness, moves if walk.end == TARGET else 0
        return tools.selBest(walks, len(walks))

    population = evaluate([random_walk() for _ in range(100)])
    to_beat, stalled = population[0].fitness.values[0], 0
    for _ in range(GENERATIONS):
        if stop_at_target and population[0].end == TARGET:
            break
        parents = population[:30] + [random_walk() for _ in range(10)]
        mothers = parents + [parents[place] for place in (0, 0, 0, 1, 1, 2)]
        children = [cross(random.choice(mothers), random.choice(parents)) for _ in range(98)]
        for child in children:
            if random.random() < 0.3:
                mutate(child)
            optimize(maze, child)
        population = evaluate(population[:2] + children)
        best = population[0]
        if best.end == TARGET:
            continue
        evaluate([mutate(walk) for walk in population[2:] if distance(walk.end, best.end) <= 1.5])
        population = tools.selBest(population, 100)
        stalled += 1
        if population[0].fitness.values[0] > to_beat or stalled >= 4:
            if stalled >= 4 and lay_bomb(maze, population[0].end):
                population = evaluate(population)
            to_beat, stalled = population[0].fitness.values[0], 0
    return evaluations, population[0].end == TARGET


def random_maze():
    while True:
        maze = bytearray([WALL]) * WIDTH**2
        for y in range(1, SIDE + 1):
            for x in range(1, SIDE + 1):
                maze[y * WIDTH + x] = WALL if random.random() < 0.25 else FREE
        maze[START] = maze[TARGET] = FREE
        if has_route(maze):
            return maze


def has_route(maze):
    seen, queue = {START}, [START]
    for cell in queue:
        for step in STEPS:
            if maze[cell + step] == FREE and cell + step not in seen:
                seen.add(cell + step)
                queue.append(cell + step)
    return TARGET in seen


def lay_bomb(maze, cell):
    if cell in (START, TARGET) or maze[cell] != FREE:
        return False
    maze[cell] = BOMB
    if not has_route(maze):
        maze[cell] = FREE
    return maze[cell] == BOMB


def random_walk():
    return creator.MazeWalk(random.choices(range(4), k=GENES))


def cross(mother, father):
    # Slices do for DEAP's default deepcopy, and are many times faster.
    scheme = random.randrange(4)
    begin, end = sorted(random.sample(range(GENES + 1), 2))
    if scheme == 0:
        steps = tools.cxOnePoint(mother[:], father[:])[0]
    elif scheme == 1:
        steps = (mother[:begin] + father[begin:end] + mother[begin:])[:GENES]
    elif scheme == 2:
        steps = mother[:begin] + mother[end:] + father[begin - end :]
    else:
        steps = tools.cxUniform(mother[:], father[:], 0.5)[0]
    return creator.MazeWalk(steps)


def mutate(walk):
    return tools.mutUniformInt(walk, 0, 3, 0.05)[0]


def optimize(maze, walk):
    """The same method as ours: leave each cell the way that the walk last left it."""
    exits, end = {}, START
    for way in walk:
        if maze[end + STEPS[way]] != WALL:
            exits[end] = way
            end += STEPS[way]
            if end == TARGET:
                break
    kept, cell = [], START
    while cell != end:
        kept.append(exits[cell])
        cell += STEPS[exits[cell]]
    walk[:] = kept + random.choices(range(4), k=GENES - len(kept))


def follow(maze, walk):
    cell, moves = START, 0
    for way in walk:
        tile = maze[cell + STEPS[way]]
        if tile != WALL:
            cell += STEPS[way]
            moves += 1
            if cell == TARGET or tile == BOMB:
                break
    return cell, moves


_follow = njit(follow)


def compiled_follow(maze, walk):
    return _follow(maze, bytes(walk))


def compiled_optimize(maze, walk):
    ways = bytearray(walk)
    kept = _shorten(maze, ways)
    walk[:] = [*ways[:kept], *random.choices(range(4), k=GENES - kept)]


@njit
def _shorten(maze, ways):
    """Write the steps that `optimize` keeps at the start of `ways`, and return their number."""
    exits, end = np.empty(len(maze), np.uint8), START
    for way in ways:
        if maze[end + STEPS[way]] != WALL:
            exits[end] = way
            end += STEPS[way]
            if end == TARGET:
                break
    kept, cell = 0, START
    while cell != end:
        ways[kept] = exits[cell]
        cell += STEPS[exits[cell]]
        kept += 1
    return kept


def distance(cell, other):
    return math.dist(divmod(cell, WIDTH), divmod(other, WIDTH))
