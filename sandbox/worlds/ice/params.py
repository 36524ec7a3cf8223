"""ICE's parameters, and the form in which kernels take them."""

from functools import lru_cache, partial
from typing import Annotated, NamedTuple

from sandbox.kit.ga.config import make_config
from sandbox.kit.params import Params, param

# A board makes at most 9^10 balls, so points stay exact in a float's 53 bits.
MAX_BALL = 1_000_000
MAX_POPULATION = 1_000


_selection = partial(param, group="Selection")
_breeding = partial(param, group="Breeding")
_founders = partial(param, group="Founders")


class IceParams(Params, frozen=True):
    ball: Annotated[
        int,
        param(
            "Ball",
            "The ball's first value. Changing it also sets its current value.",
            -MAX_BALL,
            MAX_BALL,
        ),
    ] = 15
    threshold: Annotated[
        bool, param("Threshold", "Lower the ball's value whenever a board passes the threshold.")
    ] = True
    check_ic: Annotated[
        bool, param("Check for IC", "Test each new board for irreducible complexity.")
    ] = True
    threshold_fitness: Annotated[
        int,
        param("Threshold fitness", "A fitness above this takes a point off the ball.", 0, 10**9),
    ] = 50
    population: Annotated[
        int, _selection("Population", "How many boards.", 2, MAX_POPULATION, restart=True)
    ] = 20
    survival: Annotated[
        float,
        _selection(
            "Survival", "The share kept each generation. At least one stays and one leaves.", 0, 1
        ),
    ] = 0.5
    selection: Annotated[
        bool,
        _selection(
            "Selection", "The fittest survive. When off, survivors are random, as a control."
        ),
    ] = True
    crossover_rate: Annotated[
        float,
        _breeding(
            "Crossover rate",
            "The share of children that have two parents. The rest are mutated copies.",
            0,
            1,
        ),
    ] = 0.3
    delete_weight: Annotated[
        float, _breeding("Delete", "How often a mutation removes a gene, as a weight.", 0, 100)
    ] = 3.0
    reroll_weight: Annotated[
        float,
        _breeding(
            "Re-roll",
            "How often a mutation changes a gene's column, row or kind, as a weight.",
            0,
            100,
        ),
    ] = 1.0
    move_weight: Annotated[
        float, _breeding("Move", "How often a mutation moves a box one cell, as a weight.", 0, 100)
    ] = 1.0
    insert_weight: Annotated[
        float,
        _breeding(
            "Insert", "How often a mutation adds a box next to another, as a weight.", 0, 100
        ),
    ] = 1.0
    split_share: Annotated[
        float, _breeding("Splits", "The share of new boxes that are Split boxes.", 0, 1)
    ] = 0.5
    founder_genes: Annotated[
        int, _founders("Genes", "How many genes a random board has, on average.", 0, 200)
    ] = 20
    founder_spread: Annotated[
        int, _founders("Spread", "How far a random board's gene count may vary.", 0, 100)
    ] = 5
    founder_tries: Annotated[
        int, _founders("Tries", "Each founder is the best of this many random boards.", 1, 100)
    ] = 6


class Config(NamedTuple):
    """The parameters in the form that kernels take."""

    threshold: bool
    threshold_fitness: int
    check_ic: bool
    selection: bool
    survivors: int
    crossover_rate: float
    split_share: float
    mutation_weights: tuple[float, float, float, float]  # in the order of the operators


@lru_cache(maxsize=8)
def config_of(params: IceParams) -> Config:
    survivors = min(max(round(params.population * params.survival), 1), params.population - 1)
    weights = (params.delete_weight, params.reroll_weight, params.move_weight, params.insert_weight)
    return make_config(Config, params, survivors=survivors, mutation_weights=map(float, weights))
