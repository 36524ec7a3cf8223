"""Whether chance leaves one colour on an island, as often as theory expects."""

import numpy as np
import pandas as pd

from .support import Lesson, each_seed, scenario, tell

ISLANDS = (*(f"small {each}" for each in range(1, 7)), "large 1", "large 2")
DRIFT_SEEDS, DRIFT_LIMIT = 400 // len(ISLANDS), 100_000
MIDWAY = 3_000  # runs with and without rafts are compared at this turn, and at the lesson's end
AS_MANY = 0.05  # two populations that differ by this share or less


def takeovers(seed, limit=DRIFT_LIMIT):
    """For each island, the turn by which it had one colour left, and whether that was dark."""
    simulation, found = Lesson("drift", seed, tracks=True).simulation, {}
    while len(found) < len(ISLANDS) and simulation.step < limit:
        simulation.advance(100)
        counts = simulation.values()
        for island in ISLANDS:
            dark = counts[f"dark on {island}"]
            if island not in found and dark in (0, counts[island]):
                found[island] = simulation.step, dark > 0
    return [(each.split()[0], *found.get(each, (np.inf, False))) for each in ISLANDS]


def mixed_islands(seed, variant=None, turn=MIDWAY):
    """How many small islands have both alleles, and the mean number of grazers on all."""
    run = Lesson("drift", seed, variant).run_to(turn)
    alleles = run.living.query("y < 200").groupby("island")["coat"].nunique()
    return (alleles == 2).sum(), run.series("creatures")["creatures"].mean()


def drift(options):
    rows = [row for each in each_seed(options, takeovers, DRIFT_SEEDS) for row in each]
    islands = pd.DataFrame(rows, columns=["size", "turn", "dark"])
    expected, margin = len(rows) / 4, 1.96 * (len(rows) * 3 / 16) ** 0.5
    tell(f"Dark takes over ({expected:g} ± {margin:.0f} expected)", islands["dark"])
    stop = scenario("drift").briefing.stop_at
    for size, each in islands.groupby("size"):
        tell(f"On {size} islands", each["dark"], turn=each["turn"])
        print(f"  one colour by turn {stop:,}: {(each['turn'] <= stop).sum()}")
    for turn in (MIDWAY, stop):
        apart, joined = (
            np.array(each_seed(options, mixed_islands, variant=each, turn=turn)).T
            for each in (None, "With rafts")
        )
        more, as_many = joined[0] > apart[0], abs(joined[1] / apart[1] - 1) <= AS_MANY
        tell(f"Turn {turn:,}: rafts leave more islands mixed", more, rafts=joined[0], none=apart[0])
        tell("  and as many grazers", as_many, rafts=joined[1], none=apart[1])


STUDIES = {"drift": drift}
