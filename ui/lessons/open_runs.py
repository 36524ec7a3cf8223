"""What the window knows of a lesson's runs, and of the steps that they have been through."""

from collections.abc import Callable

from sandbox.engine.lesson import Handout, Lesson
from sandbox.engine.timeline import Timeline
from sandbox.lessons.review import review
from sandbox.lessons.runs import OtherRuns
from sandbox.lessons.tasks import start_of, tasks_until, variant_at
from sandbox.lessons.work import EarlierRun, RunReview, Work, best_runs

from ..session.session import Session

Version = tuple[int, int]  # a future's number, and its journal's


class OpenRuns:
    """The runs of the lesson that is open. Steps count from 1."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.forget()

    def forget(self) -> None:
        """Drop all that is known of a lesson that is closing."""
        self.handout: Handout | None = None
        self.open_run = RunReview(None, 0)
        self.started: set[int] = set()  # the steps whose button has begun a run
        self._others: list[EarlierRun] = []  # those of the other futures
        self._reviewer = OtherRuns()
        self._revision: int | None = None  # of the run, when it was last looked at
        self._reviewed: Version | None = None  # what `open_run` is a review of

    @property
    def lesson(self) -> Lesson:
        assert self.handout
        return self.handout.lesson

    @property
    def variant(self) -> str:
        """The name of the variant that is running."""
        assert self.handout
        return self.handout.variant or self.handout.lesson.name

    @property
    def future(self) -> int | None:
        """The number of the open future, once it has been reviewed."""
        return self._reviewed[0] if self._reviewed else None

    @property
    def work(self) -> Work:
        """The pupil's work, with the runs of the other futures."""
        return self._session.document.lesson_work.with_runs(self.lesson, self._others)

    def take_up(self) -> None:
        """Begin to follow a run that has another start: that of a new world, or of a variant."""
        self.handout = handout = self._session.origin.briefing.handout
        self._revision = self._reviewed = None
        if handout:
            undone = frozenset(range(1, len(handout.lesson.steps) + 1))  # until it is reviewed
            self.open_run = RunReview(handout.variant, 0, undone)

    def review_if_changed(self, revision: int, then: Callable[[], object]) -> bool:
        """Review the runs again if there has been an edit or a jump. Return whether it will."""
        known, reviewer = self._reviewed, self._reviewer

        def look(timeline: Timeline) -> tuple[Version, RunReview | None, list[EarlierRun]]:
            key = timeline.future.number, timeline.future.last
            return key, None if key == known else review(timeline), reviewer.of(timeline)

        def note(found: tuple[Version, RunReview | None, list[EarlierRun]]) -> None:
            self._reviewed, reviewed, self._others = found
            self.open_run = reviewed or self.open_run
            then()

        if not self.handout or revision == self._revision:
            return False
        self._revision = revision
        self._session.ask(look, note)
        return True

    def own_variant(self, number: int) -> str:
        """The name of the variant that a step is about."""
        return variant_at(self.lesson, number) or self.lesson.name

    def latest_variant(self, number: int) -> str:
        """The variant that a step is about. If its run has not begun, the last one that has."""
        for at in range(number, 0, -1):
            variant = self.lesson.steps[at - 1].restart
            has_run = variant == self.variant or self.best_other(variant or "")
            if variant and has_run and self._is_started(at):
                return variant
        return self.lesson.name

    def best_other(self, variant: str) -> EarlierRun | None:
        """The best of the other futures that are runs of a variant."""
        best = best_runs(self.lesson, self._others)
        return best.get(None if variant == self.lesson.name else variant)

    def is_made(self, number: int) -> bool:
        """Whether the open run has had a step's restart and edits."""
        step = self.lesson.steps[number - 1]
        is_started = step.restart is None or self._is_started(number)
        is_edited = not step.edits or number in self.open_run.pressed
        return is_started and is_edited and self.variant == self.own_variant(number)

    def is_waiting(self, number: int) -> bool:
        """Whether a step has a wait, and the open run is the one for it."""
        is_ready = self.is_made(number) and not self.open_run.by_hand
        waits = self.lesson.steps[number - 1].waits
        return waits and is_ready and self.skipped_before(number) is None

    def has_begun(self, number: int) -> bool:
        """Whether the run has gone into a step's task, by its button or by any other."""
        if number in self._session.document.lesson_work.done:
            return True
        if not self.lesson.steps[number - 1].has_task:  # only Breed begins a cross
            return False
        tasks = tasks_until(self.lesson, number)
        follows_a_wait = any(step.waits for at, step in tasks.items() if at < number)
        start = start_of(self.lesson, number) if follows_a_wait else 0
        return self.is_made(number) and start is not None and self._session.frame.last > start

    def skipped_before(self, number: int) -> int | None:
        """The first earlier step that must still be done for edits to come at the right time."""
        tasks, run = tasks_until(self.lesson, number), self.open_run
        last_edits = max((at for at, step in tasks.items() if step.edits), default=0)
        skipped = (at for at in tasks if at < number and at <= last_edits and at in run.undone)
        return next(skipped, None)

    def _is_started(self, number: int) -> bool:
        """Whether a run of this step's variant may be the one that its `restart` begins."""
        # A run of a variant that no earlier step is about can only have come from this one.
        is_new = self.own_variant(number) not in map(self.own_variant, range(number))
        return is_new or number in self.started
