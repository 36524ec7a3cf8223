"""Houses against a plain DEAP program for the same problem, in evaluations a second.

Both play default runs from new founders, restarts included, and score each new layout once. Ours
also keeps the history, lineage and checkpoints that users have.
"""

import random
import time
from itertools import count

from deap import base, creator, tools

import sandbox

MARK = 50
SIDE, POPULATION, GENERATIONS, PATIENCE = 8, 100, 1_000, 100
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
    return _per_second(_peer_run)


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


def _peer_run(seed):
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
    return evaluations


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
