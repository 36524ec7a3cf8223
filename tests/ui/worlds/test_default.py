"""A plug-in with no code for the window: the tutorial's world, in the default scene."""

from typing import get_args

import pytest
from PySide6.QtCore import QPointF, QSize, Qt, QUrl
from PySide6.QtGui import QColor, QTextDocument
from PySide6.QtWidgets import QLabel

from sandbox.kit import Kind, Layer, SimpleView
from sandbox.kit.simple_view import Shape
from sandbox.storage.sources import open_source
from sandbox.ui.common import sprites
from sandbox.ui.common.drag_data import DragData
from sandbox.ui.common.sprites import sprite_of
from sandbox.ui.shell.new_world import NewWorldDialog
from sandbox.ui.view.offscreen import OffscreenRenderer, picture_of
from sandbox.ui.worlds.default.drawing import Field
from tests.support.plugins import installed
from tests.support.window import PATIENCE


@pytest.fixture
def bugs(tmp_path):
    with installed(tmp_path):
        yield


def test_a_click_selects_a_thing_and_a_drop_releases_one_there(bugs, window, show, qtbot):
    session = show("bugs", founders=1)
    scene = window.scene
    assert scene.status(session.frame) == "Bug: 1"
    assert scene.hover(scene.position_of(1)) == "Bug 1"
    [canvas] = scene.views()
    pixel = canvas.mapFromScene(scene.position_of(1))
    qtbot.mouseClick(canvas.viewport(), Qt.MouseButton.LeftButton, pos=pixel)
    assert session.selection.id == 1
    scene.drop(DragData("bugs", genome="speed: 9"), QPointF(3, 4))
    qtbot.waitUntil(lambda: scene.position_of(2) == QPointF(3, 4), timeout=PATIENCE)
    assert scene.portrait("speed: 9", None, 40, 1).width() == 40


@pytest.mark.parametrize("side", [4, 400], ids=["sprite", "dot"])
def test_a_thing_is_drawn_in_its_colour_and_place_over_the_layer(bugs, qapp, side):
    renderer = OffscreenRenderer(open_source("bugs", 1))
    layer = Layer("Food", [[0, 1]], ("#000000", "#0000ff"))
    kinds, place = (Kind("red", "#ff0000"),), {"x": [0.251 * side], "y": [0.751 * side]}
    renderer.scene._field.show_view(SimpleView(side, side, kinds, ids=[1], layer=layer, **place))
    renderer.scene.setSceneRect(0, 0, side, side)
    picture = picture_of(renderer.scene, QSize(200, 200))
    assert picture.pixelColor(50, 150) == QColor("#ff0000")
    assert picture.pixelColor(50, 50) == QColor("#000000")
    assert picture.pixelColor(150, 150) == QColor("#0000ff")
    renderer.session.close()


def test_only_things_that_share_a_cell_leave_its_centre(qapp):
    places = {"ids": [1, 2, 3], "x": [2, 1, 1], "y": [1, 2, 2]}
    field = Field(SimpleView(4, 4, (Kind("bug", "red"),), on_grid=True, **places))
    assert field.place_of(1) == QPointF(2.5, 1.5)
    assert field.place_of(2) != field.place_of(3)
    assert {(int(field.place_of(id).x()), int(field.place_of(id).y())) for id in (2, 3)} == {(1, 2)}


def test_the_help_has_a_key_to_the_kinds_and_the_layer(bugs, window, show):
    show("bugs", founders=1)
    window.help.show("This world")
    page = window.help.pages.currentWidget()
    assert {"Key", "Bug", "Food, from none to full"} <= set(page.toPlainText().splitlines())
    image = QTextDocument.ResourceType.ImageResource
    bug, food = (page.document().resource(image, QUrl(f"key:{row}")).toImage() for row in (0, 1))
    assert QColor("#e8542f") in [bug.pixelColor(x, y) for x in range(36) for y in range(36)]
    assert food.pixelColor(food.width() - 1, 0).hue() == pytest.approx(
        QColor("#5f9e4a").hue(), abs=2
    )
    window.help.pages.close()


def test_each_shape_has_its_own_picture(qapp):
    pictures = [sprites.image(sprite_of(Kind("", "red", shape)), 1) for shape in get_args(Shape)]
    assert len({sprites.pixels_of(picture).tobytes() for picture in pictures}) == len(pictures)


def test_the_new_world_dialog_offers_a_plugin_and_explains_a_broken_one(window, tmp_path):
    with installed(tmp_path, entry="bugs = bugs:LISTING\nants = ants:LISTING"):
        dialog = NewWorldDialog(window, "biots")
        dialog.cards.setCurrentRow([each.source for each in dialog.listed].index("bugs"))
        assert dialog.source == "bugs"
        assert any("No module named 'ants'" in each.text() for each in dialog.findChildren(QLabel))
