"""Read a maze from a picture: decide which shade is its walls, and find its marked ends."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from sandbox.errors import AmbiguousFile, SandboxError, quoted
from sandbox.util import pictures
from sandbox.util.file_choices import check_choices, with_choices
from sandbox.util.pictures import WHITE

from ..grid import FREE, WALL, Point, build_maze, check_size
from ..params import MAX_SIDE
from .ends import Plan, openings_of, regions_of, through_openings
from .picture_cells import Cells, Mask, cells_of

WALLS = ("dark", "light")
# From the walls' shade, 0, to the ground's, 1. A thin line that lies across two pixels is 0.5.
WALL_UP_TO = 0.65
FEW_SHADES = 8
MOST_BETWEEN = 0.4  # of a drawing's pixels
STRONG_COLOUR = 80  # the difference between the greatest and least of red, green and blue
NO_GRID = (
    "the walls in this picture do not follow a square grid; "
    "round mazes and photographs cannot be read"
)
IF_A_MAP = "If it is a map, drop it on Islands, or give it with #sea=dark after its name"


class Reading(NamedTuple):
    """Whether the walls are darker or lighter than the threshold, which is a shade."""

    walls: str
    threshold: int


@dataclass(frozen=True)
class Drawing:
    """What a picture holds, before anything is decided about its walls."""

    shades: NDArray[np.uint8]
    colourful: Mask
    marks: Mapping[str, NDArray[np.intp]]  # by colour: its left, top, right and bottom pixel
    darkest: int
    lightest: int
    is_sharp: bool  # it has few shades, and so no blurred edges
    is_shaded: bool  # it is mostly between its darkest and lightest, as a photograph is

    def usual_reading(self, walls: str) -> Reading:
        share = WALL_UP_TO if walls == "dark" else 1 - WALL_UP_TO
        return Reading(walls, round(self.darkest + share * (self.lightest - self.darkest)))

    def ink(self, reading: Reading) -> Mask:
        """The pixels that are wall."""
        walls, threshold = reading
        ink = self.shades < threshold if walls == "dark" else self.shades > threshold
        # Unless the walls themselves are coloured, a colour is a route or a mark.
        if 2 * np.count_nonzero(ink & self.colourful) < np.count_nonzero(ink):
            ink &= ~self.colourful
        return ink

    def plan(self, reading: Reading) -> Plan:
        if (cells := cells_of(self.ink(reading), sharp=self.is_sharp)) is None:
            raise SandboxError(NO_GRID)
        check_size(*cells.walls.shape[::-1])
        return through_openings(_marked(cells, self.marks))

    def certain_reading(self) -> Reading | None:
        """Work out whether the walls are dark or light. Return None if they could be either."""
        if self.is_shaded:
            raise SandboxError(f"this picture is no maze, which has two main shades. {IF_A_MAP}")
        dark, light = (_Candidate.of(self, self.usual_reading(walls)) for walls in WALLS)
        if not (dark or light):
            raise SandboxError(f"{NO_GRID}. {IF_A_MAP}")
        if light and light.is_maze:
            if not (dark and dark.is_maze) or light.has_thin_lines:
                return light.reading
            if light.is_closed and light.size < dark.size:
                return None  # the dark outer wall may be no more than a margin
        if dark and dark.joined > 1 / 3:
            return dark.reading
        # Light walls around one dark passage look just like light ground around one dark obstacle.
        is_on_light_ground = dark and dark.share <= 0.5 and not (light and light.joined > 0.9)
        return dark.reading if dark and is_on_light_ground else None


class _Candidate(NamedTuple):
    """Measures of how much a picture looks like a maze when it is read in one way."""

    reading: Reading
    size: int  # in cells
    share: float  # of the picture that is wall
    joined: float = 0  # of the free cells, the share in the largest region; 0 with no outer wall
    is_closed: bool = False  # its outer wall has no opening
    has_thin_lines: bool = False
    is_maze: bool = False  # it has an outer wall, walls one cell thick, and joined passages

    @classmethod
    def of(cls, drawing: Drawing, reading: Reading) -> Self | None:
        ink = drawing.ink(reading)
        if (cells := cells_of(ink, sharp=drawing.is_sharp)) is None:
            return None
        walls = cells.walls
        openings = openings_of(walls) if max(walls.shape) <= MAX_SIDE else None
        if openings is None or walls[1:-1, 1:-1].all():
            return cls(reading, walls.size, ink.mean())
        y, x = np.argwhere(~walls)[0].tolist()
        regions = np.bincount(regions_of(build_maze(_tiles(walls), (x, y), (x, y))))[1:]
        joined = regions.max() / regions.sum()
        line, room = np.diff(cells.columns[:3])
        is_thin = room > 2 * line and len(openings) <= 2
        is_solid = (walls[1:, 1:] & walls[1:, :-1] & walls[:-1, 1:] & walls[:-1, :-1]).any()
        is_maze = is_thin or (joined > 0.9 and not is_solid)
        return cls(reading, walls.size, ink.mean(), joined, not openings, is_thin, is_maze)


def read_picture(path: Path, choices: Mapping[str, str]) -> Plan:
    check_choices(choices, {"walls": WALLS, "threshold": range(WHITE + 1)})
    drawing = read_drawing(path)
    reading = drawing.usual_reading(choices.get("walls", "dark")) if choices else None
    if not (reading := reading or drawing.certain_reading()):
        dark, light = (quoted(with_choices(path, {"walls": each}).name, 300) for each in WALLS)
        raise AmbiguousFile(
            "the walls in this picture cannot be told from the passages. Say which they are, "
            f"by giving the file as {dark} or {light}. {IF_A_MAP}",
            "maze",
            path,
        )
    return drawing.plan(Reading(reading.walls, int(choices.get("threshold", reading.threshold))))


def read_drawing(path: Path) -> Drawing:
    from PIL import Image, ImageChops

    with pictures.opened(path) as file:
        painted = pictures.in_colour(pictures.loaded(file))
    picture = Image.new("RGB", painted.size, "white")
    picture.paste(painted, mask=painted)
    alpha = painted.getchannel("A")
    if np.asarray(alpha).min() < WHITE and np.asarray(picture.convert("L")).min() > 200:
        picture = ImageChops.invert(alpha).convert("RGB")  # light walls, meant for a dark page
    shades = np.asarray(picture.convert("L"))
    counts = np.bincount(shades.ravel(), minlength=WHITE + 1)
    darkest, lightest = np.searchsorted(counts.cumsum(), np.array([1e-4, 1 - 1e-4]) * shades.size)
    if darkest == lightest:
        raise SandboxError("this picture is blank")
    red, green, blue = map(np.asarray, picture.split())
    strongest = np.maximum(np.maximum(red, green), blue)
    colourful = strongest - np.minimum(np.minimum(red, green), blue) > STRONG_COLOUR
    marks = {}
    for colour, channel, others in (
        ("green", green, (red, blue)),
        ("red", red, (green, blue)),
        ("blue", blue, (red, green)),
    ):
        if (pixels := channel - np.maximum(*others).astype(np.int16) > STRONG_COLOUR / 2).any():
            columns, rows = (np.flatnonzero(pixels.any(axis=axis)) for axis in (0, 1))
            marks[colour] = np.array([columns[0], rows[0], columns[-1], rows[-1]])
    is_sharp = bool(np.count_nonzero(counts) <= FEW_SHADES)
    quarter = (lightest - darkest) // 4
    between = counts[darkest + quarter : lightest - quarter].sum() / shades.size
    is_shaded = bool(between > MOST_BETWEEN and not is_sharp)
    return Drawing(shades, colourful, marks, int(darkest), int(lightest), is_sharp, is_shaded)


def _tiles(walls: Mask) -> NDArray[np.uint8]:
    return np.where(walls, np.uint8(WALL), np.uint8(FREE))


def _marked(cells: Cells, marks: Mapping[str, NDArray[np.intp]]) -> Plan:
    """Build a plan whose start is the green mark and whose target is the red one.

    If there is a blue mark and just one of those, blue marks the other end.
    """
    grid = _tiles(cells.walls)
    spots = {colour: spot for colour, box in marks.items() if (spot := _spot(cells, box))}
    other = spots.get("blue") if len(spots) == 2 else None
    start, target = spots.get("green", other), spots.get("red", other)
    for x, y in filter(None, (start, target)):
        grid[y, x] = FREE
    return Plan(grid, start, [target] if target and target != start else [])


def _spot(cells: Cells, box: NDArray[np.intp]) -> Point | None:
    """The cell at the centre of a coloured mark. None if that is outside, or wider than a room."""
    left, top, right, bottom = box + 0.5
    xs, ys = (
        np.searchsorted(edges, [first, (first + last) / 2, last], "right") - 1
        for edges, first, last in ((cells.columns, left, right), (cells.rows, top, bottom))
    )
    rows, columns = cells.walls.shape
    is_inside = 0 <= xs[1] < columns and 0 <= ys[1] < rows
    return (int(xs[1]), int(ys[1])) if is_inside and max(np.ptp(xs), np.ptp(ys)) <= 2 else None
