"""One future of a run: the edits that make it what it is, and what is remembered of it."""

from dataclasses import dataclass, replace
from typing import Any, Protocol, Self

from msgspec import structs

from ..catalog import load_world
from ..records.lineage import Lineage
from ..util.text import counted
from .checkpoints import Checkpoint, Checkpoints
from .journals import Journal
from .origin import AnyOrigin, Cut, Moment
from .run_log import RunLog
from .simulation import Simulation
from .starting import start_from

START = Moment(0, 0)


class StoredMoment(Protocol):
    """A past moment that came from a save, and has not been unpacked."""

    @property
    def moment(self) -> Moment: ...

    @property
    def alive(self) -> int: ...

    def open(self, origin: AnyOrigin) -> tuple[Simulation, Lineage]:
        """Return the world and the ancestry of its living, or raise SandboxError."""


class StoredLog(Protocol):
    """A future's run log that came from a save, and has not been unpacked."""

    @property
    def moment(self) -> Moment:
        """How far it reaches."""

    def open(self, simulation: Simulation, journal: Journal) -> RunLog:
        """Return the log, given the world at `moment`, or raise SandboxError."""


@dataclass(frozen=True)
class Landmark:
    """A moment that a save held. The stretch before it is shown only once a replay gets here."""

    stored: StoredMoment | Checkpoint
    digest: str
    doubt: str  # the explanation to give if a replay does not arrive at it
    is_seam: bool = False  # the run went on from here under other code, or on another machine
    is_proved: bool = False

    @property
    def moment(self) -> Moment:
        return self.stored.moment

    @property
    def is_open_seam(self) -> bool:
        """Whether what follows it may be all that today's code can replay."""
        return self.is_seam and not self.is_proved


@dataclass
class Recording:
    """What a future holds in memory. A replay can make all of it again."""

    journal: Journal
    run_log: RunLog
    checkpoints: Checkpoints
    until: Moment  # the run log and the checkpoints reach this far

    def up_to(self, moment: Moment, journal: Journal) -> "Recording":
        """Copy what came up to `moment`, for a future whose journal is the same that far."""
        until, run_log = min(moment, self.until), self.run_log.copy()
        if until < self.until:
            run_log.cut(until)
        return Recording(journal, run_log, self.checkpoints.between(START, until), until)


@dataclass(eq=False)
class Future:
    """A run from its origin to one of its ends. It needs no other future in order to be replayed.

    Its journal only ever grows. Any other change is made by putting a new Future in its place.
    """

    origin: AnyOrigin
    last: int  # its journal, as the run's `Journals` know it
    end: Moment
    name: str = ""
    number: int = 0  # its place among the run's futures, which stays when it is renamed or replaced
    fork: Moment | None = None  # just before the edit that began it
    came_from: int | None = None  # the number of the future in which that edit was made
    cut: Cut[Any] | None = None
    landmarks: tuple[Landmark, ...] = ()
    stored_log: StoredLog | None = None
    recording: Recording | None = None  # None while it is asleep
    stays_awake: bool = False  # its recording holds what a replay might not make again

    @property
    def first(self) -> Moment:
        """The earliest moment from which it can be replayed."""
        step = self.origin.snapshot.step if self.origin.snapshot else 0
        return Moment(step, self.cut.edit_groups if self.cut else 0)

    @property
    def awake(self) -> Recording:
        assert self.recording
        return self.recording

    @property
    def unproved(self) -> list[Landmark]:
        """The landmarks at which no replay has arrived yet."""
        first = self.first
        return [each for each in self.landmarks if not each.is_proved and each.moment > first]

    @property
    def own_steps(self) -> int:
        return self.end.step - (self.fork or START).step

    @property
    def stills(self) -> list[Moment]:
        """The moments before a cut that can be visited all the same, because a save held them."""
        first = self.first
        return [each.moment for each in self.landmarks if each.moment < first]

    @property
    def why_cut(self) -> str:
        """A sentence that says why its past was cut, and what is left of it."""
        assert self.cut
        step, stills = self.first.step, len(self.stills)
        but = f" Of the time before, only {counted(stills, 'stored moment')} can be visited."
        cut = f"This world cannot go back before step {step:,}: {self.cut.reason}."
        return cut + but if stills else cut

    def nearest_step(self, step: int) -> int:
        """Return the step that is nearest to this one among those that can be visited."""
        replayable = min(max(step, self.first.step), self.end.step)
        return min(
            [replayable, *(each.step for each in self.stills)], key=lambda it: abs(it - step)
        )

    def landmark_before(self, moment: Moment) -> Landmark | None:
        """Return the last landmark at or before `moment`."""
        return next((each for each in reversed(self.landmarks) if each.moment <= moment), None)

    def branch(self, moment: Moment, last: int, journal: Journal) -> Self:
        """Make a future that is this one up to `moment`, and ends there. It has the same name."""
        return replace(
            self,
            last=last,
            end=moment,
            landmarks=tuple(each for each in self.landmarks if each.moment <= moment),
            stored_log=None,
            recording=self.recording and self.recording.up_to(moment, journal),
            stays_awake=False,
        )

    def copy(self) -> Self:
        recording = self.recording
        kept = recording and recording.up_to(recording.until, list(recording.journal))
        return replace(self, recording=kept)

    def checkpoint_before(self, moment: Moment) -> Checkpoint:
        """Return the nearest checkpoint. If a landmark or the origin is nearer, make one of it."""
        recording = self.awake
        moment = min(moment, recording.until)
        checkpoint, landmark = recording.checkpoints.latest(moment), self.landmark_before(moment)
        nearest = max(landmark.moment if landmark else START, min(self.first, moment))
        if checkpoint and checkpoint.moment >= nearest:
            return checkpoint
        simulation, lineage = self.open(
            landmark if landmark and landmark.moment == nearest else None
        )
        recording.run_log.lineage.merge(lineage)
        return recording.checkpoints.take(simulation, nearest)

    def open(self, landmark: Landmark | None) -> tuple[Simulation, Lineage]:
        """Return the world and the ancestry of its living, at a landmark or else at `first`."""
        if landmark is None:
            simulation, run_log = start_from(self.origin)
            return simulation, run_log.lineage
        if isinstance(landmark.stored, Checkpoint):
            world = load_world(self.origin.world)
            return Simulation.unpack(world, landmark.stored.packed), Lineage()
        return landmark.stored.open(self.origin)

    def cut_past(self, reason: str, simulation: Simulation, moment: Moment) -> None:
        """Make this moment the first that can be replayed from. The journal is kept."""
        start = self.cut.start if self.cut else self.origin.snapshot
        self.origin = structs.replace(self.origin, snapshot=simulation.copy().snapshot())
        self.cut, self.stays_awake = Cut(moment.edit_groups, reason, start), True
        recording = self.awake
        recording.until, recording.run_log.is_rough = max(recording.until, moment), False
        recording.checkpoints = recording.checkpoints.between(moment, recording.until)
        recording.checkpoints.take(simulation, moment)
