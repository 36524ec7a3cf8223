"""The world as kernels see it: a few arrays of records.

Places are whole numbers of sixteenths of a px. No result depends on the order of an array.
"""

from functools import cache, lru_cache
from operator import attrgetter
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sandbox.compiler.decorators import CACHE_LINE
from sandbox.kit.ecosystem.rules import TARGET_BITS, TERM_SHIFT
from sandbox.kit.params import is_on, parameters

from .causes import COUNTED, FATES
from .foods import FOOD_COUNT, HEAD_COUNTS
from .genes import GENE_COUNT, GENES
from .habitats import HABITAT_COUNTS
from .loci import AUTOSOMES, DNA_AT_A_PLACE, LOCUS_COUNT, NAMED_COUNT, NAMED_LOCI
from .params import IslandsParams
from .words import MAX_RULES, PLANTS, SENSES, TARGET_COUNT, TARGETS, USEFUL_ACTIONS, VERBS

Record: TypeAlias = Any  # one row; numba reads its fields as attributes, which numpy cannot type
Rows: TypeAlias = NDArray[np.void]

PX = 16
CELL_PX = 32
CELL = CELL_PX * PX
# Kernels divide by shifting, since numba's // branches on the sign.
CELL_SHIFT = CELL.bit_length() - 1
# A bucket of the index that finds neighbours is 2 cells wide and 4 high, so a search has few rows.
BUCKET_X_SHIFT, BUCKET_Y_SHIFT = CELL_SHIFT + 1, CELL_SHIFT + 2
NEAR = 2  # cells each way that a cell's `clear_ways` covers
UNIT = 1024  # the length of a heading
NONE = -1
ENERGY_PARTS = 100  # meals are recorded in hundredths, because whole numbers add up exactly
# Each that grazes deep pasture adds this and its meal to the cell's claim, which so counts both.
SHARER = 2**40

GROUNDS = ("open", "sea", "cliff")
OPEN, SEA, CLIFF = map(GROUNDS.index, ("open", "sea", "cliff"))


def _record(**fields: Any) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


def _whole_lines(**fields: Any) -> np.dtype[np.void]:
    """Make a record that fills whole cache lines, so that no two rows share one."""
    return _record(**fields, padding=("u1", -_record(**fields).itemsize % CACHE_LINE))


def _choices(most: int) -> np.dtype[np.void]:
    """Make a record for the codes that a mutation may draw."""
    return _record(count="i8", codes=("i8", most))


# The fields that every turn uses come first, so that they lie in few cache lines.
CREATURE = _whole_lines(
    key="i8",  # all its random numbers come from this
    energy="f8",
    upkeep="f8",  # worked out from its genes and the parameters, as are `stride` and `lifespan`
    stride="f8",
    lifespan="i4",
    x="i4",
    y="i4",
    age="i4",
    busy="i4",  # turns of digesting to come
    species="i4",  # no rule reads this, nor `apart`
    unsorted="i4",  # its place in `Arrays.unsorted`
    heading_x="i2",
    heading_y="i2",
    genes=("i2", GENE_COUNT),  # as they show; a diploid's alleles are in its `pair`
    aloft="i2",  # turns of flight to come
    deepest="i2",  # the water that it can enter, in metres
    rule_count="i1",
    firing="i1",  # the rule that acted on its last turn, or NONE
    pain="?",
    browsing="?",  # it ate leaves on its last turn
    diet="i1",  # its parent's, until it has eaten; read it through `diets_of`
    apart="i1",  # how many surveys in a row found its group apart from its species
    operator="i1",
    cause="i1",
    sex="i1",
    darkening="i1",  # how much of its coat is due to its morph
    habitat="i1",  # this and the rest of its body are worked out like `upkeep`
    lift="f4",
    stroke="f4",  # its stride in water
    land_share="f4",  # of the forage on land, the share that it can get
    sea_share="f4",
    ate=("f8", FOOD_COUNT),
    tidal_share="f4",
    leaf_share="f4",
    height="f4",  # to which it reaches, in tenths of a metre
    marker="i8",  # the bits that are set in either copy
    marker_in_both="i8",
    rules=("i2", 2 * MAX_RULES),  # a condition and an action for each
    fired=("i4", MAX_RULES),
    id="i8",
    pair="i4",  # a diploid's row of `Arrays.chromosomes`
    heterozygous="i2",  # how many sites of its neutral DNA are
    copies=("i1", NAMED_COUNT),  # of the counted allele of each named locus
    parent="i8",
    mate="i8",
    killer="i8",
    born="i8",
    died="i8",
    generation="i8",
    offspring="i8",
)
# One copy of each chromosome. A diploid has two: its mother's, and then its father's.
HAPLOTYPE = _record(
    marker="i8",  # bit n is at place n of autosome n % 4
    defects=("i8", AUTOSOMES),  # a bit for each place
    dna=("i8", AUTOSOMES * DNA_AT_A_PLACE),
    alleles=("i2", LOCUS_COUNT),
    sex="i2",  # NO_SEX, X or Y
)
CARCASS = _record(
    key="i8",
    meat="f8",
    claim="i8",
    killer="i8",  # to whom it counts as prey; without `innovations` that is nobody
    species="i4",  # of one that has a killer
    x="i4",
    y="i4",
    size="i4",
    age="i4",
)
LAND = _record(
    claim="i8",  # the lowest lot of those who would graze; on deep pasture, see SHARER
    leaf_claim="i8",
    forage="i4",  # or seaweed
    leaves="i4",
    warmth="f4",  # the yearly mean, in °C
    clear_ways="i4",  # a bit for each cell NEAR, set if the rectangle to it is all the same ground
    depth="i2",  # of the sea, in metres; it is 0 on open land, and CLIFF_DEPTH on a cliff
    deepest_near="i2",  # of the cells NEAR
    ground="u1",
    clearance="u1",  # every cell within so many of this one is the same ground
    moisture="u1",
    shade="u1",
    trees="u1",  # their height, in tenths of a metre
    grows="?",  # whether it has forage or seaweed
    is_deep="?",  # whether its pasture is
)
# What a creature has chosen to do. Deciding writes to nothing else.
INTENT = _record(
    lot="i8",  # the lowest lot wins a contest
    claim="i8",  # the lowest lot of those who would bite it or breed with it
    cost="f8",
    amount="f8",  # of the meal or the bite
    gain="f8",
    wound="f8",
    x="i4",
    y="i4",
    other="i4",  # the row of the cell or carcass that it acts on, or a creature's entry
    biter="i4",  # an entry
    pasture="i4",  # all that its cell holds, if it shares deep pasture
    heading_x="i2",
    heading_y="i2",
    aloft="i2",
    rule="i1",
    verb="i1",
    meal="i1",  # into FOODS
    rafted="?",
)
# What the creature that is deciding has seen.
SEEN = _record(
    looked="i8",  # a bit for each target that it has looked for
    found=("i4", TARGET_COUNT),  # the nearest of each target, given as `other` is, or NONE
    dx=("i4", TARGET_COUNT),
    dy=("i4", TARGET_COUNT),
)
# An entry of the index: enough of a creature or carcass to see it by. One in flight has size 0.
ENTRY = _record(x="i4", y="i4", row="i4", size="i2", contrast="i1", signs="u1")
EATS_MEAT, ORNAMENT_SHIFT = 1, 1  # `signs` holds both, so that an entry fits 16 bytes
BITE_ROW = _record(energy="i8", eater="i4", prey="i4")  # the last two are species
TALLY = _record(
    **dict.fromkeys(("step", "next_id", "creatures", "carcasses", "species", "rules"), "i8"),
    **{total.name: "i8" for total in COUNTED},
    died_of=("i8", len(FATES)),
    **dict.fromkeys(("born_rows", "dead_rows", "bite_rows", "pair_rows"), "i8"),
    **dict.fromkeys((*HEAD_COUNTS, *HABITAT_COUNTS, "browsers"), "i8"),
    # These are sums over the living, as are `rules` and the head counts.
    males="i8",
    generations="i8",
    heterozygous="i8",
    copies=("i8", NAMED_COUNT),
    genes=("i8", GENE_COUNT),
    squares=("i8", GENE_COUNT),  # of the genes
)
_FATE_OF = {cause.total.name: code for code, cause in enumerate(FATES) if cause.total}
# Counts that last for part of a turn.
COUNTERS = _record(
    listed="i8",
    first_young="i8",  # this turn's first row in the log of births
    written="i8",  # unsorted entries
)
# How much of one thread's part of a phase has been taken. Each has a cache line to itself.
PART = _whole_lines(taken="i8")
_NUMBERS = {name: each.kind for name, each in parameters(IslandsParams).items() if not each.choices}
CONSTANTS = _record(
    **_NUMBERS,
    **dict.fromkeys(("columns", "rows", "bucket_columns", "bucket_rows", "salt"), "i8"),
    is_diploid="?",
    has_sexes="?",
    weights=("f8", GENE_COUNT),
    upkeeps=("f8", GENE_COUNT),
    origins=("f8", GENE_COUNT),
    gene_is_on=("u1", GENE_COUNT),
    locus_is_on=("u1", NAMED_COUNT),
    senses=_choices(len(SENSES)),
    targets=_choices(TARGET_COUNT),
    actions=_choices(len(USEFUL_ACTIONS)),
)
_ONLY_NUMBERS, _numbers_of = CONSTANTS[list(_NUMBERS)], attrgetter(*_NUMBERS)
_SWITCHED = (GENES, NAMED_LOCI, SENSES, VERBS, TARGETS)
_SWITCHES = tuple(dict.fromkeys(row.switch for table in _SWITCHED for row in table))


class Arrays(NamedTuple):
    """Threads share all but the last three."""

    constants: Record
    tally: Record
    counters: Record
    parts: Rows  # one for each thread
    land: Rows  # row by row of the map
    creatures: Rows
    chromosomes: Rows  # a pair of haplotypes in each row, which never changes once it is written
    intents: Rows  # one for each creature's entry
    carcasses: Rows
    entries: Rows  # creatures in order of bucket, then carcasses in order of bucket
    starts: NDArray[np.uint32]  # where each bucket's entries begin
    unsorted: Rows  # the creatures' entries for the next turn
    listed: NDArray[np.int32]  # the entries of those who would bite or breed, and later of the dead
    species_counts: NDArray[np.int64]
    born: Rows  # copies, as each was born or died
    dead: Rows
    bites: Rows  # those that fed the biter
    eaten: NDArray[np.int64]  # the energy gained, by species and meal
    seen: Record
    thread: int


def grid_shape(params: IslandsParams) -> tuple[int, int]:
    """The rows and columns of cells. A part of a cell at the edge is left out."""
    return params.height // CELL_PX, params.width // CELL_PX


@lru_cache(16)
def constants_of(params: IslandsParams, salt: int) -> Record:
    """The parameters as one record. `salt` goes into every random number."""
    if salt:
        salted = constants_of(params, 0).copy()
        salted["salt"] = salt
        return salted
    in_use = _in_use(tuple(name for name in _SWITCHES if is_switched_on(params, name)))
    table = in_use.copy()
    table.view(_ONLY_NUMBERS)[0] = _numbers_of(params)
    constants = table[0]
    rows, columns = grid_shape(params)
    constants["rows"], constants["columns"] = rows, columns
    constants["bucket_rows"] = (rows * CELL >> BUCKET_Y_SHIFT) + 1
    constants["bucket_columns"] = (columns * CELL >> BUCKET_X_SHIFT) + 1
    constants["is_diploid"] = params.is_diploid
    constants["has_sexes"] = params.has_sexes
    constants["origins"] = [getattr(params, f"{gene.name}_origin", 0) for gene in GENES]
    constants["weights"] = [getattr(params, f"{gene.name}_weight") / 100 for gene in GENES]
    constants["upkeeps"] = [
        getattr(params, f"{gene.name}_upkeep") if is_in_use and gene.upkeep is not None else 0
        for gene, is_in_use in zip(GENES, constants["gene_is_on"].tolist(), strict=True)
    ]
    return constants


@cache
def _in_use(switched_on: tuple[str, ...]) -> Rows:
    """Make a row of constants that says only which genes, loci and words are in use."""
    table = np.zeros(1, CONSTANTS)
    table["gene_is_on"], table["locus_is_on"], senses, verbs, targets = (
        [row.switch in switched_on for row in rows] for rows in _SWITCHED
    )
    # To a grazer, `plants` means the same as `food`, so rules would drift to it. A young that could
    # live on meat would then never look for any, and lost hunters would stay lost.
    targets[PLANTS] = "innovations" not in switched_on
    actions = [
        code
        for code in USEFUL_ACTIONS
        if verbs[code >> TERM_SHIFT]
        and (targets[code & TARGET_BITS] or not VERBS[code >> TERM_SHIFT].has_target)
    ]
    drawn = {
        "senses": np.flatnonzero(senses).tolist(),
        "targets": np.flatnonzero(targets).tolist(),
        "actions": actions,
    }
    for name, codes in drawn.items():
        table[name]["count"], table[name]["codes"][0, : len(codes)] = len(codes), codes
    return table


def is_switched_on(params: IslandsParams, switch: str) -> bool:
    return is_on(IslandsParams, {switch: getattr(params, switch, None)}, switch)


def total_of(tallies: Rows, name: str) -> NDArray[np.int64]:
    """Return one of the running totals of some tallies, as a view that can be written to."""
    return tallies["died_of"][:, _FATE_OF[name]] if name in _FATE_OF else tallies[name]


for _name in _SWITCHES:
    _switch = parameters(IslandsParams).get(_name)
    if _name and not (_switch and _switch.added and _switch.restart):
        raise ImportError(f"the switch {_name} must be a parameter with `added` and `restart`")
