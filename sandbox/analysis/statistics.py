"""Means over a window, bands across runs, and intervals of means, shares and differences."""

import math
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from ..records.history import MetricRows

Values = NDArray[np.float64]
Window = tuple[int, int]  # the first step and the last

CONFIDENCE = 0.95
FEWEST_RUNS = 3  # on each side of an interval
FEWEST_ALIKE = 5  # on a side whose runs all have the same value


def heights(trace: MetricRows, steps: NDArray[np.int64], carried: bool = True) -> Values:
    """A one-metric trace at those steps. Each value is the mean since the step before it.

    After the trace's end there is no value, unless its last is `carried` on.
    """
    rows = trace.steps.searchsorted(steps).clip(max=len(trace) - 1)
    kept = np.union1d(0, rows)
    values = trace.where(kept).averaged().values[kept.searchsorted(rows), 0]
    values[steps > trace.steps[-1]] = trace.values[-1, 0] if carried else np.nan
    values[steps < trace.steps[0]] = np.nan
    return values


def window_mean(trace: MetricRows, window: Window, carried: bool = True) -> float:
    """The mean over the window's steps, where the metric has a value.

    A trace that does not cover the window has no mean, unless its last value is `carried` on.
    """
    total, count = _sum_and_count(trace, window, carried)
    if count <= 0:
        return math.nan
    # A constant's mean is that constant, whatever the sums lost to rounding.
    mean, final = total / count, trace.values[trace.steps.searchsorted(window[1], "right") - 1, 0]
    return float(final if abs(mean - final) <= 1e-12 * abs(final) else mean)


def steps_averaged(trace: MetricRows, window: Window, carried: bool = True) -> int:
    """How many of the window's steps `window_mean` is a mean of."""
    return math.ceil(round(_sum_and_count(trace, window, carried)[1], 6))


def _sum_and_count(trace: MetricRows, window: Window, carried: bool) -> tuple[float, float]:
    first, last = window
    steps, values = trace.steps, trace.values[:, 0]
    if first < steps[0] or (last > steps[-1] and not carried):
        return 0.0, 0.0
    own = np.stack([np.nan_to_num(values), ~np.isnan(values)], axis=1)
    weights = ((first <= steps) & (steps <= last)).astype(float)
    weights[-1] += max(0, last - max(first - 1, int(steps[-1])))
    skipped = np.diff(trace.sums()[:, :, 0], axis=0) - own[1:]
    total, count = weights @ own + _shares(trace, window) @ skipped
    return float(total), float(count)


def is_exact(trace: MetricRows, window: Window) -> bool:
    """Whether `window_mean` needs no guess about steps that have no row."""
    shares = _shares(trace, window)
    sampled = trace.steps[:-1] < trace.totalled().exact_from
    return not ((shares > 0) & ((shares < 1) | sampled)).any()


def _shares(trace: MetricRows, window: Window) -> Values:
    """Of the steps between each two rows, the share that is in the window."""
    starts, ends = trace.steps[:-1] + 1, trace.steps[1:]
    inside = np.minimum(ends, window[1] + 1) - np.maximum(starts, window[0])
    shares: Values = np.maximum(inside, 0) / np.maximum(ends - starts, 1)
    return shares


def quartiles(curves: Sequence[Values], length: int) -> Values:
    """Three rows: the lower quartile, the median and the upper quartile along the curves."""
    if not curves:
        return np.full((3, length), np.nan)
    # As nanquantile would give, which takes each step alone and is far slower.
    ordered = np.sort(curves, axis=0)  # NaN comes last
    last = np.maximum(0, (~np.isnan(ordered)).sum(axis=0) - 1)
    places = np.outer((0.25, 0.5, 0.75), last)
    below, above = (
        np.take_along_axis(ordered, rounded(places).astype(int), axis=0)
        for rounded in (np.floor, np.ceil)
    )
    return below + (above - below) * (places % 1)


def median_time(times: Values) -> float:
    """The median time to a milestone. NaN (never reached) counts as the slowest."""
    median = float(np.median(np.where(np.isnan(times), np.inf, times))) if len(times) else math.inf
    return median if math.isfinite(median) else math.nan


def margin_of_error(values: Values, control: Values) -> float:
    """Half the width of Welch's interval, or NaN if these runs cannot show how much runs vary.

    Welch takes a side whose runs all agree to be known exactly. But a few runs agree by chance:
    with 3 tosses of a coin against 10, his interval would miss one time in five.
    """
    sides = (values, control)
    sizes = np.array([len(side) for side in sides])
    if sizes.min() < FEWEST_RUNS:
        return math.nan
    alike = np.array([np.ptp(side) <= 1e-12 * np.abs(side).max() for side in sides])
    if alike.all() or (sizes[alike] < FEWEST_ALIKE).any():
        return math.nan
    variances = np.array([side.var(ddof=1) for side in sides]) / sizes
    total = float(variances.sum())
    freedom = 1 / float(((variances / total) ** 2 / (sizes - 1)).sum())
    return student_t(freedom) * math.sqrt(total)


def paired_margin(differences: Values) -> float:
    """Half the width of the paired t interval for their mean. It is 0 if they all agree."""
    if np.ptp(differences) <= 1e-12 * np.abs(differences).max():
        return 0.0
    count = len(differences)
    return student_t(count - 1) * float(differences.std(ddof=1)) / math.sqrt(count)


def mean_interval(values: Values) -> tuple[float, float]:
    """Student's interval for a mean, or NaN if these runs cannot show how much runs vary."""
    if len(values) < FEWEST_RUNS or not (margin := paired_margin(values)):
        return math.nan, math.nan
    return float(values.mean()) - margin, float(values.mean()) + margin


def share_interval(values: Values) -> tuple[float, float]:
    """Wilson's interval for the share of ones among zeros and ones. It has width at 0 and at 1."""
    if not (count := len(values)):
        return math.nan, math.nan
    share, pull = float(values.mean()), NormalDist().inv_cdf((1 + CONFIDENCE) / 2) ** 2 / count
    middle = (share + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return 0.0 if share == 0 else middle - margin, 1.0 if share == 1 else middle + margin


def share_difference_interval(values: Values, control: Values) -> tuple[float, float]:
    """Newcombe's interval for the difference of two shares, which joins their Wilson intervals."""
    if not (len(values) and len(control)):
        return math.nan, math.nan
    ours, theirs = float(values.mean()), float(control.mean())
    (our_low, our_high), (their_low, their_high) = share_interval(values), share_interval(control)
    return (
        ours - theirs - math.hypot(ours - our_low, their_high - theirs),
        ours - theirs + math.hypot(our_high - ours, theirs - their_low),
    )


def student_t(freedom: float) -> float:
    """The t that holds CONFIDENCE between −t and t, for 1 degree of freedom or more.

    With t = √ν·tan θ the density is a power of cos θ, which a plain sum integrates well.
    """
    angles = np.linspace(0, math.pi / 2, 100_001)
    density = np.cos((angles[1:] + angles[:-1]) / 2) ** (freedom - 1)
    shares = np.append(0, np.cumsum(density)) / density.sum()
    return math.sqrt(freedom) * math.tan(np.interp(CONFIDENCE, shares, angles))
