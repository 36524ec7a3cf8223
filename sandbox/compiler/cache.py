"""Reading and writing compiled kernels."""

import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.compiler_lock import global_compiler_lock
from numba.core.runtime import rtsys

from .frozen import frozen_digest
from .pruning import mark_as_used, prune

_CHECKSUM_BYTES = hashlib.sha256().digest_size
_prune_once = cache(prune)


class CheckedCache(FunctionCache):
    """numba's disk cache, changed so that a damaged file is compiled again.

    A power cut or a full disk can leave a file empty, cut short or partly zeroed. numba would raise
    on the first two at every start, and would run the third as machine code.
    """

    def __init__(self, function: Callable[..., Any], folder: str, is_ours: bool) -> None:
        with global_compiler_lock:
            shared, numba.config.CACHE_DIR = numba.config.CACHE_DIR, folder
            try:
                super().__init__(function)
            finally:
                numba.config.CACHE_DIR = shared
        # The folder's name is a digest of the source, so neither its path nor its date matters.
        self._cache_path = folder
        self._cache_file = _Files(folder, self._impl.filename_base, None)
        self._is_ours = is_ours

    def has(self, signature: Any, dispatcher: Any) -> bool:
        key = self._index_key(signature, dispatcher.targetctx.codegen())
        return bool(self._cache_file.path_of(key).exists())

    def load_overload(self, signature: Any, context: Any) -> Any:
        if not self._is_ours:
            return super().load_overload(signature, context)
        # numba would first import all that it can compile, which is slow. A plug-in's code may
        # call into those modules, but ours needs only the allocator.
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        """Store a compiled kernel. The cache grows only here, so this also prunes it."""
        super().save_overload(signature, compiled)
        _prune_once(Path(self._cache_path).parent)

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        """Key a plug-in's kernel by its constants too. The folder's name covers those of ours."""
        key = super()._index_key(signature, codegen)
        return key if self._is_ours else (*key, frozen_digest(self._py_func))


class _Files(IndexDataCacheFile):
    """Keeps each compiled signature in a file of its own, with its key and a checksum.

    There is no index file, because numba's loses entries when two processes write it at once.
    """

    def save(self, key: object, data: object) -> None:
        pickled = self._dump((key, data))
        with suppress(OSError), self._open_for_write(str(self.path_of(key))) as file:
            file.write(pickled + hashlib.sha256(pickled).digest())  # a full disk costs only time

    def load(self, key: object) -> object:
        try:
            content = self.path_of(key).read_bytes()
        except OSError:
            return None
        pickled, checksum = content[:-_CHECKSUM_BYTES], content[-_CHECKSUM_BYTES:]
        if hashlib.sha256(pickled).digest() != checksum:
            return None
        stored_key, data = pickle.loads(pickled)
        mark_as_used(self.path_of(key))
        return data if stored_key == key else None

    def path_of(self, key: object) -> Path:
        digest = hashlib.sha256(repr((key, numba.__version__)).encode()).hexdigest()
        return Path(self._data_path(self._index_name)).with_suffix(f".{digest[:12]}.nbc")
