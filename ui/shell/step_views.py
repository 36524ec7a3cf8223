"""What the window shows, as the `view` of a lesson's step."""

from collections.abc import Callable

import msgspec

from sandbox.engine.lesson import View
from sandbox.engine.timed_edits import Table
from sandbox.records.groups import Tracked

from ..panels.plots.plots import Plots
from ..session.session import Session
from ..session.speed import PACED, Speed
from ..view.canvas import Canvas
from ..view.controls import Controls
from ..view.scene import COLOUR_BY, MAP

CHOICES = {"colour_by": COLOUR_BY, "map": MAP}
CAPTURED = ("plot", "trait", "locus", "group", "speed", "tempo", "fit", "look_at", "zoom", *CHOICES)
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
        if plots.tabs.currentWidget() is plots.genetics and plots.genetics.locus:
            view["locus"] = plots.genetics.locus
        if isinstance(group := self._session.selection.group, Tracked):
            view["group"] = group.name
        for key, title in CHOICES.items():
            if choice := scene.choices().get(title):
                view[key] = self._controls.choices[title].chosen or next(iter(choice.options))
        if rate := self._session.speed.rate:
            view["speed"] = min(rate, FASTEST)
        else:
            view["tempo"] = self._session.speed.tempo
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
            parts.append(f"The page {view['plot']}")
        for key, words in (("trait", "The gene"), ("locus", "The locus"), ("group", "The group")):
            parts += [f"{words} {view[key]}"] if key in view else []
        for key, title in CHOICES.items():
            if key in view and scene and (choice := scene.choices().get(title)):
                parts.append(f"{title}: {choice.titles.get(view[key], view[key])}")
        if "look_at" in view or view.get("fit"):
            parts.append("A part of the world" if "look_at" in view else "The whole world")
        if "speed" in view or "tempo" in view:
            speed = Speed(view.get("speed", 0), view.get("tempo", 0))
            parts.append(speed.text(self._session.world.step_name))
        return " · ".join(parts) or "A view of its own"
