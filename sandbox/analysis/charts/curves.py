"""From a history's rows to the points of a chart's lines."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...kit.metrics import Curve, Plot
from ...records.columns import formula_values, metric_values, smoothed
from ...records.history import MetricRows, spacing
from ...util.formulas import all_read

Values = NDArray[np.float64]

RATE_WINDOWS = 40  # a rate is taken over this share of the history
MOST_POINTS = 600


def values_of(curve: Curve, rows: MetricRows, like: MetricRows | None = None) -> Values:
    """A curve's value at each row. A rate covers as many rows as one of `like` would."""
    values = formula_values(rows, curve.metric)
    if curve.share_of is not None:
        whole = metric_values(rows, curve.share_of)
        values = np.divide(values, whole, np.full(len(rows), np.nan), where=whole != 0)
    if curve.per is None:
        return values * curve.scale
    per = metric_values(rows, curve.per)
    earlier = _rate_starts(rows, like)
    growth = per - per[earlier]
    rates = np.full(len(rows), np.nan)
    return np.divide(values - values[earlier], growth, rates, where=growth > 0) * curve.scale


def _rate_starts(rows: MetricRows, like: MetricRows | None) -> NDArray[np.intp]:
    """For each row, the earlier one from which a rate is measured."""
    return np.maximum(0, np.arange(len(rows)) - max(1, len(like or rows) // RATE_WINDOWS))


def rates_from(rows: MetricRows, like: MetricRows | None = None) -> NDArray[np.int64]:
    """The first step that the rate at each row covers."""
    return np.minimum(rows.steps[_rate_starts(rows, like)] + 1, rows.steps)


def means_from(rows: MetricRows) -> NDArray[np.int64]:
    """The first step that each row of `smoothed(rows)` covers: its own, unless it is a mean."""
    firsts = rows.steps.copy()
    if rows.totals is not None:
        before = rows.steps[:-2]
        firsts[1:-1] = np.where(before < rows.exact_from, firsts[1:-1], before + 1)
    return firsts


def edges_of(plot: Plot, rows: MetricRows) -> list[tuple[str, Values]]:
    """Return the two edges of a curve's band by name, if it has one. A spread stops at zero."""
    if plot.spread is None:
        return [(name, metric_values(rows, name)) for name in plot.band or ()]
    middle, spread = values_of(plot.curves[0], rows), metric_values(rows, plot.spread)
    name = plot.curves[0].metric
    return [(f"{name}_low", np.maximum(middle - spread, 0)), (f"{name}_high", middle + spread)]


def line_of(
    curve: Curve,
    rows: MetricRows,
    kept: NDArray[np.intp] | slice = slice(None),
    like: MetricRows | None = None,
) -> Values:
    """The heights of a curve at the kept rows. A rate already covers every step."""
    if curve.per is not None:
        return values_of(curve, rows, like)[kept]
    read = all_read(curve.metrics, rows.names)
    return values_of(curve, smoothed(rows.under(read).where(kept)))


def on_shared_steps(rows: MetricRows, other: MetricRows) -> MetricRows:
    """Drop the rows that the other history has thinned away, so that a shared past is one line."""
    steps, theirs = rows.steps, other.steps
    kept = np.isin(steps, theirs) | (steps < theirs[0]) | (steps > theirs[-1])
    kept[[0, -1]] = True
    return rows.where(kept)


def until(rows: MetricRows, step: int) -> MetricRows:
    """The rows up to that step, or the first alone if even that is later."""
    return rows.where(rows.steps <= max(step, rows.steps[0])) if len(rows) else rows


def sample(steps: NDArray[np.int64], first: float, last: float) -> NDArray[np.intp]:
    """Choose the rows to draw for those steps: both ends, and the same ones in every frame."""
    start = max(0, int(steps.searchsorted(first)) - 1)
    stop = min(len(steps), int(steps.searchsorted(last)) + 1)
    every = spacing(stop - start, MOST_POINTS)
    return np.unique(np.r_[start, np.arange(-(-start // every) * every, stop, every), stop - 1])


def table_of(
    plot: Plot, runs: Sequence[tuple[str, MetricRows]], like: MetricRows | None = None
) -> dict[str, NDArray[Any]]:
    """The numbers that a plot draws of some named runs, one run under another.

    A value that covers several steps ends at `step`, and begins at `mean_from` or `rate_from`.
    """
    tables = [_numbers_of(plot, rows, like) for _, rows in runs]
    table = {name: np.concatenate([each[name] for each in tables]) for name in tables[0]}
    notes: dict[str, NDArray[Any]] = {}
    firsts = np.concatenate([means_from(rows) for _, rows in runs])
    if not all(curve.per for curve in plot.curves) and (firsts < table["step"]).any():
        notes["mean_from"] = firsts
    if any(curve.per for curve in plot.curves):
        notes["rate_from"] = np.concatenate([rates_from(rows, like) for _, rows in runs])
    if len(runs) > 1:
        notes["run"] = np.repeat([name for name, _ in runs], [len(rows) for _, rows in runs])
    # A tracked group can have any name.
    return table | {f"{name}_" if name in table else name: notes[name] for name in notes}


def _numbers_of(plot: Plot, rows: MetricRows, like: MetricRows | None) -> dict[str, Values]:
    means = smoothed(rows)
    table = {name: metric_values(means, name) for name in ("step", plot.against)}
    table |= {_column_name(curve): line_of(curve, rows, like=like) for curve in plot.curves}
    return table | dict(edges_of(plot, means))


def _column_name(curve: Curve) -> str:
    if curve.per is None:
        name = f"{curve.metric}_share_of_{curve.share_of}" if curve.share_of else curve.metric
        return name if curve.scale == 1 else f"{name}_times_{curve.scale:g}"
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
        floor = 0 if low >= 0 and not log else -np.inf  # a count or a share has nothing below 0
        low, high = max(low - max(1, abs(low) / 100), floor), high + max(1, abs(high) / 100)
    return low - pad * (high - low), high + pad * (high - low)


def runs_of(mask: NDArray[np.bool_]) -> Iterator[slice]:
    """Each stretch in which `mask` is true."""
    if len(mask) and mask.all():
        return iter([slice(None)])
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return map(slice, edges[::2], edges[1::2])
