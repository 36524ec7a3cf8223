"""Creates a new field, and applies edits to one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sandbox.errors import SandboxError, blaming, unknown
from sandbox.kit.edits import Edit, Place, Release, Remove, Rewrite
from sandbox.kit.report import EDITED, FOUNDER, RELEASED, REMOVED, REWRITTEN, Report

from ..model.body import IMMUNE_GENES, IMMUNITY
from ..model.codes import set_of
from ..model.constants import IN_LEAF
from ..model.genome import FORM, read_genome
from ..model.kinds import (
    BIOTS,
    CONE,
    EGG,
    EVERYTHING,
    FROG,
    FRUIT,
    GONE,
    GROUPS,
    KINDS,
    SPECIES,
    SPECIES_COUNT,
    TREES,
    WITH_GENOME,
)
from ..model.params import BiotsParams, in_proportion
from ..observe.events import note_edit
from ..observe.reporting import report_of
from ..space.field import MAX_ENERGY, MAX_THINGS, NONE
from ..state.batch import Batch
from ..state.state import BiotsState
from . import new_things
from .conditions import set_conditions
from .edits import Clear, Erase, EraseBox, Move, Put, Scatter, Shift, Strew
from .new_things import Integers, on_field, scattered

_NO_SLOTS = np.empty(0, np.intp)


def create(params: BiotsParams, rng: Generator) -> tuple[BiotsState, Report]:
    state = BiotsState(params)
    editor = _Editor(state, params, rng)
    trees = in_proportion(params, params.starting_trees)
    mixed_trees = new_things.mixed_trees(rng, rng.choice(_members(TREES), trees))
    editor.add(mixed_trees, scattered(params, rng, trees))
    species = np.tile(np.arange(SPECIES_COUNT), in_proportion(params, params.founders))
    founders = new_things.founders(params, rng, species)
    return state, editor.add(founders, scattered(params, rng, len(species)), FOUNDER)


def check_places(state: BiotsState, params: BiotsParams, edit: Edit) -> None:
    """Refuse a place outside the field. `apply` moves it to the edge, as stored runs expect."""
    match edit:
        case Release(at=tuple(place)) | Scatter(at=tuple(place)) | Move(to=place):
            places = np.array([place])
        case Put():
            places = np.array(edit.places)
        case Shift(ids=ids, by=by):
            things = state.contents.things.take(state.slots())
            things = things[np.isin(things["id"], ids)]
            places = np.column_stack([things["x"], things["y"]]) + np.array(by)
        case _:
            return
    for x, y in places[((places < 0) | (places >= (params.width, params.height))).any(axis=1)]:
        raise SandboxError(
            f"({x:.10g}, {y:.10g}) is outside the {params.width} × {params.height} field"
        )


def apply(state: BiotsState, params: BiotsParams, edit: Edit, rng: Generator) -> Report:
    editor = _Editor(state, params, rng)
    match edit:
        case Release():
            return editor.release(edit)
        case Scatter():
            return editor.scatter(edit)
        case Put():
            return editor.put(edit)
        case Rewrite():
            return editor.rewrite(edit)
        case Move(id=id, to=to):
            return editor.move(editor.named([id]), np.array([to]))
        case Shift(ids=ids, by=by):
            slots = editor.named(ids)
            return editor.move(slots, editor.places(slots) + by)
        case Strew(kind=kind):
            slots = state.slots(_group(kind))
            return editor.move(slots, scattered(params, rng, len(slots)).astype(np.float64))
        case Remove(ids=ids):
            return editor.remove(editor.named(ids))
        case Clear(kind=kind):
            return editor.remove(state.slots(_group(kind)))
        case Erase(places=places, radius=radius, kind=kind):
            return editor.remove(editor.within(state.slots(_group(kind)), places, radius))
        case EraseBox(corner=corner, opposite=opposite, kind=kind):
            return editor.remove(editor.inside(state.slots(_group(kind)), corner, opposite))
    raise SandboxError(f"Biots has no such edit: {edit}")


def _group(name: str | None) -> int:
    if name is None:
        return EVERYTHING
    key = " ".join(name.lower().replace("_", " ").split())
    if key not in GROUPS:
        raise SandboxError(unknown("kind", name, GROUPS))
    return GROUPS[key]


def _members(group: int) -> Integers:
    return np.flatnonzero(group >> np.arange(len(KINDS)) & 1)


def _one_each(
    name: str, values: Sequence[int], low: int, high: int | Integers, count: int
) -> Integers:
    _check_count(name, len(values), count)
    if min(values) < low or max(values) > MAX_ENERGY or (np.array(values) > high).any():
        raise SandboxError(f"{name} must be from {low} to {np.min(high):,} for this kind")
    return np.broadcast_to(values, count)


def _check_count(name: str, given: int, places: int) -> None:
    if given not in (1, places):
        raise SandboxError(f"{name} needs one value, or one for each of {places:,} places")


class _Editor:
    def __init__(self, state: BiotsState, params: BiotsParams, rng: Generator) -> None:
        self.state, self.params, self.rng = state, params, rng

    # Adding

    def release(self, edit: Release) -> Report:
        genome = FORM.parse(edit.genome)
        self._check_room(BIOTS, edit.count)
        biots = new_things.copies([genome] * edit.count, self.rng)
        return self.add(biots, scattered(self.params, self.rng, edit.count, edit.at))

    def scatter(self, edit: Scatter) -> Report:
        kinds = self._kinds(edit.kind, edit.count)
        if set_of(int(kinds[0])) & TREES:
            batch = new_things.mixed_trees(self.rng, kinds)
        else:
            batch = self._fresh(kinds)
        batch.things["permanent"] = edit.permanent
        places = scattered(self.params, self.rng, edit.count, edit.at, edit.radius)
        return self.add(batch, places, FOUNDER)

    def put(self, edit: Put) -> Report:
        count = len(edit.places)
        kinds = self._kinds(edit.kind, count)
        batch = self._bearers(edit, kinds) if edit.genomes else self._fresh(kinds)
        if edit.ages:
            ages = _one_each("ages", edit.ages, 0, batch.things["max_age"], count)
            batch = batch if len(batch.lives) else new_things.plain_things(kinds, ages)
            batch.things["age"] = ages
        if edit.energies:
            least = min(len(batch.lives), 1)
            energies = _one_each("energies", edit.energies, least, MAX_ENERGY, count)
            batch.things["energy"] = energies
            young = batch.things["age"] < new_things.SAPLING_TURNS
            batch.things["grown"] &= ~young | (energies >= IN_LEAF)
        if edit.conditions:
            set_conditions(batch, edit.conditions, int(self.state.tally["next_id"]))
        batch.things["permanent"] = edit.permanent
        places = on_field(self.params, edit.places)
        return self.add(batch, places, RELEASED if edit.genomes else FOUNDER)

    def _kinds(self, name: str, count: int) -> Integers:
        """Choose a kind for each of `count` new things. For a group, draw its members at random."""
        group = _group(name)
        if group == GROUPS["food"]:
            raise SandboxError("say which food to add: fruit, meat, egg or fungus")
        if group == FRUIT and self.params.manna:
            group &= ~set_of(CONE)
        self._check_room(group, count)
        members = _members(group)
        return self.rng.choice(members, count) if len(members) > 1 else members.repeat(count)

    def _fresh(self, kinds: Integers) -> Batch:
        if kinds[0] == EGG:
            frogs = new_things.founders(self.params, self.rng, np.full_like(kinds, FROG))
            return new_things.as_eggs(frogs)
        if kinds[0] < SPECIES_COUNT:
            return new_things.founders(self.params, self.rng, kinds)
        return new_things.plain_things(kinds, np.zeros_like(kinds))

    def _bearers(self, edit: Put, kinds: Integers) -> Batch:
        group = _group(edit.kind)
        if not group & WITH_GENOME:
            raise SandboxError(f"only biots and eggs have genomes, not {edit.kind}")
        _check_count("genomes", len(edit.genomes), len(kinds))
        texts = edit.genomes * (len(kinds) // len(edit.genomes))
        wanted = list(zip(texts, np.where(kinds == EGG, FROG, kinds).tolist(), strict=True))
        packed = {}
        for number, (text, species) in enumerate(wanted, start=1):
            if (text, species) not in packed:
                with blaming(f"genome {number}"):
                    genome = read_genome(text, species)
                    if group & BIOTS and not group & set_of(genome.species):
                        raise SandboxError(
                            f"its species is {SPECIES[genome.species]}, not {edit.kind}"
                        )
                packed[text, species] = genome.pack()
        biots = new_things.copies([packed[each] for each in wanted], self.rng)
        return biots if group & BIOTS else new_things.as_eggs(biots)

    def _check_room(self, group: int, count: int) -> None:
        counts, limit = self.state.tally["counts"], self.params.population_limit
        if group & WITH_GENOME and self.state.biots + counts[EGG] + count > limit:
            raise SandboxError(f"that would pass the population_limit of {limit:,} biots and eggs")
        if counts.sum() + count > MAX_THINGS:
            raise SandboxError(f"a field holds at most {MAX_THINGS:,} things")

    def add(self, batch: Batch, places: Integers, operator: int = RELEASED) -> Report:
        tally, things, lives = self.state.tally, batch.things, batch.lives
        things["x"], things["y"] = places.T
        things["id"] = tally["next_id"] + np.arange(len(things))
        tally["next_id"] += len(things)
        lives["operator"] = operator
        if self.params.parasites:
            immunity = lives["body"][:, IMMUNITY]
            unset = np.flatnonzero(immunity == 0)
            immunity[unset] = self.rng.integers(1 << IMMUNE_GENES, size=len(unset))
        born = batch.pick(np.flatnonzero(things["kind"] < SPECIES_COUNT))
        if len(born.lives):
            for each in (lives, born.lives):
                each["id"], each["born"] = things["id"], self.state.step
        tally["arrivals"] += len(born.lives)
        self.state.add(batch)
        note_edit(self.state, set(np.unique(born.lives["species"]).tolist()))
        return report_of(born, batch.pick(_NO_SLOTS), self.params)

    # Changing

    def places(self, slots: NDArray[np.intp]) -> NDArray[np.float64]:
        things = self.state.contents.things
        return np.column_stack([things["x"][slots], things["y"][slots]]).astype(np.float64)

    def move(self, slots: NDArray[np.intp], places: NDArray[np.float64]) -> Report:
        things = self.state.contents.things
        things["x"][slots], things["y"][slots] = on_field(self.params, places).T
        self.state.rebuild(self.state.contents)
        return Report()

    def rewrite(self, edit: Rewrite) -> Report:
        [slot] = self.named([edit.id])
        if self.state.contents.things[slot]["life"] == NONE:
            raise SandboxError(f"only biots and eggs have genomes, and {edit.id} is neither")
        old = self.state.contents.pick(np.array([slot]))
        was, life = old.things[0], old.lives[0]
        genome = read_genome(edit.genome, int(life["species"])).pack()
        new = new_things.copies([genome], self.rng)
        if was["kind"] == EGG:
            new_things.as_eggs(new)
        for name in ("energy", "heading", "permanent"):
            new.things[name] = was[name]
        new.things["age"] = min(was["age"], new.things[0]["max_age"])
        new.lives["parent"] = life["parent"] if was["kind"] == EGG else edit.id
        for name in ("generation", "seed", "aloft", "load", "busy", "venom", "infection"):
            new.lives[name] = life[name]
        ended = self.remove(np.array([slot]), REWRITTEN)
        begun = self.add(new, np.array([[was["x"], was["y"]]]), EDITED)
        return replace(ended, births=begun.births, genomes=begun.genomes)

    # Taking away

    def named(self, ids: Sequence[int]) -> NDArray[np.intp]:
        """Find the slots of the things with these ids, in order of id. Refuse an unknown id."""
        things = self.state.contents.things
        slots = np.flatnonzero(np.isin(things["id"], ids) & (things["kind"] != GONE))
        for id in np.setdiff1d(ids, things["id"][slots]):
            raise SandboxError(f"nothing on the field has the id {id}")
        return slots[np.argsort(things["id"][slots])]

    def within(
        self, slots: NDArray[np.intp], places: Sequence[Place], radius: float
    ) -> NDArray[np.intp]:
        things = self.state.contents.things
        by_x = np.argsort(things["x"][slots])
        x, y = things["x"][slots[by_x]], things["y"][slots[by_x]]
        centres, chosen = np.unique(places, axis=0), np.zeros(len(slots), np.bool_)
        firsts = np.searchsorted(x, centres[:, 0] - radius)
        ends = np.searchsorted(x, centres[:, 0] + radius, "right")
        for (east, south), first, end in zip(centres, firsts, ends, strict=True):
            chosen[by_x[first:end]] |= np.hypot(x[first:end] - east, y[first:end] - south) <= radius
        return slots[chosen]

    def inside(self, slots: NDArray[np.intp], corner: Place, opposite: Place) -> NDArray[np.intp]:
        places = self.places(slots)
        low, high = np.minimum(corner, opposite), np.maximum(corner, opposite)
        return slots[((low <= places) & (places <= high)).all(axis=1)]

    def remove(self, slots: NDArray[np.intp], cause: int = REMOVED) -> Report:
        contents = self.state.contents
        dead = contents.pick(slots[contents.things["kind"][slots] < SPECIES_COUNT])
        dead.lives["died"], dead.lives["cause"] = self.state.step, cause
        contents.things["kind"][slots] = GONE
        self.state.tally["removals"] += len(dead.lives)
        self.state.rebuild(contents)
        note_edit(self.state, set())
        return report_of(dead.pick(_NO_SLOTS), dead, self.params)
