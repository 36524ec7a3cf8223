"""A language of `condition -> action` rules, for any world whose creatures run such a list.

A genome is a few settings, such as body genes, and then the rules. Each world brings its own words.
"""

import re
import struct
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain
from typing import Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ...errors import GenomeError, SandboxError, quoted, unknown
from ..genome import GenomeForm, Genomes, Word, lines_of
from ..report import Knockout
from ..traits import Trait
from .rule_hints import explain, explain_rule

# A code is `term << TERM_SHIFT | target`, with NEGATED set in a condition that begins with "not".
TERM_SHIFT = 8
NEGATED = 1 << 7
TARGET_BITS = NEGATED - 1

Rule = tuple[int, int]  # the codes of a condition and an action

_RULE = struct.Struct("<hh")
_ARROW, _WHOLE = re.compile("->|→"), re.compile("[0-9]{1,9}")

# A mistake in a genome always names a word that would do.
_unknown = partial(unknown, likeness=0)


class Term(NamedTuple):
    """A sense, a verb or a target. X in the text of a sense or a verb stands for a target."""

    text: str
    meaning: str
    switch: str = ""  # the parameter without which no founder or mutation draws it
    family: str = ""  # words that are alike, such as the targets that can be eaten
    wording: str = ""  # for the Inspector: "Fleeing from {}", "in pain" or "a stranger"
    habit: str = ""  # for a species that often does it, if that is worth telling: "runs about"

    @property
    def has_target(self) -> bool:
        return "X" in self.text


def rule_words(
    senses: Iterable[Term], verbs: Iterable[Term], targets: Iterable[Term]
) -> list[Word]:
    """List the words of a language of rules, for completion and help."""
    negations = (
        Term("never", "Never holds."),
        Term("not", "Turns the condition that follows into its opposite."),
    )
    groups = {"Conditions": (*senses, *negations), "Actions": verbs, "Things (X)": targets}
    return [
        Word(text, group, f"{meaning} It evolves only with {switch} on." if switch else meaning)
        for group, terms in groups.items()
        for text, meaning, switch, *_ in terms
    ]


class Vocabulary:
    """The words of one world's rules. The first sense is `always`."""

    def __init__(self, senses: Iterable[str], verbs: Iterable[str], targets: Sequence[str]) -> None:
        self.actions = dict(_phrases(verbs, targets))
        self.conditions = dict(_phrases(senses, targets))
        self.conditions |= {code | NEGATED: f"not {text}" for code, text in self.conditions.items()}
        self._action_codes = {text: code for code, text in self.actions.items()}
        self._condition_codes = {text: code for code, text in self.conditions.items()}
        self.conditions[NEGATED], self._condition_codes["never"] = "never", NEGATED
        self.read = lru_cache(4096)(self._read)

    def text(self, rule: Rule) -> str:
        return f"{self.conditions[rule[0]]} -> {self.actions[rule[1]]}"

    def matcher(self, line: str) -> Callable[[Rule], bool]:
        """A test for a whole rule, or for any rule with one condition or one action."""
        if _ARROW.search(line):
            return self.read(line).__eq__
        known = self._condition_codes | self._action_codes
        if line not in known:
            raise SandboxError(explain("rule", line, known))
        code, side = known[line], int(line in self._action_codes)
        return lambda rule: rule[side] == code

    def _read(self, line: str) -> Rule:
        sides = [side.strip() for side in _ARROW.split(line)]
        if len(sides) != 2 or not all(sides):
            raise SandboxError(f"expected 'condition -> action', not {quoted(line)}")
        (condition, action), conditions, actions = sides, self._condition_codes, self._action_codes
        if condition not in conditions or action not in actions:
            raise SandboxError(explain_rule(condition, action, conditions, actions))
        return conditions[condition], actions[action]


def _phrases(terms: Iterable[str], targets: Sequence[str]) -> Iterator[tuple[int, str]]:
    for index, term in enumerate(terms):
        for target, name in enumerate(targets if "X" in term else [""]):
            yield index << TERM_SHIFT | target, term.replace("X", name)


class Setting(Protocol):
    """A `name: value` line of a genome."""

    @property
    def name(self) -> str: ...
    @property
    def usual(self) -> int: ...
    def read(self, text: str) -> int: ...
    def show(self, value: int) -> str: ...


@dataclass(frozen=True, kw_only=True)
class Gene(Trait):
    """A trait that a genome states, on a line of its own."""

    usual: int  # its value in a genome that leaves it out
    step: int = 0  # the most that a mutation changes it by, in a world where each has its own

    def read(self, text: str) -> int:
        if not (_WHOLE.fullmatch(text) and self.low <= int(text) <= self.high):
            allowed = f"a whole number from {self.low:,} to {self.high:,}"
            raise SandboxError(f"{self.name} must be {allowed}, not {quoted(text)}")
        return int(text)

    def show(self, value: int) -> str:
        return str(value)


class RuleGenome(NamedTuple):
    values: tuple[int, ...]  # one for each setting
    rules: tuple[Rule, ...]
    chromosomes: bytes = b""  # in a world that has them; `values` are then what they show


class RuleForm(GenomeForm):
    """Genomes as bytes (`head`, then four for each rule) and as text (a line for each part)."""

    vocabulary: Vocabulary
    settings: Sequence[Setting]
    head: struct.Struct  # packs a value for each setting
    max_rules: int

    def pack(self, genome: RuleGenome) -> bytes:
        rules = struct.pack(f"<{2 * len(genome.rules)}h", *chain.from_iterable(genome.rules))
        return self.head.pack(*genome.values) + rules

    def unpack(self, genome: bytes) -> RuleGenome:
        rules = tuple(_RULE.iter_unpack(genome[self.head.size :]))
        return RuleGenome(self.head.unpack_from(genome), rules)

    def read(self, text: str) -> RuleGenome:
        given: dict[int, int] = {}
        for number, line in lines_of(text):
            if ":" in line:
                try:
                    place, value = self._read_setting(line)
                except SandboxError as error:
                    raise GenomeError(number, str(error)) from None
                if given.setdefault(place, value) != value:
                    raise GenomeError(number, f"{self.settings[place].name} is given twice")
        values = (given.get(place, each.usual) for place, each in enumerate(self.settings))
        return RuleGenome(tuple(values), self.read_rules(text))

    def read_rules(self, text: str) -> tuple[Rule, ...]:
        """Read the lines of a genome that are no settings."""
        rules: list[Rule] = []
        number = 1
        for number, line in lines_of(text):
            if ":" not in line:
                if len(rules) == self.max_rules:
                    raise GenomeError(number, f"a genome holds at most {self.max_rules} rules")
                try:
                    rules.append(self.vocabulary.read(line))
                except SandboxError as error:
                    raise GenomeError(number, str(error)) from None
        if not rules:
            raise GenomeError(number, "a genome needs at least one rule, such as 'always -> move'")
        return tuple(rules)

    def setting_lines(self, values: Sequence[int]) -> list[str]:
        pairs = zip(self.settings, values, strict=True)
        return [f"{setting.name}: {setting.show(value)}" for setting, value in pairs]

    def depths(self, rules: Sequence[Rule]) -> list[int]:
        """How far to indent each rule, in a language that has blocks."""
        return [0] * len(rules)

    def parse(self, text: str) -> bytes:
        return self.pack(self.read(text))

    def text(self, genome: bytes) -> str:
        values, rules, _ = self.unpack(genome)
        indented = zip(self.depths(rules), map(self.vocabulary.text, rules), strict=True)
        lines = ("  " * depth + line for depth, line in indented)
        return "\n".join([*self.setting_lines(values), *lines])

    def parts(self, genome: bytes) -> list[str]:
        values, rules, _ = self.unpack(genome)
        return [*self.setting_lines(values), *map(self.vocabulary.text, rules)]

    def numeric_genes(self, genomes: Genomes) -> dict[str, NDArray[np.int64]]:
        heads = [self.head.unpack_from(genome) for genome in genomes]
        return {
            setting.name: np.array([head[at] for head in heads], np.int64)
            for at, setting in enumerate(self.settings)
            if isinstance(setting, Gene)
        }

    def bearer_test(self, rule: str) -> Callable[[bytes], bool]:
        """`rule` is a whole rule, a condition, an action, or a setting such as `speed: 120`."""
        lines = [line for _, line in lines_of(rule)]
        if len(lines) != 1:
            raise SandboxError("give one line: a rule, a condition or an action")
        if ":" in lines[0]:
            place, value = self._read_setting(lines[0])
            return lambda genome: self.head.unpack_from(genome)[place] == value
        matches = self.vocabulary.matcher(lines[0])
        return lambda genome: any(map(matches, self.unpack(genome).rules))

    def knockouts(self, text: str) -> list[Knockout]:
        """The whole genome, then the genome without each rule."""
        whole = self.read(text)
        variants = [("whole genome", whole.rules)]
        for at, rule in enumerate(whole.rules if len(whole.rules) > 1 else ()):
            variants.append((self.vocabulary.text(rule), whole.rules[:at] + whole.rules[at + 1 :]))
        return [
            Knockout(part, self.text(self.pack(whole._replace(rules=rules))))
            for part, rules in variants
        ]

    @lru_cache(maxsize=4096)  # noqa: B019 (a form lasts for ever; a save repeats its lines often)
    def _read_setting(self, line: str) -> tuple[int, int]:
        name, _, value = (part.strip() for part in line.partition(":"))
        names = [setting.name for setting in self.settings]
        if name not in names:
            raise SandboxError(_unknown("gene", name, names))
        return names.index(name), self.settings[names.index(name)].read(value)


# How a rule would fare if its creature read its rules now.
Outcome = Literal["fires", "steers", "false", "skipped", "failed", "not reached"]


class Outcomes(list[tuple[Outcome, str]]):
    """The ways in which a rule can fare in one world, each with the Inspector's words for it."""

    def add(self, outcome: Outcome, why: str) -> int:
        """Append an outcome, and return the code by which kernels know it."""
        self.append((outcome, why))
        return len(self) - 1


@dataclass(frozen=True)
class RuleDetail:
    """One rule of one creature, as the Inspector shows it."""

    condition: str  # "not see fox ahead"
    action: str  # "eat fruit"
    depth: int  # how many blocks it stands in
    share: float  # of the creature's turns so far, from 0 to 1
    outcome: Outcome | None  # None for an egg, and for the dead
    why: str  # the outcome in a few words: "failed: a rock is in the way"
