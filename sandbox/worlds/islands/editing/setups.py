"""Ways to begin a run: from the world as it stands, or as a contest between genomes."""

from collections.abc import Sequence

from sandbox.kit.edits import Edit, Release, Rewrite
from sandbox.kit.params import changed
from sandbox.kit.world import ArenaSetup, Setup

from ..genetics.genome import FORM, with_marker, without_sex
from ..land.rows import lines_of_layer
from ..model.genes import MARKER_BITS
from ..model.params import IslandsParams
from ..state.state import IslandsState
from .edits import AddFounders, Clear, Populate, Put, SetMap
from .restoring import as_it_stands

CONTESTANTS = 100  # on each side of an arena


def setup(state: IslandsState, params: IslandsParams) -> Setup:
    edits = SetMap(*map(lines_of_layer, state.map)), as_it_stands(state)
    year_start = (state.step + params.year_start) % params.year_length
    return Setup(changed(params) | {"founders": 0, "year_start": year_start}, edits=edits)


def arena(sides: Sequence[str]) -> ArenaSetup:
    """The sides are scattered over all the land, with markers that keep them from interbreeding."""
    edits = (
        Release(_marked(side, number), CONTESTANTS, track=f"side_{number}")
        for number, side in enumerate(sides, start=1)
    )
    return ArenaSetup({"mutation": False}, (Clear(), *edits), _brings_no_genome)


def _marked(text: str, number: int) -> str:
    """Markers are rows of a Hadamard matrix, so any two differ in half their bits."""
    marker = sum((bit & number).bit_count() % 2 << bit for bit in range(MARKER_BITS))
    return without_sex(FORM.text(FORM.pack(with_marker(FORM.read(text), marker))))


def _brings_no_genome(edit: Edit) -> bool:
    return not isinstance(edit, Release | Rewrite | AddFounders | Put | Populate)
