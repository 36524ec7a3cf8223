"""R reads TRUE as a truth value, and True as text."""

import gzip
import re

import numpy as np
import pandas as pd

import sandbox
from sandbox.lab.folder import Folder
from sandbox.lab.respelling import respell_booleans
from sandbox.storage.tables import write_rows
from tests.support.sweeps import data_of, rows_of

SCENARIO = """
world = "houses"

[[edits]]
step = 0
edit = "track"
name = "line"
individual = 1
"""


def sweep(tmp_path, seeds):
    (tmp_path / "town.toml").write_text(SCENARIO, "utf-8")
    sources, vary = {"True": tmp_path / "town.toml"}, {"selection": [True, False]}
    return sandbox.sweep(sources, vary=vary, seeds=seeds, steps=2, out=tmp_path / "out")


def spell_as_released(folder):
    for path in folder.rglob("*.csv*"):
        with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
            text = re.sub(rb"TRUE|FALSE", lambda word: word[0].title(), file.read())
        path.write_bytes(gzip.compress(text) if path.suffix == ".gz" else text)


def texts_in(folder):
    tables = data_of(folder).items()
    return {name: gzip.decompress(each) if ".gz" in name else each for name, each in tables}


def test_any_truth_value_is_written_in_capitals(tmp_path):
    write_rows(tmp_path / "a.csv", [{"python": True, "numpy": np.False_, "text": "True", "n": 1}])
    assert (tmp_path / "a.csv").read_text("utf-8") == "python,numpy,text,n\nTRUE,FALSE,True,1\n"


def test_a_sweep_writes_capitals_and_reads_either_spelling(tmp_path):
    results, out = sweep(tmp_path, 1), tmp_path / "out"
    rows = rows_of(out / "runs.csv")
    assert [(row["selection"], row["finished"]) for row in rows] == [
        ("TRUE", "FALSE"),
        ("FALSE", "FALSE"),
    ]
    living = pd.read_csv(out / "populations/setting-1-seed-1.csv.gz", dtype=str)
    assert set(living.selection) | set(living.line) == {"TRUE", "FALSE"}
    runs, population = pd.DataFrame(results.runs()), pd.DataFrame(results.population())
    spell_as_released(out)
    pd.testing.assert_frame_equal(pd.DataFrame(sandbox.read_results(out).runs()), runs)
    pd.testing.assert_frame_equal(pd.DataFrame(sandbox.read_results(out).population()), population)


def test_respelling_changes_truth_values_and_nothing_else(tmp_path):
    sweep(tmp_path, 1)
    written = texts_in(out := tmp_path / "out")
    spell_as_released(out)
    (out / "populations/setting-2-seed-1.csv.gz").write_bytes(damaged := gzip.compress(b"\xff"))
    respell_booleans(Folder(out))
    kept = {"setting-2-seed-1.csv.gz": gzip.decompress(damaged)}
    assert texts_in(out) | {"runs.csv": written["runs.csv"]} == written | kept


def test_a_resumed_folder_has_one_spelling(tmp_path):
    sweep(tmp_path, 1)
    written = texts_in(out := tmp_path / "out")
    spell_as_released(out)
    assert len(sweep(tmp_path, 2).runs()["seed"]) == 4
    resumed = texts_in(out)
    assert all(resumed[name] == written[name] for name in written if name != "runs.csv")
    assert [row["finished"] for row in rows_of(out / "runs.csv")] == ["FALSE"] * 4
