"""Finished runs as rows of a table: one for each run, setting or pupil."""

import math
from collections.abc import Sequence

from ..errors import SandboxError
from .comparison import Comparison
from .design import MEASURE_ERROR, Outcome
from .loaded_runs import LoadedRuns

Row = dict[str, object]


def run_rows(loaded_runs: LoadedRuns, comparison: Comparison | None = None) -> list[Row]:
    """A row for each run, as in `runs.csv`. With a comparison, each also has its `value`."""
    rows = leading_rows(loaded_runs, loaded_runs.outcomes)
    values = comparison.value_of() if comparison else {}
    averaged = comparison.averaged_of() if comparison else {}
    for row, outcome in zip(rows, loaded_runs.outcomes, strict=True):
        row |= {"edits": outcome.edits} if outcome.file else {}
        row |= {"step": math.nan if outcome.error else outcome.step, "finished": outcome.finished}
        row |= outcome.own_cells(loaded_runs.own_outcomes)
        row |= {loaded_runs.milestone: outcome.milestone} if loaded_runs.milestone else {}
        row |= {"value": values.get((*outcome.key, outcome.file), math.nan)} if comparison else {}
        row |= {"steps_averaged": averaged.get((*outcome.key, outcome.file), 0)} if averaged else {}
        for name in loaded_runs.metrics:
            row[f"{name}_count" if name in row else name] = float(
                outcome.metrics.get(name, math.nan)
            )
        row |= outcome.best_cells(loaded_runs.best_columns)
        row |= {MEASURE_ERROR: outcome.measure_error} if loaded_runs.measures else {}
        row |= {"error": outcome.error, "digest": outcome.digest}
    return rows


def pupil_rows(loaded_runs: LoadedRuns) -> list[Row]:
    if loaded_runs.class_work is None:
        raise SandboxError("these are not a lesson's hand-ins: most have no name and no answer")
    return loaded_runs.class_work.rows()


def setting_rows(comparison: Comparison) -> list[Row]:
    return [group.setting.cells | comparison.summary(group) for group in comparison.groups]


def leading_rows(loaded_runs: LoadedRuns, outcomes: Sequence[Outcome]) -> list[Row]:
    """For each run, the cells that identify it."""
    names = {setting.number: setting.cells for setting in loaded_runs.settings}
    return [
        ({"pupil": each.pupil} if loaded_runs.class_work else {})
        | ({"file": each.file} if each.file else {})
        | {**names[each.setting], "seed": each.seed}
        for each in outcomes
    ]
