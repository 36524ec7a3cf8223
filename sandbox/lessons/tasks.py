"""Which steps of a lesson make up each run, and where those runs start and end.

Steps are counted from 1. In place of a variant's name, None means the unchanged world.
"""

from ..engine.lesson import Lesson, LessonStep


def variant_at(lesson: Lesson, number: int) -> str | None:
    """The variant that a step is about: the last that a step so far has started."""
    restarts = (step.restart for step in reversed(lesson.steps[:number]))
    name = next(filter(None, restarts), lesson.name)
    return None if name == lesson.name else name


def tasks_until(lesson: Lesson, number: int) -> dict[int, LessonStep]:
    """The steps whose tasks make up one run, from its restart to this step."""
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
    """Where the earlier steps leave the run for this one, if that is the same for everyone."""
    earlier = [step for at, step in tasks_until(lesson, number).items() if at < number]
    waited = [step for step in earlier if step.waits]
    return _end_of(waited)


def end_of(lesson: Lesson, variant: str | None) -> int | None:
    """Where the last run of a variant ends, if that is the same for everyone."""
    return _end_of([*tasks_of(lesson, variant).values()])


def _end_of(tasks: list[LessonStep]) -> int | None:
    if not tasks or tasks[-1].wait_for or not tasks[-1].run_to:
        return None
    return max(step.run_to or 0 for step in tasks if not step.wait_for)
