"""The births and deaths for a Report, read from the rows of `lives`."""

import numpy as np
from numpy.typing import NDArray

from sandbox.kit.report import BIRTH, DEATH, Inspection, Report

from ..model.params import BiotsParams
from ..space.field import Record
from ..state.batch import Batch
from ..state.state import BiotsState
from .describing import describe_dead


def births_and_deaths(state: BiotsState, before: Record) -> tuple[Batch, Batch]:
    """Return the biots born and the biots that died since an earlier tally, each in order of id."""
    contents = state.contents
    lives = contents.lives

    def chosen(which: NDArray[np.bool_]) -> Batch:
        rows = np.flatnonzero(which)
        return contents.pick(lives["slot"][rows[np.argsort(lives["id"][rows])]])

    return chosen(lives["id"] >= before["next_id"]), chosen(lives["died"] > before["step"])


def report_of(born: Batch, dead: Batch, params: BiotsParams) -> Report:
    births = np.zeros(len(born.lives), BIRTH)
    for name in ("id", "parent", "mate", "operator"):
        births[name] = born.lives[name]
    births["step"], births["note"] = born.lives["born"], born.lives["generation"]
    endings = dead.lives.take(np.argsort(dead.lives["died"], kind="stable"))
    deaths = np.zeros(len(endings), DEATH)
    deaths["id"], deaths["step"], deaths["cause"] = endings["id"], endings["died"], endings["cause"]

    def last_record(id: int) -> Inspection | None:
        rows = np.flatnonzero(dead.lives["id"] == id)
        return describe_dead(dead.pick(rows), params) if len(rows) else None

    return Report(births=births, genomes=born.genomes(), deaths=deaths, last_record=last_record)
