"""The Export a Video dialog."""

from contextlib import ExitStack
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QWidget

from sandbox import SandboxError
from sandbox.engine.origin import Moment
from sandbox.engine.timeline import Timeline

from ..common.dialogs import choose_save
from ..common.file_formats import DEFAULT_FRAMES, VIDEO_KINDS, frame_spacing
from ..common.number_box import numbers_are_valid
from ..common.widgets import STRETCH, button, column, label, progress_bar, row, spin
from ..session.background_jobs import Cancelled
from ..session.session import Session
from ..view.canvas import Canvas
from .video import RATE, VideoWriter, writing_video


class RecordingDialog(QDialog):
    """Replays the chosen steps in the window, and then returns to the step it started from."""

    def __init__(self, parent: QWidget, session: Session, canvas: Canvas, title: str) -> None:
        super().__init__(parent)
        self._session, self._canvas, self._title = session, canvas, title
        self._video_writer: VideoWriter | None = None
        self._stack = ExitStack()
        self._return_to: Moment | None = None
        self._cancelled = False
        frame, unit = self._session.frame, self._session.world.step_name
        self.first = spin("First step", frame.first, frame.last - 1, frame.first)
        self.last = spin("Last step", frame.first + 1, frame.last, frame.last)
        usual = -(-(frame.last - frame.first) // DEFAULT_FRAMES)
        self.every = spin("Steps between frames", 1, frame.last, usual)
        self.part = QComboBox()
        self.part.addItems(["The whole world", "The part in view"])
        self._length, self._bar = (
            label("", "muted"),
            progress_bar("Progress of the video"),
        )
        self._go = button("Record…", self._choose)
        self._go.setDefault(True)

        self._form = QFormLayout()
        self._form.addRow(f"&From {unit}", self.first)
        self._form.addRow(f"&To {unit}", self.last)
        self._form.addRow(f"{unit.capitalize()}s per f&rame", self.every)
        self._form.addRow("&Show", self.part)
        buttons = row(self._length, STRETCH, button("Cancel", self.reject), self._go)
        self.setLayout(column(self._form, self._bar, buttons, margin=14, spacing=10))
        self.setWindowTitle("Export a Video")
        self.setMinimumWidth(400)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._bar.hide()
        for field in (self.first, self.last, self.every):
            field.valueChanged.connect(self._show_length)
        self._show_length()

    def record(self, path: Path) -> None:
        steps = self._steps()
        try:
            frame_spacing(path, steps[-1] - steps[0], self.every.value())
            self._video_writer = self._stack.enter_context(writing_video(path))
        except SandboxError as error:
            self._session.error_reported.emit(str(error))
            return
        self._path, self._remaining = path, iter(steps)
        self._area = self._canvas.visible if self.part.currentIndex() else None
        for widget in (self.first, self.last, self.every, self.part, self._go):
            widget.setEnabled(False)
        self._bar.setRange(0, len(steps))
        self._bar.setValue(0)
        self._bar.show()
        self._next()

    def reject(self) -> None:
        self._cancelled = True
        if self._video_writer is None:
            super().reject()

    def _steps(self) -> list[int]:
        last = self.last.value()
        return [*range(self.first.value(), last, self.every.value()), last]

    def _show_length(self) -> None:
        span = self.last.value() - self.first.value()
        frames = -(-span // self.every.value()) + 1
        self._go.setEnabled(span > 0)
        self._length.setText(f"{frames:,} frames, {frames / RATE:,.1f} s" if span > 0 else "")

    def _choose(self) -> None:
        if not numbers_are_valid(self):
            return
        stem = f"{self._title} {self._session.frame.seed}"
        if path := choose_save(self, "Export a Video", stem, VIDEO_KINDS):
            self.record(path)

    def _next(self) -> None:
        step = next(self._remaining, None)
        if step is None:
            self._end()
            return

        def go(timeline: Timeline) -> None:
            self._return_to = self._return_to or timeline.moment
            self._check_cancelled()
            timeline.seek(step, self._check_cancelled)

        self._session.ask(go, lambda _: self._session.refresh(self._add_frame), self._end)

    def _check_cancelled(self, *_: int) -> None:
        if self._cancelled:
            raise Cancelled

    def _add_frame(self, _: float) -> None:
        scene, canvas = self._canvas.shown, self._canvas
        assert scene and self._video_writer
        try:
            self._video_writer.add_frame(scene, self._session.frame, self._area)
        except Exception as error:
            self._end(error)
            return
        finally:
            scene.look(canvas.visible, canvas.zoom, canvas.devicePixelRatioF())
        self._bar.setValue(self._bar.value() + 1)
        self._next()

    def _end(self, error: Exception | None = None) -> None:
        session, return_to = self._session, self._return_to
        try:
            with self._stack:
                if error:
                    raise error
            session.show_status(f"Exported {self._path.name}")
        except Cancelled:
            pass
        except SandboxError as problem:
            session.error_reported.emit(str(problem))
        except Exception as fault:
            session.fault_raised.emit(fault)
        self._video_writer = None
        if return_to:
            session.travel(lambda timeline, progress: timeline.go(return_to, progress))
        self.accept()
