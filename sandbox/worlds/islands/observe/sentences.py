"""A species in words: its body, diet and home, what its rules make it do, and how it courts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from sandbox.util.text import percent

from ..genetics.genome import FORM
from ..model.diets import diet_from
from ..model.foods import DIETS, HUNTER, SCAVENGER
from ..model.genes import GENES, NECK, ORNAMENT, PREFERENCE, SIZE, BodyGene
from ..model.habitats import AT_SEA, IN_AIR, ON_LAND, THE_SEA
from ..model.words import A_GAIT, VERBS
from ..species.sketch import WHOLE, Sketch
from ..species.ways_of_life import NO_DIET, WayOfLife
from .ornaments import FORMS, ornament_forms

_OTHERS = {
    "friend": "possible mates",
    "stranger": "strangers",
    "creature": "any creature",
    "smaller": "anything smaller",
    "bigger": "anything bigger",
}
_TOWARDS_OTHERS = {verb.text[:-2]: verb.habit for verb in VERBS if verb.habit and verb.has_target}
_PASTIMES = {
    "chase meat": "seeks out carrion",
    "eat meat": "eats carrion",
    **{verb.text: verb.habit for verb in VERBS if verb.habit and not verb.has_target},
    "chase food": "seeks out food",
    "chase plants": "seeks out plants",
}
_HERDS = {AT_SEA: "swims in schools", IN_AIR: "moves in flocks"}
_GAITS = {verb.text for verb in VERBS if verb.family == A_GAIT}
HABIT, PASTIME = 0.003 * WHOLE, 0.05 * WHOLE  # the least shares of turns that are worth telling
COLD, HOT, DRY, WET = 6, 21, 35, 65
PART_TIME = 0.25 * WHOLE  # of its energy, above which a food is worth telling of
MOST = 0.75  # of the members
ORNAMENTED, SHOWY, CHOOSY = 22, 56, 25  # the least means that are worth telling


def diet_in(sketch: Sketch) -> str:
    """One of DIETS, or NO_DIET."""
    return DIETS[diet_from(*sketch.meals)] if any(sketch.meals) else NO_DIET


def level_of(sketch: Sketch) -> int:
    """Its place in the food web: 3 if it hunts a good deal, 2 for a scavenger, and otherwise 1."""
    if sketch.meals[HUNTER] > PART_TIME:
        return 3
    return 2 if diet_from(*sketch.meals) == SCAVENGER else 1


@lru_cache(4096)
def sentence_of(sketch: Sketch, shape: tuple[int, ...]) -> str:
    """Describe a species' body, diet, home and habits. `shape` is the map's, in cells."""
    way, values = WayOfLife.of_sketch(sketch), FORM.read(sketch.genome).values
    size, neck = (_adjective([(GENES[at], values[at])]) for at in (SIZE, NECK))
    # `courtship_of` describes the ornament.
    others = [(GENES[at], values[at]) for at in range(len(GENES)) if at not in (SIZE, ORNAMENT)]
    animal = f"{', '.join(filter(None, (size, neck or _adjective(others))))} {way}".strip()
    subject = f"{'An' if animal[0] in 'aeiou' else 'A'} {animal}"
    where, home = _home(sketch, shape) if sketch.cells else ("", "")
    sideline = _sideline(sketch, way)
    if str(way) == way.noun:
        subject += f" of {home}" * bool(home) + f" that also {sideline}" * bool(sideline)
    else:
        subject += f" and also {sideline}" * bool(sideline) + f" {where}" * bool(where)
    habits = ", and ".join(list(_habits(sketch))[:2])
    return f"{subject}; {habits}." if habits else f"{subject}."


def courtship_of(sketch: Sketch, has_sexes: bool, has_choice: bool) -> str:
    """Describe a species' ornament and its preference for one, or return "" if both are slight.

    Without `has_choice`, mating is random whatever the preference.
    """
    *genes, marker = FORM.read(sketch.genome).values
    facts = []
    if genes[ORNAMENT] >= ORNAMENTED:
        size = "large" if genes[ORNAMENT] >= SHOWY else "small"
        # The marker of a species that was never surveyed is not known.
        form = (
            FORMS[ornament_forms(np.array([marker], np.uint64))[0]]
            if sketch.members
            else "ornament"
        )
        facts.append(f"{'males have' if has_sexes else 'it has'} a {size} {form}")
    if has_choice and genes[PREFERENCE] >= CHOOSY:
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
    ground = "water" if _is_at_sea(sketch) else "coasts" if _is_coastal(sketch) else "land"
    warmth = f"{sketch.warmth}\N{NO-BREAK SPACE}°C".replace("-", "−")
    climate = _climate(sketch).capitalize()
    return f"{places[:1].upper()}{places[1:]}. {climate} {ground}, {warmth} on average."


def actions_of(sketch: Sketch) -> Counter[str]:
    """The share of turns that goes to each action, whichever rule does it."""
    actions = Counter[str]()
    for rule, share in sketch.habits:
        actions[rule.partition(" -> ")[2]] += share
    return actions


def _adjective(genes: Sequence[tuple[BodyGene, int]]) -> str:
    """Find the word for whichever of these genes has gone furthest from its usual value."""
    earned = [
        (abs(value - gene.usual) / gene.high, abs(at - gene.usual), word)
        for gene, value in genes
        for at, word in gene.adjectives.items()
        if (value - at) * (at - gene.usual) >= 0
    ]
    return max(earned)[-1] if earned else ""


def _sideline(sketch: Sketch, way: WayOfLife) -> str:
    """Say what else gives it a good part of its energy, if that is prey or leaves."""
    if way.food != "prey" and sketch.meals[HUNTER] > PART_TIME:
        return "hunts"
    return "eats leaves" if way.food != "canopy" and sketch.leaves > PART_TIME else ""


def _is_at_sea(sketch: Sketch) -> bool:
    return dict(sketch.islands).get(THE_SEA, 0) >= MOST * WHOLE


def _is_coastal(sketch: Sketch) -> bool:
    """Whether so many are in the water that "land" would mislead."""
    return dict(sketch.islands).get(THE_SEA, 0) > (1 - MOST) * WHOLE


def _climate(sketch: Sketch) -> str:
    """The sea is neither dry nor wet."""
    warmth = "cold" if sketch.warmth <= COLD else "hot" if sketch.warmth >= HOT else ""
    if _is_coastal(sketch):
        return warmth.replace("hot", "warm") or "mild"
    moisture = "dry" if sketch.moisture <= DRY else "wet" if sketch.moisture >= WET else ""
    return ", ".join(filter(None, (warmth, moisture))) or "mild"


def _home(sketch: Sketch, shape: tuple[int, ...]) -> tuple[str, str]:
    """Say where most members are, as in "on Kalo", and in words that can follow "of"."""
    rows, columns = np.divmod(np.array(sketch.cells, np.int64), shape[1])
    down, across = (rows + 0.5) / shape[0], (columns + 0.5) / shape[1]
    sides = {"north": down < 0.4, "south": down > 0.6, "west": across < 0.4, "east": across > 0.6}
    side = next((side for side, inside in sides.items() if inside.mean() >= MOST), "")
    climate = _climate(sketch).split(",")[0]
    if _is_coastal(sketch):
        preposition, ground = ("in", "sea") if _is_at_sea(sketch) else ("along", "coast")
        home = f"the {climate} {side}ern {ground}" if side else f"{climate} {ground}s"
        return f"{preposition} {home}", home
    if side:
        return f"in the {climate} {side}", f"the {climate} {side}"
    islands = [(name, share) for name, share in sketch.islands if name != THE_SEA]
    # Those at sea, such as fliers over a strait, have no island.
    if islands and islands[0][1] >= MOST * (WHOLE - dict(sketch.islands).get(THE_SEA, 0)):
        return f"on {islands[0][0]}", f"{climate} land on {islands[0][0]}"
    return "on several islands", "several islands"


def _habits(sketch: Sketch) -> Iterator[str]:
    """Only what rules that fire make it do. Herding, hunting and fleeing come first."""
    if sketch.moves_in_herds and sketch.habits:  # those just released together have not yet moved
        yield _HERDS.get(sketch.habitat, "moves in herds")
    actions = actions_of(sketch)
    verbs: dict[str, list[str]] = {}
    for verb, does in _TOWARDS_OTHERS.items():
        # Chasing a friend is how it finds a mate, which nearly all do.
        used = [each for each in _OTHERS if actions[f"{verb} {each}"] >= HABIT]
        if used := [each for each in used if (verb, each) != ("chase", "friend")]:
            target = max(used, key=lambda each: actions[f"{verb} {each}"])
            verbs.setdefault(target, []).append(does)
    for target, doing in verbs.items():
        yield f"{' and '.join(doing)} {_OTHERS[target]}"
    if (
        not (verbs or sketch.moves_in_herds)
        and actions[pastime := max(_PASTIMES, key=actions.__getitem__)] >= PASTIME
    ):
        is_swimming = sketch.habitat == AT_SEA and pastime in _GAITS
        yield "swims about" if is_swimming else _PASTIMES[pastime]
