"""Biots as a `World`: what the rest of the program calls."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sandbox.kit.capabilities import Editable, HasArena, HasKnockouts
from sandbox.kit.ecosystem.capability import Ecosystem
from sandbox.kit.ecosystem.design import Appraisal, Choice, HasDesigner
from sandbox.kit.ecosystem.rules import RuleGenome
from sandbox.kit.edits import Edit, Place
from sandbox.kit.report import Event, Inspection, Knockout, Population, Report
from sandbox.kit.traits import ReportWithDead
from sandbox.kit.world import ArenaSetup, Setup, World

from .design import advice
from .design.pen import pen
from .editing.editor import apply, check_places, create
from .editing.edits import Clear, Erase, EraseBox, Move, Put, Scatter, Shift, Strew
from .editing.setups import arena, setup
from .model.body import GRADED
from .model.causes import CAUSES, FATES, OPERATORS
from .model.constants import INCUBATION
from .model.genome import FORM
from .model.kinds import BIOTS, EGG, SPECIES, SPECIES_COLOURS
from .model.params import BiotsParams
from .observe.describing import inspect
from .observe.events import events_of, weigh
from .observe.frames import population, view
from .observe.metrics import EVENT_KINDS, LIMIT, METRICS, MILESTONE, PLOTS, measure
from .observe.reporting import births_and_deaths, report_of
from .observe.traits import TRAITS, columns_of_dead
from .observe.view import View
from .rules.actions import poison_of
from .space.field import MAX_THINGS, THING
from .space.settings import settings_of
from .state.saved import SavedBiots, dump, load
from .state.state import BiotsState

TURNS_PER_CALL = 2048


class Biots(
    World[BiotsParams, BiotsState, SavedBiots],
    Editable[BiotsParams, BiotsState],
    HasKnockouts[BiotsParams, BiotsState],
    Ecosystem[BiotsParams, BiotsState],
    HasDesigner[BiotsParams, BiotsState],
    HasArena,
):
    name = "biots"
    step_name = "turn"
    default_steps = 10_000
    params = BiotsParams
    saved = SavedBiots
    genome = FORM
    metrics = METRICS
    plots = PLOTS
    traits = TRAITS
    operators = OPERATORS
    causes = CAUSES
    edits = (Scatter, Put, Move, Shift, Strew, Clear, Erase, EraseBox)
    event_kinds = EVENT_KINDS
    milestone = MILESTONE
    head_count = "biots"
    fates = FATES
    census_every = 250
    gestation = INCUBATION
    controls = (
        Choice("species", SPECIES, "Biots of one species are friends, and can mate."),
        *GRADED,
    )
    starting_points = ("Herbivore", "Omnivore", "Predator")
    new_rule = "pain -> jump"

    def create(self, params: BiotsParams, rng: Generator, layout: str) -> tuple[BiotsState, Report]:
        return create(params, rng)

    def advance(self, state: BiotsState, params: BiotsParams, rng: Generator, steps: int) -> Report:
        before = state.tallies()[0]
        tallies = state.run(params, rng, min(steps, TURNS_PER_CALL))
        born, dead = births_and_deaths(state, before)
        events = events_of(state.announced, before, tallies, born, dead)
        if ending := self.ending(state, params):
            events += (Event(state.step, LIMIT, ending, pause=True),)
        report = replace(
            report_of(born, dead, params), metrics=measure(tallies, params), events=events
        )
        return ReportWithDead(**vars(report), dead=columns_of_dead(dead, params))

    def check_edit(self, state: BiotsState, params: BiotsParams, edit: Edit) -> None:
        check_places(state, params, edit)

    def apply(self, state: BiotsState, params: BiotsParams, edit: Edit, rng: Generator) -> Report:
        return apply(state, params, edit, rng)

    def measure(self, state: BiotsState, params: BiotsParams) -> NDArray[np.float64]:
        return measure(state.tallies(), params)[0]

    def ending(self, state: BiotsState, params: BiotsParams) -> str | None:
        counts = state.tally["counts"]
        if (population := state.biots + counts[EGG]) >= params.population_limit:
            return (
                f"There are {population:,} biots and eggs, and the limit is "
                f"{params.population_limit:,}. Raise population_limit, or remove some, to go on."
            )
        if counts.sum() >= MAX_THINGS:
            return f"The field is full, with {counts.sum():,} things. Remove some to go on."
        return None

    def year(self, params: BiotsParams) -> int:
        return 4 * params.season_length

    def weigh(self, state: BiotsState, params: BiotsParams, events: Sequence[Event]) -> list[float]:
        return weigh(events)

    def view(self, state: BiotsState, params: BiotsParams) -> View:
        return view(state, params)

    def inspect(self, state: BiotsState, params: BiotsParams, id: int) -> Inspection | None:
        return inspect(state, params, id)

    def population(self, state: BiotsState, params: BiotsParams) -> Population:
        return population(state, params)

    def species_colours(self, state: BiotsState, params: BiotsParams) -> dict[str, str]:
        return {name: SPECIES_COLOURS[name] for name in SPECIES}

    def map_height(self, state: BiotsState, params: BiotsParams) -> float:
        return params.height

    def living(self, state: BiotsState, params: BiotsParams) -> NDArray[np.int64]:
        return state.contents.things["id"][state.slots(BIOTS)]

    def call_rare_kernels(self, state: BiotsState, params: BiotsParams, rng: Generator) -> None:
        poison_of(settings_of(params), np.zeros(1, THING)[0])

    def dump(self, state: BiotsState) -> SavedBiots:
        return dump(state)

    def load(self, saved: SavedBiots, params: BiotsParams, step: int) -> BiotsState:
        return load(saved, params, step)

    def setup(self, state: BiotsState, params: BiotsParams) -> Setup:
        return setup(state, params)

    def knockouts(self, state: BiotsState, params: BiotsParams, genome: str) -> list[Knockout]:
        return FORM.knockouts(genome)

    def arena(self, sides: Sequence[str]) -> ArenaSetup:
        return arena(sides)

    def is_possible(self, action: int) -> bool:
        return advice.is_possible(action)

    def appraise(
        self, state: BiotsState, params: BiotsParams, genome: RuleGenome, at: Place | None
    ) -> Appraisal:
        return advice.appraise(advice.Design(genome), params, at)

    def pen(
        self, state: BiotsState, params: BiotsParams, genome: RuleGenome, at: Place | None
    ) -> Setup:
        return pen(advice.Design(genome), params)


WORLD = Biots()
