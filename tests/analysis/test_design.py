from pathlib import Path

import pytest

from sandbox.analysis.genomes import appraising
from sandbox.analysis.genomes.draft import Draft
from sandbox.catalog import load_world
from sandbox.kit.edits import Release
from sandbox.storage.library import Library
from sandbox.storage.sources import open_source
from tests.worlds.islands.support import world as islands_world

TEXT = """# A test
speed: 120  # quick

# Food first
feel food -> eat food  # any
always -> split
always -> move"""
SOUND = "always -> split\nfeel food -> eat food\nalways -> move"


@pytest.fixture(scope="module")
def worlds():
    """A plain with a herd in its middle, and a field where guts and bodies matter."""
    islands = open_source(
        "islands", 1, {"map": "plain", "width": 640, "height": 640, "founders": 250}
    )
    biots = open_source("biots", 1, {"digestion": 2, "upkeep": 1})
    return {"islands": islands.simulation, "biots": biots.simulation}


def appraised(simulation, text, at=None):
    return appraising.appraise(simulation, text, at)


def ready_made(world, name):
    return next(each.genome for each in Library(world).ready_made() if each.name == name)


def test_changes_keep_the_comments():
    draft = Draft(load_world("islands").genome, TEXT)
    changed = draft.with_setting("speed", 90).with_setting("fur", 5).with_rule_moved(0, 1)
    changed = changed.with_rule(1, "see food -> chase food").without_rule(2)
    assert changed.with_new_rule(1, "pain -> run").text.splitlines() == [
        "# A test",
        "speed: 90  # quick",
        "fur: 5",
        "",
        "always -> split",
        "pain -> run",
        "# Food first",
        "see food -> chase food  # any",
    ]


def test_a_rule_that_moves_into_a_block_is_indented():
    draft = Draft(load_world("biots").genome, "pain -> run\nhot -> if\nalways -> end")
    assert draft.with_rule_moved(0, 1).text == "hot -> if\n  pain -> run\nalways -> end"


@pytest.mark.parametrize(
    ("world", "text", "advice"),
    [
        ("islands", "always -> split\nalways -> move", "It never eats"),
        ("islands", "feel food -> eat food\nalways -> move", "It cannot breed"),
        (
            "islands",
            f"carnivory: 90\n{SOUND}".replace("food", "plants"),
            "plants poorly, and gets only 8%",
        ),
        ("islands", SOUND.replace("food", "meat"), "digests meat poorly"),
        ("islands", f"always -> turn left\n{SOUND}", "Rules 2 to 4 are never reached"),
        ("islands", "always -> split\nalways -> move\nalways -> eat food", "Rule 3 is hardly ever"),
        ("islands", f"fur: 90\n{SOUND}", "too much fur for 16 °C"),
        ("islands", f"jaw: 10\n{SOUND}", "jaw is too shallow"),
        ("islands", f"carnivory: 45\nalways -> bite stranger\n{SOUND}", "as friends"),
        ("biots", "always -> split\nalways -> move", "It never eats"),
        ("biots", "feel fruit -> eat fruit\nalways -> move", "It cannot breed"),
        (
            "biots",
            f"carnivory: 0\n{SOUND}".replace("food", "meat"),
            "meat poorly, and gets only 0%",
        ),
        ("biots", f"always -> relax\n{SOUND}", "Rules 2 to 4 are never reached"),
    ],
)
def test_a_fault_is_named_and_its_remedy_ends_it(worlds, world, text, advice):
    simulation = worlds[world]
    (found,) = (each for each in appraised(simulation, text).advice if advice in each.text)
    mended = Draft(simulation.world.genome, text).with_remedy(found.remedy).text
    assert not [each for each in appraised(simulation, mended).advice if advice in each.text]


@pytest.mark.parametrize(
    ("world", "text"),
    [
        ("islands", f"sometimes -> rest\nsometimes -> turn left\n{SOUND}"),
        ("biots", f"hot -> if\nalways -> relax\nalways -> end\n{SOUND}"),
        ("biots", f"hot -> and\nalways -> relax\n{SOUND}"),
        ("biots", f"hot -> relax\npain -> or\nhot -> run\n{SOUND}"),
    ],
)
def test_a_rule_that_can_be_reached_gets_no_advice(worlds, world, text):
    assert appraised(worlds[world], text).advice == ()


def test_a_second_rule_for_one_condition_is_never_reached(worlds):
    (advice,) = appraised(worlds["islands"], f"hot -> rest\n{SOUND}\nhot -> run").advice
    assert (advice.rules, advice.remedy) == ((4,), None)


@pytest.mark.parametrize("world", ["islands", "biots"])
def test_the_starting_points_get_no_advice(worlds, world):
    simulation = worlds[world]
    assert simulation.world.starting_points
    for name in simulation.world.starting_points[:3]:  # the others need a sea or a forest
        assert appraised(simulation, ready_made(simulation.world, name)).advice == ()


def test_a_hunter_is_warned_of_an_island_with_few_grazers():
    simulation = open_source("islands", 1, {"map": "plain", "width": 640, "height": 640}).simulation
    (advice,) = appraised(simulation, ready_made(simulation.world, "Hunter")).advice
    assert "only 60 grazers" in advice.text


def test_the_cost_is_what_a_resting_creature_pays():
    params = {"map": "plain", "width": 640, "height": 640, "founders": 0, "seasons": False}
    simulation = open_source("islands", 1, params).simulation
    text = "size: 150\nfur: 70\narmour: 40\nalways -> rest"
    appraisal = appraised(simulation, text)
    simulation.apply(Release(text, 1, appraisal.at))
    before = simulation.population().columns["energy"][0]
    simulation.advance(1)
    paid = before - simulation.population().columns["energy"][0]
    assert paid == pytest.approx(appraisal.cost, rel=1e-3)


@pytest.mark.parametrize(
    ("asked", "nearest"),
    [((100, 110), (48, 112)), ((190, 210), (272, 208)), ((-50, -50), (16, 16))],
)
def test_a_place_at_sea_becomes_the_nearest_land(asked, nearest):
    """The sea lies from x = 64 to 256, and a place is the middle of a cell of 32 px."""
    simulation = islands_world(("..~~~~~~..",) * 10).simulation
    assert appraised(simulation, SOUND, asked).at == nearest


def test_the_manual_shows_the_ready_made_hunter():
    manual = (Path(__file__).parents[2] / "docs" / "using" / "islands.md").read_text(
        encoding="utf-8"
    )
    assert ready_made(load_world("islands"), "Hunter") in manual
