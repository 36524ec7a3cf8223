"""The Designer's advice, the pen and the arena, for swimmers, waders, browsers and fliers."""

import re
import warnings

import numpy as np
import pytest

import sandbox
from sandbox import SandboxError
from sandbox.analysis.contests.pen import GROUP, Pen
from sandbox.analysis.contests.tournament import read_tournament
from sandbox.analysis.genomes.appraising import appraise, suit
from sandbox.analysis.genomes.draft import Draft
from sandbox.kit.edits import Release
from sandbox.storage.library import Library
from sandbox.worlds.islands.editing.edits import SetMap
from sandbox.worlds.islands.model.words import ANCESTOR
from sandbox.worlds.islands.world import WORLD
from tests.support.runs import play

from .support import EAST, creature, living, put, world

COAST = ("." * 15 + "~" * 15,) * 20  # the shore is at x = 480
INLAND, BEACH, OFFSHORE = (100, 300), (470, 300), (800, 300)
FLATS = (800, 310)  # is offshore too, in a test that makes all water tidal
FOREST, GRASS = 80, 30  # moistures


def ready_made(name):
    return next(each.genome for each in Library(WORLD).ready_made() if each.name == name)


def coast(moisture=GRASS, **params):
    timeline = world(COAST, **params)
    timeline.edit(SetMap(moisture=(str(moisture),)))
    return timeline


def design(genes, rules=ANCESTOR):
    return genes.replace("; ", "\n") + "\n" + rules


def advice_for(timeline, text, at):
    """Advise on a genome whose fur and jaw suit the place."""
    text, _ = suit(timeline.simulation, text, at)
    return text, appraise(timeline.simulation, text, at).advice


def test_sliders_words_and_starting_points_are_offered_only_where_they_are_switched_on():
    on, off, herds = (
        WORLD.params(**each) for each in ({}, {"innovations": False}, {"deep_pasture": True})
    )
    sliders = [{each.name for each in WORLD.controls_in(params)} for params in (on, off, herds)]
    assert sliders[0] - sliders[1] == {"fins", "neck", "wings"}
    assert sliders[2] - sliders[0] == {"herding"}
    assert (set(WORLD.words_off(off)), WORLD.words_off(on)) == ({"fly", "water", "land"}, [])
    for name in WORLD.starting_points:
        fits = name in WORLD.starting_points_in(off)
        try:
            WORLD.fitted(off, ready_made(name))
        except SandboxError:
            assert not fits
        else:
            assert fits


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("fins: 90", "fins"),
        ("neck: 1", "neck"),
        ("pain -> fly", "fly"),
        ("see water -> run", "water"),
    ],
)
def test_a_world_without_innovations_names_the_gene_or_word_that_it_lacks(line, name):
    with pytest.raises(SandboxError, match=f"uses .{name}., but .*innovations"):
        world(innovations=False).edit(Release(design(line)))


@pytest.mark.parametrize(
    ("genes", "asked", "site"),
    [
        ("fins: 90", INLAND, (496, 304)),
        ("fins: 0", OFFSHORE, (464, 304)),
        ("fins: 20", OFFSHORE, (784, 304)),
    ],
)
def test_the_site_is_the_nearest_ground_that_the_body_can_enter(genes, asked, site):
    assert appraise(coast().simulation, design(genes), asked).at == site


def test_a_swimmer_is_put_in_a_pond_only_if_the_view_is_on_it():
    simulation = world((".~" + "." * 13 + "~" * 15, *COAST[1:])).simulation
    assert appraise(simulation, design("fins: 90"), (100, 10)).at == (496, 16)
    assert appraise(simulation, design("fins: 90"), (40, 10)).at == (48, 16)


@pytest.mark.parametrize(
    ("genes", "moisture", "warning"),
    [
        ("fins: 50", GRASS, "It can get to no seaweed here, and its fins cost it"),
        ("neck: 80", GRASS, "No trees grow here, and its neck costs it"),
        ("neck: 10", FOREST, "Its neck is too short for the trees here, which are 5.2"),
        ("wings: 100; size: 250", GRASS, "It cannot fly: it is too heavy. Its lift is"),
        ("wings: 100; armour: 90", GRASS, "It cannot fly: its armour is too heavy."),
        ("wings: 10", GRASS, "It cannot fly: its wings are too small."),
        (
            "wings: 90; neck: 100; armour: 100; size: 60",
            FOREST,
            "is too heavy and its neck is too long.",
        ),
        ("pain -> fly", GRASS, "It cannot fly, so “fly” never works: it has no wings."),
    ],
)
def test_an_organ_that_does_not_work_is_named_and_its_remedy_ends_that(genes, moisture, warning):
    timeline = coast(moisture)
    text, [advice] = advice_for(timeline, design(genes), INLAND)
    assert warning in advice.text
    mended = Draft(WORLD.genome, text).with_remedy(advice.remedy).text
    assert advice_for(timeline, mended, INLAND)[1] == ()


def test_a_swimmer_is_warned_of_a_map_with_no_water_and_of_a_frozen_sea():
    [dry] = advice_for(world(), design("fins: 90"), None)[1]
    [frozen] = advice_for(coast(warmth=-20), design("fins: 90"), None)[1]
    assert dry.text == "It can live only in the water, and this map has none."
    assert frozen.text == "The sea here is frozen, and grows no seaweed."


def test_a_sea_hunter_counts_only_the_prey_in_the_water():
    timeline = coast()
    timeline.edit(Release(ANCESTOR, 300), Release(ready_made("Swimmer"), 7))
    [advice] = advice_for(timeline, ready_made("Sea hunter"), INLAND)[1]
    assert "can reach only 7 grazers in the water" in advice.text
    assert advice_for(timeline, ready_made("Hunter"), OFFSHORE)[1] == ()


@pytest.mark.parametrize(
    ("genes", "at", "food"),
    [
        ("fins: 40", INLAND, "forage"),
        ("fins: 40", OFFSHORE, "seaweed"),
        ("fins: 90; neck: 30", OFFSHORE, "seaweed"),
        ("fins: 70", FLATS, "seaweed"),
        ("neck: 90", INLAND, "leaves"),
    ],
)
def test_the_share_of_a_food_that_is_noted_is_the_share_that_it_eats(genes, at, food):
    timeline = coast(FOREST, grazing=1, growth=0, tidal_depth=200 if at == FLATS else 0)
    text = design(genes, "always -> eat plants")
    noted = re.search(rf"(\d+)% of the {food}", appraise(timeline.simulation, text, at).notes[-1])
    put(timeline, text, *at)
    field, land = "leaves" if food == "leaves" else "forage", timeline.simulation.state.land
    before, most = land[field].sum(), land[field].max()
    eaten = before - play(timeline, 1).simulation.state.land[field].sum()
    assert 100 * eaten / most == pytest.approx(int(noted[1]), abs=1)


def test_the_range_that_is_noted_is_the_widest_strait_that_it_crosses():
    text = design("wings: 80; size: 60; armour: 0", "always -> move")
    [farthest] = re.findall(
        r"can fly (\d+) px", " ".join(appraise(world().simulation, text, None).notes)
    )
    for cells, crosses in ((int(farthest) // 32 - 1, True), (int(farthest) // 32 + 1, False)):
        timeline = world((("." + "~" * cells).ljust(40, "."),) * 10)
        id = put(timeline, text, 30, 100, **EAST)
        assert (living(play(timeline, 40)).x[id] > 32) == crosses


@pytest.mark.parametrize(
    ("genes", "at", "params", "reason"),
    [
        ("fins: 90", INLAND, {}, "It was out of the water"),
        ("fins: 90", OFFSHORE, {"warmth": -20}, "The sea here is frozen"),
        ("fins: 90", OFFSHORE, {}, "It found too little food."),
        ("fins: 70", INLAND, {}, "It can get to no seaweed here"),
        ("fins: 70", BEACH, {}, "It found too little food."),
        ("neck: 90", INLAND, {}, "No trees grow here"),
        ("wings: 10", INLAND, {}, "It found too little food."),
    ],
)
def test_why_it_starved(genes, at, params, reason):
    simulation = coast(**params).simulation
    text, _ = suit(simulation, design(genes), at)
    assert WORLD.why_starved(simulation.state, simulation.params, text, at).startswith(reason)


@pytest.mark.parametrize(
    ("name", "params", "food"),
    [
        ("Swimmer", {}, "seaweed"),
        ("Swimmer", {"warmth": -20}, None),
        ("Browser", {}, "leaves"),
        ("Flier", {}, "plants"),
        ("Sea hunter", {}, "prey"),
    ],
)
def test_a_ready_made_creature_fares_in_the_world_as_it_does_in_the_pen(name, params, food):
    timeline = coast(FOREST, **params)
    if food == "prey":  # in the narrow sea of `coast` it eats every swimmer, and then starves
        timeline = world(("." * 15 + "~" * 45,) * 40)
        timeline.edit(Release(suit(timeline.simulation, ready_made("Swimmer"), INLAND)[0], 1200))
    text, at = suit(timeline.simulation, ready_made(name), INLAND)
    assert (appraise(timeline.simulation, text, at).advice == ()) == bool(food)
    pen = Pen.of(timeline, Release(text, 10, at)).begin()
    timeline.edit(Release(text, 10, at, GROUP))
    for run in (play(pen, 1000), play(timeline, 1000)):
        eaten = living(run).query(f"`{GROUP}` == 1").filter(like="ate_").sum()
        assert eaten[f"ate_{food}"] > eaten.sum() / 3 if food else not eaten.any()
        assert (run.simulation.tracks[GROUP].latest_generation >= 2) == bool(food)


@pytest.mark.parametrize("name", ["Hunter", "Scavenger"])
def test_the_ready_made_meat_eaters_breed_with_two_sexes(name):
    timeline = world(("." * 20,) * 20, genetics="two sexes")
    timeline.edit(Release("always -> rest", 100))  # these are prey, and soon starve
    play(timeline, 250).edit(Release(ready_made(name), 4, (320, 320), "design"))
    assert play(timeline, 200).simulation.values()["sexual_births"] > 0


def contest(*sides, **options):
    small = {"map": "two islands", "width": 960, "height": 640}
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        table = sandbox.arena("islands", sides, **small | options)
    return table, [str(each.message) for each in caught]


def test_two_swimmers_share_the_sea_evenly_unless_one_is_better():
    swimmer = ready_made("Swimmer")
    even, said = contest(swimmer, swimmer, seeds=8, steps=100)
    assert even["share"] == pytest.approx([0.5, 0.5], abs=0.05) and not said
    worse = swimmer.replace("fins: 95", "fins: 95\nneck: 100")
    assert contest(worse, swimmer, seeds=2, steps=500)[0]["wins"].tolist() == [0, 2]


def test_a_swimmer_and_a_walker_both_live_and_the_arena_says_that_they_live_apart():
    table, [warning] = contest(ready_made("Swimmer"), ANCESTOR, seeds=1, steps=500)
    assert np.all(table["share"] > 0) and "live apart" in warning


def test_a_map_with_no_water_names_the_swimmer_and_a_tournament_goes_on_without_it(tmp_path):
    with pytest.raises(SandboxError, match="side 2: this map has no sea"):
        contest(ANCESTOR, ready_made("Swimmer"), map="plain")
    paths = [tmp_path / f"{name}.genome" for name in ("Grazer", "Swimmer")]
    for path in paths:
        path.write_text(ready_made(path.stem), encoding="utf-8")
    tournament = read_tournament(world().simulation, paths)
    assert [each.name for each in tournament.entries] == ["Grazer"]
    assert tournament.problems == ["Swimmer.genome: this map has no sea to put swimmers in"]


def test_a_release_with_no_place_leaves_out_the_frozen_sea():
    timeline = coast()
    timeline.edit(SetMap(warmth=("-200", "200")), Release(design("fins: 90"), 50))
    assert living(timeline).y.min() >= 320 and creature(timeline, 1)["x"] >= 480 * 16
