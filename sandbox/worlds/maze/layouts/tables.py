"""Tables of numbers, as spreadsheets and programs write them, and the grid of 0 and 1."""

import re
from statistics import mode

from sandbox.errors import quoted

from ..grid import FREE, WALL
from ..params import MAX_SIDE
from .ends import Plan, through_openings
from .lines import GOALS, HEAD, Line, find_mark, tiles_of

LEGEND = {"1": WALL, "0": FREE, "S": FREE, "T": FREE}

_SEPARATORS = str.maketrans(dict.fromkeys(",;|\"'[]{}()", " "))
_NEXT_ROW = re.compile(r"[\]}][\s,]*+(?=[\[{])")  # in a list of lists on one line
_NAME = re.compile(r"^[^=]*+=|^[\w.]*array\(")  # maze = np.array(
_ZERO_DECIMALS = re.compile(r"(?<=\d)(?:\.0*+)?(?:e\+00)?(?![\w.])", re.IGNORECASE)
_WORD = re.compile(r"[^\W\dSTGE_]", re.IGNORECASE)
_SHEET_ROW = re.compile(r"""[\s"\d.,;STGEV+]*+""", re.IGNORECASE)
_DELIMITERS = "\t;,"


def is_table(lines: list[Line]) -> bool:
    head = [Line(number, text[:1_000]) for number, text in lines[:HEAD]]
    texts = ["".join(text.split()) for _, text in _cleaned(head)]
    rows = [text for text in texts if not _WORD.search(text)]
    marks = "".join(rows)
    return (
        2 * len(rows) >= len(texts) - 2
        and len(rows) > 1
        and 2 * sum(map(marks.count, "01")) > len(marks)
    )


def rows_of(lines: list[Line]) -> list[Line]:
    """The rows with spaces between their fields, and without the captions above and below."""
    rows = _cleaned(lines)
    numeric = [at for at, (_, text) in enumerate(rows) if not _is_caption(text)]
    return rows[numeric[0] : numeric[-1] + 1] if numeric else rows


def read_zeros_and_ones(rows: list[Line]) -> Plan:
    cells = [Line(number, "".join(text.split()).translate(GOALS)) for number, text in rows]
    size = {str(len(rows) - 1), str(len(cells[-1].text))}
    if len(first := rows[0].text.split(maxsplit=2)) <= 2 and set(first) == size - {"1"}:
        rows, cells = rows[1:], cells[1:]  # many files begin with their size
    for row in rows:
        if " " in row.text and (long := re.search(r"\S{2,}", row.text)):
            raise row.error(f"{quoted(long[0])} is neither 0 nor 1")
    grid = tiles_of(cells, mode(len(row.text) for row in cells), LEGEND)
    start, target = find_mark(cells, "S", "start"), find_mark(cells, "T", "target")
    return through_openings(Plan(grid, start, [target] if target else []))


def _cleaned(lines: list[Line]) -> list[Line]:
    rows = []
    for number, text in _with_blanks_filled(lines):
        text = _NAME.sub("", _NAME.sub("", text).strip())
        for part in _NEXT_ROW.split(_ZERO_DECIMALS.sub("", text), maxsplit=MAX_SIDE):
            if row := part.translate(_SEPARATORS).strip():
                rows.append(Line(number, row.replace("\t", " ")))
    return rows


def _with_blanks_filled(lines: list[Line]) -> list[Line]:
    """A spreadsheet's rows with 0 in each blank cell, and without its margins or row numbers."""
    rows = [line for line in lines if _SHEET_ROW.fullmatch(line.text)]
    delimiter = max(_DELIMITERS, key=lambda each: sum(each in text for _, text in rows))
    sheet = {
        number: [field.strip(' "') for field in text.split(delimiter, maxsplit=2 * MAX_SIDE)]
        for number, text in rows
        if delimiter in text
    }
    used = [[at for at, field in enumerate(fields) if field] for fields in sheet.values()]
    if not any(used):
        return lines
    left, right = min(each[0] for each in used if each), max(each[-1] for each in used if each)
    written = [number for number, each in zip(sheet, used, strict=True) if each]
    # A table from pandas or R begins with the numbers of its rows, and may number its columns.
    top = [field.removeprefix("V") for field in sheet[written[0]][left : right + 1]]
    has_header = _counts_up(top) or _counts_up(top[1:])
    if has_header and written[1:]:
        lines, written = [line for line in lines if line.number != written[0]], written[1:]
    firsts = ["".join(sheet[number][left : left + 1]) for number in written]
    left += _counts_up(firsts) or (has_header and not top[0])
    # An empty row is a free one only where blanks are how this sheet writes its free cells.
    has_blanks = any("" in sheet[number][left : right + 1] for number in written)
    filled = {
        number: " ".join(field or "0" for field in fields[left : right + 1])
        for number, fields in sheet.items()
        if any(fields) or (has_blanks and written[0] < number < written[-1])
    }
    return [Line(number, filled.get(number, text)) for number, text in lines]


def _counts_up(fields: list[str]) -> bool:
    """Whether these are the numbers of rows or columns, which go further than 0 and 1."""
    counting = ([str(first + at) for at in range(len(fields))] for first in (0, 1))
    return len(fields) > 2 and fields in counting


def _is_caption(text: str) -> bool:
    """Whether a line is a caption. A row with one mistyped cell is not, so that it is reported."""
    ink, fields = "".join(text.split()), text.split()
    if fields.count("0") + fields.count("1") > max(1, len(fields) // 3):
        return False
    return bool(re.search(r"[^\W\d_]{3}", text)) or (
        2 * sum(map(str.isdecimal, ink[:100])) < len(ink[:100]) and bool(ink.strip("01STGEstge"))
    )
