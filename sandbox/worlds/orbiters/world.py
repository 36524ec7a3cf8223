"""Orbiters as a `World`: what the rest of the program calls."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sandbox.kit.capabilities import Best, Editable, HasFitness, HasPreview
from sandbox.kit.genome import Genomes
from sandbox.kit.params import changed
from sandbox.kit.report import NOBODY, Event, Inspection, Population, Report
from sandbox.kit.world import Score, Setup, World

from .edits import EDITS, SetSystem, apply, create, retune
from .evolution import generation
from .flight import fate_name
from .genome import FORM, GENES, read_genes, write_genes
from .metrics import EVENT_KINDS, GOAL_EVENT, METRICS, MILESTONE, PLOTS, measure
from .params import OrbitersParams
from .preview import preview_step
from .reporting import announcement, ending
from .saved import SavedOrbiters, dump, load
from .scoring import score_waves
from .state import CAUSES, OPERATORS, OrbitersState
from .view import inspect, population, view


class Orbiters(
    World[OrbitersParams, OrbitersState, SavedOrbiters],
    Editable[OrbitersParams, OrbitersState],
    HasFitness[OrbitersParams, OrbitersState],
    HasPreview[OrbitersParams, OrbitersState],
):
    name = "orbiters"
    step_name = "generation"
    default_steps = 50
    params = OrbitersParams
    saved = SavedOrbiters
    genome = FORM
    metrics = METRICS
    plots = PLOTS
    operators = OPERATORS
    causes = CAUSES
    edits = EDITS
    event_kinds = EVENT_KINDS
    milestone = MILESTONE

    create = staticmethod(create)
    apply = staticmethod(apply)
    retune = staticmethod(retune)
    measure = staticmethod(measure)
    ending = staticmethod(ending)
    view = staticmethod(view)
    preview_step = staticmethod(preview_step)
    dump = staticmethod(dump)
    load = staticmethod(load)

    def advance(
        self, state: OrbitersState, params: OrbitersParams, rng: Generator, steps: int
    ) -> Report:
        # One generation is up to millions of steps of flight: long enough for one call.
        return generation(state, params, rng)

    def still_holds(self, state: OrbitersState, params: OrbitersParams, event: Event) -> bool:
        now = announcement(state, params)
        return event == now or event.kind == now.kind == GOAL_EVENT

    def inspect(self, state: OrbitersState, params: OrbitersParams, id: int) -> Inspection | None:
        return inspect(state.waves, id, params, state)

    def population(self, state: OrbitersState, params: OrbitersParams) -> Population:
        return population(state)

    def setup(self, state: OrbitersState, params: OrbitersParams) -> Setup:
        return Setup(changed(params), edits=(SetSystem(state.system),))

    def genes(self, genomes: Genomes) -> dict[str, NDArray[np.float64]]:
        values = genomes.genes.view(np.float64).reshape(-1, len(GENES))
        return dict(zip(GENES, values.T.copy(), strict=True))

    def champion(self, state: OrbitersState, params: OrbitersParams) -> Best:
        champion = state.champion
        return Best(write_genes(champion.orbiter.genes[0]), champion.fitness, champion.found)

    def score(self, state: OrbitersState, params: OrbitersParams, genome: str) -> Score:
        """Fly a genome and report the flight. For a Wave, report that of its best Orbiter."""
        x, y, *_ = genes = read_genes(genome)
        state.system.check_open("a launch", x, y)
        wave = score_waves([NOBODY], [NOBODY], genes, state.system, params)
        best = wave.best_flights[0]
        score: Score = {
            "steps": int(best["steps"]),
            "fate": fate_name(int(best["fate"])),
            "fitness": int(wave.fitness[0]),
            "angle": float(best["angle"]),
        }
        return score | {"miss": float(best["miss"])} if params.artillery else score


WORLD = Orbiters()
