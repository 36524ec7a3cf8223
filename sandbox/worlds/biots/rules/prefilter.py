"""A quick test for rules that cannot fire this turn, which saves `decide` most of its work.

It changes no result. A sense or a verb that it does not test always passes.
"""

import numpy as np

from sandbox.compiler.decorators import inlined
from sandbox.kit.ecosystem.rules import NEGATED, TARGET_BITS, TERM_SHIFT

from ..model.codes import check_fits
from ..model.constants import BREEDING_RESERVE, SPLIT_ENERGY, VALID_TARGETS
from ..model.words import (
    ALWAYS,
    COLD,
    FEEL,
    HUNGRY,
    LAY,
    MATE,
    PASS,
    SENSES,
    SPLIT,
    STEERING,
    TARGET_KINDS,
    VERBS,
)
from ..space.field import Record
from .senses import holds_of_body_or_season

_SIGN_SHIFT = TERM_SHIFT - 1  # what is left is twice the sense, plus one if it is negated

# Each mask is one signed 64-bit number, with two bits for a sense or one for a verb.
check_fits("senses", SENSES, 32)
check_fits("verbs", VERBS, 63)


@inlined
def ruled_out(settings: Record, biot: Record, life: Record, season: int) -> tuple[int, int]:
    """Return two bit masks: the false senses, plain or negated, and the verbs that would fail."""
    senses = 1 << ((ALWAYS | NEGATED) >> _SIGN_SHIFT)
    for sense in range(HUNGRY, COLD + 1):
        senses |= 1 << 2 * sense + holds_of_body_or_season(biot, life, sense, season)
    spare = biot.energy - BREEDING_RESERVE
    verbs = 1 << PASS | (biot.energy < SPLIT_ENERGY) << SPLIT
    young, egg = settings.mothers_price[0], settings.mothers_price[1]
    return senses, verbs | (spare < young) << MATE | (spare < egg) << LAY


@inlined
def cannot_fire(rule: Record, species: int, senses: int, verbs: int, close: int) -> bool:
    """Whether a rule is sure not to fire. This has no branches, for speed.

    `senses` and `verbs` come from `ruled_out`, and `close` includes every kind within reach.
    """
    signed, verb = np.uint64(rule.condition >> _SIGN_SHIFT), np.uint64(rule.action >> TERM_SHIFT)
    meant = TARGET_KINDS[np.uint64(species)]
    unfelt = (signed == 2 * FEEL) & (meant[rule.condition & TARGET_BITS] & close == 0)
    out_of_reach = (VALID_TARGETS[verb] != 0) & (
        meant[rule.action & TARGET_BITS] & VALID_TARGETS[verb] & close == 0
    )
    barred = (senses >> signed | verbs >> verb) & 1 != 0
    return (barred | unfelt | out_of_reach) & (STEERING >> verb & 1 == 0)
