"""Every benchmark, as a Markdown table: `python -m tests.benchmarks [PART]...`

A figure is the median of its repeats, with their least and greatest. We and a peer are timed in
turns, so that a change in the machine's speed falls on both alike.
"""

import os
import platform
import statistics
import sys
from importlib import import_module

from . import biots, frames, islands, planet, rewind, start, window, wolves

REPEATS = 5
PEERS = {"houses": "DEAP", "ice": "DEAP", "maze": "DEAP", "orbiters": "numpy"}


def line(what, values, unit, target="", digits=0):
    least, middle, most = (f"{f(values):,.{digits}f}" for f in (min, statistics.median, max))
    print(f"| {what} | {middle}{unit} | {least} to {most} | {target} |", flush=True)


def repeated(measure, repeats=REPEATS):
    """Each figure's list of values."""
    found = [measure(repeat) for repeat in range(1, repeats + 1)]
    return {name: [each[name] for each in found] for name in found[0]}


def headline():
    """Every figure is a ratio between two things that are timed in this one run."""

    def ratios(what, measure, target, repeats):
        found = repeated(lambda _: measure(), repeats)
        medians = {name: statistics.median(each) for name, each in found.items()}
        line(what.format(**medians), found["ratio"], " ×", target, digits=2)

    for size, repeats in (("small", 3), ("large", 1)):
        found = [ours / theirs for ours, theirs in wolves.rounds(size, repeats)]
        line(f"`wolves` against Mesa, {size}", found, " ×", f"{wolves.MARK} ×")
    islands.warm()
    what = "Islands ({rate:.1f} million creature-turns a second) against Biots, on one core"
    ratios(what, islands.against_biots, "1.5 ×", 3)
    what = "Cost of a creature at {large:,.0f}, against {small:,.0f}"
    ratios(what, islands.million_against_ten_thousand, "1.3 × at most", 1)
    what = "`islands/planet` in the window, against no window"
    ratios(what, lambda: {"ratio": planet.speed()["share"]}, "0.85 ×", 1)
    what = "The first start ever ({first:.1f} s), against the next ({next:.1f} s)"
    ratios(what, start.measured, f"{start.MARK} × at most", 1)


def genetics():
    """Each kind of world evolves in its own way, so single seeds differ widely."""

    def compare(spent, turns, target):
        rates = [each[:, 1] / each[:, 0] for each in (*spent, sum(spent))]
        *ratios, pooled = (diploid / haploid for diploid, haploid in rates)
        what = f"Speed of {sum(spent)[0, 1] / turns / len(spent):,.0f} diploids against haploids"
        line(f"{what} ({pooled:.2f} × in all)", ratios, " ×", target, digits=2)

    islands.diploid_against_haploid(islands.both_kinds(1), 2 * islands.SURVEY)
    pairs = [islands.both_kinds(seed) for seed in range(2001, 2009)]
    compare([islands.diploid_against_haploid(each, 60_000) for each in pairs], 60_000, "0.85 ×")
    large = ([islands.tiled(each, 10, 9) for each in pair] for pair in pairs[:3])
    compare([islands.diploid_against_haploid(each, 500) for each in large], 500, "0.75 ×")


def peers():
    for name, peer in PEERS.items():
        module = import_module(f".{name}", __package__)
        module.ours(), module.peer()  # to warm both
        pairs = [(module.ours(), module.peer()) for _ in range(REPEATS)]
        title = name.upper() if name == "ice" else name.title()
        line(f"{title}, a second", [ours / 1e6 for ours, _ in pairs], " million", digits=2)
        ratios = [ours / theirs for ours, theirs in pairs]
        line(f"{title}, against {peer}", ratios, " ×", f"{module.MARK} ×", digits=1)


def scale():
    rates = [biots.rate_at("10,000") / 1e6 for _ in range(3)]
    line("Biot-turns a second", rates, " million", digits=2)
    ratios = [biots.rate_at("1,000") / biots.rate_at("100,000") for _ in range(3)]
    line("Cost of a biot-turn at 100,000, against 1,000", ratios, " ×", "1.5 ×", digits=2)
    counts, saving, opening = zip(*(biots.saving() for _ in range(3)), strict=True)
    line(f"Saving {counts[0]:,} biots with their plants", saving, " s", "2 s", digits=2)
    line("Opening them", opening, " s", "2 s", digits=2)


def drawing():
    for case in frames.CASES.values():
        line(f"A frame: {case.title}", frames.timings(case), " ms", "16 ms", digits=1)


def going_back():
    found = repeated(rewind.measured, 3)
    line("The slowest of 100 seeks in 100,000 turns", found["seek"], " s", "1 s", digits=2)
    line("Speed lost to recording", [100 * each for each in found["cost"]], "%", "20%")
    line("Checkpoints and lineage", found["kept"], " MB", "500 MB")


def starting():
    found = repeated(lambda _: start.measured(), 3)
    line("From the command to the window", found["next shown"], " s", digits=1)
    line("To moving creatures", found["next"], " s", f"{start.NEXT_MARK} s", digits=1)
    line("The same at the first start ever", found["first"], " s", digits=1)
    line("The first start, against the next", found["ratio"], " ×", f"{start.MARK} ×", digits=1)
    line("The window's longest delay while it compiles", found["stall"], " s", digits=2)


def windowed():
    for source, memory in (("biots", "600 MB"), ("biots/continent", "2,000 MB")):
        found = repeated(lambda _, source=source: window.measured("full speed", source), 3)
        shares = [100 * each for each in found["share"]]
        line(f"`{source}` at full speed, against no window", shares, "%", "80%")
        line(f"`{source}`: the window's longest delay", found["wait"], " ms", "100 ms")
        line(f"`{source}`: the app's peak memory", found["memory"], " MB", memory)


PARTS = {
    each.__name__: each
    for each in (headline, genetics, peers, scale, drawing, going_back, starting, windowed)
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"No part is called {unknown.pop()}. They are: {', '.join(PARTS)}.")
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores\n")
    print("| What | Median | Spread | Target |\n| --- | --- | --- | --- |")
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
