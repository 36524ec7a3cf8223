"""A way of life shows in a creature's outline, and in how it is drawn in the world."""

from itertools import combinations, product

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from sandbox.analysis.descent.ancestry import main_births
from sandbox.kit.edits import Release
from sandbox.records.lineage import Individual
from sandbox.ui.common.drag_data import DragData
from sandbox.ui.common.sprites import ALPHA, pixels_of
from sandbox.ui.worlds.islands import creature_cache, renderer
from sandbox.ui.worlds.islands.anatomy.build import Pose, Setting, Stance
from sandbox.ui.worlds.islands.creature import image, portrait
from sandbox.ui.worlds.islands.look import STEPS, looks
from sandbox.worlds.islands.editing.edits import Brush
from sandbox.worlds.islands.genetics.genome import FORM
from sandbox.worlds.islands.model.habitats import IN_AIR
from sandbox.worlds.islands.species.hues import BANDS, shown_hue, species_colour

from .test_scene import AROUND, HERE, RESTER, count_of, opened, pixels, stances

pytestmark = pytest.mark.usefixtures("qapp")

FLYING = Stance(Pose.STAND, Setting.AIR)
ASHORE = (800, 300)
LAGOON = Brush("sink", (HERE,), 150)
FLIER = "size: 80\nwings: 90\n"
DIETS = pytest.mark.parametrize("carnivory", [0, 90])


def solid(picture):
    return pixels_of(picture)[..., ALPHA] > 240


def outline(look, stance=FLYING):
    """Find the pixels that a creature covers, on a canvas that is the same for all."""
    found = solid(image(look, 3, stance))
    return np.pad(found, (300 - len(found)) // 2)


def steps_of(gene, **genes):
    return [outline(look) for look in looks(**{gene: (0, *STEPS[gene])}, size=85, **genes)]


def overlap(one, other):
    return (one & other).sum() / (one | other).sum()


@DIETS
def test_a_neck_grows_longer_at_every_step(carnivory):
    noses = [each.any(axis=1).argmax() for each in steps_of("neck", carnivory=carnivory)]
    assert (np.diff(noses) < 0).all()


@DIETS
def test_wings_grow_wider_at_every_step(carnivory):
    spans = [each.any(axis=0).sum() for each in steps_of("wings", carnivory=carnivory)]
    assert (np.diff(spans) > 0).all()
    assert spans[-1] > 2 * spans[0]


@DIETS
def test_legs_become_fins_by_degrees(carnivory):
    strip = steps_of("fins", carnivory=carnivory, is_diploid=True)
    neighbours = list(map(overlap, strip, strip[1:]))
    assert overlap(strip[0], strip[-1]) < min(neighbours) <= max(neighbours) < 1


@DIETS
def test_only_a_full_swimmer_has_a_broad_tail_fin(carnivory):
    def tail_width(fins):
        found = outline(looks(fins=fins, carnivory=carnivory)[0])
        end = np.flatnonzero(found.any(axis=1))[-1]
        return found[end - 12 :].any(axis=0).sum()

    assert tail_width(81) > 1.8 * tail_width(80)


def test_each_step_of_armour_shows():
    steps = looks(armour=(0, *STEPS["armour"]))
    pictures = [image(look, 2) for look in steps]
    assert len({pixels_of(each).tobytes() for each in pictures}) == len(steps)


def test_a_large_animal_is_also_more_heavily_built():
    def build(size):
        found = outline(looks(size=size)[0])
        return found[len(found) // 2 + 2].sum() / found.any(axis=1).sum()

    assert build(280) > 1.2 * build(35)


@pytest.mark.parametrize("side", [40, 160])
def test_portraits_of_different_ways_of_life_differ_in_outline(side):
    organs = {}, {"fins": 90}, {"neck": 60}, {"wings": 60}
    bodies = [looks(size=85, carnivory=c, **each)[0] for c, each in product((0, 90), organs)]
    outlines = [solid(portrait(look, side)) for look in bodies]
    assert max(overlap(*two) for two in combinations(outlines, 2)) < 0.7


@pytest.mark.parametrize("body", ["fins: 30", "fins: 60", "fins: 75", "fins: 100", "wings: 90"])
def test_the_alleles_for_spots_and_a_tail_show_on_any_body(body):
    gene, value = body.split(": ")
    [plain] = looks(**{gene: int(value)}, size=85, is_diploid=True)
    lengths = [
        outline(each).any(axis=1).sum() for each in (plain, plain._replace(is_tailless=True))
    ]
    assert lengths[0] > 1.15 * lengths[1]
    assert image(plain, 2) != image(plain._replace(is_spotted=True), 2)


@pytest.mark.parametrize("carnivory", [0, 45, 100])
@pytest.mark.parametrize(
    "organs", [{}, {"fins": 100}, {"neck": 100}, {"wings": 100}, {"fins": 60, "neck": 100}]
)
@pytest.mark.parametrize("size", [30, 300])
def test_no_extreme_creature_is_clipped_or_too_large_for_the_cache(size, organs, carnivory):
    longest = 0xAAAA_AAAA_AAAA_AAAA
    extreme = {"speed": 300, "fur": 100, "jaw": 100, "ornament": 100, "marker": longest}
    [look] = looks(size=size, carnivory=carnivory, **extreme, **organs)
    pictures = [image(look, 1, Stance(*each)) for each in product(Pose, Setting)]
    for picture in (*pictures, portrait(look, 96)):
        alpha = pixels_of(picture)[..., ALPHA]
        assert max(alpha[[0, -1]].max(), alpha[:, [0, -1]].max()) < 40
    inked = (pixels_of(picture)[..., ALPHA] > 0 for picture in pictures)
    largest = max(ink.any(axis=0).sum() * ink.any(axis=1).sum() for ink in inked)
    assert largest * creature_cache.MOST_SCALE**2 < creature_cache.LARGEST_PIXELS


def test_exactly_those_that_the_rules_let_fly_are_drawn_as_fliers():
    random = np.random.default_rng(0)
    limits = {
        "size": (30, 130),
        "wings": (20, 100),
        "fins": (0, 100),
        "neck": (0, 40),
        "armour": (0, 30),
    }
    genomes = [
        "".join(f"{gene}: {random.integers(*each)}\n" for gene, each in limits.items())
        for _ in range(60)
    ]
    genomes += [f"size: 80\narmour: 0\nwings: {wings}\n" for wings in (24, 25)]
    walkers = (each for each in genomes if not any(f"fins: {n}" in each for n in range(81, 100)))
    _, scene = opened(*(Release(each + RESTER) for each in walkers))
    fliers = scene.view.creatures.habitat == IN_AIR
    assert 5 < fliers.sum() < len(fliers) - 5
    assert [look.can_fly for look in scene.renderer.looks(np.arange(len(fliers)))] == list(fliers)


def test_a_swimmer_is_under_the_surface_and_a_wader_half_in_it():
    releases = ((90, HERE), (60, HERE), (60, ASHORE))
    _, scene = opened(LAGOON, *(Release(f"fins: {f}\n{RESTER}", at=at) for f, at in releases))
    settings = [each.setting for each in stances(scene)]
    assert settings == [Setting.UNDERWATER, Setting.WADING, Setting.GROUND]
    assert "swimming" in scene.hover(QPointF(*HERE))
    assert "seaweed" in scene.hover(QPointF(HERE[0] + 60, HERE[1]))


def test_only_a_swimmer_that_moves_leaves_a_wake():
    def pale_pixels(verb):
        session, scene = opened(LAGOON, Release(f"fins: 90\ncoat: 100\nalways -> {verb}", at=HERE))
        session.step()
        return (pixels(scene).min(axis=-1) > 185).sum()

    assert pale_pixels("move") > pale_pixels("rest") + 20


def test_a_swimmer_can_be_dragged_in_the_sea_but_not_onto_land():
    session, scene = opened(LAGOON, Release(f"fins: 90\n{RESTER}", at=HERE))
    scene.drop(DragData("islands", 1), QPointF(430, 310))
    assert (scene.position_of(1), session.errors) == (QPointF(430, 310), [])
    scene.drop(DragData("islands", 1), QPointF(*ASHORE))
    assert "only in the water" in session.errors[0]
    assert scene.position_of(1) == QPointF(430, 310)
    assert scene.home().contains(scene.position_of(1))


def test_a_flier_in_the_air_is_drawn_over_a_hunter_and_has_a_shadow_apart():
    flier = Release(f"{FLIER}coat: 0\nalways -> fly", at=HERE)
    session, scene = opened(flier)
    assert stances(scene)[0].setting == Setting.GROUND
    session.step()
    assert stances(scene)[0].setting == Setting.AIR
    at = scene.position_of(1)
    area = QRectF(at - QPointF(50, 50), AROUND.size())
    alone, bare = pixels(scene, area), pixels(opened()[1], area)
    shaded = (np.abs(alone / bare - 0.74) < 0.02).all(axis=-1)
    assert shaded.sum() > 200
    assert np.argwhere(shaded).mean(axis=0).min() > 110

    session.edit(Release(f"carnivory: 90\nsize: 200\n{RESTER}", at=(round(at.x()), round(at.y()))))
    crowded = pixels(scene, area)
    assert (crowded != alone).any()
    assert (crowded[98:102, 98:102] == alone[98:102, 98:102]).all()


def test_from_afar_a_swimmer_is_a_dot_on_the_sea():
    _, scene = opened(LAGOON, Release(f"fins: 90\n{RESTER}", at=HERE))
    scene.renderer.names = False
    assert count_of(species_colour(scene.view.hues[0]), pixels(scene, scene.sceneRect(), 192)) > 4


def test_few_of_the_grazers_colours_are_green():
    hues = np.array([QColor(species_colour(hue)).hue() for hue in BANDS["grazer"]])
    assert ((hues >= 75) & (hues <= 165)).mean() < 0.25
    assert (np.diff([shown_hue(hue) for hue in range(360)]) >= 0).all()


@pytest.mark.parametrize("wader", range(100, 130, 6))
def test_the_main_ancestors_of_a_swimmer_include_the_few_that_waded(wader):
    def ancestor(id):
        fins = 0 if id < wader else {wader: 38, wader + 1: 75}.get(id, 90)
        drifting = "".join(f"{gene}: {id // 3}\n" for gene in ("fur", "jaw", "coat", "armour"))
        genome = FORM.parse(f"fins: {fins}\n{drifting}{RESTER}")
        return Individual(id, id - 1, 0, id, 0, 0, id - 1, id, genome)

    stages = main_births([ancestor(id) for id in range(1, 301)], FORM)
    assert {wader, wader + 1} <= {each.individual.id for each in stages}


def test_a_browser_reaches_up_to_eat_leaves_and_a_grazer_does_not():
    eaters = (f"neck: {neck}\nalways -> eat plants" for neck in (100, 0))
    session, scene = opened(*map(Release, eaters, (1, 1), (HERE, ASHORE)))
    session.step()
    assert [each.pose for each in stances(scene)] == [Pose.BROWSE, Pose.BITE]
    assert "leaves" in scene.hover(QPointF(100, 100))


def test_in_a_vast_crowd_a_swimmer_is_a_lighter_square_than_a_walker(monkeypatch):
    monkeypatch.setattr(renderer, "MOST_SHAPED_DOTS", 0)
    _, scene = opened(LAGOON, Release(f"fins: 90\n{RESTER}", at=HERE), Release(RESTER, at=ASHORE))
    scene.renderer.names = False
    swimmer, walker = (
        pixels(scene, QRectF(x - 150, y - 150, 300, 300), 150)[75, 75].sum()
        for x, y in (HERE, ASHORE)
    )
    assert swimmer > walker + 100
