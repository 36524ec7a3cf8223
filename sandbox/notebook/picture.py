"""Plots and pictures for scripts. The window's code draws them, and is loaded only then."""

import sys
import threading
from base64 import b64encode
from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any, Protocol

from numpy.typing import NDArray

from ..engine.timeline import Timeline
from ..errors import SandboxError
from ..lab.comparison import Comparison
from ..lab.folder import check_not_a_record
from ..lab.response import Response
from ..lab.run_lines import RunLines
from ..storage.document import Document
from ..storage.tables import write_columns
from ..util.files import StrPath, path_of, write

OTHER_BINDINGS = ("PyQt5", "PyQt6", "PySide2")


class Picture:
    """A plot, or a picture of a world. A notebook shows it, and `save` writes it."""

    def __init__(
        self,
        title: str,
        png: bytes,
        svg: str,
        width: int,
        table: Mapping[str, NDArray[Any]] | None = None,
    ) -> None:
        self._title, self._png, self._svg, self._width, self._table = title, png, svg, width, table

    def __repr__(self) -> str:
        return f"<Picture of {self._title}>"

    def save(self, path: StrPath) -> None:
        """Write a .png or an .svg, or a plot's numbers as .csv."""
        check_not_a_record(path)
        suffix = path_of(path).suffix.lower()
        if suffix in (".png", ".svg"):
            write(path, self._png if suffix == ".png" else self._svg)
        elif suffix == ".csv" and self._table is not None:
            write_columns(path, self._table)
        else:
            also = "" if self._table is None else " or .csv"
            raise SandboxError(f"{path}: its name must end in .png or .svg{also}")

    def _repr_png_(self) -> bytes:
        return self._png

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, str], dict[str, object]]:
        """Show the picture in a notebook, at half its width in pixels so that it is sharp."""
        return {"image/png": b64encode(self._png).decode()}, {"image/png": {"width": self._width}}


class Drawing(Protocol):
    """What `ui/notebook.py` provides."""

    def run_plot(
        self, document: Document, metrics: Sequence[str], page: str | None, log: bool
    ) -> Picture: ...

    def world_picture(self, timeline: Timeline) -> Picture: ...

    def sweep_plot(self, runs: Comparison | Response | RunLines, log: bool) -> Picture: ...


def drawing() -> Drawing:
    """Load Qt and return the drawing functions. Raise SandboxError where Qt could crash."""
    if threading.current_thread() is not threading.main_thread():
        raise SandboxError("Qt draws only on the main thread, so make plots and pictures there")
    for name in OTHER_BINDINGS:
        if f"{name}.QtCore" in sys.modules:
            raise SandboxError(
                f"plots and pictures need PySide6, which cannot share a process with {name}; "
                "restart Python, with QT_API=pyside6 if matplotlib or IPython loaded it"
            )
    try:
        found: Drawing = import_module("sandbox.ui.notebook").DRAWING
    except ImportError as error:
        raise SandboxError(f"plots and pictures need Qt, which cannot be loaded: {error}") from None
    return found
