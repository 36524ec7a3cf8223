"""The chart base, its files, and the stacked-area chart."""

from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtTest import QTest

from sandbox.analysis.charts.curves import range_of, runs_of
from sandbox.analysis.charts.stacking import stack
from sandbox.ui.common import theme
from sandbox.ui.plots.figure import PNG_SCALE, figure_of, save_figure
from sandbox.ui.plots.items import pen_of
from sandbox.ui.plots.plot_view import PlotView
from sandbox.ui.plots.stacked import Series, StackedChart
from tests.support.window import run_to, until

RED, GREEN, BLUE = QColor("#ff0000"), QColor("#00ff00"), QColor("#0000ff")


def herds(for_file=False):
    chart = StackedChart("Animals", for_file=for_file)
    series = [
        Series(1, "Hares", RED, np.array([10, 10, 10, np.nan])),
        Series(2, "Dodos", GREEN, np.zeros(4)),
        Series(3, "<b>Lynxes", BLUE, np.array([0, 20, 20, 20])),
    ]
    chart.show_series([0, 10, 20, 30], series, "turn")
    return chart


def test_a_series_lies_inside_its_parent_and_on_top_of_the_one_before():
    low, high = stack(np.array([[2.0], [4], [2], [2], [5]]), [None, 0, 1, 0, None])
    assert np.hstack([low, high]).tolist() == [[0, 10], [1, 7], [3, 5], [7, 9], [10, 15]]


def test_the_pointer_and_a_click_tell_which_series_it_is(qtbot):
    qtbot.addWidget(chart := herds())
    chart.chosen.connect((chosen := []).append)
    chart.show()
    chart.grab()
    assert chart.describe(QPointF(12, 5)) == "Hares: 10 at turn 10"
    assert chart.describe(QPointF(29, 5)) == "<b>Lynxes: 20 at turn 30"
    assert chart.describe(QPointF(1, 25)) == chart.describe(QPointF(-1, 5)) == ""
    pixel = chart.view.box.mapViewToScene(QPointF(15, 20)).toPoint()
    QTest.mouseClick(chart.view.viewport(), Qt.MouseButton.LeftButton, pos=pixel)
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Right, Qt.Key.Key_Return):
        QTest.keyClick(chart.legend, key)
    assert chosen == [3, 1]


def test_the_legend_lists_only_what_has_lived(qapp):
    assert [entry.title for entry in herds().legend.entries] == ["<b>Lynxes", "Hares"]


@pytest.mark.parametrize("suffix", ["png", "svg"])
def test_a_file_has_each_thing_in_its_place_and_is_white_in_a_dark_theme(
    qapp, tmp_path, monkeypatch, suffix
):
    monkeypatch.setenv("DEMIURGE_THEME", "dark")
    chart, path = herds(for_file=True), tmp_path / f"herds.{suffix}"
    chart.view.add_line([2, 8], [28, 28], pen_of(GREEN, 4))
    chart.view.add_dots([28], [28], RED, size=10)
    figure = figure_of("Herds", [chart])
    save_figure(figure, path)
    image = QImage(figure.widget.size() * PNG_SCALE, QImage.Format.Format_RGB32)
    if suffix == "png":
        image.load(str(path))
    else:
        with QPainter(image) as painter:
            QSvgRenderer(str(path)).render(painter)
        words = {text.strip() for text in ElementTree.parse(path).getroot().itertext()}
        assert {"Herds", "Animals", "Turn", "<b>Lynxes", "0", "30"} <= words
        assert "<image" not in path.read_text("utf-8")
        assert "clip-path" not in path.read_text(
            "utf-8"
        )  # only Qt itself would put it in its place

    def colour_at(x, y):
        pixel = chart.view.box.mapViewToScene(QPointF(x, y))
        return image.pixelColor((chart.view.mapTo(figure.widget, pixel) * PNG_SCALE).toPoint())

    places = [(15, 9), (15, 11), (5, 28), (28, 28), (1, 23)]
    assert [colour_at(*at) for at in places] == [RED, BLUE, GREEN, RED, QColor("white")]
    assert image.pixelColor(1, 1) == QColor("white")


def test_the_table_has_a_row_wherever_a_series_is_present(qapp, tmp_path):
    save_figure(figure_of("Herds", [herds(for_file=True)]), tmp_path / "herds.csv")
    steps = pd.read_csv(tmp_path / "herds.csv").groupby("name").step.agg(list).to_dict()
    assert steps == {"Hares": [0, 10, 20], "<b>Lynxes": [10, 20, 30]}


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize(
    "values", [[], [np.nan], [0], [38, 38], [-3, 1e12], [0.001, 0.0011], [1e-9, 5], [3, 45]]
)
def test_any_values_get_an_axis_with_a_few_ticks(qapp, values, log):
    view, (low, high) = PlotView(), range_of([values], log)
    view.begin("", "", log)
    view.set_ranges((0, 1), (low, high))
    [(gap, ticks)] = view.y_axis.tickValues(low, high, 300)
    assert 2 <= len(set(view.y_axis.tickStrings(ticks, 1, gap))) == len(ticks) <= 11
    heights = view.heights([each for each in values if each == each])
    assert ((heights > low - 1e-9) & (heights < high + 1e-9)).all()


def test_a_paused_run_is_drawn_again_after_a_change_of_theme(window, show, monkeypatch):
    monkeypatch.setenv("DEMIURGE_THEME", "light")
    run_to(session := show("houses"), 5)
    until(lambda: window.plots.charts[0].view.drawn)
    for name, colours in (("dark", theme.DARK), ("light", theme.LIGHT)):
        monkeypatch.setenv("DEMIURGE_THEME", name)
        window.rebuild_scene()
        until(lambda: window.plots.charts[0].view.drawn)
        view = window.plots.charts[0].view
        assert view.grab().toImage().pixelColor(1, 1) == QColor(colours.surface)
        assert view.box.viewRange()[0][1] >= session.frame.step == 5


@pytest.mark.parametrize(
    ("mask", "runs"), [([], []), ([0], []), ([1, 1], [[0, 1]]), ([1, 0, 1, 1], [[0], [2, 3]])]
)
def test_an_area_is_drawn_over_each_stretch_that_has_values(mask, runs):
    assert [list(range(len(mask)))[part] for part in runs_of(np.array(mask, bool))] == runs


def test_the_axis_of_a_single_share_does_not_run_far_below_zero():
    assert range_of([[0.07]], pad=0) == (0, 1.07) and range_of([[-3]], pad=0) == (-4, -2)
