"""The metrics of Islands, read from the tally, and their plots."""

import numpy as np
from numpy.typing import NDArray

from sandbox.kit.metrics import Curve, Metric, Milestone, Plot

from ..model.causes import TOTALS
from ..model.foods import HEAD_COUNTS
from ..model.genes import GENE_NAMES
from ..model.records import Rows, total_of
from ..species.survey import EXTINCTION, MERGER, NEW_SPECIES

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
    *(Metric(f"mean_{name}", f"Mean {name}", "Of the living.", whole=False) for name in GENE_NAMES),
    *TOTALS,
)
MILESTONE = Milestone("hunters", "hunters", low=15)

_BLUE, _GREEN, _YELLOW = "#4477AA", "#228833", "#CCBB44"
_RED, _PURPLE = "#EE6677", "#AA3377"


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
        "Number of species",
        (Curve("species", _BLUE),),
        marks=(NEW_SPECIES, EXTINCTION, MERGER),
    ),
    Plot("Births and deaths", "Births in 100 turns", _rates(births=_GREEN, sexual_births=_PURPLE)),
    Plot(
        "Births and deaths",
        "Deaths in 100 turns",
        _rates(starvations=_YELLOW, old_age_deaths=_BLUE, kills=_RED),
    ),
)


def measure(tallies: Rows) -> NDArray[np.float64]:
    """A row of metrics for each tally."""
    creatures = tallies["creatures"]
    divisor = np.where(creatures, creatures, np.nan)
    return np.column_stack(
        [
            creatures,
            tallies["species"],
            *(tallies[name] for name in HEAD_COUNTS),
            tallies["rules"] / divisor,
            tallies["genes"] / divisor[:, None],
            *(total_of(tallies, each.name) for each in TOTALS),
        ]
    )
