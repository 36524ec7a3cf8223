"""Lay out the settings of a comparison along something that was varied or measured, for a chart."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..analysis.statistics import Values
from ..engine.edit_fields import short_name
from ..errors import SandboxError
from .comparison import Comparison, SettingRuns, compare
from .design import Setting
from .loaded_runs import unknown_among

TREATMENT = "treatment"
CROWDED = 0.08  # of the axis; if two values are nearer than this, a log scale may suit them better


@dataclass(frozen=True)
class Response:
    """Each setting has a place on the axis. Those that differ in nothing else form a line."""

    comparison: Comparison
    axis: str  # a varied parameter, "treatment", a measure or a metric
    scale: str  # "linear", "log", or "" if its values are no numbers and stand in a row
    ticks: dict[str, float]  # the place of each value, by its label, from left to right
    lines: dict[str, list[tuple[float, SettingRuns]]]  # by label, each from left to right
    # If the axis is measured: each run's place, by setting. A setting stands at their mean.
    measured: dict[int, Values] | None = None


def response(comparison: Comparison, against: str | None = None) -> Response:
    """By default the axis is the first number that is varied, or else the first thing that is."""
    settings = [group.setting for group in comparison.groups]

    def label(setting: Setting, name: str) -> str:
        if name == TREATMENT:
            return setting.treatment
        return comparison.loaded_runs.value_label(setting, name)

    known = [*settings[0].values, TREATMENT]
    varied = [name for name in known if len({label(each, name) for each in settings}) > 1]
    numeric = [name for name in known[:-1] if _are_numbers([it.values[name] for it in settings])]
    usual = next(iter([*(name for name in varied if name in numeric), *varied, *known]))
    named = {short_name(each): each for each in known}.get(short_name(str(against)))
    axis = named or usual

    values = {label(each, axis): each.cells[axis] for each in settings}
    scale, places = "", np.arange(len(values), dtype=float)
    if axis in numeric:
        scale, places = _scaled(np.array(list(values.values()), float))
    ticks = dict(sorted(zip(values, places.tolist(), strict=True), key=lambda tick: tick[1]))
    lines: dict[str, list[tuple[float, SettingRuns]]] = {}
    for group in comparison.groups:
        setting = group.setting
        others = [setting.treatment] * (TREATMENT in varied and axis != TREATMENT)
        others += [f"{it}={label(setting, it)}" for it in varied if it not in (axis, TREATMENT)]
        lines.setdefault(", ".join(others), []).append((ticks[label(setting, axis)], group))
    for line in lines.values():
        line.sort(key=lambda point: point[0])
    shown = Response(comparison, axis, scale, ticks, lines)
    return shown if named or against is None else _along_measured(shown, against, known)


def _along_measured(shown: Response, name: str, varied: list[str]) -> Response:
    """Keep the lines, and place each run at its own value of a measure or a metric."""
    comparison, loaded_runs = shown.comparison, shown.comparison.loaded_runs
    if name not in (known := [*loaded_runs.measures, *loaded_runs.metrics]):
        raise SandboxError(unknown_among("parameter or measure", str(name), [*varied, *known]))
    other = compare(loaded_runs, name, None if name in loaded_runs.measures else comparison.window)
    measured = {group.setting.number: group.values for group in other.groups}
    means = {it.setting.number: other.summary(it)["value_mean"] for it in other.groups}
    lines = {
        label: [(means[group.setting.number], group) for _, group in line]
        for label, line in shown.lines.items()
    }
    return Response(comparison, name, "linear", {}, lines, measured)


def _are_numbers(values: Sequence[object]) -> bool:
    return all(type(each) in (int, float) for each in values)


def _scaled(values: Values) -> tuple[str, Values]:
    """Place numbers on a linear axis, unless that crowds them and a log scale does not."""
    if values.min() > 0 and _room(values) < min(CROWDED, _room(np.log10(values)) / 2):
        return "log", np.log10(values)
    return "linear", values


def _room(places: Values) -> float:
    """The least gap between two places, as a share of their range."""
    return float(np.diff(np.sort(places)).min() / np.ptp(places)) if len(places) > 1 else math.inf
