"""What a plot draws of a long run, and how users' text reaches a file."""

from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import sandbox
from sandbox.analysis.charts import curves
from sandbox.kit.metrics import Curve, Plot
from sandbox.records import history
from sandbox.records.columns import columns_of, rows_of
from sandbox.storage.document import Document
from sandbox.storage.sources import open_source
from sandbox.storage.tables import write_rows
from sandbox.ui.export.gallery import gallery_page
from sandbox.ui.plots.figure import save_figure
from sandbox.ui.plots.history import ChartData, HistoryChart, history_figure
from sandbox.ui.plots.items import Line
from tests.lab.test_means import SEASONS, YEAR, every_step

FRUIT = Plot("Food", "Fruit", (Curve("fruit", "#123456"),))
AWKWARD = "a\x01b\x1b<&]]>\uffff\udc80"


def played(steps):
    timeline = open_source("biots", 1, SEASONS)
    sandbox.Run(Document(timeline)).advance(steps)
    return timeline


@pytest.mark.parametrize("rows", [20, 4096])
def test_a_thinned_live_plot_draws_means_and_ends_at_the_present(qtbot, monkeypatch, rows):
    monkeypatch.setattr(history, "MAX_ROWS", rows)
    monkeypatch.setattr(curves, "MOST_POINTS", 21)
    timeline, fruit = played(20 * YEAR), every_step("fruit", 20 * YEAR, **SEASONS)
    qtbot.addWidget(chart := HistoryChart(FRUIT, timeline.world.metrics, "turn"))
    chart.show_data(ChartData(timeline.history, timeline.step))
    [drawn] = [each.yData for each in chart.view.drawn if isinstance(each, Line)]
    yearly = fruit[1:].reshape(-1, YEAR).mean(axis=1)
    assert drawn == pytest.approx([fruit[0], *yearly[:-1], fruit[-1]])


def test_saved_what_if_curves_thin_to_the_same_means(monkeypatch):
    monkeypatch.setattr(history, "MAX_ROWS", 80)
    rows, kept = played(20 * YEAR).history, np.arange(0, 80, 4)
    reopened = rows_of(columns_of(rows, len(rows)))
    [curve] = FRUIT.curves
    before, after = (curves.line_of(curve, each, kept)[:-1] for each in (rows, reopened))
    assert after == pytest.approx(before)


def test_an_exported_plot_holds_means(qapp, monkeypatch):
    monkeypatch.setattr(history, "MAX_ROWS", 20)
    timeline, fruit = played(20 * YEAR), every_step("fruit", 20 * YEAR, **SEASONS)
    figure = history_figure(
        timeline.world, 1, [(FRUIT, ChartData(timeline.history, timeline.step))]
    )
    assert figure.table()["fruit"][1:-1] == pytest.approx(fruit[1:-YEAR].reshape(-1, YEAR).mean(1))


def test_any_name_gives_a_well_formed_svg(qapp, tmp_path):
    timeline = played(2)
    plot = Plot(AWKWARD, AWKWARD, (Curve("fruit", "#123456", AWKWARD),))
    figure = history_figure(timeline.world, 1, [(plot, ChartData(timeline.history, 2))])
    save_figure(figure, tmp_path / "plot.svg")
    assert "a\ufffdb\ufffd<&]]>" in "".join(
        ElementTree.parse(tmp_path / "plot.svg").getroot().itertext()
    )


def test_any_title_gives_a_page_that_can_be_written():
    page = gallery_page(AWKWARD, {"id": np.zeros(0), "genome": np.zeros(0)}, None)
    assert "<h1>a\ufffdb\ufffd&lt;&amp;]]&gt;\ufffd\ufffd</h1>" in page.encode().decode()


def test_any_text_stays_in_its_cell(tmp_path):
    texts = ["a\r=1", "a\x00b", "\n=1", "\udc80", "a\tb\nc"]
    write_rows(tmp_path / "a.csv", [{"text": text, "n": 1} for text in texts])
    table = pd.read_csv(tmp_path / "a.csv")
    assert table.text.tolist() == ["a\n=1", "a\ufffdb", "'\n=1", "\ufffd", "a\tb\nc"]
