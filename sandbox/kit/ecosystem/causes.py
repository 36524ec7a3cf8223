"""The ways in which a creature's life can end, with their wording."""

from typing import NamedTuple

from ..metrics import Metric
from ..report import SHARED_CAUSES

# What an extinction or a crash can be blamed on. These are the values of an event's `cause`.
DROWNED, COLD, HEAT, METEOR, VOLCANO = "drowned", "cold", "heat", "meteor", "volcano"
HUNGER, HUNTERS, COMPETITION, POISON = "hunger", "hunters", "competition", "poison"
REMOVED, STRANDED, MERGED, UNCLEAR = "removed", "stranded", "merged", "unclear"


class Cause(NamedTuple):
    """One way for a life to end."""

    name: str  # as tables and saves have it
    fate: str  # as a verb: "died of old age"
    colour: str = "#8A8F98"
    total: Metric | None = None  # the running total that counts it, if there is one
    is_death: bool = True  # a creature that divides in two does not die
    blame: str = ""  # the cause of a crash in which many die so


BY_HAND = tuple(Cause(name, f"got {name}", blame=REMOVED) for name in SHARED_CAUSES)
STARVATION = Cause("starved", "starved", "#C9A93C", blame=HUNGER)
OLD_AGE_DEATH = Cause("old age", "died of old age", "#4477AA")
KILLING = Cause("killed", "got killed", "#E05263", blame=HUNTERS)
