"""Check a pupil's run against its lesson: the steps that it has been through, and other edits."""

from contextlib import suppress
from typing import Any

import numpy as np
from msgspec.structs import replace

from ..analysis.charts import curves
from ..engine.lesson import EarlierRun, Handout, LessonStep, RunReview, is_harmless
from ..engine.origin import AnyOrigin, EditGroup, Moment, checked_edit
from ..engine.timeline import Progress, Timeline
from ..errors import SandboxError
from ..kit.edits import SetParams
from ..kit.params import Value, as_dict, changed, checked
from ..storage.lessons import (
    attributed_edits,
    had_ended,
    lesson_parameters,
    own_start,
    variant_origin,
)
from ..storage.sources import launch
from ..util.text import counted

EARLIER_ROWS = 300
MOST_REPLAY = 100_000  # steps that reading one run of a hand-in may take
MOST_WORDS = 200  # characters, to say what was changed by hand

Attributed = list[tuple[EditGroup[Any], int | None]]


def review(timeline: Timeline) -> RunReview:
    """Review a lesson's run from its start to the lesson's end, wherever it stands now."""
    handout = _handout(timeline.origin)
    lesson, end = handout.lesson, _lessons_end(timeline)
    edits = [*attributed_edits(timeline)][: end.edit_groups]
    pressed = frozenset(number for _, number in edits if number)
    undone = frozenset(
        number
        for number, step in enumerate(lesson.steps, 1)
        if lesson.variant_at(number) == handout.variant
        and ((step.edits and number not in pressed) or not _has_waited(timeline, step))
    )
    by_hand = _edit_by_hand(handout, edits) or _parameter_by_hand(timeline, edits, end.step)
    return RunReview(handout.variant, end.step, undone, by_hand[:MOST_WORDS], pressed)


def go_to_lessons_end(timeline: Timeline, progress: Progress | None = None) -> None:
    """Move a run that was rewound, or played on, to where the lesson has it end."""
    end = _lessons_end(timeline)
    if end != timeline.moment and (progress or end.step <= MOST_REPLAY):
        with suppress(SandboxError):  # a save that cannot be replayed stays where it is
            timeline.go(end, progress)


def earlier_run(timeline: Timeline, progress: Progress | None = None) -> EarlierRun:
    """Go to the lesson's end, and return what a hand-in keeps of the run after a restart."""
    go_to_lessons_end(timeline, progress)
    simulation, reviewed = timeline.simulation, review(timeline)
    made = timeline.journal[: timeline.moment.edit_groups]
    return EarlierRun(
        reviewed.variant,
        simulation.seed,
        timeline.origin.params,
        changed(simulation.params),
        sum(not all(map(is_harmless, edit_group.edits)) for edit_group in made),
        simulation.ending is not None,
        curves.columns_of(timeline.history, EARLIER_ROWS),
        reviewed.undone,
        reviewed.by_hand,
    )


def own_parameters(timeline: Timeline) -> dict[str, Value]:
    """The parameters that the pupil has set so far, which a restart keeps."""
    params = own_start(timeline.origin)
    for edit_group, number in [*attributed_edits(timeline)][: timeline.moment.edit_groups]:
        params |= {} if number else _settings(timeline, edit_group)
    return params


def has_own_edits(timeline: Timeline) -> bool:
    """Whether the pupil made an edit, other than by a step's button or of a parameter."""
    groups = (edit_group for edit_group, number in attributed_edits(timeline) if not number)
    return any(not isinstance(edit, SetParams) for group in groups for edit in group.edits)


def with_review(run: EarlierRun, origin: AnyOrigin) -> EarlierRun:
    """Review an earlier run from a save of format 2, which says only how many edits it had.

    Where there is doubt, the run is made again with no edits, to see whether it ends the same.
    """
    if run.by_hand is not None:
        return run
    lesson, last = _handout(origin).lesson, int(curves.rows_of(run.columns).steps[-1])
    start = replace(variant_origin(origin, run.variant or lesson.name), params=run.start)
    again, tasks = launch(start, run.seed), lesson.tasks_of(run.variant)
    buttons = [number for number, step in tasks.items() if step.edits]
    is_played_on = last > (lesson.end_of(run.variant) or last)
    is_in_doubt = run.edits or is_played_on or any(step.wait_for for step in tasks.values())
    # Where a step's button was pressed is not known, so a run with one cannot be made again.
    if is_in_doubt and not buttons and last <= MOST_REPLAY:
        for _ in again.play(last):
            pass
        if _ends_the_same(again, run):
            return earlier_run(again)
    run = replace(run, undone=frozenset(buttons[run.edits :]))
    if (extra := run.edits - len(buttons)) > 0 and not (lesson.tools or _is_set_apart(run, again)):
        return replace(run, by_hand=f"{counted(extra, 'edit')} by hand")
    return replace(run, by_hand=review(again).by_hand)


def _handout(origin: AnyOrigin) -> Handout:
    assert origin.briefing.handout
    return origin.briefing.handout


def _lessons_end(timeline: Timeline) -> Moment:
    """The last moment that counts. What a pupil does after the lesson's run is over is play."""
    handout, end = _handout(timeline.origin), timeline.end
    last = handout.lesson.end_of(handout.variant)
    if last is None or not timeline.first.step < last <= end.step:
        return end
    return Moment(last, sum(each.step < last for each in timeline.journal[: end.edit_groups]))


def _has_waited(timeline: Timeline, step: LessonStep) -> bool:
    """Whether the run has come to where the step stops it, as far as its records can tell."""
    last, wait = timeline.end.step, step.wait_for
    goal = step.run_to or timeline.origin.briefing.stop_at
    if not step.waits or (goal and last >= goal) or had_ended(timeline, timeline.end):
        return True
    if wait is None:
        return False
    if wait.metric is None:
        return any(each.kind == wait.event for each in timeline.run_log.events_until(timeline.end))
    rows = timeline.run_log.history.rows
    values = [*curves.column(rows, wait.metric), *curves.column(timeline.latest, wait.metric)]
    is_thinned = len(rows) <= last
    return is_thinned or any(map(wait.holds, values))


def _edit_by_hand(handout: Handout, edits: Attributed) -> str:
    own = (edit for edit_group, number in edits if not number for edit in edit_group.edits)
    changing = (edit for edit in own if not (isinstance(edit, SetParams) or is_harmless(edit)))
    return "" if handout.lesson.tools else next((f"the edit “{edit}”" for edit in changing), "")


def _parameter_by_hand(timeline: Timeline, edits: Attributed, last: int) -> str:
    """Name a parameter that was changed though locked, or whose change does not show at the end.

    Runs are grouped by the parameters that they end with, so any other change keeps a run apart.
    """
    origin, lesson = timeline.origin, _handout(timeline.origin).lesson
    last = lesson.end_of(_handout(origin).variant) or last
    wanted, own = lesson_parameters(origin), own_start(origin)
    strayed = set(own)
    timed = [(edit_group, False) for edit_group in origin.schedule if edit_group.step <= last]
    made = [(edit_group, not number) for edit_group, number in edits]
    for edit_group, is_by_hand in sorted([*timed, *made], key=lambda pair: pair[0].step):
        for name, value in _settings(timeline, edit_group).items():
            own.pop(name, None)
            if not is_by_hand:
                wanted[name] = value
            elif value != wanted[name]:
                own[name] = value
                strayed.add(name)
    hidden = (name for name in sorted(strayed) if lesson.locks(name) or name not in own)
    return next((f"another value of {name}" for name in hidden if not lesson.offers(name)), "")


def _settings(timeline: Timeline, edit_group: EditGroup[Any]) -> dict[str, Value]:
    edits = (edit for edit in edit_group.edits if isinstance(edit, SetParams))
    return checked(timeline.world.params, {k: v for edit in edits for k, v in edit.values.items()})


def _is_set_apart(run: EarlierRun, again: Timeline) -> bool:
    """Whether the run ended with other values than the lesson's, for parameters that are free."""
    lesson, world = _handout(again.origin).lesson, again.world
    tables = [table for step in lesson.tasks_of(run.variant).values() for table in step.edits]
    pressed = EditGroup(0, tuple(checked_edit(world, table) for table in tables))
    wanted, final = lesson_parameters(again.origin), as_dict(world.params()) | run.changes
    for edit_group in (*again.origin.schedule, pressed):
        wanted |= _settings(again, edit_group) if edit_group.step <= run.last_step else {}
    differing = [name for name, value in wanted.items() if final.get(name, value) != value]
    return bool(differing) and not any(map(lesson.locks, differing))


def _ends_the_same(timeline: Timeline, run: EarlierRun) -> bool:
    names = [each.name for each in timeline.world.metrics if each.name in run.columns]
    kept = curves.rows_of(run.columns).under(names).values[-1]
    return np.array_equal(timeline.latest.under(names).values[0], kept, equal_nan=True)
