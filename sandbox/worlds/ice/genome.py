"""The genome: a list of boxes to place on the board, written as three lines."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from sandbox.errors import GenomeError, quoted
from sandbox.kit.genome import GenomeForm, Word, lines_of

SIZE = 10  # the board's columns, and its rows
MAX_GENES = 400
KINDS = "SALR"
SPLIT, ADD, LEFT, RIGHT = range(len(KINDS))

# Kernels hold a gene in 16 bits: column, row and kind, four bits each from the lowest.
PACKED_GENE = np.dtype(np.uint16)
COLUMN, ROW, KIND = range(3)
FIELDS = ("column", "row", "kind")
FIELD_BITS = 4
FIELD_MASK = (1 << FIELD_BITS) - 1

_DIGITS = "0123456789"
_SEPARATORS = re.compile(r"[ ,;]")


class Gene(NamedTuple):
    column: int
    row: int
    kind: int

    @property
    def cell(self) -> tuple[int, int]:
        return self.column, self.row

    @property
    def letters(self) -> tuple[str, str, str]:
        """The gene's character in each of the genome's three lines."""
        return str(self.column), str(self.row), KINDS[self.kind]

    def __str__(self) -> str:
        return f"{KINDS[self.kind]} at column {self.column}, row {self.row}"


Genes = tuple[Gene, ...]


def pack(genes: Iterable[Gene]) -> bytes:
    packed = [column | row << FIELD_BITS | kind << 2 * FIELD_BITS for column, row, kind in genes]
    return np.array(packed, PACKED_GENE).tobytes()


def unpack(genome: bytes) -> Genes:
    return tuple(
        Gene(gene & FIELD_MASK, gene >> FIELD_BITS & FIELD_MASK, gene >> 2 * FIELD_BITS)
        for gene in np.frombuffer(genome, PACKED_GENE).tolist()
    )


def without(genes: Genes, index: int) -> Genes:
    return genes[:index] + genes[index + 1 :]


def placed(genes: Genes) -> dict[tuple[int, int], int]:
    """For each cell that has a box, the index of the gene that put it there: the last one."""
    return {gene.cell: index for index, gene in enumerate(genes)}


class BoardForm(GenomeForm):
    syntax = (
        "Three lines of equal length, with a character for each gene: its column (0 to 9), "
        "its row (0 to 9) and its kind of box."
    )
    words = (
        Word("S", "Boxes", "Split: one ball becomes two of the same value."),
        Word("A", "Boxes", "Add: the ball gains a point and goes on."),
        Word("L", "Boxes", "Left: a falling ball turns to its own left, the screen's right."),
        Word("R", "Boxes", "Right: a falling ball turns to its own right, the screen's left."),
    )

    def parse(self, text: str) -> bytes:
        lines = [(number, _SEPARATORS.sub("", line)) for number, line in lines_of(text)]
        lines = [(number, line) for number, line in lines if line]
        if not lines:
            return b""
        _check_shape(lines)
        columns = _read(*lines[COLUMN], "column", _DIGITS)
        rows = _read(*lines[ROW], "row", _DIGITS)
        kinds = _read(*lines[KIND], "box", KINDS)
        return pack(map(Gene, columns, rows, kinds))

    def text(self, genome: bytes) -> str:
        letters = [gene.letters for gene in unpack(genome)]
        return "\n".join("".join(each[field] for each in letters) for field in (COLUMN, ROW, KIND))

    def parts(self, genome: bytes) -> list[str]:
        return [str(gene) for gene in unpack(genome)]


def _check_shape(lines: list[tuple[int, str]]) -> None:
    if len(lines) != len(FIELDS):
        number, _ = lines[: len(FIELDS) + 1][-1]
        raise GenomeError(
            number, f"a genome has three lines (columns, rows, kinds), not {len(lines)}"
        )
    first, columns = lines[COLUMN]
    if len(columns) > MAX_GENES:
        raise GenomeError(first, f"a genome is limited to {MAX_GENES} genes, not {len(columns):,}")
    for number, line in lines:
        if len(line) != len(columns):
            lengths = ", ".join(
                f"{field}s {len(each)}" for field, (_, each) in zip(FIELDS, lines, strict=True)
            )
            raise GenomeError(number, f"the three lines are of unequal length ({lengths})")


def _read(number: int, line: str, what: str, alphabet: str) -> list[int]:
    values = [alphabet.lower().find(letter) for letter in line]
    if -1 in values:
        index = values.index(-1)
        allowed = "a digit from 0 to 9" if alphabet == _DIGITS else "S, A, L or R"
        letter = quoted(line[index].upper())
        raise GenomeError(number, f"unknown {what} {letter} in gene {index + 1}; use {allowed}")
    return values


FORM = BoardForm()


def text_of(genes: Genes) -> str:
    return FORM.text(pack(genes))


def genes_of(text: str) -> Genes:
    return unpack(FORM.parse(text))
