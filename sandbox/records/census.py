"""Counts of the genotypes that have been common, and their descent: what a Muller plot shows."""

from collections import Counter
from dataclasses import dataclass, replace

from ..kit.report import Event, Population
from ..kit.world import AnyWorld
from ..util.text import percent
from .history import spacing
from .lineage import Lineage

MAX_COUNTS = 128
SAMPLE = 1_000  # of a larger population, about this many are looked at
COMMON_SHARE, COMMON_BEARERS = 0.05, 4
TAKEOVER_BEARERS = 15
MAX_CLIMB = 200
TAKEOVER = "takeover"

NO_BAND = b""  # holds those that descend from no common genotype


@dataclass(frozen=True)
class GenotypeBand:
    """A genotype that was once common. It also holds its descendants that never were."""

    genome: bytes  # of one individual with this genotype
    parent: bytes  # the genotype of the band that it arose in


@dataclass(frozen=True)
class GenotypeCounts:
    step: int
    bearers: dict[bytes, int]  # by the genotype of a band
    leader: bytes = NO_BAND  # the last genotype to have been the majority


class Census:
    """The genotypes that have been common. `bands` is keyed by genotype, each after its parent."""

    def __init__(self, world: AnyWorld) -> None:
        self.bands: dict[bytes, GenotypeBand] = {}
        self.counts: list[GenotypeCounts] = []
        self._world = world
        self._band_by_genotype: dict[bytes, bytes] = {}  # at the last count

    def next_step(self, step: int) -> int | None:
        """When the first count after `step` is due."""
        if not self._world.census_every:
            return None
        every = self._every(step + 1)
        return (step // every + 1) * every

    def take(self, step: int, population: Population, lineage: Lineage) -> list[Event]:
        skip = len(population.ids) // SAMPLE + 1
        ids = population.ids[::skip].tolist()
        genomes = list(population.genomes)[::skip]
        genotypes = list(map(self._world.genome.genotype, genomes))
        numbers = Counter(genotypes)
        # Reversed, so that each genotype is left with its eldest bearer.
        eldest = {genotypes[at]: (ids[at], genomes[at]) for at in reversed(range(len(ids)))}

        homes, bearers = {}, Counter[bytes]()
        for genotype, number in numbers.items():
            id, genome = eldest[genotype]
            home = self._band_of(genotype, id, lineage)
            if home != genotype and number >= max(COMMON_BEARERS, COMMON_SHARE * len(ids)):
                self.bands[genotype], home = GenotypeBand(genome, home), genotype
            homes[genotype] = home
            bearers[home] += number * skip
        self._band_by_genotype = homes

        events, leader = [], self.counts[-1].leader if self.counts else NO_BAND
        for genotype, number in numbers.most_common(1):
            if genotype != leader and number >= TAKEOVER_BEARERS and 2 * number > len(ids):
                leader, (id, genome) = genotype, eldest[genotype]
                # Where the body is left out, its bearers need share nothing but their rules.
                label = self._world.genome.label(genome)
                kind = f"{label} {'genotype' if genotype == genome else 'list of rules'}".strip()
                share = "about " * (skip > 1) + percent(number / len(ids))
                text = f"One {kind} is now shared by {share} of the living"
                events.append(Event(step, TAKEOVER, text, individual=id))
        self._add(GenotypeCounts(step, dict(bearers), leader))
        return events

    def cut(self, step: int) -> None:
        """Forget all that came after `step`."""
        self._keep([count for count in self.counts if count.step <= step])

    def _every(self, step: int) -> int:
        first = self._world.census_every
        return first * spacing(-(-step // first), MAX_COUNTS)

    def _band_of(self, genotype: bytes, id: int, lineage: Lineage) -> bytes:
        """The band of a genotype, or of its bearer's nearest ancestor that has one."""
        for _ in range(MAX_CLIMB):
            if genotype in self.bands:
                return genotype
            if genotype in self._band_by_genotype:
                return self._band_by_genotype[genotype]
            if (individual := lineage.find(id)) is None:
                break
            genotype, id = self._world.genome.genotype(individual.genome), individual.ancestor
        return NO_BAND

    def _add(self, count: GenotypeCounts) -> None:
        self.counts.append(count)
        if len(self.counts) > MAX_COUNTS:
            every = self._every(count.step)
            self._keep([each for each in self.counts[:-1] if each.step % every == 0] + [count])

    def _keep(self, counts: list[GenotypeCounts]) -> None:
        seen = {genotype for count in counts for genotype in (count.leader, *count.bearers)}
        nearest = {NO_BAND: NO_BAND}
        bands = {}
        for genotype, band in self.bands.items():
            nearest[genotype] = genotype if genotype in seen else nearest[band.parent]
            if genotype in seen:
                bands[genotype] = replace(band, parent=nearest[band.parent])
        self.counts, self.bands, self._band_by_genotype = counts, bands, {}
