"""Read a maze in any of the known formats. The content decides the format, not the suffix."""

import re
from collections.abc import Callable
from pathlib import Path

from sandbox.errors import SandboxError, blaming
from sandbox.kit.capabilities import MAX_LAYOUT
from sandbox.util.file_choices import check_choices, split_choices
from sandbox.util.files import read_bytes, read_text
from sandbox.util.pictures import is_picture

from ..grid import Maze
from . import cell_walls, moving_ai, picture, plain, posts, tables
from .ends import Plan, with_joined_ends, with_usual_ends
from .lines import Line

FORMS = (
    "mazes drawn with # and dots or with +--+, grids of 0 and 1, micromouse .num and .maz files, "
    "Moving AI .map and .scen files, and pictures of mazes (PNG, JPEG, GIF, BMP, TIFF, WebP or PBM)"
)
_NO_MAZE = f"this is no maze in a form that Demiurge reads. It reads {FORMS}"
_MAX_LINES = 10_000
_MAX_TEXT = 10_000_000
# Text has no such bytes. UTF-16 does, but is told to be saved again.
_NOT_TEXT = re.compile(rb"\A(?!\xff\xfe|\xfe\xff).*?[\0-\x08]", re.DOTALL)


def read_maze_file(given: Path) -> Maze:
    path, choices = split_choices(given)
    if is_picture(path):
        return with_joined_ends(picture.read_picture(path, choices))
    content = read_bytes(path, MAX_LAYOUT)
    check_choices(choices, {})
    if cell_walls.is_binary(content):
        return with_joined_ends(cell_walls.read_binary(content))
    if _NOT_TEXT.match(content):
        raise SandboxError(_NO_MAZE)
    lines = _lines(read_text(path, MAX_LAYOUT))
    if _reader_of_lines(written := _non_blank(lines)) is not _refuse_problem_list:
        return with_joined_ends(_plan(lines))
    map_path = moving_ai.find_map(written, path.absolute().parent)
    with blaming(map_path.name):
        plan = moving_ai.read_map(_non_blank(_lines(read_text(map_path, MAX_LAYOUT))))
    return with_usual_ends(moving_ai.read_problem(written, plan))


def is_maze_file(path: Path) -> bool:
    """Whether a file looks like a maze, though it may have a mistake."""
    path, _ = split_choices(path)
    try:
        if is_picture(path) or cell_walls.is_binary(read_bytes(path, MAX_LAYOUT)):
            return True
        written = _non_blank(_lines(read_text(path, MAX_LAYOUT)))
    except SandboxError:
        return False
    return bool(_reader_of_lines(written)) or plain.is_mostly_plain(written)


def read_maze(text: str) -> Maze:
    return with_joined_ends(_plan(_lines(text)))


def read_scenario_maze(text: str) -> Maze:
    """Read a maze and keep its ends even if no route joins them: a timed edit may open one."""
    return with_usual_ends(_plan(_lines(text)))


def _reader_of_lines(written: list[Line]) -> Callable[[list[Line]], Plan] | None:
    """Choose the reader for these non-blank lines, among all formats but the plain one."""
    for detects, read in (
        (moving_ai.is_map, moving_ai.read_map),
        (posts.is_posts, posts.read_posts),
        (moving_ai.is_problem_list, _refuse_problem_list),
        (tables.is_table, _read_table),
    ):
        if detects(written):
            return read
    return None


def _plan(lines: list[Line]) -> Plan:
    if read := _reader_of_lines(written := _non_blank(lines)):
        return read(written)
    if not plain.is_plain(written):
        raise SandboxError(_NO_MAZE)
    return plain.read_plain(lines)


def _read_table(written: list[Line]) -> Plan:
    if cell_walls.is_wall_list(rows := tables.rows_of(written)):
        return cell_walls.read_wall_list(rows)
    return tables.read_zeros_and_ones(rows)


def _refuse_problem_list(written: list[Line]) -> Plan:
    raise SandboxError("a Moving AI .scen needs its map beside it, so it must be a file of its own")


def _lines(text: str) -> list[Line]:
    if len(text) > _MAX_TEXT or len(texts := text.removeprefix("\ufeff").splitlines()) > _MAX_LINES:
        raise SandboxError(
            f"a maze is limited to {_MAX_LINES:,} lines and {_MAX_TEXT:,} characters"
        )
    return [Line(*each) for each in enumerate(texts, start=1)]


def _non_blank(lines: list[Line]) -> list[Line]:
    return [line for line in lines if line.text.strip()]
