"""The capability behind the Traits page: numbers that are inherited, and who had them where."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Self

import numpy as np
from numpy.typing import NDArray

from .report import Report
from .world import P, S

Columns = Mapping[str, NDArray[Any]]


@dataclass(frozen=True)
class Trait:
    """A whole number that young inherit."""

    name: str
    low: int
    high: int
    meaning: str
    label: str = ""  # what the window calls it, if its name is too short to stand alone

    @property
    def title(self) -> str:
        return self.label or self.name.replace("_", " ").capitalize()


@dataclass(frozen=True)
class ReportWithDead(Report):
    """A report that also describes the dead. `dead` has `id`, `step` and `cause`, and the columns
    that `HasTraits` names.

    Its `species` is a number: the place of the species in `species_colours`.
    """

    dead: Columns = field(default_factory=dict)

    def followed_by(self, change: Report) -> Self:
        later = change.dead if isinstance(change, ReportWithDead) else {}
        parts = [each for each in (self.dead, later) if each]
        dead = {name: np.concatenate([each[name] for each in parts]) for name in self.dead or later}
        return replace(super().followed_by(change), dead=dead)


class HasTraits(ABC, Generic[P, S]):
    """The world has inherited numbers that the Traits page can show.

    Its `population` has the columns `species`, `x` and `y`, and one for each trait in use. They are
    sampled at each census, so `census_every` must not be 0. If `advance` returns a
    `ReportWithDead`, a group is also told what it dies of.
    """

    traits: tuple[Trait, ...]

    @abstractmethod
    def species_colours(self, state: S, params: P) -> Mapping[str, str]:
        """Return the "#RRGGBB" of each species that has lived, by name, with new ones last."""

    @abstractmethod
    def map_height(self, state: S, params: P) -> float:
        """Return the height of the map in px. North is at 0."""
