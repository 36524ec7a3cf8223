"""Take the open run through its lesson: which step is open, and what its button does."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from sandbox import SandboxError
from sandbox.analysis.events.pause_rules import OnEvent, OnMetric, PauseRule, PauseRules
from sandbox.engine.lesson import Handout, Lesson, LessonStep, Wait
from sandbox.engine.origin import checked_edit
from sandbox.engine.timeline import Progress, StepResult, Timeline
from sandbox.kit.edits import Edit, SetParams
from sandbox.kit.params import Value, find
from sandbox.kit.report import Event
from sandbox.lessons.locks import check_unlocked, last_step
from sandbox.lessons.review import own_parameters
from sandbox.lessons.runs import begin_run, first_run
from sandbox.lessons.tasks import start_of, tasks_until
from sandbox.lessons.variants import variant_origin
from sandbox.lessons.work import RunReview, Work
from sandbox.storage.sources import configured, fresh_seed

from ..session.frame import Frame
from ..session.session import Session
from ..session.window_state import Saved
from .answering import Answering
from .open_runs import OpenRuns

STEP_KEY = "lesson_step"


class LessonPlayer(QObject):
    """Keeps the open step, and carries out tasks. Steps count from 1."""

    step_opened = Signal()
    changed = Signal()  # `work`, `open_run` or the other runs have changed

    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self._session = session
        self.number = 1
        self._runs = OpenRuns(session)
        self.answering = Answering(self, session, self._runs)
        self.answering.changed.connect(self.changed)
        self._chosen: dict[str, Value] = {}  # with the open step's controls
        self._waits = PauseRules()
        self._watched: int | None = None  # the step whose wait pauses the run
        self._awaited: Event | None = None
        session.check_edits = self._check_unlocked
        session.listen(self._listen)
        session.leaving.connect(self._leave)
        session.start_changed.connect(self._take_up_run)
        session.frame_changed.connect(self._check_run)
        session.announced.connect(self._check_event)

    @property
    def work(self) -> Work:
        return self._session.document.lesson_work

    @property
    def handout(self) -> Handout | None:
        return self._runs.handout

    @property
    def open_run(self) -> RunReview:
        return self._runs.open_run

    @property
    def future(self) -> int | None:
        """The number of the future that is open."""
        return self._runs.future

    @property
    def lesson(self) -> Lesson:
        return self._runs.lesson

    @property
    def steps(self) -> tuple[LessonStep, ...]:
        return self.handout.lesson.steps if self.handout else ()

    @property
    def step(self) -> LessonStep:
        return self.steps[self.number - 1]

    @property
    def variant(self) -> str:
        """The name of the variant that is running."""
        return self._runs.variant

    @property
    def goal(self) -> int | None:
        """Where the open step stops the run, if no event does."""
        return self._goal(self.step)

    @property
    def under_way(self) -> bool:
        """Whether the run is that of the open step, and needs only to be played on."""
        is_over = self._is_over(self.step, self._session.frame)
        return self._runs.is_waiting(self.number) and not is_over

    @property
    def is_spoilt(self) -> bool:
        """Whether the open step's run was changed by hand, so that its button starts it again."""
        return bool(self.open_run.by_hand) and self.variant == self._runs.own_variant(self.number)

    @property
    def has_acted(self) -> bool:
        """Whether the open step only makes edits, and the open run has had them."""
        step, number = self.step, self.number
        only_edits = step.edits and not step.waits and step.restart is None
        return bool(only_edits) and self._runs.is_made(number) and not self.is_spoilt

    @property
    def takes_new_seed(self) -> bool:
        """Whether the open step's run is made again with a new seed, and not just replayed.

        It is replayed if the lesson gives everyone one seed, or if the step goes on from another.
        """
        assert self.handout
        begins_run = list(tasks_until(self.lesson, self.number)) == [self.number]
        return begins_run and self.handout.seed is None

    def is_done(self, number: int) -> bool:
        return self._runs.work.has_done(self.lesson, number, self.open_run)

    def lacks(self, number: int) -> str:
        return self._runs.work.lacks(self.lesson, number, self.open_run)

    def missing(self) -> list[str]:
        return self._runs.work.missing(self.lesson, self.open_run)

    def saved(self) -> list[Saved]:
        return [Saved(STEP_KEY, int, lambda: self.handout and self.number, self._set_number)]

    def begin(self) -> None:
        """Take up the lesson of a world that has opened, before its window state is restored."""
        self._runs.started = set(self.work.done)
        self._take_up_run()

    def go_to(self, number: int) -> None:
        """Open a step, with the run that it is about. Leaving a step that rewinds undoes that."""
        frame = self._session.frame
        if self.step.rewind_to is not None and number != self.number and frame.step < frame.last:
            self._session.seek(frame.last)
        self.show_step(number)
        self._show_own_run()

    def show_step(self, number: int) -> None:
        """Open a step. An unfinished step goes on waiting while the pupil looks at another."""
        self.number, self._chosen, session = number, {}, self._session
        left = self._watched
        unfinished = left and not self._is_credited(left) and self._runs.is_waiting(left)
        if not unfinished or (self.under_way and not session.playing):
            self._watch_open_step()
        self.step_opened.emit()
        self._check_run(session.frame)

    def set_pupil(self, name: str) -> None:
        self.answering.set_pupil(name)

    def answer(self, text: str) -> None:
        self.answering.answer(self.number, text)

    def lock_predictions(self) -> None:
        """Lock the predictions up to the open step, because their outcome is about to be seen."""
        self.answering.lock_predictions(self.number)

    def set_parameter(self, name: str, typed: object) -> None:
        with self._session.reporting_errors():
            parameter = find(self._session.world.params, name)
            values = {name: parameter.read(typed)}
            chosen = self._chosen = self._chosen | values
            if parameter.restart:
                self._restart(self.variant, lambda _: chosen)
            else:
                self._session.edit(SetParams(values))

    def press(self) -> None:
        """Do what the open step's button says."""
        self._press(may_reseed=True)

    def _press(self, may_reseed: bool) -> None:
        session, step = self._session, self.step
        if step.rewind_to is not None:
            self._rewind(step.rewind_to)
            return
        if step.waits and self._watched != self.number:
            self._watch_open_step()
        runs, chosen = self._runs, self._chosen
        own = runs.own_variant(self.number)
        other = runs.best_other(own) if runs.latest_variant(self.number) == own else None
        is_astray = self.variant != own or self.is_spoilt
        if self.under_way:
            self.lock_predictions()
            (session.pause if session.playing else session.play)()
        elif is_astray and other and not (other.by_hand or chosen):
            # From a spoilt run, the pupil wants the good one back, and no new one.
            resume = partial(self._resume, may_reseed=not self.is_spoilt)
            session.futures.switch(other.future, then=lambda _: self._once_reviewed(resume))
        elif runs.is_waiting(self.number) and not (chosen and step.restart):
            self._go_again(new_seed=may_reseed and self.takes_new_seed)
        elif is_astray or step.restart is not None:
            self._restart(own, lambda _: chosen, then=self._edit_and_play)
        elif not self.has_acted:
            self._edit_and_play()

    def restart(self, changes: Mapping[str, object], *, new_seed: bool) -> None:
        """Start the open run again, with the parameters that were set by hand and with these."""
        changes = dict(changes)
        self._restart(self.variant, lambda timeline: own_parameters(timeline) | changes, new_seed)

    def _rewind(self, time: int) -> None:
        session = self._session
        undone = (at for at in tasks_until(self.lesson, self.number) if not self.is_done(at))
        if first := next(undone, None):
            session.show_status(f"There is nothing to rewind until you have done step {first}.")
        else:
            session.seek(min(max(time, session.frame.first), session.frame.last))

    def _go_again(self, new_seed: bool) -> None:
        """Make the open step's run again with a new seed, or else rewind it and play it."""
        if new_seed:
            self._restart(self.variant, own_parameters, new_seed=True, then=self._edit_and_play)
        else:
            self._session.seek(self._first_step(), lambda _: self._session.play())

    def _take_up_run(self) -> None:
        self._runs.take_up()
        handout = self.handout
        self._session.runner.limit = last_step(handout.lesson, handout.variant) if handout else None
        if self.handout and self._watched:
            self._watch_open_step()

    def _show_own_run(self) -> None:
        def check_again(_: None) -> None:
            if self.number != number:  # the pupil has opened another step meanwhile
                self._once_reviewed(self._show_own_run)

        number = self.number
        variant = self._runs.latest_variant(number)
        if variant != self.variant and (run := self._runs.best_other(variant)):
            self._session.futures.switch(run.future, then=check_again)

    def _once_reviewed(self, then: Callable[[], object]) -> None:
        self._session.refresh(lambda _: then())

    def _resume(self, may_reseed: bool) -> None:
        """Press the button again, now that the run is that of the open step."""
        if self.variant == self._runs.own_variant(self.number) and not self.is_spoilt:
            self._press(may_reseed)

    def _watch_open_step(self) -> None:
        """Have the run pause where the open step stops it."""
        self._watched, self._awaited, step = self.number, None, self.step
        self._session.pause_at = step.run_to
        self._waits.set = (_pause_rule(step.wait_for),) if step.wait_for else ()
        self._session.ask(self._waits.prime)

    def _goal(self, step: LessonStep) -> int | None:
        stop_at = self._session.origin.briefing.stop_at
        return step.run_to or (stop_at if step.wait_for else None)

    def _is_over(self, step: LessonStep, frame: Frame) -> bool:
        goal = self._goal(step)
        return bool(frame.ending or (goal and frame.step >= goal))

    def _first_step(self) -> int:
        """The time to rewind to, to watch the open step again."""
        frame, first = self._session.frame, 0
        for step in self.steps[: self.number - 1]:
            first = step.run_to or (0 if step.restart else first)
        return max(frame.first, first if first < frame.step else 0)

    def _is_credited(self, number: int) -> bool:
        return number in self.work.done and number not in self.open_run.undone

    def _restart(
        self,
        variant: str,
        params_of: Callable[[Timeline], Mapping[str, object]],
        new_seed: bool = False,
        then: Callable[[], object] = lambda: None,
    ) -> None:
        """Begin a run of a variant, as a new future."""
        session = self._session
        seed = fresh_seed() if new_seed else session.frame.seed
        is_other = variant != self.variant and not new_seed
        tasks = tasks_until(self.lesson, self.number)
        started = {at for at in tasks if self._runs.own_variant(at) == variant}

        def begin(timeline: Timeline, progress: Progress) -> None:
            # Another variant takes the seed of the run that it is drawn against.
            first = first_run(timeline.futures) if is_other else None
            start, own = (
                variant_origin(timeline.origin, variant),
                first.origin.seed if first else seed,
            )
            begin_run(timeline, configured(start, own, params_of(timeline)), progress)

        def begun(_: None) -> None:
            self._runs.started |= started
            self._watch_open_step()
            self._once_reviewed(then)

        session.travel(begin, begun)

    def _edit_and_play(self) -> None:
        session, step, number = self._session, self.step, self.number
        if skipped := self._runs.skipped_before(number):
            self.go_to(skipped)
            session.show_status(f"Step {skipped} comes before step {number}, so do it first.")
            return

        self.lock_predictions()

        def play(_: object = None) -> None:
            if step.waits:
                session.play()
                self._check_done(session.frame)
            else:
                self._credit(number)

        def edit(_: object = None) -> None:
            session.edit(*edits, then=lambda _: session.refresh(play), checked=False)

        try:
            edits = [checked_edit(session.world, table) for table in step.edits]
        except SandboxError as error:  # a save's lesson can be edited by hand
            session.error_reported.emit(str(error))
            return
        start = start_of(self.lesson, number)
        if not edits:
            play()
        elif start is None:
            edit()
        else:  # every pupil's run has them at the same step, however far it was played or rewound
            session.seek(min(start, session.frame.last), edit)

    def _check_unlocked(self, edits: Sequence[Edit]) -> None:
        if handout := self._session.origin.briefing.handout:
            check_unlocked(self._session.world, handout.lesson, edits)

    def _listen(self, timeline: Timeline, step_result: StepResult) -> Event | None:
        event = self._waits.listen(timeline, step_result)
        self._awaited = event or self._awaited
        return event

    def _check_event(self, event: Event) -> None:
        number = self._watched
        if number and event is self._awaited and self._waits.set and self._runs.is_waiting(number):
            self._waits.set = ()
            self._credit(number)

    def _check_run(self, frame: Frame) -> None:
        """Review the run again if its edits have changed, and credit the steps that are done."""

        def reviewed() -> None:
            self.changed.emit()
            self._check_done(self._session.frame)

        if not self._runs.review_if_changed(frame.revision, reviewed):
            self._check_done(frame)

    def _check_done(self, frame: Frame) -> None:
        for number, step in enumerate(self.steps, 1):
            if not self._is_credited(number) and self._runs.is_waiting(number):
                wait = step.wait_for if number == self._watched else None
                if self._is_over(step, frame) or (wait and _holds(wait, frame)):
                    self._credit(number)
        if self.handout:
            self.answering.follow_run()

    def _credit(self, number: int) -> None:
        """Record that a step is done."""
        if number == self._watched and number != self.number:
            self._watch_open_step()
        self._runs.open_run = self.open_run._replace(undone=self.open_run.undone - {number})
        self._session.document.lesson_work = replace(self.work, done=self.work.done | {number})
        self.answering.follow_run()
        self.changed.emit()

    def _set_number(self, number: int) -> None:
        if not 1 <= number <= len(self.steps):
            raise SandboxError(f"the lesson has no step {number}")
        self.number = number

    def _leave(self) -> None:
        self.number = 1
        self._runs.forget()
        self.answering.forget()
        self._session.runner.limit = None
        self._waits.set, self._watched, self._session.pause_at = (), None, None


def _pause_rule(wait: Wait) -> PauseRule:
    if wait.metric is None:
        return OnEvent(wait.event or "")
    rising = wait.above is not None
    return OnMetric(wait.metric, (wait.above if rising else wait.below) or 0, rising)


def _holds(wait: Wait, frame: Frame) -> bool:
    value = frame.metrics.get(wait.metric or "")
    return value is not None and wait.holds(value)
