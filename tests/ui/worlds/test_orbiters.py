"""The Orbiters scene, driven through a session."""

import math

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QColor, QGuiApplication, QImage, QPainter

import sandbox
from sandbox.storage.document import Document
from sandbox.storage.scenario import scenarios
from sandbox.storage.sources import open_source
from sandbox.ui.common.drag_data import DragData
from sandbox.ui.session.session import Session
from sandbox.ui.view.scene import scene_for
from sandbox.ui.worlds.orbiters import sidebar, trails
from sandbox.ui.worlds.orbiters.panel import SYSTEMS
from sandbox.worlds.orbiters.presets import PRESETS, RANDOM
from sandbox.worlds.orbiters.system import Body
from tests.support.window import digest, run_to

PLAIN = Qt.KeyboardModifier.NoModifier
SMALL = {"waves": 6, "orbiters": 5, "max_steps": 2_000}


@pytest.fixture
def stage(qapp):
    """Opens a run, and gives a scene that follows it."""
    desks = []

    def opened(source="orbiters", **params):
        desks.append(session := Session())
        session.open(lambda: Document(open_source(source, 1, params)))
        session.errors = []
        session.error_reported.connect(session.errors.append)
        scene = scene_for(session)
        session.frame_changed.connect(scene.show_frame)
        return scene

    yield opened
    for session in desks:
        session.close()


def picture(scene):
    """The scene, at a pixel to a unit."""
    area = scene.sceneRect()
    image = QImage(area.size().toSize(), QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        scene.render(painter)
    return image.copy(QRect(-area.topLeft().toPoint(), image.rect().bottomRight()))


def drag(scene, start, end, tool=None):
    press = {each.title: each.press for each in scene.tools()}.get(tool, scene.press)
    held = press(QPointF(*start), PLAIN)
    held.move(QPointF(*end))
    picture(scene)  # with its ghost
    held.release(QPointF(*end))


def preview_step(session):
    copy = session.runner.timeline.simulation.copy()
    return copy.world.preview_step(copy.state, copy.params, copy.rng)


def play(scene, clips):
    played = []
    for clip in clips:
        clip.draw(0)
        clip.draw(0.4)
        picture(scene)
        clip.draw(1)
        played.append(clip)
    return played


def inspected(session, id):
    simulation = session.runner.timeline.simulation
    return simulation.world.inspect(simulation.state, simulation.params, id)


@pytest.mark.parametrize(
    "params",
    [
        {},
        {"goal": "artillery"},
        {"selection": False},
        {"system": "empty", "speed": 0},
        {"system": "lone"},
        {"waves": 2, "orbiters": 1, "max_steps": 1},
        {"survival": 0},
    ],
)
def test_a_generation_is_acted_in_order_and_ends_on_the_real_one(stage, params):
    scene = stage(**SMALL | params)
    scene.session.step()
    before = digest(scene.session)
    clips = play(scene, scene.animate_step(preview_step(scene.session)))
    assert tuple(dict.fromkeys(clip.stage for clip in clips)) == scene.stages
    acted = picture(scene).copy(0, 0, 800, 600)
    assert digest(scene.session) == before
    scene.session.step()
    assert picture(scene).copy(0, 0, 800, 600) == acted


def test_the_founders_fly_before_the_first_selection(stage):
    scene = stage(**SMALL)
    stages = [clip.stage for clip in play(scene, scene.animate_step(preview_step(scene.session)))]
    assert stages[:2] == ["Fly", "Select"]


def test_acting_cut_short_leaves_nothing_behind(stage):
    scene = stage(**SMALL)
    still = picture(scene)
    for count in range(1, 7):
        clips = scene.animate_step(preview_step(scene.session))
        for _ in range(count):
            next(clips).draw(0.6)
        assert picture(scene) != still
        clips.close()
        scene.show_frame(scene.session.frame)
        assert picture(scene) == still


def test_the_three_stages_come_in_order(stage):
    scene, seen = stage(), []
    for _ in range(40):
        seen.append(scene.headline(scene.session.frame))
        scene.session.step()
    assert list(dict.fromkeys(seen)) == ["Explore", "Narrow", "Refine"]
    assert seen[-1] == "Refine"


def test_the_champions_path_is_drawn_where_it_flies(stage):
    scene = stage()
    champion = scene.field.champion
    assert champion.length == scene.view.champion.fitness

    def gold_at_step_60():
        x, y = champion.place(60).toTuple()
        image, gold = picture(scene), QColor(scene.scheme.champion).getRgb()
        near = [image.pixelColor(int(x) + dx, int(y) + dy) for dx in (-1, 0) for dy in (0, 1)]
        return any(math.dist(colour.getRgb(), gold) < 50 for colour in near)

    assert gold_at_step_60()
    scene.overlays()[1].setChecked(False)
    assert not gold_at_step_60()


def test_the_flight_clock_knows_how_long_a_flight_takes():
    assert trails.steps_after(trails.seconds_for(50_000)) == pytest.approx(50_000)


def test_bodies_are_moved_resized_added_and_removed(stage):
    scene = stage(**SMALL)
    drag(scene, (255, 200), (305, 230))
    assert scene.view.system.bodies[0] == Body(300, 230, 22, 1e6)
    drag(scene, (322, 230), (344, 230))
    assert scene.view.system.bodies[0] == Body(300, 230, 44, 4e6)
    drag(scene, (700, 500), (700, 530), "Add body")
    assert scene.view.system.bodies[4] == Body(700, 500, 30, 1.8e6)
    drag(scene, (300, 230), (300, 230), "Remove")
    assert [body.x for body in scene.view.system.bodies] == [560, 420, 180, 700]


def test_a_drag_stops_at_the_edge_of_what_is_allowed(stage):
    scene = stage(**SMALL)
    drag(scene, (250, 200), (2_000, -500))
    drag(scene, (578, 210), (2_000, 210))
    first, second, *_ = scene.view.system.bodies
    assert (first.x, first.y, second.radius) == (800, 0, 80)


def test_a_click_or_a_cancelled_drag_changes_nothing(stage):
    scene = stage(**SMALL)
    before, still = digest(scene.session), picture(scene)
    drag(scene, (250, 200), (251, 200))
    held = scene.press(QPointF(250, 200), PLAIN)
    held.move(QPointF(400, 100))
    assert picture(scene) != still
    held.cancel()
    assert (digest(scene.session), picture(scene)) == (before, still)


def test_placing_a_target_begins_artillery_as_one_gesture(stage):
    scene = stage(**SMALL)
    drag(scene, (700, 100), (700, 100), "Target")
    assert scene.view.params.artillery
    assert (scene.view.system.target.x, scene.view.system.target.y) == (700, 100)
    scene.session.travel(lambda timeline, _: timeline.undo())
    assert (scene.view.params.artillery, scene.view.system) == (False, PRESETS["classic"])


def test_the_gun_is_dragged_but_not_into_a_body(stage):
    scene = stage(**SMALL, goal="artillery")
    drag(scene, (60, 300), (90, 90))
    drag(scene, (90, 90), (250, 200))
    assert scene.view.system.gun == (90, 90)
    assert "inside body 0" in scene.session.errors[0]


def test_a_launch_by_hand_flies_as_it_scores_and_can_join_the_run(stage):
    scene = stage()
    panel, before = scene.panel(), digest(scene.session)
    drag(scene, (100, 100), (150, 100), "Launch")
    (shot,) = scene.flyers.shots
    assert shot.group.length == sandbox.score("orbiters", "100 100 0")["steps"]
    scene.animate(30)
    picture(scene)
    assert shot.over
    assert digest(scene.session) == before
    panel.enter.click()
    assert inspected(scene.session, scene.session.selection.id).genome == "100.0 100.0 0.0 0.01"
    drag(scene, (250, 200), (300, 200))
    assert not scene.flyers.shots


def test_a_launch_inside_a_body_is_told_so(stage):
    scene = stage(**SMALL)
    drag(scene, (250, 200), (300, 200), "Launch")
    assert scene.session.errors == ["a launch at (250, 200) would be inside body 0"]
    assert not scene.flyers.shots


def test_a_wave_is_gripped_by_its_place_or_its_card_and_dropped_elsewhere(stage):
    scene = stage(**SMALL)
    best, genes = int(scene.view.waves.ids[0]), scene.view.waves.genes[0]
    card = sidebar.CARDS.topLeft() + QPointF(20, 50)
    for at in (card, scene.position_of(best)):
        draggable = scene.press(at, PLAIN)
        assert draggable.id == best
        assert not draggable.picture().isNull()
        assert scene.hover(at).startswith(f"Wave {best},")
    scene.drop(DragData("orbiters", best), QPointF(700, 60))
    moved = inspected(scene.session, scene.session.selection.id).detail.wave.genes[0]
    assert list(moved) == [700, 60, *genes[2:]]


def test_the_panel_sets_each_system_and_the_goal(stage):
    scene = stage(**SMALL)
    panel = scene.panel()
    assert set(SYSTEMS) == {*PRESETS, RANDOM}
    for name, system in PRESETS.items():
        panel.systems[name].click()
        assert scene.view.system == system
    panel.systems[RANDOM].click()
    assert scene.view.system not in PRESETS.values()
    panel.goals["artillery"].click()
    assert scene.view.params.artillery
    assert panel.goals["artillery"].isChecked()


def test_the_genome_view_has_every_digit_and_every_flight(stage):
    scene = stage()
    for _ in range(20):
        scene.session.step()
    inspection, view = inspected(scene.session, int(scene.view.waves.ids[0])), scene.genome_view()
    view.show_inspection(inspection)
    assert " ".join(each.text() for each in view.genes.values()) == inspection.genome
    assert np.array_equal(view.dots.getData()[1], scene.view.waves.scores[0])
    assert list(view.best.getData()[1]) == [scene.view.waves.fitness[0]]
    assert len(view.curve.getData()[0]) > 200


def test_the_copied_champion_flies_the_same_flight(stage):
    scene = stage()
    next(each for each in scene.commands() if "Champion" in each.text()).trigger()
    steps = sandbox.score("orbiters", QGuiApplication.clipboard().text())["steps"]
    assert steps == scene.view.champion.fitness


def test_a_genome_is_demonstrated_or_told_why_not(stage):
    scene = stage(**SMALL)
    assert "hits body 0" in play(scene, scene.demonstrate("526 464 5.076"))[-1].caption
    assert not play(scene, scene.demonstrate("250 200 1"))
    assert "inside body 0" in scene.session.errors[0]


@pytest.mark.parametrize("name", [it.name for it in scenarios() if it.name.startswith("orbiters/")])
def test_each_scenario_plays_in_the_window(window, show, name):
    session = show(name, **SMALL)
    session.selection.select(1)
    run_to(session, 31)
    assert session.frame.step == 31
    assert not window.grab().isNull()
    assert not window.errors
