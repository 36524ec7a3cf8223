"""How often the test pen's verdict agrees with what then happens in the world.

`python -m tests.studies.pen [FIRST_SEED COUNT]`
"""

import sys
from collections import Counter

from sandbox.analysis.contests.pen import TRIES, YEARS, Pen
from sandbox.analysis.genomes.appraising import suit
from sandbox.engine.timeline import Timeline
from sandbox.kit.edits import Release
from sandbox.storage.library import Library
from sandbox.storage.sources import open_source

from .mature import mature_world
from .ways_of_life import advance

COPIES = 10
# The user lets the world run on before the release, so that none of the pen's tries is a replay.
DELAY = 137


def mature(world, seed):
    if world == "islands":
        return Timeline.begin(mature_world(seed))
    timeline = open_source(world, seed)
    list(timeline.play(10_250))
    return timeline


def releases(timeline):
    """Each of the Designer's starting points, suited to the middle of the map."""
    for ready in Library(timeline.world).ready_made():
        if ready.name in timeline.world.starting_points:
            text, at = suit(timeline.simulation, ready.genome, None)
            yield ready.name, Release(text, COPIES, at, "design")


def lasts_in_the_world(timeline, release):
    world = timeline.simulation.copy()
    advance(world, DELAY)
    world.apply(release)
    end = world.step + YEARS * world.world.year(world.params)
    while world.step < end and world.tracks["design"].ended is None:
        world.advance(end - world.step)
    return bool(world.tracks["design"].members)


def main(first=1001, count=4):
    for world in ("islands", "biots"):
        cases = Counter()
        for seed in range(first, first + count):
            timeline = mature(world, seed)
            for name, release in releases(timeline):
                lasting = sum(each.alive > 0 for each in Pen.of(timeline, release).tries())
                lasted = lasts_in_the_world(timeline, release)
                print(f"{world} {seed} {name}: {lasting} tries lasted; world {lasted}", flush=True)
                cases[lasting, lasted] += 1
        agree = sum(n for (tries, lasted), n in cases.items() if (2 * tries > TRIES) == lasted)
        print(f"{world}: most tries agree with the world in {agree} of {cases.total()}")
        print("  by lasting tries and outcome:", sorted(cases.items()))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
