"""Forecast how much a sweep will write, from the runs that it has finished."""

import logging
import math
import shutil
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from .task import Task, TaskResult

LARGE = 100_000_000  # bytes; a smaller sweep is not worth a message
BLOCK = 4096  # most file systems give each file a whole number of these
ROW = 200  # bytes of `runs.csv`, or thereabouts


class DiskForecast:
    """Logs a warning if the tasks will take much room, and again if that forecast doubles."""

    def __init__(self, tasks: Sequence[Task], folder: Path) -> None:
        self._folder, self._said = folder, 0
        self._counts = np.bincount([task.setting.number for task in tasks])
        self._written, self._made = Counter[int](), Counter[int]()  # bytes and runs, by setting

    @property
    def total(self) -> int:
        """The expected bytes, or 0 before the first run.

        A setting with no finished run is interpolated between its neighbours.
        """
        sizes = {number: self._written[number] / made for number, made in self._made.items()}
        if not sizes:
            return 0
        numbers, means = zip(*sorted(sizes.items()), strict=True)
        return round(np.interp(np.arange(len(self._counts)), numbers, means) @ self._counts)

    def add(self, done: TaskResult) -> None:
        """Take a finished run into account, and warn if it is time to."""
        if done.outcome.error:
            return
        self._written[done.outcome.setting] += _size(done)
        self._made[done.outcome.setting] += 1
        if (total := self.total) >= max(LARGE, 2 * self._said):
            self._said = total
            logging.getLogger("demiurge").warning(
                "Judging by the runs so far, this sweep will write about %s. The disk has %s free.",
                size_text(total),
                size_text(shutil.disk_usage(self._folder).free),
            )


def size_text(size: float) -> str:
    """Write a number of bytes to two significant figures, in MB, GB or TB."""
    rounded = float(f"{size:.2g}")
    unit, name = (1e12, "TB") if rounded >= 1e12 else (1e9, "GB") if rounded >= 1e9 else (1e6, "MB")
    return f"{rounded / unit:g} {name}"


def _size(done: TaskResult) -> int:
    """The bytes that a run's files take on disk."""
    files = (done.series.encode(), done.totals.encode(), done.population, done.save)
    return ROW + sum(math.ceil(len(file) / BLOCK) * BLOCK for file in files)
