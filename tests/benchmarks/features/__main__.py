"""Time each feature through each interface: `python -m tests.benchmarks.features FOLDER`

The inputs are made in FOLDER, and kept there for the next time. Figures are processor seconds,
each measured once. Run `demiurge compile` first.
"""

import argparse
import json
import sys
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from .inputs import INPUTS
from .timing import INTERFACES, measure

GROUPS = (
    *("saving", "pages", "food_web", "genomes", "futures", "powers", "exports", "ancestry"),
    *("sweeps", "challenges", "lessons", "marking"),
)


def measured(*what) -> dict[str, str]:
    """Measure in a process of its own, so that no interface warms or slows another."""
    with TemporaryDirectory() as out:
        process = get_context("spawn").Process(target=measure, args=(*what, Path(out)))
        process.start()
        process.join()
        if process.exitcode:
            sys.exit(process.exitcode)
        return json.loads(Path(out, "results.json").read_text(encoding="utf-8"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=lambda name: Path(name).resolve())
    for name, choices in (("groups", GROUPS), ("interfaces", INTERFACES), ("inputs", INPUTS)):
        parser.add_argument(f"--{name}", nargs="+", choices=choices, default=list(choices))
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    columns = {
        f"{interface}, {size}": measured(interface, size, options.groups, options.folder)
        for interface in options.interfaces
        for size in options.inputs
    }
    print("| Feature |", " | ".join(columns), "|\n| ---" + " | ---" * len(columns), "|")
    for feature in dict.fromkeys(name for column in columns.values() for name in column):
        print("|", feature, "|", " | ".join(it.get(feature, "") for it in columns.values()), "|")
