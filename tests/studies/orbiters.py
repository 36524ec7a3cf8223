"""How far evolved Orbiters outfly random ones, and how often artillery hits a hidden target."""

import math

import numpy as np

from sandbox.storage.sources import open_source
from sandbox.worlds.orbiters.edits import PlaceTarget
from sandbox.worlds.orbiters.flight import TARGET, fly, launches
from sandbox.worlds.orbiters.scoring import course_of
from tests.benchmarks.orbiters import COURSE, random_launches

SEEDS = range(1, 21)
GENERATIONS = 50
MARK = 18
TIMES_THE_MEDIAN = 20
RANDOM_LAUNCHES = 1_000_000
SWEPT_ANGLES = 100_000
BEHIND = 60  # pixels from the hiding body's surface to the target
SETTINGS = {"selection on": {}, "selection off": {"selection": False}}


def evolved(timeline):
    for _ in timeline.play(GENERATIONS):
        pass
    return timeline.simulation.values()


def hide_target(timeline):
    """Put the target straight behind a body, as seen from the gun: the furthest that has room."""
    system = timeline.simulation.state.system
    gun = np.array(system.gun)
    for body in sorted(system.bodies, key=lambda body: -body.height(*gun)):
        distance = math.dist(gun, (body.x, body.y))
        place = gun + ((body.x, body.y) - gun) * (1 + (body.radius + BEHIND) / distance)
        if system.body_at(*place) is None:
            timeline.edit(PlaceTarget(tuple(place.tolist())))
            return timeline
    raise AssertionError("no body has room behind it")


def in_reach(timeline):
    """Whether any of a great many evenly spaced shots hits. With a fixed speed, none may."""
    system, params = timeline.simulation.state.system, timeline.simulation.params
    shots = launches(*system.gun, np.linspace(0, math.tau, SWEPT_ANGLES, endpoint=False))
    return TARGET in fly(shots, course_of(system, params))["fate"]


def endurance(seeds):
    flights = fly(random_launches(RANDOM_LAUNCHES, np.random.default_rng(1)), COURSE)
    median = np.median(flights["steps"])
    print(f"{RANDOM_LAUNCHES:,} random launches fly a median of {median:.0f} steps.")
    print(f"Runs whose best flies {TIMES_THE_MEDIAN} times that (target: {MARK} with selection):")
    for name, changes in SETTINGS.items():
        runs = [evolved(open_source("orbiters", seed, changes)) for seed in seeds]
        times = np.array([run["best"] for run in runs]) / median
        spread = np.median([run["spread"] for run in runs])
        print(
            f"  {name}: {sum(times >= TIMES_THE_MEDIAN)}; least {times.min():.1f} times,"
            f" median {np.median(times):.1f} times; median spread {spread:.0e}"
        )


def artillery(seeds):
    print(f"Runs that hit a target hidden behind a body (target: {MARK} with selection):")
    for system in ("classic", "giant", "random"):
        for name, changes in SETTINGS.items():
            params = {"goal": "artillery", "system": system, **changes}
            timelines = [hide_target(open_source("orbiters", seed, params)) for seed in seeds]
            at_once = sum(timeline.simulation.values()["solved"] for timeline in timelines)
            missed = [timeline for timeline in timelines if not evolved(timeline)["solved"]]
            hits = len(seeds) - len(missed)
            print(f"  {system}, {name}: {hits}, of which {at_once} before any breeding")
            if missed and not changes:
                reached = sum(map(in_reach, missed))
                print(f"    a sweep of {SWEPT_ANGLES:,} angles hits {reached} of those missed")


def main(seeds=SEEDS):
    print(f"{len(seeds)} seeds, {GENERATIONS} generations each.")
    endurance(seeds)
    artillery(seeds)


if __name__ == "__main__":
    main()
