"""Meteors and volcanoes: how large they are, and how they unfold turn by turn.

Each changes the world only at its stages, which are so many turns after it began. Lengths are in
px at size 1, and grow in proportion to size.
"""

from bisect import bisect_right
from collections.abc import Iterable
from functools import lru_cache
from math import sqrt
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from sandbox.kit.edits import Place

from .params import IslandsParams

Size = Annotated[float, Meta(ge=0.25, le=4)]
MAX_UPHEAVALS = 50  # that unfold at one time

CRATER_RADIUS, BLAST_RADIUS = 140, 440
BLAST = 40  # turns in which the blast spreads from the crater
DARKEST, WINTER = 2_000, 3_500  # turns until the dust begins to settle, and until it is gone
SETTLING_EVERY = 50
DIMMING = 1.9  # growth is divided by 1 + this × the dust
CHILL = 4.0  # in °C, with as much dust as a meteor of size 1 raises; it never reaches twice this

CONE_RADIUS = 280
ERUPTION, GREEN = 400, 4_400  # turns until the lava stops, and until the last of it is soil
GREENING_EVERY = 200

_STAGES = {
    "meteor": (*range(2, BLAST + 1, 2), *range(DARKEST, WINTER + 1, SETTLING_EVERY)),
    "volcano": (*range(16, ERUPTION, 16), *range(ERUPTION, GREEN + 1, GREENING_EVERY)),
}


class Upheaval(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A meteor or a volcano that is still unfolding."""

    kind: Literal["meteor", "volcano"]
    began: Annotated[int, Meta(ge=-GREEN, le=2**53)]  # before turn 0, if a scenario brought it
    at: Place
    size: Size
    base: Annotated[int, Meta(ge=-9000, le=9000)]  # the height of the ground or the sea there then

    @property
    def end(self) -> int:
        return self.began + _STAGES[self.kind][-1]

    def next_stage(self, turn: int) -> int:
        """Return the turn of its first stage after this turn."""
        stages = _STAGES[self.kind]
        return self.began + stages[bisect_right(stages, turn - self.began)]

    def radius_at(self, age: float) -> float:
        """Return how far a meteor's blast or a volcano's lava has spread after so many turns."""
        if self.kind == "volcano":
            return self.size * CONE_RADIUS * (0.15 + 0.85 * sqrt(min(age / ERUPTION, 1)))
        left = 1 - min(age / BLAST, 1)
        return self.size * (BLAST_RADIUS - (BLAST_RADIUS - CRATER_RADIUS) * left * left)

    def dust_at(self, turn: int) -> float:
        """Return the dust that it has in the sky, which is its size until that begins to settle."""
        if self.kind != "meteor":
            return 0.0
        age = turn - self.began
        return self.size * min((WINTER - age + age % SETTLING_EVERY) / (WINTER - DARKEST), 1)


def dust_of(upheavals: Iterable[Upheaval], turn: int) -> float:
    dust = 0.0
    for each in upheavals:  # `sum` rounds differently in some versions of Python
        dust += each.dust_at(turn)
    return dust


def chill_of(dust: float) -> float:
    """Return the °C by which so much dust cools the whole map."""
    return 2 * CHILL * dust / (1 + dust)


@lru_cache(4)
def under_dust(params: IslandsParams, dust: float) -> IslandsParams:
    """Return the parameters by which turns are taken under so much dust.

    To raise every warmth that the rules compare with is the same as to cool the map.
    """
    warmths = ("coldest_growth", "best_growth", "bare_warmth", "furry_warmth")
    raised = {name: getattr(params, name) + chill_of(dust) for name in warmths}
    return replace(params, growth=params.growth / (1 + DIMMING * dust), **raised)
