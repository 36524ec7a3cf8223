"""Choose one step at which to compare saves of different lengths."""

import math
from functools import reduce
from statistics import median_low

import numpy as np

from ..records.history import MetricRows
from .design import Outcome
from .loaded_runs import LoadedRuns

NEARLY = 0.9  # how much earlier a step may be taken, for the sake of one that all saves recorded


def common_step(loaded_runs: LoadedRuns) -> int | None:
    """The last step that all saves have reached, or None if their last values can be compared.

    A save that is less than half as long as the median would waste the others, and is passed over.
    So is a run that has finished.
    """
    saves = loaded_runs.outcomes
    if loaded_runs.steps is not None or not saves:
        return None
    furthest = max(each.step for each in saves)
    if all(each.step == furthest or loaded_runs.is_final(each) for each in saves):
        return None
    usual = median_low(each.step for each in saves)
    ends = (each.step for each in saves if not each.finished and 2 * each.step >= usual)
    step = min(ends, default=furthest)
    # A long history is thinned. A lesson's earlier runs, which have no digest, keep still less.
    whole = (each for each in saves if each.step >= step and each.digest)
    recorded = [loaded_runs.series(each, loaded_runs.metrics[:1]).steps for each in whole]
    shared = reduce(np.intersect1d, recorded).tolist() if recorded else []
    return max((int(each) for each in shared if NEARLY * step <= each <= step), default=step)


def stands_at(step: int, outcome: Outcome, is_final: bool) -> bool:
    """Whether a save can be compared at this step: it reached it, with its final parameters."""
    is_changed_later = 0 < step <= outcome.changed_at and step < outcome.step
    return (outcome.step >= step or is_final) and not is_changed_later


def value_at(step: int, trace: MetricRows) -> float:
    """A one-metric trace's value at a step. Between two rows it is interpolated."""
    return float(np.interp(step, trace.steps, trace.values[:, 0], left=math.nan))


def is_recorded(step: int, outcome: Outcome, trace: MetricRows) -> bool:
    """Whether `value_at` is exact."""
    return step >= outcome.step or bool(outcome.digest and step in trace.steps)
