import pytest

import sandbox
from sandbox.engine.origin import Briefing
from sandbox.kit.edits import Release, Remove, SetParams, Track
from sandbox.kit.params import as_dict
from sandbox.storage.scenario import read_scenario
from sandbox.storage.scenario_draft import draft_from_state, write_scenario
from sandbox.storage.sources import open_source
from tests.support.panels import WORLDS, cells, genome_of, youngest
from tests.support.window import asked, digest, run_to, until


@pytest.fixture
def dialog(panels):
    def dialog():
        panels.scenario.begin()
        until(panels.scenario.isVisible)
        return panels.scenario

    return dialog


@pytest.fixture
def save(panels, answers, tmp_path):
    def save():
        answers.append(path := tmp_path / "made.toml")
        panels.scenario.save.click()
        until(lambda: panels.scenario.isHidden() or panels.scenario.problem.text())
        return path

    return save


@pytest.mark.parametrize("world", WORLDS)
def test_from_the_beginning_with_its_seed_it_repeats_the_run(show, dialog, save, world):
    session = show(world, seed=5)
    run_to(session, 2)
    session.edit(Release(genome_of(session, youngest(session)), 2))
    run_to(session, 3)
    session.edit(Track("mine", individual=youngest(session)))
    run_to(session, 4)
    form = dialog()
    form.beginning.setChecked(True)
    run = sandbox.start(save())
    run.advance(4)
    assert (run.digest, run.metrics["mine"]) == (digest(session), session.frame.metrics["mine"])


@pytest.mark.parametrize("world", WORLDS)
def test_any_world_as_it_stands_opens_with_another_seed(tmp_path, world):
    timeline = open_source(world, 1)
    list(timeline.play(3))
    write_scenario(draft_from_state(timeline).start, path := tmp_path / "made.toml")
    run, params = sandbox.start(path, 9), as_dict(timeline.simulation.params)
    assert (run.world, run.seed, run.step) == (world, 9, 0)
    assert run.params == params | dict(draft_from_state(timeline).start.params)


def test_the_text_and_the_options_are_written(show, dialog, save):
    show("ice")
    form = dialog()
    form.title.setText("<b>Mine</b> é")
    form.text.setPlainText('Look for """this""".\n\nAnd \\that.')
    form.stops.setChecked(True)
    form.stop_at.setValue(7)
    form.paused.setChecked(True)
    origin = read_scenario(save())
    assert origin.briefing == Briefing(form.title.text(), form.text.toPlainText(), 7, True)
    assert origin.seed is None


def test_what_is_where_is_kept_with_its_tracked_rules_and_timed_edits(show, dialog, save):
    session = show("biots")
    run_to(session, 100)
    session.edit(SetParams({"drift": False}), Track("splitters", "split"))
    asked(session)
    form = dialog()
    form.step.setValue(10)
    form.parameter.setCurrentText("Mutation")
    form.value.setText("perhaps")
    form.add.click()
    assert "on or off, not 'perhaps'" in form.problem.text()
    form.value.setText("off")
    form.add.click()
    run = sandbox.start(save())
    for name in ("biots", "fox", "pines", "fruit", "splitters"):
        assert run.metrics[name] == session.frame.metrics[name]
    run.advance(9)
    assert (run.params["drift"], run.params["mutation"]) == (False, True)
    run.advance(1)
    assert not run.params["mutation"]


@pytest.mark.parametrize("world", ["biots", "ice"])
def test_tracked_lines_keep_their_members(tmp_path, world):
    def members(timeline, name):
        population, line = (
            timeline.simulation.population(),
            timeline.simulation.tracks[name].members,
        )
        places = population.columns.get("x", 0 * population.ids)
        rows = zip(population.ids, population.genomes, places, strict=True)
        return sorted((genome, x) for id, genome, x in rows if id in line)

    timeline = open_source(world, 1)
    list(timeline.play(3))
    genome = timeline.world.genome.text(next(iter(timeline.simulation.population().genomes)))
    timeline.edit(Release(genome, 3, track="mine"))
    timeline.edit(Track("one", individual=int(timeline.simulation.living()[-1])))
    write_scenario(draft_from_state(timeline).start, path := tmp_path / "made.toml")
    opened = open_source(path, 9)
    for name in ("mine", "one"):
        assert members(opened, name) == members(timeline, name) != []


def test_a_line_that_a_new_population_cannot_hold_is_named(show, dialog):
    session = show("houses")
    session.edit(Track("mine", individual=youngest(session)))
    assert dialog().untracked.text().endswith("cannot be tracked: mine.")


def test_without_the_seed_an_edit_that_names_an_individual_is_left_out(show, dialog, save):
    session = show("biots")
    session.edit(Remove((youngest(session),)))
    form = dialog()
    form.beginning.setChecked(True)
    assert "left out" not in cells(form.timed, 1)[0]
    form.seeded.setChecked(False)
    assert "left out" in cells(form.timed, 1)[0]
    assert read_scenario(save()).schedule == ()


def test_a_file_that_cannot_be_written_keeps_the_dialog(panels, show, dialog, answers, tmp_path):
    show("ice")
    form = dialog()
    answers.append(tmp_path / "missing" / "made.toml")
    form.save.click()
    until(form.problem.text)
    assert "made.toml" in form.problem.text()
    assert form.isVisible()


def test_a_scenario_with_a_mistake_is_named_and_the_world_stays(window, show, tmp_path):
    before = digest(session := show("ice"))
    path = tmp_path / "mine.toml"
    path.write_text('world = "ice"\n[params]\nbal = 3\n')
    window.documents.open(path)
    until(lambda: window.errors)
    assert window.errors == [
        f"{path}: params: unknown parameter 'bal'; did you mean 'ball'? (line 3)"
    ]
    assert digest(session) == before
