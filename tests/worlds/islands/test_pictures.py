"""Pictures as maps: those that settle their coast, and those that need to be told."""

import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import sandbox
from sandbox.errors import AmbiguousFile, SandboxError
from sandbox.worlds.islands.land.fitting import fitted
from sandbox.worlds.islands.land.relief import read_map_file
from sandbox.worlds.islands.land.terrain import label_regions

FILES = Path(__file__).parent / "files"
Y, X = np.indices((200, 400))
HILL = np.clip(1 - np.hypot(X - 120, Y - 100) / 80, 0, 1)  # round, and left of the middle
LAND = HILL > 0
NOISE = np.random.default_rng(1).random(HILL.shape) * 0.04


def grey(values, bits=8):
    return Image.fromarray(np.rint(values * (2**bits - 1)).astype(f"u{bits // 8}"))


def two_colours(land, sea):
    return Image.fromarray(np.where(LAND[..., None], land, sea).astype(np.uint8))


CERTAIN = {
    "grey.png": lambda: grey(HILL),
    "dim 16-bit.png": lambda: grey(HILL * 0.02, 16),
    "from 0 to 1.tif": lambda: Image.fromarray(HILL.astype(np.float32)),
    "indexed.gif": lambda: grey(HILL).convert("P"),
    "lab.tif": lambda: grey(HILL).convert("RGB").convert("LAB"),
    "white shape.png": lambda: grey(LAND),
    "black on clear.png": lambda: two_colours((0, 0, 0, 255), (255, 255, 255, 0)),
    "blue on clear.png": lambda: two_colours((32, 64, 192, 255), (0, 0, 0, 0)),
}
DOUBTFUL = {
    "noisy.jpg": lambda: grey(np.where(LAND, 0.1 + 0.9 * HILL, NOISE)),
    "grey sea.png": lambda: grey(0.3 + 0.7 * HILL),
    "black shape.png": lambda: grey(~LAND),
    "black shape.jpg": lambda: grey(~LAND),
    "dark hill.png": lambda: grey(1 - HILL),
    "atlas.jpg": lambda: two_colours((144, 192, 112), (170, 211, 223)),
    "blue on white.png": lambda: two_colours((32, 64, 192), (255, 255, 255)),
    "green on white.png": lambda: two_colours((48, 160, 64), (255, 255, 255)),
}


def check_round_island(path):
    height = fitted(read_map_file(path), (75, 100))
    rows, columns = np.nonzero(height > 0)
    assert len(rows) == pytest.approx(np.pi * 20**2, rel=0.08)
    assert np.ptp(rows) == pytest.approx(np.ptp(columns), abs=1)
    assert (rows.mean(), columns.mean()) == pytest.approx((37, 29.7), abs=1)
    assert height[37, 30] > height[37, 46] > 0
    assert (height > 1600).sum() < 0.05 * len(rows)


@pytest.mark.parametrize("name", CERTAIN)
def test_a_black_or_transparent_sea_is_certain(tmp_path, name):
    CERTAIN[name]().save(tmp_path / name)
    check_round_island(tmp_path / name)


@pytest.mark.parametrize("name", DOUBTFUL)
def test_any_other_picture_is_not_guessed_and_the_message_says_what_to_write(tmp_path, name):
    DOUBTFUL[name]().save(tmp_path / name)
    with pytest.raises(AmbiguousFile, match="sea cannot be told from the land") as raised:
        read_map_file(tmp_path / name)
    check_round_island(tmp_path / re.search("as '(.*)'", str(raised.value))[1])


@pytest.mark.parametrize("name", ["black_sea.png", "white_margin.png"])
def test_every_pixel_above_black_is_land_and_a_margin_is_left_out(name):
    with Image.open(FILES / "black_sea.png") as picture:
        pixels = np.array(picture) > 0
    heights = read_map_file(FILES / name)
    assert label_regions(heights > 0).max() == 2
    assert label_regions(heights <= 0).max() == 1
    rows, columns = np.nonzero(heights > 0)
    drawn = np.nonzero(pixels)
    filled = len(drawn[0]) / np.prod(np.ptp(drawn, axis=1))
    assert len(rows) / np.ptp(rows) / np.ptp(columns) == pytest.approx(filled, rel=0.02)


def test_a_blue_sea_is_proposed_though_most_of_the_edge_is_land(tmp_path):
    two_colours((170, 211, 223), (144, 192, 112)).crop((100, 0, 400, 200)).save(tmp_path / "a.png")
    with pytest.raises(AmbiguousFile, match="#sea=blue"):
        read_map_file(tmp_path / "a.png")


def test_a_16_bit_picture_has_the_coast_of_the_same_hills_in_metres():
    picture, metres = (read_map_file(FILES / name) for name in ("control_uint16.tif", "grid.asc"))
    assert np.array_equal(picture > 0, metres > 0)


def test_a_choice_of_sea_makes_a_picture_a_source_for_islands(tmp_path):
    grey(1 - HILL).save(tmp_path / "a.png")
    (tmp_path / "a.toml").write_text(
        'world = "islands"\ndefaults = "0.3"\nlayout_file = "a.png#sea=light"'
    )
    direct = sandbox.start(f"{tmp_path}/a.png#sea=light", seed=1)
    assert direct.metrics["creatures"] == 60
    assert sandbox.start(tmp_path / "a.toml", seed=1).digest == direct.digest
    with pytest.raises(SandboxError, match=r"If it is a map.*#sea=dark"):
        sandbox.start(tmp_path / "a.png")


@pytest.mark.parametrize(
    ("picture", "choices", "message"),
    [
        (lambda: grey(0 * HILL), "", "no land"),
        (lambda: two_colours((0, 0, 0, 0), (0, 0, 0, 0)), "", "no land"),
        (lambda: grey(HILL), "#shoreline=255", "no land"),
        (lambda: grey(HILL), "#sea=blue", "sea must be dark or light, not 'blue'"),
        (lambda: grey(HILL), "#shoreline=0,5", "must be a whole number from 0 to 255, not '0,5'"),
    ],
)
def test_a_picture_that_gives_no_map_is_told_why(tmp_path, picture, choices, message):
    picture().save(tmp_path / "a.png")
    with pytest.raises(SandboxError, match=message):
        read_map_file(tmp_path / f"a.png{choices}")
