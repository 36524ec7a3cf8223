import pickle

import numpy as np
import pytest

import sandbox
from sandbox import SandboxError
from sandbox.analysis.contests.arena import Arena, Bout, interval, leader, seed_range, shares
from sandbox.catalog import LISTINGS, load_world
from sandbox.kit.capabilities import HasArena
from sandbox.storage.genomefile import GenomeFile, read_genome_file
from sandbox.storage.sources import resolve
from sandbox.util.files import resource

GRAZER = read_genome_file(resource("genomes", "biots", "herbivore.genome"))
SLEEPER = GenomeFile("always -> relax", name="Sleeper")
JUMPER = GenomeFile("always -> jump", name="Jumper")


def test_a_grazer_beats_a_sleeper_from_either_side():
    for sides, winner in (((GRAZER, SLEEPER), 0), ((SLEEPER, GRAZER), 1)):
        arena = Arena.at(resolve("biots"), sides, steps=600)
        results = shares([arena.bout(seed) for seed in seed_range()])
        assert leader(results) == winner
        assert results[winner].wins == 10
        assert sum(share.mean for share in results) == pytest.approx(1)


def test_in_the_trap_a_cat_that_jumps_beats_one_that_does_not():
    cat = "species: cat\nfeel food -> eat food\nalways -> split\nalways -> move\nalways -> "
    arena = Arena.at(resolve("biots/trap"), [GenomeFile(cat + "jump"), GenomeFile(cat + "pass")])
    assert shares([arena.bout(seed) for seed in seed_range()])[0].wins == 10


def test_a_saved_world_keeps_all_but_its_creatures(tmp_path):
    run = sandbox.start("biots/trap", 1)
    run.advance(50)
    run.save(path := tmp_path / "trap.json")
    arena = Arena.at(resolve(path), [GRAZER, SLEEPER], steps=20)
    simulation = arena.begin(1).simulation
    assert (simulation.params.width, simulation.params.mutation) == (1200, False)
    assert (simulation.values()["biots"], simulation.values()["fruit"]) == (
        60,
        run.metrics["fruit"],
    )
    assert arena.bout(1).step == 20


def test_timed_edits_change_the_field_and_bring_no_newcomers(tmp_path):
    (path := tmp_path / "late.toml").write_text("""
        world = "biots"
        edits = [
            { step = 2, edit = "scatter", kind = "Fox", count = 5 },
            { step = 2, edit = "release", genome = "always -> pass", track = "late" },
            { step = 3, edit = "untrack", name = "late" },
            { step = 3, edit = "set", values = { drift = true, manna = true } },
        ]""")
    run = Arena.at(resolve(path), [SLEEPER], overrides={"mutation": "on"}).begin(1)
    list(run.play(4))
    params = run.simulation.params
    assert (params.drift, params.manna, params.mutation) == (False, True, True)
    assert run.simulation.values()["biots"] == run.simulation.values()["side_1"] == 30


def test_a_bout_that_fills_the_world_says_so():
    bout = Arena.at(resolve("biots"), [GRAZER] * 4, overrides={"population_limit": 120}).bout(1)
    assert (bout.cut_short, bout.step) == (True, 0)


def test_a_genome_does_not_beat_itself():
    arena = Arena.at(resolve("biots"), [GRAZER, GRAZER], steps=400)
    bouts = [arena.bout(seed) for seed in seed_range(8)]
    assert leader(shares(bouts)) is None
    assert len({bout.counts for bout in bouts}) > 1


def test_a_bout_depends_on_its_seed_alone(monkeypatch):
    arena = Arena.at(resolve("biots"), [GRAZER, JUMPER], steps=200)
    expected = arena.bout(3)
    monkeypatch.setattr("sandbox.engine.pacing.MAX_STRIDE_GROWTH", 1)
    assert pickle.loads(pickle.dumps(arena)).bout(3) == expected


def test_when_all_die_the_last_to_live_takes_the_bout():
    bout = Arena.at(resolve("biots"), [JUMPER, SLEEPER], steps=1_000_000).bout(1)
    assert bout.died_out
    assert bout.counts[0] == 0 < bout.counts[1]
    assert 0 < bout.step < 10_000


def test_progress_can_give_a_bout_up():
    def give_up(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Arena.at(resolve("biots"), [GRAZER, GRAZER], steps=1_000_000).bout(1, give_up)


def test_each_seed_weighs_the_same_and_a_tie_is_no_win():
    counts = [(900, 100), (0, 10), (5, 5)]
    first, second = shares([Bout(1, 1, each, each, False) for each in counts])
    assert (first.mean, first.wins, second.wins) == (pytest.approx(1.4 / 3), 1, 1)
    assert (first.ties, second.ties) == (1, 1)


def test_the_interval_is_students():
    # Twelve values with mean 11/12 and standard error 1/12; t is 2.201 for 11 degrees of freedom.
    assert interval([1.0] * 10) == pytest.approx(((11 - 2.201) / 12, 1), abs=1e-4)


def test_students_t_is_right_for_the_fewest_seeds(monkeypatch):
    # One seed gives 2 degrees of freedom. A small spread keeps the interval clear of 0 and 1.
    monkeypatch.setattr("sandbox.analysis.contests.arena.stdev", lambda _: 0.1 * 3**0.5)
    assert interval([0.5])[1] == pytest.approx(0.5 + 0.4303, abs=1e-4)


@pytest.mark.parametrize("seeds", [3, 10, 30])
@pytest.mark.parametrize("truth", [0.1, 0.5, 0.8])
@pytest.mark.parametrize("evenness", [0.01, 5])
def test_the_interval_covers_the_truth(seeds, truth, evenness):
    samples = np.random.default_rng(1).beta(truth * evenness, (1 - truth) * evenness, (400, seeds))
    covered = [low <= truth <= high for low, high in map(interval, samples.tolist())]
    assert np.mean(covered) >= 0.92


@pytest.mark.parametrize(
    ("source", "sides", "steps", "message"),
    [
        ("ice", [GenomeFile("4\n0\nL")] * 2, 10, "ice has no arena"),
        (
            "biots",
            [GRAZER, GenomeFile("EESS", "maze", "Walk")],
            10,
            "Walk: this genome is from 'maze'",
        ),
        ("biots", [GRAZER, GenomeFile("always -> fly")], 10, "side 2: line 1: unknown action"),
        ("biots", [], 10, "from 1 to 8 genomes"),
        ("biots", [GRAZER], 0, "the number of steps"),
    ],
)
def test_bad_input_names_its_cause(source, sides, steps, message):
    with pytest.raises(SandboxError, match=message):
        Arena.at(resolve(source), sides, steps)


def test_only_a_world_with_no_fitness_has_an_arena():
    assert [name for name in LISTINGS if isinstance(load_world(name), HasArena)] == [
        "islands",
        "biots",
    ]
