"""How a group is doing: its numbers, traits and deaths, and how it differs from its design."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ...engine.simulation import Simulation
from ...engine.timeline import Timeline
from ...engine.tracks import definition, has_ancestry
from ...errors import SandboxError
from ...kit.ecosystem.capability import Ecosystem, deaths_in_words
from ...kit.ecosystem.genetics import MALE, HasGenetics
from ...kit.report import Population
from ...kit.traits import HasTraits
from ...records.groups import Group, Mask, Tracked
from ...records.history import MetricRows
from ...records.tracking import FIRST_PARENT_LINE, WHOLE, TrackedGroup, ancestry_metric
from ..genomes.changes import main_changes
from ..genomes.named_genome import NamedGenome, named_genome_from_bytes
from .starvation import reason_of_group
from .traits import deaths_of


@dataclass
class GroupSummary:
    """What the Inspector and the My creatures page show of a group."""

    group: Group
    count: int
    living: int  # in the whole world
    species: dict[str, int]  # commonest first
    means: dict[str, tuple[float, float]]  # the group's and everyone else's, by trait
    deaths: tuple[dict[str, float], int] | None  # as `deaths_of` gives them
    # The rest is known only of a tracked group.
    ancestry: float | None = None  # a family's share of the ancestry of the living
    fate: str = ""  # who belongs to it, or what its members have died of
    reason: str = ""  # why they starve, if they do
    design: NamedGenome | None = None
    typical: NamedGenome | None = None  # the youngest member with the commonest genotype
    changes: tuple[str, ...] = ()  # from the design to the typical member

    @property
    def share(self) -> float:
        """A family's share of the ancestry of the living, or another group's of the living."""
        return self.count / max(self.living, 1) if self.ancestry is None else self.ancestry


def summaries(timeline: Timeline) -> list[GroupSummary]:
    """Summarise each tracked group."""
    if not timeline.simulation.tracks:
        return []
    living = timeline.simulation.population()
    return [summary_of(timeline, Tracked(name), living) for name in timeline.simulation.tracks]


def summary_of(timeline: Timeline, group: Group, living: Population) -> GroupSummary:
    """Summarise a group. `living` is the timeline's present population."""
    world = timeline.world
    chosen = group.holds(living, timeline.simulation)
    columns = living.columns
    names = [each.name for each in world.traits] if isinstance(world, HasTraits) else ["fitness"]

    def mean(name: str, inside: bool) -> float:
        values = columns[name][chosen == inside].astype(float)
        return float(values.mean()) if len(values) else np.nan

    species, counts = np.unique(
        columns["species"][chosen] if "species" in columns else [], return_counts=True
    )
    summary = GroupSummary(
        group,
        int(chosen.sum()),
        len(chosen),
        {str(species[at]): int(counts[at]) for at in np.argsort(-counts, kind="stable")},
        {name: (mean(name, True), mean(name, False)) for name in names if name in columns},
        deaths_of(timeline, group),
    )
    if isinstance(group, Tracked) and group.name in timeline.simulation.tracks:
        _add_record(summary, timeline, group.name, living, chosen)
    return summary


def _add_record(
    summary: GroupSummary, timeline: Timeline, name: str, living: Population, chosen: Mask
) -> None:
    """Fill in what is known because the group is tracked."""
    simulation, form = timeline.simulation, timeline.world.genome
    group = simulation.tracks[name]
    summary.fate, summary.reason = _fate_of(simulation, name), reason_of_group(timeline, name)
    if has_ancestry(simulation, name):
        summary.ancestry = group.total_ancestry / WHOLE / max(summary.living, 1)
    if group.design:
        summary.design = NamedGenome(f"{name}, as released", group.design)
    if genomes := list(living.genomes.select(chosen)):
        ids = living.ids[chosen].tolist()
        at = _typical(group, ids, [*map(form.genotype, genomes)])
        summary.typical = named_genome_from_bytes(timeline.world, ids[at], genomes[at])
        if group.design:
            with suppress(SandboxError):  # the design was edited in the save
                design = _as_released(simulation, group.design, genomes[at])
                summary.changes = tuple(map(str, main_changes(form, design, genomes[at])))


def _as_released(simulation: Simulation, design: str, member: bytes) -> bytes:
    """Read a design as its copies had it. In a diploid run, one value became two alleles."""
    if not isinstance(world := simulation.world, HasGenetics):
        return world.genome.parse(design)
    return world.fitted(simulation.params, design, world.karyotype(member).sex == MALE)


def _typical(group: TrackedGroup, ids: list[int], genotypes: list[bytes]) -> int:
    """Find the youngest with the commonest genotype. A distant descendant counts for little."""
    weights = Counter[bytes]()
    for id, genotype in zip(ids, genotypes, strict=True):
        weights[genotype] += group.ancestry.get(id, WHOLE)
    return max((weights[genotype], at) for at, genotype in enumerate(genotypes))[1]


def _fate_of(simulation: Simulation, name: str) -> str:
    """Say who belongs to a tracked group, or how a family has fared."""
    group = simulation.tracks[name]
    if not group.is_family:
        return definition(simulation.world, group)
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
