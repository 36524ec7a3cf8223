"""How each tracked group is doing: its numbers, its deaths, and how it differs from its design."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ...engine.simulation import Simulation
from ...engine.timeline import Timeline
from ...engine.tracks import definition, has_ancestry
from ...errors import SandboxError
from ...kit.ecosystem.capability import Ecosystem, deaths_in_words
from ...records.history import MetricRows
from ...records.tracking import FIRST_PARENT_LINE, WHOLE, TrackedGroup, ancestry_metric
from ..genomes.changes import main_changes
from ..genomes.named_genome import NamedGenome, named_genome_from_bytes
from .starvation import reason_of_group


@dataclass(frozen=True)
class GroupSummary:
    name: str
    alive: int
    share: float  # of the ancestry of the living for a family, and otherwise of the living
    fate: str  # who belongs to it, or what its members have died of
    design: NamedGenome | None
    typical: NamedGenome | None  # the youngest member with the commonest genotype
    changes: list[str]  # from the design to the typical member
    reason: str  # why they starve, if they do


def summaries(timeline: Timeline) -> list[GroupSummary]:
    world, simulation = timeline.world, timeline.simulation
    if not simulation.tracks:
        return []
    form, population, found = world.genome, simulation.population(), []
    for name, group in simulation.tracks.items():
        members = np.isin(population.ids, list(group.members))
        ids, genomes = population.ids[members].tolist(), list(population.genomes.select(members))
        design, typical, changes = None, None, list[str]()
        if group.design:
            design = NamedGenome(f"{name}, as released", group.design)
        if genomes:
            at = _typical(group, ids, [genome[form.body_bytes :] for genome in genomes])
            typical = named_genome_from_bytes(world, ids[at], genomes[at])
            if group.design:
                with suppress(SandboxError):  # the design was edited in the save
                    changes = [*map(str, main_changes(form, form.parse(group.design), genomes[at]))]
        share = group.total_ancestry / WHOLE / max(len(population.ids), 1)
        fate, reason = fate_of(simulation, name), reason_of_group(timeline, name)
        found.append(GroupSummary(name, len(ids), share, fate, design, typical, changes, reason))
    return found


def _typical(group: TrackedGroup, ids: list[int], genotypes: list[bytes]) -> int:
    """Find the youngest with the commonest genotype. A distant descendant counts for little."""
    weights = Counter[bytes]()
    for id, genotype in zip(ids, genotypes, strict=True):
        weights[genotype] += group.ancestry.get(id, WHOLE)
    return max((weights[genotype], at) for at, genotype in enumerate(genotypes))[1]


def fate_of(simulation: Simulation, name: str) -> str:
    """Say who belongs to a tracked group, or how a family has fared."""
    group = simulation.tracks[name]
    if not group.is_family:
        return definition(group)
    deaths = deaths_in_words(simulation.world, group.deaths)
    if group.ended is not None:
        step_name = simulation.world.step_name
        fate = f"Died out at {step_name} {group.ended:,}: {deaths}".removesuffix(": ")
    else:
        fate = f"So far {deaths}" if deaths else "No deaths on record"
    if not has_ancestry(simulation, name):
        return f"A {FIRST_PARENT_LINE}: the young of its mates are not counted. {fate}"
    latest = group.latest_generation
    return f"Generation {latest:,}. {fate}" if latest else fate


def shares(timeline: Timeline) -> tuple[MetricRows, MetricRows]:
    """Return the tracked groups through time, as the families and the other groups.

    A family has its percentage of the ancestry of the living. Another group has its percentage of
    the living, or its count in a world that has no head count.
    """
    world, simulation, history = timeline.world, timeline.simulation, timeline.history
    counted = np.isfinite(history.under(list(simulation.tracks)).values).any(axis=1)
    history = history.where(slice(int(counted.argmax()), None))  # from the first release on
    families = tuple(name for name in simulation.tracks if has_ancestry(simulation, name))
    ancestry = history.under([*map(ancestry_metric, families)]).values
    others = history.under([name for name in simulation.tracks if name not in families])
    if isinstance(world, Ecosystem):
        living = history.under([world.head_count]).values
        others = MetricRows(others.names, others.steps, 100 * others.values / np.maximum(living, 1))
    return MetricRows(families, history.steps, 100 * ancestry), others
