"""Draws the sprites of Biots on a surface, with a faster way for a dense crowd."""

import math
from collections.abc import Iterator
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ...common import sprites
from ...view.field.raster import draw_copies, draw_stamps, spread
from ...view.field.surface import OVERSAMPLING, Atlas, Stamps, Surface, power_of_two, stamps
from .sprite_table import SPRITES

ATLAS_SCALES = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
# From this many small sprites on, they are copied from pre-rendered angles and sizes.
CROWD, CROWD_SCALE = 1_200, 1.0
MODEL_ANGLES, MODEL_SIZES, SIZE_STEP = 16, 8, 0.25
FAINTEST = 0x0C00_0000  # of the pixels that a model keeps


class SpriteAtlas(Atlas):
    """The sprites of Biots at one scale, each rendered when it is first needed."""

    def __init__(self, scale: float) -> None:
        room = sum((math.ceil(sprite.side * scale) + 2) ** 2 for sprite in SPRITES)
        super().__init__(scale, len(SPRITES), room)

    def provide(self, sprite_ids: NDArray[np.integer]) -> None:
        needed = np.bincount(sprite_ids, minlength=len(SPRITES)) > 0
        for sprite_id in np.flatnonzero(needed & (self.cells["width"] == 0)).tolist():
            self.put(sprite_id, sprites.image(SPRITES[sprite_id], self.scale))


_atlas = cache(SpriteAtlas)


def atlas_tasks() -> Iterator[None]:
    """Render every sprite id ahead of need, one at each step, so that zooming does not stutter."""
    for scale, sprite_id in product(ATLAS_SCALES, range(len(SPRITES))):
        _atlas(scale).provide(np.array([sprite_id]))
        yield


class SpriteSurface(Surface):
    def stamp(self, stamps: Stamps) -> None:
        if len(stamps):
            wanted = self.scale * OVERSAMPLING
            atlas = _atlas(power_of_two(wanted, ATLAS_SCALES[0], ATLAS_SCALES[-1]))
            atlas.provide(stamps["sprite_id"])
            if len(stamps) >= CROWD and self.scale <= CROWD_SCALE:
                draw_copies(*self._target(), stamps, *_models(stamps, atlas, self.scale))
            else:
                self.draw(stamps, atlas)


def _models(crowd: Stamps, atlas: Atlas, scale: float) -> tuple[NDArray[np.int64], ...]:
    """Draw each different sprite of a crowd once, in the form that `draw_copies` takes."""
    shape = len(SPRITES), MODEL_ANGLES, MODEL_SIZES
    angles = np.rint(crowd["angle"] * (MODEL_ANGLES / math.tau)).astype(np.intp)
    sizes = np.rint(crowd["size"] / SIZE_STEP).astype(np.intp)
    keys = np.ravel_multi_index(
        (crowd["sprite_id"], angles, sizes), shape, ("raise", "wrap", "clip")
    )
    needed = np.bincount(keys) > 0
    sprite_ids, angles, sizes = np.unravel_index(np.flatnonzero(needed), shape)
    cells = atlas.cells[sprite_ids]
    across = np.maximum(cells["x"], cells["width"] - cells["x"])
    down = np.maximum(cells["y"], cells["height"] - cells["y"])
    reach = math.ceil((np.hypot(across, down) * sizes).max() * SIZE_STEP * scale / atlas.scale)
    side, numbers = 2 * reach, np.arange(len(sprite_ids))
    sheet = np.zeros((len(sprite_ids) * side, side), np.uint32)
    models = stamps(
        sprite_ids,
        np.full(len(sprite_ids), reach / scale),
        (numbers * side + reach) / scale,
        angle=angles * (math.tau / MODEL_ANGLES),
        size=sizes * SIZE_STEP,
    )
    draw_stamps(sheet, 0.0, 0.0, float(scale), models, atlas.cells, atlas.colours, atlas.scale)
    inked = np.flatnonzero(sheet >= FAINTEST)
    colours = spread(sheet.ravel()[inked].astype(np.int64))
    specks = np.column_stack([inked % side - reach, inked // side % side - reach, colours])
    starts = np.searchsorted(inked, np.arange(len(sprite_ids) + 1) * side * side)
    return (np.cumsum(needed) - 1)[keys], starts, specks
