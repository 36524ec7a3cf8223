"""The living individuals as a table."""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import tee
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...engine.simulation import Simulation
from ...engine.timeline import Timeline
from ...kit.capabilities import WritesInBulk
from ...kit.genome import GenomeForm, Genomes
from ...kit.world import AnyWorld

Table = dict[str, NDArray[Any]]


def population_table(timeline: Timeline) -> Table:
    """Tabulate the living: ids, parents, the world's columns, tracked groups and genomes."""
    living = living_table(timeline.simulation)
    ids, genomes = living["id"], living.pop("genome")
    births = timeline.run_log.lineage.births(ids)
    table = {"id": ids, "parent": births["parent"].copy(), "mate": births["mate"].copy()} | living
    tracks = timeline.simulation.tracks
    for name, group in tracks.items():
        column = name
        while column in (*table, "genome") or (column != name and column in tracks):
            column = f"tracked_{column}"
        table[column] = np.isin(ids, np.fromiter(group.members, np.int64))
    return table | {"genome": genomes}


def living_table(simulation: Simulation) -> Table:
    """Copy the living into a table: `id`, the world's own columns, and `genome` as text."""
    population = simulation.population()
    genomes = genome_column(simulation.world, population.genomes)
    columns = {"id": population.ids, **population.columns}
    return {name: column.copy() for name, column in columns.items()} | {"genome": genomes}


def genome_column(world: AnyWorld, genomes: Genomes) -> NDArray[np.object_]:
    if not isinstance(world, WritesInBulk):
        return _text_column(world.genome.text, genomes)
    texts, again = tee(world.genome_texts(genomes))
    return np.fromiter(map(dict[str, str]().setdefault, texts, again), object, len(genomes))


def label_column(world: AnyWorld, genomes: Genomes) -> NDArray[np.object_]:
    if type(world.genome).label is GenomeForm.label:  # which labels nothing
        return np.full(len(genomes), "", object)
    return _text_column(world.genome.label, genomes)


def _text_column(text: Callable[[bytes], str], genomes: Iterable[bytes]) -> NDArray[np.object_]:
    """The text of each genome. Equal genomes share one string."""
    return np.fromiter(map(cache(text), genomes), object)
