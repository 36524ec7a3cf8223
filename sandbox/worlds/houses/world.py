"""Houses on the World protocol."""

from collections.abc import Mapping

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sandbox.edits import Edit
from sandbox.ledger import close_ledger
from sandbox.params import Value, changed, override
from sandbox.report import Inspection, Knockout, Population, Report
from sandbox.world import Score, Setup, World

from . import edits, rehearsal, view
from .breeding import OPERATORS, blank_recipes, scatter
from .evolution import CAUSES, evolve
from .genome import LayoutForm, read_roads
from .metrics import METRICS, MILESTONE, PLOTS, RECORD_EVENT, RESTART_EVENT, at_goal, write_metrics
from .params import HousesParams, Puzzle
from .rehearsal import Rehearsal
from .reporting import ledger_for, report_of
from .saved import SavedHouses, dump, load
from .state import HousesState, Pool
from .streets import Layout, fitness_of, to_layout
from .view import HousesView

SQUARES_PER_CALL = 2**22  # bounds a call's time and its ledger


class Houses(World[HousesParams, HousesState]):
    name = "houses"
    step_name = "generation"
    default_steps = HousesParams().generations
    params = HousesParams
    saved = SavedHouses
    genome = LayoutForm()
    metrics = METRICS
    plots = PLOTS
    operators = OPERATORS
    causes = CAUSES
    event_kinds = (RECORD_EVENT, RESTART_EVENT)
    milestone = MILESTONE
    birth_note = "houses"

    def create(
        self, params: HousesParams, rng: Generator, layout: str
    ) -> tuple[HousesState, Report]:
        state = HousesState(Pool.empty(params), params.width)
        ledger, recipes = ledger_for(params), blank_recipes(state.pool)
        scatter(state.pool, 0, recipes, params.puzzle, rng)
        edits.admit(state, 0, recipes, params.puzzle, ledger)
        return state, close_ledger(ledger)

    def advance(
        self, state: HousesState, params: HousesParams, rng: Generator, steps: int
    ) -> Report:
        pool, puzzle = state.pool, params.puzzle
        room = max(SQUARES_PER_CALL // (params.population * params.width * params.height), 1)
        steps = min(steps, room, state.generations_left(params))
        before, ledger, recipes = pool.copy(), ledger_for(params, steps), blank_recipes(pool)
        last_step = state.step + steps
        state.step = evolve(pool, state.step, last_step, recipes, puzzle, params.rules, rng, ledger)
        return report_of(ledger, before, puzzle)

    def apply(self, state: HousesState, params: HousesParams, edit: Edit, rng: Generator) -> Report:
        return edits.apply(state, params, edit, rng)

    def retune(
        self, state: HousesState, old: HousesParams, new: HousesParams, rng: Generator
    ) -> Report:
        edits.retune(state, old, new)
        return Report()

    def measure(self, state: HousesState, params: HousesParams) -> NDArray[np.float64]:
        row = np.empty(len(METRICS))
        write_metrics(row, state.pool, params.rules)
        return row

    def ending(self, state: HousesState, params: HousesParams) -> str | None:
        best = state.pool.total("record")
        if at_goal(state.pool, params.rules):
            return (
                f"A layout with {best} houses met the goal of {params.goal}. "
                "Raise the goal, or set it to 0, to go on."
            )
        if state.generations_left(params) <= 0:
            return (
                f"The limit of {params.generations:,} generations was reached, and the best layout "
                f"has {best} houses. Raise the generation limit, or make an edit, to go on."
            )
        return None

    def view(self, state: HousesState, params: HousesParams) -> HousesView:
        return view.view(state, params)

    def inspect(self, state: HousesState, params: HousesParams, id: int) -> Inspection | None:
        return view.inspect(state.pool, params.puzzle, id)

    def population(self, state: HousesState, params: HousesParams) -> Population:
        return view.population(state.pool, params.puzzle)

    def living(self, state: HousesState, params: HousesParams) -> NDArray[np.int64]:
        return state.pool.ids.copy()

    def rehearse(self, state: HousesState, params: HousesParams, rng: Generator) -> Rehearsal:
        return rehearsal.rehearse(state, params, rng)

    def dump(self, state: HousesState) -> SavedHouses:
        return dump(state)

    def load(self, saved: SavedHouses, params: HousesParams, step: int) -> HousesState:
        return load(saved, params, step)

    def setup(self, state: HousesState, params: HousesParams) -> Setup:
        """The puzzle is all in the parameters, and each seed has its own population."""
        return Setup(changed(params))

    def implied(self, genome: str) -> Mapping[str, Value]:
        height, width = read_roads(genome).shape
        return {"width": width, "height": height}

    def score(self, state: HousesState, params: HousesParams, genome: str) -> Score:
        return {"fitness": fitness_of(*self._posed(params, genome))}

    def knockouts(self, state: HousesState, params: HousesParams, genome: str) -> list[Knockout]:
        return view.knockouts(*self._posed(params, genome))

    def _posed(self, params: HousesParams, genome: str) -> tuple[Layout, Puzzle]:
        """A layout, and the present puzzle at that layout's own size."""
        return to_layout(read_roads(genome)), override(params, self.implied(genome)).puzzle


WORLD = Houses()
