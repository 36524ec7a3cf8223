"""Random rules, crossover and mutation. Each works on a slice of `rules` with room to grow."""

import numpy as np
from numpy.random import Generator

from sandbox.compiler.decorators import inlined, inner
from sandbox.kit.draws import below, chance
from sandbox.kit.ecosystem.rules import NEGATED, TARGET_BITS, TERM_SHIFT

from ..model.body import GRADED, GRADED_COUNT, IMMUNE_GENES, IMMUNITY
from ..model.causes import (
    ADDITION,
    DELETION,
    DUPLICATION,
    MISPAIRING,
    MUTATIONS,
    PAIR_SWAP,
    PRIORITY_SHIFT,
    REPLACEMENT,
    SINGLE_SWAP,
)
from ..model.constants import FOUNDER_RULES, SIMILAR_CHANCE
from ..model.words import ALWAYS, EAT, FEEL, MATE, MAX_RULES, MOVE, SPLIT, TARGET_NAMES
from ..space.field import Record, Rows

_MUTATION_COUNT = len(MUTATIONS)
_DIETS = ("food",) * 3 + ("fruit",) * 2 + ("apple", "cherry", "cone", "meat", "egg")
_FIRST_DIETS = np.array(
    [TARGET_NAMES.index(name) for name in (*_DIETS, "apple tree", "cherry tree", "tree")]
)

_LOWS, _HIGHS, _STEPS = np.array([(each.low, each.high, each.step) for each in GRADED]).T.copy()

# Which halves of two rules trade places.
_CONDITIONS, _ACTIONS, _BOTH = 1, 2, 3


@inner
def _any_word(rng: Generator, vocabulary: Record) -> int:
    return vocabulary.codes[below(rng, vocabulary.count)]


@inner
def _any_phrase(rng: Generator, settings: Record, vocabulary: Record) -> int:
    term = _any_word(rng, vocabulary)
    return term << TERM_SHIFT | (
        _any_word(rng, settings.targets) if vocabulary.has_target[term] else 0
    )


@inner
def _any_condition(rng: Generator, settings: Record) -> int:
    return _any_phrase(rng, settings, settings.senses) | NEGATED * below(rng, 2)


@inner
def _similar(rng: Generator, settings: Record, vocabulary: Record, code: int) -> int:
    """Draw a similar phrase: the same word with another target, or another word of its family."""
    term = code >> TERM_SHIFT
    if vocabulary.has_target[term] and below(rng, 2):
        return code & ~TARGET_BITS | _any_word(rng, settings.targets)
    while True:
        other = _any_word(rng, vocabulary)
        if (
            vocabulary.family[other] == vocabulary.family[term]
            and vocabulary.has_target[other] == vocabulary.has_target[term]
        ):
            return other << TERM_SHIFT | code & (NEGATED | TARGET_BITS)


@inlined
def _write(rule: Record, condition: int, action: int) -> None:
    rule.condition, rule.action, rule.fired = condition, action, 0


@inner
def random_rules(rng: Generator, settings: Record, rules: Rows) -> int:
    """Write a founder's rules, and return how many there are."""
    for index in range(FOUNDER_RULES):
        _write(
            rules[index], _any_condition(rng, settings), _any_phrase(rng, settings, settings.verbs)
        )
    if settings.head_start_mate:
        _write(rules[0], ALWAYS, MATE << TERM_SHIFT)
    if settings.head_start_split:
        _write(rules[1], ALWAYS, SPLIT << TERM_SHIFT)
    if settings.head_start_eat:
        diet = _FIRST_DIETS[below(rng, len(_FIRST_DIETS))]
        _write(rules[2], FEEL << TERM_SHIFT | diet, EAT << TERM_SHIFT | diet)
    if settings.head_start_move:
        _write(rules[FOUNDER_RULES - 1], ALWAYS, MOVE << TERM_SHIFT)
    return FOUNDER_RULES


@inner
def copy(parent: Rows, child: Rows) -> int:
    for index in range(len(parent)):
        _write(child[index], parent[index].condition, parent[index].action)
    return len(parent)


@inner
def cross(rng: Generator, mother: Rows, father: Rows, child: Rows) -> int:
    """Write a child's rules, each from either parent, and return how many there are."""
    length = len(mother) if below(rng, 2) else len(father)
    for index in range(length):
        maternal = index >= len(father) or (index < len(mother) and below(rng, 2) == 1)
        rule = mother[index] if maternal else father[index]
        _write(child[index], rule.condition, rule.action)
    return length


@inner
def any_mutation(rng: Generator, length: int) -> int:
    """Draw a kind of mutation, from those that are possible in a list of `length` rules."""
    while True:
        mutation = below(rng, _MUTATION_COUNT)
        if mutation in (ADDITION, DUPLICATION):
            if length < MAX_RULES:
                return mutation
        elif length > 1 or mutation == REPLACEMENT:
            return mutation


@inner
def mutate(rng: Generator, settings: Record, rules: Rows, length: int, mutation: int) -> int:
    """Mutate some rules in place, and return how many there now are."""
    site, last = below(rng, length), length - 1
    if mutation == MISPAIRING:
        _move_rule(rules, last, 0, _CONDITIONS)
    elif mutation == REPLACEMENT:
        _replace(rng, settings, rules[site])
    elif mutation in (PAIR_SWAP, SINGLE_SWAP):
        other = (site + 1 + below(rng, last)) % length
        halves = _BOTH if mutation == PAIR_SWAP else _CONDITIONS + below(rng, 2)
        _swap(rules[site], rules[other], halves)
    elif mutation == DELETION:
        _move_rule(rules, site, last, _BOTH)
        return length - 1
    elif mutation == ADDITION:
        _write(
            rules[length], _any_condition(rng, settings), _any_phrase(rng, settings, settings.verbs)
        )
        _move_rule(rules, length, below(rng, length + 1), _BOTH)
        return length + 1
    elif mutation == DUPLICATION:
        _write(rules[length], rules[site].condition, rules[site].action)
        _move_rule(rules, length, site, _BOTH)
        return length + 1
    elif mutation == PRIORITY_SHIFT:
        start = last * below(rng, 2)
        _move_rule(rules, start, last - start, _BOTH)
    return length


@inner
def _replace(rng: Generator, settings: Record, rule: Record) -> None:
    condition, action = rule.condition, rule.action
    in_condition, similar = below(rng, 2), chance(rng, SIMILAR_CHANCE)
    while rule.condition == condition and rule.action == action:
        if not in_condition:
            verbs = settings.verbs
            rule.action = (
                _similar(rng, settings, verbs, action)
                if similar
                else _any_phrase(rng, settings, verbs)
            )
        elif not similar:
            rule.condition = _any_condition(rng, settings)
        elif below(rng, 3):
            rule.condition = _similar(rng, settings, settings.senses, condition)
        else:
            rule.condition = condition ^ NEGATED


@inlined
def _swap(one: Record, other: Record, halves: int) -> None:
    if halves & _CONDITIONS:
        one.condition, other.condition = other.condition, one.condition
    if halves & _ACTIONS:
        one.action, other.action = other.action, one.action


@inner
def _move_rule(rules: Rows, start: int, end: int, halves: int) -> None:
    """Move a rule, or half of one, to another index. Those in between shift by one."""
    way = 1 if end > start else -1
    while start != end:
        _swap(rules[start], rules[start + way], halves)
        start += way


@inner
def vary_body(rng: Generator, body: Rows, other: Rows, crossed: bool, risk: float) -> None:
    """Cross a body's genes with `other` if `crossed`, then mutate each with chance `risk`."""
    for trait in range(GRADED_COUNT):
        value = other[trait] if crossed and below(rng, 2) else body[trait]
        if chance(rng, risk):
            value += below(rng, 2 * _STEPS[trait] + 1) - _STEPS[trait]
        body[trait] = min(max(value, _LOWS[trait]), _HIGHS[trait])
    if crossed:
        theirs = below(rng, 1 << IMMUNE_GENES)
        body[IMMUNITY] = body[IMMUNITY] & ~theirs | other[IMMUNITY] & theirs
    if chance(rng, risk):
        body[IMMUNITY] ^= 1 << below(rng, IMMUNE_GENES)
