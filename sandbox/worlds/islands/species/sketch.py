"""What the members of a species are like, in whole numbers. The extinct are known only by this."""

from collections import Counter
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray

from sandbox.errors import SandboxError
from sandbox.kit.ecosystem.rules import RuleGenome
from sandbox.kit.edits import Count
from sandbox.kit.report import FOUNDER

from ..genetics.genome import FORM
from ..land.geography import Geography
from ..model.diets import eaten_by_diet
from ..model.foods import LEAVES, SEAWEED
from ..model.genes import GENE_COUNT, ORNAMENT, PREFERENCE
from ..model.habitats import HABITATS, ON_LAND, THE_SEA
from ..model.loci import EYES, FEMALE, MALE, NAMED_LOCI, SPOTS, TAIL
from ..model.records import CELL, Rows
from .herds import moves_in_herds

SAMPLE = 48  # members whose rules, markers and places are looked at
MAX_HABITS, MAX_ISLANDS = 20, 3
WHOLE = 10_000  # shares are in parts of this

Share = Annotated[int, Meta(ge=0, le=WHOLE)]
Shares = tuple[tuple[Annotated[str, Meta(max_length=100)], Share], ...]  # the largest first


class Sketch(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    step: Count
    members: Count
    genome: str  # the mean genes, the commoner marker bits and looks, and the commonest rules
    habits: Annotated[
        Shares, Meta(max_length=MAX_HABITS)
    ]  # rules, by the turns on which they fired
    meals: tuple[Share, Share, Share]  # of the energy from plants, carrion and prey
    islands: Annotated[Shares, Meta(max_length=MAX_ISLANDS)]
    cells: Annotated[tuple[Count, ...], Meta(max_length=SAMPLE)]  # where some members stood
    warmth: Annotated[int, Meta(ge=-1000, le=1000)]  # of the members' places, in °C
    moisture: Annotated[int, Meta(ge=0, le=100)]
    habitat: Annotated[int, Meta(ge=0, lt=len(HABITATS))] = ON_LAND  # the commonest
    # The parts of the share from plants that were seaweed and leaves.
    seaweed: Share = 0
    leaves: Share = 0
    moves_in_herds: bool = False

    @property
    def share_of_each_food(self) -> tuple[int, ...]:
        """Its shares of energy, in the order of FOODS."""
        plants, carrion, prey = self.meals
        return max(plants - self.seaweed - self.leaves, 0), carrion, prey, self.seaweed, self.leaves


def sketch_of(
    creatures: Rows, rows: NDArray[np.intp], land: Geography, step: int, is_diploid: bool
) -> Sketch:
    """`rows` are in order of key, which is random, so the first of them are a fair sample."""
    count, sample = len(rows), creatures[rows[:SAMPLE]]
    cells = creatures["y"][rows] // CELL * land.island.shape[1] + creatures["x"][rows] // CELL
    on_islands = Counter(land.island.flat[cells].tolist()).most_common(MAX_ISLANDS)
    return Sketch(
        step=step,
        members=count,
        genome=(_unusual_looks(creatures["copies"][rows]) if is_diploid else "")
        + _typical_genome(creatures, rows, sample),
        habits=_habits(sample, step),
        islands=tuple(
            (land.islands[at].name if at >= 0 else THE_SEA, WHOLE * each // count)
            for at, each in on_islands
        ),
        cells=tuple(cells[:SAMPLE].tolist()),
        warmth=round(int(np.rint(land.warmth.flat[cells]).sum(dtype=np.int64)) / count),
        moisture=round(int(land.moisture.flat[cells].sum(dtype=np.int64)) / count),
        habitat=habitat_of(creatures, rows),
        moves_in_herds=moves_in_herds(creatures, rows, sample, land),
        **shares_of_meals(creatures["ate"][rows].astype(np.int64)),
    )


def check_sketch(sketch: Sketch, cells: int) -> None:
    """Refuse a stored sketch that cannot be shown on a map of so many cells."""
    FORM.read(sketch.genome)
    for rule, _ in sketch.habits:
        FORM.vocabulary.read(rule)
    if max(sketch.cells, default=0) >= cells:
        raise SandboxError("one of its cells is outside the map")


def shares_of_meals(eaten: NDArray[np.int64]) -> dict[str, Any]:
    """Work out a sketch's shares of energy, from some rows with a column for each food."""
    by_food = eaten.sum(axis=0, keepdims=True)
    energies = [*eaten_by_diet(by_food)[0].tolist(), *by_food[0, [SEAWEED, LEAVES]].tolist()]
    *meals, seaweed, leaves = (WHOLE * each // max(int(by_food.sum()), 1) for each in energies)
    return {"meals": tuple(meals), "seaweed": seaweed, "leaves": leaves}


def habitat_of(creatures: Rows, rows: NDArray[np.intp]) -> int:
    """Return the commonest habitat among some creatures."""
    return int(np.bincount(creatures["habitat"][rows]).argmax())


def showing_each_gene(sexes: NDArray[np.int8]) -> NDArray[np.int64]:
    """Count those who show each gene, or 1 if none does, to divide its sum by.

    A female shows no ornament and a male no preference, so each is 0 and is left out of the mean.
    """
    counts = np.full(GENE_COUNT, len(sexes), np.int64)
    counts[ORNAMENT] -= np.count_nonzero(sexes == FEMALE)
    counts[PREFERENCE] -= np.count_nonzero(sexes == MALE)
    return np.maximum(counts, 1)


def _unusual_looks(copies: NDArray[np.int8]) -> str:
    """Write a genome's line for spots, no tail or red eyes, if most of these diploids show it.

    The morph needs none, as it is part of the mean coat.
    """
    lines = ""
    for at in (SPOTS, TAIL, EYES):  # at each, `copies` counts the dominant allele, which is 0
        locus, allele = NAMED_LOCI[at], int(2 * np.count_nonzero(copies[:, at]) < len(copies))
        if allele != locus.usual:
            lines += f"{locus.name}: {locus.letters[allele]}\n"
    return lines


def _typical_genome(creatures: Rows, rows: NDArray[np.intp], sample: Rows) -> str:
    counts = showing_each_gene(creatures["sex"][rows])
    means = (2 * creatures["genes"][rows].sum(axis=0, dtype=np.int64) + counts) // (2 * counts)
    bits = np.unpackbits(sample["marker"].astype(">i8").view(np.uint8)).reshape(len(sample), -1)
    marker = int.from_bytes(np.packbits(2 * bits.sum(axis=0) > len(sample)).tobytes(), "big")
    lists = zip(sample["rules"].tolist(), sample["rule_count"].tolist(), strict=True)
    [(codes, _)] = Counter(tuple(each[: 2 * count]) for each, count in lists).most_common(1)
    rules = tuple(zip(codes[::2], codes[1::2], strict=True))
    return FORM.text(FORM.pack(RuleGenome((*means.tolist(), marker), rules)))


def turns_lived(creatures: Rows, step: int) -> NDArray[np.int64]:
    """Count the turns that each has taken. A founder may have landed at some age."""
    return np.where(
        creatures["operator"] == FOUNDER,
        np.minimum(creatures["age"], step - creatures["born"]),
        creatures["age"],
    )


def _habits(sample: Rows, step: int) -> Shares:
    who, which = np.nonzero(sample["fired"])
    codes = sample["rules"].reshape(len(sample), -1, 2)[who, which].tolist()
    fired = Counter[tuple[int, int]]()
    for (condition, action), times in zip(codes, sample["fired"][who, which].tolist(), strict=True):
        fired[condition, action] += times
    turns = max(int(turns_lived(sample, step).sum(dtype=np.int64)), fired.total())
    shares = ((rule, WHOLE * times // turns) for rule, times in fired.most_common(MAX_HABITS))
    return tuple((FORM.vocabulary.text(rule), share) for rule, share in shares if share)
