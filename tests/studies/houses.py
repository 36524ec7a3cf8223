"""How often the Houses GA reaches the proven optimum, and how much that owes to each rule."""

import numpy as np

import sandbox
from sandbox.worlds.houses.params import Puzzle
from sandbox.worlds.houses.solver import solve

SEEDS = range(1, 201)
GENERATIONS = 1_000
MARK = 0.9
# Towns under three squares across are too easy to tell anything.
SIZES = [(width, height) for width, height in np.ndindex(22, 22) if min(width, height) >= 3]
TOWNS = {
    "9 to 64 squares": [size for size in SIZES if size[0] * size[1] <= 64],
    "8 × 8": [(8, 8)],
    "10 × 10": [(10, 10)],
}
SETTINGS = {
    "defaults": {},
    "restarts off": {"restarts": False},
    "paste in place": {"paste_in_place": True},
    "selection off": {"selection": False},
}


def draw_puzzle(seed, sizes, diagonals):
    """Any of the sizes, entered anywhere on its border."""
    rng = np.random.default_rng(seed)
    width, height = sizes[rng.integers(len(sizes))]
    puzzles = [Puzzle(width, height, x, y, diagonals) for x, y in np.ndindex(width, height)]
    entered = [each for each in puzzles if each.on_border(each.entry_x, each.entry_y)]
    return entered[rng.integers(len(entered))]


def reaches(seed, puzzle, optimum, changes):
    run = sandbox.start("houses", seed=seed, goal=optimum, **puzzle._asdict(), **changes)
    run.advance(GENERATIONS)
    assert run.metrics["best"] <= optimum, f"seed {seed} beat the solver on {puzzle}"
    return run.metrics["best"] == optimum


def main():
    print(f"Share of {len(SEEDS)} runs at the optimum within {GENERATIONS:,} generations")
    print(f"(target: {MARK:.0%} with the defaults, on towns of up to 64 squares)")
    print(f"{'town':16}{'diagonals':10}" + "".join(f"{name:>16}" for name in SETTINGS))
    for town, sizes in TOWNS.items():
        for diagonals in (False, True):
            puzzles = {seed: draw_puzzle(seed, sizes, diagonals) for seed in SEEDS}
            optima = {puzzle: solve(puzzle).fitness for puzzle in set(puzzles.values())}
            shares = (
                np.mean([reaches(seed, it, optima[it], changes) for seed, it in puzzles.items()])
                for changes in SETTINGS.values()
            )
            row = "".join(f"{share:16.1%}" for share in shares)
            print(f"{town:16}{'on' if diagonals else 'off':10}{row}", flush=True)


if __name__ == "__main__":
    main()
