"""The command line exports the same descent that a script gets."""

import json
from importlib import import_module

import pandas as pd
import pytest

import sandbox
from sandbox.catalog import LISTINGS
from sandbox.storage.document import Document
from tests.support.species import merged_and_extinct


@pytest.mark.parametrize("world", LISTINGS)
def test_a_save_s_phylogeny_has_everyone_who_lived(cli, world, tmp_path):
    samples = import_module(f"tests.worlds.{world}.samples")
    run = sandbox.start(world, 1, **samples.PARAMS)
    run.advance(samples.STEPS)
    run.remove(run.population["id"][-2:])
    run.save("a.json")
    run.advance(2)
    for name in ("tree.csv", "tree.nwk"):
        assert cli("run a.json --steps 2 --phylogeny", name).status == 0
    columns = ["id", "ancestor_list", "origin_time", "destruction_time", "extant", "born_by"]
    pd.testing.assert_frame_equal(
        pd.read_csv("tree.csv")[columns], pd.DataFrame(run.phylogeny)[columns], check_dtype=False
    )
    assert (tmp_path / "tree.nwk").read_text("utf-8") == run.newick() + "\n"


def test_a_past_that_cannot_be_replayed_is_said_to_be_missing(cli, tmp_path):
    cli("run houses --seed 1 --steps 10 --save a.json")
    file = json.loads((tmp_path / "a.json").read_text("utf-8"))
    file["origin"]["seed"] = 2
    (tmp_path / "a.json").write_text(json.dumps(file), "utf-8")
    assert "up to step 10" in cli("run a.json --steps 0 --phylogeny tree.csv").err
    tree = pd.read_csv("tree.csv")
    assert tree.id[tree.extant].tolist() == sandbox.start("a.json").population["id"].tolist()


def test_the_species_table_has_the_labels_of_the_tree(cli, tmp_path):
    sandbox.Run(Document(merged_and_extinct())).save("a.json")
    cli("run a.json --steps 0 --species species.csv --phylogeny tree.nwk")
    species, tree = pd.read_csv("species.csv"), (tmp_path / "tree.nwk").read_text("utf-8")
    assert [f"{label}:" in tree for label in species.label] == [True] * 3
    assert species.merged_into.notna().tolist() == [False, True, False]
    assert "no species" in cli("run houses --species species.csv").err
