"""A ready-made genome: a kind, and any number of named genes from 0 to 255."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..errors import GenomeError, SandboxError, quoted, unknown
from ..util.numerals import read_number
from .genome import GenomeForm, Genomes, Word, lines_of

_KIND = "kind"
_MOST = 255


class SimpleGenome(GenomeForm):
    """The first byte is an index in `kinds`, and then each gene has a byte.

    As text, it is `kind: sheep` and then a line for each gene, such as `speed: 120`.
    """

    def __init__(self, kinds: Sequence[str] = ("individual",), genes: Sequence[str] = ()) -> None:
        self.kinds = tuple(kind.lower() for kind in kinds)
        self.genes = tuple(gene.lower() for gene in genes)
        if not 1 <= len(self.kinds) <= _MOST + 1 or _KIND in self.genes:
            raise ValueError(f"give from 1 to {_MOST + 1} kinds, and call no gene {_KIND!r}")
        self.words = (
            *(Word(kind, "Kinds", "A kind of individual.") for kind in self.kinds),
            *(Word(gene, "Genes", f"A whole number from 0 to {_MOST}.") for gene in self.genes),
        )
        self.syntax = f"Write `{_KIND}: {self.kinds[0]}`" + (
            f", then a line for each gene, such as `{self.genes[0]}: 120`." if genes else "."
        )

    def parse(self, text: str) -> bytes:
        names, found = (_KIND, *self.genes), dict[str, int]()
        for number, line in lines_of(text):
            name, colon, value = (part.strip() for part in line.partition(":"))
            if not colon:
                raise GenomeError(number, f"expected NAME: VALUE, not {quoted(line)}")
            if name not in names:
                raise GenomeError(number, unknown("gene", name, names))
            if name in found:
                raise GenomeError(number, f"{name} is given twice")
            found[name] = self._byte(number, name, value)
        if len(self.kinds) == 1 and found:
            found.setdefault(_KIND, 0)
        if missing := [name for name in names if name not in found]:
            raise SandboxError(f"the genome has no line for {', '.join(missing)}")
        return bytes(found[name] for name in names)

    def text(self, genome: bytes) -> str:
        genes = (f"{name}: {value}" for name, value in zip(self.genes, genome[1:], strict=True))
        return "\n".join([f"{_KIND}: {self.label(genome)}", *genes])

    def numeric_genes(self, genomes: Genomes) -> dict[str, NDArray[np.int64]]:
        values = genomes.genes.reshape(-1, 1 + len(self.genes))
        return {name: values[:, at].astype(np.int64) for at, name in enumerate(self.genes, 1)}

    def label(self, genome: bytes) -> str:
        return self.kinds[genome[0]]

    def _byte(self, line: int, name: str, value: str) -> int:
        if name == _KIND:
            if value not in self.kinds:
                raise GenomeError(line, unknown(_KIND, value, self.kinds))
            return self.kinds.index(value)
        number = read_number(value, True)
        if number is None or not 0 <= number <= _MOST or number != int(number):
            problem = f"{name} must be a whole number from 0 to {_MOST}, not {quoted(value)}"
            raise GenomeError(line, problem)
        return int(number)
