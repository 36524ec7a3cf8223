"""What a scene needs to draw one frame. Places are in px."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sandbox.kit.ecosystem.rules import TERM_SHIFT

from ..land.geography import Geography
from ..model.diets import diets_of
from ..model.params import IslandsParams
from ..model.records import CREATURE, NONE, PX, Record, Rows, constants_of
from ..model.upheavals import Upheaval, chill_of
from ..model.words import REST
from ..rules.body import season_warmth
from ..rules.forage import deepened, pasture_depth, shower_in
from ..state.state import IslandsState

SEASONS = ("spring", "summer", "autumn", "winter")
_SHOWN = ["id", "x", "y", "heading_x", "heading_y", "genes", "marker", "species", "diet"]
_SHOWN += ["firing", "busy", "pain", "age", "energy", "ate", "operator"]
_SHOWN += ["copies", "sex", "aloft", "browsing", "habitat", "lift"]
_BRIEF = np.dtype([(name, CREATURE[name]) for name in _SHOWN], align=True)


class Creatures(NamedTuple):
    """The living, in order of id, as columns of equal length."""

    id: NDArray[np.int64]
    x: NDArray[np.float32]
    y: NDArray[np.float32]
    heading_x: NDArray[np.int16]  # of a vector
    heading_y: NDArray[np.int16]
    genes: NDArray[np.int16]  # a row for each creature, a column for each of GENES
    marker: NDArray[np.uint64]
    species: NDArray[np.int32]  # into the view's `names` and `hues`
    diet: NDArray[np.int8]  # into DIETS, or NONE for a newcomer that has not eaten
    verb: NDArray[np.int16]  # into VERBS: what it did on the last turn
    digesting: NDArray[np.bool_]
    pain: NDArray[np.bool_]  # it was bitten on the last turn
    age: NDArray[np.int32]
    energy: NDArray[np.float32]
    copies: NDArray[np.int8]  # of the counted allele of each of NAMED_LOCI; all 0 in a haploid
    sex: NDArray[np.int8]  # into SEXES
    aloft: NDArray[np.int16]  # turns of flight to come; 0 on the ground or in the water
    browsing: NDArray[np.bool_]  # it ate the leaves of a tree on the last turn
    habitat: NDArray[np.int8]  # into HABITATS
    lift: NDArray[np.float32]  # from 0 to 1


class Carcasses(NamedTuple):
    x: NDArray[np.float32]
    y: NDArray[np.float32]
    size: NDArray[np.int32]  # of the creature that it was
    left: NDArray[np.float32]  # the share of a whole body that remains, up to 1


class Shower(NamedTuple):
    x: int
    y: int
    radius: int
    strength: float  # the share of all growth that showers bring, which rises to 1


@dataclass(frozen=True)
class View:
    turn: int
    year: int  # counted from 1; it begins with spring
    season: str  # one of SEASONS, or "" with seasons off
    season_warmth: float  # added to the geography's warmth now, in °C
    chill: float  # taken from it by meteors' dust, in °C
    geography: Geography  # the same object until the land changes or the run jumps
    grazed: NDArray[np.float32]  # by cell: the share of its forage or seaweed that is gone
    browsed: NDArray[np.float32]  # by cell: the share of its trees' leaves that is gone
    richness: float  # forage is worth eating down to this many times less than on thin pasture
    showers: tuple[Shower, ...]
    upheavals: tuple[Upheaval, ...]  # the meteors and volcanoes that are still unfolding
    creatures: Creatures
    carcasses: Carcasses
    names: dict[int, str]  # of the living species, by number
    hues: NDArray[np.int64]  # by number; 0 for one that is gone


def view(state: IslandsState, params: IslandsParams) -> View:
    remains, land = state.carcasses, state.geography_at(params)
    left = np.minimum(remains["meat"] * 100 / (params.body_energy * remains["size"]), 1)
    year, day = divmod(state.step + params.year_start, params.year_length)
    # Summer is centred on the warmest turn, a quarter of the way through the year.
    quarter = (8 * day // params.year_length + 1) // 2 if params.seasons else 0
    season = SEASONS[quarter % 4] if params.seasons else ""
    constants = constants_of(params, 0)
    layers = pasture_depth(constants, state.step) if params.deep_pasture else 1
    species, hues = state.species.open, np.zeros(len(state.species), np.int64)
    hues[list(species)] = [each.hue for each in species.values()]
    return View(
        state.step,
        year + 1 + quarter // 4,
        season,
        season_warmth(constants, state.step),
        chill_of(state.dust),
        land,
        _share_gone(state.land["forage"], layers * params.most_forage, state.land["grows"]),
        _share_gone(state.land["leaves"], params.most_forage, land.trees > 0),
        params.least_forage / params.least_pasture if params.deep_pasture else 1,
        # A save that has just been opened has no salt until its first turn.
        _showers(state, params, constants) if params.deep_pasture and state.salt else (),
        tuple(state.upheavals),
        _creatures(state.creatures),
        Carcasses(
            (remains["x"] / PX).astype(np.float32),
            (remains["y"] / PX).astype(np.float32),
            remains["size"].copy(),
            left.astype(np.float32),
        ),
        {number: each.name for number, each in species.items()},
        hues,
    )


def _showers(state: IslandsState, params: IslandsParams, constants: Record) -> tuple[Shower, ...]:
    side, radius = params.shower_spacing, params.shower_radius
    spell, strength = state.step // params.shower_length, deepened(constants, state.step)
    return tuple(
        Shower(*shower_in(state.salt, spell, side, down, across), radius, strength)
        for down in range(-radius // side, (params.height + radius) // side + 1)
        for across in range(-radius // side, (params.width + radius) // side + 1)
    )


def _share_gone(left: NDArray[np.int32], most: float, grows: ArrayLike) -> NDArray[np.float32]:
    gone = np.subtract(most, left, dtype=np.float32)
    gone /= most
    gone *= grows
    return np.maximum(gone, 0, out=gone)


def _creatures(living: Rows) -> Creatures:
    """A large population does not fit the processor's cache, so it is read in one pass."""
    brief = living[_SHOWN].astype(_BRIEF)
    firing = brief["firing"].astype(np.intp)
    verbs = living["rules"][np.arange(len(living)), 2 * firing + 1] >> TERM_SHIFT
    order = np.argsort(brief["id"].copy())
    brief = brief.take(order)
    return Creatures(
        brief["id"].copy(),
        np.divide(brief["x"], PX, dtype=np.float32),
        np.divide(brief["y"], PX, dtype=np.float32),
        brief["heading_x"],
        brief["heading_y"],
        brief["genes"],
        brief["marker"].view(np.uint64),
        brief["species"].copy(),
        diets_of(brief),
        np.where(firing == NONE, REST, verbs)[order],
        brief["busy"] > 0,
        brief["pain"],
        brief["age"],
        brief["energy"].astype(np.float32),
        brief["copies"],
        brief["sex"],
        brief["aloft"],
        brief["browsing"],
        brief["habitat"],
        brief["lift"],
    )
