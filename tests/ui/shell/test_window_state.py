"""What a save keeps of the window, and what the Designer keeps by itself."""

import json

import numpy as np
import pytest
from PySide6.QtCore import QPointF

import sandbox
from sandbox.catalog import LISTINGS
from sandbox.ui.session.speed import Speed
from sandbox.ui.shell import documents
from sandbox.ui.shell.window import Window
from sandbox.worlds.ice.genome import genes_of
from tests.support.window import PATIENCE, asked, digest, run_to, until


@pytest.fixture
def path(tmp_path, monkeypatch):
    """Where Save As writes. Any question is answered with Discard."""
    monkeypatch.setattr(documents, "choose_save", lambda *_: tmp_path / "w.json")
    monkeypatch.setattr(documents, "ask", lambda *_: "Discard")
    return tmp_path / "w.json"


@pytest.fixture
def reopen(window, show, qtbot, path):
    """Opens a file after another kind of world, so that nothing is left over in the window."""

    def reopen(file=path):
        show("ice" if window.session.world.name == "houses" else "houses")
        with qtbot.waitSignal(window.session.opened, timeout=PATIENCE):
            window.documents.open(file)
        asked(window.session)

    return reopen


def save(window):
    window.documents.save()
    asked(window.session)


def pause_when(window, metric, value):
    pausing = window.panels.pause_rules_dialog
    pausing.begin()
    pausing.measure.setCurrentIndex(pausing.measure.findData(metric))
    pausing.value.setValue(value)
    pausing.add_metric.click()
    asked(window.session)
    pausing.close()


def rules(window):
    return [str(pause_rule) for pause_rule in window.panels.pause_rules_dialog.pause_rules.set]


@pytest.mark.parametrize("name", LISTINGS)
def test_a_save_keeps_the_view_and_the_rules(window, show, reopen, path, name):
    session, canvas, plots = show(name), window.world_pane.canvas, window.plots
    run_to(session, 3)
    session.seek(1)
    pause_when(window, session.frame.described[0].name, 12.5)
    id = asked(session, lambda timeline: int(timeline.simulation.living()[0]))
    session.selection.select(id)
    session.set_speed(Speed(300))
    for switch in window.controls.overlays:
        switch.toggle()
    shown = [switch.isChecked() for switch in window.controls.overlays]
    plots.tabs.setCurrentWidget(window.panels.story)
    asked(session)
    canvas.zoom_by(2)
    canvas.pan(QPointF(60, 40))
    zoom, middle, were, state = canvas.zoom, canvas.visible.center(), rules(window), digest(session)
    save(window)
    reopen()

    assert (rules(window), len(were)) == (were, 1)
    assert (session.selection.id, session.speed, canvas.zoom) == (id, Speed(300), zoom)
    assert (canvas.visible.center() - middle).manhattanLength() * zoom < 4
    assert [switch.isChecked() for switch in window.controls.overlays] == shown
    assert plots.tabs.currentWidget() is window.panels.story
    assert (window.errors, window.documents.modified) == ([], False)
    assert sandbox.start(path).digest == state


def test_a_pause_rule_is_unsaved_work_and_an_autosave_brings_it_back_working(window, show, reopen):
    session, run = show("houses"), sandbox.start("houses", seed=1)
    run.advance(30)
    metric = session.frame.described[0].name
    values = run.history[metric]
    pause_when(window, metric, values.max())
    assert window.documents.modified
    window.autosave.save()
    until((file := window.autosave.folder / "000001.json").exists)
    reopen(file)
    run_to(session, 40)
    assert session.frame.step == values.argmax() > 0


def test_a_save_keeps_the_town_and_the_one_that_it_replaces_can_be_taken_back(
    window, show, reopen, path
):
    show("houses")
    draft = window.scene.draft
    draft.copy(window.scene.board.town)
    roads = draft.town.roads
    save(window)
    draft.build(np.ones_like(roads))
    assert window.documents.modified
    reopen()
    assert np.array_equal(draft.town.roads, roads)
    draft.take_back()
    assert draft.town.roads.all()


def test_a_board_and_a_waiting_parameter_outlast_a_save_and_a_change_of_theme(window, show, reopen):
    show("ice")
    window.scene.building.draft(genes := genes_of("45\n00\nLR"))
    window.parameters.pending = {"population": 12}
    window.rebuild_scene()
    save(window)
    reopen()
    assert (window.scene.building.genes, window.parameters.pending) == (genes, {"population": 12})


MISTAKES = [
    {"camera": {"x": 0, "y": 0, "zoom": -1}, "plot": 3, "town": "R?", "speed": "warp"},
    {"what_if": {"step": [2, 1]}, "pause_rules": [{}], "selection": -1, "show": []},
    {"what_if": {"step": [1], "best": []}, "pause_rules": [{"event": "x"}], "next_restart": [1]},
    {"what_if": {}, "pause_rules": [{"appears": ""}], "next_restart": {"width": -1}},
    {"compared_with": "Nowhere", "luck": [{"keys": ["", ""], "step": 1, "values": {}}]},
]


def test_each_mistake_in_a_file_is_named_and_the_rest_is_kept(window, show, reopen, path):
    state = digest(show("houses"))
    save(window)
    file = json.loads(path.read_text("utf-8"))
    for mistakes in MISTAKES:
        sound = {"town_shown": True, "of_a_later_version": [1]}
        path.write_text(json.dumps(file | {"window": mistakes | sound}))
        reopen()
        assert [name for name in mistakes if f"window.{name}" not in window.errors[-1]] == []
        assert (digest(window.session), window.scene.draft.shown) == (state, True)
    save(window)
    assert json.loads(path.read_text("utf-8"))["window"]["of_a_later_version"] == [1]


def test_a_camera_and_a_selection_from_outside_the_world_do_no_harm(window, show, reopen, path):
    show("houses")
    save(window)
    kept = {"camera": {"x": 1e300, "y": -1e300, "zoom": 1e300}, "selection": 2**62}
    path.write_text(
        json.dumps(json.loads(path.read_text("utf-8")) | {"window": kept | {"following": True}})
    )
    reopen()
    assert (window.session.selection.id, window.session.selection.following) == (None, False)
    assert window.scene.sceneRect().contains(window.world_pane.canvas.visible.center())


def test_the_editor_keeps_its_text_through_another_world_and_a_quit(window, show, qtbot):
    typed, field = '@half, "typed"\n\tRH é', window.panels.designer.field
    show("houses")
    field.setPlainText(typed)
    show("ice")
    assert field.toPlainText() == ""
    show("houses")
    assert field.toPlainText() == typed
    field.appendPlainText("RR")
    window.close_for_good()

    again = Window()
    try:
        with qtbot.waitSignal(again.session.opened, timeout=PATIENCE):
            again.documents.open("houses")
        assert again.panels.designer.field.toPlainText() == f"{typed}\nRR"
    finally:
        again.close_for_good()
        again.deleteLater()


def test_a_save_keeps_which_curves_are_hidden(window, show, reopen, path):
    show("houses")
    until(lambda: window.plots.charts[0].legend.entries)
    window.plots.charts[0].legend.clicked.emit("Mean")
    save(window)
    show("houses")
    assert not window.plots.charts[0].legend.hidden
    reopen()
    assert window.plots.charts[0].legend.hidden == {"Mean"}
