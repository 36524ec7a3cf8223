"""Kernels compiled by helper processes, and kernels compiled as callees."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib import import_module

import numpy as np
import pytest
from numba.core.errors import TypingError

from sandbox.compiler.helpers import Helpers
from sandbox.compiler.parallel import ParallelCompiler

SOURCE = """
import numpy as np
from sandbox.compiler.decorators import apart, entry, kernel

@apart
def fill(row: np.ndarray, first: int) -> None:
    if first < 0:
        raise ValueError("before the start")
    for index in range(first, len(row)):
        row[index] = index

@entry
def last_of(row: np.ndarray, first: int) -> int:
    fill(row, first)
    return row[-1]

@kernel
def say(number):
    print("now", number)
    return number

@kernel
def scaled(number, by=2):
    return by * say(number)

@kernel
def is_even(number):
    if number == 0:
        return True
    return is_odd(number - 1)

@kernel
def is_odd(number):
    if number == 0:
        return False
    return is_even(number - 1)

@kernel
def wrong(number):
    return number.nothing
"""


@pytest.fixture
def kernels(tmp_path, monkeypatch, request):
    name = f"kernels_{request.node.name[-20:]}"
    (tmp_path / f"{name}.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), os.pathsep)
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    yield import_module(name)
    del sys.modules[name]


def test_a_helper_compiles_and_its_errors_reach_the_caller(kernels, capsys):
    with closing(Helpers(1)) as helpers:
        compiler = ParallelCompiler(helpers)
        tasks = [lambda: kernels.scaled(4), lambda: kernels.scaled(0.5, by=3)]
        assert compiler.run_all(tasks) == [8, 1.5]
        assert compiler.run(lambda: kernels.say(7)) == 7
        row = np.zeros(4, np.int32)
        compiler.order_ahead(lambda: (kernels.fill(row, 0), kernels.say(1), kernels.is_odd(1)))
        assert [kernel for kernel, _ in compiler.orders][3:] == [kernels.fill] and not row.any()
        assert compiler.run(lambda: kernels.last_of(row, 2)) == 3
        assert row.tolist() == [0, 0, 2, 3]
        with pytest.raises(ValueError, match="before the start"):
            kernels.last_of(row, -1)
        with pytest.raises(TypingError, match="nothing"):
            compiler.run(lambda: kernels.wrong(1))
        [process] = helpers._workers._idle
    for kernel in (kernels.scaled, kernels.say, kernels.last_of, kernels.fill):
        assert kernel.dispatcher.stats.cache_hits and not kernel.dispatcher.stats.cache_misses
    assert capsys.readouterr().out == "now 4\nnow 0.5\nnow 7\n"
    assert process.returncode is not None


def test_without_helpers_a_kernel_is_compiled_here(kernels, monkeypatch, capsys):
    monkeypatch.setattr(sys, "executable", "no such program")
    with closing(Helpers(1)) as helpers:
        assert ParallelCompiler(helpers).run_all([lambda: kernels.scaled(4)]) == [8]
    assert capsys.readouterr().out == "now 4\n"


def test_kernels_may_call_each_other(kernels):
    assert kernels.is_even(10) and not kernels.is_even(7)
    assert kernels.is_odd(7) and not kernels.is_odd(10)


def test_threads_can_make_the_first_call_together(kernels):
    rows = np.zeros((4, 3), np.int32)
    with ThreadPoolExecutor(len(rows)) as pool:
        list(pool.map(kernels.last_of, rows, [0] * len(rows)))
    assert rows.tolist() == [[0, 1, 2]] * 4
