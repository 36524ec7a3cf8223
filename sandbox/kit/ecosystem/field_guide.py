"""The capabilities behind the field guide, the tree of life and the food web, and their values.

A species' number is its place in the species table.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Sequence
from typing import Any, Generic, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..capabilities import HasSpecies
from ..edits import Edit
from ..report import Beginning
from ..world import P, S


class Description(NamedTuple):
    diet: str  # a noun, such as "hunter"
    level: int  # in the food web: 1 for a plant eater, and higher for meat eaters
    sentence: str
    genome: str  # of a typical member
    detail: Any  # for the scene's `portrait`


class SpeciesSummary(NamedTuple):
    name: str
    colour: str  # as "#RRGGBB"
    parent: int | None
    born: int
    died: int | None
    merged_into: int | None
    members: int
    # A long run has too many species to describe them all. Any thread may call it, at any time.
    describe: Callable[[], Description]
    # How many of its living members have each diet. Over all species these add up to the metrics.
    diets: tuple[tuple[str, int], ...] = ()
    parted: int | None = None  # the step by which it lived apart from its parent, if that is known
    designed: bool = False  # by the user

    @property
    def hunters(self) -> int:
        return dict(self.diets).get("hunter", 0)

    @property
    def diet(self) -> str:
        return self.describe().diet

    @property
    def level(self) -> int:
        return self.describe().level

    @property
    def sentence(self) -> str:
        return self.describe().sentence

    @property
    def genome(self) -> str:
        return self.describe().genome

    @property
    def detail(self) -> Any:
        return self.describe().detail


def ancestry(
    species: Sequence[SpeciesSummary], number: int | None, known: Container[int] = ()
) -> list[int]:
    """List a species, its parent, and so on back to the first, or until one is `known`."""
    line = []
    while number is not None and number not in known:
        line.append(number)
        number = species[number].parent
    return line


def start_of(species: Sequence[SpeciesSummary], number: int) -> int:
    """The step at which a species' branch begins: when it parted, or else when it was named."""
    own = species[number]
    if own.parted is None or own.parent is None:
        return own.born
    return max(own.parted, species[own.parent].born)


class Part(NamedTuple):
    """One part of a whole, such as one cause of death."""

    name: str
    colour: str
    amount: float


class GeneChange(NamedTuple):
    gene: str
    parent: int
    own: int
    most: int  # that the gene can be
    sex: str = ""  # such as "male", if only that sex shows the gene and is in the means


class SpeciesCard(NamedTuple):
    """What the field guide shows of a species besides its summary."""

    as_of: int  # the step at which its members were like this
    range: str
    land: NDArray[np.bool_]  # the map, by row and column
    places: NDArray[np.float64]  # x and y of some members, in cells of `land`
    meals: Sequence[Part]  # shares of its energy
    deaths: Sequence[Part]  # counts, since it arose
    genes: Sequence[GeneChange]  # those that differ most from its parent's
    # What it does and its parent hardly does, as in "flees strangers". None if that is unknown.
    gained: Sequence[str] | None
    lost: Sequence[str] | None  # and the other way round
    # For each feature of its way of life: a sentence on where it began, and that birth.
    origins: Sequence[tuple[str, Beginning]] = ()
    end: str = ""  # a sentence on why it died out
    members: int = 0  # at `as_of`, if that is known


class Food(NamedTuple):
    """A source of energy that is not a species."""

    name: str
    colour: str
    level: int  # 0 for plants


class Flow(NamedTuple):
    source: int | Food
    eater: int
    energy: float  # gained in a step, on average
    parts: tuple[tuple[str, float], ...] = ()  # shares of it, each with words like "as eggs"


class FoodWeb(NamedTuple):
    first: int  # the steps between which the flows were measured
    last: int
    flows: Sequence[Flow]
    note: str = ""  # on how to read this world's arrows

    def intakes(self) -> dict[int, float]:
        """All the energy that each eater gains in a step."""
        intakes = dict.fromkeys((flow.eater for flow in self.flows), 0.0)
        for flow in self.flows:
            intakes[flow.eater] += flow.energy
        return intakes


class HasFoodWeb(ABC, Generic[P, S]):
    """The world records what each of its species eats."""

    @abstractmethod
    def species_summaries(self, state: S, params: P) -> list[SpeciesSummary]:
        """One for each species, in order of number."""

    @abstractmethod
    def food_web(self, state: S, params: P) -> FoodWeb:
        """Who has eaten what lately."""


class HasFieldGuide(HasSpecies[P, S], HasFoodWeb[P, S]):
    """The world can describe each of its species, living or extinct."""

    @abstractmethod
    def species_card(self, state: S, params: P, number: int) -> SpeciesCard: ...

    @abstractmethod
    def species_renamed(self, number: int, name: str) -> Edit:
        """The edit that gives a species another name."""
