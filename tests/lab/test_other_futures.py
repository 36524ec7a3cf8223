"""A seed gives a save a future of its own, and older sweeps keep the runs that they recorded."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import sandbox
from sandbox import SandboxError
from sandbox.analysis.contests.arena import Arena
from sandbox.catalog import LISTINGS
from sandbox.lab.loaded_runs import load_runs
from sandbox.storage.genomefile import GenomeFile
from sandbox.storage.sources import resolve
from tests.support.runs import digest, play

FROZEN = Path(__file__).parents[1] / "frozen" / "format-2"
PLAIN = {"map": "plain", "width": 640, "height": 480, "founders": 15}


def after(run, steps=30):
    run.advance(steps)
    return run.digest


@pytest.fixture
def save(tmp_path):
    run = sandbox.start("islands", 1, **PLAIN)
    run.advance(10)
    run.save(tmp_path / "plain.json")
    return tmp_path / "plain.json"


def test_no_run_of_a_sweep_is_the_save_s_own_history(tmp_path, save):
    runs = sandbox.sweep(save, seeds=3, steps=30, out=tmp_path / "out").runs()
    original = sandbox.start(save)
    assert len({after(original), *runs["digest"]}) == 4
    first = sandbox.start(tmp_path / "out/sources/1.json", seed=1)
    assert after(first) == runs["digest"][0]
    assert first.population["x"].tolist() != original.population["x"].tolist()
    assert not load_runs(tmp_path / "out").seed_caveat


def test_a_seed_that_was_given_before_gives_yet_another_future(tmp_path, save):
    run = sandbox.start(save, seed=2)
    run.advance(5)
    run.save(later := tmp_path / "later.json")
    assert after(sandbox.start(later, seed=2)) != after(run)


def test_a_bout_does_not_use_the_save_s_own_numbers(save):
    genome = GenomeFile(sandbox.start(save).population["genome"][0])
    bout = Arena.at(resolve(save), [genome]).begin(1).simulation
    assert (
        bout.rng.bit_generator.state
        != sandbox.start(save)._timeline.simulation.rng.bit_generator.state
    )


@pytest.mark.parametrize("world", LISTINGS)
def test_in_every_world_a_seed_repeats_and_is_not_the_seed_s_own_stream(tmp_path, world):
    sandbox.start(world, 1).save(save := tmp_path / "w.json")
    forked, same, restarted = sandbox.start(save, 1), sandbox.start(save, 1), sandbox.start(save)
    restarted.edit("reseed", seed=1)
    assert after(forked, 2) == after(same, 2) != after(restarted, 2)
    forked.save(save := tmp_path / "forked.json")
    again = sandbox.start(save)
    again.seek(0)
    assert after(again, 2) == forked.digest


def assert_runs_open_as_recorded(folder):
    loaded_runs = load_runs(folder)
    for outcome in loaded_runs.outcomes:
        assert (
            digest(play(loaded_runs.reopen(outcome).timeline, loaded_runs.steps)) == outcome.digest
        )


def test_an_older_sweep_of_a_save_keeps_its_runs_and_forks_only_new_seeds(tmp_path):
    folder = shutil.copytree(FROZEN / "sweep-of-a-save", tmp_path / "sweep")
    source = shutil.copy(folder / "sources/1.json", tmp_path / "plain.json")
    assert_runs_open_as_recorded(folder)
    before = sandbox.read_results(folder).runs()["digest"].tolist()
    (folder / "series/setting-1-seed-2.csv").unlink()
    results = sandbox.sweep(source, seeds=3, steps=30, every=30, out=folder, populations=False)
    assert results.runs()["digest"].tolist() == [*before, after(sandbox.start(source, seed=3))]
    assert (folder / "series/setting-1-seed-2.csv").exists()
    assert_runs_open_as_recorded(folder)
    with pytest.warns(match="Seed 1 is the saved world's own"):
        results.summary("creatures")


def test_an_older_sweep_that_lost_its_scenario_s_ground_opens_but_is_not_extended(tmp_path):
    folder = shutil.copytree(FROZEN / "sweep-without-ground", tmp_path / "sweep")
    assert_runs_open_as_recorded(folder)
    source = FROZEN / "ground.toml"
    with pytest.raises(SandboxError, match="an edit at step 0 of 'ground' was left out"):
        sandbox.sweep(source, seeds=2, steps=30, every=30, out=folder, map="plain")


def test_an_older_sweep_goes_on_counting_a_family_as_it_began_to(tmp_path):
    folder = shutil.copytree(FROZEN / "sweep-of-a-family", tmp_path / "sweep")
    before = sandbox.read_results(folder).runs()["kin"].tolist()
    (folder / "series/setting-1-seed-1.csv").unlink()
    source = FROZEN / "family.toml"
    results = sandbox.sweep(source, seeds=1, steps=900, every=900, out=folder, populations=False)
    assert results.runs()["kin"].tolist() == before


def test_a_save_in_a_sweep_s_folder_is_not_lost_when_its_run_is_made_again(tmp_path):
    def sweep():
        sandbox.sweep("houses", seeds=1, steps=3, saves=True, out=tmp_path)

    sweep()
    run = sandbox.start(save := tmp_path / "saves/setting-1-seed-1.json")
    run.advance(4)
    run.save(save)
    (tmp_path / "series/setting-1-seed-1.csv").unlink()
    sweep()
    assert sandbox.start(save).step == 7
    (tmp_path / "runs.csv").unlink()
    sweep()
    assert sorted(sandbox.start(each).step for each in save.parent.iterdir()) == [3, 7]


@pytest.mark.parametrize("genetics", ["haploid", "diploid"])
def test_an_older_sweep_of_islands_is_extended_only_under_its_own_rules(tmp_path, genetics):
    folder = shutil.copytree(FROZEN / "islands-sweep", tmp_path / "sweep")
    world = {"width": 640, "height": 480, "map": "plain", "founders": 15, "genetics": genetics}
    design = {"vary": {"seasons": [True, False]}, "seeds": 3, "steps": 120, "every": 40}
    if genetics == "diploid":
        with pytest.raises(SandboxError, match=r"a different sweep \(set parameters"):
            sandbox.sweep("islands", out=folder, **design, **world)
        return
    results = sandbox.sweep("islands", out=folder, **design, **world)
    alone = sandbox.start("islands", 3, seasons=False, innovations=False, **world)
    alone.advance(120)
    assert results.runs()["digest"][-1] == alone.digest
    assert len({*map(tuple, map(pd.read_csv, (folder / "populations").iterdir()))}) == 1


def test_a_scenario_that_has_become_haploid_is_another_source(tmp_path):
    source, text = tmp_path / "mine.toml", 'world = "islands"\n'
    source.write_text(f'{text}defaults = "0.3"', encoding="utf-8")
    sandbox.sweep(source, seeds=1, steps=1, out=tmp_path / "sweep")
    source.write_text(text, encoding="utf-8")
    with pytest.raises(SandboxError, match="its source has changed"):
        sandbox.sweep(source, seeds=2, steps=1, out=tmp_path / "sweep")
