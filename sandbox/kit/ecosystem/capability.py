"""`Ecosystem`: a world of creatures that live, breed and die on a map, with no fitness function."""

from abc import abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from numpy.typing import NDArray

from ..edits import Edit, Place
from ..metrics import Metric
from ..report import Event
from ..traits import HasTraits
from ..world import P, S
from .causes import Cause

MATTERS = 0.5  # an event of this weight or more stands out, on a scale from 0 to 1


class Descent(NamedTuple):
    """Where a species came from, and whether it ended by joining another."""

    parent: int | None
    has_merged: bool


class Ecosystem(HasTraits[P, S]):
    """The world names its head count, its year, its genes, its places and its causes of death.

    The run then looks for crashes of the population, and words what each group has died of.
    """

    head_count: str  # the metric that counts the living
    fates: Sequence[Cause]  # one for each of the world's `causes`
    region = ""  # the column of `population` that names each creature's place, such as "island"
    goal_metrics: Sequence[Metric] = ()  # counts for challenges, too slow to record at each step

    @abstractmethod
    def year(self, params: P) -> int:
        """Return the number of steps in one round of the seasons."""

    @abstractmethod
    def weigh(self, state: S, params: P, events: Sequence[Event]) -> list[float]:
        """Say how much each of the run's events of the world's own kinds matters, from 0 to 1."""

    def has_seasons(self, params: P) -> bool:
        """Say whether a year means anything in this run. If not, time is told in steps."""
        return True

    def calendar_year(self, state: S, params: P) -> int:
        """Return the number of the present year, counted from 1, as the world's scene shows it."""
        return state.step // self.year(params) + 1

    def measure_goals(self, state: S, params: P) -> dict[str, int]:
        """Return the present value of each of `goal_metrics`."""
        return {}

    def regions(self, state: S, params: P) -> Mapping[str, Place]:
        """Return a lasting point of each region, such as an island's summit, by its name."""
        return {}

    def region_at(self, state: S, params: P, place: Place) -> str:
        """Return the name of the region that a point is in, or "" if it is in none."""
        return ""

    def land_table(self, state: S, params: P) -> dict[str, NDArray[Any]] | None:
        """Return a row for each cell of the map, or None if the map is not made of cells."""
        return None

    def where(self, place: Place) -> str:
        """Word the region that one of `regions` stands for, as in "on that island"."""
        return f"in that {self.region}"

    def why_starved(self, state: S, params: P, genome: str, at: Place) -> str:
        """Give the likely reasons for a genome to starve at a place, or "" if none is known."""
        return ""

    def spread_of(self, edit: Edit) -> tuple[str, int] | None:
        """For an edit that goes on killing, return the cause of those deaths and for how long."""
        return None

    def ways_of_life(self, state: S) -> dict[str, list[int]]:
        """Sort the living species, by number, into ways of life such as "hunters"."""
        return {}

    def descent(self, state: S) -> Sequence[Descent]:
        """Return the descent of each species that ever lived, or nothing if species never split."""
        return ()

    def living_species(self, state: S) -> Collection[str]:
        """Name the species whose events may yet come to matter, so that the log keeps them."""
        return ()

    def dump_notes(self, state: S) -> object:
        """Return what the state remembers only for the story, in a form that msgspec can encode.

        A save keeps it beside the state, and the digest leaves it out.
        """
        return None

    def load_notes(self, state: S, notes: object) -> None:
        """Give a loaded state its notes, which are plain JSON values, or refuse them."""

    def firsts(self, state: S, params: P) -> Mapping[str, Event]:
        """Return events to log, each only the first time that its key is given.

        This is called after each `advance`. Give none except at steps where that always returns.
        """
        return {}


def goal_metrics(world: object) -> Sequence[Metric]:
    """What the goal of a challenge can name in a world, besides the run's metrics."""
    return world.goal_metrics if isinstance(world, Ecosystem) else ()


def fate_in_words(world: object, cause: str) -> str:
    """Word a cause of death as a verb, such as "died of old age"."""
    known = world.fates if isinstance(world, Ecosystem) else ()
    return next((each.fate for each in known if each.name == cause), cause)


def deaths_in_words(world: object, deaths: Mapping[str, int]) -> str:
    """List counts of deaths with the commonest first, as in "12 starved, 3 died of old age"."""
    ranked = sorted(deaths.items(), key=lambda each: (-each[1], each[0]))
    return ", ".join(f"{count:,} {fate_in_words(world, cause)}" for cause, count in ranked)
