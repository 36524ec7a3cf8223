"""The three experiments of the original Biots: `python -m tests.studies.experiments NAME`."""

import argparse
from collections import Counter
from functools import cache

import numpy as np

import sandbox
from sandbox.engine.simulation import Simulation
from sandbox.storage.sources import open_source
from sandbox.worlds.biots.editing.edits import Clear, EraseBox, Put, Strew
from sandbox.worlds.biots.model.params import BiotsParams
from sandbox.worlds.biots.world import WORLD

TURNS, WINDOW = 20_000, 2_000
FED, HUNGRY = 5_000, 1_000
WAYS = {
    "jump": "jumps",
    "turn left": "left",
    "curve left": "left",
    "turn right": "right",
    "curve right": "right",
    "relax": "sleeps",
}
COLUMNS = (*dict.fromkeys(WAYS.values()), "other")
TRAP, OUTSIDE, ESCAPE_TURNS = (620, 500), 250, 200  # its heart, and a radius that holds it, in px
INSIDE_THE_WALLS = (((30, 30), (780, 870)), ((820, 30), (1570, 870)))
RESAMPLES = 10_000


# Rocks


def blocked_shares(seed, mutation):
    """In the first and in the last 2,000 turns. A world that has died has no share."""
    run = sandbox.start("biots/rocks", seed, record_every=WINDOW, mutation=mutation)
    run.advance(TURNS)
    blocked, turns = (np.diff(run.history[name]) for name in ("blocked_turns", "biot_turns"))
    return blocked[0] / turns[0], blocked[-1] / turns[-1] if run.metrics["biots"] else np.nan


def rocks(seeds):
    print("Is the share of blocked turns in turns 18,000 to 20,000 under a quarter of the first?")
    for mutation, target in ((True, "at least 24 of 30"), (False, "at most 3 of 30, most alive")):
        first, last = np.array([blocked_shares(seed, mutation) for seed in seeds]).T
        print(
            f"  mutation {'on' if mutation else 'off'}: on {(last < first / 4).sum()} of "
            f"{len(seeds)}, with {np.isfinite(last).sum()} alive (target: {target}); "
            f"median share {np.median(first):.1%}, then {np.nanmedian(last):.1%}"
        )


# Trials of a genome, apart from the world that it evolved in


@cache
def way_of(genome, energy):
    """What it does in mid-life, alone and with no food near, when it has walked up to a wall."""
    params = BiotsParams(width=320, height=320, starting_trees=0, founders=0, manna=True)
    field, _ = Simulation.create(WORLD, params, 1, "")
    field.apply(Put("rock", tuple((x, 138) for x in range(100, 221, 20)), permanent=True))
    put = Put("biot", ((160, 160),), ages=(300,), energies=(energy,), genomes=(genome,))
    [id] = field.apply(put).births["id"].tolist()
    field.state.contents.things["heading"] = 0
    memes = WORLD.inspect(field.state, params, id).detail.rules
    return WAYS.get(next((it.action for it in memes if it.outcome == "fires"), "relax"), "other")


def escaped(genomes, seed):
    """The share that get out, when all are put in the heart of the trap with nothing to eat."""
    field = open_source("biots/trap", seed, {"mutation": False, "manna_rate": 0}).simulation
    field.apply(Clear("biot"))
    put = Put("biot", (TRAP,) * len(genomes), genomes=tuple(genomes))
    captives, free = field.apply(put).births["id"], set()
    while field.step < ESCAPE_TURNS:
        field.advance(5)
        things = WORLD.view(field.state, field.params).things
        free.update(things.id[np.hypot(things.x - TRAP[0], things.y - TRAP[1]) > OUTSIDE].tolist())
    return np.isin(captives, list(free)).mean()


def living_at(turn, field):
    """Play on to that turn, and give the genome of each biot, and how far east it stands."""
    field.tracks.clear()  # they only feed the plots
    while field.step < turn:
        field.advance(turn - field.step)
    biots = WORLD.dump(field.state).biots
    return np.array([it.genome for it in biots], object), np.array([it.x for it in biots])


def shares_of_ways(genomes):
    ways = Counter(way_of(genome, FED) for genome in genomes)
    return {way: ways[way] / len(genomes) for way in COLUMNS} if len(genomes) else {}


def compare(title, names, treated, control):
    """A line for each measure: its mean over the living worlds of each side, and the difference."""
    sides = [[world for world in side if world] for side in (treated, control)]
    print(f"{title}. Alive: {len(sides[0])} and {len(sides[1])} of {len(treated)}")
    print(f"  {'':40}{names[0]:>10}{names[1]:>10}   difference, with its 95% interval")
    rng = np.random.default_rng(0)
    for measure in dict.fromkeys(name for side in sides for world in side for name in world):
        ours, theirs = ([100 * it[measure] for it in side if measure in it] for side in sides)
        means = [rng.choice(side, (RESAMPLES, len(side))).mean(axis=1) for side in (ours, theirs)]
        low, high = np.percentile(means[0] - means[1], [2.5, 97.5])
        print(
            f"  {measure:40}{np.mean(ours):9.0f}%{np.mean(theirs):9.0f}%   "
            f"{np.mean(ours) - np.mean(theirs):+.0f} ({low:+.0f} to {high:+.0f})"
        )


# The trap


def trapped(turn, field, seed):
    genomes, _ = living_at(turn, field)
    return shares_of_ways(genomes) | {"escapes": escaped(genomes, seed)} if len(genomes) else {}


def edited(field, *edits):
    copy = field.copy()
    for edit in edits:
        copy.apply(edit)
    return copy


def trap(seeds):
    bare, strewn, built, broken, kept = [], [], [], [], []
    for seed in seeds:
        field = open_source("biots/trap", seed).simulation
        bare.append(trapped(TURNS, edited(field, Clear("rock")), seed))
        strewn.append(trapped(TURNS, edited(field, Strew("rock")), seed))
        built.append(trapped(TURNS, field, seed))
        broken.append(trapped(2 * TURNS, edited(field, Strew("rock")), seed))
        kept.append(trapped(2 * TURNS, field, seed))
    compare(f"At turn {TURNS:,}, against a field with no rocks", ("trap", "no rocks"), built, bare)
    title = f"At turn {TURNS:,}, against the same rocks scattered from the start"
    compare(title, ("trap", "scattered"), built, strewn)
    title = f"At turn {2 * TURNS:,}, with the trap scattered at turn {TURNS:,} or left standing"
    compare(title, ("scattered", "standing"), broken, kept)


# Mirrored traps


def halved(field):
    genomes, eastings = living_at(2 * TURNS, field)
    if not len(genomes):
        return {}
    west = eastings < field.params.width / 2
    halves = {"west": genomes[west], "east": genomes[~west]}
    switchers = [
        way_of(genome, FED) == "jumps" and way_of(genome, HUNGRY) in ("left", "right")
        for genome in genomes
    ]
    return {
        **{
            f"{half}: {way}": share
            for half, theirs in halves.items()
            for way, share in shares_of_ways(theirs).items()
        },
        "jumps when fed and turns when hungry": np.mean(switchers),
        "worlds where most do that": np.mean(switchers) > 0.5,
    }


def mirrored_traps(seeds):
    built, never_built = [], []
    for seed in seeds:
        field = open_source("biots/mirrored-traps", seed).simulation
        control = edited(field, *(EraseBox(*corners, "rock") for corners in INSIDE_THE_WALLS))
        built.append(halved(field))
        never_built.append(halved(control))
    title = f"At turn {2 * TURNS:,}, against the same walls with no traps"
    compare(title, ("traps", "no traps"), built, never_built)


EXPERIMENTS = {"rocks": rocks, "trap": trap, "mirrored-traps": mirrored_traps}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=EXPERIMENTS)
    parser.add_argument("--seeds", type=int, default=30)
    parser.add_argument("--first-seed", type=int, default=1, help="tune from 1001 up")
    asked = parser.parse_args()
    EXPERIMENTS[asked.name](range(asked.first_seed, asked.first_seed + asked.seeds))


if __name__ == "__main__":
    main()
