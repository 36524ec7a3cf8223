"""Writing a lesson in the window."""

import pytest
from PySide6.QtWidgets import QLabel

import sandbox
from sandbox.engine.lesson import AnswerKey, Repeat, Wait
from sandbox.kit.edits import Release, Remove, SetParams, Track
from sandbox.lessons.variants import variant_origin
from sandbox.storage import savefile
from sandbox.storage.scenario import scenarios
from sandbox.storage.sources import resolve
from sandbox.ui.shell import documents
from tests.storage.test_drafts import draft_of, meaning
from tests.support.editor import Writer
from tests.support.lessons import LESSON, lesson_file
from tests.support.panels import WORLDS, genome_of, youngest
from tests.support.window import asked, digest, run_to, until

QUICK = LESSON.replace("speed = 10", "speed = 3000")


@pytest.fixture
def writer(window, monkeypatch, tmp_path):
    yield (writer := Writer(window, monkeypatch, tmp_path))
    assert not writer.answers, "a question was never asked"


def by_hand(session, *edits):
    session.edit(*edits)
    asked(session)
    asked(session)


def timed(origin):
    return [(each.step, str(edit)) for each in origin.schedule for edit in each.edits]


def try_it(writer):
    writer.panel.try_it.click()
    until(lambda: writer.writing.is_tried)


def test_a_whole_lesson_is_written_by_titles_alone(window, show, writer):
    session = show("houses")
    writer.begin()
    writer.fill("Title", "<b>Mine</b>")
    writer.fill("Runs end at generation", 20)
    by_hand(session, SetParams({"diagonals": True}))
    writer.add_step("Prediction")
    for name, text in (("Question", "What then?"), ("Choice 1", "Up"), ("Choice 2", "Down")):
        writer.fill(name, text)
    writer.fill("Capture the View")
    writer.add_step("A Run")
    writer.add_step("Number")
    writer.fill("Question", "How good?")
    writer.fill("Measure for the answer", "mean")
    writer.fill("How far out it may be", "0.5")
    writer.add_step("Control")
    writer.fill("How far the button plays", "until a measure")
    writer.fill("Measure to wait for", "mean")
    writer.fill("Value to wait for", 7)
    writer.add_step("Choices")
    for name, text in (("Question", "Why?"), ("Choice 1", "Luck"), ("Choice 2", "Selection")):
        writer.fill(name, text)
    for is_warned in (True, False):
        notes = [each.text() for each in writer.panel.form.findChildren(QLabel)]
        assert any("worth no marks" in each for each in notes) == is_warned
        if is_warned:
            writer.fill("Choice 2 is right")
    writer.fill("Marks", 2)
    writer.fill("Offer many runs")
    writer.fill("Measure 1 to draw", "mean")
    writer.page("Variants")
    writer.fill("Name of variant 1", "Chance")
    writer.fill("What differs in variant 1", "Selection")
    writer.fill("Selection, variant 1", "off")
    writer.page("Pupils")

    made = writer.save()
    lesson = made.briefing.handout.lesson
    predict, run, measure, control, explain = lesson.steps
    assert (made.briefing.title, made.seed, made.params["diagonals"]) == ("<b>Mine</b>", None, True)
    assert (lesson.control, lesson.locked, made.schedule) == ("Chance", True, ())
    assert variant_origin(made, "Chance").params["selection"] is False
    assert (predict.prediction, predict.choices) == (True, ("Up", "Down"))
    assert predict.view.plot == window.plots.page_titles()[0]
    assert (run.run_to, measure.answer) == (20, AnswerKey(metric="mean", within=0.5))
    assert (control.restart, control.wait_for) == ("Chance", Wait(metric="mean", above=7))
    assert (explain.answer, explain.marks) == ("Selection", 2)
    assert explain.repeat == Repeat("mean", beside=("Chance",))


@pytest.mark.parametrize("name", [each.name for each in scenarios() if each.steps])
def test_looking_at_every_page_of_a_built_in_lesson_changes_nothing(window, show, name):
    show("houses")  # the panel reads only the name of a step from the open world
    panel = window.writing.panel
    panel.begin(draft_of(name))
    for page in range(panel.tabs.count()):
        panel.tabs.setCurrentIndex(page)
    panel.tabs.setCurrentIndex(2)
    for step in range(panel.steps.count()):
        panel.steps.setCurrentRow(step)
    assert meaning(panel.draft.origin()) == meaning(resolve(name))


@pytest.mark.parametrize("step", [2, 3])
def test_any_step_gives_the_whole_lesson(window, show, writer, tmp_path, step):
    show(path := lesson_file(tmp_path, QUICK))
    window.lessons.player.go_to(step)
    window.lessons.player.press()
    until(lambda: step in window.lessons.player.work.done)
    writer.begin("Discard")
    assert window.lessons.side.isHidden()
    assert meaning(writer.save()) == meaning(resolve(path))


def test_my_edits_are_kept_but_not_a_buttons(window, show, writer, tmp_path):
    button = 'edits = [{ edit = "set", values = { diagonals = true } }]'
    text = QUICK.replace("locked = true", "").replace("view = { speed = 3000 }", button)
    by_hand(
        show(lesson_file(tmp_path, f"seed = 1\n{text}"), population=30),
        SetParams({"restarts": False}),
    )
    window.lessons.player.go_to(2)
    window.lessons.player.press()
    until(lambda: 2 in window.lessons.player.work.done)
    writer.begin("Discard")
    made = writer.save()
    assert (made.seed, made.params["population"]) == (1, 30)
    assert timed(made) == [(0, "Set restarts to off")]


def test_steps_are_moved_and_deleted_and_that_can_be_undone(show, writer, tmp_path):
    def titles():
        return [step["title"] for step in panel.draft.steps]

    show(lesson_file(tmp_path))
    writer.begin()
    panel, (first, second, third, fourth) = (
        writer.panel,
        [e["title"] for e in writer.panel.draft.steps],
    )
    assert not writer.writing.is_unsaved
    panel.later.trigger()
    panel.steps.setCurrentRow(2)
    panel.delete.trigger()
    assert (titles(), writer.writing.is_unsaved) == ([second, first, fourth], True)
    writer.fill("Title of the step", "Mine")
    panel.undo.trigger()
    assert titles() == [second, first, fourth]
    panel.undo.trigger()
    assert titles() == [second, first, third, fourth]
    writer.page("World")
    writer.fill("Runs end at generation", 25)
    assert [step.run_to for step in writer.save().briefing.handout.lesson.steps] == [
        25,
        None,
        25,
        None,
    ]


def test_a_mistake_is_shown_at_its_step_and_nothing_is_written(show, writer, tmp_path):
    show(lesson_file(tmp_path))
    writer.begin()
    writer.fill("Choice 2", " ")
    writer.page("Pupils")
    writer.answers.append("Finish")
    writer.panel.save.click()
    until(lambda: not writer.answers)
    assert writer.panel.problem.text() == "Step 1: Choice 2 is empty; type it, or remove it."
    assert writer.field("Choice 2").isVisible()
    assert not writer.path.exists()


def test_an_unfinished_draft_is_kept_in_a_save(window, show, writer, monkeypatch, tmp_path):
    session = show(lesson_file(tmp_path))
    writer.begin()
    writer.fill("Question", "")
    by_hand(session, Release(genome_of(session, youngest(session))))
    before, path = writer.panel.draft.copy(), tmp_path / "draft.json"
    monkeypatch.setattr(documents, "choose_save", lambda *_: path)
    writer.answers += ["Save", "Draft"]
    window.documents.open("ice")
    until(lambda: session.world.name == "ice")
    assert window.writing.side.isHidden()
    window.documents.open(path)
    until(lambda: writer.writing.is_open)
    asked(session)
    asked(session)
    assert writer.panel.draft == before


def test_quitting_keeps_the_draft_even_during_a_trial(window, show, writer, tmp_path):
    session = show(lesson_file(tmp_path))
    writer.begin()
    writer.fill("Question", "Mine?")
    try_it(writer)
    window.lessons.player.answer("worse")
    window.autosave.quit(lambda: None)
    [path] = window.autosave.folder.glob("0*.json")
    writer.writing._close()
    session.open(lambda: savefile.load(path))
    until(lambda: writer.writing.is_tried)
    writer.writing.back.click()
    until(writer.panel.isVisible)
    assert (writer.panel.draft.steps[0]["question"], writer.writing.is_unsaved) == ("Mine?", True)


def test_a_trial_leaves_the_draft_and_its_world_as_they_were(window, show, writer, tmp_path):
    session = show(lesson_file(tmp_path))
    writer.begin()
    writer.fill("Question", "Mine?")
    run_to(session, 3)
    by_hand(session, Release(genome_of(session, youngest(session))))
    before = writer.panel.draft.copy(), digest(session)
    try_it(writer)
    assert (window.lessons.player.step.question, writer.panel.isVisible()) == ("Mine?", False)
    window.lessons.player.answer("worse")
    writer.writing.back.click()
    until(writer.panel.isVisible)
    assert (writer.panel.draft, digest(session)) == before
    assert window.lessons.side.isHidden()


def test_the_draft_follows_edits_by_hand_undo_and_restarts(window, show, writer):
    session = show("houses")
    writer.begin()
    genome = genome_of(session, youngest(session))
    run_to(session, 3)
    by_hand(session, Release(genome, 2))
    by_hand(session, SetParams({"diagonals": True}))
    window.controls.undo.trigger()
    asked(session)
    assert not writer.save().params["diagonals"]
    session.seek(1)
    by_hand(session, Release(genome, 3))  # which leaves the later release behind
    window.parameters.pending["population"] = 30
    made = writer.save()
    assert (
        timed(made) == [(1, "Release 3 copies"), (3, "Release 2 copies")] == timed(session.origin)
    )
    assert made.params["population"] == session.frame.params.population == 30
    writer.fill("The generation of change 1", 0)
    writer.fill("Remove change 2")
    assert timed(writer.save()) == [(0, "Release 2 copies")]


def test_a_change_moves_from_the_world_to_a_button(show, writer, tmp_path):
    session = show(lesson_file(tmp_path))
    writer.begin()
    by_hand(session, Release(genome_of(session, youngest(session)), 2))
    writer.panel.steps.setCurrentRow(1)
    writer.fill("Make a Change", "Release 2")
    made = writer.save()
    [edit] = made.briefing.handout.lesson.steps[1].edits
    assert (edit["edit"], edit["count"], made.schedule) == ("release", 2, ())


@pytest.mark.parametrize("world", WORLDS)
def test_from_the_beginning_with_its_seed_it_repeats_the_run(show, writer, world):
    session = show(world, seed=5)
    run_to(session, 2)
    session.edit(Release(genome_of(session, youngest(session)), 2))
    run_to(session, 3)
    session.edit(Track("mine", individual=youngest(session)))
    run_to(session, 4)
    before = digest(session), session.frame.metrics["mine"]
    writer.begin("Beginning", "Discard")
    writer.fill("Title", "Mine")
    writer.add_step("A Run")
    writer.fill("Capture the View")
    writer.save()
    run = sandbox.start(writer.path)
    run.advance(4)
    assert (run.digest, run.metrics["mine"]) == before
    try_it(writer)
    assert not writer.window.errors


def test_what_is_where_is_kept_with_its_tracked_rules_and_timed_edits(show, writer):
    session = show("biots")
    run_to(session, 100)
    by_hand(session, SetParams({"drift": False}), Track("splitters", "split"))
    metrics = session.frame.metrics
    writer.begin("Stands", "Discard")
    writer.fill("Change a Parameter Later", "Set Mutation")
    count = len(writer.panel.draft.changes)
    writer.fill(f"The turn of change {count}", 10)
    writer.fill(f"Mutation, change {count}", "off")
    assert writer.save().seed is None
    run = sandbox.start(writer.path)
    for name in ("biots", "fox", "pines", "fruit", "splitters"):
        assert run.metrics[name] == metrics[name]
    run.advance(9)
    assert (run.params["drift"], run.params["mutation"]) == (False, True)
    run.advance(1)
    assert not run.params["mutation"]


def test_a_line_that_a_new_population_cannot_hold_is_named(window, show, writer):
    session = show("houses")
    run_to(session, 1)
    by_hand(session, Track("mine", individual=youngest(session)))
    writer.begin("Stands", "Discard")
    assert window.world_pane.notice.text.text().endswith("cannot be tracked: mine.")


def test_an_edit_that_names_an_individual_keeps_the_seed(show, writer, tmp_path):
    session = show(lesson_file(tmp_path))
    writer.begin()
    by_hand(session, Remove((youngest(session),)))
    assert writer.save().seed == session.frame.seed
    writer.page("Pupils")
    writer.fill("Pupils' runs", "Different")
    assert any("someone else" in each.text() for each in writer.panel.form.findChildren(QLabel))


def test_a_file_that_cannot_be_written_keeps_the_draft(show, writer, tmp_path):
    show("ice")
    writer.begin()
    writer.fill("Title", "Mine")
    writer.path = tmp_path / "missing" / "made.toml"
    writer.panel.save.click()
    until(lambda: "made.toml" in writer.panel.problem.text())
    assert writer.writing.is_unsaved


def test_an_unlocked_lesson_stays_so_until_it_starts_again(show, writer, tmp_path):
    show(lesson_file(tmp_path, LESSON.replace("locked = true", "")))
    writer.begin()
    assert writer.save().briefing.handout.lesson.locked is False
    writer.panel.no_steps.trigger()
    writer.add_step("Text")
    lesson = writer.save().briefing.handout.lesson
    assert ([step.title for step in lesson.steps], lesson.locked) == (["Read"], True)


@pytest.mark.parametrize("give", ["set_pupil", "answer"])
def test_the_editor_does_not_open_over_a_pupils_work(window, show, writer, tmp_path, give):
    session = show(lesson_file(tmp_path))
    getattr(window.lessons.player, give)("worse")
    writer.writing.action.trigger()
    asked(session)
    assert "while a pupil's work is here" in window.errors.pop()
    assert not (writer.writing.is_open or writer.questions)


def test_the_list_of_steps_shows_whole_rows(show, writer):
    show("biots/rocks")
    writer.begin()
    for _ in range(3):
        writer.add_step("Text")
    steps = writer.panel.steps
    until(lambda: steps.viewport().height() == 6 * steps.sizeHintForRow(0))


def test_a_mistake_does_not_cover_the_end_of_a_page(show, writer, qapp):
    show("biots/rocks")
    writer.begin()
    bar = writer.panel._scroll.verticalScrollBar()
    writer.panel.steps.setCurrentRow(writer.panel.steps.count() - 1)
    until(bar.maximum)
    bar.setValue(end := bar.maximum())
    writer.panel.show_problem("A mistake")
    qapp.processEvents()
    assert bar.value() == bar.maximum() > end


def test_the_pupils_page_says_what_each_lock_does(show, writer, tmp_path):
    def said():
        return " ".join(each.text() for each in writer.panel.form.findChildren(QLabel))

    show(lesson_file(tmp_path))
    writer.begin()
    writer.page("Pupils")
    assert "cannot change parameters" in said()
    assert "tools will not change" in said()
    writer.fill("Locked", "Nothing")
    assert "The run still counts" in said()
    assert "with them does not count" in said()
    writer.fill("They are meant to use the tools")
    assert "with them counts" in said()
