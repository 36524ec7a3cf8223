"""Genetic distance, which decides who can breed with whom."""

import numpy as np

from sandbox.compiler.decorators import inlined

from ..model.genes import GENE_COUNT, RELATIVE
from ..model.records import Record


@inlined
def can_breed(constants: Record, one: Record, other: Record) -> bool:
    """Whether their genetic distance, over the marker and the genes, is under the threshold."""
    distance = float(count_bits(one.marker ^ other.marker))
    if distance >= constants.breeding_distance:
        return False
    for which in range(GENE_COUNT):
        first, second = float(one.genes[which]), float(other.genes[which])
        difference = abs(first - second)
        if RELATIVE[which]:
            difference *= 200 / (first + second)
        distance += constants.weights[which] * difference
    return bool(distance < constants.breeding_distance)


@inlined
def count_bits(bits: int) -> int:
    left, count = np.uint64(bits), 0
    while left:  # LLVM makes this one instruction
        left &= left - np.uint64(1)
        count += 1
    return count
