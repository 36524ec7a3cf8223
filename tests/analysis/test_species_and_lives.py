"""A species or a life ends in one of several ways, and the tables say which."""

import re

import dendropy
import numpy as np
import pandas as pd
import pytest

import sandbox
from sandbox.analysis.descent.newick import labels_for
from sandbox.analysis.groups.traits import deaths_of
from sandbox.records.groups import Species
from sandbox.storage.document import Document
from sandbox.storage.sources import open_source
from tests.support.species import merged_and_extinct


def test_a_merger_is_told_from_an_extinction_in_the_table_and_the_tree():
    timeline = merged_and_extinct()
    species = pd.DataFrame(sandbox.Run(Document(timeline)).species)
    assert species.died.notna().tolist() == [False, True, True]
    assert species.merged_into.tolist() == ["", species.name[0], ""]
    tree = dendropy.Tree.get(data=sandbox.Run(Document(timeline)).newick(), schema="newick")
    told = {tip.taxon.label: tip.annotations.get_value("merged_into") for tip in tree.leaf_nodes()}
    assert told == dict(zip(species.name, [None, species.label[0], None], strict=True))


def test_a_tree_s_labels_need_no_quotes_and_are_those_of_the_table():
    run = sandbox.Run(Document(merged_and_extinct()))
    for number, name in enumerate(["Darwin's (finch): [1]", "darwin s finch_1", "=Zoë; Ω"]):
        run.edit("rename", species=number, name=name)
    labels = run.species["label"].tolist()
    assert labels == ["Darwin_s_finch_1", "darwin_s_finch_1_2", "Zoë_Ω"]
    assert sorted(re.findall(r"[(,]([^(),:]+):", run.newick())) == sorted(labels)
    assert "'" not in run.newick()


def test_every_name_gets_a_label_of_its_own():
    names = ["a b", "a-b", "a b 2", "🐟", "!", "हिरण"]
    assert labels_for(names) == ["a_b", "a_b_2", "a_b_2_2", "species", "species_2", "हिरण"]


def test_a_living_species_has_the_mean_genes_of_its_members():
    run = sandbox.start("islands", 1, map="plain", width=640, height=480, founders=37)
    means = pd.DataFrame(run.population).groupby("species")[["size", "fur", "coat"]].mean()
    table = pd.DataFrame(run.species).set_index("name")
    np.testing.assert_allclose(table.loc[means.index, means.columns], means)


def test_biots_that_an_edit_removes_have_their_species():
    run = sandbox.start("biots", 1, width=600, height=400)
    living = pd.DataFrame(run.population)
    run.edit("rewrite", id=living.id[0], genome=living.genome[0])
    run.remove(living.id[1:])
    assert run.lives()["species"].tolist() == living.species.tolist() != []


FLOODS = {
    "sea level": lambda run: run.set(sea_level=3_000),
    "brush": lambda run: run.edit(
        "brush", kind="sink", places=[(640, 480)], radius=900, strength=9
    ),
}


@pytest.mark.parametrize("flood", FLOODS)
def test_the_drowned_have_their_species_and_the_island_that_sank(flood):
    run = sandbox.start("islands", 3, width=1280, height=960)
    run.release("size: 200\nmarker: ffffffffffff\nalways -> move", 20)
    before = pd.DataFrame(run.population).set_index("id")[["species", "island"]]
    FLOODS[flood](run)
    lives = pd.DataFrame(run.lives()).set_index("id")
    assert set(lives.died_by) == {"drowned"} and lives.species.nunique() == 2
    assert lives[before.columns].values.tolist() == before.loc[lives.index].values.tolist()


def test_a_group_s_deaths_include_a_flood_until_it_is_undone(tmp_path):
    run = sandbox.Run(
        Document(timeline := open_source("islands", 3, {"width": 1280, "height": 960}))
    )
    run.advance(1)
    run.remove(run.population["id"][:1])
    group, living = Species(run.species["name"][0]), run.metrics["creatures"]
    run.set(sea_level=3_000)
    assert deaths_of(timeline, group)[0] == {"drowned": living}
    run.undo()
    run.save(tmp_path / "a.json")
    assert (
        deaths_of(timeline, group)[0] == {} == deaths_of(open_source(tmp_path / "a.json"), group)[0]
    )
    run.advance(1)
    assert deaths_of(timeline, group)[0] == {}
