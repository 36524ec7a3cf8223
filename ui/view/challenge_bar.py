"""A line above the world that shows how its challenge stands."""

from PySide6.QtWidgets import QFrame, QLabel, QProgressBar

from sandbox.engine.challenge import MAX_GOALS
from sandbox.engine.standing import Standing
from sandbox.util.text import counted

from ..common import theme
from ..common.widgets import STRETCH, label, row, set_role, show_text, tip
from ..session.frame import Frame
from ..session.session import Session

ICON, BAR_WIDTH = 16, 90
AGAIN = "Undo, or go back in time, to try again"


class ChallengeBar(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.title, self.held, self.left = label(role="heading"), label(), label(role="muted")
        self._signs = [QLabel() for _ in range(MAX_GOALS)]
        self.goals = [label() for _ in range(MAX_GOALS)]
        self._progress = QProgressBar(textVisible=False)
        self._progress.setMaximumWidth(BAR_WIDTH)
        for text in (*self.goals, self.held, self.left):
            text.setMinimumWidth(1)  # a long goal must not widen the window
        goals = (row(*each, spacing=3) for each in zip(self._signs, self.goals, strict=True))
        parts = self.title, *goals, self._progress, self.held, STRETCH, self.left
        self.setLayout(row(*parts, margin=6, spacing=10))
        self.setAccessibleName("Challenge")
        self.hide()
        session.frame_changed.connect(self._show)

    def _show(self, frame: Frame) -> None:
        self.setVisible(frame.challenge is not None)
        if standing := frame.challenge:
            self._show_goals(standing)
            self.title.setText(f"Challenge {standing.outcome}".strip())
            self.setToolTip(standing.verdict and tip(standing.verdict))
            set_role(self, {"": "card", "won": "hint", "lost": "trouble"}[standing.outcome])
            unit, is_open = self._session.world.step_name, not standing.outcome
            self._progress.setVisible(is_open and standing.hold > 0)
            self._progress.setValue(100 * standing.held // max(standing.hold, 1))
            held = f"{standing.held:,} of {counted(standing.hold, unit)}"
            show_text(self.held, held if is_open and standing.hold else "")
            limits = (standing.acts_left, "act"), (standing.steps_left, unit)
            left = " and ".join(counted(count, what) for count, what in limits if count is not None)
            notes = {"": left and f"{left} left", "won": "The world is yours now", "lost": AGAIN}
            show_text(self.left, notes[standing.outcome])

    def _show_goals(self, standing: Standing) -> None:
        colours = theme.current()
        met, unmet = ("check-circle", colours.good), ("circle-outline", colours.muted)
        for at, (sign, text) in enumerate(zip(self._signs, self.goals, strict=True)):
            sign.setVisible(at < len(standing.goals))
            show_text(text, str(standing.goals[at]) if at < len(standing.goals) else "")
        for sign, goal in zip(self._signs, standing.goals, strict=False):
            sign.setPixmap(theme.icon(*(met if goal.is_met else unmet)).pixmap(ICON))
