"""Whether the plain world lasts with no help from outside, and whether its creatures adapt."""

import numpy as np

import sandbox
from sandbox.engine.simulation import Simulation
from sandbox.records.tracking import TrackedGroup
from sandbox.storage.sources import open_source
from sandbox.worlds.biots.editing.edits import Put
from sandbox.worlds.biots.model.params import BiotsParams
from sandbox.worlds.biots.world import WORLD

TURNS = 50_000
LASTING_SEEDS, LASTING_MARK = range(1, 31), 18
CONTEST_SEEDS, CONTEST_TURNS, CONTEST_MARK = range(1, 11), 5_000, 2 / 3
CONTROL_SEEDS = range(1, 101)  # one line usually takes the field, so ten would say little
OTHER_FIELD = 1_000_000  # added to a seed, so that a contest is not held where one side arose


def lasts(seed):
    run = sandbox.start("biots", seed=seed, drift=False, frog_eggs=False)
    run.advance(TURNS)
    return run.metrics["biots"] > 0


def genomes_after(turns, seed):
    timeline = open_source("biots", seed, {})
    for _ in timeline.play(turns):
        pass
    population = WORLD.population(timeline.simulation.state, timeline.simulation.params)
    return [WORLD.genome.text(genome) for genome in population.genomes]


def share_of_descendants(genomes, seed):
    """A sample of the genomes joins as many founders on a closed field. If all die, it has lost."""
    params = BiotsParams(mutation=False, drift=False, frog_eggs=False)
    field, founders = Simulation.create(WORLD, params, seed + OTHER_FIELD, "")
    count, rng = len(founders.births), np.random.default_rng(seed)
    sample = rng.choice(genomes, count, replace=len(genomes) < count).tolist()
    places = rng.integers(0, (params.width, params.height), (count, 2)).tolist()
    joined = field.apply(Put("biot", tuple(places), genomes=tuple(sample)))
    field.tracks["descendants"] = TrackedGroup(set(joined.births["id"].tolist()))
    while field.step < CONTEST_TURNS:
        field.advance(CONTEST_TURNS - field.step)
    values = field.values()
    return values["descendants"] / max(values["biots"], 1)


def main():
    alive = sum(lasts(seed) for seed in LASTING_SEEDS)
    print(
        f"Alive at turn {TURNS:,} with drift and frog eggs off: "
        f"{alive} of {len(LASTING_SEEDS)} (target: {LASTING_MARK})"
    )
    print(f"Share of the living {CONTEST_TURNS:,} turns after meeting as many founders:")
    _contest(
        f"evolved for {TURNS:,} turns (target: median {CONTEST_MARK:.0%})", TURNS, CONTEST_SEEDS
    )
    _contest("other founders", 0, CONTROL_SEEDS)


def _contest(name, turns, seeds):
    shares = [share_of_descendants(genomes_after(turns, seed), seed) for seed in seeds]
    wins = sum(share >= CONTEST_MARK for share in shares)
    print(
        f"  {name}: median {np.median(shares):.0%}, mean {np.mean(shares):.0%}; "
        f"two thirds or more on {wins} of {len(seeds)} seeds"
    )


if __name__ == "__main__":
    main()
