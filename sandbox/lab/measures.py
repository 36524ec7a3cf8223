"""The user's own functions of a run, which a sweep calls as each run ends."""

import math
import pickle
import sys
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from ..engine.timeline import Timeline
from ..errors import SandboxError, quoted
from ..storage.document import Document
from ..util.functions import hash_of_function, pickled
from ..util.text import is_name, tidy

MAX_MEASURES = 100
MAX_NAME = 60


@dataclass(frozen=True)
class Measure:
    """A function, packed so that each run gets a fresh copy of it and of all that it uses."""

    name: str
    digest: str
    packed: bytes
    python: str  # the version that packed it, which alone can run its code

    def of(self, timeline: Timeline) -> float:
        """Call it on a copy of a run. Return a number or a truth value, or NaN if it gives None."""
        if self.python != _python():
            raise SandboxError(f"it needs Python {self.python}, and a worker has {_python()}")
        as_run, function = pickle.loads(self.packed)
        return _plain(function(as_run(Document(timeline.copy()))))


def measures_of(functions: object, as_run: Callable[[Document], object]) -> tuple[Measure, ...]:
    """Check and pack a dict of functions. Each will be given what `as_run` makes of a run."""
    if not isinstance(functions, Mapping) or len(functions) > MAX_MEASURES:
        raise SandboxError(
            f'measure takes a dict of up to {MAX_MEASURES} functions, as in {{"width": width}}'
        )
    return tuple(_measure(name, function, as_run) for name, function in functions.items())


def take_measures(measures: Sequence[Measure], timeline: Timeline) -> tuple[dict[str, float], str]:
    """Return each measure's value, and what went wrong with any that has none."""
    values, errors = {}, []
    for measure in measures:
        try:
            values[measure.name] = measure.of(timeline)
        except (Exception, SystemExit) as error:
            values[measure.name] = math.nan
            errors.append(f"{measure.name}: {_cause(error)}")
    return values, "; ".join(errors)


def _measure(name: object, function: object, as_run: Callable[[Document], object]) -> Measure:
    if not (isinstance(name, str) and is_name(name) and name == tidy(name)[:MAX_NAME]):
        raise SandboxError(
            f"a measure needs a name of 1 to {MAX_NAME} printable characters, not {quoted(name)}"
        )
    if not callable(function):
        raise SandboxError(
            f"the measure {name} must be a function of a run, not {quoted(function)}"
        )
    try:
        packed = pickled((as_run, function))
        return Measure(name, hash_of_function(function), packed, _python())
    except Exception as error:
        raise SandboxError(
            f"the measure {name} uses something that cannot be copied for each run ({error}). "
            "Make that inside the function"
        ) from None


def _plain(value: Any) -> float:
    if isinstance(value, np.generic | np.ndarray) and value.ndim == 0:
        value = value.item()
    if value is None or isinstance(value, bool):
        return math.nan if value is None else value
    if isinstance(value, Real) and not math.isinf(value):
        return float(value)
    given = value if isinstance(value, Real) else f"a value of type {type(value).__name__}"
    raise SandboxError(f"it gave {given}, and must give one finite number, True, False or None")


def _cause(error: BaseException) -> str:
    """Word an error, with the last line of the user's own code that it passed through."""
    frames = [it for it in traceback.extract_tb(error.__traceback__) if it.filename != __file__]
    own = [each for each in frames if each.filename == frames[0].filename]
    where = f" (line {own[-1].lineno}, in {own[-1].name})" if own else ""
    kind = "" if isinstance(error, SandboxError) else f"{type(error).__name__}: "
    return f"{kind}{tidy(str(error))[:200]}{where}"


def _python() -> str:
    return f"{sys.version_info.major}.{sys.version_info.minor}"
