"""Swimmers, browsers and fliers in the Designer, the Library, the palette and the plots."""

from itertools import pairwise

import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtWidgets import QMenu

from sandbox.kit.ecosystem.field_guide import Food
from sandbox.kit.edits import Release
from sandbox.storage.document import Document
from sandbox.storage.genomefile import GenomeFile
from sandbox.ui.common.drag_data import DragData
from sandbox.ui.panels.species.food_web import web_data
from sandbox.ui.panels.species.web_picture import WebPicture
from sandbox.ui.plots.history import ChartData, history_figure
from sandbox.ui.view.camera import Viewpoint
from sandbox.ui.view.field.ready_mades import ReadyMades
from sandbox.worlds.islands.world import WORLD
from tests.support.runs import play
from tests.support.window import asked, until
from tests.worlds.islands.support import living, world
from tests.worlds.islands.test_designing_organs import FOREST, INLAND, OFFSHORE, coast, ready_made


def open_in(window, qtbot, timeline):
    with qtbot.waitSignal(window.session.opened, timeout=60_000):
        window.session.open(lambda: Document(timeline))
    window.session.pause()
    return window.session


def phrases(button):
    menu = button.make_menu()
    return {item.text() for each in (menu, *menu.findChildren(QMenu)) for item in each.actions()}


@pytest.mark.parametrize("innovations", [True, False])
def test_the_new_genes_words_and_creatures_are_offered_only_with_innovations(
    window, panels, qtbot, innovations
):
    open_in(window, qtbot, world(innovations=innovations))
    design = panels.designer.design
    design.starts["Grazer"].trigger()
    until(lambda: design.rules.rows)
    qtbot.addWidget(palette := panels.scene.panel())
    first = design.rules.rows[0]
    offered = [
        *(gene in design.body.sliders for gene in ("fins", "neck", "wings")),
        *(action in phrases(first.action) for action in ("fly", "chase water")),
        "see land ahead" in phrases(first.condition),
        "Sea hunter" in design.starts,
        "Swimmer" in palette.ready_mades.buttons,
    ]
    assert offered == [innovations] * 8
    assert "chase food" in phrases(first.action)


def test_a_swimmer_is_released_in_the_water_from_the_designer_and_the_library(
    window, panels, qtbot
):
    session = open_in(window, qtbot, world(("." * 25 + "~" * 10,) * 20))
    window.docking.reveal(panels.designer)
    panels.designer.design.starts["Swimmer"].trigger()
    until(lambda: panels.designer.design.advice.notes)
    assert "lives only in the water" in panels.designer.design.advice.notes[0]
    panels.designer.release.trigger()
    until(lambda: len(asked(session, living)) == 10)
    panels.look_at(INLAND)
    library = panels.library_dock
    library.refresh(panels.library.keep(GenomeFile(ready_made("Swimmer"), name="Mine")).path)
    until(lambda: library.entries)
    assert [each.genome_file.name for each in library.entries] == ["Mine"]
    library.release.trigger()
    until(lambda: len(asked(session, living)) == 11)
    assert set(asked(session, living).island) == {"the sea"} and not window.errors


def test_a_click_on_the_swimmer_brings_the_water_into_view(window, panels, qtbot):
    session = open_in(window, qtbot, world(("." * 90 + "~" * 10,) * 20))
    canvas, buttons = window.world_pane.canvas, window.findChild(ReadyMades).buttons
    assert list(buttons) == list(panels.designer.design.starts)
    canvas.set_viewpoint(Viewpoint(100, 100, 3))
    buttons["Swimmer"].click()
    until(lambda: session.selection.id or window.errors)
    assert set(asked(session, living).island) == {"the sea"} and not window.errors
    assert canvas.visible.contains(window.scene.position_of(session.selection.id))


def test_a_click_on_the_swimmer_says_so_if_there_is_no_water(window, qtbot):
    open_in(window, qtbot, world(("." * 20,) * 20))
    window.findChild(ReadyMades).buttons["Swimmer"].click()
    until(lambda: window.errors)
    assert window.errors == ["this map has no sea to put swimmers in"]


def test_diets_is_a_view_of_the_population_tab(window, qtbot):
    open_in(window, qtbot, coast())
    plots, tabs = window.plots, window.plots.tabs
    window.state.restore({"plot": "Diets"})  # as a save or a lesson of version 0.2 names it
    assert tabs.bar.tabText(tabs.bar.currentIndex()) == "Population" and tabs.by_diet.isChecked()
    assert plots.charts[0].plot.page == "Diets"
    tabs.by_diet.click()
    assert tabs.currentWidget() is plots.population
    tabs.more.menu().aboutToShow.emit()
    assert "Diets" not in [each.text() for each in tabs.more.menu().actions()]
    plots.show_page("Traits")
    assert tabs.by_diet.isHidden()


def test_a_swimmer_can_be_dropped_in_the_water_and_not_on_land(window, panels, qtbot):
    session = open_in(window, qtbot, coast())
    panels.scene.drop(DragData("islands", genome=ready_made("Swimmer")), QPointF(*OFFSHORE))
    until(lambda: len(asked(session, living)))
    panels.scene.drop(DragData("islands", id=1), QPointF(*INLAND))
    until(lambda: window.errors)
    assert "can live only in the water" in window.errors.pop()
    assert asked(session, living)[["x", "y"]].values.tolist() == [list(OFFSHORE)]


def test_each_plant_food_has_its_own_part_of_the_bar_under_those_who_live_on_it(qapp):
    timeline = coast(FOREST)
    timeline.edit(*(Release(ready_made(name), 5) for name in ("Swimmer", "Grazer", "Browser")))
    picture = WebPicture(web_data(play(timeline, 3)), QRectF(0, 0, 800, 200))
    bar = {node.name: box for node, box in picture.boxes.items() if isinstance(node, Food)}
    parts = sorted(bar.values(), key=QRectF.left)
    assert len(parts) == 3 and all(one.right() < other.left() for one, other in pairwise(parts))
    for number, food in enumerate(("Seaweed", "Plants", "Leaves")):
        assert bar[food].left() < picture.boxes[number].center().x() < bar[food].right()


@pytest.mark.parametrize("innovations", [True, False])
def test_the_diets_page_and_its_table_count_swimmers_only_with_innovations(qtbot, innovations):
    timeline = play(world(innovations=innovations), 5)
    page = [(plot, ChartData(timeline.history, 5)) for plot in WORLD.plots if plot.page == "Diets"]
    qtbot.addWidget((figure := history_figure(WORLD, 1, page)).widget)
    ways = ["swimmers", "fliers", "browsers"] * innovations
    assert [*figure.table()] == ["step", "grazers", "scavengers", "hunters", *ways, "species"]
