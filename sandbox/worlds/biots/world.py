"""Biots as a `World`: what the rest of the program calls."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sandbox.kit.capabilities import Editable, HasArena, HasKnockouts
from sandbox.kit.ecosystem.capability import Ecosystem
from sandbox.kit.ecosystem.design import Appraisal, Choice, HasDesigner
from sandbox.kit.ecosystem.field_guide import FoodWeb, HasFoodWeb, SpeciesSummary
from sandbox.kit.ecosystem.rules import RuleGenome
from sandbox.kit.edits import Edit, Place
from sandbox.kit.report import Event, Knockout, Report
from sandbox.kit.traits import ReportWithDead
from sandbox.kit.world import World

from .design import advice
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
from .observe.endings import explained
from .observe.events import events_of, weigh
from .observe.food_web import food_web, summaries
from .observe.frames import population, view
from .observe.metrics import EVENT_KINDS, LIMIT, METRICS, MILESTONE, PLOTS, measure
from .observe.reporting import TRAITS, births_and_deaths, report_of
from .rules.actions import poison_of
from .space.field import MAX_THINGS, THING
from .space.settings import settings_of
from .state.notes import dump_notes, load_notes
from .state.saved import SavedBiots, dump, load
from .state.state import BiotsState

TURNS_PER_CALL = 2048


class Biots(
    World[BiotsParams, BiotsState, SavedBiots],
    Editable[BiotsParams, BiotsState],
    HasKnockouts[BiotsParams, BiotsState],
    Ecosystem[BiotsParams, BiotsState],
    HasDesigner[BiotsParams, BiotsState],
    HasFoodWeb[BiotsParams, BiotsState],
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

    check_edit = staticmethod(check_places)
    view = staticmethod(view)
    inspect = staticmethod(inspect)
    population = staticmethod(population)
    dump = staticmethod(dump)
    load = staticmethod(load)
    dump_notes = staticmethod(dump_notes)
    load_notes = staticmethod(load_notes)
    setup = staticmethod(setup)
    arena = staticmethod(arena)
    is_possible = staticmethod(advice.is_possible)

    def create(self, params: BiotsParams, rng: Generator, layout: str) -> tuple[BiotsState, Report]:
        return create(params, rng)

    def advance(self, state: BiotsState, params: BiotsParams, rng: Generator, steps: int) -> Report:
        before, ledger = state.tallies()[0], state.opened_ledger()
        tallies = state.run(params, rng, min(steps, TURNS_PER_CALL))
        state.meals.record(before, tallies)
        born, dead = births_and_deaths(state, before)
        events = events_of(state.announced, before, tallies, born, dead)
        events = explained(ledger, params, tallies, dead.lives, state.contents.lives, events)
        if ending := self.ending(state, params):
            events += (Event(state.step, LIMIT, ending, pause=True),)
        report = report_of(born, dead, params)
        return replace(report, metrics=measure(tallies, params), events=events)

    def apply(self, state: BiotsState, params: BiotsParams, edit: Edit, rng: Generator) -> Report:
        ledger, report = state.opened_ledger(), apply(state, params, edit, rng)
        dead = report.dead if isinstance(report, ReportWithDead) else {}
        ledger.add_edit(state.tally, *(dead.get(it, np.empty(0)) for it in ("species", "cause")))
        if len(report.births):
            ledger.turn_page()
        return report

    def food_web(self, state: BiotsState, params: BiotsParams) -> FoodWeb:
        return food_web(state)

    def species_summaries(self, state: BiotsState, params: BiotsParams) -> list[SpeciesSummary]:
        return summaries(state)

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

    def calendar_year(self, state: BiotsState, params: BiotsParams) -> int:
        return (state.step + params.year_start) // self.year(params) + 1

    def weigh(self, state: BiotsState, params: BiotsParams, events: Sequence[Event]) -> list[float]:
        return weigh(events)

    def species_colours(self, state: BiotsState, params: BiotsParams) -> dict[str, str]:
        return {name: SPECIES_COLOURS[name] for name in SPECIES}

    def map_height(self, state: BiotsState, params: BiotsParams) -> float:
        return params.height

    def living(self, state: BiotsState, params: BiotsParams) -> NDArray[np.int64]:
        return state.contents.things["id"][state.slots(BIOTS)]

    def call_rare_kernels(self, state: BiotsState, params: BiotsParams, rng: Generator) -> None:
        poison_of(settings_of(params), np.zeros(1, THING)[0])

    def knockouts(self, state: BiotsState, params: BiotsParams, genome: str) -> list[Knockout]:
        return FORM.knockouts(genome)

    def appraise(
        self, state: BiotsState, params: BiotsParams, genome: RuleGenome, at: Place | None
    ) -> Appraisal:
        return advice.appraise(advice.Design(genome), params, at)


WORLD = Biots()
