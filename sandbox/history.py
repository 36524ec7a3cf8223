"""The metrics' past, thinned so that a run of any length keeps a few thousand rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .pile import Pile

MAX_ROWS = 4096


@dataclass(frozen=True)
class Rows:
    """Metrics by step: a row of `values` for each of `steps`, a column for each of `names`."""

    names: tuple[str, ...]
    steps: NDArray[np.int64]
    values: NDArray[np.float64]

    def __len__(self) -> int:
        return len(self.steps)

    def where(self, chosen: NDArray[np.bool_]) -> "Rows":
        return Rows(self.names, self.steps[chosen], self.values[chosen])

    def under(self, names: Sequence[str]) -> "Rows":
        """The same rows with exactly these columns, NaN in any that they lacked."""
        if tuple(names) == self.names:
            return self
        values = np.full((len(self), len(names)), np.nan)
        for column, name in enumerate(names):
            if name in self.names:
                values[:, column] = self.values[:, self.names.index(name)]
        return Rows(tuple(names), self.steps, values)

    def ending_with(self, last: "Rows") -> "Rows":
        """The rows before `last`, then `last`, under the columns of `last`."""
        earlier = self.where(self.steps < last.steps[0]).under(last.names)
        steps = np.concatenate([earlier.steps, last.steps])
        return Rows(last.names, steps, np.concatenate([earlier.values, last.values]))

    def columns(self) -> dict[str, NDArray[Any]]:
        """Copies by name, with "step" first."""
        return {"step": self.steps.copy()} | dict(
            zip(self.names, self.values.T.copy(), strict=True)
        )


def spacing(span: int, most: int) -> int:
    """The least power of two that cuts `span` into at most `most` parts."""
    return 1 << max(0, (span - 1) // most).bit_length()


class History:
    """The first row, and those whose step is a multiple of the spacing.

    The spacing depends on the run's length alone, unless `every` fixes it.
    """

    def __init__(self, rows: Rows, every: int | None = None) -> None:
        self.every = every
        self._spacing = 1
        self._keep(rows)

    @property
    def rows(self) -> Rows:
        return Rows(self._names, self._steps.rows, self._values.rows)

    def add(self, rows: Rows) -> None:
        first = int(self._steps.rows[0])
        wanted = self.every or spacing(int(rows.steps[-1]) - first, MAX_ROWS)
        if wanted > self._spacing and not self.every:
            old = self.rows
            self._keep(old.where((old.steps % wanted == 0) | (old.steps == first)))
        self._spacing = wanted
        rows = rows.where(rows.steps % wanted == 0)
        if new_names := [name for name in rows.names if name not in self._names]:
            self._keep(self.rows.under([*self._names, *new_names]))
        self._steps.append(rows.steps)
        self._values.append(rows.under(self._names).values)

    def cut(self, step: int) -> None:
        """Forget all that came after `step`."""
        self._keep(self.rows.where(self.rows.steps <= step))

    def _keep(self, rows: Rows) -> None:
        self._names = rows.names
        self._steps, self._values = Pile(rows.steps), Pile(rows.values)
