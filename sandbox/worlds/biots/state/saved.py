"""Save and load the field."""

from functools import lru_cache
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta

from sandbox.errors import SandboxError, blaming, unknown
from sandbox.kit.edits import Count, Id
from sandbox.kit.genome import Genomes
from sandbox.kit.world import Saved

from ..model.causes import OPERATORS, TOTALS
from ..model.codes import set_of
from ..model.constants import LONGEST_MEAL, MOST_VENOM, WORST_INFECTION
from ..model.genome import FORM
from ..model.kinds import BIOTS, EGG, EVERYTHING, HEADINGS, KINDS, MEAT, SPECIES, WITH_GENOME
from ..model.params import MAX_SIDE, BiotsParams
from ..model.words import MAX_RULES
from ..space.field import MAX_AGE, MAX_COUNT, MAX_ENERGY, MAX_GENERATION, MAX_THINGS, NONE, Rows
from .batch import Batch
from .state import Announced, BiotsState

ThingId = Annotated[int, Meta(ge=1, le=2**62)]
Px = Annotated[int, Meta(ge=0, lt=MAX_SIDE)]
Age = Annotated[int, Meta(ge=0, le=MAX_AGE)]
MaxAge = Annotated[int, Meta(ge=-MAX_AGE, le=MAX_AGE)]  # attacks can make it negative
Times = Annotated[int, Meta(ge=0, le=MAX_COUNT)]
_AT_MOST = Meta(max_length=2 * MAX_THINGS)


class SavedThing(Saved, gc=False):
    id: ThingId
    kind: str
    x: Px
    y: Px
    age: Age
    max_age: MaxAge
    energy: Annotated[int, Meta(ge=0, le=MAX_ENERGY)] = 0
    grown: bool = False
    permanent: bool = False
    killed: bool = False  # meat, where diets are recorded


class SavedEgg(Saved, kw_only=True, gc=False):
    id: ThingId
    x: Px
    y: Px
    age: Age
    max_age: MaxAge
    energy: Annotated[int, Meta(ge=1, le=MAX_ENERGY)]
    permanent: bool = False
    origin: str
    parent: Id = 0
    mate: Id = 0
    generation: Annotated[int, Meta(ge=0, le=MAX_GENERATION)] = 0
    hue: Annotated[int, Meta(ge=0, lt=360)] = 0
    infection: Annotated[int, Meta(ge=0, le=WORST_INFECTION)] = 0
    genome: str


class SavedBiot(SavedEgg, kw_only=True, gc=False):
    heading: str
    asleep: bool = False
    pain: bool = False
    seed: Literal["apple tree", "cherry tree", "pine"] | None = None
    aloft: bool = False
    busy: Annotated[int, Meta(ge=0, le=LONGEST_MEAL)] = 0
    venom: Annotated[int, Meta(ge=0, le=MOST_VENOM)] = 0
    load: Id = 0
    offspring: Times = 0
    firing: Annotated[int, Meta(ge=0, lt=MAX_RULES)] | None = None  # counted from 0
    idle: Times = 0
    # The turns on which each rule acted. After an edit to the genome it need not be as long.
    fired: Annotated[tuple[Times, ...], Meta(max_length=MAX_RULES)] = ()


class SavedBiots(Saved):
    next_id: ThingId
    totals: dict[str, Count] = {}  # those that are not 0
    established: tuple[str, ...] = ()
    most_biots: Count = 0
    latest_generation: Count = 0
    biots: Annotated[list[SavedBiot], _AT_MOST] = []
    eggs: Annotated[list[SavedEgg], _AT_MOST] = []
    things: Annotated[list[SavedThing], _AT_MOST] = []
    diets: dict[str, tuple[Count, Count]] = {}  # by species: energy from all food, and from kills


# The fields that are saved just as they stand in a row of things, or of lives.
_OF_ANY_THING = ("id", "x", "y", "age", "max_age", "energy", "permanent")
_OF_ANY_LIFE = ("parent", "mate", "generation", "hue", "infection")
_OF_A_BIOT = ("asleep", "pain", "offspring", "idle", "aloft", "busy", "venom", "load")
_WITHOUT_GENOME = EVERYTHING & ~WITH_GENOME

_text = lru_cache(8192)(FORM.text)
_parse = lru_cache(8192)(FORM.parse)


def dump(state: BiotsState) -> SavedBiots:
    contents, announced = state.contents, state.announced
    things = contents.things.take(state.slots(_WITHOUT_GENOME))
    meat = things["kind"] == MEAT
    columns = _columns(things, _OF_ANY_THING) | {
        "kind": _names(things["kind"], KINDS),
        "grown": (things["grown"] & ~meat).tolist(),
        "killed": (things["grown"] & meat).tolist(),
    }
    diets = zip(SPECIES, state.tally["food"].tolist(), state.tally["prey"].tolist(), strict=True)
    eggs = _bearer_columns(contents.pick(state.slots(set_of(EGG))))
    biots = _biot_columns(contents.pick(state.slots(BIOTS)))
    return SavedBiots(
        int(state.tally["next_id"]),
        {name: int(state.tally[name]) for name in TOTALS if state.tally[name]},
        tuple(SPECIES[species] for species in sorted(announced.established)),
        announced.most_biots,
        announced.latest_generation,
        _structs(SavedBiot, biots),
        _structs(SavedEgg, eggs),
        list(map(SavedThing, *(columns[name] for name in SavedThing.__struct_fields__))),
        {name: (food, prey) for name, food, prey in diets if food or prey},
    )


def _columns(rows: Rows, names: tuple[str, ...]) -> dict[str, list[Any]]:
    return {name: rows[name].tolist() for name in names}


def _names(codes: Rows, names: tuple[str, ...]) -> list[str | None]:
    return [None if code == NONE else names[code] for code in codes.tolist()]


def _structs(struct: type, columns: dict[str, list[Any]]) -> list[Any]:
    rows = zip(*columns.values(), strict=True)
    return [struct(**dict(zip(columns, row, strict=True))) for row in rows]


def _bearer_columns(batch: Batch) -> dict[str, list[Any]]:
    return {
        **_columns(batch.things, _OF_ANY_THING),
        **_columns(batch.lives, _OF_ANY_LIFE),
        "origin": _names(batch.lives["operator"], OPERATORS),
        "genome": [_text(genome) for genome in batch.genomes()],
    }


def _biot_columns(batch: Batch) -> dict[str, list[Any]]:
    lives, fired = batch.lives, tuple(batch.rules["fired"].tolist())
    spans = lives[["first", "length"]].tolist()
    return {
        **_bearer_columns(batch),
        **_columns(lives, _OF_A_BIOT),
        "heading": _names(batch.things["heading"], HEADINGS),
        "seed": _names(lives["seed"], KINDS),
        "firing": [None if index == NONE else index for index in lives["firing"].tolist()],
        "fired": [fired[first : first + length] for first, length in spans],
    }


def load(saved: SavedBiots, params: BiotsParams, step: int) -> BiotsState:
    state = BiotsState(params)
    state.step, state.tally["next_id"] = step, saved.next_id
    for name, total in saved.totals.items():
        _code("total", name, tuple(TOTALS))
        state.tally[name] = total
    for name, diet in saved.diets.items():
        species = _code("species", name, SPECIES)
        state.tally["food"][species], state.tally["prey"][species] = diet
    established = {_code("species", name, SPECIES) for name in saved.established}
    state.announced = Announced(established, saved.most_biots, saved.latest_generation)
    biots, eggs, things = (
        sorted(each, key=lambda thing: thing.id) for each in (saved.biots, saved.eggs, saved.things)
    )
    batches = [_load_biots(biots), _load_bearers("egg", eggs), _load_things(things)]
    batches[1].things["kind"] = EGG
    _check(batches, params, saved.next_id)
    state.add(*batches)
    return state


def _check(batches: list[Batch], params: BiotsParams, next_id: int) -> None:
    ids, times = np.unique(
        np.concatenate([each.things["id"] for each in batches]), return_counts=True
    )
    if (times > 1).any():
        raise SandboxError(f"two things have the id {ids[times.argmax()]}")
    if ids.max(initial=0) >= next_id:
        raise SandboxError(f"next_id must be above every id, and {ids[-1]} is in use")
    for batch in batches:
        things, lives = batch.things, batch.lives
        for id in things["id"][(things["x"] >= params.width) | (things["y"] >= params.height)]:
            raise SandboxError(f"{id} lies outside the field of {params.width} × {params.height}")
        younger = np.maximum(lives["parent"], lives["mate"]) >= things["id"][: len(lives)]
        for id in things["id"][np.flatnonzero(younger)]:
            raise SandboxError(f"the parents of {id} must have lower ids than it has")


def _code(what: str, name: str, names: tuple[str, ...]) -> int:
    if name not in names:
        raise SandboxError(unknown(what, name, names))
    return names.index(name)


def _codes(saved: list[Any], field: str, names: tuple[str, ...]) -> list[int]:
    codes = {name: code for code, name in enumerate(names)} | {None: NONE}
    for each in saved:
        if getattr(each, field) not in codes:
            raise SandboxError(f"{each.id}: {unknown(field, getattr(each, field), names)}")
    return [codes[getattr(each, field)] for each in saved]


def _fill(rows: Rows, saved: list[Any], names: tuple[str, ...]) -> None:
    for name in names:
        rows[name] = [getattr(each, name) for each in saved]


def _load_things(saved: list[Any]) -> Batch:
    batch = Batch.blank(len(saved))
    things = batch.things
    _fill(things, saved, _OF_ANY_THING)
    things["grown"] = [each.killed if each.kind == "meat" else each.grown for each in saved]
    with blaming("things"):
        things["kind"] = _codes(saved, "kind", KINDS)
        for id in things["id"][WITH_GENOME >> things["kind"].astype(np.int64) & 1 == 1]:
            raise SandboxError(f"{id} needs a genome, and belongs under biots or eggs")
    return batch


def _load_bearers(what: str, saved: list[Any]) -> Batch:
    genomes = []
    for each in saved:
        try:
            genomes.append(_parse(each.genome))
        except SandboxError as error:
            raise SandboxError(f"{what} {each.id}: {error}") from None
    batch = Batch.of_genomes(Genomes.of(genomes))
    _fill(batch.things, saved, _OF_ANY_THING)
    _fill(batch.lives, saved, _OF_ANY_LIFE)
    with blaming(f"{what}s"):
        batch.lives["operator"] = _codes(saved, "origin", OPERATORS)
    return batch


def _load_biots(saved: list[Any]) -> Batch:
    batch = _load_bearers("biot", saved)
    things, lives = batch.things, batch.lives
    _fill(lives, saved, _OF_A_BIOT)
    things["kind"], lives["id"] = lives["species"], things["id"]
    with blaming("biots"):
        things["heading"] = _codes(saved, "heading", HEADINGS)
        lives["seed"] = _codes(saved, "seed", KINDS)
    firing = np.array([NONE if each.firing is None else each.firing for each in saved])
    lives["firing"] = np.where(firing < lives["length"], firing, NONE)
    padding, lengths = (0,) * MAX_RULES, lives["length"].tolist()
    padded = ((each.fired + padding)[:length] for each, length in zip(saved, lengths, strict=True))
    batch.rules["fired"] = [times for counts in padded for times in counts]
    return batch
