"""`demiurge compile`: compile the worlds' kernels ahead of their first use."""

from contextlib import closing
from time import monotonic
from typing import Annotated

import typer

from sandbox import SandboxError
from sandbox.catalog import LISTINGS, find_world
from sandbox.compiler.folders import cache_root, ensure_writable
from sandbox.compiler.helpers import Helpers, helper_count
from sandbox.util.text import counted

from .options import progress_bar


def compile(
    worlds: Annotated[
        list[str] | None, typer.Argument(metavar="[WORLD]...", help="By default, all of them.")
    ] = None,
) -> None:
    """Compile worlds now, so that none is slow to open the first time."""
    names = [find_world(name.strip().lower()).name for name in worlds or LISTINGS]
    if not ensure_writable(cache_root()):
        raise SandboxError(f"cannot write to {cache_root()}; set NUMBA_CACHE_DIR to another folder")
    from sandbox.compiler.parallel import ParallelCompiler

    from ..shell.every_kernel import compile_worlds

    began = monotonic()
    with closing(Helpers(helper_count())) as helpers, progress_bar(timed=False) as bar:
        task = bar.add_task("Compiling", total=None)

        def show() -> None:
            done = sum(order.done() for order in compiler.orders.values())
            bar.update(task, description=f"Compiling: {done} done")

        compiler = ParallelCompiler(helpers, show)
        compile_worlds(list(dict.fromkeys(names)), compiler)
    if made := len(compiler.orders):
        print(f"Compiled {counted(made, 'kernel')} in {monotonic() - began:.0f} s.")
    else:
        print("Already compiled.")
