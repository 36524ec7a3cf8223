"""The parameters of Orbiters."""

from functools import partial
from typing import Annotated, Literal

from sandbox.errors import SandboxError
from sandbox.kit.params import Params, param

from .genome import MAX_SPREAD, MIN_SPREAD

MAX_WAVES = 200
# The most steps that scoring everyone can take. It keeps the longest wait to a few seconds.
MAX_WORK = 600_000_000


_flight = partial(param, group="Flight")
_breeding = partial(param, group="Breeding")


class OrbitersParams(Params, frozen=True):
    goal: Annotated[
        Literal["endurance", "artillery"],
        param("Goal", "Fly as long as possible from any place, or hit the target from the gun."),
    ] = "endurance"
    system: Annotated[
        Literal["classic", "lone", "binary", "trio", "ring", "giant", "empty", "random"],
        param("System", "The bodies that a new run starts with.", restart=True),
    ] = "classic"
    waves: Annotated[int, param("Waves", "How many Waves there are.", 2, MAX_WAVES)] = 20
    orbiters: Annotated[
        int, param("Orbiters in a Wave", "How many launches score each Wave.", 1, 300)
    ] = 30
    speed: Annotated[
        float, param("Launch speed", "In pixels for each 100 steps of flight.", 0, 1_000)
    ] = 100.0
    max_steps: Annotated[
        int, _flight("Longest flight", "A flight is stopped at this step.", 1, 1_000_000)
    ] = 50_000
    stop_at_goal: Annotated[
        bool,
        _flight(
            "Stop at the goal",
            "End the run when a shot hits the target, or a flight reaches its limit.",
        ),
    ] = False
    portable_math: Annotated[
        bool,
        _flight(
            "Same on every machine",
            "When off, flights use this machine's own sines and logarithms, as version 0.1.0 did.",
            added=("0.2", False),
        ),
    ] = True
    selection: Annotated[
        bool,
        _breeding(
            "Selection", "When off, the survivors and each child's aim are picked at random."
        ),
    ] = True
    survival: Annotated[
        float, _breeding("Survival", "The share of the Waves that survive and breed.", 0, 1)
    ] = 0.5
    first_spread: Annotated[
        float,
        _breeding("First spread", "A random Wave's spread, in radians.", MIN_SPREAD, MAX_SPREAD),
    ] = 1.0
    angle_step: Annotated[
        float,
        _breeding(
            "Angle step",
            "How far a child's angle mutates, as a multiple of its parent's spread.",
            0,
            10,
        ),
    ] = 0.25
    narrowing: Annotated[
        float, _breeding("Narrowing", "The factor on the spread of a child that narrows.", 0.001, 1)
    ] = 0.3
    widening: Annotated[
        float, _breeding("Widening", "The factor on the spread of a child that widens.", 1, 1_000)
    ] = 5.0
    widening_chance: Annotated[
        float, _breeding("Chance of widening", "The share of children that widen.", 0, 1)
    ] = 0.15

    def __post_init__(self) -> None:
        if (work := self.waves * self.orbiters * self.max_steps) > MAX_WORK:
            raise SandboxError(
                f"waves × orbiters × max_steps is limited to {MAX_WORK:,}, and would be {work:,}"
            )

    @property
    def artillery(self) -> bool:
        return self.goal == "artillery"

    @property
    def survivors(self) -> int:
        """How many Waves survive a generation. At least one stays and one leaves."""
        return min(max(int(self.waves * self.survival + 0.5), 1), self.waves - 1)
