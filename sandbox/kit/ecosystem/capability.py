"""How a world of living creatures tells its story: its first times, and which events matter."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Generic

from ..edits import Place
from ..report import Event
from ..world import P, S

MATTERS = 0.5  # an event of this weight or more stands out, on a scale from 0 to 1
STARVED = "starved"  # the cause of death that `why_starved` explains


class HasStory(ABC, Generic[P, S]):
    """The run looks for crashes of the population, and the world ranks its own events."""

    head_count: str  # the metric that counts the living
    not_deaths: tuple[str, ...] = ()  # the `causes` by which a life ends with no death
    has_islands = False  # then `population` has the column `island`

    @abstractmethod
    def year(self, params: P) -> int:
        """The steps in one round of the seasons. A crash is judged over whole years."""

    @abstractmethod
    def weigh(self, state: S, params: P, events: Sequence[Event]) -> list[float]:
        """How much each of the run's events of the world's own kinds matters, from 0 to 1."""

    def summits(self, state: S, params: P) -> Mapping[str, Place]:
        """The highest point of each island, by the island's name."""
        return {}

    def island_at(self, state: S, params: P, place: Place) -> str:
        """The name of the island that a point is on, or "" if it is on none."""
        return ""

    def why_starved(self, state: S, params: P, genome: str, at: Place) -> str:
        """The likely reasons for that genome to starve there, in sentences, or "" if unknown."""
        return ""

    def firsts(self, state: S, params: P) -> Mapping[str, Event]:
        """Events to log, each only the first time that its key is given.

        This is called after each `advance`. Give none except at steps where that always returns.
        """
        return {}
