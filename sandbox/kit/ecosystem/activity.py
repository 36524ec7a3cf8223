"""What a creature that runs rules is doing and why, in words for the Inspector."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..report import NOBODY, Inspection
from .rules import RuleDetail

_SENSING = re.compile(r"(see|feel) (.+?)(?: (ahead|left|right|near|midway|far))?")
_WHERE = {
    "ahead": " ahead",
    "left": " on the left",
    "right": " on the right",
    "near": " nearby",
    "midway": " some way off",
    "far": " far off",
}


@dataclass(frozen=True)
class CreatureInspection(Inspection):
    doing: str = ""  # "Fleeing: it sees a bigger creature ahead."
    killer: int = NOBODY
    offspring: int = 0  # by its own count, which is whole even if the lineage has been pruned


@dataclass(frozen=True)
class Phrasebook:
    """A world's words in plain English. One that is left out is used as it stands."""

    verbs: Mapping[str, str]  # by action or first word: "eat" gives "Eating {}",
    things: Mapping[str, str]  # "bigger" gives "a bigger creature"
    states: Mapping[str, str]  # what follows "it is": "pain" gives "in pain"

    def activity(self, rules: Sequence[RuleDetail], digesting: int) -> str:
        """What it will do on the turn to come."""
        if digesting:
            return f"Digesting for {digesting:,} more turn{'s' * (digesting > 1)}."
        for rule in rules:
            if rule.outcome == "fires":
                return f"{self._action(rule.action)}: {self._reason(rule, rule is rules[0])}."
        return "Resting: none of its rules works here."

    def _action(self, action: str) -> str:
        verb, _, rest = action.partition(" ")
        return (self.verbs.get(action) or self.verbs[verb]).format(self.things.get(rest, rest))

    def _reason(self, rule: RuleDetail, is_first: bool) -> str:
        if rule.condition == "always":
            return "it does so whenever it can" if is_first else "it has nothing else to do"
        if rule.condition == "sometimes":
            return "it does so now and then, at random"
        condition = rule.condition.removeprefix("not ")
        negated = condition != rule.condition
        if sensing := _SENSING.fullmatch(condition):
            sense, thing, where = sensing.groups()
            verb = f"does not {sense}" if negated else f"{sense}s"
            place = " within reach" if sense == "feel" else _WHERE.get(where, "")
            return f"it {verb} {self.things.get(thing, thing)}{place}"
        if condition == "never":
            return "the rule before it holds"
        return f"it is {'not ' * negated}{self.states.get(condition, condition)}"
