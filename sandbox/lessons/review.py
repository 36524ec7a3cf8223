"""Review a pupil's run: which of the lesson's steps it went through, and what else changed it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from msgspec.structs import replace

from ..engine.lesson import Handout, LessonStep
from ..engine.origin import AnyOrigin, EditGroup, Moment, checked_edit
from ..engine.replay import cursor_before
from ..engine.schedule import overridden
from ..engine.timeline import Progress, Timeline
from ..errors import SandboxError
from ..kit.edits import ParameterEdit, SetParams
from ..kit.params import Value, as_dict, checked, find, typed
from ..records.columns import columns_of, metric_values, rows_of
from ..records.tracking import is_harmless
from ..util.text import counted
from ..util.wording import listed
from .locks import locks, offers
from .tasks import end_of, start_of, tasks_of, variant_at
from .variants import handout_of, lesson_parameters, own_start, variant_origin
from .work import EarlierRun, RunReview

EARLIER_ROWS = 300
MOST_REPLAY = 100_000  # steps that reading one run of a hand-in may take
MOST_WORDS = 200  # characters, to say what was changed by hand
MOST_NAMED = 4  # parameters

Attributed = list[tuple[EditGroup[Any], int | None]]
Differences = dict[str, tuple[Value, Value]]  # the lesson's value of a parameter, and the run's


def review(timeline: Timeline) -> RunReview:
    """Review a lesson's run from its start to the lesson's end, wherever it stands now."""
    handout = handout_of(timeline.origin)
    lesson, end = handout.lesson, _lessons_end(timeline)
    edits = [*attributed_edits(timeline)][: end.edit_groups]
    pressed = frozenset(number for _, number in edits if number)
    undone = frozenset(
        number
        for number, step in enumerate(lesson.steps, 1)
        if variant_at(lesson, number) == handout.variant
        and ((step.edits and number not in pressed) or not _has_waited(timeline, step))
    )
    spoiling, own = _parameters_by_hand(timeline, edits, end.step)
    by_hand = (_edit_by_hand(handout, edits) or spoiling)[:MOST_WORDS]
    return RunReview(handout.variant, end.step, undone, by_hand, pressed, _in_words(timeline, own))


def go_to_lessons_end(timeline: Timeline, progress: Progress | None = None) -> None:
    """Move a run that was rewound, or played on, to where the lesson has it end."""
    end = _lessons_end(timeline)
    if end != timeline.moment and (progress or end.step <= MOST_REPLAY):
        with suppress(SandboxError):  # a save that cannot be replayed stays where it is
            timeline.go(end, progress)


def earlier_run(timeline: Timeline, progress: Progress | None = None) -> EarlierRun:
    """Go to the lesson's end, and return a summary of the run."""
    go_to_lessons_end(timeline, progress)
    simulation, reviewed = timeline.simulation, review(timeline)
    made = timeline.journal[: timeline.moment.edit_groups]
    return EarlierRun(
        reviewed.variant,
        simulation.seed,
        as_dict(timeline.world.params()) | timeline.origin.params,
        as_dict(simulation.params),
        sum(not all(map(is_harmless, edit_group.edits)) for edit_group in made),
        simulation.ending is not None,
        columns_of(timeline.history, EARLIER_ROWS),
        reviewed.undone,
        reviewed.by_hand,
        own_values=reviewed.own_values,
    )


def attributed_edits(timeline: Timeline) -> Iterator[tuple[EditGroup[Any], int | None]]:
    """Yield each edit group, with the step whose button made it, or None if it was by hand.

    A step's edits are its own only once, and only where the earlier steps leave the run.
    """
    handout = handout_of(timeline.origin)
    lesson = handout.lesson
    buttons = {
        number: tuple(checked_edit(timeline.world, table) for table in step.edits)
        for number, step in enumerate(lesson.steps, 1)
        if step.edits and variant_at(lesson, number) == handout.variant
    }
    # The last run of a variant is the one that counts, so its steps are tried first.
    numbers = list(dict.fromkeys([*tasks_of(lesson, handout.variant), *buttons]))
    for place, edit_group in enumerate(timeline.journal[: timeline.end.edit_groups]):
        before = Moment(edit_group.step, place)
        fitting = (
            number
            for number in numbers
            if buttons.get(number) == edit_group.edits
            and (start_of(lesson, number) in (None, before.step) or had_ended(timeline, before))
        )
        if number := next(fitting, None):
            del buttons[number]
        yield edit_group, number


def had_ended(timeline: Timeline, moment: Moment) -> bool:
    """Whether the run had come to an end by itself at that moment, as a solved maze does."""
    if moment < timeline.first:
        return False
    if moment == timeline.moment:
        return timeline.simulation.ending is not None
    cursor, _ = cursor_before(timeline, moment.step)
    cursor.replay(moment)
    return cursor.simulation.ending is not None


def own_parameters(timeline: Timeline) -> dict[str, Value]:
    """The parameters that the pupil has set so far, which a restart keeps."""
    params = own_start(timeline.origin)
    for edit_group, number in [*attributed_edits(timeline)][: timeline.moment.edit_groups]:
        params |= {} if number else _settings(timeline, edit_group, SetParams)
    return params


def begin_again(run: EarlierRun, origin: AnyOrigin) -> Timeline:
    """Start an earlier run again from step 0. `origin` is that of any run of its lesson."""
    start = variant_origin(origin, run.variant or handout_of(origin).lesson.name)
    schedule = overridden(start, {}, seed=True)
    return Timeline.begin(replace(start, seed=run.seed, params=run.start, schedule=schedule))


def with_review(run: EarlierRun, origin: AnyOrigin) -> EarlierRun:
    """Review an earlier run from a save of format 2, which says only how many edits it had.

    Where there is doubt, the run is made again with no edits, to see whether it ends the same.
    """
    if run.by_hand is not None:
        return run
    lesson, last = handout_of(origin).lesson, int(rows_of(run.columns).steps[-1])
    again, tasks = begin_again(run, origin), tasks_of(lesson, run.variant)
    buttons = [number for number, step in tasks.items() if step.edits]
    is_played_on = last > (end_of(lesson, run.variant) or last)
    is_in_doubt = run.edits or is_played_on or any(step.wait_for for step in tasks.values())
    # Where a step's button was pressed is not known, so a run with one cannot be made again.
    if is_in_doubt and not buttons and last <= MOST_REPLAY:
        for _ in again.play(last):
            pass
        if _ends_the_same(again, run):
            return earlier_run(again)
    own = _differences_at_end(run, again)
    is_set_apart = bool(own) and not any(locks(lesson, name) for name in own)
    run = replace(run, undone=frozenset(buttons[run.edits :]), own_values=_in_words(again, own))
    if (extra := run.edits - len(buttons)) > 0 and not (lesson.tools or is_set_apart):
        return replace(run, by_hand=f"{counted(extra, 'edit')} by hand")
    return replace(run, by_hand=review(again).by_hand)


def _lessons_end(timeline: Timeline) -> Moment:
    """The last moment that counts. Whatever a pupil does after it is ignored."""
    handout, end = handout_of(timeline.origin), timeline.end
    last = end_of(handout.lesson, handout.variant)
    if last is None or not timeline.first.step < last <= end.step:
        return end
    return Moment(last, sum(each.step < last for each in timeline.journal[: end.edit_groups]))


def _has_waited(timeline: Timeline, step: LessonStep) -> bool:
    """Whether the run's records show that it reached the point at which a step stops it."""
    last, wait = timeline.end.step, step.wait_for
    goal = step.run_to or timeline.origin.briefing.stop_at
    if not step.waits or (goal and last >= goal) or had_ended(timeline, timeline.end):
        return True
    if wait is None:
        return False
    if wait.metric is None:
        return any(each.kind == wait.event for each in timeline.run_log.events_until(timeline.end))
    rows = timeline.run_log.history.rows
    values = [*metric_values(rows, wait.metric), *metric_values(timeline.latest, wait.metric)]
    is_thinned = len(rows) <= last
    return is_thinned or any(map(wait.holds, values))


def _edit_by_hand(handout: Handout, edits: Attributed) -> str:
    """Name the first edit that the lesson did not allow, other than a change of parameters."""
    own = (edit for edit_group, number in edits if not number for edit in edit_group.edits)
    changing = (edit for edit in own if not (isinstance(edit, SetParams) or is_harmless(edit)))
    return "" if handout.lesson.tools else next((f"the edit “{edit}”" for edit in changing), "")


def _parameters_by_hand(
    timeline: Timeline, edits: Attributed, last: int
) -> tuple[str, Differences]:
    """Name a parameter that was changed though locked, or whose change does not show at the end.

    Runs are grouped by the parameters that they end with, so any other change keeps a run apart.
    Those that differ at the end are returned too.
    """
    origin, lesson = timeline.origin, handout_of(timeline.origin).lesson
    last = end_of(lesson, handout_of(origin).variant) or last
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
    hidden = (name for name in sorted(strayed) if locks(lesson, name) or name not in own)
    titles = (find(timeline.world.params, e).title for e in hidden if not offers(lesson, e))
    differences = {name: (wanted[name], value) for name, value in own.items()}
    return next((f"another value of {title}" for title in titles), ""), differences


def _in_words(timeline: Timeline, differences: Differences) -> str:
    """Say how the parameters were changed that are unlocked, but that no step offers."""
    lesson = handout_of(timeline.origin).lesson
    changes = [
        f"{find(timeline.world.params, name).title} from " + " to ".join(map(typed, values))
        for name, values in differences.items()
        if not (offers(lesson, name) or locks(lesson, name))
    ]
    if more := len(changes[MOST_NAMED:]):
        changes[MOST_NAMED:] = [f"{more} more"]
    return listed(changes)[: 2 * MOST_WORDS] if changes else ""


def _settings(
    timeline: Timeline, edit_group: EditGroup[Any], kind: Any = ParameterEdit
) -> dict[str, Value]:
    """The parameters that an edit group changes, with the values that they are to have."""
    edits = (edit for edit in edit_group.edits if isinstance(edit, kind))
    return checked(timeline.world.params, {k: v for edit in edits for k, v in edit.values.items()})


def _differences_at_end(run: EarlierRun, again: Timeline) -> Differences:
    """The parameters with which a run ended, where they are not the lesson's."""
    lesson, world = handout_of(again.origin).lesson, again.world
    tables = [table for step in tasks_of(lesson, run.variant).values() for table in step.edits]
    pressed = EditGroup(0, tuple(checked_edit(world, table) for table in tables))
    wanted, final = lesson_parameters(again.origin), as_dict(world.params()) | run.final
    for edit_group in (*again.origin.schedule, pressed):
        wanted |= _settings(again, edit_group) if edit_group.step <= run.last_step else {}
    return {name: (was, final[name]) for name, was in wanted.items() if final.get(name, was) != was}


def _ends_the_same(timeline: Timeline, run: EarlierRun) -> bool:
    names = [each.name for each in timeline.world.metrics if each.name in run.columns]
    kept = rows_of(run.columns).under(names).values[-1]
    return np.array_equal(timeline.latest.under(names).values[0], kept, equal_nan=True)
