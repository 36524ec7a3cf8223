"""The decorators that turn a function into a kernel, and a few operations for use in kernels.

`kernel` suits any function. The other decorators are for functions that make no array. They count
no references, and so they compile sooner and run faster.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast, overload

import numba
from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.core.cgutils import get_or_insert_function, get_record_member
from numba.extending import intrinsic

from .kernel import Kernel
from .pipeline import ThoroughPipeline

F = TypeVar("F", bound=Callable[..., Any])

CACHE_LINE = 64  # bytes
_READ, _KEEP_CLOSE, _DATA = 0, 3, 1  # the arguments of LLVM's prefetch


@overload
def kernel(function: F, /) -> F: ...
@overload
def kernel(**options: Any) -> Callable[[F], F]: ...
def kernel(function: F | None = None, /, **options: Any) -> F | Callable[[F], F]:
    """Compile a function with numba. It is cached on disk, and releases the GIL as it runs."""
    if function is None:
        return lambda function: _compile(function, options)
    return _compile(function, options)


def entry(function: F) -> F:
    """Compile a function that makes no array, and that Python may call."""
    return _without_arrays(function)


def thorough(function: F) -> F:
    """Like `entry`, but it is optimised twice. Use it only where that is measured to help."""
    return _without_arrays(function, pipeline_class=ThoroughPipeline)


def apart(function: F) -> F:
    """Like `entry`, for a large kernel with no result that other kernels call too.

    It is compiled by itself and called by its address, so another process can compile it while its
    caller is compiled. That saves about a third of the first start. Each argument must be annotated
    `int`, or with the annotation of one of the outermost caller's arguments.
    """
    return _without_arrays(function, apart=True)


def inner(function: F) -> F:
    """Compile a function that makes no array, and that only other kernels call."""
    return _without_arrays(function, cache=False)


def inlined(function: F) -> F:
    """Like `inner`, but the code is copied into each caller, which saves the cost of a call."""
    return _without_arrays(function, forceinline=True, cache=False)


def _without_arrays(function: F, **options: Any) -> F:
    return _compile(function, {"_nrt": False, "widen": True, **options})


def _compile(function: F, options: dict[str, Any]) -> F:
    return function if numba.config.DISABLE_JIT else cast(F, Kernel(function, options))


@intrinsic
def prefetch(context: Any, rows: Any, index: Any, line: Any) -> Any:
    """In a kernel, this loads one cache line of a row early. It is harmless at any index."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        address = builder.bitcast(builder.gep(data, [args[1]]), ir.IntType(8).as_pointer())
        address = builder.gep(address, [builder.mul(args[2], args[2].type(CACHE_LINE))])
        options = [ir.IntType(32)(option) for option in (_READ, _KEEP_CLOSE, _DATA)]
        kind = ir.FunctionType(ir.VoidType(), [address.type, *(each.type for each in options)])
        hint = get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, *options])
        return context.get_dummy_value()

    return types.void(rows, types.int64, types.int64), generate


def _atomic(operation: str) -> Any:
    @intrinsic(prefer_literal=True)
    def atomic(context: Any, record: Any, field: Any, value: Any) -> Any:
        if not isinstance(field, types.StringLiteral):
            return None
        assert record.typeof(field.literal_value) == types.int64

        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            offset = record.offset(field.literal_value)
            address = get_record_member(builder, args[0], offset, ir.IntType(64))
            return builder.atomic_rmw(operation, address, args[2], "monotonic")

        return types.int64(record, field, types.int64), generate

    return atomic


# In a kernel, `atomic_add(record, "field", value)` changes a field that threads share, and gives
# the value that it had.
atomic_add, atomic_min = _atomic("add"), _atomic("min")
