"""The index that finds neighbours: an entry for each creature and carcass, sorted by bucket.

A turn visits the creatures in this order too, so what one has read is at hand for the next.
Indices are unsigned where speed matters, so that numba does not check for one that is negative.
"""

from numpy import int64, uint32, uint64
from numpy.typing import NDArray

from sandbox.compiler.decorators import entry, inlined

from ..model.genes import COAT, ORNAMENT, SIZE
from ..model.records import BUCKET_X_SHIFT, BUCKET_Y_SHIFT, NONE, ORNAMENT_SHIFT, Arrays, Record
from .body import eats_meat
from .space import cell_at

LEAD = 12  # a creature's row is fetched so many entries ahead, so `entries` needs as many to spare


@entry
def build_index(arrays: Arrays) -> None:
    for row in range(arrays.tally.creatures):
        enter(arrays, arrays.creatures[row], row, row)
    sort_creatures(arrays, arrays.tally.creatures)
    sort_carcasses(arrays)


@inlined
def enter(arrays: Arrays, creature: Record, row: int, place: int) -> None:
    """Write a creature's entry for the next turn."""
    written = arrays.unsorted[place]
    shade = arrays.land[cell_at(arrays.constants, creature.x, creature.y)].shade
    written.x, written.y, written.row, creature.unsorted = creature.x, creature.y, row, place
    written.size = 0 if creature.aloft else creature.genes[SIZE]
    written.contrast = abs(creature.genes[COAT] - int(shade))
    written.signs = creature.genes[ORNAMENT] << ORNAMENT_SHIFT | eats_meat(
        arrays.constants, creature
    )


@inlined
def sort_creatures(arrays: Arrays, written: int) -> None:
    """Sort the first `written` of the unsorted entries, but for those whose row is NONE."""
    constants = arrays.constants
    starts = arrays.starts[: constants.bucket_rows * constants.bucket_columns]
    _empty(starts)
    for each in arrays.unsorted[:written]:
        starts[_bucket_of(constants, each)] += each.row != NONE
    _add_up(starts, 0)
    for each in arrays.unsorted[:written]:
        if each.row != NONE:
            bucket = _bucket_of(constants, each)
            starts[bucket] -= 1
            arrays.entries[starts[bucket]] = each


@inlined
def sort_carcasses(arrays: Arrays) -> None:
    constants, carcasses = arrays.constants, arrays.carcasses[: arrays.tally.carcasses]
    starts = arrays.starts[constants.bucket_rows * constants.bucket_columns :]
    _empty(starts)
    for each in carcasses:
        starts[_bucket_of(constants, each)] += 1
    _add_up(starts, arrays.tally.creatures)
    for row in range(len(carcasses)):
        bucket = _bucket_of(constants, carcasses[row])
        starts[bucket] -= 1
        written = arrays.entries[starts[bucket]]
        written.x, written.y, written.size = carcasses[row].x, carcasses[row].y, 1
        written.row = row


@inlined
def _bucket_of(constants: Record, thing: Record) -> uint64:
    row, column = thing.y >> BUCKET_Y_SHIFT, thing.x >> BUCKET_X_SHIFT
    return uint64(row * constants.bucket_columns + column)


@inlined
def _empty(counts: NDArray[uint32]) -> None:
    for bucket in range(len(counts)):
        counts[bucket] = 0


@inlined
def _add_up(counts: NDArray[uint32], total: int) -> None:
    for bucket in range(len(counts)):
        total += counts[bucket]
        counts[bucket] = total


@inlined
def bucket_rows(constants: Record, y: int, radius: int) -> range:
    """The rows of buckets that lie within `radius`."""
    last = min((y + radius) >> BUCKET_Y_SHIFT, constants.bucket_rows - 1)
    return range(max(y - radius, 0) >> BUCKET_Y_SHIFT, last + 1)


@inlined
def entries_in_row(arrays: Arrays, bucket_row: int, x: int, radius: int) -> range:
    """The entries of one row of buckets that may lie within `radius`.

    The carcasses' rows follow the creatures'.
    """
    columns = arrays.constants.bucket_columns
    first = bucket_row * columns + (max(x - radius, 0) >> BUCKET_X_SHIFT)
    last = bucket_row * columns + min((x + radius) >> BUCKET_X_SHIFT, columns - 1)
    return range(int64(arrays.starts[uint64(first)]), int64(arrays.starts[uint64(last + 1)]))
