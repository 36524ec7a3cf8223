"""A species in words: its body, diet and home, what its rules make it do, and how it courts.

A description is a set of claims. A claim is made once a measure passes a threshold, and is held
until the measure has gone some way back. So a species near a threshold keeps its description. A
claim that can be left out also waits for a second survey, so that a season does not bring it.
"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from msgspec.structs import replace

from sandbox.util.text import percent

from ..genetics.genome import FORM
from ..model.diets import diet_from
from ..model.foods import DIETS, GRAZER, HUNTER, SCAVENGER
from ..model.genes import GENES, NECK, ORNAMENT, PREFERENCE, SIZE
from ..model.habitats import ON_LAND, THE_SEA
from ..species.sketch import WHOLE, Sketch
from ..species.ways_of_life import NO_DIET, WayOfLife
from ..state.notes import Words
from .habits import habits_of, most_telling
from .ornaments import FORMS, ornament_forms

COLD, HOT, DRY, WET = 6, 21, 35, 65
PART_TIME = 0.25 * WHOLE  # of its energy, above which a food is worth telling of
MOST = 0.75  # of the members
ORNAMENTED, SHOWY, CHOOSY = 22, 56, 25  # the least means that are worth telling
# How far a measure may go back while its claim is held. A relative gene has a share of its value.
GENE_SLACK, RELATIVE_SLACK, WARMTH_SLACK, MOISTURE_SLACK = 6, 0.08, 2, 6
PLACE_SLACK, MEAL_SLACK = 0.15, 0.1 * WHOLE
MAIN_SIDE, SIDE_SLACK = 0.7, 0.15  # of the distance from the middle towards its furthest side

MILD = "mild"
_SIDES = ("north", "south", "west", "east")
_MIXED = {"carrion": "meat", "prey": "meat", "forage": "plants", "canopy": "plants"}
_MANY = ("live on land", "are waders", "are swimmers", "can fly")  # by habitat
_NOTHING_HELD = Words()


def diet_in(sketch: Sketch) -> str:
    """One of DIETS, or NO_DIET."""
    return DIETS[diet_from(*sketch.meals)] if any(sketch.meals) else NO_DIET


def level_of(sketch: Sketch) -> int:
    """Its place in the food web: 3 if it hunts a good deal, 2 for a scavenger, and otherwise 1."""
    if sketch.meals[HUNTER] > PART_TIME:
        return 3
    return 2 if diet_from(*sketch.meals) == SCAVENGER else 1


def words_for(
    sketch: Sketch,
    shape: tuple[int, ...],
    doers: Mapping[str, float] | None = None,
    held: Words | None = None,
    habitats: Sequence[int] = (),
) -> Words:
    """Choose the claims about a species. `shape` is the map's, and `held` its claims so far.

    `habitats` counts its members in each.
    """
    held, way = held or _NOTHING_HELD, WayOfLife.of_sketch(sketch)
    *genes, marker = FORM.read(sketch.genome).values
    food, ground = _food(sketch, way, held), _steady(held.ground, lambda it: _grounds(sketch, it))
    plants, _, _, seaweed, _ = sketch.share_of_each_food
    is_mixed = min(plants, seaweed) > PART_TIME and food == held.food
    return Words(
        _steady(held.size, lambda slack: _adjectives(genes, [SIZE], slack)),
        _steady(held.feature, lambda slack: _features(genes, slack)),
        *_habitats(way.habitat, habitats if held is not _NOTHING_HELD else (), held),
        food,  # type: ignore[arg-type]
        held.eats_seaweed if is_mixed else way.eats_seaweed,
        _steady(held.sideline, lambda slack: _sidelines(sketch, food, slack)),
        ground,
        _steady(held.climate, lambda slack: _climates(sketch, bool(ground), slack)),
        _steady(held.place, lambda slack: _places(sketch, shape, ground, slack)),
        habits_of(sketch, doers, held.habits),
        _steady(held.ornament, lambda slack: _ornaments(sketch, genes[ORNAMENT], marker, slack)),
        genes[PREFERENCE] >= CHOOSY - GENE_SLACK * held.is_choosy,
    )


def confirmed(words: Words, held: Words | None, seen: Words | None) -> Words:
    """Leave out the optional claims that were neither `held` nor `seen` at the last survey."""
    if held is None or seen is None:
        return words
    new = {
        name: ""
        for name in ("size", "feature", "sideline", "climate")
        if getattr(words, name) not in (getattr(held, name), getattr(seen, name))
    }
    habits = tuple(each for each in words.habits if each in (*held.habits, *seen.habits))
    return replace(words, **new, habits=habits)


def sentence_of(words: Words) -> str:
    """Describe a species' body, diet, home and habits."""
    way = WayOfLife(words.habitat, words.food, words.eats_seaweed)
    animal = f"{', '.join(filter(None, (words.size, words.feature)))} {way}".strip()
    subject = f"{'An' if animal[0] in 'aeiou' else 'A'} {animal}"
    (where, home), sideline = _home(words), words.sideline
    if str(way) == way.noun:
        subject += f" of {home}" * bool(home) + f" that also {sideline}" * bool(sideline)
    else:
        subject += f" and also {sideline}" * bool(sideline) + f" {where}" * bool(where)
    habits = ", and ".join(list(most_telling(words.habits, words.habitat))[:2])
    mixed = "" if words.other_habitat is None else f" Many {_MANY[words.other_habitat]}."
    return (f"{subject}; {habits}." if habits else f"{subject}.") + mixed


def courtship_of(words: Words, has_sexes: bool, has_choice: bool) -> str:
    """Describe a species' ornament and its preference for one, or return "" if both are slight.

    Without `has_choice`, mating is random whatever the preference.
    """
    facts = []
    if words.ornament:
        facts.append(f"{'males have' if has_sexes else 'it has'} a {words.ornament}")
    if has_choice and words.is_choosy:
        prefer = "females prefer males" if has_sexes else "it prefers mates"
        facts.append(f"{prefer} with larger ornaments")
    return f"{', and '.join(facts).capitalize()}." if facts else ""


def range_of(sketch: Sketch) -> str:
    """Its islands and the sea, with their shares of the members, and then the climate."""
    shares, elsewhere = [*sketch.islands], WHOLE - sum(share for _, share in sketch.islands)
    if elsewhere >= len(shares):  # each share was rounded down
        may_be_at_sea = (sketch.habitat != ON_LAND or sketch.seaweed) and THE_SEA not in dict(
            shares
        )
        shares.append(("elsewhere" if may_be_at_sea else "other islands", elsewhere))
    places = ", ".join(f"{name} {percent(share / WHOLE)}" for name, share in shares)
    grounds = _grounds(sketch, slack=False)
    ground = "water" if "sea" in grounds else "coasts" if grounds else "land"
    warmth = f"{sketch.warmth}\N{NO-BREAK SPACE}°C".replace("-", "−")
    climates = [each for each in _climates(sketch, bool(grounds), slack=False) if each != MILD]
    climate = (", ".join(climates) or MILD).capitalize()
    return f"{places[:1].upper()}{places[1:]}. {climate} {ground}, {warmth} on average."


def _steady(held: str, claims: Callable[[bool], Sequence[str]]) -> str:
    """Keep a claim while it is true with some slack, or else take the best that is true without.

    `claims` lists those that are true, the best first, given whether to allow slack.
    """
    if held and held in claims(True):
        return held
    strict = claims(False)
    return held if held in strict else next(iter(strict), "")


def _adjectives(values: Sequence[int], genes: Sequence[int], slack: bool) -> list[str]:
    """Give a word for each of these genes that has gone far from its usual value, by how far."""
    earned = []
    for gene, value in ((GENES[at], values[at]) for at in genes):
        passed = [
            (abs(level - gene.usual), word)
            for level, word in gene.adjectives.items()
            if (value - level) * np.sign(level - gene.usual)
            >= -slack * (RELATIVE_SLACK * level if gene.low else GENE_SLACK)
        ]
        if passed:
            earned.append((abs(value - gene.usual) / gene.high, *max(passed)))
    return [word for *_, word in sorted(earned, reverse=True)]


def _features(values: Sequence[int], slack: bool) -> list[str]:
    """A long neck comes before all else. `courtship_of` describes the ornament."""
    others = [at for at in range(len(GENES)) if at not in (SIZE, ORNAMENT)]
    return _adjectives(values, [NECK], slack=False) or _adjectives(values, others, slack)


def _ornaments(sketch: Sketch, mean: int, marker: int, slack: bool) -> list[str]:
    # The marker of a species that was never surveyed is not known.
    form = FORMS[ornament_forms(np.array([marker], np.uint64))[0]] if sketch.members else "ornament"
    margin = slack * GENE_SLACK
    sizes = {"large": mean >= SHOWY - margin, "small": ORNAMENTED - margin <= mean < SHOWY + margin}
    return [f"{size} {form}" for size, is_true in sizes.items() if is_true]


def _habitats(commonest: int, counts: Sequence[int], held: Words) -> tuple[int, int | None]:
    """Keep a habitat while it has half as many as the commonest, and name its rival."""
    common = [at for at, count in enumerate(counts) if 2 * count >= counts[commonest]]
    if held.habitat not in common:
        return commonest, None
    if commonest != held.habitat:
        return held.habitat, commonest
    return commonest, held.other_habitat if held.other_habitat in common else None


def _food(sketch: Sketch, way: WayOfLife, held: Words) -> str:
    """Name its main food. One that has gone over to a like food is said to live on both."""
    plants, carrion, prey, seaweed, leaves = sketch.share_of_each_food
    both = _MIXED.get(way.food)
    lesser = min(carrion, prey) if both == "meat" else min(plants + seaweed, leaves)
    has_wavered = held.food != way.food and both == _MIXED.get(held.food, held.food)
    return both if both and has_wavered and lesser > PART_TIME else way.food


def _sidelines(sketch: Sketch, food: str, slack: bool) -> list[str]:
    """Say what else gives it a good part of its energy, if that is prey, leaves or plants."""
    shares = {
        "hunts": sketch.meals[HUNTER] * (food not in ("prey", "meat")),
        "eats leaves": sketch.leaves * (food not in ("canopy", "plants")),
        "eats plants": sketch.meals[GRAZER] * (food in ("carrion", "prey", "meat")),
    }
    return [words for words, share in shares.items() if share > PART_TIME - slack * MEAL_SLACK]


def _grounds(sketch: Sketch, slack: bool) -> list[str]:
    """Give "sea", or "coast" if so many are in the water that "land" would mislead."""
    share, margin = dict(sketch.islands).get(THE_SEA, 0) / WHOLE, slack * PLACE_SLACK
    grounds = {"sea": share >= MOST - margin, "coast": 1 - MOST - margin < share < MOST + margin}
    return [ground for ground, is_true in grounds.items() if is_true]


def _climates(sketch: Sketch, is_water: bool, slack: bool) -> list[str]:
    """The sea is neither dry nor wet."""
    climates = {
        "cold": sketch.warmth <= COLD + slack * WARMTH_SLACK,
        "warm" if is_water else "hot": sketch.warmth >= HOT - slack * WARMTH_SLACK,
        "dry": not is_water and sketch.moisture <= DRY + slack * MOISTURE_SLACK,
        "wet": not is_water and sketch.moisture >= WET - slack * MOISTURE_SLACK,
        MILD: COLD < sketch.warmth < HOT,
    }
    return [climate for climate, is_true in climates.items() if is_true and sketch.cells]


def _places(sketch: Sketch, shape: tuple[int, ...], ground: str, slack: bool) -> list[str]:
    """List the sides of the map and the island that hold most members, or else give "several"."""
    if not sketch.cells:
        return []
    rows, columns = np.divmod(np.array(sketch.cells, np.int64), shape[1])
    down, across = (rows + 0.5) / shape[0], (columns + 0.5) / shape[1]
    most, inside = MOST - slack * PLACE_SLACK, (down < 0.4, down > 0.6, across < 0.4, across > 0.6)
    # Of two sides, one that it is only just in does not describe it.
    south, east = down.mean() - 0.5, across.mean() - 0.5
    least = (MAIN_SIDE - slack * SIDE_SLACK) * max(abs(south), abs(east))
    sides = zip(_SIDES, inside, (-south, south, -east, east), strict=True)
    places = [side for side, each, far in sides if each.mean() >= most and far >= least]
    # Those at sea, such as fliers over a strait, have no island.
    ashore = WHOLE - dict(sketch.islands).get(THE_SEA, 0)
    islands = [(name, share) for name, share in sketch.islands if name != THE_SEA]
    places += [name for name, share in islands if share >= most * ashore and not ground]
    return places or ["several"]


def _home(words: Words) -> tuple[str, str]:
    """Say where most members are, as in "on Kalo", and in words that can follow "of"."""
    climate, place, ground = f"{words.climate} ".lstrip(), words.place, words.ground
    if not place:
        return "", ""
    if ground:
        home = f"the {climate}{place}ern {ground}" if place in _SIDES else f"{climate}{ground}s"
        return f"{'in' if ground == 'sea' else 'along'} {home}", home
    if place in _SIDES:
        return f"in the {climate}{place}", f"the {climate}{place}"
    if place == "several":
        return "on several islands", "several islands"
    return f"on {place}", f"{climate}land on {place}"
