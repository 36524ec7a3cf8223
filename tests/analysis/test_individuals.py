"""The living as a table, and everyone who ever lived as a phylogeny."""

import numpy as np
import pandas as pd
import pytest

import sandbox
from sandbox.analysis.descent.phylogeny import phylogeny
from sandbox.catalog import LISTINGS, load_world
from sandbox.storage.document import Document
from sandbox.storage.sources import open_source


def recorded(timeline, steps, path):
    with phylogeny(timeline, path, pytest.fail) as add:
        for step_result in timeline.play(steps):
            add(step_result.reports)
    return pd.read_csv(path, dtype={"genome": str})


def check_standard(tree, timeline):
    assert list(tree.columns[:4]) == ["id", "ancestor_list", "origin_time", "destruction_time"]
    assert tree.id.is_unique
    assert tree.id.is_monotonic_increasing
    assert tree.ancestor_list.str.fullmatch(r"\[\d*\]").all()
    children = tree[tree.ancestor_list != "[]"]
    parents = tree.set_index("id").loc[children.ancestor_list.str.strip("[]").astype(int)]
    assert len(children)
    assert (parents.origin_time.to_numpy() <= children.origin_time.to_numpy()).all()
    assert tree.extant.equals(tree.destruction_time.isna())
    assert tree.mate.dropna().isin(tree.id).all()
    assert not (tree.destruction_time < tree.origin_time).any()
    assert tree.id[tree.destruction_time.isna()].tolist() == timeline.simulation.living().tolist()


@pytest.mark.parametrize("world", LISTINGS)
def test_a_phylogeny_keeps_to_the_standard_from_a_new_world_and_a_saved_one(world, tmp_path):
    steps = min(300, load_world(world).default_steps // 25)
    small = {"orbiters": {"max_steps": 300}, "maze": {"stop_at_target": False}}.get(world, {})
    timeline = open_source(world, 1, small)
    tree = recorded(timeline, steps, tmp_path / "new.csv")
    check_standard(tree, timeline)
    assert len(tree) == len(timeline.run_log.lineage)
    assert not tree.after_gap.any()

    run = sandbox.Run(Document(timeline))
    living = tree[tree.destruction_time.isna()]
    assert living.genome.astype(str).tolist() == run.population["genome"].tolist()
    run.save(tmp_path / "world.json")
    reopened = open_source(tmp_path / "world.json")
    check_standard(recorded(reopened, steps, tmp_path / "saved.csv"), reopened)


def test_a_phylogeny_keeps_the_dead_ends_that_the_run_forgets(tmp_path):
    timeline = open_source("houses", 1, {"restarts": False})
    lineage = timeline.run_log.lineage
    lineage.budget = lineage._limit = 50_000
    tree = recorded(timeline, 200, tmp_path / "tree.csv")
    assert len(lineage) < len(tree) == 100 + 200 * 50


@pytest.mark.parametrize("world", LISTINGS)
def test_the_population_is_a_copy_whose_genomes_can_be_released(world):
    run = sandbox.start(world, 1)
    population, digest = run.population, run.digest
    table = pd.DataFrame(population).copy()
    assert (table.columns[0], table.columns[-1]) == ("id", "genome")
    for column in population.values():
        column[:] = np.zeros_like(column)
    assert run.digest == digest
    run.release(table.genome[0])
    assert run.population["genome"][-1] == table.genome[0]
