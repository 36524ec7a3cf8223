"""A user's function as bytes that any process can run, and a hash that changes when it does."""

import dis
import hashlib
import site
import sys
import sysconfig
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

_PLAIN = (type(None), bool, int, float, complex, str, type(...))
_registering = threading.Lock()  # cloudpickle has one list of modules for the whole process


def pickled(value: object) -> bytes:
    """Pickle a value with the code of the user's own functions, whose files a worker may lack."""
    import cloudpickle  # late, since few sweeps need it

    with _registering, ExitStack() as undo:
        known = cloudpickle.list_registry_pickle_by_value()
        for name, module in list(sys.modules.items()):
            is_named = isinstance(module, ModuleType) and module.__name__ == name
            if is_named and name not in known and _is_users(name):
                cloudpickle.register_pickle_by_value(module)
                undo.callback(cloudpickle.unregister_pickle_by_value, module)
        return bytes(cloudpickle.dumps(value))


def hash_of_function(function: object) -> str:
    """Hash a function's code, and the values and the user's other functions that it names.

    Comments, line numbers and file names do not count. Nor does the code of a library, or the
    contents of a file that the function reads.
    """
    digest, seen = hashlib.sha256(), dict[int, object]()

    def add(value: object) -> None:
        if isinstance(value, (*_PLAIN, bytes)):
            digest.update(value if isinstance(value, bytes) else ascii(value).encode())
        elif id(value) not in seen:  # only what leads back to itself is left out
            seen[id(value)] = value
            for part in _parts(value):
                add(part)
            del seen[id(value)]
        digest.update(b";")

    add(function)
    return digest.hexdigest()


def _parts(value: Any) -> Iterator[object]:
    """Give all that a value's behaviour depends on."""
    if isinstance(value, CodeType):
        yield from (value.co_code, value.co_consts, value.co_names)
    elif isinstance(value, FunctionType) and _is_users(value.__module__):
        yield from (value.__code__, value.__defaults__, value.__kwdefaults__)
        used = _named(value.__globals__, value.__code__, "LOAD_GLOBAL", "LOAD_NAME")
        for cell in value.__closure__ or ():
            with suppress(ValueError):  # it is not assigned yet
                used.append(cell.cell_contents)
        for each in used:
            if isinstance(each, ModuleType) and _is_users(each.__name__):
                each = _named(vars(each), value.__code__, "LOAD_ATTR", "LOAD_METHOD")
            yield each
    elif isinstance(value, type) and _is_users(value.__module__):
        members = {name: each for name, each in vars(value).items() if name != "__module__"}
        yield from (value.__bases__, {k: v for k, v in members.items() if _is_written(k, v)})
    elif isinstance(value, type | FunctionType | ModuleType):
        yield from (getattr(value, "__module__", ""), value.__name__)
    elif isinstance(value, staticmethod | classmethod | property):
        yield value.fget if isinstance(value, property) else value.__func__
    elif type(value) in (set, frozenset):
        yield from sorted(map(hash_of_function, value))
    elif type(value) in (tuple, list, dict):
        yield from value.items() if isinstance(value, Mapping) else value
    else:
        yield from _state_of(value)


def _state_of(value: Any) -> Iterator[object]:
    """Give what pickle would keep of an object, and the function inside a cached one."""
    yield getattr(value, "__wrapped__", None)
    try:
        reduced = value.__reduce_ex__(4)
    except Exception:
        reduced = type(value).__name__
    for each in [reduced] if isinstance(reduced, str) else reduced:
        yield list(each) if isinstance(each, Iterator) else each


def _is_written(name: str, member: object) -> bool:
    """Whether a class's member is the user's work, and not one that Python keeps for itself."""
    return isinstance(member, FunctionType) or not name.startswith(("__", "_abc_"))


def _named(values: Mapping[str, object], code: CodeType, *operations: str) -> list[object]:
    """List the values that some code, or a function within it, looks up by these operations."""
    names = [it.argval for it in dis.get_instructions(code) if it.opname in operations]
    inner = (_named(values, it, *operations) for it in code.co_consts if isinstance(it, CodeType))
    return [values[name] for name in dict.fromkeys(names) if name in values] + [*inner]


def _is_users(module: str | None) -> bool:
    """Whether a module is a script, a notebook or a loose file, and not an installed library."""
    if module is None or module == "__main__" or module not in sys.modules:
        return True
    file = vars(sys.modules[module]).get("__file__") or ""
    is_ours = module.partition(".")[0] in ("sandbox", "ui")
    return file.endswith(".py") and not is_ours and not _is_installed(file)


@cache
def _is_installed(file: str) -> bool:
    path = Path(file)
    libraries = (sysconfig.get_path("stdlib"), *site.getsitepackages()[-1:])
    is_in_packages = bool({"site-packages", "dist-packages"}.intersection(path.parts))
    return is_in_packages or any(map(path.is_relative_to, libraries))
