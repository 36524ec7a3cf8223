import pytest

import sandbox
from sandbox import SandboxError
from sandbox.kit.edits import SetParams
from sandbox.lab.plan import origins_of, plan_sweep
from sandbox.storage.scenario import scenario_text
from sandbox.storage.sources import launch, open_source, origin_again, origin_of

SET = 'edit = "set"\nvalues = { "Mutation rate" = 0.2, diagonals = true }'
RESEED = 'edit = "reseed"\nseed = 99'
# There is room for them as the file opens, but not by their step.
REFUSED = """
world = "biots"
seed = 1
[params]
population_limit = 1000
[[edits]]
step = 300
edit = "release"
count = 900
genome = "always -> pass"
"""


@pytest.fixture
def scenario(tmp_path):
    def scenario(edit, step=0):
        path = tmp_path / "mine.toml"
        path.write_text(f'world = "houses"\n[[edits]]\nstep = {step}\n{edit}\n')
        return path

    return scenario


@pytest.fixture
def crowded(tmp_path):
    (path := tmp_path / "crowded.toml").write_text(REFUSED)
    return path


def test_a_parameter_that_is_asked_for_wins_over_step_0(scenario):
    assert sandbox.start(scenario(SET)).params["mutation_rate"] == 0.2
    params = sandbox.start(scenario(SET), mutation_rate=0.05).params
    assert (params["mutation_rate"], params["diagonals"]) == (0.05, True)


def test_each_row_of_a_sweep_ran_at_its_label(scenario, tmp_path):
    vary = {"mutation_rate": [0.0, 0.5]}
    digests = [
        sandbox.sweep(source, vary=vary, seeds=1, steps=5, out=tmp_path / out).runs()["digest"]
        for source, out in (
            (scenario('edit = "set"\nvalues = { mutation_rate = 0.2 }'), "edited"),
            ("houses", "plain"),
        )
    ]
    assert digests[0].tolist() == digests[1].tolist()


def test_a_seed_that_is_asked_for_wins_over_step_0(scenario):
    assert sandbox.start(scenario(RESEED)).seed == 99
    assert sandbox.start(scenario(RESEED), 4).digest == sandbox.start("houses", 4).digest


def test_a_system_that_is_asked_for_wins_over_the_bodies_placed_at_step_0(tmp_path):
    simulation = open_source("orbiters", 1).simulation
    setup = simulation.world.setup(simulation.state, simulation.params)
    (path := tmp_path / "mine.toml").write_text(scenario_text(origin_of("orbiters", setup)))
    asked, plain = (sandbox.start(each, 1, system="ring") for each in (path, "orbiters"))
    assert asked.digest == plain.digest


@pytest.mark.parametrize("name", ["islands/camouflage", "islands/barrier", "orbiters"])
def test_giving_a_scenario_its_own_map_or_system_changes_nothing(tmp_path, name):
    simulation = open_source(name, 1).simulation
    setup = simulation.world.setup(simulation.state, simulation.params)
    (path := tmp_path / "mine.toml").write_text(scenario_text(origin_of(name.split("/")[0], setup)))
    for source in (name, path):
        plain = sandbox.start(source, 2)
        own = {key: value for key, value in plain.params.items() if key in ("map", "system")}
        assert sandbox.start(source, 2, **own).digest == plain.digest


@pytest.mark.parametrize(("heights", "shades"), [("", {90}), ('height = ["50"]', {45})])
def test_another_map_keeps_a_painted_shade_and_replaces_a_whole_map(tmp_path, heights, shades):
    (path := tmp_path / "mine.toml").write_text(
        'world = "islands"\n[params]\nmap = "ring"\nwidth = 640\nheight = 640\nfounders = 0\n'
        f'[[edits]]\nedit = "set_map"\nshade = ["90"]\n{heights}'
    )
    land = open_source(path, 1, {"map": "plain"}).simulation.state.map
    assert (set(land.shade.flat), set(land.height.flat)) == (shades, {100})


def test_a_restart_keeps_what_the_user_has_set(scenario):
    timeline = open_source(scenario(SET), 1)
    timeline.edit(SetParams({"mutation_rate": 0.05}))
    assert launch(origin_again(timeline)).simulation.params.mutation_rate == 0.05


@pytest.mark.parametrize("step", [0, 2])
def test_a_restart_repeats_a_run_that_changes_its_seed(scenario, step):
    timeline = open_source(scenario(RESEED, step))
    list(timeline.play(4))
    again = launch(origin_again(timeline))
    list(again.play(4))
    assert again.simulation.digest() == timeline.simulation.digest()


def test_a_clash_with_a_later_edit_is_named_in_a_scenario_and_its_save(scenario, tmp_path):
    sandbox.start(source := scenario(SET, 3)).save(saved := tmp_path / "saved.json")
    for each in (source, saved):
        with pytest.warns(match="At step 3 a timed edit sets mutation_rate to 0.2"):
            sandbox.start(each, mutation_rate=0.05)
    with pytest.warns(match="At step 3 a timed edit changes to seed 99"):
        sandbox.start(scenario(RESEED, 3), 4)


def test_a_sweep_notes_only_the_clashes_that_it_reaches(scenario):
    origins, vary = origins_of(scenario(SET, 3)), [("mutation_rate", [0.0, 0.5])]
    assert not plan_sweep(origins, vary, {}, seeds=1, steps=2).notes
    [note] = plan_sweep(origins, vary, {}, seeds=1, steps=3).notes
    assert note.startswith("mine: At step 3 a timed edit sets mutation_rate")


def test_a_sweep_notes_the_later_edits_of_a_rewound_save(tmp_path):
    run = sandbox.start("houses", 1)
    run.advance(4)
    run.set(diagonals=True)
    run.seek(2)
    run.save(path := tmp_path / "saved.json")
    [note] = plan_sweep(origins_of(path), [], {}, seeds=1, steps=5).notes
    assert "leave out 1 later edit, starting with “Set diagonals to on” at step 4" in note


def test_a_run_stops_at_an_edit_that_the_world_refuses(crowded):
    run = sandbox.start(crowded)
    with pytest.raises(SandboxError, match=r"step 300, Release 900 copies .* population_limit"):
        run.advance(310)
    assert run.step == 300
    run.advance(10)
    assert run.step == 310


def test_a_sweep_counts_such_a_run_as_failed(crowded, tmp_path):
    with pytest.warns(match="1 of the runs failed"):
        results = sandbox.sweep(crowded, seeds=1, steps=310, out=tmp_path / "out")
    assert "Release 900 copies was left out" in results.runs()["error"][0]
