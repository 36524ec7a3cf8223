"""What the story of a run remembers. No rule reads it, and it is no part of the digest."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from msgspec import Meta, Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from sandbox.errors import SandboxError, blaming
from sandbox.kit.ecosystem.endings import Headcount
from sandbox.kit.edits import Count, Id
from sandbox.kit.world import Saved
from sandbox.util.files import decoding
from sandbox.util.packing import Shared

from ..model.habitats import HABITATS
from ..species.divide import Divide
from ..species.origins import FEATURES, Inheritance, Origin, Origins
from ..species.sketch import Sketch, check_sketch
from ..species.tree import Number

VISIT_EVERY, VISITS = 1_000, 8  # turns between visits to a species, and how many are kept
HOME_CELLS = 16

Figure = Annotated[float, Meta(ge=-1e9, le=1e9)]
Habitat = Annotated[int, Meta(ge=0, lt=len(HABITATS))]
Phrase = Annotated[str, Meta(max_length=400)]


class Home(Struct, frozen=True, array_like=True, gc=False):
    """The conditions in a sample of the cells that a species lived in."""

    ground: Figure  # the share of them that it can enter
    sea_level: Figure
    depth: Figure  # of the water, in metres, up to that from which seaweed grows least
    warmth: Figure
    moisture: Figure
    growth: Figure  # the parameter
    dust: Figure
    neighbours: tuple[tuple[Number, Count], ...]  # the commonest rivals nearby, and their numbers
    own: Count  # its own members nearby
    prey: Count  # the plant eaters nearby
    rain: Figure = 0  # the parameter


class Visit(Headcount):
    """A species at one step, with where it lived and what that was like."""

    cells: Annotated[tuple[Count, ...], Meta(min_length=1, max_length=HOME_CELLS)]
    fur: Figure
    deepest: Count
    habitat: Habitat
    eats_meat: bool
    home: Home
    # The rivals that have been released near those cells since this visit, by species.
    newcomers: tuple[tuple[Number, Count], ...] = ()


class Words(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The claims that make up the description of a species. One that is not made is ""."""

    size: Phrase = ""
    feature: Phrase = ""
    habitat: Habitat = 0
    other_habitat: Habitat | None = None  # one that about as many members have
    food: Literal["", "forage", "canopy", "carrion", "prey", "meat", "plants"] = ""
    eats_seaweed: bool = False
    sideline: Phrase = ""
    ground: Phrase = ""
    climate: Phrase = ""
    place: Phrase = ""
    habits: tuple[Phrase, ...] = ()  # actions, the longest held first
    ornament: Phrase = ""
    is_choosy: bool = False


class Biography(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What is told of a species on its card."""

    parted: Count | None = None  # when it came to live apart from its parent species
    inherited: tuple[Inheritance, ...] = ()  # what its way of life needs, the decisive first
    words: Words | None = None
    seen: Words | None = None  # all that was true at the last survey, including what was new
    end: Phrase = ""  # why it died out, as in "it starved"
    # It and its description when it last had half of its greatest recent numbers. One that has died
    # out is shown so, since its last few may have been unlike the rest.
    prime: tuple[Sketch, Words | None] | None = None


class Tenure(Struct, frozen=True, array_like=True):
    """The species that last had a way of life, and the survey since which none has."""

    species: tuple[Number, ...]
    lost: Count | None = None


_UNKNOWN = Biography()


@dataclass
class Notes:
    has_begun: bool = False  # a released save has no notes, and they begin when it next changes
    origins: Origins = field(default_factory=Origins)
    visits: dict[int, list[Visit]] = field(default_factory=dict)  # of the living, by species
    biographies: Shared[Biography] = field(default_factory=Shared)  # by species
    # By cell: whether it is on an island that has been settled.
    settled: NDArray[np.bool_] = field(default_factory=lambda: np.zeros(0, np.bool_))
    land_changed: bool = False  # since the last survey
    tenures: dict[str, Tenure] = field(default_factory=dict)  # by the kind of its first event
    divide: Divide = field(default_factory=Divide)  # at the last survey

    def biography(self, number: int) -> Biography:
        return self.biographies[number] if number < len(self.biographies) else _UNKNOWN

    def revise(self, changes: dict[int, dict[str, Any]]) -> None:
        """Set some fields of the biographies of some species."""
        missing = max(changes, default=-1) + 1 - len(self.biographies)
        biographies = [*self.biographies, *[_UNKNOWN] * missing]
        for number, fields in changes.items():
            biographies[number] = replace(biographies[number], **fields)
        self.biographies = Shared(biographies)


class SavedNotes(Saved):
    threshold: int
    lines: dict[str, list[tuple[Id, list[Id]]]]  # by feature: each origin, and its living heirs
    origins: list[Origin]
    apart: list[tuple[Count, list[Id]]]
    visits: list[tuple[Number, Annotated[list[Visit], Meta(min_length=1, max_length=VISITS + 1)]]]
    biographies: list[Biography]
    settled: list[Count]  # the cells at which each stretch of settled cells begins and ends
    land_changed: bool = False
    tenures: dict[str, Tenure] = {}
    divide: Divide = Divide()


def dump_notes(notes: Notes, living: NDArray[np.void]) -> SavedNotes | None:
    if not notes.has_begun:
        return None
    origins = notes.origins.of_living(living)
    return SavedNotes(
        origins.threshold,
        {feature: _grouped(line) for feature, line in origins.lines.items()},
        list(origins.known.values()),
        _grouped(origins.apart),
        sorted(notes.visits.items()),
        list(notes.biographies),
        np.flatnonzero(np.diff(notes.settled, prepend=False, append=False)).tolist(),
        notes.land_changed,
        dict(sorted(notes.tenures.items())),
        notes.divide,
    )


def load_notes(plain: object, species: int, cells: int) -> Notes:
    """Read the notes of a world that has had so many species, and has so many cells."""
    with decoding("notes"):
        saved = msgspec.convert(plain, SavedNotes)
    visits = [visit for _, each in saved.visits for visit in each]
    numbers = [number for number, _ in saved.visits]
    numbers += [at for visit in visits for at, _ in (*visit.home.neighbours, *visit.newcomers)]
    if max([len(saved.biographies) - 1, *numbers]) >= species:
        raise SandboxError("notes: they tell of a species that the world has not had")
    if any(max(visit.cells) >= cells for visit in visits) or max([0, *saved.settled]) > cells:
        raise SandboxError("notes: a cell is outside the map")
    with blaming("notes"):
        for sketch, _ in filter(None, (each.prime for each in saved.biographies)):
            check_sketch(sketch, cells)
    edges = np.bincount(np.array(saved.settled, np.intp), minlength=cells + 1)
    lines = {feature: _ungrouped(saved.lines.get(feature, [])) for feature in FEATURES}
    known = {origin.id: origin for origin in saved.origins}
    return Notes(
        True,
        Origins(saved.threshold, lines, known, _ungrouped(saved.apart)),
        dict(saved.visits),
        Shared(saved.biographies),
        edges.cumsum()[:cells] % 2 == 1,
        saved.land_changed,
        saved.tenures,
        saved.divide,
    )


def _grouped(values: dict[int, int]) -> list[tuple[int, list[int]]]:
    groups: dict[int, list[int]] = {}
    for id, value in values.items():
        groups.setdefault(value, []).append(id)
    return sorted(groups.items())


def _ungrouped(groups: list[tuple[int, list[int]]]) -> dict[int, int]:
    return {id: value for value, ids in groups for id in ids}
