"""Work out what a design costs, and advise on what would stop it from living."""

from collections.abc import Iterator, Sequence

import numpy as np

from sandbox.kit.ecosystem.design import (
    ALWAYS,
    NEVER,
    Advice,
    Appraisal,
    Remedy,
    advice_on_actions,
    advice_on_order,
    blockers,
    cannot_digest,
)
from sandbox.kit.ecosystem.rules import TARGET_BITS, TERM_SHIFT, RuleGenome
from sandbox.kit.edits import Place

from ..model import words
from ..model.body import CARNIVORY
from ..model.codes import set_of
from ..model.constants import COST, MAX_AGE_AT_BIRTH, VALID_TARGETS, WHOLE_YIELD
from ..model.genome import FORM, Genome
from ..model.kinds import BIOTS, EDIBLE, EVERYTHING, FLESH, FUNGUS
from ..model.params import BiotsParams
from ..model.words import ATTACK, EAT, GRAB, STEERING, TARGET_KINDS
from ..rules.upkeep import upkeep_of
from ..space.field import LIFE
from ..space.settings import settings_of

POOR_DIGESTION = 0.2  # of a meal's energy

_TURNS = (words.TURN_LEFT, words.TURN_RIGHT, words.CURVE_LEFT, words.CURVE_RIGHT, words.FLIP)
_SURE = (words.RELAX, *_TURNS)
_STEPS = (words.CRAWL, words.MOVE, words.RUN, words.JUMP)  # which fail only if the way is blocked
_BREEDING = {words.SPLIT, words.MATE, words.LAY}
_VITAL = (EAT, ATTACK, GRAB, *_BREEDING)
_PLANTS = EDIBLE & ~FLESH & ~set_of(FUNGUS)


def is_possible(action: int) -> bool:
    valid = VALID_TARGETS[action >> TERM_SHIFT]
    return bool(not valid or (TARGET_KINDS[:, action & TARGET_BITS] & valid).any())


class Design:
    """A genome with what its rules imply: which of them can run, and what it eats and attacks."""

    def __init__(self, genome: RuleGenome) -> None:
        self.genome = Genome.of(genome)
        self.rules, self.species = genome.rules, self.genome.species
        self.written = [action >> TERM_SHIFT for _, action in self.rules]
        self.blocked = self.blockers(_SURE)
        self.actions = [
            action
            for index, (condition, action) in enumerate(self.rules)
            if index not in self.blocked and (condition != NEVER or self._follows(index, words.OR))
        ]
        self.verbs = {action >> TERM_SHIFT for action in self.actions}
        self.diet = self._aimed_at(EAT, GRAB) & EDIBLE
        self.prey = self._aimed_at(ATTACK, GRAB) & BIOTS

    def blockers(self, ending: Sequence[int]) -> dict[int, int]:
        depths = words.depths(self.written)

        def is_plain(index: int) -> bool:
            steers = set_of(self.written[index]) & STEERING or self.written[index] == words.PASS
            steered = self._follows(index, words.SKIP, words.AND, words.OR)
            return not (depths[index] or steers or steered)

        return blockers(self.rules, lambda action: action >> TERM_SHIFT in ending, is_plain)

    def _follows(self, index: int, *verbs: int) -> bool:
        return index > 0 and self.written[index - 1] in verbs

    def _aimed_at(self, *verbs: int) -> int:
        kinds = 0
        for action in self.actions:
            if action >> TERM_SHIFT in verbs:
                kinds |= int(TARGET_KINDS[self.species, action & TARGET_BITS])
        return kinds & EVERYTHING


def appraise(design: Design, params: BiotsParams, at: Place | None) -> Appraisal:
    life = np.zeros(1, LIFE)[0]
    life["body"] = design.genome.body
    cost = float(COST[words.RELAX] + params.upkeep * upkeep_of(life))
    costs = {"neighbours": params.crowding or params.territory, "parasites": params.parasites}
    extras = [name for name, price in costs.items() if price]
    summary = (
        f"Resting costs {cost:,.1f} energy a turn"
        f"{'' if params.upkeep else ', with any body while Upkeep is 0'}"
        f"{', and more for ' + ' and '.join(extras) if extras else ''}. "
        f"Unhurt, it dies of old age after {MAX_AGE_AT_BIRTH[len(design.rules)]:,} turns."
    )
    return Appraisal(
        cost, summary, (*_advice_on_living(design, params), *_advice_on_rules(design)), at, {}
    )


def _advice_on_living(design: Design, params: BiotsParams) -> Iterator[Advice]:
    def adding(verbs: set[int], rule: str) -> Remedy | None:
        """Offer to add a rule, unless one is there but blocked, which has its own remedy."""
        blocked = {design.written[index] for index in design.blocked}
        return None if verbs & blocked else Remedy("Add a rule", new_rules=(rule,))

    carnivory, yields = design.genome.body[CARNIVORY], settings_of(params)["yields"] / WHOLE_YIELD
    meals = [
        (yields[fit], name, remedy)
        for kinds, fit, name, remedy in (
            (FLESH, carnivory, "meat", Remedy("Raise carnivory", {"carnivory": 100})),
            (_PLANTS, 100 - carnivory, "plants", Remedy("Lower carnivory", {"carnivory": 0})),
        )
        if design.diet & kinds
    ]
    if not meals:
        food = "meat" if design.prey else "fruit"
        text = "It eats only fungus, which is poison." if design.diet else "It never eats."
        yield Advice(text, adding({EAT}, f"feel {food} -> eat {food}"))
    else:
        share, name, remedy = max(meals, key=lambda meal: meal[0])
        if share < POOR_DIGESTION:
            yield Advice(cannot_digest(name, share), remedy)
    if not design.verbs & _BREEDING:
        yield Advice("It cannot breed.", adding(_BREEDING, "always -> split"))
    if not design.verbs & {*_STEPS, words.CURVE_LEFT, words.CURVE_RIGHT}:
        yield Advice("It never goes looking for food. Give it a rule to move.")


def _advice_on_rules(design: Design) -> Iterator[Advice]:
    yield from advice_on_order(design.rules, design.blocked)
    seldom = {
        index: blocker
        for index, blocker in design.blockers(_SURE + _STEPS).items()
        if index not in design.blocked
        and design.written[index] in _VITAL
        and design.rules[blocker][0] == ALWAYS
    }
    yield from advice_on_order(design.rules, seldom, "hardly ever")
    yield from advice_on_actions(FORM, design.rules, is_possible)
