"""The timer that fetches frames for the scene and plays its animations."""

from time import monotonic
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from sandbox.engine.timeline import Timeline
from sandbox.kit.capabilities import HasPreview

from ..session.frame import Frame
from ..session.session import Session
from ..session.speed import FULL
from .scene import Animation, Clip, WorldScene

TICK_MILLISECONDS = 16
MAX_TICK_SECONDS = 0.1
WAIT_PER_COST = 5  # of a frame, so that copying frames leaves the run most of its time
# At full speed the eye cannot follow the run, so fewer frames are enough.
FULL_SPEED_WAIT, FULL_SPEED_WAIT_PER_COST = 0.08, 30
FULL_SPEED_WAIT_PER_PAINT = 6  # a slow or busy computer draws less often, and runs on


class FrameClock(QObject):
    ticked = Signal(float)  # the seconds since the last tick
    clip_begun = Signal(object)  # a Clip, or None when the animation ends

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._scene: WorldScene | None = None
        self._clips: Animation | None = None
        self._clip = Clip("", "", 0)
        self._elapsed = 0.0
        self._of_step = False  # the clips animate a step, not a demonstration
        self._moment = (0, 0)  # the step and revision that they begin from
        self._one_step = self._waiting = self._fetching = False
        self._seen_version, self._next_fetch, self._last_tick = -1, 0.0, monotonic()
        session.frame_changed.connect(self._show)
        session.pace_changed.connect(self._on_pace_changed)
        timer = QTimer(self, interval=TICK_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(self._tick)
        timer.start()

    def show_scene(self, scene: WorldScene) -> None:
        self._drop_clips()
        self._scene = scene
        self._one_step = self._waiting = self._fetching = False
        scene.animation_requested.connect(self.play_animation)

    def step(self) -> None:
        """Take one step, animated if the speed has a tempo. A second call skips the animation."""
        session = self._session
        session.pause()
        if session.frame.ending:
            session.show_status(session.frame.ending)
        elif session.speed.tempo and not self._one_step:
            self._one_step = True
            if not self._of_step:
                self.cut()
        elif not (session.speed.tempo and self._waiting):
            self._take_step()

    def play_animation(self, clips: Animation) -> None:
        self._session.pause()
        self._one_step = False
        self.cut()
        frame = self._session.frame
        self._begin(clips, of_step=False, moment=(frame.step, frame.revision))

    def _tick(self) -> None:
        now = monotonic()
        seconds, self._last_tick = min(now - self._last_tick, MAX_TICK_SECONDS), now
        if self._scene is None:
            return
        session = self._session
        may_fetch = not self._fetching and now >= self._next_fetch
        if may_fetch and self._seen_version != session.runner.version:
            self._fetching, self._seen_version = True, session.runner.version
            session.refresh(self._fetched)
        tempo = session.speed.tempo if self._one_step else session.pace.tempo
        if self._clips:
            self._play(seconds * (tempo if self._of_step else 1))
        elif tempo and not self._waiting:
            self._waiting = True
            session.ask(_preview_step, self._previewed)
        self._scene.animate(seconds)
        self.ticked.emit(seconds)

    def _fetched(self, cost: float) -> None:
        wait = WAIT_PER_COST * cost
        if self._session.pace == FULL:
            painting = FULL_SPEED_WAIT_PER_PAINT * self._scene.paint_seconds if self._scene else 0
            wait = max(FULL_SPEED_WAIT, FULL_SPEED_WAIT_PER_COST * cost, painting)
        self._fetching, self._next_fetch = False, monotonic() + wait

    def _show(self, frame: Frame) -> None:
        if (frame.step, frame.revision) != self._moment:
            self._drop_clips()
        if self._scene and not self._clips:
            self._scene.show_frame(frame)

    def _on_pace_changed(self) -> None:
        session = self._session
        if session.playing:
            self._one_step = False
        if not session.speed.tempo and self._of_step:
            self._one_step = False
            self.cut()
        elif session.pace.rate or (session.playing and not self._of_step):
            self.cut()

    def _previewed(self, answer: tuple[Any, tuple[int, int]] | None) -> None:
        self._waiting = False
        if answer is None:
            self._one_step = False
            self._session.pause()
        elif self._scene and not self._clips and (self._one_step or self._session.pace.tempo):
            self._begin(self._scene.animate_step(answer[0]), of_step=True, moment=answer[1])

    def _begin(self, clips: Animation, of_step: bool, moment: tuple[int, int]) -> None:
        self._clips, self._of_step, self._moment = clips, of_step, moment
        self._clip, self._elapsed = Clip("", "", 0), 0.0
        self._play(0)

    def _play(self, seconds: float) -> None:
        if not seconds and self._clip.seconds:
            return
        self._elapsed += seconds
        while self._clips and self._elapsed >= self._clip.seconds:
            self._elapsed -= self._clip.seconds
            self._clip.draw(1)
            if clip := next(self._clips, None):
                self._clip = clip
                self.clip_begun.emit(clip)
            elif self._of_step:
                self._take_step()
            else:
                self.cut()
        if self._clips:
            self._clip.draw(self._elapsed / self._clip.seconds)

    def _take_step(self) -> None:
        def taken(_: None) -> None:
            self._waiting = False

        self._drop_clips()
        self._one_step, self._waiting = False, True
        self._session.step(taken)

    def cut(self) -> None:
        """Stop any animation, and show the current frame."""
        if self._scene and self._clips:
            self._drop_clips()
            self._scene.show_frame(self._session.frame)

    def _drop_clips(self) -> None:
        if clips := self._clips:
            self._clips, self._of_step = None, False
            clips.close()
            self.clip_begun.emit(None)


def _preview_step(timeline: Timeline) -> tuple[Any, tuple[int, int]] | None:
    if timeline.simulation.ending or not isinstance(timeline.world, HasPreview):
        return None
    copy = timeline.simulation.copy()
    preview = timeline.world.preview_step(copy.state, copy.params, copy.rng)
    return preview, (timeline.step, timeline.revision)
