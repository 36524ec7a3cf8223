"""What LLVM does with our kernels: it optimises each once, with all that it calls.

Left alone, numba optimises every function and makes machine code for it, and then does both again
in each caller, all the way up.
"""

from types import SimpleNamespace
from typing import Any

from llvmlite import binding  # type: ignore[import-untyped]
from numba.core.codegen import JITCodeLibrary
from numba.core.environment import lookup_environment


class CalleeLibrary(JITCodeLibrary):
    """A function that only kernels call. It has no machine code until it is copied into one."""

    codegen = SimpleNamespace(set_env=lambda *_: None)  # `EntryLibrary` does this for it

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class EntryLibrary(JITCodeLibrary):
    """A function that Python calls, or that kernels call by its address."""

    def __init__(self, codegen: Any, name: str, counts_references: bool, rounds: int) -> None:
        super().__init__(codegen, name)
        self._counts_references, self._rounds = counts_references, rounds
        self.enable_object_caching()

    def _optimize_final_module(self) -> None:
        for variable in self._final_module.global_variables:
            if lookup_environment(variable.name):  # loading an unused one would import modules
                variable.linkage = "linkonce_odr"
        if self._counts_references:  # numba makes an extra pass, to remove most of the counting
            super()._optimize_final_module()
            return
        for _ in range(self._rounds):
            passes, builder = self._codegen._module_pass_manager()
            passes.run(self._final_module, builder)

    def _finalize_final_module(self) -> None:
        super()._finalize_final_module()
        for variable in self._final_module.global_variables:  # a callee's `print` needs its own
            if environment := lookup_environment(variable.name):
                self.codegen.set_env(variable.name, environment)

    def serialize_using_object_code(self) -> tuple[str, str, tuple[bytes, bytes]]:
        """Store only the names of the LLVM code, which is slow to load. No caller copies it."""
        names = (each.name for each in self.get_defined_functions())
        listed = binding.parse_assembly("\n".join(f'@"{name}" = global i8 0' for name in names))
        return self.name, "object", (self._get_compiled_object(), listed.as_bitcode())
