"""Count each run's steps from its own start, to compare saves from different moments."""

from dataclasses import replace

from ..records.history import MetricRows
from .design import Outcome
from .loaded_runs import LoadedRuns


def aligned(loaded_runs: LoadedRuns) -> LoadedRuns:
    """Return the same runs, with the first step of each as its step 0."""
    if loaded_runs.starts is not None:
        return loaded_runs
    starts = starts_of(loaded_runs)

    def moved(run: Outcome, way: int) -> Outcome:
        by = way * starts.get((run.setting, run.file), 0) * (not run.error)
        best = run.best and run.best._replace(step=run.best.step + by)
        run = replace(run, step=run.step + by, best=best)
        if loaded_runs.steps is not None:  # a sweep already times its milestone from the start
            return run
        changed_at = run.changed_at and run.changed_at + by
        return replace(run, milestone=run.milestone + by, changed_at=changed_at)

    return replace(
        loaded_runs,
        outcomes=[moved(each, -1) for each in loaded_runs.outcomes],
        series=lambda run, names, totals=True: shifted(
            loaded_runs.series(moved(run, 1), names, totals), -starts[run.setting, run.file]
        ),
        starts=starts,
    )


def starts_of(loaded_runs: LoadedRuns) -> dict[tuple[int, str], int]:
    """The step at which the runs start, by setting and file."""
    runs = {(each.setting, each.file): each for each in loaded_runs.outcomes if not each.error}
    return {key: loaded_runs.start_of(run) for key, run in runs.items()}


def shifted(rows: MetricRows, by: int) -> MetricRows:
    exact_from = rows.exact_from and rows.exact_from + by
    return replace(rows, steps=rows.steps + by, exact_from=exact_from)
