"""Genomes set against each other on a closed field, over several seeds."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean, stdev
from typing import Any, Self

import numpy as np

from .errors import SandboxError, blaming
from .files import StrPath
from .genomefile import Kept
from .origin import AnyOrigin
from .sources import UNCHANGED, Overrides, launch, open_source, origin_of, whole
from .timeline import Progress
from .world import AnyWorld

DEFAULT_SEEDS = 10
DEFAULT_STEPS = 2_000
MAX_SIDES = 8
MAX_SEEDS = 10_000
MAX_STEPS = 10_000_000
CONFIDENCE = 0.95


@dataclass(frozen=True)
class Bout:
    """How one seed ended. If every side died out, `step` is the last at which any was alive."""

    seed: int
    step: int
    counts: tuple[int, ...]  # of each side's living, at `step`
    died_out: bool


@dataclass(frozen=True)
class Share:
    """One side's mean share of the living, with its confidence interval."""

    mean: float
    low: float
    high: float
    wins: int  # the bouts in which it outnumbered each other side

    def __str__(self) -> str:
        return f"{self.mean:.0%} ({self.low:.0%} to {self.high:.0%})"


@dataclass(frozen=True)
class Arena:
    """A contest that is ready to run. It pickles, and shares nothing with the run it came from."""

    origin: AnyOrigin
    sides: int
    steps: int

    @classmethod
    def under(
        cls, world: AnyWorld, params: Any, sides: Sequence[Kept], steps: int = DEFAULT_STEPS
    ) -> Self:
        """A contest under the rules that `params` set."""
        if not 1 <= len(sides) <= MAX_SIDES:
            raise SandboxError(f"an arena takes from 1 to {MAX_SIDES} genomes, not {len(sides)}")
        genomes = []
        for number, side in enumerate(sides, start=1):
            with blaming(side.name or f"side {number}"):
                genomes.append(side.genome_for(world))
        setup = world.arena(params, genomes)
        if setup is None:
            raise SandboxError(f"{world.name} has no arena; score each genome instead")
        steps = whole("the number of steps", steps, 1, MAX_STEPS)
        return cls(origin_of(world.name, setup), len(sides), steps)

    @classmethod
    def of(
        cls,
        source: StrPath,
        sides: Sequence[Kept],
        steps: int = DEFAULT_STEPS,
        overrides: Overrides = UNCHANGED,
    ) -> Self:
        """A contest under the rules of any source."""
        present = open_source(source, None, overrides).present
        return cls.under(present.world, present.params, sides, steps)

    def bout(self, seed: int, progress: Progress | None = None) -> Bout:
        """Run one seed to the end. `progress` may raise, to give up."""
        timeline = launch(self.origin, seed)
        names = [f"side_{number}" for number in range(1, self.sides + 1)]
        step, counts = 0, timeline.present.measure().under(names).values[0]
        for passage in timeline.play(self.steps):
            assert passage.rows is not None
            rows = passage.rows.under(names)
            if peopled := rows.where(rows.values.sum(axis=1) > 0):
                step, counts = int(peopled.steps[-1]), peopled.values[-1]
            if timeline.step - step > timeline.world.gestation:
                break
            if progress:
                progress(timeline.step, self.steps)
        return Bout(seed, step, tuple(map(int, counts)), died_out=step < timeline.step)


def has_arena(world: AnyWorld) -> bool:
    return world.arena(world.params(), ()) is not None


def seed_range(count: int = DEFAULT_SEEDS, first: int = 1) -> range:
    first = whole("the first seed", first)
    return range(first, first + whole("the number of seeds", count, 1, MAX_SEEDS))


def shares(bouts: Sequence[Bout]) -> list[Share]:
    """Each side's result over one bout or more. Every seed weighs the same."""
    counts = np.array([bout.counts for bout in bouts])
    parts = counts / counts.sum(axis=1, keepdims=True)
    leading = counts == counts.max(axis=1, keepdims=True)
    wins = (leading & (leading.sum(axis=1, keepdims=True) == 1)).sum(axis=0)
    return [
        Share(fmean(side), *interval(side), won)
        for side, won in zip(parts.T.tolist(), wins.tolist(), strict=True)
    ]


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
    reach = _student(len(padded) - 1) * stdev(padded) / len(padded) ** 0.5
    return max(0.0, fmean(padded) - reach), min(1.0, fmean(padded) + reach)


def _student(freedom: int) -> float:
    """The two-sided quantile of Student's t, by its expansion about the normal one."""
    z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
    )
    return sum(term / freedom**power for power, term in enumerate(terms))
