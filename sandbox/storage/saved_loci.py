"""The counts of genotypes at each census, as a save holds them."""

from typing import Annotated

import numpy as np
from msgspec import Meta

from ..engine.origin import FileStruct, Step
from ..errors import SandboxError
from ..records.loci import GENOTYPES, MAX_CENSUSES, Counts, LocusCounts, LocusRecord

MAX_LOCI = 100
MAX_COUNT = 2**40


class SavedLocusCounts(FileStruct, frozen=True):
    """A `LocusCounts` whose arrays are numbers between spaces, which is far smaller than a list."""

    step: Step
    groups: list[str]
    genotypes: Annotated[dict[str, str], Meta(max_length=MAX_LOCI)]
    heterozygous: str


SavedLoci = Annotated[list[SavedLocusCounts], Meta(max_length=MAX_CENSUSES)]


def dump_loci(record: LocusRecord, step: int) -> list[SavedLocusCounts]:
    def text(counts: Counts) -> str:
        return " ".join(map(str, counts.ravel().tolist()))

    return [
        SavedLocusCounts(
            each.step,
            list(each.groups),
            {locus: text(counts) for locus, counts in each.genotypes.items()},
            text(each.heterozygous),
        )
        for each in record.censuses
        if each.step <= step
    ]


def load_loci(saved: list[SavedLocusCounts], step: int) -> LocusRecord:
    by_step = {each.step: each for each in saved if each.step <= step}
    return LocusRecord([_loaded(by_step[at]) for at in sorted(by_step)])


def _loaded(saved: SavedLocusCounts) -> LocusCounts:
    def counts(name: str, text: str, *shape: int) -> Counts:
        try:
            numbers = np.array(text.split(), np.int64).reshape(shape)
            if np.all((numbers >= 0) & (numbers <= MAX_COUNT)):
                return numbers
        except (ValueError, OverflowError):
            pass
        wanted = f"{np.prod(shape):,} counts with spaces between"
        raise SandboxError(f"at step {saved.step:,}, {name} must be {wanted}")

    rows, width = len(saved.groups), len(GENOTYPES)
    return LocusCounts(
        saved.step,
        tuple(saved.groups),
        {locus: counts(locus, text, rows, width) for locus, text in saved.genotypes.items()},
        counts("heterozygous", saved.heterozygous, rows),
    )
