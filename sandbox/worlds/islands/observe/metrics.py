"""The metrics of Islands, read from the tally, and their plots."""

from functools import cache

import numpy as np
from msgspec.structs import astuple
from numpy.typing import NDArray

from sandbox.kit.metrics import Curve, Metric, Milestone, Plot

from ..model.causes import POISONINGS, TOTALS
from ..model.foods import HEAD_COUNTS
from ..model.genes import GENE_NAMES, ORNAMENT, PREFERENCE
from ..model.habitats import FLIER_LIFT, HABITAT_COUNTS, SWIMMER_FINS
from ..model.loci import DNA_SITES, NAMED_LOCI
from ..model.params import IslandsParams
from ..model.records import TALLY, Rows, constants_of, total_of
from ..species.divide import SAMPLE, Divide
from ..species.survey import EXTINCTION, MERGER, NEW_SPECIES

_ONE_SEX = dict.fromkeys(GENE_NAMES, "") | {
    GENE_NAMES[gene]: f", or with two sexes the {sex}, since only they show it"
    for gene, sex in ((ORNAMENT, "males"), (PREFERENCE, "females"))
}
METRICS = (
    Metric("creatures", "Creatures", "How many are alive."),
    Metric("species", "Species", "Named species that have a living member."),
    Metric(
        "grazers",
        "Grazers",
        "Creatures that are no hunters, and got at least as much energy from plants as from "
        "carrion. A meat eater that is added by hand has no diet until its first meal.",
    ),
    Metric(
        "scavengers",
        "Scavengers",
        "Creatures that are no hunters, and got more energy from carrion than from plants.",
    ),
    Metric(
        "hunters",
        "Hunters",
        "Creatures, of any species, that got over half their energy from living prey. "
        "The young of a hunter count as hunters until their first meal.",
    ),
    Metric("mean_rules", "Mean rules", "The mean length of a living list of rules.", whole=False),
    *(
        Metric(f"mean_{name}", f"Mean {name}", f"Of the living{_ONE_SEX[name]}.", whole=False)
        for name in GENE_NAMES
    ),
    *TOTALS,
    *(
        Metric(
            f"sd_{name}",
            f"SD of {name}",
            f"The standard deviation among the living{_ONE_SEX[name]}.",
            whole=False,
        )
        for name in GENE_NAMES
    ),
    Metric("males", "Males", "How many of the living are male, where there are two sexes."),
    Metric(
        "heterozygosity",
        "Heterozygosity",
        "The mean share of a diploid's neutral DNA at which its two copies differ.",
        whole=False,
    ),
    *(
        Metric(
            f"{locus.name}_frequency",
            f"Frequency of {locus.name} {locus.letters[locus.counted]}",
            f"The share of all copies of {locus.name} that are "
            f"{locus.letters[locus.counted]}, from 0 to 1.",
            whole=False,
        )
        for locus in NAMED_LOCI
    ),
    Metric(
        "swimmers",
        "Swimmers",
        f"Creatures with fins above {SWIMMER_FINS}, which live only in the water.",
    ),
    Metric(
        "fliers",
        "Fliers",
        f"Creatures that have the lift to fly, {FLIER_LIFT} or more, and are no swimmers.",
    ),
    Metric(
        "browsers",
        "Browsers",
        "Creatures that got over half their energy from the leaves of trees.",
    ),
    Metric(
        "mean_generation",
        "Mean generation",
        "Of the living. A founder's is 0, and a young's is one more than its mother's.",
        whole=False,
    ),
    *(
        Metric(
            f"{name}_{where}",
            f"{title} {words}",
            f"{help} {pair}, at the last survey. It is from a sample of {SAMPLE} of each half.",
            whole=False,
        )
        for name, title, help in (
            ("distance", "Genetic distance", "The mean genetic distance of pairs"),
            ("failures", "Failing crosses", "The share that are too unlike to breed, of pairs"),
        )
        for where, words, pair in (
            ("across", "across the map", "with one from the north half and one from the south"),
            ("within", "within a half", "from the same half of the map, north or south"),
        )
    ),
    Metric(
        "blood_equilibrium",
        "Equilibrium of blood S",
        "The frequency at which S would settle under random mating, with no drift or mutation: "
        "malaria ÷ (malaria + anaemia).",
        whole=False,
    ),
)
_COLUMNS = {metric.name: at for at, metric in enumerate(METRICS)}
_MEANS, _SPREADS, _DIVIDE = (
    slice(_COLUMNS[names[0]], _COLUMNS[names[-1]] + 1)
    for names in (
        [f"mean_{name}" for name in GENE_NAMES],
        [f"sd_{name}" for name in GENE_NAMES],
        Divide.__struct_fields__,
    )
)
MILESTONE = Milestone("hunters", "hunters", low=15)

_BLUE, _GREEN, _YELLOW = "#4477AA", "#228833", "#CCBB44"
_RED, _PURPLE, _BROWN = "#EE6677", "#AA3377", "#997755"


def _rates(**colours: str) -> tuple[Curve, ...]:
    return tuple(Curve(name, colour, per="step", scale=100) for name, colour in colours.items())


PLOTS = (
    Plot(
        "Diets",
        "Number of creatures",
        (Curve("grazers", _GREEN), Curve("scavengers", _YELLOW), Curve("hunters", _RED)),
    ),
    Plot(
        "Diets",
        "Number by way of life",
        (Curve("swimmers", _BLUE), Curve("fliers", _PURPLE), Curve("browsers", _BROWN)),
    ),
    Plot(
        "Diets",
        "Number of species",
        (Curve("species", _BLUE),),
        marks=(NEW_SPECIES, EXTINCTION, MERGER),
    ),
    Plot("Births and deaths", "Births in 100 turns", _rates(births=_GREEN, sexual_births=_PURPLE)),
    Plot(
        "Births and deaths",
        "Deaths in 100 turns",
        _rates(starvations=_YELLOW, old_age_deaths=_BLUE, kills=_RED, poisonings=_PURPLE),
    ),
)


def measure(tallies: Rows, params: IslandsParams, divide: Divide) -> NDArray[np.float64]:
    """Work out a row of metrics from each tally. Those of a feature that is off are undefined."""
    constants = constants_of(params, 0)
    in_use = constants["gene_is_on"].tobytes(), constants["locus_is_on"].tobytes()
    sums, ones, each_living, each_male = _ratios(
        *in_use, params.is_diploid, params.has_sexes, params.innovations
    )
    among = ones + tallies["creatures"][:, None] * each_living
    among += tallies["males"][:, None] * each_male
    numbers = tallies.view(np.int64).reshape(len(tallies), -1)
    values = numbers.take(sums, axis=1) / np.where(among, among, np.nan)
    means = values[:, _MEANS]
    values[:, _SPREADS] = np.sqrt(np.maximum(values[:, _SPREADS] - means * means, 0))
    values[:, _COLUMNS["heterozygosity"]] /= DNA_SITES
    if not (params.poison or params.resistance_locus):
        poisonings = values[:, _COLUMNS[POISONINGS.name]]
        poisonings[poisonings == 0] = np.nan
    losses = params.is_diploid * (params.malaria + params.anaemia)
    values[:, _COLUMNS["blood_equilibrium"]] = params.malaria / losses if losses else np.nan
    values[:, _DIVIDE] = astuple(divide)
    return values


@cache
def _ratios(
    genes_in_use: bytes, loci_in_use: bytes, is_diploid: bool, has_sexes: bool, innovations: bool
) -> list[NDArray[np.int64]]:
    """Say, for each metric, which number of a tally it is made from, and what that is divided by.

    A divisor has three terms: a constant, a multiple of the living, and a multiple of the males.
    """
    whole, living, males, females, off = (1, 0, 0), (0, 1, 0), (0, 0, 1), (0, 1, -1), (0, 0, 0)
    places = np.arange(TALLY.itemsize // 8, dtype=np.int64).view(TALLY)  # each number's own
    place = places[0]
    ratios = {name: (place[name], whole) for name in ("creatures", "species", *HEAD_COUNTS)}
    ratios |= {each.name: (total_of(places, each.name)[0], whole) for each in TOTALS}
    for name in (*HABITAT_COUNTS, "browsers"):
        ratios[name] = place[name], whole if innovations else off
    for at, name in enumerate(GENE_NAMES):
        showing = {ORNAMENT: males, PREFERENCE: females}.get(at, living) if has_sexes else living
        showing = showing if genes_in_use[at] else off
        ratios[f"mean_{name}"] = place["genes"][at], showing
        ratios[f"sd_{name}"] = place["squares"][at], showing
    for at, locus in enumerate(NAMED_LOCI):
        copies = (0, 2, -locus.is_sex_linked) if is_diploid and loci_in_use[at] else off
        ratios[f"{locus.name}_frequency"] = place["copies"][at], copies
    ratios["mean_rules"] = place["rules"], living
    ratios["mean_generation"] = place["generations"], living
    ratios["males"] = place["males"], whole if has_sexes else off
    ratios["heterozygosity"] = place["heterozygous"], living if is_diploid else off
    ratios |= dict.fromkeys((*Divide.__struct_fields__, "blood_equilibrium"), (0, off))
    rows = [(ratios[name][0], *ratios[name][1]) for name in _COLUMNS]
    return list(np.array(rows, np.int64).T.copy())
