"""What the window shows first on a laptop, and how its docks fold."""

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QTabBar

from sandbox.storage.genomefile import GenomeFile
from sandbox.storage.scenario import opening_source
from sandbox.ui.common.docking import LEFT, RIGHT
from sandbox.ui.common.drag_data import DragData
from sandbox.ui.shell.status import rate_text
from tests.support.window import PATIENCE, asked, digest, drop, until


@pytest.fixture
def begin(window, qtbot, qapp):
    """Opens a source as the user would, and pauses it."""

    def begin(source):
        with qtbot.waitSignal(window.session.opened, timeout=PATIENCE):
            window.documents.open(source, 1)
        window.session.pause()
        qtbot.wait(30)
        return window.session

    return begin


def area(size):
    return size.width() * size.height()


@pytest.mark.parametrize("world", ["islands", "biots", "maze", "houses", "ice", "orbiters"])
def test_the_world_gets_over_half_of_a_laptops_window(window, begin, world):
    begin(opening_source(world))
    canvas = window.world_pane.canvas
    drawn = canvas.mapFromScene(window.scene.sceneRect()).boundingRect() & canvas.rect()
    assert (window.width(), window.height()) == (1366, 740)
    assert area(drawn) > area(window) / 2


@pytest.mark.parametrize(("width", "shown"), [(1_366, "Turn 0 · Year 1"), (1_100, "Turn 0")])
def test_the_turn_stays_in_sight_in_a_narrow_window(window, begin, qtbot, width, shown):
    begin("islands").seek(0)
    window.resize(width, 700)
    date = window.controls.date
    until(lambda: window.width() == width and date.text().startswith(shown))
    assert not date.visibleRegion().isEmpty()
    assert date.fontMetrics().horizontalAdvance(date.text()) <= date.width()


def test_each_button_opens_its_part_and_folds_it_again(window, begin):
    begin("ice")
    parts = (window.parameters, window.plots.tabs.currentWidget(), window.inspector)
    for command, part in zip(window.folding.commands[1:], parts, strict=True):
        for shown in (True, False):
            command.trigger()
            until(lambda part=part, shown=shown: part.visibleRegion().isEmpty() != shown)
            until(lambda command=command, shown=shown: command.isChecked() == shown)
    assert not window.docking.is_open(LEFT)
    assert not window.plots.timeline.visibleRegion().isEmpty()


def test_a_selection_opens_the_inspector_and_leaves_the_field_still(window, begin, qtbot):
    session, canvas = begin("biots"), window.world_pane.canvas
    assert not window.docking.is_open(RIGHT)
    corner, zoom = canvas.place(QPointF()), canvas.zoom
    session.selection.select(asked(session, lambda timeline: int(timeline.simulation.living()[0])))
    until(lambda: window.inspector.genome)
    assert canvas.zoom == zoom
    assert (canvas.place(QPointF()) - corner).manhattanLength() * zoom <= 2


def test_no_old_tab_bar_is_left_over_the_tabs(window, qapp):
    for _ in range(3):
        qapp.processEvents()
    bars = [bar for bar in window.findChildren(QTabBar) if bar.isVisible()]
    titles = [bar.tabText(index) for bar in bars for index in range(bar.count())]
    assert titles.count("Lineage") == 1


def test_a_dock_is_never_too_narrow_for_the_titles_of_its_tabs(window, begin, qtbot):
    begin("islands")
    docks = list(window.docking.docks)
    window.resizeDocks(docks, [1] * len(docks), Qt.Orientation.Horizontal)
    qtbot.wait(30)
    bars = (bar for bar in window.findChildren(QTabBar) if bar.isVisible())
    [bar] = (bar for bar in bars if bar.tabText(0) == "Species")
    assert bar.width() >= bar.sizeHint().width()


def test_nothing_can_be_released_into_a_world_that_takes_no_edits(window, begin, monkeypatch):
    editor, library = window.panels.designer, window.panels.library_dock
    begin("biots")
    editor.field.put("always -> move")
    window.panels.library.keep(GenomeFile("always -> move", name="Mover"))
    library.refresh()
    until(lambda: editor.release.isEnabled() and library.entries)
    library.list.setCurrentRow(0)
    assert library.release.isEnabled()
    for panel in (editor, library):
        monkeypatch.setattr(f"{type(panel).__module__}.Editable", type("Other", (), {}))
    editor.field.check()
    library.list.setCurrentRow(-1)
    library.list.setCurrentRow(0)
    assert (editor.release.isEnabled(), library.release.isEnabled()) == (False, False)
    assert library.edit.isEnabled()


def test_a_board_introduces_itself_unless_a_scenario_does(window, begin):
    begin("ice")
    assert "irreducible if it needs every one" in window.world_pane.briefing.text.text()
    begin("orbiters/nudge")
    assert window.world_pane.briefing.text.text().startswith("At generation 30")


@pytest.mark.parametrize(
    ("rate", "text"), [(0.04, "25 s per turn"), (0.4, "2.5 s per turn"), (2.5, "2.5 turns/s")]
)
def test_a_slow_run_is_not_said_to_stand_still(rate, text):
    assert rate_text(rate, "turn") == text


def test_a_creature_dropped_on_the_list_of_species_or_moved_is_inspected(window, show):
    session = show("islands", map="plain", width=640, height=640)
    first, second = asked(session, lambda timeline: timeline.simulation.living()[:2].tolist())
    before, guide = digest(session), window.panels.guide
    window.docking.reveal(guide)
    drop(guide.rows.viewport(), DragData("islands", first).mime())
    assert (session.selection.id, digest(session)) == (first, before)
    assert window.docking.is_in_front(window.inspector)
    drop(window.world_pane.canvas.viewport(), DragData("islands", second).mime())
    assert session.selection.id == second
    assert digest(session) != before


def test_the_plots_wait_for_the_first_world(window, begin):
    assert not window.plots.tabs.header.isVisible()
    begin("ice")
    assert window.plots.tabs.header.isVisible()


def test_a_maze_that_is_solved_at_once_can_keep_evolving(window, begin, tmp_path):
    (tmp_path / "room.txt").write_text("S..\n..T\n")
    session = begin(tmp_path / "room.txt")
    button = window.controls.widgetForAction(window.scene.go_on)
    assert (session.frame.step, bool(session.frame.ending), button.isVisible()) == (0, True, True)
    button.click()
    until(lambda: session.playing)
    assert (session.frame.ending, window.scene.go_on.isVisible()) == (None, False)


def test_an_individual_dropped_on_a_tab_is_inspected(window, show):
    session = show("houses")
    id = asked(session, lambda timeline: int(timeline.simulation.living()[0]))
    until(lambda: window.plots.tabs.bar.acceptDrops())
    drop(window.plots.tabs.bar, DragData("houses", id).mime())
    assert session.selection.id == id
