"""The window as a person uses it, in every world."""

import threading
from importlib import import_module
from pathlib import Path

import pytest
import shiboken6
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QFileDialog,
    QHeaderView,
    QLabel,
    QMenu,
    QScrollBar,
    QTabBar,
    QToolBar,
    QWidget,
)

import sandbox
from sandbox.catalog import LISTINGS
from sandbox.kit.edits import Release, Remove, SetParams, Track
from sandbox.storage.document import Document
from sandbox.storage.scenario import scenarios
from sandbox.storage.sources import open_source
from sandbox.ui.common import dialogs
from sandbox.ui.common.drag_data import DragData
from sandbox.ui.session.speed import ACTED, FULL, PACED, Speed
from sandbox.ui.shell import documents
from sandbox.ui.shell.gallery import entries
from sandbox.ui.shell.new_world import NewWorldDialog
from sandbox.ui.view.crosshair import STRIDE
from sandbox.util.files import examples
from tests.support.window import asked, digest, drop, run_to, until


@pytest.fixture(params=LISTINGS)
def name(request):
    return request.param


@pytest.fixture
def samples(name):
    return import_module(f"tests.worlds.{name}.samples")


@pytest.fixture
def answer(monkeypatch):
    """Answers the window's questions, and gives the list of those that it asks."""

    def answer(reply, path=None):
        questions = []
        monkeypatch.setattr(documents, "ask", lambda _, text, *__: questions.append(text) or reply)
        monkeypatch.setattr(documents, "choose_save", lambda *_: path)
        return questions

    return answer


def living(session):
    return asked(session, lambda timeline: timeline.simulation.living().tolist())


def words(widget):
    return " ".join(each.text() for each in widget.findChildren(QLabel) if each.isVisible())


def test_a_watched_run_is_the_run_that_a_script_makes(window, show, name, samples):
    session = show(name, **samples.PARAMS)
    session.selection.select(living(session)[0])
    run_to(session, 9)
    for page in range(window.plots.tabs.count()):
        window.plots.tabs.setCurrentIndex(page)
        until(lambda: all(chart.chart_data.rows for chart in window.plots.charts))
        assert not window.grab().isNull()
    run = sandbox.start(name, seed=1, **samples.PARAMS)
    run.advance(9)
    assert digest(session) == run.digest


def scene_of(name):
    return import_module(f"sandbox.ui.worlds.{name}.scene").SCENE


def test_a_world_opens_at_a_speed_that_its_slider_has(name):
    scene = scene_of(name)
    assert scene.opening_speed in ((*ACTED, *PACED) if scene.stages else PACED)


@pytest.mark.parametrize("name", [name for name in LISTINGS if scene_of(name).stages])
def test_a_step_that_is_acted_out_names_its_stages_and_is_the_same_step(
    window, show, name, samples
):
    session, clips = show(name, **samples.PARAMS), []
    window.frame_clock.clip_begun.connect(clips.append)
    session.set_speed(Speed(tempo=300))
    window.controls.step.trigger()
    until(lambda: session.frame.step == 1)
    assert {clip.stage for clip in clips if clip} <= set(window.scene.stages)
    assert len(clips) > 2
    run = sandbox.start(name, seed=1, **samples.PARAMS)
    run.advance(1)
    assert digest(session) == run.digest


def test_an_individual_dropped_on_the_inspector_is_shown_until_and_after_its_end(
    window, show, name, samples
):
    session = show(name, **samples.PARAMS)
    id, before = living(session)[0], digest(session)
    drop(window.inspector, DragData(name, id).mime())
    until(lambda: window.inspector.genome)
    assert digest(session) == before
    genome = window.inspector.genome
    session.edit(Remove((id,)))
    until(lambda: not window.inspector.inspector_data.in_world)
    assert "removed by hand" in words(window.inspector).lower()
    assert window.inspector.genome == genome


def test_a_palette_is_gone_before_the_next_world_has_a_frame(window, show, name, samples):
    session = show(name, **samples.PARAMS)
    panel, there = window._palette.widget(), []
    session.opened.connect(lambda: there.append(shiboken6.isValid(panel)))
    show("ice" if name == "houses" else "houses")
    assert there == [False]


def test_a_new_world_keeps_no_curve_comparison_or_selection_of_the_last(window, show):
    session = show("biots")
    session.edit(Track("<b>line</b>", individual=living(session)[0]))
    run_to(session, 50)
    session.selection.select(living(session)[0])
    window.plots.tabs.setCurrentIndex(0)  # a new count brings up My creatures
    until(lambda: window.inspector.inspection)
    asked(session, lambda timeline: timeline.add_future(timeline.origin, "Other"))
    window.comparing.compare_with("Other")
    until(lambda: window.plots.charts[0].chart_data.other)
    show("biots", seed=2)
    until(lambda: window.plots.charts[0].chart_data.rows)
    chart_data = window.plots.charts[0].chart_data
    assert (chart_data.rows.steps.tolist(), chart_data.other) == ([0], None)
    assert "<b>line</b>" not in chart_data.rows.names
    assert (session.selection.id, window.inspector.inspection) == (None, None)


def test_a_file_that_cannot_open_leaves_the_world_as_it_was(window, show, tmp_path):
    session = show("ice")
    before = digest(session)
    (tmp_path / "cut.json").write_text('{"format": 1, "world": "ice", "se')
    drop(window.world_pane.canvas.viewport(), str(tmp_path / "cut.json"))
    until(lambda: window.errors)
    assert "cut.json" in window.world_pane.notice.text.text()
    assert digest(session) == before


def test_a_picture_of_a_maze_that_is_dropped_opens_as_one(window, show):
    session = show("ice")
    picture = Path(__file__).parents[2] / "worlds" / "maze" / "files" / "maze5.png"
    drop(window.world_pane.canvas.viewport(), str(picture))
    until(lambda: session.world.name == "maze")
    assert (session.origin.params["columns"], session.path) == (5, None)


def test_a_genome_file_dropped_on_the_world_is_released_if_it_belongs(window, show, tmp_path):
    session = show("biots")
    before = living(session)
    (tmp_path / "a.genome").write_text("world: ice\n45\n00\nLR\n")
    drop(window.world_pane.canvas.viewport(), str(tmp_path / "a.genome"))
    until(lambda: window.errors)
    assert "a.genome: this genome is from 'ice'" in window.errors[0]
    (tmp_path / "b.GENOME").write_text("World: Biots\nspecies: fox\nsee emu ahead -> run\n")
    drop(window.world_pane.canvas.viewport(), str(tmp_path / "b.GENOME"))
    until(lambda: len(living(session)) == len(before) + 1)


def test_the_timeline_rewinds_and_the_plots_follow(window, show, qtbot):
    session = show("biots")
    run_to(session, 400)
    slider = window.plots.timeline
    qtbot.mouseClick(slider, Qt.MouseButton.LeftButton, pos=QPoint(slider.width() // 2, 5))
    until(lambda: window.plots.charts[0].chart_data.rows and session.frame.step < 400)
    step = session.frame.step
    until(lambda: window.plots.charts[0].chart_data.rows.steps[-1] == step)
    run = sandbox.start("biots", seed=1)
    run.advance(step)
    assert (abs(step - 200) < 3, digest(session), session.frame.last) == (True, run.digest, 400)


def test_undo_and_redo_take_one_gesture_at_a_time(window, show):
    session = show("biots")
    plain = digest(session)
    session.edit(SetParams({"manna": True}))
    run_to(session, 30)
    later = digest(session)
    assert "Set Manna to" in window.controls.undo.text()
    window.controls.undo.trigger()
    assert (digest(session), session.frame.step) == (plain, 0)
    window.controls.redo.trigger()
    assert digest(session) == later


def test_an_edit_in_the_past_keeps_the_old_future_and_asks_nothing(window, show, answer):
    session, questions = show("houses", generations=5_000), answer("Cancel")
    run_to(session, 200)
    future = digest(session)
    session.seek(10)
    session.edit(SetParams({"diagonals": True}))
    until(lambda: session.frame.last == 10)
    asked(session, lambda timeline: timeline.switch("Original"))
    assert (questions, digest(session)) == ([], future)


def test_no_edit_is_made_to_a_world_that_another_is_about_to_replace(window, show):
    session, slow = show("houses"), threading.Event()
    session.open(lambda: Document(slow.wait(200) and open_source("houses", 2)))
    session.edit(SetParams({"diagonals": True}))
    session.cancel()
    slow.set()
    session.edit(SetParams({"selection": False}))
    asked(session)
    assert window.errors == ["Another world is opening. Cancel that first."]
    assert (session.frame.params.diagonals, session.frame.params.selection) == (False, False)


def test_a_name_with_a_dot_still_gets_its_suffix(window, monkeypatch, tmp_path):
    monkeypatch.setattr(QFileDialog, "exec", lambda _: True)
    monkeypatch.setattr(QFileDialog, "selectedFiles", lambda _: [str(tmp_path / "my.run1")])
    assert dialogs.choose_save(window, "", "", {"World": ".json"}) == tmp_path / "my.run1.json"
    (tmp_path / "my.run1.json").touch()
    monkeypatch.setattr(dialogs, "ask", lambda *_: dialogs.CANCEL)
    assert dialogs.choose_save(window, "", "", {"World": ".json"}) is None


def test_the_keyboard_alone_selects_and_moves_a_creature(window, show, qtbot):
    session, canvas = show("biots", starting_trees=0, founders=1), window.world_pane.canvas
    id = living(session)[0]
    was = window.scene.position_of(id)
    canvas.fit()
    qtbot.keyClick(canvas, Qt.Key.Key_Return)
    canvas.crosshair.put(canvas.viewportTransform().map(was))
    qtbot.keyClick(canvas, Qt.Key.Key_Return)
    assert (session.selection.id, session.frame.undo) == (id, "")
    qtbot.keyPress(canvas, Qt.Key.Key_Return)
    qtbot.keyClick(canvas, Qt.Key.Key_Right)
    qtbot.keyRelease(canvas, Qt.Key.Key_Return)
    asked(session)
    assert (window.scene.position_of(id) - was).x() == pytest.approx(STRIDE / canvas.zoom, abs=1)


def test_unsaved_work_is_asked_about_and_a_save_reopens_from_the_recent_files(
    window, show, answer, tmp_path, qtbot
):
    session = show("ice")
    session.edit(Release("45\n00\nLR"))
    kept = digest(session)
    questions = answer("Cancel")
    window.documents.open("houses")
    assert questions
    answer("Save", tmp_path / "a & b.json")
    window.documents.open("houses")
    until(lambda: session.world.name == "houses")
    window.documents.fill_recent(recent := QMenu())
    assert [each.text() for each in recent.actions()] == ["a && b.json"]
    recent.actions()[0].trigger()
    until(lambda: session.world.name == "ice")
    assert digest(session) == kept
    assert "a & b.json" in window.windowTitle()


def test_a_save_that_fails_says_so_and_does_not_go_on(window, show, answer, tmp_path):
    session = show("ice")
    session.edit(Release("45\n00\nLR"))
    asked(session)
    answer("Save", tmp_path / "no folder" / "a.json")
    window.documents.open("houses")
    until(lambda: window.errors)
    assert (session.world.name, session.path, window.documents.modified) == ("ice", None, True)


def test_parameters_are_marked_refused_reset_and_kept_for_a_restart(window, show, qtbot, answer):
    session = show("biots")
    window.docking.reveal(window.parameters)

    def type_in(name, text):
        field = window.parameters.findChild(QAbstractSpinBox, name)
        field.selectAll()
        qtbot.keyClicks(field, text)
        qtbot.keyClick(field, Qt.Key.Key_Return)
        asked(session)
        return field

    assert type_in("mutation_rate", "-3").text() == "1"
    assert "mutation_rate must be" in window.errors[0]
    type_in("mutation_rate", "2.5")
    type_in("width", "900")
    assert (session.frame.params.mutation_rate, window.parameters.pending) == (2.5, {"width": 900})
    marked = [each for each in window.parameters.findChildren(QLabel) if each.property("role")]
    assert len(marked) == 2
    answer("Discard")
    window.restart()
    until(lambda: session.frame.params.width == 900)
    assert (session.frame.params.mutation_rate, session.frame.seed) == (2.5, 1)


def test_the_world_waits_while_a_thing_is_held(window, show):
    session = show("biots")
    session.set_speed(FULL)
    session.play()
    until(lambda: session.frame.step)
    session.hold(True)
    held = digest(session)
    assert digest(session) == held
    session.hold(False)
    until(lambda: digest(session) != held)


def test_a_fault_inside_a_run_pauses_it_at_the_last_good_step(window, show, monkeypatch):
    session = show("biots")
    run_to(session, 20)
    good, advance = digest(session), session.world.advance

    def failing(state, *arguments):
        report = advance(state, *arguments)
        if state.step > 20:
            raise IndexError("injected")
        return report

    monkeypatch.setattr(session.world, "advance", failing)
    session.play()
    until(lambda: window.faults)
    window.faults.clear()
    assert (session.playing, digest(session)) == (False, good)
    assert "injected" in words(window)


def test_a_run_that_ends_says_why_and_goes_on_with_a_higher_limit(window, show):
    session = show("houses", generations=5)
    run_to(session, 100)
    assert (session.frame.step, window.world_pane.notice.text.text()) == (5, session.frame.ending)
    session.edit(SetParams({"generations": 8}))
    asked(session)
    assert window.world_pane.notice.isHidden()
    run_to(session, 100)
    assert session.frame.step == 8


def test_a_field_with_no_creature_draws_runs_saves_and_restarts(window, show, answer, tmp_path):
    session = show("biots", drift=False, frog_eggs=False)
    session.edit(Remove(tuple(living(session))))
    asked(session)
    run_to(session, 30)
    assert (session.frame.step, session.frame.metrics["biots"]) == (30, 0)
    assert not window.grab().isNull()
    answer("Save", tmp_path / "empty.json")
    window.restart()
    until(lambda: session.frame.metrics["biots"])
    assert sandbox.start(tmp_path / "empty.json").metrics["biots"] == 0


def test_the_chooser_opens_on_the_open_world_with_its_picture(window, name):
    chooser = NewWorldDialog(window, name)
    assert (chooser.source, chooser.seed) == (name, None)
    assert not chooser.cards.currentItem().icon().pixmap(64).isNull()


def test_the_chooser_offers_every_scenario_under_one_purpose(window):
    chooser, offered = NewWorldDialog(window, "maze"), {}
    for tab in range(chooser.tabs.count()):
        chooser.tabs.setCurrentIndex(tab)
        for card in range(chooser.cards.count()):
            chooser.cards.setCurrentRow(card)
            offered[chooser.source] = chooser.tabs.tabText(tab)
    assert offered.keys() == {*LISTINGS, *(it.name for it in scenarios()), *map(str, examples())}
    tabs = [offered[name] for name in ("islands", "biots/rocks", "orbiters/artillery")]
    assert tabs == ["Watch", "Learn", "Play"]


def test_each_card_has_its_own_words_and_picture():
    cards = entries()
    assert all(card.text for card in cards)
    assert len({(card.title, card.subtitle) for card in cards}) == len(cards)
    assert len({card.subtitle for card in cards[: len(LISTINGS)]}) == len(LISTINGS)
    assert len({card.picture.read_bytes() for card in cards}) == len(cards)


def test_an_example_takes_no_seed_which_would_change_its_future(window):
    chooser = NewWorldDialog(window, "maze")
    chooser._seed.setValue(7)
    assert chooser.seed == 7
    chooser.cards.setCurrentRow([each.is_saved for each in chooser.listed].index(True))
    assert chooser.seed is None


@pytest.mark.parametrize("path", examples(), ids=lambda path: path.stem)
def test_each_example_opens_and_is_saved_under_a_new_name(window, path):
    window.documents.open(path)
    until(lambda: window.session.is_open or window.errors)
    assert (window.errors, window.session.path) == ([], None)
    assert window.session.frame.first < window.session.frame.step


def test_it_fits_a_small_screen_and_every_control_has_a_name_and_a_menu(
    window, show, name, samples
):
    session = show(name, **samples.PARAMS)
    session.selection.select(living(session)[0])
    until(lambda: window.inspector.inspection)
    least = window.minimumSizeHint()
    assert (least.width() <= 1366, least.height() <= 700) == (True, True)

    kinds = (QAbstractButton, QAbstractSlider, QAbstractSpinBox, QComboBox, QAbstractItemView)
    for control in window.findChildren(QWidget):
        own = isinstance(control, QScrollBar | QHeaderView) or control.objectName().startswith(
            "qt_"
        )
        if isinstance(control, kinds) and not own and not isinstance(control.parent(), QTabBar):
            text = control.text() if isinstance(control, QAbstractButton) else ""
            assert text or control.accessibleName() or not control.isVisible(), control

    in_menus = {each for menu in window.findChildren(QMenu) for each in menu.actions()}
    for bar in (window.controls, window.inspector.findChild(QToolBar)):
        assert not [each.text() for each in bar.actions() if each.text() and each not in in_menus]
    keys = [
        key.toString()
        for each in in_menus
        if isinstance(each, QAction) and each.isVisible()
        for key in set(each.shortcuts())
    ]
    assert sorted(keys) == sorted(set(keys))
