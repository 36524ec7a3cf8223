"""Making a new world, and making each edit."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from sandbox.errors import SandboxError, quoted
from sandbox.kit.edits import Edit, Release, Remove, Rewrite
from sandbox.kit.report import EDITED, FOUNDER, RELEASED, REMOVED, REWRITTEN, Report
from sandbox.kit.traits import ReportWithDead
from sandbox.util.text import is_name, tidy

from ..genetics.bodies import creatures_with
from ..genetics.fitting import fitted
from ..genetics.heredity import vary
from ..land.maps import Layer, generate
from ..land.terrain import FULL, land_of
from ..model.genes import GENE_NAMES
from ..model.habitats import AT_SEA
from ..model.loci import MALE
from ..model.params import IslandsParams
from ..model.records import CELL, CREATURE, Record, Rows, constants_of, grid_shape
from ..model.upheavals import Upheaval
from ..model.words import ANCESTOR
from ..observe.reporting import report_of
from ..observe.traits import columns_of_dead
from ..rules.body import develop_all
from ..rules.space import could_enter
from ..species.survey import count_deaths, mark_extinct
from ..state.state import IslandsState, salt_of
from ..story import telling
from . import populating, upheaving
from .edits import (
    AddFounders,
    Brush,
    Castaways,
    Clear,
    Meteor,
    Move,
    Populate,
    Put,
    Rename,
    SetMap,
    Volcano,
)
from .landscaping import brushed, lay_out, replaced
from .restoring import populate

_NOBODY = np.empty(0, CREATURE)
_MOST_ALOFT = 1000  # turns, which is all that a save holds


def create(
    params: IslandsParams, rng: Generator, height: Layer | None = None
) -> tuple[IslandsState, Report]:
    """Make a new world. A given `height` replaces `map`, and the seed draws only the climate."""
    if height is None:
        chart = generate(params.map, grid_shape(params), rng)
    else:
        chart = generate("ring", grid_shape(params), rng)._replace(height=height)
    state = IslandsState(chart, land_of(chart, params, FULL, FULL))
    state.tally["next_id"] = 1
    if not params.founders:
        return state, Report()
    return state, apply(state, params, AddFounders(params.founders), rng)


def retune(state: IslandsState, old: IslandsParams, params: IslandsParams) -> Report:
    telling.before_change(state, old)
    before = replace(state)
    # Those in the air keep the landing places that they chose, which takes more turns or fewer.
    turns = np.ceil(state.creatures["aloft"] * (old.flight_speed / params.flight_speed))
    state.creatures["aloft"] = np.minimum(turns, _MOST_ALOFT)
    develop_all(constants_of(params, 0), state.creatures)
    return _report(before, state, params, _NOBODY, _died(state, lay_out(state, state.map, params)))


def unfold(state: IslandsState, params: IslandsParams, due: list[Upheaval]) -> Report:
    before = replace(state)
    return _report(
        before, state, params, _NOBODY, _died(state, upheaving.unfold(state, params, due))
    )


def apply(state: IslandsState, params: IslandsParams, edit: Edit, rng: Generator) -> Report:
    telling.before_change(state, params)
    before, born, dead = replace(state), _NOBODY, _NOBODY
    match edit:
        case Release() | AddFounders() | Put():
            born = _add(state, params, edit, salt_of(rng))
        case Populate():
            born = populate(state, params, edit, salt_of(rng))
        case Rewrite(id=id, genome=genome):
            born = _rewritten(state, params, id, genome)
            dead = populating.take_out(state, state.creatures["id"] == id, REWRITTEN)
        case Remove(ids=ids):
            for absent in np.setdiff1d(ids, state.creatures["id"])[:1]:
                _row_of(state, absent)
            dead = populating.take_out(state, np.isin(state.creatures["id"], ids), REMOVED)
        case Clear():
            dead = populating.take_out(state, np.ones(len(state.creatures), bool), REMOVED)
            state.carcasses = state.carcasses[:0]
        case Move(id=id, to=to):
            creature = state.creatures[_row_of(state, id)]
            creature["x"], creature["y"] = populating.open_place(state, to, creature)
            creature["aloft"] = 0
        case Castaways():
            populating.carry(state, edit)
        case Meteor() | Volcano():
            dead = _died(state, upheaving.begin(state, params, edit))
        case Brush():
            dead = _died(state, lay_out(state, brushed(state.map, edit), params))
        case SetMap():
            dead = _died(state, lay_out(state, replaced(state.map, edit, params), params))
            if not state.step:  # new land is otherwise bare until its forage has grown
                state.land = land_of(state.map, params, FULL, FULL)
        case Rename(species=number, name=name):
            _rename(state, number, name.strip())
    return _report(before, state, params, born, dead)


def _report(
    before: IslandsState, state: IslandsState, params: IslandsParams, born: Rows, dead: Rows
) -> Report:
    """Report an edit. `before` has the land as it was, on whose islands the drowned lived."""
    state.forget_index()
    state.notes.land_changed |= state.land is not before.land
    if len(born) and state.species[-1].sketch is None:
        state.sketch_species(params)
    count_deaths(state.species, dead)
    events = mark_extinct(state.species, state.species_counts(), dead)
    events = telling.after_edit(state, params, born, dead, events)
    report = report_of(state, params, born, dead, events)
    return ReportWithDead(**vars(report), dead=columns_of_dead(before, params, dead))


def _died(state: IslandsState, dead: Rows) -> Rows:
    state.tally["deaths"] += len(dead)
    np.add.at(state.tally["died_of"], dead["cause"], 1)
    return dead


def _row_of(state: IslandsState, id: int) -> int:
    row = state.row_of(id)
    if row is None:
        raise SandboxError(f"no living creature has the id {id}")
    return row


def _add(
    state: IslandsState, params: IslandsParams, edit: Release | AddFounders | Put, salt: int
) -> Rows:
    constants = constants_of(params, salt)
    count = len(edit.places) if isinstance(edit, Put) else edit.count
    populating.check_room(state, params, count)
    texts = (
        edit.genomes
        if isinstance(edit, Put)
        else [ANCESTOR if edit.genome is None else edit.genome]
    )
    newcomers = populating.newcomers_with(state, params, texts, count)
    if isinstance(edit, Put):
        x, y = np.array(
            [
                populating.open_place(state, *each)
                for each in zip(edit.places, newcomers, strict=True)
            ]
        ).T
        newcomers["x"], newcomers["y"] = x, y
        populating.give_keys(state, newcomers, salt, x, y)
    elif isinstance(edit, Release):
        populating.scatter(state, newcomers, salt, edit.at)
    else:
        are_swimmers = newcomers["habitat"][0] == AT_SEA
        at = edit.at or (None if are_swimmers else populating.landing_place(state, params))
        populating.scatter(state, newcomers, salt, at)
        unusual = params.founder_alleles if edit.genome is None else 0.0
        vary(_varying(constants, edit.vary), newcomers, state.chromosomes, unusual)
    if params.all_ages or (params.is_diploid and isinstance(edit, AddFounders)):
        populating.spread_ages(constants, newcomers)
    populating.prepare(newcomers, params)
    operator = FOUNDER if isinstance(edit, AddFounders) else RELEASED
    return populating.admit(state, constants, newcomers, operator, edit)


def _varying(constants: Record, genes: tuple[str, ...] | None) -> Record:
    """Return constants in which only these genes are on, or all that were if none are given."""
    if genes is None:
        return constants
    fewer = constants.copy()
    fewer["gene_is_on"] *= np.isin(GENE_NAMES, genes)
    return fewer


def _rewritten(state: IslandsState, params: IslandsParams, id: int, genome: str) -> Rows:
    old = state.creatures[_row_of(state, id)]
    new, chromosomes = creatures_with([fitted(genome, params, bool(old["sex"] == MALE))])
    state.store(new, chromosomes)
    for name in ("key", "x", "y", "heading_x", "heading_y", "aloft", "energy", "generation"):
        new[name] = old[name]
    new["parent"], constants = id, constants_of(params, 0)
    develop_all(constants, new)
    _check_rewritten_place(state, old, new[0])
    return populating.admit(state, constants, new, EDITED)


def _check_rewritten_place(state: IslandsState, old: Record, new: Record) -> None:
    """Refuse a body that cannot be where the old one is. One that would fly less far comes down."""
    if any(new[name] != old[name] for name in ("deepest", "habitat")) or new["lift"] < old["lift"]:
        new["aloft"] = 0
    cell = state.land[old["y"] // CELL, old["x"] // CELL]
    was_born_there = not (old["aloft"] or could_enter(old, cell))
    if not (new["aloft"] or was_born_there or could_enter(new, cell)):
        why = populating.why_closed(new, cell)
        raise SandboxError(f"creature {old['id']} is {why}, so release a copy instead")


def _rename(state: IslandsState, number: int, name: str) -> None:
    if number >= len(state.species):
        raise SandboxError(f"there is no species number {number}")
    if not is_name(name):
        raise SandboxError("a species needs a name of printable characters")
    if not name.isprintable():  # any other name stays as it is, since saves hold such renamings
        name = tidy(name)
    if name in state.species.names and name != state.species[number].name:
        raise SandboxError(f"another species is already called {quoted(name)}")
    state.species.rename(number, name)
