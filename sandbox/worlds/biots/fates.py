"""The ways to be born and to die, and the running totals that count them."""

import numpy as np

from sandbox.report import SHARED_CAUSES, SHARED_OPERATORS

MUTATIONS = (
    "mispairing",
    "replacement",
    "pair swap",
    "single swap",
    "deletion",
    "addition",
    "duplication",
    "priority shift",
)
UNCHANGED, MISPAIRING, REPLACEMENT, PAIR_SWAP, SINGLE_SWAP = range(5)
DELETION, ADDITION, DUPLICATION, PRIORITY_SHIFT = range(5, 9)

# A mutant's operator is that of its way of birth, plus its mutation.
OPERATORS = (
    *SHARED_OPERATORS,
    "immigrant",
    "laid by a tree",
    *(
        name
        for way in ("split", "mating", "egg")
        for name in (way, *(f"{way} with {mutation}" for mutation in MUTATIONS))
    ),
)
IMMIGRANT, TREE_LAID, BY_SPLIT, BY_MATING, BY_EGG = map(
    OPERATORS.index, ("immigrant", "laid by a tree", "split", "mating", "egg")
)
IS_MUTANT = np.array([" with " in name for name in OPERATORS])
IS_SEXUAL = np.array([name.startswith(("mating", "egg")) for name in OPERATORS])

CAUSES = (*SHARED_CAUSES, "starved", "poisoned", "old age", "killed", "divided")
STARVED, POISONED, OLD_AGE, KILLED, DIVIDED = range(len(SHARED_CAUSES), len(CAUSES))

TOTALS = {
    "biot_turns": ("Biot-turns", "Turns taken by all biots together."),
    "blocked_turns": ("Blocked turns", "Turns on which a rock stopped a biot and it relaxed."),
    "births": ("Births", "A split is two births, and an egg is one when it hatches."),
    "sexual_births": ("Sexual births", "Births from a mating, live or by egg."),
    "mutant_births": ("Mutant births", "Births with a mutation."),
    "arrivals": ("Arrivals", "Founders, immigrants and biots added by hand: these are no births."),
    "deaths": ("Deaths", "By hunger, poison, old age or a kill. A split is no death."),
    "starvations": ("Starved", "Deaths by hunger."),
    "poisonings": ("Poisoned", "Deaths from eating a fungus."),
    "old_age_deaths": ("Died of old age", "Deaths by old age."),
    "kills": ("Killed", "Deaths from an attack, a grab or a push."),
    "splits": ("Splits", "Lives that ended by dividing in two."),
    "removals": ("Removed", "Biots taken away by hand: these are no deaths."),
    "lives_ended": ("Lives ended", "Deaths and splits together."),
    "turns_lived": ("Turns lived", "The ages at which those lives ended, added up."),
    "offspring": ("Offspring", "The young and eggs of those lives, credited to the first parent."),
}
