"""What a meteor does to a mature Islands world, and whether life radiates again.

    python -m tests.studies.powers meteor

Each meteor falls on a creature chosen by lot. The worlds are those of `mature.py`.
"""

from statistics import median

import numpy as np

from sandbox.engine.timeline import Timeline
from sandbox.util.threads import using_threads
from sandbox.worlds.islands.editing.edits import Meteor
from sandbox.worlds.islands.model.causes import METEOR
from sandbox.worlds.islands.model.records import PX
from sandbox.worlds.islands.model.upheavals import WINTER

from .guilds import survey
from .islands import ask, tell
from .mature import mature_world
from .ways_of_life import advance

LATER = 20_000  # turns after the strike


def census(simulation):
    """Count the living, their species, and the guilds of those with 12 members or more."""
    state = simulation.state
    return {
        "creatures": len(state.creatures),
        "species": int(state.tally["species"]),
        "guilds": {guild for guild, *_ in survey(state)},
        "ever": len(state.species),
    }


def strike(origin, later=LATER):
    """Return a census before the meteor, at the winter's low point, at its end, and later."""
    simulation = Timeline.begin(origin).simulation
    living, began, before = simulation.state.creatures, simulation.step, census(simulation)
    target = living[living["key"].argmin()]
    simulation.apply(Meteor((float(target["x"] / PX), float(target["y"] / PX))))
    lowest = census(simulation)
    with using_threads(1):
        while simulation.step < began + WINTER:
            advance(simulation, 10)
            if len(simulation.state.creatures) < lowest["creatures"]:
                lowest = census(simulation)
        spring = census(simulation)
        advance(simulation, later - WINTER)
    blasted = int(simulation.state.tally["died_of"][METEOR]) / before["creatures"]
    moments = {"before": before, "low point": lowest, "winter's end": spring}
    return moments | {"later": census(simulation)}, blasted


def meteor(options):
    seeds = range(options.first_seed, options.first_seed + (options.seeds or 30))
    runs, blasted = zip(*(strike(mature_world(seed)) for seed in seeds), strict=True)
    killed = [1 - each["low point"]["creatures"] / each["before"]["creatures"] for each in runs]
    passed = [0.8 <= each <= 0.95 for each in killed]
    tell("Numbers fall by 80 to 95%", passed, fall=killed, blasted=blasted)
    tell("Life goes on", [each["later"]["creatures"] > 0 for each in runs])
    print("| Median (range) | Creatures | Species | Guilds |\n| --- | --- | --- | --- |")
    for moment in runs[0]:
        then = [each[moment] for each in runs]
        counts = np.array([(it["creatures"], it["species"], len(it["guilds"])) for it in then])
        cells = (f"{median(each):,g} ({min(each):,} to {max(each):,})" for each in counts.T)
        print(f"| {moment} | {' | '.join(cells)} |")
    tell_of_recovery([(each["before"], each["winter's end"], each["later"]) for each in runs])


def tell_of_recovery(runs):
    new = [later["ever"] - spring["ever"] for _, spring, later in runs]
    tell("New species arise after the winter", [each > 0 for each in new], species=new)
    grown = [later["species"] > spring["species"] for _, spring, later in runs]
    tell("More species later than at the winter's end", grown)
    back = [later["species"] >= before["species"] for before, _, later in runs]
    tell("As many species later as before", back)
    lost = [
        (before["guilds"] - spring["guilds"], later["guilds"]) for before, spring, later in runs
    ]
    tell("Lost guilds that are back", [guild in held for gone, held in lost for guild in gone])


if __name__ == "__main__":
    ask({"meteor": meteor}, __doc__)
