"""Follow the pointer across a grid of cells."""

from collections.abc import Iterator

Cell = tuple[int, int]  # x and y


def cells_between(first: Cell, last: Cell) -> Iterator[Cell]:
    """The cells along a line, each sharing an edge with the last, so a fast drag leaves no gap."""
    (x0, y0), (x1, y1) = first, last
    across, steps = abs(x1 - x0), abs(x1 - x0) + abs(y1 - y0)
    for step in range(steps + 1):
        dx = (2 * step * across + steps) // max(2 * steps, 1)
        yield x0 + (dx if x1 > x0 else -dx), y0 + (step - dx if y1 > y0 else dx - step)
