"""The genome of a Wave, as text: `x y angle spread`. Without a spread it is a single Orbiter."""

import math
import re
import struct
from collections.abc import Iterable

from sandbox.errors import GenomeError, quoted
from sandbox.kit.genome import GenomeForm, lines_of

from .system import HEIGHT, WIDTH

GENES = ("x", "y", "angle", "spread")
X, Y, ANGLE, SPREAD = range(len(GENES))
MIN_SPREAD = 1e-16  # the least that breeding gives; smaller than the gap between adjacent floats
MAX_SPREAD = 10.0

_PACKED = struct.Struct(f"={len(GENES)}d")
_RANGES = {"x": WIDTH, "y": HEIGHT, "spread": MAX_SPREAD}
_EXPECTED = "expected x y angle, and for a Wave its spread"


def read_genes(text: str) -> tuple[float, ...]:
    words = [(number, word) for number, line in lines_of(text) for word in _words(line)]
    if len(words) > len(GENES):
        number, word = words[len(GENES)]
        raise GenomeError(number, f"{_EXPECTED}; {quoted(word)} is one too many")
    genes = [_gene(name, *word) for name, word in zip(GENES, words, strict=False)]
    if len(genes) < SPREAD:
        raise GenomeError(
            words[-1][0] if words else 1, f"{_EXPECTED}; {GENES[len(genes)]} is missing"
        )
    return (*genes, 0.0)[: len(GENES)]


def write_genes(genes: Iterable[float]) -> str:
    """Write genes as text, with every digit, since a long flight depends on the last of them."""
    *launch, spread = map(float, genes)
    return " ".join(map(repr, [*launch, spread] if spread else launch))


def _words(line: str) -> list[str]:
    """Split a line. A comma between digits is kept, unless commas are the only separator."""
    words = [word.strip(",") for word in re.split("[ ;]", line) if word.strip(",")]
    return words[0].split(",") if len(words) == 1 and words[0].count(",") > 1 else words


def _gene(name: str, line: int, word: str) -> float:
    try:
        value = float(word.replace("−", "-"))
    except ValueError:
        hint = "; write decimals with a point" if "," in word else ""
        raise GenomeError(line, f"{name} must be a number, not {quoted(word)}{hint}") from None
    if not math.isfinite(value):
        raise GenomeError(line, f"{name} must be a finite number, not {quoted(word)}")
    if name in _RANGES and not 0 <= value <= _RANGES[name]:
        raise GenomeError(line, f"{name} must be from 0 to {_RANGES[name]:g}, not {quoted(word)}")
    return value + 0.0  # makes −0 plain 0


class WaveForm(GenomeForm):
    syntax = (
        "Four numbers: x, y, angle and spread, the last two in radians. "
        "Leave out the spread for a single Orbiter."
    )

    def parse(self, text: str) -> bytes:
        return _PACKED.pack(*read_genes(text))

    def text(self, genome: bytes) -> str:
        return write_genes(_PACKED.unpack(genome))

    def parts(self, genome: bytes) -> list[str]:
        genes = zip(GENES, _PACKED.unpack(genome), strict=True)
        return [f"{name} {value!r}" for name, value in genes]


FORM = WaveForm()
