"""The metrics of Islands, read from the tally, and their plots."""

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
from ..model.records import Rows, constants_of, total_of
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
_IS_SEX_LINKED = np.array([locus.is_sex_linked for locus in NAMED_LOCI])
MILESTONE = Milestone("hunters", "hunters", low=15)

_BLUE, _GREEN, _YELLOW = "#4477AA", "#228833", "#CCBB44"
_RED, _PURPLE, _BROWN = "#EE6677", "#AA3377", "#997755"


def _rates(**colours: str) -> tuple[Curve, ...]:
    return tuple(Curve(name, colour, per="step", scale=100) for name, colour in colours.items())


PLOTS = (
    Plot(
        "Diets",
        "Number of creatures",
        (
            *(Curve("grazers", _GREEN), Curve("scavengers", _YELLOW), Curve("hunters", _RED)),
            # These are dashed, since each of them is counted under its diet too.
            Curve("swimmers", _BLUE, dashed=True),
            Curve("fliers", _PURPLE, dashed=True),
            Curve("browsers", _BROWN, dashed=True),
        ),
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
    constants, creatures = constants_of(params, 0), tallies["creatures"]
    living = np.where(creatures, creatures, np.nan)
    with_gene = living[:, None] * np.where(constants["gene_is_on"], 1, np.nan)
    if constants["has_sexes"]:
        showing = np.column_stack([tallies["males"], creatures - tallies["males"]])
        with_gene[:, [ORNAMENT, PREFERENCE]] = np.where(showing, showing, np.nan)
    diploids = living * (1 if constants["is_diploid"] else np.nan)
    means = tallies["genes"] / with_gene
    copies = 2 * diploids[:, None] - tallies["males"][:, None] * _IS_SEX_LINKED
    totals = {each: total_of(tallies, each.name) for each in TOTALS}
    if not (params.poison or params.resistance_locus):
        totals[POISONINGS] = np.where(totals[POISONINGS], totals[POISONINGS], np.nan)
    losses = params.is_diploid * (params.malaria + params.anaemia)
    return np.column_stack(
        [
            creatures,
            tallies["species"],
            *(tallies[name] for name in HEAD_COUNTS),
            tallies["rules"] / living,
            means,
            *totals.values(),
            np.sqrt(np.maximum(tallies["squares"] / with_gene - means * means, 0)),
            tallies["males"] * (1 if constants["has_sexes"] else np.nan),
            tallies["heterozygous"] / diploids / DNA_SITES,
            tallies["copies"] / copies * np.where(constants["locus_is_on"], 1, np.nan),
            *(
                tallies[name] * (1 if params.innovations else np.nan)
                for name in (*HABITAT_COUNTS, "browsers")
            ),
            tallies["generations"] / living,
            np.tile(np.array(astuple(divide), float), (len(tallies), 1)),
            np.full(len(tallies), params.malaria / losses if losses else np.nan),
        ]
    )
