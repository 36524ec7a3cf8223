"""Controls that run arenas in the background, one bout at a time."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QWidget

from sandbox.analysis.contests.arena import (
    DEFAULT_SEEDS,
    DEFAULT_STEPS,
    MAX_SEEDS,
    MAX_STEPS,
    Arena,
    Bout,
    Share,
)
from sandbox.analysis.statistics import CONFIDENCE
from sandbox.engine.origin import AnyOrigin
from sandbox.storage.genomefile import GenomeFile
from sandbox.storage.sources import origin_here

from ...common.number_box import numbers_are_valid
from ...common.widgets import button, label, progress_bar, row, spin
from ...session.background_jobs import Cancelled
from ..widgets import DATA, Bar, ToolWindow, bar_column, line, table

EVEN = 0.5
NAME, BAR, SHARE, WINS, TIES = range(5)

Sides = Sequence[GenomeFile]


class ArenaRunner(QWidget):
    """Runs seed 1 of every contest, then seed 2, and so on, so that all results improve evenly."""

    changed = Signal()  # `bouts` or `running` has changed

    def __init__(self, panel: ToolWindow) -> None:
        super().__init__()
        self._panel, self._session = panel, panel.session
        self._draw: Callable[[int], Sequence[Sides]] = lambda seed: ()
        self._run: object | None = None  # stands for the run that is under way
        self._done, self._bout_progress = 0, 0.0
        self.bouts: list[list[Bout]] = []  # for each contest
        self.seeds = spin("Seeds", 1, MAX_SEEDS, DEFAULT_SEEDS)
        self.steps = spin("Steps", 1, MAX_STEPS, DEFAULT_STEPS)
        self.go = button("Run", self._run_or_cancel)
        self.go.setDefault(True)
        self.go.setMinimumWidth(80)
        self._unit, self._bar = (
            label(),
            progress_bar("Progress of the bouts", maximum=1000),
        )
        self.setLayout(
            row(self.seeds, label("seeds of"), self.steps, self._unit, self._bar, self.go)
        )
        self._progress_timer = QTimer(self, interval=100)
        self._progress_timer.timeout.connect(self._show_progress)

    @property
    def running(self) -> bool:
        return self._run is not None

    def set(self, contests: Sequence[Sides]) -> None:
        self.set_draw(lambda seed: contests)

    def set_draw(self, draw: Callable[[int], Sequence[Sides]]) -> None:
        """Set the contests by a function that gives them for a seed, equally many for each."""
        self._draw, self.bouts = draw, [[] for _ in draw(1)]
        self._unit.setText(f"{self._session.world.step_name}s")
        self.go.setEnabled(bool(self.bouts))
        self._set_run(None)

    def hideEvent(self, event: QHideEvent) -> None:
        if self.running and not event.spontaneous():
            self._set_run(None)

    def _run_or_cancel(self) -> None:
        if self.running:
            self._set_run(None)
            return
        if not numbers_are_valid(self):
            return
        self._panel.show_problem("")
        self.bouts = [[] for _ in self.bouts]
        self._set_run(run := object())
        self._session.ask(origin_here, lambda origin: self._next(run, origin))

    def _set_run(self, run: object | None) -> None:
        self._run, self._done, self._bout_progress = run, 0, 0.0
        self.go.setText("Cancel" if self.running else "Run")
        for setting in (self.seeds, self.steps):
            setting.setEnabled(not self.running)
        self._bar.reset()
        if self.running:
            self._progress_timer.start()
        else:
            self._progress_timer.stop()
        self.changed.emit()

    def _next(self, run: object, origin: AnyOrigin) -> None:
        if run is not self._run:
            return
        seeds_done, contest = divmod(self._done, len(self.bouts))
        if seeds_done == self.seeds.value():
            self._set_run(None)
            return

        def progress(done: int, total: int) -> None:
            if run is not self._run:
                raise Cancelled
            self._bout_progress = done / total

        def finished(bout: Bout) -> None:
            if run is self._run:
                self.bouts[contest].append(bout)
                self._done, self._bout_progress = self._done + 1, 0.0
                self.changed.emit()
                self._next(run, origin)

        def failed(error: Exception) -> None:
            if run is self._run:
                self._set_run(None)
                self._panel.show_problem(error)

        seed, steps = seeds_done + 1, self.steps.value()
        sides = self._draw(seed)[contest]
        self._session.background(
            lambda: Arena.at(origin, sides, steps).bout(seed, progress), finished, failed
        )

    def _show_progress(self) -> None:
        total = len(self.bouts) * self.seeds.value()
        self._bar.setValue(round(1000 * (self._done + self._bout_progress) / total))


def share_table(entrant: str, mean: str) -> QTreeWidget:
    """Make a table for `share_row`, with these headings over its first two columns."""
    rows = table("Results", entrant, mean, f"{CONFIDENCE:.0%} interval", "Won", "Tied")
    rows.setSelectionMode(rows.SelectionMode.NoSelection)
    bar_column(rows, BAR, 170)
    return rows


def share_row(name: str, share: Share | None, colour: str, even: float = EVEN) -> QTreeWidgetItem:
    """Make the row of one side's results. It has only the name while there is no `share`."""
    if share is None:
        return line(name, "", "", "", "")
    item = line(name, "", str(share), f"{share.wins:,}", f"{share.ties:,}", right=(WINS, TIES))
    item.setData(BAR, DATA, share_bar(share, colour, even))
    return item


def share_bar(share: Share, colour: str, even: float = EVEN) -> Bar:
    return Bar(0, share.mean, colour, (share.low, share.high), even)
