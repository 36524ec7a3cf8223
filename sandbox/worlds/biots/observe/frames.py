"""Copies of the state: a frame for the scene, and the table of living biots."""

import numpy as np
from numpy.typing import NDArray

from sandbox.kit.report import Population

from ..model.body import GRADED, SIGHT, STRENGTH, TRAIT_NAMES
from ..model.constants import IN_LEAF, RIPE_ENERGY, ROTTEN_TURNS
from ..model.kinds import BIOTS, FUNGUS, SOFT_FRUIT, SPECIES, TREES
from ..model.params import BiotsParams
from ..rules.turn import season_at
from ..space.field import NONE, Rows
from ..space.settings import settings_of
from ..state.state import BiotsState
from .view import (
    ALOFT,
    ASLEEP,
    BARE,
    EATING,
    MARK_TURNS,
    PLAIN,
    ROTTEN,
    SAPLING,
    SHOWN_FROM,
    UNRIPE,
    Loads,
    Marks,
    Things,
    View,
)


def looks_of(
    things: Rows, params: BiotsParams, bearers: NDArray[np.intp], lives: Rows
) -> NDArray[np.uint8]:
    """Each thing's index into LOOKS. `bearers` are the rows of `things` that `lives` belong to."""
    kind, energy = things["kind"].astype(np.intp), things["energy"]
    tree, soft = (TREES >> kind & 1).astype(bool), (SOFT_FRUIT >> kind & 1).astype(bool)
    looks = np.zeros(len(things), np.uint8)
    postures = [lives["aloft"], lives["busy"] > 0, lives["asleep"]]
    looks[bearers] = np.select(postures, [ALOFT, EATING, ASLEEP], PLAIN)
    looks[tree & (energy < IN_LEAF)] = BARE
    looks[tree & ~things["grown"]] = SAPLING
    looks[soft & (energy < RIPE_ENERGY[kind])] = UNRIPE
    looks[soft & (things["age"] >= things["max_age"] - ROTTEN_TURNS)] = ROTTEN
    if params.ripening_poison:
        looks[(kind == FUNGUS) & (4 * things["age"] < things["max_age"])] = UNRIPE
    return looks


def view(state: BiotsState, params: BiotsParams) -> View:
    contents = state.contents
    things = contents.things.take(state.slots())
    bearers = np.flatnonzero(things["life"] != NONE)
    lives = contents.lives.take(things["life"][bearers])

    def of_lives(column: Rows, dtype: type) -> Rows:
        values: Rows = np.zeros(len(things), dtype)
        values[bearers] = column
        return values

    columns = Things(
        id=things["id"].copy(),
        kind=things["kind"].astype(np.uint8),
        heading=things["heading"].astype(np.uint8),
        look=looks_of(things, params, bearers, lives),
        hue=of_lives(lives["hue"], np.uint16),
        sight=of_lives(lives["body"][:, SIGHT], np.uint16),
        strength=of_lives(lives["body"][:, STRENGTH], np.uint16),
        shown=of_lives(_shown(lives["body"]), np.uint8),
        **{name: things[name].copy() for name in ("x", "y", "energy", "age", "max_age")},
    )
    seasons = (state.step + params.year_start) / params.season_length
    return View(
        turn=state.step,
        width=params.width,
        height=params.height,
        season=season_at(settings_of(params), state.step),
        season_progress=0 if params.manna else seasons % 1,
        season_length=params.season_length,
        year_start=params.year_start,
        manna=params.manna,
        biots=state.biots,
        things=columns,
        marks=_recent_marks(state),
        loads=_loads(columns, bearers, lives["load"]),
        bearers=bearers,
        traits={"memes": lives["length"].copy()}
        | dict(zip(TRAIT_NAMES, lives["body"].T.copy(), strict=True)),
    )


def _shown(bodies: Rows) -> Rows:
    bits = np.zeros(len(bodies), np.uint8)
    for bit, (trait, least) in enumerate(SHOWN_FROM.values()):
        bits |= (bodies[:, trait] >= least).view(np.uint8) << bit
    return bits


def _loads(things: Things, bearers: NDArray[np.intp], loads: Rows) -> Loads:
    """Find who carries what. A load that was eaten or moved is left out, though still recorded."""
    carrying = np.flatnonzero(loads)
    carriers, loads = bearers[carrying], loads[carrying]
    rows = np.minimum(np.searchsorted(things.id, loads), len(things.id) - 1)
    held = things.id[rows] == loads
    held &= (things.x[rows] == things.x[carriers]) & (things.y[rows] == things.y[carriers])
    return Loads(things.id[carriers[held]], loads[held])


def _recent_marks(state: BiotsState) -> Marks:
    ring, made = state.marks, int(state.tally["marks"])
    rows = np.arange(max(made - len(ring), 0), made) % len(ring)
    marks = ring.take(rows[ring["turn"][rows] > state.step - MARK_TURNS])
    return Marks(
        marks["kind"].astype(np.uint8), *(marks[name].copy() for name in Marks._fields[1:])
    )


def population(state: BiotsState, params: BiotsParams) -> Population:
    biots = state.contents.pick(state.slots(BIOTS))
    things, lives = biots.things, biots.lives
    columns = {
        "species": np.array(SPECIES)[things["kind"]],
        **{name: things[name].copy() for name in ("x", "y", "energy", "age")},
        "generation": lives["generation"].copy(),
        "offspring": lives["offspring"].copy(),
        "memes": lives["length"].copy(),
    }
    if params.body_genes:
        columns |= {trait.name: lives["body"][:, at].copy() for at, trait in enumerate(GRADED)}
    return Population(things["id"].copy(), biots.genomes(), columns)
