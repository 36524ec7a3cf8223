"""The record of every species that has lived. Those that are gone cost a turn no time."""

import pickle
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from copy import deepcopy
from functools import cached_property
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from sandbox.kit.edits import Count
from sandbox.kit.world import Saved
from sandbox.util.packing import Shared

from ..model.foods import DIETS
from ..model.genes import FIRST_GENES, GENE_COUNT
from .sketch import Sketch

MAX_NAME = 60
MAX_PERIODS = 512

Number = Annotated[int, Meta(ge=0, le=2**31 - 1)]


class Species(Saved):
    """Its number is its place in the list. `genes` and `diet` are as last surveyed."""

    name: Annotated[str, Meta(min_length=1, max_length=MAX_NAME)]
    born: Count
    hue: Annotated[int, Meta(ge=0, lt=360)]
    genes: Annotated[
        list[Annotated[float, Meta(ge=0, le=1000)]],
        Meta(min_length=FIRST_GENES, max_length=GENE_COUNT),
    ]
    diet: Annotated[int, Meta(ge=0, lt=len(DIETS))] = 0
    parent: Number | None = None
    died: Count | None = None
    merged_into: Number | None = None
    # Its members' turns, added up over each period from the one in which it was born.
    lived: Annotated[list[Count], Meta(max_length=2 * MAX_PERIODS)] = []
    linked: Number = 0  # how many surveys in a row found that it could breed with a relative
    deaths: dict[str, Count] = {}  # of its members, by cause
    sketch: Sketch | None = None
    designed: bool = False  # its user made it, and chose its name and hue


class ClosedSpecies(Struct, frozen=True, gc=False):
    """A `Species` that is gone, in a sixth of the memory. Every copy of a run shares it."""

    name: str
    born: int
    hue: int
    diet: int
    parent: int | None
    died: int | None
    merged_into: int | None
    designed: bool
    lived: tuple[int, ...]
    rest: bytes  # the other fields, compressed

    def in_full(self) -> Species:
        species: Species = pickle.loads(zlib.decompress(self.rest))
        return replace(species, name=self.name, lived=list(self.lived))


def _closed(species: Species) -> ClosedSpecies:
    kept = (getattr(species, name) for name in ClosedSpecies.__struct_fields__[:-2])
    rest = zlib.compress(pickle.dumps(replace(species, name="", lived=[])))
    return ClosedSpecies(*kept, tuple(species.lived), rest)  # type: ignore[call-arg]


class SpeciesTree:
    """By number. `tree[number]` can be changed in place until the species' record is closed.

    A loop over the tree expands every record. A loop over its `outlines` is a hundred times faster.
    """

    def __init__(self, records: Iterable[Species] = ()) -> None:
        self.open = dict(enumerate(records))
        self.outlines: list[Species | ClosedSpecies] = list(self.open.values())

    def __len__(self) -> int:
        return len(self.outlines)

    def __getitem__(self, number: int) -> Species:
        record = self.outlines[number]
        return record.in_full() if isinstance(record, ClosedSpecies) else record

    def __iter__(self) -> Iterator[Species]:
        return map(self.__getitem__, range(len(self)))

    def __getstate__(self) -> tuple[Any, ...]:
        closed: list[object] = list(self.outlines)
        for number in self.open:
            closed[number] = None
        return Shared(closed), self.open

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.outlines, self.open = list(state[0]), state[1]
        for number, species in self.open.items():
            self.outlines[number] = species

    @cached_property
    def names(self) -> set[str]:
        return {each.name for each in self.outlines}

    @cached_property
    def genus_sizes(self) -> Counter[str]:
        """How many of the names begin with each word, and go on after it."""
        return Counter(name.partition(" ")[0] for name in self.names if " " in name)

    def copies(self) -> list[Species]:
        return [deepcopy(each) if at in self.open else each for at, each in enumerate(self)]

    def append(self, species: Species) -> None:
        if " " in species.name and species.name not in self.names:
            self.genus_sizes[species.name.partition(" ")[0]] += 1
        self.names.add(species.name)
        self.open[len(self)] = species
        self.outlines.append(species)

    def close_ended(self, counts: NDArray[np.int64]) -> None:
        """Close the records of those that have ended. `counts` are the members of each."""
        for number in [at for at, each in self.open.items() if each.died is not None]:
            if not counts[number]:
                self.outlines[number] = _closed(self.open.pop(number))

    def rename(self, number: int, name: str) -> None:
        self._change(number, name=name)
        for index in ("names", "genus_sizes"):
            vars(self).pop(index, None)

    def set_lived(self, number: int, lived: list[int]) -> None:
        self._change(number, lived=lived if number in self.open else tuple(lived))

    def _change(self, number: int, **fields: Any) -> None:
        if number in self.open:
            self.outlines[number] = self.open[number] = replace(self.open[number], **fields)
        else:
            self.outlines[number] = replace(self.outlines[number], **fields)
