"""The stopwatch of one interface on one input."""

import os
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from .inputs import save_of


def spent() -> float:
    """Processor seconds so far, with those of the child processes that have ended."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


class Bench:
    def __init__(self, size: str, folder: Path, out: Path) -> None:
        self.size, self.folder, self.out = size, folder, out
        self.results: dict[str, str] = {}

    @property
    def save(self) -> Path:
        return save_of(self.size, self.folder)

    @contextmanager
    def timed(self, feature: str):
        began = spent()
        yield
        self.note(feature, f"{spent() - began:.2f}")

    def note(self, feature: str, result: str) -> None:
        self.results[feature] = result
        print(f"{type(self).__name__}, {self.size}, {feature}: {result}", file=sys.stderr)
