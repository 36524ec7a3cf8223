"""What a scene needs to draw one frame. Codes are indexes into the tuples of `kinds`."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..model.body import ARMOUR, CARNIVORY, SIGHT, SPEED, VENOM
from ..model.codes import codes_in

LOOKS = ("plain", "asleep", "sapling", "bare", "unripe", "rotten", "aloft", "eating")
# PLAIN is a biot awake, a tree in leaf, a ripe fruit, and anything else. BARE is a grown tree
# under 100 energy, which is drawn as in winter in any season. An UNRIPE fungus has under half the
# usual poison.
PLAIN, ASLEEP, ALOFT, EATING = codes_in(LOOKS, "plain", "asleep", "aloft", "eating")
SAPLING, BARE, UNRIPE, ROTTEN = codes_in(LOOKS, "sapling", "bare", "unripe", "rotten")

# What is drawn on a biot whose trait has at least this value.
SHOWN_FROM = {
    "speed": (SPEED, 125),
    "armour": (ARMOUR, 15),
    "spikes": (ARMOUR, 50),
    "sight": (SIGHT, 80),
    "venom": (VENOM, 50),
    "fangs": (CARNIVORY, 75),
}

MARK_TURNS = 20  # a view holds the marks of this many turns


class Things(NamedTuple):
    """Everything on the field, in order of id, as columns of equal length."""

    id: NDArray[np.int64]
    kind: NDArray[np.uint8]  # into KINDS; the biots are those below SPECIES_COUNT
    x: NDArray[np.int32]  # of its centre, in px
    y: NDArray[np.int32]
    heading: NDArray[np.uint8]  # eighths of a turn, clockwise from up
    look: NDArray[np.uint8]  # into LOOKS
    energy: NDArray[np.int32]
    age: NDArray[np.int32]
    max_age: NDArray[np.int32]
    hue: NDArray[np.uint16]  # of a biot's or an egg's lineage, in degrees; a mutation shifts it
    sight: NDArray[np.uint16]  # how deep a biot's three wedges reach, in px
    strength: NDArray[np.uint16]  # a biot's
    shown: NDArray[np.uint8]  # a bit for each of SHOWN_FROM that is drawn on a biot


class Loads(NamedTuple):
    """Who carries what, by id, in order of carrier."""

    carrier: NDArray[np.int64]
    load: NDArray[np.int64]


class Marks(NamedTuple):
    """Recent events, oldest first."""

    kind: NDArray[np.uint8]  # into MARKS
    turn: NDArray[np.int64]
    x: NDArray[np.int32]
    y: NDArray[np.int32]


@dataclass(frozen=True)
class View:
    turn: int
    width: int
    height: int
    season: int  # into SEASONS
    season_progress: float  # from 0 up to 1; always 0 under manna
    season_length: int
    year_start: int  # how many turns of the first year had passed at turn 0
    manna: bool  # then it is always summer, on spring's green
    biots: int  # how many of the things are
    things: Things
    marks: Marks
    loads: Loads
    bearers: NDArray[np.intp]  # the rows of `things` that are biots or eggs
    traits: dict[str, NDArray[np.int16]]  # of the bearers, by name
