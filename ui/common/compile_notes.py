"""Notes in the kernel cache of what this installation has compiled.

They only save work: with a wrong note, a kernel is still compiled when it is first needed.
"""

import hashlib
import os
import sys
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import sandbox
from sandbox.catalog import LISTINGS
from sandbox.compiler.folders import cache_root
from sandbox.compiler.pruning import NOTES

STARTED = "the window"  # a world has opened in it; the other notes are the names of worlds


def is_noted(what: str) -> bool:
    return os.path.exists(_path(what))  # noqa: PTH110 (Path's own raises if it may not look)


def note(what: str) -> None:
    with suppress(OSError):
        _path(what).parent.mkdir(parents=True, exist_ok=True)
        _path(what).touch()


def _path(what: str) -> Path:
    plugin = LISTINGS[what].plugin if what in LISTINGS else ""
    digest = hashlib.sha256(repr((_installation(), plugin)).encode()).hexdigest()
    return cache_root() / NOTES / f"{what}-{digest[:16]}"


@cache
def _installation() -> list[object]:
    """Values that change whenever Demiurge, numba or Python is reinstalled or edited."""
    numba = find_spec("numba")
    files = [numba.origin] if numba and numba.origin else []
    for package in (Path(sandbox.__file__).parent, Path(__file__).parents[1]):
        for folder, inner, names in os.walk(package):
            inner[:] = set(inner) - {"__pycache__"}
            files += [f"{folder}/{name}" for name in names if name.endswith(".py")]
    with suppress(OSError):
        newest = max(map(os.path.getmtime, files))
        return [sys.version, os.environ.get("NUMBA_BOUNDSCHECK"), sandbox.__file__, newest]
    return []
