"""Saying what an act did: at once, and again when it has had time to work."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import sqrt
from typing import Annotated, Any, TypeVar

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
MOST_SPECIES, MOST_TRAITS = 30, 3  # rows of the evidence
CLEAR_SHIFT = 0.05  # of a trait's range, for its mean to be worth a row
LEAST_GUILD = 15  # members; a smaller guild does well or badly by chance
LEAST_SPECIES, APART = 3, 2.4  # on each side, and standard errors of a rank sum, to compare them
GRAVE, GRAVE_WEIGHT = 0.2, 0.85  # an act matters much if it changes the count by this share

K = TypeVar("K")
Mean = Annotated[float, msgspec.Meta(ge=-1e18, le=1e18)]


class Survey(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """The living at one step."""

    step: Count
    members: list[tuple[Count, Count]]  # the number of each living species, and its count
    means: dict[str, list[Mean]]  # of each trait, in each of those species
    guilds: dict[str, Count]  # the head counts of the ways of life

    @classmethod
    def of(cls, world: Ecosystem[Any, Any], state: Any, params: Any) -> "Survey":
        assert isinstance(world, World)
        columns = world.population(state, params).columns
        living, which = np.unique(columns["species"], return_inverse=True)
        numbers = {name: at for at, name in enumerate(world.species_colours(state, params))}
        counts = np.bincount(which)
        traits = [each.name for each in world.traits if len(which) and each.name in columns]
        means = {name: np.bincount(which, columns[name]) / counts for name in traits}
        values = zip(world.metrics, world.measure(state, params).tolist(), strict=True)
        guilds = {
            it.name: int(count) for it, count in values if it.name in world.guilds and count > 0
        }
        return cls(
            state.step,
            [(numbers[name], int(n)) for name, n in zip(living.tolist(), counts, strict=True)],
            {name: it.round(3).tolist() for name, it in means.items() if np.isfinite(it).all()},
            guilds,
        )

    @property
    def total(self) -> int:
        return sum(count for _, count in self.members)

    def mean(self, trait: str) -> float:
        pairs = zip(self.means[trait], self.members, strict=False)
        return sum(mean * count for mean, (_, count) in pairs) / max(self.total, 1)


class Act(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """An act whose aftermath has yet to be told, with those that followed it closely."""

    text: str
    before: Survey
    due: Count
    by_hand: bool
    lowest: Count  # the least head count since
    later_acts: Count = 0
    ended: list[str] = []  # the species that have died out since
    newcomers: set[Id] | None = None  # the living among those that it added and their descendants

    def follow(self, report: Report, lowest: int) -> None:
        self.lowest = min(self.lowest, lowest)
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
        has_halved = 2 * self.lowest <= before.total
        if has_halved and self.lowest < now.total:
            facts[0] += f" and {self.lowest:,} at the lowest"
        if self.newcomers is not None:
            facts.append(f"the newcomers and their descendants number {len(self.newcomers):,}")
        if self.ended:
            facts.append(f"{len(self.ended):,} species died out")
        text = f"{when} after “{self.text}”{more}: {'; '.join(facts)}"
        guilds = _by_success(Counter(before.guilds), Counter(now.guilds))
        names = list(world.species_colours(state, params))
        text += _survivors(world, before, now, [name in self.ended for name in names])
        rows = [
            (world.step_name.capitalize(), f"{before.step:,}", f"{now.step:,}"),
            *((name.capitalize(), f"{old:,}", f"{new:,}") for name, old, new in guilds),
            *_shifted_traits(world, before, now),
            *_species_rows(names, before, now),
        ]
        change = before.total - self.lowest if has_halved else abs(now.total - before.total)
        weight = weight_of(change, before.total, self.by_hand)
        return Event(
            now.step, AFTERMATH, text + _fortunes(guilds), evidence=tuple(rows), weight=weight
        )


def toll_of(world: Ecosystem[Any, Any], reports: Sequence[Report], before: int) -> str:
    """Word the deaths and the extinctions of an edit group, or return "" if there were none."""
    deaths = Counter(code for each in reports for code in each.deaths["cause"].tolist())
    facts = [
        f"{count:,} of {before:,} {world.fates[code].fate}" for code, count in deaths.most_common()
    ]
    if ended := extinctions_in(reports):
        facts.append(f"{len(ended):,} species died out")
    return listed(facts)


def extinctions_in(reports: Sequence[Report]) -> list[str]:
    events = (event for report in reports for event in report.events)
    return [each.species for each in events if each.species and each.cause not in ("", MERGED)]


def weight_of(change: int, before: int, is_wanted: bool) -> float | None:
    """Weigh an act that changed the count by so many. One that `is_wanted` always matters."""
    return GRAVE_WEIGHT if change >= GRAVE * before > 0 else MATTERS if is_wanted else None


def _shifted_traits(
    world: Ecosystem[Any, Any], before: Survey, now: Survey
) -> Iterator[tuple[str, str, str]]:
    shifts = {
        trait: abs(now.mean(trait.name) - before.mean(trait.name)) / (trait.high - trait.low)
        for trait in world.traits
        if trait.name in before.means and trait.name in now.means
    }
    for trait in sorted(shifts, key=shifts.__getitem__, reverse=True)[:MOST_TRAITS]:
        if shifts[trait] >= CLEAR_SHIFT:
            old, new = before.mean(trait.name), now.mean(trait.name)
            yield f"Mean {trait.title.lower()}", f"{old:,.0f}", f"{new:,.0f}"


def _by_success(old: Counter[K], new: Counter[K]) -> list[tuple[K, int, int]]:
    """List some groups with their counts then and now. Those that have done best come first."""
    rows = [(each, old[each], new[each]) for each in old | new]
    return sorted(rows, key=lambda row: (-row[2] / max(row[1], 1), -row[1]))


def _fortunes(guilds: list[tuple[str, int, int]]) -> str:
    """Say which way of life did best and which worst, if one kept twice the share of the other."""
    common = [(name, old, new) for name, old, new in guilds if old >= LEAST_GUILD]
    if not common or common[0][2] / common[0][1] <= 2 * common[-1][2] / common[-1][1]:
        return ""
    best, worst = (f"({old:,} → {new:,})" for _, old, new in (common[0], common[-1]))
    return f". {common[0][0].capitalize()} did best {best}, and {common[-1][0]} worst {worst}"


def _survivors(world: Ecosystem[Any, Any], before: Survey, now: Survey, ended: list[bool]) -> str:
    """Say what, before the act, best told the species that would last from those that would not."""
    living = dict(now.members)
    lasted = [at for at, (number, _) in enumerate(before.members) if number in living]
    gone = [at for at, (it, _) in enumerate(before.members) if it < len(ended) and ended[it]]
    if min(len(lasted), len(gone)) < LEAST_SPECIES:
        return ""
    measures = {"numbers": np.array([count for _, count in before.members], float)}
    for trait in world.traits:
        if len(means := before.means.get(trait.name, [])) == len(before.members):
            measures[trait.title.lower()] = np.array(means)
    error = sqrt(len(lasted) * len(gone) * (len(lasted) + len(gone) + 1) / 3)
    gaps = {
        name: abs(np.sign(np.subtract.outer(values[lasted], values[gone]).round()).sum()) / error
        for name, values in measures.items()
    }
    name = max(gaps, key=gaps.__getitem__)
    if gaps[name] < APART:
        return ". No one trait set the surviving species apart"
    kept, lost = (f"{measures[name][each].mean():,.0f}" for each in (lasted, gone))
    return (
        f". Beforehand, the surviving species stood out in {name}: {kept} on average, "
        f"against {lost} in those that died out"
    )


def _species_rows(names: list[str], before: Survey, now: Survey) -> Iterator[tuple[str, str, str]]:
    """Give a row to each of the commonest species, then or now."""
    old, new = (Counter(dict(each.members)) for each in (before, now))
    ranked = sorted(old | new, key=lambda number: (-max(old[number], new[number]), number))
    for number, then, later in _by_success(old, new):
        if number in ranked[:MOST_SPECIES] and number < len(names):
            yield names[number], f"{then:,}", f"{later:,}"
    if rest := ranked[MOST_SPECIES:]:
        then, later = (sum(each[number] for number in rest) for each in (old, new))
        yield f"{len(rest):,} other species", f"{then:,}", f"{later:,}"
