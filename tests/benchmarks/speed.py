"""How long a user waits for the tool itself: `python -m tests.benchmarks.speed [ROW]...`

Each figure is a ratio of processor times, which are taken in turns within this one run. To add a
row, write a function that measures its ratio once, and mark it with `row`.
"""

import pickle
import statistics
import sys
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import pandas as pd

import sandbox
from sandbox.lab.plan import origins_of, plan_sweep
from sandbox.lab.task import start_run
from sandbox.storage.document import Document

from . import islands

REPEATS = 3
SMALL = {
    "islands": {"map": "plain", "width": 640, "height": 640},
    "biots": {},
    "houses": {"generations": 100_000},
}
_scratch = TemporaryDirectory()


class Row(NamedTuple):
    what: str
    target: str
    goal: str
    measure: Callable[..., float]
    cases: tuple[str, ...]


ROWS: dict[str, Row] = {}


def row(what, target, goal, cases=()):
    """Add a row to the table. With `cases`, the function takes one, and each gets a line."""

    def add(measure):
        ROWS[measure.__name__] = Row(what, target, goal, measure, tuple(cases))
        return measure

    return add


def seconds(job, *arguments, **options):
    began = time.process_time()
    job(*arguments, **options)
    return time.process_time() - began


def new_folder():
    return Path(_scratch.name, str(time.monotonic_ns()))


def played(source, steps, **params):
    run = sandbox.start(source, 1, threads=1, **params)
    run.advance(steps)
    return run


@row(
    "2,000 timed `set` edits in a small world, against none",
    "5 ×",
    "2 ×",
    ["mutation_rate", "warmth"],
)
def timed_edits(parameter):
    """One at each of 2,000 turns of Islands. They are slight, so that both worlds stay as large."""
    usual = sandbox.start("islands", 1, **SMALL["islands"]).params[parameter]
    edit = '[[edits]]\nstep = {}\nedit = "set"\nvalues.{} = {}'
    edits = (edit.format(step, parameter, usual + step / 100_000) for step in range(1, 2001))
    times = []
    for text in ("\n".join(edits), ""):
        path = new_folder().with_suffix(".toml")
        path.write_text(f'world = "islands"\ndefaults = "0.3"\n{text}', encoding="utf-8")
        times.append(seconds(played, path, 2000, **SMALL["islands"]))
    return times[0] / times[1]


@row("`advance(1)` against a batched step, in a small world", "5 ×", "2 ×", SMALL)
def single_steps(world):
    one, other = (played(world, 500, **SMALL[world]) for _ in range(2))
    singly = seconds(lambda: [one.advance(1) for _ in range(2000)])
    ratio = singly / seconds(other.advance, 2000)
    assert one.digest == other.digest
    return ratio


@row("Houses' table, against the run", "5 ×", "2 ×", ["lives", "phylogeny"])
def descent(table):
    run = sandbox.start("houses", 1, **SMALL["houses"])
    running = seconds(run.advance, 2000)
    return seconds(lambda: run.lives() if table == "lives" else run.phylogeny) / running


@cache
def swept():
    out = new_folder()
    sandbox.sweep(
        "islands", vary={"rain": [1, 2]}, seeds=10, steps=2000, out=out, **SMALL["islands"]
    )
    return out


@row("`Results.series()` against pandas on the same files", "1.5 ×", "1 ×")
def series():
    files = sorted(swept().glob("series/*.csv"))
    theirs = seconds(lambda: pd.concat(map(pd.read_csv, files)))
    return seconds(sandbox.read_results(swept()).series) / theirs


@cache
def large_save():
    """Copies of the evolved world side by side, with about 16,000 creatures in all."""
    one = islands.evolved()
    copies = round(16_000 / len(one.simulation.living()))
    run = sandbox.Run(Document(islands.tiled(one, 2, round(copies / 2))))
    run.save(path := new_folder().with_suffix(".json"))
    return path


@cache
def large_plan():
    """The save's origin, and the run that a sweep opens once."""
    plan = plan_sweep(origins_of(large_save()), [], {}, seeds=1, steps=1)
    return *plan.origins.values(), *plan.restored.values()


def large_turn():
    timeline = large_plan()[1].copy()
    timeline.threads, run = 1, sandbox.Run(Document(timeline))
    run.advance(5)
    return seconds(run.advance, 50) / 50


@row("Starting each run of a sweep from a save of 16,000 creatures, in turns", "100", "30")
def start_from_a_save():
    """Sending it to a worker process, starting it with a changed parameter, and its first turn."""
    parts = large_plan()

    def start():
        origin, restored = pickle.loads(pickle.dumps(parts, pickle.HIGHEST_PROTOCOL))
        list(start_run(origin, 1, {"rain": 0.9}, True, restored).play(1))

    return seconds(start) / large_turn()


@row("The same with its end, which is its digest and its last population", "", "")
def whole_run_from_a_save():
    few, many = (
        seconds(sandbox.sweep, large_save(), seeds=seeds, steps=1, out=new_folder())
        for seeds in (1, 3)
    )
    return (many - few) / 2 / large_turn()


def print_row(each):
    unit = " ×" * each.target.endswith("×")
    for case in each.cases or [None]:
        arguments, what = ([case], f"{each.what}: `{case}`") if case else ([], each.what)
        _, *found = (each.measure(*arguments) for _ in range(1 + REPEATS))  # the first warms up
        least, middle, most = (f"{it(found):,.2f}" for it in (min, statistics.median, max))
        cells = what, middle + unit, f"{least} to {most}", each.target, each.goal
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(ROWS):
        sys.exit(f"No row is called {unknown.pop()}. They are: {', '.join(ROWS)}.")
    print("| What | Median | Spread | Target | Goal |\n| --- | --- | --- | --- | --- |")
    with _scratch:
        for name in sys.argv[1:] or ROWS:
            print_row(ROWS[name])
