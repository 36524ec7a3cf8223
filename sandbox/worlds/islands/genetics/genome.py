"""An Islands genome: body genes, a neutral marker, and rules."""

import re
import struct
from collections.abc import Sequence

import numpy as np

from sandbox.errors import SandboxError, quoted
from sandbox.kit.ecosystem.rules import TARGET_BITS, TERM_SHIFT, RuleForm, Vocabulary, rule_words
from sandbox.kit.genome import Genomes, Word

from ..model.genes import GENE_COUNT, GENES, MARKER_BITS
from ..model.params import IslandsParams
from ..model.records import CREATURE, NONE, Rows, is_switched_on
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

    def setting_lines(self, values: Sequence[int]) -> list[str]:
        """Leave out a later gene at its usual value, so that older genomes keep their text."""
        lines = zip(super().setting_lines(values), self.settings, values, strict=True)
        return [
            line
            for line, each, value in lines
            if value != each.usual or not getattr(each, "switch", "")
        ]


FORM = IslandsForm()


def check_switched_on(genome: bytes, params: IslandsParams) -> None:
    """Refuse a genome that uses a gene or a word of a feature that is off in this run."""
    values, rules = FORM.unpack(genome)
    used = [
        (gene.name, gene.switch)
        for gene, value in zip(GENES, values, strict=False)
        if value != gene.usual
    ]
    for rule in rules:
        for table, code in zip((SENSES, VERBS), rule, strict=True):
            terms = (table[code >> TERM_SHIFT], TARGETS[code & TARGET_BITS])
            used += [(term.text, term.switch) for term in terms]
    for name, switch in used:
        if not is_switched_on(params, switch):
            raise SandboxError(
                f"{quoted(name)} needs the parameter {switch}, which is off in this run"
            )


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
