"""How a rule can fare when a creature reads it, in the Inspector's words."""

from sandbox.kit.ecosystem.rules import Outcomes

OUTCOMES = Outcomes()
FIRES = OUTCOMES.add("fires", "fires")
FALSE = OUTCOMES.add("false", "its condition is false")
NOT_REACHED = OUTCOMES.add("not reached", "not reached: a rule above fires first")
DIGESTING = OUTCOMES.add("not reached", "not read: it is digesting")
BLOCKED = OUTCOMES.add("failed", "failed: it cannot cross the ground ahead")
NOT_IN_SIGHT = OUTCOMES.add("failed", "failed: none is in sight")
NOT_IN_REACH = OUTCOMES.add("failed", "failed: none is within reach")
ALREADY_THERE = OUTCOMES.add("failed", "failed: it is already within reach")
WRONG_TARGET = OUTCOMES.add("failed", "failed: that cannot be done to such a thing")
TOO_WEAK = OUTCOMES.add("failed", "failed: too little energy")
NO_FRIEND = OUTCOMES.add("failed", "failed: no friend is close enough")
MATE_TOO_WEAK = OUTCOMES.add("failed", "failed: the nearest friend has too little energy")
NO_MATE = OUTCOMES.add("failed", "failed: no friend that is close enough has the energy to mate")
IS_MALE = OUTCOMES.add("failed", "failed: only a female can bear young")
NEEDS_MATE = OUTCOMES.add("failed", "failed: with two sexes, nobody breeds alone")
CANNOT_FLY = OUTCOMES.add("failed", "failed: its wings do not lift it")
NO_LANDING = OUTCOMES.add("failed", "failed: there is nowhere ahead to land")
ALOFT = OUTCOMES.add("not reached", "not read: it is in the air")
