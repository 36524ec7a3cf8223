"""The words of a rule, and their codes.

A condition is a sense, perhaps negated, and an action is a verb. Either may name a target.
"""

import numpy as np

from sandbox.kit.ecosystem.rules import TARGET_BITS, Term

from .codes import check_fits, codes_in, set_of
from .kinds import BIOTS, GROUPS, SPECIES, SPECIES_COUNT, TREES

MAX_RULES = 64


def _term(text: str, family: str, meaning: str, switch: str = "") -> Term:
    return Term(text, meaning, switch, family)


SENSES = (
    _term("always", "always", "Always holds. Its opposite is never."),
    _term("feel X", "things", "An X is within reach, in any direction."),
    _term("see X left", "things", "An X is in the wedge of sight 45° to the left."),
    _term("see X ahead", "things", "An X is in the wedge of sight straight ahead."),
    _term("see X right", "things", "An X is in the wedge of sight 45° to the right."),
    _term("hungry", "body", "Its energy is low: under 1500, in the usual body."),
    _term("full", "body", "It has energy to spare after breeding the way it was born."),
    _term("juvenile", "body", "It is in the first fifth of its life."),
    _term("ancient", "body", "It is in the last fifth of its life."),
    _term("pain", "body", "It was attacked, grabbed or pushed since its last turn."),
    _term("spring", "seasons", "It is spring."),
    _term("summer", "seasons", "It is summer."),
    _term("autumn", "seasons", "It is autumn."),
    _term("winter", "seasons", "It is winter."),
    _term("hot", "seasons", "It is spring or summer."),
    _term("cold", "seasons", "It is autumn or winter."),
    _term("see X near", "things", "An X is in the nearest third of any wedge.", "ranged_sight"),
    _term("see X midway", "things", "An X is in the middle third of any wedge.", "ranged_sight"),
    _term("see X far", "things", "An X is in the farthest third of any wedge.", "ranged_sight"),
    _term("new moon", "seasons", "It is the first 7 of the moon's 28 turns.", "moon"),
    _term("waxing moon", "seasons", "It is the second 7 of the moon's 28 turns.", "moon"),
    _term("full moon", "seasons", "It is the third 7 of the moon's 28 turns.", "moon"),
    _term("waning moon", "seasons", "It is the last 7 of the moon's 28 turns.", "moon"),
    _term("facing north", "body", "It heads north, or within 45° of that.", "compass"),
    _term("facing east", "body", "It heads east, or within 45° of that.", "compass"),
    _term("facing south", "body", "It heads south, or within 45° of that.", "compass"),
    _term("facing west", "body", "It heads west, or within 45° of that.", "compass"),
    _term("wet", "seasons", "It is spring or autumn.", "rains"),
    _term("dry", "seasons", "It is summer or winter.", "rains"),
)
SENSE_NAMES = tuple(term.text for term in SENSES)
ALWAYS, FEEL = codes_in(SENSE_NAMES, "always", "feel X")
SEE_LEFT, SEE_AHEAD, SEE_RIGHT = codes_in(SENSE_NAMES, "see X left", "see X ahead", "see X right")
HUNGRY, FULL, PAIN = codes_in(SENSE_NAMES, "hungry", "full", "pain")
JUVENILE, ANCIENT = codes_in(SENSE_NAMES, "juvenile", "ancient")
IN_SPRING, IN_SUMMER = codes_in(SENSE_NAMES, "spring", "summer")
IN_AUTUMN, IN_WINTER = codes_in(SENSE_NAMES, "autumn", "winter")
HOT, COLD, WET, DRY = codes_in(SENSE_NAMES, "hot", "cold", "wet", "dry")
SEE_NEAR, SEE_MIDWAY, SEE_FAR = codes_in(SENSE_NAMES, "see X near", "see X midway", "see X far")
NEW_MOON, WAXING_MOON = codes_in(SENSE_NAMES, "new moon", "waxing moon")
FULL_MOON, WANING_MOON = codes_in(SENSE_NAMES, "full moon", "waning moon")
FACING_NORTH, FACING_EAST = codes_in(SENSE_NAMES, "facing north", "facing east")
FACING_SOUTH, FACING_WEST = codes_in(SENSE_NAMES, "facing south", "facing west")

VERBS = (
    _term("relax", "rest", "Sleep, for 5 energy."),
    _term("turn left", "moving", "Turn 45° to the left, for 10 energy."),
    _term("turn right", "moving", "Turn 45° to the right, for 10 energy."),
    _term("crawl", "moving", "Go 10 px forward, for 10 energy. A snake crawls over rocks."),
    _term("move", "moving", "Go 15 px forward, or 10 among trees, for 20 energy."),
    _term("run", "moving", "Go 30 px forward (a snake 20), or 15 among trees, for 45 energy."),
    _term("jump", "moving", "Go 60 px forward over anything, for 90 energy."),
    _term("retreat", "moving", "Go 10 px back (a snake 15), for 20 energy. Not among trees."),
    _term("strafe left", "moving", "Go 10 px left (a snake 15), for 20 energy. Not among trees."),
    _term("strafe right", "moving", "Go 10 px right (a snake 15), for 20 energy. Not among trees."),
    _term("curve left", "moving", "Move if it can, then turn left, for 30 energy."),
    _term("curve right", "moving", "Move if it can, then turn right, for 30 energy."),
    _term("eat X", "contact", "Take the energy of an edible X that it feels and faces."),
    _term(
        "attack X", "contact", "Shorten the life of an X that it feels and faces, for 20 energy."
    ),
    _term("grab X", "contact", "Attack a biot and pull it close, for 30 energy; or eat."),
    _term("push X", "contact", "Shift and hurt an X, for 40 energy (a rock 200). An egg hatches."),
    _term("split", "breeding", "With 8000 energy, become two newborns."),
    _term("mate", "breeding", "With a friend in reach, bear young at 4000 each, keeping 2000."),
    _term("lay", "breeding", "With a friend in reach, lay eggs at 1500 each, keeping 2000."),
    _term("pass", "rest", "Do nothing, and read on: an inactive rule."),
    _term("skip", "steering", "If the condition holds, skip the next rule."),
    _term("and", "steering", "Unless the condition holds, skip the next rule."),
    _term("if", "steering", "Open a block that is read only if the condition holds."),
    _term("else if", "steering", "Open a block that is read only if no earlier branch was."),
    _term("end", "steering", "Close a chain of blocks, whatever the condition."),
    _term("or", "steering", "If the condition holds, so does the next rule's.", "either_or"),
    _term("flip", "moving", "Turn right round, for 20 energy.", "flipping"),
    _term(
        "climb",
        "moving",
        "Go up a tree, safe from the ground while it rests, for 30 energy.",
        "climbing",
    ),
    _term("carry X", "contact", "Pick up food, for 10 energy and 5 a turn.", "carrying"),
    _term("drop", "moving", "Put down what it carries, for 5 energy.", "carrying"),
)
VERB_NAMES = tuple(term.text for term in VERBS)
RELAX, TURN_LEFT, TURN_RIGHT = codes_in(VERB_NAMES, "relax", "turn left", "turn right")
CRAWL, MOVE, RUN, JUMP = codes_in(VERB_NAMES, "crawl", "move", "run", "jump")
RETREAT, STRAFE_LEFT, STRAFE_RIGHT = codes_in(VERB_NAMES, "retreat", "strafe left", "strafe right")
CURVE_LEFT, CURVE_RIGHT = codes_in(VERB_NAMES, "curve left", "curve right")
EAT, ATTACK, GRAB, PUSH = codes_in(VERB_NAMES, "eat X", "attack X", "grab X", "push X")
SPLIT, MATE, LAY = codes_in(VERB_NAMES, "split", "mate", "lay")
PASS, SKIP, AND, OR = codes_in(VERB_NAMES, "pass", "skip", "and", "or")
IF, ELSE_IF, END = codes_in(VERB_NAMES, "if", "else if", "end")
FLIP, CLIMB, CARRY, DROP = codes_in(VERB_NAMES, "flip", "climb", "carry X", "drop")
BRANCHING = set_of(IF, ELSE_IF, END)
STEERING = BRANCHING | set_of(SKIP, AND, OR)

TARGETS = {
    "food": "Fruit, meat, an egg or a fungus.",
    "fruit": "An apple, a cherry or a cone.",
    "apple": "Ripens to 3000 energy.",
    "cherry": "Ripens to 1500 energy.",
    "cone": "Holds 500 energy.",
    "meat": "Holds the energy that its biot died with.",
    "egg": "Holds 1000 energy, and hatches after 50 turns.",
    "fungus": "Poison: eating it costs 2000 energy, or 0 to 4000 where poison ripens.",
    "rock": "Blocks the way. It can be pushed, or with thorns on, attacked.",
    "tree": "A tree of any kind. Its leaves give 10 less than to a biot that names the kind.",
    "apple tree": "Its leaves can be eaten, but not in winter.",
    "cherry tree": "Its leaves can be eaten, but not in winter.",
    "pine": "Cannot be eaten, nor attacked unless thorns are on.",
    "biot": "A living creature of any species.",
    "friend": "A biot of the same species.",
    "foe": "A biot of another species.",
} | {name: f"A biot of the species {name}." for name in SPECIES}
TARGETS |= {
    "sapling": "A tree of any kind that has yet to grow up.",
    "dead wood": "A dead tree, where those are left standing.",
    "kin": "A friend whose lineage has nearly its own colour.",
    "stranger": "Any biot that is not kin.",
}
TARGET_SWITCHES = dict.fromkeys(("sapling", "dead wood"), "woodcraft")
TARGET_SWITCHES |= dict.fromkeys(("kin", "stranger"), "kinship")
TARGET_NAMES = tuple(TARGETS)
TARGET_TERMS = tuple(Term(*pair, TARGET_SWITCHES.get(pair[0], "")) for pair in TARGETS.items())
ANY_TREE = TARGET_NAMES.index("tree")

check_fits("targets", TARGETS, TARGET_BITS + 1)

# Extra bits in a set of kinds, each of which narrows it: only saplings, only kin, and so on.
YOUNG, GROWN, RELATED, UNRELATED, ON_THE_GROUND = (1 << bit for bit in range(32, 37))
QUALIFIERS = YOUNG | GROWN | RELATED | UNRELATED | ON_THE_GROUND


def _kinds_meant(target: str, species: int) -> int:
    own = set_of(species)
    relative = {"friend": own, "foe": BIOTS & ~own, "kin": own | RELATED}
    return (GROUPS | relative | {"stranger": BIOTS | UNRELATED, "sapling": TREES | YOUNG})[target]


# The set of kinds that a target means, by the species that asks.
TARGET_KINDS = np.array(
    [[_kinds_meant(name, own) for name in TARGETS] for own in range(SPECIES_COUNT)]
)


def depths(verbs: list[int]) -> list[int]:
    """How deeply each rule is nested. An `else if` or an `end` is at the depth of its `if`."""
    found, depth = [], 0
    for verb in verbs:
        if verb in (ELSE_IF, END) and depth:
            depth -= 1
        found.append(depth)
        depth += verb in (IF, ELSE_IF)
    return found
