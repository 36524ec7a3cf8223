"""What creatures have inherited, as columns of a table, and the dead with their genes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sandbox.kit.traits import Columns

from ..model.genes import GENE_NAMES
from ..model.loci import DNA_SITES, MALE, NAMED_LOCI, SEXES
from ..model.params import IslandsParams
from ..model.records import PX, Rows, constants_of
from ..state.state import IslandsState


def genes_in_use(genes: NDArray[Any], params: IslandsParams) -> dict[str, NDArray[Any]]:
    """Split a row of genes for each creature into a column for each gene that is switched on."""
    is_on = constants_of(params, 0)["gene_is_on"]
    return {name: genes[:, at].copy() for at, name in enumerate(GENE_NAMES) if is_on[at]}


def inherited_columns(creatures: Rows, params: IslandsParams) -> dict[str, NDArray[Any]]:
    """Give the genes as they show, the sex, and a diploid's genotype at each named locus."""
    columns = genes_in_use(creatures["genes"].astype(np.int64), params)
    columns["sex"] = np.array(SEXES)[creatures["sex"]]
    if not params.is_diploid:
        return columns
    for at in np.flatnonzero(constants_of(params, 0)["locus_is_on"]).tolist():
        locus = NAMED_LOCI[at]
        counted, other = locus.counted, 1 - locus.counted
        pairs = ((other, other), (other, counted), (counted, counted), (other,), (counted,))
        has_one_copy = (creatures["sex"] == MALE) & locus.is_sex_linked
        columns[locus.name] = np.array([*map(locus.genotype, pairs)])[
            creatures["copies"][:, at] + 3 * has_one_copy
        ]
    return columns | {"heterozygosity": creatures["heterozygous"] / DNA_SITES}


def columns_of_dead(state: IslandsState, params: IslandsParams, dead: Rows) -> Columns:
    if not len(dead):
        return {}
    return {
        "id": dead["id"].copy(),
        "step": dead["died"].copy(),
        "cause": dead["cause"].astype(np.int64),
        "species": dead["species"].astype(np.float32),
        "island": state.geography_at(params).island_names(dead),
        **{name: (dead[name] // PX).astype(np.float32) for name in ("x", "y")},
        **genes_in_use(dead["genes"].astype(np.float32), params),
    }
