"""Genomes are bytes inside the program, and text for users."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..errors import SandboxError
from ..util.text import tidy

MAX_GENOME_TEXT = 2_000_000


@dataclass(frozen=True)
class Word:
    """A word of a genome's language, for completion and help."""

    text: str
    group: str
    meaning: str


class GenomeForm(ABC):
    """Converts a world's genomes to text and back. `parse(text(genome))` must equal `genome`."""

    words: tuple[Word, ...] = ()
    syntax: str = ""  # a sentence on how to write one
    body_bytes: int = 0  # the leading bytes that are not part of the genotype

    @abstractmethod
    def parse(self, text: str) -> bytes:
        """Read a genome, or raise GenomeError."""

    @abstractmethod
    def text(self, genome: bytes) -> str: ...

    def parts(self, genome: bytes) -> list[str]:
        """The units that a diff compares, a line each."""
        return self.text(genome).splitlines()

    def genotype(self, genome: bytes) -> bytes:
        """Return the part of a genome by which the Muller plot tells genotypes apart."""
        return genome[self.body_bytes :]

    def label(self, genome: bytes) -> str:
        """A word or two for the kind of individual, such as its species; "" if all are alike."""
        return ""

    def numeric_genes(self, genomes: "Genomes") -> dict[str, NDArray[np.int64]]:
        """Return a column for each gene that is a number."""
        return {}

    def bearer_test(self, rule: str) -> Callable[[bytes], bool]:
        """A test of whether a genome carries `rule`: by default, a piece of one of its parts.

        Letter case counts only if it does in the genome, as it does in `Aa`.
        """
        piece = tidy(rule)
        if not piece:
            raise SandboxError("the rule is empty")

        def bears(genome: bytes) -> bool:
            alike = [part for part in self.parts(genome) if piece.lower() in part.lower()]
            is_exact = any(piece in part for part in alike)
            return is_exact or (bool(alike) and self._ignores_case(genome))

        return bears

    def _ignores_case(self, genome: bytes) -> bool:
        try:
            return self.parse(self.text(genome).upper()) == self.parse(self.text(genome).lower())
        except SandboxError:
            return False


def lines_of(text: str, *, keep_case: bool = False) -> Iterator[tuple[int, str]]:
    """Number the lines that are not blank, and give each with single spaces and no comment.

    They are put in lower case, unless `keep_case` is set.
    """
    if len(text) > MAX_GENOME_TEXT:
        raise SandboxError(f"a genome's text is limited to {MAX_GENOME_TEXT:,} characters")
    for number, line in enumerate(text.removeprefix("\ufeff").splitlines(), start=1):
        if words := tidy(line.partition("#")[0]):
            yield number, words if keep_case else words.lower()


@dataclass(frozen=True)
class Genomes:
    """Many genomes, end to end in one array."""

    genes: NDArray[np.uint8]
    lengths: NDArray[np.int64]

    @classmethod
    def of(cls, genomes: Iterable[bytes] = ()) -> Self:
        genomes = list(genomes)
        genes = np.frombuffer(b"".join(genomes), np.uint8).copy()
        return cls(genes, np.array([len(genome) for genome in genomes], np.int64))

    @classmethod
    def from_rows(cls, rows: NDArray[np.uint8], lengths: NDArray[np.integer] | None = None) -> Self:
        """A copy of each row of a matrix: whole, or up to its length."""
        if lengths is None:
            return cls(rows.flatten(), np.full(len(rows), rows.shape[1], np.int64))
        return cls(rows[np.arange(rows.shape[1]) < lengths[:, None]], lengths.astype(np.int64))

    @cached_property
    def starts(self) -> NDArray[np.int64]:
        return np.cumsum(self.lengths) - self.lengths

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, index: int) -> bytes:
        start = self.starts[index]
        return self.genes[start : start + self.lengths[index]].tobytes()

    def __iter__(self) -> Iterator[bytes]:
        genes = self.genes.tobytes()
        for start, length in zip(self.starts.tolist(), self.lengths.tolist(), strict=True):
            yield genes[start : start + length]

    def select(self, chosen: NDArray[np.bool_]) -> "Genomes":
        return Genomes(self.genes[np.repeat(chosen, self.lengths)], self.lengths[chosen])
