"""Judge genomes from a script: by their score, or against each other."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .analysis.contests.arena import (
    DEFAULT_SEEDS,
    DEFAULT_STEPS,
    Arena,
    remarks,
    seed_range,
    shares,
)
from .analysis.genomes.scoring import scored
from .errors import SandboxError, explaining_memory_errors
from .kit.params import Value
from .kit.world import Score
from .storage.genomefile import parse_genome_file
from .storage.sources import resolve
from .util.files import StrPath


def score(source: StrPath, genome: str, seed: int | None = None, **params: Value) -> Score:
    """Score a genome, given as text, in the world that `source` begins with.

    Where the seed draws the board and none is given, the board is that of seed 1.
    """
    result, note = scored(source, parse_genome_file(genome), seed, params)
    if note:
        warnings.warn(note, stacklevel=2)
    return result


@explaining_memory_errors()
def arena(
    source: StrPath,
    genomes: Sequence[str] | Mapping[str, str],
    *,
    seeds: int = DEFAULT_SEEDS,
    steps: int = DEFAULT_STEPS,
    first_seed: int = 1,
    **params: Value,
) -> dict[str, NDArray[Any]]:
    """Set genomes against each other in the world of `source`, once for each seed.

    The table has a row for each genome, with its mean share of the ancestry of those alive at the
    end.
    """
    if isinstance(genomes, str):
        raise SandboxError("give the genomes as a list of texts, or as a dict of them by name")
    named = dict(genomes if isinstance(genomes, Mapping) else enumerate(genomes, start=1))
    contest = Arena.at(resolve(source), [*map(parse_genome_file, named.values())], steps, params)
    chosen = seed_range(seeds, first_seed)
    notice = contest.notice(chosen[0])
    bouts = [contest.bout(seed) for seed in chosen]
    for remark in filter(None, (notice, *remarks(bouts))):
        warnings.warn(remark, stacklevel=3)
    results = [asdict(share) for share in shares(bouts)]
    names = {"share": "mean", "ci_low": "low", "ci_high": "high", "wins": "wins", "ties": "ties"}
    columns = {name: np.array([each[key] for each in results]) for name, key in names.items()}
    return {"side": np.array(list(named))} | columns
