"""A young creature's genome: a mix of its parents', and then perhaps mutated."""

import numpy as np
from numpy.typing import NDArray

from sandbox.compiler.decorators import entry, inlined, inner
from sandbox.kit.ecosystem.rules import NEGATED, TARGET_BITS, TERM_SHIFT

from ..model.draws import bell, below, draw, uniform
from ..model.genes import GENE_COUNT, HIGHEST, LOWEST, MARKER_BITS, RELATIVE
from ..model.records import Record, Rows
from ..model.words import (
    ALWAYS,
    CAN_AIM,
    MAX_RULES,
    SENSE_COUNT,
    SENSE_HAS_TARGET,
    TARGET_COUNT,
    USEFUL_ACTIONS,
    VERB_HAS_TARGET,
)

# The purposes of the draws from a young's key. A turn's draws use far larger numbers.
_CROSSING, _GENES, _MARKER, _RULES, _VARIATION = range(5)

# The kinds of change to a list of rules. Each entry is equally likely, so deletions outnumber
# additions, and a rule that does nothing is lost in time.
_ADD, _COPY, _DELETE, _MOVE, _SENSE, _ACTION, _TARGET, _NEGATE = range(8)
_CHANGES = (
    *(_ADD, _ADD, _COPY),
    *(_DELETE, _DELETE, _DELETE, _DELETE),
    *(_MOVE, _MOVE, _SENSE, _SENSE, _ACTION, _TARGET, _TARGET, _NEGATE),
)


@inner
def cross(young: Record, mate: Record) -> None:
    """Mix a mate's genome into a copy of the parent's. Each gene and bit comes from either."""
    key = draw(young.key, _CROSSING)
    coins = draw(key, 0)
    for which in range(GENE_COUNT):
        if coins >> which & 1:
            young.genes[which] = mate.genes[which]
    young.marker ^= (young.marker ^ mate.marker) & (draw(key, 1) << 32 ^ draw(key, 2))
    # Lists of one length are cut at one place. Otherwise a cut would lose or double a rule.
    first, last = 0, mate.rule_count
    if young.rule_count == mate.rule_count:
        cut = below(key, 3, last + 1)
        first, last = (cut, last) if coins >> GENE_COUNT & 1 else (0, cut)
    elif coins >> GENE_COUNT & 1:
        young.rule_count = mate.rule_count
    else:
        return
    for at in range(2 * first, 2 * last):
        young.rules[at] = mate.rules[at]


@inner
def mutate(constants: Record, young: Record) -> None:
    rate = constants.mutation_rate
    for which in range(GENE_COUNT):
        key = draw(draw(young.key, _GENES), which)
        if uniform(key, 0) < rate * constants.gene_mutation:
            length = constants.long_step if uniform(key, 1) < constants.long_steps else 1.0
            _step_gene(young, which, length * constants.gene_step, key)
    key = draw(young.key, _MARKER)
    if uniform(key, 0) < rate * constants.marker_mutation:
        young.marker ^= 1 << below(key, 1, MARKER_BITS)
    key = draw(young.key, _RULES)
    if uniform(key, 0) < rate * constants.rule_mutation:
        _change_rules(young, key)


@entry
def vary(constants: Record, founders: Rows) -> None:
    """Make founders differ a little in every gene."""
    for founder in founders:
        for which in range(GENE_COUNT):
            key = draw(draw(founder.key, _VARIATION), which)
            _step_gene(founder, which, constants.founder_variation, key)


@inner
def _step_gene(young: Record, which: int, deviation: float, key: int) -> None:
    value, step = young.genes[which], deviation * bell(key, 2)
    if RELATIVE[which]:
        step *= value * 0.01
    # Rounding up or down by chance keeps the mean step at zero.
    stepped = int(max(value + step + uniform(key, 3), 0.0))
    young.genes[which] = min(max(stepped, LOWEST[which]), HIGHEST[which])


@inlined
def _change_rules(young: Record, key: int) -> None:
    rules, count = young.rules, int(young.rule_count)
    change, at = _CHANGES[below(key, 1, len(_CHANGES))], below(key, 2, count)
    condition, action = int(rules[2 * at]), int(rules[2 * at + 1])
    new_action = USEFUL_ACTIONS[below(key, 3, len(USEFUL_ACTIONS))]
    sense, target = below(key, 4, SENSE_COUNT), below(key, 5, TARGET_COUNT)
    if change in (_ADD, _COPY) and count < MAX_RULES:
        if change == _ADD:
            # Half of new rules have no condition. The others' speaks of the action's target.
            target = _target_of(VERB_HAS_TARGET, new_action, target)
            condition = _condition(sense, target) if below(key, 6, 2) else ALWAYS << TERM_SHIFT
        _insert(young, below(key, 7, count + 1), condition, new_action)
    elif change in (_DELETE, _MOVE) and count > 1:
        for place in range(2 * at, 2 * count - 2):
            rules[place] = rules[place + 2]
        young.rule_count -= 1
        if change == _MOVE:
            _insert(young, below(key, 7, count), condition, action)
    elif change == _SENSE:
        rules[2 * at] = _condition(sense, _target_of(SENSE_HAS_TARGET, condition, target))
    elif change == _ACTION:
        rules[2 * at + 1] = new_action
    elif change == _TARGET:
        rules[2 * at] = _condition(condition >> TERM_SHIFT, target) | condition & NEGATED
        if CAN_AIM[action >> TERM_SHIFT, target]:
            rules[2 * at + 1] = action & ~TARGET_BITS | target
    elif change == _NEGATE:
        rules[2 * at] = condition ^ NEGATED


@inlined
def _condition(sense: int, target: int) -> int:
    return sense << TERM_SHIFT | (target if SENSE_HAS_TARGET[sense] else 0)


@inlined
def _target_of(has_target: NDArray[np.bool_], code: int, otherwise: int) -> int:
    return code & TARGET_BITS if has_target[code >> TERM_SHIFT] else otherwise


@inner
def _insert(young: Record, at: int, condition: int, action: int) -> None:
    for place in range(2 * young.rule_count - 1, 2 * at - 1, -1):
        young.rules[place + 2] = young.rules[place]
    young.rules[2 * at], young.rules[2 * at + 1] = condition, action
    young.rule_count += 1
