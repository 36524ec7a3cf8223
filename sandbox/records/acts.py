"""Saying what an act did: at once, and again when it has had time to work."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from ..kit.ecosystem.capability import MATTERS, Ecosystem, fate_in_words
from ..kit.ecosystem.causes import MERGED
from ..kit.edits import Count, Id
from ..kit.report import EDITED, Event, Report
from ..kit.world import World
from ..util.text import counted
from ..util.wording import listed
from .survivors import Survey, Survival

AFTERMATH, TOLL, RECOVERY = "aftermath", "toll", "recovery"
MOST_TRAITS = 3  # rows of the evidence
CLEAR_SHIFT = 0.05  # of a trait's range, for its mean to be worth a row
MOST_ENDS = 3  # that still matter, of the extinctions that an aftermath tells of
LEAST_TO_RECOVER = 6  # species; fewer halve and double by chance
GRAVE, GRAVE_WEIGHT = 0.2, 0.85  # an act matters much if it changes the count by this share


class Toll(msgspec.Struct, forbid_unknown_fields=True):
    """The deaths from a blast or a flow that is still spreading, or from several that overlap."""

    cause: str
    began: Count
    due: Count
    before: Count  # the head count that it found
    dead: Count = 0

    def follow(self, world: Ecosystem[Any, Any], report: Report) -> None:
        codes = report.deaths["cause"].tolist()
        self.dead += sum(world.fates[code].name == self.cause for code in codes)

    def told(self, world: Ecosystem[Any, Any]) -> Event:
        assert isinstance(world, World)
        text = (
            f"In {counted(self.due - self.began, world.step_name)}, {self.dead:,} "
            f"{fate_in_words(world, self.cause)}, out of a population of {self.before:,}"
        )
        return Event(self.due, TOLL, text, weight=weight_of(self.dead, self.before, True))


class Recovery(msgspec.Struct, forbid_unknown_fields=True):
    """The wait for as many species as there were before an act that ended half of them."""

    text: str
    began: Count
    species: Count
    survivors: Count

    def told(self, world: Ecosystem[Any, Any], state: Any, params: Any) -> Event | None:
        now = len(Survey.of(world, state, params).members)
        if now < self.species:
            return None
        when = _span(state.step - self.began, world, params)
        text = (
            f"{when} after “{self.text}”, life is as varied as before: {now:,} species, against "
            f"{self.species:,} then, of which {self.survivors:,} survived"
        )
        return Event(state.step, RECOVERY, text, weight=GRAVE_WEIGHT)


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

    def aftermath(
        self, world: Ecosystem[Any, Any], state: Any, params: Any
    ) -> tuple[Event, Recovery | None]:
        """Tell what came of it. After a mass extinction, also return the recovery to wait for."""
        assert isinstance(world, World)
        before, now = self.before, Survey.of(world, state, params)
        when = _span(now.step - before.step, world, params)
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
        names = list(world.species_colours(state, params))
        survival = Survival(before, now, names, world.descent(state))
        sentences, patterns = survival.account({it.name: it.title.lower() for it in world.traits})
        rows = (
            (world.step_name.capitalize(), f"{before.step:,}", f"{now.step:,}"),
            *patterns,
            *_shifted_traits(world, before, now),
            *survival.species_rows(),
        )
        change = before.total - self.lowest if has_halved else abs(now.total - before.total)
        weight = weight_of(change, before.total, self.by_hand)
        text, species = ". ".join([text, *sentences]), len(before.members)
        event = Event(now.step, AFTERMATH, text, evidence=rows, weight=weight)
        is_mass_extinction = LEAST_TO_RECOVER <= species <= 2 * len(survival.gone)
        if not is_mass_extinction or len(now.members) >= species:
            return event, None
        return event, Recovery(self.text, before.step, species, len(survival.lasted))


def summed_up(events: Sequence[Event]) -> set[Event]:
    """Find the extinctions that an aftermath stands for: all that it lists but the largest few."""
    lesser = set[str]()
    for event in events:
        if event.kind == AFTERMATH:
            ends = (row for row in event.evidence if row[2] == "0")
            lesser.update([name for name, *_ in ends if not name.startswith("Mean ")][MOST_ENDS:])
    return {event for event in events if event.cause and event.species in lesser}


def toll_of(
    world: Ecosystem[Any, Any], reports: Sequence[Report], before: int, is_spreading: bool
) -> str:
    """Word the deaths and the extinctions of an edit group, or return "" if there were none."""
    deaths = Counter(code for each in reports for code in each.deaths["cause"].tolist())
    fates = [(count, world.fates[code].fate) for code, count in deaths.most_common()]
    if is_spreading and deaths:
        fates = [(deaths.total(), "died at once")]
    facts = [f"{count:,} of {before:,} {fate}" for count, fate in fates[:1]]
    facts += [f"{count:,} {fate}" for count, fate in fates[1:]]
    if ended := extinctions_in(reports):
        facts.append(f"{len(ended):,} species died out")
    return listed(facts) + ", and it is still spreading" * (is_spreading and bool(facts))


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


def _span(steps: int, world: Ecosystem[Any, Any], params: Any) -> str:
    """Word a length of time in years, or in steps where there are no seasons."""
    assert isinstance(world, World)
    if not world.has_seasons(params):
        return counted(steps, world.step_name)
    years = max(round(steps / world.year(params)), 1)
    return "A year" if years == 1 else f"{years:,} years"
