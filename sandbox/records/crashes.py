"""Noticing when a population crashes, and what its members are dying of."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Annotated

import msgspec
import numpy as np
from numpy.typing import NDArray

from ..kit.ecosystem.causes import UNCLEAR, Cause
from ..kit.ecosystem.endings import ByName, Years, rate_of, rate_title, year_in_words
from ..kit.edits import Count
from ..kit.report import Event, Report
from ..util.text import counted, percent

CRASH, CRISIS = "crash", "crisis"
PARTS = 10  # of a year
YEARS_COMPARED = 5
MOST_PARTS = (YEARS_COMPARED + 1) * PARTS
LEAST_TO_CRASH, LEAST_FOR_CRISIS = 50, 200  # a smaller population falls so far by chance
CRISIS_LEVEL = 0.8  # of an earlier year's mean
RISE = 1.5  # in the rate of a cause of death, from which it is blamed
LEAST_DEATHS = 10  # in a stretch, for its rates to mean something
LEAST_SHARE = 0.25  # of the deaths, for a cause that is blamed


class Part(msgspec.Struct, array_like=True):
    """The head counts and the deaths of a tenth of a year."""

    steps: Count = 0
    total: Count = 0
    lowest: Count = 0
    deaths: ByName = {}
    births: Count = 0


class CrashWatch(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """Compares like times of the year, or whole years, so that a winter is no crash."""

    year: Count = 0  # the length that `parts` were cut for
    parts: Annotated[list[Part], msgspec.Meta(max_length=MOST_PARTS)] = []  # since the last crash
    since_crisis: Annotated[int, msgspec.Meta(ge=0, le=MOST_PARTS)] = MOST_PARTS  # parts
    current: Part = msgspec.field(default_factory=Part)
    is_falling: bool = False  # since the last crash, without a pause
    has_seasons: bool = True  # if not, a year is told of as so many turns

    def follow(
        self,
        counts: NDArray[np.float64],
        report: Report,
        step: int,
        year: int,
        fates: Sequence[Cause],
    ) -> Iterator[Event]:
        """Take in the head counts of the steps that follow `step`, and their report."""
        if year != self.year:
            self.year, self.parts, self.current = year, [], Part()
        while len(counts):
            first, last = self._bounds(step)
            taken = counts[: last - step]
            fallen = (taken <= self._crash_level()).nonzero()[0]
            taken = taken[: fallen[0] + 1] if len(fallen) else taken
            part, lowest = self.current, int(taken.min())
            part.lowest = min(part.lowest, lowest) if part.steps else lowest
            part.steps, part.total = part.steps + len(taken), part.total + int(taken.sum())
            births, deaths = (
                _between(rows, step, step + len(taken)) for rows in (report.births, report.deaths)
            )
            part.births += len(births)
            self._add_deaths(deaths["cause"], fates)
            step, counts = step + len(taken), counts[len(taken) :]
            if len(fallen):
                yield self._sudden_crash(step, int(taken[-1]), fates)
            if step == last:
                part, self.current = self.current, Part()
                if part.steps == last - first:
                    self._keep(part)
                    self.since_crisis = min(self.since_crisis + 1, MOST_PARTS)
                    yield from self._slow_fall(step, fates)

    def after_edit(
        self, count: int, deaths: NDArray[np.void], step: int, fates: Sequence[Cause]
    ) -> Iterator[Event]:
        """Take in the deaths of an edit, after which there are `count` alive."""
        self._add_deaths(deaths["cause"], fates)
        if len(deaths) and count <= self._crash_level():
            yield self._sudden_crash(step, count, fates)

    def _keep(self, part: Part) -> None:
        """Keep a part to compare later ones with. The rest of a crash's fall is no standard."""
        self.is_falling &= not self.parts or _mean([part]) < _mean(self.parts[-1:])
        self.parts = [part] if self.is_falling else [*self.parts, part][-MOST_PARTS:]

    @property
    def _a_year(self) -> str:
        return year_in_words(self.year, self.has_seasons)

    @property
    def _each_year(self) -> int:
        return max(min(PARTS, self.year), 1)

    def _bounds(self, step: int) -> tuple[int, int]:
        """The steps between which the part lies that the next step belongs to."""
        number = step * self._each_year // self.year
        first, last = (-(-each * self.year // self._each_year) for each in (number, number + 1))
        return first, last

    def _add_deaths(self, causes: NDArray[np.int64], fates: Sequence[Cause]) -> None:
        deaths = self.current.deaths
        for fate, number in zip(fates, np.bincount(causes).tolist(), strict=False):
            if number and fate.is_death:
                deaths[fate.name] = deaths.get(fate.name, 0) + number

    def _usual_lowest(self) -> int:
        """The lowest count at this time of year in the last two years, or 0 if none is known."""
        earlier = self.parts[::-1][self._each_year - 1 :: self._each_year][:2]
        return min((each.lowest for each in earlier), default=0)

    def _crash_level(self) -> float:
        """A count that is no lower than it has just been is no crash, however low it is."""
        usual = self._usual_lowest()
        return min(usual / 2, self.parts[-1].lowest - 1) if usual >= LEAST_TO_CRASH else -1

    def _sudden_crash(self, step: int, count: int, fates: Sequence[Cause]) -> Event:
        usual, year = self._usual_lowest(), self.parts[-self._each_year :]
        # The fall began after the last part whose count was still near that of a year before.
        pairs = list(zip(self.parts[::-1], self.parts[::-1][self._each_year :], strict=False))
        falling = next(
            (at for at, (now, then) in enumerate(pairs) if now.lowest > CRISIS_LEVEL * then.lowest),
            len(pairs),
        )
        is_too_short = sum(self.current.deaths.values()) < LEAST_DEATHS
        split = len(self.parts) - min(falling + is_too_short, len(year) - 1)
        during = [*self.parts[split:], self.current]
        before = self.parts[max(split - len(year), 0) :][: len(during)]  # in the same season
        then = "at this time last year" if self.has_seasons else f"as lately as {self._a_year} ago"
        text = f"The population has crashed to {count:,}, from at least {usual:,} {then}"
        row = ("Population", f"at least {usual:,}", f"{count:,}")
        self.parts, self.current, self.is_falling = [], Part(), True
        return self._blamed(Event(step, CRASH, text, evidence=(row,)), before, during, fates)

    def _slow_fall(self, step: int, fates: Sequence[Cause]) -> Iterator[Event]:
        """Compare the year that has just ended with the best of the few years before it."""
        length, parts = self._each_year, self.parts
        years = [parts[end - length : end] for end in range(len(parts), length - 1, -length)]
        means = [_mean(each) for each in years]
        for kind, verb, level, least, compared in (
            (CRASH, "has crashed", 0.5, LEAST_TO_CRASH, len(years)),
            (CRISIS, "is in crisis", CRISIS_LEVEL, LEAST_FOR_CRISIS, self.since_crisis // length),
        ):
            best = max(range(1, min(compared, len(years))), key=means.__getitem__, default=0)
            if not best or means[best] < least or means[0] > level * means[best]:
                continue
            high, low = f"{means[best]:,.0f}", f"{means[0]:,.0f}"
            period = "the year" if self.has_seasons else self._a_year
            text = f"The population {verb}: its mean for {period} has fallen from {high} to {low}"
            rows = (
                (
                    f"{period.removeprefix('the ').capitalize()} up to",
                    f"{step - best * self.year:,}",
                    f"{step:,}",
                ),
                ("Mean population", high, low),
            )
            event = Event(step, kind, text, evidence=rows)
            event = self._blamed(event, years[best], years[0], fates)
            if kind == CRASH or event.cause != UNCLEAR:
                self.parts, self.since_crisis = [] if kind == CRASH else parts, 0
                self.is_falling = kind == CRASH
                yield event
                return

    def _blamed(
        self, event: Event, before: list[Part], during: list[Part], fates: Sequence[Cause]
    ) -> Event:
        """Name the cause of death whose rate has risen most, if it accounts for many deaths."""
        earlier, last = _years(before), _years(during)
        fate = max(fates, key=lambda each: last.rate(each.name) - earlier.rate(each.name))
        rows = tuple(
            (
                rate_title(it.fate, self._a_year),
                rate_of(earlier, name, self.year),
                rate_of(last, name, self.year),
            )
            for it, name in ((each, each.name) for each in fates)
            if last.lived and earlier.deaths[name] and last.deaths[name]
        )
        name, text, cause = fate.name, event.text, UNCLEAR
        if fate.blame and last.rate(name) >= RISE * earlier.rate(name):
            then, now = percent(earlier.share(name)), percent(last.share(name))
            if last.share(name) >= LEAST_SHARE and last.share(name) > earlier.share(name):
                turns = sum(each.steps for each in during)  # none, if an edit has just killed them
                when = f"in the last {counted(turns, 'turn')}" if turns else "just now"
                text += f". Of those who died {when}, {now} {fate.fate}, against {then} before"
                rows, cause = ((f"Share of deaths: {name}", then, now), *rows), fate.blame
        old, new = (100 * self.year * _birth_rate(each) for each in (before, during))
        if last.lived:
            title = rate_title("born", self._a_year)
            rows = (*rows, (title, f"{old:,.0f}", f"{new:,.0f}"))
        if last.deaths.total() >= LEAST_DEATHS and cause == UNCLEAR and old > RISE * new:
            per = "a year" if self.has_seasons else f"in {self._a_year}"
            text += f". Births fell from {old:,.0f} to {new:,.0f} {per} for each 100 alive"
        return msgspec.structs.replace(
            event, text=text, cause=cause, evidence=(*event.evidence, *rows)
        )


def _between(rows: NDArray[np.void], after: int, last: int) -> NDArray[np.void]:
    return rows[(rows["step"] > after) & (rows["step"] <= last)] if len(rows) else rows


def _mean(parts: list[Part]) -> float:
    return sum(each.total for each in parts) / max(sum(each.steps for each in parts), 1)


def _birth_rate(parts: list[Part]) -> float:
    return sum(each.births for each in parts) / max(sum(each.total for each in parts), 1)


def _years(parts: list[Part]) -> Years:
    deaths = sum((Counter(each.deaths) for each in parts), Counter[str]())
    return Years(sum(each.total for each in parts), deaths)
