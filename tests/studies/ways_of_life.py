"""Which ways of life evolve on Islands, from one ancestor with no fins, neck or wings.

    python -m tests.studies.ways_of_life lasting guilds wait unused

Runs are kept in a folder (`--out`). `lasting` goes first, since its long runs serve `guilds` too.
"""

import json
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import median

import numpy as np

from sandbox.kit.edits import Release
from sandbox.storage.library import Library
from sandbox.storage.sources import open_source
from sandbox.util.threads import using_threads
from sandbox.worlds.islands.world import WORLD
from tests.benchmarks import window

from .genetics import ISLAND, ONE_CLIMATE, each_seed
from .guilds import (
    SURVEY_EVERY,
    first_appeared,
    first_counted,
    has_long_necks,
    living_guilds,
    mean_jaccard_distance,
    survey,
)
from .islands import MEMBERS, ask, tell

TURNS, EARLY, LONG = 300_000, 100_000, 1_000_000


def advance(simulation, turns):
    """Take turns with no record of the past, which is a fifth faster."""
    end = simulation.step + turns
    while simulation.step < end:
        simulation.advance(end - simulation.step)


def follow(seed, turns, params):
    """Run one seed, and survey it every 2,000 turns."""
    simulation = open_source("islands", seed, params).simulation
    found = {"surveys": [], "hunters": []}
    with using_threads(1):
        while simulation.step < turns:
            advance(simulation, SURVEY_EVERY)
            found["surveys"].append(survey(simulation.state))
            found["hunters"].append(int(simulation.state.tally["hunters"]))
    return found | {"born": [each.born for each in simulation.state.species.outlines]}


def stored(out, turns, params, seed):
    """Follow a seed, unless a run of it that is at least as long has been kept."""
    path = out / f"guilds-{'-'.join(map(str, params.values()))}-{seed}.json"
    found = json.loads(path.read_text()) if path.exists() else {"surveys": []}
    if len(found["surveys"]) * SURVEY_EVERY < turns:
        found = follow(seed, turns, params)
        path.write_text(json.dumps(found))
    return found | {name: found[name][: turns // SURVEY_EVERY] for name in ("surveys", "hunters")}


def runs(options, count, turns, innovations=True):
    options.out.mkdir(parents=True, exist_ok=True)
    seeds = range(options.first_seed, options.first_seed + (options.seeds or count))
    params = options.params | {"innovations": innovations}
    with ProcessPoolExecutor(options.jobs) as pool:
        return list(pool.map(partial(stored, options.out, turns, params), seeds))


def guilds(options):
    for innovations in (True, False):
        print(f"With innovations {'on' if innovations else 'off'}")
        every = [each["surveys"] for each in runs(options, 30, TURNS, innovations)]
        tell_of_guilds(every)
        print_curve(every)


def tell_of_guilds(every):
    firsts = [first_appeared(surveys) for surveys in every]
    counts, alive = [len(each) for each in firsts], [len(living_guilds(each)[-1]) for each in every]
    late = [sum(turn > EARLY for turn in each.values()) for each in firsts]
    tell("Nine guilds by turn 300,000", [each >= 9 for each in counts], guilds=counts)
    print(f"  alive at the end, with a median of {median(alive):g}:", *sorted(alive))
    tell("Two guilds first appear after turn 100,000", [each >= 2 for each in late], late=late)
    tell("Sea grazers", ["sea forage" in each for each in firsts])
    tell("Fliers", [any(guild.startswith("air") for guild in each) for each in firsts])
    tell("Sea hunters", ["sea prey" in each for each in firsts])
    tell("Long necks at the end", [has_long_necks(surveys[-1]) for surveys in every])
    print(f"Mean Jaccard distance after turn 200,000: {mean_jaccard_distance(every, 200_000):.2f}")
    print(f"Different orders of appearance: {len({tuple(each) for each in firsts})}")
    for guild in sorted({guild for each in firsts for guild in each}):
        turns = [each[guild] for each in firsts if guild in each]
        print(f"  {guild}: on {len(turns)}, first at a median of turn {median(turns):,.0f}")


def print_curve(every):
    """Print the median and the range of the guilds so far, and of those alive, through time."""
    print("| Turn | Guilds so far | Alive |\n| --- | --- | --- |")
    firsts, living = list(map(first_counted, every)), list(map(living_guilds, every))
    for turn in range(20_000, TURNS + 1, 20_000):
        so_far = [sum(first <= turn for first in each.values()) for each in firsts]
        alive = [len(each[turn // SURVEY_EVERY - 1]) for each in living]
        cells = (f"{median(each):g} ({min(each)} to {max(each)})" for each in (so_far, alive))
        print(f"| {turn:,} | {' | '.join(cells)} |")


def lasting(options):
    as_species, as_any, new = [], [], []
    for each in runs(options, 10, LONG):
        surveys, hunters = (each[name][EARLY // SURVEY_EVERY :] for name in ("surveys", "hunters"))
        as_species.append(np.mean([has_hunter_species(species) for species in surveys]))
        as_any.append(np.mean(np.array(hunters) >= MEMBERS))
        new.append(sum(turn > 0.8 * LONG for turn in each["born"]))
    passed = [each >= 0.9 for each in as_species]
    tell("A species of hunter in nine tenths of the samples", passed, share=as_species)
    tell("15 hunters of any species in as many", [each >= 0.9 for each in as_any], share=as_any)
    tell("Species still appear in the last fifth", [each > 0 for each in new], species=new)


def has_hunter_species(species):
    return any(guild.endswith("prey") and count >= MEMBERS for guild, count, _ in species)


def wait(options):
    """Time the seed whose sea grazers come at the median turn, in the window."""
    every = runs(options, 30, TURNS)
    firsts = [first_appeared(each["surveys"]).get("sea forage", np.inf) for each in every]
    seed = options.first_seed + int(np.argsort(firsts, kind="stable")[len(firsts) // 2])
    print(f"Seed {seed} in the window:", window.measured("swimmers", "islands", seed=seed))


def lift_kept(seed, turns=30_000):
    """Give the share of their lift that fliers keep with no hunters, no sea and no perches."""
    timeline = open_source("islands", seed, ISLAND | {"perching": 0, "bite": 0})
    [flier] = (each.genome for each in Library(WORLD).ready_made() if each.name == "Flier")
    timeline.edit(ONE_CLIMATE, Release(flier, 200))
    simulation = timeline.simulation
    first = simulation.state.creatures["lift"].mean()
    advance(simulation, turns)
    return simulation.state.creatures["lift"].mean() / first


def unused(options):
    kept = each_seed(lift_kept, options, 30)
    tell("Useless wings lose half their lift in 30,000 turns", kept <= 0.5, kept=kept)


if __name__ == "__main__":
    ask({each.__name__: each for each in (lasting, guilds, wait, unused)}, __doc__)
