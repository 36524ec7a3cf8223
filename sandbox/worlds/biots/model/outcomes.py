"""What can come of reading a rule: each outcome, with its reason for the Inspector."""

from sandbox.kit.ecosystem.rules import Outcome, Outcomes

OUTCOMES = Outcomes()
FIRES = OUTCOMES.add("fires", "fires")
STEERS = OUTCOMES.add("steers", "steers the reading")
FALSE = OUTCOMES.add("false", "its condition is false")
SKIPPED = OUTCOMES.add("skipped", "skipped by the rule above")
CLOSED = OUTCOMES.add("skipped", "skipped: its block is closed")
OTHER_BRANCH = OUTCOMES.add("skipped", "skipped: an earlier branch was taken")
NOT_REACHED = OUTCOMES.add("not reached", "not reached: a rule above fires first")
NO_EFFECT = OUTCOMES.add("failed", "failed: it does nothing")
ROCK_IN_WAY = OUTCOMES.add("failed", "failed: a rock is in the way")
BIOT_IN_WAY = OUTCOMES.add("failed", "failed: a biot is in the way")
AMONG_TREES = OUTCOMES.add("failed", "failed: not possible among trees")
INVALID_TARGET = OUTCOMES.add("failed", "failed: that cannot be done to such a thing")
NO_LEAVES = OUTCOMES.add("failed", "failed: there are no leaves in winter")
NO_TARGET = OUTCOMES.add("failed", "failed: nothing that fits is in reach and in front")
TOO_WEAK = OUTCOMES.add("failed", "failed: too little energy")
NO_FRIEND = OUTCOMES.add("failed", "failed: no friend is in reach")
NO_ROOM = OUTCOMES.add("failed", "failed: the population is at its limit")
REFUSED = OUTCOMES.add("failed", "failed: the father refuses")
NO_TREE = OUTCOMES.add("failed", "failed: no grown tree is in reach")
ALREADY_CARRYING = OUTCOMES.add("failed", "failed: it carries something already")
NOT_CARRYING = OUTCOMES.add("failed", "failed: it carries nothing")
BUSY = OUTCOMES.add("not reached", "not read: it is busy with a meal")
GRANTS = OUTCOMES.add("steers", "holds, and so the next rule's condition does")

# The Inspector tells this case of NO_TARGET apart. A turn has no need to.
UP_A_TREE: tuple[Outcome, str] = ("failed", "failed: its prey is up a tree")
