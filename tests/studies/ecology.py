"""Whether predator-prey and wild keep their balance, and for how long.

python -m tests.studies.ecology predator-prey | wild | predator-prey-million | wild-million
python -m tests.studies.ecology sweeps FOLDER...
"""

import argparse
import csv
from concurrent.futures import ProcessPoolExecutor
from itertools import groupby
from pathlib import Path

import numpy as np

import sandbox
from sandbox.worlds.biots.model.kinds import SPECIES
from sandbox.worlds.biots.observe.metrics import METRICS

TURNS, WINDOW, MILLION = 50_000, 10_000, 1_000_000
YEAR = 1_000
TREES = ("apple_trees", "cherry_trees", "pines")


def start(name, seed):
    run = sandbox.start(f"biots/{name}", seed=seed)
    assert run.params["mutation"]
    assert not any(run.params[switch] for switch in ("drift", "frog_eggs"))
    return run


def window(run):
    before = run.metrics
    run.advance(WINDOW)
    return span(before, run.metrics)


def span(before, now):
    """The metrics at its end, and a way to ask for one total's share of another within it."""

    def share(part, whole):
        return (now[part] - before[part]) / max(now[whole] - before[whole], 1)

    return now, share


def predator_prey(now, share):
    """Each condition of the target: its figure, and whether it holds."""
    kills = share("kills", "deaths")
    return {
        "foxes": (now["fox"], now["fox"] > 0),
        "emus": (now["emu"], now["emu"] > 0),
        "kills in deaths": (kills, kills >= 1 / 5),
    }


def wild(now, share):
    species = [name for name in SPECIES if now[name] >= 5]
    trees = sum(now[kind] for kind in TREES)
    commonest = max(now[kind] for kind in TREES) / max(trees, 1)
    # A species that has all but gone does not count as the hunter.
    diet = max((share(f"{name}_prey", f"{name}_food") for name in species), default=0)
    kills, sex = share("kills", "deaths"), share("sexual_births", "births")
    return {
        "species": (len(species), len(species) >= 3),
        "trees": (trees, trees >= 50),
        "commonest tree": (commonest, commonest <= 0.8),
        "kills in a diet": (diet, diet > 1 / 2),
        "kills in deaths": (kills, kills >= 1 / 20),
        "sexual births": (sex, sex >= 1 / 10),
    }


MARKS = {"predator-prey": (predator_prey, 27), "wild": (wild, 20)}


def holds(conditions):
    return all(met for _, met in conditions.values())


def judge(name, seed):
    run = start(name, seed)
    run.advance(TURNS - WINDOW)
    return MARKS[name][0](*window(run))


def predator_prey_lasts(seed):
    run = start("predator-prey", seed)
    while run.step < MILLION:
        run.advance(YEAR)
        if gone := [name for name in ("fox", "emu") if not run.metrics[name]]:
            return f"no {gone[-1]} is left by turn {run.step:,}"
    return f"{run.metrics['fox']:.0f} foxes and {run.metrics['emu']:.0f} emus at the end"


def wild_lasts(seed):
    run, met, hunted = start("wild", seed), [], 0
    while run.step < MILLION and run.metrics["biots"]:
        conditions = wild(*window(run))
        met += [run.step] * holds(conditions)
        if conditions["kills in a diet"][1] and conditions["kills in deaths"][1]:
            hunted = run.step
    return (
        f"{run.metrics['biots']:.0f} biots at turn {run.step:,}; hunters until {hunted:,}; "
        f"the target held in {len(met)} spans of {WINDOW:,} turns, last at {max(met, default=0):,}"
    )


LONG_RUNS = {"predator-prey-million": predator_prey_lasts, "wild-million": wild_lasts}


def report_target(pool, name, seeds):
    runs = []
    for seed, conditions in zip(seeds, pool.map(judge, [name] * len(seeds), seeds), strict=True):
        figures = (
            f"{what} {round(figure, 2):g}{'' if met else ' (missed)'}"
            for what, (figure, met) in conditions.items()
        )
        print(f"seed {seed}: {', '.join(figures)}", flush=True)
        runs.append(conditions)
    for what in runs[0]:
        print(f"{what}: {sum(run[what][1] for run in runs)} of {len(runs)}")
    print(f"{name}: {sum(map(holds, runs))} of {len(runs)} (target: {MARKS[name][1]})")


def last_window(path):
    """The figures of one run of a sweep."""
    with path.open(encoding="utf-8") as file:
        rows = {int(row["step"]): row for row in csv.DictReader(file)}
    before, now = (
        {metric.name: float(rows[step][metric.name] or "nan") for metric in METRICS}
        for step in (max(rows) - WINDOW, max(rows))
    )
    conditions = wild(*span(before, now))
    figures = {what: figure for what, (figure, _) in conditions.items()}
    return holds(conditions), figures | {name: now[name] for name in ("biots", "mean_speed")}


def report_sweep(folder):
    paths = sorted((folder / "series").glob("*.csv"))
    for setting, group in groupby(paths, lambda path: path.stem.partition("-seed")[0]):
        met, runs = zip(*map(last_window, group), strict=True)
        medians = (f"{what} {np.median([run[what] for run in runs]):.2f}" for what in runs[0])
        print(
            f"{folder.name}, {setting}: wild's target was met on {sum(met)} of {len(met)}; medians:"
        )
        print(f"  {', '.join(medians)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=[*MARKS, *LONG_RUNS, "sweeps"])
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=2)
    asked = parser.parse_args()
    if asked.study == "sweeps":
        for folder in asked.folders:
            report_sweep(folder)
        return
    seeds = range(asked.first_seed, asked.first_seed + (30 if asked.study in MARKS else 5))
    with ProcessPoolExecutor(asked.jobs) as pool:
        if asked.study in MARKS:
            report_target(pool, asked.study, seeds)
        else:
            for seed, story in zip(seeds, pool.map(LONG_RUNS[asked.study], seeds), strict=True):
                print(f"seed {seed}: {story}", flush=True)


if __name__ == "__main__":
    main()
