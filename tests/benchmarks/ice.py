"""ICE against a plain DEAP program for the same problem, in evaluations a second.

Both count one evaluation for each genome scored, and for each scored again after the ball drops.
Both check every new individual for irreducibility, and neither counts those knockouts. Both play
runs of GENERATIONS from new founders, since genomes grow and cost more as a run goes on.
"""

import random
import time
from itertools import chain, count
from operator import attrgetter

import numpy as np
from deap import base, creator, tools
from numba import njit

import sandbox

MARK = 50
GENERATIONS = 5_000
PATIENCE = 1_000  # generations in which to find an irreducible board
SECONDS = 1.0
S, A, L, R = KINDS = range(1, 5)

creator.create("IceFitness", base.Fitness, weights=(1.0,))
creator.create("IceBoard", list, fitness=creator.IceFitness)


def ours():
    _our_run(seed=0, generations=10)
    return _rate(_our_run)


def peer():
    return _rate(lambda seed, generations: _peer_run(seed, generations, judge)[0])


def our_answer(seed):
    """The evaluations of a run that ends at the first irreducible board, and whether one came."""
    run = sandbox.start("ice", seed=seed)
    found = run.advance(PATIENCE, until="irreducible >= 1")
    return run.metrics["evaluations"], found


def peer_answer(seed, compiled=False):
    return _peer_run(seed, PATIENCE, compiled_judge if compiled else judge, stop_at_first=True)


def _rate(run):
    began, evaluations, seeds = time.process_time(), 0, count(1)
    while (spent := time.process_time() - began) < SECONDS:
        evaluations += run(next(seeds), GENERATIONS)
    return evaluations / spent


def _our_run(seed, generations):
    run = sandbox.start("ice", seed=seed)
    run.advance(generations)
    return run.metrics["evaluations"]


def _peer_run(seed, generations, judge, stop_at_first=False):
    random.seed(seed)
    toolbox = base.Toolbox()
    # Genes are tuples, so this does for DEAP's default deepcopy, and is many times faster.
    toolbox.register("clone", creator.IceBoard)
    toolbox.register("select", tools.selBest, k=10)
    ball, found = 15, []

    def evaluate(boards):
        for board in boards:
            score, is_irreducible = judge(board, ball)
            board.fitness.values = (score,)
            if is_irreducible:
                found.append(board)
        return len(boards)

    tries = [[random_board() for _ in range(6)] for _ in range(20)]
    evaluations = sum(map(evaluate, tries))
    population = [max(boards, key=attrgetter("fitness")) for boards in tries]
    for _ in range(generations):
        if stop_at_first and found:
            break
        best = toolbox.select(population)
        parents = [board for board in best if board.fitness.values[0]] or best
        children = [child_of(parents, toolbox) for _ in range(20 - len(parents))]
        evaluations += evaluate(children)
        population = parents + children
        if any(board.fitness.values[0] > 50 for board in population):
            ball -= 1
            evaluations += evaluate(population)
    return evaluations, bool(found)


def random_kind():
    return random.choice((S, S, S, A, L, R))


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
        gene[field] = random.choice(KINDS) if field == 2 else random.randrange(10)
        child[site] = tuple(gene)
    else:
        field = random.randrange(2)
        gene[field] = min(max(gene[field] + random.choice((-1, 1)), 0), 9)
        if draw == 4:
            child[site] = tuple(gene)
        else:
            child.insert(random.randint(0, len(child)), (*gene[:2], random_kind()))
    return child


def judge(board, ball):
    """A board's fitness, and whether it is irreducible."""
    score = fitness(board, ball)
    return score, (
        score > 0
        and len(board) >= 5
        and not any(fitness(board[:site] + board[site + 1 :], ball) for site in range(len(board)))
    )


def fitness(genes, ball):
    """The same method as ours: counts and sums of balls pass through the boxes, row by row."""
    rows = {}
    for column, row, kind in genes:
        rows.setdefault(row, {})[column] = 0 if kind == S and column in (0, 9) else kind
    falling = {4: (1, ball)}
    for row in sorted(rows):
        below = {}
        for column, (balls, total) in falling.items():
            kind = rows[row].get(column)
            if kind in (S, L):
                roll(rows[row], column, 1, balls, total, below)
            if kind in (S, R):
                roll(rows[row], column, -1, balls, total, below)
            if not kind or kind == A:
                drop(column, balls, total + balls if kind else total, below)
        falling = below
    return max(falling.get(5, (0, 0))[1] - len(genes), 0)


def roll(boxes, column, way, balls, total, below):
    while 0 <= column + way <= 9:
        column += way
        kind = boxes.get(column)
        if kind == A:
            total += balls
        elif kind == S:
            drop(column, balls, total, below)
        elif kind:
            break
    drop(column, balls, total, below)


def drop(column, balls, total, below):
    there = below.get(column, (0, 0))
    below[column] = (there[0] + balls, there[1] + total)


def compiled_judge(board, ball):
    return _judge(bytes(chain.from_iterable(board)), ball)


@njit
def _judge(genes, ball):
    boxes, falling = np.empty((10, 10), np.uint8), np.empty((11, 10, 2), np.int64)
    score = _fitness(genes, -1, ball, boxes, falling)
    if score == 0 or len(genes) < 3 * 5:
        return score, False
    for site in range(len(genes) // 3):
        if _fitness(genes, site, ball, boxes, falling):
            return score, False
    return score, True


@njit
def _fitness(genes, knocked_out, ball, boxes, falling):
    """`falling` has the count and the sum of the balls that enter each box."""
    boxes[:], falling[:] = 0, 0
    for site in range(len(genes) // 3):
        column, row, kind = genes[3 * site], genes[3 * site + 1], genes[3 * site + 2]
        if site != knocked_out:
            boxes[row, column] = 0 if kind == S and column in (0, 9) else kind
    falling[0, 4, 0], falling[0, 4, 1] = 1, ball
    for row in range(10):
        for column in range(10):
            balls, total = falling[row, column, 0], falling[row, column, 1]
            if not balls:
                continue
            kind = boxes[row, column]
            if kind in (S, L):
                _roll(boxes, row, column, 1, balls, total, falling)
            if kind in (S, R):
                _roll(boxes, row, column, -1, balls, total, falling)
            if not kind or kind == A:
                _drop(row, column, balls, total + balls if kind else total, falling)
    return max(falling[10, 5, 1] - (len(genes) // 3 - (knocked_out >= 0)), 0)


@njit
def _roll(boxes, row, column, way, balls, total, falling):
    while 0 <= column + way <= 9:
        column += way
        kind = boxes[row, column]
        if kind == A:
            total += balls
        elif kind == S:
            _drop(row, column, balls, total, falling)
        elif kind:
            break
    _drop(row, column, balls, total, falling)


@njit
def _drop(row, column, balls, total, falling):
    falling[row + 1, column, 0] += balls
    falling[row + 1, column, 1] += total
