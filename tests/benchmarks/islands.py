"""Islands at any size: copies of the evolved world that the window opens on, side by side.

Each is timed through `Run.advance`, with history, lineage, checkpoints and the survey of species.
"""

import time
from functools import cache, partial

import numpy as np

from sandbox.engine.simulation import Simulation
from sandbox.engine.timeline import Timeline
from sandbox.kit.edits import SetParams
from sandbox.kit.params import override
from sandbox.run import Run
from sandbox.storage.document import Document
from sandbox.storage.sources import open_source
from sandbox.ui.cli import FIRST_SOURCE
from sandbox.worlds.islands.land.maps import Map
from sandbox.worlds.islands.land.terrain import land_of
from sandbox.worlds.islands.model.draws import draws
from sandbox.worlds.islands.model.records import CELL, CELL_PX
from sandbox.worlds.islands.state.state import IslandsState

from . import biots

YEAR, SURVEY = 1_000, 500  # turns
RICH = 8  # times the usual growth of forage, so that a million fit on the largest map


@cache
def evolved(growth=1):
    timeline = open_source(FIRST_SOURCE, None, {})
    if growth != 1:
        timeline.edit(SetParams({"growth": growth * timeline.simulation.params.growth}))
        Run(Document(timeline)).advance(4 * YEAR)
    return timeline


def tiled(timeline, across, down):
    """Each copy has the same land, creatures and carcasses, with random numbers of its own."""
    one = timeline.simulation
    rows, columns = one.state.land.shape
    size = {"width": across * columns * CELL_PX, "height": down * rows * CELL_PX}
    params = override(one.params, size | {"population_limit": 2_000_000})
    chart = Map(*(np.tile(layer, (down, across)) for layer in one.state.map))
    land = land_of(
        chart,
        params,
        *(np.tile(one.state.land[name], (down, across)) for name in ("forage", "leaves")),
    )
    state = IslandsState(chart, land, one.state.tallies.copy(), one.copy().state.species)

    def copies(things):
        many, tile = np.tile(things, across * down), np.arange(across * down).repeat(len(things))
        many["x"] += tile % across * columns * CELL
        many["y"] += tile // across * rows * CELL
        many["key"] = draws(many["key"], tile)
        return many[np.argsort(many["key"])]

    state.creatures, state.carcasses = copies(one.state.creatures), copies(one.state.carcasses)
    if len(one.state.chromosomes):
        state.chromosomes = one.state.chromosomes[state.creatures["pair"]]
        state.creatures["pair"] = np.arange(len(state.creatures))
        state.tally["pair_rows"] = len(state.creatures)
    state.creatures["id"] = state.tally["next_id"] + np.arange(len(state.creatures))
    state.tally["next_id"] += len(state.creatures)
    return Timeline(timeline.origin, Simulation(one.world, params, state, one.rng, one.seed))


def timed(timeline, turns, threads=1, clock=time.perf_counter):
    """The seconds that so many turns take, and the creature-turns in them."""
    timeline.threads, run = threads, Run(Document(timeline))
    before, began = run.metrics["creature_turns"], clock()
    run.advance(turns)
    return np.array([clock() - began, run.metrics["creature_turns"] - before])


def warm():
    timed(tiled(evolved(), 4, 4), SURVEY // 2 + 1, threads=2)


def against_biots():
    """Both have about 13,000 creatures."""
    seconds, turns = timed(tiled(evolved(), 5, 4), YEAR)
    return {"ratio": turns / seconds / biots.rate_at("10,000"), "rate": turns / seconds / 1e6}


def threads_against_one(timelines, turns):
    """Give the seconds that one thread takes, and two. Each pair of copies goes by turns."""
    spent = np.zeros(2)
    for timeline in timelines:
        copies = {threads: timeline.copy() for threads in (1, 2)}
        for _ in range(4):
            spent += [timed(each, turns // 4, threads)[0] for threads, each in copies.items()]
        assert copies[1].simulation.digest() == copies[2].simulation.digest()
    return spent


def million_against_ten_thousand(turns=SURVEY):
    """The small world takes the same turns again and again, between stretches of the large one."""
    large, spent = tiled(evolved(RICH), 12, 16), np.zeros((2, 2))
    for _ in range(5):
        spent += timed(large, turns // 5), timed(tiled(evolved(RICH), 1, 2), turns)
    costs, creatures = spent[:, 0] / spent[:, 1], spent[:, 1] / (turns, 5 * turns)
    return {"ratio": costs[0] / costs[1], "large": creatures[0], "small": creatures[1]}


def diploid_against_haploid(pair, turns):
    """The two worlds take short stretches by turns. Gives each one's seconds and creature-turns."""
    stretch = partial(timed, turns=turns // 20, clock=time.process_time)
    return np.sum([list(map(stretch, pair)) for _ in range(20)], axis=0)


def both_kinds(seed):
    return [open_source("islands", seed, {"genetics": each}) for each in ("diploid", "haploid")]
