"""Compare one metric across a sweep's settings, for a chart or a summary."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..analysis.statistics import (
    Values,
    Window,
    heights,
    is_exact,
    margin_of_error,
    median_time,
    quartiles,
    share_difference_interval,
    share_interval,
    steps_averaged,
    window_mean,
)
from ..errors import SandboxError, quoted
from ..kit.metrics import Metric
from ..records.history import MetricRows
from ..storage.sources import whole
from ..util.numerals import read_number
from ..util.text import counted
from .alignment import shifted
from .common_step import common_step, is_recorded, stands_at, value_at
from .design import Outcome, Setting
from .loaded_runs import Choice, LoadedRuns
from .own_outcomes import OwnOutcome, own_outcome
from .replay import replayed

MOST_STEPS = 1_200  # along one curve
MAX_REPLAY = 500_000  # steps, of all runs together, that one comparison may take again


@dataclass(frozen=True)
class SettingRuns:
    """The runs of one setting. Those that failed are only counted."""

    setting: Setting
    label: str
    outcomes: Sequence[Outcome]
    traces: Sequence[MetricRows]  # none, if the user's own outcome is compared
    values: Values  # of each run, as the comparison's `measure` says
    times: Values  # the steps to what is `timed`, of each run that had the same time to reach it
    failed: int
    final: Sequence[bool]  # for each run, whether its last value stands for later steps
    estimated: int = 0  # how many of the values rest on a guess about steps with no record
    averaged: Sequence[int] = ()  # over a window: the steps that each value is a mean of
    lapsed: int = 0  # how many have no mean because the metric ended within the window

    @property
    def defined(self) -> Values:
        return self.values[~np.isnan(self.values)]

    @property
    def independent(self) -> Values:
        """The defined values, without repeats. Runs with the same seed and value are one run."""
        runs = zip((each.seed for each in self.outcomes), self.values.tolist(), strict=True)
        return np.array([value for _, value in dict.fromkeys(runs) if not math.isnan(value)])

    def curves(self, steps: NDArray[np.int64]) -> list[Values]:
        runs = zip(self.traces, self.final, strict=True)
        return [heights(trace, steps, final) for trace, final in runs]


@dataclass(frozen=True)
class Comparison:
    """One metric's value in every run, grouped by setting, with one setting as the control."""

    loaded_runs: LoadedRuns
    metric: Metric
    window: Window | None
    groups: Sequence[SettingRuns]
    control: SettingRuns
    step: int | None = None  # at which saves of different lengths are compared
    own: OwnOutcome | None = None  # if it compares one of these, and no metric of the world

    @property
    def kind(self) -> str:
        """What a run's value is: a "number", a yes or no that gives a "share", or a "time"."""
        return self.own.kind if self.own else "number"

    @property
    def measure(self) -> str:
        """Which value is taken from each run, in words."""
        if self.own:
            return self.own.meaning
        step_name = self.loaded_runs.world.step_name
        since = "" if self.loaded_runs.starts is None else " since its start"
        if self.window is not None:
            return f"mean over {step_name}s {self.window[0]:,} to {self.window[1]:,}{since}"
        return "last value" if self.step is None else f"value at {step_name} {self.step:,}{since}"

    @property
    def heading(self) -> str:
        """A title for all the runs' values."""
        if self.window is not None:
            return "Window means"
        step_name = self.loaded_runs.world.step_name
        return "Last values" if self.step is None else f"At {step_name} {self.step:,}"

    @property
    def caveat(self) -> str:
        """What the reader must know before trusting these numbers, or ""."""
        own = (
            self.loaded_runs.missing_caveat,
            self._at_one_step(),
            self._unaligned(),
            self._stopped(),
            self._part_of_window(),
            self._filled_up(),
            self._estimated(),
        )
        loaded_runs = self.loaded_runs
        return " ".join(filter(None, (*own, loaded_runs.milestone_caveat, loaded_runs.seed_caveat)))

    def identical(self) -> list[tuple[int, int]]:
        """Pairs of a sweep's settings whose runs ended with the same metrics for every seed."""
        first: dict[str, int] = {}
        pairs = []
        for group in self.groups:
            if self.loaded_runs.steps and group.outcomes:
                ends = repr([(each.seed, each.step, each.metrics) for each in group.outcomes])
                if first.setdefault(ends, number := group.setting.number) != number:
                    pairs.append((first[ends], number))
        return pairs

    def _at_one_step(self) -> str:
        loaded_runs = self.loaded_runs
        if self.step is None:
            return ""
        step_name = loaded_runs.world.step_name
        if self.window is None:
            consequence = "they are compared at"
        elif any(math.isfinite(each.milestone) for each in loaded_runs.outcomes):
            consequence = f"{loaded_runs.milestone} counts only up to"
        else:
            return ""
        when = f"{step_name} {self.step:,}"
        told = f"The saves stand at different {step_name}s, so {consequence} {when}."
        if count := sum(len(group.outcomes) - len(group.times) for group in self.groups):
            told += (
                f" That leaves out {counted(count, 'run')}, which stopped sooner "
                "or had a parameter changed later."
            )
        return told

    def _unaligned(self) -> str:
        starts = {int(trace.steps[0]) for group in self.groups for trace in group.traces}
        if self.window is None or len(starts) < 2 or self.loaded_runs.steps is None:
            return ""
        return (
            f"The runs start at different {self.loaded_runs.world.step_name}s, so this window is "
            "another part of each. Align them to count from their starts."
        )

    def _stopped(self) -> str:
        if self.own:
            return self.own.caveat
        lasts = [
            trace.values[-1, 0]
            for group in self.groups
            for run, trace in zip(group.outcomes, group.traces, strict=True)
            if run.has_reached and (self.window is None or run.step < self.window[1])
        ]
        lost, step_name = sum(map(math.isnan, lasts)), self.loaded_runs.world.step_name
        fates = {
            f"and the value there stands for all later {step_name}s.": len(lasts) - lost,
            f"where {self.metric.name} is undefined, so only the other runs count.": lost,
        }
        return " ".join(
            f"{counted(count, 'run')} stopped at “{self.loaded_runs.until}”, {fate}"
            for fate, count in fates.items()
            if count
        )

    def partial(self, group: SettingRuns) -> list[int]:
        """The steps that were averaged, for each mean that skips some of the window."""
        first, last = self.window or (0, 0)
        return [steps for steps in group.averaged if 0 < steps <= last - first]

    def _part_of_window(self) -> str:
        if self.window is None:
            return ""
        name, steps, told = self.metric.name, f"{self.loaded_runs.world.step_name}s", []
        if lapsed := sum(group.lapsed for group in self.groups):
            told.append(
                f"Of the runs with no mean, {lapsed:,} had a value in the window before {name} "
                "ended. The means are of the runs that lasted."
            )
        if partial := [each for group in self.groups for each in self.partial(group)]:
            told.append(
                f"In {counted(len(partial), 'run')} (partial), the mean is of only the {steps} at "
                f"which {name} has a value: {'as few as ' * (len(partial) > 1)}{min(partial):,} "
                f"of the {self.window[1] - self.window[0] + 1:,}."
            )
        return " ".join(told)

    def _filled_up(self) -> str:
        count = sum(
            self.loaded_runs.filled_up(outcome) and math.isnan(value)
            for group in self.groups
            for outcome, value in zip(group.outcomes, group.values, strict=True)
        )
        return bool(count) * (
            f"The world filled up in {counted(count, 'run')}, which stopped with no value. "
            "Leaving out the largest populations biases the rest, so raise population_limit."
        )

    def _estimated(self) -> str:
        if not (count := sum(group.estimated for group in self.groups)):
            return ""
        if self.window is None:
            return f"The value is estimated from the steps around it for {counted(count, 'run')}."
        traces = (trace for group in self.groups for trace in group.traces)
        if not any(trace.exact_from for trace in traces):
            remedy = "A window that begins and ends on recorded steps is exact."
        elif self.loaded_runs.steps is None:
            remedy = "Version 0.1 saved only samples."
        else:
            remedy = "Version 0.1 kept only samples; repeat the sweep's command for exact means."
        return f"The mean is estimated for {counted(count, 'run')}. {remedy}"

    @property
    def span(self) -> Window | None:
        """The steps that the comparison covers, from the earliest start to the latest goal."""
        traces = [trace for group in self.groups for trace in group.traces]
        if not traces:
            return None
        return min(int(each.steps[0]) for each in traces), max(map(self.goal, traces))

    def goal(self, trace: MetricRows) -> int:
        """The step that a run was meant to reach. A run that stopped before it ended early."""
        asked = self.loaded_runs.steps
        if asked is not None:
            return int(trace.steps[0]) + asked
        return self._furthest

    @cached_property
    def _furthest(self) -> int:
        return max(each.step for each in self.loaded_runs.outcomes)

    def bands(self) -> list[tuple[NDArray[np.int64], Values]]:
        """For each setting, the steps to draw and the quartiles of its runs at those steps."""
        traces = [trace for group in self.groups for trace in group.traces]
        steps = np.unique(np.concatenate([np.empty(0, np.int64), *(t.steps for t in traces)]))
        if len(steps) > MOST_STEPS:
            spaced = np.linspace(steps[0], steps[-1], MOST_STEPS)
            steps = np.unique(steps[steps.searchsorted(spaced).clip(max=len(steps) - 1)])
        return [(steps, quartiles(group.curves(steps), len(steps))) for group in self.groups]

    def value_of(self) -> dict[tuple[int, int, str], float]:
        """Each run's value, keyed by setting, seed and file. A time never reached is NaN."""
        return {
            (*outcome.key, outcome.file): outcome.until if self.kind == "time" else value
            for group in self.groups
            for outcome, value in zip(group.outcomes, group.values.tolist(), strict=True)
        }

    def averaged_of(self) -> dict[tuple[int, int, str], int]:
        """The steps that each run's mean is of, keyed as in `value_of`. Empty with no window."""
        return {
            (*outcome.key, outcome.file): steps
            for group in self.groups
            for outcome, steps in zip(group.outcomes, group.averaged, strict=False)
        }

    def summary(self, group: SettingRuns) -> dict[str, float]:
        """The statistics of one setting, and its difference from the control."""
        values, control, gap = group.defined, self.control, math.nan
        if group is not control and len(values) and len(control.defined):
            gap = float(values.mean() - control.defined.mean())
        margin = margin_of_error(group.independent, control.independent)
        interval = gap - margin, gap + margin
        if self.kind == "share" and group is not control:
            interval = share_difference_interval(values, control.defined)
        stats = {
            "runs": len(group.outcomes),
            "failed": group.failed,
            "undefined": len(group.values) - len(values),
            "value_median": float(np.median(values)) if len(values) else math.nan,
            "value_mean": float(values.mean()) if len(values) else math.nan,
            "value_sd": float(values.std(ddof=1)) if len(values) > 1 else math.nan,
            "difference": gap,
            "ci_low": interval[0],
            "ci_high": interval[1],
        }
        if self.kind == "share":
            low, high = share_interval(values)
            stats |= {"yes": int(values.sum()), "share": stats["value_mean"]}
            stats |= {"share_low": low, "share_high": high}
        if self.kind == "time":
            stats["value_median"] = median_time(group.times)
        if timed := self.loaded_runs.timed:
            stats["reached"] = int(np.isfinite(group.times).sum())
            stats[f"median_{timed}"] = median_time(group.times)
        if self.window is not None:
            stats["partial"] = len(self.partial(group))
        return stats


def compare(
    loaded_runs: LoadedRuns,
    metric: str,
    window: Sequence[int] | None = None,
    control: Choice | None = None,
) -> Comparison:
    """Compare a metric across the settings. The control is the first, unless one is named."""
    own, labels = own_outcome(loaded_runs, metric), loaded_runs.labels()
    described = own.metric if own else loaded_runs.metric(metric)
    if own and window is not None:
        raise SandboxError(f"{metric} has one value for each run, so it takes no window")
    span = None if window is None else _checked(window)
    chosen = loaded_runs.settings[:1] if control is None else loaded_runs.matching(control)
    if len(chosen) > 1:
        numbers = ", ".join(str(each.number) for each in chosen)
        raise SandboxError(f"the control must be one setting, and {quoted(control)} fits {numbers}")
    theirs: dict[int, list[Outcome]] = {each.number: [] for each in loaded_runs.settings}
    for outcome in loaded_runs.outcomes:
        theirs[outcome.setting].append(outcome)
    groups, step = {}, common_step(loaded_runs)
    for setting in loaded_runs.settings:
        every = theirs[setting.number]
        good = [each for each in every if not each.error]
        if own:
            traces, values = [], np.array([own.value(each) for each in good])
        else:
            traces = [loaded_runs.series(each, [described.name]) for each in good]
            runs = zip(good, traces, strict=True)
            values = np.array([_last_value(loaded_runs, *run) for run in runs])
        final = [loaded_runs.is_final(each) for each in good]
        times, failed = _times(loaded_runs, good), len(every) - len(good)
        group = SettingRuns(
            setting, labels[setting.number], good, traces, values, times, failed, final
        )
        groups[setting.number] = group if step is None else _at(step, group)
    comparison = Comparison(
        loaded_runs, described, span, list(groups.values()), groups[chosen[0].number], step, own
    )
    if span is None:
        return comparison
    if (limits := comparison.span) and not limits[0] <= span[0] <= span[1] <= limits[1]:
        raise SandboxError(f"the window must lie within steps {limits[0]:,} to {limits[1]:,}")
    cost = sum(
        _replay_cost(loaded_runs, outcome, trace, span)
        for group in comparison.groups
        for outcome, trace in zip(group.outcomes, group.traces, strict=True)
    )
    groups = {
        at: _over(span, group, loaded_runs, cost <= MAX_REPLAY) for at, group in groups.items()
    }
    return replace(comparison, groups=list(groups.values()), control=groups[chosen[0].number])


def _last_value(loaded_runs: LoadedRuns, outcome: Outcome, trace: MetricRows) -> float:
    """A run's last value, or NaN if its world filled up before the sweep's last step."""
    return math.nan if loaded_runs.is_cut_short(outcome) else float(trace.values[-1, 0])


def _times(loaded_runs: LoadedRuns, runs: Sequence[Outcome]) -> Values:
    if loaded_runs.until:
        return np.array([each.until for each in runs if not loaded_runs.is_cut_short(each)])
    return np.array([each.milestone for each in runs])


def _at(step: int, group: SettingRuns) -> SettingRuns:
    """Return the group with each save's value at one step."""
    values, times, estimated = [], [], 0
    for outcome, trace, final in zip(group.outcomes, group.traces, group.final, strict=True):
        if stands_at(step, outcome, final):
            values.append(value_at(step, trace))
            times.append(outcome.milestone if outcome.milestone <= step else math.nan)
            estimated += not (is_recorded(step, outcome, trace) or math.isnan(values[-1]))
        else:
            values.append(math.nan)
    return replace(group, values=np.array(values), times=np.array(times), estimated=estimated)


def _replay_cost(
    loaded_runs: LoadedRuns, outcome: Outcome, trace: MetricRows, window: Window
) -> int:
    """The steps to replay for a run's exact mean. A save is replayed to its end."""
    is_final = loaded_runs.is_final(outcome)
    if is_exact(trace, window) or math.isnan(window_mean(trace, window, is_final)):
        return 0
    last = outcome.step if loaded_runs.steps is None else min(outcome.step, window[1])
    return last - int(trace.steps[0])


def _over(
    window: Window, group: SettingRuns, loaded_runs: LoadedRuns, may_replay: bool
) -> SettingRuns:
    """Return the group with each run's mean. A run whose record is too coarse is replayed.

    A run whose metric ends within the window has no mean, just as it has no last value: a mean
    of its first steps would pass for one of them all.
    """
    means, averaged, estimated, lapsed = [], [], 0, 0
    for outcome, trace, final in zip(group.outcomes, group.traces, group.final, strict=True):
        finer = None
        if _replay_cost(loaded_runs, outcome, trace, window):
            with suppress(SandboxError):
                if may_replay:
                    finer = _finer(loaded_runs, outcome, trace, window)
        rows = finer or trace
        steps = steps_averaged(rows, window, final)
        if 0 < steps <= window[1] - window[0] and _ends_before(window[1], trace, rows):
            steps, lapsed = 0, lapsed + 1
        estimated += bool(steps) and finer is None and not is_exact(trace, window)
        means.append(window_mean(rows, window, final) if steps else math.nan)
        averaged.append(steps)
    values = np.array(means)
    return replace(group, values=values, estimated=estimated, averaged=averaged, lapsed=lapsed)


def _ends_before(step: int, *traces: MetricRows) -> bool:
    """Whether these records of a run have no value at this step, nor at any later one."""
    return all(np.isnan(it.values[it.steps >= min(step, it.steps[-1])]).all() for it in traces)


def _finer(
    loaded_runs: LoadedRuns, outcome: Outcome, trace: MetricRows, window: Window
) -> MetricRows:
    """Replay a run, which counts its own steps even if its trace is aligned."""
    start = (loaded_runs.starts or {}).get((outcome.setting, outcome.file), 0)
    timeline, span = loaded_runs.reopen(outcome).timeline, (window[0] + start, window[1] + start)
    return shifted(replayed(timeline, shifted(trace, start), span), -start)


def read_window(text: str) -> Window:
    """Read a range of steps that was typed as FIRST:LAST."""
    first, last = (read_number(each, whole=True) for each in text.partition(":")[::2])
    if first is None or last is None:
        raise SandboxError(f"a window is FIRST:LAST, such as 5000:10000, not {quoted(text)}")
    return _checked((first, last))


def _checked(window: Sequence[float]) -> Window:
    if not isinstance(window, tuple | list) or len(window) != 2:
        raise SandboxError(f"a window is a first step and a last, not {quoted(window)}")
    first = whole("the window's first step", window[0])
    return first, whole("the window's last step", window[1], low=first)
