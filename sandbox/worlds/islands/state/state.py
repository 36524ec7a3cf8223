"""The state of an Islands world. It owns the kernels' arrays, and keeps room in them."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sandbox.compiler.decorators import CACHE_LINE
from sandbox.kit.genome import Genomes
from sandbox.util.threads import Teamwork

from ..genetics.bodies import NO_CHROMOSOMES, genomes_of
from ..land.geography import Geography, geography_of
from ..land.maps import Map
from ..model.diets import are_browsers, diets_of
from ..model.draws import KEY_LIMIT
from ..model.foods import FOOD_COUNT, HEAD_COUNTS
from ..model.habitats import HABITAT_COUNTS
from ..model.loci import MALE
from ..model.params import IslandsParams
from ..model.records import (
    BITE_ROW,
    CARCASS,
    COUNTERS,
    CREATURE,
    ENTRY,
    HAPLOTYPE,
    INTENT,
    PART,
    SEEN,
    TALLY,
    Arrays,
    Record,
    Rows,
    constants_of,
)
from ..model.upheavals import Upheaval, dust_of, under_dust
from ..rules.index import LEAD, build_index
from ..rules.turn import has_room
from ..species.survey import sketch_living
from ..species.tree import SpeciesTree
from .notes import Notes
from .recent import Recent

SPARE_ROWS = 4096
_NO_GENOMES = Genomes.of()


def salt_of(rng: Generator) -> int:
    """Islands never draws from the generator once the map is made, so this names the seed."""
    bits = rng.bit_generator.state["state"]
    return int((bits["state"] ^ bits["inc"] >> 64) % KEY_LIMIT)


@dataclass
class IslandsState:
    map: Map
    land: Rows  # by row and column
    tallies: Rows = field(default_factory=lambda: np.zeros(1, TALLY))
    species: SpeciesTree = field(default_factory=SpeciesTree)
    recent: Recent = field(default_factory=Recent)
    upheavals: tuple[Upheaval, ...] = ()  # the meteors and volcanoes that are still unfolding
    notes: Notes = field(default_factory=Notes)
    salt: int = 0  # as on the last turn, so that the Inspector can foresee the next
    geography: Geography | None = None  # worked out when it is first asked for
    _creatures: Rows = field(default_factory=lambda: np.empty(0, CREATURE))
    _carcasses: Rows = field(default_factory=lambda: np.empty(0, CARCASS))
    # The pairs of the living and of some of the dead. It is replaced, and never written over.
    chromosomes: Rows = field(default_factory=NO_CHROMOSOMES.copy)
    _arrays: Arrays | None = None  # kept from one call of the kernels to the next
    teamwork: Teamwork = field(default_factory=Teamwork)

    def __getstate__(self) -> dict[str, Any]:
        """Leave the spare room, and the chromosomes of the dead, out of a copy."""
        copy = replace(
            self, geography=None, _arrays=None, _creatures=self.creatures, _carcasses=self.carcasses
        )
        if len(self.chromosomes):
            copy.tallies, copy._creatures = self.tallies.copy(), self.creatures.copy()
            copy._keep_living_pairs(spare=0)
        return vars(copy)

    @property
    def tally(self) -> Record:
        return self.tallies[0]

    @property
    def step(self) -> int:
        return int(self.tallies["step"].item())

    @property
    def dust(self) -> float:
        """What meteors have left in the sky. One of size 1 raises 1."""
        return dust_of(self.upheavals, self.step)

    @property
    def creatures(self) -> Rows:
        """The living, in no order."""
        return self._creatures[: self.tally["creatures"]]

    @creatures.setter
    def creatures(self, rows: Rows) -> None:
        self._creatures, self.tally["creatures"] = rows, len(rows)
        self.recount()

    @property
    def carcasses(self) -> Rows:
        return self._carcasses[: self.tally["carcasses"]]

    @carcasses.setter
    def carcasses(self, rows: Rows) -> None:
        self._carcasses, self.tally["carcasses"] = rows, len(rows)
        self.forget_index()

    def geography_at(self, params: IslandsParams) -> Geography:
        """The land as the scene and the tables need it."""
        self.geography = self.geography or geography_of(self.map, self.land, params)
        return self.geography

    def sketch_species(self, params: IslandsParams) -> None:
        """Describe each living species anew, for the field guide."""
        land = self.geography_at(params)
        sketch_living(self.species, self.creatures, land, self.step, params.is_diploid)

    def genomes(self, creatures: Rows) -> Genomes:
        """Pack the genomes of creatures that are alive, or that died in the latest turns."""
        return genomes_of(creatures, self.chromosomes) if len(creatures) else _NO_GENOMES

    def store(self, newcomers: Rows, chromosomes: Rows) -> None:
        """Add the chromosomes that some newcomers point to, and point them to the added rows."""
        if len(chromosomes):
            used = int(self.tally["pair_rows"])
            if used + len(chromosomes) > len(self.chromosomes):
                larger = np.zeros((2 * used + len(chromosomes), 2), HAPLOTYPE)
                larger.view(np.uint8)[:used] = self.chromosomes.view(np.uint8)[:used]
                self.chromosomes = larger
            self.chromosomes[used : used + len(chromosomes)] = chromosomes
            newcomers["pair"] += used
            self.tally["pair_rows"] += len(chromosomes)

    def _keep_living_pairs(self, spare: int) -> None:
        living = self.creatures
        kept = np.zeros((len(living) + spare, 2), HAPLOTYPE)
        kept.view(np.uint8)[: len(living)] = self.chromosomes.view(np.uint8)[living["pair"]]
        self.chromosomes, self.tally["pair_rows"] = kept, len(living)
        living["pair"] = np.arange(len(living))

    def row_of(self, id: int) -> int | None:
        rows = np.flatnonzero(self.creatures["id"] == id)
        return int(rows[0]) if len(rows) else None

    def species_counts(self) -> NDArray[np.int64]:
        return np.bincount(self.creatures["species"], minlength=len(self.species))

    def recount(self) -> None:
        """Work out the sums over the living, which the kernel then keeps up."""
        tally, creatures = self.tally, self.creatures
        tally["genes"] = creatures["genes"].sum(axis=0, dtype=np.int64)
        tally["squares"] = np.square(creatures["genes"], dtype=np.int64).sum(axis=0)
        for name in ("copies", "heterozygous"):
            tally[name] = creatures[name].sum(axis=0, dtype=np.int64)
        tally["males"] = np.count_nonzero(creatures["sex"] == MALE)
        tally["generations"] = creatures["generation"].sum()
        tally["rules"] = creatures["rule_count"].sum(dtype=np.int64)
        diets = diets_of(creatures)
        for diet, name in enumerate(HEAD_COUNTS):
            tally[name] = np.count_nonzero(diets == diet)
        for name, habitat in HABITAT_COUNTS.items():
            tally[name] = np.count_nonzero(creatures["habitat"] == habitat)
        tally["browsers"] = np.count_nonzero(are_browsers(creatures))
        tally["species"] = np.count_nonzero(self.species_counts())
        self.forget_index()

    def forget_index(self) -> None:
        """Call this after any change that is not a turn."""
        self._arrays = None

    def arrays(self, params: IslandsParams, salt: int) -> Arrays:
        """What the kernels work on, with the index built, and room for at least one turn."""
        constants = constants_of(under_dust(params, self.dust) if self.upheavals else params, salt)
        self.tally["born_rows"] = self.tally["dead_rows"] = self.tally["bite_rows"] = 0
        kept = self._arrays
        if kept is None or kept.constants is not constants or not has_room(kept):
            kept = self._arrays = self._new_arrays(constants)
            build_index(kept)
        return kept

    def _new_arrays(self, constants: Record) -> Arrays:
        living, remains = len(self.creatures), len(self.carcasses)
        self._creatures = _with_room(self._creatures, living, 2 * living)
        self._carcasses = _with_room(self._carcasses, remains, remains + living)
        if constants["is_diploid"] and self.tally["pair_rows"] + 1.25 * living > len(
            self.chromosomes
        ):
            self._keep_living_pairs(spare=living * 3 // 2 + SPARE_ROWS)
        most = len(self._creatures)
        return Arrays(
            constants,
            self.tally,
            aligned(1, COUNTERS)[0],
            aligned(1, PART),
            self.land.reshape(-1),
            self._creatures,
            self.chromosomes,
            aligned(most, INTENT),
            self._carcasses,
            np.empty(most + len(self._carcasses) + LEAD, ENTRY),
            np.empty(2 * constants["bucket_rows"] * constants["bucket_columns"] + 1, np.uint32),
            np.empty(most, ENTRY),
            np.empty(most, np.int32),
            self.species_counts(),
            np.empty(2 * living + SPARE_ROWS, CREATURE),
            np.empty(2 * living + SPARE_ROWS, CREATURE),
            np.empty(2 * living + SPARE_ROWS, BITE_ROW),
            **_own_arrays(0, len(self.species)),
        )


def for_threads(arrays: Arrays, count: int) -> list[Arrays]:
    parts, species = aligned(count, PART), len(arrays.eaten)
    return [arrays._replace(parts=parts, **_own_arrays(each, species)) for each in range(count)]


def _own_arrays(thread: int, species: int) -> dict[str, Any]:
    return {
        "eaten": aligned(species, np.dtype((np.int64, FOOD_COUNT))),
        "seen": aligned(1, SEEN)[0],
        "thread": thread,
    }


def _with_room(rows: Rows, used: int, needed: int) -> Rows:
    if len(rows) >= needed + SPARE_ROWS // 8:
        return rows
    larger = aligned(needed + needed // 4 + SPARE_ROWS // 4, rows.dtype)
    larger[:used] = rows[:used]
    return larger


def aligned(count: int, dtype: np.dtype[np.void]) -> Rows:
    """Zeroed rows that begin a cache line, and share none with another array."""
    room = np.zeros(count * dtype.itemsize + 2 * CACHE_LINE, np.uint8)
    return np.ndarray(count, dtype, room, -room.ctypes.data % CACHE_LINE)
