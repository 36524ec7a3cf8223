"""The stopwatch of one interface on one input."""

import json
import os
import sys
import time
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from .inputs import save_of

INTERFACES = {"Python": ".scripts", "Command": ".scripts", "Window": ".window"}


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


def measure(interface: str, size: str, groups: list[str], folder: Path, out: Path) -> None:
    os.environ["DEMIURGE_HOME"] = str(out / "home")
    bench = getattr(import_module(INTERFACES[interface], __package__), interface)(size, folder, out)
    for group in groups:
        getattr(bench, group, lambda: None)()
    (out / "results.json").write_text(json.dumps(bench.results), encoding="utf-8")
    os._exit(0)  # with no need to close the window
