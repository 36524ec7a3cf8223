"""The edits of Biots. A kind is named as in `KINDS`, and things go only to places on the field."""

from typing import Annotated

from msgspec import Meta

from sandbox.kit.ecosystem.conditions import ConditionLine
from sandbox.kit.edits import Edit, Id, Place

from ..model.kinds import PLURALS

MAX_AT_ONCE = 1_000_000
Places = Annotated[tuple[Place, ...], Meta(min_length=1, max_length=MAX_AT_ONCE)]
Radius = Annotated[float, Meta(ge=0, le=1e6)]


def _adding(count: int, kind: str) -> str:
    return f"Add {count:,} {kind if count == 1 else _plural(kind)}"


def _plural(kind: str) -> str:
    return (PLURALS | {"biot": "biots", "tree": "trees"}).get(kind, kind)


class Scatter(Edit, frozen=True, tag="scatter"):
    """Add things at random: anywhere, or within `radius` of `at`. A species gives founders."""

    kind: str
    count: Annotated[int, Meta(ge=1, le=MAX_AT_ONCE)] = 1
    at: Place | None = None
    radius: Radius | None = None  # by default, wide enough for the count
    permanent: bool = False

    def __str__(self) -> str:
        return _adding(self.count, self.kind)


class Put(Edit, frozen=True, tag="put"):
    """Add one thing at each place. A permanent thing never ages, and cannot be hurt or pushed.

    `ages`, `energies` and `genomes` are each empty, or hold one value for all or for each place.
    `conditions` has a line for each place, with all else that a scenario keeps of a thing.
    """

    kind: str
    places: Places
    permanent: bool = False
    ages: tuple[int, ...] = ()
    energies: tuple[int, ...] = ()
    genomes: tuple[str, ...] = ()
    conditions: tuple[ConditionLine, ...] = ()

    def __str__(self) -> str:
        return _adding(len(self.places), self.kind)


class Move(Edit, frozen=True, tag="move"):
    id: Id
    to: Place

    def __str__(self) -> str:
        return f"Move {self.id}"


class Shift(Edit, frozen=True, tag="shift"):
    """Move many things by one offset."""

    ids: Annotated[tuple[Id, ...], Meta(min_length=1, max_length=MAX_AT_ONCE)]
    by: Place

    def __str__(self) -> str:
        return f"Move {self.ids[0]}" if len(self.ids) == 1 else f"Move {len(self.ids):,} things"


class Strew(Edit, frozen=True, tag="strew"):
    """Move all of a kind, or of a group, to random places."""

    kind: str

    def __str__(self) -> str:
        return f"Scatter the {_plural(self.kind)}"


class Clear(Edit, frozen=True, tag="clear"):
    """Remove all of a kind, or of a group: biot, tree, fruit or food."""

    kind: str

    def __str__(self) -> str:
        return f"Remove all {_plural(self.kind)}"


class Erase(Edit, frozen=True, tag="erase"):
    """Remove what lies within `radius` of any of the places: everything, or a kind or group."""

    places: Places
    radius: Radius
    kind: str | None = None


class EraseBox(Edit, frozen=True, tag="erase_box"):
    """Remove what lies in a rectangle: everything, or a kind or group."""

    corner: Place
    opposite: Place
    kind: str | None = None
