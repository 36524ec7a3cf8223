"""Small hand-made worlds."""

import itertools

import numpy as np
import pandas as pd
from pytest import approx

from sandbox.kit.edits import Release
from sandbox.run import Run
from sandbox.storage.document import Document
from sandbox.storage.sources import open_source
from sandbox.worlds.islands.editing.edits import Put, SetMap
from sandbox.worlds.islands.land.terrain import label_regions
from sandbox.worlds.islands.model.genes import GENES
from sandbox.worlds.islands.model.records import CELL, OPEN
from sandbox.worlds.islands.state import stepping
from tests.support.runs import play

HEIGHTS = {".": 100, "~": -100, "^": 3000}
QUIET = {"founders": 0, "mutation": False, "seasons": False, "rafting": 0, "map": "plain"}
FREE = {"base_upkeep": 0, "size_upkeep": 0, "bulk_upkeep": 0, "stride_cost": 0, "bite_cost": 0}
STILL = "armour: 0; always -> rest"
HUNTER = "carnivory: 100; always -> bite creature"
NORTH = {"heading_x": 0, "heading_y": -1024}
EAST = {"heading_x": 1024, "heading_y": 0}


def world(rows=("." * 10,) * 10, seed=1, **params):
    """A world with no creatures, on a map drawn with . for land, ~ for sea and ^ for cliff.

    It is 17 °C at height 0 everywhere, with moisture 50 and shade 45. A cell is 32 px wide.
    """
    size = {"width": 32 * len(rows[0]), "height": 32 * len(rows)}
    timeline = open_source("islands", seed, QUIET | size | params)
    timeline.edit(SetMap(tuple(" ".join(str(HEIGHTS[cell]) for cell in row) for row in rows)))
    return timeline


def haploid_world(*rows, **params):
    return world(*rows, genetics="haploid", **params)


def put(timeline, genome, x, y, **fields):
    """Add one creature, and give its id. `fields` are written straight into its row."""
    [id] = put_many(timeline, genome, [(x, y)], **fields)
    return id


def put_many(timeline, genome, places, **fields):
    """Add a creature at each place, and give their ids."""
    [report] = timeline.edit(Put(tuple(places), (genome.replace("; ", "\n"),))).reports
    ids, creatures = report.births["id"].tolist(), timeline.simulation.state.creatures
    for name, value in fields.items():
        creatures[name][np.isin(creatures["id"], ids)] = value
    return ids


def put_carcass(timeline, x, y, size=100):
    """Let a creature die of old age there, which takes a turn."""
    put(timeline, f"size: {size}; {STILL}", x, y, age=10**7)
    play(timeline, 1)


def forage(timeline):
    """Each cell's forage, by row and column. Writing to it changes the world."""
    return timeline.simulation.state.land["forage"]


def living(timeline):
    """The public table of the living, by id."""
    return pd.DataFrame(Run(Document(timeline)).population).set_index("id")


def fires(timeline, id):
    """Take a turn, and say whether the creature carried out its first rule."""
    return creature(play(timeline, 1), id)["firing"] == 0


def moves(timeline, id, turns=1):
    """How many px a creature goes to the east and to the south over some turns."""
    before = living(timeline).loc[id]
    after = living(play(timeline, turns)).loc[id]
    return after.x - before.x, after.y - before.y


def share_of(count, chance):
    """What the share of `count` trials should be, within four standard errors."""
    return approx(chance, abs=4 * (chance * (1 - chance) / count) ** 0.5)


def creature(timeline, id):
    state = timeline.simulation.state
    row = state.row_of(id)
    return None if row is None else state.creatures[row]


def crossings(seed, turns, **more):
    """How often a creature, or its young, was found on other ground than its line was put on.

    Also gives the number of separate regions that were settled, and the number of births.
    Every mix of extreme size, speed, sight and armour is released, with strides longer than a cell.
    """
    params = {"width": 1280, "height": 960, "founders": 0, "rafting": 0, "mutation_rate": 5}
    params |= {"fur_upkeep": 0, "jaw_loss": 0}  # so that extremes live long enough to breed
    params |= {"stride": 20, "cliff_height": 900, "innovations": False} | more
    timeline = open_source("islands", seed, params)
    genes = [gene for gene in GENES if not gene.switch]
    extremes = [[f"{gene.name}: {end}" for end in (gene.low, gene.high)] for gene in genes]
    rules = "always -> split\nalways -> mate\nalways -> eat food\nsee creature -> flee creature"
    rules += "\nsometimes -> turn left\nalways -> run\nalways -> chase shore\nalways -> turn right"
    genomes = ("\n".join([*lines, rules]) for lines in itertools.product(*extremes))
    timeline.edit(*(Release(genome) for genome in genomes))
    state = timeline.simulation.state
    regions = label_regions(state.land["ground"] == OPEN)

    def places():
        living = timeline.simulation.state.creatures
        where = regions[living["y"] // CELL, living["x"] // CELL]
        return dict(zip(living["id"].tolist(), where.tolist(), strict=True))

    home, strays = places(), 0
    for _ in range(turns // 10):
        for result in timeline.play(10):
            for id, parent, mate in result.reports[0].births[["id", "parent", "mate"]].tolist():
                home[id] = home[parent]
                strays += bool(mate) and home[mate] != home[parent]
        strays += sum(region != home[id] or not region for id, region in places().items())
    return strays, len(set(home.values())), len(home) - 2 ** len(genes)


def energies(timeline, ids, turns=1):
    """How each one's energy changes over some turns."""
    before = [creature(timeline, id)["energy"] for id in ids]
    play(timeline, turns)
    return np.array([creature(timeline, id)["energy"] for id in ids]) - before


def share_every_turn(monkeypatch):
    """Use all the threads that are allowed, however small the world and however little it pays."""
    monkeypatch.setattr(stepping, "CREATURES_PER_THREAD", 5)
    monkeypatch.setattr(stepping, "LEAST_TO_SHARE", 0)
    monkeypatch.setattr(stepping.Teamwork, "size", lambda _, most: stepping.thread_count(most))
