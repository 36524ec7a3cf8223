"""The traits that the Traits page shows, and a Report's births and deaths, read from `lives`."""

import numpy as np
from numpy.typing import NDArray

from sandbox.kit.report import BIRTH, DEATH, Inspection
from sandbox.kit.traits import Columns, ReportWithDead, Trait

from ..model.body import GRADED
from ..model.params import BiotsParams
from ..model.words import MAX_RULES
from ..space.field import Record
from ..state.batch import Batch
from ..state.state import BiotsState
from .describing import describe_dead

TRAITS = (
    *GRADED,
    Trait("memes", 0, MAX_RULES, "How many rules it has. Tables call it memes.", "Number of rules"),
)


def births_and_deaths(state: BiotsState, before: Record) -> tuple[Batch, Batch]:
    """Return the biots born and the biots that died since an earlier tally, each in order of id."""
    contents = state.contents
    lives = contents.lives

    def chosen(which: NDArray[np.bool_]) -> Batch:
        rows = np.flatnonzero(which)
        return contents.pick(lives["slot"][rows[np.argsort(lives["id"][rows])]])

    return chosen(lives["id"] >= before["next_id"]), chosen(lives["died"] > before["step"])


def report_of(born: Batch, dead: Batch, params: BiotsParams) -> ReportWithDead:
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

    columns = _columns_of_dead(dead, params)
    return ReportWithDead(
        births=births, genomes=born.genomes(), deaths=deaths, last_record=last_record, dead=columns
    )


def _columns_of_dead(dead: Batch, params: BiotsParams) -> Columns:
    things, lives = dead.things, dead.lives
    if not len(lives):
        return {}
    numbers = {"x": things["x"], "y": things["y"], "memes": lives["length"]}
    if params.body_genes:
        numbers |= {trait.name: lives["body"][:, at] for at, trait in enumerate(GRADED)}
    return {
        "id": lives["id"].astype(np.int64),
        "step": lives["died"].astype(np.int64),
        "cause": lives["cause"].astype(np.int64),
        "species": lives["species"].astype(np.float32),
        **{name: column.astype(np.float32) for name, column in numbers.items()},
    }
