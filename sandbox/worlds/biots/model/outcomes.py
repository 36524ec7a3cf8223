"""What can come of reading a rule: each outcome, with its reason for the Inspector."""

from sandbox.kit.ecosystem.rules import Outcome

OUTCOMES: list[tuple[Outcome, str]] = []


def _add(outcome: Outcome, reason: str) -> int:
    OUTCOMES.append((outcome, reason))
    return len(OUTCOMES) - 1


FIRES = _add("fires", "fires")
STEERS = _add("steers", "steers the reading")
FALSE = _add("false", "its condition is false")
SKIPPED = _add("skipped", "skipped by the rule above")
CLOSED = _add("skipped", "skipped: its block is closed")
OTHER_BRANCH = _add("skipped", "skipped: an earlier branch was taken")
NOT_REACHED = _add("not reached", "not reached: a rule above fires first")
NO_EFFECT = _add("failed", "failed: it does nothing")
ROCK_IN_WAY = _add("failed", "failed: a rock is in the way")
BIOT_IN_WAY = _add("failed", "failed: a biot is in the way")
AMONG_TREES = _add("failed", "failed: not possible among trees")
INVALID_TARGET = _add("failed", "failed: that cannot be done to such a thing")
NO_LEAVES = _add("failed", "failed: there are no leaves in winter")
NO_TARGET = _add("failed", "failed: nothing that fits is in reach and in front")
TOO_WEAK = _add("failed", "failed: too little energy")
NO_FRIEND = _add("failed", "failed: no friend is in reach")
NO_ROOM = _add("failed", "failed: the population is at its limit")
REFUSED = _add("failed", "failed: the father refuses")
NO_TREE = _add("failed", "failed: no grown tree is in reach")
ALREADY_CARRYING = _add("failed", "failed: it carries something already")
NOT_CARRYING = _add("failed", "failed: it carries nothing")
BUSY = _add("not reached", "not read: it is busy with a meal")
GRANTS = _add("steers", "holds, and so the next rule's condition does")

# The Inspector tells this case of NO_TARGET apart. A turn has no need to.
UP_A_TREE: tuple[Outcome, str] = ("failed", "failed: its prey is up a tree")
