"""The Python API for sweeps and their results. Everything returned is a copy."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from .errors import SandboxError, quoted
from .kit.params import Value
from .lab.alignment import aligned
from .lab.comparison import Comparison, compare
from .lab.dispatch import executor_for, run_plan
from .lab.folder_writer import new_folder
from .lab.loaded_runs import Choice, LoadedRuns, load_runs
from .lab.measures import measures_of
from .lab.plan import USUAL_SEEDS, Sources, origins_of, plan_sweep
from .lab.populations import Columns, renamed, stacked
from .lab.response import response
from .lab.rows import Row, leading_rows, pupil_rows, run_rows, setting_rows
from .lab.run_lines import run_lines
from .notebook.cards import results_card
from .notebook.picture import Picture, drawing
from .notebook.progress import progress_bar
from .run import Run
from .util.files import StrPath, path_of
from .util.text import counted


class Results:
    """Finished runs. Each table is a dict of arrays, ready for `pandas.DataFrame`."""

    def __init__(self, loaded_runs: LoadedRuns, folder: Path) -> None:
        self._loaded_runs, self._folder = loaded_runs, folder

    def __repr__(self) -> str:
        found = self._loaded_runs
        return f"<Results of {len(found.outcomes):,} runs of {found.world.name}>"

    def _repr_html_(self) -> str:
        return results_card(self._loaded_runs)

    @property
    def folder(self) -> Path:
        """Where they were read from."""
        return self._folder

    def aligned(self) -> "Results":
        """The same runs with steps counted from each one's start, to compare different moments."""
        return Results(aligned(self._loaded_runs), self._folder)

    def runs(self, metric: str | None = None, window: tuple[int, int] | None = None) -> Columns:
        """A row for each run. `value` is a given metric's last, or its mean over `window`."""
        if metric is None and window is not None:
            raise SandboxError("a window needs a metric")
        comparison = None if metric is None else self._compare(metric, window)
        if comparison is None and (caveat := self._loaded_runs.milestone_caveat):
            warnings.warn(caveat, stacklevel=2)
        return _columns(run_rows(self._loaded_runs, comparison))

    def series(self, *metrics: str, means: bool = False) -> Columns:
        """A row for each recorded step of each run: of these metrics, or of all.

        With `means`, a row holds the mean of the steps since the row before.
        """
        found = self._loaded_runs
        names = [found.metric(name).name for name in metrics] or found.metrics
        good = [outcome for outcome in found.outcomes if not outcome.error]
        traces = (found.series(outcome, names, totals=means) for outcome in good)
        if not (parts := [each.averaged() if means else each for each in traces]):
            return {}
        steps = np.concatenate([each.steps for each in parts])
        values = np.concatenate([each.values.T for each in parts], axis=1)
        leading = _columns(leading_rows(found, good))
        lengths = [len(each) for each in parts]
        runs = {name: np.repeat(column, lengths) for name, column in leading.items()}
        return runs | {"step": steps} | dict(zip(names, np.ascontiguousarray(values), strict=True))

    def population(self) -> Columns:
        """A row for each individual alive at the end of each run, with its setting and seed."""
        found = self._loaded_runs
        good = [outcome for outcome in found.outcomes if not outcome.error]
        kept = [(each, table) for each in good if (table := found.population(each)) is not None]
        if missing := len(good) - len(kept):
            lack = f"no population was kept for {missing:,} of {counted(len(good), 'run')}"
            if not kept:
                raise SandboxError(f"{lack}. {found.why_no_population}")
            warnings.warn(f"{lack}. {found.why_no_population}", stacklevel=2)
        leading = _columns(leading_rows(found, [outcome for outcome, _ in kept]))
        lengths = [len(table["id"]) for _, table in kept]
        runs = {name: np.repeat(column, lengths) for name, column in leading.items()}
        return runs | renamed(stacked([table for _, table in kept]), list(leading))

    def summary(
        self, metric: str, window: tuple[int, int] | None = None, control: Choice | None = None
    ) -> Columns:
        """A row for each setting, with its difference from the control: by default, the first.

        `metric` may also be "reached", "steps_to_until" or a measure. A yes or no gives a share.
        """
        return _columns(setting_rows(self._compare(metric, window, control)))

    def pupils(self) -> Columns:
        """A row for each hand-in of a lesson, with its status, answers and marks."""
        return _columns(pupil_rows(self._loaded_runs))

    def plot(
        self,
        metric: str,
        window: tuple[int, int] | None = None,
        *,
        only: Choice | Iterable[Choice] | None = None,
        log: bool = False,
        each: bool = False,
        share_of: str | None = None,
        against: str | None = None,
    ) -> Picture:
        """A median and a band for each setting, or with `each` a line for each run.

        A measure or "reached" is drawn against what was varied, and so is a metric with `against`.
        """
        found = self._loaded_runs if only is None else self._loaded_runs.only(only)
        if all(outcome.error for outcome in found.outcomes):
            raise SandboxError("there is no finished run to plot")
        if not each and share_of is None:
            comparison = compare(found, metric, window, None)
            shown = comparison if against is None else response(comparison, against)
            return drawing().sweep_plot(shown, log)
        if window is not None or against is not None:
            extra = "the window" if against is None else "against"
            raise SandboxError(f"a line for each run shows every step, so leave out {extra}")
        return drawing().sweep_plot(run_lines(found, metric, share_of), log)

    def _compare(
        self, metric: str, window: tuple[int, int] | None, control: Choice | None = None
    ) -> Comparison:
        comparison = compare(self._loaded_runs, metric, window, control)
        if comparison.caveat:
            warnings.warn(comparison.caveat, stacklevel=3)
        return comparison


def sweep(
    source: Sources,
    *,
    seeds: int | Iterable[int] = USUAL_SEEDS,
    steps: int | None = None,
    out: StrPath | None = None,
    vary: Mapping[str, Iterable[Value]] | None = None,
    until: str | None = None,
    measure: Mapping[str, Callable[[Run], object]] | None = None,
    first_seed: int = 1,
    every: int | None = None,
    populations: bool = True,
    saves: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    **params: Value,
) -> Results:
    """Run each combination of `vary` on each seed, or what the folder `out` lacks of them.

    `vary` gives each parameter a list, or a range with both ends such as "0:1:0.1". `seeds` is a
    count or a list. Several sources, in a list or by name in a dict, are compared as treatments.
    The folder keeps each run's last population, and with `saves` a save of it. A run that fails
    has its cause in the column `error`, and is warned of. By default, `steps` is as for
    `demiurge run`, and `out` is a new folder among the user's experiments.

    `vary` also takes a field of a named edit, such as "warming.over". A run stops where it meets
    `until`, such as "creatures == 0". Each function in `measure` is given the `Run` as it ends, and
    returns a number, True, False or None, for a column of that name.
    """
    if not isinstance(vary, Mapping | None):
        raise SandboxError(f"vary gives each parameter's values in a dict, not as {quoted(vary)}")
    if "seed" in params or "seed" in (vary or {}):
        raise SandboxError("a sweep takes its seeds as seeds=: a count, or a list such as [3, 7]")
    for name, value in params.items():
        if np.iterable(value) and not isinstance(value, str):
            raise SandboxError(f"to try several values of {name}, give vary={{{name!r}: [...]}}")
    make_executor, varied = executor_for(jobs, scheduler), (vary or {}).items()
    plan = plan_sweep(
        origins_of(source),
        varied,
        params,
        seeds=seeds,
        steps=steps,
        first_seed=first_seed,
        every=every,
        populations=populations,
        saves=saves,
        until=until,
        measures=measures_of({} if measure is None else measure, Run),
    )
    out = new_folder(plan.design.world) if out is None else out
    for note in plan.notes:
        warnings.warn(note, stacklevel=2)
    with progress_bar(at_once=True) as show:
        ended = run_plan(plan, out, make_executor, lambda now: show(now.done, now.total, str(now)))
    for notice in filter(None, (ended.notice, ended.measure_notice)):
        warnings.warn(notice, stacklevel=2)
    if failures := ended.failures:
        warnings.warn(
            f"{len(failures):,} of the runs failed; one: {failures[0].error}", stacklevel=2
        )
    return read_results(out)


def read_results(folder: StrPath) -> Results:
    """Read a sweep's folder, or one of saved worlds. A file that cannot be read is warned of."""
    loaded_runs = load_runs(folder)
    for problem in loaded_runs.unread:
        warnings.warn(f"left out {problem}", stacklevel=2)
    return Results(loaded_runs, path_of(folder))


def _columns(rows: Sequence[Row]) -> Columns:
    """Genomes are objects: an array of text would give each the room of the longest."""
    return {
        name: np.array([row[name] for row in rows], object if "best_genome" in name else None)
        for name in (rows or [{}])[0]
    }
