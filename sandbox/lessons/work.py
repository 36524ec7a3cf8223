"""A pupil's work on a lesson: the answers, the steps that are done, and the earlier runs."""

from collections.abc import Iterable
from typing import Annotated, NamedTuple

from msgspec import Meta, field
from msgspec.structs import replace

from ..engine.lesson import MAX_VARIANTS, Lesson, Line
from ..engine.lesson_crosses import MAX_CROSSES, MysteryCross
from ..engine.origin import FileStruct
from ..kit.edits import Count, Seed
from ..kit.params import Value
from .tasks import end_of, tasks_of, variant_at

MAX_ANSWER = 2_000
MAX_PUPIL = 80
MOST_GAPS = 3  # that are named


class RunReview(NamedTuple):
    """How a pupil's run compares with the run that the lesson asks for."""

    variant: str | None
    last_step: float
    undone: frozenset[int] = frozenset()  # the steps whose task it has not been through
    by_hand: str = ""  # a change that the lesson did not offer, such as "the edit “Remove 7”"
    pressed: frozenset[int] = frozenset()  # the steps whose edits it has had
    own_values: str = ""  # unlocked parameters that no step offers, such as "Rain from 1 to 0"


class EarlierRun(FileStruct, frozen=True):
    """A summary of a run other than the open one. `columns` is its history, with "step".

    It is made from a future when it is needed. A save of format 2 has only the summary.
    """

    variant: str | None
    seed: Seed
    start: dict[str, Value]  # the parameters with which it began
    final: dict[str, Value] = field(name="changes")  # those with which it ended
    edits: Count  # made by hand
    ended: bool
    columns: dict[str, list[float | None]]
    # As in a RunReview. Saves of format 2 have neither.
    undone: frozenset[int] = frozenset()
    by_hand: Line | None = None
    future: str = ""  # the one that it is a summary of
    own_values: Line = ""

    @property
    def last_step(self) -> float:
        return (self.columns.get("step") or [0])[-1] or 0

    def review(self, lesson: Lesson) -> RunReview:
        """Review the run from its record. Stopping short of a step leaves that step undone."""
        short = {
            number
            for number, step in tasks_of(lesson, self.variant).items()
            if not (self.ended or step.wait_for) and self.last_step < (step.run_to or 0)
        }
        undone, by_hand = self.undone | short, self.by_hand or ""
        return RunReview(self.variant, self.last_step, undone, by_hand, own_values=self.own_values)


class Seen(FileStruct, frozen=True):
    """The run that was open when an answer was given, and where it stood."""

    future: Count | None  # its number
    time: Count


class Work(FileStruct, frozen=True):
    """What a pupil has done. Steps are counted from 1.

    A step in `done` counts only while the open run, or an earlier one, has been through it.
    """

    pupil: Annotated[str, Meta(max_length=MAX_PUPIL)] = ""
    id: Annotated[str, Meta(max_length=40)] = ""  # random, to tell two pupils of one name apart
    answers: dict[int, Annotated[str, Meta(max_length=MAX_ANSWER)]] = {}
    done: frozenset[int] = frozenset()
    earlier: Annotated[tuple[EarlierRun, ...], Meta(max_length=MAX_VARIANTS + 1)] = ()
    seen: dict[int, Seen] = {}
    final: frozenset[int] = frozenset()  # answers that were checked, and locked predictions
    late: frozenset[int] = frozenset()  # predictions that were not made when their run began
    crosses: Annotated[tuple[MysteryCross, ...], Meta(max_length=MAX_CROSSES)] = ()
    mystery_seed: Seed | None = None  # the run's at the first of those, so that a restart keeps it

    @property
    def is_begun(self) -> bool:
        """Whether it has a name or an answer."""
        return bool(self.pupil.strip() or self.answers)

    def with_answer(self, number: int, text: str, seen: Seen) -> "Work":
        """Set an answer, unless it is final."""
        if number in self.final:
            return self
        answers = self.answers | {number: text[:MAX_ANSWER]}
        answers = {at: each for at, each in answers.items() if each}
        all_seen = {at: each for at, each in (self.seen | {number: seen}).items() if at in answers}
        return replace(self, answers=answers, seen=all_seen)

    def with_predictions_locked(self, numbers: Iterable[int]) -> "Work":
        """Lock these predictions. One that has not been made can still be, but it is late."""
        open_ones = set(numbers) - self.final - self.late
        made = {number for number in open_ones if self.answers.get(number, "").strip()}
        return replace(self, final=self.final | made, late=self.late | (open_ones - made))

    def runs(self, lesson: Lesson, open_run: RunReview) -> dict[str | None, RunReview]:
        """The run that counts for each variant: the one nearest to what the lesson asks for."""
        earlier = [run.review(lesson) for run in self.earlier]
        # A run that no step asks for, and that was changed by hand, could never be put right.
        earlier = [run for run in earlier if tasks_of(lesson, run.variant) or not run.by_hand]
        ranked = sorted([*earlier, open_run], key=lambda run: _merit(lesson, run))
        return {run.variant: run for run in ranked}

    def has_done(self, lesson: Lesson, number: int, open_run: RunReview) -> bool:
        """Whether a step's task is done, in a run that counts."""
        variant = variant_at(lesson, number)
        if number not in self.done or number not in tasks_of(lesson, variant):
            return number in self.done  # if so, a later step has started its variant again
        run = self.runs(lesson, open_run).get(variant)
        return run is not None and not run.by_hand and number not in run.undone

    def lacks(self, lesson: Lesson, number: int, open_run: RunReview) -> str:
        """Say what is left to do in a step, or return "" if nothing is."""
        step = lesson.steps[number - 1]
        if step.has_task and not self.has_done(lesson, number, open_run):
            return f"step {number} is not done"
        if step.cross and not (self.crosses if step.cross.mystery else number in self.done):
            return f"step {number} has no cross"
        if step.question and not self.answers.get(number, "").strip():
            return f"step {number} has no answer"
        if step.asks_of_specimens and number not in self.final:
            return f"step {number} is not checked"
        return ""

    def changes_by_hand(self, lesson: Lesson, open_run: RunReview) -> list[str]:
        """Describe each change to a counted run that the lesson did not offer."""
        return [
            f"the run “{run.variant or lesson.name}” had {run.by_hand}"
            for run in self.runs(lesson, open_run).values()
            if run.by_hand
        ]

    def changed_parameters(self, lesson: Lesson, open_run: RunReview) -> list[str]:
        """Describe the changes to unlocked parameters, in spite of which a run counts."""
        return [
            f"in the run “{run.variant or lesson.name}”, the pupil changed {run.own_values}"
            for run in self.runs(lesson, open_run).values()
            if run.own_values
        ]

    def missing(self, lesson: Lesson, open_run: RunReview) -> list[str]:
        """List everything that keeps the work from being finished."""
        steps = (self.lacks(lesson, at, open_run) for at in range(1, len(lesson.steps) + 1))
        nameless = ["it has no name"] * (not self.pupil.strip())
        return [*self.changes_by_hand(lesson, open_run), *nameless, *filter(None, steps)]

    def is_answered(self, lesson: Lesson) -> bool:
        """Whether the work has a pupil's name, and an answer to every question."""
        answers = (self.answers.get(number, "") for number in lesson.questions)
        return all(map(str.strip, (self.pupil, *answers)))

    def with_runs(self, lesson: Lesson, runs: Iterable[EarlierRun]) -> "Work":
        """Add the runs of other futures. Keep the best of each variant, of those that began."""
        begun = [*self.earlier, *(run for run in runs if run.last_step or run.ended)]
        return replace(self, earlier=tuple(best_runs(lesson, begun).values()))


def gaps_in_words(missing: list[str]) -> str:
    """Name the first things that keep work from being finished, and count the rest."""
    more = len(missing) - MOST_GAPS
    return ", ".join([*missing[:MOST_GAPS], f"and {more} more"] if more > 1 else missing)


def best_runs(lesson: Lesson, runs: Iterable[EarlierRun]) -> dict[str | None, EarlierRun]:
    """Find the run of each variant that is nearest to what the lesson asks for."""
    ranked = sorted(runs, key=lambda run: _merit(lesson, run.review(lesson)))
    return {run.variant: run for run in ranked}


def _merit(lesson: Lesson, run: RunReview) -> tuple[bool, int, float]:
    """Rank a run among those of its variant. Of two that rank the same, the later one counts."""
    undone = run.undone.intersection(tasks_of(lesson, run.variant))
    is_complete = end_of(lesson, run.variant) and not undone
    return not run.by_hand, -len(undone), 0 if is_complete else run.last_step
