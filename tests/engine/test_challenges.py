"""A challenge is checked as it is read, keeps to its rules, and can be won, but not idly."""

import pytest

import sandbox
from sandbox import SandboxError
from sandbox.storage.scenario import read_scenario, scenario_text, scenarios
from tests.studies.challenges import PLAYS, outcome

IDLE = "always -> rest"
WORLD = """world = "islands"
seed = 1
[params]
map = "plain"
width = 640
height = 640
founders = 0
[challenge]
"""
GOAL = 'goals = [{ metric = "designed", at_least = 3 }]\n'
RULES = GOAL + 'hold = 70\nby = 330\nacts = 2\ntools = ["release", "remove"]\ncopies = 5'


@pytest.fixture
def start(tmp_path):
    def start(challenge=RULES, head=WORLD):
        (path := tmp_path / "try.toml").write_text(head + challenge, encoding="utf-8")
        return sandbox.start(path)

    return start


def test_every_challenge_in_the_gallery_has_an_answer():
    listed = {each.name: each.purpose for each in scenarios() if each.is_challenge}
    assert listed == {f"islands/{name}": "play" for name in PLAYS}


@pytest.mark.parametrize("name", PLAYS)
@pytest.mark.parametrize(
    ("play", "end"), [("answer", "won"), ("guess", "lost"), ("nothing", "lost")]
)
def test_a_challenge_is_won_by_its_answer_and_not_by_a_guess_or_by_waiting(name, play, end):
    assert outcome(name, play) == end


def test_it_is_won_once_the_goal_has_held_and_a_rewind_takes_that_back(start, tmp_path):
    run = start()
    run.release(IDLE, 3, species="Mine")
    run.advance(119)
    assert run.challenge[:1] + run.challenge[3:7] == ("", 69, 70, 211, 1)
    assert str(run.challenge.goals[0]) == "Your creatures: 3 (needs at least 3)"
    run.save(path := tmp_path / "nearly.json")
    for each in (run, sandbox.start(path)):
        each.advance(10)
        assert each.challenge.verdict == "Challenge won on turn 120, with 1 act."
        assert each.story["important"][list(each.story["kind"]).index("challenge won")]
    run.set(warmth=3)  # the world is free now
    run.seek(100)
    assert run.challenge.outcome == ""


def test_it_is_lost_when_time_is_too_short_or_the_last_act_fails(start):
    idle = start()
    idle.release(IDLE, 5)  # with no name they are not the player's
    idle.advance(400)
    assert idle.challenge.verdict.startswith("Challenge lost on turn 300, with too little time")
    run = start()
    run.release(IDLE, 3, species="Mine")
    run.advance(60)
    run.remove(run.population["id"][0])
    run.advance(60)
    assert run.challenge.verdict == (
        "Challenge lost on turn 100. Your creatures: 2 (needs at least 3)."
    )


def test_an_act_against_the_rules_is_refused_and_costs_nothing(start):
    run = start()
    with pytest.raises(SandboxError, match="can only release creatures or remove creatures"):
        run.set(warmth=3)
    with pytest.raises(SandboxError, match="at most 5"):
        run.release(IDLE, 6)
    with pytest.raises(SandboxError, match="outside the map"):
        run.release(IDLE, at=(-5, 0))
    run.track("resting", rule=IDLE)
    assert run.challenge.acts_left == 2
    run.release(IDLE)
    run.release(IDLE)
    with pytest.raises(SandboxError, match="no acts left"):
        run.release(IDLE)
    run.undo()
    assert run.challenge.acts_left == 1


def test_another_world_can_have_a_challenge(start):
    run = start('goals = [{ metric = "biots", at_most = 20 }]', 'world = "biots"\n[challenge]\n')
    assert sandbox.start("biots").challenge is None and run.challenge.outcome == ""
    run.remove(run.population["id"][10:])
    run.advance(50)
    assert run.challenge.outcome == "won"


def test_it_is_written_back_as_it_was_read(start, tmp_path):
    start()
    origin = read_scenario(tmp_path / "try.toml")
    (path := tmp_path / "again.toml").write_text(scenario_text(origin), encoding="utf-8")
    assert read_scenario(path).briefing.challenge == origin.briefing.challenge


@pytest.mark.parametrize(
    ("challenge", "message"),
    [
        ("hold = 5", "goals"),
        ("goals = []", "goals"),
        ('goals = [{ metric = "desined", at_least = 1 }]', "mean 'designed'.*line 9"),
        ('goals = [{ metric = "hunters" }]', "needs a number for at_least"),
        ('goals = [{ metric = "hunters", at_least = nan }]', "needs a number for at_least"),
        ('goals = [{ metric = "hunters", at_least = 5, at_most = 4 }]', "never be met"),
        ('goals = [{ metric = "hunters", above = 5 }]', "above"),
        (GOAL + "hold = 9\nby = 8", "never be won"),
        (GOAL + "acts = 0", "acts"),
        (GOAL + 'tools = ["vulcano"]', "mean 'volcano'.*line 10"),
        (GOAL + '[[lesson.steps]]\ntitle = "One"', "not both"),
    ],
)
def test_bad_data_gets_a_clear_error(start, challenge, message):
    with pytest.raises(SandboxError, match=message):
        start(challenge)
