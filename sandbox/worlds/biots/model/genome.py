"""A genome as bytes (body, species, rules) and as text (the species, any traits, a rule a line)."""

import struct
from collections.abc import Sequence
from typing import NamedTuple, Self

from sandbox.errors import SandboxError, unknown
from sandbox.kit.ecosystem.rules import (
    TERM_SHIFT,
    Rule,
    RuleForm,
    RuleGenome,
    Vocabulary,
    rule_words,
)
from sandbox.kit.genome import Word

from .body import TRAIT_COUNT, TRAITS, USUAL_BODY
from .kinds import CAT, SPECIES
from .words import (
    MAX_RULES,
    SENSE_NAMES,
    SENSES,
    TARGET_NAMES,
    TARGET_TERMS,
    VERB_NAMES,
    VERBS,
    depths,
)

HEAD = struct.Struct(f"<{TRAIT_COUNT}hB")


class Genome(NamedTuple):
    species: int
    rules: tuple[Rule, ...]
    body: tuple[int, ...] = USUAL_BODY

    @classmethod
    def of(cls, genome: RuleGenome) -> Self:
        return cls(genome.values[-1], genome.rules, genome.values[:-1])

    @classmethod
    def unpack(cls, genome: bytes) -> Self:
        return cls.of(FORM.unpack(genome))

    def pack(self) -> bytes:
        return FORM.pack(RuleGenome((*self.body, self.species), self.rules))


def read_genome(text: str, species: int = CAT) -> Genome:
    """Parse a genome. `species` is used if the text names none."""
    return Genome.of(_FORMS[species].read(text))


class _Species(NamedTuple):
    usual: int
    name: str = "species"

    def read(self, text: str) -> int:
        text = text.removesuffix(" monster")
        if text not in SPECIES:
            raise SandboxError(unknown("species", text, SPECIES, likeness=0))
        return SPECIES.index(text)

    def show(self, value: int) -> str:
        return SPECIES[value]


class BiotsForm(RuleForm):
    syntax = (
        "Lines such as 'species: fox' and 'armour: 30', then one rule a line: "
        "'not see fox ahead -> eat fruit'. "
        "Each turn the first rule whose condition holds and whose action succeeds is done."
    )
    vocabulary = Vocabulary(SENSE_NAMES, VERB_NAMES, TARGET_NAMES)
    head = HEAD
    max_rules = MAX_RULES
    body_bytes = HEAD.size - 1
    words = (
        *rule_words(SENSES, VERBS, TARGET_TERMS),
        Word("species:", "Body", f"One of {', '.join(SPECIES)}. Left out, it is cat."),
        *(
            Word(f"{each.name}:", "Body", f"{each.meaning} Usually {each.usual}.")
            for each in TRAITS
        ),
    )

    def __init__(self, usual_species: int) -> None:
        self.settings = (*TRAITS, _Species(usual_species))

    def setting_lines(self, values: Sequence[int]) -> list[str]:
        """The species, then only the traits that are unusual."""
        *traits, species = super().setting_lines(values)
        compared = zip(traits, values, USUAL_BODY, strict=False)
        return [species, *(line for line, value, usual in compared if value != usual)]

    def depths(self, rules: Sequence[Rule]) -> list[int]:
        return depths([action >> TERM_SHIFT for _, action in rules])

    def label(self, genome: bytes) -> str:
        return SPECIES[genome[self.body_bytes]]


_FORMS = [BiotsForm(species) for species in range(len(SPECIES))]
FORM = _FORMS[CAT]
