"""Two lines above the world that show how its challenge stands."""

from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy

from sandbox.engine.challenge import MAX_GOALS
from sandbox.engine.standing import Standing
from sandbox.util.text import counted

from ..common import theme
from ..common.widgets import column, label, progress_bar, row, set_role, show_text
from ..session.frame import Frame
from ..session.session import Session

ICON, BAR_WIDTH = 16, 90
AGAIN = "Undo, or go back in time, to try again"


class ChallengeBar(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.title, self.verdict = label(role="heading"), label(wrap=True)
        self.held, self.left = label(wrap=True), label(role="muted", wrap=True)
        self._signs = [QLabel() for _ in range(MAX_GOALS)]
        self.goals = [label(wrap=True) for _ in range(MAX_GOALS)]
        self._progress = progress_bar("Progress towards the goal")
        self._progress.setFixedWidth(BAR_WIDTH)
        goals = (part for each in zip(self._signs, self.goals, strict=True) for part in each)
        first = row(self.title, self.verdict, *goals)
        second = row(self._progress, self.held, self.left)
        for text in (self.verdict, *self.goals, self.held, self.left):
            text.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.setLayout(column(first, second, margin=6, spacing=2))
        self.setAccessibleName("Challenge")
        self.hide()
        session.frame_changed.connect(self._show)

    def _show(self, frame: Frame) -> None:
        self.setVisible(frame.challenge is not None)
        if standing := frame.challenge:
            self._show_goals(standing)
            self.title.setText(title := f"Challenge {standing.outcome}".strip())
            show_text(self.verdict, standing.verdict.removeprefix(title).strip())
            set_role(self, {"": "card", "won": "hint", "lost": "trouble"}[standing.outcome])
            unit, is_open = self._session.world.step_name, not standing.outcome
            self._progress.setVisible(is_open and standing.hold > 0)
            self._progress.setValue(100 * standing.held // max(standing.hold, 1))
            held = _held(standing, unit)
            show_text(self.held, held if is_open and standing.hold else "")
            left = _left(standing, unit)
            notes = {"": left, "won": "The world is yours now", "lost": AGAIN}
            show_text(self.left, notes[standing.outcome])

    def _show_goals(self, standing: Standing) -> None:
        colours = theme.current()
        met, unmet = ("check-circle", colours.good), ("circle-outline", colours.muted)
        for at, (sign, text) in enumerate(zip(self._signs, self.goals, strict=True)):
            is_shown = at < len(standing.goals) and not standing.outcome
            sign.setVisible(is_shown)
            show_text(text, str(standing.goals[at]) if is_shown else "")
        for sign, goal in zip(self._signs, standing.goals, strict=False):
            sign.setPixmap(theme.icon(*(met if goal.is_met else unmet)).pixmap(ICON))


def _held(standing: Standing, unit: str) -> str:
    text = f"Held for {standing.held:,} of {counted(standing.hold, unit)}"
    return text + _in_years(standing.hold, standing.year)


def _left(standing: Standing, unit: str) -> str:
    """Word the acts that are left, and the time by which goals that are unmet must be met."""
    parts = []
    if standing.acts_left is not None:
        act = "release" if standing.tools == ("release",) else "act"
        parts.append(f"{counted(standing.acts_left, act)} left")
    if standing.steps_left is not None and not all(each.is_met for each in standing.goals):
        steps = max(standing.steps_left - standing.hold, 0)
        parts.append(f"{counted(steps, unit)}{_in_years(steps, standing.year)} to meet the goals")
    return ", and ".join(parts)


def _in_years(steps: int, year: int | None) -> str:
    if not year or steps < year:
        return ""
    years = f"{steps / year:,.1f}".removesuffix(".0")
    return f" ({years} {'year' if years == '1' else 'years'})"
