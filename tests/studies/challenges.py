"""How often each challenge is won by a known answer, by a first guess and by doing nothing.

`python -m tests.studies.challenges [FIRST_SEED COUNT]`
"""

import sys

from sandbox.analysis.genomes.appraising import suit
from sandbox.analysis.genomes.draft import Draft
from sandbox.kit.ecosystem.design import Remedy
from sandbox.kit.edits import Release
from sandbox.storage.library import Library
from sandbox.storage.sources import open_source
from sandbox.worlds.islands.editing import gradual
from sandbox.worlds.islands.editing.edits import Castaways, Volcano


def design(start, **genes):
    """Release a ready-made creature with some genes changed, as the Designer would."""

    def release(run):
        ready = next(each for each in Library(run.world).ready_made() if each.name == start)
        text, at = suit(run, ready.genome, (640, 380))
        text = Draft(run.world.genome, text).with_remedy(Remedy("", genes)).text
        return Release(text, 10, at, species="Mine")

    return release


def power(change):
    return lambda run: change(run.params, run.state.geography_at(run.params)).ramp


def made(edit):
    return lambda run: edit


def ferry(to, at=(300, 290)):
    return made(Castaways(at, to))


VOLCANO, TO_THE_VOLCANO = made(Volcano((1150, 480))), ferry((1150, 560), at=(470, 480))
FAR_ISLAND = (1620, 560)
# For each challenge, the turns and acts of an answer and of a first guess.
PLAYS = {
    "among-hunters": {
        "answer": [(0, design("Grazer", size=100, speed=60, sight=30))],
        "guess": [(0, design("Grazer"))],
    },
    "prudent-hunter": {
        "answer": [(0, design("Hunter", speed=80, sight=60))],
        "guess": [(0, design("Hunter"))],
    },
    "every-island": {
        "answer": [
            (0, power(gradual.land_bridge)),
            (3000, ferry(FAR_ISLAND)),
            (7000, power(gradual.flood)),
        ],
        "guess": [(0, ferry(FAR_ISLAND)), (1000, ferry((880, 370))), (2000, ferry((330, 880)))],
    },
    "rising-sea": {
        "answer": [(0, VOLCANO), (3000, TO_THE_VOLCANO)],
        "guess": [(0, VOLCANO), (500, TO_THE_VOLCANO)],
    },
}


def outcome(name, play, seed=None):
    """Make the acts of a play, or none, and run until the challenge is won or lost."""
    timeline = open_source(f"islands/{name}", seed)
    for turn, act in PLAYS[name].get(play, ()):
        list(timeline.play(turn - timeline.step))
        timeline.edit(act(timeline.simulation))
    while not timeline.simulation.attempt.outcome:
        timeline.stride(500)
    return timeline.simulation.attempt.outcome


def main(first=1001, count=10):
    for name in PLAYS:
        for play in ("answer", "guess", "nothing"):
            wins = sum(outcome(name, play, seed) == "won" for seed in range(first, first + count))
            print(f"{name}, {play}: won {wins} of {count}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
