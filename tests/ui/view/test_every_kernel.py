"""`demiurge compile` leaves nothing to be compiled later."""

import sys
from pathlib import Path
from types import CodeType, ModuleType

import pytest
from PySide6.QtCore import QSize

from sandbox.catalog import LISTINGS
from sandbox.compiler.kernel import INTERCEPTOR, KERNELS, Kernel
from sandbox.compiler.parallel import ParallelCompiler
from sandbox.storage.sources import open_source
from sandbox.ui.cli import main
from sandbox.ui.shell.every_kernel import compile_worlds
from sandbox.ui.view.offscreen import OffscreenRenderer
from sandbox.util.files import examples


@pytest.fixture(scope="module")
def compiled():
    """Each kernel and signature that `compile_worlds` asks for."""
    asked = set()

    def note(_, kernel, arguments, keywords):
        asked.add((kernel.name, kernel.signature_of(arguments, keywords)))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ParallelCompiler, "_order", note)
        compile_worlds(list(LISTINGS), ParallelCompiler(None))
    return asked


def names_outside_kernels(code, module):
    """The names that a module's plain Python functions use."""
    for inner in code.co_consts:
        if isinstance(inner, CodeType) and not is_kernel(vars(module).get(inner.co_qualname)):
            yield from inner.co_names
            yield from names_outside_kernels(inner, module)


def is_kernel(value):
    return isinstance(value, Kernel)


def called_from_python():
    for name, module in list(sys.modules.items()):
        if name.startswith("sandbox.") and module.__file__:
            code = compile(Path(module.__file__).read_bytes(), name, "exec")
            used = set(names_outside_kernels(code, module))
            values = [vars(module).get(each) for each in used]
            modules = [each for each in values if isinstance(each, ModuleType)]
            values += [vars(other).get(each) for other in modules for each in used]
            yield from (each.name for each in values if is_kernel(each) and each.name in KERNELS)


@pytest.mark.xdist_group("every kernel")
def test_every_kernel_that_python_calls_is_compiled(compiled):
    called = set(called_from_python())
    assert len(called) > 50
    assert called - {name for name, _ in compiled} == set()


@pytest.mark.xdist_group("every kernel")
def test_the_examples_run_and_are_drawn_with_no_other_signature(compiled, qapp):
    called = set()

    def note(kernel, arguments, keywords):
        called.add((kernel.name, kernel.signature_of(arguments, keywords)))
        return kernel.dispatcher(*arguments, **keywords)

    before = INTERCEPTOR.set(note)
    try:
        saves = {path.stem.split("-")[0]: path for path in examples()}
        for source in (*saves.values(), "islands/herds"):
            timeline = open_source(source)
            if not timeline.simulation.ending:
                timeline.stride(2)
            OffscreenRenderer(timeline).picture(QSize(320, 240))
    finally:
        INTERCEPTOR.reset(before)
    assert len(called) > 20
    assert called - compiled == set()


def test_the_command_names_a_world_that_it_does_not_know(capsys):
    with pytest.raises(SystemExit):
        main(["compile", "ilands"])
    assert "islands" in capsys.readouterr().err
