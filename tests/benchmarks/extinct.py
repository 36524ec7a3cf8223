"""What a long run's extinct species cost Islands: `python -m tests.benchmarks.extinct`

The opening world is played with and without copies of its own extinct species added to its record.
No rule reads that record, so both take the same turns. Times are the process's own.
"""

import tracemalloc
from itertools import cycle, islice
from time import process_time

from msgspec.structs import replace

from sandbox.storage.sources import open_source
from sandbox.ui.cli import FIRST_SOURCE
from sandbox.util.threads import using_threads
from sandbox.worlds.islands.species.tree import ClosedSpecies

ADDED, SAMPLE = 100_000, 500
PARTS, TURNS = 8, 500


def measured():
    """A turn's `ratio`, the `bytes` of an open and a closed record, and the rest in ms."""
    young, old = (open_source(FIRST_SOURCE) for _ in range(2))
    state, world = old.simulation.state, old.world
    gone = [each for each in state.species.outlines if isinstance(each, ClosedSpecies)]
    clones = enumerate(islice(cycle(gone), ADDED))
    state.species.outlines += [replace(each, name=f"Gone {at}") for at, each in clones]
    state.forget_index()

    seconds = {young: 0.0, old: 0.0}
    with using_threads(1):
        for part in range(PARTS + 1):
            for timeline in seconds:
                taken = _seconds(_advance, timeline.simulation)
                seconds[timeline] += taken if part else 0  # the first loads the kernels
    here = state, old.simulation.params
    return {
        "ratio": seconds[old] / seconds[young],
        "bytes": _bytes_of_each(state.species, gone),
        "frame": 1000 * _seconds(world.view, *here),
        "checkpoint": 1000 * _seconds(old.simulation.packed),
        "list": 1000 * _seconds(world.species_summaries, *here),
        "plot": 1000 * _seconds(world.species_history, *here),
        "story": 1000 * _seconds(world.weigh, *here, old.events),
    }


def _advance(simulation):
    goal = simulation.step + TURNS
    while simulation.step < goal:
        simulation.advance(goal - simulation.step)


def _bytes_of_each(tree, gone):
    tracemalloc.start()
    sample = type(tree)(each.in_full() for each in islice(cycle(gone), SAMPLE))
    whole = tracemalloc.get_traced_memory()[0]
    sample.close_ended([0] * SAMPLE)
    closed = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return whole // SAMPLE, closed // SAMPLE


def _seconds(work, *arguments):
    began = process_time()
    work(*arguments)
    return process_time() - began


if __name__ == "__main__":
    print(measured())
