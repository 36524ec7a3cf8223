"""Draw the pictures of the New World dialog: `make_pictures.py [WORLD or SCENARIO]...`"""

import sys

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QImage

from sandbox.catalog import LISTINGS
from sandbox.storage.scenario import scenario_path, scenarios
from sandbox.storage.sources import open_source
from sandbox.ui.shell.new_world import PICTURE, PICTURE_SUFFIX
from sandbox.ui.view.offscreen import OffscreenRenderer, save_png
from sandbox.util.files import resource

SEED = 3
# The steps to take, and where to look: the left, top and width as shares of the scene's home.
SHOTS = {
    "islands": (40_000, 0.1, 0.35, 0.5),
    "biots": (1_300, 0.25, 0.2, 0.5),
    "maze": (3, 0.03, 0.1, 0.45),
    "houses": (300, 0.03, 0.25, 0.38),
    "ice": (100, 0.305, 0.14, 0.385),
    "orbiters": (6, 0.03, 0.12, 0.64),
}
# For a scenario, the steps to take. The rest of its shot is its world's, or all of an island.
SCENARIO_STEPS = {"islands": 450, "biots": 400, "maze": 6, "houses": 60, "ice": 30, "orbiters": 6}
# These scenarios have a shot of their own, in shares of the whole map.
CLOSE_UPS = {"islands/herds": (30_100, 0.617, 0.815, 0.217)}
WHOLE = (0, 0, 1)
HUGE = ("islands/planet", "biots/continent")  # they show their world's picture


def picture_of(source: str, steps: int, left: float, top: float, width: float) -> QImage:
    timeline = open_source(source, SEED)
    list(timeline.play(steps))
    renderer = OffscreenRenderer(timeline)
    home = renderer.scene.sceneRect() if source in CLOSE_UPS else renderer.scene.home()
    area = QRectF(0, 0, 1, PICTURE.height() / PICTURE.width())
    if (left, top, width) == WHOLE:
        home = renderer.scene.sceneRect()
        area.setSize(area.size().scaled(home.size(), Qt.AspectRatioMode.KeepAspectRatio))
        area.moveCenter(home.center())
    else:
        area.setSize(area.size() * width * home.width())
        area.moveTo(home.x() + left * home.width(), home.y() + top * home.height())
    return renderer.picture(QSize(PICTURE * 2), area)


if __name__ == "__main__":
    resource("pictures").mkdir(exist_ok=True)
    for name in sys.argv[1:] or [
        *LISTINGS,
        *(each.name for each in scenarios() if each.name not in HUGE),
    ]:
        world = name.partition("/")[0]
        if path := scenario_path(name):
            shot = WHOLE if world in ("islands", "maze") else SHOTS[world][1:]
            picture = picture_of(name, *CLOSE_UPS.get(name, (SCENARIO_STEPS[world], *shot)))
            picture.save(str(path.with_suffix(PICTURE_SUFFIX)), quality=82)
        else:
            picture = picture_of(name, *SHOTS.get(name, (10, *WHOLE)))
            save_png(picture, resource("pictures", f"{name}.png"))
