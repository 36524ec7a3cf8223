"""Keep the futures that nobody is in within a budget, and wake one when it is wanted again.

A future that is asleep holds only its edits and what its save held. As it wakes, it borrows the
records up to its fork from another future, and a replay makes the rest.
"""

from contextlib import suppress
from dataclasses import replace
from operator import itemgetter

from ..errors import SandboxError
from ..util.files import MEGABYTE
from .checkpoints import Checkpoints
from .future import START, Future, Recording
from .future_tree import last_identical
from .futures import Futures
from .origin import Moment
from .starting import start_from

BUDGET = 512 * MEGABYTE
MOST_AWAKE = 24
THINNED = 16  # the checkpoints that a future keeps when the budget is first exceeded


def keep_to_budget(futures: Futures) -> None:
    """Thin the checkpoints of idle futures, and then put them to sleep, the least missed first."""
    shown = {cursor.future for cursor in futures.cursors}
    unlisted = {*shown, *futures.removed, *(each.future for each in futures.undone)}
    for future in futures.awake:
        if not (futures.is_listed(future) or future in unlisted):
            future.recording = None
    futures.awake = [each for each in dict.fromkeys(futures.awake) if each.recording]
    idle = [each for each in futures.awake if each not in shown]
    idle.sort(key=lambda each: (futures.is_listed(each), each.own_steps))
    for future in idle:
        for array in future.awake.run_log.arrays:
            array.set_aside()
    for future in idle:
        if idle_size(futures) <= BUDGET:
            break
        future.awake.checkpoints.thin(THINNED)
    sleepy = [each for each in idle if not each.stays_awake]
    while len(sleepy) > MOST_AWAKE or (sleepy and idle_size(futures) > BUDGET):
        sleepy.pop(0).recording = None


def idle_size(futures: Futures) -> int:
    """Count the bytes of the futures that nobody is in. What several share is counted once."""
    shown = {cursor.future for cursor in futures.cursors}
    idle = [each.recording for each in futures.awake if each.recording and each not in shown]
    checkpoints = set().union(*(each.checkpoints for each in idle))
    checkpoints.difference_update(*(each.awake.checkpoints for each in shown))
    arrays = (array.sizes() for each in idle for array in each.run_log.arrays)
    pieces = {piece: size for sizes in arrays for piece, size in sizes.items()}
    return sum(each.size for each in checkpoints) + sum(pieces.values())


def wake(futures: Futures, future: Future) -> None:
    """Give a future a recording: the one that its save held, or else all that it can borrow."""
    if not future.recording:
        future.recording = (
            _stored(futures, future) or _borrowed(futures, future) or _begun(futures, future)
        )
        futures.awake.append(future)


def borrowable(futures: Futures, lender: Future, held: Moment, future: Future) -> Moment | None:
    """Return how far a lender's records, which reach to `held`, are true of another future."""
    if (shared := last_identical(futures.journals, lender, future)) is None:
        return None
    if lender.cut is not future.cut:
        # The world may have been changed by hand where its past was cut.
        cuts = [each.first for each in (lender, future) if each.cut]
        shared = min(shared, *(Moment(step - 1, made) for step, made in cuts))
    return min(shared, held) if shared >= START else None


def _stored(futures: Futures, future: Future) -> Recording | None:
    if stored := future.stored_log:
        with suppress(SandboxError):  # then it is recorded again
            journal = futures.journals.read(future.last)
            simulation, lineage = future.open(future.landmark_before(stored.moment))
            run_log = replace(stored.open(simulation, journal), lineage=lineage)
            recording = Recording(journal, run_log, Checkpoints(), stored.moment)
            recording.checkpoints.take(simulation, stored.moment)
            return recording
    future.stored_log = None
    return None


def _borrowed(futures: Futures, future: Future) -> Recording | None:
    """Copy the records of the future that shares the most with this one, if any does."""
    held = {each: each.stored_log.moment for each in futures.kept if each.stored_log}
    held |= {each: each.recording.until for each in futures.awake if each.recording}
    offers = ((borrowable(futures, each, until, future), each) for each, until in held.items())
    shared, lender = max((it for it in offers if it[0]), key=itemgetter(0), default=(None, None))
    if not (shared and lender):
        return None
    wake(futures, lender)
    shared = min(shared, lender.awake.until)
    known = {each.moment: each for each in lender.landmarks if each.moment <= shared}
    known |= {each.moment: each for each in future.landmarks}
    future.landmarks = tuple(known[moment] for moment in sorted(known))
    # Records are borrowed only up to a moment that can be restored, so that those after it are
    # made by the very replay that shows them.
    moments = (future.first, *known, *(each.moment for each in lender.awake.checkpoints))
    until = max((each for each in moments if each <= shared), default=shared)
    recording = lender.awake.up_to(until, futures.journals.read(future.last))
    return replace(recording, until=max(until, future.first))


def _begun(futures: Futures, future: Future) -> Recording:
    simulation, run_log = start_from(future.origin)
    run_log.history.every = next((each.run_log.history.every for each in futures.cursors), None)
    recording = Recording(futures.journals.read(future.last), run_log, Checkpoints(), future.first)
    recording.checkpoints.take(simulation, future.first)
    return recording
