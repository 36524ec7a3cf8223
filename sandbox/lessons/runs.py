"""A lesson's runs, which are futures: begin one, review the others, and find their curves."""

from collections.abc import Iterable
from contextlib import suppress

from msgspec.structs import replace

from ..engine.future import START, Future
from ..engine.future_memory import wake
from ..engine.future_names import first_name
from ..engine.origin import AnyOrigin, Moment
from ..engine.timeline import Progress, Timeline
from ..errors import SandboxError
from ..records.history import MetricRows
from .review import MOST_REPLAY, earlier_run
from .tasks import end_of
from .variants import handout_of
from .work import EarlierRun


def begin_run(timeline: Timeline, origin: AnyOrigin, progress: Progress | None = None) -> None:
    """Go to a new future from this origin. It replaces a run of its variant that has not begun."""
    old = timeline.future
    timeline.switch(timeline.add_future(origin, first_name(origin)), progress=progress)
    if old.end == START and _variant(old) == _variant(timeline.future):
        del timeline.futures.listed[old.number]
        timeline.rename(timeline.future.name, old.name)


class OtherRuns:
    """Reviews the futures that a lesson's run is not in. It remembers each review."""

    def __init__(self) -> None:
        self._known: dict[tuple[int, Moment], EarlierRun] = {}

    def of(self, timeline: Timeline) -> list[EarlierRun]:
        """List them, the oldest first, without any that cannot be reached."""
        runs = []
        for future in timeline.futures:
            if future is not timeline.future and future.origin.briefing.handout:
                with suppress(SandboxError):
                    runs.append(replace(self._reviewed(timeline, future), future=future.name))
        return runs

    def _reviewed(self, timeline: Timeline, future: Future) -> EarlierRun:
        if (key := (future.last, future.end)) not in self._known:
            held = future.recording.until if future.recording else START
            held = max(held, future.stored_log.moment if future.stored_log else START)
            if future.end.step - held.step > MOST_REPLAY:
                raise SandboxError("it would take too long to replay")
            self._known[key] = earlier_run(timeline.beside(future))
        return self._known[key]


def control_curves(timeline: Timeline) -> tuple[str, MetricRows] | None:
    """The name and curves of the lesson's own world, to draw behind those of a later run."""
    futures, present = timeline.futures, timeline.future
    if not present.origin.briefing.handout:
        return None
    first_runs = (
        each
        for each in futures
        if (_variant(present) is not None or each.number < present.number)
        and futures.journals.shared(each.last, present.last) is None
    )
    if not (first := first_run(first_runs)):
        return None
    with suppress(SandboxError):
        wake(futures, first)
        rows = first.awake.run_log.history.rows
        is_unlike = _variant(present) is not None and first.origin.seed != present.origin.seed
        return first.name + " (another seed)" * is_unlike, rows.where(rows.steps <= first.end.step)
    return None


def first_run(futures: Iterable[Future]) -> Future | None:
    """Find the run of the lesson's own world that the others are compared with.

    Of those that have begun, prefer one that is no fork, then the fullest, then the latest.
    """

    def merit(future: Future) -> tuple[bool, int, int]:
        end = end_of(handout_of(future.origin).lesson, None) or future.end.step
        return not future.fork, min(future.end.step, end), future.number

    begun = (each for each in futures if each.end.step and each.origin.briefing.handout)
    return max((each for each in begun if _variant(each) is None), key=merit, default=None)


def _variant(future: Future) -> str | None:
    return handout_of(future.origin).variant
