"""What the window shows, as the `view` of a lesson's step."""

from collections.abc import Callable

import msgspec

from sandbox.engine.lesson import View
from sandbox.engine.timed_edits import Table

from ..panels.plots.plots import Plots
from ..session.session import Session
from ..session.speed import PACED, Speed
from ..view.canvas import Canvas
from ..view.controls import Controls
from ..view.scene import COLOUR_BY, MAP

CHOICES = {"colour_by": COLOUR_BY, "map": MAP}
CAPTURED = ("plot", "trait", "speed", "fit", "look_at", "zoom", *CHOICES)
FASTEST = PACED[-2].rate  # a file cannot hold "no delay"


class StepViews:
    def __init__(
        self,
        session: Session,
        canvas: Canvas,
        controls: Controls,
        plots: Plots,
        apply: Callable[[View], object],
    ) -> None:
        self._session, self._canvas, self._controls, self._plots = session, canvas, controls, plots
        self._apply = apply

    def capture(self, old: Table) -> Table:
        """Describe the window as it is. Whatever else the `old` view asks for is kept."""
        canvas, plots, scene = self._canvas, self._plots, self._canvas.shown
        assert scene
        view: Table = {"plot": plots.page_titles()[plots.tabs.currentIndex()]}
        if plots.tabs.currentWidget() is plots.traits and (survey := plots.traits.survey):
            view["trait"] = plots.traits.gene or survey.traits[0].name
        for key, title in CHOICES.items():
            if choice := scene.choices().get(title):
                view[key] = self._controls.choices[title].chosen or next(iter(choice.options))
        if rate := self._session.speed.rate:
            view["speed"] = min(rate, FASTEST)
        if canvas.visible.adjusted(-2, -2, 2, 2).contains(scene.sceneRect()):
            view["fit"] = True
        else:
            middle = canvas.visible.center()
            view["look_at"] = [round(middle.x()), round(middle.y())]
            view["zoom"] = float(f"{canvas.zoom:.3g}")
        kept = {key: value for key, value in old.items() if key not in CAPTURED}
        if view.get("colour_by") != old.get("colour_by"):
            kept.pop("colour_range", None)
        return view | kept

    def show(self, view: Table) -> None:
        self._apply(msgspec.convert(view, View))

    def describe(self, view: Table) -> str:
        scene, parts = self._canvas.shown, []
        if "plot" in view:
            gene = f", for {view['trait'].replace('_', ' ')}" if "trait" in view else ""
            parts.append(f"The page {view['plot']}{gene}")
        for key, title in CHOICES.items():
            if key in view and scene and (choice := scene.choices().get(title)):
                parts.append(f"{title}: {choice.titles.get(view[key], view[key])}")
        if "look_at" in view or view.get("fit"):
            parts.append("A part of the world" if "look_at" in view else "The whole world")
        if "speed" in view:
            parts.append(Speed(view["speed"]).text(self._session.world.step_name))
        return " · ".join(parts) or "A view of its own"
