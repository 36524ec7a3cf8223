"""numba's steps in compiling one of our kernels, less the work that cannot change the result."""

import hashlib
import operator
from collections.abc import Callable
from functools import cache, partial
from types import CodeType
from typing import Any

from numba import types
from numba.core import cgutils, ir
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.itanium_mangler import mangle_identifier
from numba.core.typed_passes import NopythonRewrites
from numba.core.untyped_passes import InlineClosureLikes, InlineInlinables
from numba.cpython.builtins import do_minmax
from numba.extending import intrinsic

from .libraries import CalleeLibrary, EntryLibrary

_OPERATORS = [each for name in operator.__all__ if callable(each := getattr(operator, name))]


class Pipeline(Compiler):
    rounds = 1  # of LLVM's optimising

    def define_pipelines(self) -> list[Any]:
        state, [steps] = self.state, super().define_pipelines()
        codegen, name = state.targetctx.codegen(), state.func_id.func_qualname
        makes_arrays = state.flags.nrt
        if state.flags.no_cpython_wrapper:
            state.library = CalleeLibrary(codegen, name)
        else:
            state.library = EntryLibrary(codegen, name, makes_arrays, self.rounds)
        state.targetctx.mangler = _short_name  # each function has its own copy of the context
        state.targetctx.pack_value = partial(_store, state.targetctx)
        _remember_operators(state.typingctx)
        has_closures = any(isinstance(each, CodeType) for each in state.func_id.code.co_consts)
        needed = {InlineClosureLikes: has_closures, NopythonRewrites: makes_arrays}
        steps.passes = [each for each in steps.passes if needed.get(each[0], True)]
        steps.add_pass_after(_LowerBuiltins, InlineInlinables)
        steps.finalize()
        return [steps]


class ThoroughPipeline(Pipeline):
    rounds = 2


def _short_name(name: str, arguments: Any, *, abi_tags: Any = (), uid: Any = None) -> Any:
    """Name a function's machine code. numba would spell out every field of every record."""
    digest = hashlib.sha256(" ".join(map(str, arguments)).encode()).hexdigest()
    return "_Z" + mangle_identifier(name, abi_tags=[*abi_tags, digest[:16]], uid=uid)


def _store(context: Any, builder: Any, kind: Any, value: Any, to: Any, align: Any = None) -> None:
    """Store a value in an array. numba would copy a record with an instruction for each byte."""
    if isinstance(kind, types.Record):
        cgutils.raw_memmove(builder, to, value, cgutils.intp_t(1), kind.size)
    else:
        type(context).pack_value(context, builder, kind, value, to, align)


@cache
def _remember_operators(context: Any) -> None:
    """Have numba type each sum only once. It tries those of strings, lists and sets every time."""
    for each in _OPERATORS:
        if isinstance(kind := context._lookup_global(each), types.Function):
            kind.get_call_type = _remembering(kind, each)


def _remembering(kind: Any, function: object) -> Callable[[Any, Any, Any], Any]:
    find, known = kind.get_call_type, dict[object, Any]()

    def get_call_type(context: Any, arguments: Any, keywords: Any) -> Any:
        if (key := (context, *arguments)) in known:
            return known[key]
        found = find(context, arguments, keywords)
        if kind.get_impl_key(found) is function:  # an overload depends on its caller's options
            known[key] = found
        return found

    return get_call_type


def _extreme(is_better: Callable[[Any, Any], Any]) -> Any:
    @intrinsic
    def extreme(context: Any, *given: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            values = cgutils.unpack_tuple(builder, args[0])
            return do_minmax(context, builder, given, values, is_better)

        return context.unify_types(*given)(types.StarArgTuple.from_types(given)), generate

    return extreme


@intrinsic
def _whole(context: Any, given: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.cast(builder, args[0], given, signature.return_type)

    return (given if isinstance(given, types.Integer) else types.intp)(given), generate


_LEAST, _MOST = _extreme(operator.lt), _extreme(operator.gt)
_BUILTINS = {(int, 1): _whole} | {
    (builtin, count): lowered
    for builtin, lowered in ((min, _LEAST), (max, _MOST))
    for count in (2, 3)
}  # by the number of arguments


@register_pass(mutates_CFG=False, analysis_only=False)
class _LowerBuiltins(FunctionPass):
    """Write out `int`, `min` and `max` in place. numba compiles a function for each use of them."""

    _name = "lower_builtins"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for call in block.find_exprs("call"):
                for called in state.func_ir._definitions[call.func.name]:
                    if isinstance(called, ir.Global) and called.name in ("int", "min", "max"):
                        called.value = _BUILTINS.get((called.value, len(call.args)), called.value)
        return True
