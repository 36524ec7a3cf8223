"""A comparison as tables of rounded numbers, for the terminal and the window."""

import math

from ..analysis.statistics import CONFIDENCE, FEWEST_ALIKE, FEWEST_RUNS
from ..util.text import counted
from .comparison import Comparison, SettingRuns
from .design import REACHED

NOTHING = "-"
MOST_PAIRS = 5
ODD_RUNS = ("failed", "undefined", "partial")  # counts that are shown only if there are any


def summary_table(comparison: Comparison) -> list[list[str]]:
    """A table with a header, and a row of statistics for each setting."""
    return _table([_row(comparison, group) for group in comparison.groups])


def run_table(comparison: Comparison) -> list[list[str]]:
    """A table with a header, and a row for each run."""
    loaded_runs, values = comparison.loaded_runs, comparison.value_of()
    labels, world = loaded_runs.labels(), loaded_runs.world
    has_partial = any(map(comparison.partial, comparison.groups))
    averaged = {run: f"{steps:,}" for run, steps in comparison.averaged_of().items() if has_partial}
    timed = loaded_runs.timed if comparison.kind == "time" else loaded_runs.timed.replace("_", " ")

    def shown(value: float) -> str:
        is_answer = comparison.kind == "share" and not math.isnan(value)
        return ("yes" if value else "no") if is_answer else rounded(value)

    rows = [
        {
            "pupil": run.pupil,
            "file": run.file,
            "setting": f"{run.setting}: {labels[run.setting]}",
            "seed": str(run.seed),
            "edits": f"{run.edits:,}" if run.edits else "",
            f"{world.step_name}s": "" if run.error else f"{run.step:,}",
            _metric_name(comparison): shown(values.get((*run.key, run.file), math.nan)),
            f"{world.step_name}s averaged": averaged.get((*run.key, run.file), ""),
            timed: rounded(run.until if loaded_runs.until else run.milestone),
            "error": run.error or run.measure_error,
        }
        for run in loaded_runs.outcomes
    ]
    return _table(rows)


def footnote(comparison: Comparison) -> str:
    """The text under a summary: what it measures, and what it leaves out."""
    text = f"Of each run, {_metric_name(comparison)}: its {comparison.measure}."
    if comparison.kind == "share":
        text = f"Of each run, {comparison.metric.name}: {comparison.measure}."
        text += f"\nShare: of the runs with yes, with Wilson's {CONFIDENCE:.0%} interval."
        text += "\nDifference: from the control's share, with Newcombe's." * (
            len(comparison.groups) > 1
        )
    elif len(comparison.groups) > 1:
        text += (
            f"\nDifference: of the mean from the control's, with Welch's {CONFIDENCE:.0%} interval."
        )
        text += _about_intervals(comparison)
    if undefined := sum(len(each.values) - len(each.defined) for each in comparison.groups):
        text += f"\nThese numbers leave out {counted(undefined, 'run')} with no value (undefined)."
    if pairs := comparison.identical():
        listed = "; ".join(f"{first} and {second}" for first, second in pairs[:MOST_PAIRS])
        text += (
            f"\nSettings {listed} ended with the same metrics for every seed. "
            "What differs between them may have no effect on this source."
        )
    return f"{text}\n{comparison.caveat}".strip()


def _metric_name(comparison: Comparison) -> str:
    """A teacher knows a metric by its title, and a script by its name."""
    return comparison.metric.title if comparison.loaded_runs.class_work else comparison.metric.name


def _about_intervals(comparison: Comparison) -> str:
    text, groups = "", comparison.groups
    if repeats := sum(len(each.defined) - len(each.independent) for each in groups):
        text += (
            f"\nThe intervals leave out {counted(repeats, 'run')} "
            "with the same seed and value as another."
        )
    summaries = map(comparison.summary, groups)
    if any(math.isnan(each["ci_low"]) and not math.isnan(each["difference"]) for each in summaries):
        text += (
            "\nWhere there is no interval, the runs cannot show how much is chance. Both settings "
            f"need at least {FEWEST_RUNS} runs, or {FEWEST_ALIKE} if a setting's runs all have the "
            "same value. The runs of at least one setting must differ."
        )
    return text


def rounded(value: float, sign: str = "") -> str:
    """Write a number to four significant figures, or as a whole number from 1,000. NaN is ""."""
    if math.isnan(value):
        return ""
    sign = sign if value else ""
    return f"{value:{sign},.0f}" if 1000 <= abs(value) < 1e15 else f"{value:{sign}.4g}"


def _table(rows: list[dict[str, str]]) -> list[list[str]]:
    """A header and rows, without the columns that are empty."""
    names = [name for name in (rows or [{}])[0] if any(row[name] for row in rows)]
    return [names, *([row[name] or NOTHING for name in names] for row in rows)]


def _row(comparison: Comparison, group: SettingRuns) -> dict[str, str]:
    stats, world = comparison.summary(group), comparison.loaded_runs.world
    gap, low, high = (rounded(stats[name], "+") for name in ("difference", "ci_low", "ci_high"))
    row = {
        "setting": f"{group.setting.number}: {group.label}",
        "runs": f"{stats['runs']:,}",
        **{name: f"{stats[name]:,}" if stats.get(name) else "" for name in ODD_RUNS},
        **_averages(comparison, stats),
        "difference": "control" if group is comparison.control and comparison.groups[1:] else gap,
        f"{CONFIDENCE:.0%} interval": f"{low} to {high}" if low else "",
    }
    is_asked_for = not comparison.loaded_runs.class_work or comparison.kind != "number"
    if is_asked_for and (timed := comparison.loaded_runs.timed):
        if comparison.metric.name != REACHED:
            row[comparison.loaded_runs.timed_event] = f"{stats['reached']:,}"
        if comparison.kind != "time":
            row[f"median {world.step_name}s to it"] = rounded(stats[f"median_{timed}"])
    return row


def _averages(comparison: Comparison, stats: dict[str, float]) -> dict[str, str]:
    if comparison.kind != "share":
        return {name: rounded(stats[f"value_{name}"]) for name in ("median", "mean", "sd")}
    share, low, high = (f"{stats[name]:.3f}" for name in ("share", "share_low", "share_high"))
    cells = {"yes": f"{stats['yes']:,}", "share": share, "its interval": f"{low} to {high}"}
    return dict.fromkeys(cells, "") if math.isnan(stats["share"]) else cells
