"""Judging why a species died out, from its last years against its earlier ones.

A world counts each species now and then. When one dies out, the world lists the suspects that its
evidence supports, and `verdict` chooses among them, or says that the evidence does not decide.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, NamedTuple

from msgspec import Meta
from msgspec.structs import replace

from ...util.wording import listed
from ..edits import Count
from ..report import Event, Evidence
from ..world import Saved
from .causes import BY_HAND, KILLING, REMOVED, STARVATION, UNCLEAR

THRIVING = 0.65  # of its greatest recent count; its last years begin when it last had so many
WEAK = 0.5  # the strength from which a suspect is worth naming
CLEAR_LEAD = 1.5  # a suspect must be this many times as strong as another of its sort
FEW_DEATHS = 5  # fewer than this show no rate
NOTABLE, FORCED_WEIGHT = 12, 0.7  # the forced end of a species with so many members matters
# How the sea's rise is worded, and how it is worded when the user raised it on that very step.
SEA_ROSE, YOU_RAISED_THE_SEA = "when the sea rose", "when you raised the sea"

ByName = Annotated[dict[str, Count], Meta(max_length=100)]


class Headcount(Saved):
    """A species at one step. `lived` and `deaths` are totals so far, so two give a rate."""

    step: Count
    members: Count
    lived: Count  # the steps that its members have taken
    deaths: ByName  # by cause


class Years(NamedTuple):
    """What happened to a species between two headcounts."""

    lived: int
    deaths: Counter[str]

    @classmethod
    def between(cls, first: Headcount, last: Headcount) -> "Years":
        return cls(max(last.lived - first.lived, 0), Counter(last.deaths) - Counter(first.deaths))

    def share(self, cause: str) -> float:
        return self.deaths[cause] / max(self.deaths.total(), 1)

    def rate(self, cause: str) -> float:
        """Deaths of that cause for each step that a member lived."""
        return self.deaths[cause] / max(self.lived, 1)


class Suspect(NamedTuple):
    """A possible cause of an extinction. From a `strength` of 1, its evidence is enough."""

    cause: str
    strength: float
    verdict: str  # follows "it", as in "was hunted out by the foxes"
    noun: str  # names it among others, as in "the foxes"
    is_forced: bool = False  # it is a change in the world itself, and not in who lives there


class Decline:
    """The last years of a species, which run from when it last thrived to its end.

    It thrived while it had that `share` of its greatest count.
    """

    def __init__(self, counts: Sequence[Headcount], end: Headcount, share: float = THRIVING):
        most = max(each.members for each in counts)
        self.index = max(at for at, each in enumerate(counts) if each.members >= share * most)
        self.start, self.end = counts[self.index], end
        self.earlier = Years.between(counts[0], self.start)
        self.last = Years.between(self.start, end)

    @property
    def has_earlier_years(self) -> bool:
        return self.earlier.deaths.total() >= FEW_DEATHS

    def toll(self, *causes: str) -> float:
        """Its deaths of these causes in its last years, as a share of the members that it had."""
        return sum(self.last.deaths[each] for each in causes) / max(self.start.members, 1)

    def strength_of(self, cause: str, share: float, rise: float) -> float:
        """Rate a cause of death. It is 1 with that share of the deaths and that rise in its rate.

        Without the rise, it needs a share that is halfway from there to all of them.
        """
        enough = self.last.deaths[cause] / min(FEW_DEATHS, max(self.start.members, 1))
        dominant = max(self.last.share(cause) - share, 0) / ((1 - share) / 2)
        if not self.has_earlier_years:
            return min(dominant, enough)
        earlier = (self.earlier.deaths[cause] + 1) / max(self.earlier.lived, 1)
        risen = (self.last.rate(cause) / earlier - 1) / (rise - 1)
        if risen < 0:  # it cannot decide, since it killed faster while the species throve
            dominant = min(dominant, WEAK)
        return min(max(min(self.last.share(cause) / share, risen), dominant), enough)

    def removal(self) -> Suspect:
        toll = self.toll(*(each.name for each in BY_HAND))
        return Suspect(REMOVED, 2 * toll, "was removed by hand", "removal by hand", True)

    def evidence(
        self, year: int, step_name: str, *counted: str, has_seasons: bool = True
    ) -> Evidence:
        """List its numbers, its rates of death, and its deaths of the causes that are `counted`."""
        rows = [
            (step_name.capitalize(), f"{self.start.step:,}", f"{self.end.step:,}"),
            ("Members", f"{self.start.members:,}", "0"),
        ]
        for cause in (*(each.name for each in BY_HAND), *counted):
            if number := self.last.deaths[cause]:
                rows.append(
                    (f"Deaths: {cause}", f"{self.earlier.deaths[cause]:,}", f"{number:,}"),
                )
        for fate in (KILLING, STARVATION):
            cause = fate.name
            if self.last.lived and (self.last.deaths[cause] or self.earlier.deaths[cause]):
                before, after = (rate_of(each, cause, year) for each in (self.earlier, self.last))
                title = rate_title(fate.fate, year_in_words(year, has_seasons))
                rows.append((title, before if self.has_earlier_years else "", after))
        return tuple(rows)


def year_in_words(year: int, has_seasons: bool) -> str:
    """Return "a year", or its length in turns where there are no seasons."""
    return "a year" if has_seasons else f"{year:,} turns"


def rate_title(fate: str, period: str) -> str:
    return f"{fate.capitalize()} in {period}, per 100 alive at a time"


def rate_of(years: Years, cause: str, year: int) -> str:
    return f"{100 * year * years.rate(cause):,.0f}"


def verdict(suspects: Sequence[Suspect], pronoun: str) -> tuple[str, str]:
    """Return the cause of an extinction, and the words that follow "has died out".

    A change in the world itself comes before hunters, rivals and hunger, which may follow from it.
    Of the suspects with one cause, the first that is strong enough gives the words.
    """
    named = sorted(
        (each for each in suspects if each.strength >= WEAK),
        key=lambda each: (not each.is_forced, -each.strength),
    )
    if not named:
        return UNCLEAR, ", and the evidence shows no cause"
    first = named[0]
    others = [each for each in named[1:] if each.cause != first.cause]
    is_close = any(
        each.is_forced == first.is_forced and 1 <= each.strength > first.strength / CLEAR_LEAD
        for each in others
    )
    if first.strength >= 1 and not is_close:
        words = next(it.verdict for it in suspects if it.cause == first.cause and it.strength >= 1)
        return first.cause, f": {pronoun} {words}"
    nouns = listed([each.noun for each in (first, *others[:1])])
    return UNCLEAR, f", and the evidence does not decide why: {nouns} may have played a part"


def judged(
    event: Event,
    decline: Decline,
    suspects: Sequence[Suspect],
    evidence: Evidence,
    pronoun: str = "it",
) -> Event:
    """Add a verdict and its evidence to the event of an extinction."""
    cause, words = verdict(suspects, pronoun)
    is_forced = any(each.is_forced and each.cause == cause for each in suspects)
    is_notable = is_forced and decline.start.members >= NOTABLE
    weight = max(FORCED_WEIGHT * is_notable, event.weight or 0) or None
    return replace(event, text=event.text + words, cause=cause, evidence=evidence, weight=weight)
