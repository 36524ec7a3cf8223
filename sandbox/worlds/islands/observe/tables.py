"""The living, the species and the land, as tables."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sandbox.kit.ecosystem.genetics import Brood
from sandbox.kit.genome import Genomes
from sandbox.kit.report import Population

from ..genetics.bodies import creatures_with, genomes_of
from ..genetics.crosses import cross
from ..model.foods import FOODS
from ..model.genes import GENE_COUNT, padded
from ..model.habitats import THE_SEA
from ..model.params import IslandsParams
from ..model.records import CELL_PX, PX, Rows, is_switched_on
from ..species.survey import members_of
from ..state.state import IslandsState
from .field_guide import species_diets, ways_of_life
from .traits import genes_in_use, inherited_columns


def population(state: IslandsState, params: IslandsParams) -> Population:
    living = state.creatures[np.argsort(state.creatures["id"])]
    numbers, which = np.unique(living["species"], return_inverse=True)
    names = np.array([state.species.outlines[at].name for at in numbers.tolist()], np.str_)
    columns: dict[str, NDArray[Any]] = {
        "parent": living["parent"],
        "mate": living["mate"],
        "species": names[which],
        "island": state.geography_at(params).island_names(living),
        "x": living["x"] / PX,
        "y": living["y"] / PX,
        "age": living["age"],
        "energy": living["energy"],
        **_inherited(living, params),
        **{
            f"ate_{food.name}": living["ate"][:, at]
            for at, food in enumerate(FOODS)
            if is_switched_on(params, food.switch)
        },
    }
    copies = {name: column.copy() for name, column in columns.items()}
    return Population(living["id"].copy(), state.genomes(living), copies)


def inherited(params: IslandsParams, genomes: Genomes) -> dict[str, NDArray[Any]]:
    creatures, _ = creatures_with(list(genomes))
    return _inherited(creatures, params)


def _inherited(creatures: Rows, params: IslandsParams) -> dict[str, NDArray[Any]]:
    """The tables of a haploid run have no column for sex."""
    columns = inherited_columns(creatures, params)
    if not params.is_diploid:
        del columns["sex"]
    return columns


def brood(params: IslandsParams, mother: str, father: str, count: int, seed: int) -> Brood:
    young, chromosomes, stillborn = cross(params, mother, father, count, seed)
    columns = {"parent": young["parent"], "mate": young["mate"], **inherited_columns(young, params)}
    copies = {name: column.copy() for name, column in columns.items()}
    return Brood(Population(young["id"].copy(), genomes_of(young, chromosomes), copies), stillborn)


def species_table(state: IslandsState, params: IslandsParams) -> dict[str, NDArray[Any]]:
    """A row for each that ever lived, with its mean genes.

    The genes of one that has died out or merged are as last surveyed, and its diet as on its card.
    """
    tree = list(state.species)
    genes = np.array([padded(each.genes) for each in tree]).reshape(-1, GENE_COUNT)
    for number, rows in members_of(state.creatures).items():
        genes[number] = state.creatures["genes"][rows].mean(axis=0)

    ways = np.array(ways_of_life(state), np.str_).reshape(-1, 2)

    def names(numbers: Iterable[int | None]) -> NDArray[np.str_]:
        return np.array(["" if at is None else tree[at].name for at in numbers], np.str_)

    return {
        "name": names(range(len(tree))),
        "parent": names(each.parent for each in tree),
        "born": np.array([each.born for each in tree], np.int64),
        "died": np.array([each.died for each in tree], np.float64),  # NaN while it lives
        "count": state.species_counts(),
        "diet": np.array(species_diets(state), np.str_),
        **genes_in_use(genes, params),
        "merged_into": names(each.merged_into for each in tree),
        "habitat": ways[:, 0],
        "food": ways[:, 1],
        "parted": np.array([state.notes.biography(at).parted for at in range(len(tree))], float),
    }


def land_table(state: IslandsState, params: IslandsParams) -> dict[str, NDArray[Any]]:
    """A row for each cell, row by row from the top left corner."""
    land = state.geography_at(params)
    y, x = (np.indices(land.height.shape) + 0.5) * CELL_PX
    names = np.array([*(island.name for island in land.islands), THE_SEA], object)
    layers: dict[str, NDArray[Any]] = {
        "x": x,
        "y": y,
        # As wide numbers, so that a script's arithmetic on them cannot wrap round.
        "height": land.height.astype(np.int64),
        "warmth": land.warmth.astype(np.float64).round(4),
        "moisture": land.moisture.astype(np.int64),
        "shade": land.shade.astype(np.int64),
        "forage": state.land["forage"].astype(np.int64),
        "island": names[land.island],
        "leaves": state.land["leaves"].astype(np.int64),
        "cliff": land.cliff,
    }
    return {name: layer.flatten() for name, layer in layers.items()}
