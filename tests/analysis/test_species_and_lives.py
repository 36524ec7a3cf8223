"""A species or a life ends in one of several ways, and the tables say which."""

import re

import dendropy
import numpy as np
import pandas as pd

import sandbox
from sandbox.analysis.newick import labels_for
from sandbox.analysis.species_table import species_table
from tests.support.species import merged_and_extinct


def test_a_merger_is_told_from_an_extinction_in_the_table_and_the_tree():
    timeline = merged_and_extinct()
    species = pd.DataFrame(species_table(timeline.simulation))
    assert species.died.notna().tolist() == [False, True, True]
    assert species.merged_into.tolist() == ["", species.name[0], ""]
    tree = dendropy.Tree.get(data=sandbox.Run(timeline).newick(), schema="newick")
    told = {tip.taxon.label: tip.annotations.get_value("merged_into") for tip in tree.leaf_nodes()}
    assert told == dict(zip(species.name, [None, species.label[0], None], strict=True))


def test_a_tree_s_labels_need_no_quotes_and_are_those_of_the_table():
    run = sandbox.Run(timeline := merged_and_extinct())
    for number, name in enumerate(["Darwin's (finch): [1]", "darwin s finch_1", "=Zoë; Ω"]):
        run.edit("rename", species=number, name=name)
    labels = species_table(timeline.simulation)["label"].tolist()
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
