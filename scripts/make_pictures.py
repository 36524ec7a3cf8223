"""Draw the pictures of the gallery and the README: `make_pictures.py [NAME]...`

A name is a world, a scenario, an example, `animation` or `screenshots`. With none, all are drawn.
"""

import sys

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QImage
from readme_pictures import make_animation, make_screenshots

from sandbox.catalog import LISTINGS
from sandbox.storage.sources import open_source
from sandbox.ui.shell.gallery import Entry, entries
from sandbox.ui.shell.new_world import PICTURE
from sandbox.ui.view.offscreen import OffscreenRenderer
from sandbox.ui.view.scene import COLOUR_BY

SEED = 3
# The steps to take, and where to look: the left, top and width as shares of the scene's home.
SHOTS = {
    "islands": (40_000, 0.2, 0.05, 0.62),
    "biots": (1_300, 0.25, 0.2, 0.5),
    "maze": (3, 0.03, 0.1, 0.45),
    "houses": (300, 0.03, 0.25, 0.38),
    "ice": (100, 0.305, 0.14, 0.385),
    "orbiters": (6, 0.03, 0.12, 0.64),
}
# For a scenario, the steps to take. The rest of its shot is its world's, or all of an island.
SCENARIO_STEPS = {"islands": 450, "biots": 400, "maze": 6, "houses": 60, "ice": 30, "orbiters": 6}
SCENARIO_STEPS["ice/no-threshold"] = 250  # early on, it is the same run as ice/irreducible
SCENARIO_STEPS["islands/rising-sea"] = 3_600
SCENARIO_STEPS["islands/family-tree"] = 20_000
SCENARIO_STEPS["islands/resistance"] = 1_400
SCENARIO_STEPS["islands/sickle-cell"] = 2_500
# These scenarios have a shot of their own, in shares of the whole map.
CLOSE_UPS = {
    "islands/herds": (30_100, 0.778, 0.5, 0.217),
    "islands/among-hunters": (300, 0.3, 0.3, 0.3),
    "islands/prudent-hunter": (300, 0.62, 0.3, 0.3),
    "islands/mendel": (0, 0.345, 0.335, 0.19),
    "islands/hardy-weinberg": (600, 0.2, 0.3, 0.17),
    "islands/sexual-selection": (1_500, 0.4, 0.42, 0.2),
    "islands/planet": (0, 0, 0.08, 0.999),
    "biots/continent": (0, 0.4, 0.4, 0.12),
}
WHOLE = (0, 0, 1)
COLOURINGS = {
    "islands/selection": "jaw",
    "islands/camouflage": "coat",
    "islands/drift": "coat",
    "islands/bottleneck": "coat",
    "islands/predator-prey": "diet",
    "islands/resistance": "resistance",
    "islands/sickle-cell": "blood",
}


def picture_of(
    source: str, seed: int | None, steps: int, left: float, top: float, width: float
) -> QImage:
    timeline = open_source(source, seed)
    list(timeline.play(steps))
    renderer = OffscreenRenderer(timeline)
    if source in COLOURINGS:
        renderer.scene.choices()[COLOUR_BY].choose(COLOURINGS[source])
        renderer.scene._scales = list  # a key would cover a third of so small a picture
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


def shot_of(entry: Entry) -> tuple[int, float, float, float]:
    """Return the steps to take for an entry's picture, and where to look."""
    if entry.source in LISTINGS:
        return SHOTS.get(entry.source, (10, *WHOLE))
    place = WHOLE if entry.world in ("islands", "maze") else SHOTS[entry.world][1:]
    if entry.is_saved:
        return 0, *place
    steps = SCENARIO_STEPS.get(entry.source, SCENARIO_STEPS[entry.world])
    return CLOSE_UPS.get(entry.source, (steps, *place))


if __name__ == "__main__":
    for entry in entries():
        name = entry.picture.stem if entry.is_saved else entry.source
        if name in sys.argv[1:] or not sys.argv[1:]:
            picture = picture_of(entry.source, None if entry.is_saved else SEED, *shot_of(entry))
            picture.save(str(entry.picture), quality=82 if entry.picture.suffix == ".jpg" else -1)
    for name, make in (("animation", make_animation), ("screenshots", make_screenshots)):
        if name in sys.argv[1:] or not sys.argv[1:]:
            make()
