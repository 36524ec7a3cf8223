"""Saying what an act did: at once, and again when it has had a year to work."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Annotated, Any

import msgspec
import numpy as np

from ..kit.ecosystem.capability import MATTERS, Ecosystem
from ..kit.ecosystem.causes import MERGED
from ..kit.edits import Count, Id
from ..kit.report import EDITED, Event, Report
from ..kit.world import World
from ..util.text import counted
from ..util.wording import listed

AFTERMATH = "aftermath"
MOST_SPECIES, MOST_TRAITS = 12, 3  # rows of the evidence
CLEAR_SHIFT = 0.05  # of a trait's range, for its mean to be worth a row
GRAVE, GRAVE_WEIGHT = 0.2, 0.85  # an act matters much if it changes the count by this share

Mean = Annotated[float, msgspec.Meta(ge=-1e18, le=1e18)]


class Survey(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """The living at one step."""

    step: Count
    members: list[tuple[Count, Count]]  # the number of each living species, and its count
    means: dict[str, Mean]  # of the traits

    @classmethod
    def of(cls, world: Ecosystem[Any, Any], state: Any, params: Any) -> "Survey":
        assert isinstance(world, World)
        columns = world.population(state, params).columns
        counts = Counter(columns["species"].tolist())
        names = world.species_colours(state, params)
        traits = [each.name for each in world.traits if counts and each.name in columns]
        means = {name: float(columns[name].mean()) for name in traits}
        return cls(
            state.step,
            [(number, counts[name]) for number, name in enumerate(names) if name in counts],
            {name: round(mean, 3) for name, mean in means.items() if np.isfinite(mean)},
        )

    @property
    def total(self) -> int:
        return sum(count for _, count in self.members)


class Act(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """An act whose aftermath has yet to be told, with those that followed it closely."""

    text: str
    before: Survey
    due: Count
    by_hand: bool
    later_acts: Count = 0
    ended: Count = 0  # species that have died out since
    newcomers: set[Id] | None = None  # the living among those that it added and their descendants

    def follow(self, report: Report) -> None:
        self.ended += extinctions_in([report])
        if family := self.newcomers:
            for id, parent, mate in report.births[["id", "parent", "mate"]].tolist():
                if parent in family or mate in family:
                    family.add(id)
            family.difference_update(report.deaths["id"].tolist())

    def add_newcomers(self, reports: Sequence[Report]) -> None:
        """Follow those whom one of its own edit groups has added."""
        for report in reports:
            if added := report.births["id"][report.births["operator"] != EDITED].tolist():
                self.newcomers = (self.newcomers or set()).union(added)
            if self.newcomers:
                self.newcomers.difference_update(report.deaths["id"].tolist())

    def aftermath(self, world: Ecosystem[Any, Any], state: Any, params: Any) -> Event:
        assert isinstance(world, World)
        before, now = self.before, Survey.of(world, state, params)
        years = max(round((now.step - before.step) / world.year(params)), 1)
        when = "A year" if years == 1 else f"{years:,} years"
        more = f" and {counted(self.later_acts, 'later act')}" * bool(self.later_acts)
        facts = [f"{now.total:,} alive, against {before.total:,} before"]
        if self.newcomers is not None:
            facts.append(f"the newcomers and their descendants number {len(self.newcomers):,}")
        if self.ended:
            facts.append(f"{self.ended:,} species died out")
        text = f"{when} after “{self.text}”{more}: {'; '.join(facts)}"
        rows = [
            (world.step_name.capitalize(), f"{before.step:,}", f"{now.step:,}"),
            *_shifted_traits(world, before, now),
            *_species_rows(list(world.species_colours(state, params)), before, now),
        ]
        weight = weight_of(abs(now.total - before.total), before.total, self.by_hand)
        return Event(now.step, AFTERMATH, text, evidence=tuple(rows), weight=weight)


def toll_of(world: Ecosystem[Any, Any], reports: Sequence[Report], before: int) -> str:
    """Word the deaths and the extinctions of an edit group, or return "" if there were none."""
    deaths = Counter(code for each in reports for code in each.deaths["cause"].tolist())
    facts = [
        f"{count:,} of {before:,} {world.fates[code].fate}" for code, count in deaths.most_common()
    ]
    if ended := extinctions_in(reports):
        facts.append(f"{ended:,} species died out")
    return listed(facts)


def extinctions_in(reports: Sequence[Report]) -> int:
    events = (event for report in reports for event in report.events)
    return sum(bool(each.species) and each.cause not in ("", MERGED) for each in events)


def weight_of(change: int, before: int, is_wanted: bool) -> float | None:
    """Weigh an act that changed the count by so many. One that `is_wanted` always matters."""
    return GRAVE_WEIGHT if change >= GRAVE * before > 0 else MATTERS if is_wanted else None


def _shifted_traits(
    world: Ecosystem[Any, Any], before: Survey, now: Survey
) -> Iterator[tuple[str, str, str]]:
    shifts = {
        trait: abs(now.means[trait.name] - before.means[trait.name]) / (trait.high - trait.low)
        for trait in world.traits
        if trait.name in before.means and trait.name in now.means
    }
    for trait in sorted(shifts, key=shifts.__getitem__, reverse=True)[:MOST_TRAITS]:
        if shifts[trait] >= CLEAR_SHIFT:
            old, new = before.means[trait.name], now.means[trait.name]
            yield f"Mean {trait.title.lower()}", f"{old:,.0f}", f"{new:,.0f}"


def _species_rows(names: list[str], before: Survey, now: Survey) -> Iterator[tuple[str, str, str]]:
    """The commonest species, then or now. Those that have done best come first."""
    old, new = (Counter(dict(each.members)) for each in (before, now))
    ranked = sorted(old | new, key=lambda number: (-max(old[number], new[number]), number))
    shown = [number for number in ranked if number < len(names)][:MOST_SPECIES]
    for number in sorted(shown, key=lambda number: -new[number] / max(old[number], 1)):
        yield names[number], f"{old[number]:,}", f"{new[number]:,}"
    if rest := ranked[MOST_SPECIES:]:
        then, later = (sum(each[number] for number in rest) for each in (old, new))
        yield f"{len(rest):,} other species", f"{then:,}", f"{later:,}"
