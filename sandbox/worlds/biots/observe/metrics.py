"""The metrics of Biots, read from the tally, and their plots."""

import numpy as np
from numpy.typing import NDArray

from sandbox.kit.metrics import Curve, Metric, Milestone, Plot

from ..model.body import GRADED, GRADED_COUNT
from ..model.causes import TOTALS
from ..model.kinds import (
    APPLE,
    APPLE_TREE,
    CONE,
    EGG,
    PINE,
    PLURALS,
    SPECIES,
    SPECIES_COLOURS,
    SPECIES_COUNT,
)
from ..model.params import BiotsParams
from ..space.field import Rows

IMMIGRATION, EXTINCTION, NEW_SPECIES, RECORD, LIMIT, FIRST_KILL = EVENT_KINDS = (
    "immigration",
    "extinction",
    "new species",
    "record",
    "limit",
    "first kill",
)

_MEANS = {"mean_energy": "energy", "mean_memes": "rule_count", "mean_generation": "generations"}
METRICS = (
    Metric("biots", "Biots", "How many are alive, of all species."),
    *(Metric(name, name.capitalize(), f"Living {PLURALS[name]}.") for name in SPECIES),
    Metric("apple_trees", "Apple trees", "Saplings included."),
    Metric("cherry_trees", "Cherry trees", "Saplings included."),
    Metric("pines", "Pines", "Saplings included."),
    Metric("fruit", "Fruit", "Apples, cherries and cones on the ground."),
    Metric("eggs", "Eggs", "Eggs that have yet to hatch."),
    Metric("meat", "Meat", "Carcasses on the ground."),
    Metric("fungi", "Fungi", "Fungi on the field."),
    Metric("rocks", "Rocks", "Rocks on the field."),
    Metric("dead_trees", "Dead trees", "Dead wood that no fungus has yet taken."),
    Metric("mean_energy", "Mean energy", "Of the living biots.", whole=False),
    Metric(
        "mean_memes", "Mean rules", "How many rules a living biot has, on average.", whole=False
    ),
    Metric("mean_generation", "Mean generation", "Counted from a founder, 0.", whole=False),
    *(
        Metric(name, title, f"{meaning} A total since the start.")
        for name, (title, meaning) in TOTALS.items()
    ),
    *(
        Metric(f"{prefix}_{each.name}", f"{title} {each.name}", meaning, whole=False)
        for prefix, title, meaning in (
            ("mean", "Mean", "Of the living biots, with body genes on."),
            (
                "spread_of",
                "Spread of",
                "The standard deviation among the living, with body genes on.",
            ),
        )
        for each in GRADED
    ),
    *(
        Metric(
            f"{name}_{what}",
            f"{name.capitalize()} energy from {title}",
            f"Energy that {PLURALS[name]} have had from {source}, while diets were recorded.",
        )
        for what, title, source in (
            ("food", "food", "all food"),
            ("prey", "kills", "the meat of the killed, whoever killed them"),
        )
        for name in SPECIES
    ),
    Metric(
        "hatched_founders",
        "Hatched founders",
        "Births that bring in new rules: from the frog eggs that trees bear, and from eggs added "
        "or rewritten by hand. A total since the start.",
    ),
)
MILESTONE = Milestone("extinct", "biots", high=0)

_BLUE, _CYAN, _GREEN, _YELLOW = "#4477AA", "#33BBEE", "#228833", "#CCBB44"
_RED, _PURPLE, _ORANGE, _GREY = "#EE6677", "#AA3377", "#EE7733", "#999999"


def _rates(**colours: str) -> tuple[Curve, ...]:
    return tuple(Curve(name, colour, per="step", scale=100) for name, colour in colours.items())


def _each(**colours: str) -> tuple[Curve, ...]:
    return tuple(Curve(name, colour) for name, colour in colours.items())


PLOTS = (
    Plot(
        "Population",
        "Number of biots",
        (Curve("biots", _GREY, "All", dashed=True), *_each(**SPECIES_COLOURS)),
        marks=(IMMIGRATION,),
    ),
    Plot(
        "Plants and food",
        "Number of trees",
        _each(apple_trees=_YELLOW, cherry_trees=_RED, pines=_GREEN),
    ),
    Plot(
        "Plants and food",
        "Number on the ground",
        _each(fruit=_ORANGE, eggs=_CYAN, meat=_BLUE, fungi=_PURPLE, rocks=_GREY),
    ),
    Plot(
        "Births and deaths",
        "Births in 100 turns",
        _rates(births=_GREEN, sexual_births=_RED, mutant_births=_PURPLE),
        marks=(IMMIGRATION,),
    ),
    Plot(
        "Births and deaths",
        "Deaths in 100 turns",
        _rates(starvations=_YELLOW, old_age_deaths=_BLUE, kills=_RED, poisonings=_PURPLE),
    ),
    Plot(
        "Births and deaths",
        "Newcomers with new rules in 100 turns",
        _rates(mutant_births=_PURPLE, hatched_founders=_CYAN, arrivals=_ORANGE),
    ),
    Plot("Fitness", "Mean offspring per life", (Curve("offspring", _GREEN, per="lives_ended"),)),
    Plot(
        "Fitness",
        "Mean lifespan (turns)",
        (Curve("turns_lived", _BLUE, "Turns", per="lives_ended"),),
    ),
    Plot("Fitness", "Mean energy", _each(mean_energy=_ORANGE)),
    Plot("Fitness", "Mean number of rules", _each(mean_memes=_PURPLE)),
)


def measure(tallies: Rows, params: BiotsParams) -> NDArray[np.float64]:
    """Compute a row of metrics from each tally."""
    counts = tallies["counts"]
    biots = counts[:, :SPECIES_COUNT].sum(axis=1)
    divisor = np.where(biots, biots, np.nan)
    bodies = np.full((len(tallies), 2 * GRADED_COUNT), np.nan)
    if params.body_genes:
        means, squares = (tallies[name] / divisor[:, None] for name in ("traits", "squared_traits"))
        bodies = np.hstack([means, np.sqrt(np.maximum(squares - means**2, 0))])
    return np.column_stack(
        [
            biots,
            counts[:, :SPECIES_COUNT],
            counts[:, APPLE_TREE : PINE + 1],
            counts[:, APPLE : CONE + 1].sum(axis=1),
            counts[:, EGG:],
            *(tallies[total] / divisor for total in _MEANS.values()),
            *(tallies[name] for name in TOTALS),
            bodies,
            tallies["food"],
            tallies["prey"],
            # Worked out from the other totals, since a new total would change every digest.
            tallies["births"] - tallies["sexual_births"] - 2 * tallies["splits"],
        ]
    )
