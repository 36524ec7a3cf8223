"""Groups of individuals, which can be selected and tracked. Reading a group changes no run."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ..errors import SandboxError, quoted, unknown
from ..kit.ecosystem.capability import Ecosystem
from ..kit.ecosystem.genetics import FEMALE, MALE, HasGenetics
from ..kit.ecosystem.rules import Gene, RuleForm
from ..kit.edits import FARTHEST, Place, Track
from ..kit.report import Population
from ..kit.traits import HasTraits
from ..kit.world import AnyWorld
from ..util.numerals import read_number, without_doubt

Mask = NDArray[np.bool_]

MAX_TRACKS = 32
_COMPARISON = re.compile(r"\s*(\w+)\s*([<>=]=|[<>=≤≥])(.*)", re.DOTALL)


class Present(Protocol):
    """What a group needs of a `Simulation`."""

    world: AnyWorld
    state: Any
    params: Any
    tracks: dict[str, Any]

    def population(self) -> Population: ...


@dataclass(frozen=True)
class Group(ABC):
    """A test of who belongs. Two groups with the same test are equal, whatever they are called."""

    called: str = field(default="", kw_only=True, compare=False)  # replaces the usual title

    @property
    def title(self) -> str:
        return self.called or self._title()

    def living(self, run: Present) -> NDArray[np.int64]:
        """Return the ids of its living members, in order."""
        population = run.population()
        return population.ids[self.holds(population, run)]

    @abstractmethod
    def holds(self, population: Population, run: Present) -> Mask:
        """Say which of `population` belong. None does if a column that is needed is missing."""

    def knows(self, sample: Population) -> Mask:
        """Say for which rows of a past sample, which has no genomes, `holds` can answer."""
        return np.ones(len(sample.ids), np.bool_)

    @abstractmethod
    def _title(self) -> str: ...


@dataclass(frozen=True)
class Tracked(Group):
    """The members of the group that is tracked under this name."""

    name: str

    def holds(self, population: Population, run: Present) -> Mask:
        if track_column(self.name) in population.columns:
            return np.asarray(_numbers(population, track_column(self.name)) == 1)
        track = run.tracks.get(self.name)
        return np.isin(population.ids, list(track.members) if track else [])

    def knows(self, sample: Population) -> Mask:
        return np.isfinite(_numbers(sample, track_column(self.name)))

    def _title(self) -> str:
        return self.name


@dataclass(frozen=True)
class Species(Group):
    """The members of the species with this name."""

    name: str

    def holds(self, population: Population, run: Present) -> Mask:
        return _named(population, "species", self.name)

    def _title(self) -> str:
        return self.name


@dataclass(frozen=True)
class Region(Group):
    """Whoever is in a region, such as an island. It is given by its name, or by a point in it."""

    place: str | Place

    def holds(self, population: Population, run: Present) -> Mask:
        return _named(population, region_of(run.world), self.name_in(run))

    def name_in(self, run: Present) -> str:
        if isinstance(self.place, str):
            return self.place
        assert isinstance(run.world, Ecosystem)
        return run.world.region_at(run.state, run.params, self.place)

    def tracked_as(self, name: str) -> Track:
        return Track(name, place=self.place)

    def _title(self) -> str:
        return str(self.place)


@dataclass(frozen=True)
class Box(Group):
    """Whoever is in that part of the map, in px. Its right and bottom edges are outside it."""

    left: float = -math.inf
    top: float = -math.inf
    right: float = math.inf
    bottom: float = math.inf

    def holds(self, population: Population, run: Present) -> Mask:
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

    def holds(self, population: Population, run: Present) -> Mask:
        values = _numbers(population, self.gene)
        return (self.low <= values) & (values <= self.high)

    def knows(self, sample: Population) -> Mask:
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
class Genotype(Group):
    """Those with one genotype at a named locus, such as `tail = Tt`, or those of one sex."""

    column: str  # the locus, or "sex"
    value: str

    def holds(self, population: Population, run: Present) -> Mask:
        return _named(population, self.column, self.value)

    def knows(self, sample: Population) -> Mask:
        return np.full(len(sample.ids), self.column in sample.columns)

    def is_in(self, genome: bytes, world: HasGenetics[Any]) -> bool:
        karyotype = world.karyotype(genome)
        if self.column == "sex":
            return karyotype.sex == self.value
        locus = next(each for each in world.loci if each.name == self.column)
        return locus.genotype(karyotype.alleles[locus.name]) == self.value

    def check(self, run: Present) -> None:
        """Raise SandboxError if nobody in this run could belong."""
        assert isinstance(run.world, HasGenetics)
        if not run.world.is_diploid(run.params):
            raise SandboxError(f"this world is haploid, so nobody has {self.title}")
        if self.column not in ("sex", *(each.name for each in run.world.named_loci(run.params))):
            raise SandboxError(f"this world has no locus {self.column}, so nobody has {self.title}")
        if (self.column == "sex" or len(self.value) == 1) and not run.world.has_sexes(run.params):
            raise SandboxError(f"all in this world are hermaphrodites, so nobody has {self.title}")

    def _title(self) -> str:
        return f"{self.column} = {self.value}"


@dataclass(frozen=True)
class Bearers(Group):
    """Those whose genome has a rule, or meets a test such as `speed > 120` or `tail = Tt`."""

    rule: str

    def holds(self, population: Population, run: Present) -> Mask:
        return self.among(population.genomes, run.world)

    def among(self, genomes: Iterable[bytes], world: AnyWorld) -> Mask:
        """Say which of these genomes have the rule."""
        return np.fromiter(map(bears(world, self.rule), genomes), np.bool_)

    def knows(self, sample: Population) -> Mask:
        return np.zeros(len(sample.ids), np.bool_)

    def _title(self) -> str:
        return f"Bearers of “{self.rule}”"


@dataclass(frozen=True)
class SameGenotype(Group):
    """Those who have exactly this genotype."""

    genotype: bytes  # as the genome's form gives it

    def holds(self, population: Population, run: Present) -> Mask:
        genotype_of = run.world.genome.genotype
        return np.array(
            [genotype_of(each) == self.genotype for each in population.genomes], np.bool_
        )

    def knows(self, sample: Population) -> Mask:
        return np.zeros(len(sample.ids), np.bool_)

    def _title(self) -> str:
        return "One genotype"


def read_comparison(text: str, genes: Collection[str]) -> GeneRange:
    """Read a comparison such as `speed > 120` or `size <= 99,5`, on one of these genes."""
    if not (match := _COMPARISON.fullmatch(text.lower())):
        raise SandboxError(f"expected a comparison such as 'speed > 120', not {quoted(text)}")
    gene, sign, number = (each.strip() for each in match.groups())
    if gene not in genes:
        raise SandboxError(unknown("gene", gene, genes))
    # A stored rule must mean the same on every computer, so 1,500 is refused on all of them.
    value = read_number(without_doubt(number, False, decimal_commas="," in number), whole=False)
    if value is None or not math.isfinite(value):
        raise SandboxError(f"compare {gene} with one number, not {quoted(number)}")
    low = high = float(value)
    if sign in (">", ">=", "≥"):
        low, high = math.nextafter(low, math.inf) if sign == ">" else low, math.inf
    elif sign in ("<", "<=", "≤"):
        low, high = -math.inf, math.nextafter(high, -math.inf) if sign == "<" else high
    return GeneRange(gene, low, high, called=f"{gene} {sign} {number}")


def read_range(text: str, population: Population) -> GeneRange:
    """Read a comparison on any of the population's numeric columns."""
    columns = population.columns.items()
    return read_comparison(text, [name for name, each in columns if each.dtype.kind in "iuf"])


def read_genotype(text: str, world: AnyWorld) -> Genotype | None:
    """Read `tail = Tt` or `sex = female`. Return None if it tests no named locus, and not sex."""
    if not (isinstance(world, HasGenetics) and (match := _COMPARISON.fullmatch(text))):
        return None
    name, sign, value = match[1].lower(), match[2], match[3].strip().strip("\"'")
    if name == "sex":
        spellings = {FEMALE: FEMALE, MALE: MALE}
        value = value.lower()
    elif locus := next((each for each in world.loci if each.letters and each.name == name), None):
        kinds = [(0, 0), (0, 1), (1, 0), (1, 1), *[(0,), (1,)] * locus.is_sex_linked]
        spellings = {
            "".join(locus.letters[at] for at in each): locus.genotype(each) for each in kinds
        }
        value = value.replace("/", "").replace(" ", "")
    else:
        return None
    if sign not in ("=", "==") or value not in spellings:
        *first, last = (f"'{name} = {each}'" for each in dict.fromkeys(spellings.values()))
        raise SandboxError(f"expected {', '.join(first)} or {last}, not {quoted(text)}")
    return Genotype(name, spellings[value])


def read_group(text: str, run: Present) -> Group:
    """Read a test of the living, such as `speed > 120`, `tail = Tt` or `sex = female`."""
    if genotype := read_genotype(text, run.world):
        genotype.check(run)
        return genotype
    return read_range(text, run.population())


@lru_cache(MAX_TRACKS)
def bears(world: AnyWorld, rule: str) -> Callable[[bytes], bool]:
    """Return a function that tests a genome for a rule, a genotype or a comparison on a gene."""
    form = world.genome
    if isinstance(world, HasGenetics) and (genotype := read_genotype(rule, world)):
        return partial(genotype.is_in, world=world)
    if not (isinstance(form, RuleForm) and _COMPARISON.fullmatch(rule)):
        return lru_cache(1024)(form.bearer_test(rule))
    genes = {each.name: at for at, each in enumerate(form.settings) if isinstance(each, Gene)}
    wanted = read_comparison(rule, genes)
    place, low, high = genes[wanted.gene], wanted.low, wanted.high
    return lambda genome: bool(low <= form.head.unpack_from(genome)[place] <= high)


def halves_of(run: Present) -> tuple[Box, Box]:
    """Return the north and the south of the map."""
    assert isinstance(run.world, HasTraits)
    middle = run.world.map_height(run.state, run.params) // 2
    return Box(bottom=middle, called="North"), Box(top=middle, called="South")


def region_of(world: AnyWorld) -> str:
    """Return the column that names each individual's region, or "" if the world has no regions."""
    return world.region if isinstance(world, Ecosystem) else ""


def track_column(name: str) -> str:
    """Name the column of a sample that is 1 for a tracked group's members, and 0 for the rest."""
    return f"in {name}"


def _named(population: Population, column: str, name: str) -> Mask:
    if column not in population.columns:
        return np.zeros(len(population.ids), np.bool_)
    return np.asarray(population.columns[column] == name)


def _numbers(population: Population, column: str) -> NDArray[np.float64]:
    if column not in population.columns:
        return np.full(len(population.ids), np.nan)
    return population.columns[column].astype(np.float64)
