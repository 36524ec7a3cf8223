"""Biots' speed, in creature-turns a second. Plants do not count.

A field of about 1,000 biots evolves under the default rules. Larger fields are tiled with copies of
it, so that every size has the same creatures at the same density. Each is timed over whole years,
with history, lineage and checkpoints on.
"""

import tempfile
import time
from functools import cache
from itertools import product
from pathlib import Path

from msgspec.structs import replace

import sandbox
from sandbox.kit.world import Setup
from sandbox.run import Run
from sandbox.storage.document import Document
from sandbox.storage.sources import launch, open_source, origin_of

WIDTH, HEIGHT = 4_000, 3_000
EVOLUTION, YEAR = 21_000, 1_000
TILES = {"1,000": 1, "10,000": 3, "100,000": 10}  # along each side
SECONDS = 2.0


@cache
def _evolved():
    timeline = open_source("biots", 1, {"width": WIDTH, "height": HEIGHT})
    Run(Document(timeline)).advance(EVOLUTION)
    return timeline.world.setup(timeline.simulation.state, timeline.simulation.params)


def _tiled(tiles):
    setup = _evolved()
    corners = list(product(range(0, tiles * WIDTH, WIDTH), range(0, tiles * HEIGHT, HEIGHT)))
    edits = tuple(
        replace(
            put,
            places=tuple((left + x, top + y) for left, top in corners for x, y in put.places),
            ages=put.ages * len(corners),
            energies=put.energies * len(corners),
            genomes=put.genomes * len(corners),
        )
        for put in setup.edits
    )
    params = {**setup.params, "width": tiles * WIDTH, "height": tiles * HEIGHT}
    return Run(
        Document(
            launch(origin_of("biots", Setup(params, edits=edits)), 1, {"population_limit": 10**6})
        )
    )


def rate_at(size):
    run = _tiled(TILES[size])
    began, before = time.process_time(), run.metrics["biot_turns"]
    while (spent := time.process_time() - began) < SECONDS:
        run.advance(YEAR)
    return (run.metrics["biot_turns"] - before) / spent


def saving():
    """Seconds to save, and to open, a field of about 10,000 that grew from founders, in summer."""
    run = sandbox.start("biots", seed=1, width=3 * WIDTH, height=3 * HEIGHT)
    run.advance(YEAR + YEAR // 2)
    with tempfile.TemporaryDirectory() as folder:
        path, began = Path(folder, "world.json"), time.process_time()
        run.save(path)
        saved = time.process_time()
        sandbox.start(path)
        return run.metrics["biots"], saved - began, time.process_time() - saved
