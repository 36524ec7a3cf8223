"""The values that a world's methods return."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from .edits import Count, Id, Place
from .genome import Genomes

NOBODY = 0  # ids start at 1

# Every world's `operators` and `causes` begin with these.
SHARED_OPERATORS = ("founder", "released", "edited")
FOUNDER, RELEASED, EDITED = range(3)
SHARED_CAUSES = ("removed by hand", "rewritten by hand")
REMOVED, REWRITTEN = range(2)

# `step` is the first step at which it is there, or is gone. `note` is any number that the world
# wants to keep with a birth, such as the fitness at the time.
BIRTH = np.dtype(
    [
        ("id", "i8"),
        ("parent", "i8"),
        ("mate", "i8"),
        ("step", "i8"),
        ("note", "f8"),
        ("operator", "i8"),
    ]
)
DEATH = np.dtype([("id", "i8"), ("step", "i8"), ("cause", "i8")])


# Rows of a small table: what was measured, its earlier value, and its later one.
Evidence = Annotated[tuple[tuple[str, str, str], ...], msgspec.Meta(max_length=100)]


class Beginning(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The earlier birth with which something began."""

    step: Count
    individual: Id
    at: Place


class Event(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Something worth a line in the log. With `pause`, the window stops and announces it."""

    step: Count
    kind: str
    text: str
    at: Place | None = None
    individual: Id | None = None
    pause: bool = False
    species: str = ""  # the name of the one that it tells of, at the time
    cause: str = ""  # of an extinction or a crash, from `kit/ecosystem/causes.py`
    evidence: Evidence = ()
    began: Beginning | None = None
    # How much it matters at the least, from 0 to 1, if that is known as it happens.
    weight: Annotated[float, msgspec.Meta(ge=0, le=1)] | None = None

    @property
    def individuals(self) -> list[int]:
        """Those that it leads to, whose records must be kept."""
        return [id for id in (self.individual, self.began and self.began.individual) if id]


@dataclass(frozen=True)
class Gauge:
    """A number that the Inspector draws as a bar."""

    name: str
    value: float
    most: float
    text: str


@dataclass(frozen=True)
class Inspection:
    """One thing, as the Inspector shows it. Its parents and children come from the lineage."""

    id: int
    title: str
    subtitle: str = ""
    gauges: tuple[Gauge, ...] = ()
    facts: Mapping[str, str] = field(default_factory=dict)
    genome: str | None = None  # None for a thing that has none, such as a tree
    at: tuple[float, float] | None = None
    detail: Any = None  # for the world's own genome view


@dataclass(frozen=True)
class Report:
    """What one call did. It owns its arrays: later calls do not write to them."""

    # A row for each step taken, a column for each of the world's metrics.
    metrics: NDArray[np.float64] = field(default_factory=lambda: np.empty((0, 0)))
    # In order of id. Ids rise with time, so a parent's is always below its child's.
    births: NDArray[np.void] = field(default_factory=lambda: np.empty(0, BIRTH))
    genomes: Genomes = field(default_factory=Genomes.of)  # one for each birth
    deaths: NDArray[np.void] = field(default_factory=lambda: np.empty(0, DEATH))
    events: tuple[Event, ...] = ()
    # The Inspection of one of `deaths`, as it was when it died.
    last_record: Callable[[int], Inspection | None] = lambda id: None

    def followed_by(self, change: "Report") -> Self:
        """Add the report of a change that was made just after this one's last step."""
        ours, theirs = self.genomes, change.genomes
        return replace(
            self,
            births=np.concatenate([self.births, change.births]),
            genomes=Genomes(
                np.append(ours.genes, theirs.genes), np.append(ours.lengths, theirs.lengths)
            ),
            deaths=np.concatenate([self.deaths, change.deaths]),
            events=(*self.events, *change.events),
            last_record=lambda id: self.last_record(id) or change.last_record(id),
        )

    def ending_with(self, metrics: NDArray[np.float64]) -> Self:
        """Replace the metrics of the last step, which a change has since altered."""
        return replace(self, metrics=np.vstack([self.metrics[:-1], metrics]))


@dataclass(frozen=True)
class Population:
    """The living individuals in order of id, with whatever else a table of them should show."""

    ids: NDArray[np.int64]
    genomes: Genomes
    columns: Mapping[str, NDArray[np.generic]] = field(default_factory=dict)


@dataclass(frozen=True)
class Knockout:
    """A genome without one of its parts. `fitness` is None in a world without fitness."""

    part: str
    genome: str
    fitness: float | None = None
