"""How often ICE finds an irreducible individual, and how much that owes to each of its rules."""

import numpy as np

import sandbox
from sandbox.storage.sources import open_source
from sandbox.worlds.ice.ancestry import ancestors_of
from tests.worlds.ice.support import view_of

SEEDS = range(1, 101)
GENERATIONS = 1_000
MARK = 70
SETTINGS = {
    f"defaults (target: {MARK})": {},
    "threshold off": {"threshold": False},
    "no deletion": {"delete_weight": 0},
    "founders of 3 to 7 genes": {"founder_genes": 5, "founder_spread": 2},
    "selection off": {"selection": False},
}


def first_irreducible(seed, changes):
    """The generation in which it was found, or None."""
    run = sandbox.start("ice", seed=seed, record_every=1, **changes)
    run.advance(GENERATIONS)
    history = run.history
    found = history["step"][history["irreducible"] > 0]
    return int(found[0]) if len(found) else None


def standing(seed):
    """The first one's fitness and the best beside it, and its parent's share of essential genes."""
    timeline = open_source("ice", seed)
    while not (view := view_of(timeline)).first_irreducible:
        if timeline.step == GENERATIONS:
            return None
        timeline.stride(GENERATIONS - timeline.step)
    find = view.first_irreducible
    line = ancestors_of(find.board, find.step, timeline.run_log.lineage.ancestry(find.board.id))
    parent = [each for each in line if each.board.id != find.board.id][-1]
    share = len(parent.essential) / len(parent.board.genes)
    return len(find.board.genes), find.board.fitness, view.boards[0].fitness, share


def main():
    print(f"Runs of {len(SEEDS)} that find one within {GENERATIONS:,} generations:")
    for name, changes in SETTINGS.items():
        steps = [step for seed in SEEDS if (step := first_irreducible(seed, changes)) is not None]
        median = f", median generation {np.median(steps):.0f}" if steps else ""
        print(f"  {name}: {len(steps)}{median}")
    genes, fitness, best, share = np.median(list(filter(None, map(standing, SEEDS))), axis=0)
    print(
        f"With the defaults, the first has a median of {genes:g} genes and fitness {fitness:g}, "
        f"beside a best of {best:g}. {share:.0%} of its parent's genes were essential."
    )


if __name__ == "__main__":
    main()
