import json

import numpy as np
import pytest

import sandbox
from sandbox import SandboxError
from sandbox.catalog import load_world
from sandbox.engine.lesson import Lesson, LessonStep
from sandbox.engine.ramps import MOST_STAGES, Ramping
from sandbox.kit.edits import Ramp, SetParams
from sandbox.lessons.locks import check_unlocked
from sandbox.storage.drafts.from_run import as_it_stands
from sandbox.storage.drafts.saving import write_scenario
from sandbox.storage.scenario import read_scenario
from sandbox.storage.sources import launch, open_document, open_source
from tests.support.runs import digest, play, reopened
from tests.worlds.islands.samples import PARAMS

SMALL = PARAMS | {"map": "two islands", "width": 960, "height": 640, "founders": 60}
RAMPS = {
    "islands": (SMALL, Ramp({"sea_level": 700, "rain": 0.7}, 130)),
    "maze": ({"population": 30, "stop_at_target": False}, Ramp({"population": 12}, 7)),
    "houses": ({}, Ramp({"mutation_rate": 0.3}, 7)),
    "orbiters": ({"waves": 10, "max_steps": 100}, Ramp({"waves": 17}, 4)),
}
SCENARIO = """
world = "houses"
seed = 1
[[edits]]
step = {step}
name = "more mistakes"
edit = "ramp"
values = {{ mutation_rate = 0.5 }}
over = 10
"""


def houses(**params):
    return sandbox.start("houses", seed=1, mutation_rate=0.1, **params)


@pytest.fixture
def scenario(tmp_path):
    def scenario(step):
        (path := tmp_path / "mine.toml").write_text(SCENARIO.format(step=step))
        return path

    return scenario


def test_a_parameter_moves_evenly_and_then_stays():
    run, seen = houses(), []
    run.advance(3)
    run.edit("ramp", values={"Mutation rate": 0.5}, over=4)
    for _ in range(6):
        seen.append(run.params["mutation_rate"])
        run.advance(1)
    assert seen == [0.1, 0.2, 0.3, 0.4, 0.5, 0.5]


@pytest.mark.parametrize("over", [1, 7, 100, 101, 250, 4001])
def test_a_long_ramp_has_few_stages_and_keeps_near_the_line(over):
    ramp, stages = Ramping(3.0, -7.0, 5, over), [5]
    while stages[-1] < ramp.end:
        stages.append(ramp.next_stage(stages[-1]))
    values = np.array([ramp.value_at(step) for step in range(5, ramp.end + 1)])
    assert (np.flatnonzero(np.diff(values)) + 6).tolist() == stages[1:]
    assert len(stages) - 1 == min(over, MOST_STAGES)
    assert np.abs(values - np.linspace(3, -7, over + 1)).max() <= 0.1


@pytest.mark.parametrize("world", RAMPS)
def test_a_ramp_is_exact_however_the_run_is_divided_rewound_or_reopened(world):
    params, ramp = RAMPS[world]
    whole, cut = (play(open_source(world, 1, params), 2) for _ in range(2))
    whole.edit(ramp)
    cut.edit(ramp)
    play(whole, ramp.over + 2)
    while cut.step < whole.step:
        cut.stride(min(1 + cut.step % 3, whole.step - cut.step))
    end = digest(whole)
    assert digest(cut) == end
    assert cut.events == whole.events
    np.testing.assert_array_equal(cut.history.values, whole.history.values)
    assert all(getattr(whole.simulation.params, key) == it for key, it in ramp.values.items())

    lineage, living = whole.run_log.lineage, whole.simulation.living()
    assert len(lineage) - len(lineage.deaths(range(1, 10**5), 2**60)) == len(living)

    half_way = play(open_source(world, 1, params), 2)
    half_way.edit(ramp)
    middle = digest(play(half_way, ramp.over // 2))
    opened = reopened(half_way)
    assert digest(play(opened, whole.step - opened.step)) == end
    for run in (whole, opened):
        run.seek(half_way.step)
        assert digest(run) == middle
    whole.undo()
    assert digest(play(whole, 5)) == digest(play(open_source(world, 1, params), 7))


def test_those_whom_a_rising_sea_drowns_are_counted_at_their_step():
    timeline = open_source("islands", 1, SMALL | {"innovations": False})
    timeline.edit(Ramp({"sea_level": 4000}, 5))
    reports = [report for result in timeline.play(5) for report in result.reports]
    drowned = timeline.world.causes.index("drowned")
    assert sum((each.deaths["cause"] == drowned).sum() for each in reports) >= 50
    for each in reports:
        assert sorted(each.dead.get("id", ())) == sorted(each.deaths["id"])
    last = max(step for each in reports for step in each.deaths["step"])
    rows = timeline.history
    assert rows.under(["creatures"]).values[rows.steps == last] == 0


def test_a_later_change_takes_over_that_parameter_alone():
    run = sandbox.start("islands", seed=1, **PARAMS)
    run.edit("ramp", values={"warmth": 10, "rain": 2, "growth": 17.5}, over=10)
    run.advance(5)
    run.set(warmth=1)
    run.edit("ramp", values={"rain": 0.5}, over=10)
    run.advance(5)
    assert [run.params[name] for name in ("warmth", "rain", "growth")] == [1, 1, 17.5]


@pytest.mark.parametrize(
    ("values", "over", "message"),
    [
        ({}, 5, "at least one parameter"),
        ({"mutation_rat": 0.2}, 5, "mutation_rate"),
        ({"mutation_rate": 7}, 5, "mutation_rate must be"),
        ({"mutation_rate": 0.2}, 0, "over"),
        ({"mutation_rate": 0.2}, 1.5, "over"),
        ({"diagonals": True}, 5, "not a number"),
        ({"entry_y": 0}, 5, "no value to start from"),
        ({"entry_y": "auto"}, 5, "gradually to auto"),
        ({"entry_x": 2}, 5, "not on the border"),
        ({"width": 9}, 5, "shapes a new run"),
    ],
)
def test_a_bad_ramp_is_refused_and_changes_nothing(values, over, message):
    run = houses()
    before = run.digest
    with pytest.raises(SandboxError, match=message):
        run.edit("ramp", values=values, over=over)
    assert run.digest == before


def test_a_ramp_stops_where_the_world_refuses_it():
    run = houses(width=8, entry_x=0)
    run.edit("ramp", values={"entry_x": 7}, over=7)
    with pytest.raises(SandboxError, match="at step 1, The ramp of entry_x has stopped"):
        run.advance(7)
    run.advance(6)
    plain = houses(width=8, entry_x=0)
    plain.advance(7)
    assert run.digest == plain.digest


@pytest.mark.parametrize("change", [{"began": 9}, {"target": 50}, {"over": 0}])
def test_a_save_with_an_impossible_ramp_is_refused(tmp_path, change):
    run, path = houses(), tmp_path / "run.json"
    run.edit("ramp", values={"mutation_rate": 0.5}, over=4)
    run.save(path)
    saved = json.loads(path.read_text())
    saved["ramps"]["mutation_rate"] |= change
    path.write_text(json.dumps(saved))
    with pytest.raises(SandboxError, match="ramps"):
        sandbox.start(path)


def test_a_future_is_named_after_its_ramp():
    run = sandbox.start("islands", seed=1, **PARAMS)
    names = []
    for name in ("ice age", ""):
        run.advance(4)
        run.seek(2)
        run.edit("ramp", values={"warmth": -15}, over=10, name=name)
        names.append(run.future)
    assert names == ["Ice age from year 1", "Warmth towards \N{MINUS SIGN}15 from year 1"]
    with pytest.raises(SandboxError, match="an edit's name"):
        run.edit("reseed", seed=1, name="a\nb")


def test_a_scenario_keeps_an_edit_s_name_and_tells_it(scenario, tmp_path):
    origin = read_scenario(scenario(3))
    write_scenario(origin, tmp_path / "again.toml")
    assert read_scenario(tmp_path / "again.toml").schedule == origin.schedule
    told = [event.text for event in reopened(play(launch(origin), 4)).events]
    assert "More mistakes: take Mutation rate to 0.5 over 10 generations" in told


def test_a_ramp_at_step_0_starts_from_the_value_that_is_asked_for(scenario):
    document = open_document(scenario(0), overrides={"mutation_rate": 0.3})
    assert "begins to take mutation_rate to 0.5" in document.notice
    assert play(document.timeline, 5).simulation.params.mutation_rate == 0.4


def test_a_sweep_and_a_scenario_go_on_with_a_ramp_that_is_under_way(scenario, tmp_path):
    run = sandbox.start(scenario(0))
    run.advance(4)
    run.save(path := tmp_path / "run.json")
    results = sandbox.sweep(path, seeds=1, steps=6, saves=True, out=tmp_path / "out")
    [saved] = (tmp_path / "out" / "saves").glob("*.json")
    assert results.runs()["step"].tolist() == [10]
    assert sandbox.start(saved).params["mutation_rate"] == 0.5

    timeline = open_source(path)
    again = launch(as_it_stands(timeline).start, 1)
    assert play(again, 5).simulation.params.mutation_rate < 0.5
    assert play(again, 1).simulation.params.mutation_rate == 0.5


def test_a_ramp_needs_a_lesson_to_allow_both_its_parameter_and_changes_by_hand():
    steps, ramp = (LessonStep("Look", controls=("rain",)),), Ramp({"rain": 0.5}, 9)
    islands = load_world("islands")
    check_unlocked(islands, Lesson(steps=steps, locked=True), [SetParams(ramp.values)])
    check_unlocked(islands, Lesson(steps=steps, locked=True, tools=True), [ramp])
    with pytest.raises(SandboxError, match="cannot be changed by hand"):
        check_unlocked(islands, Lesson(steps=steps, locked=True), [ramp])
    with pytest.raises(SandboxError, match="has locked “Warmth”"):
        check_unlocked(islands, Lesson(steps=steps, locked=("warmth",)), [Ramp({"Warmth": 3}, 9)])
