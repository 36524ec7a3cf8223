"""Draw the Python API's plots and pictures, inside the user's own process."""

import gc
import html
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from traceback import clear_frames
from typing import TypeVar

from PySide6.QtCore import QCoreApplication, QSize, Qt
from PySide6.QtWidgets import QApplication

from sandbox import SandboxError
from sandbox.engine.timeline import Timeline
from sandbox.lab.comparison import Comparison
from sandbox.lab.response import Response
from sandbox.lab.run_lines import RunLines
from sandbox.notebook.picture import Drawing, Picture
from sandbox.storage.document import Document

from .common.application import application
from .export.drawing import metrics_figure, page_of
from .export.world_picture import captioned_picture
from .plots.figure import Figure, figure_png, figure_svg, run_title
from .plots.outcomes import comparison_figure
from .plots.runs import runs_figure
from .view.offscreen import OffscreenRenderer, png_of

T = TypeVar("T")
SHOWN_SIZE = QSize(900, 600)  # the most room that a world's picture takes in a notebook


class _Drawing:
    def run_plot(
        self, document: Document, metrics: Sequence[str], page: str | None, log: bool
    ) -> Picture:
        def draw(renderer: OffscreenRenderer) -> Picture:
            if metrics:
                return _picture(metrics_figure(document.timeline, renderer.scene, metrics, log))
            return _picture(page_of(document, page)(renderer.scene))

        with _using_qt():
            return _rendered(document.timeline, draw)

    def world_picture(self, timeline: Timeline) -> Picture:
        with _using_qt():
            image = _rendered(timeline, lambda renderer: captioned_picture(renderer.scene))
        world, png = timeline.world, png_of(image)
        title = run_title(world, timeline.simulation.seed, f"{world.step_name} {timeline.step:,}")
        size = image.size().scaled(SHOWN_SIZE, Qt.AspectRatioMode.KeepAspectRatio)
        return Picture(title, png, _svg_around(png, title, image.size()), max(1, size.width()))

    def sweep_plot(self, runs: Comparison | Response | RunLines, log: bool) -> Picture:
        with _using_qt():
            if isinstance(runs, RunLines):
                return _picture(runs_figure(runs, log=log))
            return _picture(comparison_figure(runs, log))


DRAWING: Drawing = _Drawing()


@contextmanager
def _using_qt() -> Iterator[None]:
    """Start Qt for one drawing. Afterwards restore the application's look, and free the widgets."""
    theirs = QCoreApplication.instance()
    if theirs and not isinstance(theirs, QApplication):
        kind = type(theirs).__name__
        raise SandboxError(f"plots and pictures need a QApplication, and this process has a {kind}")
    with ExitStack() as undo:
        # Qt crashes if a widget is freed on another thread, and a notebook's kernel has several.
        if gc.isenabled():
            gc.disable()
            undo.callback(gc.enable)
        undo.callback(gc.collect)
        if isinstance(theirs, QApplication) and theirs.applicationName() != "Demiurge":
            undo.callback(_keeping_look(theirs))
        application(offscreen=True)
        try:
            yield
        except BaseException as error:
            clear_frames(error.__traceback__)  # a notebook keeps the last error, and so its widgets
            raise


def _keeping_look(app: QApplication) -> Callable[[], None]:
    """Note an application's look, and return a function that restores it."""
    name, icon = app.applicationName(), app.windowIcon()
    sheet, palette = app.styleSheet(), app.palette()
    app.setStyleSheet("")  # a style sheet hides the name of the style beneath it
    style = app.style().name()

    def restore() -> None:
        app.setApplicationName(name)
        app.setWindowIcon(icon)
        app.setStyleSheet("")
        app.setStyle(style)
        app.setPalette(palette)
        app.setStyleSheet(sheet)

    return restore


def _rendered(timeline: Timeline, draw: Callable[[OffscreenRenderer], T]) -> T:
    with closing(OffscreenRenderer(timeline)) as renderer:
        return draw(renderer)


def _picture(figure: Figure) -> Picture:
    table = {name: column.copy() for name, column in figure.table().items()}
    png, svg = figure_png(figure), figure_svg(figure)
    return Picture(figure.title, png, svg, figure.widget.width(), table)


def _svg_around(png: bytes, title: str, size: QSize) -> str:
    """Wrap a PNG in an SVG. A world is drawn from sprites, so it has no vector form."""
    box = f'width="{size.width()}" height="{size.height()}"'
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'{box} viewBox="0 0 {size.width()} {size.height()}"><title>{html.escape(title)}</title>'
        f'<image {box} xlink:href="data:image/png;base64,{b64encode(png).decode()}"/></svg>\n'
    )
