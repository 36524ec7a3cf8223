"""What can be printed from a lesson, from the editor and from a class's marks sheet."""

from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from sandbox.engine.lesson import Lesson
from sandbox.engine.origin import AnyOrigin
from sandbox.lessons.hand_ins import HandIn
from sandbox.lessons.marks_sheet import ClassWork

from .pages import Booklet
from .report import marked_report, own_report
from .worksheet import worksheet


class Paper(NamedTuple):
    """Something to print. Its booklets are made only if it is chosen."""

    name: str
    stem: str  # of the file name to suggest
    booklets: Callable[[], Iterable[Booklet]]


def papers_of_pupil(hand_in: HandIn, told: Collection[int], has_begun: bool) -> list[Paper]:
    """What a pupil can print. `told` lists the steps whose feedback the window has shown."""
    stem = f"{hand_in.pupil} {hand_in.title} report"
    report = Paper("My report", stem, lambda: [own_report(hand_in, told)])
    blank = worksheets(hand_in.origin, hand_in.lesson)[0]
    return [report, blank] if has_begun else [blank, report]


def papers_of_class(work: ClassWork, chosen: HandIn | None) -> list[Paper]:
    title, marked = work.model.title, [each for each in work.hand_ins if work.marks_of(each)]
    papers = []
    if marked:
        name, stem = f"The whole class's reports ({len(marked):,})", f"{title} reports"
        papers.append(Paper(name, stem, lambda: (marked_report(work, each) for each in marked)))
    if chosen and chosen.handout:
        name = f"The report of {chosen.pupil or chosen.file}"
        stem = f"{chosen.pupil} {title} report"
        papers.append(Paper(name, stem, lambda: [marked_report(work, chosen)]))
    return papers + worksheets(work.model.origin, work.lesson)


def worksheets(origin: AnyOrigin, lesson: Lesson) -> list[Paper]:
    """The blank worksheet, and the teacher's copy."""
    title = origin.briefing.title
    return [
        Paper("Worksheet", f"{title} worksheet", lambda: [worksheet(origin, lesson, False)]),
        Paper(
            "Worksheet with answers", f"{title} answers", lambda: [worksheet(origin, lesson, True)]
        ),
    ]
