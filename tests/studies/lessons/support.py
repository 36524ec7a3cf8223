"""What the studies of lessons share: a quick run of a lesson, its seeds, and the report."""

from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial

import numpy as np
import pandas as pd
from msgspec.structs import replace

from sandbox.lessons.variants import variant_origin
from sandbox.storage.scenario import read_scenario, scenario_path
from sandbox.storage.sources import launch

FIRST_SEED = 1001  # the scenarios were tuned on seeds under 100
SEEDS = 30


class Lesson:
    """One run of a lesson's world, or of the variant of that name, as a pupil would have it.

    For speed it keeps no past but the metrics, and no tracked counts unless asked.
    """

    def __init__(self, name, seed, variant=None, tracks=False, **params):
        origin = variant_origin(scenario(name), variant) if variant else scenario(name)
        self.stop = origin.briefing.stop_at
        self.ahead = {each.step: () for each in origin.schedule if each.step}
        for each in origin.schedule:
            if each.step:
                self.ahead[each.step] += each.edits
        self.simulation = launch(replace(origin, params=origin.params | params), seed).simulation
        self.rows = []
        if not tracks:
            self.simulation.tracks.clear()

    def run_to(self, turn):
        """Go to that turn, or as far as the run goes."""
        simulation = self.simulation
        while simulation.step < turn and simulation.ending is None:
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
    """A built-in scenario, such as "houses/city". A name with no world is one of Islands."""
    return read_scenario(scenario_path(name if "/" in name else f"islands/{name}"))


def each_seed(options, trial, count=SEEDS, **settings):
    """The result of `trial(seed, **settings)` for each seed that the options ask for."""
    seeds = range(options.first_seed, options.first_seed + (options.seeds or count))
    with ProcessPoolExecutor(options.jobs) as pool:
        return list(pool.map(partial(trial, **settings), seeds))


def tell(question, passed, **figures):
    """Print how many runs passed, and the median and range of each figure."""
    print(f"{question}: {sum(passed)} of {len(passed)}", flush=True)
    for name, values in figures.items():
        if len(values):
            low, middle, high = np.percentile(values, (0, 50, 100), method="nearest")
            print(f"  {name}: median {middle:.4g}, from {low:.4g} to {high:.4g}")
