"""Find the steps of a lesson that make up each run, and where those runs start and end.

Steps are counted from 1. In place of a variant's name, None means the unchanged world.
"""

from ..engine.lesson import Lesson, LessonStep


def variant_at(lesson: Lesson, number: int) -> str | None:
    """The variant that is running at a step: the last one started by then."""
    restarts = (step.restart for step in reversed(lesson.steps[:number]))
    name = next(filter(None, restarts), lesson.name)
    return None if name == lesson.name else name


def tasks_until(lesson: Lesson, number: int) -> dict[int, LessonStep]:
    """The steps with a task, from the last restart up to and including this step."""
    tasks: dict[int, LessonStep] = {}
    for at, step in enumerate(lesson.steps[:number], 1):
        tasks = {} if step.restart else tasks
        tasks |= {at: step} if step.has_task else {}
    return tasks


def tasks_of(lesson: Lesson, variant: str | None) -> dict[int, LessonStep]:
    """The steps whose tasks make up the last run of a variant, which is the one handed in."""
    numbers = range(len(lesson.steps), 0, -1)
    return tasks_until(lesson, next((at for at in numbers if variant_at(lesson, at) == variant), 0))


def start_of(lesson: Lesson, number: int) -> int | None:
    """The time at which this step's task begins, or None if that differs between pupils."""
    earlier = [step for at, step in tasks_until(lesson, number).items() if at < number]
    return _end_of([step for step in earlier if step.waits])


def end_of(lesson: Lesson, variant: str | None) -> int | None:
    """The time at which a variant's last run ends, or None if that differs between pupils."""
    return _end_of([*tasks_of(lesson, variant).values()])


def _end_of(tasks: list[LessonStep]) -> int | None:
    if not tasks or tasks[-1].wait_for or not tasks[-1].run_to:
        return None
    return max(step.run_to or 0 for step in tasks if not step.wait_for)


def started_variants(lesson: Lesson, number: int | None = None) -> set[str]:
    """The names of the variants that have been started by a step, or by the lesson's end."""
    return {lesson.name, *(step.restart for step in lesson.steps[:number] if step.restart)}


def predicted_step(lesson: Lesson, number: int) -> int | None:
    """The step whose task a prediction is about: the first with one, from its own step on."""
    later = enumerate(lesson.steps[number - 1 :], number)
    return next((at for at, step in later if step.has_outcome), None)


def read_step(
    lesson: Lesson, number: int, variant: str | None, is_prediction: bool, time: int | None = None
) -> int:
    """The step that leaves a run where a question's key reads it, or 0 if no step has that run.

    Here `variant` is a name, or None for the one that the question is about. A prediction looks
    ahead, to the last task before the next restart or the next prediction.
    """
    steps = dict(enumerate(lesson.steps, 1))
    if is_prediction and (first := predicted_step(lesson, number)):
        later = (at for at in steps if at > first and (steps[at].restart or steps[at].prediction))
        ahead = range(first, next(later, len(steps) + 1))
        number = max((at for at in ahead if steps[at].has_task), default=first)
    wanted = variant or variant_at(lesson, number) or lesson.name
    own = [at for at in steps if (variant_at(lesson, at) or lesson.name) == wanted]
    past, tasks = [at for at in own if at <= number], [at for at in own if steps[at].has_task]
    if is_prediction and time:
        reaching = (at for at in tasks if at >= number and (steps[at].run_to or 0) >= time)
        past += [*reaching][:1]
    return max(past or (tasks if is_prediction else []), default=0)
