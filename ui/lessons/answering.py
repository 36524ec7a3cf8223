"""A pupil's answers in the open lesson: giving them, checking them, and locking predictions."""

import secrets

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from sandbox import SandboxError
from sandbox.engine.lesson import LessonStep
from sandbox.engine.lesson_crosses import MysteryCross
from sandbox.lessons.answers import (
    Expected,
    expected_answers,
    mystery_seed,
    needed_step,
    place_asked_about,
    typed_numbers,
)
from sandbox.lessons.cladograms import whole_tree
from sandbox.lessons.feedback import Feedback, after_check, after_run
from sandbox.lessons.specimens import run_asked_about
from sandbox.lessons.tasks import predicted_step
from sandbox.lessons.work import Seen, Work

from ..session.session import Session
from .open_runs import OpenRuns


class Answering(QObject):
    """Changes the pupil's work, and says what the pupil may be told. Steps count from 1."""

    changed = Signal()
    refused = Signal(str)  # why an answer cannot be checked yet

    def __init__(self, parent: QObject, session: Session, runs: OpenRuns) -> None:
        super().__init__(parent)
        self._session, self._runs = session, runs
        self._expected: dict[int, Expected] = {}
        self._looked_at: object = None  # the state of the work, when `_expected` was asked for
        self._place: tuple[str, int] | None = None  # that the open question is about
        self._placed: object = None  # the state of the runs, when that was asked for

    @property
    def work(self) -> Work:
        return self._session.document.lesson_work

    def set_pupil(self, name: str) -> None:
        self._keep(replace(self.work, pupil=name))

    def answer(self, number: int, text: str) -> None:
        self._keep(self.work.with_answer(number, text, self._seen(number)))

    def check(self, number: int) -> None:
        """Make an answer final, unless it cannot be read or its run has yet to be made."""
        step, answer = self._step(number), self.work.answers.get(number, "")
        work = self.work.with_answer(number, answer, self._seen(number))

        def finish(found: dict[int, Expected]) -> None:
            if step.has_key and number not in found:
                needed = needed_step(self._runs.lesson, number)
                self.refused.emit(f"This is about your own run, so finish step {needed} first.")
            elif self.work.answers.get(number) == answer:
                self._expected |= found
                kept = self.work.with_answer(number, answer, work.seen[number])
                self._keep(replace(kept, final=kept.final | {number}))

        try:
            if not answer.strip():
                raise SandboxError("Give an answer first.")
            if step.wants_number:
                typed_numbers(step, answer)
            if step.tree:
                whole_tree(answer)
        except SandboxError as error:
            self.refused.emit(str(error))
        else:
            keys = {number: step}
            self._session.ask(lambda timeline: expected_answers(timeline, work, keys), finish)

    def elsewhere(self, number: int) -> tuple[str, int] | None:
        """The future and the time that a question is about, if the window shows another."""
        runs, frame = self._runs, self._session.frame
        if not self._step(number).key or number in self.work.final:
            return None
        state = number, frame.revision, frame.future, self.work.done, runs.open_run.undone

        def note(place: tuple[str, int] | None) -> None:
            if state == self._placed:
                self._place = place
                self.changed.emit()

        if state != self._placed:
            self._placed, self._place = state, None
            self._session.ask(lambda timeline: place_asked_about(timeline, number), note)
        return None if self._place == (frame.future, frame.step) else self._place

    def note_breeding(self, number: int) -> None:
        """Record that a step's cross has been bred, which settles the predictions up to it."""
        self.lock_predictions(number)
        self._keep(replace(self.work, done=self.work.done | {number}))
        self.follow_run()

    def cross_mystery(self, number: int, cross: MysteryCross) -> None:
        work = self.work
        seed = mystery_seed(work, self._session.frame.seed)
        self._keep(replace(work, crosses=(*work.crosses, cross), mystery_seed=seed))
        self.note_breeding(number)

    def lock_predictions(self, last: int) -> None:
        """Lock the predictions of the steps up to this one."""
        numbers = [at for at in self._predictions() if at <= last]
        self._keep(self.work.with_predictions_locked(numbers))

    def open_predictions(self, last: int) -> list[int]:
        """The steps up to this one whose predictions can still be made in time."""
        closed = self.work.final | self.work.late
        return [at for at in self._predictions() if at <= last and at not in closed]

    def feedback(self, number: int) -> Feedback | None:
        """What to tell the pupil of an answer, once it is checked or its run is over."""
        step, answer = self._step(number), self.work.answers.get(number, "")
        expected = self._expected.get(number)
        if number not in self._due() or (step.has_key and expected is None):
            return None
        tell = after_run if step.prediction else after_check
        return tell(step, answer, expected, self._session.world.step_name)

    def predictions_settled_by(self, number: int) -> list[int]:
        """The earlier steps whose predictions are about the run that this step finishes."""
        lesson = self._runs.lesson
        return [at for at in self._predictions() if at < number == needed_step(lesson, at)]

    def follow_run(self) -> None:
        """Lock the predictions whose run has begun, and look up the answers that can be shown."""
        lesson, runs = self._runs.lesson, self._runs
        waiting = self.open_predictions(len(lesson.steps))
        begun = [at for at in waiting if runs.has_begun(predicted_step(lesson, at) or at)]
        if begun:
            self._keep(self.work.with_predictions_locked(begun))
        due, work = self._due(), self.work
        # A checked answer stays with its own run, and a prediction follows the run that is open.
        wanted = (at for at in due if self._step(at).prediction or at not in self._expected)
        keys = {at: self._step(at) for at in wanted if self._step(at).has_key}
        state = due, runs.future, work.done, runs.open_run.undone
        if keys and state != self._looked_at:
            self._looked_at = state
            self._session.ask(lambda timeline: expected_answers(timeline, work, keys), self._note)

    def forget(self) -> None:
        """Drop all that is known of a lesson that is closing."""
        self._expected, self._looked_at, self._placed = {}, None, None

    def _due(self) -> set[int]:
        """The steps whose answers the pupil may now be told about."""
        lesson, work = self._runs.lesson, self.work
        predictions = self._predictions()
        made = (at for at in predictions if at in work.final | work.late)
        settled = {at for at in made if needed_step(lesson, at) in work.done}
        return settled | {at for at in lesson.questions if at in work.final} - set(predictions)

    def _note(self, found: dict[int, Expected]) -> None:
        self._expected |= found
        self.changed.emit()

    def _predictions(self) -> list[int]:
        return [at for at, step in enumerate(self._runs.lesson.steps, 1) if step.prediction]

    def _step(self, number: int) -> LessonStep:
        return self._runs.lesson.steps[number - 1]

    def _seen(self, number: int) -> Seen:
        if self._step(number).asks_of_specimens and (
            seen := run_asked_about(self._runs.lesson, self.work)
        ):
            return seen
        return Seen(self._runs.future, self._session.frame.step)

    def _keep(self, work: Work) -> None:
        if work.is_begun and not work.id:
            work = replace(work, id=secrets.token_hex(8))
        if work != self.work:
            self._session.document.lesson_work = work
            self.changed.emit()
