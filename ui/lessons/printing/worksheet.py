"""A lesson on paper: blank, with room to write, or the teacher's copy with the answers."""

from sandbox.engine.lesson import Lesson, LessonStep
from sandbox.engine.origin import AnyOrigin
from sandbox.lessons.answers import fixed_answer
from sandbox.lessons.key_wording import key_in_words
from sandbox.lessons.variants import step_text
from sandbox.util.text import counted

from ...common.widgets import flowed
from .pages import HEADING, KEY, MUTED, SMALL, TITLE, WIDTH, Booklet, Strip

LEAST_LINES, MOST_LINES = 3, 10  # to write an answer on
NUMBER_WIDTH, TREE_HEIGHT = 200, 170


def worksheet(origin: AnyOrigin, lesson: Lesson, with_answers: bool) -> Booklet:
    title = origin.briefing.title or origin.world
    booklet = Booklet(f"{title}: teacher's copy" if with_answers else title)
    booklet.text(title, TITLE, bold=True)
    total = lesson.total_marks
    if with_answers:
        booklet.text(f"Teacher's copy, with the answers. {counted(total, 'mark')} in all.", ink=KEY)
    else:
        marks = f"Marks: ______ of {total}" if total else ""
        booklet.blank("Name", marks, 0.72 * WIDTH)
    booklet.gap(14)
    _add_paragraphs(booklet, origin.briefing.text)
    for number, step in enumerate(lesson.steps, 1):
        booklet.gap(16)
        first = len(booklet.strips)
        booklet.text(f"{number}. {step.title}", HEADING, bold=True)
        booklet.gap(3)
        _add_paragraphs(booklet, step_text(lesson, step))
        if not step.prediction:
            _add_presses(booklet, step)
        if step.question:
            booklet.text(f"{step.question}{_label(step)}", bold=True)
            booklet.gap(5)
            if with_answers:
                _add_answer(booklet, origin, lesson, number)
            else:
                _add_room(booklet, step)
        if step.prediction:
            booklet.gap(6)
            _add_presses(booklet, step)
        booklet.keep_together(first)
    return booklet


def _add_paragraphs(booklet: Booklet, text: str) -> None:
    for paragraph in flowed(text.strip()).splitlines():
        booklet.text(paragraph)
        booklet.gap(6)


def _add_presses(booklet: Booklet, step: LessonStep) -> None:
    """Say what a step asks to be done in the window, unless its text does."""
    run = f"run “{step.restart}”" if step.restart else "run this step"
    deeds = [f"press {step.button}" if step.button else run] * step.has_task
    deeds += [f"press {step.button}" if step.button else "rewind"] * (step.rewind_to is not None)
    deeds += ["press Breed"] if step.cross else []
    deeds += [f"press Try It {step.repeat.times} Times"] if step.repeat else []
    if deeds := [deed for deed in deeds if deed.casefold() not in flowed(step.text).casefold()]:
        booklet.text(f"In the window, {', and then '.join(deeds)}.", ink=MUTED)
        booklet.gap(6)


def _label(step: LessonStep) -> str:
    parts = ["prediction"] * step.prediction + [counted(step.worth, "mark")] * bool(step.worth)
    return f"  [{', '.join(parts)}]".replace(" mark", "\N{NO-BREAK SPACE}mark") if parts else ""


def _add_room(booklet: Booklet, step: LessonStep) -> None:
    for choice in step.choices:
        booklet.choice(choice, is_ticked=False)
    if step.tree:
        booklet.text("Draw your tree here.", SMALL, MUTED)
        booklet.strips.append(Strip(TREE_HEIGHT, lambda _: None))  # unlike a gap, it must fit
    elif step.wants_number:
        booklet.blank(after=step.unit, width=NUMBER_WIDTH)
    elif not step.choices:
        for _ in range(min(MOST_LINES, max(LEAST_LINES, 2 * step.worth))):
            booklet.blank()


def _add_answer(booklet: Booklet, origin: AnyOrigin, lesson: Lesson, number: int) -> None:
    step = lesson.steps[number - 1]
    fixed = fixed_answer(step)
    for choice in step.choices:
        booklet.choice(choice, is_ticked=bool(fixed and choice in fixed.choices))
    if not (fixed and step.choices):
        booklet.text(flowed(key_in_words(origin, lesson, number)), ink=KEY)
    if step.feedback:
        booklet.gap(4)
        booklet.text(f"Feedback: {flowed(step.feedback.strip())}", SMALL, MUTED)
