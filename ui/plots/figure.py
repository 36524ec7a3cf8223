"""Saving charts as PNG or SVG, or their numbers as CSV."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, runtime_checkable

from PySide6.QtCore import QBuffer, QCoreApplication, QEvent, QPoint, Qt
from PySide6.QtGui import QImage, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from sandbox.analysis.charts.changes import Change
from sandbox.analysis.charts.clock import Clock
from sandbox.catalog import LISTINGS
from sandbox.kit.world import AnyWorld
from sandbox.storage.tables import write_columns
from sandbox.util.files import write
from sandbox.util.text import printable

from ..common import theme
from ..common.file_formats import FIGURE_KINDS, kind_of
from ..common.widgets import column, holding
from ..view.offscreen import png_of
from .chart import Chart, Table
from .plot_view import PlotView

WIDTH = 900
SINGLE_HEIGHT, STACKED_HEIGHT = 450, 270  # of a plot with its axes
PNG_SCALE = 2
PAGE_STYLE = (
    f"* {{ background: {theme.LIGHT.surface}; color: {theme.LIGHT.text}; font-size: 12px }}"
    f"QLabel[role=muted] {{ color: {theme.LIGHT.muted} }}"
)


@dataclass(frozen=True)
class Figure:
    title: str
    widget: QWidget
    table: Callable[[], Table]


@runtime_checkable
class Exportable(Protocol):
    """A page of the Plots dock that Export ▸ Plot can save as a picture and as a table."""

    def ask_figure(self, then: Callable[[Figure], object]) -> None: ...


def run_title(world: AnyWorld, seed: int, page: str) -> str:
    return f"{LISTINGS[world.name].title}, seed {seed}: {page}"


def figure_of(title: str, charts: Sequence[Chart]) -> Figure:
    """Put charts that were made with `for_file=True` one above another, on white."""
    charts[0].set_title(title)
    axis_width = max(chart.view.y_axis.fixedWidth or 0 for chart in charts)
    for chart in charts:
        chart.view.y_axis.setWidth(axis_width)
        for view in chart.findChildren(PlotView):
            view.setFixedHeight(SINGLE_HEIGHT if len(charts) == 1 else STACKED_HEIGHT)

    def table() -> Table:
        return {name: values for chart in charts for name, values in chart.table().items()}

    return Figure(title, on_white(charts, WIDTH), table)


def with_times(figure: Figure, clock: Clock | None, changes: Sequence[Change]) -> Figure:
    """Have a figure's charts show time in the generations of any clock, and mark the changes."""
    for chart in figure.widget.findChildren(Chart):
        chart.set_clock(clock)
        chart.set_changes(changes)
    return figure


def on_white(parts: Sequence[QWidget], width: int) -> QWidget:
    """Lay out widgets on a white page, ready to render to a file."""
    layout = column(*parts, margin=6, spacing=8)
    layout.setSizeConstraint(layout.SizeConstraint.SetNoConstraint)  # else Qt warns offscreen
    page = holding(layout)
    page.setStyleSheet(PAGE_STYLE)
    page.resize(width, SINGLE_HEIGHT)
    page.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    page.show()
    _lay_out()  # a legend knows its height only once it has its width
    page.resize(width, max(page.heightForWidth(width), page.minimumSizeHint().height()))
    _lay_out()
    page.hide()
    return page


def save_figure(figure: Figure, path: Path) -> None:
    """Write a figure as PNG, SVG or CSV, as the path's suffix says."""
    suffix = kind_of(path, FIGURE_KINDS)
    if suffix == ".csv":
        write_columns(path, figure.table())
    else:
        write(path, figure_png(figure) if suffix == ".png" else figure_svg(figure))


def figure_png(figure: Figure) -> bytes:
    image = QImage(figure.widget.size() * PNG_SCALE, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(PNG_SCALE)
    _render(figure.widget, image)
    return png_of(image)


def figure_svg(figure: Figure) -> str:
    # pyqtgraph's own SVG exporter fails on any plot.
    # Qt's default, SVG Tiny, does not clip. Its SVG 1.1 clips in the wrong place for a widget.
    buffer, svg, widget = QBuffer(), QSvgGenerator(), figure.widget
    svg.setOutputDevice(buffer)
    svg.setResolution(widget.logicalDpiX())  # at any other, the axes are drawn out of place
    svg.setSize(widget.size())
    svg.setViewBox(widget.rect())
    svg.setTitle(figure.title)
    svg.setDescription("Drawn by Demiurge")
    _render(widget, svg)
    return printable(bytes(buffer.data().data()).decode(errors="replace"))


def _lay_out() -> None:
    for _ in range(4):  # a change of size climbs one nested layout at a time
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)


def _render(widget: QWidget, device: QPaintDevice) -> None:
    with QPainter(device) as painter:
        widget.render(painter, QPoint())
