"""A run's history, lineage, census and events. Rewinding hides later entries but keeps them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Self, TypeVar

from ..kit.ecosystem.capability import MATTERS, Ecosystem
from ..kit.report import Event, Population, Report
from ..kit.traits import HasTraits
from ..records.acts import summed_up
from ..records.census import Census
from ..records.crashes import CRASH, CRISIS
from ..records.history import MAX_ROWS, History, spacing
from ..records.lineage import Lineage
from ..records.loci import LocusRecord, is_diploid, take_census
from ..records.tracking import GROUP_ENDED
from ..records.traits import TraitRecord, length
from ..util.growable_array import GrowableArray
from .milestone import MilestoneWatch
from .origin import Briefing, Moment
from .simulation import Simulation

MAX_EVENTS = 2_000  # a longer log drops minor events, but never one that matters
THIN_EVERY = 500  # events
MAX_HISTORY = 10_000_000  # values
LESSON_COUNTS = 24  # of genotypes, by the end of a lesson's run
EDIT = "edit"  # the kinds of event that any world has
SCHEDULED = "timed edit"
SHARED_WEIGHTS = {GROUP_ENDED: 1.0, CRASH: 0.85, CRISIS: 0.8, SCHEDULED: MATTERS, EDIT: 0.3}
MINOR = 0.2

T = TypeVar("T")


@dataclass
class RunLog:
    history: History
    census: Census
    milestone: MilestoneWatch
    lineage: Lineage = field(default_factory=Lineage)
    events: list[tuple[int, Event]] = field(default_factory=list)  # each with its tick
    traits: TraitRecord = field(default_factory=TraitRecord)
    loci: LocusRecord = field(default_factory=LocusRecord)
    # An older save does not say between which of a step's edits things happened, and may lack
    # some records. Its log is replaced when the run is first replayed from its start.
    is_rough: bool = False
    unthinned: int = 0  # the events that have been logged since `thin_events` was last called

    @classmethod
    def begin(cls, simulation: Simulation) -> Self:
        """Make a log that holds only the present row of metrics and sample of traits."""
        world, history = simulation.world, History(simulation.measure())
        simulation.totals = simulation.totals or history.rows
        run_log = cls(history, Census(world), MilestoneWatch(world.milestone))
        run_log.sample_founders(simulation)
        return run_log

    def copy(self) -> Self:
        """Make a log that can go on by itself. It is quick, because the rows so far are shared."""
        records = ("history", "census", "milestone", "lineage", "traits", "loci")
        copies = {name: _copy_of(getattr(self, name)) for name in records}
        return replace(self, events=list(self.events), **copies)

    @property
    def arrays(self) -> tuple[GrowableArray, ...]:
        """The arrays that hold nearly all of its memory."""
        return *self.history.arrays, *self.lineage.arrays

    def take(self, report: Report, edit_groups: int) -> None:
        """Record a report that was made after that many edit groups."""
        self.lineage.add(report, edit_groups)
        self.traits.add_deaths(report, edit_groups)
        self.log(report.events, edit_groups)

    def count(self, simulation: Simulation, edit_groups: int) -> list[Event]:
        """Count the genotypes and sample the traits, and return the events that the count found."""
        living = simulation.population()
        self._sample(simulation, living)
        events = self.census.take(simulation.step, living, self.lineage)
        self.log(events, edit_groups)
        self.thin_events(simulation)
        return events

    def count_loci(self, simulation: Simulation) -> None:
        """Count only the genotypes at the named loci, between two censuses."""
        self.loci.add(take_census(simulation.step, simulation.population(), simulation))

    def sample_founders(self, simulation: Simulation) -> None:
        """Take the first sample of traits and count of loci if there is none, or anew at step 0."""
        if simulation.step == 0:
            self.traits.living, self.loci = {}, LocusRecord()
        if isinstance(simulation.world, HasTraits) and not length(self.traits.living):
            self._sample(simulation, simulation.population())

    def limit_history(self) -> None:
        """Once a history with a fixed spacing is very large, space its new rows more widely."""
        history = self.history
        if history.every and (rows := history.rows).values.size > MAX_HISTORY:
            span = int(rows.steps[-1] - rows.steps[0])
            history.every = max(history.every, spacing(span, MAX_ROWS))

    def named(self) -> list[int]:
        """The individuals that events mention. They are never pruned."""
        return [id for _, event in self.events for id in event.individuals]

    def log(self, events: Iterable[Event], edit_groups: int) -> None:
        new = [(event.step + edit_groups, event) for event in events]
        self.events += new
        self.unthinned += len(new)

    def thin_events(self, simulation: Simulation) -> None:
        """Drop minor events of a long log: the older ones of the commonest kinds.

        It acts when the log passes a round number of events, and only on so many, so that what it
        drops does not depend on how the run was cut into strides.
        """
        passed, new = len(self.events) // THIN_EVERY * THIN_EVERY, self.unthinned
        self.unthinned = 0
        if passed < MAX_EVENTS or passed <= len(self.events) - new:
            return
        world, events = simulation.world, [event for _, event in self.events[:passed]]
        living = world.living_species(simulation.state) if isinstance(world, Ecosystem) else ()
        minor = defaultdict[str, list[int]](list)
        for at, weight in enumerate(weights_of(simulation, events)):
            if weight < MATTERS and events[at].species not in living:
                minor[events[at].kind].append(at)
        dropped = set[int]()
        while sum(map(len, minor.values())) > MAX_EVENTS // 2:
            commonest = max(minor.values(), key=len)
            dropped.update(commonest[: (len(commonest) + 1) // 2])
            del commonest[: (len(commonest) + 1) // 2]
        self.events = [each for at, each in enumerate(self.events) if at not in dropped]

    def events_until(self, moment: Moment) -> list[Event]:
        return [event for tick, event in self.events if tick <= moment.tick]

    def keep_earlier_events(self, old: "RunLog", step: int) -> None:
        """Copy from `old` the events up to `step`, at which this log began."""
        own = [event for _, event in self.events if event.step == step]
        earlier = [event for _, event in old.events if event.step <= step and event not in own]
        self.events[:0] = [(event.step, event) for event in earlier]

    def cut(self, moment: Moment) -> None:
        """Forget all that came after `moment`."""
        self.history.cut(moment.step)
        self.census.cut(moment.step)
        self.traits.cut(*moment)
        self.loci.cut(moment.step)
        self.milestone.step = self.milestone.reached_by(moment.step)
        self.lineage.cut(moment.tick)
        self.events = [(tick, event) for tick, event in self.events if tick <= moment.tick]

    def _sample(self, simulation: Simulation, living: Population) -> None:
        if isinstance(world := simulation.world, HasTraits):
            species = world.species_colours(simulation.state, simulation.params)
            self.traits.sample(world, simulation.step, living, simulation.tracks, species)
            if is_diploid(simulation):
                self.loci.add(take_census(simulation.step, living, simulation))


def next_count(briefing: Briefing, simulation: Simulation, census_step: int | None) -> int | None:
    """When genotypes are next counted. A lesson's run is too short to wait for each census."""
    if not (census_step and briefing.handout and briefing.stop_at and is_diploid(simulation)):
        return census_step
    every = max(briefing.stop_at // LESSON_COUNTS, 1)
    if simulation.step >= 3 * briefing.stop_at:  # it has been played on, far past the lesson
        return census_step
    return min(census_step, (simulation.step // every + 1) * every)


def weights_of(simulation: Simulation, events: Sequence[Event]) -> list[float]:
    """Weigh each event. Unless the world ranks them, the first and latest of each kind matter."""
    world = simulation.world
    own = [event for event in events if event.kind in world.event_kinds]
    if isinstance(world, Ecosystem):
        weights = dict(zip(own, world.weigh(simulation.state, simulation.params, own), strict=True))
    else:
        weights = dict.fromkeys({event.kind: event for event in own}.values(), 0.6)
        weights |= dict.fromkeys({event.kind: event for event in own[::-1]}.values(), 0.7)
    # A released family that ends with the species of its name needs only that one line.
    ends = {(it.step, f"“{it.species}” has died out") for it in own if it.species and it.cause}
    families = (it for it in events if it.kind == GROUP_ENDED)
    weights |= {it: MINOR for it in families if (it.step, it.text.partition(": ")[0]) in ends}
    lesser = summed_up(events)  # these are left with the weight that the world gives them
    return [
        max(
            weights.get(it, SHARED_WEIGHTS.get(it.kind, MINOR)),
            0 if it in lesser else it.weight or 0,
            float(it.pause),
        )
        for it in events
    ]


def _copy_of(record: T) -> T:
    """Copy a record and its containers. What they contain is never changed, and so is shared."""
    twin = copy(record)
    for name, value in vars(record).items():
        if isinstance(value, list | dict | GrowableArray):
            setattr(twin, name, copy(value))
    return twin
