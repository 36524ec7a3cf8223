"""The quick ways to write and read tables of numbers agree with the general ones."""

import io
import math

import numpy as np
import pytest

from sandbox.storage.tables import CsvWriter, plain_numbers

HEADER, LEADING = ["name", "step", "a", "b", "c"], ['=Zoë, "the first"']
NUMBERS = np.array(
    [
        [0, math.nan, math.nan, math.nan],
        [1, -0.0, 0.1 + 0.2, 5e-324],
        [2**53 - 1, 2.0**53, -1.7976931348623157e308, math.nan],
    ]
)


def written(numbers=NUMBERS):
    CsvWriter(text := io.StringIO(), HEADER).add_numbers(LEADING, numbers)
    return text.getvalue()


def test_numbers_are_written_as_single_cells_are_and_read_back_exactly():
    random = np.random.default_rng(1)
    numbers = np.vstack(
        [NUMBERS, random.normal(size=(99, 4)) * 10.0 ** random.integers(-30, 30, (99, 4))]
    )
    CsvWriter(text := io.StringIO(), HEADER).add([*LEADING, *row] for row in numbers.tolist())
    assert written(numbers) == text.getvalue()
    np.testing.assert_array_equal(plain_numbers(text.getvalue(), HEADER, 1), numbers)


@pytest.mark.parametrize(
    ("old", "new"),
    [("5e-324", "NA"), ("5e-324", "1,2"), (",5e-324", ""), (",1,0,", ",1,x,"), ("name", "Name")],
)
def test_an_edited_table_is_left_to_the_careful_reader(old, new):
    assert old in written()
    assert plain_numbers(written().replace(old, new), HEADER, 1) is None
