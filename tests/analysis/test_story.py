import pytest

from sandbox import SandboxError
from sandbox.analysis.descent.ancestry import MAX_STAGES, main_births
from sandbox.analysis.descent.inspector_query import InspectorQuery
from sandbox.analysis.events.story import MAX_MAJOR, StoryReader
from sandbox.analysis.genomes.changes import main_changes
from sandbox.analysis.groups.summary import shares, summaries
from sandbox.catalog import load_world
from sandbox.kit.ecosystem.rules import RuleDetail
from sandbox.kit.edits import Release, Remove, Reseed, SetParams, Track
from sandbox.kit.report import Event
from sandbox.records.lineage import Individual
from sandbox.records.tracking import GROUP_ENDED
from sandbox.storage import saved_lineage
from sandbox.storage.sources import open_source
from sandbox.worlds.biots.model import words as biots_words
from sandbox.worlds.biots.observe import describing as biots
from sandbox.worlds.islands.observe import inspection as islands
from tests.support.runs import digest, play, reopened


def of_kind(timeline, kind):
    return [event for event in timeline.events if event.kind == kind]


def looked_up(timeline, id):
    query = InspectorQuery()
    query.id = id
    return query.inspector_data(timeline)


@pytest.fixture(scope="module")
def wild():
    return play(open_source("biots/wild", 1), 2_000)


def test_the_first_kill_agrees_with_the_metrics(wild):
    history, [kill] = wild.history.columns(), of_kind(wild, "first kill")
    assert kill.step == history["step"][history["kills"] > 0][0]
    assert kill in {each.event for each in StoryReader().read(wild) if each.major}


def test_a_save_in_the_middle_of_a_crash_changes_no_event(wild):
    assert play(reopened(play(open_source("biots/wild", 1), 1_234)), 766).events == wild.events


def test_an_island_is_settled_once_even_across_a_save():
    timeline = play(open_source("islands", 1), 600)
    [home] = of_kind(timeline, "island settled")
    island = timeline.simulation.population().columns["island"][0]
    later = of_kind(play(reopened(timeline), 1_000), "island settled")
    assert [each for each in later if each.text.endswith(island)] == [home]


def test_few_of_many_events_stand_out_and_a_rewind_keeps_the_ranking():
    timeline, reader = play(open_source("biots", 1), 60), StoryReader()
    timeline.run_log.log([Event(60, "extinction", f"Number {n}") for n in range(200)], 0)
    entries = reader.read(timeline)
    major = [each.event for each in entries if each.major]
    assert len(major) == MAX_MAJOR
    assert major[0].kind == "first kill"
    timeline.seek(1)
    assert [each.event for each in reader.read(timeline) if each.major and each.ahead] == major


@pytest.mark.parametrize(("world", "rule"), [("islands", "run"), ("biots", "jump")])
def test_a_group_that_never_eats_ends_with_an_event_that_says_why(world, rule):
    timeline = open_source(world, 1)
    timeline.edit(SetParams(dict(timeline.world.arena([]).params)))  # so that no others arrive
    timeline.edit(Remove(tuple(timeline.simulation.living().tolist())))
    timeline.edit(Release(f"always -> {rule}", 7, track="My runners"))
    assert shares(timeline)[0].values[-1] == [100]
    timeline = play(reopened(play(timeline, 3)), 1_500)
    history, [end] = timeline.history.columns(), of_kind(timeline, GROUP_ENDED)
    gone = history["step"][history["My runners"] == 0][0]
    assert gone <= end.step <= gone + timeline.world.gestation + 1
    counted = {"starved": history["starvations"][-1], "died of old": history["old_age_deaths"][-1]}
    assert sum(counted.values()) == 7
    for text in (end.text, summaries(timeline)[0].fate):
        assert all(f"{count:.0f} {cause}" in text for cause, count in counted.items() if count)


def test_a_group_is_defined_by_a_gene():
    timeline = play(open_source("islands", 1), 5)
    timeline.edit(Track("fast", rule="Speed > 100"))
    speeds = play(timeline, 300).simulation.population().columns["speed"]
    assert 0 < timeline.simulation.values()["fast"] == (speeds > 100).sum() < len(speeds)
    for rule, message in (("sped > 1", "speed"), ("speed > fast", "one number")):
        with pytest.raises(SandboxError, match=message):
            timeline.edit(Track("other", rule=rule))


def test_tracking_keeps_the_future_with_its_edits_and_what_was_undone():
    timeline = play(open_source("biots", 1), 20)
    timeline.edit(Release("always -> move", track="later"))
    kept = digest(play(timeline, 20))
    timeline.edit(Reseed(4))
    undone = digest(play(timeline, 20))
    timeline.undo()
    timeline.seek(10)
    with pytest.raises(SandboxError, match="used later"):
        timeline.edit(Track("later", rule="move"))
    timeline.edit(Track("foxes", rule="species: fox"))
    for each in (reopened(timeline), timeline):
        each.seek(40)
        assert digest(each) == kept
        each.redo()
        values = each.simulation.values()
        assert (digest(each), values["foxes"]) == (undone, values["fox"])


def test_a_long_line_is_thinned_to_the_changes_that_lasted():
    form = load_world("islands").genome

    def ancestor(id):
        rules = "see bigger -> flee bigger\n" * (id >= 150) + "hot -> rest\n" * (id % 2)
        genome = form.parse(f"size: {100 + id // 3}\n{rules}always -> move")
        return Individual(id, id - 1, 0, id, 0, 0, id - 1, id, genome)

    stages = main_births([ancestor(id) for id in range(1, 301)], form)
    assert 5 <= len(stages) <= MAX_STAGES + 1
    assert (stages[0].individual.id, stages[-1].individual.id) == (300, 1)
    assert sum(each.folded + 1 for each in stages) == 300
    assert 150 in [each.individual.id for each in stages]
    assert [*map(str, main_changes(form, ancestor(2).genome, ancestor(300).genome))] == [
        "size 100 → 200",
        "+ see bigger -> flee bigger",
    ]


def test_a_save_keeps_ancestors_from_the_whole_of_a_line(wild, monkeypatch):
    monkeypatch.setattr(saved_lineage, "MAX_FOREBEARS", 200)
    monkeypatch.setattr(saved_lineage, "ERAS", 4)
    id = int(wild.simulation.living()[0])
    whole, kept = (each.run_log.lineage.ancestry(id) for each in (wild, reopened(wild)))
    assert {each.step // 501 for each in kept} == {each.step // 501 for each in whole}


def test_the_inspector_says_what_each_biot_is_doing(wild):
    for id in wild.simulation.living().tolist():
        data = looked_up(wild, id)
        fires = any(rule.outcome == "fires" for rule in data.inspection.detail.rules)
        assert data.doing.startswith(("Digesting for", "Resting: none")) != fires
        assert data.child_count >= len(data.children)


def test_a_dead_biot_names_its_killer_though_its_death_was_not_watched():
    timeline = play(open_source("biots/wild", 1), 10)
    [kill] = of_kind(timeline, "first kill")
    data = looked_up(timeline, int(kill.text.split(" is killed")[0].split()[-1]))
    assert (data.fate, data.killer) == (f"Got killed at turn {kill.step}.", kill.individual)
    assert not (data.inspection.gauges or data.doing)


def test_every_action_has_its_words():
    steering = {"pass", "skip", "and", "or", "if", "else", "end"}
    assert {verb.split()[0] for verb in biots_words.VERB_NAMES} - steering == {*biots.PHRASES.verbs}
    actions = load_world("islands").genome.vocabulary.actions.values()
    assert all({action, action.split()[0]} & islands.ON_FOOT.verbs.keys() for action in actions)
    rule = RuleDetail("see bigger ahead", "flee bigger", 0, 0, "fires", "")
    said = "Fleeing from a bigger creature: it sees a bigger creature ahead."
    assert islands.ON_FOOT.activity([rule], 0) == said
    assert islands.ON_FOOT.activity([rule], 12) == "Digesting for 12 more turns."
