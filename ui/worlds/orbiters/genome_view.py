"""The Inspector's view of a Wave: its genes, and a plot of the result of each launch angle."""

from functools import partial

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QFormLayout
from shiboken6 import isValid

from sandbox.kit.report import Inspection
from sandbox.worlds.orbiters.flight import Course, fly, launches
from sandbox.worlds.orbiters.genome import ANGLE, GENES, SPREAD
from sandbox.worlds.orbiters.view import WaveDetail

from ...common import theme
from ...common.widgets import column, label, tip
from ...session.session import Session
from ...view.scene import GenomeView
from .colour_scheme import ColourScheme

REACH = 3.2  # spreads to either side of the Wave's angle
SURVEY_ANGLES = 241
SURVEY_WORK = 20_000_000  # steps; a survey of longer flights tries fewer angles
MEANINGS = {
    "x": "From the left of the field.",
    "y": "From the top of the field.",
    "angle": "The middle of the fan, in radians clockwise from the right.",
    "spread": "The standard deviation of its Orbiters' angles, in radians.",
}

Curve = tuple[NDArray[np.float64], NDArray[np.void]]


def survey(genes: list[float], course: Course) -> Curve:
    """Fly launches at even steps across a fan. Return their offsets in spreads, and the flights."""
    x, y, angle, spread = genes
    offsets = np.linspace(-REACH, REACH, min(SURVEY_ANGLES, SURVEY_WORK // course.max_steps))
    return offsets, fly(launches(x, y, angle + spread * offsets), course)


class WaveView(GenomeView):
    def __init__(self, session: Session, scheme: ColourScheme) -> None:
        super().__init__()
        self._session, self._scheme = session, scheme
        self._shown: object = None
        self._measure = "steps"
        form = QFormLayout()
        form.setVerticalSpacing(1)
        self.genes = {name: label() for name in GENES}
        for name, value in self.genes.items():
            value.setFont(theme.fixed_font())
            value.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            value.setToolTip(tip(MEANINGS[name]))
            form.addRow(label(name, "muted"), value)
        self._plot = self._new_plot()
        self.curve = self._plot.plot(pen=theme.curve_pen(theme.faded(theme.current().muted, 0.55)))
        self.dots = pg.ScatterPlotItem(size=6, pen=None)
        self.best = pg.ScatterPlotItem(size=13, brush=None, pen=pg.mkPen(scheme.champion, width=2))
        self._plot.addItem(self.dots)
        self._plot.addItem(self.best)
        self._key = label("", "muted", wrap=True)
        self.setLayout(column(form, self._plot, self._key))

    def show_inspection(self, inspection: Inspection) -> None:
        detail: WaveDetail = inspection.detail
        wave = detail.wave
        if self._shown == (shown := (inspection.id, wave.flights.tobytes())):
            return
        self._shown, genes = shown, wave.genes[0].tolist()
        for value, gene in zip(self.genes.values(), genes, strict=True):
            value.setText(repr(gene))
        self._measure = "miss" if detail.artillery else "steps"
        title = "Miss (pixels)" if detail.artillery else "Steps flown"
        self._plot.setLabel("left", title, color=theme.current().muted)
        flights, best = wave.flights[0], wave.scores[0].argmax()
        offsets = (flights["angle"] - genes[ANGLE]) / (genes[SPREAD] or 1)
        colour = self._scheme.family(int(wave.families[0]))
        self.dots.setData(offsets, flights[self._measure], brush=QColor(colour))
        self.best.setData([offsets[best]], [flights[self._measure][best]])
        self.curve.setData([], [])
        key = "Dots are its Orbiters, and the best is ringed."
        if detail.course is not None and genes[SPREAD]:
            key += " The line shows the angles between."
            job = partial(survey, genes, detail.course)
            self._session.background(job, partial(self._show_survey, shown))
        self._key.setText(key)

    def _show_survey(self, shown: object, curve: Curve) -> None:
        if isValid(self) and shown == self._shown:
            self.curve.setData(curve[0], curve[1][self._measure])

    def _new_plot(self) -> pg.PlotWidget:
        plot = pg.PlotWidget(background=theme.current().surface, enableMenu=False)
        plot.setFixedHeight(170)
        plot.setAntialiasing(True)
        plot.setAccessibleName("Flights against launch angle")
        plot.setMouseEnabled(False, False)
        plot.hideButtons()
        plot.setXRange(-REACH, REACH)
        for side in ("left", "bottom"):
            axis = plot.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setPen(theme.current().line)
            axis.setTextPen(theme.current().muted)
        plot.setLabel("bottom", "Launch angle, in spreads", color=theme.current().muted)
        return plot
