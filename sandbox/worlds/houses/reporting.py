"""Build a run's events, the last records of removed layouts, and the reason that it ended."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sandbox.kit.report import Event, Inspection, Report
from sandbox.kit.report_buffer import ReportBuffer, close_buffer, open_buffer
from sandbox.util.text import counted

from .genome import decode, genome_size
from .metrics import BEST, FRESH_STARTS, METRICS, RECORD_EVENT, RESTART_EVENT, at_goal
from .params import HousesParams, Puzzle, config_of
from .state import HousesState, Pool
from .streets import to_layout
from .view import describe


def buffer_for(params: HousesParams, generations: int = 1) -> ReportBuffer:
    """A report buffer large enough for every layout to be replaced in each generation."""
    births = params.population * generations
    genes = births * genome_size(params.puzzle)
    return open_buffer(
        rows=generations, metrics=len(METRICS), births=births, genes=genes, deaths=births
    )


def report_of(buffer: ReportBuffer, before: Pool, puzzle: Puzzle) -> Report:
    """Close the buffer into a Report with events. `before` is the pool as the buffer was opened."""
    report = close_buffer(buffer)

    def last_record(id: int) -> Inspection | None:
        if (slot := before.find(id)) is not None:
            return describe(id, before.layouts[slot], puzzle)
        for birth in np.flatnonzero(report.births["id"] == id).tolist():
            return describe(id, to_layout(decode(report.genomes[birth])), puzzle)
        return None

    return replace(report, events=tuple(_events(report, before)), last_record=last_record)


def _events(report: Report, before: Pool) -> Iterator[Event]:
    """Yield an event for each restart and each new record, found from the metrics."""
    best, restarts = report.metrics[:, BEST], report.metrics[:, FRESH_STARTS]
    improved = best > np.append(before.total("record"), best[:-1])
    restarted = restarts > np.append(before.total("restarts"), restarts[:-1])
    for row in np.flatnonzero(improved | restarted).tolist():
        step, houses = int(report.births["step"][0]) + row, int(best[row])
        if restarted[row]:
            yield Event(step, RESTART_EVENT, f"Restarted; the best so far has {houses} houses")
        if improved[row]:
            yield record_event(step, houses, _newest(report, step, houses))


def record_event(step: int, houses: int, holder: int) -> Event:
    return Event(step, RECORD_EVENT, f"A new record: {counted(houses, 'house')}", individual=holder)


def ending(state: HousesState, params: HousesParams) -> str | None:
    best = state.pool.total("record")
    if at_goal(state.pool, config_of(params)):
        return (
            f"A layout with {best} houses met the goal of {params.goal}. "
            "Raise the goal, or set it to 0, to go on."
        )
    if state.generations_left(params) <= 0:
        return (
            f"The limit of {params.generations:,} generations was reached, and the best layout "
            f"has {best} houses. Raise the generation limit, or make an edit, to go on."
        )
    return None


def _newest(report: Report, step: int, houses: int) -> int:
    """The id of the newest layout, born at or before `step`, that has this many houses."""
    birth = bisect_right(report.births["step"], step) - 1
    while report.births["note"][birth] != houses:
        birth -= 1
    return int(report.births["id"][birth])
