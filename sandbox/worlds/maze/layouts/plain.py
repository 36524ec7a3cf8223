"""The plain format: # for a wall, a dot or a space for a free cell."""

import re
from statistics import mode

from ..grid import BOMB, FREE, WALL, Maze
from .ends import Plan
from .lines import GOALS, HEAD, Line, draw, find_mark, tiles_of

LEGEND = {"#": WALL, ".": FREE, " ": FREE, "*": BOMB, "S": FREE, "T": FREE}


def is_plain(lines: list[Line]) -> bool:
    """Whether the lines, apart from captions, are mostly made of this format's characters."""
    ink = "".join("".join(text.split()) for _, text in lines if _is_drawing(text)).upper()
    return 2 * sum(map(ink.count, LEGEND)) > len(ink)


def is_mostly_plain(lines: list[Line]) -> bool:
    """Whether the lines are plain and mostly drawing, unlike prose or code with one row of #."""
    head = lines[:HEAD]
    return is_plain(lines) and 2 * sum(_is_drawing(text) for _, text in head) > len(head)


def read_plain(lines: list[Line]) -> Plan:
    drawn = [index for index, line in enumerate(lines) if _is_drawing(line.text)]
    rows = [
        Line(number, text.translate(GOALS))
        for number, text in _without_margins(lines[drawn[0] : drawn[-1] + 1])
    ]
    grid = tiles_of(rows, mode(len(row.text) for row in rows), LEGEND)
    start, target = find_mark(rows, "S", "start"), find_mark(rows, "T", "target")
    return Plan(grid, start, [target] if target else [])


def write_maze(maze: Maze) -> str:
    """Write the plain format. Dead-end bombs belong to one run, so they are left out."""
    marks = draw(maze.grid, {".": FREE, "#": WALL, "*": BOMB})
    for cell, mark in ((maze.target, "T"), (maze.start, "S")):
        x, y = maze.point(cell)
        marks[y] = marks[y][:x] + mark + marks[y][x + 1 :]
    return "\n".join(marks) + "\n"


def _is_drawing(text: str) -> bool:
    """Whether a line is a row of the maze, and not a blank line or a caption."""
    ink = "".join(text.split())
    few_walls = 2 * sum(map(ink.count, "#.*")) < len(ink)
    return bool(ink) and not (few_walls and re.search(r"[^\W\d_]{3}", text))


def _without_margins(lines: list[Line]) -> list[Line]:
    """Strip the margins. If spaces stand for free cells, keep those at the maze's edges."""
    nonblank = [line for line in lines if line.text.strip()]
    indents = {len(text) - len(text.lstrip()) for _, text in nonblank}
    dotted = any("." in text for _, text in nonblank)
    if dotted and len(indents) == 1 and not any(" " in text.strip() for _, text in nonblank):
        return [Line(number, text.strip()) for number, text in nonblank]
    width = max(len(text.rstrip()) for _, text in nonblank)
    # With no outer wall, rows that are filled out to one length end in free cells.
    lengths = {len(text) for _, text in nonblank}
    is_open = all(text.strip().count("#") < width / 2 for _, text in (nonblank[0], nonblank[-1]))
    if is_open and not dotted and len(lengths) == 1 and all("\t" not in text for _, text in lines):
        width = max(lengths)
    full_rows = sum(len(text) >= width for _, text in nonblank)
    if 2 * full_rows <= len(nonblank):  # the longest row is the mistake
        width = mode(len(text.rstrip()) for _, text in nonblank)
    return [
        Line(number, text[:width] + text[width:].rstrip())
        for number, text in lines
        if text.strip() or len(text) >= width
    ]
