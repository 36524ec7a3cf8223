"""Operations with which the threads in a kernel wait for each other.

All threads see `ordered_add` and `ordered_read` happen in one order. A thread that reads what
another has added also sees all that the other wrote before it.
"""

import ctypes
import sys
from typing import Any

from llvmlite import binding, ir  # type: ignore[import-untyped]
from numba import types
from numba.core.cgutils import get_record_member
from numba.extending import intrinsic

if sys.platform == "win32":
    _yield = ctypes.windll.kernel32.SwitchToThread
else:
    _yield = ctypes.CDLL(None).sched_yield
# A cached kernel cannot hold an address, so it calls the function by this name.
binding.add_symbol("sandbox_give_way", ctypes.cast(_yield, ctypes.c_void_p).value)

# In a kernel, `give_way()` lets any other thread that is ready have this core.
give_way = types.ExternalFunction("sandbox_give_way", types.int32())


@intrinsic
def ordered_add(context: Any, counter: Any, value: Any) -> Any:
    """In a kernel, this adds to a record whose one number is its `count`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.atomic_rmw("add", _count(builder, counter, args[0]), args[1], "seq_cst")

    return types.int64(counter, types.int64), generate


@intrinsic
def ordered_read(context: Any, counter: Any) -> Any:
    """In a kernel, this reads the `count` of such a record."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load_atomic(_count(builder, counter, args[0]), "seq_cst", 8)

    return types.int64(counter), generate


def _count(builder: Any, kind: Any, counter: Any) -> Any:
    return get_record_member(builder, counter, kind.offset("count"), ir.IntType(64))
