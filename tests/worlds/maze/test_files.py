"""Maze files as sources: told by what they hold, and named in scenarios."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import sandbox
from sandbox.errors import SandboxError
from sandbox.storage.sources import is_save, open_source

FILES = Path(__file__).parent / "files"
SHORTEST = {
    "mms.num": 12,
    "narrow_plus.txt": 12,
    "open16.maz": 28,
    "zeros_ones.txt": 4,
    "maze5.png": 4,
    "tiny.scen": 4,
    "pocket.map": 4,
    "corner_practice.txt": 6,
    "one_blank_per_row.csv": 6,
    "viridis_imshow.png": 36,
    "green_red_marks.png": 22,
    "s_and_e.txt": 22,
    "lab.tif": 14,
}


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FILES, tmp_path / "mazes")


def layout(path):
    return open_source(path).origin.layout


@pytest.mark.parametrize("suffix", [None, "", ".maz", ".png", ".json", ".dat"])
@pytest.mark.parametrize("name", SHORTEST)
def test_a_file_is_read_for_what_it_holds(folder, name, suffix):
    path = folder / name if suffix is None else (folder / name).rename(folder / f"other{suffix}")
    assert sandbox.start(path).metrics["shortest"] == SHORTEST[name]
    assert not is_save(path)  # or else Save would write over it


def test_a_choice_after_the_name_settles_a_picture_wherever_a_file_is_named(folder):
    walls = np.zeros((3, 9), bool)
    walls[:2, 1::4] = walls[1:, 3::4] = True
    Image.fromarray(walls).save(folder / "a.png")
    with pytest.raises(SandboxError, match=r"a\.png: the walls.*'a\.png#walls=light'"):
        sandbox.start(folder / "a.png")
    (folder / "a.toml").write_text('world = "maze"\nlayout_file = "a.png#walls=light"')
    assert layout(folder / "a.toml") == "S#...#...\n.#.#.#.#.\n...#...#T\n"
    assert layout(f"{folder}/a.png#Walls = Light") == layout(folder / "a.toml")
    assert sandbox.score(f"{folder}/a.png#walls=light", "SSEENNEESSEENNEESS")["solved"]


def test_a_name_that_only_looks_like_choices_is_a_name(folder):
    path = (folder / "maze5.png").rename(folder / "maze#walls=light")
    assert sandbox.start(path).metrics["shortest"] == 4


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("maze5.png#wals=light", "'wals' is no choice for this file, which takes walls and thr"),
        ("maze5.png#walls=pale", "walls must be dark or light, not 'pale'"),
        ("maze5.png#threshold=300", "threshold must be a whole number from 0 to 255"),
        ("mms.num#walls=light", "'walls' is no choice for this file, which takes none"),
        ("lost.png#walls=light", r"lost\.png: no such file"),
    ],
)
def test_a_wrong_choice_is_named(folder, name, message):
    with pytest.raises(SandboxError, match=message):
        sandbox.start(folder / name)


@pytest.mark.parametrize(("kind", "white"), [("int32", 255), ("float32", 1), ("uint16", 60_000)])
def test_a_maze_saved_as_a_tiff_of_numbers_is_no_elevation_file(folder, kind, white):
    with Image.open(folder / "maze5.png") as picture:
        is_free = np.array(picture.convert("L")) > 128
    Image.fromarray((is_free * white).astype(kind)).save(folder / "a.tif")
    assert layout(folder / "a.tif") == layout(folder / "maze5.png")


def test_a_save_or_a_scenario_under_a_mazes_name_is_still_one(folder):
    run = sandbox.start(folder / "mms.num", seed=1)
    run.save(folder / "run.json")
    path = (folder / "run.json").rename(folder / "run.maz")
    assert is_save(path) and sandbox.start(path).digest == run.digest
    (folder / "lesson.txt").write_text('# For Monday\nworld = "maze"\nlayout_file = "mms.num"')
    assert sandbox.start(folder / "lesson.txt", seed=1).digest == run.digest


@pytest.mark.parametrize("notes", [0, 0xF0])
def test_the_binary_form_runs_north_first_from_the_bottom_left(folder, notes):
    cells = bytearray((folder / "open16.maz").read_bytes())
    cells[0], cells[16] = 0x0E, 0x0C  # the wall east of the start, from both sides
    (folder / "a.maz").write_bytes(bytes(cell | notes for cell in cells))
    rows = layout(folder / "a.maz").splitlines()
    assert [row[:5] for row in rows[-4:]] == ["#....", "#.#.#", "#S#..", "#####"]


def test_a_list_of_problems_gives_its_first_on_a_map_that_is_scaled_to_it(folder):
    (folder / "lists").mkdir()
    problems = "0 maps/dao/pocket.map 10 3 9 0 0 2 9.8\n1 maps/dao/pocket.map 10 3 5 0 6 0 1\n"
    (path := folder / "lists" / "pocket.map.scen").write_text(f"version 1.0\n{problems}")
    assert layout(path) == "..##.....S\n####......\nT.........\n"


@pytest.mark.parametrize(
    ("problem", "message"),
    [
        ("0 lost.map 4 3 1 0 3 2 2.8", "line 2: its map is missing; put 'lost.map'"),
        ("0 pocket.map 5 3 1 0 3 2 2.8", r"line 2: the start, \(1, 0\), is not a free cell"),
        ("0 pocket.map 5 3 2 0 5 2 2.8", r"line 2: the goal, \(5, 2\), is not a free cell"),
        ("0 pocket.map 5 3 2 0", "line 2: a problem has nine fields"),
    ],
)
def test_a_wrong_problem_names_its_line(folder, problem, message):
    (folder / "a.scen").write_text(f"version 1\n{problem}\n")
    with pytest.raises(SandboxError, match=message):
        sandbox.start(folder / "a.scen")


@pytest.mark.parametrize("suffix", ["", ".pdf", ".maz", ".png"])
@pytest.mark.parametrize("content", [b"%PDF-1.4\n\xe2\xe3\0", b"Dear diary,\nit rained.\n"])
def test_a_file_of_no_known_form_is_told_the_forms(tmp_path, content, suffix):
    (tmp_path / f"a{suffix}").write_bytes(content)
    with pytest.raises(SandboxError, match=r"that Demiurge reads\. It reads .*\.num.*PNG"):
        sandbox.start(tmp_path / f"a{suffix}")


def test_a_scenario_takes_its_maze_from_a_file_and_a_save_no_longer_needs_it(folder):
    scenario = folder / "a.toml"
    scenario.write_text('world = "maze"\nlayout_file = "maze5.png"\nparams = {gene_size = 7}')
    run = sandbox.start(scenario, seed=1)
    assert (run.metrics["shortest"], run.params["gene_size"]) == (4, 7)
    first = run.digest
    run.advance(2)
    run.save(folder / "run.json")
    (folder / "maze5.png").unlink()
    again = sandbox.start(folder / "run.json")
    again.seek(0)
    assert again.digest == first


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('world = "maze"\nlayout_file = "lost.png"', "'lost.png': (no such file|file not).*line 2"),
        ('world = "maze"\nlayout_file = "../mazes/mms.num"', "in the scenario's folder"),
        ('world = "maze"\nlayout_file = "mms.num"\nlayout = "S.T"', "not both"),
        ('world = "ice"\nlayout_file = "mms.num"', "ice has no files of its own"),
    ],
)
def test_a_wrong_layout_file_is_refused(folder, text, message):
    (folder / "a.toml").write_text(text)
    with pytest.raises(SandboxError, match=message):
        sandbox.start(folder / "a.toml")


@pytest.mark.parametrize("suffix", [".txt", ".csv", ""])
@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_maze_in_another_encoding_is_told_to_be_utf_8(tmp_path, encoding, suffix):
    (path := tmp_path / f"a{suffix}").write_text("Été\n0,1,0\n0,0,0\n", encoding)
    with pytest.raises(SandboxError, match="as UTF-8"):
        sandbox.start(path)
