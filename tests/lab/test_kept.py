"""What a sweep keeps of each run: its last population, its best genome and its save."""

import gzip
import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import sandbox
from sandbox import SandboxError
from sandbox.lab import disk, populations
from sandbox.lab.dispatch import run_plan
from sandbox.lab.executors import ThreadExecutor
from sandbox.lab.plan import origins_of, plan_sweep
from tests.support.sweeps import data_of, quick_sweep, rows_of

FROZEN = Path(__file__).parents[1] / "frozen"
FIELD = {"width": 400, "height": 320}


def times_of(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("*/setting-*")}


def frozen_sweep(folder, **options):
    usual = {"vary": {"ball": [3, 9]}, "seeds": 2, "steps": 5, "population": 12}
    return sandbox.sweep("ice", out=folder, **usual | options)


@pytest.mark.parametrize("world", ["maze", "houses", "ice", "orbiters", "biots", "islands"])
def test_the_population_and_the_best_are_those_of_each_run_made_alone(tmp_path, world):
    results = sandbox.sweep(world, seeds=[7, 3], steps=3, out=tmp_path)
    table, best = results.population(), ["best_genome", "best_fitness", "best_step"]
    for at, seed in enumerate((3, 7)):
        run = sandbox.start(world, seed)
        run.advance(3)
        assert list(table) == ["setting", "treatment", "seed", *run.population]
        for name, column in run.population.items():
            np.testing.assert_array_equal(table[name][table["seed"] == seed], column)
            assert populations.types_of(table)[name] == populations.types_of(run.population)[name]
        file = pd.read_csv(tmp_path / f"populations/setting-1-seed-{seed}.csv.gz")
        assert list(file) == list(table)
        assert file.genome.tolist() == run.population["genome"].tolist()
        for runs in (results.runs(), pd.read_csv(tmp_path / "runs.csv")):
            if world in ("biots", "islands"):
                assert "best_genome" not in runs
            else:
                assert tuple(runs[name][at] for name in best) == pytest.approx(tuple(run.best))


def test_a_row_that_was_cut_inside_its_genome_is_run_again(tmp_path):
    quick_sweep(tmp_path, seeds=1)
    whole = data_of(tmp_path)
    line = whole["runs.csv"].rindex(b"\n", 0, -1)
    for end in (line - 1, line, line + 1, line + 2):
        (tmp_path / "runs.csv").write_bytes(whole["runs.csv"][:end])
        assert len(sandbox.read_results(tmp_path).runs()["seed"]) == 1
        quick_sweep(tmp_path, seeds=1)
        assert data_of(tmp_path) == whole


def test_text_comes_back_as_it_was_though_it_looks_like_a_number_or_a_formula(tmp_path):
    table = {
        "id": np.array([1, 2**60]),
        "species": np.array(["007", "1"]),
        "=mine": np.array([True, False]),
        "energy": np.array([np.nan, 0.1]),
        "genome": np.array(['-1, "2"\n3', " N" * 100_000], object),
    }
    (path := tmp_path / "a.csv.gz").write_bytes(populations.packed({"seed": 1}, table))
    read = populations.read_population(path, ["seed"], populations.types_of(table))
    np.testing.assert_equal(read, table)
    assert b"'-1" in gzip.decompress(path.read_bytes())


def test_runs_that_died_out_or_track_other_groups_share_one_table(tmp_path):
    tracked = sandbox.start("biots", 1, founders=0, **FIELD)
    tracked.release("species: cat\nalways -> move", 4, track="walkers")
    tracked.save(tmp_path / "tracked.json")
    sandbox.start("biots", 2, founders=0, **FIELD).save(tmp_path / "empty.json")
    sandbox.start("biots", 1, founders=1, **FIELD).save(tmp_path / "plain.json")
    sources = [tmp_path / f"{name}.json" for name in ("empty", "plain", "tracked")]
    of_saves = sandbox.read_results(tmp_path).population()
    swept = sandbox.sweep(sources, seeds=1, steps=0, out=tmp_path / "out").population()
    assert set(swept["treatment"]) == {"plain", "tracked"}
    for table in (swept, of_saves):
        assert table["genome"][table["walkers"]].tolist() == ["species: cat\nalways -> move"] * 4
    assert swept["id"].dtype == np.int64
    assert sorted(of_saves["genome"]) == sorted(swept["genome"])


def test_a_column_named_like_a_varied_parameter_keeps_both():
    table = populations.renamed({"id": np.ones(1), "speed": np.ones(1)}, ["speed", "seed"])
    assert list(table) == ["id", "speed_individual"]


def test_saves_are_added_on_request_and_go_on_as_the_run_would(tmp_path):
    quick_sweep(tmp_path, seeds=1)
    tables = data_of(tmp_path)
    assert not (tmp_path / "saves").exists()
    quick_sweep(tmp_path, seeds=1, saves=True)
    assert data_of(tmp_path) == tables
    saved = sandbox.start(tmp_path / "saves/setting-2-seed-1.json")
    assert saved.digest == rows_of(tmp_path / "runs.csv")[1]["digest"]
    alone = sandbox.start("houses", 1, selection=False)
    for step in (10, 30):
        saved.seek(10)
        saved.advance(step - 10)
        alone.advance(step - alone.step)
        assert saved.digest == alone.digest
    written = times_of(tmp_path)
    quick_sweep(tmp_path, seeds=1, saves=True)
    quick_sweep(tmp_path, seeds=1)
    assert times_of(tmp_path) == written


def test_a_run_that_does_not_repeat_gets_no_save_of_another_run(tmp_path):
    [digest] = quick_sweep(tmp_path, seeds=1, vary={}).runs()["digest"]
    path = tmp_path / "runs.csv"
    path.write_text(path.read_text("utf-8").replace(digest, "0" * 64))
    with pytest.warns(match="ended otherwise than its record"):
        results = quick_sweep(tmp_path, seeds=1, vary={}, saves=True)
    assert results.runs()["digest"].tolist() == ["0" * 64]
    assert not list((tmp_path / "saves").iterdir())


def test_a_population_that_is_missing_or_damaged_is_named_and_made_again(tmp_path):
    with pytest.raises(SandboxError, match="no population was kept for 6 of 6 runs"):
        quick_sweep(tmp_path, populations=False).population()
    assert not (tmp_path / "populations").exists()
    results = quick_sweep(tmp_path)
    whole, path = data_of(tmp_path), tmp_path / "populations/setting-1-seed-2.csv.gz"
    for damaged in (whole[path.name][:-20], b"", b"id\n1\n", gzip.compress(b"id\n1\n")):
        path.write_bytes(damaged)
        with pytest.raises(SandboxError, match=r"seed-2\.csv\.gz: it is damaged"):
            results.population()
    path.unlink()
    with pytest.warns(match="for 1 of 6 runs"):
        assert len(results.population()["id"]) == 500
    quick_sweep(tmp_path)
    assert data_of(tmp_path) == whole


def test_a_released_folder_says_what_it_never_kept_and_is_not_run_again_for_it(tmp_path):
    folder = shutil.copytree(FROZEN / "sweep", tmp_path / "sweep")
    with pytest.raises(SandboxError, match=r"4 of 4 runs\. .* a version that kept none"):
        sandbox.read_results(folder).population()
    written = times_of(folder)
    with pytest.warns(match="for 4 of 6 runs"):
        assert set(frozen_sweep(folder, seeds=3).population()["seed"]) == {3}
    assert written.items() <= times_of(folder).items()
    assert set(frozen_sweep(folder, saves=True).population()["seed"]) == {1, 2, 3}


def test_listed_seeds_join_counted_ones(tmp_path):
    quick_sweep(tmp_path / "counted", seeds=4)
    for seeds in (np.array([4, 1, 2]), range(3, 4)):
        quick_sweep(tmp_path / "listed", seeds=seeds)
    assert data_of(tmp_path / "listed") == data_of(tmp_path / "counted")
    described = json.loads((tmp_path / "listed/sweep.json").read_text("utf-8"))
    assert described["seeds"] == [[1, 2], [4, 4], [3, 3]]


def test_a_large_sweep_says_after_its_first_run_how_much_it_will_write(
    tmp_path, monkeypatch, caplog
):
    monkeypatch.setattr(disk, "LARGE", 10_000)
    plan = plan_sweep(origins_of("houses"), [("width", [8, 60])], {}, seeds=3, steps=200)
    told = []
    run_plan(plan, tmp_path, ThreadExecutor, lambda each: told.append((each.disk, caplog.text)))
    sizes = [path.stat().st_size for path in tmp_path.glob("*/setting-*")]
    real = sum(-(-size // 4096) * 4096 for size in sizes)
    (first, said), (last, _) = told[1], told[-1]
    assert told[0] == (0, "")
    assert f"this sweep will write about {disk.size_text(first)}" in said
    assert first == pytest.approx(real, rel=0.5)
    assert last == pytest.approx(real, rel=0.02)


def test_a_small_sweep_says_nothing(tmp_path, caplog, capfd):
    quick_sweep(tmp_path)
    assert (caplog.text, *capfd.readouterr()) == ("", "", "")


def test_sizes_are_given_to_two_figures():
    sizes = (123_456_789, 996_000_000, 2.54e10, 3e12)
    assert list(map(disk.size_text, sizes)) == ["120 MB", "1 GB", "25 GB", "3 TB"]


def test_runs_are_read_with_whole_numbers_as_pandas_writes_them(tmp_path):
    runs = sandbox.sweep("houses", seeds=2, steps=3, out=tmp_path, jobs=1).runs()
    table = pd.read_csv(tmp_path / "runs.csv", dtype={"step": float, "seed": float})
    table.to_csv(tmp_path / "runs.csv", index=False)
    again = sandbox.read_results(tmp_path).runs()
    assert (list(again["step"]), list(again["seed"])) == ([3, 3], list(runs["seed"]))
    table.assign(mean="#DIV/0!").to_csv(tmp_path / "runs.csv", index=False)
    with pytest.raises(sandbox.SandboxError, match="line 2: '#DIV/0!' is not a number"):
        sandbox.read_results(tmp_path)
