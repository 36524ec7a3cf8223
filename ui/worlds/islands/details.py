"""Trees, seaweed, rocks, tufts and waves, scattered over a tile by its climate."""

import numpy as np
from numpy.typing import NDArray

from sandbox.compiler.decorators import entry, inner
from sandbox.worlds.islands.model import habitats

from .ground import (
    CELL,
    COAST,
    FIELD_COUNT,
    ICE,
    LIGHT,
    MOISTURE,
    ROCK,
    SHADE,
    SHELF,
    TREES,
    WARMTH,
    WEED,
    Floats,
)
from .stamps import (
    BRANCHES,
    BUSH,
    CRAG,
    CROWNS,
    DUNE,
    FIR,
    FLOWERS,
    JUNGLE_TREE,
    KELP,
    PALM,
    RIDGE,
    SHRUB,
    SPOKES,
    STONE,
    TREE,
    TUFT,
    WAVE,
    WIDTHS,
    WRACK,
    add_crown,
    set_limit,
    stamp,
)
from .tiles import (
    AT_ONCE,
    BARE,
    BROWSING_LIMIT,
    GRAZING_LIMIT,
    LEAVES,
    LUSH,
    SIDE,
    SNOWY,
    Pixels,
    noise_at,
    ramp,
    random_at,
    spline,
    weed_bed,
)

NOTHING = -1
CRAG_WIDTHS, WIDEST_SMALL_DETAIL = WIDTHS["crag"], max(WIDTHS["dune"])
LOWEST_TREE, TALLEST_TREE = habitats.LOWEST_TREE / 10, habitats.TALLEST_TREE / 10  # in metres
SPACING = 16  # there is at most one small detail in a square of this side
TREE_SPACING, PEAK_SPACING = 24, 40  # the same for trees, and for the large crags


@inner
def _sample(fields: Floats, x: float, y: float, place: Floats) -> None:
    column, across = spline(x)
    row, down = spline(y)
    for plane in range(FIELD_COUNT):
        place[plane] = 0
    for i in range(4):
        r = min(max(row + i, 0), fields.shape[0] - 1)
        for j in range(4):
            c = min(max(column + j, 0), fields.shape[1] - 1)
            for plane in range(FIELD_COUNT):
                place[plane] += down[i] * across[j] * fields[r, c, plane]


@inner
def _choose(place: Floats, patch: float, luck: float, pick: float) -> int:
    """Choose the detail for a place. `patch` is broad noise, which gathers details into clumps."""
    if place[COAST] < 0:
        if place[COAST] > -0.6 or place[ICE] > 0.2:
            return NOTHING
        if luck < 0.62 * ramp(weed_bed(place[WEED], patch), -0.2, 0.3):
            return KELP if pick < 0.7 else WRACK
        if luck < min(2 * place[WEED], 0.3) * ramp(patch, 0, 1.8):
            return WRACK
        return WAVE if place[SHELF] > 0.45 and luck > 0.993 else NOTHING
    if place[ROCK] > 0.1 and place[COAST] > 0.25:
        return NOTHING if luck < 0.3 else CRAG if pick < 0.5 else RIDGE
    if place[COAST] < 0.75:
        return NOTHING
    if place[ROCK] > -0.8:
        return STONE if luck < 0.35 else NOTHING
    warmth, moisture = place[WARMTH] + 6 * (pick - 0.5), place[MOISTURE]
    fertile = ramp(place[SHADE], 90, 65) * ramp(warmth, -5, 1)
    thicket = ramp(moisture + 7 * patch, 55, 76) * (0.08 + 0.5 * ramp(patch, -0.8, 0.6))
    if place[TREES] < 1 and luck < thicket * fertile:
        return BUSH
    if luck > 0.988 - 0.04 * (1 - fertile):
        return STONE
    if moisture < 24:
        if luck < 0.12 * fertile and patch > -0.3:
            return DUNE
        return SHRUB if luck > 0.975 else NOTHING
    if luck > 0.96 and moisture < 45:
        return SHRUB
    if luck > 0.68 - 0.14 * patch and fertile > 0.2:
        return FLOWERS if pick > 0.8 and moisture > 38 else TUFT
    return NOTHING


@inner
def _choose_tree(place: Floats, pick: float) -> int:
    warmth = place[WARMTH] + 6 * (pick - 0.5)
    if warmth < 9:
        return FIR
    if warmth > 23 and pick > 0.88:
        return PALM
    return JUNGLE_TREE if warmth + 14 * (pick - 0.5) > 22 else TREE


@inner
def _peak_size(fields: Floats, x: float, y: float, place: Floats) -> int:
    """The largest crag that stays on the cliff here, or NOTHING if only a small one would."""
    for size in (1, 2):
        radius = 0.33 * CRAG_WIDTHS[size]
        for i in range(6):
            _sample(
                fields,
                x + radius * np.cos(i * np.pi / 3),
                y + radius * np.sin(i * np.pi / 3),
                place,
            )
            if place[ROCK] < 0:
                return NOTHING if size == 1 else 1
    return 2


@inner
def _squares(corner: int, spacing: float, widest: float, scale: float) -> tuple[int, int]:
    """The range of squares, along one axis, whose details can reach into a tile."""
    step, half = spacing * scale, widest * scale / 2 + 3
    return int((corner - half) // step) - 1, int((corner + SIDE + half) // step) + 1


@inner
def _place_in(column: int, row: int, spacing: float) -> tuple[float, float]:
    x = column + 0.5 * (row & 1) + 0.8 * random_at(column, row, 1)
    return x * spacing, (row + 0.8 * random_at(column, row, 2)) * spacing


@inner
def _light_on(place: Floats, pick: float) -> float:
    return float(place[LIGHT] + 0.5 * (pick - 0.5) - ramp(place[SHADE], 55, 100))


@entry
def scatter(
    fields: Floats,
    noise: Floats,
    pixels: Pixels,
    index: NDArray[np.int64],
    room: Floats,
    left: int,
    top: int,
    scale: float,
    pictures: Pixels,
    limits: NDArray[np.int16],
) -> None:
    """Add the details to a tile that `paint_ground` has painted: small ones, then peaks."""
    place, nearby = room[0], room[1]  # for the fields at two places
    near = ramp(scale, 0.2, 0.8)  # from afar, small things would be noise
    for spacing, widest in ((SPACING, WIDEST_SMALL_DETAIL), (PEAK_SPACING, CRAG_WIDTHS[2])):
        for row in range(*_squares(top, spacing, widest, scale)):
            for column in range(*_squares(left, spacing, widest, scale)):
                x, y = _place_in(column, row, spacing)
                _sample(fields, x, y, place)
                luck, pick = random_at(column, row, 3), random_at(column, row, 4)
                if spacing == SPACING:
                    kind = _choose(place, noise_at(noise, x, y, 0), luck, pick)
                    size = 0 if kind in (CRAG, RIDGE) else int(3 * random_at(column, row, 5))
                else:
                    kind = CRAG if pick < 0.5 else RIDGE
                    size = _peak_size(fields, x, y, nearby) if place[ROCK] > 0 else NOTHING
                    size = min(size, 1) if luck < 0.3 else size
                if kind == NOTHING or size == NOTHING:
                    continue
                i, j = int(np.floor(x * scale)) - left, int(np.floor(y * scale)) - top
                plain, snowy = index[kind, size, 0], index[kind, size, 1]
                if kind in (KELP, WRACK):
                    stamp(pictures[LUSH], pixels, plain, i, j, int(120 + 100 * near), pick - 0.5)
                    limit = AT_ONCE + int(50 + 170 * random_at(column, row, 6))
                    set_limit(limits[GRAZING_LIMIT], pixels, plain, i, j, limit)
                    continue
                light = 0.0 if kind == WAVE else _light_on(place, pick)
                opacity = int(210 + 46 * near) if spacing == SPACING else 256
                stamp(pictures[LUSH], pixels, plain, i, j, opacity, light)
                stamp(pictures[SNOWY], pixels, snowy, i, j, opacity, 0.4 * light)
                if kind not in (TUFT, FLOWERS):
                    stamp(pictures[BARE], pixels, plain, i, j, opacity, light)


@entry
def plant_trees(
    fields: Floats,
    noise: Floats,
    pixels: Pixels,
    index: NDArray[np.int64],
    room: Floats,
    left: int,
    top: int,
    scale: float,
    pictures: Pixels,
    limits: NDArray[np.int16],
) -> None:
    """Add trees to a tile: branches on the ground's pictures, and over them a crown of leaves."""
    place, (rows, columns, _) = room[0], fields.shape
    near = ramp(scale, 0.2, 0.7)  # from afar, a bold tree would look like a creature's dot
    leaves, leaf_limits = pictures[LEAVES], limits[BROWSING_LIMIT]
    opacity = int(140 + 116 * near)
    for row in range(*_squares(top, TREE_SPACING, CROWNS[-1], scale)):
        for column in range(*_squares(left, TREE_SPACING, CROWNS[-1], scale)):
            x, y = _place_in(column, row, TREE_SPACING)
            if not (0 <= x < columns * CELL and 0 <= y < rows * CELL):
                continue
            height = fields[int(y / CELL), int(x / CELL), TREES]
            tall = (height - LOWEST_TREE) / (TALLEST_TREE - LOWEST_TREE)
            chance = 0.42 + 0.2 * tall + 0.16 * noise_at(noise, x, y, 0)
            if not height or random_at(column, row, 7) > chance:
                continue
            _sample(fields, x, y, place)
            if place[COAST] < 0.55 or place[ROCK] > -0.4:
                continue
            luck, pick = random_at(column, row, 8), random_at(column, row, 9)
            size = min(max(int(len(CROWNS) * tall + 1.4 * luck - 0.7), 0), len(CROWNS) - 1)
            kind, light = _choose_tree(place, pick), _light_on(place, 0.5 + near * (pick - 0.5))
            i, j = int(np.floor(x * scale)) - left, int(np.floor(y * scale)) - top
            wood = index[SPOKES if kind in (FIR, PALM) else BRANCHES, size, 0]
            stamp(pictures[LUSH], pixels, wood, i, j, int(70 + 160 * near), light)
            stamp(pictures[BARE], pixels, wood, i, j, int(70 + 160 * near), light)
            stamp(pictures[SNOWY], pixels, index[kind, size, 1], i, j, opacity, 0.4 * light)
            crown = index[kind, size, 0]
            add_crown(leaves, leaf_limits, noise, pixels, crown, i, j, opacity, light, luck)
