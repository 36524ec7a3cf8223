"""The Traits page, a group's Inspector and the tabs, on creatures whose genes were chosen."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtTest import QTest

from sandbox.kit.edits import Remove
from sandbox.records.groups import Box, GeneRange, Region
from sandbox.ui.plots.plot_view import PlotView
from sandbox.ui.view.field.colour_scale import ColourScale
from sandbox.ui.worlds.islands.colourings import OWN_COLOURS
from sandbox.worlds.islands.editing.edits import Put
from tests.support.window import asked, run_to, until
from tests.worlds.islands.samples import PARAMS


def furry_north(show):
    """Three creatures with fur 80 in the north, and two with fur 20 in the south."""
    session = show("islands", **PARAMS)
    founders = asked(session, lambda timeline: timeline.simulation.living().tolist())
    session.edit(
        Remove(tuple(founders)),
        Put(((200, 100), (300, 100), (400, 100)), ("fur: 80\nalways -> rest",)),
        Put(((200, 400), (300, 400)), ("fur: 20\nalways -> rest",)),
    )
    asked(session)
    return session


def test_three_clicks_show_how_fur_has_changed_in_the_north(window, show):
    session, page, bar = furry_north(show), window.plots.traits, window.plots.tabs.bar
    run_to(session, 3)
    tab = [bar.tabText(index) for index in range(bar.count())].index("Traits")
    QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(tab).center())
    until(lambda: page.survey)
    for button in (page.gene_buttons["fur"], page.chooser.buttons["North"]):
        QTest.mouseClick(button, Qt.MouseButton.LeftButton)
    until(lambda: page.survey.group and len(session.selection.highlighted) == 3)
    entry = page.history.legend.entries[0]
    assert (entry.title, entry.value) == ("North", "80 → 80")
    bars = page.histogram.table()
    counts = dict(zip(bars["fur_from"].tolist(), bars["all"].tolist(), strict=True))
    assert {fur: count for fur, count in counts.items() if count} == {20: 2, 80: 3}
    outlined = bars["founders_north"]  # not the south, nor those whom the edit removed
    assert outlined.tolist() == np.where(bars["fur_from"] == 80, 3, 0).tolist()
    page.histogram.resize(600, 200)
    page.histogram.draw()
    legend = {each.title: each.value for each in page.histogram.legend.entries}
    assert (legend["Founders, North"], legend["Others"]) == ("n = 3", "")
    dots = page.scatter.table()
    assert (dots["fur"].tolist(), dots["selected"].sum()) == ([80, 80, 80, 20, 20], 3)
    figures = []
    window.plots.ask_figure(figures.append)
    until(lambda: figures)
    means = dict(zip(*map(figures[0].table().get, ("group", "mean_fur")), strict=True))
    assert (means["North"], means["All"]) == (80, 56)


def test_the_bars_take_the_maps_colours_while_it_is_coloured_by_their_gene(window, show):
    furry_north(show)
    page, choices = window.plots.traits, window.controls.choices
    window.plots.tabs.setCurrentWidget(page)
    page.show_gene("fur")
    until(lambda: page.survey)
    whole, view = ColourScale("", 0, 100, OWN_COLOURS["fur"]), page.histogram.view

    def bar_at_80():
        QTest.qWait(20)
        middle = page.histogram.edges[page.histogram.edges.searchsorted(80) - 1 :][:2].mean()
        at = view.mapFromScene(view.box.mapViewToScene(QPointF(middle, 30)))
        return view.grab().toImage().pixelColor(at).hue()

    on_map = pytest.approx(QColor.fromRgba(int(whole.colours[whole.pens(80)])).hue(), abs=4)
    choices["Colour by"].choose("fur")
    assert bar_at_80() == on_map
    choices["Colour by"].choose("size")
    assert page.histogram.scale is None


def test_a_dragged_range_is_selected_everywhere_until_its_members_die(window, show):
    session, page = furry_north(show), window.plots.traits
    window.plots.tabs.setCurrentWidget(page)
    page.show_gene("fur")
    until(lambda: page.survey)
    QTest.qWait(20)
    view, left = page.histogram.view, Qt.MouseButton.LeftButton
    start, end = (view.mapFromScene(view.box.mapViewToScene(QPointF(x, 1))) for x in (21, 50))
    QTest.mousePress(view.viewport(), left, pos=start)
    QTest.mouseMove(view.viewport(), end)
    QTest.mouseRelease(view.viewport(), left, pos=end)
    inspector = window.inspector.group_inspector
    until(lambda: inspector.summary)
    assert (
        isinstance(session.selection.group, GeneRange) and len(session.selection.highlighted) == 2
    )
    assert (inspector.summary.count, inspector.summary.means["fur"]) == (2, (20, 80))
    run_to(session, 600)
    until(lambda: not inspector.summary.count and not session.selection.highlighted)
    assert sum(inspector.summary.deaths[0].values()) == 2
    session.seek(1)
    until(lambda: len(session.selection.highlighted) == 2)


def test_other_pages_are_under_more_and_a_chart_fills_the_window(window, show):
    show("biots")
    plots, tabs = window.plots, window.plots.tabs
    tabs.arrange()
    assert "Fitness" not in map(tabs.bar.tabText, range(tabs.bar.count()))
    tabs.more.menu().aboutToShow.emit()
    next(each for each in tabs.more.menu().actions() if each.text() == "Fitness").trigger()
    assert tabs.bar.tabText(tabs.bar.currentIndex()) == "Fitness"
    chart = plots.charts[2]
    until(lambda: chart.chart_data.rows)
    plots.enlarger.show_alone(chart, tabs.currentWidget())
    until(lambda: chart.width() > 0.9 * window.width() and chart.height() > 0.7 * window.height())
    QTest.keyClick(plots.enlarger, Qt.Key.Key_Escape)
    assert plots.isAncestorOf(chart) and not plots.charts[3].isHidden()


def test_a_long_axis_title_wraps_to_fit(qtbot):
    qtbot.addWidget(view := PlotView())
    view.resize(400, 130)
    view.show()
    view.begin("", "With new rules, in each 100 turns")
    view.set_ranges((0, 1), (0, 100))
    QTest.qWait(10)
    title = view.y_axis.label.sceneBoundingRect()
    assert title.top() >= -4 and title.bottom() <= view.height()


def test_a_box_and_an_islands_name_select_those_who_live_there(window, show):
    session, canvas = furry_north(show), window.world_pane.canvas
    scene, shift = canvas.shown, Qt.KeyboardModifier.ShiftModifier
    drag = scene.press(QPointF(350, 450), shift)
    drag.release(QPointF(250, 50))
    until(lambda: len(session.selection.highlighted) == 2)
    assert session.selection.group == Box(250, 50, 350, 450)
    from_afar = QImage(256, 192, QImage.Format.Format_RGB32)
    with QPainter(from_afar) as painter:
        scene.render(painter)
    [(name, box)] = scene.name_boxes.items()
    scene.press(box.center(), Qt.KeyboardModifier.NoModifier).release(box.center())
    until(lambda: len(session.selection.highlighted) == 5)
    assert session.selection.group == Region(name)


def test_the_toolbar_colours_creatures_by_a_gene_and_the_land_by_kills(window, show):
    session, choices = furry_north(show), window.controls.choices
    scene = window.world_pane.canvas.shown
    choices["Colour by"].choose("fur")
    picture = scene.renderer.picture(QPointF(), QSize(320, 240), 0.5, 1, exact=True)
    furry, bare = picture.pixelColor(100, 50), picture.pixelColor(100, 200)
    whole = ColourScale("", 0, 100, OWN_COLOURS["fur"])
    for drawn, key in zip((furry, bare), whole.colours[whole.pens([80, 20])], strict=True):
        assert drawn.hue() == pytest.approx(QColor.fromRgba(int(key)).hue(), abs=8)
    biter = "size: 250\ncarnivory: 100\nalways -> bite smaller\nalways -> rest"
    session.edit(Put(((204, 100),), (biter,)))
    run_to(session, 30)
    assert session.frame.metrics["kills"] == 1
    choices["Map"].choose("kills")
    until(lambda: scene.renderer.thematic_map)
    kills = scene.renderer.thematic_map.values
    assert (kills[100 // 32, 200 // 32], kills[400 // 32, 200 // 32]) == (1, 0)
    session.seek(0)
    until(lambda: not scene.renderer.thematic_map.values.any())
