"""How a meme can fare when it is read."""

from .inspection import Outcome

VERDICTS: tuple[tuple[Outcome, str], ...] = (
    ("fires", "fires"),
    ("steers", "steers the reading"),
    ("false", "its condition is false"),
    ("skipped", "skipped by the meme above"),
    ("skipped", "skipped: its block is closed"),
    ("skipped", "skipped: an earlier branch was taken"),
    ("not reached", "not reached: a meme above fires first"),
    ("failed", "failed: it does nothing"),
    ("failed", "failed: a rock is in the way"),
    ("failed", "failed: a biot is in the way"),
    ("failed", "failed: not possible among trees"),
    ("failed", "failed: that cannot be done to such a thing"),
    ("failed", "failed: there are no leaves in winter"),
    ("failed", "failed: nothing that fits is in reach and in front"),
    ("failed", "failed: too little energy"),
    ("failed", "failed: no friend is in reach"),
    ("failed", "failed: the population is at its limit"),
    ("failed", "failed: the father refuses"),
    ("failed", "failed: no grown tree is in reach"),
    ("failed", "failed: it carries something already"),
    ("failed", "failed: it carries nothing"),
    ("not reached", "not read: it is busy with a meal"),
    ("steers", "holds, and so the next meme's condition does"),
)
FIRES, STEERS, FALSE, SKIPPED, CLOSED, OTHER_BRANCH, NOT_REACHED, DORMANT = range(8)
ROCK_IN_WAY, BIOT_IN_WAY, AMONG_TREES, UNFIT_TARGET, NO_LEAVES, NO_TARGET = range(8, 14)
TOO_WEAK, NO_FRIEND, NO_ROOM, REFUSED, NO_TREE, LADEN, UNLADEN, BUSY, GRANTS = range(14, 23)

# The Inspector tells this case of NO_TARGET apart. A turn has no need to.
UP_A_TREE: tuple[Outcome, str] = ("failed", "failed: its prey is up a tree")
