"""The mark that an answer gets from its key, and what the teacher is told about it."""

from typing import NamedTuple

from ..engine.lesson import LessonStep
from ..errors import SandboxError, quoted
from ..util.numerals import read_number
from .answers import Expected, is_right
from .teachers_marks import Answered

LATE = "It was made after the run began."


class Mark(NamedTuple):
    """One pupil's answer to one question, and what it has earned."""

    answered: Answered
    worth: int
    automatic: int | None  # None if only the teacher can mark it
    note: str = ""
    expected: Expected | None = None
    teachers: float | None = None
    comment: str = ""  # the teacher's, for the pupil

    @property
    def points(self) -> float | None:
        """The mark that counts, or None if it is still to be marked."""
        return self.automatic if self.teachers is None else min(self.teachers, self.worth)


def automatic_mark(
    step: LessonStep, answered: Answered, expected: Expected | None, is_late: bool
) -> Mark:
    def mark(share: bool | None, note: str = "") -> Mark:
        points = None if share is None and step.worth else step.worth * bool(share)
        return Mark(answered, step.worth, points, note, expected)

    if not answered.answer:
        return mark(False)
    if step.prediction:
        return mark(not is_late, LATE * is_late)
    if not step.has_key:
        return mark(None)
    if expected is None:
        return mark(None, "The run that it asks about was not finished.")
    if not expected.is_known:
        return mark(None, "The run has no such number.")
    try:
        return mark(is_right(step, answered.answer, expected))
    except SandboxError:
        wanted = "one of the choices" if step.choices else "one number"
        return mark(None, f"It is not {'a whole tree' if step.tree else wanted}.")


def typed_mark(text: str, worth: int) -> float:
    """Read a mark that the teacher has typed, such as 2 or 1,5."""
    mark = read_number(text, whole=False)
    if mark is None or not 0 <= mark <= worth:
        raise SandboxError(f"A mark here is a number from 0 to {worth}, not {quoted(text)}.")
    return round(float(mark), 2) + 0.0
