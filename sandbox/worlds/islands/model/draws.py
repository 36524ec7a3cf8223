"""Random numbers, each a function of a creature's key, the turn and a purpose.

Nothing is drawn from a shared stream, so neither threads nor an edit elsewhere can change one.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sandbox.compiler.decorators import entry, inlined

from .words import MAX_RULES

KEY_LIMIT = 2**53  # any JSON reader keeps such a number exactly

# The purposes of a turn's draws. Each rule's `sometimes` has its own, from WHIMS on, so a new
# purpose goes after the last of those.
RAFT, SIDE, DODGE, CHILD, WHIMS = range(5)
CHOICE, ESCAPE, CONFUSION, POISON = range(WHIMS + MAX_RULES, WHIMS + MAX_RULES + 4)
SHOWERS = -2  # is drawn from the run's salt, whose draws from 0 up belong to the turns


@inlined
def draw(key: int, number: int) -> int:
    """Output `number` of the SplitMix64 sequence that starts at `key`, cut to 53 bits."""
    mixed = np.uint64(key) + np.uint64(number + 1) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return int(np.int64((mixed ^ (mixed >> np.uint64(31))) >> np.uint64(11)))


@entry
def _redraw(keys: NDArray[np.int64], numbers: NDArray[np.int64]) -> None:
    for at in range(len(keys)):
        keys[at] = draw(keys[at], numbers[at])


def draws(keys: ArrayLike, *numbers: ArrayLike) -> NDArray[np.int64]:
    """For Python: `draw` for each of `keys`, with each of `numbers` in turn."""
    drawn, *rest = (np.array(each, np.int64) for each in np.broadcast_arrays(keys, *numbers, [0]))
    for each in rest[:-1]:
        _redraw(drawn, each)
    return drawn


@inlined
def uniform(key: int, number: int) -> float:
    """From 0 up to 1."""
    return draw(key, number) / KEY_LIMIT


@inlined
def below(key: int, number: int, limit: int) -> int:
    return draw(key, number) % limit


@inlined
def bell(key: int, number: int) -> float:
    """Nearly normal, with mean 0 and standard deviation 1, and with no logarithm."""
    own = draw(key, number)
    return 2 * (uniform(own, 0) + uniform(own, 1) + uniform(own, 2)) - 3
