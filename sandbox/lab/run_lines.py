"""The lines of a chart that shows each run: one metric, or its share of another."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..analysis.charts import curves
from ..records.columns import metric_values, smoothed
from .design import Outcome
from .loaded_runs import LoadedRuns


@dataclass(frozen=True)
class RunLine:
    outcome: Outcome
    steps: NDArray[np.int64]
    values: curves.Values
    name: str  # its pupil, file or seed


@dataclass(frozen=True)
class RunLines:
    column: str  # the name of the values in a table
    axis: str
    is_share: bool  # the values are per cent
    step_name: str
    settings: Mapping[str, Sequence[RunLine]]  # by label


def run_lines(
    loaded_runs: LoadedRuns, metric: str, share_of: str | None = None, axis: str = ""
) -> RunLines:
    """Make a line for each run that did not fail. A point is the mean since the one before."""
    metrics = [loaded_runs.metric(name) for name in (metric, share_of) if name is not None]
    names = [each.name for each in metrics]

    def line(outcome: Outcome) -> RunLine:
        rows = loaded_runs.series(outcome, list(dict.fromkeys(names)))
        rows = smoothed(rows.where(curves.sample(rows.steps, 0, rows.steps[-1])))
        values = metric_values(rows, names[0])
        if share_of is not None:
            whole = metric_values(rows, names[1])
            values = np.divide(100 * values, whole, np.full(len(rows), np.nan), where=whole != 0)
        name = outcome.pupil or outcome.file or f"Seed {outcome.seed}"
        if outcome.pupil and namesakes[outcome.pupil] > 1:
            name = f"{outcome.pupil} ({outcome.file})"
        return RunLine(outcome, rows.steps, values, name)

    good = [each for each in loaded_runs.outcomes if not each.error]
    namesakes = Counter(pupil for pupil, _ in {(each.pupil, each.file) for each in good})
    settings = {
        label: [line(each) for each in good if each.setting == number]
        for number, label in loaded_runs.labels().items()
    }
    axis = axis or ", % of ".join(each.title for each in metrics)
    column = "_percent_of_".join(names)
    return RunLines(column, axis, share_of is not None, loaded_runs.time_axis, settings)
