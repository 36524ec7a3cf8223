"""Compiling a kernel that another kernel calls, without making machine code of it.

Left alone, numba optimises each function and makes its machine code, and then does both again
inside every caller. Only the copy in the outermost caller ever runs.
"""

from typing import Any

from llvmlite import binding  # type: ignore[import-untyped]
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

_ENVIRONMENT = "_ZN08NumbaEnv"  # begins the name of the variable that holds a function's constants


class CalleeCompiler(Compiler):
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _CalleeLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


class _CalleeLibrary(JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        # numba next stores an address in the function's environment variable, so that must exist.
        names = (each.name for each in self._final_module.global_variables)
        engine = self._codegen._engine
        variables = binding.parse_assembly(
            "\n".join(
                f'@"{name}" = common global i64 0'
                for name in names
                if name.startswith(_ENVIRONMENT) and not engine.is_symbol_defined(name)
            )
        )
        variables.triple = self._final_module.triple
        engine.add_module(variables)
        self._finalized = True
