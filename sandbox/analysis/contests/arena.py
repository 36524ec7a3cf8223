"""Contests between genomes in a source's world, over several seeds."""

import dataclasses
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import fmean, stdev
from typing import Self

import numpy as np
from msgspec.structs import replace

from ...catalog import load_world
from ...engine.origin import AnyOrigin, Briefing
from ...engine.schedule import check_made, filtered, without
from ...engine.simulation import Simulation
from ...engine.timeline import Progress, Timeline
from ...errors import SandboxError, blaming
from ...kit.capabilities import HasArena, HasFitness
from ...kit.edits import Edit, SetParams, Track, Untrack
from ...kit.params import Value, checked
from ...records.tracking import ancestry_metric
from ...storage.genomefile import GenomeFile
from ...storage.sources import UNCHANGED, Overrides, launch, schedule_notice, whole
from ...util.text import counted
from ..statistics import student_t

DEFAULT_SEEDS = 10
DEFAULT_STEPS = 2_000
MAX_SIDES = 8
MAX_SEEDS = 10_000
MAX_STEPS = 10_000_000

_student_t = cache(student_t)  # a table of knockouts asks again for every row


@dataclass(frozen=True)
class Bout:
    """How one seed ended. If every side died out, `step` is the last at which any was alive.

    Steps are counted from the bout's start.
    """

    seed: int
    step: int
    counts: tuple[int, ...]  # of each side's living descendants, at `step`
    ancestry: tuple[float, ...]  # each side's share of the ancestry of the living, then
    died_out: bool
    cut_short: bool = False  # the world reached one of its limits first
    warnings: tuple[str, ...] = ()  # about sides that do not suit the world


@dataclass(frozen=True)
class Share:
    """One side's mean share of the ancestry of the living, with its confidence interval."""

    mean: float
    low: float
    high: float
    wins: int  # the bouts in which its share was larger than each other side's
    ties: int  # those in which it shared the lead

    def __str__(self) -> str:
        return f"{self.mean:.0%} ({self.low:.0%} to {self.high:.0%})"


@dataclass(frozen=True)
class Arena:
    """A contest that is ready to run. It pickles, and shares nothing with the run it came from."""

    origin: AnyOrigin
    overrides: dict[str, Value]
    opening: tuple[Edit, ...]  # the edits that begin a bout
    sides: tuple[GenomeFile, ...]  # each with a name
    steps: int

    @classmethod
    def at(
        cls,
        origin: AnyOrigin,
        sides: Sequence[GenomeFile],
        steps: int = DEFAULT_STEPS,
        overrides: Overrides = UNCHANGED,
    ) -> Self:
        """A contest in the world that `origin` begins with, whose inhabitants are removed."""
        if not 1 <= len(sides) <= MAX_SIDES:
            raise SandboxError(f"an arena takes from 1 to {MAX_SIDES} genomes, not {len(sides)}")
        world, genomes = load_world(origin.world), []
        named = tuple(
            dataclasses.replace(side, name=side.name or f"side {number}")
            for number, side in enumerate(sides, start=1)
        )
        for side in named:
            with blaming(side.name):
                genomes.append(side.genome_for(world))
        if not isinstance(world, HasArena):
            instead = "; score each genome instead" if isinstance(world, HasFitness) else ""
            raise SandboxError(f"{world.name} has no arena{instead}")
        setup = world.arena(genomes)
        steps = whole("the number of steps", steps, 1, MAX_STEPS)
        asked = checked(world.params, overrides)
        closed = {name: value for name, value in setup.params.items() if name not in asked}

        def keep(edit: Edit) -> Edit | None:
            if isinstance(edit, Track | Untrack) or not setup.allows(edit):
                return None
            return without(edit, closed, seed=True)

        first = [edit_group for edit_group in origin.schedule if edit_group.step == 0]
        schedule = (*first, *filtered(origin.schedule[len(first) :], keep))
        origin = replace(origin, schedule=schedule, pending=(), briefing=Briefing())
        lines = tuple(name for name in origin.first_parent_lines if not name.startswith("side_"))
        origin = replace(origin, first_parent_lines=lines)
        return cls(origin, asked, (SetParams(closed), *setup.edits), named, steps)

    def begin(self, seed: int) -> Timeline:
        """A bout's run, with the sides released."""
        return self._begin(seed)[0]

    def _begin(self, seed: int) -> tuple[Timeline, tuple[str, ...]]:
        timeline = launch(self.origin, seed, self.overrides)
        warnings = tuple(self._check_sides(timeline.simulation))
        with blaming("the sides cannot be released"):
            timeline.edit(*map(Untrack, timeline.simulation.tracks), *self.opening)
        return timeline, warnings

    def _check_sides(self, simulation: Simulation) -> Iterator[str]:
        world = simulation.world
        assert isinstance(world, HasArena)
        for side in self.sides:
            with blaming(side.name):
                warning = world.check_side(simulation.state, simulation.params, side.genome)
            if warning:
                yield f"{side.name}: {warning}."
        yield from filter(None, [world.check_match([side.genome for side in self.sides])])

    def notice(self, seed: int) -> str:
        """Begin a bout, which may raise, and return any warning about its timed edits."""
        return schedule_notice(self.begin(seed), seed, self.overrides)

    def bout(self, seed: int, progress: Progress | None = None) -> Bout:
        """Run one seed to the end. `progress` may raise, to give up."""
        timeline, warnings = self._begin(seed)
        sides = len(self.sides)
        names = [f"side_{number}" for number in range(1, sides + 1)]
        names += [*map(ancestry_metric, names)]
        start = step = timeline.step
        last = timeline.simulation.measure().under(names).values[0]
        for step_result in timeline.play(self.steps):
            assert step_result.rows is not None
            rows = step_result.rows.under(names)
            if populated := rows.where(rows.values[:, :sides].sum(axis=1) > 0):
                step, last = int(populated.steps[-1]), populated.values[-1]
            if timeline.step - step > timeline.world.gestation:
                break
            with blaming(f"seed {seed}"):
                check_made(step_result.events)
            if progress:
                progress(timeline.step - start, self.steps)
        died_out = step < timeline.step
        cut_short = not died_out and step - start < self.steps
        counts, ancestry = tuple(map(int, last[:sides])), tuple(last[sides:].tolist())
        return Bout(seed, step - start, counts, ancestry, died_out, cut_short, warnings)


def seed_range(count: int = DEFAULT_SEEDS, first: int = 1) -> range:
    first = whole("the first seed", first)
    return range(first, first + whole("the number of seeds", count, 1, MAX_SEEDS))


def shares(bouts: Sequence[Bout]) -> list[Share]:
    """Each side's result over one bout or more. Every seed weighs the same."""
    ancestry = np.array([bout.ancestry for bout in bouts])
    parts = ancestry / ancestry.sum(axis=1, keepdims=True)
    leading = ancestry == ancestry.max(axis=1, keepdims=True)
    alone = leading.sum(axis=1, keepdims=True) == 1
    wins, ties = (leading & alone).sum(axis=0).tolist(), (leading & ~alone).sum(axis=0).tolist()
    return [
        Share(fmean(side), *interval(side), won, tied)
        for side, won, tied in zip(parts.T.tolist(), wins, ties, strict=True)
    ]


def remarks(bouts: Sequence[Bout]) -> list[str]:
    """A sentence for each warning about a side, and each reason why some bouts ended early."""
    found = list(dict.fromkeys(warning for bout in bouts for warning in bout.warnings))
    if lost := sum(bout.died_out for bout in bouts):
        found.append(f"All died out in {counted(lost, 'bout')}, counted as they stood just before.")
    if full := sum(bout.cut_short for bout in bouts):
        found.append(f"The world filled up in {counted(full, 'bout')}, which ended there.")
    return found


def leader(results: Sequence[Share]) -> int | None:
    """The side whose interval lies wholly above every other's, if there is one."""
    best = max(range(len(results)), key=lambda side: results[side].mean)
    others = (share for side, share in enumerate(results) if side != best)
    return best if all(results[best].low > share.high for share in others) else None


def interval(parts: Sequence[float]) -> tuple[float, float]:
    """Student's interval for the mean of some shares, with one 0 and one 1 added.

    Most bouts end with one side alone. Without the two, three wins in a row would claim certainty.
    """
    padded = [0.0, 1.0, *parts]
    margin = _student_t(len(padded) - 1) * stdev(padded) / len(padded) ** 0.5
    return max(0.0, fmean(padded) - margin), min(1.0, fmean(padded) + margin)
