"""Replay a recorded run, to find its exact totals at the two ends of a window."""

import numpy as np

from ..analysis.statistics import Window
from ..engine.timeline import Timeline
from ..errors import SandboxError
from ..records.history import MetricRows


def replayed(timeline: Timeline, trace: MetricRows, window: Window) -> MetricRows:
    """Return a trace that is exact over the window. Raise SandboxError if the replay differs.

    The timeline is a sweep's run at its start, or a saved world at its end.
    """
    end = int(trace.steps[-1])
    first, last = window[0], min(window[1], end)
    if timeline.step == end:
        timeline.seek(max(first - 1, int(trace.steps[0])))  # which checks the save's digests
    # Go on to a recorded step, so that there is always one to check.
    goal = int(trace.steps[trace.steps.searchsorted(last)])
    exact = timeline.history.under(trace.names).where(slice(-1, None))
    for step_result in timeline.play(goal - timeline.step):
        assert step_result.rows is not None
        rows = step_result.rows.under(trace.names)
        _, ours, theirs = np.intersect1d(rows.steps, trace.steps[:-1], return_indices=True)
        if not np.allclose(rows.values[ours], trace.values[theirs], 1e-9, 0, equal_nan=True):
            raise SandboxError("a replay of the run differs from its record")
        if ends := rows.where((rows.steps == first) | (rows.steps == last)):
            exact = exact.ending_with(ends)
    now = timeline.simulation.measure().under(trace.names).values
    if timeline.step != goal or (
        goal == end and not np.allclose(now, trace.values[-1:], 1e-9, 0, equal_nan=True)
    ):
        raise SandboxError("a replay of the run ends otherwise than its record")
    return exact
