"""Tables of genes, words and the like, whose rows a kernel knows by their index, or code.

Stored runs depend on the codes, so a new row goes at the end of its table.
"""

from collections.abc import Iterable
from typing import Any, TypeVar

Row = TypeVar("Row")


class Table(list[Row]):
    """A list that is filled one row at a time, so that each row and its code are one statement."""

    def add(self, row: Row) -> int:
        """Append a row, and return its code."""
        self.append(row)
        return len(self) - 1


def require_branches(texts: Iterable[str], *kernels: Any) -> None:
    """Fail at import unless the kernels name each row's code: `SEE_AHEAD` for "see X ahead".

    Otherwise a new row would be carried out as whichever one the last branch happens to handle.
    """
    functions = [getattr(each, "py_func", each) for each in kernels]
    named = {name for each in functions for name in each.__code__.co_names}
    for text in texts:
        if (code := "_".join(text.replace("X", "").upper().split())) not in named:
            where = f"{functions[0].__name__} in {functions[0].__module__}"
            raise ImportError(f"{text!r} needs a branch for {code}, in {where}")
