import pytest

import sandbox
from sandbox.kit.edits import Release, Track
from sandbox.kit.params import as_dict
from sandbox.storage.drafts.from_run import as_it_stands
from sandbox.storage.drafts.saving import write_scenario
from sandbox.storage.sources import open_source
from tests.support.panels import WORLDS
from tests.support.window import digest, until


@pytest.mark.parametrize("world", WORLDS)
def test_any_world_as_it_stands_opens_with_another_seed(tmp_path, world):
    timeline = open_source(world, 1)
    list(timeline.play(3))
    write_scenario(as_it_stands(timeline).start, path := tmp_path / "made.toml")
    run, params = sandbox.start(path, 9), as_dict(timeline.simulation.params)
    assert (run.world, run.seed, run.step) == (world, 9, 0)
    assert run.params == params | dict(as_it_stands(timeline).start.params)


@pytest.mark.parametrize("world", ["biots", "ice"])
def test_tracked_lines_keep_their_members(tmp_path, world):
    def members(timeline, name):
        population, line = (
            timeline.simulation.population(),
            timeline.simulation.tracks[name].members,
        )
        places = population.columns.get("x", 0 * population.ids)
        rows = zip(population.ids, population.genomes, places, strict=True)
        return sorted((genome, x) for id, genome, x in rows if id in line)

    timeline = open_source(world, 1)
    list(timeline.play(3))
    genome = timeline.world.genome.text(next(iter(timeline.simulation.population().genomes)))
    timeline.edit(Release(genome, 3, track="mine"))
    timeline.edit(Track("one", individual=int(timeline.simulation.living()[-1])))
    write_scenario(as_it_stands(timeline).start, path := tmp_path / "made.toml")
    opened = open_source(path, 9)
    for name in ("mine", "one"):
        assert members(opened, name) == members(timeline, name) != []


def test_a_scenario_with_a_mistake_is_named_and_the_world_stays(window, show, tmp_path):
    before = digest(session := show("ice"))
    path = tmp_path / "mine.toml"
    path.write_text('world = "ice"\n[params]\nbal = 3\n')
    window.documents.open(path)
    until(lambda: window.errors)
    assert window.errors == [
        f"{path}: params: unknown parameter 'bal'; did you mean 'ball'? (line 3)"
    ]
    assert digest(session) == before
