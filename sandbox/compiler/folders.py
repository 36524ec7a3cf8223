"""Where compiled kernels are kept. This module does not load numba."""

import hashlib
import os
import re
import sys
from collections.abc import Iterator
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

from platformdirs import user_cache_path

from ..util.files import folder_named_by

_IMPORT = re.compile(r"^ *(?:from ([\w.]+) )?import (\([^)]*\)|.*)", re.MULTILINE)

_packages_with_kernels = {"sandbox"}
_first_specs: dict[str, object] = {}  # by module


def cache_root() -> Path:
    return folder_named_by("NUMBA_CACHE_DIR") or user_cache_path("demiurge") / "kernels"


@cache
def cache_folder(module: str, bounds_checked: object) -> str:
    """Where a module's machine code is kept, or "" if it has no file or nowhere can be written.

    numba's cache misses changes to a callee or a constant in another file, and to the bounds-check
    switch. So the folder is named by a digest of the switch, and of the modules that this one
    imports. Their own imports count too, in every package that has kernels.
    """
    _packages_with_kernels.add(module.partition(".")[0])
    if not _source_of(module):
        return ""
    found, waiting = {module}, [module]
    while waiting:
        imported = set(_imports(waiting.pop())) - found
        waiting += [each for each in imported if each.partition(".")[0] in _packages_with_kernels]
        found |= imported
    digest = hashlib.sha256(repr(bounds_checked).encode())
    for name in sorted(found):
        digest.update(_source_of(name))
    folder = cache_root() / f"{'.'.join(module.split('.')[-3:])}-{digest.hexdigest()[:16]}"
    return str(folder) if ensure_writable(folder) else ""


def is_reloaded(module: str) -> bool:
    """Whether a module has been reloaded, in which case its cache folder may be out of date."""
    spec = getattr(sys.modules.get(module), "__spec__", None)
    return _first_specs.setdefault(module, spec) is not spec


def ensure_writable(folder: Path) -> bool:
    """Create the folder if it is missing, and return whether it can be written."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return False
    return os.access(folder, os.W_OK)


def _source_of(module: str) -> bytes:
    path = getattr(sys.modules.get(module), "__file__", None)
    return _read(path) if path and path.endswith(".py") else b""


@cache
def _read(path: str) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError:
        return b""


def _imports(module: str) -> Iterator[str]:
    """The names in a module's import statements. Some of them are not modules."""
    package = getattr(sys.modules.get(module), "__package__", None)
    for parent, names in _import_statements(_source_of(module)):
        if parent and (package or not parent.startswith(".")):
            parent = resolve_name(parent, package)
            # What the top package exports is the public API, which no kernel can use.
            yield from [parent] if parent != "sandbox" else []
        yield from (f"{parent}.{name}" if parent else name for name in names)


@cache
def _import_statements(source: bytes) -> list[tuple[str, list[str]]]:
    found = _IMPORT.findall(source.decode(errors="replace"))
    return [(parent, re.findall(r"[\w.]+", names)) for parent, names in found]
