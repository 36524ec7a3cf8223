"""A group of edits announces only what is true once all of it is made."""

import pytest

from sandbox.kit.edits import Release, SetParams
from sandbox.storage.sources import open_source
from sandbox.worlds.ice.edits import Reset
from sandbox.worlds.islands.editing.edits import AddFounders, Clear
from sandbox.worlds.orbiters.edits import AddBody

ALL_DEAD = "Every creature has died"
SMALL = {"width": 640, "height": 640, "founders": 5}


def told(timeline, *edits):
    """The texts that the window is given, which must be those that the log keeps."""
    before = len(timeline.events)
    texts = [event.text for event in timeline.edit(*edits).events]
    assert texts == [event.text for event in timeline.events[before:]]
    return texts


def scenario(tmp_path, text):
    (tmp_path / "a.toml").write_text(text)
    return open_source(tmp_path / "a.toml", 1)


def test_islands_is_not_said_to_be_dead_if_founders_land_in_the_same_group():
    timeline = open_source("islands", 1, SMALL)
    assert ALL_DEAD not in told(timeline, Clear(), AddFounders(5))
    assert ALL_DEAD in told(timeline, AddFounders(5), Clear())


@pytest.mark.parametrize("step", [0, 2])
def test_a_scenario_that_clears_and_lands_founders_at_one_step_does_not_pause(tmp_path, step):
    edits = f'[{{step = {step}, edit = "clear"}}, {{step = {step}, edit = "founders", count = 5}}]'
    timeline = scenario(tmp_path, f'world = "islands"\nparams = {{width = 640}}\nedits = {edits}')
    list(timeline.play(3))
    assert not [event for event in timeline.events if event.pause]
    assert any("has died out" in event.text for event in timeline.events)


@pytest.mark.parametrize(("cell", "warnings"), [([1, 0], 0), ([0, 0], 1)])
def test_a_maze_has_no_route_only_if_its_first_edits_open_none(tmp_path, cell, warnings):
    text = 'world = "maze"\nlayout = "S#T"\nparams = {columns = 3, rows = 1}\n'
    edit = f'edits = [{{step = 0, edit = "paint", tile = "free", cells = [{cell}]}}]'
    events = scenario(tmp_path, text + edit).events
    assert sum("no route" in event.text for event in events) == warnings


def test_a_record_in_houses_is_not_announced_if_the_group_changes_the_rules():
    town = Release("\n".join((["RHHHHHHH", "RRRRRRRR", "RHHHHHHH"] * 3)[:8]))
    assert "A new record" in told(open_source("houses", 1), town)[1]
    timeline = open_source("houses", 1)
    texts = told(timeline, town, SetParams({"entry_x": 7, "entry_y": 3, "diagonals": True}))
    assert "record" not in " ".join(texts)


def test_an_irreducible_board_is_not_announced_if_the_group_starts_again():
    board = Release("353444\n463364\nSLLSLL")
    assert "irreducibly" in told(open_source("ice", 1, {"ball": 15}), board)[1]
    assert "irreducibly" not in " ".join(told(open_source("ice", 1, {"ball": 15}), board, Reset()))


def test_a_flight_is_not_announced_if_the_group_puts_a_body_in_its_way():
    evolved = open_source("orbiters", 1)
    list(evolved.play(5))
    simulation = evolved.simulation
    genome = simulation.world.champion(simulation.state, simulation.params).genome
    assert "An Orbiter" in told(open_source("orbiters", 1), Release(genome))[1]
    x, y = map(float, genome.split()[:2])
    texts = told(open_source("orbiters", 1), Release(genome), AddBody((x, y), 20))
    assert "An Orbiter" not in " ".join(texts)
