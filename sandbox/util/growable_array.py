"""An array that can be added to at a constant cost for each row."""

import hashlib
import math
from functools import cache
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

# Room that is never written costs nothing, and each move costs a copy.
SPARE = 6
LEAST_SPARE, MOST_SPARE = 2**16, 2**25  # bytes
BLOCK = 2**17  # bytes

# The blocks of all arrays that are set aside, by a hash of their content.
_blocks: WeakValueDictionary[bytes, NDArray[np.uint8]] = WeakValueDictionary()


class GrowableArray:
    def __init__(self, rows: NDArray[Any]) -> None:
        self._room = rows
        self._used = len(rows)
        self._blocks: list[NDArray[np.uint8]] = []  # these hold the rows while it is set aside

    @property
    def rows(self) -> NDArray[Any]:
        if self._blocks:
            joined = np.concatenate(self._blocks).view(self._room.dtype)
            self._room, self._blocks = joined.reshape(-1, *self._room.shape[1:]), []
        return self._room[: self._used]

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy leaves out the spare room."""
        return GrowableArray, (self.rows,)

    def __copy__(self) -> "GrowableArray":
        """Share the rows so far, which must not be written to. Each copy then adds its own."""
        twin = GrowableArray(self._room[: self._used])
        twin._used, twin._blocks = self._used, self._blocks
        return twin

    def set_aside(self) -> None:
        """Until it is next used, keep it in blocks that arrays with the same beginning share."""
        if not self._blocks and self.rows.nbytes > BLOCK:
            flat = np.ascontiguousarray(self.rows).reshape(-1).view(np.uint8)
            parts = (flat[start : start + BLOCK] for start in range(0, len(flat), BLOCK))
            self._blocks = [
                _blocks.setdefault(hashlib.sha256(part.data).digest(), part.copy())
                for part in parts
            ]
            self._room = self._room[:0].copy()

    def sizes(self) -> dict[int, int]:
        """The bytes of each piece of memory that it uses, by the id of that piece."""
        return {id(each): each.nbytes for each in self._blocks} or {id(self): self.rows.nbytes}

    def __len__(self) -> int:
        return self._used

    def extend(self, count: int) -> NDArray[Any]:
        """Add that many rows, for the caller to fill."""
        needed = self._used + count
        if needed > len(self._room):
            row_size = max(1, self._room.itemsize * math.prod(self._room.shape[1:]))
            spare = min(max(SPARE * needed, LEAST_SPARE // row_size), MOST_SPARE // row_size)
            room = np.empty((2 * needed + spare, *self._room.shape[1:]), self._room.dtype)
            _copy(self.rows, room[: self._used])
            self._room = room
        self._used = needed
        return self._room[needed - count : needed]

    def append(self, rows: NDArray[Any]) -> None:
        _copy(rows, self.extend(len(rows)))


def _copy(rows: NDArray[Any], room: NDArray[Any]) -> None:
    if rows.dtype.names and rows.dtype == room.dtype:  # numpy would copy field by field
        whole = _bytes_type(rows.itemsize)
        rows, room = rows.getfield(whole), room.getfield(whole)
    room[:] = rows


@cache
def _bytes_type(size: int) -> np.dtype[np.void]:
    return np.dtype((np.void, size))
