"""A dialog that shows how a picture or an elevation file will be read, with ways to adjust it."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
import shiboken6
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QSlider, QWidget

from sandbox.errors import SandboxError, blaming
from sandbox.util import pictures

from ..common import theme
from ..common.widgets import column, label, row, set_role, spin, tip
from ..session.session import Session
from .painting import draw_box

PANE = QSize(420, 330)

T = TypeVar("T")


class Controls(NamedTuple):
    level: int
    invert: bool = False
    blue: bool = False


class Outcome(NamedTuple, Generic[T]):
    picture: QImage
    summary: str
    result: T


class Preview(ABC, Generic[T]):
    """A file as one world reads it. It is made, and asked for outcomes, in the background."""

    title: str
    accept: str  # the text of the button
    result_title: str
    level_title: str
    level_help: str
    invert_help: str
    unit = ""
    can_invert = True
    has_blue = False

    path: Path
    original: QImage
    levels: range
    first: Controls
    advice: str

    @abstractmethod
    def outcome(self, controls: Controls) -> Outcome[T]:
        """Read the file with these settings. Raise SandboxError if nothing usable results."""

    @abstractmethod
    def usual_level(self, controls: Controls) -> int:
        """The level to begin from once a box has been ticked."""


def show_preview(
    parent: QWidget,
    session: Session,
    path: Path,
    make: Callable[[], Preview[T]],
    then: Callable[[T], object],
) -> None:
    """Read the file and show its preview. `then` is given the result, if the user accepts it."""

    def read() -> Preview[T]:
        with blaming(path):
            return make()

    session.background(read, lambda preview: PreviewDialog(parent, session, preview, then).open())


def preview_file(
    parent: QWidget, session: Session, world: str, path: Path, then: Callable[[Path], object]
) -> None:
    """Ask how a world should read a file. `then` is given its path with those choices."""
    module = import_module(f"..worlds.{world}.file_preview", __package__)
    show_preview(parent, session, path, partial(module.PREVIEW, path), then)


class PreviewDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        session: Session,
        preview: Preview[Any],
        then: Callable[[Any], object],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(preview.title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._preview, self._is_busy = session, preview, False
        self.outcome: Outcome[Any] | None = None  # for the controls as they are now

        low, high = preview.levels[0], preview.levels[-1]
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(low, high)
        self.slider.setAccessibleName(preview.level_title)
        self.slider.setToolTip(tip(preview.level_help))
        self.slider.setValue(preview.first.level)
        self.level = spin(preview.level_title, low, high, preview.first.level)
        self.invert, self.blue = QCheckBox("&Invert"), QCheckBox("&Blue is sea")
        self.invert.setToolTip(tip(preview.invert_help))
        self.invert.setChecked(preview.first.invert)
        self.blue.setChecked(preview.first.blue)
        self.summary, self._result = label(wrap=True), _Pane(QImage())
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.go = buttons.addButton(preview.accept, QDialogButtonBox.ButtonRole.AcceptRole)
        self.go.setDefault(True)

        name = label(preview.path.name, "heading")
        name.setMaximumWidth(PANE.width())
        before = column(name, _Pane(preview.original))
        after = column(label(preview.result_title, "heading"), self._result)
        level = (label(preview.level_title), self.slider, self.level, label(preview.unit))
        layout = column(
            row(before, after, spacing=14),
            label(preview.advice, "muted", wrap=True),
            row(*level, self.invert, self.blue, spacing=10),
            row(self.summary, buttons, spacing=14, stretch=0),
            margin=14,
            spacing=12,
        )
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.invert.setVisible(preview.can_invert)
        self.blue.setVisible(preview.has_blue)

        self.slider.valueChanged.connect(self.level.setValue)
        self.slider.valueChanged.connect(self._refresh)
        self.level.valueChanged.connect(self.slider.setValue)
        for box in (self.invert, self.blue):
            box.toggled.connect(self._on_ticked)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.accepted.connect(lambda: self.outcome and then(self.outcome.result))
        self.slider.setFocus()
        self._refresh()

    @property
    def controls(self) -> Controls:
        return Controls(self.slider.value(), self.invert.isChecked(), self.blue.isChecked())

    def accept(self) -> None:
        """Close the dialog, but only once the outcome of the present settings is shown."""
        if self.outcome:
            super().accept()

    def _on_ticked(self) -> None:
        self.slider.setValue(self._preview.usual_level(self.controls))
        self._refresh()

    def _refresh(self) -> None:
        """Work out one outcome at a time, so that a drag of the slider leaves no queue."""
        controls, self.outcome = self.controls, None
        self.invert.setEnabled(not controls.blue)
        if not self._is_busy:
            self._is_busy, show = True, partial(self._show, controls)
            self._session.background(partial(self._preview.outcome, controls), show, show)

    def _show(self, controls: Controls, outcome: Outcome[Any] | Exception) -> None:
        if not shiboken6.isValid(self):
            return
        self._is_busy = False
        if isinstance(outcome, Outcome):
            self.outcome, text = outcome, outcome.summary
        elif isinstance(outcome, SandboxError):
            text = f"{str(outcome)[0].upper()}{str(outcome)[1:]}."
        else:
            self.reject()
            self._session.fault_raised.emit(outcome)
            return
        self._result.show_picture(self.outcome.picture if self.outcome else QImage())
        self.summary.setText(text)
        set_role(self.summary, "" if self.outcome else "bad")
        self.go.setEnabled(self.outcome is not None)
        if controls != self.controls:
            self._refresh()


class _Pane(QWidget):
    """A picture, as large as it fits."""

    def __init__(self, picture: QImage) -> None:
        super().__init__()
        self.setMinimumSize(PANE)
        self._picture = picture

    def show_picture(self, picture: QImage) -> None:
        self._picture = picture
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            draw_box(painter, QRectF(self.rect()), 8, theme.current().stage)
            if self._picture.isNull():
                return
            ratio = self.devicePixelRatioF()
            room = (QSizeF(self.size() - QSize(16, 16)) * ratio).toSize()
            # A picture with a pixel for each cell stays sharp.
            is_tiny = max(self._picture.width(), self._picture.height()) < PANE.height() / 4
            modes = Qt.TransformationMode
            mode = modes.FastTransformation if is_tiny else modes.SmoothTransformation
            scaled = self._picture.scaled(room, Qt.AspectRatioMode.KeepAspectRatio, mode)
            place = QRectF(scaled.rect().topLeft(), QSizeF(scaled.size()) / ratio)
            place.moveCenter(QRectF(self.rect()).center())
            painter.drawImage(place, scaled)


def image_of_pixels(pixels: NDArray[np.uint8]) -> QImage:
    """A picture from rows of red, green, blue and alpha."""
    rows, columns, _ = pixels.shape
    image = QImage(pixels.tobytes(), columns, rows, 4 * columns, QImage.Format.Format_RGBA8888)
    return image.copy()


def thumbnail(path: Path) -> QImage:
    """A picture file in its own colours, no larger than a pane needs."""
    with pictures.opened(path) as file:
        picture = pictures.in_colour(pictures.loaded(file))
    picture.thumbnail((3 * PANE.width(), 3 * PANE.height()))
    return image_of_pixels(np.asarray(picture))
