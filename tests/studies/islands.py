"""What evolves on Islands, with default parameters and nothing added after turn 0.

    python -m tests.studies.islands radiation hunters fit answer wait sea fairness without

Runs are kept in a folder (`--out`), so that the first five questions share them.
"""

import argparse
import json
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd

import sandbox
from sandbox.kit.edits import Reseed, SetParams
from sandbox.storage.sources import open_source
from sandbox.worlds.islands.editing.edits import Clear, Put
from sandbox.worlds.islands.model.causes import KILLED
from sandbox.worlds.islands.model.records import CELL_PX
from sandbox.worlds.islands.model.words import ANCESTOR
from tests.benchmarks import window
from tests.worlds.islands.support import crossings

from .genetic_measures import species_apart, stillborn_in_crosses, stillborn_in_the_world

FIRST_SEED = 1001  # the rules were tuned on seeds under 100
MEMBERS = 15
SAMPLE_EVERY = 1_000
TRIAL_TURNS, TRIALS = 200, 5
FIRST_RULES = {"genetics": "haploid", "innovations": False, "map": "archipelago"}

COMPARED = ("creatures", "hunters", "species", "sexual", "fur", "jaw", "rules")
WITHOUT = {
    "nothing": {},
    "the gut that leaves meat alone": {"meat_threshold": 0},
    "long steps": {"long_steps": 0},
    "the loss on a mixed diet": {"mixed_diet_loss": 0},
    "carcasses": {"carcass_life": 0},
    "smell": {"smell": 1},
    "frailty": {"frailty": 0},
    "the cost of rivals": {"rival_upkeep": 0},
    "digestion": {"digestion": 0},
    "dodging": {"dodging": 0},
    "camouflage": {"camouflage": 0},
    "the price of splitting": {"split_cost": 1, "split_energy": 1.2},
    "the cost of the wrong fur": {"fur_upkeep": 0},
    "the loss from the wrong jaw": {"jaw_loss": 0},
    "the price of rules": {"rule_upkeep": 0},
    "rafts": {"rafting": 0},
    "seasons": {"seasons": False},
    "mutation": {"mutation": False},
}


def hunter_species(living):
    """The names of the species of 15 or more that got over half their energy from living prey."""
    groups = living.groupby("species")
    eaten = groups[[name for name in living if name.startswith("ate_")]].sum()
    return eaten.index[(groups.size() >= MEMBERS) & (eaten["ate_prey"] > eaten.sum(axis=1) / 2)]


def grazers(living):
    return living[living["carnivory"] < 20]


def snapshot(run, living, before):
    """The figures of one moment. `before` holds the metrics of 10,000 turns earlier."""
    land, now = run._timeline.simulation.state.land, run.metrics
    cells = land[(living["y"] // CELL_PX).astype(int), (living["x"] // CELL_PX).astype(int)]
    births = now["births"] - before["births"]
    return {
        "species": int((living.groupby("species").size() >= MEMBERS).sum()),
        "sexual": (now["sexual_births"] - before["sexual_births"]) / max(births, 1),
        "fur": -living["fur"].corr(pd.Series(cells["warmth"])),
        "jaw": -living["jaw"].corr(pd.Series(cells["moisture"])),
        "rules": now["mean_rules"],
        "creatures": now["creatures"],
        "hunters": now["hunters"],
    } | (genetics_of(run) if run.params["genetics"] == "diploid" else {})


def genetics_of(run):
    """The figures that `tests.studies.genetics` needs of one moment."""
    return {
        "stillborn": stillborn_in_the_world(run.metrics),
        "crossed": stillborn_in_crosses(run._timeline.simulation),
        "apart": species_apart(run, MEMBERS),
    }


def kill_rate(seed, params, hunters, places, genomes):
    """Kills for each 1,000 turns lived by these prey, among the hunters and with no mutation."""
    kills = turns = 0
    for trial in range(TRIALS):
        timeline = open_source("islands", seed, params | {"founders": 0})
        put = Put(tuple(map(tuple, places)), tuple(genomes))
        hunt = Put(tuple(map(tuple, hunters[["x", "y"]].values)), tuple(hunters["genome"]))
        timeline.edit(Reseed(trial), SetParams({"mutation": False}), Clear(), put, hunt)
        reports = [report for each in timeline.play(TRIAL_TURNS) for report in each.reports]
        deaths = np.concatenate([report.deaths for report in reports])
        deaths = deaths[deaths["id"] <= len(places)]
        kills += int((deaths["cause"] == KILLED).sum())
        turns += int(deaths["step"].sum()) + (len(places) - len(deaths)) * TRIAL_TURNS
    return 1000 * kills / turns


def answer(seed, params, hunters, early, late):
    """The kill rates of early and of late prey, in the same places on the hunters' islands."""
    late = late[late["island"].isin(hunters["island"])]
    if late.empty:
        return None
    places = late[["x", "y"]].values
    nearest = np.linalg.norm(places[:, None] - early[["x", "y"]].values, axis=2).argmin(axis=1)
    genomes = (early["genome"].iloc[nearest], late["genome"])
    return [kill_rate(seed, params, hunters, places, each) for each in genomes]


def follow(seed, turns, params):
    """Run one seed, looking at it every 1,000 turns."""
    run = sandbox.start("islands", seed, **params)
    found = {"hunted": [], "at": {}, "answer": None}
    metrics, early, hunters = [run.metrics], None, None
    while run.step < turns and not run.finished:
        run.advance(SAMPLE_EVERY)
        simulation = run._timeline.simulation
        living = pd.DataFrame(simulation.population().columns)
        names = hunter_species(living)
        metrics.append(run.metrics)
        if len(names):
            found["hunted"].append(run.step)
            hunters = simulation.copy(), names
        elif hunters is None and run.metrics["hunters"] <= 0.01 * len(living):
            early = simulation.copy()
        if run.step in (100_000, turns):
            found["at"][run.step] = snapshot(run, living, metrics[max(len(metrics) - 11, 0)])
        if run.step == 200_000 and hunters:
            theirs = table(hunters[0])
            theirs = theirs[theirs["species"].isin(hunters[1])]
            found["answer"] = answer(
                seed, params, theirs, grazers(table(early)), grazers(table(simulation))
            )
    return found


def table(simulation):
    population = simulation.population()
    genomes = [simulation.world.genome.text(genome) for genome in population.genomes]
    return pd.DataFrame({**population.columns, "genome": genomes})


def stored(out, turns, params, seed):
    """A longer run of the same seed serves as well."""
    name = "-".join(f"{key}={value}" for key, value in params.items())
    for path in out.glob(f"{name}-{seed}-*.json"):
        if int(path.stem.rpartition("-")[2]) >= turns:
            return json.loads(path.read_text())
    text = json.dumps(follow(seed, turns, params))
    (out / f"{name}-{seed}-{turns}.json").write_text(text)
    return json.loads(text)


def runs(options, count, turns, params=None):
    options.out.mkdir(parents=True, exist_ok=True)
    seeds = range(options.first_seed, options.first_seed + (options.seeds or count))
    with ProcessPoolExecutor(options.jobs) as pool:
        params = options.params | (params or {})
        return list(pool.map(partial(stored, options.out, turns, params), seeds))


def tell(question, passed, **figures):
    print(f"{question}: {sum(passed)} of {len(passed)}")
    for name, values in figures.items():
        print(f"  {name}: " + " ".join(f"{each:.3g}" for each in sorted(values)))


def radiation(options):
    at = [each["at"]["100000"] for each in runs(options, 30, 100_000)]
    passed = [each["species"] >= 5 and each["sexual"] >= 0.5 for each in at]
    figures = {name: [each[name] for each in at] for name in ("species", "sexual", "creatures")}
    tell("Five species of 15, and mostly sexual births", passed, **figures)
    tell("Five species of 15", [each["species"] >= 5 for each in at])
    tell("Mostly sexual births", [each["sexual"] >= 0.5 for each in at])


def hunters(options):
    firsts = [min(each["hunted"], default=np.inf) for each in runs(options, 30, 100_000)]
    thousands = [each / 1000 for each in firsts]
    tell("Hunters by turn 100,000", [each <= 100_000 for each in firsts], thousands=thousands)


def wait(options):
    """Time the seed whose hunters come at the median turn, in the window."""
    firsts = [min(each["hunted"], default=np.inf) for each in runs(options, 30, 100_000)]
    seed = options.first_seed + int(np.argsort(firsts, kind="stable")[len(firsts) // 2])
    scenario = options.out / "wait.toml"
    lines = [f"{name} = {json.dumps(value)}" for name, value in options.params.items()]
    scenario.write_text("\n".join(['world = "islands"', 'defaults = "0.3"', "[params]", *lines]))
    print(f"Seed {seed} in the window:", window.measured("hunters", str(scenario), seed=seed))


def fit(options):
    at = [each["at"]["100000"] for each in runs(options, 30, 100_000)]
    passed = [each["fur"] > 0.5 and each["jaw"] > 0.5 for each in at]
    tell(
        "Fur and jaw fit", passed, **{name: [each[name] for each in at] for name in ("fur", "jaw")}
    )


def prey_answer(options):
    rates = [each["answer"] for each in runs(options, 30, 200_000)]
    ratios = [each[1] / each[0] if each and each[0] else np.inf for each in rates]
    tell("Killed at under two thirds of the rate", [each < 2 / 3 for each in ratios], ratio=ratios)


def sea(options):
    seeds = range(options.first_seed, options.first_seed + (options.seeds or 30))
    found = [crossings(seed, 2_000, **options.params) for seed in seeds]
    strays, regions, births = zip(*found, strict=True)
    tell("No line crosses", [not each for each in strays], regions=regions, births=births)


def first_share(params, seed):
    field = {"map": "plain", "width": 640, "height": 480, "founders": 0}
    run = sandbox.start("islands", seed, **params | field)
    for name in ("first", "second"):
        run.release(ANCESTOR, 20, at=(320, 240), track=name)
    run.advance(2_000)
    return run.metrics["first"] / (run.metrics["first"] + run.metrics["second"])


def fairness(options):
    seeds = range(options.first_seed, options.first_seed + (options.seeds or 1_000))
    with ProcessPoolExecutor(options.jobs) as pool:
        shares = np.array(list(pool.map(partial(first_share, options.params), seeds, chunksize=50)))
    margin = 1.96 * shares.std(ddof=1) / len(shares) ** 0.5
    print(f"The first group holds {shares.mean():.1%} ± {margin:.1%}, over {len(shares):,} seeds")


def without(options):
    print(
        "| Without | Hunters arose | Creatures | Hunters | Species | Sexual | Fur | Jaw | Rules |"
    )
    print("| --- " * 9 + "|")
    for rule, params in WITHOUT.items():
        found = runs(options, 2, 50_000, params | {"population_limit": 20_000})
        ends = [each["at"]["50000"] for each in found]
        middle = {name: median(each[name] for each in ends) for name in COMPARED}
        arose = f"{sum(bool(each['hunted']) for each in found)} of {len(found)}"
        figures = "{species:g} | {sexual:.0%} | {fur:.2f} | {jaw:.2f} | {rules:.1f}".format(
            **middle
        )
        counts = "{creatures:,.0f} | {hunters:,.0f}".format(**middle)
        print(f"| {rule} | {arose} | {counts} | {figures} |", flush=True)


QUESTIONS = {"answer": prey_answer} | {
    each.__name__: each for each in (radiation, hunters, wait, fit, sea, fairness, without)
}


def ask(questions, description):
    """Answer the questions that the command line names."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("questions", nargs="+", choices=questions)
    parser.add_argument("--out", type=Path, default=Path("build/islands-study"))
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED)
    parser.add_argument("--seeds", type=int)
    parser.add_argument(
        "--first-rules",
        dest="params",
        action="store_const",
        const=FIRST_RULES,
        default={"genetics": "diploid"},
        help="haploids with no fins, necks or wings, on the map `archipelago`",
    )
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    for question in arguments.questions:
        questions[question](arguments)


if __name__ == "__main__":
    ask(QUESTIONS, __doc__)
