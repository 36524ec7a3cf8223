"""The words of an Islands rule, and their codes."""

import numpy as np

from sandbox.kit.ecosystem.rules import TERM_SHIFT, Term, codes

MAX_RULES = 32

SENSES = (
    Term("always", "Always holds. Its opposite is never."),
    Term("sometimes", "Holds on one turn in eight, at random."),
    Term("feel X", "An X is within reach."),
    Term("see X", "An X is in sight, in any direction."),
    Term("see X ahead", "The nearest X is within 45° of straight ahead."),
    Term("see X left", "The nearest X is on the left."),
    Term("see X right", "The nearest X is on the right."),
    Term("see X near", "An X is within half of the range of sight."),
    Term("hungry", "It has less energy than a newborn of its size."),
    Term("full", "It has enough energy to mate."),
    Term("pain", "It was bitten on the last turn."),
    Term("hot", "It has too much fur for this place and season."),
    Term("cold", "It has too little fur for this place and season."),
)
ALWAYS, SOMETIMES, FEEL, SEE, SEE_AHEAD, SEE_LEFT, SEE_RIGHT, SEE_NEAR = codes(
    SENSES, "always, sometimes, feel X, see X, see X ahead, see X left, see X right, see X near"
)
HUNGRY, FULL, PAIN, HOT, COLD = codes(SENSES, "hungry, full, pain, hot, cold")

VERBS = (
    Term("rest", "Stay still. This is also what it does when no rule works."),
    Term("turn left", "Turn 45° to the left."),
    Term("turn right", "Turn 45° to the right."),
    Term("crawl", "Go half a stride forward. It fails at the shore, as all moves do."),
    Term("move", "Go a stride forward."),
    Term("run", "Go two strides forward, for four times the energy of one."),
    Term("chase X", "Run at the nearest X, or walk if it is no creature. It fails within reach."),
    Term("flee X", "Run from the nearest X, turning aside at the shore."),
    Term("eat X", "Take a mouthful of plants or meat that is within reach."),
    Term("bite X", "Bite a creature that is within reach and feed on it, then digest."),
    Term("mate", "Have one young with a friend close by. Each pays a share."),
    Term("split", "Have one young alone. This needs more energy in store than mating does."),
)
REST, TURN_LEFT, TURN_RIGHT, CRAWL, MOVE, RUN, CHASE, FLEE, EAT, BITE, MATE, SPLIT = codes(
    VERBS,
    "rest, turn left, turn right, crawl, move, run, chase X, flee X, eat X, bite X, mate, split",
)

TARGETS = (
    Term("plants", "Forage underfoot, or else the richest of eight places at half its sight."),
    Term("meat", "A carcass. It is smelled from beyond the range of sight."),
    Term("food", "Meat, if it sees some and has the carnivory for it. Otherwise plants."),
    Term("shore", "Sea, cliff or the edge of the map, straight ahead."),
    Term("friend", "A creature that it could breed with."),
    Term("stranger", "A creature that it could not breed with."),
    Term("creature", "Any other creature."),
    Term("smaller", "A creature that is clearly smaller."),
    Term("bigger", "A creature that is clearly bigger."),
)
PLANTS, MEAT, FOOD, SHORE, FRIEND, STRANGER, CREATURE, SMALLER, BIGGER = codes(
    TARGETS, "plants, meat, food, shore, friend, stranger, creature, smaller, bigger"
)
SENSE_COUNT, VERB_COUNT, TARGET_COUNT = len(SENSES), len(VERBS), len(TARGETS)
# The targets from FRIEND on are creatures.
assert sorted((FRIEND, STRANGER, CREATURE, SMALLER, BIGGER)) == [*range(FRIEND, TARGET_COUNT)]

SENSE_HAS_TARGET = np.array([term.has_target for term in SENSES])
VERB_HAS_TARGET = np.array([term.has_target for term in VERBS])
# By verb and target: only food can be eaten, and only a creature can be bitten.
CAN_AIM = np.repeat(VERB_HAS_TARGET[:, None], TARGET_COUNT, axis=1)
CAN_AIM[EAT] = np.isin(range(TARGET_COUNT), (PLANTS, MEAT, FOOD))
CAN_AIM[BITE, :FRIEND] = False
# What a mutation draws from.
USEFUL_ACTIONS = np.array(
    [
        verb << TERM_SHIFT | target
        for verb in range(VERB_COUNT)
        for target in (np.flatnonzero(CAN_AIM[verb]) if VERB_HAS_TARGET[verb] else [0])
    ]
)

ANCESTOR = """
full -> mate
always -> split
feel food -> eat food
full -> chase friend
see food -> chase food
sometimes -> turn right
always -> move
always -> turn left
"""
