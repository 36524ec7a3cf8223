"""What the Traits page and a group's Inspector show, worked out from the run and its samples."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...engine.timeline import Timeline
from ...kit.genome import Genomes
from ...kit.report import Population
from ...kit.traits import Columns, HasTraits, Trait
from ...records.groups import Group, Mask, halves_of, region_of
from ...records.traits import joined, length, until, where

Values = NDArray[np.float64]

MAX_BINS = 52
BAND = (0.1, 0.9)


@dataclass(frozen=True)
class TraitSurvey:
    """Samples of traits. Each table has `step`, `weight`, and `chosen` for the group's members."""

    group: Group | None  # with none, all are chosen
    traits: tuple[Trait, ...]  # those in use
    now: Columns
    past: Columns  # as far back as the group is known, and ending with `now`
    founders: Columns  # the first sample; none is chosen if its members are not known
    colours: Mapping[str, str]
    places: tuple[Group, ...]  # north and south
    last: int  # the furthest step reached


class Course(NamedTuple):
    """A trait through time. It is NaN where nobody was sampled."""

    sampled: NDArray[np.intp]
    individuals: Values  # that the sampled stand for
    mean: Values
    low: Values
    high: Values


def survey(timeline: Timeline, group: Group | None) -> TraitSurvey | None:
    world, simulation = timeline.world, timeline.simulation
    if not isinstance(world, HasTraits):
        return None
    living = simulation.population()
    traits = tuple(trait for trait in world.traits if trait.name in living.columns)
    count = len(living.ids)
    names = (region_of(world), "species", "sex", "x", "y", *(trait.name for trait in traits))
    now = {
        "id": living.ids,
        "step": np.full(count, timeline.step),
        "weight": np.ones(count),
        "chosen": group.holds(living, simulation) if group else np.ones(count, np.bool_),
        **{name: living.columns[name] for name in names if name in living.columns},
    }
    samples = until(timeline.run_log.traits.living, timeline.step - 1)
    first = until(samples, samples["step"][0]) if length(samples) else {}
    unknown = {**first, "chosen": np.zeros(length(first), np.bool_)} if first else now
    return TraitSurvey(
        group,
        traits,
        now,
        joined([_known_past(samples, group, timeline), now]) or now,
        _known_past(first, group, timeline) or unknown,
        world.species_colours(simulation.state, simulation.params),
        halves_of(simulation),
        timeline.end.step,
    )


def deaths_of(timeline: Timeline, group: Group) -> tuple[dict[str, float], int] | None:
    """About how many of a group died of each cause, commonest first, and since which step.

    It is None if the record cannot tell.
    """
    recorded = timeline.run_log.traits.dead_by(*timeline.moment)
    if not length(dead := _known_past(recorded, group, timeline)):
        return None if length(recorded) or not isinstance(timeline.world, HasTraits) else ({}, 0)
    totals = np.bincount(dead["cause"], dead["weight"] * dead["chosen"])
    order = np.argsort(-totals, kind="stable")
    causes = {timeline.world.causes[at]: float(totals[at]) for at in order if totals[at]}
    return causes, int(dead["step"].min())


def bin_edges(trait: Trait, *samples: NDArray[Any]) -> Values:
    """Bins of equal width that cover the samples. Each holds as many whole numbers as the next."""
    values = np.concatenate([*samples, []])
    values = values[np.isfinite(values)]
    low, high = (values.min(), values.max()) if len(values) else (trait.low, trait.high)
    margin = max(0, 20 - (high - low)) // 2
    low, high = min(low, max(trait.low, low - margin)), max(high, min(trait.high, high + margin))
    widths = (digit * 10**power for power in range(16) for digit in (1, 2, 5))
    width = next(each for each in widths if each * MAX_BINS > high - low)
    return np.arange(low // width, high // width + 2) * width - 0.5


def course(
    table: Columns, name: str, rows: Mask, steps: NDArray[np.int64], banded: bool = True
) -> Course:
    """Follow the trait `name` among those rows, through each of the table's `steps`."""
    rows = rows & np.isfinite(table[name])
    values, weights = table[name][rows].astype(float), table["weight"][rows]
    when = steps.searchsorted(table["step"][rows])
    count = np.bincount(when, weights, len(steps)).astype(float)
    sampled = np.bincount(when, minlength=len(steps))
    mean = np.bincount(when, weights * values, len(steps)) / np.where(count, count, np.nan)
    if not banded or not len(values):
        return Course(sampled, count, mean, mean, mean)
    order = np.lexsort((values, when))
    reached, before = np.cumsum(weights[order]), np.cumsum(count) - count
    places = (np.minimum(reached.searchsorted(before + q * count), len(order) - 1) for q in BAND)
    low, high = (np.where(count, values[order[each]], np.nan) for each in places)
    return Course(sampled, count, mean, low, high)


def _known_past(table: Columns, group: Group | None, timeline: Timeline) -> Columns:
    """The rows after the last step at which membership is unknown, with `chosen` added.

    Species get their present names.
    """
    world, simulation = timeline.world, timeline.simulation
    if not length(table) or not isinstance(world, HasTraits):
        return {}
    names = np.array([*world.species_colours(simulation.state, simulation.params), ""])
    numbers = np.clip(np.nan_to_num(table["species"], nan=-1), -1, len(names) - 1)
    table = {**table, "species": names[numbers.astype(np.intp)]}
    if group is None:
        return {**table, "chosen": np.ones(length(table), np.bool_)}
    sample = Population(table["id"], Genomes.of(), table)
    known = table["step"] > table["step"][~group.knows(sample)].max(initial=-1)
    if not known.any():
        return {}
    return where({**table, "chosen": group.holds(sample, simulation)}, known)
