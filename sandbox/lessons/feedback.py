"""What a pupil is told once an answer is checked, or once a prediction's run is over."""

from typing import NamedTuple

from ..engine.lesson import LessonStep
from ..errors import SandboxError
from .answers import Expected, in_words, is_right


class Feedback(NamedTuple):
    heading: str
    text: str
    is_right: bool | None = None  # None if nothing is judged, as for a prediction


def after_check(step: LessonStep, answer: str, expected: Expected | None, clock: str) -> Feedback:
    """Judge a checked answer. `clock` is the world's word for a step, such as "turn"."""
    if expected is None:
        return Feedback("Your answer is recorded.", step.feedback)
    if not expected.is_known:
        why = "Your run has no such number, so your teacher will mark this."
        return Feedback("Your answer is recorded.", _joined(why, step.feedback))
    try:
        right = is_right(step, answer, expected)
    except SandboxError:  # a save's answers can be edited by hand
        right = False
    told = "" if right and step.choices else right_answer(step, expected, clock)
    return Feedback("Right." if right else "Not right.", _joined(told, step.feedback), right)


def after_run(step: LessonStep, answer: str, expected: Expected | None, clock: str) -> Feedback:
    """Put a prediction beside what happened, without calling it right or wrong."""
    heading = f"You predicted: {answer.strip()}" if answer.strip() else "You made no prediction."
    happened = right_answer(step, expected, clock) if expected and expected.is_known else ""
    return Feedback(heading, _joined(happened, step.feedback) or "Did your run bear it out?")


def right_answer(step: LessonStep, expected: Expected, clock: str, whose: str = "your") -> str:
    """State the right answer. Only one that was read from the run is said to have happened."""
    words = in_words(step, expected)
    if expected.time is None:
        usual = "What to expect" if step.choices else "What to expect on average"
        return f"{usual if step.prediction else 'The answer'}: {words}"
    if step.prediction:
        return f"What happened in {whose} run: {words}"
    if expected.generation is not None:
        return f"In {whose} run, at generation {expected.generation:,.1f}: {words}"
    return f"In {whose} run, at {clock} {expected.time:,}: {words}"


def _joined(*paragraphs: str) -> str:
    return "\n\n".join(filter(None, map(str.strip, paragraphs)))
