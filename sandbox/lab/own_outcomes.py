"""What a sweep records once for each run: whether and when it met `until`, and each measure."""

import math
from dataclasses import dataclass
from typing import Literal

from ..kit.metrics import Metric
from ..util.text import counted
from .design import REACHED, UNTIL, Outcome
from .loaded_runs import LoadedRuns


@dataclass(frozen=True)
class OwnOutcome:
    """One such column of a sweep, as it is compared."""

    loaded_runs: LoadedRuns
    metric: Metric
    kind: Literal["number", "share", "time"]
    meaning: str  # what a run's value is, in words

    @property
    def subject(self) -> str:
        """What it is, for a title."""
        if self.metric.name in self.loaded_runs.measures:
            return self.metric.name
        return self.meaning.replace("whether it", "runs that", 1)

    def value(self, run: Outcome) -> float:
        """A run's value. One that never met `until` is timed at the sweep's length."""
        loaded_runs, name = self.loaded_runs, self.metric.name
        if loaded_runs.is_cut_short(run):
            return math.nan
        if name in loaded_runs.measures:
            return float(run.measures[name])
        if self.kind == "share":
            return float(run.has_reached)
        return run.until if run.has_reached else float(loaded_runs.steps or 0)

    @property
    def caveat(self) -> str:
        """Say how the runs that lack a value of their own are treated, or return ""."""
        loaded_runs, name = self.loaded_runs, self.metric.name
        runs = [it for it in loaded_runs.outcomes if not (it.error or loaded_runs.is_cut_short(it))]
        if self.kind == "time" and (never := sum(not each.has_reached for each in runs)):
            length = counted(loaded_runs.steps or 0, loaded_runs.world.step_name)
            return (
                f"{never:,} of {counted(len(runs), 'run')} never met “{loaded_runs.until}”. "
                f"A median counts them as the slowest. A mean counts them as {length}, "
                "so it is too low for any setting that has one."
            )
        if failed := [it for it in runs if it.measure_error and math.isnan(self.value(it))]:
            return (
                f"{name} has no value in {counted(len(failed), 'run')} where a measure failed, "
                f"which may bias the rest. The first error was {failed[0].measure_error}."
            )
        return ""


def own_outcome(loaded_runs: LoadedRuns, name: str) -> OwnOutcome | None:
    """Find the outcome that has this name. Return None for a metric of the world."""
    steps, until = f"{loaded_runs.world.step_name}s", loaded_runs.until
    if name in loaded_runs.measures:
        values = [each.measures[name] for each in loaded_runs.outcomes if not each.error]
        if {type(each) for each in values if not math.isnan(each)} == {bool}:
            metric = Metric(name, "Share of runs", "")
            return OwnOutcome(loaded_runs, metric, "share", "yes or no, as it ended")
        return OwnOutcome(loaded_runs, Metric(name, name, ""), "number", "value as it ended")
    if until and name == REACHED:
        metric = Metric(name, "Share of runs", "")
        meaning = f"whether it met “{until}” within {loaded_runs.steps:,} {steps}"
        return OwnOutcome(loaded_runs, metric, "share", meaning)
    if until and name == UNTIL:
        metric = Metric(name, f"{steps.capitalize()} taken", "")
        return OwnOutcome(loaded_runs, metric, "time", f"{steps} until “{until}”")
    return None
