"""Check that a reopened save's past can be replayed, and cut off the part that cannot."""

from ..errors import SandboxError
from .origin import Moment, PastDigest
from .timeline import Progress, Timeline, UnprovedPast


def check_at_first_rewind(timeline: Timeline, digests: list[PastDigest], reason: str) -> None:
    """Have a reopened save match these digests before it goes back, or be cut for that reason."""
    timeline.unproved, timeline.before_jump = UnprovedPast(digests, reason), _check_if_going_back


def _check_if_going_back(timeline: Timeline, target: Moment, progress: Progress | None) -> None:
    if (digests := timeline.unproved.digests) and target < digests[-1].moment:
        check_past(timeline, progress)
        if target < timeline.first:
            raise SandboxError(timeline.why_cut)


def check_past(timeline: Timeline, progress: Progress | None = None) -> None:
    """Replay a reopened save, which gives it the checkpoints and records that a rewind needs."""
    unproved, last = timeline.unproved, timeline.recorded

    def report_progress(done: int, total: int) -> None:
        if progress:
            progress(replayed.step - timeline.first.step, last.step - timeline.first.step)

    while True:
        try:
            replayed = timeline.branch_at_first()
            replayed.run_log.history.every = timeline.run_log.history.every
            for expected in unproved.digests:
                replayed.replay(expected.moment, report_progress)
                if expected != PastDigest(replayed.moment, replayed.simulation.digest()):
                    raise SandboxError(f"a replay differs by step {expected.moment.step:,}")
            break
        except SandboxError as error:
            reason = unproved.fallback.reason if unproved.fallback else unproved.reason
            timeline.cut_past(f"{reason}, and {error}", unproved.fallback)
        if not unproved.digests:
            return
    replayed.replay(timeline.moment, report_progress)
    totals = replayed.totals
    replayed.replay(last, report_progress)
    timeline.run_log.history.shift(timeline.totals, totals)
    timeline.simulation.totals = totals
    _adopt_records(timeline, replayed)
    unproved.digests, unproved.fallback = [], None


def _adopt_records(timeline: Timeline, replayed: Timeline) -> None:
    """Give a run the records of its replay, except where its own are fuller."""
    history, first = timeline.run_log.history, timeline.first.step
    start = history.rows.steps[0]
    # The replay's history is better if the saved one lacks its start, or holds only samples.
    if start < first or (start == first and not history.rows.exact_from):
        replayed.run_log.history = history
    if timeline.cut:
        replayed.run_log.keep_earlier_events(timeline.run_log, first)
    else:
        timeline.milestone = replayed.milestone  # which an older save did not record
    timeline.run_log, timeline.checkpoints = replayed.run_log, replayed.checkpoints
