"""An array that can be added to at a constant cost for each row."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


class Pile:
    def __init__(self, rows: NDArray[Any]) -> None:
        self._room = rows
        self._used = len(rows)

    @property
    def rows(self) -> NDArray[Any]:
        return self._room[: self._used]

    def __len__(self) -> int:
        return self._used

    def extend(self, count: int) -> NDArray[Any]:
        """Add that many rows, for the caller to fill."""
        needed = self._used + count
        if needed > len(self._room):
            room = np.empty((2 * needed, *self._room.shape[1:]), self._room.dtype)
            room[: self._used] = self.rows
            self._room = room
        self._used = needed
        return self._room[needed - count : needed]

    def append(self, rows: NDArray[Any]) -> None:
        self.extend(len(rows))[:] = rows
