"""Look up one individual or object in a run: its state, birth, death and relatives."""

from dataclasses import dataclass, field, replace

from ...engine.simulation import Simulation
from ...engine.timeline import StepResult, Timeline
from ...kit.ecosystem.activity import CreatureInspection
from ...kit.ecosystem.capability import Ecosystem, fate_in_words
from ...kit.ecosystem.causes import STARVATION
from ...kit.report import NOBODY, Inspection
from ...records.lineage import Individual
from ..genomes.named_genome import title_of
from ..groups.starvation import likely_reason
from .chromosomes import Chromosomes, chromosomes_of

MAX_CHILDREN = 12
MAX_REPLAYED = 5_000_000  # turns of single creatures: about a second


@dataclass(frozen=True)
class InspectorData:
    id: int
    inspection: Inspection | None  # None if nothing is known of it
    in_world: bool
    fate: str = ""  # why it is not in the world
    birth: str = ""
    parents: list[int] = field(default_factory=list)
    children: list[int] = field(default_factory=list)  # the latest few
    child_count: int = 0  # also those that are no longer on record
    heir: int | None = None  # its youngest living child, once it is gone
    doing: str = ""
    killer: int = NOBODY
    chromosomes: Chromosomes | None = None  # if it is a diploid


class InspectorQuery:
    """Looks up one individual. It remembers the last inspection, to show it after the death."""

    def __init__(self) -> None:
        self.id: int | None = None
        self._last: Inspection | None = None
        self._death: tuple[int, int] | None = None  # the id and step of the death in `_last`

    def forget(self) -> None:
        self.id = self._last = self._death = None

    def listen(self, timeline: Timeline, step_result: StepResult) -> None:
        id = self.id
        for report in step_result.reports:
            if id is not None and id in report.deaths["id"]:
                self._last = report.last_record(id) or self._last
                self._death = id, int(report.deaths["step"][report.deaths["id"] == id][0])

    def _find_last_record(self, timeline: Timeline, id: int) -> None:
        """Find how it was when it died, by replaying on a copy if its death was not seen."""
        death = timeline.run_log.lineage.deaths([id], timeline.moment.tick).get(id)
        if death is None or self._death == (id, death.step):
            return
        self._death = id, death.step
        if record := _replayed_record(timeline, id, death.step):
            self._last = record
        elif isinstance(self._last, CreatureInspection):  # its energy and age are out of date
            self._last = replace(self._last, gauges=())

    def inspector_data(self, timeline: Timeline) -> InspectorData | None:
        if (id := self.id) is None:
            return None
        world, simulation, lineage = timeline.world, timeline.simulation, timeline.run_log.lineage
        tick = timeline.moment.tick
        inspection = world.inspect(simulation.state, simulation.params, id)
        here, individual = inspection is not None, lineage.find(id)
        if not here and individual:
            self._find_last_record(timeline, id)
        if here:
            self._last, self._death = inspection, None
        elif self._last and self._last.id == id:
            inspection = self._last
        elif individual:
            title = title_of(world, id, individual.genome)
            inspection = Inspection(id, title, genome=world.genome.text(individual.genome))
        if individual is None:
            return InspectorData(
                id, inspection, here, "" if here else "It is not in the world now."
            )

        children, fate, heir = lineage.children(id, tick), "", None
        if not here:
            fate = _fate(timeline, individual, inspection)
            heir = max(set(children) & set(simulation.living().tolist()), default=None)
        birth = f"{world.step_name} {individual.step:,} · {world.operators[individual.operator]}"
        parents = [each for each in (individual.parent, individual.mate) if each != NOBODY]
        latest = children[-MAX_CHILDREN:]
        data = InspectorData(
            id, inspection, here, fate, birth, parents, latest, len(children), heir
        )
        data = replace(data, chromosomes=chromosomes_of(world, simulation.params, individual))
        if not isinstance(inspection, CreatureInspection):
            return data
        if not (here or lineage.deaths([id], tick)):  # the run has gone back to before its birth
            return data
        return replace(
            data,
            child_count=max(inspection.offspring, len(children)),
            doing=inspection.doing if here else "",
            killer=inspection.killer,
        )


def _replayed_record(timeline: Timeline, id: int, died: int) -> Inspection | None:
    """Replay a death, if a checkpoint lies shortly before it with no edit in between."""
    earlier = [each for each in timeline.checkpoints if each.moment.step < died]
    if not earlier or not isinstance(timeline.world, Ecosystem):
        return None
    start = earlier[-1].moment
    unproved = (start < each.moment <= timeline.moment for each in timeline.future.unproved)
    if start < timeline.first or any(unproved):
        return None
    timed = [each for each in timeline.origin.schedule if each.step > start.step]
    if any(each.step < died for each in (*timeline.journal[start.edit_groups :], *timed)):
        return None
    simulation = Simulation.unpack(timeline.world, earlier[-1].packed)
    if (died - start.step) * len(simulation.living()) > MAX_REPLAYED:
        return None
    while simulation.step < died and not simulation.ending:
        report, _ = simulation.advance(died - simulation.step)
        if id in report.deaths["id"]:
            return report.last_record(id)
    return None


def _fate(timeline: Timeline, individual: Individual, last: Inspection | None) -> str:
    world, tick = timeline.world, timeline.moment.tick
    if individual.tick > tick:
        return "It is not born yet."
    if death := timeline.run_log.lineage.deaths([individual.id], tick).get(individual.id):
        if isinstance(world, Ecosystem):
            fate = fate_in_words(world, world.causes[death.cause]).capitalize()
            reason = ""
            if last and world.causes[death.cause] == STARVATION.name:
                reason = likely_reason(timeline, last.genome, last.at)
            return f"{fate} at {world.step_name} {death.step:,}. {reason}".strip()
        return f"Gone at {world.step_name} {death.step:,}: {world.causes[death.cause]}."
    return "It is not in the world now."
