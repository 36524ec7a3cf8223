"""Whether Houses finds a good town with selection, and fails to without it."""

from .support import Lesson, each_seed, tell

GOOD = 35  # houses, of the 38 that are possible


def best_town(seed, variant=None):
    """The fitness of the best town of the last generation."""
    run = Lesson("houses/genetic-algorithm", seed, variant)
    return run.run_to(run.stop).series("leader")["leader"].iloc[-1]


def genetic_algorithm(options):
    for arm in ("Selection", "No selection"):
        best = each_seed(options, best_town, variant=arm)
        tell(f"{arm}, a town of {GOOD} or more", [each >= GOOD for each in best], best=best)


STUDIES = {"genetic-algorithm": genetic_algorithm}
