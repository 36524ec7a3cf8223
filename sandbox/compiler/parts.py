"""Calling a kernel by its address, so that it and its caller can be compiled at the same time.

The caller reads the address from a variable, which is filled in once both are loaded.
"""

import ctypes
import hashlib
from typing import Any

from llvmlite import binding, ir  # type: ignore[import-untyped]
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.core.registry import cpu_target
from numba.extending import intrinsic

_variables: dict[str, ctypes.c_void_p] = {}


def variable_for(name: str, signature: tuple[Any, ...]) -> ctypes.c_void_p:
    """The variable that holds a part's address. Make it before a caller is compiled or loaded."""
    if (symbol := _symbol(name, signature)) not in _variables:
        _variables[symbol] = ctypes.c_void_p()
        binding.add_symbol(symbol, ctypes.addressof(_variables[symbol]))
    return _variables[symbol]


def type_of_call(name: str) -> Any:
    """numba's type for a function that calls the named kernel by its address, with no result."""

    @intrinsic
    def call(_: Any, *given: Any) -> Any:
        taken = tuple(map(widened, given))
        if (symbol := _symbol(name, taken)) not in _variables:
            raise TypingError(f"{name} is not called with the types that it is annotated with")

        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            kind = context.call_conv.get_function_type(types.none, taken).as_pointer()
            module, values = builder.module, cgutils.unpack_tuple(builder, args[0])
            variable = module.globals.get(symbol) or ir.GlobalVariable(module, kind, symbol)
            status, _ = context.call_conv.call_function(
                builder, builder.load(variable), types.none, taken, values
            )
            with cgutils.if_unlikely(builder, status.is_error):
                context.call_conv.return_status_propagate(builder, status)
            return context.get_dummy_value()

        return types.none(types.StarArgTuple.from_types(taken)), generate

    cpu_target.typing_context.refresh()
    return cpu_target.typing_context.resolve_value_type(call)


def widened(argument: Any) -> Any:
    return types.int64 if isinstance(argument, types.Integer) else types.unliteral(argument)


def _symbol(name: str, signature: tuple[Any, ...]) -> str:
    return f"part_{hashlib.sha256(repr((name, signature)).encode()).hexdigest()[:24]}"
