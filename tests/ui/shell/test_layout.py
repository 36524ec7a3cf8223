"""What the window shows first on a laptop, and how its docks fold."""

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QTabBar

from sandbox.storage.genomefile import GenomeFile
from sandbox.storage.scenario import opening_source
from sandbox.ui.cli import FIRST_SOURCE
from sandbox.ui.common import theme
from sandbox.ui.common.docking import BOTTOM, LEFT, RIGHT, SIZES
from sandbox.ui.common.drag_data import DragData
from sandbox.ui.shell.folding import LOW_HEIGHT
from sandbox.ui.shell.status import rate_text
from sandbox.ui.shell.text_size import SIZES as TEXT_SIZES
from sandbox.ui.worlds.islands.look import HUNTER
from sandbox.ui.worlds.islands.renderer import shows_bodies
from sandbox.worlds.islands.model.habitats import AT_SEA, IN_AIR
from tests.studies.controls import controls_of, select_a_creature
from tests.support.window import PATIENCE, asked, digest, drop, until


@pytest.fixture
def begin(window, qtbot, qapp):
    """Opens a source as the user would, and pauses it."""

    def begin(source):
        with qtbot.waitSignal(window.session.opened, timeout=PATIENCE):
            window.documents.open(source, None if source == FIRST_SOURCE else 1)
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


@pytest.mark.parametrize("size", [(1_366, 700), (1_229, 655), (1_920, 1_010)])
def test_the_first_screen_has_every_way_of_life_and_their_plot(window, begin, size):
    window.resize(*size)
    until(lambda: window.width() == size[0])
    begin(FIRST_SOURCE)
    canvas, chart = window.world_pane.canvas, window.plots.population
    axes, renderer = chart.view.viewport(), window.scene.renderer
    until(lambda: chart.series and axes.visibleRegion().boundingRect().height() >= 80)
    creatures, rows = renderer.view.creatures, renderer.motion.rows_in(canvas.visible)
    kinds = creatures.habitat == AT_SEA, creatures.habitat == IN_AIR, creatures.diet == HUNTER
    assert all(kind[rows].sum() >= 2 for kind in kinds)
    assert shows_bodies(canvas.zoom, len(rows))
    assert window.docking.is_in_front(window.panels.guide)
    assert area(canvas) > area(window) * (0.5 if size[0] >= 1_366 else 0.45)


def test_low_plots_grow_for_another_page_and_name_the_species_when_they_are_high(window, begin):
    begin("islands")
    plots, legend = window.plots, window.plots.population.legend
    until(lambda: legend.entries and plots.height() == LOW_HEIGHT)
    assert legend.isHidden()
    plots.show_page("Traits")
    until(lambda: plots.height() >= SIZES[BOTTOM])
    plots.show_page("Population")
    until(legend.isVisible)


def test_the_turn_and_the_year_stay_in_sight(window, begin, request, qtbot):
    begin(FIRST_SOURCE)
    request.addfinalizer(lambda: theme.scale_text(1))
    controls, date = window.controls, window.controls.date
    text_sizes = dict(zip(TEXT_SIZES, window.text_size.menu.actions(), strict=True))
    for width, text_size in ((1_366, 100), (900, 100), (1_000, 125), (1_100, 150)):
        text_sizes[text_size].trigger()
        window.resize(width, 700)
        until(lambda width=width: controls.width() == width)
        qtbot.wait(30)
        assert " · Year 41" in date.text()
        assert not date.visibleRegion().isEmpty()
        assert date.fontMetrics().horizontalAdvance(date.text()) <= date.width()
        assert all(controls.widgetForAction(each).isVisible() for each in window.scene.buttons())


def test_a_newcomer_faces_no_more_controls_than_in_version_0_2(window, begin, qtbot):
    def excess(**released):
        qtbot.wait(30)
        found = controls_of(window)
        most = {"menus": 6, "menu items": 75, "submenus": 12, "docks": 8, **released}
        return {kind: found[kind] for kind in most if len(found[kind]) > most[kind]}

    begin(FIRST_SOURCE)
    assert not excess(tabs=12, buttons=20)
    select_a_creature(window)
    until(window.inspector.cross.isVisible)
    assert not excess(tabs=10, buttons=29)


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
