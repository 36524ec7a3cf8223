"""The ways in which a creature's life can end, with their wording."""

from typing import NamedTuple

from ..metrics import Metric
from ..report import SHARED_CAUSES


class Cause(NamedTuple):
    """One way for a life to end."""

    name: str  # as tables and saves have it
    fate: str  # as a verb: "died of old age"
    colour: str = "#8A8F98"
    total: Metric | None = None  # the running total that counts it, if there is one
    is_death: bool = True  # a creature that divides in two does not die


BY_HAND = tuple(Cause(name, f"got {name}") for name in SHARED_CAUSES)
STARVATION = Cause("starved", "starved", "#C9A93C")
OLD_AGE_DEATH = Cause("old age", "died of old age", "#4477AA")
KILLING = Cause("killed", "got killed", "#E05263")
