"""The parameters as kernels read them: one record, with a field of the same name for each."""

from functools import lru_cache

import numpy as np

from sandbox.params import parameters

from .field import CELL_SHIFT, TILE_SHIFT, Record, record
from .params import BiotsParams
from .words import SENSES, TARGETS, VERBS, Term

_MOST_WORDS = 64

# The words that founders and mutations draw from. `aimed` and `family` are indexed by code.
LEXICON = record(
    count="i8", codes=("i8", _MOST_WORDS), aimed=("i1", _MOST_WORDS), family=("i8", _MOST_WORDS)
)
RULES = record(
    **{name: each.kind for name, each in parameters(BiotsParams).items()},
    **dict.fromkeys(("columns", "rows", "tile_columns", "tile_rows"), "i8"),
    **dict.fromkeys(("senses", "verbs", "targets"), LEXICON),
)


@lru_cache(16)
def rules_of(params: BiotsParams) -> Record:
    """A parameter that is "auto" reads as 0."""
    rules = np.zeros(1, RULES)[0]
    for name in parameters(BiotsParams):
        rules[name] = getattr(params, name) or 0
    sides = (params.width, params.height)
    rules["columns"], rules["rows"] = ((side >> CELL_SHIFT) + 1 for side in sides)
    rules["tile_columns"], rules["tile_rows"] = ((side >> TILE_SHIFT) + 1 for side in sides)
    _fill(rules["senses"], SENSES)
    _fill(rules["verbs"], VERBS)
    _fill(rules["targets"], tuple(Term(name, "", "") for name in TARGETS))
    return rules


def _fill(lexicon: Record, terms: tuple[Term, ...]) -> None:
    families = [term.family for term in terms]
    lexicon["count"] = len(terms)
    for code, term in enumerate(terms):
        lexicon["codes"][code] = code
        lexicon["aimed"][code] = "X" in term.text
        lexicon["family"][code] = families.index(term.family)
