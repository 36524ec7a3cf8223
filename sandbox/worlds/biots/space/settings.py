"""The parameters as kernels read them: one record, with a field of the same name for each."""

from functools import lru_cache

import numpy as np

from sandbox.kit.params import parameters

from ..model.codes import check_fits
from ..model.constants import EGG_COST, WHOLE_YIELD, YOUNG_COST
from ..model.params import BiotsParams
from ..model.words import SENSES, TARGET_TERMS, TARGETS, VERBS, Term
from .field import CELL_SHIFT, TILE_SHIFT, Record, record

_MOST_WORDS = 64
check_fits("words of one sort", max(SENSES, VERBS, TARGETS, key=len), _MOST_WORDS)
_UPKEEP_PARAMS = ("upkeep", "crowding", "parasites", "territory", "dispersal")

# The words that founders and mutations draw from. `has_target` and `family` are indexed by code.
VOCABULARY = record(
    count="i8",
    codes=("i8", _MOST_WORDS),
    has_target=("i1", _MOST_WORDS),
    family=("i8", _MOST_WORDS),
)
SETTINGS = record(
    **{name: each.kind for name, each in parameters(BiotsParams).items()},
    **dict.fromkeys(("columns", "rows", "tile_columns", "tile_rows"), "i8"),
    **dict.fromkeys(("senses", "verbs", "targets"), VOCABULARY),
    has_upkeep="?",  # whether `pay_upkeep` must run for every biot
    mothers_price=("i8", 2),  # of a young, and of an egg
    yields=("i2", 101),  # of a meal, by how far the gut is made for it, in per cent
)


@lru_cache(16)
def settings_of(params: BiotsParams) -> Record:
    """Convert the parameters to the record that kernels read. A value of "auto" becomes 0."""
    settings = np.zeros(1, SETTINGS)[0]
    for name in parameters(BiotsParams):
        settings[name] = getattr(params, name) or 0
    sides = (params.width, params.height)
    settings["columns"], settings["rows"] = ((side >> CELL_SHIFT) + 1 for side in sides)
    settings["tile_columns"], settings["tile_rows"] = ((side >> TILE_SHIFT) + 1 for side in sides)
    for name, terms in {"senses": SENSES, "verbs": VERBS, "targets": TARGET_TERMS}.items():
        _fill(settings[name], terms, params)
    settings["has_upkeep"] = any(getattr(params, name) for name in _UPKEEP_PARAMS)
    prices = np.array([YOUNG_COST, EGG_COST])
    settings["mothers_price"] = prices - np.rint(prices * params.fathers_share)
    settings["yields"] = np.rint(WHOLE_YIELD * np.linspace(0, 1, 101) ** params.digestion)
    return settings


def _fill(vocabulary: Record, terms: tuple[Term, ...], params: BiotsParams) -> None:
    families = [term.family for term in terms]
    drawn = [code for code, term in enumerate(terms) if getattr(params, term.switch, True)]
    vocabulary["count"], vocabulary["codes"][: len(drawn)] = len(drawn), drawn
    for code, term in enumerate(terms):
        vocabulary["has_target"][code] = "X" in term.text
        vocabulary["family"][code] = families.index(term.family)
