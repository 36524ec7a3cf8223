import pandas as pd
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

import sandbox
from sandbox.ui.lab import results_view
from sandbox.ui.plots.outcomes import ResponseChart
from tests.support.sweeps import quick_sweep, rows_of, workers_of
from tests.support.window import digest, run_to, until


def set_up(window, parameter, values, seeds, steps):
    dialog = window.lab.experiment()
    [varied] = dialog.form.varied
    varied.choice.setCurrentIndex(list(sandbox.start("houses", 1).params).index(parameter))
    varied.values.setText(values)
    dialog.form.seeds.setValue(seeds)
    dialog.form.steps.setValue(steps)
    dialog.form.jobs.setValue(1)
    return dialog


def drawn(dialog):
    comparison = dialog.results.comparison
    return len(comparison.loaded_runs.outcomes) if comparison else 0


def test_the_dialog_runs_the_same_sweep_as_python_and_opens_a_run(window, show, tmp_path):
    session = show("houses", width=6)
    dialog = set_up(window, "selection", "on, off", seeds=3, steps=20)
    assert dialog.go.text() == "Run 6 Times"
    dialog.form.saves.setChecked(True)
    dialog.go.click()
    until(lambda: drawn(dialog) == 6 and not dialog.running)
    expected = quick_sweep(tmp_path, width=6).runs()["digest"].tolist()
    assert [row["digest"] for row in rows_of(dialog.results.folder / "runs.csv")] == expected
    assert len(list(dialog.results.folder.glob("saves/*.json"))) == 6

    view = dialog.results.figure.runs_view
    view.grab()
    x, y, outcome = min(dialog.results.figure.dots, key=lambda dot: dot[1])
    lowest = view.box.mapViewToScene(QPointF(x, y)).toPoint()
    QTest.mouseDClick(view.viewport(), Qt.MouseButton.LeftButton, pos=lowest)
    until(lambda: session.frame.params.selection is False)
    run_to(session, 20)
    assert digest(session) == outcome.digest


def test_the_button_counts_the_values_of_a_range(window, show):
    show("houses", width=6)
    dialog = set_up(window, "mutation_rate", "0:1:0.25", seeds=3, steps=20)
    assert dialog.go.text() == "Run 15 Times"
    dialog.form.varied[0].values.setText("0:1:")
    assert dialog.go.text() == "Run 3 Times"


def test_a_sweep_from_this_moment_stops_and_goes_on(window, show):
    session = show("houses", width=40, height=40)
    run_to(session, 3)
    dialog = set_up(window, "mutation_rate", "0.2", seeds=10_000, steps=300)
    dialog.form.start.setCurrentIndex(1)
    dialog.go.click()
    until(lambda: drawn(dialog))
    assert dialog.go.text() == "Stop"
    dialog.go.click()
    until(lambda: not dialog.running)
    assert dialog.note.text().startswith("Stopped at ")
    assert not workers_of()
    folder = dialog.results.folder
    before = rows_of(folder / "runs.csv")
    assert {row["step"] for row in before} == {"303"}

    dialog.form.seeds.setValue(len(before) + 1)
    dialog.go.click()
    until(lambda: "done" in dialog.note.text())
    assert rows_of(folder / "runs.csv")[:-1] == before


@pytest.mark.parametrize(("values", "cause"), [("4, 99", "1 to 64"), ("", "no values")])
def test_a_bad_value_is_named_before_anything_runs(window, show, tmp_path, values, cause):
    show("houses")
    dialog = set_up(window, "width", values, seeds=1, steps=5)
    dialog.form.folder.setText(str(tmp_path / "out"))
    dialog.go.click()
    until(lambda: cause in dialog.note.text())
    assert not dialog.running
    assert not list(tmp_path.iterdir())


def test_a_folder_that_the_user_named_is_not_written_over(window, show, tmp_path):
    show("houses")
    quick_sweep(tmp_path)

    def contents():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    before = contents()
    dialog = set_up(window, "width", "4", seeds=1, steps=5)
    dialog.form.folder.setText(str(tmp_path))
    dialog.go.click()
    until(lambda: "different sweep" in dialog.note.text() and not dialog.running)
    assert tmp_path / "runs.csv" in before and contents() == before


def test_a_class_s_folder_is_summed_up_and_exported(window, show, tmp_path, monkeypatch):
    session = show("houses")
    for seed in (11, 12, 13):
        run = sandbox.start("houses", seed, diagonals=seed > 11)
        run.advance(10)
        run.save(tmp_path / f"{seed}.json")
    (tmp_path / "&lt;.json").write_text("")
    dialog = window.lab.experiment()
    results = dialog.results
    dialog.show_results(tmp_path)
    until(lambda: drawn(dialog))
    assert results.tabs.tabText(3) == "Left out (1)"
    assert [row[:2] for row in results.summary.rows[1:]] == [
        ["1: diagonals=off", "1"],
        ["2: diagonals=on", "2"],
    ]

    results.windowed.click()
    until(lambda: results.comparison.window == (5, 10))
    monkeypatch.setattr(results_view, "choose_save", lambda *_: tmp_path / "runs.csv")
    results.tabs.setCurrentIndex(2)
    results.export()
    assert pd.read_csv(tmp_path / "runs.csv").value[2] == pytest.approx(
        run.history["best"][5:].mean()
    )

    results.runs.selectRow(2)
    results.open_chosen()
    until(lambda: session.frame.seed == 13)
    assert digest(session) == run.digest


def test_the_dialog_varies_a_named_edit_and_shows_how_many_met_until(window, show, tmp_path):
    (path := tmp_path / "calm.toml").write_text(
        'world = "houses"\n[[edits]]\nname = "calm"\nedit = "ramp"\nover = 9\n'
        "values = { mutation_rate = 0 }",
        encoding="utf-8",
    )
    show(path)
    dialog = set_up(window, "selection", "", seeds=3, steps=40)
    dialog.form.varied[0].choice.setCurrentText("Calm: over")
    dialog.form.varied[0].values.setText("1, 1000")
    dialog.form.until.setText("mean >= 28")
    dialog.go.click()
    until(lambda: drawn(dialog) == 6 and not dialog.running)
    options = {"vary": {"calm.over": [1, 1000]}, "steps": 40, "until": "mean >= 28"}
    expected = quick_sweep(tmp_path / "out", path, **options).summary("reached")
    chart = dialog.results.charts[ResponseChart]
    assert chart.isVisible() and not dialog.results.windowed.isEnabled()
    assert chart.table()["share"].tolist() == expected["share"].tolist()
    assert not dialog.results.aligned.isVisible()


def test_starts_can_be_aligned_where_they_differ(window, show, tmp_path):
    run, saves = sandbox.start("houses", 1), [tmp_path / "a.json", tmp_path / "b.json"]
    for save in saves:
        run.advance(10)
        run.save(save)
    sandbox.sweep(saves, seeds=1, steps=5, out=tmp_path / "out")
    show("houses")
    dialog = window.lab.experiment()
    dialog.show_results(tmp_path / "out")
    until(dialog.results.aligned.isVisible)
    assert dialog.results.comparison.span == (10, 25)
    dialog.results.aligned.click()
    until(lambda: dialog.results.comparison.span == (0, 5))
