"""The words of an Islands rule. Each is one row of a table, with a branch in `rules/`.

A new word goes at the end of its table, and needs a `switch`. Otherwise mutation would draw it in
older saves too, and their past would be lost.
"""

import numpy as np

from sandbox.kit.ecosystem.rules import TERM_SHIFT, Term
from sandbox.kit.ecosystem.tables import Table

MAX_RULES = 32
A_FOOD, A_CREATURE = "food", "creature"  # the families of targets that can be eaten, and bitten
A_GROUND = "ground"  # the family of targets that a creature can stand on
A_GAIT = "gait"  # the family of verbs that go straight ahead, and so fail only at the shore

SENSES = Table[Term]()
ALWAYS = SENSES.add(Term("always", "Always holds. Its opposite is never."))
SOMETIMES = SENSES.add(Term("sometimes", "Holds on one turn in eight, at random."))
FEEL = SENSES.add(Term("feel X", "An X is within reach."))
SEE = SENSES.add(Term("see X", "An X is in sight, in any direction."))
SEE_AHEAD = SENSES.add(Term("see X ahead", "The nearest X is within 45° of straight ahead."))
SEE_LEFT = SENSES.add(Term("see X left", "The nearest X is on the left."))
SEE_RIGHT = SENSES.add(Term("see X right", "The nearest X is on the right."))
SEE_NEAR = SENSES.add(Term("see X near", "An X is within half of the range of sight."))
HUNGRY = SENSES.add(Term("hungry", "It has less energy than a newborn of its size."))
FULL = SENSES.add(Term("full", "It has enough energy to mate.", wording="well fed"))
PAIN = SENSES.add(Term("pain", "It was bitten on the last turn.", wording="in pain"))
HOT = SENSES.add(Term("hot", "It has too much fur for this place and season.", wording="too hot"))
COLD = SENSES.add(
    Term("cold", "It has too little fur for this place and season.", wording="too cold")
)

VERBS = Table[Term]()
REST = VERBS.add(
    Term(
        "rest",
        "Stay still. This is also what it does when no rule works.",
        wording="Resting",
        habit="often rests",
    )
)
TURN_LEFT = VERBS.add(Term("turn left", "Turn 45° to the left.", wording="Turning left"))
TURN_RIGHT = VERBS.add(Term("turn right", "Turn 45° to the right.", wording="Turning right"))
CRAWL = VERBS.add(
    Term(
        "crawl",
        "Go half a stride forward. It fails at the shore, as all moves do.",
        family=A_GAIT,
        wording="Crawling",
        habit="creeps about",
    )
)
MOVE = VERBS.add(
    Term("move", "Go a stride forward.", family=A_GAIT, wording="Walking", habit="wanders")
)
RUN = VERBS.add(
    Term(
        "run",
        "Go two strides forward, for four times the energy of one.",
        family=A_GAIT,
        wording="Running",
        habit="runs about",
    )
)
CHASE = VERBS.add(
    Term(
        "chase X",
        "Run at the nearest X, or walk if it is no creature. It fails within reach.",
        wording="Chasing {}",
        habit="chases",
    )
)
FLEE = VERBS.add(
    Term(
        "flee X",
        "Run from the nearest X, turning aside at the shore.",
        wording="Fleeing from {}",
        habit="flees",
    )
)
EAT = VERBS.add(
    Term("eat X", "Take a mouthful of plants or meat that is within reach.", wording="Eating {}")
)
BITE = VERBS.add(
    Term(
        "bite X",
        "Bite a creature that is within reach and feed on it, then digest.",
        wording="Biting {}",
        habit="bites",
    )
)
MATE = VERBS.add(
    Term("mate", "Have one young with a friend close by. Each pays a share.", wording="Mating")
)
SPLIT = VERBS.add(
    Term(
        "split",
        "Have one young alone. This needs more energy in store than mating does.",
        wording="Having a young alone",
    )
)
FLY = VERBS.add(
    Term(
        "fly",
        "Make a short flight straight ahead, or a longer one to cross sea or cliffs.",
        switch="innovations",
        wording="Taking off",
        habit="flies about",
    )
)

TARGETS = Table[Term]()
PLANTS = TARGETS.add(
    Term(
        "plants",
        "Forage, seaweed or leaves where it stands, or else the richest of eight places "
        "at half its sight.",
        family=A_FOOD,
    )
)
MEAT = TARGETS.add(
    Term("meat", "A carcass. It is smelled from beyond the range of sight.", family=A_FOOD)
)
FOOD = TARGETS.add(
    Term(
        "food",
        "Meat, if it sees some and has the carnivory for it. Otherwise plants.",
        family=A_FOOD,
    )
)
SHORE = TARGETS.add(
    Term(
        "shore",
        "Ground that it cannot enter, or the edge of the map, straight ahead.",
        wording="the shore",
    )
)
FRIEND = TARGETS.add(
    Term(
        "friend",
        "A creature that it could breed with.",
        family=A_CREATURE,
        wording="a possible mate",
    )
)
STRANGER = TARGETS.add(
    Term(
        "stranger",
        "A creature that it could not breed with.",
        family=A_CREATURE,
        wording="a stranger",
    )
)
CREATURE = TARGETS.add(
    Term("creature", "Any other creature.", family=A_CREATURE, wording="another creature")
)
SMALLER = TARGETS.add(
    Term(
        "smaller",
        "A creature that is clearly smaller.",
        family=A_CREATURE,
        wording="a smaller creature",
    )
)
BIGGER = TARGETS.add(
    Term(
        "bigger",
        "A creature that is clearly bigger.",
        family=A_CREATURE,
        wording="a bigger creature",
    )
)
WATER = TARGETS.add(
    Term(
        "water",
        "The sea: where it is, or else at one of eight places at half its sight.",
        switch="innovations",
        family=A_GROUND,
        wording="the water",
    )
)
LAND = TARGETS.add(
    Term(
        "land",
        "Open land: where it is, or else at one of eight places at half its sight.",
        switch="innovations",
        family=A_GROUND,
        wording="dry land",
    )
)

for _term in (*SENSES[COLD + 1 :], *VERBS[SPLIT + 1 :], *TARGETS[BIGGER + 1 :]):
    if not _term.switch:
        raise ImportError(f"the word {_term.text!r} needs a switch")

TARGET_COUNT = len(TARGETS)
SENSE_HAS_TARGET = np.array([term.has_target for term in SENSES])
VERB_HAS_TARGET = np.array([term.has_target for term in VERBS])
IS_CREATURE = np.array([term.family == A_CREATURE for term in TARGETS])
IS_UNDERFOOT = np.array([term.family == A_GROUND or term.text == "plants" for term in TARGETS])
# By verb and target: only food can be eaten, and only a creature can be bitten.
CAN_AIM = np.repeat(VERB_HAS_TARGET[:, None], TARGET_COUNT, axis=1)
CAN_AIM[EAT], CAN_AIM[BITE] = [term.family == A_FOOD for term in TARGETS], IS_CREATURE
USEFUL_ACTIONS = [
    verb << TERM_SHIFT | target
    for verb, has_target in enumerate(VERB_HAS_TARGET)
    for target in (np.flatnonzero(CAN_AIM[verb]).tolist() if has_target else [0])
]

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
