"""Reading heights as numbers: GeoTIFF, ESRI ASCII grids and SRTM tiles."""

import io
import math
import re
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import SandboxError, quoted
from . import pictures
from .files import MEGABYTE, first_bytes, read_bytes

SUFFIXES = (".asc", ".hgt")
MAX_GRID = 256 * MEGABYTE
DEEPEST, HIGHEST = -11_100, 9_000  # in metres, on Earth
_USUAL_GAPS = (-9_999, 32_767, 65_535)  # which mean "no data" even where a file does not say so
_FOOT = 0.3048

# Tags of TIFF, GeoTIFF and GDAL, and then GeoTIFF's keys with their values.
_SAMPLE_FORMAT, _UNSIGNED = 339, (1,)
_PIXEL_SCALE, _TIE_POINT, _TRANSFORMATION, _GEO_KEYS = 33550, 33922, 34264, 34735
_METADATA, _NO_DATA = 42112, 42113
_MODEL, _GEOGRAPHIC, _VERTICAL_UNITS, _FEET = 1024, 2, 4099, (9002, 9003)

_GRID_KEYS = r"ncols|nrows|[xy]ll(?:corner|center)|cellsize|d[xy]|nodata_value"
_GRID_HEADING = re.compile(rf'[\s"]*+({_GRID_KEYS})[\s",;]++([^\s";]*)', re.IGNORECASE)
_GRID_SIZE = re.compile(rb'(?im)(?:^|\r|\xbf)[ \t"]*+n(?:cols|rows)[ \t",;]++\d')
_SRTM_NAME = re.compile(r"([NS])(\d\d)[EW]\d{3}", re.IGNORECASE)


class Elevation(NamedTuple):
    heights: NDArray[np.float32]  # with north at the top, and NaN where there is no data
    aspect: float  # a cell's width on the ground, divided by its length


def is_elevation(path: Path) -> bool:
    """Whether a file is certainly meant to hold heights, even if it cannot be read."""
    if not pictures.is_tiff(path):
        return _is_ascii_grid(path) or path.suffix.lower() == ".hgt"
    try:
        with pictures.opened(path) as picture:
            tags = picture.tag_v2  # type: ignore[attr-defined]
            if not pictures.is_deep(picture):
                return False
            if tags.keys() & {_PIXEL_SCALE, _TRANSFORMATION, _NO_DATA}:
                return True
            if tags.get(_SAMPLE_FORMAT, _UNSIGNED) == _UNSIGNED:
                return False
            # Programs write pictures with signs and fractions too: from 0 to 1, or in two tones.
            values = np.nan_to_num(np.asarray(pictures.loaded(picture)))
            low, high = values.min(), values.max()
            return bool(high > 1 and ((low < values) & (values < high)).any())
    except SandboxError:
        return False


def read_elevation(path: Path) -> Elevation:
    if pictures.is_tiff(path):
        heights, aspect = _read_geotiff(path)
    else:
        heights, aspect = (_read_ascii_grid if _is_ascii_grid(path) else _read_srtm)(path)
    heights[np.isin(heights, _USUAL_GAPS) | (heights < DEEPEST) | (heights > 1e30)] = np.nan
    if not 1e-3 < aspect < 1e3:
        raise SandboxError("the size of this file's cells makes no sense")
    return Elevation(heights, aspect)


def _read_geotiff(path: Path) -> Elevation:
    with pictures.opened(path) as picture:
        tags: Mapping[int, Any] = dict(picture.tag_v2)  # type: ignore[attr-defined]
        rows, values = picture.height, np.asarray(pictures.loaded(picture))
        if values.dtype == np.int32 and tags.get(_SAMPLE_FORMAT, _UNSIGNED) == _UNSIGNED:
            values = values.view(np.uint32)  # Pillow has no unsigned mode of this width
        heights = values.astype(np.float32)
        heights[heights == np.float32(tags.get(_NO_DATA) or "nan")] = np.nan

        listed = tags.get(_GEO_KEYS, ())
        keys = dict(zip(listed[4::4], listed[7::4], strict=False))
        band = dict(re.findall(r'sample="0" role="(\w+)">([^<]*)', tags.get(_METADATA, "")))
        heights *= float(band.get("scale", 1))
        heights += float(band.get("offset", 0))
        unit = band.get("unittype", "").lower()
        if keys.get(_VERTICAL_UNITS) in _FEET or re.search(r"\bft|f(oo|ee)t", unit):
            heights *= _FOOT

        if len(matrix := tags.get(_TRANSFORMATION, ())) == 16:
            east, south, top = matrix[0], -matrix[5], matrix[7]
        else:
            east, south, *_ = tags.get(_PIXEL_SCALE, (1, 1))
            _, row, _, _, northing, *_ = tags.get(_TIE_POINT, (0,) * 6)
            top = northing + row * south
        latitude = top - south * rows / 2 if keys.get(_MODEL) == _GEOGRAPHIC else 0
        upright = heights[:: -1 if south < 0 else 1, :: -1 if east < 0 else 1]
        return Elevation(upright, _aspect(east, south, latitude))


def _aspect(east: float, south: float, latitude: float) -> float:
    """A cell's width over its length at a latitude, rounded so that every machine agrees."""
    return round(abs(east / south * math.cos(math.radians(latitude))), 4) if east and south else 1


def _read_srtm(path: Path) -> Elevation:
    """Read an SRTM tile: a bare square of big-endian numbers, named by its south-west corner."""
    content = read_bytes(path, 2 * pictures.MAX_PIXELS)
    side = math.isqrt(len(content) // 2)
    if not side or len(content) != 2 * side * side:
        raise SandboxError("this SRTM tile is not square, so it is damaged or was cut short")
    corner = _SRTM_NAME.search(path.name)
    latitude = int(corner[2]) + (0.5 if corner[1] in "Nn" else -0.5) if corner else 0
    heights = np.frombuffer(content, ">i2").reshape(side, side).astype(np.float32)
    return Elevation(heights, _aspect(1, 1, latitude))


def _is_ascii_grid(path: Path) -> bool:
    return len(_GRID_SIZE.findall(first_bytes(path, 4_096))) == 2


def _read_ascii_grid(path: Path) -> Elevation:
    """Read an ESRI grid: a header, then heights from the north-west, in lines of any length."""
    text = io.TextIOWrapper(io.BytesIO(read_bytes(path, MAX_GRID)), "utf-8-sig", "replace")
    header: dict[str, float] = {}
    heights, filled = np.empty(0, np.float32), 0
    for number, line in enumerate(text, start=1):
        if not filled and (heading := _GRID_HEADING.match(line)):
            if len(value := _numbers(heading[2].strip(","), number)) != 1:
                raise SandboxError(f"line {number}: {heading[1]} needs a number")
            header[heading[1].lower()] = float(value[0])
        # A title may stand above the header.
        elif header and len(row := _numbers(line, number, header.get("ncols", 1))):
            if not filled:
                heights = np.empty(_grid_shape(header), np.float32)
            if filled + len(row) > heights.size:
                raise SandboxError(f"line {number}: there are more than ncols × nrows heights")
            heights.flat[filled : filled + len(row)] = row
            filled += len(row)
    rows, columns = _grid_shape(header)
    if filled < rows * columns:
        raise SandboxError(f"the grid ends after {filled:,} of its {columns:,} × {rows:,} heights")
    heights[heights == header.get("nodata_value", math.nan)] = np.nan
    east, south = (header.get(name, header.get("cellsize", 1)) for name in ("dx", "dy"))
    left, bottom = (header.get(f"{x}llcorner", header.get(f"{x}llcenter", 0)) for x in "xy")
    # The format names no unit, but only degrees give such small cells and coordinates.
    in_degrees = 0 < south < 1 and abs(left) <= 360 and -91 <= bottom <= 91 - south * rows
    return Elevation(heights, _aspect(east, south, bottom + south * rows / 2 if in_degrees else 0))


def _grid_shape(header: Mapping[str, float]) -> tuple[int, int]:
    rows, columns = header.get("nrows", 0.0), header.get("ncols", 0.0)
    if not (rows.is_integer() and columns.is_integer() and min(rows, columns) >= 1):
        raise SandboxError("ncols and nrows must stand above the heights, as whole numbers from 1")
    if rows * columns > pictures.MAX_PIXELS:
        raise SandboxError(pictures.TOO_LARGE)
    return int(rows), int(columns)


def _numbers(line: str, number: int, width: float = 1) -> NDArray[np.float32]:
    """The numbers on a line. A comma is a decimal mark, unless only commas divide a row."""
    text = line.replace('"', "").replace(";", " ").replace("−", "-").replace(", ", " ").strip()
    is_decimal = (text.count(",") == 1 and width != 2) or re.search(r"\s", text)
    text = text.replace(",", "." if is_decimal else " ").strip()
    try:
        with warnings.catch_warnings(action="error"):  # older numpy only warns of a bad number
            return np.fromstring(text, np.float32, sep=" ")
    except (ValueError, DeprecationWarning):
        wrong = re.search(r"(?i)(?<!\S)(?![-+]?(\d*+\.?\d*+(e[-+]?\d+)?|nan)(?!\S))\S+", text)
        raise SandboxError(
            f"line {number}: {quoted(wrong[0] if wrong else text)} is no number"
        ) from None
