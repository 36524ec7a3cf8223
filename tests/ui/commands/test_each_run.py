"""`demiurge plot --each`, and a class's table from `demiurge summary`."""

import csv

import pytest

import sandbox
from sandbox.ui.commands.results import plot, summary
from tests.support.lessons import hand_in, lesson_file


def rows_in(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_plot_of_each_run_holds_every_run(tmp_path, qapp):
    vary = {"selection": [True, False]}
    series = sandbox.sweep("houses", vary=vary, seeds=2, steps=4, out=tmp_path / "s").series("mean")
    plot(tmp_path / "s", "mean", tmp_path / "each.csv", each=True)
    drawn = [float(row["mean"]) for row in rows_in(tmp_path / "each.csv")]
    assert drawn == pytest.approx(series["mean"].tolist())


def test_a_summary_writes_a_row_for_each_pupil_though_none_has_finished(tmp_path):
    hand_in(lesson_file(tmp_path), tmp_path / "class" / "a.json", "Ada", 1, answer="")
    with pytest.raises(sandbox.SandboxError, match="no finished run"):
        summary(tmp_path / "class", "mean")
    summary(tmp_path / "class", "mean", pupils=tmp_path / "pupils.csv")
    [row] = rows_in(tmp_path / "pupils.csv")
    assert (row["pupil"], row["status"]) == ("Ada", "unfinished")
