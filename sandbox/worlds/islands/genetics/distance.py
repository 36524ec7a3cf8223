"""Genetic distance, which decides who can breed with whom."""

import numpy as np
from numpy.typing import NDArray

from sandbox.compiler.decorators import entry, inlined

from ..model.genes import COAT, GENE_COUNT, RELATIVE
from ..model.records import Record, Rows


@inlined
def can_breed(constants: Record, one: Record, other: Record) -> bool:
    """Whether two creatures are alike enough to have young, whatever their sexes."""
    distance = marker_distance(constants, one, other)
    if distance >= constants.breeding_distance:
        return False
    for which in range(GENE_COUNT):
        distance += gene_distance(constants, one, other, which)
    return bool(distance < constants.breeding_distance)


@inlined
def marker_distance(constants: Record, one: Record, other: Record) -> float:
    """Count the marker's bits that differ. In a diploid, a bit of one copy counts as a half."""
    distance = float(count_bits(one.marker ^ other.marker))
    if constants.is_diploid:
        return 0.5 * (distance + count_bits(one.marker_in_both ^ other.marker_in_both))
    return distance


@inlined
def gene_distance(constants: Record, one: Record, other: Record, which: int) -> float:
    """Weigh the difference in one gene. The dark morph is left out, so it parts no species."""
    first, second = float(one.genes[which]), float(other.genes[which])
    if which == COAT:
        first, second = first - one.darkening, second - other.darkening
    difference = abs(first - second)
    if RELATIVE[which]:
        difference *= 200 / (first + second)
    return float(constants.weights[which] * difference)


@entry
def fill_distances(
    constants: Record, one: Record, other: Record, parts: NDArray[np.float64]
) -> None:
    """Write what each gene adds to the distance between two creatures, and then the marker."""
    for which in range(GENE_COUNT):
        parts[which] = gene_distance(constants, one, other, which)
    parts[GENE_COUNT] = marker_distance(constants, one, other)


@entry
def fill_distance_table(constants: Record, creatures: Rows, table: NDArray[np.float64]) -> None:
    """Write the distance between each two of some creatures."""
    for row in range(len(creatures)):
        for column in range(row + 1):
            one, other = creatures[row], creatures[column]
            distance = marker_distance(constants, one, other)
            for which in range(GENE_COUNT):
                distance += gene_distance(constants, one, other, which)
            table[row, column] = table[column, row] = distance


@inlined
def count_bits(bits: int) -> int:
    left, count = np.uint64(bits), 0
    while left:  # LLVM makes this one instruction
        left &= left - np.uint64(1)
        count += 1
    return count
