"""ICE as a `World`: what the rest of the program calls."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sandbox.kit.capabilities import Best, Editable, HasFitness, HasKnockouts, HasLayout, HasPreview
from sandbox.kit.edits import Edit
from sandbox.kit.ga.population import check_no_place
from sandbox.kit.params import changed
from sandbox.kit.report import Event, Inspection, Knockout, Population, Report
from sandbox.kit.report_buffer import close_buffer, open_buffer
from sandbox.kit.world import Score, Setup, World

from .breeding import CONCEPTION
from .edits import Reset, apply, exchange, founders, layout_of
from .evolution import MAX_GENOME_BYTES, evolve
from .game import new_table
from .genome import FORM, genes_of
from .metrics import EVENT_KINDS, IRREDUCIBLE_EVENT, METRICS, MILESTONE, PLOTS, measure
from .params import IceParams, config_of
from .preview import preview_step
from .reporting import announcement, events_of, final_inspection
from .saved import SavedIce, dump, load
from .state import CAUSES, OPERATORS, IceState, genome_of
from .view import evaluate_genome, inspect, knockouts, population, view

BIRTHS_PER_CALL = 80_000
USUAL_GENOME_BYTES = 32  # with longer genomes a call returns early


class Ice(
    World[IceParams, IceState, SavedIce],
    Editable[IceParams, IceState],
    HasFitness[IceParams, IceState],
    HasKnockouts[IceParams, IceState],
    HasPreview[IceParams, IceState],
    HasLayout,
):
    name = "ice"
    step_name = "generation"
    default_steps = 1_000
    params = IceParams
    saved = SavedIce
    genome = FORM
    metrics = METRICS
    plots = PLOTS
    operators = OPERATORS
    causes = CAUSES
    edits = (Reset,)
    event_kinds = EVENT_KINDS
    milestone = MILESTONE

    apply = staticmethod(apply)
    view = staticmethod(view)
    preview_step = staticmethod(preview_step)
    dump = staticmethod(dump)
    load = staticmethod(load)

    def create(self, params: IceParams, rng: Generator, layout: str) -> tuple[IceState, Report]:
        state = IceState.empty(params.population, params.ball)
        return state, exchange(state, params, founders(state, params, rng, layout))

    def advance(self, state: IceState, params: IceParams, rng: Generator, steps: int) -> Report:
        rows = min(steps, BIRTHS_PER_CALL // params.population)
        births = rows * params.population
        genes = births * USUAL_GENOME_BYTES + params.population * MAX_GENOME_BYTES
        buffer = open_buffer(
            rows=rows, metrics=len(METRICS), births=births, genes=genes, deaths=births
        )
        before = state.copy()
        evolve(
            state.individuals,
            state.ranking,
            state.tally,
            config_of(params),
            new_table(),
            np.empty(params.population, CONCEPTION),
            buffer,
            rng,
        )
        report = close_buffer(buffer)
        events = (
            *events_of(before, report.metrics),
            *announcement(state, int(before.tally["irreducible"])),
        )
        return replace(report, events=events, last_record=final_inspection(before, report))

    def check_edit(self, state: IceState, params: IceParams, edit: Edit) -> None:
        check_no_place(self.name, edit)

    def still_holds(self, state: IceState, params: IceParams, event: Event) -> bool:
        return event.kind != IRREDUCIBLE_EVENT or event in announcement(state, found_before=0)

    def retune(self, state: IceState, old: IceParams, new: IceParams, rng: Generator) -> Report:
        if new.ball != old.ball:
            state.tally["ball"] = new.ball
        return exchange(state, new)

    def measure(self, state: IceState, params: IceParams) -> NDArray[np.float64]:
        return measure(state)

    def inspect(self, state: IceState, params: IceParams, id: int) -> Inspection | None:
        return inspect(state, id)

    def population(self, state: IceState, params: IceParams) -> Population:
        return population(state)

    def living(self, state: IceState, params: IceParams) -> NDArray[np.int64]:
        return np.sort(state.individuals["id"][state.slots])

    def setup(self, state: IceState, params: IceParams) -> Setup:
        return Setup(changed(params) | {"ball": state.ball}, layout_of(state))

    def score(self, state: IceState, params: IceParams, genome: str) -> Score:
        evaluation = evaluate_genome(genes_of(genome), state.ball)
        return {
            "points": evaluation.points,
            "fitness": evaluation.fitness,
            "irreducible": evaluation.irreducible,
        }

    def champion(self, state: IceState, params: IceParams) -> Best:
        find = state.tally["best_ever"]
        genome = FORM.text(genome_of(find["individual"]))
        # The ball may have had another value when it was found.
        fitness = evaluate_genome(genes_of(genome), state.ball).fitness
        return Best(genome, fitness, int(find["step"]))

    def knockouts(self, state: IceState, params: IceParams, genome: str) -> list[Knockout]:
        return knockouts(genes_of(genome), state.ball)


WORLD = Ice()
