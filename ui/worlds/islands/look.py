"""Genes rounded to the few steps that a picture can show, so that creatures share pictures."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sandbox.worlds.islands.genetics.bodies import creatures_with
from sandbox.worlds.islands.genetics.genome import FORM, pair_in, with_pair
from sandbox.worlds.islands.model.genes import GENE_NAMES
from sandbox.worlds.islands.model.habitats import (
    FLIER_LIFT,
    HEAVIEST_FLIER,
    SWIMMER_FINS,
    WADER_FINS,
)
from sandbox.worlds.islands.model.loci import EYES, MALE, SPOTS, TAIL
from sandbox.worlds.islands.observe.ornaments import ornament_forms

GRAZER, SCAVENGER, HUNTER = range(3)
USUAL_LENGTH = 21.0  # nose to rump at size 100, in a world's pixels
SIZE_RATIO = 1.3  # between one step of size and the next
GREY = 360  # in place of a hue, for a body that is drawn without its species' colour

# The values of each gene at which its next step begins.
STEPS = {
    "speed": (70, 135, 200),
    "sight": (70, 135, 200),
    "carnivory": (30, 60),
    "fur": (22, 48, 72),
    "jaw": (35, 65),
    "coat": (20, 40, 60, 80),
    "armour": (20, 35, 52, 75),
    "fins": (8, WADER_FINS, 35, 50, 66, SWIMMER_FINS + 1, 92),
    "neck": (10, 25, 40, 55, 70, 85),
    "wings": (8, 16, round(100 * FLIER_LIFT), 42, 60, 80),
}
ORNAMENT_STEPS = (8, 22, 38, 56, 76)
# Each marking counts the set bits in its quarter of the marker, so a flip moves it a step at most.
MARKING_STEPS = ((9, 10, 12), (9, 10, 12), (7, 9, 11), (7, 10))
# Flipping every other bit puts an all-zero marker in the middle of each range.
MARKER_MASK = np.uint64(0x5555_5555_5555_5555)


class Look(NamedTuple):
    """All that a creature's picture depends on. A gene is counted in steps."""

    size: int  # 0 at size 100, negative below
    speed: int
    sight: int
    diet: int  # GRAZER, SCAVENGER or HUNTER
    fur: int
    jaw: int
    coat: int
    armour: int
    fins: int
    neck: int
    wings: int
    stripes: int
    spots: int
    ears: int
    tail: int
    hue: int  # in degrees, or GREY
    ornament: int
    ornament_form: int  # CREST, FAN or TRAIN
    can_fly: bool
    is_diploid: bool
    is_spotted: bool
    is_tailless: bool
    is_red_eyed: bool
    is_male: bool

    def has(self, ornament_form: int) -> bool:
        return self.ornament > 0 and self.ornament_form == ornament_form

    @property
    def phenotype(self) -> tuple[int, ...]:
        """What a picture must share with this one to stand in for it without misleading."""
        named = self.is_spotted, self.is_tailless, self.is_red_eyed, self.is_male
        organs = self.fins, self.neck, self.wings, self.can_fly
        return self.hue, self.diet, self.coat, self.ornament, *organs, *named

    @property
    def length(self) -> float:
        """From nose to rump, in a world's pixels."""
        return float(USUAL_LENGTH * SIZE_RATIO ** (self.size / 2))


def looks(
    *,
    size: ArrayLike = 100,
    speed: ArrayLike = 100,
    sight: ArrayLike = 100,
    carnivory: ArrayLike = 0,
    fur: ArrayLike = 30,
    jaw: ArrayLike = 50,
    coat: ArrayLike = 50,
    armour: ArrayLike = 0,
    fins: ArrayLike = 0,
    neck: ArrayLike = 0,
    wings: ArrayLike = 0,
    marker: ArrayLike = 0,
    hue: ArrayLike = 30,
    ornament: ArrayLike = 0,
    is_diploid: bool = False,
    is_spotted: ArrayLike = False,
    is_tailless: ArrayLike = False,
    is_red_eyed: ArrayLike = False,
    is_male: ArrayLike = False,
) -> list[Look]:
    """One look for each creature. Each argument is an array by creature, or one value for all."""
    genes = (speed, sight, carnivory, fur, jaw, coat, armour, fins, neck, wings)
    # Python integers on both sides of 2**63 would otherwise become floats.
    bits = marker if isinstance(marker, np.ndarray) else np.array(marker, object) % 2**64
    markers = np.asarray(bits).astype(np.uint64)
    bits = markers ^ MARKER_MASK
    stripes, spots, ears, tail = (
        np.digitize(np.bitwise_count((bits >> np.uint64(16 * i)) & np.uint64(0xFFFF)), steps)
        for i, steps in enumerate(MARKING_STEPS)
    )
    ornament = np.digitize(np.asarray(ornament), ORNAMENT_STEPS)
    # What cannot be seen is set to 0, so that it makes no further pictures.
    columns = [
        np.rint(np.log(np.clip(size, 30, 300) / 100) / np.log(SIZE_RATIO)),
        *(np.digitize(np.asarray(g), s) for g, s in zip(genes, STEPS.values(), strict=True)),
        np.where(is_spotted, 0, stripes),
        np.where(is_spotted, 0, spots),
        ears,
        np.where(is_tailless, 0, tail),
        hue,
        ornament,
        np.where(ornament, ornament_forms(markers), 0),
        _can_fly(*map(np.asarray, (size, armour, fins, neck, wings))),
        *(is_diploid, is_spotted, is_tailless, is_red_eyed, is_male),
    ]
    table = np.column_stack(np.broadcast_arrays(*columns)).astype(np.int64)
    return list(map(Look._make, table.tolist()))


def _can_fly(
    size: NDArray[Any],
    armour: NDArray[Any],
    fins: NDArray[Any],
    neck: NDArray[Any],
    wings: NDArray[Any],
) -> NDArray[np.bool_]:
    """Apply the rule for lift in `rules/body.py` to genes that need belong to no world."""
    lift = wings * 0.01 * np.minimum(HEAVIEST_FLIER / size, 1) ** 2
    lift = lift * (1 - armour * 0.01) * (1 - neck * 0.01) * (1 - fins * 0.005)
    return np.asarray((lift >= FLIER_LIFT) & (fins <= SWIMMER_FINS))


def looks_of(
    genes: NDArray[np.integer],
    marker: ArrayLike,
    copies: NDArray[np.integer],
    sex: NDArray[np.integer],
    hue: ArrayLike,
    is_diploid: bool,
) -> list[Look]:
    """Work out how creatures look, from the columns of those names that a world has for them."""
    # At each of these loci, `copies` counts the dominant allele.
    has_dominant = copies > 0
    return looks(
        **{name: genes[:, GENE_NAMES.index(name)] for name in ("size", *STEPS, "ornament")},
        marker=marker,
        hue=hue,
        is_diploid=is_diploid,
        is_spotted=has_dominant[:, SPOTS],
        is_tailless=is_diploid & ~has_dominant[:, TAIL],
        is_red_eyed=is_diploid & ~has_dominant[:, EYES],
        is_male=sex == MALE,
    )


def look_of_genome(
    text: str, hue: int, in_diploid_world: bool, form: Sequence[tuple[int, int]] = ()
) -> Look:
    """Work out how a genome's bearer looks. In a diploid world, a single value counts twice.

    `form` has the places of any genes that are to show another value, each with that value.
    """
    genome = FORM.read(text)
    if in_diploid_world and not genome.chromosomes:
        genome = with_pair(genome, pair_in(genome))
    row, _ = creatures_with([FORM.pack(genome)])
    for place, value in form:
        row["genes"][0, place] = value
    is_diploid = bool(genome.chromosomes)
    return looks_of(row["genes"], row["marker"], row["copies"], row["sex"], hue, is_diploid)[0]
