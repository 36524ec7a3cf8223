import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QPainter

from sandbox.records.groups import Box
from sandbox.ui.common import sprites
from sandbox.ui.worlds.biots.seasons import SeasonBlend
from sandbox.ui.worlds.biots.sprite_surface import CROWD, SpriteSurface, stamps
from sandbox.ui.worlds.biots.sprite_table import SPRITE_IDS, SPRITES, sprite_of
from sandbox.worlds.biots.editing.edits import Put, Scatter
from sandbox.worlds.biots.model import kinds
from sandbox.worlds.biots.model.body import TRAIT_NAMES
from sandbox.worlds.biots.model.kinds import FOX, KINDS, SPECIES_COLOURS
from sandbox.worlds.biots.observe.view import ASLEEP, BARE, PLAIN, ROTTEN, SHOWN_FROM, UNRIPE

from .support import (
    AROUND,
    EMPTY,
    PLAINLY,
    WALKER,
    canvas,
    colours,
    creature,
    opened,
    places,
    seen,
    where,
)

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.mark.parametrize("angle", [0, 45, 200])
@pytest.mark.parametrize("scale", [0.5, 1.3])
def test_a_stamp_looks_like_the_sprite_that_qt_draws(angle, scale):
    sprite = sprites.image(replace(sprite_of(FOX), angle=angle), scale)
    side = sprite.width()
    ours, qts = canvas(side, side), canvas(side, side)
    with QPainter(qts) as painter:
        painter.drawImage(0, 0, sprite)
    middle = np.array([side / 2 / scale])
    sprite_id = SPRITE_IDS[FOX, PLAIN, 0, 0]
    SpriteSurface(ours, 0, 0, scale).stamp(
        stamps(sprite_id, middle, middle, angle=math.radians(angle))
    )
    error = np.abs(colours(ours) - colours(qts)).sum()
    assert error < 0.3 * np.abs(colours(canvas(side, side)) - colours(qts)).sum()


def test_a_crowd_looks_as_it_would_drawn_singly_even_over_the_edges():
    rng = np.random.default_rng(1)
    x, y = rng.integers(-20, 420, (2, CROWD)) * 2
    worn = SPRITE_IDS[rng.integers(len(KINDS), size=CROWD), PLAIN, 0, 0]
    crowd = stamps(worn, x, y, angle=rng.integers(-8, 8, CROWD) * math.tau / 8)
    crowd["tint"][::3], crowd["opacity"][::5] = 0xFF2040FF, 0.5
    together, singly = canvas(400, 400), canvas(400, 400)
    SpriteSurface(together, 0, 0, 0.5).stamp(crowd)
    for half in np.array_split(crowd, 2):
        SpriteSurface(singly, 0, 0, 0.5).stamp(half)
    assert np.abs(colours(together) - colours(singly)).mean() < 2
    assert np.abs(colours(together) - colours(canvas(400, 400))).mean() > 20
    assert (sprites.pixels_of(together)[..., sprites.ALPHA] == 255).all()


@pytest.mark.parametrize(
    ("kind", "look", "season", "third", "pose"),
    [
        (FOX, ASLEEP, kinds.SPRING, 0, "sleep"),
        (kinds.APPLE_TREE, PLAIN, kinds.AUTUMN, 2, "autumn3"),
        (kinds.APPLE_TREE, BARE, kinds.SUMMER, 0, "bare"),
        (kinds.CHERRY_TREE, PLAIN, kinds.WINTER, 0, "bare"),
        (kinds.PINE, PLAIN, kinds.WINTER, 0, "snow"),
        (kinds.CHERRY, ROTTEN, kinds.SUMMER, 0, "cherry-rotten"),
        (kinds.FUNGUS, UNRIPE, kinds.SUMMER, 0, "fungus-young"),
        (kinds.LOG, PLAIN, kinds.WINTER, 0, "log-snow"),
    ],
)
def test_things_dress_for_their_state(kind, look, season, third, pose):
    assert SPRITES[SPRITE_IDS[kind, look, season, third]].pose == pose


@pytest.mark.parametrize(("zoom", "ratio"), [(0.05, 1), (0.5, 1), (1, 2), (6, 1)])
def test_a_fox_is_drawn_at_its_place_from_any_distance(zoom, ratio):
    _, scene = opened(creature(), **EMPTY)
    part = QRectF(300, 340, 400, 200) if zoom < 6 else AROUND
    fur = where(seen(scene, part, zoom, ratio), SPECIES_COLOURS["fox"])
    middle = (fur.mean(axis=0) + 0.5) / zoom / ratio + (part.x(), part.y())
    assert math.dist(middle, (400, 400)) < 4 + 1 / zoom


def test_every_costume_can_be_drawn_and_so_can_a_dead_world():
    _, scene = opened(**EMPTY)
    picture, row = canvas(60 * len(SPRITES), 60), np.arange(len(SPRITES))
    SpriteSurface(picture, -30, -30, 1).stamp(stamps(row, 60 * row, 0))
    assert all(np.ptp(cell[..., 0]) for cell in np.hsplit(colours(picture), len(SPRITES)))
    red, green, blue = seen(scene).mean(axis=(0, 1))
    assert green > red > blue
    assert scene.sceneRect().contains(scene.home())
    assert scene.minimap(QSize(144, 108)).size() == QSize(144, 108)
    assert scene.status(scene.session.frame) == "0 biots · 0 trees"


def test_a_biot_glides_while_playing_and_stands_at_its_place_when_paused():
    session, scene = opened(creature(), **EMPTY)
    [id] = scene.view.things.id
    session.set_speed(scene.opening_speed)
    session.play()
    session.step()
    start, end = QPointF(400, 400), QPointF(*places(scene, FOX)[0])
    assert scene.position_of(id) == start != end
    scene.animate(0.05)
    half_way = scene.position_of(id)
    assert math.dist(half_way.toTuple(), ((start + end) / 2).toTuple()) < 2
    assert scene.press(half_way, PLAINLY).id == id
    session.pause()
    assert scene.position_of(id) == end
    assert scene.position_of(id + 1) is None


def test_a_biot_does_not_glide_across_the_field_when_it_wraps():
    session, scene = opened(creature(), width=800, height=800, **EMPTY)
    [id] = scene.view.things.id
    session.play()
    gaps, strides = [], []
    for _ in range(60):
        before = places(scene, FOX)[0]
        session.step()
        scene.animate(0.015)
        strides.append(math.dist(before, places(scene, FOX)[0]))
        gaps.append(math.dist(scene.position_of(id).toTuple(), places(scene, FOX)[0]))
    assert max(strides) > 700 and 0 < max(gaps) < 40


def test_the_ground_fades_from_autumn_to_snow():
    session, scene = opened(season_length=100, **EMPTY)
    blues = []
    for turn in (280, 290, 295, 300):
        while session.frame.step < turn:
            session.step()
        blues.append(seen(scene)[..., 2].mean())
    assert all(later > earlier + 15 for earlier, later in pairwise(blues))
    assert scene.headline(session.frame) == "Winter, year 1"
    assert [(each.first, each.last) for each in scene.shades(50, 150)] == [(0, 100), (100, 200)]
    assert scene.shades(0, 1e9) == []


def test_racing_seasons_do_not_flash():
    view = opened(**EMPTY)[1].view
    season_blend = SeasonBlend(view)
    for frame in range(120):
        season_blend.follow(replace(view, turn=frame * 250, season=frame % 4), 1 / 60)
    assert season_blend.mix[kinds.SUMMER] == pytest.approx(1)


def test_home_is_close_and_where_the_life_is():
    _, scene = opened(Scatter("emu", 30, (1400, 200), 80), Scatter("fox", 5, (200, 900)), **EMPTY)
    assert scene.home().contains(QPointF(1400, 200))
    assert scene.sceneRect().contains(scene.home())
    assert 32 * 800 / scene.home().width() >= 24


def test_each_overlay_and_highlight_changes_the_picture():
    session, scene = opened(creature("always -> split"), **EMPTY)
    session.edit(Put("fox", ((420, 400),), energies=(9000,), genomes=("always -> split",)))
    session.step()
    plain, id = seen(scene), int(scene.view.things.id[0])
    for switch in scene.overlays():
        switch.toggle()
        assert (seen(scene) != plain).any(), switch.text()
        switch.toggle()
        assert (seen(scene) == plain).all(), switch.text()
    session.selection.select_group(Box())
    assert (seen(scene) != plain).any()
    session.selection.select_group(None)
    session.selection.select(id)
    assert len(where(seen(scene), "white")) > len(where(plain, "white")) + 100


@pytest.mark.parametrize(("trait", "least"), SHOWN_FROM.values(), ids=SHOWN_FROM)
def test_a_trait_shows_on_the_field_and_in_the_portrait_from_its_figure_up(trait, least):
    def pictures(value):
        genome = f"{TRAIT_NAMES[trait]}: {value}\n{WALKER}"
        _, scene = opened(creature(genome), **EMPTY)
        portrait = scene.portrait(genome, None, 48, 1).toImage()
        return seen(scene), colours(portrait)

    for less, little, enough in zip(*map(pictures, (least - 2, least - 1, least)), strict=True):
        assert (less == little).all() and (little != enough).any()


def test_a_load_is_drawn_in_its_carriers_mouth_and_nowhere_else():
    apple = Put("apple", ((400, 400),), ages=(40,))
    session, scene = opened(apple, creature("always -> carry apple\nalways -> turn left"), **EMPTY)
    red = "#D8372D"
    for _ in range(3):
        session.step()
        angle = scene.view.things.heading[1] * math.tau / 8
        east, south = where(seen(scene, zoom=2), red).mean(axis=0) / 2 - 50
        assert math.dist((east, south), (17 * math.sin(angle), -17 * math.cos(angle))) < 4


def test_a_climber_is_drawn_smaller_and_higher():
    session, scene = opened(Put("pine", ((400, 400),)), creature("always -> climb"), **EMPTY)
    below = where(seen(scene, zoom=2), SPECIES_COLOURS["fox"])
    session.step()
    above = where(seen(scene, zoom=2), SPECIES_COLOURS["fox"])
    assert len(above) < 0.7 * len(below) and above[:, 1].mean() < below[:, 1].mean() - 12
