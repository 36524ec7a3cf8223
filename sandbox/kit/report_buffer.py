"""The arrays into which a kernel writes what happened. `close_buffer` makes a Report of them."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..compiler.decorators import kernel
from .genome import Genomes
from .report import BIRTH, DEATH, Event, Inspection, Report

_USED = np.dtype([("rows", "i8"), ("births", "i8"), ("genes", "i8"), ("deaths", "i8")])


class ReportBuffer(NamedTuple):
    """Nothing here checks for room: size a report buffer for the most that one call can write."""

    metrics: NDArray[np.float64]
    births: NDArray[np.void]
    genes: NDArray[np.uint8]
    lengths: NDArray[np.int64]
    deaths: NDArray[np.void]
    used: NDArray[np.void]


def open_buffer(
    *, rows: int = 0, metrics: int = 0, births: int = 0, genes: int = 0, deaths: int = 0
) -> ReportBuffer:
    return ReportBuffer(
        np.empty((rows, metrics)),
        np.empty(births, BIRTH),
        np.empty(genes, np.uint8),
        np.empty(births, np.int64),
        np.empty(deaths, DEATH),
        np.zeros(1, _USED),
    )


def close_buffer(
    buffer: ReportBuffer,
    events: Iterable[Event] = (),
    last_record: Callable[[int], Inspection | None] = lambda id: None,
) -> Report:
    rows, births, genes, deaths = buffer.used[0].tolist()
    return Report(
        buffer.metrics[:rows],
        buffer.births[:births],
        Genomes(buffer.genes[:genes], buffer.lengths[:births]),
        buffer.deaths[:deaths],
        tuple(events),
        last_record,
    )


@kernel(inline="always")
def next_row(buffer: ReportBuffer) -> NDArray[np.float64]:
    """The row of metrics for the step just taken, for the caller to fill."""
    used = buffer.used[0]
    used["rows"] += 1
    return buffer.metrics[used["rows"] - 1]


@kernel(inline="always")
def log_birth(
    buffer: ReportBuffer,
    id: int,
    parent: int,
    mate: int,
    step: int,
    operator: int,
    note: float,
    genome: NDArray[np.uint8],
) -> None:
    used = buffer.used[0]
    birth = buffer.births[used["births"]]
    birth["id"], birth["parent"], birth["mate"] = id, parent, mate
    birth["step"], birth["operator"], birth["note"] = step, operator, note
    buffer.lengths[used["births"]] = len(genome)
    genes, start = buffer.genes, used["genes"]
    for offset in range(len(genome)):
        genes[start + offset] = genome[offset]
    used["births"] += 1
    used["genes"] += len(genome)


@kernel(inline="always")
def log_death(buffer: ReportBuffer, id: int, step: int, cause: int) -> None:
    used = buffer.used[0]
    death = buffer.deaths[used["deaths"]]
    death["id"], death["step"], death["cause"] = id, step, cause
    used["deaths"] += 1
