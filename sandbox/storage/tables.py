"""Numbers and users' text as CSV that pandas, R and a spreadsheet all read as it is."""

import csv
import io
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TextIO

import msgspec
import numpy as np
from numpy.typing import NDArray

from ..kit.genome import MAX_GENOME_TEXT
from ..records.history import MetricRows
from ..util.files import StrPath, replacing
from ..util.text import printable

if TYPE_CHECKING:
    from _csv import Reader

_BOOLEANS = (bool, np.bool_)
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_NUMBERS = msgspec.json.Decoder(list[float])


def cell(value: object) -> object:
    """Prepare a value for CSV. Counts lose their ".0", NaN is empty, and text is no formula.

    True is TRUE, the one spelling that R, pandas and spreadsheets all read as a truth value.
    """
    if isinstance(value, _BOOLEANS):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float):
        whole = value.is_integer() and abs(value) < 2**53
        return "" if math.isnan(value) else int(value) if whole else value
    if isinstance(value, str):
        # The csv module does not quote a lone carriage return, which readers take for a new row.
        text = printable(value).replace("\r\n", "\n").replace("\r", "\n")
        return f"'{text}" if value.lstrip(" \n").startswith(_FORMULA_STARTS) else text
    return value


def text_of(written: str) -> str:
    """The text that `cell` was given, without the quote that it puts before a formula."""
    guarded = written.startswith("'") and written[1:].lstrip(" \n").startswith(_FORMULA_STARTS)
    return written[1:] if guarded else written


def csv_reader(lines: Iterable[str], *, spaced: bool = False) -> "Reader":
    """A reader whose cells can hold any genome. With `spaced`, a space may follow each comma."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_GENOME_TEXT + 1))
    return csv.reader(lines, skipinitialspace=spaced)


def plain_numbers(text: str, header: Sequence[str], first: int) -> NDArray[np.float64] | None:
    """Quickly read the columns from `first` on, of a table that is as `SeriesWriter` wrote it.

    Return None for any other. Such rows are nearly JSON, whose reader is fast and exact.
    """
    CsvWriter(expected := io.StringIO(), header)
    top, _, body = text.partition("\n")
    if f"{top}\n" != expected.getvalue() or not body.endswith("\n"):
        return None
    lines = body[:-1].split("\n")
    leading = lines[0].rsplit(",", len(header) - first)[0] + "," if first else ""
    if not all(line.startswith(leading) for line in lines):
        return None
    rows = [f"{line[len(leading) :]}," for line in lines]
    letters, width = np.frombuffer("".join(rows).encode(), np.uint8), len(header) - first
    ends = np.flatnonzero(letters == ord(","))  # of each cell
    if not np.array_equal(ends[width - 1 :: width] + 1, np.cumsum([*map(len, rows)])):
        return None
    is_empty, kept = np.diff(ends, prepend=-1) == 1, np.ones(len(letters), np.bool_)
    kept[ends[is_empty]] = False
    numbers = np.full(len(ends), math.nan)
    try:
        numbers[~is_empty] = _NUMBERS.decode(b"[%b]" % letters[kept][:-1].tobytes())
    except msgspec.DecodeError:
        return None
    return numbers.reshape(-1, width)


class CsvWriter:
    def __init__(self, file: TextIO, header: Sequence[str] = ()) -> None:
        self._writer = csv.writer(file, lineterminator="\n")
        if header:
            self.add([header])

    def add(self, rows: Iterable[Iterable[object]]) -> None:
        self._writer.writerows(map(cell, row) for row in rows)

    def add_numbers(self, leading: Sequence[object], numbers: NDArray[np.float64]) -> None:
        """Add rows that all begin with the same cells. It writes what `add` would, but sooner."""
        cells, start = numbers.astype(object), [*map(cell, leading)]
        whole = (np.floor(numbers) == numbers) & (np.abs(numbers) < 2**53)
        cells[whole], cells[np.isnan(numbers)] = numbers[whole].astype(np.int64), ""
        self._writer.writerows([start + row for row in cells.tolist()])


@contextmanager
def table(path: StrPath, header: Sequence[str], encoding: str = "utf-8") -> Iterator[CsvWriter]:
    """A CSV file to add rows to. It replaces `path` only when it is complete."""
    with replacing(path) as draft, draft.open("w", encoding=encoding, newline="") as file:
        yield CsvWriter(file, header)


def write_columns(path: StrPath, columns: Mapping[str, NDArray[Any]]) -> None:
    with table(path, list(columns)) as out:
        out.add(zip(*(column.tolist() for column in columns.values()), strict=True))


def write_rows(path: StrPath, rows: Sequence[Mapping[str, object]]) -> None:
    """Write rows that all have the same keys."""
    # Without a byte order mark, Excel would garble a name such as Zoë.
    encoding = "utf-8-sig" if rows and "pupil" in rows[0] else "utf-8"
    with table(path, list(rows[0]) if rows else (), encoding) as out:
        out.add(row.values() for row in rows)


class SeriesWriter:
    """Writes a run's first row, each whose step is a multiple of `every`, and its last."""

    def __init__(
        self, out: CsvWriter, names: Sequence[str], every: int, leading: Sequence[object] = ()
    ) -> None:
        self._out, self._names, self._every, self._leading = out, names, every, leading
        self._written = -1

    def add(self, rows: MetricRows, *, always: bool = False) -> None:
        due = (always | (rows.steps % self._every == 0)) & (rows.steps > self._written)
        if rows := rows.where(due).under(self._names):
            self._out.add_numbers(self._leading, np.column_stack([rows.steps, rows.values]))
            self._written = int(rows.steps[-1])
