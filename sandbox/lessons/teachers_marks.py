"""What a teacher has decided about a class's hand-ins, which is kept in a file beside them.

Nothing in it depends on the name of a pupil's file, and pupils' files are never written.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from ..engine.lesson import MAX_MARKS, Lesson
from ..engine.origin import FileStruct
from ..errors import blaming
from ..util.files import MEGABYTE, decoding, read_text, write

MARKS_FILE = "demiurge-marks.json"
MAX_FILE = 64 * MEGABYTE
MAX_COMMENT = 500  # characters

Status = Literal["finished", "unfinished", "changed by hand", "doubled", "another lesson"]


class Answered(FileStruct, frozen=True):
    """One pupil's answer to one question. A changed answer is another one, and has no mark yet."""

    pupil: str
    id: str  # tells two pupils of one name apart
    step: int
    question: str
    answer: str


class GivenMark(FileStruct, frozen=True):
    to: Answered
    mark: Annotated[float, Meta(ge=0, le=MAX_MARKS)]


class GivenComment(FileStruct, frozen=True):
    to: Answered
    text: Annotated[str, Meta(max_length=MAX_COMMENT)]


class GivenStatus(FileStruct, frozen=True):
    work: str  # a hash of the hand-in's contents
    file: str  # only to choose between copies of one hand-in
    status: Status
    was: Status | None = None  # when it was overruled


class ChosenKey(FileStruct, frozen=True):
    """The teacher's own copy of the lesson, whose answers and marks count."""

    file: str
    lesson: Lesson


class TeachersMarks(FileStruct, frozen=True):
    marks: tuple[GivenMark, ...] = ()
    statuses: tuple[GivenStatus, ...] = ()
    key: ChosenKey | None = None
    comments: tuple[GivenComment, ...] = ()

    def with_mark(self, answered: Answered, mark: float | None) -> "TeachersMarks":
        """Give a mark, or take it back with None."""
        others = tuple(each for each in self.marks if each.to != answered)
        return replace(self, marks=others if mark is None else (*others, GivenMark(answered, mark)))

    def with_comment(self, answered: Answered, text: str) -> "TeachersMarks":
        """Comment on an answer, or take the comment back with a blank."""
        others = tuple(each for each in self.comments if each.to != answered)
        own = (GivenComment(answered, text.strip()),) if text.strip() else ()
        return replace(self, comments=others + own)

    def with_status(
        self, work: str, file: str, status: Status | None, was: Status
    ) -> "TeachersMarks":
        """Overrule a hand-in's status, or take that back with None."""
        others = tuple(each for each in self.statuses if each.work != work)
        own = (GivenStatus(work, file, status, was),) if status else ()
        return replace(self, statuses=others + own)


def read_marks(folder: Path) -> TeachersMarks:
    path = folder / MARKS_FILE
    if not path.exists():
        return TeachersMarks()
    with blaming(path):
        text = read_text(path, MAX_FILE)
        with decoding("mend these marks, or move the file away to begin again", text):
            return msgspec.json.decode(text, type=TeachersMarks)


def change_marks(folder: Path, change: Callable[[TeachersMarks], TeachersMarks]) -> TeachersMarks:
    """Change the file of marks, and return what it now holds.

    It is read again first, so that marks from another window stay, and so that a file which cannot
    be read is never replaced.
    """
    marks = change(read_marks(folder))
    write(folder / MARKS_FILE, msgspec.json.format(msgspec.json.encode(marks), indent=1) + b"\n")
    return marks
