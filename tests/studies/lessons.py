"""Whether each of the six lessons of Islands shows its point, and its control does not.

    python -m tests.studies.lessons selection camouflage drift bottleneck barrier predator-prey

docs/research/studies/lessons.md explains the criteria.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import pairwise

import numpy as np
import pandas as pd
from msgspec.structs import replace

from sandbox.storage.scenario import read_scenario, scenario_path
from sandbox.storage.sources import launch
from sandbox.worlds.islands.model.records import CELL_PX

FIRST_SEED = 1001  # the scenarios were tuned on seeds under 100
SEEDS = 30

COAT_GAP = 40
ISLANDS = (*(f"small {each}" for each in range(1, 7)), "large 1", "large 2")
DRIFT_SEEDS, DRIFT_LIMIT = 400 // len(ISLANDS), 100_000
SETTLED = 50
MEMBERS = 12
SMOOTHING, START_UP, SWING, CYCLES = 101, 400, 1.25, 4


class Lesson:
    """One run of a scenario. With `timed=False` it has no edit after turn 0.

    For speed it keeps no past but the metrics, and no tracked counts unless asked.
    """

    def __init__(self, name, seed, timed=True, tracks=False, **params):
        origin = scenario(name)
        self.stop = origin.briefing.stop_at
        self.edit_turns = [each.step for each in origin.schedule if each.step]
        self.ahead = {each.step: each.edits for each in origin.schedule if timed and each.step}
        self.simulation = launch(replace(origin, params=origin.params | params), seed).simulation
        self.rows = []
        if not tracks:
            self.simulation.tracks.clear()

    def run_to(self, turn):
        simulation = self.simulation
        while simulation.step < turn:
            self.rows.append(simulation.advance(min([turn, *self.ahead]) - simulation.step)[1])
            for edit in self.ahead.pop(simulation.step, ()):
                simulation.apply(edit)
        return self

    @property
    def living(self):
        return pd.DataFrame(self.simulation.population().columns)

    def series(self, *metrics):
        """Those metrics so far, by turn."""
        values = np.concatenate([each.under(metrics).values for each in self.rows])
        return pd.DataFrame(values, np.concatenate([each.steps for each in self.rows]), metrics)


@cache
def scenario(name):
    return read_scenario(scenario_path(f"islands/{name}"))


def jaw_rise(seed, timed=True, **params):
    """The rise in the mean jaw, in standard deviations of that seed's usual founders."""
    deviation = Lesson("selection", seed).living["jaw"].std()
    run = Lesson("selection", seed, timed, **params)
    before = run.living["jaw"].mean()
    return (run.run_to(run.stop).living["jaw"].mean() - before) / deviation


def coat_gap(seed, timed=True):
    """The mean coat of grazers on dark ground, less that on pale ground."""
    run = Lesson("camouflage", seed, timed)
    grazers = run.run_to(run.stop).living.query("carnivory < 50")
    rows, columns = ((grazers[each] // CELL_PX).astype(int) for each in "yx")
    on_dark = run.simulation.state.land["shade"][rows, columns] > 50
    return grazers["coat"][on_dark].mean() - grazers["coat"][~on_dark].mean()


def takeovers(seed, limit=DRIFT_LIMIT):
    """For each island, the turn by which it had one colour left, and whether that was dark."""
    simulation, found = Lesson("drift", seed, tracks=True).simulation, {}
    while len(found) < len(ISLANDS) and simulation.step < limit:
        simulation.advance(100)
        counts = simulation.values()
        for island in ISLANDS:
            dark = counts[f"dark on {island}"]
            if island not in found and dark in (0, counts[island]):
                found[island] = simulation.step, dark > 0
    return [(each.split()[0], *found.get(each, (np.inf, False))) for each in ISLANDS]


def diversity(values):
    """The chance that two of them, drawn at random, differ."""
    return 1 - (values.value_counts(normalize=True) ** 2).sum()


def variation(seed, **params):
    """The coats on the source island and on the castaways' island, at the end."""
    run = Lesson("bottleneck", seed, **params)
    living = run.run_to(run.stop).living
    south = living["y"] > run.simulation.params.height / 2
    coats = {"source": living["coat"][~south], "castaways": living["coat"][south]}
    measures = {"count": len, "diversity": diversity, "shades": pd.Series.nunique, "sd": np.std}
    return {
        f"{island} {name}": measure(values)
        for name, measure in measures.items()
        for island, values in coats.items()
    }


def species_at_contact(seed, timed=True):
    """The names of the species of 12 or more when the sea is due to fall, and at the end."""
    run, names = Lesson("barrier", seed, timed), []
    for turn in (run.edit_turns[-1], run.stop):
        counts = run.run_to(turn).living["species"].value_counts()
        names.append(set(counts.index[counts >= MEMBERS]))
    return names


def turning_points(values):
    """The places of troughs and peaks in turn, from a trough. Neighbours differ by `SWING`."""
    points, extreme, rising = [], 0, False
    for at, value in enumerate(values):
        low, high = sorted((value, values[extreme]))
        if (value > values[extreme]) == rising:
            extreme = at
        elif high > SWING * low:
            points.append(extreme)
            extreme, rising = at, not rising
    # The last swing is large enough already, though it has not ended.
    return [*points, extreme]


def cycles(counts):
    """For each cycle of the grazers: its length, the hunters' lag, and whether they lag."""
    smooth = counts.rolling(SMOOTHING, center=True).mean().loc[START_UP:].dropna()
    turns = smooth.index[turning_points(smooth["grazers"].to_numpy())]
    found = []
    for (start, end), peak in zip(pairwise(turns[::2]), turns[1::2], strict=False):
        hunted = smooth["hunters"].loc[start:end].idxmax()
        found.append((end - start, hunted - peak, peak < hunted < end))
    return found


def hunting_cycles(seed, timed=True):
    run = Lesson("predator-prey", seed, timed)
    return cycles(run.run_to(run.stop).series("grazers", "hunters"))


def each_seed(options, trial, count=SEEDS, **settings):
    seeds = range(options.first_seed, options.first_seed + (options.seeds or count))
    with ProcessPoolExecutor(options.jobs) as pool:
        return list(pool.map(partial(trial, **settings), seeds))


def tell(question, passed, **figures):
    print(f"{question}: {sum(passed)} of {len(passed)}", flush=True)
    for name, values in figures.items():
        if len(values):
            low, middle, high = np.percentile(values, (0, 50, 100), method="nearest")
            print(f"  {name}: median {middle:.4g}, from {low:.4g} to {high:.4g}")


def selection(options):
    arms = {
        "Drought": {},
        "No drought": {"timed": False},
        "No variation": {"founder_variation": 0.0},
    }
    for arm, settings in arms.items():
        rises = each_seed(options, jaw_rise, **settings)
        tell(f"{arm}, jaws deepen", [each >= 1 for each in rises], rise=rises)


def camouflage(options):
    for arm, timed in (("Hunters", True), ("No hunters", False)):
        gaps = each_seed(options, coat_gap, timed=timed)
        tell(f"{arm}, coats part", [each >= COAT_GAP for each in gaps], gap=gaps)


def drift(options):
    rows = [row for each in each_seed(options, takeovers, DRIFT_SEEDS) for row in each]
    islands = pd.DataFrame(rows, columns=["size", "turn", "dark"])
    expected, margin = len(rows) / 4, 1.96 * (len(rows) * 3 / 16) ** 0.5
    tell(f"Dark takes over ({expected:g} ± {margin:.0f} expected)", islands["dark"])
    stop = scenario("drift").briefing.stop_at
    for size, each in islands.groupby("size"):
        tell(f"On {size} islands", each["dark"], turn=each["turn"])
        print(f"  one colour by turn {stop:,}: {(each['turn'] <= stop).sum()}")


def bottleneck(options):
    for arm, settings in (("Cut off", {}), ("With rafts", {"rafting": 0.05})):
        runs = pd.DataFrame(each_seed(options, variation, **settings))
        settled = runs["castaways count"] >= SETTLED
        less = runs["castaways diversity"] < runs["source diversity"]
        tell(f"{arm}, less diverse", settled & less, **runs)
        tell(f"{arm}, a smaller deviation", settled & (runs["castaways sd"] < runs["source sd"]))


def barrier(options):
    for arm, timed in (("The sea rises", True), ("No barrier", False)):
        runs = each_seed(options, species_at_contact, timed=timed)
        tell(f"{arm}, two stay two", [len(met) == 2 and met == last for met, last in runs])
        tell("  more than one at contact", [len(met) > 1 for met, _ in runs])
        tell("  more than one at the end", [len(last) > 1 for _, last in runs])


def predator_prey(options):
    for arm, timed in (("Hunters", True), ("No hunters", False)):
        runs = each_seed(options, hunting_cycles, timed=timed)
        lagging = [sum(lags for *_, lags in each) for each in runs]
        lengths, lags = ([cycle[at] for each in runs for cycle in each] for at in (0, 1))
        passed = [each >= CYCLES for each in lagging]
        tell(f"{arm}, four cycles with a lag", passed, cycles=lagging, length=lengths, lag=lags)
        tell("  any cycle", [bool(each) for each in runs])


LESSONS = {
    each.__name__.replace("_", "-"): each
    for each in (selection, camouflage, drift, bottleneck, barrier, predator_prey)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="+", choices=LESSONS)
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED)
    parser.add_argument("--seeds", type=int)
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    for lesson in arguments.lessons:
        LESSONS[lesson](arguments)
