"""The arithmetic of population genetics: allele frequencies, heterozygosity and F_ST.

Counts of alleles have a last axis for the alleles, and before it one for the sites. Any earlier
axes, such as time, are kept. A result is NaN where it would divide by zero.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Values = NDArray[np.float64]


def allele_counts(alleles: NDArray[Any], kinds: int = 2) -> NDArray[np.int64]:
    """Count the alleles 0 to `kinds` - 1 at each site, in an array by genome, side and site.

    That is what `HasGenetics.alleles_at_sites` returns. A copy that is ABSENT is not counted.
    """
    return np.stack([(alleles == each).sum(axis=(0, 1)) for each in range(kinds)], axis=-1)


def ratio(part: ArrayLike, whole: ArrayLike) -> Values:
    return np.asarray(np.divide(part, np.where(whole, whole, np.nan)))


def frequencies(counts: NDArray[Any]) -> Values:
    """Turn counts of alleles, or of genotypes, into shares that add up to 1."""
    return ratio(counts, counts.sum(axis=-1, keepdims=True))


def hardy_weinberg(counts: NDArray[Any]) -> Values:
    """Return p², 2pq and q², from the counts of two alleles."""
    p, q = np.moveaxis(frequencies(counts), -1, 0)
    return np.stack([p * p, 2 * p * q, q * q], axis=-1)


def expected_heterozygosity(counts: NDArray[Any]) -> Values:
    """Return 1 - Σp² for each site, which is 2pq where there are two alleles."""
    return np.asarray(1 - np.square(frequencies(counts)).sum(axis=-1))


def nei_fst(one: NDArray[Any], other: NDArray[Any]) -> Values:
    """Return the textbook's F_ST of two whole groups, (H_T - H_S) / H_T, which is Nei's G_ST.

    The groups count equally, whatever their sizes. H_T and H_S are each added up over the sites
    before they are divided. There is no correction for sampling.
    """
    within = (expected_heterozygosity(one) + expected_heterozygosity(other)) / 2
    total = expected_heterozygosity(frequencies(one) + frequencies(other))
    return np.asarray(np.maximum(0, 1 - ratio(within.sum(axis=-1), total.sum(axis=-1))))
