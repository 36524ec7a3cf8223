"""Groups of individuals: what a selection is. A group is a value, and reading it changes no run."""

import math
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ..engine.timeline import Timeline
from ..errors import SandboxError, quoted, unknown
from ..kit.edits import FARTHEST, Track
from ..kit.report import Population
from .tracking import bears
from .traits import track_column

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Group(ABC):
    """Two groups with the same definition are equal, whatever they are called."""

    called: str = field(default="", kw_only=True, compare=False)  # replaces the usual title

    @property
    def title(self) -> str:
        return self.called or self._title()

    def living(self, timeline: Timeline) -> NDArray[np.int64]:
        """The ids of its members at the timeline's present moment, in order."""
        population = timeline.simulation.population()
        return population.ids[self.holds(population, timeline)]

    @abstractmethod
    def holds(self, population: Population, timeline: Timeline) -> Mask:
        """Which of `population` belong. None does if it lacks a column that the group needs."""

    def knows(self, sample: Population, timeline: Timeline) -> Mask:
        """For which of a sample from the past, which has no genomes, `holds` can tell."""
        return np.ones(len(sample.ids), np.bool_)

    @abstractmethod
    def _title(self) -> str: ...


@dataclass(frozen=True)
class Tracked(Group):
    """The members of a tracked count."""

    name: str

    def holds(self, population: Population, timeline: Timeline) -> Mask:
        if track_column(self.name) in population.columns:
            return np.asarray(_numbers(population, track_column(self.name)) == 1)
        track = timeline.simulation.tracks.get(self.name)
        return np.isin(population.ids, list(track.members) if track else [])

    def knows(self, sample: Population, timeline: Timeline) -> Mask:
        return np.isfinite(_numbers(sample, track_column(self.name)))

    def _title(self) -> str:
        return self.name


@dataclass(frozen=True)
class Species(Group):
    name: str

    def holds(self, population: Population, timeline: Timeline) -> Mask:
        return _named(population, "species", self.name)

    def _title(self) -> str:
        return self.name


@dataclass(frozen=True)
class Island(Group):
    """Whoever is on that island."""

    name: str

    def holds(self, population: Population, timeline: Timeline) -> Mask:
        return _named(population, "island", self.name)

    def tracked_as(self, name: str) -> Track:
        return Track(name, place=self.name)

    def _title(self) -> str:
        return self.name


@dataclass(frozen=True)
class Box(Group):
    """Whoever is in that part of the map, in px. Its right and bottom edges are outside it."""

    left: float = -math.inf
    top: float = -math.inf
    right: float = math.inf
    bottom: float = math.inf

    def holds(self, population: Population, timeline: Timeline) -> Mask:
        x, y = _numbers(population, "x"), _numbers(population, "y")
        return (self.left <= x) & (x < self.right) & (self.top <= y) & (y < self.bottom)

    def tracked_as(self, name: str) -> Track:
        edges = np.clip([self.left, self.top, self.right, self.bottom], -FARTHEST, FARTHEST)
        return Track(name, box=tuple(edges.tolist()))

    def _title(self) -> str:
        return "A box on the map"


@dataclass(frozen=True)
class GeneRange(Group):
    """Those whose gene, or other numeric column, is from `low` to `high`, both included."""

    gene: str
    low: float = -math.inf
    high: float = math.inf

    def holds(self, population: Population, timeline: Timeline) -> Mask:
        values = _numbers(population, self.gene)
        return (self.low <= values) & (values <= self.high)

    def knows(self, sample: Population, timeline: Timeline) -> Mask:
        return np.isfinite(_numbers(sample, self.gene))

    def _title(self) -> str:
        if self.low == self.high:
            return f"{self.gene} = {self.low:g}"
        if self.high == math.inf:
            return f"{self.gene} ≥ {self.low:g}"
        if self.low == -math.inf:
            return f"{self.gene} ≤ {self.high:g}"
        return f"{self.gene} from {self.low:g} to {self.high:g}"


@dataclass(frozen=True)
class Bearers(Group):
    """Those whose genome has a rule."""

    rule: str

    def holds(self, population: Population, timeline: Timeline) -> Mask:
        test = bears(timeline.world.genome, self.rule)
        return np.array([test(genome) for genome in population.genomes], np.bool_)

    def knows(self, sample: Population, timeline: Timeline) -> Mask:
        return np.zeros(len(sample.ids), np.bool_)

    def _title(self) -> str:
        return f"Bearers of “{self.rule}”"


@dataclass(frozen=True)
class SameGenotype(Group):
    genotype: bytes  # a genome without its `body_bytes`

    def holds(self, population: Population, timeline: Timeline) -> Mask:
        body = timeline.world.genome.body_bytes
        return np.array([each[body:] == self.genotype for each in population.genomes], np.bool_)

    def knows(self, sample: Population, timeline: Timeline) -> Mask:
        return np.zeros(len(sample.ids), np.bool_)

    def _title(self) -> str:
        return "One genotype"


_COMPARISON = re.compile(r"\s*(\w+)\s*(>=|<=|==?|[<>≥≤])\s*(-?\d{1,15}(?:\.\d{1,15})?)\s*")


def read_range(text: str, population: Population) -> GeneRange:
    """Read a comparison such as `speed > 120` on one of the population's numeric columns."""
    if not (match := _COMPARISON.fullmatch(text.lower())):
        raise SandboxError(f"expected a comparison such as 'speed > 120', not {quoted(text)}")
    gene, sign, number = match.groups()
    known = [name for name, column in population.columns.items() if column.dtype.kind in "iuf"]
    if gene not in known:
        raise SandboxError(unknown("gene", gene, known))
    low = high = float(number)
    if sign in (">", ">=", "≥"):
        low, high = math.nextafter(low, math.inf) if sign == ">" else low, math.inf
    elif sign in ("<", "<=", "≤"):
        low, high = -math.inf, math.nextafter(high, -math.inf) if sign == "<" else high
    return GeneRange(gene, low, high, called=f"{gene} {sign} {number}")


def _named(population: Population, column: str, name: str) -> Mask:
    if column not in population.columns:
        return np.zeros(len(population.ids), np.bool_)
    return np.asarray(population.columns[column] == name)


def _numbers(population: Population, column: str) -> NDArray[np.float64]:
    if column not in population.columns:
        return np.full(len(population.ids), np.nan)
    return population.columns[column].astype(np.float64)
