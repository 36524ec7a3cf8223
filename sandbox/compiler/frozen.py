"""The values that numba freezes into a kernel's machine code.

A kernel reads its globals once, as it is compiled. A plug-in may have taken them from any package,
from a data file or from the environment, so a hash of its source cannot show a change.
"""

import hashlib
import inspect
import sys
from collections.abc import Iterator
from enum import Enum
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

# numba has its own versions of these packages' functions, and never compiles their Python code.
_BUILT_IN = {"numba", "numpy", *sys.stdlib_module_names}


def frozen_digest(function: Any) -> str:
    """Hash a function, every value that it names, and likewise every function that it calls."""
    digest = hashlib.sha256()
    for part in _parts(function, (), set()):
        digest.update(repr(part).encode())
    return digest.hexdigest()


def _parts(value: Any, names: tuple[str, ...], seen: set[object]) -> Iterator[object]:
    """Describe a value in the same way in every process. Of a module, only `names` count."""
    yield type(value).__qualname__
    match value:
        case Enum():
            yield value.name, value.value
        case None | int() | float() | complex() | str() | bytes() | np.dtype():
            yield value
        case np.ndarray() | np.generic():
            yield value.dtype, value.shape, hashlib.sha256(value.tobytes()).digest()
        case tuple():
            yield len(value), getattr(value, "_fields", ())
            for item in value:
                yield from _parts(item, names, seen)
        case frozenset():
            yield sorted(map(repr, value))
        case CodeType():
            yield value.co_code, value.co_names
            yield from _parts(value.co_consts, names, seen)
        case ModuleType() | type():
            yield value.__name__, getattr(value, "_fields", ())
            # A library's submodules appear as they are imported, and so differ between processes.
            if value.__name__.partition(".")[0] not in _BUILT_IN and _is_new((value, names), seen):
                members = getattr(value, "__members__", vars(value))
                named = tuple(members[name] for name in names if name in members)
                yield from _parts(named, names, seen)
        case _ if callable(value):
            yield from _parts_of_function(inspect.unwrap(value), seen)


def _parts_of_function(function: Any, seen: set[object]) -> Iterator[object]:
    yield getattr(function, "__name__", "")
    if not isinstance(function, FunctionType) or not _is_new(function, seen):
        return
    if (function.__module__ or "").partition(".")[0] in _BUILT_IN:
        return
    names = tuple(dict.fromkeys(_names_in(function.__code__)))
    named = tuple(function.__globals__[name] for name in names if name in function.__globals__)
    enclosed = tuple(cell.cell_contents for cell in function.__closure__ or ())
    yield from _parts((function.__code__, function.__defaults__, named, enclosed), names, seen)


def _names_in(code: CodeType) -> Iterator[str]:
    """The globals and attributes that some code reads, with those of the functions inside it."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _is_new(thing: object, seen: set[object]) -> bool:
    is_new = thing not in seen
    seen.add(thing)
    return is_new
