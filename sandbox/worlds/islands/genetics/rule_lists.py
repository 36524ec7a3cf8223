"""How a list of rules is inherited, and how it mutates. It is one list, and is not Mendelian."""

import numpy as np
from numpy.typing import NDArray

from sandbox.compiler.decorators import inlined, inner
from sandbox.kit.ecosystem.rules import NEGATED, TARGET_BITS, TERM_SHIFT

from ..model.draws import below
from ..model.records import Record
from ..model.words import ALWAYS, CAN_AIM, MAX_RULES, SENSE_HAS_TARGET, VERB_HAS_TARGET

# The kinds of change to a list of rules. Each entry is equally likely, so deletions outnumber
# additions, and a rule that does nothing is lost in time.
_ADD, _COPY, _DELETE, _MOVE, _SENSE, _ACTION, _TARGET, _NEGATE = range(8)
_CHANGES = (
    *(_ADD, _ADD, _COPY),
    *(_DELETE, _DELETE, _DELETE, _DELETE),
    *(_MOVE, _MOVE, _SENSE, _SENSE, _ACTION, _TARGET, _TARGET, _NEGATE),
)


@inlined
def cross_rules(young: Record, mate: Record, key: int, coin: int) -> None:
    """Mix a mate's rules into a copy of the parent's."""
    # Lists of one length are cut at one place. Otherwise a cut would lose or double a rule.
    first, last = 0, mate.rule_count
    if young.rule_count == mate.rule_count:
        cut = below(key, 3, last + 1)
        first, last = (cut, last) if coin else (0, cut)
    elif coin:
        young.rule_count = mate.rule_count
    else:
        return
    for at in range(2 * first, 2 * last):
        young.rules[at] = mate.rules[at]


@inlined
def mutate_rules(constants: Record, young: Record, key: int) -> None:
    """Make one change to a young's rules, with only the words that are switched on."""
    rules, count = young.rules, int(young.rule_count)
    change, at = _CHANGES[below(key, 1, len(_CHANGES))], below(key, 2, count)
    condition, action = int(rules[2 * at]), int(rules[2 * at + 1])
    new_action = _pick(constants.actions, key, 3)
    sense, target = _pick(constants.senses, key, 4), _pick(constants.targets, key, 5)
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


@inlined
def _pick(choices: Record, key: int, number: int) -> int:
    return int(choices.codes[below(key, number, choices.count)])
