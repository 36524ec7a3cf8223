"""How a world describes its metrics, and the plots that show them best."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    help: str
    whole: bool = True  # a count, written without decimals


@dataclass(frozen=True)
class Curve:
    """One line of a plot.

    With `per`, the metric is a running total, and the line is its recent growth divided by that of
    `per`: "step", or another total.
    """

    metric: str
    colour: str
    title: str = ""  # the metric's own, if empty
    per: str | None = None
    scale: float = 1
    dashed: bool = False


@dataclass(frozen=True)
class Plot:
    """One chart. Charts with the same `page` stand side by side under one tab.

    A curve that has never had a value is left out, and so is a chart with no curve.
    """

    page: str
    axis: str
    curves: tuple[Curve, ...]
    band: tuple[str, str] | None = None  # two metrics, shaded between
    band_title: str = ""
    log: bool = False
    marks: tuple[str, ...] = ()  # kinds of event to mark, beside edits
    against: str = "step"  # another metric makes it a phase plot


@dataclass(frozen=True)
class Milestone:
    """What a sweep times: the first step at which `metric` lies from `low` to `high`."""

    name: str
    metric: str
    low: float = float("-inf")
    high: float = float("inf")
