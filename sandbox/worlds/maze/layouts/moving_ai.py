"""The Moving AI Lab's benchmarks: a map, and a list of starts and goals on it."""

import os
import re
from pathlib import Path, PureWindowsPath

import numpy as np

from sandbox.errors import SandboxError, quoted

from ..grid import FREE, WALL, check_size
from .ends import Plan
from .lines import HEAD, Line, tiles_of

LEGEND = dict.fromkeys(".GS", FREE) | dict.fromkeys("@OTW", WALL)

_HEADING = re.compile(r"\s*(type|height|width)\s+(\S+)\s*|\s*(map)\s*", re.IGNORECASE)
_VERSION = re.compile(r'[\s"]*+version[\s",;]++\d[\d.]*+[\s",;]*+', re.IGNORECASE)
_BUCKET_AND_MAP = re.compile(r'[\s"]*+\d++[\s",;].{1,260}?\.map\b[\s",;]++\d', re.IGNORECASE)
_GAP = r'[\s",;]++'
# The bucket, the map, its width and height, the start, the goal and the length of the best path.
_PROBLEM = re.compile(
    rf'[\s"]*+\d++{_GAP}(.{{1,260}}?){rf"{_GAP}([0-9]{{1,9}})" * 6}{_GAP}[\d.][\d.,]*+[\s",;]*+'
)


def is_map(lines: list[Line]) -> bool:
    return sum(bool(_HEADING.fullmatch(text)) for _, text in lines[:HEAD]) > 1


def read_map(lines: list[Line]) -> Plan:
    sides: dict[str, int] = {}
    for index, line in enumerate(lines[:HEAD]):
        heading = _HEADING.fullmatch(line.text)
        if heading and heading[3] and sides:
            rows = [Line(number, text.strip()) for number, text in lines[index + 1 :]]
            break
        if heading and heading[1] and (name := heading[1].lower()) != "type":
            if not re.fullmatch("0*[1-9][0-9]{0,17}", heading[2]):
                raise line.error(f"the {name} must be a number of cells, not {quoted(heading[2])}")
            sides[name] = int(heading[2].lstrip("0"))
    else:
        raise SandboxError("a Moving AI map needs the lines height, width and map above its rows")
    if missing := {"height", "width"} - sides.keys():
        raise line.error(f"the map's {missing.pop()} must be given above this line")
    height = sides["height"]
    check_size(sides["width"], height)
    if len(rows) > height:
        raise rows[height].error(f"the map goes on past its height of {height:,}")
    grid = tiles_of(rows, sides["width"], LEGEND)
    if len(rows) < height:
        raise lines[-1].error(f"the map ends after {len(rows):,} of its {height:,} rows")
    return Plan(grid)


def is_problem_list(lines: list[Line]) -> bool:
    """Whether this is a .scen file. It must name a map, since a maze's title may be "Version 2"."""
    head = [text for _, text in lines[:HEAD]]
    return any(map(_VERSION.fullmatch, head)) and any(map(_BUCKET_AND_MAP.match, head))


def find_map(lines: list[Line], folder: Path) -> Path:
    """Find the first problem's map file, which lies beside the list or one folder up."""
    line, name, _ = _first_problem(lines)
    stated = PureWindowsPath(name)  # which takes both kinds of slash
    inside = not stated.anchor and ".." not in stated.parts
    for place in (folder, folder.parent):
        for path in (place.joinpath(*stated.parts) if inside else None, place / stated.name):
            if path and os.path.isfile(path):  # noqa: PTH113 (Path's own raises on some names)
                return path
    raise line.error(f"its map is missing; put {quoted(stated.name)} in the same folder")


def read_problem(lines: list[Line], plan: Plan) -> Plan:
    """Put the first problem's start and goal on its map, scaled to the size that it states."""
    line, _, (width, height, *ends) = _first_problem(lines)
    check_size(width, height)
    rows, columns = plan.grid.shape
    grid = plan.grid[np.arange(height) * rows // height][:, np.arange(width) * columns // width]
    start, goal = (ends[0], ends[1]), (ends[2], ends[3])
    for what, (x, y) in (("start", start), ("goal", goal)):
        if x >= width or y >= height or grid[y, x] != FREE:
            raise line.error(f"the {what}, ({x}, {y}), is not a free cell of the map")
    return Plan(grid, start, [goal])


def _first_problem(lines: list[Line]) -> tuple[Line, str, list[int]]:
    version = next(index for index, line in enumerate(lines) if _VERSION.fullmatch(line.text))
    for line in lines[version + 1 :]:
        if found := _PROBLEM.fullmatch(line.text):
            return line, found[1], [int(number) for number in found.groups()[1:]]
        if re.match(r'[\s"]*+\d', line.text):
            raise line.error(
                "a problem has nine fields: bucket, map, width, height, "
                "the start's x and y, the goal's x and y, and length"
            )
    raise lines[version].error("no start and goal follow this line")
