"""What a lesson on family trees says of the specimens that pupils compare."""

from typing import Annotated, Literal

from msgspec import Meta

from .lesson_crosses import Name, Table

MAX_SPECIMENS, MAX_TRAITS = 6, 8

Evidence = Literal["", "traits", "dna", "true tree"]  # what a step shows of them
Kinship = Literal["", "sister", "dna tree"]  # what an answer key reads from them


class Trait(Table, frozen=True):
    """A named locus, or a gene with a word for those below `above` and one for the rest."""

    gene: Name
    above: Annotated[float, Meta(ge=0, le=1e6)] = 0
    words: tuple[Name, Name] | None = None


class Specimens(Table, frozen=True):
    traits: Annotated[tuple[Trait, ...], Meta(min_length=1, max_length=MAX_TRAITS)]
    count: Annotated[int, Meta(ge=3, le=MAX_SPECIMENS)] = 5
