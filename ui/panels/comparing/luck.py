"""The button "Is it luck?", the progress of its runs, and its answer."""

import threading
from math import nan
from typing import Annotated

from msgspec import Meta
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QWidget

from sandbox import SandboxError
from sandbox.analysis.futures.luck import Repeated
from sandbox.engine.timeline import Progress, Timeline
from sandbox.kit.metrics import Metric
from sandbox.lab.dispatch import SweepProgress
from sandbox.lab.executors import ProcessExecutor
from sandbox.lab.repeating import SEEDS, RepeatPlan, plan_repeats, run_repeats
from sandbox.util.threads import cores

from ...common.application import application
from ...common.widgets import (
    STRETCH,
    button,
    column,
    label,
    progress_bar,
    row,
    set_role,
    show_text,
    tip,
)
from ...session.background_jobs import BackgroundJobs
from ...session.session import Session
from ...session.window_state import Saved
from ..widgets import narrow
from .text_box import TextBox

MOST_KEPT = 10  # answers, each for another pair of futures


class Luck(QWidget):
    """Shows an answer only while the two futures are the ones that were repeated."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._jobs = session, BackgroundJobs(self)
        self._answers: list[Repeated] = []  # the latest last
        self._measure = ""  # that the user chose
        self._running: tuple[RepeatPlan, threading.Event] | None = None
        self._shown: object = None  # what the widgets were last filled from
        help = f"Repeat both futures from their fork on {SEEDS} new seeds"
        self.ask, self.cancel = button("", self._ask, help=help), button("Cancel", self.stop)
        self.answer, self.text = label(role="heading"), TextBox("Is it luck?")
        self.measures = narrow(QComboBox(maxVisibleItems=24))
        self.measures.setMinimumWidth(150)
        self.measures.setAccessibleName("Measure")
        self.measures.setToolTip(tip("Judge another measure, from the same runs"))
        self.measures.activated.connect(lambda _: self._choose(self.measures.currentData()))
        self._bar = progress_bar("Progress of the repeats")
        top = row(self.answer, self.measures, self._bar, self.cancel, self.ask, STRETCH)
        top.setStretch(2, 4)
        self.setLayout(column(top, self.text, spacing=2))
        session.leaving.connect(self._forget)
        application().aboutToQuit.connect(self.stop)

    @property
    def is_running(self) -> bool:
        return self._running is not None

    def saved(self) -> list[Saved]:
        def keep(answers: list[Repeated]) -> None:
            self._answers = answers

        kept = Annotated[list[Repeated], Meta(max_length=MOST_KEPT)]
        return [
            Saved("luck", kept, lambda: self._answers or None, keep, is_work=True),
            Saved("luck_measure", str, lambda: self._measure or None, self._choose),
        ]

    def stop(self) -> None:
        if self._running:
            self._running[1].set()
            self._running = None
            self.update_answer()

    def answer_for(self, keys: tuple[str, str]) -> Repeated | None:
        faced = (each.facing(keys) for each in reversed(self._answers))
        return next(filter(None, faced), None)

    def update_answer(self) -> None:
        """Show what belongs to the session's frame."""
        frame = self._session.frame
        if not (pair := frame.pair):
            return
        if self._running and set(self._running[0].keys) != set(pair.keys):
            self._session.show_status("A future has changed, so its repeats were stopped.")
            self.stop()
        has_parted, name = frame.step > (pair.forked or 0), self._session.world.step_name
        found = None if self._running else self.answer_for(pair.keys)
        self.ask.setEnabled(has_parted)
        self.ask.setHidden(self.is_running or bool(found and found.step == frame.step))
        self.ask.setText(f"Ask for This {name.capitalize()}" if found else "Is it luck?")
        set_role(self.ask, "" if found else "main")
        is_there = bool(found and frame.other and frame.step == frame.other.step == found.step)
        if (state := (found, self._measure, self.is_running, has_parted, is_there)) == self._shown:
            return
        self._shown = state
        for part in (self._bar, self.cancel):
            part.setVisible(self.is_running)
        self.measures.setVisible(found is not None)
        show_text(self.answer, "Is it luck?" * self.is_running)
        if found:
            self._show(found, is_there)
        elif not self.is_running:
            self.text.tell(
                faint=f"One run proves nothing. This repeats both futures from their fork up to "
                f"this {name}, on {SEEDS} new seeds. The nearer the fork, the quicker."
                if has_parted
                else "Play on, until the two futures have parted."
            )

    def _show(self, found: Repeated, is_there: bool) -> None:
        """If both worlds are at the answer's step, it is set against their own difference."""
        session, frame = self._session, self._session.frame
        known = {metric.name: metric for metric in frame.described}
        metrics = [known.get(name) or Metric(name, name, "") for name in found.values]
        metrics.sort(key=lambda metric: metric.title.casefold())
        titles = {metric.name: metric.title for metric in metrics}
        measure = next(each for each in (self._measure, found.picked, *titles) if each in titles)
        self.measures.clear()
        for at, metric in enumerate(metrics):
            self.measures.addItem(metric.title, metric.name)
            self.measures.setItemData(at, tip(metric.help), Qt.ItemDataRole.ToolTipRole)
        self.measures.setCurrentIndex(list(titles).index(measure))
        own_gap = nan
        if is_there and frame.other:
            own_gap = frame.metrics.get(measure, nan) - frame.other.metrics.get(measure, nan)
        verdict = found.verdict(measure, titles[measure], session.world.step_name, own_gap)
        show_text(self.answer, verdict.answer)
        self.text.tell(verdict.sentence, faint=verdict.caution)

    def _choose(self, measure: str) -> None:
        self._measure = measure
        self.update_answer()

    def _forget(self) -> None:
        self.stop()
        self._answers, self._measure = [], ""

    def _ask(self) -> None:
        beside = self._session.beside

        def plan(timeline: Timeline, progress: Progress) -> RepeatPlan | None:
            other = beside.cursor(timeline)
            return plan_repeats(timeline, other, SEEDS, progress) if other else None

        self._session.travel(plan, self._start)

    def _start(self, plan: RepeatPlan | None) -> None:
        if plan is None or self._running or not self._session.beside.is_on:
            return
        self._running = running = plan, threading.Event()
        name = self._session.world.step_name
        doing = f"Repeating both futures up to {name} {plan.step:,}"
        meanwhile = f"You can go on looking. For a quicker answer, ask at a {name} nearer the fork."

        def show(progress: SweepProgress) -> None:
            if running is self._running:
                self._bar.setRange(0, progress.total)
                self._bar.setValue(progress.done)
                self.text.tell(f"{doing}: {progress}.", faint=meanwhile)

        def run() -> Repeated | None:
            return run_repeats(
                plan,
                lambda: ProcessExecutor(max(1, cores() - 1)),
                lambda progress: self._jobs.deliver(show, progress),
                running[1],
            )

        def ended(found: Repeated | None) -> None:
            if found and running is self._running:
                others = [each for each in self._answers if not each.facing(found.keys)]
                self._answers = [*others, found][-MOST_KEPT:]
                self.stop()

        def failed(error: Exception) -> None:
            if running is self._running:
                self.stop()
                no_process = SandboxError(f"The repeats could not be started: {error}")
                self._session.report(no_process if isinstance(error, OSError) else error)

        self._bar.setRange(0, 0)
        self.text.tell(f"{doing}…")
        self._jobs.run(run, ended, failed)
        self.update_answer()
