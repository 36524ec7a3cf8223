"""How long a user waits for the tool itself: `python -m tests.benchmarks.speed [ROW]...`

Each figure is a ratio of times, which are taken in turns within this one run. To add a
row, write a function that measures its ratio once, and mark it with `row`. It may give several
lines, as a dictionary from each one's name to the two sides of its ratio. The target is for
the first of them.
"""

import argparse
import pickle
import statistics
import time
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import pandas as pd

import sandbox
from sandbox.lab.plan import origins_of, plan_sweep
from sandbox.lab.task import start_run
from sandbox.storage.document import Document

from . import answers, islands, slim, start, versions

REPEATS = 3
RELEASED = "30d034e"  # version 0.2.0
SMALL = {
    "islands": {"map": "plain", "width": 640, "height": 640},
    "biots": {},
    "houses": {"generations": 100_000},
}
_scratch = TemporaryDirectory()
_options = argparse.Namespace(against=RELEASED)


class Skipped(Exception):
    """A row needs something that is not installed."""


class Row(NamedTuple):
    what: str
    target: str
    goal: str
    measure: Callable[..., float | dict[str, tuple[float, float]]]
    cases: tuple[str, ...]
    warm_up: bool


ROWS: dict[str, Row] = {}


def row(what, target, goal, cases=(), warm_up=True):
    """Add a row to the table. With `cases`, the function takes one, and each gets a line.

    With `warm_up`, its first result is thrown away.
    """

    def add(measure):
        ROWS[measure.__name__] = Row(what, target, goal, measure, tuple(cases), warm_up)
        return measure

    return add


def need(package):
    if not find_spec(package):
        raise Skipped(f"{package} is not installed")


def seconds(job, *arguments, **options):
    began = time.process_time()
    job(*arguments, **options)
    return time.process_time() - began


def new_folder():
    return Path(_scratch.name, str(time.monotonic_ns()))


def played(source, steps, seed=1, **params):
    run = sandbox.start(source, seed, threads=1, **params)
    run.advance(steps)
    return run


@cache
def with_two_sexes():
    return [played("islands", 30_000, seed, genetics="two sexes") for seed in range(1001, 1004)]


@row("Births a second against SLiM 5", "2 ×", "5 ×", warm_up=False)
def births():
    if not slim.is_installed():
        raise Skipped("SLiM 5 is not installed")
    return slim.compared(with_two_sexes())


@cache
def under_both_rules():
    """For each seed, an evolved default world, and one that evolved under the defaults of 0.2."""
    earlier = new_folder().with_suffix(".toml")
    earlier.write_text('world = "islands"\ndefaults = "0.2"', encoding="utf-8")
    return {
        seed: [played(source, 50_000, seed) for source in ("islands", earlier)]
        for seed in range(1001, 1007)
    }


@row("A creature's turn against one under the rules of 0.2, in ns", "1.3 ×", "1 ×", warm_up=False)
def turn():
    """The two worlds of a seed take turns, a year at a time."""

    def year(run):
        before = run.metrics["creature_turns"]
        return 1e9 * seconds(run.advance, islands.YEAR), run.metrics["creature_turns"] - before

    spent = {
        f"seed {seed}": np.sum([list(map(year, pair)) for _ in range(2)], axis=0)
        for seed, pair in under_both_rules().items()
    }
    spent = {"all seeds": sum(spent.values())} | spent
    return {name: each[:, 0] / each[:, 1] for name, each in spent.items()}


@row("Two threads against one, in the default world", "1.4 ×", "1.8 ×", warm_up=False)
def threads():
    """These are seconds waited, so both cores must be free."""
    worlds = [default._timeline for default, _ in under_both_rules().values()]
    living = statistics.mean(len(each.simulation.living()) for each in worlds)
    return {f"{living:,.0f} creatures": islands.threads_against_one(worlds, 4 * islands.YEAR)}


@row("The same in a large world", "1.6 ×", "1.9 ×", warm_up=False)
def threads_when_large():
    one = islands.evolved()
    large = islands.tiled(one, 6, round(50_000 / 6 / len(one.simulation.living())))
    living = len(large.simulation.living())
    return {f"{living:,} creatures": islands.threads_against_one([large], islands.SURVEY)}


_seeds = {world: count(1001) for world in ("houses", "maze", "ice")}


@row("DEAP's time to the answer, against ours", "", "", warm_up=False)
def answer():
    """Each repeat has new seeds, since luck decides much of the time."""
    need("deap")
    found = {}
    for world, seeds in _seeds.items():
        found |= answers.compared(world, list(islice(seeds, 100)))
    return found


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

    def begin():
        origin, restored = pickle.loads(pickle.dumps(parts, pickle.HIGHEST_PROTOCOL))
        list(start_run(origin, 1, {"rain": 0.9}, True, restored).play(1))

    return seconds(begin) / large_turn()


@row("The same with its end, which is its digest and its last population", "", "")
def whole_run_from_a_save():
    few, many = (
        seconds(sandbox.sweep, large_save(), seeds=seeds, steps=1, out=new_folder())
        for seeds in (1, 3)
    )
    return (many - few) / 2 / large_turn()


@cache
def both_versions():
    need("psutil")
    try:
        other = versions.installed(_options.against, new_folder())
    except LookupError as error:
        raise Skipped(error) from None
    return versions.installed(versions.HERE, new_folder()), other


@cache
def kernels_of(site):
    start.started(kernels := str(new_folder()), site)
    return kernels


def both_starts(kernels):
    """The first start compiles in several processes, so the wait is less than their time."""
    ours, theirs = (start.started(kernels(site), site) for site in both_versions())
    clocks = {"processor seconds": "processor", "seconds waited": "moving"}
    return {name: (ours[clock], theirs[clock]) for name, clock in clocks.items()}


@row("A later start, until creatures move, against another version", "0.65 ×", "0.4 ×")
def later_start():
    return both_starts(kernels_of)


@row("The first start ever, against that version", "1 ×", "0.5 ×")
def first_start():
    return both_starts(lambda _: str(new_folder()))


def print_row(each):
    for case in each.cases or [None]:
        arguments, what = ([case], f"{each.what}: `{case}`") if case else ([], each.what)
        try:
            found = [each.measure(*arguments) for _ in range(each.warm_up + REPEATS)][-REPEATS:]
        except Skipped as reason:
            print_cells(each, what, f"skipped: {reason}", "", "")
            continue
        if not isinstance(found[0], dict):
            print_line(each, what, found)
            continue
        for name in found[0]:
            pairs = [repeat[name] for repeat in found]
            sides = (f"{statistics.median(side):,.5g}" for side in zip(*pairs, strict=True))
            ratios = [one / other for one, other in pairs]
            print_line(each, f"{what}: {name}", ratios, " against ".join(sides))
            each = each._replace(target="", goal="")


def print_line(each, what, ratios, sides=""):
    least, middle, most = (f"{it(ratios):,.2f}" for it in (min, statistics.median, max))
    unit = " ×" * (each.target.endswith("×") or bool(sides))
    print_cells(each, what, middle + unit, f"{least} to {most}", sides)


def print_cells(each, *cells):
    print(f"| {' | '.join((*cells, each.target, each.goal))} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m tests.benchmarks.speed")
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(ROWS))
    parser.add_argument("--against", metavar="VERSION", help="a checkout or commit, for the starts")
    parser.parse_args(namespace=_options)
    if unknown := set(_options.rows) - set(ROWS):
        parser.error(f"No row is called {unknown.pop()}. They are: {', '.join(ROWS)}.")
    print("| What | Median | Spread | The two sides | Target | Goal |\n" + "| --- " * 6 + "|")
    with _scratch:
        for name in _options.rows or ROWS:
            print_row(ROWS[name])
