"""Breeding two genomes outside any run, with a world's own heredity."""

from functools import cache
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from ...catalog import load_world
from ...engine.origin import AnyOrigin
from ...errors import SandboxError, blaming, explaining_memory_errors, quoted
from ...kit.ecosystem.genetics import HasGenetics
from ...kit.edits import SetParams
from ...kit.params import Value, checked, override
from ...kit.world import AnyWorld
from ...storage.genomefile import parse_genome_file
from ...storage.sources import resolve, whole
from ...util.files import StrPath

MOST_YOUNG = 100_000  # in one cross


@runtime_checkable
class RunLike(Protocol):
    """What a cross reads of a `sandbox.Run`."""

    @property
    def world(self) -> str: ...

    @property
    def params(self) -> dict[str, Value]: ...


@explaining_memory_errors()
def cross(
    source: StrPath | RunLike,
    mother: str,
    father: str,
    count: int = 1000,
    seed: int = 1,
    **params: Value,
) -> dict[str, NDArray[Any]]:
    """Breed two genomes with the parameters of `source`, and return a table of the living young.

    Nothing mutates, unless `mutation=True` asks for it. A run that is given is not changed.
    """
    count, seed = whole("the count", count, 1, MOST_YOUNG), whole("the seed", seed)
    if isinstance(source, RunLike):
        world, given = load_world(source.world), source.params
    else:
        origin = resolve(source)
        world, given = load_world(origin.world), _starting_params(origin)
    if not isinstance(world, HasGenetics):
        raise SandboxError(f"{world.name} has no crosses; the creatures of islands can be crossed")
    parents = _parent(world, "the mother", mother), _parent(world, "the father", father)
    chosen = override(world.params(), given | {"mutation": False} | checked(world.params, params))
    young = world.cross(chosen, *parents, count, seed).young
    genomes = np.fromiter(map(cache(world.genome.text), young.genomes), object)
    return {"id": young.ids, **young.columns, "genome": genomes}


def _starting_params(origin: AnyOrigin) -> dict[str, Value]:
    """Return the parameters that an origin has at its first step, without building its world."""
    if origin.snapshot:
        return dict(origin.snapshot.params)
    params = dict(origin.params)
    for edit in (edit for group in origin.schedule if group.step == 0 for edit in group.edits):
        params |= edit.values if isinstance(edit, SetParams) else {}
    return params


def _parent(world: AnyWorld, role: str, text: object) -> str:
    """Return the genome in a text, which may have the header of a genome file."""
    with blaming(role):
        if not isinstance(text, str):
            raise SandboxError(f"a genome is given as text, not as {quoted(text)}")
        genome_file = parse_genome_file(text)
        genome_file.check_world(world)
    return genome_file.genome
