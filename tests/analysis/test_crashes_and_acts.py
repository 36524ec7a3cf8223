"""What the story says of crashes and of acts, checked against the run's own tables."""

import re

import numpy as np
import pandas as pd
import pytest

import sandbox
from sandbox.kit.ecosystem.causes import BY_HAND, KILLING, STARVATION
from sandbox.kit.report import BIRTH, DEATH, Report
from sandbox.records.crashes import CrashWatch

FATES = (*BY_HAND, STARVATION, KILLING)
YEAR = np.r_[np.full(50, 900.0), np.full(50, 300.0)]
SMALL = {"width": 1280, "height": 960, "map": "plain", "founders": 200, "year_length": 200}


def watched(counts, kills_from=None, stride=7, births_until=None):
    """Follow years of 100 steps. On each, one is born and one starves. Later, two are killed."""
    watch, events = CrashWatch(), []
    deaths = [(0, step, FATES.index(STARVATION)) for step in range(1, len(counts) + 1)]
    if kills_from:
        deaths += 2 * [(0, at, FATES.index(KILLING)) for at in range(kills_from, len(counts) + 1)]
    births = np.zeros(births_until or len(counts), BIRTH)
    births["step"] = np.arange(len(births)) + 1
    report = Report(births=births, deaths=np.array(deaths, DEATH))
    for at in range(0, len(counts), stride):
        events += watch.follow(counts[at : at + stride], report, at, 100, FATES)
    return events


def numbers_in(text):
    return [int(each.replace(",", "")) for each in re.findall(r"\d[\d,]*", text)]


def story(run, kind):
    return pd.DataFrame(run.story).query("kind == @kind")


def test_a_crash_that_an_edit_causes_is_not_said_to_have_taken_no_turns():
    watch, counts = CrashWatch(), np.full(300, 900.0)
    assert not list(watch.follow(counts, Report(), 0, 100, FATES))
    killed = np.array([(0, 300, FATES.index(KILLING))] * 800, DEATH)
    [crash] = watch.after_edit(100, killed, 300, FATES)
    assert crash.text.endswith("Of those who died just now, 100% got killed, against 0% before")


def test_a_winter_is_no_crash():
    assert not watched(np.tile(YEAR, 8))


@pytest.mark.parametrize("stride", [1, 7, 1000])
def test_a_sudden_crash_is_told_once_and_on_its_step(stride):
    counts = np.tile(YEAR, 8)
    counts[323:] //= 4
    [crash] = watched(counts, kills_from=321, stride=stride)
    assert (crash.step, crash.kind, crash.cause) == (324, "crash", "hunters")
    assert crash.text == (
        "The population has crashed to 225, from at least 900 at this time last year. "
        "Of those who died in the last 4 turns, 67% got killed, against 0% before"
    )


@pytest.mark.parametrize("stride", [1, 7])
def test_the_rest_of_a_fall_and_the_recovery_are_no_second_crash(stride):
    counts = np.r_[np.full(300, 1500), np.geomspace(1500, 60, 80), np.linspace(60, 400, 420)]
    counts = counts.round() + np.tile([0, 3, -3, 0], 200)
    assert [each.step < 380 for each in watched(counts, stride=stride)] == [True]


def test_a_count_that_rises_less_than_last_spring_has_not_crashed_to_it():
    counts = np.r_[np.tile(YEAR, 3), np.linspace(310, 440, 50).round()]
    assert not watched(counts)


def test_a_crash_with_no_rise_in_deaths_tells_of_a_fall_in_births():
    counts = np.tile(YEAR, 8)
    counts[323:] //= 4
    [crash] = watched(counts, births_until=310)
    assert crash.cause == "unclear"
    assert crash.text.endswith("Births fell from 11 to 0 a year for each 100 alive")


def test_a_slow_fall_is_a_crash_once_a_year_has_half_of_an_earlier_one():
    counts = np.r_[np.full(200, 180.0), np.linspace(180, 60, 400), np.full(100, 60)].round()
    [crash] = watched(counts)
    high, low = numbers_in(crash.text)[:2]
    assert low == round(counts[crash.step - 100 : crash.step].mean()) <= high / 2 == 90
    assert counts[crash.step - 110 : crash.step - 10].mean() > 90


@pytest.mark.parametrize("kills_from", [None, 301])
def test_a_lesser_fall_is_a_crisis_only_if_a_cause_of_death_has_risen(kills_from):
    events = watched(np.r_[np.full(300, 1000.0), np.full(500, 750.0)], kills_from)
    expected = [(380, "crisis", "hunters")] if kills_from else []
    assert [(each.step, each.kind, each.cause) for each in events] == expected


def test_a_crash_in_biots_agrees_with_the_history():
    run = sandbox.start("biots/wild", 1, record_every=1)
    run.advance(2_000)
    crash, biots = story(run, "crash").iloc[0], run.history["biots"]
    now, usual = numbers_in(crash.text)[:2]
    then = (crash.step - 1001) // 100 * 100
    assert (now, usual) == (biots[crash.step], biots[then + 1 : then + 101].min())
    assert crash.important and 2 * now <= usual


@pytest.fixture
def run():
    run = sandbox.start("islands", 1, **SMALL)
    run.advance(600)
    return run


def test_a_cull_is_told_at_once_with_its_crash_and_again_after_a_year(run):
    ids = run.population["id"]
    run.remove(ids[60:])
    [act], [crash] = (story(run, kind).itertuples() for kind in ("edit", "crash"))
    assert act.text.endswith(f": {len(ids) - 60} of {len(ids)} got removed by hand")
    assert act.important and (crash.step, crash.cause) == (600, "removed")
    run.advance(200)
    members = run.metrics["creatures"]
    run.advance(333)
    [aftermath] = story(run, "aftermath").itertuples()
    assert aftermath.step == 800 and aftermath.text.startswith("A year after “Remove ")
    assert f"”: {members} alive, against {len(ids)} before" in aftermath.text
    assert f"{run.species['name'][0]}: {len(ids)} → {members}" in aftermath.evidence


def test_with_no_seasons_an_aftermath_counts_turns_and_not_years(run):
    run.set(seasons=False)
    run.advance(200)
    [aftermath] = story(run, "aftermath").itertuples()
    assert aftermath.text.startswith("200 turns after “")


def test_the_aftermath_of_a_release_counts_the_newcomers_family(run):
    run.release(run.population["genome"][0], 30, track="mine")
    run.advance(200)
    [aftermath] = story(run, "aftermath").itertuples()
    assert aftermath.text.endswith(f"descendants number {run.metrics['mine']}")
    assert run.metrics["mine"] not in (0, 30)


def test_a_ramp_is_judged_after_its_end_and_acts_close_together_are_one(run):
    run.edit("ramp", values={"warmth": -2}, over=250)
    run.advance(20)
    run.set(rain=0.9)
    run.track("furry", rule="fur > 50")
    run.advance(1_000)
    [aftermath] = story(run, "aftermath").itertuples()
    assert aftermath.step == 1_000
    assert aftermath.text.startswith("2 years after “Take Warmth to -2 over 250 turns” and 1 later")
    assert story(run, "edit").important.tolist() == [True, False, False]


def test_the_story_of_any_world_is_a_table_of_the_events_so_far():
    run = sandbox.start("ice", 1)
    run.advance(5)
    run.edit("reseed", seed=2)
    table = pd.DataFrame(run.story)
    assert list(table)[:6] == ["step", "kind", "text", "species", "cause", "important"]
    assert table.iloc[-1][["step", "kind"]].tolist() == [5, "edit"]
    run.seek(2)
    assert (run.story["step"] <= 2).all()


def test_a_world_without_seasons_is_told_of_in_turns_and_by_its_titles():
    run = sandbox.start("islands", 1, seasons=False, **SMALL)
    run.advance(700)
    run.seek(650)
    run.set(sea_level=-20)
    assert run.future == "Sea level \N{MINUS SIGN}20 from turn 650"
    run.remove(run.population["id"])
    assert story(run, "edit")["text"].iloc[0] == "Set Sea level to -20"
    assert "as lately as 200 turns ago" in story(run, "crash")["text"].iloc[-1]
    assert not any("year" in each.lower() for each in (*run.story["text"], *run.story["evidence"]))


def test_a_slow_fall_without_seasons_is_told_of_in_turns():
    counts = np.r_[np.full(200, 900.0), np.linspace(900, 300, 500)]
    [crash] = CrashWatch(has_seasons=False).follow(counts, Report(), 0, 100, FATES)
    assert crash.text.startswith("The population has crashed: its mean for 100 turns has fallen")
    assert crash.evidence[0][0] == "100 turns up to"
