"""Why a species died out: its home, its neighbours and its deaths, then and now.

Nothing here knows of the user's acts. A change is blamed only if it shows in the species' own home.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf, sqrt

from sandbox.kit.ecosystem import causes
from sandbox.kit.ecosystem.causes import KILLING, STARVATION
from sandbox.kit.ecosystem.endings import (
    NOTABLE,
    SEA_ROSE,
    THRIVING,
    WEAK,
    Decline,
    Headcount,
    Suspect,
    judged,
)
from sandbox.kit.report import Event, Evidence
from sandbox.util.text import counted, percent

from ..model.causes import CAUSES, DROWNED, FELL, LAVA, METEOR, POISONED, STRANDED
from ..model.habitats import AT_SEA, ON_SHORE
from ..model.params import IslandsParams
from ..model.upheavals import DIMMING
from ..rules.body import best_fur
from ..state.notes import Home, Visit
from ..state.state import IslandsState
from .visits import Neighbourhoods, headcount

# Each of these gives a suspect the strength 1.
TOLL = 0.5  # of its members, killed outright
LOST_GROUND = 0.3  # of its home
DEGREES, DEARER = 3.0, 0.1  # the change in °C, and the rise in upkeep from the wrong fur
DRIER, SLOWER = 0.25, 0.25  # the falls in moisture and in the growth of plants
DUST = 0.25
DEEPER = {ON_SHORE: 100, AT_SEA: 200}  # in metres; a wader needs the shallows more
KILLED_SHARE, KILLS_RISE = 0.4, 1.5
STARVED_SHARE, STARVATION_RISE = 0.5, 2.0
FEWER_PREY = 0.5
REPLACED, CHANCE = 0.3, 2.0  # a rival's gain as a share of its numbers, and in standard errors
SWARM = 1.0  # the rivals released in its home, for each that was feeding there
STRONGEST_RIVAL = 1.2  # since a neighbour also gains ground that something else has emptied
GRADUAL = 3_500  # turns
DWINDLED = 0.25  # of its members; a change that found fewer than this did not begin its decline


@dataclass
class Case:
    """All that is known of a species at its end."""

    params: IslandsParams
    visits: Sequence[Visit]
    now: Sequence[Home]  # for each visit, its cells as they are now
    end: Headcount
    final_blow: str  # the cause of death, if a change to the land or a blast killed the last ones
    hunters: Counter[int]  # the energy that each species has had from it lately
    names: dict[int, str]  # of its hunters and neighbours
    last_death: str = ""  # its cause

    @classmethod
    def of(
        cls, state: IslandsState, params: IslandsParams, number: int, death: str, is_edit: bool
    ) -> "Case":
        visits, around = state.notes.visits[number], Neighbourhoods(state, params)
        now = [around.home(number, it.cells, it.deepest, it.habitat, it.eats_meat) for it in visits]
        hunters = Counter[int]()
        for meals in state.recent.meals.values():
            hunters.update({eater: it for (eater, prey), it in meals.items() if prey == number})
        named = {*hunters, *(other for home in now for other, _ in home.neighbours)}
        named |= {other for each in visits for other, _ in each.newcomers}
        names = {each: state.species.outlines[each].name for each in named}
        names[number] = "its own kind"
        blow = death if is_edit or death in (CAUSES[METEOR], CAUSES[LAVA]) else ""
        return cls(params, visits, now, headcount(state, number, 0), blow, hunters, names, death)

    @cached_property
    def decline(self) -> Decline:
        """Its last years. If only the last of them show hunters, it is judged by those."""
        whole, late = Decline(self.visits, self.end), Decline(self.visits, self.end, DWINDLED)
        is_telling = late.start.members >= NOTABLE and _hunted(whole) < 1 <= _hunted(late)
        return late if is_telling else whole

    @cached_property
    def _before(self) -> int:
        """The visit that its home is compared with. It is early enough to show a gradual change."""
        early = [it for it in self.visits if it.step <= self.end.step - GRADUAL]
        return min(self.decline.index, max(len(early) - 1, 0))

    @property
    def thriving(self) -> Visit:
        return self.visits[self._before]

    @property
    def homes(self) -> tuple[Home, Home]:
        """The home in which it thrived, then and now."""
        return self.thriving.home, self.now[self._before]

    def judge(self, event: Event) -> Event:
        suspects = [
            *self._blows(),
            *self._changes(),
            *self._swarms(),
            self._hunters(),
            self._rivals(),
            *self._hunger(),
        ]
        # A crater or a cone also changes the ground and its climate, which are then no suspects.
        upheavals = (causes.METEOR, causes.VOLCANO)
        blasts = [it for it in self._blows() if it.cause in upheavals and it.strength >= 1]
        return judged(event, self.decline, blasts or suspects, self._evidence())

    # Changes in the world

    def _blows(self) -> Iterator[Suspect]:
        """Find what killed its members outright. One that killed the last of them is enough."""
        then, now = self.homes

        def blow(cause: str, noun: str, words: str, loss: str, *deaths: str) -> Suspect:
            strength = max(self.decline.toll(*deaths) / TOLL, 2.0 * (self.final_blow in deaths))
            if self.last_death not in deaths:
                dead = counted(sum(self.decline.last.deaths[each] for each in deaths), "member")
                words = f"lost {dead} to {loss or noun}, and never recovered"
            return Suspect(cause, strength, words, noun, True)

        by_hand = (each.name for each in causes.BY_HAND)
        yield blow(causes.REMOVED, "removal by hand", "was removed by hand", "", *by_hand)
        blast = "a meteor's blast"
        yield blow(causes.METEOR, "a meteor", f"was wiped out by {blast}", blast, CAUSES[METEOR])
        yield blow(causes.VOLCANO, "a volcano", "was buried by lava", "lava", CAUSES[LAVA])
        yield blow(causes.POISON, "the poison", "was poisoned", "", CAUSES[POISONED])
        # A young that is born at sea without fins drowns too, so the ground must have changed.
        if now.ground < then.ground or now.sea_level != then.sea_level or self.final_blow:
            when = SEA_ROSE if now.sea_level > then.sea_level else "when its land sank"
            drowned, loss = f"drowned {when}", f"drowning {when}"
            yield blow(causes.DROWNED, "a flood", drowned, loss, CAUSES[DROWNED])
            words = "was stranded by rising ground"
            yield blow(causes.STRANDED, "rising ground", words, "", CAUSES[STRANDED], CAUSES[FELL])

    def _changes(self) -> Iterator[Suspect]:
        """Find what made its home worse."""
        then, now = self.homes
        lost = f"lost {percent(_fall(then.ground, now.ground))} of its range"
        ground = self._change(lambda _, old, new: _fall(old.ground, new.ground) / LOST_GROUND)
        deaths = self.decline.last.deaths
        if self.thriving.habitat == AT_SEA or deaths[CAUSES[FELL]] > deaths[CAUSES[DROWNED]]:
            yield Suspect(
                causes.STRANDED, ground, f"{lost} to rising ground", "rising ground", True
            )
        else:
            yield Suspect(causes.DROWNED, ground, f"{lost} to the sea", "a flood", True)
        words = "lost its shallows as the water deepened"
        yield Suspect(causes.DROWNED, self._change(self._deeper), words, "a flood", True)
        degrees = f"{abs(now.warmth - then.warmth):.0f}\N{NO-BREAK SPACE}°C"
        words = f"could not bear the cold when its home cooled by {degrees}"
        yield Suspect(causes.COLD, self._change(self._cold), words, "the cold", True)
        words = f"could not bear the heat when its home warmed by {degrees}"
        yield Suspect(causes.HEAT, self._change(self._heat), words, "the heat", True)
        dried = self._change(lambda _, old, new: _fall(old.moisture, new.moisture) / DRIER)
        noun = "a drought" if now.rain < then.rain else "a drier home"
        yield Suspect(causes.HUNGER, dried, f"went hungry in {noun}", noun, True)
        slowed = self._change(lambda _, old, new: _fall(old.growth, new.growth) / SLOWER)
        words = "went hungry when plants grew more slowly"
        yield Suspect(causes.HUNGER, slowed, words, "slower plant growth", True)
        words = "did not last through the winter that followed a meteor"
        yield Suspect(causes.METEOR, self._change(self._dust), words, "a meteor's winter", True)

    def _change(self, harm: Callable[[Visit, Home, Home], float]) -> float:
        """Rate a change since it last thrived. One that came when few were left cannot decide."""
        first = self._before
        visits, homes = self.visits[first:], self.now[first:]
        harms = [harm(visit, visit.home, now) for visit, now in zip(visits, homes, strict=True)]
        if harms[0] <= 0:
            return 0.0
        untouched = [it for it, each in zip(visits, harms, strict=True) if each >= 0.9 * harms[0]]
        came_late = untouched[-1].members < DWINDLED * self.decline.start.members
        return min(harms[0], 0.9) if came_late else harms[0]

    def _deeper(self, visit: Visit, then: Home, now: Home) -> float:
        return (now.depth - then.depth) / DEEPER.get(visit.habitat, inf)

    def _dust(self, visit: Visit, then: Home, now: Home) -> float:
        """Dust settles again, so this takes it at its thickest."""
        later = (each.home.dust for each in self.visits if each.step >= visit.step)
        return (max(now.dust, *later) - then.dust) / DUST

    def _cold(self, visit: Visit, then: Home, now: Home) -> float:
        """The cold harms through the wrong fur, or through the slower growth of plants."""
        coldest, best = self.params.coldest_growth, self.params.best_growth
        slower = _fall(*(max(min(each.warmth, best) - coldest, 0) for each in (then, now)))
        harm = max(self._dearer(visit, then, now) / DEARER, slower / SLOWER)
        return min((then.warmth - now.warmth) / DEGREES, harm)

    def _heat(self, visit: Visit, then: Home, now: Home) -> float:
        return min((now.warmth - then.warmth) / DEGREES, self._dearer(visit, then, now) / DEARER)

    def _dearer(self, visit: Visit, then: Home, now: Home) -> float:
        """The share by which its fur now raises its upkeep more than it did."""
        misfits = ((visit.fur - best_fur(self.params, each.warmth)) / 100 for each in (then, now))
        old, new = (1 + self.params.fur_upkeep * each * each for each in misfits)
        return new / old - 1

    # Other species

    @cached_property
    def _swarmed(self) -> Visit | None:
        """The visit after which most rivals were released in its home, if it then fell for good."""
        later = [each.members for each in (*self.visits[1:], self.end)]
        falls = (
            each
            for at, each in enumerate(self.visits)
            if max(later[at:]) < THRIVING * each.members
            and each.members >= DWINDLED * self.decline.start.members
            and _newcomers(each) >= NOTABLE
        )
        return max(falls, key=_newcomers, default=None)

    def _swarms(self) -> Iterator[Suspect]:
        """A swarm eats its food and feeds its hunters, so it comes before both."""
        if visit := self._swarmed:
            (number, most), total = visit.newcomers[0], _newcomers(visit)
            who = f"{most:,} of {self.names[number]}"
            who += f" and {counted(total - most, 'other rival')}" * (total > most)
            words = f"was crowded out after {who} were released in its range"
            strength = total / (SWARM * max(_mouths(visit.home), 1))
            yield Suspect(causes.COMPETITION, strength, words, "the released rivals", True)

    def _hunters(self) -> Suspect:
        strength = _hunted(self.decline)
        number = min(self.hunters, key=lambda each: (-self.hunters[each], each), default=None)
        if number is None or 2 * self.hunters[number] <= self.hunters.total():
            return Suspect(causes.HUNTERS, strength, "was hunted out", "hunters")
        name = self.names[number]
        return Suspect(causes.HUNTERS, strength, f"was hunted out by {name}", f"hunting by {name}")

    @cached_property
    def _rival(self) -> tuple[str, int, int]:
        """Name the rival that has gained most in its home, with its numbers there then and now."""
        then, now = (dict(each.neighbours) for each in self.homes)
        number = max(now, key=lambda each: now[each] - then.get(each, 0), default=None)
        return (
            ("", 0, 0) if number is None else (self.names[number], then.get(number, 0), now[number])
        )

    def _rivals(self) -> Suspect:
        name, then, now = self._rival
        own = max(self.homes[0].own, 1)
        strength = min(
            (now - then) / (REPLACED * own), (now - then) / (CHANCE * sqrt(then + now + 1))
        )
        if _hunted(self.decline) >= 1:  # deaths are better evidence than a neighbour's gains
            strength /= 2
        strength = min(strength, STRONGEST_RIVAL)
        words = f"lost its {'food' if self.thriving.eats_meat else 'pasture'} to {name}"
        return Suspect(causes.COMPETITION, strength, words, f"competition from {name}")

    def _hunger(self) -> Iterator[Suspect]:
        then, now = self.homes
        starving = self.decline.last.share(STARVATION.name) / STARVED_SHARE
        if self.thriving.eats_meat:
            strength = min(_fall(then.prey, now.prey) / FEWER_PREY, starving)
            yield Suspect(causes.HUNGER, strength, "starved as its prey dwindled", "a lack of prey")
        if self._rivals().strength < 1:  # or else the rival is why it starved
            strength = self.decline.strength_of(STARVATION.name, STARVED_SHARE, STARVATION_RISE)
            yield Suspect(causes.HUNGER, min(strength, 1), "starved", "hunger")

    def _evidence(self) -> Evidence:
        (then, now), params, visit = self.homes, self.params, self.thriving
        outright = (CAUSES[each] for each in (DROWNED, STRANDED, FELL, METEOR, LAVA, POISONED))
        year, seasons = params.year_length, params.seasons
        rows = list(self.decline.evidence(year, "turn", *outright, has_seasons=seasons))
        if visit is not self.decline.start:
            rows.append(("Its range, on turn", f"{visit.step:,}", f"{self.end.step:,}"))
        measures: dict[str, Callable[[Home], str]] = {
            "Sea level, in m": lambda home: f"{home.sea_level:,.0f}",
            "Share of its range that it can enter": lambda home: percent(home.ground),
            "Depth of water there, in m": lambda home: f"{home.depth:.0f}",
            "Warmth of its range, in °C": lambda home: f"{home.warmth:.0f}",
            f"Best fur there (it had {visit.fur:.0f})": lambda it: (
                f"{min(max(best_fur(params, it.warmth), 0), 100):.0f}"
            ),
            "Moisture of its range": lambda home: f"{home.moisture:.0f}",
            "Growth of plants": lambda home: f"{home.growth:g}",
        }
        rows += [
            (title, it(then), it(now)) for title, it in measures.items() if it(then) != it(now)
        ]
        if dust := self._dust(visit, then, now) * DUST:
            growth = (percent(1 / (1 + DIMMING * each)) for each in (then.dust, then.dust + dust))
            rows.append(("Growth of plants under the thickest dust", next(growth), next(growth)))
        name, before, after = self._rival
        if self._rivals().strength >= WEAK:
            rows.append((f"Members of {name} in its range", f"{before:,}", f"{after:,}"))
        if swarmed := self._swarmed:
            counted_on = f"It and its rivals in its range, on turn {swarmed.step:,}"
            rows.append((counted_on, "", f"{_mouths(swarmed.home):,}"))
            rows.append(("Rivals released there after that count", "", f"{_newcomers(swarmed):,}"))
        if visit.eats_meat:
            rows.append(("Plant eaters in its range", f"{then.prey:,}", f"{now.prey:,}"))
        return tuple(rows)


def _hunted(decline: Decline) -> float:
    return decline.strength_of(KILLING.name, KILLED_SHARE, KILLS_RISE)


def _newcomers(visit: Visit) -> int:
    return sum(count for _, count in visit.newcomers)


def _mouths(home: Home) -> int:
    """Count those in a home that share its food."""
    return home.own + sum(count for _, count in home.neighbours)


def _fall(then: float, now: float) -> float:
    """The share that has been lost."""
    return max(1 - now / then, 0) if then > 0 else 0.0
