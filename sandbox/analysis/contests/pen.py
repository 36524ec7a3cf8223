"""The test pen: a copy of the world as it is now, in which a design is released and followed."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Literal

from msgspec.structs import replace

from ...engine.origin import AnyOrigin, Briefing
from ...engine.simulation import Simulation
from ...engine.timeline import Timeline
from ...errors import SandboxError
from ...kit.ecosystem.capability import Ecosystem, fate_in_words
from ...kit.edits import Release, Reseed
from ...util.text import counted, percent

GROUP = "design in the pen"  # the track that counts the copies and their descendants
TRIES, YEARS = 3, 5
# A try of a very large world is cut short after its creatures have taken so many steps in all.
MOST_WORK = 20_000_000
MOST_CREATURES = 20_000  # copies of a larger world take too much memory
LOOK_EVERY = 100  # steps

Outlook = Literal["good", "mixed", "bad"]


@dataclass(frozen=True)
class Try:
    """How the design's line stood when one try was over."""

    steps: int  # after the release
    alive: int
    deaths: dict[str, int]


@dataclass(frozen=True)
class Pen:
    """A moment of a run, and the release that is to be tried there."""

    origin: AnyOrigin  # for its timed edits
    simulation: Simulation
    release: Release

    @classmethod
    def of(cls, timeline: Timeline, release: Release) -> "Pen":
        if len(timeline.simulation.living()) > MOST_CREATURES:
            raise SandboxError(f"the pen cannot copy a world of over {MOST_CREATURES:,} creatures")
        simulation = timeline.simulation.copy()
        simulation.tracks, simulation.totals, simulation.attempt = {}, None, None
        origin = replace(timeline.origin, briefing=Briefing(), pending=())
        return cls(origin, simulation, replace(release, track=GROUP))

    @property
    def year(self) -> int:
        world = self.simulation.world
        assert isinstance(world, Ecosystem)
        return world.year(self.simulation.params)

    @property
    def steps(self) -> int:
        """How long each try lasts."""
        living = len(self.simulation.living()) + self.release.count
        return max(min(YEARS * self.year, MOST_WORK // living), 1)

    def begin(self, number: int = 0) -> Timeline:
        """Start a try. The first has the world's own luck, and so is what a release now gives."""
        timeline = Timeline(self.origin, self.simulation.copy())
        timeline.run_log.lineage.adopt_living(timeline.simulation.population(), timeline.step)
        timeline.edit(*[Reseed(number, fork=True)] * (number > 0), self.release)
        return timeline

    def tries(self, is_wanted: Callable[[], bool] = lambda: True) -> Iterator[Try]:
        """Make each try in turn, for as long as they are wanted."""
        start = self.simulation.step
        for number in range(TRIES):
            run, end = self.begin(number), start + self.steps
            run.threads = 1  # the open world may need the others
            while run.step < end and run.can_go_on and members_in(run) is not None:
                if not is_wanted():
                    return
                run.stride(min(end - run.step, LOOK_EVERY))
            group = run.simulation.tracks[GROUP]
            yield Try((group.ended or run.step) - start, len(group.members), group.deaths)

    def verdict(self, tries: Sequence[Try]) -> tuple[Outlook, str]:
        """Say how these tries went. The number alive is their median."""
        world, year = self.simulation.world, self.year
        start = f"Tried from {world.step_name} {self.simulation.step:,}"
        lasted = [each for each in tries if each.alive]
        if ended := [each for each in tries if not each.alive]:
            deaths = sum((Counter(each.deaths) for each in ended), Counter[str]())
            why = "".join(
                f"; {percent(count / deaths.total())} {fate_in_words(world, cause)}"
                for cause, count in deaths.most_common(1)
            )
            return "mixed" if lasted else "bad", f"{start}: died out in {_of(ended, tries)}{why}."
        steps, alive = min(it.steps for it in lasted), round(median(it.alive for it in lasted))
        has_years = isinstance(world, Ecosystem) and world.has_seasons(self.simulation.params)
        in_years = has_years and not steps % year
        time = counted(steps // year, "year") if in_years else counted(steps, world.step_name)
        outlook: Outlook = "good" if steps == YEARS * year else "mixed"  # less proves little
        return outlook, f"{start}: lasted {time} in {_of(lasted, tries)}, with {alive:,} alive."


def members_in(run: Timeline) -> frozenset[int] | None:
    """The living copies and descendants in a try, or None once no egg of theirs can hatch."""
    group = run.simulation.tracks[GROUP]
    return frozenset(group.members) if group.ended is None else None


def _of(some: Sequence[Try], tries: Sequence[Try]) -> str:
    return "the first try" if len(tries) == 1 else f"{len(some)} of {len(tries)} tries"
