"""A class's marks sheet: each hand-in, with its status, its marks and its total."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from ..engine.lesson import Lesson
from ..util.wording import listed
from .answers import Expected
from .class_key import ClassKey, class_key
from .hand_ins import DOUBLED, FINISHED, OTHER_LESSON, HandIn, matching_steps, names_agree
from .marks import LATE, Mark, automatic_mark
from .statuses import with_statuses
from .tasks import tasks_of
from .teachers_marks import Answered, TeachersMarks, read_marks

MOST_NAMES = 3


@dataclass(frozen=True)
class ClassWork:
    """A class's hand-ins, and the lesson that they were marked against."""

    folder: Path  # where the teacher's marks are kept
    model: HandIn  # one of the commonest lesson
    key: ClassKey
    hand_ins: Sequence[HandIn]  # by name
    expected: dict[str, dict[int, Expected]]  # by file, and then by that pupil's own steps
    teachers: TeachersMarks
    is_whole: bool = True  # whether the whole folder was read, and not just one file

    @property
    def lesson(self) -> Lesson:
        return self.key.lesson

    @property
    def left_out(self) -> list[HandIn]:
        return [each for each in self.hand_ins if each.status != FINISHED]

    @property
    def lost_notice(self) -> str:
        """Name those who have been given marks but have no hand-in, or return "" if none has."""
        present = {each.identity for each in self.hand_ins}
        marked = {(each.to.pupil, each.to.id) for each in self.teachers.marks} - present
        lost = sorted(
            name.title() or "a pupil with no name"
            for name, id in marked
            if not any(names_agree(name, each.pupil) for each in self._by_id.get(id, ()))
        )
        if not (lost and self.is_whole):
            return ""
        return f"There are marks for {listed(lost)}, but no hand-in. Put it back, and they count."

    @property
    def out_of(self) -> int:
        return self.lesson.total_marks

    @property
    def measures(self) -> list[tuple[str, str | None]]:
        """The metrics that the lesson is about, best first, with any that each is a share of."""
        steps, plots = self.lesson.steps, self.model.origin.briefing.plots
        repeated = [each for step in steps if step.repeat for each in step.repeat.measures]
        asked = [each for step in steps if step.key for each in step.key.formulas]
        drawn = [curve.metric for plot in plots for curve in plot.curves]
        return [*repeated, *((name, None) for name in (*asked, *drawn))]

    def name_of(self, hand_in: HandIn, variant: str | None) -> str:
        """The class's name for a variant, which a pupil's copy may spell otherwise."""
        names = dict(zip(hand_in.lesson.variant_names, self.lesson.variant_names, strict=True))
        return names.get(variant or hand_in.lesson.name, variant or "")

    def pools(self, hand_in: HandIn, variant: str | None) -> bool:
        """Whether a run is in the class's charts, which no overruling does for an unfit one."""
        if hand_in.status != FINISHED or hand_in.experiment != self.model.experiment:
            return False
        run = hand_in.work.runs(hand_in.lesson, hand_in.open_run).get(variant)
        is_whole = run and not run.undone.intersection(tasks_of(hand_in.lesson, variant))
        return bool(is_whole or not hand_in.overruled)

    def marks_of(self, hand_in: HandIn) -> dict[int, Mark]:
        """A hand-in's marks, by step. One that is doubled or of another lesson has none."""
        return self._marks[hand_in.file]

    def total_of(self, hand_in: HandIn) -> float:
        """The sum of the marks given so far, or NaN if the hand-in is not marked."""
        marks = self.marks_of(hand_in).values()
        return round(sum(each.points or 0 for each in marks), 2) if marks else math.nan

    def left_to_mark(self, hand_in: HandIn) -> int:
        return sum(each.points is None for each in self.marks_of(hand_in).values())

    def notes_on(self, hand_in: HandIn) -> str:
        """Why a hand-in has its status, and whatever else its teacher should know of it."""
        notes = [hand_in.reason, *self._remarks(hand_in), *self._differences(hand_in)]
        return "; ".join(filter(None, notes))

    def answers_of(self, hand_in: HandIn) -> dict[str, str]:
        """A pupil's answers by column. A question that the class did not have gets its own."""
        questions = self.lesson.questions
        matches = matching_steps(hand_in.lesson, self.lesson) if hand_in.handout else {}
        columns = {at: f"{to}. {questions[to]}" for at, to in matches.items()}
        return {
            columns.get(at, f"{at}. {question}"): answer
            for at, question, answer in hand_in.answers
            if answer
        }

    def rows(self) -> list[dict[str, object]]:
        """A row for each hand-in, with a column for each question that anyone answered."""
        answers = [self.answers_of(each) for each in self.hand_ins]
        asked = [f"{at}. {question}" for at, question in self.lesson.questions.items()]
        columns = dict.fromkeys([*asked, *(name for each in answers for name in each)], "")
        return [
            {
                "pupil": each.pupil,
                "status": each.status,
                **self._mark_cells(each),
                **(columns | own),
                "reason": self.notes_on(each),
                "seed": each.main_run[0],
                "step": each.main_run[1],
                "file": each.file,
            }
            for each, own in zip(self.hand_ins, answers, strict=True)
        ]

    def _mark_cells(self, hand_in: HandIn) -> dict[str, float]:
        points = {at: mark.points for at, mark in self.marks_of(hand_in).items()}
        marked = [at for at in self.lesson.questions if self.lesson.steps[at - 1].worth]
        cells = {f"mark_{at}": math.nan if (p := points.get(at)) is None else p for at in marked}
        total, left = self.total_of(hand_in), self.left_to_mark(hand_in)
        cells = {"total": total, "out_of": self.out_of, "to_mark": left} | cells
        return {name: float(value) for name, value in cells.items()}

    @cached_property
    def _marks(self) -> dict[str, dict[int, Mark]]:
        given = {each.to: each.mark for each in self.teachers.marks}
        comments = {each.to: each.text for each in self.teachers.comments}
        known = given.keys() | comments.keys()
        marked_as: dict[str, list[str]] = {}  # the names under which each file has been marked
        for name, id in sorted({(each.pupil, each.id) for each in known}):
            if len(heirs := self._heirs(name, id)) == 1:
                marked_as.setdefault(heirs[0], []).append(name)

        def marks(hand_in: HandIn) -> Iterator[tuple[int, Mark]]:
            names = marked_as.get(hand_in.file, ())
            for number, mark in self._automatic(hand_in):
                answers = [mark.answered, *(replace(mark.answered, pupil=e) for e in names)]
                answered = next((each for each in answers if each in known), mark.answered)
                mark = mark._replace(comment=comments.get(answered, ""))
                yield number, mark._replace(answered=answered, teachers=given.get(answered))

        return {each.file: dict(marks(each)) for each in self.hand_ins}

    @cached_property
    def _by_id(self) -> dict[str, list[HandIn]]:
        found: dict[str, list[HandIn]] = {}
        for each in (each for each in self.hand_ins if each.work.id):
            found.setdefault(each.work.id, []).append(each)
        return found

    def _heirs(self, name: str, id: str) -> list[str]:
        """The files that marks given under a name may be for, since a name can be corrected."""
        counted = (each for each in self._by_id.get(id, ()) if each.status != DOUBLED)
        return [each.file for each in counted if names_agree(name, each.pupil)]

    def _remarks(self, hand_in: HandIn) -> Iterator[str]:
        if not (marks := self.marks_of(hand_in)):
            return
        yield from hand_in.changed_parameters
        for number in (number for number, mark in marks.items() if mark.note == LATE):
            yield f"the prediction in step {number} was late"
        others = (e for e in self._by_id.get(hand_in.work.id, ()) if e.identity != hand_in.identity)
        if names := sorted({f"“{each.pupil}”" for each in others if each.pupil}):
            names[MOST_NAMES:] = ["others"] * bool(names[MOST_NAMES:])
            yield f"this work was also saved by {listed(names)}"

    def _automatic(self, hand_in: HandIn) -> Iterator[tuple[int, Mark]]:
        if hand_in.status in (DOUBLED, OTHER_LESSON) or not hand_in.handout:
            return
        own = {to: at for at, to in matching_steps(hand_in.lesson, self.lesson).items()}
        answers = {at: Answered(*hand_in.identity, at, *rest) for at, *rest in hand_in.answers}
        for number, question in self.lesson.questions.items():
            step, at = self.lesson.steps[number - 1], own.get(number)
            if at is None:
                answered = Answered(*hand_in.identity, number, question, "")
                note = "This pupil's copy of the lesson does not have this question."
                yield number, Mark(answered, step.worth, None if step.worth else 0, note)
                continue
            expected = self.expected[hand_in.file].get(at)
            mark = automatic_mark(step, answers[at], expected, at in hand_in.work.late)
            if number in self.key.disputed and step.worth and mark.answered.answer:
                note = "As many hand-ins have one key as another, so neither is used."
                mark = mark._replace(automatic=None, note=note)
            yield number, mark

    def _differences(self, hand_in: HandIn) -> Iterator[str]:
        if not hand_in.handout:
            return
        own, questions = hand_in.lesson.questions, self.lesson.questions
        for at, to in matching_steps(hand_in.lesson, self.lesson).items():
            if own[at] != questions[to]:
                yield f"question {to} read “{own[at]}”"
        differing = [str(at) for at in self.key.differing(hand_in) if at not in self.key.disputed]
        if differing and hand_in.status != OTHER_LESSON:
            yield f"its copy has another key for {listed(differing)}, which was not used"


def is_class(saves: Sequence[HandIn]) -> bool:
    """Whether these saves are a lesson's hand-ins: at least half have a name or an answer."""
    return 2 * sum(each.is_written for each in saves) >= len(saves)


def class_work(saves: Sequence[HandIn], folder: Path, is_whole: bool = True) -> ClassWork:
    """Mark each save of a class against the commonest lesson."""
    teachers = read_marks(folder)
    written = [each for each in saves if each.is_written]
    experiments = Counter(each.experiment for each in written)
    wordings = Counter(map(_wording, written))

    def support(each: HandIn) -> tuple[int, int, int]:
        """In a tie, the copy that has lost no question is the class's."""
        return experiments[each.experiment], wordings[_wording(each)], len(each.lesson.questions)

    model = max(written, key=support)
    hand_ins = with_statuses(saves, model, teachers.statuses)
    hand_ins.sort(key=lambda each: (not each.pupil, each.pupil.casefold(), each.file))
    alike = [each for each in written if each.experiment == model.experiment]
    key = class_key(model.lesson, alike, teachers.key.lesson if teachers.key else None)
    expected = {
        each.file: key.expected(each, each.experiment == model.experiment)
        for each in hand_ins
        if each.handout and each.status not in (DOUBLED, OTHER_LESSON)
    }
    return ClassWork(folder, model, key, hand_ins, expected, teachers, is_whole)


def _wording(hand_in: HandIn) -> tuple[object, ...]:
    """A key that is equal for two copies of a lesson with the same names and questions."""
    lesson = hand_in.lesson
    return hand_in.experiment, hand_in.title, *lesson.variant_names, *lesson.questions.items()
