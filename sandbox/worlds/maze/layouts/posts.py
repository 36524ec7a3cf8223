"""Drawings with a post at each corner, such as o---o and +--+."""

import re

import numpy as np

from sandbox.errors import quoted

from ..grid import FREE, WALL, check_size
from .ends import Plan, micromouse, through_openings
from .lines import HEAD, Line, find_mark

MICROMOUSE_PITCH = 4  # characters from one post to the next
_POSTS = {
    pitch: re.compile(rf"\s*+[o+](?:-{{{pitch - 1}}}| {{{pitch - 1}}})[o+]", re.IGNORECASE)
    for pitch in (MICROMOUSE_PITCH, 3, 2, 5, 6, 7, 8)
}


def is_posts(lines: list[Line]) -> bool:
    return bool(_pitch(lines))


def read_posts(lines: list[Line]) -> Plan:
    pitch = _pitch(lines)
    posts = [index for index, line in enumerate(lines) if _POSTS[pitch].match(line.text)]
    first, last = posts[0], posts[-1]
    for line in (*lines[:first], *lines[last + 1 :]):
        if line.text.lstrip().startswith("|") or re.search("(?i)-[o+]-", line.text):
            raise line.error("this row is outside the maze, which begins and ends with posts")
    top = lines[first].text.rstrip()
    indent = len(top) - len(top.lstrip())
    width = len(top) - indent
    if width % pitch != 1 or first == last:
        raise lines[first].error("a maze begins and ends with a whole row of posts, as o---o---o")
    check_size(width // pitch * 2 + 1, last - first + 1)
    rows = [
        _row(line, indent, width, pitch, of_posts=y % 2 == 0)
        for y, line in enumerate(lines[first : last + 1])
    ]
    columns = [x for x in range(width) if x % pitch < 2]
    marks = np.array([np.frombuffer(row.text.encode(), np.uint8)[columns] for row in rows])
    grid = np.where(np.isin(marks, list(b"O+-|")), np.uint8(WALL), np.uint8(FREE))
    goals = [
        (found.start() // pitch * 2 + 1, y)
        for y, row in enumerate(rows)
        for found in re.finditer("[GTE]", row.text)
    ]
    start = find_mark(rows, "S", "start")
    plan = micromouse(Plan(grid, start and (start[0] // pitch * 2 + 1, start[1]), goals))
    return plan if pitch == MICROMOUSE_PITCH else through_openings(plan)


def _pitch(lines: list[Line]) -> int:
    head = [text for _, text in lines[:HEAD]]
    for pitch, posts in _POSTS.items():
        # A title may begin like a row of posts, but a drawing has at least two.
        if sum(map(bool, map(posts.match, head))) > (pitch != MICROMOUSE_PITCH):
            return pitch
    return 0


def _row(line: Line, indent: int, width: int, pitch: int, *, of_posts: bool) -> Line:
    """Check a row and return it in capitals, padded if it ends early at an opening on the right."""
    text = line.text[indent:]
    length = f"this row has {len(line.text.strip()):,} characters, but the first has {width:,}"
    if text[width:].strip() or line.text[:indent].strip():
        raise line.error(length)
    short = len(text) < width
    text = text[:width].ljust(width).encode("ascii", "replace").decode().upper()
    corner, between = ("O+", "- ") if of_posts else ("| ", "SGTE ")
    for offset in range(pitch):
        marks = between if offset else corner
        if stray := re.search(f"[^{re.escape(marks)}]", text[offset::pitch]):
            if short:
                raise line.error(length)
            x = indent + pitch * stray.start() + offset
            expected = " or ".join(map(repr, marks.replace("O", "o")))
            raise line.error(f"expected {expected} in column {x + 1}, not {quoted(line.text[x])}")
    wall = "-" * (pitch - 1)
    if broken := re.search(f"[O+](?!{wall}|{' ' * len(wall)}|$)", text):
        raise line.error(f"the wall after column {indent + broken.end()} must be {wall} or blank")
    return Line(line.number, text)
