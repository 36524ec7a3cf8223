"""Houses as a `World`: what the rest of the program calls."""

from collections.abc import Mapping

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sandbox.kit.capabilities import (
    Best,
    Editable,
    HasFitness,
    HasKnockouts,
    HasPreview,
    WritesInBulk,
)
from sandbox.kit.edits import Edit
from sandbox.kit.ga.population import check_no_place
from sandbox.kit.params import Value, override
from sandbox.kit.report import Event, Inspection, Knockout, Population, Report
from sandbox.kit.world import Score, World

from .breeding import blank_recipes
from .edits import apply, create, retune
from .evolution import evolve
from .genome import FORM, read_roads, write_genomes, write_layout
from .metrics import EVENT_KINDS, METRICS, MILESTONE, PLOTS, measure
from .params import HousesParams, Puzzle, config_of
from .preview import preview_step
from .reporting import buffer_for, ending, record_event, report_of
from .saved import SavedHouses, dump, load
from .state import CAUSES, OPERATORS, HousesState
from .streets import Layout, fitness_of, to_layout
from .view import inspect, knockouts, population, view

SQUARES_PER_CALL = 2**22  # bounds a call's time and its report buffer


class Houses(
    World[HousesParams, HousesState, SavedHouses],
    Editable[HousesParams, HousesState],
    HasFitness[HousesParams, HousesState],
    HasKnockouts[HousesParams, HousesState],
    HasPreview[HousesParams, HousesState],
    WritesInBulk,
):
    name = "houses"
    step_name = "generation"
    default_steps = HousesParams().generations
    params = HousesParams
    saved = SavedHouses
    genome = FORM
    metrics = METRICS
    plots = PLOTS
    operators = OPERATORS
    causes = CAUSES
    event_kinds = EVENT_KINDS
    milestone = MILESTONE

    create = staticmethod(create)
    apply = staticmethod(apply)
    retune = staticmethod(retune)
    ending = staticmethod(ending)
    view = staticmethod(view)
    preview_step = staticmethod(preview_step)
    genome_texts = staticmethod(write_genomes)
    dump = staticmethod(dump)
    load = staticmethod(load)

    def advance(
        self, state: HousesState, params: HousesParams, rng: Generator, steps: int
    ) -> Report:
        pool, puzzle, config = state.pool, params.puzzle, config_of(params)
        room = max(SQUARES_PER_CALL // (params.population * params.width * params.height), 1)
        steps = min(steps, room, state.generations_left(params))
        before, buffer, recipes = pool.copy(), buffer_for(params, steps), blank_recipes(pool)
        last_step = state.step + steps
        state.step = evolve(pool, state.step, last_step, recipes, puzzle, config, rng, buffer)
        return report_of(buffer, before, puzzle)

    def check_edit(self, state: HousesState, params: HousesParams, edit: Edit) -> None:
        check_no_place(self.name, edit)

    def still_holds(self, state: HousesState, params: HousesParams, event: Event) -> bool:
        pool = state.pool
        return event == record_event(state.step, pool.total("record"), pool.total("record_id"))

    def measure(self, state: HousesState, params: HousesParams) -> NDArray[np.float64]:
        row = np.empty(len(METRICS))
        measure(row, state.pool, config_of(params))
        return row

    def inspect(self, state: HousesState, params: HousesParams, id: int) -> Inspection | None:
        return inspect(state.pool, params.puzzle, id)

    def population(self, state: HousesState, params: HousesParams) -> Population:
        return population(state.pool, params.puzzle)

    def living(self, state: HousesState, params: HousesParams) -> NDArray[np.int64]:
        return state.pool.ids.copy()

    def implied(self, genome: str) -> Mapping[str, Value]:
        height, width = read_roads(genome).shape
        return {"width": width, "height": height}

    def score(self, state: HousesState, params: HousesParams, genome: str) -> Score:
        return {"fitness": fitness_of(*self._with_puzzle(params, genome))}

    def champion(self, state: HousesState, params: HousesParams) -> Best:
        pool = state.pool
        genome = write_layout(pool.champion, state.width)
        return Best(genome, pool.total("record"), pool.total("record_step"))

    def knockouts(self, state: HousesState, params: HousesParams, genome: str) -> list[Knockout]:
        return knockouts(*self._with_puzzle(params, genome))

    def _with_puzzle(self, params: HousesParams, genome: str) -> tuple[Layout, Puzzle]:
        """Parse a layout, and pair it with the current puzzle resized to fit it."""
        return to_layout(read_roads(genome)), override(params, self.implied(genome)).puzzle


WORLD = Houses()
