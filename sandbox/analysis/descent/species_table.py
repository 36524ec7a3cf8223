"""Every species that has lived, as a table."""

import numpy as np

from ...engine.simulation import Simulation
from ...errors import SandboxError
from ...kit.capabilities import HasSpecies
from ..groups.population_table import Table
from .newick import labels_for


def species_table(simulation: Simulation) -> Table:
    """Tabulate the species: the world's columns, `merged_into`, and each one's Newick `label`."""
    world = simulation.world
    if not isinstance(world, HasSpecies):
        raise SandboxError(f"{world.name} has no species that split and die out")
    table: Table = world.species_table(simulation.state, simulation.params)
    table.setdefault("merged_into", np.full(len(table["name"]), ""))
    return table | {"label": np.array(labels_for(table["name"].tolist()), np.str_)}
