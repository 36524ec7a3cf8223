from PySide6.QtGui import QColor, QIcon, QPalette

from sandbox.ui.common.icons import icon


def colours_in(name, colour=None, mode=QIcon.Mode.Normal):
    image = icon(name, colour).pixmap(48, mode).toImage()
    pixels = (image.pixelColor(x, y) for x in range(48) for y in range(48))
    return {each.name() for each in pixels if each.alpha() == 255}


def test_an_icon_has_its_own_colour_or_else_the_palette_s_of_the_moment(qapp):
    before, palette = qapp.palette(), qapp.palette()
    assert colours_in("play") == {before.text().color().name()}
    palette.setColor(QPalette.ColorRole.Text, QColor("#123456"))
    palette.setColor(QPalette.ColorGroup.Disabled, QPalette.ColorRole.Text, QColor("#999999"))
    qapp.setPalette(palette)
    try:
        assert colours_in("play") == {"#123456"}
        assert colours_in("play", "#ff0000") == {"#ff0000"}
        assert colours_in("play", "#ff0000", QIcon.Mode.Disabled) == {"#999999"}
    finally:
        qapp.setPalette(before)
