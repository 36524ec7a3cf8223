"""The compared future's session, scene and canvas, which last for as long as it is shown."""

import shiboken6
from PySide6.QtWidgets import QWidget

from sandbox.analysis.futures.living import is_shared
from sandbox.engine.timeline import Timeline
from sandbox.records.groups import Group, Species

from ...session.frame import Frame
from ...session.other_session import OtherSession
from ...session.session import Session
from ...view.canvas import Canvas
from ...view.controls import Controls
from ...view.other_canvas import OtherCanvas
from ...view.scene import scene_for
from ..context import PanelContext


class OtherWorld(PanelContext):
    """It is also the context for that future's pages of plots."""

    session: OtherSession

    def __init__(
        self, window: QWidget, main: Session, frame: Frame, canvas: Canvas, controls: Controls
    ) -> None:
        session = OtherSession(main, frame)
        self.canvas = OtherCanvas(session, canvas)
        super().__init__(window, session, self.canvas)
        self._main, self._main_canvas, self._controls = main, canvas, controls
        self.shown = scene_for(session)
        self.canvas.show_scene(self.shown)
        self._choices, self._overlays = self.shown.choices(), self.shown.overlays()
        self._chosen = dict.fromkeys(self._choices, "")
        self._group: Group | None = None  # the last that both sides were offered
        main.selection.group_changed.connect(self._take_group)
        session.selection.group_changed.connect(self._give_group)
        self._take_group()

    def show_frame(self, frame: Frame) -> None:
        self.session.show(frame)
        self.shown.show_frame(frame)

    def tick(self, seconds: float) -> None:
        """Animate the scene, with the colours and overlays that are chosen for the main one."""
        for title, choice in self._choices.items():
            wanted = self._controls.choices[title].chosen
            if wanted != self._chosen[title] and (not wanted or wanted in choice.options):
                if main := self._main_canvas.shown:
                    self.shown.colour_ranges = main.colour_ranges
                self._chosen[title] = wanted
                choice.choose(wanted)
        checked = {each.text(): each.isChecked() for each in self._controls.overlays}
        for overlay in self._overlays:
            overlay.setChecked(checked.get(overlay.text(), overlay.isChecked()))
        self.shown.animate(seconds)

    def close(self) -> None:
        self._main.selection.group_changed.disconnect(self._take_group)
        self.session.close()
        self.canvas.drop_scene()
        self.canvas.hide()
        self.canvas.deleteLater()
        shiboken6.delete(self.shown)
        self.deleteLater()

    def _take_group(self) -> None:
        self._share(self._main, self.session)

    def _give_group(self) -> None:
        self._share(self.session, self._main)

    def _share(self, source: Session, target: Session) -> None:
        """Select one side's group on the other too, unless it is a species of that side alone."""
        if (group := source.selection.group) == self._group:
            return
        self._group = group

        def is_in_both(timeline: Timeline) -> bool:
            if not isinstance(group, Species):
                return True
            other = self._main.beside.cursor(timeline)
            return other is not None and is_shared(timeline, other, group.name)

        def select(shared: bool) -> None:
            if self.session.is_open and source.selection.group == group:
                self._group = group if shared else None
                target.selection.select_group(self._group)
                self._group = group

        self._main.ask(is_in_both, select)
