"""How often ICE finds an irreducible individual, and how much that owes to each of its rules."""

import numpy as np

import sandbox

SEEDS = range(1, 101)
GENERATIONS = 1_000
MARK = 70
SETTINGS = {
    f"defaults (mark: {MARK})": {},
    "threshold off": {"threshold": False},
    "selection off": {"selection": False},
}


def first_irreducible(seed, changes):
    """The generation in which it was found, or None."""
    run = sandbox.start("ice", seed=seed, record_every=1, **changes)
    run.advance(GENERATIONS)
    history = run.history
    found = history["step"][history["irreducible"] > 0]
    return int(found[0]) if len(found) else None


def main():
    print(f"Runs of {len(SEEDS)} that find one within {GENERATIONS:,} generations:")
    for name, changes in SETTINGS.items():
        steps = [step for seed in SEEDS if (step := first_irreducible(seed, changes)) is not None]
        median = f", median generation {np.median(steps):.0f}" if steps else ""
        print(f"  {name}: {len(steps)}{median}")


if __name__ == "__main__":
    main()
