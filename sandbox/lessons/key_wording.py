"""Put a question's key into words, for the teacher's copy of a worksheet."""

from ..catalog import load_world
from ..engine.lesson import AnswerKey, Case, Lesson
from ..engine.origin import AnyOrigin
from ..util.wording import listed
from .answers import needed_step, with_unit
from .tasks import read_step, variant_at


def key_in_words(origin: AnyOrigin, lesson: Lesson, number: int) -> str:
    step, world = lesson.steps[number - 1], load_world(origin.world)
    if (key := step.key) is None:
        if isinstance(step.answer, str) and step.answer:
            return f"Model answer: {step.answer.strip()}"
        return "Any prediction will do." if step.prediction else "The lesson gives no answer."
    within = f", to within {key.within:g}" if key.within else ""
    if key.value is not None:
        return f"Answer: {with_unit(key.value, step.unit)}{within}."
    if not key.formulas:
        return "The answer differs from pupil to pupil. The marks sheet shows each one's."
    titles = {metric.name: f"“{metric.title}”" for metric in world.metrics}
    what = listed([titles.get(formula, f"“{formula}”") for formula in key.formulas])
    if not key.metric:
        what = f"whichever is {'largest' if key.largest else 'smallest'} of {what}"
    when = _when(lesson, number, key, world.step_name)
    cases = "".join(f" {_case(case)}" for case in key.cases)
    return f"From each pupil's own run: {what}, {when}{within}.{cases}"


def _when(lesson: Lesson, number: int, key: AnswerKey, clock: str) -> str:
    last = read_step(lesson, number, key.variant, lesson.steps[number - 1].prediction, key.at)
    words = (
        f"after step {needed_step(lesson, number)}" if key.at is None else f"at {clock} {key.at:,}"
    )
    if lesson.variants:
        words += f" in the run “{variant_at(lesson, last) or lesson.name}”"
    if key.since is not None:
        words += f", as the change since {clock} {key.since:,}"
    return words + (f", less the same in “{key.minus}”" if key.minus else "")


def _case(case: Case) -> str:
    limits = [f"{case.above:g} or more"] if case.above is not None else []
    limits += [f"{case.below:g} or less"] if case.below is not None else []
    return f"{f'If it is {listed(limits)}' if limits else 'Otherwise'}: “{case.choice}”."
