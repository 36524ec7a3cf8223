"""Houses against a plain DEAP program for the same problem, in evaluations a second.

Both play default runs from new founders, restarts included, and score each new layout once. Ours
also keeps the history, lineage and checkpoints that users have.
"""

import random
import time
from itertools import count

import numpy as np
from deap import base, creator, tools
from numba import njit

import sandbox

MARK = 50
SIDE, POPULATION, GENERATIONS, PATIENCE = 8, 100, 1_000, 100
OPTIMUM = 38  # as the solver proves for the default town
SECONDS = 1.0
ENTRY = SIDE // 2 * SIDE
NEIGHBOURS = [
    [
        row * SIDE + column
        for column, row in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))
        if 0 <= column < SIDE and 0 <= row < SIDE
    ]
    for y in range(SIDE)
    for x in range(SIDE)
]

creator.create("HousesFitness", base.Fitness, weights=(1.0,))
creator.create("HousesLayout", list, fitness=creator.HousesFitness)


def ours():
    _our_run(seed=0)
    return _per_second(_our_run)


def peer():
    return _per_second(lambda seed: _peer_run(seed, fitness)[0])


def our_answer(seed):
    """The evaluations of a run that ends at the optimum, and whether it got there."""
    run = sandbox.start("houses", seed=seed, goal=OPTIMUM)
    run.advance(GENERATIONS)
    return run.metrics["evaluations"], run.metrics["goal_reached"]


def peer_answer(seed, compiled=False):
    return _peer_run(seed, compiled_fitness if compiled else fitness, OPTIMUM)


def _per_second(run):
    began, evaluations = time.process_time(), 0
    for seed in count(1):
        evaluations += run(seed)
        if (spent := time.process_time() - began) >= SECONDS:
            break
    return evaluations / spent


def _our_run(seed):
    run = sandbox.start("houses", seed=seed)
    run.advance(GENERATIONS)
    return run.metrics["evaluations"]


def _peer_run(seed, fitness, goal=None):
    random.seed(seed)
    toolbox = base.Toolbox()
    # Squares are plain values, so this does for DEAP's default deepcopy, and is many times faster.
    toolbox.register("clone", creator.HousesLayout)
    toolbox.register("layout", tools.initRepeat, creator.HousesLayout, random_square, SIDE**2)
    toolbox.register("select", tools.selBest, k=POPULATION // 2)
    champion, population = tools.HallOfFame(1), []
    evaluations = peak = peak_step = 0
    for step in range(GENERATIONS + 1):
        if not population or step - peak_step > PATIENCE:
            parents, peak = [], -1
            children = [toolbox.layout() for _ in range(POPULATION)]
        else:
            parents = toolbox.select(population)
            children = [child_of(parents, toolbox) for _ in range(POPULATION - len(parents))]
        for child in children:
            child[ENTRY] = True
            child.fitness.values = (fitness(child),)
        evaluations += len(children)
        population = children + parents
        if (best := max(child.fitness.values[0] for child in children)) > peak:
            peak, peak_step = best, step
            champion.update(children)
        if peak == goal:
            break
    return evaluations, peak == goal


def random_square():
    return random.random() < 0.5


def child_of(parents, toolbox):
    parent, mate = random.sample(parents, 2)
    child = toolbox.clone(parent)
    if random.random() < 0.1:
        child[random.randrange(SIDE**2)] ^= True
        return child
    width, height = random.randint(1, SIDE), random.randint(1, SIDE)
    source, target = (
        random.randint(0, SIDE - height) * SIDE + random.randint(0, SIDE - width) for _ in range(2)
    )
    for row in range(0, height * SIDE, SIDE):
        child[target + row : target + row + width] = mate[source + row : source + row + width]
    return child


def fitness(roads):
    """Flood the roads from the entry, and count the houses that the flood meets."""
    seen, streets = {ENTRY}, [ENTRY]
    for street in streets:
        for square in NEIGHBOURS[street]:
            if square not in seen:
                seen.add(square)
                if roads[square]:
                    streets.append(square)
    return len(seen) - len(streets)


def compiled_fitness(roads):
    return _flood(bytes(roads))


@njit
def _flood(roads):
    """The same, with a bit for each square, so that a whole front advances at once."""
    paved = np.uint64(0)
    for square in range(SIDE**2):
        paved |= np.uint64(roads[square]) << np.uint64(square)
    left_edge, one, row = np.uint64(0x0101010101010101), np.uint64(1), np.uint64(SIDE)
    streets, seen = np.uint64(0), one << np.uint64(ENTRY)
    while seen & paved != streets:
        streets = seen & paved
        seen |= streets << one & ~left_edge | (streets & ~left_edge) >> one
        seen |= streets << row | streets >> row
    houses, count = seen & ~paved, 0
    while houses:
        houses &= houses - one
        count += 1
    return count
