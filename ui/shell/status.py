"""The status bar: buttons that open the docks, a message or a hint, and facts about the run."""

import re
from collections import deque
from collections.abc import Iterable
from time import monotonic

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSizePolicy, QStatusBar, QToolBar, QWidget

from sandbox.kit.metrics import Metric

from ..common.widgets import STRETCH, holding, label, row, show_text, tip
from ..plots.legend import format_number
from ..session.frame import Frame
from ..session.session import Session
from ..view.scene import WorldScene

RATE_SECONDS = 1.5
MESSAGE_MILLISECONDS = 8_000


class Status(QStatusBar):
    def __init__(self, session: Session, commands: list[QAction], hint: QWidget) -> None:
        super().__init__(sizeGripEnabled=False)
        self._session = session
        self._scene: WorldScene | None = None
        self._speedometer = Speedometer()
        self._facts, self._seed = label(role="muted"), label(role="muted")
        self._seed.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._seed.setToolTip("The same seed gives the same run.")
        buttons = QToolBar(iconSize=QSize(14, 14))
        buttons.setObjectName("docks")
        buttons.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        buttons.addActions(commands)
        # Qt would write a message over the buttons, so it gets a label after them.
        self._message, self._hint = label(), holding(row(hint, STRETCH))
        self._message.hide()
        middle = holding(row(self._message, self._hint))
        middle.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.messageChanged.connect(self._show_message)
        self.addPermanentWidget(buttons)
        self.addPermanentWidget(middle, 1)
        self.addPermanentWidget(self._facts)
        self.addPermanentWidget(self._seed)
        self.setContentsMargins(4, 0, 8, 0)
        session.status_posted.connect(lambda text: self.showMessage(text, MESSAGE_MILLISECONDS))
        session.frame_changed.connect(self._show)
        session.pace_changed.connect(self._on_pace_changed)

    def show_scene(self, scene: WorldScene) -> None:
        self._scene = scene
        self._facts.setToolTip("")

    def _show_message(self, text: str) -> None:
        show_text(self._message, text)
        self._hint.setVisible(not text)

    def _on_pace_changed(self) -> None:
        self._speedometer.reset()
        if self._scene:
            self._show(self._session.frame)

    def _show(self, frame: Frame) -> None:
        session, rate = self._session, self._speedometer.read(frame)
        pace = rate_text(rate, session.world.step_name) if rate else ""
        status = self._scene.status(frame) if self._scene else ""
        facts = status, pace if session.playing else "paused"
        self._facts.setText("".join(f"{fact}  ·  " for fact in facts if fact).rstrip())
        if not self._facts.toolTip():
            self._facts.setToolTip(tip(_meanings(status, session.world.metrics)))
        self._seed.setText(f"seed {frame.seed}")


def _meanings(status: str, metrics: Iterable[Metric]) -> str:
    """Say what is counted by each metric that the status names, as in "1 hunter"."""
    words = set(re.findall(r"\d (\w+)", status))
    named = (each for each in metrics if words & {each.name, each.name.removesuffix("s")})
    return "\n".join(f"{each.title}: {each.help}" for each in named)


def rate_text(rate: float, step_name: str) -> str:
    """Write a run's speed: in steps a second, or in seconds a step if it is very slow."""
    if rate < 1:
        return f"{format_number(round(1 / rate, 1 if rate > 0.1 else 0))} s per {step_name}"
    return f"{format_number(round(rate, 1 if rate < 10 else 0))} {step_name}s/s"


class Speedometer:
    """Measures a run's steps per second."""

    def __init__(self) -> None:
        self._seen: deque[tuple[float, int]] = deque()
        self._revision = -1

    def reset(self) -> None:
        self._seen.clear()

    def read(self, frame: Frame) -> float | None:
        now = monotonic()
        if frame.revision != self._revision:
            self._revision = frame.revision
            self.reset()
        self._seen.append((now, frame.step))
        while len(self._seen) > 2 and self._seen[1][0] < now - RATE_SECONDS:
            self._seen.popleft()
        then, step = self._seen[0]
        return (frame.step - step) / (now - then) if now - then > RATE_SECONDS / 3 else None
