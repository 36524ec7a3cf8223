"""Two futures side by side in the window, and the answer to "Is it luck?"."""

import json

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, QPointF, QSize, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest

import sandbox
from sandbox.catalog import LISTINGS
from sandbox.kit.edits import SetParams, Track
from sandbox.kit.metrics import Curve, Plot
from sandbox.lab.executors import ThreadExecutor
from sandbox.records.groups import GeneRange
from sandbox.records.history import MetricRows
from sandbox.ui.common.number_box import NumberBox
from sandbox.ui.panels.comparing import luck as luck_module
from sandbox.ui.panels.comparing.comparing import ONE_FUTURE
from sandbox.ui.plots.figure import save_figure
from sandbox.ui.plots.history import ChartData, HistoryChart, OtherRun
from sandbox.ui.session import beside
from sandbox.ui.shell import documents
from sandbox.ui.view.scene import COLOUR_BY
from tests.storage.test_frozen import FROZEN
from tests.support.futures import FIRST, samples_of
from tests.support.plugins import installed
from tests.support.window import PATIENCE, asked, digest, run_to, until

NO_SELECTION = SetParams({"selection": False})


@pytest.fixture
def compare(window, show):
    """Runs a world to `end`, makes an edit at `fork`, and presses Compare."""

    def compare(world, *edits, fork=2, end=6):
        session = show(world, **(samples_of(world).PARAMS if world != "bugs" else {}))
        run_to(session, end)
        session.seek(fork)
        session.edit(*(edits or samples_of(world).EDITS[:1]))
        asked(session)
        window.comparing.action.trigger()
        until(lambda: session.frame.other and session.frame.step == end and not session.playing)
        return session

    return compare


@pytest.fixture
def save_and_open(window, show, qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "choose_save", lambda *_: tmp_path / "w.json")
    monkeypatch.setattr(documents, "ask", lambda *_: "Discard")

    def save_and_open():
        window.documents.save_as()
        until(lambda: (tmp_path / "w.json").exists() and not window.documents.modified)
        show("ice")
        assert window.comparing.other is None and not window.comparing.action.isChecked()
        with qtbot.waitSignal(window.session.opened, timeout=PATIENCE):
            window.documents.open(tmp_path / "w.json")
        return tmp_path / "w.json"

    return save_and_open


def fresh(world, steps):
    run = sandbox.start(world, 1, **samples_of(world).PARAMS)
    run.advance(steps)
    return run


def figure_of(window):
    window.plots.ask_figure((figures := []).append)
    until(lambda: figures)
    return figures[0]


def answer_of(window):
    luck = window.comparing.luck
    until(lambda: not luck.measures.isHidden())
    return luck.answer.text(), luck.text.toPlainText()


@pytest.mark.parametrize("world", LISTINGS)
def test_both_worlds_keep_one_clock_and_one_camera(window, compare, world):
    session, comparing = compare(world), window.comparing
    other, frames = comparing.other.session, []
    session.frame_changed.connect(frames.append)
    assert [it.futures.currentText() for it in comparing.headings] == [session.frame.future, FIRST]
    assert digest(other) == fresh(world, 6).digest != digest(session)
    run_to(session, 8)
    session.step()
    assert digest(other) == fresh(world, 9).digest
    slider = window.plots.timeline
    on_b = QPointF(slider.lanes.x_of(4), slider.lanes.y_of(FIRST)).toPoint()
    QTest.mousePress(slider, Qt.MouseButton.LeftButton, pos=on_b + QPoint(20, 0))
    QTest.mouseRelease(slider, Qt.MouseButton.LeftButton, pos=on_b)
    assert digest(other) == fresh(world, 4).digest
    assert {each.step - each.other.step for each in frames} == {0}
    until(lambda: "differ" in comparing.sentences.toPlainText())

    left, right = window.world_pane.canvas, comparing.other.canvas
    right.zoom_by(3)
    left.pan(QPointF(40, -30))
    assert left.zoom == right.zoom and abs(left.width() - right.width()) <= 1
    assert (left.visible.topLeft() - right.visible.topLeft()).manhattanLength() * left.zoom < 2
    assert window.minimumSizeHint().boundedTo(QSize(1366, 700)) == window.minimumSizeHint()
    assert not window.errors


def test_a_plug_in_is_compared_and_repeated_too(window, compare, tmp_path, monkeypatch):
    monkeypatch.setattr(luck_module, "ProcessExecutor", ThreadExecutor)
    with installed(tmp_path):
        genome = sandbox.start("bugs", 1).population["genome"][0]
        compare("bugs", sandbox.kit.edits.Release(genome, count=20))
        until(lambda: "Numbers that differ most" in window.comparing.sentences.toPlainText())
        window.comparing.luck.ask.click()
        assert answer_of(window)[1].startswith("On 30 new seeds, ")


def test_b_cannot_be_changed_until_the_sides_are_swapped(window, compare):
    session, comparing = compare("houses"), window.comparing
    second, other = session.frame.future, comparing.other
    session.status_posted.connect((said := []).append)
    QTest.mouseClick(other.canvas.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(99, 99))
    other.session.edit(NO_SELECTION)
    assert "Swap" in said[-1] and "Swap" in window.errors.pop()
    comparing.swap.trigger()
    until(lambda: session.frame.pair.names == (FIRST, second))
    assert (session.frame.step, digest(session)) == (6, fresh("houses", 6).digest)
    session.futures.delete(second)
    until(lambda: not comparing.action.isChecked())
    assert comparing.other is None and comparing.summary.isHidden()
    asked(session)
    comparing.action.trigger()
    assert window.world_pane.notice.text.text() == ONE_FUTURE and not comparing.action.isChecked()


def test_a_long_wait_for_the_other_future_can_be_cancelled(window, compare, monkeypatch):
    monkeypatch.setattr(beside, "QUIET_SECONDS", 0)
    session = compare("houses")
    session.beside.stop()
    session.working.connect(lambda text, _: text and session.cancel())

    def lengthen(timeline):
        timeline.switch(timeline.future.name)
        list(timeline.play(20_000))

    asked(session, lengthen)
    window.comparing.compare_with(FIRST)
    until(lambda: not window.comparing.action.isChecked())
    assert asked(session, lambda timeline: timeline.futures.named(FIRST).end.step) < 20_000


def test_every_page_shows_both_futures_and_exports_both(window, compare, tmp_path):
    session, plots = compare("islands", fork=20, end=60), window.plots
    session.edit(Track("large", "size > 100"))
    asked(session)
    names, first = session.frame.pair.names, fresh("islands", 60)
    tables = {}
    for at, title in enumerate(plots.page_titles()):
        plots.tabs.setCurrentIndex(at)
        assert bool(plots.charts) != (plots.pages.copy is not None), title
        save_figure(figure := figure_of(window), tmp_path / "a.png")
        tables[title] = pd.DataFrame(figure.table())
        assert set(tables[title]["run"]) <= set(names)
    assert all(tables[it]["run"].nunique() == 2 for it in ("Population", "Traits", "Genetics"))

    diets = tables["Diets"].groupby("run")["grazers"].agg(list)
    own = asked(session, lambda timeline: timeline.history.columns()["grazers"].tolist())
    assert (diets[names[0]], diets[FIRST]) == (own, first.history["grazers"].tolist())
    now = tables["Population"].query("step == 60").groupby("run")["mean_count"].sum()
    assert now.to_dict() == {
        names[0]: session.frame.metrics["creatures"],
        FIRST: first.metrics["creatures"],
    }
    plots.show_page("Diets")
    until(lambda: plots.charts[0].chart_data.is_compared)
    entries = plots.charts[0].legend.entries
    assert entries[0].value == f"A {own[-1]:.0f}, B {first.metrics['grazers']}"
    assert {it.title: it.help for it in entries[-2:]} == {"Future A": names[0], "Future B": FIRST}


def test_the_two_sides_share_their_axes_bins_colours_and_choices(window, compare):
    session, plots = compare("islands", fork=20, end=25), window.plots
    other = window.comparing.other
    plots.show_page("Traits")
    page, copy = plots.traits, plots.pages.copy
    copy.show_gene("size")
    until(lambda: page.gene == "size" and page.survey and copy.survey and page.histogram.partner)
    assert page.survey.now["size"].max() > copy.survey.now["size"].max() + 20
    assert np.array_equal(page.histogram.edges, copy.histogram.edges)
    for ours, theirs in zip(page.charts, copy.charts, strict=True):
        assert ours.view.viewRange() == theirs.view.viewRange()
    window.controls.choices[COLOUR_BY].choose("size")
    session.selection.select_group(large := GeneRange("size", 120))
    until(lambda: other.shown.renderer.gene == "size" and other.session.selection.group == large)
    window.rebuild_scene()
    until(lambda: window.comparing.other not in (None, other))
    window.comparing.action.trigger()
    assert plots.pages.copy is None and page.histogram.partner is None


def test_is_it_luck_is_answered_saved_and_shown_only_for_those_futures(
    window, compare, save_and_open
):
    session, luck = compare("houses", NO_SELECTION, end=12), window.comparing.luck
    luck.ask.click()
    until(lambda: luck.is_running)
    luck.cancel.click()
    assert not luck.is_running and luck.measures.isHidden()
    luck.ask.click()
    assert "differed most in your run" in answer_of(window)[1]
    luck.measures.setCurrentIndex(at := luck.measures.findData("best"))
    luck.measures.activated.emit(at)
    answer = answer_of(window)
    assert answer[0] == "Not luck." and "A is lower" in answer[1] and luck.ask.isHidden()

    gap = session.frame.other.metrics["best"] - session.frame.metrics["best"]
    assert answer[1].count(f"In your run, A is lower by {gap:g}.") == 1

    window.comparing.action.trigger()
    run_to(session, 20)
    window.comparing.action.trigger()
    until(lambda: session.frame.other and session.frame.step == 12)

    path = save_and_open()
    until(lambda: window.comparing.other)
    assert answer_of(window) == answer and not window.documents.modified
    one, other = json.loads(path.read_bytes())["window"]["luck"][0]["values"]["best"]
    assert f"averaged {np.mean(one):.3g} in A and {np.mean(other):.3g} in B" in answer[1]

    window.comparing.swap.trigger()
    until(lambda: "A is higher" in luck.text.toPlainText())
    session.edit(NO_SELECTION)
    asked(session)
    assert luck.measures.isHidden() and "averaged" not in luck.text.toPlainText()
    window.controls.undo.trigger()
    until(lambda: "A is higher" in luck.text.toPlainText())
    assert not window.errors


def test_a_change_to_a_future_stops_its_repeats(window, compare):
    session, luck = compare("houses"), window.comparing.luck
    luck.ask.click()
    until(lambda: luck.is_running)
    session.edit(NO_SELECTION)
    asked(session)
    assert not luck.is_running and luck.measures.isHidden()


def test_the_what_if_curves_of_a_released_save_are_drawn_and_saved_again(
    window, show, save_and_open
):
    released = FROZEN / "format-2" / "islands-what-if.json"
    kept = json.loads(released.read_bytes())["window"]["what_if"]
    show(released, seed=None)
    assert json.loads(save_and_open().read_bytes())["window"]["what_if"] == kept
    window.plots.show_page("Diets")
    chart = window.plots.charts[0]
    until(lambda: chart.chart_data.other)
    assert chart.chart_data.other.rows.columns()["grazers"].tolist() == kept["grazers"]
    assert chart.legend.entries[-1].title == "Dotted: kept from before"


def test_undo_takes_back_a_fork_while_its_number_box_has_the_focus(window, show):
    session = show("islands", **samples_of("islands").PARAMS)
    run_to(session, 6)
    session.seek(2)
    asked(session)
    window.folding.reveal(window.parameters)
    window.activateWindow()
    box = next(each for each in window.parameters.findChildren(NumberBox) if each.isVisible())
    box.setFocus()
    until(box.hasFocus)
    box.selectAll()
    QTest.keyClicks(box, "5")
    QTest.keyClick(box, Qt.Key.Key_Return)
    asked(session)
    assert len(session.frame.futures) == 2
    QTest.keySequence(box, QKeySequence.StandardKey.Undo)
    asked(session)
    assert [each.name for each in session.frame.futures] == [FIRST]


@pytest.mark.parametrize(("ours", "theirs"), [((4_000, 4), (4_000, 16)), ((4_000, 4), (1_500, 1))])
def test_a_shared_past_is_one_line_however_each_history_is_thinned(qapp, ours, theirs):
    def history(last, every):
        steps = np.arange(0, last + 1, every)
        return MetricRows(("births",), steps, (steps + 90 * np.sin(steps / 100))[:, None])

    chart = HistoryChart(
        Plot("Births", "Births", (Curve("births", "red", per="step"),)), (), "turn"
    )
    chart.show_data(
        ChartData(history(*ours), 0).compared_with(OtherRun("B", history(*theirs)), "A")
    )
    shared = pd.DataFrame(chart.table()).query("0 < step <= 1_500")
    one, other = (rows.drop(columns="run").to_numpy() for _, rows in shared.groupby("run"))
    assert len(one) > 90 and np.array_equal(one, other)
