"""Ways to begin a run: from the world as it stands, or as a contest between genomes."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from sandbox.kit.ecosystem.rules import TERM_SHIFT
from sandbox.kit.edits import Edit, Release, Rewrite
from sandbox.kit.genome import lines_of
from sandbox.kit.params import changed
from sandbox.kit.world import ArenaSetup, Setup

from ..genetics.bodies import creatures_with
from ..genetics.fitting import fitted
from ..genetics.genome import FORM, with_marker
from ..land.rows import lines_of_layer
from ..model.genes import FINS, MARKER_BITS
from ..model.habitats import SWIMMER_FINS
from ..model.params import IslandsParams
from ..model.records import constants_of
from ..model.words import MATE, SPLIT
from ..rules.body import develop_all
from ..rules.forage import pasture_depth
from ..state.state import IslandsState
from .edits import AddFounders, Clear, Populate, Put, SetMap
from .populating import ground_for
from .restoring import as_it_stands

CONTESTANTS = 100  # on each side of an arena
APART = (
    "Swimmers and creatures with no fins live apart, so their shares show how well the sea and the "
    "land feed them, and not which would drive the other out."
)
# A side is copies of one creature, which must breed with each other. Its hidden defects would meet
# in their young as they seldom do in the wild, and so handicap any creature that has evolved.
_LEFT_OUT = ("sex", "defects")


def setup(state: IslandsState, params: IslandsParams) -> Setup:
    year_start = (state.step + params.year_start) % params.year_length
    values = changed(params) | {"founders": 0, "year_start": year_start}
    living = as_it_stands(state)
    if params.deep_pasture:
        values["deepening"] = max(params.deepening - state.step, 1)
        if state.step < params.deepening:  # it begins again with one layer, which is the top one
            depth = pasture_depth(constants_of(params, 0), state.step)
            top = state.land["forage"] / np.where(state.land["is_deep"], depth, 1)
            living = replace(living, forage=lines_of_layer(top.astype(np.int64)))
    return Setup(values, edits=(SetMap(*map(lines_of_layer, state.map)), living))


def arena(sides: Sequence[str]) -> ArenaSetup:
    """Scatter each side over all the ground that it can enter.

    Their markers keep them from interbreeding.
    """
    edits = (
        Release(_marked(side, number), CONTESTANTS, track=f"side_{number}")
        for number, side in enumerate(sides, start=1)
    )
    return ArenaSetup({"mutation": False}, (Clear(), *edits), _brings_no_genome)


def check_match(sides: Sequence[str]) -> str:
    fins = [FORM.read(_as_a_side(side)).values[FINS] for side in sides]
    return APART if min(fins) == 0 and max(fins) > SWIMMER_FINS else ""


def check_side(state: IslandsState, params: IslandsParams, genome: str) -> str:
    """Refuse a genome that does not fit the run or its map, and warn of one that cannot breed."""
    packed = fitted(_as_a_side(genome), params)
    rows, _ = creatures_with([packed])
    develop_all(constants_of(params, 0), rows)
    ground_for(state, rows[0])
    verbs = {action >> TERM_SHIFT for _, action in FORM.unpack(packed).rules}
    if params.has_sexes and SPLIT in verbs and MATE not in verbs:
        return "it has no rule to mate, and with two sexes none can breed alone"
    return ""


def _as_a_side(text: str) -> str:
    """Blank the lines that an arena leaves out, so that the others keep their numbers."""
    kept = {
        number: line
        for number, line in lines_of(text, keep_case=True)
        if line.partition(":")[0].strip().lower() not in _LEFT_OUT
    }
    return "\n".join(kept.get(number, "") for number in range(1, max(kept, default=0) + 1))


def _marked(text: str, number: int) -> str:
    """Markers are rows of a Hadamard matrix, so any two differ in half their bits."""
    marker = sum((bit & number).bit_count() % 2 << bit for bit in range(MARKER_BITS))
    return FORM.text(FORM.pack(with_marker(FORM.read(_as_a_side(text)), marker)))


def _brings_no_genome(edit: Edit) -> bool:
    return not isinstance(edit, Release | Rewrite | AddFounders | Put | Populate)
