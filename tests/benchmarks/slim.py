"""Islands with two sexes against `cline.slim`, in births a second of processor time.

SLiM is given the population and the pace of breeding that Islands had in the stretch just timed.
Neither side's start is timed. The program `slim`, of version 5 or later, must be on the PATH.
"""

import re
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np

MODEL = Path(__file__).with_name("cline.slim")
TURNS = 3_000
USUAL_PACE = 0.25  # births for each individual in a tick: half of the females breed


def is_installed():
    if not shutil.which("slim"):
        return False
    said = subprocess.run(["slim", "-v"], capture_output=True, text=True).stdout
    version = re.search(r"SLiM version (\d+)", said)
    return bool(version) and int(version[1]) >= 5


def ours(run):
    """The seconds, births and creature-turns of a run's next stretch."""
    before, began = run.metrics, time.process_time()
    run.advance(TURNS)
    spent = time.process_time() - began
    counts = (run.metrics[name] - before[name] for name in ("births", "creature_turns"))
    return np.array([spent, *counts])


def peer(seed, size, pace, ticks, crowding=1):
    """The same three figures for SLiM, after a third as many ticks that are not timed."""
    constants = {"SIZE": round(size), "PACE": pace, "SETTLE": ticks // 3, "TICKS": ticks}
    constants["CROWDING"] = crowding
    defined = [word for name, value in constants.items() for word in ("-d", f"{name}={value}")]
    command = ["slim", "-s", str(seed), *defined, MODEL]
    said = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    return np.array(said.splitlines()[-1].split(), float)


def compared(runs):
    """Islands' side and SLiM's side of each figure, over the next stretch of all the runs."""
    rounds = []
    for run in runs:
        _, births, turns = stretch = ours(run)
        seed, size = run.seed + run.step, turns / TURNS
        same_pace = peer(seed, size, births / turns, TURNS)
        uncrowded = peer(seed, size, births / turns, TURNS, crowding=0)
        rounds.append((stretch, same_pace, uncrowded, peer(seed, size, USUAL_PACE, TURNS // 10)))
    seconds, births, turns = np.sum(rounds, axis=0).T
    rates = births / seconds
    return {
        "at the same pace": rates[:2],
        "at that pace, with no crowding in SLiM": rates[[0, 2]],
        "with SLiM at a usual pace": rates[[0, 3]],
        "check of the population": turns[:2] / TURNS / len(runs),
        "check of the births in 1,000 creature-turns": 1_000 * births[:2] / turns[:2],
    }
