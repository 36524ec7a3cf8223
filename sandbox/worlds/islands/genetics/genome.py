"""An Islands genome, as text and as bytes: body genes, a marker, perhaps chromosomes, and rules.

The bytes begin with what the creature shows. A genome that states chromosomes has them next, after
a tag that no rule could be, and the rules come last.
"""

import struct
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from sandbox.errors import GenomeError, SandboxError
from sandbox.kit.ecosystem.rules import Rule, RuleForm, RuleGenome, Vocabulary, rule_words
from sandbox.kit.genome import Word, lines_of
from sandbox.util.text import tidy

from ..model.genes import GENE_COUNT, GENE_NAMES, GENES, MARKER_BITS
from ..model.loci import LOCI, NAMED_LOCI
from ..model.records import CREATURE, HAPLOTYPE, Rows
from ..model.words import MAX_RULES, SENSES, TARGETS, VERBS
from .allele_text import Stated, lines_of_pair, pair_of, read_hex, read_line
from .expression import express_all

CHROMOSOME_TAG = b"\xff" * 4
PAIR_BYTES = 2 * HAPLOTYPE.itemsize
_SINGLE = {*GENE_NAMES, "marker"}  # what a genome with no chromosomes can state
_SAVED_LENGTH = 4_096  # characters, which nearly every genome in a save is within
_WORDS = (
    *(
        Word(
            f"{each.name}:",
            "Body",
            f"{each.meaning} From {each.low} to {each.high}; left out, it is {each.usual}.",
        )
        for each in GENES
    ),
    Word("marker:", "Body", "16 hexadecimal digits that count only towards genetic distance."),
    *(
        Word(
            f"{each.name}:",
            "Chromosomes",
            f"Another locus of {each.gene}. Left out, it has the alleles of {each.gene}.",
        )
        for each in LOCI
        if each.gene not in ("", each.name)
    ),
    *(
        Word(
            f"{each.name}:",
            "Chromosomes",
            f"{each.meaning} Left out, it is {each.letters[each.usual]}.",
        )
        for each in NAMED_LOCI
    ),
    Word(
        "sex:",
        "Chromosomes",
        "X/X for a female, or X/Y for a male. Left out, copies are female and male in turn.",
    ),
    Word(
        "defects:",
        "Chromosomes",
        "The numbers of the recessive defects on each copy, as in 12 130/none.",
    ),
    Word(
        "dna:",
        "Chromosomes",
        "Neutral DNA, in hexadecimal. It has no effect, and so it records descent.",
    ),
)


class _Marker:
    """Bits with no effect on the body. They drift, and count towards genetic distance."""

    name, usual = "marker", 0

    def read(self, text: str) -> int:
        return read_hex(self.name, MARKER_BITS, text)

    def show(self, value: int) -> str:
        return f"{value:0{MARKER_BITS // 4}x}"


class IslandsForm(RuleForm):
    syntax = (
        "Genes such as 'size: 120', or 'size: 120/100' for the mother's allele and the father's. "
        "Then one rule a line: 'see bigger -> flee bigger'. "
        "Each turn the first rule whose condition holds and whose action can be done is done."
    )
    vocabulary = Vocabulary(*([term.text for term in each] for each in (SENSES, VERBS, TARGETS)))
    settings = (*GENES, _Marker())
    head = struct.Struct(f"<{GENE_COUNT}hQ")
    max_rules = MAX_RULES
    words = (*rule_words(SENSES, VERBS, TARGETS), *_WORDS)

    def pack(self, genome: RuleGenome) -> bytes:
        plain, between = (
            super().pack(genome),
            genome.chromosomes and CHROMOSOME_TAG + genome.chromosomes,
        )
        return plain[: self.head.size] + between + plain[self.head.size :]

    def unpack(self, genome: bytes) -> RuleGenome:
        rules = self.genotype(genome)
        chromosomes = genome[self.head.size + len(CHROMOSOME_TAG) : -len(rules)]
        return super().unpack(genome[: self.head.size] + rules)._replace(chromosomes=chromosomes)

    def genotype(self, genome: bytes) -> bytes:
        """Return the bytes of the rules alone."""
        has_chromosomes = genome.startswith(CHROMOSOME_TAG, self.head.size)
        return genome[self.head.size + has_chromosomes * (len(CHROMOSOME_TAG) + PAIR_BYTES) :]

    def read(self, text: str) -> RuleGenome:
        stated, rules = _read_quickly(text) or (stated_in(text), self.read_rules(text))
        if stated.keys() <= _SINGLE and all(len(values) == 1 for _, values in stated.values()):
            given = (
                stated[each.name][1][0] if each.name in stated else each.usual
                for each in self.settings
            )
            return RuleGenome(tuple(given), rules)
        return with_pair(RuleGenome((), rules), pair_of(stated))

    def text(self, genome: bytes) -> str:
        return "\n".join(self._lines(genome, with_dna=True))

    def parts(self, genome: bytes) -> list[str]:
        """Leave out neutral DNA and defects, in which nearly every two creatures differ."""
        return self._lines(genome, with_dna=False)

    def setting_lines(self, values: Sequence[int]) -> list[str]:
        """Leave out a later gene at its usual value, so that older genomes keep their text."""
        lines = zip(super().setting_lines(values), self.settings, values, strict=True)
        return [
            line
            for line, each, value in lines
            if value != each.usual or not getattr(each, "switch", "")
        ]

    def bearer_test(self, rule: str) -> Callable[[bytes], bool]:
        """Also test for two alleles of a locus, in either order, as in `morph: D/d`."""
        if ":" not in rule or len(stated := stated_in(rule)) != 1:
            return super().bearer_test(rule)
        [(name, (_, values))] = stated.items()
        if name in _SINGLE and len(values) == 1:
            return super().bearer_test(rule)
        if name not in (loci := [locus.name for locus in LOCI]) and name != "sex":
            raise SandboxError(f"a group cannot be picked by its {name}")

        def bears(genome: bytes) -> bool:
            pair = pair_in(self.unpack(genome))
            own = pair["sex"] if name == "sex" else pair["alleles"][:, loci.index(name)]
            return {each for each in own.tolist() if each >= 0} == set(values)

        return bears

    def _lines(self, genome: bytes, with_dna: bool) -> list[str]:
        unpacked = self.unpack(genome)
        if unpacked.chromosomes:
            settings = lines_of_pair(pair_in(unpacked), with_dna=with_dna)
        else:
            settings = self.setting_lines(unpacked.values)
        return [*settings, *map(self.vocabulary.text, unpacked.rules)]


FORM = IslandsForm()


def stated_in(text: str) -> Stated:
    """Read the lines of a genome that are no rules."""
    stated: dict[str, tuple[int, tuple[int, ...]]] = {}
    for number, line in lines_of(text, keep_case=True):
        if ":" in line:
            try:
                name, values = read_line(line)
            except SandboxError as error:
                raise GenomeError(number, str(error)) from None
            if stated.setdefault(name, (number, values))[1] != values:
                raise GenomeError(number, f"{name} is given twice")
    return stated


def _read_quickly(text: str) -> tuple[Stated, tuple[Rule, ...]] | None:
    """Read a genome that is written as a save writes it, or else return None.

    This is most of the work of opening a save or a stored moment.
    """
    if len(text) > _SAVED_LENGTH:
        return None
    stated, rules = {}, []
    for at, line in enumerate(map(_read_plain_line, text.split("\n")), 1):
        if line is None:
            return None
        name, values = line
        if name:
            stated[name] = at, values
        else:
            rules.append(values)
    is_sound = len(stated) + len(rules) == at and 1 <= len(rules) <= MAX_RULES
    return (stated, tuple(rules)) if is_sound else None


@lru_cache(16_384)  # a save repeats most of its lines many times
def _read_plain_line(line: str) -> tuple[str, Any] | None:
    """Return a name and its values, or "" and a rule. Return None for any other line."""
    if "#" in line or tidy(line) != line:
        return None
    try:
        return read_line(line) if ":" in line else ("", FORM.vocabulary.read(line))
    except SandboxError:
        return None


def pair_in(genome: RuleGenome) -> Rows:
    """Return a copy of a genome's two haplotypes. One with no chromosomes has each value twice."""
    if genome.chromosomes:
        return np.frombuffer(genome.chromosomes, HAPLOTYPE).copy()
    values = zip(FORM.settings, genome.values, strict=True)
    return pair_of({setting.name: (0, (value,)) for setting, value in values})


def with_pair(genome: RuleGenome, pair: Rows) -> RuleGenome:
    """Return a genome with these two haplotypes, and the values that they show."""
    shown = np.zeros(1, CREATURE)
    express_all(shown, pair[np.newaxis])
    values = (*shown["genes"][0].tolist(), int(shown["marker"][0]) % 2**MARKER_BITS)
    return RuleGenome(values, genome.rules, pair.tobytes())


def with_marker(genome: RuleGenome, marker: int) -> RuleGenome:
    if not genome.chromosomes:
        return genome._replace(values=(*genome.values[:-1], marker))
    pair = pair_in(genome)
    pair["marker"] = np.uint64(marker).astype(np.int64)
    return with_pair(genome, pair)
