"""Genomes with names to show, taken from the individuals of a run."""

from dataclasses import dataclass

from ...engine.timeline import Timeline
from ...kit.ecosystem.capability import Ecosystem
from ...kit.world import AnyWorld
from ...storage.genomefile import GenomeFile


@dataclass(frozen=True)
class NamedGenome:
    """A genome with a name, and the individual that it was taken from, if any."""

    name: str
    genome: str
    id: int | None = None

    @property
    def genome_file(self) -> GenomeFile:
        return GenomeFile(self.genome, name=self.name)


def named_genome_of(timeline: Timeline, id: int | None) -> NamedGenome | None:
    """The genome of an individual that is alive or in the lineage record."""
    if id is None:
        return None
    world, simulation = timeline.world, timeline.simulation
    if inspection := world.inspect(simulation.state, simulation.params, id):
        genome = inspection.genome
        return None if genome is None else NamedGenome(inspection.title, genome, id)
    if individual := timeline.run_log.lineage.find(id):
        return named_genome_from_bytes(world, id, individual.genome)
    return None


def named_genome_from_bytes(world: AnyWorld, id: int, genome: bytes) -> NamedGenome:
    return NamedGenome(title_of(world, id, genome), world.genome.text(genome), id)


def noun_of(world: AnyWorld) -> str:
    return "creature" if isinstance(world, Ecosystem) else "individual"


def title_of(world: AnyWorld, id: int, genome: bytes) -> str:
    return f"{world.genome.label(genome) or noun_of(world)} {id}".capitalize()


def with_parents(timeline: Timeline, id: int | None) -> list[NamedGenome]:
    individual = timeline.run_log.lineage.find(id or 0)
    family = [named_genome_of(timeline, id)]
    for parent in dict.fromkeys((individual.parent, individual.mate)) if individual else ():
        if each := named_genome_of(timeline, parent or None):
            family.append(NamedGenome(f"{each.name}, its parent", each.genome, parent))
    return [each for each in family if each]
