"""Making and keeping copies of a value in memory, without holding up other threads."""

import copyreg
import io
import pickle
import zlib
from collections.abc import Callable, Iterable, Sized
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")

LARGE = 2**16  # bytes; numpy copies a larger array, since pickle would hold the GIL
POINTER = 8  # bytes


class Shared(tuple[T, ...]):
    """A tuple of things that never change, so that a packed copy need only point to them."""


@dataclass(frozen=True)
class Packed:
    """A pickle whose large arrays and `Shared` tuples are kept beside it. No file holds one."""

    stream: bytes
    arrays: list[NDArray[np.uint8] | bytes]  # bytes are compressed
    shared: list[Sized]

    @property
    def size(self) -> int:
        """The bytes that this takes, not counting the things that it shares."""
        pointers = POINTER * sum(map(len, self.shared))
        return len(self.stream) + sum(map(len, self.arrays)) + pointers

    def compress(self) -> None:
        """Compress the arrays, at about 100 MB a second. Other threads may unpack meanwhile."""
        for index, array in enumerate(self.arrays):
            if not isinstance(array, bytes):
                self.arrays[index] = zlib.compress(array.data, level=1)


def pack(value: object) -> Packed:
    stream = io.BytesIO()
    arrays: list[NDArray[np.uint8] | bytes] = []
    shared: list[Sized] = []

    def stays_in_stream(buffer: pickle.PickleBuffer) -> bool:
        if (raw := buffer.raw()).nbytes >= LARGE:
            arrays.append(np.frombuffer(raw, np.uint8).copy())
        return raw.nbytes < LARGE

    def point_to(things: Sized) -> tuple[Callable[[int], object], tuple[int]]:
        shared.append(things)
        return _shared, (len(shared) - 1,)

    pickler = pickle.Pickler(stream, pickle.HIGHEST_PROTOCOL, buffer_callback=stays_in_stream)
    # The type of an array of records takes longer to pickle than thousands of its rows.
    pointed_to = dict.fromkeys((Shared, np.dtypes.VoidDType), point_to)
    pickler.dispatch_table = {**copyreg.dispatch_table, **pointed_to}
    pickler.dump(value)
    return Packed(stream.getvalue(), arrays, shared)


def unpack(packed: Packed) -> Any:
    return _Unpickler(packed, map(_expanded, packed.arrays)).load()


def copied(value: T) -> T:
    packed = pack(value)
    copy: T = _Unpickler(packed, packed.arrays).load()
    return copy


def _expanded(array: NDArray[np.uint8] | bytes) -> NDArray[np.uint8]:
    plain = np.frombuffer(zlib.decompress(array), np.uint8) if isinstance(array, bytes) else array
    return plain.copy()


def _shared(index: int) -> object:
    raise pickle.UnpicklingError("only `unpack` has what a packed value shares")


class _Unpickler(pickle.Unpickler):
    def __init__(self, packed: Packed, arrays: Iterable[object]) -> None:
        super().__init__(io.BytesIO(packed.stream), buffers=arrays)
        self._shared = packed.shared

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        return self._shared.__getitem__ if found is _shared else found
