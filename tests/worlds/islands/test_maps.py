"""What the maps promise, over seeds and sizes."""

from functools import cache
from hashlib import sha256

import numpy as np
import pytest

from sandbox.worlds.islands.land.maps import generate
from sandbox.worlds.islands.land.shapes.fields import distance_to, noise
from sandbox.worlds.islands.land.terrain import label_regions

USUAL = (75, 100)
CLIFF_HEIGHT = 1600
SEEDS = range(8)


@cache
def made(name, seed, shape=USUAL):
    return generate(name, shape, np.random.default_rng(seed))


def regions(inside, least=1):
    """The connected regions of at least so many cells, from the largest down."""
    labels = label_regions(inside)
    sizes = np.bincount(labels[inside])
    return [labels == label for label in np.argsort(-sizes) if sizes[label] >= least]


def open_land(chart):
    return (chart.height > 0) & (chart.height <= CLIFF_HEIGHT)


def gap(island, land):
    """How many cells of water lie between an island and the nearest other land."""
    return distance_to(land & ~island, 60)[island].min() - 1


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("archipelago", "14005d1dd6af8730"),
        ("two islands", "c1f0ccff70448d5f"),
        ("ring", "287dcccdfb7d9cc2"),
        ("plain", "814a5af3253fe976"),
        ("island chain", "7ea865d083b7867d"),
        ("continents", "a543633aea27f826"),
    ],
)
def test_a_seed_gives_the_same_map_on_every_machine_and_in_every_version(name, expected):
    charts = [made(name, seed, shape) for seed, shape in enumerate([USUAL, (10, 10), (20, 130)])]
    cells = b"".join(layer.astype("<i2").tobytes() for chart in charts for layer in chart)
    assert sha256(cells).hexdigest()[:16] == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_an_island_chain_has_a_large_island_with_many_climates(seed):
    chart = made("island chain", seed)
    large = regions(open_land(chart))[0]
    assert 0.39 < (chart.height > 0).mean() < 0.45
    assert 1700 < large.sum() < 2300
    assert large.any(axis=1).mean() > 0.5
    assert (chart.height > CLIFF_HEIGHT).sum() > 100
    mild = chart.warmth / 10 - 6 * chart.height / 1000 > 3
    assert ((chart.moisture > 45) & mild)[large].mean() > 0.15
    assert (chart.moisture < 35)[large].mean() > 0.1


@pytest.mark.parametrize("seed", SEEDS)
def test_an_island_chain_has_near_islands_and_a_lonely_one(seed):
    height = made("island chain", seed).height
    large, *others = regions(height > 0, least=120)
    gaps = [gap(island, np.any([large, *others], axis=0)) for island in others]
    assert len(others) >= 4
    assert sum(width < 25 for width in gaps) >= 3  # a raft's drift
    assert sum(width < 8 for width in gaps) >= 2  # a glide
    shelf = regions(height >= -250)[0]
    assert any(shelf[island].all() for island in others)
    above_the_deep = regions(height > -1000)[0]
    assert not above_the_deep[height > 0].all()


@pytest.mark.parametrize("seed", SEEDS)
def test_the_sea_of_an_island_chain_deepens_by_degrees(seed):
    height = made("island chain", seed).height
    offshore = distance_to(height > 0, 12)
    depths = [np.median(-height[np.rint(offshore) == cells]) for cells in (1, 2, 3, 5, 8)]
    assert depths == sorted(depths)
    assert 20 < depths[0] < 80 and depths[1] < 250 and depths[-1] > 1000
    assert height.min() >= -3000
    assert (height[[0, -1]] < 0).all() and (height[:, [0, -1]] < 0).all()


def test_each_seed_lays_out_its_island_chain_differently():
    lands = [made("island chain", seed).height > 0 for seed in SEEDS]
    sides = {np.nonzero(regions(land)[0])[1].mean() < 50 for land in lands}
    assert sides == {True, False}
    assert all((one != other).mean() > 0.15 for one in lands for other in lands if one is not other)


@pytest.mark.parametrize("seed", range(4))
def test_a_planet_has_continents_oceans_and_belts_of_climate(seed):
    chart = made("continents", seed, (240, 320))
    land = chart.height > 0
    assert 2 <= len(regions(land, least=1000)) <= 7 and len(regions(land)) > 25
    assert (chart.height < -1000).mean() > 0.3 and (chart.height > CLIFF_HEIGHT).any()
    latitude = np.abs(np.linspace(-1, 1, 240))[:, None]
    tropics, dry_belt, temperate = (
        chart.moisture[land & (abs(latitude - middle) < 0.08)].mean() for middle in (0, 0.35, 0.65)
    )
    assert tropics > dry_belt + 25 and temperate > dry_belt + 10
    assert chart.warmth[[0, -1]].max() < 0 and chart.warmth[120].min() > 250


def test_noise_shows_no_grid():
    """Noise on a lattice is steeper at some rows than at others, and along its axes."""
    field = noise((400, 4000), 24, np.random.default_rng(0), finest=24)
    by_row = np.abs(np.diff(field, axis=0)).mean(axis=1)[20:-20]
    assert by_row.std() < 0.12 * by_row.mean()
    along, aslant = field[:-6, 10:] - field[:-6, :-10], field[6:, 8:-2] - field[:-6, :-10]
    assert along.std() == pytest.approx(aslant.std(), rel=0.03)


@pytest.mark.parametrize("shape", [(10, 10), (10, 1250), (1250, 10), (23, 61), (300, 200)])
@pytest.mark.parametrize("name", ["island chain", "continents"])
def test_a_map_of_any_size_has_sea_and_a_stretch_of_open_land(name, shape):
    chart = made(name, 1, shape)
    assert chart.height.shape == shape
    assert 0.25 < (chart.height > 0).mean() < 0.5
    assert np.bincount(label_regions(open_land(chart)).ravel())[1:].max() > 0.04 * chart.height.size
