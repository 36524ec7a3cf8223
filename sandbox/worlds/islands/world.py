"""Islands as a `World`: what the rest of the program calls."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType

import numpy as np
from msgspec import structs
from numpy.random import Generator
from numpy.typing import NDArray

from sandbox.kit.capabilities import Editable, HasArena, HasKnockouts, HasLayoutFiles
from sandbox.kit.ecosystem.capability import Descent, Ecosystem
from sandbox.kit.ecosystem.design import Appraisal, HasDesigner
from sandbox.kit.ecosystem.field_guide import FoodWeb, HasFieldGuide
from sandbox.kit.ecosystem.genetics import HasGenetics
from sandbox.kit.ecosystem.rules import Gene, RuleGenome
from sandbox.kit.edits import Edit, Place
from sandbox.kit.report import Event, Knockout, Report
from sandbox.kit.traits import ReportWithDead
from sandbox.kit.world import Setup, World

from .design import advice, mates
from .design.design import Design, is_possible
from .design.site import Site, site_at
from .editing import applying
from .editing.edits import EDITS, Meteor, Rename, Volcano
from .editing.setups import arena, check_match, check_side, setup
from .genetics import sites as chromosomes
from .genetics.fitting import fitted as fitted_genome
from .genetics.genome import FORM
from .land.fitting import Heights, fitted, suited_cliffs, suited_size
from .land.maps import LIMITS
from .land.relief import FORMS, is_map_file, read_map_file
from .land.rows import lines_of_layer, read_layer
from .model.causes import CAUSES, FATES, LAVA, METEOR, OPERATORS
from .model.genes import GENES
from .model.habitats import THE_SEA
from .model.loci import CHROMOSOME_LENGTHS, LOCI
from .model.params import MAX_CREATURES, IslandsParams
from .model.records import CELL_PX, constants_of, grid_shape, is_switched_on
from .model.upheavals import BLAST, ERUPTION
from .model.words import ANCESTOR, SENSES, TARGETS, VERBS
from .observe import field_guide
from .observe.events import END_OF_LIFE, EVENT_KINDS, LIMIT, firsts, weigh
from .observe.goals import GOAL_METRICS, measure_goals
from .observe.history import species_history
from .observe.inspection import inspect
from .observe.metrics import METRICS, MILESTONE, PLOTS, measure
from .observe.reporting import report_of
from .observe.tables import brood, inherited, land_table, population, species_table
from .observe.traits import columns_of_dead
from .observe.view import view
from .species.designed import distinct_hue, namesake
from .species.divide import divide_of
from .species.hues import species_colour
from .species.survey import members_of
from .species.ways_of_life import NO_DIET, WayOfLife
from .state import stepping
from .state.notes import dump_notes, load_notes
from .state.saved import SavedIslands, dump, load
from .state.state import IslandsState, salt_of
from .story import telling

_ON_FOOT = ("Grazer", "Scavenger", "Hunter")  # the ready-made genomes that need no innovations
# The point that stands for the sea is off the map, since any real one may become land.
_ALL_WATER = (-1.0, -1.0)
_SPREADS: dict[type[Edit], tuple[str, int]] = {
    Meteor: (CAUSES[METEOR], BLAST),
    Volcano: (CAUSES[LAVA], ERUPTION),
}


class Islands(
    World[IslandsParams, IslandsState, SavedIslands],
    Editable[IslandsParams, IslandsState],
    HasGenetics[IslandsParams],
    HasKnockouts[IslandsParams, IslandsState],
    HasFieldGuide[IslandsParams, IslandsState],
    Ecosystem[IslandsParams, IslandsState],
    HasDesigner[IslandsParams, IslandsState],
    HasArena[IslandsParams],
    HasLayoutFiles,
):
    name = "islands"
    step_name = "turn"
    default_steps = 10_000
    params = IslandsParams
    saved = SavedIslands
    genome = FORM
    metrics = METRICS
    plots = PLOTS
    traits = tuple(GENES)
    operators = tuple(OPERATORS)
    causes = CAUSES
    edits = EDITS
    event_kinds = EVENT_KINDS
    milestone = MILESTONE
    head_count = "creatures"
    fates = FATES
    region = "island"
    goal_metrics = GOAL_METRICS
    census_every = 500
    controls = GENES
    starting_points = (*_ON_FOOT, "Swimmer", "Sea hunter", "Browser", "Flier", "Ancestor")
    file_forms = FORMS
    new_rule = "see bigger -> flee bigger"
    loci = tuple(LOCI)
    gene_symbols = MappingProxyType({"blood": "Hb"})
    sites = chromosomes.SITES
    chromosome_lengths = CHROMOSOME_LENGTHS

    apply = staticmethod(applying.apply)
    firsts = staticmethod(firsts)
    measure_goals = staticmethod(measure_goals)
    view = staticmethod(view)
    inspect = staticmethod(inspect)
    population = staticmethod(population)
    land_table = staticmethod(land_table)
    species_table = staticmethod(species_table)
    species_history = staticmethod(species_history)
    species_summaries = staticmethod(field_guide.summaries)
    species_card = staticmethod(field_guide.card)
    dump = staticmethod(dump)
    load = staticmethod(load)
    setup = staticmethod(setup)
    arena = staticmethod(arena)
    check_side = staticmethod(check_side)
    check_match = staticmethod(check_match)
    is_possible = staticmethod(is_possible)
    karyotype = staticmethod(chromosomes.karyotype)
    alleles_at_sites = staticmethod(chromosomes.alleles_at_sites)
    crossings = staticmethod(chromosomes.crossings)
    recombination = staticmethod(chromosomes.recombination)
    cross = staticmethod(brood)
    inherited = staticmethod(inherited)
    first_alike = staticmethod(mates.first_alike)
    harmful_loci = staticmethod(mates.harmful_loci)

    def is_diploid(self, params: IslandsParams) -> bool:
        return params.is_diploid

    def has_sexes(self, params: IslandsParams) -> bool:
        return params.has_sexes

    def fitted(self, params: IslandsParams, genome: str, is_male: bool = False) -> bytes:
        return fitted_genome(genome, params, is_male)

    def controls_in(self, params: IslandsParams) -> Sequence[Gene]:
        """The genes of courtship come last, so that the organs are in sight in a short dock."""
        genes = [gene for gene in GENES if not gene.switch or is_switched_on(params, gene.switch)]
        return sorted(genes, key=lambda gene: gene.switch == "genetics")

    def words_off(self, params: IslandsParams) -> Collection[str]:
        terms = (*SENSES, *VERBS, *TARGETS)
        return [term.text for term in terms if not is_switched_on(params, term.switch)]

    def starting_points_in(self, params: IslandsParams) -> Sequence[str]:
        return self.starting_points if params.innovations else (*_ON_FOOT, "Ancestor")

    def create(
        self, params: IslandsParams, rng: Generator, layout: str
    ) -> tuple[IslandsState, Report]:
        if not layout.strip():
            return applying.create(params, rng)
        heights = read_layer("layout", layout.splitlines(), *LIMITS["height"])
        return applying.create(params, rng, fitted(heights, grid_shape(params)))

    def advance(
        self, state: IslandsState, params: IslandsParams, rng: Generator, steps: int
    ) -> Report:
        stages = [(each.next_stage(state.step), each) for each in state.upheavals]
        steps = min([steps, *(turn - state.step for turn, _ in stages)])
        telling.before_change(state, params)
        divide = state.notes.divide
        tallies, born, dead, events = stepping.run(state, params, salt_of(rng), steps)
        events = telling.after_turns(state, params, dead, events)
        report = report_of(state, params, born, dead, events)
        report = replace(report, metrics=measure(tallies, params, divide))
        if state.notes.divide is not divide:  # the last turn ended with a survey
            report = report.ending_with(self.measure(state, params))
        report = ReportWithDead(**vars(report), dead=columns_of_dead(state, params, dead))
        if due := [each for turn, each in stages if turn == state.step]:
            report = report.followed_by(applying.unfold(state, params, due))
            report = report.ending_with(self.measure(state, params))
        if ending := self.ending(state, params):
            limit = Event(state.step, LIMIT, ending, pause=True)
            report = replace(report, events=(*report.events, limit))
        return report

    def still_holds(self, state: IslandsState, params: IslandsParams, event: Event) -> bool:
        return event.kind != END_OF_LIFE or not len(state.creatures)

    def retune(
        self, state: IslandsState, old: IslandsParams, new: IslandsParams, rng: Generator
    ) -> Report:
        return applying.retune(state, old, new)

    def measure(self, state: IslandsState, params: IslandsParams) -> NDArray[np.float64]:
        return np.asarray(measure(state.tallies, params, state.notes.divide)[0])

    def ending(self, state: IslandsState, params: IslandsParams) -> str | None:
        if len(state.creatures) >= params.population_limit:
            return (
                f"There are {len(state.creatures):,} creatures, and the limit is "
                f"{params.population_limit:,}. Raise population_limit, or remove some, to go on."
            )
        if len(state.carcasses) >= MAX_CREATURES:
            return f"The land is full, with {len(state.carcasses):,} carcasses."
        return None

    def call_rare_kernels(self, state: IslandsState, params: IslandsParams, rng: Generator) -> None:
        self.cross(params, ANCESTOR, ANCESTOR, 1, 0)
        self.crossings(np.zeros(1, np.int64))
        divide_of(state.creatures, constants_of(params, 0))
        self.appraise(state, params, FORM.read(f"neck: 50\nwings: 100\nsize: 50{ANCESTOR}"), None)
        state.salt = salt_of(rng)  # as after a turn, so that the view has showers
        view(state, structs.replace(params, deep_pasture=True))

    def year(self, params: IslandsParams) -> int:
        return params.year_length

    def has_seasons(self, params: IslandsParams) -> bool:
        return params.seasons

    def calendar_year(self, state: IslandsState, params: IslandsParams) -> int:
        return view(state, params).year

    def weigh(
        self, state: IslandsState, params: IslandsParams, events: Sequence[Event]
    ) -> list[float]:
        return weigh(state, events)

    def spread_of(self, edit: Edit) -> tuple[str, int] | None:
        return _SPREADS.get(type(edit))

    def ways_of_life(self, state: IslandsState) -> dict[str, list[int]]:
        ways: dict[str, list[int]] = {}
        for number, rows in members_of(state.creatures).items():
            if (noun := WayOfLife.of_members(state.creatures, rows).noun) != NO_DIET:
                ways.setdefault(f"{noun}s", []).append(number)
        return dict(sorted(ways.items()))

    def descent(self, state: IslandsState) -> Sequence[Descent]:
        return [
            Descent(None if each.designed else each.parent, each.merged_into is not None)
            for each in state.species.outlines
        ]

    def living_species(self, state: IslandsState) -> Collection[str]:
        return {each.name for each in state.species.open.values()}

    def dump_notes(self, state: IslandsState) -> object:
        return dump_notes(state.notes, state.creatures)

    def load_notes(self, state: IslandsState, notes: object) -> None:
        state.notes = load_notes(notes, len(state.species), state.land.size)

    def regions(self, state: IslandsState, params: IslandsParams) -> dict[str, Place]:
        summits = {each.name: each.summit for each in state.geography_at(params).islands}
        return summits | ({THE_SEA: _ALL_WATER} if params.innovations else {})

    def region_at(self, state: IslandsState, params: IslandsParams, place: Place) -> str:
        return THE_SEA if place == _ALL_WATER else state.geography_at(params).island_at(place)

    def where(self, place: Place) -> str:
        return "at sea" if place == _ALL_WATER else "on that island"

    def why_starved(
        self, state: IslandsState, params: IslandsParams, genome: str, at: Place
    ) -> str:
        return advice.why_starved(*_design_at(state, params, FORM.read(genome), at))

    def food_web(self, state: IslandsState, params: IslandsParams) -> FoodWeb:
        return field_guide.food_web(state)

    def species_renamed(self, number: int, name: str) -> Edit:
        return Rename(number, name)

    def species_colours(self, state: IslandsState, params: IslandsParams) -> dict[str, str]:
        return {each.name: species_colour(each.hue) for each in state.species.outlines}

    def map_height(self, state: IslandsState, params: IslandsParams) -> float:
        return len(state.land) * CELL_PX

    def living(self, state: IslandsState, params: IslandsParams) -> NDArray[np.int64]:
        return np.sort(state.creatures["id"])

    def read_layout(self, text: str) -> Setup:
        return _setup_for(read_layer("layout", text.splitlines(), *LIMITS["height"]))

    def read_layout_file(self, path: Path) -> Setup:
        return _setup_for(read_map_file(path))

    def recognises(self, path: Path) -> bool:
        return is_map_file(path)

    def knockouts(self, state: IslandsState, params: IslandsParams, genome: str) -> list[Knockout]:
        return FORM.knockouts(genome)

    def appraise(
        self, state: IslandsState, params: IslandsParams, genome: RuleGenome, at: Place | None
    ) -> Appraisal:
        return advice.appraise(*_design_at(state, params, genome, at))

    def hue_of_design(
        self,
        state: IslandsState,
        params: IslandsParams,
        genome: RuleGenome,
        name: str,
        held: int | None,
    ) -> int:
        design, tree = Design(genome, params), state.species
        own = namesake(tree, state.creatures, design.constants, design.body, name)
        return distinct_hue(tree, genome, held) if own is None else tree[own].hue


def _design_at(
    state: IslandsState, params: IslandsParams, genome: RuleGenome, at: Place | None
) -> tuple[Design, Site]:
    design = Design(genome, params)
    return design, site_at(state, params, design.body, at)


def _setup_for(heights: Heights) -> Setup:
    params = suited_size(heights) | suited_cliffs(heights, IslandsParams())
    return Setup(params, "\n".join(lines_of_layer(heights)) + "\n")


WORLD = Islands()
