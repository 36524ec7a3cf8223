"""Prove the past of a reopened save, one stretch at a time, and cut off what cannot be replayed.

A stretch runs from one landmark to the next. It is replayed on a copy, and nothing of it is shown
or recorded unless that replay arrives at the next landmark's digest.
"""

from dataclasses import replace

from ..errors import SandboxError
from ..records.history import MetricRows
from .checkpoints import Checkpoints
from .cursor import Cursor, Progress
from .future import START, Future, Landmark, Recording
from .origin import Moment
from .run_log import RunLog
from .starting import start_from


def prove_way_to(future: Future, target: Moment, progress: Progress | None = None) -> None:
    """Prove all that must be replayed to show `target`. Raise if the past is cut after it."""
    while True:
        landmark = future.landmark_before(target)
        is_landmark = landmark is not None and landmark.moment == target
        if target < future.first and not is_landmark:
            raise SandboxError(future.why_cut)
        since = min(target, future.awake.until)
        later = (each.moment for each in future.landmarks if each.moment >= target)
        until = next(later, future.end)
        if ahead := [each for each in future.unproved if since < each.moment <= until]:
            prove(future, ahead[-1], progress, target)
        elif _can_restore(future, since):
            return


def prove_whole_past(future: Future, progress: Progress | None = None) -> None:
    while unproved := future.unproved:
        prove(future, unproved[-1], progress)


def prove_next_stretch(future: Future, moment: Moment) -> Moment | None:
    """Prove what lies just ahead of a moment, and return how far that is, if not to the end."""
    while ahead := next((each for each in future.landmarks if each.moment > moment), None):
        if ahead.is_proved or moment < future.first:
            return ahead.moment
        prove(future, ahead)
    return None


def prove(
    future: Future, goal: Landmark, progress: Progress | None = None, wanted: Moment = START
) -> None:
    """Replay the stretch that ends at a landmark, and cut the past there if the replay differs.

    It leaves a checkpoint at the `wanted` moment, if that is on the way.
    """
    earlier = [each for each in future.landmarks if future.first <= each.moment < goal.moment]
    if earlier and not _can_restore(future, earlier[-1].moment):
        return
    start, until = earlier[-1] if earlier else None, future.awake.until
    begun = (start.moment if start else future.first).step
    # A rough log is replaced whole, so its replay goes on to the end of the records.
    is_whole = future.awake.run_log.is_rough and begun == future.first.step
    goals = (
        [each for each in future.landmarks if each.moment >= goal.moment] if is_whole else [goal]
    )
    last = max(goals[-1].moment, until) if is_whole else goal.moment

    def report_progress(done: int, total: int) -> None:
        if progress:
            progress(replay.step - begun, last.step - begun)

    try:
        replay = _from_first(future) if is_whole else _from_landmark(future, start)
        for goal in goals:
            for moment in sorted(min(each, goal.moment) for each in (wanted, until, goal.moment)):
                replay.replay(moment, report_progress)
                replay.checkpoints.take(replay.simulation, replay.moment)
            if (replay.moment, replay.simulation.digest()) != (goal.moment, goal.digest):
                raise SandboxError(f"a replay differs by step {goal.moment.step:,}")
    except SandboxError as error:
        cut_at(future, goal, f"{goal.doubt}, and {error}")
        return
    if is_whole:
        totals = replay.totals
        replay.replay(last, report_progress)
        _adopt_whole(future, replay, goal, totals)
    else:
        _adopt_stretch(future.awake, replay)
        future.landmarks = tuple(
            replace(each, is_proved=True) if each is goal else each for each in future.landmarks
        )


def _from_landmark(future: Future, start: Landmark | None) -> Cursor:
    """Make a cursor on a copy of the future, which records only the lineage and checkpoints."""
    moment = start.moment if start else future.first
    if start and (known := future.awake.checkpoints.latest(moment)) and known.moment == moment:
        start = replace(start, stored=known)  # which is quicker to open
    simulation, lineage = future.open(start)
    run_log, lineage.whole = replace(RunLog.begin(simulation), lineage=lineage), False
    recording = Recording(future.awake.journal, run_log, Checkpoints(), future.end)
    recording.checkpoints.take(simulation, moment)
    return Cursor(
        replace(future, landmarks=(), recording=recording), simulation, moment.edit_groups
    )


def _from_first(future: Future) -> Cursor:
    """Make a cursor on a copy of the future, which records everything anew."""
    simulation, run_log = start_from(future.origin)
    run_log.history.every = future.awake.run_log.history.every
    recording = Recording(future.awake.journal, run_log, Checkpoints(), future.first)
    recording.checkpoints.take(simulation, future.first)
    copy = replace(future, landmarks=(), recording=recording)
    return Cursor(copy, simulation, future.first.edit_groups)


def _adopt_stretch(recording: Recording, replay: Cursor) -> None:
    lineage = replay.run_log.lineage
    if replay.moment > recording.until:
        lineage.cut(recording.until.tick)
    recording.run_log.lineage.merge(lineage)
    for checkpoint in replay.checkpoints:
        if checkpoint.moment <= recording.until:
            recording.checkpoints.add(checkpoint)


def _adopt_whole(future: Future, replay: Cursor, landmark: Landmark, totals: MetricRows) -> None:
    """Give a future the records of its replay, except where its own are fuller.

    `totals` are those that the replay had at the landmark.
    """
    own, first = future.awake.run_log, future.first
    start = own.history.rows.steps[0]
    # The replay's history is better if the saved one lacks its start, or holds only samples.
    is_fuller = start < first.step or (start == first.step and not own.history.rows.exact_from)
    if is_fuller and future.awake.until == replay.moment:
        own.history.shift(future.open(landmark)[0].totals or totals, totals)
        replay.run_log.history = own.history
    if future.cut:
        replay.run_log.keep_earlier_events(own, first.step)
        replay.run_log.milestone = own.milestone
    replay.keep_place()
    future.recording, future.stored_log = replay.future.recording, None
    future.landmarks = tuple(each for each in future.landmarks if each.moment < first)


def _can_restore(future: Future, moment: Moment) -> bool:
    """Get a checkpoint ready. If the world refuses to load a landmark, drop that landmark."""
    landmark = future.landmark_before(min(moment, future.awake.until))
    try:
        future.checkpoint_before(moment)
    except SandboxError:
        if landmark is None:
            raise
        _drop(future, landmark)
        return False
    return True


def cut_at(future: Future, landmark: Landmark, reason: str) -> None:
    """Cut the past at a landmark. If the world refuses to load that landmark, drop it."""
    try:
        simulation, lineage = future.open(landmark)
    except SandboxError:
        _drop(future, landmark)
    else:
        future.awake.run_log.lineage.merge(lineage)
        future.cut_past(reason, simulation, landmark.moment)


def _drop(future: Future, landmark: Landmark) -> None:
    """Join the stretches on either side of a landmark that is of no use."""
    earlier = [each for each in future.landmarks if each.moment < landmark.moment]
    later = [each for each in future.landmarks if each.moment > landmark.moment]
    if not landmark.is_proved and later:
        later[0] = replace(later[0], is_proved=False)
    elif not landmark.is_proved:  # nothing can vouch for the records of that last stretch
        until = max([future.first, *(each.moment for each in earlier)])
        future.recording = future.awake.up_to(until, future.awake.journal)
    future.landmarks, future.stored_log = (*earlier, *later), None
