"""Genes show on the body, and the map can be coloured by a locus."""

import numpy as np
import pytest
from PySide6.QtCore import QRectF

from sandbox.kit.edits import Release
from sandbox.ui.common.genotype_colours import genotype_colours
from sandbox.ui.common.sprites import ALPHA, pixels_of
from sandbox.ui.worlds.islands.anatomy.build import Pose, Stance
from sandbox.ui.worlds.islands.creature import image, portrait
from sandbox.ui.worlds.islands.look import ORNAMENT_STEPS, look_of_genome, looks
from sandbox.worlds.islands.observe.ornaments import FORMS
from sandbox.worlds.islands.world import WORLD
from tests.support.window import asked

from .test_scene import HERE, PLAIN, count_of, opened, pixels

pytestmark = pytest.mark.usefixtures("qapp")

NAMED_LOCI = WORLD.named_loci(WORLD.params())
REST = "always -> rest"
MIXED = {"founders": 200, "founder_alleles": 0.5}


def look_of(*lines):
    return look_of_genome("\n".join((*lines, REST)), 40, in_diploid_world=True)


def drawn(look):
    picture = image(look, 3)  # it must outlive the view of its pixels
    return pixels_of(picture).astype(int)


def solid(look):
    return drawn(look)[..., ALPHA] > 240


def population(session):
    def read(timeline):
        run = timeline.simulation
        return run.world.population(run.state, run.params)

    found = asked(session, read)
    return {name: values[np.argsort(found.ids)] for name, values in found.columns.items()}


@pytest.mark.parametrize(
    ("locus", "dominant", "recessive"),
    [("morph", "D", "d"), ("spots", "S", "s"), ("tail", "T", "t"), ("eyes", "E", "e")],
)
def test_a_carrier_looks_like_the_dominant_homozygote(locus, dominant, recessive):
    pure, carrier, other = (
        drawn(look_of(f"{locus}: {pair}"))
        for pair in (2 * dominant, dominant + recessive, 2 * recessive)
    )
    assert np.array_equal(pure, carrier)
    assert not np.array_equal(pure, other)


@pytest.mark.parametrize("coat", [0, 25, 45, 59])
def test_a_dark_morph_is_far_darker(coat):
    def lightness(morph):
        picture = drawn(look_of(f"coat: {coat}", f"morph: {morph}"))
        return picture[len(picture) // 2 + 8, len(picture) // 2, :3].mean()

    assert lightness("Dd") < 0.75 * lightness("dd")


@pytest.mark.parametrize("carnivory", [0, 45, 100])
@pytest.mark.parametrize("body", ["fur: 0", "fur: 100", "armour: 100"])
def test_even_the_shortest_tail_stands_clear_of_the_body(carnivory, body):
    def length(tail):
        look = look_of(f"carnivory: {carnivory}", body, f"tail: {tail}")._replace(tail=0)
        return solid(look).any(axis=1).sum()

    assert length("Tt") > 1.15 * length("tt")


def test_a_male_has_horns_and_shows_his_one_allele():
    male = look_of("sex: X/Y", "eyes: e")
    assert male.is_red_eyed
    assert solid(male).sum() > 1.05 * solid(look_of("sex: X/X", "eyes: e")).sum()


@pytest.mark.parametrize("form", range(len(FORMS)))
def test_an_ornament_grows_by_degrees_and_is_never_clipped(form):
    steps = looks(ornament=(0, *ORNAMENT_STEPS), is_diploid=True)
    areas = [solid(look._replace(ornament_form=form)).sum() for look in steps]
    assert (np.diff(areas) > 0).all()
    [largest] = looks(size=300, carnivory=100, fur=100, speed=300, ornament=100, is_diploid=True)
    largest = largest._replace(ornament_form=form, tail=2, is_male=True)
    for pose in Pose:
        for picture in (image(largest, 2, Stance(pose)), portrait(largest, 96)):
            alpha = pixels_of(picture)[..., ALPHA]
            assert max(alpha[[0, -1]].max(), alpha[:, [0, -1]].max()) < 40


@pytest.mark.parametrize("genetics", ["haploid", "diploid", "two sexes"])
def test_a_genome_looks_like_its_bearer_in_the_world(genetics):
    session, scene = opened(**MIXED, genetics=genetics)
    ids = scene.view.creatures.id[:40].tolist()

    def genomes(timeline):
        run = timeline.simulation
        return [run.world.inspect(run.state, run.params, id).genome for id in ids]

    from_text = [
        look_of_genome(each, 40, genetics != "haploid") for each in asked(session, genomes)
    ]
    assert from_text == scene.renderer.looks(np.arange(40), hue=40)
    for feature in ("is_spotted", "is_tailless", "is_red_eyed"):
        assert any(getattr(look, feature) for look in from_text) == (genetics != "haploid")


@pytest.mark.parametrize("genetics", ["diploid", "two sexes"])
def test_the_key_agrees_with_the_population(genetics):
    session, scene = opened(**MIXED, genetics=genetics)
    columns = population(session)
    for name in [locus.name for locus in NAMED_LOCI] + ["sex"] * (genetics == "two sexes"):
        scene.colour_by(name)
        lines, key = scene.renderer.categories()
        names = [each.name.lower() if name == "sex" else each.name for each in key.categories]
        assert np.array(names)[lines].tolist() == columns[name].tolist()
        assert [each.alive for each in key.categories] == [
            (columns[name] == each).sum() for each in names
        ]


def test_the_key_names_carriers_and_an_empty_world_has_one():
    _, scene = opened(genetics="two sexes")
    scene.colour_by("eyes")
    pixels(scene)
    assert [each[1:] for each in scene.renderer.categories()[1].categories] == [
        ("EE", "dark-eyed female", 0),
        ("Ee", "dark-eyed female, carries e", 0),
        ("ee", "red-eyed female", 0),
        ("E", "dark-eyed male", 0),
        ("e", "red-eyed male", 0),
    ]


@pytest.mark.parametrize("width", [100, 640])
def test_a_dark_carrier_has_its_genotype_s_colour_from_near_and_far(width):
    _, scene = opened(Release(f"morph: D/d\n{REST}", at=HERE), genetics="diploid")
    scene.renderer.names = False
    scene.colour_by("morph")
    area = QRectF(HERE[0] - width / 2, HERE[1] - width / 2, width, width)
    picture, colours = pixels(scene, area, 300), genotype_colours(NAMED_LOCI[0])
    middle, key = picture[110:190, 110:190], picture[-90:, :40]
    assert [name for name, colour in colours.items() if count_of(colour, middle)] == ["Dd"]
    assert all(count_of(colour, key) > 40 for colour in colours.values())


def test_a_gene_s_colour_on_a_body_does_not_depend_on_its_coat():
    def drawn(coat):
        _, scene = opened(Release(f"coat: {coat}\n{REST}", at=HERE), genetics="haploid")
        scene.renderer.names = False
        scene.colour_by("fur")
        picture = pixels(scene, QRectF(HERE[0] - 30, HERE[1] - 30, 60, 60), 300)
        return picture[140:160, 140:160].mean(axis=(0, 1))

    assert drawn(95) == pytest.approx(drawn(5), abs=10)


def test_only_what_the_run_has_is_offered():
    def options(genetics):
        return set(opened(genetics=genetics)[1].choices()["Colour by"].options)

    haploid, diploid = options("haploid"), options("diploid")
    assert diploid - haploid == {"ornament", "preference", *(each.name for each in NAMED_LOCI)}
    assert options("two sexes") - diploid == {"sex"}


def test_choosing_a_locus_colours_the_map_and_is_saved(window, show):
    session = show("islands", **PLAIN | MIXED)
    [saved] = [each for each in window.controls.saved() if each.name == "colours"]
    for locus, colouring in (("size_3", "size"), ("tail", "tail")):
        session.selection.choose_locus(locus)
        assert window.world_pane.canvas.shown.renderer.gene == colouring
        assert saved.get() == {"Colour by": colouring}
