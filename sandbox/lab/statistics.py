"""Means over a window, bands across runs, and the interval of a difference."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..history import Rows

Values = NDArray[np.float64]
Window = tuple[int, int]  # the first step and the last

CONFIDENCE = 0.95


def held(trace: Rows, steps: NDArray[np.int64]) -> Values:
    """A trace's one metric at those steps. Each value holds until the next, the last for ever."""
    rows = trace.steps.searchsorted(steps, "right") - 1
    return np.where(rows >= 0, trace.values[rows, 0], np.nan)


def window_mean(trace: Rows, window: Window) -> float:
    """The mean of what `held` gives over the window's steps, where it is defined."""
    first, last = window
    weights = np.diff(np.clip(np.append(trace.steps, last + 1), first, last + 1))
    values = trace.values[:, 0]
    counted = (weights > 0) & ~np.isnan(values)
    return (
        float(np.average(values[counted], weights=weights[counted])) if counted.any() else math.nan
    )


def quartiles(traces: Sequence[Rows], steps: NDArray[np.int64]) -> Values:
    """Three rows: the lower quartile, the median and the upper quartile at each step."""
    if not traces:
        return np.full((3, len(steps)), np.nan)
    # As nanquantile would give, which takes each step alone and is far slower.
    ordered = np.sort([held(each, steps) for each in traces], axis=0)  # NaN comes last
    last = np.maximum(0, (~np.isnan(ordered)).sum(axis=0) - 1)
    places = np.outer((0.25, 0.5, 0.75), last)
    below, above = (
        np.take_along_axis(ordered, rounded(places).astype(int), axis=0)
        for rounded in (np.floor, np.ceil)
    )
    return below + (above - below) * (places % 1)


def median_time(times: Values) -> float:
    """NaN is a run that never got there, and counts as slower than any that did."""
    median = float(np.median(np.where(np.isnan(times), np.inf, times))) if len(times) else math.inf
    return median if math.isfinite(median) else math.nan


def difference(values: Values, control: Values) -> tuple[float, float, float]:
    """The difference of two means, and the ends of Welch's interval around it."""
    if not len(values) or not len(control):
        return math.nan, math.nan, math.nan
    gap = float(values.mean() - control.mean())
    if min(len(values), len(control)) < 2:
        return gap, math.nan, math.nan
    sizes = np.array([len(values), len(control)])
    variances = np.array([values.var(ddof=1), control.var(ddof=1)]) / sizes
    if not (total := float(variances.sum())):
        return gap, gap, gap
    freedom = 1 / float(((variances / total) ** 2 / (sizes - 1)).sum())
    margin = student_t(freedom) * math.sqrt(total)
    return gap, gap - margin, gap + margin


def student_t(freedom: float) -> float:
    """The t that holds CONFIDENCE between −t and t, for 1 degree of freedom or more.

    With t = √ν·tan θ the density is a power of cos θ, which a plain sum integrates well.
    """
    angles = np.linspace(0, math.pi / 2, 100_001)
    density = np.cos((angles[1:] + angles[:-1]) / 2) ** (freedom - 1)
    shares = np.append(0, np.cumsum(density)) / density.sum()
    return math.sqrt(freedom) * math.tan(np.interp(CONFIDENCE, shares, angles))
