"""The genome: as text, rows of R and H; as bytes, the width, the height and each row's bits."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from sandbox.compiler.decorators import kernel
from sandbox.errors import GenomeError, SandboxError, quoted
from sandbox.kit.genome import GenomeForm, Genomes, Word, lines_of

from .params import MAX_SIDE, Puzzle
from .streets import Layout, Squares, to_layout, to_squares

ROAD, HOUSE = "R", "H"
HEADER_BYTES = 2
WRITTEN_AT_ONCE = 2_048  # genomes


@kernel
def genome_size(puzzle: Puzzle) -> int:
    return HEADER_BYTES + puzzle.height * ((puzzle.width + 7) // 8)


@kernel(_nrt=False, forceinline=True)
def pack(layout: Layout, puzzle: Puzzle, genome: NDArray[np.uint8]) -> None:
    """Write a layout's bytes into `genome`. This is `encode`, for the kernels that log births."""
    genome[0], genome[1] = puzzle.width, puzzle.height
    place = HEADER_BYTES
    for x in range(0, puzzle.width, 8):
        for y in range(puzzle.height):
            genome[place + y] = layout[y] >> x & np.uint64(0xFF)
        place += puzzle.height


def encode(roads: Squares) -> bytes:
    height, width = roads.shape
    return bytes([width, height]) + np.packbits(roads, axis=1, bitorder="little").T.tobytes()


def decode(genome: bytes) -> Squares:
    return np.asarray(_decode_all(np.frombuffer(genome, np.uint8)[np.newaxis])[0])


def _decode_all(genomes: NDArray[np.uint8]) -> Squares:
    """Decode a matrix of genomes of one size, each into a layer."""
    width, height = genomes[0, :HEADER_BYTES].tolist()
    strips = genomes[:, HEADER_BYTES:].reshape(len(genomes), -1, height).transpose(0, 2, 1).copy()
    bits = np.unpackbits(strips.ravel(), bitorder="little").reshape(len(genomes), height, -1)
    return bits[:, :, :width].astype(bool)


def read_roads(text: str) -> Squares:
    rows: list[str] = []
    for number, line in lines_of(text):
        row = line.replace(" ", "").upper()
        if stray := row.replace(ROAD, "").replace(HOUSE, ""):
            problem = f"{quoted(stray[0])} is no square; write R for a road or H for a house"
            raise GenomeError(number, problem)
        if rows and len(row) != len(rows[0]):
            problem = f"this row has {len(row)} squares, but the first has {len(rows[0])}"
            raise GenomeError(number, problem)
        if len(row) > MAX_SIDE or len(rows) == MAX_SIDE:
            raise GenomeError(number, f"a town is limited to {MAX_SIDE} × {MAX_SIDE} squares")
        rows.append(row)
    if not rows:
        raise GenomeError(1, "the layout is empty; write rows of R and H")
    return np.array([list(row) for row in rows]) == ROAD


def write_roads(roads: Squares) -> str:
    return _write_all(roads[np.newaxis])[0]


def write_genomes(genomes: Genomes) -> Iterator[str]:
    """Write the genomes of one run, which are all of one size."""
    rows = genomes.genes.reshape(len(genomes), genomes.lengths.max(initial=0))
    for start in range(0, len(rows), WRITTEN_AT_ONCE):
        yield from _write_all(_decode_all(rows[start : start + WRITTEN_AT_ONCE]))


def _write_all(layouts: Squares) -> list[str]:
    count, height, width = layouts.shape
    letters = np.full((count, height, width + 1), ord("\n"), np.uint8)
    letters[:, :, :-1] = layouts * np.uint8(ord(ROAD) - ord(HOUSE)) + np.uint8(ord(HOUSE))
    letters[:, -1, -1] = ord(",")
    return letters.tobytes().decode().split(",")[:-1]


def read_layout(text: str, puzzle: Puzzle) -> Layout:
    """Parse a layout, and check that it has the puzzle's size."""
    roads = read_roads(text)
    height, width = roads.shape
    if (width, height) != (puzzle.width, puzzle.height):
        raise SandboxError(
            f"the layout is {width} × {height}, but this town is {puzzle.width} × {puzzle.height}"
        )
    return to_layout(roads)


def write_layout(layout: Layout, width: int) -> str:
    return write_roads(to_squares(layout, width))


class LayoutForm(GenomeForm):
    words = (
        Word(ROAD, "Square", "A road. It serves houses only if it is connected to the entry."),
        Word(HOUSE, "Square", "A house. It counts if it is next to a connected road."),
    )
    syntax = "A line for each row of the town, with R for a road and H for a house."

    def parse(self, text: str) -> bytes:
        return encode(read_roads(text))

    def text(self, genome: bytes) -> str:
        return write_roads(decode(genome))


FORM = LayoutForm()
