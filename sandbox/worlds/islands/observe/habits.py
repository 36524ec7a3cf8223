"""What the members of a species really do, and the plain words for it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ..genetics.genome import FORM
from ..model.habitats import AT_SEA, IN_AIR
from ..model.records import Rows
from ..model.words import A_GAIT, VERBS
from ..species.sketch import WHOLE, Sketch

HERDING = "herd"  # stands among the actions, though it comes from a gene
HABIT, PASTIME = 0.003 * WHOLE, 0.05 * WHOLE  # the least shares of turns that are worth telling
COMMON = 0.6  # of the grown members must have done something, for it to become a habit
GROWN = 100  # turns of age

_OTHERS = {
    "friend": "its own kind",
    "stranger": "strangers",
    "creature": "any creature",
    "smaller": "anything smaller",
    "bigger": "anything bigger",
}
_VERBS = {verb.text[:-2]: verb.habit for verb in VERBS if verb.habit and verb.has_target}
_TOWARDS_OTHERS = {
    f"{verb} {target}": f"{does} {whom}"
    for verb, does in _VERBS.items()
    for target, whom in _OTHERS.items()
    if (verb, target) != ("chase", "friend")  # which is how nearly all find a mate
} | {"flee friend": "spreads out from its own kind", "flee creature": "keeps to itself"}
_FORAGING = {"chase food": "seeks out food", "chase plants": "seeks out plants"}
_PASTIMES = {
    "chase meat": "seeks out carrion",
    "eat meat": "eats carrion",
    "flee meat": "keeps away from carrion",
    "chase water": "makes for the water",
    "flee water": "keeps away from the water",
    "chase land": "makes for dry land",
    "flee land": "keeps away from dry land",
    **{verb.text: verb.habit for verb in VERBS if verb.habit and not verb.has_target},
    **_FORAGING,
}
_HERDS = {AT_SEA: "swims in schools", IN_AIR: "moves in flocks"}
_GAITS = {verb.text for verb in VERBS if verb.family == A_GAIT}


def actions_of(sketch: Sketch) -> Counter[str]:
    """The share of turns that goes to each action, whichever rule does it."""
    actions = Counter[str]()
    for rule, share in sketch.habits:
        actions[rule.partition(" -> ")[2]] += share
    return actions


def doers_among(sample: Rows) -> dict[str, float]:
    """For each action, find the share of some members that have done it, leaving out the young."""
    is_grown = sample["age"] >= min(GROWN, sample["age"].max())
    who, which = np.nonzero(sample["fired"] * is_grown[:, None])
    done = set(zip(who.tolist(), sample["rules"][who, 2 * which + 1].tolist(), strict=True))
    grown, actions = np.count_nonzero(is_grown), FORM.vocabulary.actions
    return {actions[code]: count / grown for code, count in Counter(it for _, it in done).items()}


def habits_of(
    sketch: Sketch, doers: Mapping[str, float] | None, held: Sequence[str]
) -> tuple[str, ...]:
    """List a species' habits. One that it `held` stays until it is half as common as a new one.

    `doers` is None if it is not known how many members do each thing.
    """
    actions = actions_of(sketch)

    def holds(action: str, ease: float) -> bool:
        if action == HERDING:  # those just released together have not yet moved
            return sketch.moves_in_herds and bool(sketch.habits)
        least = HABIT if action in _TOWARDS_OTHERS else PASTIME if action in _PASTIMES else np.inf
        is_common = doers is None or doers.get(action, 0) >= ease * COMMON
        return is_common and actions[action] >= ease * ease * least

    kept = [action for action in held if holds(action, 0.5)]
    new = (action for action in (HERDING, *dict(actions.most_common())) if holds(action, 1))
    return tuple(dict.fromkeys([*kept, *new]))


def in_words(action: str, habitat: int) -> str:
    """Word a habit, as in "spreads out from its own kind"."""
    if action == HERDING:
        return _HERDS.get(habitat, "moves in herds")
    if habitat == AT_SEA and action in _GAITS:
        return "swims about"
    return _TOWARDS_OTHERS.get(action) or _PASTIMES.get(action, "")


def most_telling(habits: Sequence[str], habitat: int) -> Iterator[str]:
    """Word some habits. Herding, hunting and fleeing come first, and else the oldest pastime."""
    if HERDING in habits:
        yield in_words(HERDING, habitat)
    by_verb = {each.split()[0]: each for each in habits[::-1] if each in _TOWARDS_OTHERS}
    chased, bitten = (by_verb.get(verb, verb).partition(" ")[2] for verb in ("chase", "bite"))
    if bitten:
        both = f"{_VERBS['chase']} and " * (chased == bitten)
        yield both + in_words(by_verb["bite"], habitat)
    if chased and chased != bitten:
        yield in_words(by_verb["chase"], habitat)
    if "flee" in by_verb:
        yield in_words(by_verb["flee"], habitat)
    if not by_verb and HERDING not in habits:
        yield from [in_words(each, habitat) for each in habits if each in _PASTIMES][:1]


def habits_beyond(habits: Sequence[str], one: Sketch, other: Sketch) -> list[str]:
    """Word those of one species' habits to which another gives under a tenth as many turns."""
    own, others = actions_of(one), actions_of(other)
    beyond = [
        action
        for action in habits
        if action not in _FORAGING
        and (not other.moves_in_herds if action == HERDING else own[action] > 10 * others[action])
    ]
    beyond.sort(key=lambda action: action in _PASTIMES)
    return list(dict.fromkeys(filter(None, (in_words(each, one.habitat) for each in beyond))))
