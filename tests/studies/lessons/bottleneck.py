"""Whether a population that grew from a few has less variation."""

import numpy as np
import pandas as pd

from .support import Lesson, each_seed, tell

SETTLED = 50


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


def bottleneck(options):
    for arm, settings in (("Cut off", {}), ("With rafts", {"rafting": 0.05})):
        runs = pd.DataFrame(each_seed(options, variation, **settings))
        settled = runs["castaways count"] >= SETTLED
        less = runs["castaways diversity"] < runs["source diversity"]
        tell(f"{arm}, less diverse", settled & less, **runs)
        tell(f"{arm}, a smaller deviation", settled & (runs["castaways sd"] < runs["source sd"]))


STUDIES = {"bottleneck": bottleneck}
