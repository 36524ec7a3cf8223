"""Whether herds evolve in `islands/herds`, and whether they do if nobody sees who eats well.

python -m tests.studies.herds herds control
"""

from functools import partial

import numpy as np
import pandas as pd

from sandbox.storage.sources import open_source
from sandbox.util.threads import using_threads
from sandbox.worlds.islands.model.genes import HERDING
from sandbox.worlds.islands.model.habitats import AT_SEA
from sandbox.worlds.islands.species.herds import PARTS, company_of, moves_in_herds
from sandbox.worlds.islands.species.sketch import SAMPLE, habitat_of
from sandbox.worlds.islands.species.survey import members_of

from .genetics import each_seed
from .guilds import MEMBERS
from .islands import ask, tell
from .ways_of_life import advance

LOOKS = range(26_000, 30_001, 1_000)  # the turns on which a run is measured
HERDED = 3.5
COLUMNS = ["turn", "members", "at_sea", "in_herds", "genes", "found", "shuffled"]


def species_in(simulation):
    """Yield a row of COLUMNS for each species of 12 or more. The last three are members' sums."""
    living, land = simulation.state.creatures, simulation.state.geography_at(simulation.params)
    for rows in members_of(living).values():
        if len(rows) >= MEMBERS:
            given = living, rows, living[rows[:SAMPLE]], land
            yield (
                simulation.step,
                len(rows),
                habitat_of(living, rows) == AT_SEA,
                moves_in_herds(*given),
                living["genes"][rows, HERDING].sum(dtype=np.int64),
                *(len(rows) * each / PARTS for each in company_of(*given)),
            )


def ratio(species, above, below):
    return species[above].sum() / species[below].sum() if len(species) else np.nan


def figures_of(seed, params):
    """Run one seed. A figure is NaN if there was no species to measure."""
    simulation, rows = open_source("islands/herds", seed, params).simulation, []
    with using_threads(1):
        for turn in LOOKS:
            advance(simulation, turn - simulation.step)
            rows += species_in(simulation)
    species = pd.DataFrame(rows, columns=COLUMNS).astype({"at_sea": bool, "in_herds": bool})
    herded = species[species["in_herds"] & (species["turn"] == LOOKS[-1])]
    return {
        "crowding": ratio(species, "found", "shuffled"),
        "out of the sea": ratio(species[~species["at_sea"]], "found", "shuffled"),
        "in the sea": ratio(species[species["at_sea"]], "found", "shuffled"),
        "company": ratio(species, "found", "members"),
        "gene": ratio(species, "genes", "members"),
        "creatures": len(simulation.state.creatures),
        "hunters": int(simulation.state.tally["hunters"]),
        "herds": (~herded["at_sea"]).any(),
        "schools": herded["at_sea"].any(),
    }


def study(options, **params):
    measure = partial(figures_of, params=params)
    runs = pd.DataFrame(list(each_seed(measure, options, 30)))
    tell(f"Crowding of {HERDED} or more", runs["crowding"] >= HERDED, crowding=runs["crowding"])
    tell("A card says that a species moves in herds or flocks", runs.pop("herds"))
    tell("A card says that a species swims in schools", runs.pop("schools"))
    print(runs.agg(["count", "median", "min", "max"]).T.round(2))


if __name__ == "__main__":
    ask({"herds": study, "control": partial(study, herd_cues=False)}, __doc__)
