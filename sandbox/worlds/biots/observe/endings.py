"""Why a species of biot died out, judged from the ledger."""

from collections.abc import Iterator, Sequence
from math import sqrt

import numpy as np

from sandbox.kit.ecosystem import causes
from sandbox.kit.ecosystem.endings import Decline, Suspect, judged
from sandbox.kit.report import Event

from ..model.causes import CAUSES, KILLED, POISONED, STARVED
from ..model.kinds import APPLE, CONE, PLURALS, SPECIES, SPECIES_COUNT, WINTER
from ..model.params import BiotsParams
from ..rules.turn import season_at
from ..space.field import Rows
from ..space.settings import settings_of
from ..state.ledger import COUNT_EVERY, Ledger, Page
from .metrics import EXTINCTION

SHARE, RISE = 0.4, 1.5  # of the deaths, and in their rate, from which a cause is blamed
CHANCE = 3  # standard errors by which a rival must have grown


def explained(
    ledger: Ledger,
    params: BiotsParams,
    tallies: Rows,
    dead: Rows,
    lives: Rows,
    events: Sequence[Event],
) -> tuple[Event, ...]:
    """Enter some turns in the ledger, and give each extinction among their events its cause."""
    first, last = int(tallies["step"][0]), int(tallies["step"][-1])
    pages = {*range(first + -first % COUNT_EVERY, last + 1, COUNT_EVERY)}
    pages |= {each.step for each in events if each.species and each.kind != EXTINCTION}
    told, done = list(events), 0
    for step in sorted({*pages, *(each.step for each in events if each.species), last}):
        ledger.add_turns(tallies[done : step - first + 1], dead, lives)
        done = step - first + 1
        for at, event in enumerate(told):
            if (event.step, event.kind) == (step, EXTINCTION) and event.species:
                told[at] = _judged(ledger, params, event)
        if step in pages:
            ledger.turn_page()
    return tuple(told)


def _judged(ledger: Ledger, params: BiotsParams, event: Event) -> Event:
    species, now = SPECIES.index(event.species), ledger.now
    absent = [at for at, page in enumerate(ledger.pages) if not page.counts[species]]
    pages = ledger.pages[max(absent, default=-1) + 1 :]
    if not pages:
        return event
    decline = Decline([page.headcount(species) for page in pages], now.headcount(species))
    then = pages[decline.index]
    killers = np.subtract(now.killers[species], then.killers[species])
    rival = int(np.subtract(now.counts, then.counts)[:SPECIES_COUNT].argmax())
    poisoned = decline.strength_of(CAUSES[POISONED], SHARE, RISE)
    suspects = [
        decline.removal()._replace(verdict="were removed by hand"),
        _hunters(decline, species, killers),
        *_hunger(decline, params, then, now, rival),
        Suspect(causes.POISON, poisoned, "were poisoned by fungi", "fungi"),
    ]
    rows = list(decline.evidence(4 * params.season_length, "turn", CAUSES[POISONED]))
    if killers.any():
        name = PLURALS[SPECIES[killers.argmax()]]
        rows.append((f"Killed by {name}", "", f"{killers.max():,}"))
    if now.counts[rival] > then.counts[rival]:
        name = PLURALS[SPECIES[rival]].capitalize()
        rows.append((name, f"{then.counts[rival]:,}", f"{now.counts[rival]:,}"))
    old, new = (sum(page.counts[APPLE : CONE + 1]) for page in (then, now))
    rows.append(("Fruit on the ground", f"{old:,}", f"{new:,}"))
    return judged(event, decline, suspects, tuple(rows), "they")


def _hunters(decline: Decline, species: int, killers: Rows) -> Suspect:
    strength, killer = decline.strength_of(CAUSES[KILLED], SHARE, RISE), int(killers.argmax())
    if 2 * killers[killer] <= decline.last.deaths[CAUSES[KILLED]]:
        return Suspect(causes.HUNTERS, strength, "were hunted out", "hunters")
    if killer == species:
        return Suspect(causes.HUNTERS, strength, "killed each other", "killing among themselves")
    name = f"the {PLURALS[SPECIES[killer]]}"
    return Suspect(causes.HUNTERS, strength, f"were hunted out by {name}", f"hunting by {name}")


def _hunger(
    decline: Decline, params: BiotsParams, then: Page, now: Page, rival: int
) -> Iterator[Suspect]:
    """A rival is blamed if it has grown by half, and by as many as they have lost."""
    strength = decline.strength_of(CAUSES[STARVED], SHARE, RISE)
    before, lost = then.counts[rival], decline.start.members
    if now.counts[rival] - before >= max(lost, before / 2, CHANCE * sqrt(before + lost)):
        name = f"the {PLURALS[SPECIES[rival]]}"
        words = f"starved as {name} multiplied"
        yield Suspect(causes.COMPETITION, strength, words, f"competition from {name}")
    else:
        is_winter = season_at(settings_of(params), now.step - 1) == WINTER
        words = "starved, and the last died in winter" if is_winter else "starved"
        yield Suspect(causes.HUNGER, strength, words, "hunger")
