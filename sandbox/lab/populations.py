"""Write and read a run's last population as gzipped CSV, which pandas and R can open."""

import csv
import gzip
import io
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import SandboxError, blaming, quoted
from ..storage.tables import CsvWriter, csv_reader, text_of
from ..util.files import attempting

Columns = dict[str, NDArray[Any]]

COMPRESSION = 6  # gzip's own default; Python's 9 is several times slower
_TYPES = {"b": "bool", "i": "int", "u": "int", "f": "float"}


def renamed(table: Columns, leading: Sequence[str]) -> Columns:
    """Add `_individual` to each column's name that clashes with one of the `leading` columns."""
    return {f"{name}_individual" if name in leading else name: table[name] for name in table}


def types_of(table: Columns) -> dict[str, str]:
    """Name each column's type. CSV has none, and a genome or a name can look like a number."""
    return {name: _TYPES.get(column.dtype.kind, "text") for name, column in table.items()}


def packed(leading: Mapping[str, object], table: Columns) -> bytes:
    """Return a table as gzipped CSV.

    Each row starts with the cells that identify its run. The same table gives the same bytes.
    """
    buffer, first = io.BytesIO(), tuple(leading.values())
    with (
        gzip.GzipFile(fileobj=buffer, mode="wb", compresslevel=COMPRESSION, mtime=0) as zipped,
        io.TextIOWrapper(zipped, "utf-8", newline="") as file,
    ):
        rows = zip(*(column.tolist() for column in table.values()), strict=True)
        CsvWriter(file, [*leading, *table]).add(first + row for row in rows)
    return buffer.getvalue()


def read_population(path: Path, leading: Sequence[str], types: Mapping[str, str]) -> Columns:
    """Read a population's file, without the columns that identify the run."""
    with attempting("read", path), blaming(path):
        try:
            with gzip.open(path, "rt", encoding="utf-8-sig", newline="") as file:
                header, *rows = [cells for cells in csv_reader(file) if cells]
            if header[: len(leading)] != list(leading) or "id" not in header:
                raise ValueError("its columns are not those that the sweep wrote")
            columns = zip(header, *rows, strict=True)
            return {
                text_of(name): _column(cells, types.get(text_of(name), "text"))
                for name, *cells in list(columns)[len(leading) :]
            }
        except (ValueError, OverflowError, EOFError, csv.Error, zlib.error, gzip.BadGzipFile) as e:
            raise SandboxError(
                f"it is damaged ({quoted(e)}). Delete it, and repeat the sweep to make it again"
            ) from None


def stacked(tables: Sequence[Columns]) -> Columns:
    """Join tables one under another. A column that a table lacks is filled with blanks."""
    filled = [table for table in tables if len(table["id"])] or tables[:1]
    samples = {name: column for table in filled for name, column in table.items()}
    names = sorted(samples, key=lambda name: name == "genome")
    return {
        name: np.concatenate(
            [
                table[name] if name in table else _blank(samples[name], len(table["id"]))
                for table in filled
            ]
        )
        for name in names
    }


def _blank(like: NDArray[Any], length: int) -> NDArray[Any]:
    kind = _TYPES.get(like.dtype.kind, "text")
    return _column(["FALSE" if kind == "bool" else ""] * length, kind.replace("int", "float"))


def _column(cells: list[str], kind: str) -> NDArray[Any]:
    if kind == "bool":
        return np.array([["FALSE", "TRUE"].index(cell.upper()) for cell in cells], bool)
    if kind == "int":
        return np.array([int(cell) for cell in cells], np.int64)
    if kind == "float":
        return np.array([float(cell or "nan") for cell in cells])
    texts = {cell: text_of(cell) for cell in set(cells)}  # clones share one string
    return np.array([texts[cell] for cell in cells], object)
