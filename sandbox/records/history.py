"""The history of the metrics, thinned so that a run of any length keeps a few thousand rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..util.growable_array import GrowableArray

MAX_ROWS = 4096
SUM, COUNT = 0, 1
ROUNDING = 1e-8


@dataclass(frozen=True)
class MetricRows:
    """Metrics by step: a row of `values` for each of `steps`, a column for each of `names`.

    `totals[row, SUM]` adds up each metric over every step so far, kept as a row or not, and
    `totals[row, COUNT]` counts the steps at which it had a value. So the mean between any two rows
    is exact, however many rows between them have been dropped.
    """

    names: tuple[str, ...]
    steps: NDArray[np.int64]
    values: NDArray[np.float64]
    totals: NDArray[np.float64] | None = None
    exact_from: int = 0  # before this step the totals are estimated, from the rows alone

    def __len__(self) -> int:
        return len(self.steps)

    def where(self, chosen: NDArray[Any] | slice) -> "MetricRows":
        totals = None if self.totals is None else self.totals[chosen]
        return MetricRows(
            self.names, self.steps[chosen], self.values[chosen], totals, self.exact_from
        )

    def between(self, name: str, low: float, high: float) -> NDArray[np.bool_]:
        """Say in which rows a metric is from `low` to `high`. One that is missing never is."""
        if name not in self.names:
            return np.zeros(len(self), np.bool_)
        values = self.values[:, self.names.index(name)]
        return (low <= values) & (values <= high)

    def first_step(self, chosen: NDArray[np.bool_]) -> float:
        """The step of the first row that is chosen, or NaN."""
        [places] = chosen.nonzero()
        return float(self.steps[places[0]]) if len(places) else np.nan

    def under(self, names: Sequence[str]) -> "MetricRows":
        """Return the same rows with exactly these columns, and NaN in any that they lacked."""
        if tuple(names) == self.names:
            return self
        ours = [self.names.index(name) for name in names if name in self.names]
        places = [place for place, name in enumerate(names) if name in self.names]

        def moved(table: NDArray[np.float64], missing: float) -> NDArray[np.float64]:
            result = np.full((*table.shape[:-1], len(names)), missing)
            result[..., places] = table[..., ours]
            return result

        totals = None if self.totals is None else moved(self.totals, 0.0)
        return MetricRows(
            tuple(names), self.steps, moved(self.values, np.nan), totals, self.exact_from
        )

    def ending_with(self, last: "MetricRows") -> "MetricRows":
        """The rows before `last`, then `last`, under the columns of `last`."""
        earlier = self.where(self.steps < last.steps[0]).under(last.names)
        steps = np.concatenate([earlier.steps, last.steps])
        values = np.concatenate([earlier.values, last.values])
        if earlier.totals is None or last.totals is None:
            return MetricRows(last.names, steps, values)
        totals = np.concatenate([earlier.totals, last.totals])
        return MetricRows(last.names, steps, values, totals, self.exact_from)

    def following(self, before: "MetricRows") -> "MetricRows":
        """Give these consecutive rows totals that go on from the last row of `before`."""
        rows = self
        if self.names != before.names:
            names = tuple(dict.fromkeys([*before.names, *self.names]))
            rows, before = self.under(names), before.under(names)
        totals = _terms(rows.values)
        # One term at a time, so that rounding does not depend on how a run is cut into strides.
        totals[0] += before.sums()[-1]
        if len(totals) > 1:
            totals.cumsum(axis=0, out=totals)
        return MetricRows(rows.names, rows.steps, rows.values, totals)

    def totalled(self) -> "MetricRows":
        """Return the rows with totals. Missing ones assume each value held until the next."""
        if self.totals is not None:
            return self
        terms, skipped = _terms(self.values), np.diff(self.steps) - 1
        terms[1:] += terms[:-1] * skipped[:, None, None]
        exact_from = int(self.steps[-1]) if skipped.any() else 0
        return replace(self, totals=terms.cumsum(axis=0), exact_from=exact_from)

    def as_means(self) -> "MetricRows":
        """Return the rows with totals, taking each value as the mean since the row before."""
        terms = _terms(self.values)
        terms[1:] *= np.diff(self.steps)[:, None, None]
        return replace(self, totals=terms.cumsum(axis=0))

    def with_totals(self, of: "MetricRows") -> "MetricRows":
        """Return this one row with the totals of the last row of another table."""
        return replace(self, totals=of.under(self.names).sums()[-1:])

    def sums(self) -> NDArray[np.float64]:
        """The totals, estimated if there are none."""
        totals = self.totalled().totals
        assert totals is not None
        return totals

    def averaged(self) -> "MetricRows":
        """Each row with the mean of the steps since the row before, in place of its own value."""
        if self.totals is None:
            return self
        sums, counts = np.diff(self.totals, axis=0).transpose(1, 0, 2)
        means = np.divide(sums, counts, np.full_like(sums, np.nan), where=counts > 0)
        own, values = self.values[1:], self.values.copy()
        alone = (np.diff(self.steps) == 1) | (self.steps[:-1] < self.exact_from)
        # A constant stays exactly constant, whatever the sums lost to rounding.
        same = alone[:, None] | (abs(means - own) <= ROUNDING * abs(own))
        values[1:] = np.where(same, own, means)
        return replace(self, values=values)

    def columns(self) -> dict[str, NDArray[Any]]:
        """Return a copy of each column by its name, with "step" first."""
        return {"step": self.steps.copy()} | dict(
            zip(self.names, self.values.T.copy(), strict=True)
        )


def _terms(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """What each row adds to the totals."""
    terms = np.zeros((len(values), 2, values.shape[1]))
    terms[:, COUNT] = defined = np.isfinite(values)
    np.copyto(terms[:, SUM], values, where=defined)
    return terms


def spacing(span: int, most: int) -> int:
    """The least power of two that cuts `span` into at most `most` parts."""
    return 1 << max(0, (span - 1) // most).bit_length()


class History:
    """Keeps a run's first row of metrics, and those whose step is a multiple of the spacing.

    The spacing depends on the run's length alone, unless `every` fixes it.
    """

    def __init__(self, rows: MetricRows, every: int | None = None) -> None:
        self.every = every
        self._spacing = 1
        self._keep(rows.totalled())

    @property
    def rows(self) -> MetricRows:
        steps, values, totals = self._steps.rows, self._values.rows, self._totals.rows
        return MetricRows(self._names, steps, values, totals, self._exact_from)

    @property
    def arrays(self) -> tuple[GrowableArray, ...]:
        return self._steps, self._values, self._totals

    def add(self, rows: MetricRows) -> None:
        first = int(self._steps.rows[0])
        wanted = self.every or spacing(int(rows.steps[-1]) - first, MAX_ROWS)
        if wanted > self._spacing and not self.every:
            old = self.rows
            self._keep(old.where((old.steps % wanted == 0) | (old.steps == first)))
        self._spacing = wanted
        if wanted > 1:
            rows = rows.where(rows.steps % wanted == 0)
        if rows.names != self._names and not set(rows.names).issubset(self._names):
            self._keep(self.rows.under([*dict.fromkeys([*self._names, *rows.names])]))
        if rows:
            rows = rows.under(self._names)
            self._steps.append(rows.steps)
            self._values.append(rows.values)
            self._totals.append(rows.sums())

    def shift(self, old: MetricRows, new: MetricRows) -> None:
        """Add a constant to the totals, so that those of the row `old` become those of `new`."""
        rows = self.rows
        gap = new.under(rows.names).sums() - old.under(rows.names).sums()
        self._keep(replace(rows, totals=rows.sums() + gap))

    def cut(self, step: int) -> None:
        """Forget all that came after `step`."""
        self._keep(self.rows.where(self.rows.steps <= step))

    def _keep(self, rows: MetricRows) -> None:
        self._names, self._exact_from = rows.names, rows.exact_from
        self._steps, self._values = GrowableArray(rows.steps), GrowableArray(rows.values)
        self._totals = GrowableArray(rows.sums())
