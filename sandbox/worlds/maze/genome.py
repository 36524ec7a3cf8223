"""The genome: as text, a string of N, E, S and W; as bytes, one index into DIRECTIONS per step."""

import re
from collections.abc import Callable

from sandbox.errors import GenomeError, quoted
from sandbox.kit.genome import GenomeForm, Word, lines_of

from .grid import DIRECTIONS
from .params import MAX_GENE_SIZE

STEPS_PER_PART = 10

_WAYS = bytes(range(len(DIRECTIONS)))
_TO_WAYS = bytes.maketrans(DIRECTIONS.lower().encode(), _WAYS)
_TO_LETTERS = bytes.maketrans(_WAYS, DIRECTIONS.encode())


class WalkForm(GenomeForm):
    words = (
        Word("N", "Step", "Try a step north, which is up."),
        Word("E", "Step", "Try a step east, which is right."),
        Word("S", "Step", "Try a step south, which is down."),
        Word("W", "Step", "Try a step west, which is left."),
    )
    syntax = "A string of N, E, S and W. Each is tried in turn, and a step into a wall is skipped."

    def parse(self, text: str) -> bytes:
        genome = bytearray()
        for number, line in lines_of(text):
            if stray := re.search("[^nesw ]", line):
                raise GenomeError(number, f"{quoted(stray[0])} is no step; write N, E, S or W")
            genome += line.encode().translate(_TO_WAYS, delete=b" ")
            if len(genome) > MAX_GENE_SIZE:
                raise GenomeError(number, f"a genome is limited to {MAX_GENE_SIZE:,} steps")
        if not genome:
            raise GenomeError(1, "the genome is empty; write a string of N, E, S and W")
        return bytes(genome)

    def text(self, genome: bytes) -> str:
        return genome.translate(_TO_LETTERS).decode()

    def parts(self, genome: bytes) -> list[str]:
        text = self.text(genome)
        return [text[at : at + STEPS_PER_PART] for at in range(0, len(text), STEPS_PER_PART)]

    def bearer_test(self, rule: str) -> Callable[[bytes], bool]:
        """Return a test of whether a genome contains a sequence of steps, anywhere in it."""
        steps = self.parse(rule)
        return lambda genome: steps in genome


FORM = WalkForm()
