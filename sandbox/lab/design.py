"""A sweep's design, its settings, and the outcome of each run."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import isclose, isnan, nan

import msgspec

from ..engine.edit_fields import with_fields, without_fields
from ..engine.origin import AnyOrigin
from ..kit.capabilities import Best
from ..kit.params import AUTO, Value, typed

REACHED, UNTIL, MEASURE_ERROR = "reached", "steps_to_until", "measure_error"  # columns


class Treatment(msgspec.Struct, frozen=True):
    """One source of a sweep, under its name."""

    name: str
    file: str  # within the folder: a SOURCE that repeats its runs
    digest: str  # of all in that source that shapes a run


@dataclass(frozen=True)
class Setting:
    """One treatment with one value of each varied parameter. They are numbered from 1."""

    number: int
    treatment: str
    values: Mapping[str, Value]

    @property
    def cells(self) -> dict[str, object]:
        """The cells that identify it in a table."""
        values = {name: AUTO if value is None else value for name, value in self.values.items()}
        return {"setting": self.number, "treatment": self.treatment, **values}


class Design(msgspec.Struct, frozen=True, omit_defaults=True):
    """What a sweep runs, apart from its seeds. Sweeps with one design can share a folder."""

    world: str
    treatments: tuple[Treatment, ...]
    vary: dict[str, tuple[Value, ...]]
    params: dict[str, Value]
    steps: int
    every: int
    metrics: tuple[str, ...]
    milestone: str  # the name of its column, or empty
    plugin_code: str = ""  # a hash of the source, if the world is a plug-in
    best: tuple[str, ...] = ()  # the columns for the fields of `Best`, if there is fitness
    until: str = ""  # the condition at which a run stops
    measures: dict[str, str] = {}  # a hash of each of the user's functions, by its column

    def settings(self) -> list[Setting]:
        combinations = product(self.treatments, product(*self.vary.values()))
        return [
            Setting(number, treatment.name, dict(zip(self.vary, values, strict=True)))
            for number, (treatment, values) in enumerate(combinations, start=1)
        ]

    def treatment(self, setting: Setting) -> Treatment:
        return next(each for each in self.treatments if each.name == setting.treatment)

    def overrides(self, setting: Setting) -> dict[str, Value]:
        """The world's parameters that a setting changes."""
        return without_fields({**self.params, **setting.values})

    def edited(self, origin: AnyOrigin, setting: Setting) -> AnyOrigin:
        """Return a treatment's origin, with the fields of its edits as a setting has them."""
        return with_fields(origin, {**self.params, **setting.values})

    @property
    def own_outcomes(self) -> tuple[str, ...]:
        """The columns that come from `until` and from the user's functions."""
        return *((REACHED, UNTIL) if self.until else ()), *self.measures

    @property
    def leading(self) -> list[str]:
        """The columns that identify a run."""
        return ["setting", "treatment", *self.vary, "seed"]

    @property
    def totals(self) -> tuple[str, ...]:
        """The columns of a file in `totals/`, after `step`."""
        return tuple(f"{name}_{part}" for part in ("sum", "steps") for name in self.metrics)

    @property
    def columns(self) -> list[str]:
        """The columns of `runs.csv`. The digest is last, so a truncated row can be detected."""
        timed = [self.milestone] if self.milestone else []
        measured = [*self.own_outcomes, *timed, *self.metrics, *self.best]
        errors = [MEASURE_ERROR, "error"] if self.measures else ["error"]
        return [*self.leading, "step", "finished", *measured, *errors, "digest"]


@dataclass(frozen=True, slots=True)
class Outcome:
    """How one run ended. One that failed has only its `error`."""

    setting: int
    seed: int
    step: int = 0
    finished: bool = False
    milestone: float = nan  # the steps that it took to reach
    metrics: Mapping[str, float] = field(default_factory=dict)
    error: str = ""
    digest: str = ""
    file: str = ""  # of a saved world, within its folder
    milestone_gap: int = 0  # how many steps earlier a thinned history may have reached it
    edits: int = 0  # that were made by hand in a saved world
    changed_at: int = 0  # the step at which a saved world's parameters were last set by hand
    pupil: str = ""  # who handed it in
    best: Best | None = None
    until: float = nan  # the steps that it took to meet the sweep's condition
    measures: Mapping[str, float] = field(default_factory=dict)  # numbers, or truth values
    measure_error: str = ""

    @property
    def has_reached(self) -> bool:
        return not isnan(self.until)

    def own_cells(self, columns: Sequence[str]) -> dict[str, object]:
        """Its cells in these of a design's `own_outcomes`."""
        cells = {REACHED: self.has_reached, UNTIL: self.until, **self.measures}
        return {name: nan if self.error else cells[name] for name in columns}

    @property
    def key(self) -> tuple[int, int]:
        return self.setting, self.seed

    def difference_from(self, recorded: "Outcome") -> str:
        """Name the digest or a metric in which it differs from a record of the same run, if any."""
        if self.digest != recorded.digest:
            return "digest"
        for name, then in recorded.metrics.items():
            now = self.metrics.get(name, nan)
            # A spreadsheet may have rounded the record.
            if not (isclose(now, then, rel_tol=1e-4, abs_tol=1e-6) or (isnan(now) and isnan(then))):
                return f"value of {name}"
        return ""

    def best_cells(self, columns: Sequence[str]) -> dict[str, object]:
        return dict(zip(columns, self.best or ("", nan, nan), strict=False))


def value_labels(values: Iterable[Value]) -> dict[Value, str]:
    """Label each value, rounding a computed one such as 0.30000000000000004 to six digits.

    If that would make two alike, none is rounded.
    """
    exact = {value: typed(value) for value in values}
    numbers = sorted((each for each in exact if isinstance(each, float)), key=abs)
    computed = [each for each in numbers if float(f"{each:.12g}") != each]
    short = exact | {each: typed(float(f"{each:.6g}")) for each in computed}
    # A range that should pass through 0 may miss it by a rounding error.
    if len(numbers) > 1 and numbers[0] in computed and abs(numbers[0]) < 1e-12 * abs(numbers[1]):
        short[numbers[0]] = "0"
    return short if len(set(short.values())) == len(short) else exact
