"""Score Waves. A Wave's fitness is the score of its best Orbiter."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sandbox.compiler.decorators import kernel
from sandbox.util.text import counted

from .arithmetic import normal
from .flight import BODY, CAP, OUT_OF_BOUNDS, TARGET, Course, fly, launches
from .genome import ANGLE, GENES, SPREAD, X, Y
from .params import OrbitersParams
from .state import Champion, Waves
from .system import System

HIT = 10_000  # the points for a shot that hits
HALF_POINTS_MISS = 20.0  # a miss by this much earns half of them

# SplitMix64, of Steele, Lea and Flood.
_GOLDEN_GAMMA = np.uint64(0x9E3779B97F4A7C15)
_MIXERS = (np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB))


def course_of(system: System, params: OrbitersParams) -> Course:
    bodies = np.array([(body.x, body.y, body.radius, body.gm) for body in system.bodies], BODY)
    target = system.target
    aim = (target.x, target.y, target.radius if params.artillery else 0)
    return Course(
        bodies, float(params.speed), params.max_steps, params.portable_math, *map(float, aim)
    )


def score_waves(
    ids: ArrayLike, families: ArrayLike, genes: ArrayLike, system: System, params: OrbitersParams
) -> Waves:
    genes = np.reshape(genes, (-1, len(GENES))) + 0.0  # a copy, in which −0 is 0 as in its text
    angles = np.empty((len(genes), params.orbiters if genes[:, SPREAD].any() else 1))
    _sample_angles(genes, genes.view(np.uint64), angles, params.portable_math)
    flights = fly(launches(genes[:, [X]], genes[:, [Y]], angles), course_of(system, params))
    # With no spread all Orbiters are the same, so only one was simulated.
    flights = flights.repeat(params.orbiters // angles.shape[1], axis=1)
    scores = _points(flights) if params.artillery else flights["steps"].copy()
    return Waves(np.array(ids, np.int64), np.array(families, np.int64), genes, flights, scores)


def rescored(waves: Waves, system: System, params: OrbitersParams) -> Waves:
    return score_waves(waves.ids, waves.families, waves.genes, system, params)


def champion_of(ranked: Waves, step: int) -> Champion:
    """Make a Champion of the best Orbiter of the top-ranked Wave."""
    top = ranked[:1]
    best = np.full(top.scores.shape[1], top.scores.argmax())
    genes = top.genes.copy()
    genes[0, ANGLE], genes[0, SPREAD] = top.best_flights["angle"][0], 0
    orbiter = Waves(top.ids, top.families, genes, top.flights[:, best], top.scores[:, best])
    return Champion(orbiter, step)


def meets_goal(flight: np.void, params: OrbitersParams) -> bool:
    return bool(flight["fate"] == (TARGET if params.artillery else CAP))


def outcome(flight: np.void) -> str:
    """Describe how a flight ended, as a verb phrase such as "hits the target after 9 steps"."""
    fate, steps = int(flight["fate"]), counted(int(flight["steps"]), "step")
    if fate == TARGET:
        return f"hits the target after {steps}"
    if math.isfinite(flight["miss"]):
        return f"misses by {flight['miss']:,.2f} px"
    if fate == CAP:
        return f"is still flying after {steps}"
    if fate == OUT_OF_BOUNDS:
        return f"leaves the field after {steps}"
    return f"hits body {fate} after {steps}"


def _points(flights: NDArray[np.void]) -> NDArray[np.int64]:
    near = (HIT * HALF_POINTS_MISS / (HALF_POINTS_MISS + flights["miss"])).astype(np.int64)
    return np.where(flights["fate"] == TARGET, HIT, np.minimum(near, HIT - 1))


@kernel
def _sample_angles(
    genes: NDArray[np.float64],
    bits: NDArray[np.uint64],
    angles: NDArray[np.float64],
    portable: bool,
) -> None:
    """Draw normally distributed angles around each Wave's angle, seeded by its genome.

    A Wave thus launches the same Orbiters in a run, in a save and in `score`.
    """
    for wave in range(len(genes)):
        stream = _GOLDEN_GAMMA
        for gene in bits[wave]:
            stream = _mixed(stream ^ gene)
        for orbiter in range(angles.shape[1]):
            offset = normal(_uniform(stream), _uniform(stream + _GOLDEN_GAMMA), portable)
            stream += _GOLDEN_GAMMA + _GOLDEN_GAMMA
            angles[wave, orbiter] = genes[wave, ANGLE] + genes[wave, SPREAD] * offset


@kernel
def _mixed(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * _MIXERS[0]
    bits = (bits ^ (bits >> np.uint64(27))) * _MIXERS[1]
    return bits ^ (bits >> np.uint64(31))


@kernel
def _uniform(stream: np.uint64) -> float:
    return float(_mixed(stream) >> np.uint64(11)) * 2.0**-53
