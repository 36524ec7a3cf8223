"""How a world describes its metrics, and the plots that show them best."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

# Scenarios and saves may hold plots, and these bounds are checked as they are read.
MAX_PLOTS = 20
MAX_CURVES = 40

Height = Annotated[float, Meta(ge=-1e12, le=1e12)]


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
    `per`: "step", or another total. With `share_of`, the line is the metric divided by that one.
    """

    metric: str
    colour: str
    title: str = ""  # the metric's own, if empty
    per: str | None = None
    scale: Height = 1
    dashed: bool = False
    share_of: str | None = None
    theory: bool = False  # it is what theory expects, and is drawn as a pale band

    def __post_init__(self) -> None:
        if self.per and self.share_of:
            raise ValueError("a curve can have per or share_of, but not both")

    @property
    def metrics(self) -> list[str]:
        """All that it reads."""
        return [name for name in (self.metric, self.per, self.share_of) if name]


@dataclass(frozen=True)
class Plot:
    """One chart. Charts with the same `page` stand side by side under one tab.

    A curve that has never had a value is left out, and so is a chart with no curve.
    """

    page: str
    axis: str
    curves: Annotated[tuple[Curve, ...], Meta(min_length=1, max_length=MAX_CURVES)]
    band: tuple[str, str] | None = None  # two metrics, shaded between
    band_title: str = ""
    log: bool = False
    marks: tuple[str, ...] = ()  # kinds of event to mark, beside edits
    against: str = "step"  # another metric makes it a phase plot
    spread: str | None = None  # in place of `band`: shaded so far each side of the first curve
    limits: tuple[Height, Height] | None = None  # the y axis covers at least these
    level: Height | None = None  # a dashed line across the chart
    level_title: str = ""
    until: Annotated[int, Meta(ge=1, le=2**53)] | None = None  # the step at which its lines end

    @property
    def metrics(self) -> list[str]:
        """All that it reads."""
        curves = (name for curve in self.curves for name in curve.metrics)
        return [name for name in (self.against, *(self.band or ()), self.spread, *curves) if name]


@dataclass(frozen=True)
class Milestone:
    """What a sweep times: the first step at which `metric` lies from `low` to `high`."""

    name: str
    metric: str
    low: float = float("-inf")
    high: float = float("inf")
