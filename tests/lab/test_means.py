"""A mean over steps is the same however seldom the steps were recorded."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest

import sandbox
from sandbox.lab import comparison
from sandbox.lab.loaded_runs import load_runs
from sandbox.records import history
from sandbox.storage.document import Document
from sandbox.storage.sources import open_source
from tests.support.sweeps import data_of, quick_sweep

YEAR = 16
SEASONS = {"season_length": YEAR // 4, "width": 400, "height": 400, "starting_trees": 60}


def every_step(metric, steps, source="biots", **params):
    run = sandbox.start(source, 1, record_every=1, **params)
    run.advance(steps)
    return run.history[metric]


def yearly_sweep(out):
    return sandbox.sweep("biots", seeds=1, steps=20 * YEAR, every=YEAR, out=out, **SEASONS)


@pytest.fixture
def few_rows(monkeypatch):
    monkeypatch.setattr(history, "MAX_ROWS", 20)


@pytest.fixture
def no_replay(monkeypatch):
    monkeypatch.setattr(comparison, "MAX_REPLAY", 0)


@pytest.mark.parametrize("metric", ["fruit", "births", "mean_energy"])
@pytest.mark.parametrize("window", [(0, 320), (160, 320), (3, 9), (101, 318), (37, 37)])
def test_a_sweep_s_window_covers_every_step(tmp_path, metric, window):
    true = every_step(metric, 320, **SEASONS)[window[0] : window[1] + 1].mean()
    assert yearly_sweep(tmp_path).runs(metric, window)["value"] == pytest.approx([true], 1e-12)


def test_a_sweep_s_curve_is_of_means_and_its_series_of_samples(tmp_path):
    fruit, results = every_step("fruit", 320, **SEASONS), yearly_sweep(tmp_path)
    yearly = [fruit[0], *fruit[1:].reshape(-1, YEAR).mean(axis=1)]
    assert yearly != pytest.approx(fruit[::YEAR], abs=0.5)
    [(_, (_, median, _))] = comparison.compare(load_runs(tmp_path), "fruit").bands()
    assert median == pytest.approx(yearly)
    assert results.series("fruit", means=True)["fruit"] == pytest.approx(yearly)
    assert results.series("fruit")["fruit"].tolist() == fruit[::YEAR].tolist()


def test_only_a_window_between_records_needs_a_replay(tmp_path, no_replay):
    fruit, results = every_step("fruit", 320, **SEASONS), yearly_sweep(tmp_path)
    assert results.runs("fruit", (160, 320))["value"] == pytest.approx([fruit[160:].mean()])
    with pytest.warns(match="estimated for 1 run"):
        value = results.runs("fruit", (5, 320))["value"]
    assert value == pytest.approx([fruit[5:].mean()], rel=0.05)


def test_a_folder_without_totals_is_replayed_and_gains_them_when_extended(tmp_path):
    true = yearly_sweep(tmp_path).runs("fruit", (160, 320))["value"]
    tables = data_of(tmp_path)
    shutil.rmtree(tmp_path / "totals")
    assert sandbox.read_results(tmp_path).runs("fruit", (160, 320))["value"] == pytest.approx(true)
    yearly_sweep(tmp_path)
    assert (tmp_path / "totals/setting-1-seed-1.csv").exists()
    assert data_of(tmp_path) == tables


def test_a_replay_that_differs_from_the_record_is_not_believed(tmp_path):
    quick_sweep(tmp_path, vary={}, seeds=1, every=10)
    (tmp_path / "sources/1.toml").write_text('world = "houses"\n[params]\nwidth = 5')
    with pytest.warns(match="estimated for 1 run"):
        sandbox.read_results(tmp_path).summary("mean", (3, 14))


@pytest.mark.parametrize("window", [(160, 325), (101, 318)])
@pytest.mark.parametrize("with_totals", [True, False])
def test_a_thinned_save_s_window_covers_every_step(tmp_path, few_rows, window, with_totals):
    run, path = sandbox.start("biots", 1, **SEASONS), tmp_path / "a.json"
    run.advance(325)
    run.save(path)
    assert len(run.history["step"]) < 20
    if not with_totals:
        file = json.loads(path.read_text("utf-8"))
        for name in ("sums", "counts", "exact_from"):
            file["past"].pop(name, None)
        path.write_text(json.dumps(file))
    true = every_step("fruit", 325, **SEASONS)[window[0] : window[1] + 1].mean()
    assert sandbox.read_results(path).runs("fruit", window)["value"] == pytest.approx([true])


@pytest.mark.parametrize("world", ["biots", "houses"])
def test_totals_do_not_depend_on_calls_rewinds_or_reopening(tmp_path, few_rows, world):
    plain, broken = (sandbox.Run(Document(open_source(world, 1))) for _ in range(2))
    plain.advance(77)
    plain.set(mutation_rate=0.5)
    plain.advance(123)
    for steps in (1, 30, 60):
        broken.advance(steps)
    broken.save(tmp_path / "a.json")
    broken = sandbox.start(tmp_path / "a.json")
    broken.advance(10)
    broken.seek(77)
    broken.set(mutation_rate=0.5)
    broken.advance(62)
    broken.save(tmp_path / "b.json")
    broken = sandbox.start(tmp_path / "b.json")
    broken.advance(61)
    np.testing.assert_array_equal(broken._timeline.history.totals, plain._timeline.history.totals)


def test_a_mean_leaves_out_the_steps_before_a_count_was_tracked(tmp_path, few_rows, no_replay):
    run, counts = sandbox.start("houses", 1), []
    run.advance(70)
    run.track("line", individual=int(run.population["id"][0]))
    for _ in range(30):
        run.advance()
        counts.append(run.metrics["line"])
    run.save(tmp_path / "a.json")
    runs = pd.DataFrame(sandbox.read_results(tmp_path).runs("line", (0, 100)))
    assert runs.value[0] == pytest.approx(np.mean(counts))
