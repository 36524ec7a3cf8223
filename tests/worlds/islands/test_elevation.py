"""Elevation files as maps, in the forms in which people download them."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import sandbox
from sandbox import SandboxError
from sandbox.storage.sources import open_source
from sandbox.util import pictures
from sandbox.util.elevation import read_elevation

FILES = Path(__file__).parent / "files"
HILLS = np.loadtxt(FILES / "grid.asc", skiprows=6)
HILLS[HILLS == -9999] = np.nan
GRID = "ncols 3\nnrows 2\nxllcorner 500000\nyllcorner 0\ncellsize 30\nNODATA_value 999\n"
ROWS = "-40 999 12.5\n0 300 1200\n"


def geography(source, **params):
    simulation = open_source(source, 1, params).simulation
    return simulation.state.geography_at(simulation.params)


def written(folder, text, name="map.asc"):
    (path := folder / name).write_bytes(text.encode())
    return path


@pytest.mark.parametrize("name", ["int16_nodata.tif", "float32_nodata.tif", "grid.asc"])
def test_the_sea_is_where_there_is_no_data_and_the_land_keeps_its_heights(name):
    height = geography(FILES / name, width=96 * 32, height=64 * 32).height
    assert np.array_equal(height > 0, HILLS > 0)
    assert np.abs(height - HILLS)[HILLS > 0].max() <= 1


def test_a_file_alone_gives_a_map_of_its_own_shape_with_founders_on_it():
    run = sandbox.start(FILES / "int16_nodata.tif", seed=1)
    height = geography(FILES / "int16_nodata.tif").height
    assert run.params["width"] / run.params["height"] == pytest.approx(96 / 64, rel=0.01)
    assert (height.max(), run.metrics["creatures"], len(run.species["name"])) == (1500, 60, 1)
    assert (height > 0).mean() == pytest.approx((HILLS > 0).mean(), abs=0.01)


def test_an_inland_file_is_all_land_with_both_hills():
    height = geography(FILES / "int16_inland.tif").height
    assert (height.min(), height.max()) == (300, 1800)
    assert height[:, 75:].max() > height[:, 62].max() + 200


def test_the_shoreline_floods_an_inland_file():
    height = geography(f"{FILES}/int16_inland.tif#shoreline=359").height
    assert height.max() == 1800 - 359
    assert (height > 0).mean() == pytest.approx((HILLS > 0).mean(), abs=0.02)


@pytest.mark.parametrize("path", sorted(FILES.glob("gdal_*.tif")), ids=lambda path: path.stem)
def test_each_way_in_which_gdal_writes_a_grid_gives_the_same_heights(path):
    heights, aspect = read_elevation(path)
    np.testing.assert_allclose(heights, HILLS[::2, ::2], atol=1)
    assert aspect == (0.5 if "degrees" in path.name else 1)  # that one lies at 60° north


def test_a_degree_of_longitude_is_drawn_shorter_than_one_of_latitude():
    params = sandbox.start(FILES / "gdal_degrees.tif").params
    assert params["width"] / params["height"] == pytest.approx(0.5 * 48 / 32, rel=0.02)


def test_an_srtm_tile_is_read_with_its_voids_and_its_latitude(tmp_path):
    np.array([[0, 5], [-32768, 900]], ">i2").tofile(path := tmp_path / "S60W045.hgt")
    heights, aspect = read_elevation(path)
    np.testing.assert_array_equal(heights, [[0, 5], [np.nan, 900]])
    assert aspect == pytest.approx(np.cos(np.radians(59.5)), abs=1e-4)
    assert geography(path).height.max() == 900


def test_a_huge_tiff_is_read_from_its_own_smaller_copy(tmp_path, monkeypatch):
    full, half = (Image.fromarray(HILLS[::step, ::step].astype("f4")) for step in (1, 2))
    full.save(tmp_path / "a.tif", save_all=True, append_images=[half], tiffinfo={254: 1})
    full.save(tmp_path / "b.tif", tiffinfo={42113: "nan"})
    monkeypatch.setattr(pictures, "MAX_PIXELS", 2_000)
    assert read_elevation(tmp_path / "a.tif").heights.shape == (32, 48)
    with pytest.raises(SandboxError, match="million pixels; scale it down"):
        sandbox.start(tmp_path / "b.tif")


HABITS = {
    "clean": str,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "upper case": str.upper,
    "title and blank lines": lambda text: "Our valley\n\n" + text.replace("\n", "\n\n"),
    "decimal commas": lambda text: text.replace(".", ","),
    "tabs": lambda text: text.replace(" ", "\t"),
    "commas": lambda text: text.replace(" ", ","),
    "one long row": lambda text: text.replace("12.5\n", "12.5 "),
    "one height a line": lambda text: GRID + ROWS.replace(" ", "\n"),
    "one height a line, with commas": lambda _: GRID + ROWS.replace(" ", "\n").replace(".", ","),
    "nan": lambda text: text.replace("999", "nan"),
    "float's least": lambda text: text.replace("999", "-3.4028234663852885981e+38"),
    "unstated gap": lambda text: text.replace("NODATA_value 999\n", "").replace("999", "-9999"),
}


@pytest.mark.parametrize("habit", HABITS)
def test_an_ascii_grid_reads_the_same_however_it_was_saved(tmp_path, habit):
    heights, aspect = read_elevation(written(tmp_path, HABITS[habit](GRID + ROWS)))
    np.testing.assert_array_equal(heights, [[-40, np.nan, 12.5], [0, 300, 1200]])
    assert aspect == 1


@pytest.mark.parametrize("name", ["map.txt", "map.dem", "MAP.ASC"])
def test_an_ascii_grid_is_known_by_what_it_holds(tmp_path, name):
    assert open_source(written(tmp_path, GRID + ROWS, name)).world.name == "islands"


def test_a_known_depth_is_kept_and_a_flat_sea_deepens_from_the_coast(tmp_path):
    row = "-3000 " * 10 + "0.2 " * 5 + "0 " * 25 + "\n"
    path = written(tmp_path, "ncols 40\nnrows 10\n" + row * 10)
    height = geography(path, width=40 * 32, height=10 * 32).height[5]
    assert height[:15].tolist() == [-3000] * 10 + [1] * 5
    assert 0 > height[15] > height[20] > height[39]


def test_the_founders_can_land_on_a_plateau_above_the_usual_cliffs(tmp_path):
    run = sandbox.start(written(tmp_path, GRID + "2000 2100 2200\n2300 2400 3000\n"))
    assert (run.metrics["creatures"], run.params["cliff_height"]) == (60, 2400)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (GRID + "1 2 3\n4 x5 6\n", "line 8: 'x5' is no number"),
        (GRID + "1 2 3\n4 5\n", "ends after 5 of its 3 × 2 heights"),
        (GRID + "1 2 3\n4 5 6\n7\n", "line 9: there are more than"),
        (GRID + "0 -2 -3\n-4 -5 -6\n", "no land.*'map.asc#shoreline=NUMBER'"),
        (GRID + "999 999 999\n999 999 999\n", "only marks for missing data"),
        (GRID.replace("ncols 3", "ncols 2.5") + ROWS, "as whole numbers"),
        ("ncols 90000\nnrows 90000\n1 2\n", "limited to 40 million"),
        ("", "the file is empty"),
        ("-----BEGIN PGP SIGNATURE-----\n", "this is no map that Demiurge reads"),
    ],
)
def test_a_wrong_grid_is_told_why(tmp_path, text, message):
    with pytest.raises(SandboxError, match=message):
        sandbox.start(written(tmp_path, text))


def test_a_scenario_fits_its_file_to_its_own_size_and_a_save_does_not_need_the_file(tmp_path):
    shutil.copy(FILES / "grid.asc", tmp_path)
    text = 'world = "islands"\nlayout_file = "grid.asc"\nparams = {width = 960, height = 1280}'
    scenario = written(tmp_path, text, "a.toml")
    height = geography(scenario).height
    assert height.shape == (40, 30) and height.max() == 1500
    assert height[:10].max() < 0 and height[30:].max() < 0
    run = sandbox.start(scenario, seed=1, founders=5)
    first = run.digest
    run.advance(3)
    run.save(tmp_path / "run.json")
    (tmp_path / "grid.asc").unlink()
    again = sandbox.start(tmp_path / "run.json")
    again.seek(0)
    assert again.digest == first


def test_the_shape_of_the_land_cannot_be_asked_for_as_well():
    with pytest.raises(SandboxError, match="map has no effect here"):
        sandbox.start(FILES / "grid.asc", map="ring")
