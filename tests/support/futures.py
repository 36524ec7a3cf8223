"""Runs with two futures, to compare."""

from importlib import import_module

from sandbox.engine.follower import Follower
from sandbox.storage.sources import open_source
from tests.support.runs import play

FIRST = "Original"


def samples_of(world):
    return import_module(f"tests.worlds.{world}.samples")


def forked(world, *edits, fork, end, seed=1, **params):
    """Run to `end`, make the edits at `fork`, and run that new future to `end` too."""
    timeline = play(open_source(world, seed, samples_of(world).PARAMS | params), end)
    timeline.seek(fork)
    timeline.edit(*(edits or samples_of(world).EDITS[:1]))
    return play(timeline, end - fork)


def beside_first(timeline):
    """The run, and a cursor that has followed it in its first future."""
    return timeline, Follower(FIRST).follow(timeline)
