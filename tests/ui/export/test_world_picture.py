from collections import Counter

import pytest
from PySide6.QtCore import QRectF

from sandbox.analysis.groups.population_table import population_table
from sandbox.storage.sources import open_source
from sandbox.ui.export.world_picture import MOST_ENTRIES, _shortened, captioned_picture, date_of
from sandbox.ui.view.offscreen import OffscreenRenderer, picture_of
from sandbox.ui.view.scene import KeyEntry
from sandbox.util.files import examples

pytestmark = pytest.mark.usefixtures("qapp")


def counts_in_key(scene):
    return {each.name.lower(): each.alive for each in scene.key(40) if each.alive is not None}


@pytest.mark.parametrize("name", ["islands-evolved", "biots-wild"])
def test_the_key_counts_the_species_in_the_picture_as_the_table_does(name):
    timeline = open_source(next(path for path in examples() if path.stem == name))
    renderer = OffscreenRenderer(timeline)
    scene, living = renderer.scene, population_table(timeline)
    species = [each.lower() for each in living["species"]]
    captioned_picture(scene)
    assert counts_in_key(scene) == Counter(species)
    assert f"Turn {timeline.step:,}" in date_of(scene, renderer.session.frame)
    if name.startswith("islands"):
        largest = max(scene.view.geography.islands, key=lambda each: each.cells)
        assert largest.name in scene.name_boxes
    west = QRectF(0, 0, scene.sceneRect().width() // 2, scene.sceneRect().height())
    assert captioned_picture(scene, west).height() > picture_of(scene, area=west).height()
    in_west = (each for each, x in zip(species, living["x"], strict=True) if x <= west.right())
    assert counts_in_key(scene) == Counter(in_west)


def test_a_long_key_adds_up_the_rarest():
    entries = _shortened([KeyEntry((), f"species {at}", 2) for at in range(MOST_ENTRIES + 9)])
    assert (len(entries), entries[-1].name, entries[-1].alive) == (MOST_ENTRIES, "10 others", 20)
