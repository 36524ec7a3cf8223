"""Start the variants of a lesson's world, from any run of that lesson."""

from msgspec.structs import replace

from ..catalog import load_world
from ..engine.lesson import Handout, Lesson, LessonStep, Variant
from ..engine.origin import AnyOrigin, EditGroup
from ..engine.schedule import filtered, without
from ..engine.timed_edits import schedule_of, tables_of, timed_edit, tracked_name
from ..errors import SandboxError, unknown
from ..kit.edits import Edit
from ..kit.params import Value, as_dict


def handout_of(origin: AnyOrigin) -> Handout:
    assert origin.briefing.handout
    return origin.briefing.handout


def variant_origin(origin: AnyOrigin, name: str) -> AnyOrigin:
    """Return the origin of a variant: the lesson's world at step 0, with the seed of `origin`."""
    handout, world = handout_of(origin), load_world(origin.world)
    known = {each.name: each for each in (Variant(handout.lesson.name), *handout.lesson.variants)}
    if name not in known:
        raise SandboxError(unknown("variant", name, known))
    variant = known[name]
    timed = [timed_edit(world, table) for table in handout.edits]
    kept = schedule_of(each for each in timed if not edit_names(each) & set(variant.without))
    kept = filtered(kept, lambda edit: without(edit, variant.params, seed=False))
    tables = [*tables_of(kept), *variant.edits]
    handout = replace(handout, variant=None if name == handout.lesson.name else name)
    return replace(
        origin,
        params=handout.params | variant.params,
        schedule=schedule_of(timed_edit(world, table) for table in tables),
        briefing=replace(origin.briefing, handout=handout),
        snapshot=None,
        first_parent_lines=(),
        pending=(),
    )


def as_handed_out(origin: AnyOrigin) -> AnyOrigin:
    """Return the origin that the lesson's file gives. It has a seed only if the file does."""
    handout = handout_of(origin)
    return replace(variant_origin(origin, handout.lesson.name), seed=handout.seed)


def own_start(origin: AnyOrigin) -> dict[str, Value]:
    """The starting parameters of this run that differ from the lesson's."""
    wanted = lesson_parameters(origin)
    return {name: value for name, value in origin.params.items() if value != wanted.get(name)}


def lesson_parameters(origin: AnyOrigin) -> dict[str, Value]:
    """The value that the lesson gives each parameter at the start of this run's variant."""
    handout = handout_of(origin)
    params = as_dict(load_world(origin.world).params()) | handout.params
    for variant in handout.lesson.variants:
        params |= variant.params if variant.name == handout.variant else {}
    return params


def edit_names(timed: EditGroup[Edit]) -> set[object]:
    """What a variant's `without` can call these edits: their step, names, kinds and groups."""
    kinds = (edit.__struct_config__.tag for edit in timed.edits)
    return {timed.step, *kinds, *filter(None, (timed.name, *map(tracked_name, timed.edits)))}


def step_text(lesson: Lesson, step: LessonStep) -> str:
    """A step's text. One that starts a variant and has no words of its own names that variant."""
    if step.text.strip() or not step.restart:
        return step.text
    role = "the control, " * (step.restart == control_name(lesson))
    return f"This step starts again, with {role}“{step.restart}”."


def control_name(lesson: Lesson) -> str:
    """The name of the variant that the others are compared with.

    If the lesson does not state it, it is a variant with "control" in its name. Failing that, it is
    the first that a step starts and that only leaves out edits, or else the unchanged world.
    """
    called = [name for name in lesson.variant_names if "control" in name.casefold().split()]
    untreated = [e.name for e in lesson.variants if e.without and not (e.params or e.edits)]
    started = [step.restart for step in lesson.steps if step.restart in untreated]
    return lesson.control or [*called, *filter(None, started), lesson.name][0]
