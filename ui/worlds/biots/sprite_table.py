"""Which sprite each thing is drawn with. A sprite id is an index into `SPRITES`."""

from itertools import product

import numpy as np
from PySide6.QtGui import QColor

from sandbox.worlds.biots.model import kinds
from sandbox.worlds.biots.model.kinds import (
    AUTUMN,
    KINDS,
    MARKS,
    SEASONS,
    SPECIES_COUNT,
    SUMMER,
    WINTER,
)
from sandbox.worlds.biots.observe.view import (
    ASLEEP,
    BARE,
    LOOKS,
    PLAIN,
    ROTTEN,
    SAPLING,
    SHOWN_FROM,
    UNRIPE,
)

from ...common.sprites import Sprite

VARIANTS = 3  # a biot's walking frame, or the third of its life that a tree is in

_MARKS = {
    "mutant split": ("marks", "split-mutant"),
    "cracked rock": ("marks", "cracked-rock"),
    "dead wood": ("things", "dead-wood"),
}
_FRUIT_STAGES = {UNRIPE: "unripe", ROTTEN: "rotten"}

AT_THE_NOSE = ("sight", "venom", "fangs")  # of what a biot wears; the rest is on its back
# By species, the px from a biot's centre to its nose.
NOSES = np.array([15.5, 15, 18.5, 11.5, 15, 17, 18, 16.5, 17.5])

SPRITES: list[Sprite] = []


def sprite_of(kind: int, look: int = PLAIN, season: int = SUMMER, variant: int = 0) -> Sprite:
    sheet, pose = _pose_of(kind, look, season, variant)
    return Sprite(f"biots/{sheet}", pose, overhead=kind < SPECIES_COUNT)


def _pose_of(kind: int, look: int, season: int, variant: int) -> tuple[str, str]:
    name, snowy = KINDS[kind], season == WINTER
    if kind < SPECIES_COUNT:
        return name, "sleep" if look == ASLEEP else f"walk{variant % 2 + 1}"
    if kind == kinds.PINE:
        if look == SAPLING:
            return name, "sapling-snow" if snowy else "sapling"
        return name, "snow" if snowy or look == BARE else "green"
    if kind in (kinds.APPLE_TREE, kinds.CHERRY_TREE):
        sheet = name.replace(" ", "_")
        if look == SAPLING:
            return sheet, "sapling-bare" if snowy else "sapling"
        if snowy or look == BARE:
            return sheet, "bare"
        by_age = kind == kinds.APPLE_TREE and season == AUTUMN
        return sheet, f"autumn{variant + 1}" if by_age else SEASONS[season]
    if kind in (kinds.APPLE, kinds.CHERRY):
        return "fruit", f"{name}-{_FRUIT_STAGES.get(look, 'ripe')}"
    if kind == kinds.CONE:
        return "fruit", name
    if kind in (kinds.ROCK, kinds.LOG):
        return "things", ("rock" if kind == kinds.ROCK else "log") + "-snow" * snowy
    return "things", "fungus-young" if kind == kinds.FUNGUS and look == UNRIPE else name


def portrait_of(kind: int, look: int, season: int, body: tuple[int, ...]) -> Sprite:
    """A thing's sprite, with the body traits that are visible."""
    worn = [name for name, (trait, least) in SHOWN_FROM.items() if body and body[trait] >= least]
    if kind >= SPECIES_COUNT or not worn:
        return sprite_of(kind, look, season)
    layers = (
        Sprite("biots/traits", name, offset=(0, -NOSES[kind] * (name in AT_THE_NOSE)))
        for name in worn
    )
    return Sprite("biots/traits", "lawn", layers=(sprite_of(kind), *layers), shadow=False)


def mark_sprite(mark: str) -> Sprite:
    sheet, pose = _MARKS.get(mark, ("marks", mark))
    return Sprite(f"biots/{sheet}", pose)


def _sprite_id(sprite: Sprite) -> int:
    if sprite not in SPRITES:
        SPRITES.append(sprite)
    return SPRITES.index(sprite)


_SHAPE = (len(KINDS), len(LOOKS), len(SEASONS), VARIANTS)
# By kind, look, season and variant.
SPRITE_IDS = np.reshape(
    [_sprite_id(sprite_of(*each)) for each in product(*map(range, _SHAPE))], _SHAPE
)
MARK_SPRITE_IDS = np.array([_sprite_id(mark_sprite(mark)) for mark in MARKS])
SNORE = _sprite_id(mark_sprite("sleep"))
WORN = {name: _sprite_id(Sprite("biots/traits", name, shadow=False)) for name in SHOWN_FROM}
BOUGH = _sprite_id(Sprite("biots/traits", "bough"))
WEDGES = _sprite_id(Sprite("biots/signs", "wedges", shadow=False))
HALO = _sprite_id(Sprite("biots/signs", "halo", shadow=False))
BACKING = _sprite_id(Sprite("biots/signs", "backing", shadow=False))
WEDGE_DEPTH = 50  # as the sprite is drawn


def _by_kind(usual: float, values: dict[str, float]) -> np.ndarray:
    """A value for each kind: `usual`, unless `values` names the kind or its group."""
    table = np.full(len(KINDS), usual)
    for name, value in values.items():
        table[kinds.GROUPS[name] >> np.arange(len(KINDS)) & 1 == 1] = value
    return table


# Higher layers are drawn later, and picked first.
DRAWING_ORDER = _by_kind(2, {"rock": 0, "dead wood": 0, "tree": 1, "biot": 3}).astype(np.uint8)
RADII = _by_kind(9, {"rock": 13, "fungus": 12, "dead wood": 12, "tree": 17, "biot": 16})
SPACINGS = _by_kind(36, {"rock": 28, "tree": 46, "biot": 48})  # of the things that a brush paints

# From far off a thing is a dot of one colour. Scenery is faint, to let the creatures show.
_SCENERY = {
    "apple tree": ("#5C9A52", "#4A8549", "#A17A48", "#A9A6AC"),
    "cherry tree": ("#5C9A52", "#4A8549", "#96735F", "#A9A6AC"),
    "pine": ("#3F8062", "#3F8062", "#5E8060", "#8FB2A8"),
    "apple": ("#D8372D",) * 4,
    "cherry": ("#A81E3C",) * 4,
    "cone": ("#8A5A33",) * 4,
    "egg": ("#FFF6E0",) * 4,
    "meat": ("#C9553F",) * 4,
    "fungus": ("#8E44C9",) * 4,
    "rock": ("#5E6472",) * 4,
    "dead wood": ("#7A5A3C",) * 4,
} | {name: (colour,) * 4 for name, colour in kinds.SPECIES_COLOURS.items()}
# By season, then kind.
DOT_COLOURS = np.array(
    [[QColor(_SCENERY[name][season]).rgb() for name in KINDS] for season in range(len(SEASONS))]
)
DOT_WIDTHS = _by_kind(7.0, {"rock": 30, "fungus": 14, "tree": 22, "biot": 24})

HUES = np.array([QColor.fromHsv(hue, 185, 255).rgb() for hue in range(360)])
