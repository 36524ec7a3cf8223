"""A compiled function, as Python calls it and as other kernels do."""

import inspect
from collections.abc import Callable
from contextvars import ContextVar
from functools import cached_property, update_wrapper
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core.compiler_lock import global_compiler_lock

from .cache import CheckedCache
from .folders import cache_folder, is_reloaded
from .parts import type_of_call, variable_for, widened
from .pipeline import Pipeline
from .pruning import mark_as_used

Signature = tuple[Any, ...]  # numba's type for each argument

# While it is set, Python's calls to kernels go to it instead, as (kernel, arguments, keywords).
INTERCEPTOR: ContextVar[Callable[["Kernel", Any, Any], Any] | None] = ContextVar(
    "interceptor", default=None
)
KERNELS: dict[str, "Kernel"] = {}  # those that are cached, by `name`


class Kernel:
    """A function that is compiled when Python first calls it, together with all that it calls."""

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        update_wrapper(self, function)
        self.name = f"{function.__module__}:{function.__qualname__}"
        self.is_ours = self.name.startswith("sandbox.")
        self.py_func = function  # numba reads this and `targetoptions` for inline="always"
        self.targetoptions = {"nogil": True, "error_model": "numpy", **options}
        self._array_types: dict[object, Any] = {}
        self._widens = self.targetoptions.pop("widen", False)
        self._is_apart = self.targetoptions.pop("apart", False)
        cached = self.targetoptions.pop("cache", True) and not is_reloaded(function.__module__)
        self.folder = cache_folder(function.__module__, numba.config.BOUNDSCHECK) if cached else ""
        if self.folder:
            KERNELS[self.name] = self
            mark_as_used(self.folder)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        if interceptor := INTERCEPTOR.get():
            return interceptor(self, arguments, keywords)
        return self.dispatcher(*arguments, **keywords)

    def __reduce__(self) -> str:
        return self.py_func.__qualname__

    @cached_property
    def dispatcher(self) -> Any:
        """What numba makes of the function, for Python to call."""
        made = self._jit()
        if self.folder:
            made._cache = CheckedCache(self.py_func, self.folder, self.is_ours)
        if self._parts:
            made.compile = self._compile_with_parts
        return made

    def signature_of(self, arguments: Any, keywords: Any) -> Signature:
        named = {name: self._type_of(value) for name, value in keywords.items()}
        given = [*map(self._type_of, arguments)]
        return tuple(self.dispatcher.fold_argument_types(given, named)[1])

    def kinds_of(self, arguments: Any, keywords: Any) -> object:
        """A key for the types of a call, which is far quicker to find and hash than a signature."""
        values = (*arguments, *keywords.values())
        return self, *keywords, *[self._type_of(value)._code for value in values]

    def _type_of(self, value: Any) -> Any:
        """Remember the types of arrays, since numba is slow to work out one that holds records."""
        if type(value) is not np.ndarray:
            return self.dispatcher.typeof_pyval(value)
        key = value.dtype, value.dtype.isalignedstruct, value.ndim, value.flags.num
        if key not in self._array_types:
            self._array_types[key] = self.dispatcher.typeof_pyval(value)
        return self._array_types[key]

    def pieces(self, signature: Signature) -> list[tuple["Kernel", Signature]]:
        """List what a call needs compiled: each `apart` kernel that it reaches, and then this one.

        A part's argument has the type of this kernel's argument with the same annotation.
        """
        if not self._parts:
            return [(self, signature)]
        known = dict(zip(_annotations(self.py_func), signature, strict=True)) | {int: types.int64}
        parts = [
            (it, tuple(known[each] for each in _annotations(it.py_func))) for it in self._parts
        ]
        return [*parts, (self, signature)]

    def compile(self, signature: Signature) -> Any:
        """Compile or load this kernel alone. `_compile_with_parts` connects it to its parts."""
        for part, taken in self.pieces(signature)[:-1]:
            variable_for(part.name, taken)
        return type(self.dispatcher).compile(self.dispatcher, signature)

    @global_compiler_lock  # several threads may make the first call
    def _compile_with_parts(self, signature: Signature) -> Any:
        for part, taken in self.pieces(signature)[:-1]:
            part.compile(taken)
            made = part.dispatcher.overloads[taken]
            address = made.library.get_pointer_to_function(made.fndesc.llvm_func_name)
            variable_for(part.name, taken).value = address
        return self.compile(signature)

    def is_ready(self, signature: Signature) -> bool:
        """Whether this kernel is loaded or in the cache, whatever the state of its parts."""
        dispatcher = self.dispatcher
        return signature in dispatcher.overloads or dispatcher._cache.has(signature, dispatcher)

    @cached_property
    def _numba_type_(self) -> Any:
        """The type that numba gives this kernel when another kernel calls it."""
        if self._is_apart:
            return type_of_call(self.name)
        # numba refuses a cycle through two dispatchers.
        return types.Dispatcher(self.dispatcher if self._is_recursive else self._callee)

    @property
    def _is_recursive(self) -> bool:
        return self in self._reached

    def _jit(self, **more: bool) -> Any:
        options = {"no_cfunc_wrapper": True, **self.targetoptions, **more}
        if self.is_ours and not self._is_recursive:  # a plug-in may use all that numba offers
            options.setdefault("pipeline_class", Pipeline)
        return numba.njit(**options)(self.py_func)

    @cached_property
    def _parts(self) -> list["Kernel"]:
        return [each for each in self._reached if each._is_apart]

    @cached_property
    def _reached(self) -> list["Kernel"]:
        """The kernels that this one calls by name, directly or through others."""
        reached = [self]
        found: dict[Kernel, None] = {}
        for caller in reached:
            for each in _values_used(caller.py_func):
                if isinstance(each, Kernel) and each not in found:
                    found[each] = None
                    reached.append(each)
        return list(found)

    @cached_property
    def _callee(self) -> Any:
        """The function as other kernels call it, which needs no wrapper for Python."""
        callee = self._jit(no_cpython_wrapper=True, no_cfunc_wrapper=True)
        if self._widens:
            # Left alone, numba compiles a function again for each constant and width of integer.
            template = callee.get_call_template
            callee.get_call_template = lambda args, names: template((*map(widened, args),), names)
        return callee


def _values_used(function: Any) -> list[object]:
    named = [function.__globals__.get(name) for name in function.__code__.co_names]
    return named + [cell.cell_contents for cell in function.__closure__ or ()]


def _annotations(function: Any) -> list[object]:
    return [each.annotation for each in inspect.signature(function).parameters.values()]
