"""A world's current state, parameters and random generator, without its past."""

import dataclasses
import hashlib
from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass, field, fields
from typing import Any, Self

import msgspec
import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from ..errors import SandboxError, blaming, unknown
from ..kit.capabilities import Editable, HasLayout
from ..kit.ecosystem.capability import Ecosystem
from ..kit.ecosystem.field_guide import HasFieldGuide
from ..kit.edits import Edit, Ramp, Release, Reseed, SetParams, Track, Untrack
from ..kit.metrics import Metric
from ..kit.params import as_dict, normal_name, override, parameters
from ..kit.report import Event, Population, Report
from ..kit.world import AnyWorld
from ..records.groups import MAX_TRACKS
from ..records.history import MetricRows
from ..records.story import StoryMemory, with_events
from ..records.tracking import TrackedGroup, ancestry_metric, check_free, check_name
from ..util import packing
from .baseline import digested, later_names
from .challenge import Attempt
from .origin import EditGroup, GeneratorState, Snapshot
from .ramps import RAMP_STOPPED, Ramping, ramps_of, restored
from .standing import judge, steps_to_judging
from .tracks import follow_tracks, group_for, measure_tracks, tracked_metrics

_NO_STEPS = np.empty(0, np.int64)


@dataclass
class Simulation:
    world: AnyWorld
    params: Any
    state: Any
    rng: np.random.Generator
    seed: int
    tracks: dict[str, TrackedGroup] = field(default_factory=dict)
    # the last row for the history, here so that checkpoints hold it
    totals: MetricRows | None = None
    story: StoryMemory | None = None
    first_parent_lines: tuple[str, ...] = ()  # as in the run's `Origin`
    ramps: dict[str, Ramping] = field(default_factory=dict)  # those under way, by parameter
    attempt: Attempt | None = None  # at the scenario's challenge

    @classmethod
    def create(cls, world: AnyWorld, params: Any, seed: int, layout: str) -> tuple[Self, Report]:
        if layout.strip() and not isinstance(world, HasLayout):
            raise SandboxError(f"{world.name} takes no layout: place things with edits at step 0")
        rng = _seeded(seed)
        state, report = world.create(params, rng, layout)
        return cls(world, params, state, rng, seed), report

    # Reading

    @property
    def step(self) -> int:
        return int(self.state.step)

    @property
    def ending(self) -> str | None:
        return self.world.ending(self.state, self.params)

    @property
    def metrics(self) -> tuple[Metric, ...]:
        """The world's metrics, then those of the tracked groups.

        A group hides a metric of the same name, which it can have only if that was added later.
        """
        if not self.tracks:
            return tuple(self.world.metrics)
        own = (metric for metric in self.world.metrics if metric.name not in self.tracks)
        return (*own, *tracked_metrics(self))

    @property
    def names_taken(self) -> frozenset[str]:
        """Names that a new tracked count cannot have, because tables have these columns too."""
        columns = ("step", "seed", "digest")
        return frozenset((*columns, *self._metric_names(), *parameters(self.world.params)))

    def measure(self) -> MetricRows:
        """The metrics now, as one row."""
        values = np.append(
            self._shown(self.world.measure(self.state, self.params)), [*measure_tracks(self)]
        )
        return MetricRows(self._metric_names(), np.array([self.step]), values[np.newaxis])

    def values(self) -> dict[str, float | int]:
        """The metrics now by name: counts as int, and NaN where undefined."""
        row = self.measure().values[0].tolist()
        return {
            metric.name: int(value) if metric.whole and value.is_integer() else value
            for metric, value in zip(self.metrics, row, strict=True)
        }

    def living(self) -> NDArray[np.int64]:
        return self.world.living(self.state, self.params)

    def population(self) -> Population:
        return self.world.population(self.state, self.params)

    def still_true(self, events: Iterable[Event]) -> tuple[Event, ...]:
        """Leave out the world's events that a later edit of the same group has made untrue."""
        world = self.world
        return tuple(
            event
            for event in events
            if event.kind not in world.event_kinds
            or not isinstance(world, Editable)
            or world.still_holds(self.state, self.params, event)
        )

    def _metric_names(self) -> tuple[str, ...]:
        return tuple([metric.name for metric in self.metrics])

    def _shown(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """Leave out of the world's own metrics any that a tracked group hides."""
        if not self.tracks:
            return values
        hidden = [at for at, metric in enumerate(self.world.metrics) if metric.name in self.tracks]
        return np.delete(values, hidden, axis=-1) if hidden else values

    # Changing

    def advance(self, steps: int) -> tuple[Report, MetricRows]:
        """Take from 1 to `steps` steps."""
        before = self.step
        if any(group.is_place for group in self.tracks.values()):
            steps = 1  # only the state says who is where
        stages = {name: ramp.next_stage(before) for name, ramp in self.ramps.items()}
        stops = self.story.steps_to_aftermath(before) if self.story else []
        judging = steps_to_judging(self)
        steps = min([steps, *stops, *judging, *(stage - before for stage in stages.values())])
        report = self.world.advance(self.state, self.params, self.rng, steps)
        now, names = self.step, self._metric_names()
        if due := [name for name, stage in stages.items() if stage == now]:
            report = report.followed_by(self._move_ramps(due))
            report = report.ending_with(self.world.measure(self.state, self.params))
        taken = np.arange(before + 1, now + 1)
        counts, events = follow_tracks(self, report, taken)
        own = self._shown(report.metrics)
        if isinstance(self.world, Ecosystem):
            living = own[:, names.index(self.world.head_count)]
            self.story = self.story or StoryMemory()
            events += self.story.follow(self.world, self.state, self.params, report, living)
        if now - before in judging:
            events += judge(self)
        values = np.column_stack([own, *counts]) if counts else own
        return with_events(report, events), MetricRows(names, taken, values)

    def apply_group(self, group: EditGroup[Any], event: Event, by_hand: bool) -> list[Report]:
        """Make some edits. The first report begins with their `event`, which says what they did."""
        world, edits, act, before = self.world, group.edits, None, 0
        if self.attempt and by_hand:
            self.attempt.count(edits)
        if isinstance(world, Ecosystem):
            self.story, before = self.story or StoryMemory(), len(self.living())
            title = group.title or event.text
            act = self.story.begin_act(world, self.state, self.params, edits, title, by_hand)
        reports = [self.apply(edit) for edit in edits] or [Report()]
        reports = [dataclasses.replace(it, events=self.still_true(it.events)) for it in reports]
        if act and self.story and isinstance(world, Ecosystem):
            event, reports = self.story.end_act(world, act, edits, event, reports, before, by_hand)
        return [dataclasses.replace(reports[0], events=(event, *reports[0].events)), *reports[1:]]

    def apply(self, edit: Edit) -> Report:
        """Make an edit. After an error this object is invalid: restore a copy."""
        report = Report()
        match edit:
            case SetParams(values=values):
                report = self._retune(values)
                for name in values:
                    self.ramps.pop(normal_name(name), None)
            case Ramp(values=values):
                self.ramps |= ramps_of(edit, self.params, self.step)
                self._changed_params(values)  # for any rule across parameters
            case Reseed(seed=seed, fork=fork):
                self.rng = _forked(self.rng, self.step, seed) if fork else _seeded(seed)
                self.seed = seed
            case Track(name=name):
                self._track(name, group_for(self, edit))
            case Untrack(name=name):
                if self.tracks.pop(name, None) is None:
                    raise SandboxError(unknown("tracked count", name, self.tracks))
            case Release(species=str()) if not isinstance(self.world, HasFieldGuide):
                raise SandboxError(f"{self.world.name} has no species that can be named")
            case _ if isinstance(self.world, Editable):
                report = self.world.apply(self.state, self.params, edit, self.rng)
            case _:
                raise SandboxError(f"{self.world.name}'s individuals cannot be changed by hand")
        _, events = follow_tracks(self, report, _NO_STEPS)
        if isinstance(edit, Release) and edit.track is not None:
            released = set(report.births["id"].tolist())
            design = self.world.genome.text(self.world.genome.parse(edit.genome))
            self._track(edit.track, TrackedGroup(released, design=design))
        return with_events(report, events)

    def check_ahead(self, edit: Edit) -> None:
        """Raise if a later edit is wrong whatever the state is by then. Call this on a copy."""
        match edit:
            case SetParams(values=values):
                self.params = self._changed_params(values)
            case Ramp(values=values):
                ramps_of(edit, self.params, self.step)
                self.params = self._changed_params(values)
            case Release(genome=genome, track=name):
                self.world.genome.parse(genome)
                if name is not None:
                    self._track(name, TrackedGroup(set()))
            case Track(name=name, rule=None) if edit.individual is not None or edit.individuals:
                self._track(name, TrackedGroup(set()))
            case Track(place=str()):  # that island may not have risen yet
                self.apply(replace(edit, place=(0, 0)))
            case Track() | Untrack():
                self.apply(edit)

    def _move_ramps(self, names: list[str]) -> Report:
        """Take these parameters' ramps a stage further. If the world refuses that, they stop."""
        values = {name: self.ramps[name].value_at(self.step) for name in sorted(names)}
        values = {name: new for name, new in values.items() if new != getattr(self.params, name)}
        self.ramps = {name: ramp for name, ramp in self.ramps.items() if ramp.end > self.step}
        if not values:
            return Report()
        before = packing.pack((self.params, self.state, self.rng))
        try:
            return self._retune(values)
        except SandboxError as error:
            self.params, self.state, self.rng = packing.unpack(before)
            self.ramps = {name: ramp for name, ramp in self.ramps.items() if name not in values}
            text = f"The ramp of {', '.join(values)} has stopped: {error}"
            return Report(events=(Event(self.step, RAMP_STOPPED, text, pause=True),))

    def _retune(self, values: dict[str, Any]) -> Report:
        old, self.params = self.params, self._changed_params(values)
        return self.world.retune(self.state, old, self.params, self.rng)

    def _changed_params(self, values: dict[str, Any]) -> Any:
        old, new = self.params, override(self.params, values)
        for name, parameter in parameters(self.world.params).items():
            if parameter.restart and getattr(old, name) != getattr(new, name):
                raise SandboxError(f"{name} shapes a new run, and cannot change in one under way")
        return new

    def _track(self, name: str, group: TrackedGroup) -> None:
        check_name(name, self.names_taken - (later_names(self.world) - self.tracks.keys()))
        if group.is_family and name not in self.first_parent_lines:
            check_free(ancestry_metric(name), self.names_taken)
        if len(self.tracks) >= MAX_TRACKS:
            raise SandboxError(f"at most {MAX_TRACKS} counts can be tracked at once")
        self.tracks[name] = group

    # Copying and saving

    def packed(self) -> packing.Packed:
        """A copy for use in this process only. Files hold snapshots instead."""
        return packing.pack(self._parts())

    @classmethod
    def unpack(cls, world: AnyWorld, packed: packing.Packed) -> Self:
        return cls(world, *packing.unpack(packed))

    def copy(self) -> Self:
        return type(self)(self.world, *packing.copied(self._parts()))

    def _parts(self) -> tuple[Any, ...]:
        return tuple(getattr(self, each.name) for each in fields(self)[1:])

    def snapshot(self) -> Snapshot[Any]:
        state = self.world.dump(self.state)
        generator = _generator_state(self.rng)
        params = as_dict(self.params)
        tracks = {name: group.saved(at) for at, (name, group) in enumerate(self.tracks.items())}
        story, ramps = deepcopy(self.story), dict(self.ramps)
        if isinstance(self.world, Ecosystem) and (notes := self.world.dump_notes(self.state)):
            story = story or StoryMemory()
            story.notes = msgspec.json.decode(msgspec.json.encode(notes))  # as a file gives them
        unfolding = story, ramps, deepcopy(self.attempt)
        return Snapshot(self.seed, self.step, generator, state, params, tracks, *unfolding)

    @classmethod
    def restore(
        cls, world: AnyWorld, snapshot: Snapshot[Any], first_parent_lines: tuple[str, ...] = ()
    ) -> Self:
        with blaming("params"):
            params = override(world.params(), snapshot.params)
        with blaming("state"):
            state = world.load(snapshot.state, params, snapshot.step)
        simulation = cls(world, params, state, _generator(snapshot.generator), snapshot.seed)
        if story := snapshot.story:
            simulation.story = deepcopy(replace(story, notes=None))
            if story.notes is not None and isinstance(world, Ecosystem):
                with blaming("story"):
                    world.load_notes(state, story.notes)
        simulation.first_parent_lines = first_parent_lines
        simulation.attempt = deepcopy(snapshot.attempt)
        with blaming("ramps"):
            simulation.ramps = restored(snapshot.ramps, world.params, snapshot.step)
        with blaming("tracks"):
            for name, group in sorted(snapshot.tracks.items(), key=lambda each: each[1].order):
                if group.is_family:
                    living = set(simulation.living().tolist())
                    simulation._track(name, TrackedGroup.restore(group, living))
                else:
                    simulation.apply(Track(name, group.rule, place=group.place, box=group.box))
        return simulation

    def digest(self, snapshot: Snapshot[Any] | None = None) -> str:
        """A hash of the world's state. Pass the current snapshot, if you have it, to save time."""
        snapshot = snapshot or self.snapshot()
        params = digested(self.world.name, snapshot.params)
        named = (self.world.name, params, self.step, snapshot.generator)
        ramps = [snapshot.ramps] if snapshot.ramps else []
        text = msgspec.json.encode((*named, snapshot.state, *ramps), order="sorted")
        return hashlib.sha256(text).hexdigest()


def _seeded(seed: int) -> np.random.Generator:
    return np.random.Generator(np.random.PCG64(seed))


def _forked(rng: np.random.Generator, step: int, seed: int) -> np.random.Generator:
    """Make a new generator for this moment and seed. The step counts, as Islands seldom draws."""
    bits = rng.bit_generator.state["state"]
    sequence = np.random.SeedSequence(seed, spawn_key=(step, bits["state"], bits["inc"]))
    return np.random.Generator(np.random.PCG64(sequence))


def _generator_state(rng: np.random.Generator) -> GeneratorState:
    bits = rng.bit_generator.state
    spare = f"{bits['uinteger']:08x}" if bits["has_uint32"] else None
    return GeneratorState(f"{bits['state']['state']:032x}", f"{bits['state']['inc']:032x}", spare)


def _generator(saved: GeneratorState) -> np.random.Generator:
    # An even increment can give one number for ever, and a kernel that draws again would hang.
    if int(saved.increment, 16) % 2 == 0:
        raise SandboxError("generator: the increment must be odd")
    rng = _seeded(0)
    rng.bit_generator.state = {
        "bit_generator": "PCG64",
        "state": {"state": int(saved.state, 16), "inc": int(saved.increment, 16)},
        "has_uint32": int(saved.spare is not None),
        "uinteger": int(saved.spare or "0", 16),
    }
    return rng
