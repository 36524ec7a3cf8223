"""Checks around a plug-in's methods, so that a mistake is named where it is made."""

from copy import copy
from functools import cached_property
from typing import Any, cast

import msgspec
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ..errors import SandboxError
from ..kit.metrics import Plot
from ..kit.params import parameters
from ..kit.report import Population, Report
from ..kit.simple_view import SimpleView
from ..kit.world import AnyWorld, World
from ..util.text import counted
from .kind_colours import in_colours_of_kinds

_TABLE_COLUMNS = ("step", "seed", "digest", "setting", "treatment", "finished", "error")


def with_checks(world: AnyWorld, code_digest: str) -> "CheckedWorld":
    """A copy of the world, with all its capabilities, whose results are checked."""
    _check_metric_names(world)
    checked = cast(CheckedWorld, copy(world))
    checked.__class__ = type(type(world).__name__, (CheckedWorld, type(world)), {})
    checked.code_digest = code_digest
    return checked


class CheckedWorld(World[Any, Any, Any]):
    """Checks what a plug-in's methods return. It is mixed in first, so `super()` is the plug-in."""

    code_digest: str  # of the plug-in's source, when it was imported

    @property
    def _unchecked(self) -> Any:
        return super()

    @cached_property
    def plots(self) -> tuple[Plot, ...]:
        """The plug-in's plots. In the default ones, a metric that counts a kind has its colour."""
        plots: tuple[Plot, ...] = self._unchecked.plots
        if type(self).__bases__[1].plots is not World.plots:  # type: ignore[attr-defined]
            return plots
        try:
            params = self.params()
            view = self.view(self.create(params, np.random.default_rng(0), "")[0], params)
        except SandboxError:  # it may need a layout
            return plots
        return in_colours_of_kinds(plots, view.kinds) if isinstance(view, SimpleView) else plots

    def create(self, params: Any, rng: Generator, layout: str) -> tuple[Any, Report]:
        made = self._unchecked.create(params, rng, layout)
        if not (isinstance(made, tuple) and len(made) == 2 and isinstance(made[1], Report)):
            raise self._mistake("`create` must return the state and a report: state, log.report()")
        if getattr(made[0], "step", None) != 0:
            raise self._mistake("the state that `create` returns must have a `step` of 0")
        self._check_codes(made[1])
        return made

    def advance(self, state: Any, params: Any, rng: Generator, steps: int) -> Report:
        before = state.step
        report = self._unchecked.advance(state, params, rng, steps)
        taken = state.step - before
        if not isinstance(report, Report):
            raise self._mistake("`advance` must return a report, such as log.report()")
        if taken < 1:
            raise self._mistake("`advance` did not raise state.step; add 1 for each step taken")
        if taken > steps:
            raise self._mistake(
                f"`advance` raised state.step by {taken:,}, and was asked for at most {steps:,}"
            )
        if len(report.metrics) != taken:
            raise self._mistake(
                f"`advance` took {counted(taken, 'step')} and reported "
                f"{counted(len(report.metrics), 'row')} of metrics; "
                "call log.row(self.measure(state, params)) once after each step"
            )
        self._check_row("a row that `advance` reported has", report.metrics[0])
        self._check_codes(report)
        return report

    def measure(self, state: Any, params: Any) -> NDArray[np.float64]:
        row = np.asarray(self._unchecked.measure(state, params), np.float64)
        self._check_row("`measure` gave", row)
        return row

    def population(self, state: Any, params: Any) -> Population:
        living: Population = self._unchecked.population(state, params)
        ids = np.asarray(living.ids, np.int64)
        for at in np.flatnonzero(ids[1:] <= ids[:-1]):
            raise self._mistake(
                "`population` must list each individual once, in order of id, "
                f"but {ids[at + 1]} comes after {ids[at]}"
            )
        return Population(ids, living.genomes, living.columns)

    def dump(self, state: Any) -> Any:
        """Return the saved form as it would be read from a file, without numpy's numbers."""
        saved = self._unchecked.dump(state)
        try:
            return msgspec.convert(msgspec.to_builtins(saved, enc_hook=_plain), self.saved)
        except (TypeError, msgspec.ValidationError) as error:
            problem = str(error).replace("`$.", "`")
            raise self._mistake(f"what `dump` gave does not fit `saved`: {problem}") from None

    def _check_row(self, source: str, row: NDArray[np.float64]) -> None:
        if row.ndim != 1:
            raise self._mistake(f"{source} no flat list of values; give one for each metric")
        if len(row) != len(self.metrics):
            raise self._mistake(
                f"{source} {counted(len(row), 'value')} for {counted(len(self.metrics), 'metric')}"
            )

    def _check_codes(self, report: Report) -> None:
        for field, codes, names in (
            ("operator", report.births["operator"], self.operators),
            ("cause", report.deaths["cause"], self.causes),
        ):
            for code in codes[(codes < 0) | (codes >= len(names))]:
                raise self._mistake(f"the {field} {code} is not an index in `{field}s`")

    def _mistake(self, problem: str) -> SandboxError:
        return SandboxError(f"the world {self.name} has a mistake: {problem}")


def _check_metric_names(world: AnyWorld) -> None:
    taken = dict.fromkeys(_TABLE_COLUMNS, "a column of a sweep")
    taken |= dict.fromkeys(parameters(world.params), "a parameter")
    for metric in world.metrics:
        if metric.name in taken:
            raise ValueError(
                f"the metric {metric.name!r} has the name of {taken[metric.name]}; rename it"
            )
        taken[metric.name] = "another metric"


def _plain(value: object) -> object:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise TypeError(f"a save cannot hold a {type(value).__name__}")
