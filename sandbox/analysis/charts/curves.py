"""From a history's rows to the points of a chart's lines."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...errors import SandboxError
from ...kit.metrics import Curve, Plot
from ...records.history import MetricRows, spacing

Values = NDArray[np.float64]
Columns = dict[str, list[float | None]]  # a history as a save holds it, with "step" among them

RATE_WINDOWS = 40  # a rate is taken over this share of the history
MOST_POINTS = 600


def column(rows: MetricRows, name: str) -> Values:
    if name == "step":
        return rows.steps.astype(float)
    if name not in rows.names:
        return np.full(len(rows), np.nan)
    return rows.values[:, rows.names.index(name)]


def values_of(curve: Curve, rows: MetricRows) -> Values:
    values = column(rows, curve.metric)
    if curve.per is None:
        return values * curve.scale
    per = column(rows, curve.per)
    earlier = _rate_starts(rows)
    growth = per - per[earlier]
    rates = np.full(len(rows), np.nan)
    return np.divide(values - values[earlier], growth, rates, where=growth > 0) * curve.scale


def _rate_starts(rows: MetricRows) -> NDArray[np.intp]:
    """For each row, the earlier one from which a rate is measured."""
    return np.maximum(0, np.arange(len(rows)) - max(1, len(rows) // RATE_WINDOWS))


def rates_from(rows: MetricRows) -> NDArray[np.int64]:
    """The first step that the rate at each row covers."""
    return np.minimum(rows.steps[_rate_starts(rows)] + 1, rows.steps)


def means_from(rows: MetricRows) -> NDArray[np.int64]:
    """The first step that each row of `smoothed(rows)` covers: its own, unless it is a mean."""
    firsts = rows.steps.copy()
    if rows.totals is not None:
        before = rows.steps[:-2]
        firsts[1:-1] = np.where(before < rows.exact_from, firsts[1:-1], before + 1)
    return firsts


def edges_of(plot: Plot, rows: MetricRows) -> list[tuple[str, Values]]:
    """The two edges of its band by name, if it has one. A spread stops at zero."""
    if plot.spread is None:
        return [(name, column(rows, name)) for name in plot.band or ()]
    middle, spread = values_of(plot.curves[0], rows), column(rows, plot.spread)
    name = plot.curves[0].metric
    return [(f"{name}_low", np.maximum(middle - spread, 0)), (f"{name}_high", middle + spread)]


def smoothed(rows: MetricRows) -> MetricRows:
    """Rows to draw: each is the mean since the one before, but the last keeps its own value."""
    means = rows.averaged()
    return replace(means, values=np.concatenate([means.values[:-1], rows.values[-1:]]))


def line_of(curve: Curve, rows: MetricRows, kept: NDArray[np.intp] | slice = slice(None)) -> Values:
    """The heights of a curve at the kept rows. A rate already covers every step."""
    if curve.per is not None:
        return values_of(curve, rows)[kept]
    return values_of(curve, smoothed(rows.under([curve.metric]).where(kept)))


def sample(steps: NDArray[np.int64], first: float, last: float) -> NDArray[np.intp]:
    """The rows to draw for those steps: the same ones from frame to frame, and both ends."""
    start = max(0, int(steps.searchsorted(first)) - 1)
    stop = min(len(steps), int(steps.searchsorted(last)) + 1)
    every = spacing(stop - start, MOST_POINTS)
    return np.unique(np.r_[start, np.arange(-(-start // every) * every, stop, every), stop - 1])


def columns_of(rows: MetricRows, most: int) -> Columns:
    """At most so many evenly spaced rows, as JSON can hold them."""
    kept = np.linspace(0, len(rows) - 1, min(len(rows), most)).round().astype(int)
    return {
        name: [value if math.isfinite(value) else None for value in column.tolist()]
        for name, column in smoothed(rows.where(kept)).columns().items()
    }


def rows_of(columns: Columns) -> MetricRows:
    if not columns.get("step") or len({len(column) for column in columns.values()}) > 1:
        raise SandboxError("it needs a column `step`, and all columns of one length")
    steps = np.array(columns["step"], float)
    if not (np.all((steps >= 0) & (steps <= 2**53)) and np.all(np.diff(np.floor(steps)) > 0)):
        raise SandboxError("the steps must rise from row to row")
    names = tuple(name for name in columns if name != "step")
    values = np.array([columns[name] for name in names], float).reshape(len(names), len(steps))
    return MetricRows(names, steps.astype(np.int64), values.T).as_means()


def table_of(plot: Plot, runs: Sequence[tuple[str, MetricRows]]) -> dict[str, NDArray[Any]]:
    """The numbers that a plot draws of some named runs, one run under another.

    A value that covers several steps ends at `step`, and begins at `mean_from` or `rate_from`.
    """
    tables = [_numbers_of(plot, rows) for _, rows in runs]
    table = {name: np.concatenate([each[name] for each in tables]) for name in tables[0]}
    notes: dict[str, NDArray[Any]] = {}
    firsts = np.concatenate([means_from(rows) for _, rows in runs])
    if not all(curve.per for curve in plot.curves) and (firsts < table["step"]).any():
        notes["mean_from"] = firsts
    if any(curve.per for curve in plot.curves):
        notes["rate_from"] = np.concatenate([rates_from(rows) for _, rows in runs])
    if len(runs) > 1:
        notes["run"] = np.repeat([name for name, _ in runs], [len(rows) for _, rows in runs])
    # A tracked group can have any name.
    return table | {f"{name}_" if name in table else name: notes[name] for name in notes}


def _numbers_of(plot: Plot, rows: MetricRows) -> dict[str, Values]:
    means = smoothed(rows)
    table = {name: column(means, name) for name in ("step", plot.against)}
    table |= {_column_name(curve): line_of(curve, rows) for curve in plot.curves}
    return table | dict(edges_of(plot, means))


def _column_name(curve: Curve) -> str:
    if curve.per is None:
        return curve.metric if curve.scale == 1 else f"{curve.metric}_times_{curve.scale:g}"
    per = curve.per if curve.scale == 1 else f"{curve.scale:g}_{curve.per.removesuffix('s')}s"
    return f"{curve.metric}_per_{per}"


def range_of(
    arrays: Iterable[ArrayLike], log: bool = False, pad: float = 0.05
) -> tuple[float, float]:
    """A range for an axis that holds all the values. With `log`, it is in powers of ten."""
    values = np.concatenate([np.empty(0), *map(np.ravel, arrays)])
    values = values[np.isfinite(values)]
    values = np.log10(values[values > 0]) if log else values
    low, high = (float(values.min()), float(values.max())) if len(values) else (0, 1)
    if high - low <= 1e-9 * abs(high):
        low, high = low - max(1, abs(low) / 100), high + max(1, abs(high) / 100)
    return low - pad * (high - low), high + pad * (high - low)


def runs_of(mask: NDArray[np.bool_]) -> Iterator[slice]:
    """Each stretch in which `mask` is true."""
    if len(mask) and mask.all():
        return iter([slice(None)])
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return map(slice, edges[::2], edges[1::2])
