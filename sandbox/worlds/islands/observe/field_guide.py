"""The species as the field guide and the food web show them."""

from collections import Counter
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from sandbox.kit.ecosystem.field_guide import (
    Description,
    Flow,
    Food,
    FoodWeb,
    GeneChange,
    Part,
    SpeciesCard,
    SpeciesSummary,
)
from sandbox.kit.ecosystem.genetics import FEMALE, MALE

from ..genetics.genome import FORM
from ..model.causes import CAUSES, FATES
from ..model.diets import diets_of, main_food
from ..model.foods import DIETS, FOODS, GRAZER, PREY
from ..model.genes import GENE_COUNT, GENE_NAMES, HIGHEST, LOWEST, ORNAMENT, PREFERENCE, padded
from ..model.habitats import HABITATS, ON_LAND
from ..model.params import IslandsParams
from ..model.records import ENERGY_PARTS, NONE, SEA, Rows
from ..model.words import ANCESTOR
from ..species.hues import species_colour
from ..species.sketch import SAMPLE, WHOLE, Sketch, shares_of_meals, sketch_of
from ..species.survey import diet_of, gene_changes, members_of, too_few
from ..species.tree import ClosedSpecies, Species
from ..species.ways_of_life import NO_DIET, WayOfLife
from ..state import recent
from ..state.notes import Words
from ..state.state import IslandsState
from .beginnings import beginning_of, origin_in_words
from .habits import doers_among, habits_beyond
from .sentences import courtship_of, diet_in, level_of, range_of, sentence_of, words_for

_FOODS = {
    source: Food(FOODS[code].name.capitalize(), FOODS[code].colour, int(FOODS[code].diet != GRAZER))
    for source, code in recent.SOURCES.items()
}
CLEAR_CHANGE, MOST_CHANGES = 5, 4  # in points or per cent, and how many genes are listed
SHOWN_BY = {ORNAMENT: MALE, PREFERENCE: FEMALE}  # where there are two sexes
FORM_GENES = [*map(GENE_NAMES.index, ("size", "carnivory", "coat", "fins", "neck", "wings"))]

Form = tuple[tuple[int, int], ...]  # the places of some genes, each with its value


class Typical(NamedTuple):
    """What the scene needs for a species' portrait, besides its typical genome."""

    hue: int
    form: Form = ()  # in place of that genome's means, which may lie between two forms


def summaries(state: IslandsState, params: IslandsParams) -> list[SpeciesSummary]:
    tree, shape = state.species, state.land.shape
    eaters = (eater for meals in state.recent.meals.values() for eater, _ in meals)
    changing = list({*tree.open, *eaters})
    members = members_of(state.creatures)
    sketches = dict(zip(changing, _sketches(state, params, changing, members), strict=True))
    forms = {
        number: _median_form(state.creatures, rows)
        for number, rows in members.items()
        if not too_few(tree[number], len(rows))
    }
    diets = _head_counts(state)
    words = _words(state, sketches)
    mating = params.has_sexes, params.choosiness > 0
    return [
        SpeciesSummary(
            each.name,
            species_colour(each.hue),
            each.parent,
            each.born,
            each.died,
            each.merged_into,
            count,
            partial(
                _description,
                sketches.get(number) or _prime(state, number) or each,
                words.get(number) or state.notes.biography(number).words,
                Typical(each.hue, forms.get(number, ())),
                shape,
                *mating,
            ),
            diets.get(number, ()),
            state.notes.biography(number).parted,
            each.designed,
        )
        for number, (each, count) in enumerate(
            zip(tree.outlines, state.species_counts().tolist(), strict=True)
        )
    ]


def _median_form(creatures: Rows, rows: NDArray[np.intp]) -> Form:
    """Find the medians of the genes that shape a body. Of two forms, they are the commoner's."""
    values = np.sort(creatures["genes"][rows][:, FORM_GENES], axis=0)[len(rows) // 2]
    return tuple(zip(FORM_GENES, values.tolist(), strict=True))


def words_now(state: IslandsState, number: int, sketch: Sketch, rows: NDArray[np.intp]) -> Words:
    """Describe a living species, keeping those of its claims so far that are still true."""
    doers, held = doers_among(state.creatures[rows[:SAMPLE]]), state.notes.biography(number).words
    habitats = np.bincount(state.creatures["habitat"][rows], minlength=len(HABITATS)).tolist()
    return words_for(sketch, state.land.shape, doers, held, habitats)


def _words(state: IslandsState, sketches: dict[int, Sketch]) -> dict[int, Words]:
    """Describe anew those that no survey has described, or all if the land has changed since."""
    notes = state.notes
    wanted = [at for at in sketches if notes.land_changed or notes.biography(at).words is None]
    members = members_of(state.creatures) if wanted else {}
    return {at: words_now(state, at, sketches[at], members[at]) for at in wanted if at in members}


def species_diets(state: IslandsState) -> list[str]:
    """The diet of each species that ever lived, as on its card. It is "" if none has eaten."""
    members = members_of(state.creatures)

    def diet(number: int, species: Species) -> str:
        rows = members.get(number)
        if rows is None and species.sketch is None:
            return DIETS[species.diet]
        if rows is None or too_few(species, len(rows)):
            found = diet_in(_last_sketch(state, number, species))
            return "" if found == NO_DIET else found
        return DIETS[diet_of(state.creatures, rows)] if state.creatures["ate"][rows].any() else ""

    return [diet(number, species) for number, species in enumerate(state.species)]


def ways_of_life(state: IslandsState) -> list[tuple[str, str]]:
    """The habitat and the main food of each species that ever lived, as on its card."""
    members, creatures = members_of(state.creatures), state.creatures

    def way_of_life(number: int, species: Species) -> WayOfLife:
        rows = members.get(number)
        if rows is not None and not too_few(species, len(rows)):
            return WayOfLife.of_members(creatures, rows)
        if species.sketch is None:
            return WayOfLife(ON_LAND, main_food(np.arange(len(FOODS)) == species.diet), False)
        return WayOfLife.of_sketch(_last_sketch(state, number, species))

    ways = (way_of_life(number, species) for number, species in enumerate(state.species))
    return [(HABITATS[way.habitat], way.food) for way in ways]


def _head_counts(state: IslandsState) -> dict[int, tuple[tuple[str, int], ...]]:
    """How many members of each living species have each diet, from hunters down."""
    diets = diets_of(state.creatures)
    codes = (state.creatures["species"].astype(np.int64) * len(DIETS) + diets)[diets != NONE]
    found: dict[int, tuple[tuple[str, int], ...]] = {}
    for code, count in zip(*np.unique(codes, return_counts=True), strict=True):
        number, diet = divmod(int(code), len(DIETS))
        found[number] = ((DIETS[diet], int(count)), *found.get(number, ()))
    return found


@lru_cache(1024)
def _description(
    known: Sketch | ClosedSpecies,
    words: Words | None,
    typical: Typical,
    shape: tuple[int, ...],
    has_sexes: bool,
    has_choice: bool,
) -> Description:
    if isinstance(known, ClosedSpecies):
        species = known.in_full()
        known = species.sketch or _unsurveyed(species)
    words = words or words_for(known, shape)
    text = f"{sentence_of(words)} {courtship_of(words, has_sexes, has_choice)}".strip()
    return Description(diet_in(known), level_of(known), text, known.genome, typical)


def card(state: IslandsState, params: IslandsParams, number: int) -> SpeciesCard:
    species, biography = state.species[number], state.notes.biography(number)
    elder = number if species.parent is None else species.parent
    sketch, parent = _sketches(state, params, [number, elder], members_of(state.creatures))
    live = _words(state, {number: sketch, elder: parent})
    habits, parents = (
        (live.get(at) or state.notes.biography(at).words or words_for(it, state.land.shape)).habits
        for at, it in ((number, sketch), (elder, parent))
    )
    rows, columns = np.divmod(np.array(sketch.cells, np.int64), state.land.shape[1])
    meals = zip(FOODS, sketch.share_of_each_food, strict=True)
    deaths = Counter(species.deaths).most_common()
    are_habits_known = bool(sketch.habits and parent.habits)
    return SpeciesCard(
        sketch.step,
        range_of(sketch) if sketch.cells else "",
        state.land["ground"] != SEA,
        np.column_stack([columns, rows]) + 0.5,
        [Part(food.name, food.colour, share / WHOLE) for food, share in meals if share],
        [Part(cause, FATES[CAUSES.index(cause)].colour, count) for cause, count in deaths if count],
        _changed_genes(parent, sketch, params.has_sexes),
        habits_beyond(habits, sketch, parent) if are_habits_known else None,
        habits_beyond(parents, parent, sketch) if are_habits_known else None,
        [(f"{origin_in_words(it)}.", beginning_of(it)) for it in biography.inherited],
        biography.end and f"{biography.end[0].upper()}{biography.end[1:]}.",
        sketch.members,
    )


def food_web(state: IslandsState) -> FoodWeb:
    first = recent.first_turn(state.step)
    meals = sum(state.recent.meals.values(), Counter[tuple[int, int]]())
    flows = [
        Flow(_FOODS.get(source, source), eater, energy / ENERGY_PARTS / (state.step - first))
        for (eater, source), energy in sorted(meals.items())
    ]
    return FoodWeb(first, state.step, flows)


def _sketches(
    state: IslandsState,
    params: IslandsParams,
    numbers: list[int],
    members: dict[int, NDArray[np.intp]],
) -> list[Sketch]:
    """As they are now, or as last surveyed if too few are left."""
    land = state.geography_at(params)

    def latest(number: int) -> Sketch:
        species, rows = state.species[number], members.get(number)
        if rows is None or too_few(species, len(rows)):
            return _last_sketch(state, number, species)
        return sketch_of(state.creatures, rows, land, state.step, params.is_diploid)

    return list(map(latest, numbers))


def _prime(state: IslandsState, number: int) -> Sketch | None:
    """For a species that has died out, give the sketch from before its last decline."""
    biography = state.notes.biography(number)
    return biography.prime[0] if biography.end and biography.prime else None


def _last_sketch(state: IslandsState, number: int, species: Species) -> Sketch:
    if prime := _prime(state, number):
        return prime
    return _with_meals(species.sketch, number, state) if species.sketch else _unsurveyed(species)


def _with_meals(sketch: Sketch, number: int, state: IslandsState) -> Sketch:
    """A sketch that was made before the first meal takes its diet from the food web."""
    if any(sketch.meals):
        return sketch
    eaten = np.zeros((1, len(FOODS)), np.int64)
    for meals in state.recent.meals.values():
        for (eater, source), energy in meals.items():
            if eater == number:
                eaten[0, recent.SOURCES.get(source, PREY)] += energy
    return replace(sketch, **shares_of_meals(eaten))


def _unsurveyed(species: Species) -> Sketch:
    """For an extinct species whose sketch a save leaves out."""
    genes = np.clip(np.rint(padded(species.genes)), LOWEST, HIGHEST).astype(int).tolist()
    genome = FORM.text(FORM.pack(FORM.read(ANCESTOR)._replace(values=(*genes, 0))))
    return Sketch(species.born, 0, genome, (), (0, 0, 0), (), (), 0, 0)


def _changed_genes(parent: Sketch, child: Sketch, has_sexes: bool) -> list[GeneChange]:
    old, new = (FORM.read(each.genome).values[:GENE_COUNT] for each in (parent, child))
    changes = np.abs(gene_changes(old, new))
    largest = np.argsort(-changes, kind="stable")[:MOST_CHANGES].tolist()
    return [
        GeneChange(
            GENE_NAMES[at], old[at], new[at], int(HIGHEST[at]), SHOWN_BY.get(at, "") * has_sexes
        )
        for at in largest
        if changes[at] >= CLEAR_CHANGE
    ]
