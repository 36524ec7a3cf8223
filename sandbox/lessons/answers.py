"""Work out a question's right answer for one pupil, and judge what that pupil wrote."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

from ..engine.lesson import GENERATION, AnswerKey, Lesson, LessonStep
from ..engine.timeline import Timeline
from ..errors import SandboxError
from ..util.formulas import value_of
from ..util.text import tidy
from .cladograms import nearest_first, text_of, whole_tree
from .readings import PupilsRuns
from .specimens import specimens_at
from .tasks import read_step, tasks_until, variant_at
from .typed_numbers import TypedNumber, is_per_cent, read_typed
from .variants import handout_of
from .work import Seen, Work

ROUNDING = 1e-9


class Expected(NamedTuple):
    """The right choices, or the right number. It has neither if the run has no such number."""

    choices: tuple[str, ...] = ()
    number: float | None = None
    time: int | None = None  # at which it was read from the run
    generation: float | None = None  # that the run had reached then, if the lesson counts them

    @property
    def is_known(self) -> bool:
        return bool(self.choices) or self.number is not None


def expected_answers(
    timeline: Timeline, work: Work, keys: Mapping[int, LessonStep] | None = None
) -> dict[int, Expected]:
    """The right answer to each question that has a key, except where its run is not yet made.

    `keys` gives the teacher's steps to use in place of the pupil's own, by the pupil's numbers.
    """
    if keys is None:
        assert timeline.origin.briefing.handout
        keys = dict(enumerate(timeline.origin.briefing.handout.lesson.steps, 1))
    found: dict[int, Expected | None] = {}
    for number, step in keys.items():
        if step.key and step.key.mystery:
            found[number] = _own_pattern(timeline, work)
        elif step.has_key:
            seen = None if step.prediction else work.seen.get(number)
            found[number] = _expected(PupilsRuns(timeline, seen), number, step)
    return {number: each for number, each in found.items() if each is not None}


def place_asked_about(timeline: Timeline, number: int) -> tuple[str, int] | None:
    """The future and the time that must be on show for a step's question to be answered.

    There are none if the question names a time or a run of its own, if the pupil chooses when
    to stop, or if its run is not yet made.
    """
    lesson = handout_of(timeline.origin).lesson
    step, own = lesson.steps[number - 1], variant_at(lesson, number) or lesson.name
    key = step.key or AnswerKey()
    is_elsewhere = (
        key.at is not None or step.rewind_to is not None or key.variant not in (None, own)
    )
    is_free = not any(each.waits for each in tasks_until(lesson, number).values())
    if not key.formulas or step.prediction or is_elsewhere or is_free:
        return None
    return PupilsRuns(timeline, Seen(timeline.future.number, timeline.step)).place_after(number)


def fixed_answer(step: LessonStep) -> Expected | None:
    """The right answer, if it is the same for every pupil."""
    if key := step.key:
        return None if key.value is None else Expected(number=key.value)
    if not step.has_key:
        return None
    return Expected(step.answer if isinstance(step.answer, tuple) else (str(step.answer),))


def needed_step(lesson: Lesson, number: int) -> int:
    """The last step whose run a question's key reads, or that a prediction is about."""
    step = lesson.steps[number - 1]
    key = step.key or AnswerKey()
    variants = [key.variant, *filter(None, [key.minus])]
    last = max(read_step(lesson, number, name, step.prediction, key.at) for name in variants)
    return max(tasks_until(lesson, last), default=last)


def is_right(step: LessonStep, answer: str, expected: Expected) -> bool:
    """Judge an answer. Raises SandboxError, in words for the pupil, if it cannot be read."""
    if step.tree:
        return text_of(whole_tree(answer)) in expected.choices
    if step.choices:
        if tidy(answer) not in map(tidy, step.choices):
            raise SandboxError("This is not one of the choices.")
        return tidy(answer) in map(tidy, expected.choices)
    assert expected.number is not None
    key = step.key or AnswerKey()
    return any(_is_near(typed, expected.number, key) for typed in typed_numbers(step, answer))


def typed_numbers(step: LessonStep, answer: str) -> list[TypedNumber]:
    """What an answer may mean, the likeliest first. Raises SandboxError if it is no number."""
    readings = read_typed(answer, step.unit)
    if not step.unit and re.search(r"%|per ?cent", step.question, re.IGNORECASE):
        readings = [*read_typed(answer, "%"), *readings]  # the lesson may have left out its unit
    return readings


def in_words(step: LessonStep, expected: Expected) -> str:
    """Write a right answer, such as "0.43" or "greater or the same"."""
    if expected.number is None:
        return " or ".join(expected.choices)
    return with_unit(expected.number, step.unit)


def with_unit(number: float, unit: str) -> str:
    figures = f"{number:,.0f}" if 1000 <= abs(number) < 1e15 else f"{number + 0.0:.4g}"
    is_joined = not unit or unit.startswith(":") or (is_per_cent(unit) and unit[0] == "%")
    return f"{figures}{'' if is_joined else ' '}{unit}"


def mystery_seed(work: Work, run_seed: int) -> int:
    """The seed that decides a pupil's mystery."""
    return run_seed if work.mystery_seed is None else work.mystery_seed


def _own_pattern(timeline: Timeline, work: Work) -> Expected:
    if (mystery := handout_of(timeline.origin).lesson.mystery) is None:
        return Expected()
    return Expected((mystery.pattern_of(mystery_seed(work, timeline.simulation.seed)).name,))


def _expected(runs: PupilsRuns, number: int, step: LessonStep) -> Expected | None:
    if (key := step.key) is None or key.value is not None:
        return fixed_answer(step)
    if key.specimens:
        return _of_specimens(runs, number, key)
    numbers, first = [0.0] * len(key.formulas), None
    for sign, variant in [(1, key.variant), *[(-1, key.minus)] * bool(key.minus)]:
        last = read_step(runs.lesson, number, variant, step.prediction, key.at)
        for weight, at in [(sign, key.at), *[(-sign, key.since)] * (key.since is not None)]:
            if not last or (reading := runs.after(last, at)) is None:
                return None
            first = first or reading
            try:
                for place, formula in enumerate(key.formulas):
                    numbers[place] += weight * value_of(formula, reading.values)
            except SandboxError:  # a save's lesson can be edited by hand
                return Expected()
    if not (numbers and first) or not all(map(math.isfinite, numbers)):
        return Expected()
    generation = first.values.get(GENERATION, math.nan) if runs.lesson.generations else math.nan
    when = Expected(time=first.time, generation=None if math.isnan(generation) else generation)
    if not step.choices:
        return when._replace(number=numbers[0])
    return when._replace(choices=_right_choices(step, key, numbers))


def _of_specimens(runs: PupilsRuns, number: int, key: AnswerKey) -> Expected | None:
    has_run, found = specimens_at(runs, number)
    if found is None:
        return Expected() if has_run else None
    if key.specimens == "sister":
        return Expected(tuple(found.sisters), time=found.step)
    return Expected(tuple(map(text_of, nearest_first(found.letters, found.dna))))


def _right_choices(step: LessonStep, key: AnswerKey, numbers: list[float]) -> tuple[str, ...]:
    within = key.within or 0
    if key.largest or key.smallest:
        best = max(numbers) if key.largest else min(numbers)
        gaps = zip(step.choices, (abs(each - best) for each in numbers), strict=False)
        return tuple(choice for choice, gap in gaps if gap <= within + ROUNDING * abs(best))
    # Try each edge of a case that is within reach, and a number on each side of it.
    value = round(numbers[0], 12)
    edges = (edge for case in key.cases for edge in (case.above, case.below) if edge is not None)
    near = (each for edge in edges for each in (edge - ROUNDING, edge, edge + ROUNDING))
    tried = [value, *(each for each in near if abs(each - value) <= within)]
    first = (next((case.choice for case in key.cases if case.holds(each)), "") for each in tried)
    return tuple(filter(None, dict.fromkeys(first)))


def _is_near(typed: TypedNumber, right: float, key: AnswerKey) -> bool:
    within = key.within
    if within is None:
        second_figure = 10.0 ** (math.floor(math.log10(abs(right))) - 1) if right else 0
        last_digit = typed.last_digit
        if key.value is not None:  # the key may itself be rounded, as 0.33 is for a third
            last_digit = max(last_digit, 10.0 ** -len(f"{right:.12f}".rstrip("0").split(".")[1]))
            last_digit = typed.last_digit if right == int(right) else last_digit
        within = min(last_digit, second_figure) / 2
    return abs(typed.value - right) <= within + ROUNDING * max(abs(right), ROUNDING)
