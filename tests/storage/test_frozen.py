"""Files as format 1 first wrote them. They must open for ever, so never write them again."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import sandbox
from sandbox.catalog import LISTINGS, load_world
from sandbox.storage import savefile
from sandbox.storage.genomefile import read_genome_file
from sandbox.storage.sources import open_source
from tests.support.runs import digest, play, reopened

FROZEN = Path(__file__).parents[1] / "frozen"


def holds(new, old):
    """Whether `new` has all that `old` has. Later versions may add fields."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], old[key]) for key in old)
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize("world", LISTINGS)
def test_a_frozen_save_opens_whole_and_goes_on(world):
    file = json.loads((FROZEN / f"{world}.json").read_bytes())
    document = savefile.load(FROZEN / f"{world}.json")
    timeline = document.timeline
    assert (digest(timeline), document.notice) == (file["digest"], "")
    again = json.loads(savefile.encode(document))
    for part in ("seed", "step", "params", "generator", "state", "tracks", "origin", "journal"):
        assert holds(again[part], file[part]), part
    for part in ("history", "events", "lineage"):
        assert holds(again["past"][part], file["past"][part]), part
    assert digest(play(reopened(timeline), 5)) == digest(play(timeline, 5))
    assert timeline.step == file["step"] + 5


# Orbiters rests on sines and cosines, whose last digits differ between processors.
@pytest.mark.parametrize("world", [world for world in LISTINGS if world != "orbiters"])
def test_a_frozen_save_still_replays_from_its_origin(world):
    timeline = savefile.load(FROZEN / f"{world}.json").timeline
    step, saved = timeline.step, digest(timeline)
    timeline.seek(0)
    timeline.seek(step)
    assert digest(timeline) == saved


def test_a_frozen_genome_opens_and_lives():
    genome_file = read_genome_file(FROZEN / "emu.genome")
    assert (genome_file.world, genome_file.name, genome_file.note) == (
        "biots",
        "Émeu",
        "Eats, lays and wanders.",
    )
    assert "feel fruit -> eat fruit" in genome_file.genome_for(load_world("biots"))
    run = sandbox.start("biots", seed=1)
    run.release(genome_file.text, 3, track="guests")
    run.advance(1)
    assert run.metrics["guests"] >= 3


def test_a_frozen_scenario_does_all_that_it_says():
    timeline = open_source(FROZEN / "lesson.toml")
    briefing, simulation = timeline.origin.briefing, timeline.simulation
    assert (briefing.title, briefing.stop_at, briefing.paused) == ("A frozen lesson", 10, True)
    assert briefing.plots[0].curves[0].metric == "guests"
    assert (simulation.seed, simulation.params.population, simulation.values()["guests"]) == (
        7,
        12,
        2,
    )
    assert play(timeline, 5).simulation.params.ball == 9


def test_a_frozen_sweep_is_read_and_can_be_extended(tmp_path):
    folder = shutil.copytree(FROZEN / "sweep", tmp_path / "sweep")
    results = sandbox.read_results(folder)
    before = results.runs()
    assert (before["ball"].tolist(), before["seed"].tolist()) == ([3, 3, 9, 9], [1, 2, 1, 2])
    np.testing.assert_array_equal(results.series("best")["best"][5::6], before["best"])
    source = folder / "sources" / "1.toml"
    assert sandbox.start(source, seed=1).world == "ice"
    longer = sandbox.sweep(
        "ice", vary={"ball": [3, 9]}, seeds=3, steps=5, out=folder, population=12
    )
    after = longer.runs()
    assert after["seed"].tolist() == [1, 2, 3, 1, 2, 3]
    assert after["digest"][after["seed"] < 3].tolist() == before["digest"].tolist()


def test_a_frozen_sweep_keeps_its_columns_though_the_world_has_gained_a_metric(tmp_path):
    folder = shutil.copytree(FROZEN / "biots-sweep", tmp_path / "sweep")
    before = sandbox.read_results(folder).runs()
    assert sandbox.start("biots", founders=0).metrics.keys() - before.keys()
    size = {"width": 400, "height": 320}
    longer = sandbox.sweep(
        "biots", vary={"founders": [2, 3]}, seeds=2, steps=6, jobs=1, out=folder, **size
    )
    after = longer.runs()
    assert (list(after), after["seed"].tolist()) == (list(before), [1, 2, 1, 2])
    assert after["digest"][after["seed"] == 1].tolist() == before["digest"].tolist()
    np.testing.assert_array_equal(longer.series("biots")["biots"][6::7], after["biots"])


EDITED = FROZEN / "edited"
DIGESTS = json.loads((EDITED / "digests.json").read_bytes())


@pytest.mark.parametrize("name", DIGESTS)
def test_a_frozen_save_with_edits_rewinds_and_goes_on_exactly(name):
    check_digests(EDITED / f"{name}.json", DIGESTS[name])


def check_digests(path, digests):
    """`digests` holds the release's digests at some past steps, and at one later step."""
    *past, (later, later_digest) = ((int(step), each) for step, each in digests.items())
    saved = savefile.load(path).timeline
    for timeline in (reopened(saved), saved):
        for step, expected in past:
            timeline.seek(step)
            assert digest(timeline) == expected, step
        assert digest(play(timeline, later - timeline.step)) == later_digest
