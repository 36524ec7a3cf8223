"""Find the cells of a maze among the pixels of a picture's walls, which are called its ink."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Places = NDArray[np.float64]  # along one axis, in pixels

LEAST_FRAME = 0.6  # of each side, for the outer wall to count as one
MOST_STRAY = 0.15  # of the pixels of a cell, that may be of the other shade
MOST_MARKED = 0.02  # of the rooms, that may hold a letter or an arrow
SAMPLED_ROWS = 2_000


class Cells(NamedTuple):
    """Which cells are walls, and where in the picture their edges lie."""

    walls: Mask
    rows: Places
    columns: Places


def cells_of(ink: Mask, *, sharp: bool) -> Cells | None:
    """Find the maze's cells, or None. In a sharp picture with no larger ones, each pixel is one."""
    frame = _frame(ink)
    rows, columns = frame or (slice(0, None), slice(0, None))
    ink = ink[rows, columns]
    cells = (frame and _between_lines(ink, sharp)) or _in_blocks(ink)
    if cells is None and sharp:
        cells = Cells(ink, np.arange(ink.shape[0] + 1.0), np.arange(ink.shape[1] + 1.0))
    return cells and Cells(cells.walls, cells.rows + rows.start, cells.columns + columns.start)


# The outer wall


def _frame(ink: Mask) -> tuple[slice, slice] | None:
    """The maze's rows and columns without its margins and captions, if it has an outer wall."""
    for only_largest in (False, True):
        rows = _inked_rows(ink, only_largest)
        columns = _inked_rows(ink[rows].T, only_largest)
        part = ink[rows, columns]
        sides = (part[:3], part[-3:], part.T[:3], part.T[-3:])
        # What is left out must be a caption, and not the other obstacles of an open field.
        is_most = 2 * np.count_nonzero(part) > np.count_nonzero(ink) and not part.all()
        if is_most and all(side.mean(axis=1).max() >= LEAST_FRAME for side in sides):
            return rows, columns
    return None


def _inked_rows(ink: Mask, only_largest: bool) -> slice:
    starts, ends = _runs(np.atleast_2d(ink.any(axis=1)))
    if not len(starts):
        return slice(0, 0)
    largest = (ends - starts).argmax()
    return slice(starts[largest], ends[largest]) if only_largest else slice(starts[0], ends[-1])


def _runs(ink: Mask) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Where each stretch of ink begins and ends along its row."""
    changes = np.nonzero(np.diff(ink, axis=1, prepend=False, append=False))[1]
    return changes[::2], changes[1::2]


# Rooms with lines between them


def _between_lines(ink: Mask, sharp: bool) -> Cells | None:
    """Read a maze drawn with lines: one cell for each room and each line, whatever their widths."""
    columns, rows = _line_edges(ink), _line_edges(ink.T)
    if columns is None or rows is None:
        return None
    shares = _shares(ink, rows, columns)
    line, room = np.diff(columns)[:2]
    rooms = shares[1::2, 1::2]
    marked = np.count_nonzero(rooms > (MOST_STRAY / 3 if room > 2 * line else 2 * MOST_STRAY))
    may_be_marked = max(2, MOST_MARKED * rooms.size) if room > max(6, 2 * line) else 0
    if marked > may_be_marked or rooms.max() > 0.7:
        return None
    upright, level = _lengths(ink, rows, columns, sharp), _lengths(ink.T, columns, rows, sharp).T
    whole = 1 if sharp else 1 - MOST_STRAY
    if any(((part > 2 * MOST_STRAY) & (part < whole)).any() for part in (upright, level)):
        return None  # a door is narrower than its room
    walls = shares > 0.5
    walls[1::2, 1::2], walls[1::2, ::2], walls[::2, 1::2] = False, upright > 0.5, level > 0.5
    # A line that is drawn thin leaves a notch at a corner, so a post follows the walls beside it.
    near = np.pad(walls, 1)
    walls[::2, ::2] |= near[:-2:2, 1::2] | near[2::2, 1::2] | near[1::2, :-2:2] | near[1::2, 2::2]
    return Cells(walls, rows, columns)


def _lengths(ink: Mask, rows: Places, columns: Places, sharp: bool) -> NDArray[np.float64]:
    """Beside each room, how much of the length of each upright line is drawn."""
    edges = np.floor(columns + 0.5).astype(int).reshape(-1, 2)
    slack = 0 if sharp or columns[1] - columns[0] > 3 else 1
    drawn = np.array([ink[:, max(0, a - slack) : b + slack].any(axis=1) for a, b in edges]).T
    return _means(drawn, rows, rim=0 if sharp else 1)[1::2]


def _line_edges(ink: Mask) -> Places | None:
    """The left and right edge of each upright line, if the lines are evenly spaced."""
    width = ink.shape[1]
    starts, ends = _runs(ink[:: len(ink) // SAMPLED_ROWS + 1])
    lengths, outer = ends - starts, (starts <= 1) | (ends >= width - 1)
    if outer.all() or not ((starts <= 1).any() and (ends >= width - 1).any()):
        return None
    thickness = int(np.bincount(lengths[~outer]).argmax())
    across = ~outer & (lengths <= 1.5 * thickness + (thickness > 1 or width > 100))
    # The outer wall may be thicker than the rest, and only its inner edge keeps the spacing.
    lefts, rights = ends[starts <= 1], starts[ends >= width - 1]
    first, last = np.bincount(lefts).argmax(), np.bincount(rights).argmax()
    inner, counts = _clusters((starts + ends)[across] / 2, reach=max(1, thickness / 2))
    for least in np.percentile(counts, 75) * np.array([1 / 6, 1 / 2]):  # fewer may be a letter
        centres = np.array([first - thickness / 2, *inner[counts >= least], last + thickness / 2])
        if (lines := _evenly_spaced(centres, thickness)) is not None:
            return np.asarray(np.add.outer(lines, [-thickness / 2, thickness / 2]).ravel())
    return None


def _evenly_spaced(centres: Places, thickness: int) -> Places | None:
    """The centre of every line, those with little or no wall included."""
    gaps = np.diff(centres)
    pitch = np.median(gaps[gaps <= 1.4 * gaps.min()]) if gaps.min() > 0 else 0
    if pitch < thickness + 1:
        return None
    rooms = np.round(gaps / pitch)
    if np.abs(gaps - rooms * pitch).max() > 0.2 * pitch or len(gaps) < 0.6 * rooms.sum():
        return None
    return np.asarray(np.interp(np.arange(rooms.sum() + 1), np.cumsum([0, *rooms]), centres))


def _clusters(places: Places, reach: float) -> tuple[Places, NDArray[np.intp]]:
    """Cluster the places that lie within `reach` of a neighbour. Return the means and the sizes."""
    places = np.sort(places)
    firsts = np.flatnonzero(np.diff(places, prepend=-np.inf) > reach)
    counts = np.diff(firsts, append=len(places))
    return np.add.reduceat(places, firsts) / counts, counts


# Square blocks


def _in_blocks(ink: Mask) -> Cells | None:
    """Read a maze drawn in blocks, by finding the largest square cells that each hold one shade."""
    height, width = ink.shape
    changes = np.count_nonzero(np.diff(ink, axis=1, prepend=ink[:, :1]), axis=0)
    # With n cells in a row, the changes of shade are in step with a wave of n periods.
    in_step = np.fft.rfft(changes)
    for across in np.flatnonzero(np.abs(in_step) > 0.6 * changes.sum())[1:][:64]:
        down = max(1, round(height * across / width))
        rows, columns = np.linspace(0, height, down + 1), np.linspace(0, width, across + 1)
        shares = _shares(ink, rows, columns)
        stray = np.minimum(shares, 1 - shares)
        if stray.max() <= MOST_STRAY and shares.max() > 0.5:
            return Cells(shares > 0.5, rows, columns)
    return None


def _shares(ink: Mask, rows: Places, columns: Places) -> NDArray[np.float64]:
    """The share of ink in each cell between these edges, leaving out its blurred rim."""
    by_row = _means(ink, rows, rim=(np.diff(rows) + 4) // 8)
    return _means(by_row.T, columns, rim=(np.diff(columns) + 4) // 8).T


def _means(values: NDArray[Any], edges: Places, rim: int | Places) -> NDArray[np.float64]:
    """The mean of the rows between each two edges."""
    starts = np.floor(edges[:-1] + rim + 0.5).astype(int).clip(0, len(values) - 1)
    ends = np.maximum(np.floor(edges[1:] - rim + 0.5).astype(int), starts + 1)
    return np.array([values[a:b].mean(axis=0) for a, b in zip(starts, ends, strict=True)])
