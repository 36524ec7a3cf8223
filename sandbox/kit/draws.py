"""Random draws for kernels."""

import numpy as np

from ..compiler.decorators import kernel


@kernel
def below(rng: np.random.Generator, limit: int) -> int:
    """A whole number from 0 to `limit` − 1. Compiled `rng.integers` allocates on every call."""
    return int(rng.random() * limit)


@kernel
def chance(rng: np.random.Generator, probability: float) -> bool:
    """True with that probability. A rule at probability 0 is off, and draws nothing."""
    return probability > 0 and rng.random() < probability
