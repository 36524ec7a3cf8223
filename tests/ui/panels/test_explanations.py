"""What the window says of a release that fails, and where it takes the user."""

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QToolButton

from sandbox.records.groups import Species, Tracked
from sandbox.ui.common.drag_data import DragData
from sandbox.ui.panels.groups.inspector import GroupInspector
from sandbox.ui.view.camera import Viewpoint
from sandbox.ui.view.releasing import release_group
from sandbox.ui.worlds.islands.palette import Palette
from sandbox.worlds.islands.editing.edits import Put
from tests.support.window import asked, drop, run_to, until

PLAIN = {"map": "plain", "founders": 0, "width": 960, "height": 640, "seasons": False}


def test_a_starved_group_and_its_members_are_given_a_reason(window, show):
    session, page = show("islands", **PLAIN), window.panels.my_creatures
    release_group(session, "Woolly", "fur: 100\nalways -> run", 3, (400, 300))
    until(lambda: page.groups)
    assert not page.groups[0].reason
    session.selection.select(1)
    run_to(session, 600)
    until(lambda: page.groups[0].reason and window.inspector.inspector_data.fate)
    for text in (page.drift.text(), window.inspector.inspector_data.fate):
        assert "it never eats" in text and "too much fur" in text and "breed" not in text
    session.selection.select(None)
    session.selection.select_group(Tracked("Woolly"))
    until(lambda: "3 starved. Likely reason" in window.findChild(GroupInspector).fate.text())


def test_the_view_goes_to_a_selected_species_only_if_none_is_in_view(window, show):
    session, canvas = show("islands", **PLAIN), window.world_pane.canvas
    session.edit(Put(((800, 500),), ("always -> rest",)))
    until(lambda: session.frame.view.names)
    for start, moves in (((100, 100), True), ((790, 495), False)):
        session.selection.select_group(None)
        until(lambda: not session.selection.highlighted)
        canvas.set_viewpoint(Viewpoint(*start, 6))
        before = canvas.visible
        session.selection.select_group(Species(session.frame.view.names[0]))
        until(lambda: session.selection.highlighted)
        assert canvas.visible.contains(QPointF(800, 500))
        assert ((canvas.visible.center() - before.center()).manhattanLength() > 1) == moves


def test_a_creature_can_be_dropped_on_the_inspectors_button(window, show):
    session = show("islands", **PLAIN)
    session.edit(Put(((800, 500),), ("always -> rest",)))
    asked(session)
    window.docking.fold(window.inspector)
    [button] = (b for b in window.statusBar().findChildren(QToolButton) if "nspector" in b.text())
    drop(button, DragData("islands", 1).mime())
    assert session.selection.id == 1 and window.docking.is_in_front(window.inspector)


def test_a_half_of_the_map_is_unselected_on_leaving_traits(window, show):
    session, page = show("islands", **PLAIN | {"founders": 5}), window.plots.traits
    window.plots.tabs.setCurrentWidget(page)
    until(lambda: page.survey)
    page.chooser.buttons["North"].click()
    assert session.selection.group.title == "North"
    window.plots.show_page("Story")
    assert session.selection.group is None


def test_a_brush_looks_chosen_only_while_it_is_the_tool(window, show):
    show("islands", **PLAIN)
    palette = window.findChild(Palette)
    button = palette.brush_button
    assert (button.isChecked(), button.text()) == (False, "Brush")
    palette.brushes["warm"].trigger()
    palette.brushes["sink"].trigger()
    assert (button.isChecked(), button.text()) == (True, "Sink")
    window.scene.choosing_tool.emit("")
    assert (button.isChecked(), button.text()) == (False, "Brush")
