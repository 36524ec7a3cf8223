"""The pictures of creatures, rendered a few in each frame and kept in one atlas."""

from collections.abc import Sequence
from time import perf_counter

import numpy as np
from numpy.typing import NDArray

from ...view.field.surface import OVERSAMPLING, Atlas, power_of_two
from .anatomy.build import Pose, Stance
from .creature import image
from .look import Look

MOST_PICTURES, MOST_PIXELS = 16_000, 12_000_000  # a pixel takes 8 bytes
LARGEST_PIXELS = 1000 * 1000  # of one picture
LEAST_SCALE, MOST_SCALE = 1, 8
SECONDS_A_FRAME = 0.003  # spent on new pictures

Key = tuple[Look, Stance, float]  # with a scale


class CreatureCache:
    def __init__(self, pixels: int = MOST_PIXELS) -> None:
        self.atlas = Atlas(1.0, MOST_PICTURES, pixels)
        self.complete = True  # no stand-in was given since this was last set
        self._ids: dict[Key, int] = {}
        self._stand_ins: dict[object, int] = {}  # by each of `_likenesses`
        self._lengths = np.zeros(MOST_PICTURES)  # from nose to rump, in the picture's pixels
        self._last_used = np.zeros(MOST_PICTURES, np.int64)
        self._calls = 0

    def pictures(
        self, looks: Sequence[Look], stances: Sequence[Stance], scale: float, *, exact: bool
    ) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """Return a sprite id for each creature, and its length in that picture's pixels.

        Unless `exact`, a similar picture stands in for any that there is no time to render.
        """
        if self._fullness() > 0.75:
            self._drop_older_half()
        scale = power_of_two(scale * OVERSAMPLING, LEAST_SCALE, MOST_SCALE)
        ids = self._find(looks, stances, scale, exact)
        while exact and self._fullness() >= 1 and scale >= LEAST_SCALE:
            # Some may have found no room. Begin afresh, and if that fails, with smaller pictures.
            self._keep([])
            ids, scale = self._find(looks, stances, scale, exact), scale / 2
        self._calls += 1
        self._last_used[ids] = self._calls
        return ids, self._lengths[ids]

    def _find(
        self, looks: Sequence[Look], stances: Sequence[Stance], scale: float, exact: bool
    ) -> NDArray[np.intp]:
        deadline, found = perf_counter() + SECONDS_A_FRAME, []
        for look, stance in zip(looks, stances, strict=True):
            id = self._ids.get((look, stance, scale))
            if id is None:
                id = self._stand_in(look, stance)
                if self._fullness() < 1 and (id is None or exact or perf_counter() < deadline):
                    id = self._render((look, stance, scale))
                else:
                    self.complete = False
            found.append(id or 0)
        return np.array(found, np.intp)

    def _stand_in(self, look: Look, stance: Stance) -> int | None:
        """Find the picture that is most like this one."""
        keys = _likenesses(look, stance)
        return next((self._stand_ins[key] for key in keys if key in self._stand_ins), None)

    def _fullness(self) -> float:
        room = len(self.atlas.colours) - LARGEST_PIXELS
        return max(self.atlas.used / room, len(self._ids) / MOST_PICTURES)

    def _render(self, key: Key) -> int:
        look, stance, scale = key
        self.atlas.put(len(self._ids), image(look, scale, stance))
        return self._register(key)

    def _register(self, key: Key) -> int:
        (look, stance, scale), id = key, len(self._ids)
        self._ids[key], self._lengths[id] = id, look.length * scale
        if stance.pose is not Pose.CARCASS:
            self._stand_ins |= dict.fromkeys(_likenesses(look, stance), id)
        return id

    def _drop_older_half(self) -> None:
        count = len(self._ids)
        self._keep(np.sort(np.argsort(self._last_used[:count])[count // 2 :]).tolist())

    def _keep(self, kept: list[int]) -> None:
        keys = list(self._ids)
        self.atlas.keep(kept)
        self._last_used[: len(kept)] = self._last_used[kept]
        self._ids, self._stand_ins = {}, {}
        for id in kept:
            self._register(keys[id])


def _likenesses(look: Look, stance: Stance) -> tuple[object, ...]:
    """Make the keys under which a picture may stand in for another, from the closest down."""
    setting = stance.setting
    return (look, setting), (look.phenotype, setting), (look.hue, look.diet, setting)
