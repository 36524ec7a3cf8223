"""Groups and the record of traits, checked against what a run reported step by step."""

import json
from collections import Counter

import numpy as np
import pytest

from sandbox import SandboxError
from sandbox.analysis.groups.traits import course, deaths_of, survey
from sandbox.kit.edits import Track
from sandbox.kit.genome import Genomes
from sandbox.kit.report import Population
from sandbox.kit.traits import ReportWithDead
from sandbox.records import groups, traits
from sandbox.storage import savefile
from sandbox.storage.document import Document
from sandbox.storage.sources import open_source
from sandbox.worlds.islands.editing.edits import Rename

PARAMS = {"map": "plain", "width": 640, "height": 480, "founders": 20}
NORTH = groups.Box(bottom=240)


def played(timeline, steps):
    return [report for result in timeline.play(steps) for report in result.reports]


@pytest.fixture
def timeline():
    return open_source("islands", 1, PARAMS)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("speed > 120", [3]), (" Speed>=120 ", [2, 3]), ("speed < 120", [1]), ("speed = 120", [2])],
)
def test_a_range_is_read_as_typed(text, expected):
    living = Population(np.arange(1, 4), Genomes.of(), {"speed": np.array([119, 120, 121])})
    assert living.ids[groups.read_range(text, living).holds(living, None)].tolist() == expected
    for mistake, reason in (("sped > 1", "speed"), ("fast", "a comparison")):
        with pytest.raises(SandboxError, match=reason):
            groups.read_range(mistake, living)


def test_the_past_of_a_place_is_what_lived_there_and_follows_a_rewind_and_a_save(
    timeline, tmp_path
):
    expected = []
    for steps in (0, 500, 500, 30):
        played(timeline, steps)
        columns = timeline.simulation.population().columns
        assert len(columns["y"]) <= traits.SAMPLE  # so the sample is everyone
        expected.append(columns["fur"][columns["y"] < 240].mean())

    def means(run):
        past = survey(run, NORTH).past
        return course(past, "fur", past["chosen"], np.unique(past["step"])).mean.tolist()

    assert len(set(expected)) == 4
    assert means(timeline) == pytest.approx(expected)
    savefile.save(Document(timeline), tmp_path / "a.json")
    reopened = open_source(str(tmp_path / "a.json"), None, {})
    assert means(reopened) == pytest.approx(expected)
    assert deaths_of(reopened, NORTH) == deaths_of(timeline, NORTH)
    timeline.edit(Rename(0, "Ours"))
    assert survey(timeline, groups.Species("Ours")).past["chosen"][0]
    timeline.seek(500)
    assert means(timeline) == pytest.approx(expected[:2])
    timeline.edit(Track("any", rule="always"))
    assert timeline.run_log.traits.living["step"].max() == 500
    assert timeline.run_log.traits.dead["step"].max() <= 500


@pytest.mark.parametrize(("world", "params"), [("islands", PARAMS), ("biots", {})])
def test_the_dead_are_recorded_as_they_were_last_seen(world, params):
    timeline = open_source(world, 1, params)
    reports = played(timeline, 1500)
    dead = timeline.run_log.traits.dead
    causes = Counter(
        timeline.world.causes[cause] for report in reports for cause in report.deaths["cause"]
    )
    assert causes and deaths_of(timeline, groups.Box())[0] == causes
    for row in (0, len(dead["id"]) // 2):
        timeline.seek(int(dead["step"][row]) - 1)
        living = timeline.simulation.population()
        [at] = np.flatnonzero(living.ids == dead["id"][row])
        names = list(survey(timeline, None).colours)
        assert living.columns["species"][at] == names[int(dead["species"][row])]
        assert abs(living.columns["y"][at] - dead["y"][row]) < 40


def test_a_long_record_stays_small_and_keeps_its_totals_and_rare_species(timeline):
    record, count, world = traits.TraitRecord(), 5_000, timeline.world
    ids = np.arange(1, count + 1)
    species = np.where(ids % 1_000 == 7, "rare", "common")
    living = Population(ids, Genomes.of(), {"species": species, "x": ids, "y": ids})
    for step in range(0, 150_000, 500):
        record.sample(world, step, living, {}, ["common", "rare"])
        dead = {"id": ids[:500] + step, "step": np.full(500, step), "cause": np.full(500, 2)}
        record.add_deaths(ReportWithDead(dead=dead))
    steps, rare = np.unique(record.living["step"]), record.living["species"] == 1
    assert steps[0] == 0 and traits.MAX_SAMPLES / 2 <= len(steps) <= traits.MAX_SAMPLES + 1
    assert len(rare) < 1.1 * (traits.FIRST_SAMPLE + (len(steps) - 1) * traits.SAMPLE)
    assert record.living["weight"].sum() == pytest.approx(count * len(steps))
    assert record.living["weight"][rare].sum() == 5 * len(steps)
    assert traits.length(record.dead) <= traits.RECENT_DEATHS + traits.OLDER_DEATHS
    assert record.dead["weight"].sum() == pytest.approx(150_000, rel=0.001)


@pytest.mark.parametrize(
    ("column", "text", "reason"),
    [("x", "1 2", "one length"), ("fur", "a", "numbers"), ("island", "99", "island must be")],
)
def test_a_damaged_sample_is_refused(timeline, tmp_path, column, text, reason):
    savefile.save(Document(timeline), path := tmp_path / "a.json")
    saved = json.loads(path.read_text("utf-8"))
    saved["past"]["traits"]["columns"][column] = text
    path.write_text(json.dumps(saved))
    with pytest.raises(SandboxError, match=reason):
        open_source(str(path), None, {})
