"""Choose how many steps a stride takes. A stride is the batch of steps in one call to a world."""

STRIDE_SECONDS = 0.05
MAX_STRIDE_GROWTH = 4  # of one stride's steps over the last's
BRIEF_SECONDS = 0.001  # after a stride that took less, the next may grow twice over


class Pacer:
    """Fits strides to a length of time. They grow gradually, because a world can slow down."""

    def __init__(self) -> None:
        self._steps_per_second = 0.0
        self._planned = 1

    def plan(self, most: int, seconds: float) -> int:
        """Return the number of steps, from 1 to `most`, that should take about that long."""
        was_brief = self._planned < self._steps_per_second * BRIEF_SECONDS
        growth = MAX_STRIDE_GROWTH**2 if was_brief else MAX_STRIDE_GROWTH
        affordable = int(self._steps_per_second * seconds)
        self._planned = max(1, min(most, affordable, growth * self._planned))
        return self._planned

    def record(self, steps: int, seconds: float) -> None:
        """Note how long the last stride took."""
        self._steps_per_second = steps / max(seconds, 1e-6)
