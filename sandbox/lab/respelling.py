"""Respell the truth values in a sweep's files from version 0.2, before runs are added to it.

That version wrote `True` and `False`. Beside `TRUE` and `FALSE`, R would take them for other
values, and split each setting in two.
"""

import csv
import gzip
import io
import zlib
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from ..storage.tables import csv_reader, text_of
from ..util.files import attempting, write
from .folder import POPULATIONS, SERIES, Folder
from .populations import COMPRESSION

_RESPELLED = {"True": "TRUE", "False": "FALSE"}


def respell_booleans(folder: Folder) -> None:
    """Rewrite each series and population that has the old spelling. Nothing else changes."""
    varied = {name for name, values in folder.design.vary.items() if bool in map(type, values)}
    own = {name for name, kind in folder.description.population_types.items() if kind == "bool"}
    for pattern, names in (
        (f"{SERIES}/setting-*-seed-*.csv", varied),
        (f"{POPULATIONS}/setting-*-seed-*.csv.gz", varied | own),
    ):
        for path in folder.path.glob(pattern) if names else ():
            # A damaged file is named when its numbers are wanted, and need not stop the sweep.
            damage = suppress(ValueError, EOFError, csv.Error, zlib.error, gzip.BadGzipFile)
            with attempting("read", path), damage:
                _respell(path, names)


def _respell(path: Path, names: Collection[str]) -> None:
    is_zipped = path.suffix == ".gz"
    with (gzip.open if is_zipped else open)(path, "rt", encoding="utf-8-sig", newline="") as file:
        reader = csv_reader(file)
        header, first = next(reader, []), next(reader, [])
        places = {at for at, name in enumerate(header) if text_of(name) in names}
        if not any(cell in _RESPELLED for at, cell in enumerate(first) if at in places):
            return
        rows = [
            [_RESPELLED.get(cell, cell) if at in places else cell for at, cell in enumerate(row)]
            for row in (first, *reader)
        ]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    content = text.getvalue().encode()
    write(path, gzip.compress(content, COMPRESSION, mtime=0) if is_zipped else content)
