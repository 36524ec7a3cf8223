"""Create boards: at random, by mutation or by crossover."""

import numpy as np
from numpy.random import Generator

from sandbox.compiler.decorators import kernel
from sandbox.kit.draws import below, chance

from .game import field_of
from .genome import ADD, COLUMN, FIELD_BITS, FIELD_MASK, KIND, KINDS, MAX_GENES, ROW, SIZE, SPLIT
from .params import Config
from .state import COPY, CROSSOVER, DELETION, INSERTION, MOVE, REROLL, Record

# Random boxes are placed in this square, between the ball's entry and exit.
CENTRE_FIRST = 3
CENTRE_SIZE = 4
KIND_COUNT = len(KINDS)

# How a child was made. `site` is the gene that a mutation touched, or the cut in the parent.
CONCEPTION = np.dtype(
    [("parent", "i8"), ("mate", "i8"), ("operator", "i8"), ("site", "i8"), ("mate_site", "i8")]
)


@kernel
def randomise(child: Record, fewest: int, most: int, splits: float, rng: Generator) -> None:
    child["length"] = fewest + below(rng, most - fewest + 1)
    for index in range(child["length"]):
        child["genes"][index] = _near_centre(_new_kind(splits, rng), rng)


@kernel
def cross(child: Record, parent: Record, mate: Record, made: Record, rng: Generator) -> None:
    """Give the child the parent's genes up to a random cut, then the mate's from another cut."""
    cut, mate_cut = below(rng, parent["length"] + 1), below(rng, mate["length"] + 1)
    child["length"] = 0
    append_genes(child, parent, 0, cut)
    append_genes(child, mate, mate_cut, min(mate["length"], mate_cut + MAX_GENES - cut))
    made["operator"], made["site"], made["mate_site"] = CROSSOVER, cut, mate_cut


@kernel
def mutate(child: Record, parent: Record, made: Record, config: Config, rng: Generator) -> None:
    """Copy the parent with one random mutation, or with none if that mutation is impossible."""
    length = parent["length"]
    operator = _draw_mutation(config, rng)
    if length == (MAX_GENES if operator == INSERTION else 0):
        operator = COPY
    site = length if operator == COPY else below(rng, length + (operator == INSERTION))
    child["length"] = 0
    append_genes(child, parent, 0, site)
    if operator == REROLL:
        _append(child, _rerolled(parent["genes"][site], rng))
    elif operator == MOVE:
        _append(child, _moved(parent["genes"][site], rng))
    elif operator == INSERTION:
        _append(child, _new_neighbour(parent, _new_kind(config.split_share, rng), rng))
    append_genes(child, parent, site + (operator != INSERTION), length)
    made["operator"], made["site"] = operator, site


@kernel
def append_genes(child: Record, source: Record, start: int, stop: int) -> None:
    offset = child["length"] - start
    for index in range(start, stop):
        child["genes"][offset + index] = source["genes"][index]
    child["length"] += max(stop - start, 0)


@kernel
def _append(child: Record, gene: int) -> None:
    child["genes"][child["length"]] = gene
    child["length"] += 1


@kernel
def _draw_mutation(config: Config, rng: Generator) -> int:
    delete, reroll, move, insert = config.mutation_weights
    total = delete + reroll + move + insert
    if total == 0:
        return COPY
    draw = rng.random() * total
    if draw < delete:
        return DELETION
    if draw < delete + reroll:
        return REROLL
    return MOVE if draw < delete + reroll + move else INSERTION


@kernel
def _rerolled(gene: int, rng: Generator) -> int:
    """The gene with another column, row or kind."""
    field = below(rng, KIND + 1)
    values = KIND_COUNT if field == KIND else SIZE
    return _with(gene, field, (field_of(gene, field) + 1 + below(rng, values - 1)) % values)


@kernel
def _moved(gene: int, rng: Generator) -> int:
    """Move the gene one cell in a random direction, or the opposite way at the board's edge."""
    field, way = below(rng, ROW + 1), 2 * below(rng, 2) - 1
    place = field_of(gene, field)
    return _with(gene, field, place + way if 0 <= place + way < SIZE else place - way)


@kernel
def _new_kind(splits: float, rng: Generator) -> int:
    return SPLIT if chance(rng, splits) else ADD + below(rng, KIND_COUNT - 1)


@kernel
def _new_neighbour(parent: Record, kind: int, rng: Generator) -> int:
    """Make a gene for a box next to one of the parent's, or near the centre if it has none."""
    if parent["length"] == 0:
        return _near_centre(kind, rng)
    return _with(_moved(parent["genes"][below(rng, parent["length"])], rng), KIND, kind)


@kernel
def _near_centre(kind: int, rng: Generator) -> int:
    column = CENTRE_FIRST + below(rng, CENTRE_SIZE)
    row = CENTRE_FIRST + below(rng, CENTRE_SIZE)
    return column << COLUMN * FIELD_BITS | row << ROW * FIELD_BITS | kind << KIND * FIELD_BITS


@kernel(inline="always")
def _with(gene: int, field: int, value: int) -> int:
    shift = field * FIELD_BITS
    return gene & ~(FIELD_MASK << shift) | value << shift
