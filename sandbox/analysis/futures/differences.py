"""A few sentences on what differs between two futures at one step."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ...engine.future_tree import last_shared
from ...engine.timeline import Timeline
from ...kit.ecosystem.capability import Ecosystem
from ...kit.report import Population
from ...kit.traits import HasTraits, Trait
from ...kit.world import AnyWorld
from ...records.columns import metric_values
from ...util.text import percent
from ...util.wording import listed
from .living import who_lives
from .wording import LETTERS, numbers_apart

MOST_TOLD = 3  # numbers, and genes
FEW = 10  # is added to the range of a count, so that 0 against 1 is a small difference
LEAST_SHARE = 0.2  # of the living, for a difference in one part to be worth naming
MAX_PART = 40  # characters


class Gap(NamedTuple):
    """A number that differs. `size` is the difference as a share of the number's range."""

    name: str
    title: str
    one: float
    other: float
    size: float

    def __str__(self) -> str:
        return "{} (A {}, B {})".format(self.title, *numbers_apart(self.one, self.other))


class Differences(NamedTuple):
    step: int
    sentences: list[str]
    measure: str = ""  # the metric that differs most, if any does


def differences(one: Timeline, other: Timeline) -> Differences:
    """Compare the run with a cursor that follows it in another future."""
    world, step = one.world, one.step
    fork = last_shared(one.futures.journals, one.future, other.future)
    if fork and step < fork.step:
        return Differences(step, [f"The two are the same until {world.step_name} {fork.step:,}."])
    if other.step != step and not (other.step < step and other.simulation.ending):
        return Differences(step, [f"The past of B cannot be replayed to this {world.step_name}."])
    living = [each.simulation.population() for each in (one, other)]
    gaps = metric_gaps(one, other)
    traits = world.traits if isinstance(world, HasTraits) else ()
    of_genes = tuple(f"_{trait.name}" for trait in traits)
    numbers = [gap for gap in gaps if not gap.name.endswith(of_genes)]
    plotted = _plotted(one)
    numbers = [gap for gap in numbers if gap.name in plotted] or numbers
    sentences = [
        " ".join([*_endings(one, other), who_lives(one, other, living)]),
        _most("Numbers", numbers) or "The numbers are alike.",
        _genes(world, traits, living),
    ]
    measure = next((gap.name for gap in (*numbers, *gaps)), "")
    return Differences(step, [each for each in sentences if each], measure)


def metric_gaps(one: Timeline, other: Timeline) -> list[Gap]:
    """List the metrics that differ now, the furthest apart first.

    A difference is measured against the range that the metric has covered in either future, as
    the eye would measure it on a chart whose axis begins at 0.
    """
    histories, gaps = (one.history, other.history), []
    for metric in one.simulation.metrics:
        columns = [metric_values(rows, metric.name) for rows in histories]
        first, second = (float(column[-1]) for column in columns)
        if first != second and np.isfinite([first, second]).all():
            seen = np.concatenate([*columns, [0]])
            span = float(np.ptp(seen[np.isfinite(seen)])) + FEW * metric.whole
            gaps.append(Gap(metric.name, metric.title, first, second, abs(first - second) / span))
    return _ranked(gaps)


def _plotted(timeline: Timeline) -> set[str]:
    """Name the metrics that a user sees: the head count, the tracked groups, and the curves."""
    world, plots = timeline.world, (*timeline.world.plots, *timeline.origin.briefing.plots)
    head_count = [world.head_count] if isinstance(world, Ecosystem) else []
    curves = (curve.metric for plot in plots for curve in plot.curves)
    return {*head_count, *timeline.simulation.tracks, *curves}


def _ranked(gaps: Iterable[Gap]) -> list[Gap]:
    return sorted((gap for gap in gaps if gap.size), key=lambda gap: -gap.size)


def _most(what: str, gaps: Sequence[Gap]) -> str:
    told = [str(gap) for gap in gaps[:MOST_TOLD]]
    return f"{what} that differ most: {listed(told)}." if told else ""


def _endings(one: Timeline, other: Timeline) -> list[str]:
    return [
        f"{letter} finished at {each.world.step_name} {each.step:,}."
        for letter, each in zip(LETTERS, (one, other), strict=True)
        if each.simulation.ending
    ]


def _genes(world: AnyWorld, traits: Sequence[Trait], living: Sequence[Population]) -> str:
    """Compare the means of the traits in use or, if there are few, the parts of the genomes."""
    if not all(len(each.ids) for each in living):
        return ""
    gaps = []
    for trait in traits:
        columns = [np.asarray(each.columns.get(trait.name, []), float) for each in living]
        if all(np.isfinite(column).any() for column in columns):
            one, other = (float(np.nanmean(column)) for column in columns)
            size = abs(one - other) / max(trait.high - trait.low, 1)
            gaps.append(Gap(trait.name, trait.title, one, other, size))
    sentences = [_most("Mean genes", _ranked(gaps))]
    sentences += [_part_sentence(world, living)] if len(gaps) < MOST_TOLD else []
    return " ".join(filter(None, sentences)) or "No gene's mean differs."


def _part_sentence(world: AnyWorld, living: Sequence[Population]) -> str:
    one_shares, other_shares = (_part_shares(world, each) for each in living)

    def gap(part: tuple[int, str]) -> float:
        return abs(one_shares.get(part, 0) - other_shares.get(part, 0))

    part = max(sorted(one_shares.keys() | other_shares.keys()), key=gap, default=None)
    if part is None or gap(part) < LEAST_SHARE:
        return f"No gene's frequency differs by {LEAST_SHARE:g} or more."
    place, text = part
    text = text if len(text) <= MAX_PART else f"{text[: MAX_PART - 1]}…"
    what = f"“{text}” as part {place:,} of the genome" if place else f"“{text}”"
    shares = [percent(each.get(part, 0)) for each in (one_shares, other_shares)]
    return f"The gene that differs most is {what}: {shares[0]} have it in A, and {shares[1]} in B."


def _part_shares(world: AnyWorld, living: Population) -> dict[tuple[int, str], float]:
    """The share of the living who have each part, by its place from 1 and its text.

    A creature's rule is the same rule wherever it stands, so its place is 0.
    """
    has_places, bearers = not isinstance(world, Ecosystem), Counter[tuple[int, str]]()
    for genome, count in Counter(living.genomes).items():
        parts = enumerate(world.genome.parts(genome), 1)
        bearers.update({(place * has_places, text): count for place, text in parts})
    return {part: count / len(living.ids) for part, count in bearers.items()}
