"""The Maze scene: what it draws, and the edits that gestures make."""

import pytest
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

import sandbox
from sandbox.kit.edits import Release, Remove, SetParams
from sandbox.storage.document import Document
from sandbox.storage.sources import open_source
from sandbox.ui.session.session import Session
from sandbox.ui.session.speed import FULL, Speed
from sandbox.ui.view.scene import scene_for
from sandbox.ui.worlds.maze import colour_scheme
from sandbox.worlds.maze.edits import Paint
from sandbox.worlds.maze.layouts.plain import write_maze

PLAIN, CTRL, SHIFT = (
    Qt.KeyboardModifier.NoModifier,
    Qt.KeyboardModifier.ControlModifier,
    Qt.KeyboardModifier.ShiftModifier,
)
ROOM = "S....\n..#..\n....T\n"


@pytest.fixture
def scene_of(qapp):
    def scene_of(source="maze", **params):
        session = Session()
        session.open(lambda: Document(open_source(source, 1, params)))
        scene = scene_for(session)
        session.frame_changed.connect(scene.show_frame)
        return scene

    return scene_of


@pytest.fixture
def room(scene_of, tmp_path):
    (tmp_path / "room.txt").write_text(ROOM)
    return scene_of(tmp_path / "room.txt", gene_size=2)


def drag(scene, *points, modifiers=PLAIN, tool=None):
    press = next((each.press for each in scene.tools() if each.title == tool), scene.press)
    places = [scene.board.centre_of(point) for point in points]
    gesture = press(places[0], modifiers)
    for place in places[1:]:
        gesture.move(place)
    gesture.release(places[-1])


def layout(scene):
    return write_maze(scene.session.frame.view.maze).split()


def picture(scene):
    image = QImage(scene.sceneRect().size().toSize(), QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        scene.render(painter, QRectF(image.rect()))
    return image


def colour_at(scene, point):
    return picture(scene).pixelColor(scene.board.centre_of(point).toPoint())


def acted(scene):
    """Each clip of the next generation, drawn from beginning to end."""
    copy = scene.session.runner.timeline.simulation.copy()
    for clip in scene.animate_step(copy.world.preview_step(copy.state, copy.params, copy.rng)):
        for share in (0, 0.3, 1):
            clip.draw(share)
            picture(scene)
        yield clip


def test_a_click_toggles_a_cell(room):
    room.show_route.setChecked(False)
    drag(room, (3, 0))
    drag(room, (2, 1))
    assert layout(room) == ["S..#.", ".....", "....T"]
    assert colour_at(room, (3, 0)) == QColor(colour_scheme.current().wall)
    assert colour_at(room, (2, 1)) == QColor(colour_scheme.current().floor)


def test_a_quick_drag_leaves_no_gap_spares_the_target_and_is_one_gesture(room):
    drag(room, (0, 2), (4, 2), (4, 0))
    assert layout(room) == ["S...#", "..#.#", "####T"]
    assert room.session.frame.undo == "Block 6 cells"
    assert "no route" in room.title.text()


@pytest.mark.parametrize("how", [{"modifiers": SHIFT}, {"tool": "Bombs"}])
def test_a_bomb_is_placed_and_removed(room, how):
    drag(room, (3, 1), **how)
    assert layout(room)[1] == "..#*."
    drag(room, (3, 1), **how)
    assert layout(room) == ROOM.split()


@pytest.mark.parametrize("how", [{"modifiers": CTRL}, {"tool": "Target"}])
def test_the_target_moves_to_a_click(room, how):
    drag(room, (3, 0), **how)
    assert layout(room) == ["S..T.", "..#..", "....."]


def test_the_start_is_dragged_but_not_onto_a_wall(room):
    errors = []
    room.session.error_reported.connect(errors.append)
    drag(room, (0, 0), (2, 1))
    assert errors == ["the start cannot be at (2, 1), which is a wall"]
    drag(room, (0, 0), (1, 2))
    assert layout(room) == [".....", "..#..", ".S..T"]


def test_a_cancelled_gesture_changes_nothing(room):
    before = picture(room)
    gesture = room.press(room.board.centre_of((3, 0)), PLAIN)
    assert picture(room) != before
    gesture.cancel()
    assert picture(room) == before and not room.session.frame.undo


def test_cards_are_ranked_and_one_can_be_picked_up(scene_of):
    scene = scene_of()
    walkers = scene.session.frame.view.population
    ids = walkers.records["id"][walkers.ranking].tolist()
    corners = [scene.ranking.rect_of(id).topLeft() for id in ids]
    assert corners == sorted(corners, key=lambda corner: (corner.y(), corner.x()))
    assert scene.press(corners[50] + QPointF(5, 5), PLAIN).id == ids[50]
    scene.session.selection.select(ids[50])
    end = scene.board.picked[-1].path[-1].tolist()
    assert scene.board.centre_of(end) == scene.position_of(ids[50])


def test_every_stage_is_acted_in_order_and_the_run_is_left_alone(scene_of):
    scene = scene_of()
    before, digest = picture(scene), scene.session.runner.timeline.simulation.digest()
    assert tuple(dict.fromkeys(clip.stage for clip in acted(scene))) == scene.stages
    scene.show_frame(scene.session.frame)
    assert (picture(scene), scene.session.runner.timeline.simulation.digest()) == (before, digest)


@pytest.mark.parametrize(
    "params",
    [
        {"population": 1, "gene_size": 1, "lock_count": 0},
        {"population": 5, "lock_count": 9, "new_gene_ratio": 0, "survival_ratio": 0},
        {"population": 5, "optimize": False, "crowding": False, "dead_ends": False},
        {"population": 5, "columns": 300, "rows": 1, "selection": False},
    ],
)
def test_odd_generations_are_acted_too(scene_of, params):
    scene = scene_of(**params)
    assert len(list(acted(scene))) == 9
    scene.session.edit(Remove(tuple(scene.session.frame.view.population.records["id"].tolist())))
    assert len(list(acted(scene))) == 9


def test_picking_a_child_that_is_being_acted_brings_it_to_life(scene_of):
    scene = scene_of()
    clips = acted(scene)
    next(clip for clip in clips if clip.stage == "Mutate")
    draggable = scene.press(scene.ranking.rect_of(150).center(), PLAIN)
    assert scene.session.frame.step == 1
    assert draggable.id in scene.session.frame.view.population.records["id"]


def test_a_walk_draws_itself(room):
    clip = next(room.demonstrate("NEEEE"))
    clip.draw(0.625)
    assert room.board.picture.strokes[0].points()[-1].tolist() == [3, 0.5]


def test_the_best_ever_can_be_played(room):
    room.session.edit(Release("EEEESS"))
    played = []
    room.animation_requested.connect(lambda clips: played.extend(clips))
    next(each for each in room.commands() if "Best Ever" in each.text()).trigger()
    assert played[-1].caption == "Reaches the target in 6 moves."


def test_the_best_three_draw_themselves_at_a_slow_pace_and_no_frame_is_lost_at_full(scene_of):
    scene = scene_of(stop_at_target=False)
    scene.session.set_speed(Speed(1))
    scene.session.play()
    scene.session.step()
    scene.animate(0.2)
    assert 0 < scene.board.picture.strokes[-1].share < 1
    scene.session.set_speed(FULL)
    scene.session.step()
    scene.session.step()
    scene.animate(0.3)
    assert scene.board.maze is scene.session.frame.view.maze


def test_each_overlay_changes_the_picture(scene_of):
    scene = scene_of()
    scene.session.step()
    assert scene.overlays()
    for overlay in scene.overlays():
        before = picture(scene)
        overlay.toggle()
        assert picture(scene) != before


def test_a_large_map_pans_until_its_cells_can_be_seen(scene_of):
    scene = scene_of(population=3)
    scene.session.edit(SetParams({"columns": 2_048, "rows": 1_500}), Paint("free", ((900, 900),)))
    at = scene.board.centre_of((900, 900))
    assert scene.sceneRect().contains(scene.board.centre_of((2_047, 1_499)))
    assert scene.press(at, PLAIN) is None
    scene.look(QRectF(), 60, 1)
    drag(scene, (900, 900))
    close = QImage(90, 90, QImage.Format.Format_RGB32)
    with QPainter(close) as painter:
        scene.render(painter, QRectF(close.rect()), scene.board.mapRectToScene(899, 899, 3, 3))
    assert close.pixelColor(38, 40) == QColor(colour_scheme.current().wall)


def test_the_genome_view_counts_what_became_of_the_steps(room):
    simulation = room.session.runner.timeline.simulation
    room.session.edit(Release("NEEEESSWW"), then=room.select_first)
    view = room.genome_view()
    view.show_inspection(
        simulation.world.inspect(simulation.state, simulation.params, room.session.selection.id)
    )
    assert view.key.text() == "9 steps: 6 taken (shaded), 1 blocked (crossed), 2 never tried."


def test_an_exported_maze_opens_again(room, tmp_path):
    drag(room, (1, 0), modifiers=SHIFT)
    room.export(tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_text("utf-8") == "S*...\n..#..\n....T\n"
    assert sandbox.start(tmp_path / "out.txt").metrics["shortest"] == 6
