from itertools import count

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from sandbox.ui.common.sprites import pixels_of
from sandbox.ui.worlds.islands.terrain import CELL, DEEP_SEA, Land, Terrain

pytestmark = pytest.mark.usefixtures("qapp")


def land_of(height, warmth=15, moisture=45):
    even = np.ones(height.shape)
    return Land(height, height > 2000, warmth * even, moisture * even, 45 * even)


def island(rows=16, columns=16, **climate):
    y, x = np.meshgrid(np.linspace(-1, 1, rows), np.linspace(-1, 1, columns), indexing="ij")
    return land_of(np.maximum(600 - 1000 * np.hypot(x, y), -1500), **climate)


def painted(terrain, scale=0.5, area=None, **now):
    """Rows of (red, green, blue)."""
    area = area or terrain.rect
    picture = QImage((area.size() * scale).toSize(), QImage.Format.Format_RGB32)
    picture.fill(0)
    with QPainter(picture) as painter:
        painter.scale(scale, scale)
        painter.translate(-area.topLeft())
        terrain.paint(painter, area, scale, **now)
    return pixels_of(picture)[..., 2::-1].astype(int)


@pytest.mark.parametrize("share_of_land", [0.15, 0.5, 0.85])
def test_the_coast_follows_even_scattered_cells(share_of_land):
    rng = np.random.default_rng(0)
    dry = rng.random((16, 16)) < share_of_land
    height = np.where(dry, 1, -1) * rng.choice([1, 50, 900], dry.shape)
    colours = painted(Terrain(land_of(height, warmth=25, moisture=10)), 1)
    sandy = (colours[..., 0] > colours[..., 2] + 5).reshape(16, CELL, 16, CELL)
    middles = sandy[:, 12:20, :, 12:20]
    assert (middles == dry[:, None, :, None]).all()


def test_the_rim_of_the_map_is_deep_sea():
    height = np.full((20, 20), -30.0)
    assert np.abs(painted(Terrain(land_of(height)))[0, 0] - DEEP_SEA.toTuple()[:3]).max() <= 3


def test_snow_comes_with_the_season_and_stays_off_the_sea():
    terrain = Terrain(island(warmth=5))
    summer, winter = painted(terrain), painted(terrain, season_warmth=-12)
    assert summer[112:144, 112:144, 2].mean() < 170
    assert winter[112:144, 112:144].mean() > 215
    assert np.array_equal(summer[:30], winter[:30])


def test_pasture_browns_only_where_it_is_grazed():
    terrain, grazed = Terrain(island()), np.zeros((16, 16))
    grazed[:, 8:] = 1
    change = painted(terrain, grazed=grazed) - painted(terrain)
    assert change[112:144, 150:170, 0].mean() > 15
    assert not change[:, :100].any()


def wooded(trees):
    land = island(moisture=60)
    return land._replace(trees=trees * (land.height > 0))


def differs(one, other):
    """The share of pixels that are plainly of another colour."""
    return (abs(one - other).max(axis=2) > 12).mean()


@pytest.mark.parametrize("scale", [0.1, 0.25, 1])
def test_taller_trees_cover_more_ground(scale):
    none, low, tall = (painted(Terrain(wooded(metres)), scale) for metres in (0, 2, 6))
    assert 0 < abs(low - none).mean() < 0.6 * abs(tall - none).mean()


@pytest.mark.parametrize("scale", [0.1, 0.25, 1])
def test_trees_lose_their_leaves_as_they_are_browsed(scale):
    terrain = Terrain(wooded(5))
    stripped, *others = (
        painted(terrain, scale, browsed=np.full((16, 16), gone)) for gone in (1, 0.7, 0.4, 0)
    )
    left = [abs(picture - stripped).mean() for picture in others]
    assert 0 < left[0] < 0.7 * left[1] < 0.6 * left[2]


def test_trees_are_stripped_only_where_they_are_browsed_and_not_by_grazing():
    terrain, eaten = Terrain(wooded(6)), np.zeros((16, 16))
    eaten[:, 8:] = 1
    whole, browsed = painted(terrain, 1), painted(terrain, 1, browsed=eaten)
    assert differs(whole[:, 290:], browsed[:, 290:]) > 0.03
    assert np.array_equal(whole[:, :200], browsed[:, :200])
    ground = np.ones((16, 16))
    grazed, both = (painted(terrain, 1, grazed=ground, browsed=gone * ground) for gone in (0, 1))
    assert differs(grazed, both) > 0.1


def shallows(**planes):
    height = np.full((24, 24), -40.0)
    return land_of(height)._replace(**dict.fromkeys(planes, height < 0))


@pytest.mark.parametrize("scale", [0.1, 0.25, 1])
def test_seaweed_thins_as_it_is_grazed_until_the_sea_is_bare(scale):
    bare, terrain = painted(Terrain(shallows()), scale), Terrain(shallows(seaweed=True))
    left = [
        abs(painted(terrain, scale, grazed=np.full((24, 24), gone)) - bare).mean()
        for gone in (0, 0.4, 0.7, 1)
    ]
    assert left == sorted(set(left), reverse=True) and left[0] > 2 and left[-1] < 0.05


@pytest.mark.parametrize("scale", [0.05, 1])
def test_a_frozen_sea_is_pale_with_ice(scale):
    land = shallows(sea_ice=True)
    land.warmth[:12] = -6
    land.sea_ice[12:] = False
    reds = painted(Terrain(land), scale)[..., 0]
    side = len(reds) // 24
    middle = slice(8 * side, 16 * side)
    assert reds[7 * side : 12 * side, middle].mean() > 175 > reds[-8 * side :, middle].mean() + 40


def test_without_trees_or_seaweed_nothing_is_browsed_and_the_sea_is_not_grazed():
    terrain, eaten = Terrain(island(moisture=90)), np.ones((16, 16))
    assert np.array_equal(painted(terrain, browsed=eaten), painted(terrain))
    assert np.array_equal(painted(terrain, grazed=eaten)[:30], painted(terrain)[:30])


def cached_bytes(terrain):
    return sum(array.nbytes for tile in terrain._tiles.values() for array in tile[:2])


def test_a_brush_repaints_nearby_tiles_as_a_fresh_map_would():
    land = island(24, 90, moisture=70)
    land = land._replace(trees=4 * (land.height > 0), seaweed=land.height <= 0)
    terrain = Terrain(land)
    before = painted(terrain)
    land.height[10:13, 39:42] = -200
    land.height[3:5, 44:46] = 300
    terrain.set_land(land)
    assert 0 < len(terrain._outdated) < len(terrain._tiles)
    assert np.array_equal(painted(terrain, seconds=0), before)
    after = painted(terrain)
    assert not np.array_equal(after, before)
    assert np.array_equal(after, painted(Terrain(land)))


def test_a_part_matches_the_whole():
    land = wooded(6)
    terrain = Terrain(land._replace(seaweed=land.height <= 0))
    part = painted(terrain, 1, QRectF(100, 150, 300, 200))
    assert np.array_equal(part, painted(terrain, 1)[150:350, 100:400])


def test_a_rough_picture_stands_in_until_the_tiles_are_painted(monkeypatch):
    land = island()
    terrain, exact = Terrain(land), painted(Terrain(land), 1)
    monkeypatch.setattr("sandbox.ui.worlds.islands.terrain.perf_counter", count().__next__)
    frames = [painted(terrain, 1, seconds=6.5) for _ in range(5)]  # six tiles in each
    errors = [abs(frame - exact).mean() for frame in frames]
    assert 12 > errors[0] > errors[2] > errors[-1] == 0
    assert all(frame.sum(axis=2).min() > 100 for frame in frames)  # nowhere is left black


def test_tiles_stay_within_the_budget():
    terrain = Terrain(island(16, 60), budget=2**21)
    for left in range(0, 1800, 100):
        painted(terrain, 1, QRectF(left, 0, 100, 100))
        assert 0 < cached_bytes(terrain) <= 2**21


@pytest.mark.parametrize(("rows", "columns", "size"), [(1, 1, (80, 80)), (30, 40, (80, 60))])
def test_the_overview_keeps_the_shape_of_the_map(rows, columns, size):
    assert Terrain(island(rows, columns)).overview(80).size().toTuple() == size


def test_arrays_of_different_shapes_are_refused():
    with pytest.raises(ValueError, match="of one shape"):
        Terrain(island()._replace(shade=np.zeros((3, 3))))
