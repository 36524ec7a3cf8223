"""The heights of a map, from an elevation file or a picture."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sandbox.errors import AmbiguousFile, SandboxError, quoted
from sandbox.util import elevation, pictures
from sandbox.util.file_choices import check_choices, split_choices, with_choices
from sandbox.util.files import MEGABYTE, first_bytes, read_text
from sandbox.util.pictures import WHITE

from .fitting import Heights, resampled, share_of_land
from .maps import LIMITS

FORMS = "heights as GeoTIFF, ESRI ASCII grids or SRTM .hgt tiles"
SUFFIXES = (*elevation.SUFFIXES, *pictures.SUFFIXES)
SEAS = ("dark", "light", "blue")
MOST_CELLS = 400  # along a side; a save holds the heights, so they are kept no finer than this
MOST_SAMPLES = 3 * MOST_CELLS
LOWEST_LAND, SUMMIT, FLAT_SUMMIT = 20, 1_850, 500  # of a picture's land, in metres
TURQUOISE = 48  # shades by which a sea may be more green than blue
NOISE = 12  # shades by which JPEG may change a flat colour

Values = NDArray[np.float32]


class Reading(NamedTuple):
    """Which end of a file's values is sea, and the last value that is."""

    sea: str = "dark"
    shoreline: int = 0


@dataclass(frozen=True)
class Relief:
    """What a file holds, before anything is decided about its coast."""

    values: Values  # metres, or shades up to `WHITE`; NaN where there is no data or no paint
    aspect: float = 1  # a pixel's width on the ground, divided by its length
    in_metres: bool = False
    blueness: Values | None = None  # of a coloured picture: from 0 to `WHITE`, with grey between
    is_lossy: bool = False

    @property
    def shorelines(self) -> range:
        """The shorelines that make a difference."""
        if not self.in_metres:
            return range(WHITE + 1)
        return range(min(int(np.nanmin(self.values)), 0), max(int(np.nanmax(self.values)), 1) + 1)

    @property
    def doubt(self) -> str:
        """Why the coast is not certain, or "" if it is."""
        if self.in_metres:
            return ""
        if self.blueness is not None:
            return "its colours do not say what is sea"
        if self.is_lossy:
            return "its compression has blurred the coast"
        has_sea = (np.nan_to_num(_rim(self.values)) == 0).mean() > 0.5
        return "" if has_sea else "most of its edge is neither black nor transparent"

    def proposal(self) -> Reading:
        """The certain reading, or else one to begin from, in which blue or the edge is sea."""
        if not self.doubt:
            return Reading()
        edge, noise = np.median(np.nan_to_num(_rim(self.values))), NOISE * self.is_lossy
        if self.blueness is not None and edge < WHITE - NOISE:  # on paper, blue may be the land
            is_blue = self.blueness > usual_shoreline("blue")
            if _rim(is_blue).any() and not is_blue.all():
                return Reading("blue", usual_shoreline("blue"))
        if edge > WHITE / 2:
            return Reading("light", int(edge) - noise)
        return Reading("dark", ceil(edge) + noise)

    def heights(self, reading: Reading) -> Heights:
        """The heights under that reading, in square cells."""
        values = self.values if reading.sea != "blue" or self.blueness is None else self.blueness
        above = np.nan_to_num((values - reading.shoreline) * (1 if reading.sea == "dark" else -1))
        rows, columns = above.shape[0], above.shape[1] * self.aspect
        scale = min(MOST_CELLS / max(rows, columns), max(1, 1 / self.aspect))
        shape = max(round(rows * scale), 1), max(round(columns * scale), 1)
        is_land = above > 0
        if self.in_metres:
            metres = np.where(is_land, np.maximum(above, 1), above).clip(*LIMITS["height"])
            return resampled(np.rint(metres).astype(np.int64), shape)
        level = above / (above.max() if is_land.any() else 1)
        metres = is_land * (LOWEST_LAND + (SUMMIT - LOWEST_LAND) * level)
        heights = resampled(np.rint(metres).astype(np.int64), shape)
        # A map's colours are not heights, and a shape in one tone would be all cliff.
        if reading.sea == "blue" or 2 * (level > 1 - 2 * NOISE / WHITE).sum() > is_land.sum():
            inland = np.clip(2 * share_of_land(heights > 0, max(shape) // 16) - 1, 0, 1)
            return np.where(heights > 0, LOWEST_LAND + FLAT_SUMMIT * inland, 0).astype(np.int64)
        return heights


def usual_shoreline(sea: str) -> int:
    """With no shoreline given, the sea is pure black, pure white, or all that is plainly blue."""
    return {"dark": 0, "light": WHITE, "blue": WHITE // 2 + NOISE}[sea]


def is_map_file(given: Path) -> bool:
    """Whether a file can only be meant as a map: it holds heights, or comes with a coast."""
    path, choices = split_choices(given)
    return bool(choices.keys() & set(Reading._fields)) or elevation.is_elevation(path)


def read_map_file(given: Path) -> Heights:
    """Read a file as its choices say. Without any, its coast must be certain."""
    path, choices = split_choices(given)
    relief = read_relief(path)
    if relief.doubt and not choices:
        example = quoted(with_choices(path, relief.proposal()._asdict()).name, limit=300)
        raise AmbiguousFile(
            f"the sea cannot be told from the land in this picture, since {relief.doubt}. "
            f"Say whether the sea is dark, light or blue, and at which shade from 0 to {WHITE} "
            f"it ends, by giving the file as {example}. The window shows a preview, "
            "if you drop the picture on Islands",
            "islands",
            path,
        )
    heights = relief.heights(_reading(choices, relief))
    if heights.max() <= 0:
        example = quoted(with_choices(path, {"shoreline": "NUMBER"}).name, limit=300)
        raise SandboxError(f"this map has no land; to move its shore, give the file as {example}")
    return heights


def _reading(choices: Mapping[str, str], relief: Relief) -> Reading:
    if relief.in_metres:
        check_choices(choices, {"shoreline": range(elevation.DEEPEST, elevation.HIGHEST + 1)})
    else:
        seas = SEAS if relief.blueness is not None else SEAS[:2]
        check_choices(choices, {"sea": seas, "shoreline": relief.shorelines})
    sea = choices.get("sea", "dark")
    return Reading(sea, int(choices.get("shoreline", usual_shoreline(sea))))


def read_relief(path: Path) -> Relief:
    if elevation.is_elevation(path):
        return _of_elevation(elevation.read_elevation(path))
    if pictures.is_picture(path):
        return _of_picture(path)
    if not first_bytes(path, 1):
        read_text(path, MEGABYTE)  # which says that the file is missing or empty
    raise SandboxError(f"this is no map that Demiurge reads. It reads pictures, and {FORMS}")


def _of_elevation(grid: elevation.Elevation) -> Relief:
    if np.isnan(grid.heights).all():
        raise SandboxError("this file holds no heights, only marks for missing data")
    values, summit = _sampled(grid.heights).copy(), np.nanmax(grid.heights)
    values.flat[np.nan_to_num(values, nan=-np.inf).argmax()] = summit
    if summit <= elevation.HIGHEST:
        return Relief(values, grid.aspect, in_metres=True)
    return Relief(values.clip(0) / summit * WHITE, grid.aspect)  # these are not metres


def _of_picture(path: Path) -> Relief:
    with pictures.opened(path) as file:
        is_lossy, picture = file.format in ("JPEG", "MPO"), pictures.loaded(file)
        if pictures.is_deep(picture):
            shades = _sampled(pictures.deep_shades(picture))
            return Relief(shades[_inside_margin(shades)])
        pixels = _sampled(np.asarray(pictures.in_colour(picture))).astype(np.float32)
    red, green, blue, alpha = np.moveaxis(pixels, -1, 0)
    greys = np.rint((30 * red + 59 * green + 11 * blue) / 100)
    shades = np.where(alpha > WHITE / 2, greys, np.nan)
    painted = shades[~np.isnan(shades)]
    if 0 < painted.size < shades.size and np.ptp(painted) <= NOISE:
        return Relief(shades * 0 + WHITE)  # a shape on a transparent ground, in whatever colour
    inside = _inside_margin(shades)
    if not (np.ptp(pixels[..., :3], axis=-1)[~np.isnan(shades)] > NOISE).any():
        return Relief(shades[inside], is_lossy=is_lossy)
    # A map's sea is often turquoise, so blue need not exceed green as it must exceed red.
    excess = np.minimum(blue - red, blue - green + TURQUOISE)
    blueness = np.where(np.isnan(shades), np.nan, (WHITE + excess) / 2)
    return Relief(shades[inside], blueness=blueness[inside].clip(0), is_lossy=is_lossy)


def _sampled(pixels: NDArray[Any]) -> NDArray[Any]:
    """Some of the pixels of a large file. Blending them would move a coast that is exact."""
    step = ceil(max(pixels.shape[:2]) / MOST_SAMPLES)
    return pixels[::step, ::step]


def _inside_margin(shades: Values) -> tuple[slice, slice]:
    """The part within a white margin, if it is a rectangle that holds a picture of its own."""
    is_paper = shades >= WHITE - NOISE
    rows, columns = (np.flatnonzero(~is_paper.all(axis=axis)) for axis in (1, 0))
    if len(rows) > 2 and len(columns) > 2 and is_paper[0, 0] and is_paper[-1, -1]:
        inside = slice(rows[1], rows[-1]), slice(columns[1], columns[-1])  # less a blurred rim
        if _rim(is_paper[inside]).mean() < 0.05 and np.ptp(shades[inside]) > 2 * NOISE:
            return inside
    return slice(None), slice(None)


def _rim(pixels: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
