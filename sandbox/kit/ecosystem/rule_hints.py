"""What to tell someone whose rule cannot be read."""

from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches

from ...errors import quoted

MOST_LISTED = 12
MOST_WORDS = 8  # of a phrase that is examined word by word
TYPO_LIKENESS = 0.65

# What people write, and what they may mean. Each world is offered only the phrases that it has.
_EVERYDAY = {
    "run away, run from, escape, flee, avoid, hide": "flee, flee bigger, retreat, jump",
    "hunt, follow, go to, approach, seek, find, chase": "chase, chase stranger, run",
    "kill, fight, attack, bite": "bite, attack, grab",
    "breed, reproduce, clone, divide": "mate, split",
    "sleep, wait, stop, stay, rest, relax": "rest, relax",
    "walk, wander, go, forward": "move",
    "graze": "eat plants, eat fruit",
    "grass, plant, plants, leaves, fruit": "plants, fruit",
    "predator, hunter, danger": "bigger, foe",
    "prey, enemy, foe": "smaller, stranger, foe",
    "carcass, carrion, corpse": "meat",
    "water, sea, wall, edge": "shore, rock",
    "touch, touching, at": "feel",
    "smell, hear, sees": "see",
    "hurt, attacked, bitten": "pain",
    "starving, tired": "hungry",
    "else, otherwise, true": "always",
    "if, when, then, do, from, a, an, the, is, i, it": "",
}
_MEANT = {
    written: meant.split(", ") for all_, meant in _EVERYDAY.items() for written in all_.split(", ")
}


def explain_rule(
    condition: str, action: str, conditions: Collection[str], actions: Collection[str]
) -> str:
    """What is wrong with each side of a rule."""
    if condition in actions and action in conditions:
        return f"the condition comes first: write {quoted(f'{action} -> {condition}')}"
    sides = (("condition", condition, conditions), ("action", action, actions))
    problems = [
        explain(what, phrase, known) for what, phrase, known in sides if phrase not in known
    ]
    return " Also, ".join(problems)


def explain(what: str, phrase: str, known: Collection[str]) -> str:
    """Why `phrase` is no known `what`, and what to write instead."""
    unknown, words = f"unknown {what} {quoted(phrase)}", phrase.split()[:MOST_WORDS]
    if endings := _next_words(words, known):
        return f"the {what} {quoted(phrase)} needs one more word: {_either(endings)}."
    if {"and", "or"} & set(words[1:]):
        return f"{unknown}; a rule has one {what}, so write two rules."
    if meant := _reworded(words, known):
        return f"{unknown}; did you mean {_either(meant[:3])}?"
    good = next(count for count in range(len(words), -1, -1) if _begins(words[:count], known))
    head, fitting = " ".join(words[:good]), _next_words(words[:good], known)
    wrong = words[good][:60] if good < len(words) else ""
    for nearest in get_close_matches(wrong, fitting, 1, TYPO_LIKENESS):
        if len(words) == 1:
            return f"{unknown}; did you mean {nearest!r}?"
        where = f"in the {what} {quoted(phrase)}"
        return f"{where}, unknown word {quoted(wrong)}; did you mean {nearest!r}?"
    if head in known:
        return f"{unknown}; did you mean {head!r}?"
    if head:
        return f"{unknown}; after {head!r} comes {_either(fitting)}."
    return f"{unknown}; it can begin with {_either(fitting)}."


def _begins(words: Sequence[str], known: Collection[str]) -> bool:
    return " ".join(words) in known or bool(_next_words(words, known))


def _next_words(words: Sequence[str], known: Collection[str]) -> list[str]:
    """The words that can follow, in the world's order, which puts the commonest first."""
    head = "".join(f"{word} " for word in words)
    rests = (each.removeprefix(head) for each in known if each.startswith(head))
    return list(dict.fromkeys(rest.partition(" ")[0] for rest in rests))


def _reworded(words: Sequence[str], known: Collection[str]) -> list[str]:
    """The known phrases that `words` become when everyday words are replaced."""

    def endings(head: list[str], rest: Sequence[str]) -> Iterator[str]:
        if not _begins(head, known):
            return
        if not rest:
            yield " ".join(head)
            return
        yield from endings([*head, rest[0]], rest[1:])
        for length in (2, 1)[len(rest) < 2 :]:
            for meant in _MEANT.get(" ".join(rest[:length]), ()):
                yield from endings([*head, *meant.split()], rest[length:])

    found = list(dict.fromkeys(filter(None, endings([], words))))
    whole = [phrase for phrase in found if phrase in known]
    return whole or [each for phrase in found for each in known if each.startswith(f"{phrase} ")]


def _either(words: Sequence[str]) -> str:
    *first, last = map(repr, words[:MOST_LISTED])
    if len(words) > MOST_LISTED:
        return f"{', '.join([*first, last])} or one of {len(words) - MOST_LISTED} more"
    return f"{', '.join(first)} or {last}" if first else last
