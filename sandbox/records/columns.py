"""A history's rows as columns: one for a chart, or all of them for a save."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..errors import SandboxError
from ..util.formulas import names_read, values_along
from .history import MetricRows

Columns = dict[str, list[float | None]]  # a history as a save holds it, with "step" among them


def metric_values(rows: MetricRows, name: str) -> NDArray[np.float64]:
    if name == "step":
        return rows.steps.astype(float)
    if name not in rows.names:
        return np.full(len(rows), np.nan)
    return rows.values[:, rows.names.index(name)]


def formula_values(rows: MetricRows, formula: str) -> NDArray[np.float64]:
    """The value at each row of a metric, or of a formula of metrics."""
    if (names := names_read(formula, rows.names)) == [formula]:
        return metric_values(rows, formula)
    columns = {name: metric_values(rows, name).tolist() for name in names}
    return np.array(values_along(formula, columns), float)


def smoothed(rows: MetricRows) -> MetricRows:
    """Rows to draw: each is the mean since the one before, but the last keeps its own value."""
    means = rows.averaged()
    return replace(means, values=np.concatenate([means.values[:-1], rows.values[-1:]]))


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
