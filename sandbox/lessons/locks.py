"""What a lesson lets a pupil change by hand."""

from collections.abc import Iterable

from ..engine.lesson import Lesson
from ..errors import SandboxError
from ..kit.edits import Edit, ParameterEdit, SetParams
from ..kit.params import find, normal_name
from ..kit.world import AnyWorld
from ..records.tracking import is_harmless
from .tasks import end_of, variant_at


def offers(lesson: Lesson, parameter: str) -> bool:
    """Whether any step has a control for this parameter."""
    return any(parameter in step.controls for step in lesson.steps)


def locks(lesson: Lesson, parameter: str) -> bool:
    """Whether pupils may not change a parameter. One that a step offers or sets is never locked."""
    if lesson.locked is not True and parameter not in (lesson.locked or ()):
        return False
    edits = (edit for step in lesson.steps for edit in step.edits if edit.get("edit") == "set")
    is_set = any(parameter in edit.get("values", ()) for edit in edits)
    return not (is_set or offers(lesson, parameter))


def last_step(lesson: Lesson, variant: str | None) -> int | None:
    """The time past which a locked lesson does not let a run go, if there is one."""
    own = [step for at, step in enumerate(lesson.steps, 1) if variant_at(lesson, at) == variant]
    is_open_ended = end_of(lesson, variant) is None or any(step.wait_for for step in own)
    if lesson.locked is not True or lesson.tools or is_open_ended:
        return None
    asked = (step.key.at or 0 for step in lesson.steps if step.key)
    return max(*asked, *(step.run_to or 0 for step in own), 0)


def check_unlocked(world: AnyWorld, lesson: Lesson, edits: Iterable[Edit]) -> None:
    """Refuse an edit by hand that the lesson has locked."""
    for edit in edits:
        if isinstance(edit, ParameterEdit):
            for name in map(normal_name, edit.values):
                if locks(lesson, name):
                    raise SandboxError(
                        f"This lesson has locked “{find(world.params, name).title}”."
                    )
        is_free = lesson.tools or isinstance(edit, SetParams) or is_harmless(edit)
        if lesson.locked is True and not is_free:
            raise SandboxError("This lesson is locked, so its world cannot be changed by hand.")
