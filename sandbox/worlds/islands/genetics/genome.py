"""An Islands genome: eight body genes, a neutral marker, and rules."""

import re
import struct
from collections.abc import Sequence

import numpy as np

from sandbox.errors import SandboxError, quoted
from sandbox.kit.ecosystem.rules import RuleForm, Vocabulary, rule_words
from sandbox.kit.genome import Genomes, Word

from ..model.genes import GENE_COUNT, GENES, MARKER_BITS
from ..model.records import CREATURE, NONE, Rows
from ..model.words import MAX_RULES, SENSES, TARGETS, VERBS


class _Marker:
    """Bits with no effect on the body. They drift, and so tell how long two lines were apart."""

    name, usual = "marker", 0

    def read(self, text: str) -> int:
        if not re.fullmatch(f"[0-9a-f]{{1,{MARKER_BITS // 4}}}", text):
            digits = f"up to {MARKER_BITS // 4} of the digits 0 to 9 and a to f"
            raise SandboxError(f"marker must be {digits}, not {quoted(text)}")
        return int(text, 16)

    def show(self, value: int) -> str:
        return f"{value:0{MARKER_BITS // 4}x}"


class IslandsForm(RuleForm):
    syntax = (
        "Genes such as 'size: 120', then one rule a line: 'see bigger -> flee bigger'. "
        "Each turn the first rule whose condition holds and whose action can be done is done."
    )
    vocabulary = Vocabulary(*([term.text for term in each] for each in (SENSES, VERBS, TARGETS)))
    settings = (*GENES, _Marker())
    head = struct.Struct(f"<{GENE_COUNT}hQ")
    body_bytes = head.size
    max_rules = MAX_RULES
    words = (
        *rule_words(SENSES, VERBS, TARGETS),
        *(
            Word(
                f"{each.name}:",
                "Body",
                f"{each.meaning} From {each.low} to {each.high}; left out, it is {each.usual}.",
            )
            for each in GENES
        ),
        Word("marker:", "Body", "16 hexadecimal digits that count only towards genetic distance."),
    )


FORM = IslandsForm()

_PACKED = np.dtype(
    [("genes", "<i2", GENE_COUNT), ("marker", "<i8"), ("rules", "<i2", 2 * MAX_RULES)]
)
_RULE_BYTES = 4


def genomes_of(creatures: Rows) -> Genomes:
    packed = np.empty(len(creatures), _PACKED)
    for name in ("genes", "marker", "rules"):
        packed[name] = creatures[name]
    lengths = FORM.head.size + _RULE_BYTES * creatures["rule_count"].astype(np.int64)
    return Genomes.from_rows(packed.view(np.uint8).reshape(-1, _PACKED.itemsize), lengths)


def creatures_with(genomes: Sequence[bytes]) -> Rows:
    """New rows that hold these genomes and nothing else."""
    padded = b"".join(genome.ljust(_PACKED.itemsize, b"\0") for genome in genomes)
    packed, creatures = np.frombuffer(padded, _PACKED), np.zeros(len(genomes), CREATURE)
    for name in ("genes", "marker", "rules"):
        creatures[name] = packed[name]
    creatures["rule_count"] = [(len(genome) - FORM.head.size) // _RULE_BYTES for genome in genomes]
    creatures["firing"] = NONE
    return creatures
