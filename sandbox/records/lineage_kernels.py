"""The lineage's inner loops. Its rows are in order of id, so a forebear's row is always earlier."""

import numpy as np
from numpy.typing import NDArray

from ..compiler.decorators import entry, kernel


@kernel
def prune(
    births: NDArray[np.void], links: NDArray[np.void], pinned: NDArray[np.bool_], most: int
) -> tuple[NDArray[np.bool_], NDArray[np.int64]]:
    """Which rows to keep, and for each of them the id of its nearest kept forebear.

    The pinned are kept with all their forebears. While that is more than `most` rows, the oldest
    that neither branch nor found a line are dropped.
    """
    count = len(births)
    kept = np.empty(count, np.bool_)
    forebear = np.empty(count, np.int64)
    branches = np.zeros(count, np.int64)
    total = 0
    for row in range(count - 1, -1, -1):
        kept[row] = pinned[row] or branches[row] > 0
        if kept[row]:
            total += 1
            forebear[row] = _row_of(births, births[row]["parent"], row)
            if forebear[row] < 0:
                forebear[row] = _row_of(births, links[row]["ancestor"], row)
            if forebear[row] >= 0:
                branches[forebear[row]] += 1
    ancestors = np.zeros(count, np.int64)
    for row in range(count):
        if kept[row] and forebear[row] >= 0:
            above = forebear[row]
            ancestors[row] = births[above]["id"] if kept[above] else ancestors[above]
            if total > most and branches[row] == 1 and not pinned[row]:
                kept[row] = False
                total -= 1
    return kept, ancestors


@kernel
def _row_of(births: NDArray[np.void], id: int, before: int) -> int:
    low, high = 0, before
    while low < high:
        middle = (low + high) // 2
        if births[middle]["id"] < id:
            low = middle + 1
        else:
            high = middle
    return low if low < before and births[low]["id"] == id else -1


def gather(genes: NDArray[np.uint8], links: NDArray[np.void]) -> NDArray[np.uint8]:
    """The genes that `links` point to, end to end. The links are made to point into them."""
    gathered = np.empty(links["length"].sum(dtype=np.int64), np.uint8)
    _gather(genes, links, gathered)
    return gathered


@entry
def _gather(genes: NDArray[np.uint8], links: NDArray[np.void], gathered: NDArray[np.uint8]) -> None:
    end = 0
    for link in links:
        for offset in range(link["length"]):
            gathered[end + offset] = genes[link["start"] + offset]
        link["start"] = end
        end += link["length"]
