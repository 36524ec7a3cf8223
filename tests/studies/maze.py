"""How often Maze is solved: default mazes, and the maze files in a folder if one is given."""

import argparse
from pathlib import Path
from statistics import median

import sandbox

GENERATIONS = 500
SEEDS, MARK = range(1, 101), 98
FILE_SEEDS, FILE_MARK = range(1, 11), 7
SETTINGS = {
    f"defaults (target: {MARK})": {},
    "block ratio 0.3": {"block_ratio": 0.3},
    "true mazes": {"generator": "true_maze"},
    "selection off": {"selection": False},
    "optimize off": {"optimize": False},
    "optimize and dead ends off": {"optimize": False, "dead_ends": False},
    "optimize and selection off": {"optimize": False, "selection": False},
}


def outcome(source, seeds, **changes):
    steps = []
    for seed in seeds:
        run = sandbox.start(source, seed=seed, **changes)
        run.advance(GENERATIONS)
        if run.metrics["solved"]:
            steps.append(run.step)
    return f"{len(steps)}" + (f", median generation {median(steps):g}" if steps else "")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="of .txt and .map mazes")
    folder = parser.parse_args().folder
    if folder and not folder.is_dir():
        parser.error(f"{folder} is not a folder")
    print(f"Runs of {len(SEEDS)} solved within {GENERATIONS} generations:")
    for name, changes in SETTINGS.items():
        print(f"  {name}: {outcome('maze', SEEDS, **changes)}")
    if folder:
        print(f"Runs of {len(FILE_SEEDS)} solved (target: {FILE_MARK}):")
        for path in sorted([*folder.glob("*.txt"), *folder.glob("*.map")]):
            shortest = sandbox.start(path, seed=1).metrics["shortest"]
            result = f"route {shortest}: {outcome(path, FILE_SEEDS)}"
            print(f"  {path.name}, {result if shortest >= 0 else 'no route'}")


if __name__ == "__main__":
    main()
