"""Where the branches of a tree of life lie, from 0 at the top to 1 at the bottom.

At each moment the height is shared among the species alive then. So the tree needs room only for
those that live at once, however many there have been, and no branch crosses another.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...kit.capabilities import SpeciesHistory
from ...kit.ecosystem.field_guide import SpeciesSummary, ancestry, start_of

COLUMNS = 320
BEND = 0.035  # of the width: how far a branch goes while it moves clear of its parent
MOST_LIVING, MOST_GONE = 100, 40  # that are shown for their own sake, and not as ancestors
FILL = 0.45  # of the height: the most that branches cover
WIDEST_GAP, THICKEST = 0.2, 0.2


@dataclass(frozen=True)
class Branch:
    species: int
    steps: NDArray[np.float64]
    middle: NDArray[np.float64]
    thickness: NDArray[np.float64]  # in proportion to its numbers
    forks: bool  # it begins at a fork that is in view


@dataclass(frozen=True)
class TreeLayout:
    branches: list[Branch]  # each after its parent
    left_out: int  # species that lived in the span, and are too minor to show


def lay_out_tree(
    species: Sequence[SpeciesSummary],
    history: SpeciesHistory,
    span: tuple[float, float],
    wanted: int | None = None,
) -> TreeLayout:
    """Show the commonest of the living and of those that are gone, and the `wanted`.

    Their ancestors are shown too, and the species that they merged into.
    """
    first, last = span
    born = np.array([start_of(species, at) for at in range(len(species))], float)
    ended = np.array([np.inf if each.died is None else each.died for each in species])
    present = (born <= last) & (ended >= first)
    near = (history.steps >= first) & (history.steps <= last)
    row_of = {at: row for row, at in enumerate(history.numbers)}
    # A minor species has no counts of its own, and is ranked below the rest by how long it lived.
    sizes = (np.minimum(ended, last) - np.maximum(born, first)) / (last - first + 1) - 1
    sizes[list(row_of)] = history.counts[: len(row_of), near].sum(axis=1)
    ranked = np.argsort(-sizes, kind="stable")
    ranked = ranked[present[ranked]]
    alive = ended[ranked] > last
    chosen = [*ranked[alive][:MOST_LIVING].tolist(), *ranked[~alive][:MOST_GONE].tolist()]
    kept: set[int] = set()
    for number in chosen if wanted is None or not present[wanted] else [*chosen, wanted]:
        kept.update(ancestry(species, number, kept))
    for joined in [species[at].merged_into for at in kept if present[at] and ended[at] <= last]:
        kept.update(ancestry(species, joined, kept))
    order = [at for at in _top_to_bottom(species, kept) if present[at]]
    if not order:
        return TreeLayout([], 0)

    steps, bend = np.linspace(first, last, COLUMNS), BEND * (last - first)
    begins, ends = born[order, None], ended[order, None]
    is_root = np.array([[species[at].parent is None] for at in order]) & (begins <= first)
    # A young branch bends faster, so that it is clear of its parent at the right edge.
    reach = np.maximum(np.minimum(bend, last - begins), 1e-9)
    grown = np.where(is_root, 1, _eased((steps - last + (last - begins)) / reach))
    grown[:, -1] = 1
    # The others make room for such a branch in advance, or they would all kink at that edge.
    early = _eased((steps - last) / (4 * bend) + 1)
    opened = np.where(begins > last - bend, np.maximum(grown, early), grown)
    room = opened * (1 - _eased((steps - np.minimum(ends, last)) / (3 * bend)))
    counts = np.zeros((len(order), COLUMNS))
    for own_counts, at in zip(counts, order, strict=True):
        if at in row_of:
            own_counts[:] = _numbers(history, row_of[at], species[at].born, steps)
    counts = _smoothed(counts, 2)
    is_named = steps >= np.array([[species[at].born] for at in order])
    clear = counts * grown * is_named  # what no longer lies behind its parent
    scale = min(FILL / max(clear.sum(axis=0).max(), 1), THICKEST / max(counts.max(), 1))
    bulk = _smoothed(clear * scale, 12) * room
    gap = np.minimum((1 - bulk.sum(axis=0)) / np.maximum(room.sum(axis=0), 1), WIDEST_GAP)
    slots = bulk + gap * room
    places = np.cumsum(slots, axis=0) - slots / 2 + (1 - slots.sum(axis=0)) / 2
    middles = places.copy()

    rows, branches = {at: row for row, at in enumerate(order)}, []
    for at in sorted(order):
        row, parent = rows[at], species[at].parent
        start, stop = max(born[at], first), min(ended[at], last)
        inner = np.union1d(steps, species[at].born)
        own = np.array([start, *inner[(inner > start) & (inner < stop)], stop])
        forks = parent in rows and bool(born[at] >= first)
        if parent is not None and parent in rows:  # it moves out from its parent to its place
            source = rows[parent]
            middles[row] = middles[source] + (places[row] - places[source]) * grown[row]
        middle = np.interp(own, steps, middles[row])
        if forks:
            middle[0] = np.interp(start, steps, middles[source])
        thickness = np.interp(own, steps, counts[row] * scale) * (own >= species[at].born)
        branches.append(Branch(at, own, middle, thickness, forks))
    return TreeLayout(branches, int(present.sum()) - len(order))


def last_daughters(species: Sequence[SpeciesSummary]) -> dict[int, int]:
    """For each species that has split, the one that was named last of those that split from it.

    A species that was designed descends from none, and one that merged again did not stay apart.
    """
    return {
        each.parent: at
        for at, each in enumerate(species)
        if each.parent is not None and each.merged_into is None and not each.designed
    }


def ancestors_until(
    species: Sequence[SpeciesSummary], span: tuple[float, float]
) -> dict[int, float]:
    """For each species that has split, the step at which its branch is clear of its last fork."""
    first, last = span
    splits = {at: start_of(species, daughter) for at, daughter in last_daughters(species).items()}
    half_bend = BEND * (last - first) / 2
    return {at: step + min(half_bend, max(last - step, 0) / 2) for at, step in splits.items()}


def _numbers(
    history: SpeciesHistory, row: int, born: int, steps: NDArray[np.float64]
) -> NDArray[np.float64]:
    """A species' numbers at `steps`. Up to its first whole period, they are at least that one's.

    A species is named with all its members, so it must not seem to grow from none.
    """
    firsts = history.steps if history.bounds is None else history.bounds
    whole = min(int(firsts.searchsorted(born)), len(firsts) - 1)
    counts = history.counts[row].copy()
    counts[:whole] = np.maximum(counts[:whole], counts[whole])
    return np.interp(steps, history.steps, counts)


def _top_to_bottom(species: Sequence[SpeciesSummary], kept: set[int]) -> list[int]:
    """Order the species: children go above and below their parent by turns, the latest closest."""
    order: list[int] = []
    children = [0] * len(species)
    for at in sorted(kept):
        if (parent := species[at].parent) is None:
            order.append(at)
        else:
            children[parent] += 1
            order.insert(order.index(parent) + (children[parent] + parent) % 2, at)
    return order


def _eased(share: NDArray[np.float64]) -> NDArray[np.float64]:
    share = np.clip(share, 0, 1)
    return share * share * (3 - 2 * share)


def _smoothed(rows: NDArray[np.float64], reach: int) -> NDArray[np.float64]:
    weights = np.hanning(2 * reach + 3)[1:-1]
    padded = np.pad(rows, ((0, 0), (reach, reach)), "edge")
    return np.array([np.convolve(row, weights / weights.sum(), "valid") for row in padded])
