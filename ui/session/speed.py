"""The settings of the speed slider."""

import math
from dataclasses import dataclass

WAIT_PER_COST = 50  # while playing, so that a repeated query takes at most a 50th of the time


@dataclass(frozen=True)
class Speed:
    """Either `rate` steps a second, or each step animated at `tempo` times normal speed."""

    rate: float = 0
    tempo: float = 0

    def distance(self, other: "Speed") -> tuple[float, float]:
        return abs(self.tempo - other.tempo), abs(min(self.rate, 1e9) - min(other.rate, 1e9))

    def text(self, step_name: str) -> str:
        if self.tempo:
            return f"acted out, {self.tempo:g}×"
        return "no delay" if self == FULL else f"{self.rate:,g} {step_name}s/s"


FULL = Speed(math.inf)
ACTED = tuple(Speed(tempo=tempo) for tempo in (0.5, 1, 2, 4, 8))
PACED = (*map(Speed, (1, 2, 5, 10, 15, 30, 60, 120, 300, 1_000, 3_000)), FULL)
