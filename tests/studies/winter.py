"""Whether hibernation and winter cannibalism evolve in Biots, as its original reported.

`python -m tests.studies.winter [FIRST_SEED COUNT]`
"""

import sys
from collections import Counter
from math import comb

import numpy as np

from sandbox.engine.simulation import Simulation
from sandbox.worlds.biots.editing.edits import Put
from sandbox.worlds.biots.editing.setups import CLOSED
from sandbox.worlds.biots.model.kinds import BIOTS, SEASONS, SPECIES_COUNT
from sandbox.worlds.biots.model.meals import CARRION_OF, EGGS_OF, KILLS_OF
from sandbox.worlds.biots.model.params import BiotsParams
from sandbox.worlds.biots.world import WORLD

from .ways_of_life import advance

YEARS, WATCHED_YEARS = 50, 5
SEASON, LOOK_EVERY = BiotsParams().season_length, 10  # turns
SAMPLE = 150  # biots in a garden, which is about as many as a default field holds
OTHER_FIELD = 1_000_000  # added to a seed, so that a garden is not the field that they arose on
# What each group evolved in, and for how many years.
GROUPS = {
    "with winters": (BiotsParams(), YEARS),
    "no winters": (BiotsParams(manna=True), YEARS),
    "no new rules": (BiotsParams(**CLOSED), YEARS),
    "founders": (BiotsParams(), 0),
}
MORE_SLEEP = 0.25  # of their time, in winter than in summer, which counts as hibernation
LEAST_KILLS = 0.25  # of their own kind in 1,000 biot-turns, which counts as cannibalism


def watched(run):
    """Run one season, and count sleep, meals and kills in it."""

    def totals():
        tally, own = run.state.tally, np.arange(SPECIES_COUNT)
        eaten = {"killed": KILLS_OF, "dead": CARRION_OF, "eggs": EGGS_OF}
        return Counter(
            {how: int(tally["meals"][own, first + own].sum()) for how, first in eaten.items()},
            food=int(tally["meals"].sum()),
            turns=int(tally["biot_turns"]),
            kills=int(np.trace(run.state.opened_ledger().now.killers)),
        )

    before, seen = totals(), Counter()
    for _ in range(SEASON // LOOK_EVERY):
        advance(run, LOOK_EVERY)
        asleep = run.state.contents.pick(run.state.slots(BIOTS)).lives["asleep"]
        seen.update(looks=len(asleep), asleep=int(asleep.sum()))
    return totals() - before + seen


def in_garden(genomes, seed, season):
    """Watch a sample for one season on a new, closed field. Only the season differs."""
    params = BiotsParams(**CLOSED, founders=0, year_start=SEASONS.index(season) * SEASON)
    garden, _ = Simulation.create(WORLD, params, seed + OTHER_FIELD, "")
    rng = np.random.default_rng(seed)
    sample = tuple(rng.choice(genomes, SAMPLE).tolist())
    places = rng.integers(0, (params.width, params.height), (SAMPLE, 2)).tolist()
    garden.apply(Put("biot", tuple(places), genomes=sample))
    return watched(garden)


def follow(group, seed):
    """Return the counts of each season in a garden, and those of the last years at home.

    A world that has died out gives None.
    """
    params, years = GROUPS[group]
    run, _ = Simulation.create(WORLD, params, seed, "")
    at_home = {season: Counter() for season in SEASONS}
    if years:
        advance(run, (years - WATCHED_YEARS) * len(SEASONS) * SEASON)
        for season in SEASONS * WATCHED_YEARS:
            at_home[season] += watched(run)
        advance(run, 2 * SEASON)  # so that the sample is not only of a winter's survivors
    genomes = [WORLD.genome.text(each) for each in run.population().genomes]
    if not genomes:
        return None
    return {it: in_garden(genomes, seed, it) for it in ("summer", "winter")}, at_home


def sleep(counts):
    return counts["asleep"] / max(counts["looks"], 1)


def kills(counts):
    return 1000 * counts["kills"] / max(counts["turns"], 1)


def own_kind(counts):
    """The energy from their own kind, for each turn of each biot."""
    return (counts["killed"] + counts["dead"] + counts["eggs"]) / max(counts["turns"], 1)


def own_share(counts):
    return own_kind(counts) * counts["turns"] / max(counts["food"], 1)


def hibernate(seasons):
    return sleep(seasons["winter"]) - sleep(seasons["summer"]) >= MORE_SLEEP


def cannibals(seasons):
    return max(kills(seasons["winter"]), kills(seasons["summer"])) >= LEAST_KILLS


def winter_cannibals(seasons):
    return kills(seasons["winter"]) >= max(LEAST_KILLS, 2 * kills(seasons["summer"]))


def summer_cannibals(seasons):
    """The mirror image, which shows how often the season makes such a difference by chance."""
    return kills(seasons["summer"]) >= max(LEAST_KILLS, 2 * kills(seasons["winter"]))


def fisher(ours, control):
    """The chance that so many of `ours` would be true, if they did not differ from the control."""
    both = sum(ours) + sum(control)
    ways = (comb(len(ours), n) * comb(len(control), both - n) for n in range(sum(ours), both + 1))
    return sum(ways) / comb(len(ours) + len(control), both)


def tell(title, worlds, control=None):
    print(f"{title} ({len(worlds)} worlds)")
    for measure in (sleep, kills, own_kind, own_share):
        summer, winter = ([measure(each[it]) for each in worlds] for it in ("summer", "winter"))
        print(f"  {measure.__name__}: {np.mean(summer):.3f} summer, {np.mean(winter):.3f} winter")
    eaten = sum((each["winter"] for each in worlds), Counter())
    print("  own kind eaten in winter:", {how: eaten[how] for how in ("killed", "dead", "eggs")})
    for test in (hibernate, cannibals, winter_cannibals, summer_cannibals):
        found = list(map(test, worlds))
        against = f"; p = {fisher(found, list(map(test, control))):.2g}" if control else ""
        print(f"  {test.__name__}: {sum(found)}{against}")


def main(first=1001, count=30):
    gardens, homes = {}, {}
    for group in GROUPS:
        worlds = (follow(group, seed) for seed in range(first, first + count))
        gardens[group], homes[group] = zip(*filter(None, worlds), strict=True)
    tell("At home: with winters", homes["with winters"], homes["no new rules"])
    tell("At home: no new rules", homes["no new rules"])
    for group, worlds in gardens.items():
        control = gardens["no winters"] if group == "with winters" else None
        tell(f"In the garden: {group}", worlds, control)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
