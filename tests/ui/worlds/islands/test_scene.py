import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QInputDialog, QToolButton

from sandbox.analysis.genomes.completion import completions
from sandbox.kit.edits import Release, SetParams
from sandbox.storage.document import Document
from sandbox.storage.genomefile import read_genome_file
from sandbox.storage.scenario import read_scenario, scenario_path
from sandbox.storage.sources import open_source
from sandbox.ui.common import sprites
from sandbox.ui.common.drag_data import DragData
from sandbox.ui.panels.plots.population import PopulationPage
from sandbox.ui.session.session import Session
from sandbox.ui.session.speed import FULL
from sandbox.ui.view.canvas import Canvas
from sandbox.ui.view.field.ready_mades import HERD
from sandbox.ui.view.offscreen import picture_of
from sandbox.ui.view.scene import scene_for
from sandbox.ui.worlds.islands import creature_cache
from sandbox.ui.worlds.islands import renderer as islands_renderer
from sandbox.ui.worlds.islands.anatomy.build import Pose, Stance
from sandbox.ui.worlds.islands.brush import KINDS
from sandbox.ui.worlds.islands.look import looks
from sandbox.ui.worlds.islands.symbols import BURST_COLOUR
from sandbox.util.files import resource
from sandbox.worlds.islands.editing.edits import Brush
from sandbox.worlds.islands.genetics.genome import FORM
from sandbox.worlds.islands.model.words import ANCESTOR
from sandbox.worlds.islands.species.hues import species_colour
from tests.support.window import asked, digest, until

pytestmark = pytest.mark.usefixtures("qapp")

PLAINLY = Qt.KeyboardModifier.NoModifier
PLAIN = {"map": "plain", "founders": 0, "width": 960, "height": 640, "seasons": False}
HERE = (400, 300)
AROUND = QRectF(350, 250, 100, 100)
RESTER, WALKER = "always -> rest", "always -> move"
OTHER = "marker: ffffffffffffffff\nalways -> rest"


def opened(*edits, **params):
    session = Session()
    session.open(lambda: Document(open_source("islands", 1, PLAIN | params)))
    scene = scene_for(session)
    session.errors = []
    session.frame_changed.connect(scene.show_frame)
    session.error_reported.connect(session.errors.append)
    session.fault_raised.connect(lambda error: pytest.fail(repr(error)))
    if edits:
        session.edit(*edits)
    return session, scene


def undo(session):
    session.travel(lambda timeline, progress: timeline.undo(progress))


def pixels(scene, area=AROUND, side=200):
    picture = picture_of(scene, QSize(side, side), area)
    return sprites.pixels_of(picture)[..., 2::-1].astype(int)


def count_of(colour, picture):
    return int((np.abs(picture - QColor(colour).getRgb()[:3]).max(axis=-1) < 25).sum())


def stances(scene):
    motion, rows = scene.renderer.motion, np.arange(len(scene.view.creatures.id))
    poses = motion.poses(rows)
    settings = motion.settings(rows, poses)
    return list(map(Stance, motion.postures(rows, poses, settings), settings))


def ready_made(name):
    return read_genome_file(resource("genomes", "islands", f"{name}.genome")).genome


def test_a_creature_is_picked_named_and_moved():
    _, scene = opened(Release(RESTER, at=HERE))
    assert scene.press(QPointF(440, 300), PLAINLY) is None
    held = scene.press(QPointF(405, 300), PLAINLY)
    assert not held.picture().isNull()
    assert scene.view.names[0] in scene.hover(QPointF(*HERE))
    assert "100 m" in scene.hover(QPointF(9, 9))
    assert scene.hover(QPointF(-5, 9)) == ""
    scene.drop(DragData("islands", held.id), QPointF(100, 120))
    assert scene.position_of(held.id) == QPointF(100, 120)


@pytest.mark.parametrize("carried", [{"id": 1}, {"genome": RESTER}])
def test_a_drop_at_sea_is_refused(carried):
    session, scene = opened(Release(RESTER, at=HERE), Brush("sink", ((100, 100),), 100))
    before = digest(session)
    scene.drop(DragData("islands", **carried), QPointF(100, 100))
    assert "at sea" in session.errors[0]
    assert digest(session) == before


@pytest.mark.parametrize(
    ("kind", "layer", "sign"),
    [
        *zip(
            KINDS, np.repeat(["height", "warmth", "moisture", "shade"], 2), [1, -1] * 4, strict=True
        )
    ],
)
def test_a_stroke_is_previewed_and_is_one_edit(qtbot, kind, layer, sign):
    session, scene = opened()
    qtbot.addWidget(palette := scene.panel())
    with qtbot.waitSignal(scene.choosing_tool):
        palette.brushes[kind].trigger()
    before, bare, old = digest(session), pixels(scene), getattr(scene.view.geography, layer)
    stroke = scene.tools()[0].press(QPointF(100, 300), PLAINLY)
    stroke.move(QPointF(800, 300))
    assert (pixels(scene) != bare).any()
    assert digest(session) == before
    stroke.release(QPointF(800, 300))
    change = sign * (getattr(scene.view.geography, layer).astype(float) - old)
    assert (change[9, 3:25] > 0).all()
    assert not change[:4].any()
    undo(session)
    assert digest(session) == before
    assert (pixels(scene) == bare).all()


def test_a_cancelled_stroke_leaves_nothing():
    session, scene = opened()
    bare = pixels(scene)
    scene.tools()[0].press(QPointF(*HERE), PLAINLY).cancel()
    assert (pixels(scene) == bare).all()
    assert not session.frame.undo


def test_a_flood_over_everyone_is_an_extinction_that_undo_reverses():
    session, scene = opened(Release(RESTER, 5, HERE))
    before = digest(session)
    session.edit(SetParams({"sea_level": 500}))
    assert scene.status(session.frame).startswith("0 creatures")
    assert scene.home() == scene.sceneRect()
    scene.add_suited(RESTER, 1, "Rester")
    assert "no open land" in session.errors[0]
    undo(session)
    assert digest(session) == before


@pytest.mark.parametrize("name", ["Grazer", "Scavenger", "Hunter", "Ancestor"])
def test_the_palette_adds_on_the_land_nearest_to_the_view(qtbot, name):
    session, scene = opened(Brush("sink", (HERE,), 200))
    scene.look(AROUND, 1, 1)
    qtbot.addWidget(palette := scene.panel())
    palette.ready_mades.buttons[name].click()
    creatures = scene.view.creatures
    assert (len(creatures.id), session.errors) == (HERD, [])
    assert np.hypot(creatures.x - HERE[0], creatures.y - HERE[1]).max() < 320


def test_the_ready_made_ancestor_is_the_one_that_founds_a_world():
    assert FORM.parse(ready_made("ancestor")) == FORM.parse(ANCESTOR)
    planet = read_scenario(scenario_path("islands/planet"))
    assert FORM.parse(planet.schedule[0].edits[0].genome) == FORM.parse(ANCESTOR)


def test_a_walker_glides_between_turns():
    session, scene = opened(Release(WALKER, at=HERE))
    session.playing = True
    session.step()
    assert scene.position_of(1) == QPointF(*HERE)
    scene.animate(0.02)
    part_way = (scene.position_of(1) - QPointF(*HERE)).manhattanLength()
    scene.animate(1)
    assert 0 < part_way < (scene.position_of(1) - QPointF(*HERE)).manhattanLength()


def test_a_bite_is_marked_and_the_biter_then_rests():
    biter = "size: 150\ncarnivory: 90\nalways -> bite creature"
    session, scene = opened(Release(biter, at=HERE), Release(OTHER, at=(410, 300)))
    assert not count_of(BURST_COLOUR, pixels(scene))
    session.step()
    assert count_of(BURST_COLOUR, pixels(scene)) > 100
    assert stances(scene)[0].pose == Pose.BITE
    session.step()
    assert stances(scene)[0].pose == Pose.REST


def test_from_afar_a_creature_is_a_dot_of_its_species_colour():
    _, scene = opened(Release(RESTER, at=HERE), Release(OTHER, at=(100, 100)))
    colour = species_colour(scene.view.hues[1])
    picture = pixels(scene, scene.sceneRect(), 192)
    assert count_of(colour, picture[16:25, 16:25]) == count_of(colour, picture) > 4


def test_an_offscreen_picture_has_no_stand_ins(monkeypatch):
    monkeypatch.setattr(creature_cache, "SECONDS_A_FRAME", -1)
    _, scene = opened(Release(RESTER, at=HERE), Release(f"coat: 60\n{RESTER}", at=(430, 300)))
    scene.renderer.picture(AROUND.topLeft(), QSize(100, 100), 1, 1, exact=False)
    assert not scene.renderer.cache.complete
    _, fresh = opened(Release(RESTER, at=HERE), Release(f"coat: 60\n{RESTER}", at=(430, 300)))
    assert (pixels(scene) == pixels(fresh)).all()
    assert fresh.renderer.cache.complete


def test_a_paused_map_is_painted_whole_again_though_a_corner_is_painted_first(
    window, show, monkeypatch
):
    show("islands", **PLAIN)
    canvas = window.findChild(Canvas)
    renderer, viewport, painted = canvas.shown.renderer, canvas.viewport(), []
    until(lambda: canvas.shown.paint_seconds)
    monkeypatch.setattr(canvas.shown, "animate", lambda seconds: None)
    QTest.qWait(100)
    picture = renderer.picture

    def recorded(corner, size, *scales, exact):
        painted.append(size.width())
        return picture(corner, size, *scales, exact=exact)

    monkeypatch.setattr(renderer, "picture", recorded)
    canvas.shown.update()
    viewport.repaint(QRect(viewport.rect().center(), QSize(10, 10)))  # as the minimap may cause
    QTest.qWait(100)
    assert max(painted) > 200


def test_rough_ground_is_still_owed_after_another_part_is_finished(monkeypatch):
    monkeypatch.setattr(islands_renderer, "TILE_SECONDS", -1)
    _, scene = opened()
    scene.renderer.picture(QPointF(), QSize(900, 600), 1, 1, exact=False)
    pixels(scene)
    assert not scene.renderer.ground_complete


def test_an_exact_picture_has_no_stand_ins_though_the_cache_fills_up():
    every, stances = looks(hue=range(360)), [Stance()] * 60
    (measure := creature_cache.CreatureCache()).pictures(every[:60], stances, 1, exact=True)
    cache = creature_cache.CreatureCache(
        creature_cache.LARGEST_PIXELS + measure.atlas.used * 3 // 2
    )
    for first in (0, 60):
        ids, _ = cache.pictures(every[first : first + 60], stances, 1, exact=True)
        assert len(set(ids.tolist())) == 60


def test_a_lessons_minimap_shows_how_dark_each_coat_is():
    def dots(coat):
        _, scene = opened(Release(f"coat: {coat}\n{RESTER}", at=HERE))
        scene.renderer.in_lesson = True
        return sprites.pixels_of(scene.minimap(QSize(192, 128)))[60, 80, :3].astype(int).sum()

    assert dots(10) > dots(50) + 60 > dots(90) + 120


def test_a_full_cache_keeps_the_pictures_in_use_intact():
    cache = creature_cache.CreatureCache(creature_cache.LARGEST_PIXELS + 30_000)
    [constant, *passing] = looks(hue=range(0, 360, 6))

    def ink(id):
        first, width, height, *_ = cache.atlas.cells[id].tolist()
        return cache.atlas.colours[first : first + width * height].tolist()

    inks = []
    for look in passing:
        ids, _ = cache.pictures([look, constant], [Stance()] * 2, 1, exact=True)
        inks.append(ink(ids[1]))
    assert cache.complete
    assert len(inks[0]) * len(passing) > 2 * 30_000
    assert all(each == inks[0] for each in inks)


def test_the_inspector_shows_genes_and_rules_and_renames(qtbot, monkeypatch):
    session, scene = opened(Release(f"size: 140\n{WALKER}", at=HERE))
    qtbot.addWidget(view := scene.genome_view())
    run = asked(session, lambda timeline: timeline.simulation)
    view.show_inspection(run.world.inspect(run.state, run.params, 1))
    assert (view.body.bars[0].value, view.body.bars[0].notch) == (140, 140)
    assert [row.accessibleName() for row in view.rules.rows] == [WALKER]
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: (" <b>Big</b>  one ", True))
    view.rename.click()
    assert scene.view.names == {0: "<b>Big</b> one"}


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("carn", "carnivory:"),
        ("see bi", "bigger"),
        ("pain -> fl", "flee"),
        ("pain -> flee s", "shore"),
    ],
)
def test_the_editor_completes_the_words_of_islands(typed, offered):
    assert any(offered in word.text for word in completions(FORM, typed).words)


def test_the_population_page_follows_the_timeline_and_highlights_a_species(qtbot):
    session, scene = opened(Release(ANCESTOR, 8, HERE), Release(OTHER, 3, (100, 100)))
    qtbot.addWidget(page := PopulationPage(session))
    page.show()
    session.ask(lambda _: session.runner.stride(120), lambda _: session.refresh())
    until(lambda: page.steps[-1:].tolist() == [session.frame.step])
    session.seek(session.frame.step // 2)
    until(lambda: page.steps[-1:].tolist() == [session.frame.step])
    assert {each.key: each.name for each in page.series} == scene.view.names
    assert page.series[0].values[-1] == (scene.view.creatures.species == 0).sum()
    assert list(page.table()) == ["step", "species", "mean_count", "mean_from"]
    plain = pixels(scene, scene.sceneRect())
    page.legend_clicked(scene.view.names[0])
    creatures = scene.view.creatures
    assert session.selection.highlighted == set(creatures.id[creatures.species == 0].tolist())
    page.legend_clicked(scene.view.names[1])
    assert (pixels(scene, scene.sceneRect()) != plain).any()
    page.legend_clicked(scene.view.names[1])
    assert (pixels(scene, scene.sceneRect()) == plain).all()


def test_the_window_opens_on_population_and_has_a_button_for_a_new_world(window, show):
    session = show("islands", **PLAIN)
    assert window.plots.tabs.currentWidget() is window.plots.population
    [button] = [
        each
        for each in window.findChildren(QToolButton)
        if "Ancestor" in each.text() and each.defaultAction()
    ]
    QTest.mouseClick(button, Qt.MouseButton.LeftButton)
    until(lambda: session.frame.params.map == "island chain")
    assert session.frame.seed != 1
    show("ice")
    assert window.plots.tabs.indexOf(window.plots.population) == -1
    assert not [each for each in window.controls.actions() if "Ancestor" in each.text()]


def test_a_shower_is_drawn_where_it_falls_unless_it_would_flash_by():
    session, scene = opened(Release(RESTER, at=(5, 5)), deep_pasture=True, deepening=1)
    session.step()
    x, y, *_ = next(at for at in scene.view.showers if scene.sceneRect().contains(at.x, at.y))
    under = QRectF(x - 50, y - 50, 100, 100) & scene.sceneRect()
    rainy = pixels(scene, under)
    session.set_speed(FULL)
    session.playing = True
    scene.show_frame(session.frame)
    assert np.median(pixels(scene, under)[..., 0]) > np.median(rainy[..., 0]) + 20
    session.pause()
    assert np.array_equal(pixels(scene, under), rainy)
