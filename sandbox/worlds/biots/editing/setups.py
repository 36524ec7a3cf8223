"""Ways to begin a run: from the field as it stands, or as a contest between genomes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from sandbox.kit.edits import Edit, Release, Rewrite
from sandbox.kit.params import changed
from sandbox.kit.world import ArenaSetup, Setup

from ..model.codes import set_of
from ..model.genome import FORM
from ..model.kinds import GROUPS, KINDS, SEASONS, WITH_GENOME
from ..model.params import BiotsParams
from ..state.batch import Batch
from ..state.state import BiotsState
from .conditions import lines_of
from .edits import MAX_AT_ONCE, Clear, Put, Scatter

CONTESTANTS = 30  # on each side of an arena
CLOSED = {"drift": False, "mutation": False, "speciation": False, "frog_eggs": False}


def setup(state: BiotsState, params: BiotsParams) -> Setup:
    groups = [slots for kind in range(len(KINDS)) for slots in _groups_to_put(state, kind)]
    ids = (id for slots in groups for id in state.contents.things["id"][slots].tolist())
    order = {id: place for place, id in enumerate(ids)}
    edits = tuple(_put(state, slots, order) for slots in groups)
    year_start = (state.step + params.year_start) % (len(SEASONS) * params.season_length)
    own = {"starting_trees": 0, "founders": 0, "year_start": year_start}
    return Setup(changed(params) | own, edits=edits)


def _groups_to_put(state: BiotsState, kind: int) -> Iterator[NDArray[np.intp]]:
    """The slots of a kind, in groups that one `put` can add."""
    every = state.slots(set_of(kind))
    for permanent in (False, True):
        alike = every[state.contents.things["permanent"][every] == permanent]
        yield from (alike[at : at + MAX_AT_ONCE] for at in range(0, len(alike), MAX_AT_ONCE))


def _put(state: BiotsState, slots: NDArray[np.intp], order: dict[int, int]) -> Put:
    things, genomes = state.contents.things.take(slots), []
    kind, batch = int(things["kind"][0]), replace(Batch.blank(0), things=things)
    if set_of(kind) & WITH_GENOME:
        batch = state.contents.pick(slots)
        genomes = [FORM.text(genome) for genome in batch.genomes()]
    return Put(
        KINDS[kind],
        tuple(things[["x", "y"]].tolist()),
        bool(things["permanent"][0]),
        energies=tuple(things["energy"].tolist()),
        genomes=tuple(genomes),
        conditions=lines_of(batch, order),
    )


def arena(sides: Sequence[str]) -> ArenaSetup:
    edits = (Release(side, CONTESTANTS, track=f"side_{at}") for at, side in enumerate(sides, 1))
    return ArenaSetup(CLOSED, (Clear("biot"), Clear("egg"), *edits), _brings_no_genome)


def _brings_no_genome(edit: Edit) -> bool:
    if isinstance(edit, Put | Scatter):
        return not GROUPS.get(edit.kind.lower().strip(" _"), 0) & WITH_GENOME
    return not isinstance(edit, Release | Rewrite)
