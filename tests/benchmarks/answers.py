"""The time to an answer in Houses, Maze and ICE, against DEAP with a plain and a compiled fitness.

Each side plays the same number of seeds, each until it has the answer or reaches its limit of
generations. All of that time, setting up and failed runs included, is divided by the answers found.
The first run of each side is not timed, so neither importing nor compiling counts.
"""

import time
from functools import partial
from importlib import import_module

import numpy as np


def compared(world, seeds):
    """DEAP's side and ours of each figure."""
    module = import_module(f".{world}", __package__)
    sides = module.our_answer, module.peer_answer, partial(module.peer_answer, compiled=True)
    for side in sides:
        side(0)
    found = np.array([[_timed(side, seed) for side in sides] for seed in seeds])
    assert (found[:, 1, 1:] == found[:, 2, 1:]).all(), "compiling changed the course of a run"
    seconds, evaluations, answers = found.sum(axis=0).T
    milliseconds = 1_000 * seconds / answers
    return {
        f"`{world}`, ms with a compiled fitness": milliseconds[[2, 0]],
        f"`{world}`, ms with a plain fitness": milliseconds[[1, 0]],
        f"`{world}`, check of the evaluations for an answer": (evaluations / answers)[[1, 0]],
        f"`{world}`, check of the answers in {len(seeds)} runs": answers[[1, 0]],
    }


def _timed(side, seed):
    began = time.process_time()
    evaluations, answered = side(seed)
    return time.process_time() - began, evaluations, answered
