"""Stages 1 to 5 of a generation: select parents, add random ones, cross, mutate and optimize."""

import math

import numpy as np
from numpy.random import Generator

from sandbox.compiler.decorators import entry, inner, kernel
from sandbox.kit.draws import below, chance
from sandbox.kit.report import NOBODY

from .grid import DIRECTIONS, Maze, Tiles
from .params import ANY_SCHEME, CUT, INSERT_SECTION, TRUNCATE_SECTION, Config
from .state import CROSSED, MUTATED, NEWCOMER, Genome, RecordArray, Slots, Walkers, blank_walkers
from .walking import NO_BOMBS, new_trail, walk

WAYS = len(DIRECTIONS)
BITS_PER_DRAW = 52
EXTRA_TICKETS = (0, 0, 0, 1, 1, 2)  # ranks that get extra chances to be the mother


@inner
def random_bits(rng: Generator) -> int:
    return int(rng.random() * 2.0**BITS_PER_DRAW)


@entry
def fill_at_random(genome: Genome, rng: Generator) -> None:
    for begin in range(0, len(genome), BITS_PER_DRAW // 2):
        bits = random_bits(rng)
        for index in range(begin, min(begin + BITS_PER_DRAW // 2, len(genome))):
            genome[np.uintp(index)] = bits & (WAYS - 1)
            bits >>= 2


@inner
def copy_steps(source: Genome, target: Genome) -> None:
    """Copy steps from `source` to `target`, until the shorter of them ends."""
    for index in range(min(len(source), len(target))):
        target[index] = source[index]


@inner
def failed_trials(rng: Generator, ratio: float, most: int) -> int:
    """Draw how many trials fail before one succeeds with chance `ratio`, up to `most`."""
    if ratio <= 0:
        return most
    return int(min(math.log(1.0 - rng.random()) / math.log1p(-ratio), most))


@inner
def assign_id(walker: np.void, tally: RecordArray, length: int) -> None:
    """Give a walker the next id, and mark it as a random newcomer with no parents."""
    walker["id"], walker["length"], walker["newborn"] = tally[0]["next_id"], length, True
    walker["parent"], walker["mate"], walker["operator"] = NOBODY, NOBODY, NEWCOMER
    tally[0]["next_id"] += 1


@entry
def shuffle(ranking: Slots, rng: Generator) -> None:
    for place in range(len(ranking) - 1, 0, -1):
        other = below(rng, place + 1)
        ranking[place], ranking[other] = ranking[other], ranking[place]


@entry
def keep_fittest(population: Walkers, most: int) -> int:
    """Stage 1: return how many of the best are kept. Walks killed by a bomb are never kept."""
    kept = min(most, len(population.ranking))
    while kept > 0 and population.records[population.ranking[kept - 1]]["killed"]:
        kept -= 1
    return kept


@kernel
def add_newcomers(
    population: Walkers, survivors: int, config: Config, tally: RecordArray, rng: Generator
) -> Walkers:
    """Stage 2: return the parents: the survivors, best first, followed by random genomes."""
    parents = blank_walkers(max(survivors + config.newcomers, 1), config.gene_size)
    for place in range(len(parents.records)):
        parent, genome = parents.records[place], parents.genes[place]
        inherited = 0
        if place < survivors:
            slot = population.ranking[place]
            survivor = population.records[slot]
            parent["id"], parent["length"], parent["newborn"] = survivor["id"], len(genome), False
            inherited = survivor["length"]
            copy_steps(population.genes[slot, :inherited], genome)
        else:
            assign_id(parent, tally, len(genome))
        fill_at_random(genome[inherited:], rng)
    return parents


@entry
def cross_pair(scheme: int, mother: Genome, father: Genome, child: Genome, rng: Generator) -> None:
    size = len(child)
    copy_steps(mother, child)
    if scheme == CUT:
        joint = below(rng, size)
        copy_steps(father[joint:], child[joint:])
    elif scheme in (INSERT_SECTION, TRUNCATE_SECTION):
        first, last = below(rng, size), below(rng, size)
        begin, end = min(first, last), max(first, last) + 1
        if scheme == INSERT_SECTION:
            copy_steps(father[begin:end], child[begin:])
            copy_steps(mother[begin:], child[end:])
        else:
            tail = size - (end - begin)
            copy_steps(mother[end:], child[begin:])
            copy_steps(father[tail:], child[tail:])
    else:
        for begin in range(0, size, BITS_PER_DRAW):
            bits = random_bits(rng)
            for index in range(begin, min(begin + BITS_PER_DRAW, size)):
                mask = -(bits & 1)
                child[index] = father[index] & mask | mother[index] & ~mask
                bits >>= 1


@kernel
def copy_locked(population: Walkers, config: Config) -> tuple[Walkers, int]:
    """Allocate the next generation and copy the locked walks into it. Also return their count."""
    locked = keep_fittest(population, min(config.lock_count, config.population))
    width = config.gene_size
    for slot in range(len(population.records)):
        population.records[slot]["locked"] = False
    for place in range(locked):
        walker = population.records[population.ranking[place]]
        walker["locked"], width = True, max(width, walker["length"])
    offspring = blank_walkers(config.population, width)
    carried = 0
    for slot in range(len(population.records)):
        walker = population.records[slot]
        if walker["locked"]:
            offspring.records[carried] = walker
            offspring.records[carried]["newborn"] = False
            copy_steps(population.genes[slot], offspring.genes[carried])
            carried += 1
    return offspring, locked


@kernel
def cross(
    population: Walkers, parents: Walkers, config: Config, tally: RecordArray, rng: Generator
) -> Walkers:
    """Stage 3: breed a new population. The best `lock_count` genomes are copied unchanged."""
    offspring, locked = copy_locked(population, config)
    count = tickets = len(parents.records)
    for place in EXTRA_TICKETS:
        tickets += place < count and not parents.records[place]["newborn"]
    for slot in range(locked, config.population):
        mother, father = below(rng, tickets), below(rng, count)
        if mother >= count:
            mother = EXTRA_TICKETS[mother - count]
        scheme = config.scheme if config.scheme != ANY_SCHEME else below(rng, config.scheme)
        genome = offspring.genes[slot, : config.gene_size]
        cross_pair(scheme, parents.genes[mother], parents.genes[father], genome, rng)
        child = offspring.records[slot]
        assign_id(child, tally, len(genome))
        child["parent"] = parents.records[mother]["id"]
        child["mate"] = parents.records[father]["id"]
        child["operator"] = CROSSED + scheme
    return offspring


@inner
def mutate_steps(genome: Genome, ratio: float, rng: Generator) -> None:
    index = failed_trials(rng, ratio, len(genome))
    while index < len(genome):
        genome[index] = random_bits(rng) & (WAYS - 1)
        index += 1 + failed_trials(rng, ratio, len(genome))


@entry
def mutate(offspring: Walkers, config: Config, rng: Generator) -> None:
    """Stage 4: mutate a share of the children."""
    for slot in range(len(offspring.records)):
        child = offspring.records[slot]
        if child["newborn"] and chance(rng, config.population_mutation_ratio):
            mutate_steps(offspring.genes[slot, : child["length"]], config.gene_mutation_ratio, rng)
            child["operator"] += MUTATED


@kernel
def optimize(maze: Maze, offspring: Walkers, rng: Generator) -> None:
    """Stage 5: remove loops and blocked steps, by keeping only the last exit from each cell."""
    exits: Tiles = np.empty(len(maze.tiles), np.uint8)
    trail = new_trail(offspring)
    for slot in range(len(offspring.records)):
        if not offspring.records[slot]["newborn"]:
            continue
        genome = offspring.genes[slot, : offspring.records[slot]["length"]]
        tried, _ = walk(maze, genome, NO_BOMBS, trail)
        for index in range(tried):
            exits[np.uintp(trail[index])] = genome[index]
        cell, kept = maze.start, 0
        while cell != trail[tried]:
            genome[kept] = way = exits[np.uintp(cell)]
            cell += maze.strides[way]
            kept += 1
        fill_at_random(genome[kept:], rng)
