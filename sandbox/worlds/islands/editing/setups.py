"""Ways to begin a run: from the world as it stands, or as a contest between genomes."""

from collections.abc import Sequence

from sandbox.kit.ecosystem.rules import TERM_SHIFT
from sandbox.kit.edits import Edit, Release, Rewrite
from sandbox.kit.genome import lines_of
from sandbox.kit.params import changed
from sandbox.kit.world import ArenaSetup, Setup

from ..genetics.fitting import fitted
from ..genetics.genome import FORM, with_marker
from ..land.rows import lines_of_layer
from ..model.genes import MARKER_BITS
from ..model.params import IslandsParams
from ..model.words import MATE, SPLIT
from ..state.state import IslandsState
from .edits import AddFounders, Clear, Populate, Put, SetMap
from .restoring import as_it_stands

CONTESTANTS = 100  # on each side of an arena
# A side is copies of one creature, which must breed with each other. Its hidden defects would meet
# in their young as they seldom do in the wild, and so handicap any creature that has evolved.
_LEFT_OUT = ("sex", "defects")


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


def check_side(params: IslandsParams, genome: str) -> str:
    """Refuse a genome that does not fit the run, and warn of one that two sexes leave barren."""
    rules = FORM.unpack(fitted(_as_a_side(genome), params)).rules
    verbs = {action >> TERM_SHIFT for _, action in rules}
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
