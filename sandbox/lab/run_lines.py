"""The lines of a chart that shows each run: one metric, or its share of another."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from ..analysis.charts import curves
from ..analysis.charts.changes import Change
from ..analysis.charts.clock import Clock
from ..engine.lesson import GENERATION
from ..kit.metrics import Metric
from ..records.columns import formula_values, metric_values, smoothed
from ..util.formulas import all_read, names_read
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
    is_share: bool  # the values are out of `whole`
    step_name: str
    settings: Mapping[str, Sequence[RunLine]]  # by label
    whole: int = 100
    clocks: Mapping[str, Clock | None] = field(default_factory=dict)  # the mean of each setting's
    changes: Mapping[str, Sequence[Change]] = field(default_factory=dict)  # by label

    def as_frequencies(self) -> "RunLines":
        """Return the same shares on a scale from 0 to 1."""
        settings = {
            label: [replace(line, values=line.values / self.whole) for line in lines]
            for label, lines in self.settings.items()
        }
        column = self.column.replace("_percent_of_", "_share_of_")
        axis = self.axis.replace(", % of ", ", share of ")
        return replace(self, column=column, axis=axis, settings=settings, whole=1)


def run_lines(
    loaded_runs: LoadedRuns, metric: str, share_of: str | None = None, axis: str = ""
) -> RunLines:
    """Make a line for each run that did not fail. A point is the mean since the one before.

    `metric` may be a formula of metrics.
    """
    metrics = [
        _measure(loaded_runs, metric),
        *([] if share_of is None else [loaded_runs.metric(share_of)]),
    ]
    names = [each.name for each in metrics]
    read = all_read(names, loaded_runs.metrics)

    def line(outcome: Outcome) -> RunLine:
        rows = loaded_runs.series(outcome, read)
        rows = smoothed(rows.where(curves.sample(rows.steps, 0, rows.steps[-1])))
        values = formula_values(rows, names[0])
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
        for number, label in _in_order(loaded_runs)
    }
    axis = axis or ", % of ".join(each.title for each in metrics)
    column = "_percent_of_".join(names)
    lines = RunLines(column, axis, share_of is not None, loaded_runs.time_axis, settings)
    work = loaded_runs.class_work
    is_timed = work and work.lesson.generations and metric != GENERATION
    return replace(lines, clocks=clocks_of(loaded_runs)) if is_timed else lines


def _in_order(loaded_runs: LoadedRuns) -> list[tuple[int, str]]:
    """Each setting's number and label. A class's come as they do in the lesson's own repeats."""
    labels, names = list(loaded_runs.labels().items()), list[str]()
    if work := loaded_runs.class_work:
        for repeat in (step.repeat for step in work.lesson.steps if step.repeat):
            names += [repeat.variant or work.lesson.name, *repeat.beside]
        names += work.lesson.variant_names
    titles = {each.number: each.treatment for each in loaded_runs.settings}
    return sorted(labels, key=lambda each: [*names, titles[each[0]]].index(titles[each[0]]))


def _measure(loaded_runs: LoadedRuns, text: str) -> Metric:
    """Find a metric, or describe a formula of those that the runs have."""
    known = loaded_runs.metrics
    if isinstance(text, str) and text not in known and set(names_read(text, known)) <= set(known):
        return Metric(text, text, "A formula.", whole=False)
    return loaded_runs.metric(text)


def clocks_of(loaded_runs: LoadedRuns) -> dict[str, Clock | None]:
    """The mean clock of each setting's runs, by its label, if the runs count generations."""
    if GENERATION not in loaded_runs.metrics:
        return {}
    return {
        label: Clock.mean_of([it for each in lines if (it := Clock.of(each.steps, each.values))])
        for label, lines in run_lines(loaded_runs, GENERATION).settings.items()
    }
