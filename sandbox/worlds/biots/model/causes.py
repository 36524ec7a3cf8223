"""The kinds of birth, the causes of death, and the running totals that count them."""

import numpy as np

from sandbox.kit.ecosystem.causes import BY_HAND, KILLING, OLD_AGE_DEATH, POISON, STARVATION, Cause
from sandbox.kit.report import SHARED_OPERATORS

from .codes import codes_in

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
MISPAIRING, REPLACEMENT = codes_in(MUTATIONS, "mispairing", "replacement")
PAIR_SWAP, SINGLE_SWAP = codes_in(MUTATIONS, "pair swap", "single swap")
DELETION, ADDITION, DUPLICATION = codes_in(MUTATIONS, "deletion", "addition", "duplication")
PRIORITY_SHIFT = MUTATIONS.index("priority shift")

# A mutant's operator is that of its way of birth, plus 1, plus its mutation.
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
IMMIGRANT, TREE_LAID = codes_in(OPERATORS, "immigrant", "laid by a tree")
BY_SPLIT, BY_MATING, BY_EGG = codes_in(OPERATORS, "split", "mating", "egg")
IS_MUTANT = np.array([" with " in name for name in OPERATORS])
IS_SEXUAL = np.array([name.startswith(("mating", "egg")) for name in OPERATORS])

FATES = (
    *BY_HAND,
    STARVATION,
    Cause("poisoned", "got poisoned", blame=POISON),
    OLD_AGE_DEATH,
    KILLING,
    Cause("divided", "divided", is_death=False),
)
CAUSES = tuple(cause.name for cause in FATES)
STARVED, POISONED, OLD_AGE = codes_in(CAUSES, "starved", "poisoned", "old age")
KILLED, DIVIDED = codes_in(CAUSES, "killed", "divided")

TOTALS = {
    "biot_turns": ("Biot-turns", "Turns taken by all biots together."),
    "blocked_turns": ("Blocked turns", "Turns on which a rock stopped a biot and it relaxed."),
    "births": ("Births", "A split is two births, and an egg is one when it hatches."),
    "sexual_births": ("Sexual births", "Births from a mating, live or by egg."),
    "mutant_births": (
        "Mutant births",
        "Births with a mutation of the rules, and not just of the body.",
    ),
    "arrivals": ("Arrivals", "Founders, immigrants and biots added by hand: these are no births."),
    "deaths": ("Deaths", "By hunger, poison, old age or a kill. A split is no death."),
    "starvations": ("Starved", "Deaths from lack of energy, whatever used it up."),
    "poisonings": ("Poisoned", "Deaths from eating a fungus."),
    "old_age_deaths": (
        "Died of old age",
        "Deaths at the end of a life that wounds may have shortened.",
    ),
    "kills": ("Killed", "Deaths from an attack, a grab, a push or venom."),
    "splits": ("Splits", "Lives that ended by dividing in two."),
    "removals": ("Removed", "Biots taken away by hand: these are no deaths."),
    "lives_ended": ("Lives ended", "Deaths and splits together."),
    "turns_lived": ("Turns lived", "The ages at which those lives ended, added up."),
    "offspring": ("Offspring", "The young and eggs of those lives, credited to the first parent."),
}
