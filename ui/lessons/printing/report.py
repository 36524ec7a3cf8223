"""One pupil's work on paper: the answers, any marks, and charts of that pupil's own runs."""

from collections.abc import Collection

from sandbox.analysis.genomes.mystery import Puzzle
from sandbox.catalog import load_world
from sandbox.engine.lesson import Lesson, LessonStep
from sandbox.lessons.answers import mystery_seed
from sandbox.lessons.feedback import after_check, after_run, right_answer
from sandbox.lessons.hand_ins import FINISHED, HandIn
from sandbox.lessons.marks import Mark
from sandbox.lessons.marks_sheet import ClassWork
from sandbox.util.text import counted

from ...common.widgets import flowed
from ...panels.widgets import sentence
from .pages import HEADING, INDENT, INK, KEY, MUTED, SMALL, TITLE, Booklet
from .report_charts import add_charts


def own_report(hand_in: HandIn, told: Collection[int]) -> Booklet:
    """The report that a pupil prints. It gives away no answer that the window has not."""
    booklet, clock = _begun(hand_in), load_world(hand_in.world).step_name
    for number, question, answer in hand_in.answers:
        step, expected = hand_in.lesson.steps[number - 1], hand_in.expected.get(number)
        first = _add_answer(booklet, number, question, answer, step)
        if number in told:
            tell = after_run if step.prediction else after_check
            heading, text, is_right = tell(step, answer, expected, clock)
            _add_remarks(booklet, heading * (is_right is not None), text)
        booklet.keep_together(first)
    _add_crosses(booklet, hand_in)
    add_charts(booklet, hand_in)
    return booklet


def marked_report(work: ClassWork, hand_in: HandIn) -> Booklet:
    """The report that a teacher hands back."""
    booklet, marks = _begun(hand_in), work.marks_of(hand_in)
    if marks and work.out_of:
        left = work.left_to_mark(hand_in)
        rest = f", with {counted(left, 'answer')} still to mark" * bool(left)
        booklet.text(
            f"Marks: {work.total_of(hand_in):g} of {work.out_of}{rest}", HEADING, KEY, bold=True
        )
    if hand_in.status != FINISHED:
        reason = "" if hand_in.overruled else f": {hand_in.reason}"
        booklet.text(f"{hand_in.status.capitalize()}{reason}.", ink=MUTED)
    for number, mark in marks.items():
        _add_marked(booklet, work.lesson, number, mark, load_world(hand_in.world).step_name)
    shown = {(mark.answered.step, mark.answered.question) for mark in marks.values()}
    for number, question, answer in hand_in.answers:
        if (number, question) not in shown:
            step = hand_in.lesson.steps[number - 1]
            booklet.keep_together(_add_answer(booklet, number, question, answer, step))
    _add_crosses(booklet, hand_in)
    add_charts(booklet, hand_in)
    return booklet


def _begun(hand_in: HandIn) -> Booklet:
    name = hand_in.pupil or "No name"
    booklet = Booklet(f"{name}: {hand_in.title}")
    booklet.text(hand_in.title, TITLE, bold=True)
    booklet.text(name, HEADING)
    for change in hand_in.changed_parameters:
        booklet.text(sentence(change), ink=MUTED)
    return booklet


def _add_answer(booklet: Booklet, number: int, question: str, answer: str, step: LessonStep) -> int:
    """Add a question and its answer, and return the place of their first strip."""
    booklet.gap(12)
    first = len(booklet.strips)
    booklet.text(f"{number}. {question}", bold=True)
    answer = f"My prediction: {answer}" if answer and step.prediction else answer
    booklet.text(answer or "No answer", ink=INK if answer else MUTED, indent=INDENT)
    return first


def _add_marked(booklet: Booklet, lesson: Lesson, number: int, mark: Mark, clock: str) -> None:
    step = lesson.steps[number - 1]
    first = _add_answer(booklet, number, mark.answered.question, mark.answered.answer, step)
    expected, is_plainly_right = mark.expected, bool(step.choices and mark.automatic)
    is_told = step.prediction or not is_plainly_right
    key = right_answer(step, expected, clock) if expected and expected.is_known and is_told else ""
    _add_remarks(booklet, _points(step, mark), key, step.feedback)
    if mark.comment:
        booklet.text(f"Your teacher says: {mark.comment}", SMALL, KEY, indent=INDENT)
    booklet.keep_together(first)


def _add_crosses(booklet: Booklet, hand_in: HandIn) -> None:
    """List the pupil's crosses of a mystery, which a written answer may quote."""
    handout, work = hand_in.handout, hand_in.work
    if not (handout and handout.lesson.mystery and work.crosses):
        return
    puzzle = Puzzle.of(load_world(hand_in.world), handout, mystery_seed(work, hand_in.seed))
    booklet.gap(18)
    first = len(booklet.strips)
    booklet.text("My crosses", HEADING, bold=True)
    booklet.keep_together(first, with_next=True)
    for number, cross in enumerate(work.crosses, 1):
        mother, father = (puzzle.stock_names[each] for each in (cross.mother, cross.father))
        daughters, sons = puzzle.counts_of(puzzle.breed(cross, number))
        booklet.text(f"{number}. Mother: {mother}. Father: {father}.", SMALL, bold=True)
        booklet.text(f"Daughters: {daughters}. Sons: {sons}.", SMALL, indent=INDENT)


def _points(step: LessonStep, mark: Mark) -> str:
    late = mark.note if step.prediction else ""
    if not mark.worth:
        return late
    if mark.points is None:
        return "Not marked yet."
    return f"{mark.points:g} of {counted(mark.worth, 'mark')}. {late}".strip()


def _add_remarks(booklet: Booklet, verdict: str, *remarks: str) -> None:
    booklet.gap(2)
    booklet.text(verdict, SMALL, KEY, bold=True, indent=INDENT)
    for remark in remarks:
        booklet.text(flowed(remark.strip()), SMALL, MUTED, indent=INDENT)
