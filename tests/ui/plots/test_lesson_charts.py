"""What a lesson's charts add: generations on the axis, frequencies, limits and a level line."""

import numpy as np
import pytest
from pyqtgraph import ScatterPlotItem
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QFont, QFontMetrics

import sandbox
from sandbox.analysis.charts.changes import Change, changes_of
from sandbox.analysis.charts.clock import Clock, clock_of
from sandbox.engine.lesson import Repeat
from sandbox.kit.edits import SetParams
from sandbox.kit.metrics import Curve, Plot
from sandbox.lab.executors import ThreadExecutor
from sandbox.lab.run_lines import RunLine, RunLines
from sandbox.records.history import MetricRows
from sandbox.storage.sources import open_document, open_source, resolve
from sandbox.ui.lessons import repeats
from sandbox.ui.plots.change_labels import label_places
from sandbox.ui.plots.history import ChartData, HistoryChart, OtherRun
from sandbox.ui.plots.runs import RunsChart
from sandbox.ui.plots.traits import BAND_TITLE
from sandbox.ui.worlds.islands.colourings import DIET_COLOURS, OWN_COLOURS
from tests.support.colour_blindness import KINDS, as_seen
from tests.support.runs import play
from tests.support.window import asked, run_to, until

LUMA = (0.2126, 0.7152, 0.0722)


def ticks_of(view):
    axis = view.x_axis
    [(gap, steps)] = axis.tickValues(*view.viewRange()[0], axis.width())
    return dict(zip(axis.tickStrings(steps, 1, gap), steps, strict=True))


def test_a_lessons_axes_mark_the_turns_at_which_the_run_reached_each_generation(window, show):
    session = show("islands/selection")
    run_to(session, 500)
    run = sandbox.start("islands/selection", 1)
    run.advance(500)
    means, plots = run.history["mean_generation"], window.plots

    def check(chart):
        until(lambda: chart.view.x_axis.clock and chart.view.x_axis.clock.steps[-1] == 500)
        until(lambda: chart.view.viewRange()[0][1] >= 500)
        ticks = ticks_of(chart.view)
        assert chart.view.x_axis.labelText == "Generation"
        assert len(ticks) >= 2
        until(lambda: chart.view.changes == (Change(300, "Drought"),))
        for label, step in ticks.items():
            assert step == pytest.approx(np.argmax(means >= int(label)), abs=1)

    check(plots.charts[0])
    plots.ask_figure((figures := []).append)
    until(lambda: figures)
    check(figures[0].widget.findChild(HistoryChart))
    for page, chart in (("Traits", plots.traits.history), ("Population", plots.population)):
        plots.show_page(page)
        check(chart)
    assert plots.traits.histogram.view.x_axis.clock is None
    assert plots.traits.scatter.isHidden()
    assert plots.traits.history.legend.entries[0].symbol == "●"  # its two samples are not joined

    show("islands", map="plain", width=640, height=480)
    until(lambda: plots.population.view.x_axis.clock is None)
    assert (plots.population.view.changes, plots.traits.scatter.isHidden()) == ((), False)


def test_a_world_with_no_seasons_shows_no_year(window, show):
    show("islands/predator-prey")
    until(lambda: window.controls.date.text() == "Turn 0")


def test_a_clock_keeps_its_ticks_after_a_rewind_and_only_a_lesson_has_one():
    timeline = play(open_source("islands/selection", 1), 200)
    reached = clock_of(timeline).at(200)
    timeline.seek(50)
    assert clock_of(timeline).at(200) == reached > 0.5
    assert clock_of(open_source("islands/land-bridge", 1)) is None


def test_a_change_is_marked_once_it_is_made_and_a_buttons_has_the_title_of_its_step():
    timeline = play(open_source("islands/selection", 1), 299)
    assert changes_of(timeline) == ()
    timeline = play(open_source("islands/sickle-cell", 1), 2_500)
    [step] = [each for each in timeline.origin.briefing.handout.lesson.steps if each.edits]
    timeline.edit(SetParams({"malaria": 0}))
    timeline.edit(SetParams({"rain": 2}))
    assert changes_of(timeline) == (Change(2_500, step.title),)


def test_labels_stay_over_their_lines_and_apart_and_do_not_repeat(qtbot):
    titles = {5: "Flood", 6: "No room", 200: "Storm", 300: "Storm", 400: "The end"}
    changes, area = [Change(*each) for each in titles.items()], QRectF(0, 20, 400, 100)
    places = dict(found := list(label_places(changes, float, area, QFontMetrics(QFont()))))
    assert [title for title, _ in found] == ["Flood", "Storm", "The end"]
    assert (places["Flood"].left(), places["The end"].right()) == (0, 400)
    assert places["Storm"].center().x() == 200


def test_a_plot_can_end_the_lines_of_both_runs_at_a_step(qtbot):
    plot = Plot("Page", "Count", (Curve("all", "#000000"),), until=20)
    rows = MetricRows(("all",), np.arange(0, 50, 10), np.arange(5.0)[:, None])
    qtbot.addWidget(chart := HistoryChart(plot, (), "turn"))
    chart.show_data(ChartData(rows, 40, other=OtherRun("First", rows)))
    assert chart.table()["step"].tolist() == [0, 10, 20] * 2
    assert (chart.view.viewRange()[0], chart.legend.entries[0].value) == ([0, 20], "2")


def test_an_earlier_run_is_drawn_at_its_own_generations(qtbot):
    def rows(generations):
        steps = np.arange(0, 110, 10)
        return MetricRows(("mean_generation",), steps, steps[:, None] * generations / 100)

    plot = Plot("Page", "Generation", (Curve("mean_generation", "#000000"),))
    qtbot.addWidget(chart := HistoryChart(plot, (), "turn"))
    clock = Clock.of_rows(rows(10))
    chart.show_data(ChartData(rows(10), 100, other=OtherRun("Slow", rows(5)), clock=clock))
    steps, generations = chart.view.drawn[-2].getData()
    assert (steps[-1], generations[-1]) == (50, 5)
    assert clock.matching(Clock.of_rows(rows(20)), [25, 50, 60]).tolist() == [50, 100, 110]


def test_a_clock_never_runs_back_and_needs_the_start_of_the_run():
    steps = np.arange(0, 60, 10)
    clock = Clock.of(steps, np.array([0, 2, 1, 4, np.nan, np.nan]))
    assert clock.at([5, 20, 30]).tolist() == [1, 2, 4]
    assert clock.reaches([0, 2, 4]).tolist() == [0, 10, 30]
    assert np.isnan([*clock.at([40]), *clock.reaches([5])]).all()
    assert Clock.of(steps, np.array([np.nan] * 4 + [7, 8])) is None
    assert Clock.mean_of([clock, Clock.of(steps, steps / 5)]).at([30, 50]).tolist() == [5, 10]


def test_a_frequency_is_drawn_from_0_to_1_beside_its_level(qtbot):
    curve = Curve("dark", "#000000", "Dark", share_of="all")
    plot = Plot("Page", "Frequency", (curve,), limits=(0, 1), level=0.25, level_title="At first")
    rows = MetricRows(("dark", "all"), np.arange(3), np.array([[1.0, 4], [3, 10], [0, 0]]))
    qtbot.addWidget(chart := HistoryChart(plot, (), "turn"))
    chart.show_data(ChartData(rows, 2))
    table = chart.table()
    np.testing.assert_equal(table["dark_share_of_all"], [0.25, 0.3, np.nan])
    assert table["At first"].tolist() == [0.25] * 3
    assert chart.view.viewRange()[1] == pytest.approx([-0.05, 1.05])


@pytest.mark.parametrize(("last", "is_count"), [(2, True), (2.1, False)])
def test_a_count_has_ticks_only_at_whole_numbers(qtbot, last, is_count):
    plot = Plot("Page", "Species", (Curve("species", "#000000"),))
    rows = MetricRows(("species",), np.arange(2), np.array([[1.0], [last]]))
    qtbot.addWidget(chart := HistoryChart(plot, (), "turn"))
    chart.show_data(ChartData(rows, 1, in_lesson=True))
    [(_, ticks), *_] = chart.view.y_axis.tickValues(1, 2, 400)
    assert (list(ticks) == [1, 2]) == is_count
    assert chart.view.x_axis.labelText == "Turn"


def test_repeats_draw_each_runs_frequency_over_the_mean_of_their_generations(window, monkeypatch):
    monkeypatch.setattr(repeats, "ProcessExecutor", lambda _: ThreadExecutor())
    repeat = Repeat("medium", share_of="grazers", frequency=True, times=2, run_to=250)
    dialog = repeats.Repeats(window, resolve("islands/camouflage"), repeat)
    dialog.show()
    until(lambda: dialog.complete and dialog.chart.lines)
    ends = [play(open_source("islands/camouflage", it), 250).simulation.values() for it in (1, 2)]
    [lines] = dialog.chart.lines.settings.values()
    frequencies = [each["medium"] / each["grazers"] for each in ends]
    assert [line.values[-1] for line in lines] == pytest.approx(frequencies)
    view = dialog.chart.view
    assert view.viewRange()[1] == pytest.approx([-0.02, 1.02])
    assert view.x_axis.clock.at(250) == pytest.approx(np.mean([e["mean_generation"] for e in ends]))
    assert view.changes == (Change(200, "Hunters arrive"),)
    dialog.close()


def test_repeats_tick_a_count_in_whole_numbers_and_say_how_many_runs_are_unfinished(qtbot):
    def shown(ends, is_share):
        runs = [RunLine(None, np.arange(2), np.array([0.5, end]), "") for end in ends]
        qtbot.addWidget(chart := RunsChart())
        chart.show_lines(RunLines("value", "Value", is_share, "turn", {"Large": runs}, whole=1))
        return chart

    counts, shares = shown([1, 2], is_share=False), shown([1, 0, 0, 0.4], is_share=True)
    [(_, ticks), *_] = counts.view.y_axis.tickValues(1, 2, 400)
    assert list(ticks) == [1, 2]
    notes = shares.view.title.text.split("<br>")[1:]
    assert notes == ["4 runs, final mean 0.35", "1 end at 1, 2 at 0, 1 between"]


def test_pressing_north_leaves_a_lessons_histogram_large(window):
    window.session.open(lambda: open_document("islands/bottleneck", 1))
    player, page = window.lessons.player, window.plots.traits
    until(lambda: player.handout and window.lessons.side.isVisible())
    player.go_to(3)
    until(lambda: page.survey)
    page.chooser.buttons["North"].click()
    until(lambda: page.survey.group)
    asked(window.session)
    assert page.histogram.width() > 500
    assert page.histogram.height() > 160


def test_a_lessons_histogram_counts_a_groups_alleles_and_marks_each_that_a_founder_had(window):
    window.session.open(lambda: open_document("islands/bottleneck", 1))
    player, page = window.lessons.player, window.plots.traits
    until(lambda: player.handout and window.lessons.side.isVisible())
    player.go_to(3)
    until(lambda: page.survey and page.histogram.trait.name == "coat")
    page.chooser.buttons["South"].click()
    until(lambda: page.survey.group)
    coats = sandbox.start("islands/bottleneck", 1).population
    castaways = set(coats["coat"][coats["id"] <= 6].tolist())
    entries = {each.title: each.value for each in page.histogram.legend.entries}
    assert entries["Different values now"] == str(len(castaways))
    assert "Others" not in entries
    assert BAND_TITLE not in [each.title for each in page.history.legend.entries]
    [dots] = [each for each in page.histogram.view.drawn if isinstance(each, ScatterPlotItem)]
    gaps = np.abs(dots.getData()[0][:, None] - list(castaways))
    assert max(gaps.min(axis=0).max(), gaps.min(axis=1).max()) <= 2


@pytest.mark.parametrize("kind", KINDS)
def test_hunters_and_grazers_and_the_ends_of_a_scale_differ_in_lightness_to_any_eye(kind):
    pairs = [DIET_COLOURS[::2], *((stops[0], stops[-1]) for stops in OWN_COLOURS.values())]
    for pair in pairs:
        pale, dark = as_seen([QColor(each).getRgb()[:3] for each in pair], kind) @ LUMA
        assert pale - dark > 100
