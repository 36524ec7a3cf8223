"""The crosses that a lesson's steps open, and its mystery trait, as an origin carries them."""

from hashlib import sha256
from typing import Annotated

import msgspec
from msgspec import Meta

MAX_YOUNG = 10_000  # in one of a lesson's crosses
MAX_CROSSES = 60  # that a pupil makes of a mystery

Name = Annotated[str, Meta(min_length=1, max_length=60)]
Young = Annotated[int, Meta(ge=1, le=MAX_YOUNG)]
Stock = Annotated[int, Meta(ge=0, le=3)]


class Table(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A table of a lesson's file."""


class Specimen(Table, frozen=True):
    name: Name
    genome: str


class Cross(Table, frozen=True):
    """What a step gives pupils to cross: some `parents`, or else the lines of the `mystery`."""

    parents: Annotated[tuple[Specimen, ...], Meta(max_length=20)] = ()  # a mother, a father, others
    loci: Annotated[tuple[Name, ...], Meta(max_length=2)] = ()
    young: Young = 200
    mystery: bool = False


class Pattern(Table, frozen=True):
    """One way to inherit a mystery trait: as the world's `locus` is inherited.

    The locus's first allele gives the first form, or the last if it is `swapped`.
    """

    name: Name
    locus: Name
    swapped: bool = False


class Mystery(Table, frozen=True):
    """A trait with two pure lines, which are its first and last forms, and perhaps one between."""

    forms: Annotated[tuple[Specimen, ...], Meta(min_length=2, max_length=3)]
    patterns: Annotated[tuple[Pattern, ...], Meta(min_length=2, max_length=10)]

    def pattern_of(self, seed: int) -> Pattern:
        return self.patterns[seed_for(seed, "pattern") % len(self.patterns)]


class MysteryCross(Table, frozen=True):
    """A cross that a pupil has made, from which the same young can be bred again."""

    mother: Stock
    father: Stock
    young: Young


def seed_for(seed: int, purpose: str, number: int = 0) -> int:
    """Derive a seed from a pupil's own. It is the same on every machine."""
    return int.from_bytes(sha256(f"{seed} {purpose} {number}".encode()).digest()[:6], "big")
