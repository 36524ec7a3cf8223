"""How a rule can fare when a creature reads it, in the Inspector's words."""

from sandbox.kit.ecosystem.rules import Outcome

OUTCOMES: list[tuple[Outcome, str]] = []


def _outcome(kind: Outcome, why: str) -> int:
    OUTCOMES.append((kind, why))
    return len(OUTCOMES) - 1


FIRES = _outcome("fires", "fires")
FALSE = _outcome("false", "its condition is false")
NOT_REACHED = _outcome("not reached", "not reached: a rule above fires first")
DIGESTING = _outcome("not reached", "not read: it is digesting")
BLOCKED = _outcome("failed", "failed: sea or cliff is in the way")
NOT_IN_SIGHT = _outcome("failed", "failed: none is in sight")
NOT_IN_REACH = _outcome("failed", "failed: none is within reach")
ALREADY_THERE = _outcome("failed", "failed: it is already within reach")
WRONG_TARGET = _outcome("failed", "failed: that cannot be done to such a thing")
TOO_WEAK = _outcome("failed", "failed: too little energy")
NO_FRIEND = _outcome("failed", "failed: no friend is close enough")
MATE_TOO_WEAK = _outcome("failed", "failed: the nearest friend has too little energy")
