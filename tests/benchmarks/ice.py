"""ICE against a plain DEAP program for the same problem, in evaluations a second.

Both count one evaluation for each genome scored, and for each scored again after the ball drops.
Both check every new individual for irreducibility, and neither counts those knockouts. Both play
runs of GENERATIONS from new founders, since genomes grow and cost more as a run goes on.
"""

import random
import time
from itertools import count
from operator import attrgetter

from deap import base, creator, tools

import sandbox

MARK = 50
GENERATIONS = 5_000
SECONDS = 1.0

creator.create("IceFitness", base.Fitness, weights=(1.0,))
creator.create("IceBoard", list, fitness=creator.IceFitness)


def ours():
    _our_run(seed=0, generations=10)
    return _rate(_our_run)


def peer():
    return _rate(_peer_run)


def _rate(run):
    began, evaluations, seeds = time.process_time(), 0, count(1)
    while (spent := time.process_time() - began) < SECONDS:
        evaluations += run(next(seeds), GENERATIONS)
    return evaluations / spent


def _our_run(seed, generations):
    run = sandbox.start("ice", seed=seed)
    run.advance(generations)
    return run.metrics["evaluations"]


def _peer_run(seed, generations):
    random.seed(seed)
    toolbox = base.Toolbox()
    # Genes are tuples, so this does for DEAP's default deepcopy, and is many times faster.
    toolbox.register("clone", creator.IceBoard)
    toolbox.register("select", tools.selBest, k=10)
    ball, found = 15, []

    def evaluate(boards):
        for board in boards:
            board.fitness.values = (fitness(board, ball),)
            if is_irreducible(board, ball):
                found.append(board)
        return len(boards)

    tries = [[random_board() for _ in range(6)] for _ in range(20)]
    evaluations = sum(map(evaluate, tries))
    population = [max(boards, key=attrgetter("fitness")) for boards in tries]
    for _ in range(generations):
        best = toolbox.select(population)
        parents = [board for board in best if board.fitness.values[0]] or best
        children = [child_of(parents, toolbox) for _ in range(20 - len(parents))]
        evaluations += evaluate(children)
        population = parents + children
        if any(board.fitness.values[0] > 50 for board in population):
            ball -= 1
            evaluations += evaluate(population)
    return evaluations


def random_kind():
    return random.choice("SSSALR")


def random_gene():
    return random.randint(3, 6), random.randint(3, 6), random_kind()


def random_board():
    return tools.initRepeat(creator.IceBoard, random_gene, random.randint(15, 25))


def child_of(parents, toolbox):
    if len(parents) > 1 and random.random() < 0.3:
        return tools.cxMessyOnePoint(*map(toolbox.clone, random.sample(parents, 2)))[0]
    child = toolbox.clone(random.choice(parents))
    if not child:
        return toolbox.clone([random_gene()])
    site, draw = random.randrange(len(child)), random.randrange(6)
    gene = list(child[site])
    if draw < 3:
        del child[site]
    elif draw == 3:
        field = random.randrange(3)
        gene[field] = random.choice("SALR") if field == 2 else random.randrange(10)
        child[site] = tuple(gene)
    else:
        field = random.randrange(2)
        gene[field] = min(max(gene[field] + random.choice((-1, 1)), 0), 9)
        if draw == 4:
            child[site] = tuple(gene)
        else:
            child.insert(random.randint(0, len(child)), (*gene[:2], random_kind()))
    return child


def is_irreducible(board, ball):
    return (
        board.fitness.values[0] > 0
        and len(board) >= 5
        and not any(fitness(board[:site] + board[site + 1 :], ball) for site in range(len(board)))
    )


def fitness(genes, ball):
    """The same method as ours: counts and sums of balls pass through the boxes, row by row."""
    rows = {}
    for column, row, kind in genes:
        rows.setdefault(row, {})[column] = "" if kind == "S" and column in (0, 9) else kind
    falling = {4: (1, ball)}
    for row in sorted(rows):
        below = {}
        for column, (balls, total) in falling.items():
            kind = rows[row].get(column)
            if kind in ("S", "L"):
                roll(rows[row], column, 1, balls, total, below)
            if kind in ("S", "R"):
                roll(rows[row], column, -1, balls, total, below)
            if not kind or kind == "A":
                drop(column, balls, total + balls if kind else total, below)
        falling = below
    return max(falling.get(5, (0, 0))[1] - len(genes), 0)


def roll(boxes, column, way, balls, total, below):
    while 0 <= column + way <= 9:
        column += way
        kind = boxes.get(column)
        if kind == "A":
            total += balls
        elif kind == "S":
            drop(column, balls, total, below)
        elif kind:
            break
    drop(column, balls, total, below)


def drop(column, balls, total, below):
    there = below.get(column, (0, 0))
    below[column] = (there[0] + balls, there[1] + total)
