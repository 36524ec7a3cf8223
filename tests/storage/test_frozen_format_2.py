"""Files as version 0.2 wrote them. They must open for ever, so never write them again."""

import json
import shutil
from collections import Counter
from importlib.resources import files

import pytest
from msgspec.structs import replace

import sandbox
from sandbox.catalog import load_world
from sandbox.engine.timeline import Timeline
from sandbox.kit.edits import SHARED_EDITS
from sandbox.storage import savefile
from tests.storage.test_frozen import FROZEN, check_digests, holds
from tests.support.runs import digest

FOLDER = FROZEN / "format-2"
DIGESTS = json.loads((FOLDER / "digests.json").read_bytes())
SCENARIOS = json.loads((FOLDER / "scenario-digests.json").read_bytes())
# Built-in scenarios that have changed since, and their released files.
REWRITTEN = {"islands/planet": "planet.toml"} | {
    f"islands/{name}": f"lessons/{name}.toml"
    for name in ("barrier", "bottleneck", "camouflage", "drift", "predator-prey", "selection")
}
DEFAULTS = json.loads((FOLDER / "defaults.json").read_bytes())
SAVES = [*DIGESTS, "islands-what-if", "hand-ins/bottleneck"]


@pytest.mark.parametrize("name", SAVES)
def test_a_save_opens_whole(name):
    file = json.loads((FOLDER / f"{name}.json").read_bytes())
    document = savefile.load(FOLDER / f"{name}.json")
    timeline = document.timeline
    assert (digest(timeline), document.notice) == (file["digest"], "")
    again = json.loads(savefile.encode(document))
    file["lesson_work"] = file.get("window", {}).pop("lesson_work", None)
    assert holds(again.get("lesson_work"), file["lesson_work"])
    if file.get("undone"):  # its journal went on with the undone edits, which Redo now holds
        for _ in file["undone"]:
            timeline.redo()
        again["journal"] = json.loads(savefile.encode(document))["journal"]
    for part in ("seed", "step", "params", "state", "tracks", "origin", "journal", "window"):
        assert holds(again.get(part), file.get(part)), part
    for part in ("history", "events", "lineage", "traits", "deaths"):
        assert holds(again["past"].get(part), file["past"].get(part)), part


@pytest.mark.parametrize("name", DIGESTS)
def test_a_save_rewinds_and_goes_on_exactly(name):
    check_digests(FOLDER / f"{name}.json", DIGESTS[name])


def test_the_islands_saves_hold_every_kind_of_edit_and_of_event_among_species():
    saves = [
        savefile.load(FOLDER / f"islands-{name}.json").timeline for name in ("species", "rewound")
    ]
    edits = {type(edit) for each in saves for group in each.journal for edit in group.edits}
    assert {each.__struct_config__.tag for each in edits} == {
        *("set", "reseed", "track", "untrack", "release", "rewrite", "remove"),
        *("brush", "set_map", "founders", "put", "move", "clear", "rename"),
    }
    assert edits <= {*SHARED_EDITS, *load_world("islands").edits}
    events = Counter(event.kind for event in saves[0].events)
    assert (events["new species"], events["species merged"], events["extinction"]) == (4, 2, 1)
    now = saves[0].simulation.values()
    assert (now["kills"], now["rafts"]) == (296, 32)


@pytest.mark.parametrize("rule", ["dodging", "rafting", "rival_upkeep", "frailty", "rule_mutation"])
def test_the_islands_save_depends_on_each_of_these_rules(rule):
    saved = savefile.load(FOLDER / "islands-species.json").timeline
    origin = replace(saved.origin, params=saved.origin.params | {rule: 0.0})
    changed = Timeline.begin(origin)
    changed = Timeline(origin, changed.simulation, journal=saved.journal)
    changed.seek(2300)
    saved.seek(2300)
    places = (each.simulation.population().columns["x"].tolist() for each in (changed, saved))
    assert next(places) != next(places)


@pytest.mark.parametrize("folder", [FOLDER, files("sandbox.saves")], ids=["released", "today's"])
def test_the_evolved_islands_rewind(folder):
    timeline = savefile.load(folder / "islands-evolved.json").timeline
    step, saved = timeline.step, digest(timeline)
    timeline.seek(step - 100)
    timeline.seek(step)
    assert (digest(timeline), timeline.first.step, timeline.cut) == (saved, 0, None)


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_scenario_gives_the_run_that_it_gave(name):
    source = REWRITTEN.get(name, name)
    run = sandbox.start(FOLDER / source if source.endswith(".toml") else source, seed=1)
    run.advance(SCENARIOS[name]["step"])
    assert run.digest == SCENARIOS[name]["digest"]


@pytest.mark.parametrize("world", DEFAULTS)
def test_a_scenario_that_names_no_defaults_has_those_of_that_version(tmp_path, world):
    (path := tmp_path / "bare.toml").write_text(f'world = "{world}"', encoding="utf-8")
    assert sandbox.start(path, seed=1).params.items() >= DEFAULTS[world].items()


def test_a_hand_in_is_read_with_its_answers_and_both_its_runs():
    results = sandbox.read_results(FOLDER / "hand-ins")
    pupil = {name: column[0] for name, column in results.pupils().items()}
    assert (pupil["pupil"], pupil["status"]) == ("Pupil A", "finished")
    assert {"less varied", "The south has fewer shades."} <= set(pupil.values())
    assert results.runs()["treatment"].tolist() == ["Cut off", "With rafts"]


def test_a_sweep_is_read_with_its_populations_and_can_be_extended(tmp_path):
    folder = shutil.copytree(FOLDER / "islands-sweep", tmp_path / "sweep")
    results = sandbox.read_results(folder)
    before = results.runs()
    assert before["seasons"].tolist() == [True, True, False, False]
    assert len(results.population()["id"]) == before["creatures"].sum()
    world = {"width": 640, "height": 480, "map": "plain", "founders": 15}
    longer = sandbox.sweep(
        "islands",
        vary={"seasons": [True, False]},
        seeds=3,
        steps=120,
        every=40,
        out=folder,
        **world,
    )
    after = longer.runs()
    assert after["digest"][after["seed"] < 3].tolist() == before["digest"].tolist()
    assert len(longer.population()["id"]) == after["creatures"].sum()
