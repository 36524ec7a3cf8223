"""Whether a population that grew from a few founders, or a few survivors, has fewer alleles."""

import pandas as pd

from .support import Lesson, each_seed, tell

SETTLED = 50


def diversity(values):
    """The chance that two of them, drawn at random, differ."""
    return 1 - (values.value_counts(normalize=True) ** 2).sum()


def variation(seed, variant=None):
    """The coats on the northern and the southern island, at the end. Each shade is an allele."""
    run = Lesson("bottleneck", seed, variant)
    living = run.run_to(run.stop).living
    south = living["y"] > run.simulation.params.height / 2
    coats = {"north": living["coat"][~south], "south": living["coat"][south]}
    measures = {"count": len, "diversity": diversity, "shades": pd.Series.nunique}
    return {
        f"{island} {name}": measure(values)
        for name, measure in measures.items()
        for island, values in coats.items()
    }


def has_lost_alleles(found):
    """Whether the south has filled, and has at most half as many alleles as the north."""
    return found["south count"] >= SETTLED and 2 * found["south shades"] <= found["north shades"]


def bottleneck(options):
    for arm in ("Cut off", "Flood", "With rafts"):
        runs = each_seed(options, variation, variant=arm)
        tell(f"{arm}, far fewer alleles", [*map(has_lost_alleles, runs)], **pd.DataFrame(runs))


STUDIES = {"bottleneck": bottleneck}
