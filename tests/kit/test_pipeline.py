"""Our kernels are compiled by a shorter route than numba's, and must give what numba's would."""

import itertools

import numba
import numpy as np
import pytest

from sandbox.compiler.pipeline import Pipeline

ROW = np.dtype([("id", "i8"), ("genes", "i2", 5), ("alive", "?")], align=True)


def ours(function, **options):
    return numba.njit(pipeline_class=Pipeline, no_cfunc_wrapper=True, **options)(function)


def extremes(a, b):
    return min(a, b), max(a, b), min(b, 3, a), max(a, 0, b), min((a, a)), int(a > b), int(b)


@pytest.mark.parametrize(
    "firsts, seconds",
    [
        ([np.nan, -0.0, 0.0, 7.5], [-2.75, 0.0, 9.0]),
        (np.array([0, 200], np.uint8), np.array([-5, 300], np.int16)),
        (np.array([0.1, 4], np.float32), [2**40, -1]),
    ],
)
def test_min_max_and_int_give_numba_s_values_and_types(firsts, seconds):
    short, usual = ours(extremes), numba.njit(extremes)
    for pair in itertools.product(firsts, seconds):
        assert repr(short(*pair)) == repr(usual(*pair))
    assert short.nopython_signatures == usual.nopython_signatures


def test_a_record_is_copied_whole_and_alone():
    def copy(rows, to, source):
        rows[to] = rows[source]

    rows = np.zeros(4, ROW)
    rows["id"], rows["genes"], rows["alive"] = range(4), np.arange(20).reshape(4, 5), [0, 0, 0, 1]
    expected, copy = rows[[0, 3, 2, 3]], ours(copy, _nrt=False)
    copy(rows, 1, 3)
    copy(rows, 2, 2)
    assert (rows == expected).all()


def test_a_callee_can_print_raise_and_use_a_comprehension(capsys):
    def total(count):
        if count < 0:
            raise ValueError("too few")
        print("adding", count)
        return np.array([each * count for each in range(count)]).sum()

    callee = ours(total, no_cpython_wrapper=True)
    caller = ours(lambda count: callee(count) + 1)
    assert caller(3) == 10
    assert capsys.readouterr().out == "adding 3\n"
    with pytest.raises(ValueError, match="too few"):
        caller(-1)
