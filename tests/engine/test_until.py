"""A run stops at the first step that meets `until`, however its steps are divided."""

import pytest

import sandbox
from sandbox import SandboxError
from sandbox.engine.until import read_until

SMALL = {"map": "plain", "width": 640, "height": 640}
NAMES = ["creatures", "mean_size", "Cats or dogs"]


@pytest.mark.parametrize(
    ("source", "params", "until", "holds"),
    [
        ("islands", SMALL, "births > 150", lambda it: it["births"] > 150),
        ("biots", {}, "births >= 40", lambda it: it["births"] >= 40),
        ("houses", {}, "mean < 0 or mean >= 30 and best > 1", lambda it: it["mean"] >= 30),
    ],
)
def test_it_stops_where_single_steps_do(source, params, until, holds):
    single, whole, parts = (sandbox.start(source, 1, **params) for _ in range(3))
    while not holds(single.metrics):
        single.advance(1)
        assert single.step < 1000
    assert single.step > 7
    assert whole.advance(5000, until=until) is True
    assert parts.advance(7, until=until) is False
    while not parts.advance(37, until=until):
        pass
    for run in (whole, parts):
        assert (run.step, run.digest) == (single.step, single.digest)
        assert run.history["step"].tolist() == list(range(single.step + 1))
        assert run.futures["end"].tolist() == [single.step]
        assert run.story["text"].tolist() == single.story["text"].tolist()


def test_a_run_that_meets_it_already_takes_no_step():
    run = sandbox.start("houses", 1)
    assert run.advance(10, until="best >= 0") is True
    assert run.step == 0


def test_after_a_rewind_it_finds_the_step_and_keeps_the_future():
    run = sandbox.start("islands", 1, **SMALL)
    run.advance(600)
    history, digest = run.history, run.digest
    run.seek(0)
    run.advance(600, until="births >= 100")
    assert run.step == history["step"][history["births"] >= 100][0]
    run.seek(600)
    assert run.digest == digest


def test_it_can_name_a_group_that_a_timed_edit_adds(tmp_path):
    (path := tmp_path / "late.toml").write_text(
        'world = "islands"\nparams = { map = "plain", width = 640, height = 640 }\n'
        'edits = [{ step = 33, edit = "track", name = "Fast ones", rule = "speed > 1" }]',
        encoding="utf-8",
    )
    run = sandbox.start(path, 1)
    assert run.advance(100, until="fast ones >= 0")
    assert run.step == 33


@pytest.mark.parametrize(
    ("typed", "spelled"),
    [
        ("Creatures=0", "creatures == 0"),
        ("creatures>0", "creatures > 0"),
        (" mean_size ≤ 99,5 AND creatures<1e3", "mean_size <= 99.5 and creatures < 1000"),
        ("cats or dogs ≥ 1.125 or creatures > -2", "Cats or dogs >= 1.125 or creatures > -2"),
    ],
)
def test_each_condition_has_one_spelling_which_reads_back(typed, spelled):
    assert str(read_until(typed, NAMES)) == spelled
    assert read_until(spelled, NAMES) == read_until(typed, NAMES)


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("creaturs == 0", "did you mean 'creatures'"),
        ("creatures != 0", "one of < <= == >= >"),
        ("", "expected a metric"),
        ("creatures > many", "one number"),
        ("creatures > 1,500", "two numbers"),
        (len, "expected text"),
    ],
)
def test_a_bad_condition_is_explained(typed, words):
    with pytest.raises(SandboxError, match=f"until: .*{words}"):
        read_until(typed, NAMES)
