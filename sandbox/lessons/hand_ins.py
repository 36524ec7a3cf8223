"""One pupil's save of a lesson, as a teacher collects it."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from difflib import SequenceMatcher, get_close_matches
from functools import cached_property
from typing import Final, Self
from unicodedata import normalize

import msgspec
from msgspec import structs

from ..catalog import load_world
from ..engine.lesson import Handout, Lesson
from ..engine.origin import AnyOrigin, Origin
from ..engine.timeline import Timeline
from ..kit.params import as_dict
from ..records.columns import Columns, columns_of
from ..util.text import tidy
from .answers import Expected, expected_answers
from .review import EARLIER_ROWS, go_to_lessons_end, review, with_review
from .runs import OtherRuns
from .teachers_marks import Status
from .work import EarlierRun, RunReview, Work

FINISHED: Final = "finished"
UNFINISHED: Final = "unfinished"
CHANGED: Final = "changed by hand"
DOUBLED: Final = "doubled"
OTHER_LESSON: Final = "another lesson"
REWORDED = 0.8  # how alike two wordings of one question are, at the least
RESPELT = 0.75  # and two spellings of one name


@dataclass(frozen=True)
class HandIn:
    """One pupil's save, with its status. Only a finished one counts in the results."""

    file: str
    saved_at: float
    origin: AnyOrigin  # with only its world and its briefing
    work: Work
    open_run: RunReview
    open_curves: Columns
    seed: int
    step: int
    expected: dict[int, Expected]  # by this copy's own keys
    reopen: Callable[[], Timeline]
    status: Status = FINISHED
    reason: str = ""
    overruled: Status | None = None  # the status that the teacher has replaced

    @classmethod
    def of(
        cls,
        timeline: Timeline,
        work: Work,
        file: str,
        saved_at: float,
        reopen: Callable[[], Timeline],
    ) -> Self:
        """Review a save. A pupil's run is moved to where the lesson has it end."""
        origin, open_run = timeline.origin, RunReview(None, timeline.step)
        handout, expected, curves = origin.briefing.handout, {}, {}
        if handout and work.is_begun:
            go_to_lessons_end(timeline)
            earlier = tuple(with_review(run, origin) for run in work.earlier)
            work = structs.replace(work, earlier=earlier)
            work = work.with_runs(handout.lesson, OtherRuns().of(timeline))
            expected = expected_answers(timeline, work)
        if handout:
            open_run, curves = review(timeline), columns_of(timeline.history, EARLIER_ROWS)
        seed, step = timeline.simulation.seed, timeline.step
        bare: AnyOrigin = Origin(origin.world, briefing=origin.briefing)
        return cls(file, saved_at, bare, work, open_run, curves, seed, step, expected, reopen)

    @property
    def world(self) -> str:
        return self.origin.world

    @property
    def title(self) -> str:
        return self.origin.briefing.title or self.world

    @property
    def handout(self) -> Handout | None:
        return self.origin.briefing.handout

    @property
    def lesson(self) -> Lesson:
        """This pupil's own copy."""
        assert self.handout
        return self.handout.lesson

    @property
    def is_written(self) -> bool:
        """Whether it is of a lesson, and has a name or an answer."""
        return bool(self.handout and self.work.is_begun)

    @property
    def identity(self) -> tuple[str, str]:
        """Whose work it is, whatever its file is called. Work with no id is known by its seed."""
        return self.pupil.casefold(), self.work.id or f"seed {self.seed}"

    def is_same_pupils(self, other: "HandIn") -> bool:
        return is_one_pupils(self.work, other.work)

    @property
    def changed_parameters(self) -> list[str]:
        """Describe what the pupil set by hand in runs that still count."""
        return self.work.changed_parameters(self.lesson, self.open_run) if self.handout else []

    @cached_property
    def fingerprint(self) -> str:
        """A hash of what was handed in, which a copy of the file has too."""
        contents = self.identity, self.answers, sorted(self.work.done), self.seed, self.step
        return hashlib.sha256(repr(contents).encode()).hexdigest()[:24]

    @property
    def pupil(self) -> str:
        return tidy(self.work.pupil)

    @property
    def answers(self) -> list[tuple[int, str, str]]:
        """The number, question and answer of each step that asks something in this copy."""
        questions = self.handout.lesson.questions if self.handout else {}
        # A mark belongs to an answer's text, and an accent can be stored in two ways.
        given = {at: normalize("NFC", text.strip()) for at, text in self.work.answers.items()}
        return [(at, text, given.get(at, "")) for at, text in questions.items()]

    @cached_property
    def counted_earlier(self) -> list[EarlierRun]:
        """The earlier runs that count in the results."""
        if not self.handout:
            return []
        runs = self.work.runs(self.handout.lesson, self.open_run)
        kept = {run.variant: run for run in self.work.earlier}
        return [kept[variant] for variant, run in runs.items() if run is not self.open_run]

    @property
    def counts_open_run(self) -> bool:
        """Whether the open run counts. An earlier run of its variant may fit the lesson better."""
        return all(run.variant != self.open_run.variant for run in self.counted_earlier)

    @property
    def curves(self) -> dict[str, Columns]:
        """The history of each run that counts and has begun, by its variant's name."""
        runs = {run.variant or self.lesson.name: run.columns for run in self.counted_earlier}
        if self.counts_open_run and self.step:
            runs[self.open_run.variant or self.lesson.name] = self.open_curves
        return {name: runs[name] for name in self.lesson.variant_names if name in runs}

    @property
    def main_run(self) -> tuple[int, int]:
        """The seed and the last step of the run that counts for the lesson's first variant."""
        runs = {run.variant: (run.seed, int(run.last_step)) for run in self.counted_earlier}
        runs.setdefault(self.open_run.variant, (self.seed, self.step))
        return runs.get(None, (self.seed, self.step))

    @cached_property
    def seeds(self) -> set[int]:
        """The seeds of the runs that count."""
        return {*(run.seed for run in self.counted_earlier), *[self.seed] * self.counts_open_run}

    @cached_property
    def experiment(self) -> bytes:
        """A key that is equal for two copies of a lesson whose runs can be compared."""
        if not (handout := self.handout):
            return b""
        lesson, params = handout.lesson, as_dict(load_world(self.world).params()) | handout.params
        places = {name: place for place, name in enumerate(lesson.variant_names)}
        variants = [(each.params, each.without, each.edits) for each in lesson.variants]
        tasks = [
            (places.get(step.restart or ""), step.edits, step.run_to, step.wait_for)
            for step in lesson.steps
            if step.has_task
        ]
        puzzles = lesson.mystery, lesson.specimens
        setup = self.world, handout.seed, params, handout.edits, variants, tasks, puzzles
        return msgspec.json.encode(setup, order="sorted")


def is_one_pupils(one: Work, other: Work) -> bool:
    """Whether two saves are one pupil's, who may have corrected the name between them.

    Copies of a half-done save share an id too, but their names or their answers then part.
    """
    if not one.id or one.id != other.id:
        return False
    ours, theirs, names = one.answers, other.answers, (tidy(one.pupil), tidy(other.pupil))
    changed = {at for at in ours.keys() & theirs.keys() if ours[at] != theirs[at]}
    if _is_fuller_name(*names):
        return not changed & one.final & other.final
    return not changed and names_agree(*names)


def names_agree(one: str, other: str) -> bool:
    """Whether one name may be a correction of the other. "Pupil 2" is none of "Pupil 1"."""
    likeness = SequenceMatcher(None, one.casefold(), other.casefold()).ratio()
    has_same_numbers = re.findall(r"\d+", one) == re.findall(r"\d+", other)
    return _is_fuller_name(one, other) or (likeness >= RESPELT and has_same_numbers)


def _is_fuller_name(one: str, other: str) -> bool:
    """Whether either name has all the words of the other, as "Ben Smith" has those of "ben"."""
    ours, theirs = (set(re.findall(r"\w+", name.casefold())) for name in (one, other))
    return ours <= theirs or theirs <= ours


def matching_steps(own: Lesson, other: Lesson) -> dict[int, int]:
    """Match each step of one lesson to the other's step with the same or a reworded question."""
    ours, theirs = own.questions, other.questions
    matches = {at: at for at in ours if ours[at] == theirs.get(at)}
    for likeness in (1, REWORDED):
        for at in [at for at in ours if at not in matches]:
            free = {text: to for to, text in reversed(theirs.items()) if to not in matches.values()}
            for text in get_close_matches(ours[at], free, 1, likeness):
                matches[at] = free[text]
    return matches
