"""Careless pupils, and several pupils at one window."""

import pytest

import sandbox
from sandbox.kit.edits import Remove, SetParams, Track
from sandbox.ui.shell import documents
from tests.support.lessons import LESSON, MARKED, lesson_file
from tests.support.window import PATIENCE, asked, digest, run_to, until

QUICK = LESSON.replace("speed = 10", "speed = 3000")
UNLOCKED = QUICK.replace("locked = true", "")
WITH_EDITS = QUICK.replace(
    "view = { speed = 3000 }\n",
    """view = { speed = 3000 }
run_to = 20

[[lesson.steps]]
title = "Diagonals"
edits = [{ edit = "set", values = { diagonals = true } }]
""",
)
SOLVED_EARLY = """
world = "maze"
params = { columns = 8, rows = 8 }
lesson.steps = [
    { title = "Solve", view = { speed = 3000 }, run_to = 50_000 },
    { title = "Reseed", edits = [{ edit = "reseed", seed = 2 }] },
]
"""


class Pupil:
    """Takes the manual's lesson, accepts each name that Save suggests, and saves nothing else."""

    def __init__(self, window, qtbot, folder):
        self.window, self.qtbot, self.folder = window, qtbot, folder
        self.session, self.player, self.panel = (
            window.session,
            window.lessons.player,
            window.lessons.panel,
        )

    def reopening(self):
        return self.qtbot.waitSignal(self.session.opened, timeout=PATIENCE)

    def settle(self):
        asked(self.session)
        asked(self.session)

    def do(self, number):
        self.player.go_to(number)
        self.panel.go.click()
        until(lambda: self.player.handout and not self.session.playing and self.is_ticked(number))
        self.settle()

    def look_at(self, number):
        self.player.go_to(number)
        self.settle()
        return self.session.frame

    def is_ticked(self, number):
        return "✓" in self.panel._numbers[number - 1].text()

    def restart(self, **options):
        self.window.restart(**options)
        self.settle()
        self.settle()

    def sign(self, name, answer="Better towns"):
        self.player.set_pupil(name)
        for number, text in ((1, "worse"), (len(self.player.steps), answer)):
            self.player.go_to(number)
            self.player.answer(text)

    def take(self, name):
        self.do(2)
        self.do(3)
        self.sign(name)
        self.hand_in()

    def hand_in(self):
        self.panel.hand_in.click()
        self.settle()

    def someone(self):
        return asked(self.session, lambda timeline: int(timeline.simulation.living()[0]))

    def results(self):
        return sandbox.read_results(self.folder)


@pytest.fixture
def pupil(window, show, qtbot, tmp_path, monkeypatch):
    (folder := tmp_path / "class").mkdir()
    monkeypatch.setattr(documents, "choose_save", lambda _, __, stem, ___: folder / f"{stem}.json")
    monkeypatch.setattr(documents, "ask", lambda *_: "Discard")

    def begin(text=QUICK):
        show(lesson_file(tmp_path, text))
        return Pupil(window, qtbot, folder)

    return begin


@pytest.mark.parametrize("after", [2, 3])
@pytest.mark.parametrize("new_seed", [False, True])
def test_a_restart_after_a_step_keeps_the_finished_run(pupil, after, new_seed):
    ada = pupil()
    for number in (2, 3):
        ada.do(number)
        if number == after:
            ada.restart(new_seed=new_seed)
            run_to(ada.session, 5)
    ada.sign("Ada")
    ada.hand_in()
    assert ada.results().runs()["step"].tolist() == [60, 60]


def test_a_run_changed_by_hand_does_not_count_until_it_is_run_again(pupil):
    ada = pupil(UNLOCKED)
    run_to(ada.session, 55)
    ada.session.edit(Remove((ada.someone(),)))
    run_to(ada.session, 60)
    ada.look_at(2)
    assert not ada.is_ticked(2)
    assert "it had the edit “Remove" in ada.panel.status.text()
    assert ada.panel.go.text() == "Run It Again"
    ada.take("Ada")
    assert ada.results().runs()["edits"].tolist() == [0, 0]


def test_a_change_in_the_past_leaves_the_finished_run_to_count(pupil):
    ada = pupil(UNLOCKED)
    ada.do(2)
    ada.session.seek(55)
    ada.session.edit(Remove((ada.someone(),)))
    ada.settle()
    assert (ada.is_ticked(2), ada.player.is_spoilt) == (True, True)
    ada.panel.go.click()
    until(lambda: ada.session.frame.future == "With selection")
    ada.take("Ada")
    assert (len(ada.session.frame.futures), ada.results().runs()["edits"].tolist()) == (3, [0, 0])


def test_each_step_is_shown_with_its_own_run_also_after_reopening(pupil, window):
    ada = pupil()
    ada.do(2)
    first = digest(ada.session)
    assert ada.look_at(4).future == "With selection"  # the control has not been run
    ada.do(3)
    control = digest(ada.session)
    for _ in range(2):
        assert (ada.look_at(2).params.selection, digest(ada.session)) == (True, first)
        assert (ada.is_ticked(2), ada.is_ticked(3)) == (True, True)
        assert (ada.look_at(4).params.selection, digest(ada.session)) == (False, control)
        window.documents.save()
        ada.settle()
        with ada.reopening():
            window.documents.revert()
        ada.settle()


def test_watching_steps_again_and_restarting_at_the_start_add_no_futures(pupil):
    ada = pupil(f"seed = 1\n{QUICK}")
    for _ in range(3):
        ada.restart(new_seed=True)
    for number in (2, 3, 3, 2, 3):
        ada.do(number)
        until(lambda: ada.session.frame.step == 60)
    assert [row.name for row in ada.session.frame.futures] == ["With selection", "No selection"]


def test_a_deleted_run_loses_its_tick_until_it_is_restored(pupil):
    ada = pupil()
    ada.do(2)
    ada.do(3)
    for change, is_ticked in (
        (ada.session.futures.delete, False),
        (ada.session.futures.restore, True),
    ):
        change("With selection")
        ada.settle()
        assert ada.is_ticked(2) == is_ticked


def test_undoing_the_change_puts_the_run_right(pupil):
    ada = pupil(UNLOCKED)
    ada.session.edit(Remove((ada.someone(),)))
    ada.settle()
    ada.session.travel(lambda timeline, progress: timeline.undo(progress))
    ada.settle()
    origin = ada.session.origin
    ada.do(2)
    assert ada.session.origin is origin


def test_a_locked_lesson_refuses_a_change_by_hand_but_not_a_count(pupil, window):
    ada = pupil()
    ada.session.edit(Remove((ada.someone(),)))
    ada.session.edit(Track("mine", individual=ada.someone()))
    assert asked(ada.session, lambda timeline: [*map(str, timeline.journal)]) == ["Track mine"]
    assert window.errors == ["This lesson is locked, so its world cannot be changed by hand."]


def test_a_locked_lesson_makes_its_own_edits(pupil, window):
    edits = 'edits = [{ edit = "reseed", seed = 5 }]'
    ada = pupil(QUICK.replace("view = { speed = 3000 }", f"view = {{ speed = 3000 }}\n{edits}"))
    ada.do(2)
    assert (ada.session.frame.seed, window.errors) == (5, [])


def test_a_steps_edits_come_at_the_same_step_for_everyone(pupil):
    ada = pupil(WITH_EDITS)
    ada.player.go_to(3)
    ada.panel.go.click()
    assert (ada.player.number, asked(ada.session, lambda timeline: timeline.journal)) == (2, [])
    ada.do(2)
    run_to(ada.session, 24)
    ada.do(3)
    assert asked(ada.session, lambda timeline: [each.step for each in timeline.journal]) == [20]


def test_a_restart_keeps_the_pupils_parameters_and_not_a_steps(pupil):
    ada = pupil(WITH_EDITS.replace("locked = true", ""))
    ada.do(2)
    ada.do(3)
    ada.session.edit(SetParams({"restarts": False}))
    ada.restart()
    params = ada.session.frame.params
    assert (params.restarts, params.diagonals) == (False, False)


@pytest.mark.parametrize("name", ["Ben", "Ada"])
@pytest.mark.parametrize("saving", ["Save", "Save As", "Save to Hand In"])
def test_the_next_pupil_does_not_replace_a_hand_in(pupil, window, name, saving):
    first = pupil()
    first.take("Ada")
    [path] = first.folder.iterdir()
    handed_in = path.read_bytes()
    first.sign(name, "My own answer")
    {"Save": window.documents.save, "Save As": window.documents.save_as}.get(
        saving, first.hand_in
    )()
    first.settle()
    assert path.read_bytes() == handed_in
    assert len([*first.folder.iterdir()]) == 2


def test_a_pupil_saves_unfinished_work_to_one_file_and_the_next_to_another(pupil, window):
    ada = pupil()
    for name, files in (("Ada", 1), ("Ada", 1), ("Ben", 2)):
        ada.player.set_pupil(name)
        window.documents.save()
        ada.settle()
        assert len([*ada.folder.iterdir()]) == files


@pytest.mark.parametrize("stated", ["", "seed = 1"])
def test_two_pupils_of_one_name_take_the_lesson_in_turn(pupil, stated):
    sam = pupil(f"{stated}\n{QUICK}")
    assert sam.panel.next_pupil.isHidden()
    sam.take("Sam")
    with sam.reopening():
        sam.panel.next_pupil.click()
    sam.settle()
    assert (sam.player.number, sam.player.work.answers, sam.panel.pupil.text()) == (1, {}, "")
    assert not sam.is_ticked(2)
    sam.take("Sam")
    assert sam.results().pupils()["status"].tolist() == ["finished"] * 2


def test_a_control_that_was_saved_half_way_is_played_on(pupil, window):
    ada = pupil(QUICK.replace("speed = 3000", "speed = 1"))
    run_to(ada.session, 60)
    ada.player.go_to(3)
    ada.panel.go.click()
    until(lambda: ada.player.handout and ada.player.handout.variant and ada.session.playing)
    run_to(ada.session, 30)
    window.documents.save()
    ada.settle()
    with ada.reopening():
        window.documents.revert()
    ada.settle()
    assert (ada.is_ticked(2), ada.is_ticked(3)) == (True, False)
    run_to(ada.session, 60)
    assert ada.is_ticked(3)


def test_a_steps_edits_may_follow_a_run_that_ended_early(pupil):
    ada = pupil(SOLVED_EARLY)
    ada.do(1)
    assert ada.session.frame.ending
    assert ada.session.frame.step < 50_000
    ada.do(2)
    assert (ada.is_ticked(1), ada.player.open_run.by_hand) == (True, "")


def run_again(ada):
    """Press Run It Again, and wait until the run has gone back and come to its end once more."""
    steps = []
    ada.session.frame_changed.connect(lambda frame: steps.append(frame.step))
    ada.panel.go.click()
    until(lambda: steps and min(steps) < steps[-1] == 60 and not ada.session.playing)
    ada.settle()


def test_running_it_again_takes_a_new_seed_which_the_save_repeats_and_the_class_counts_once(pupil):
    ada = pupil()
    ada.take("Ada")
    first = ada.look_at(2).seed
    assert ada.panel.go.text() == "Run It Again"
    run_again(ada)
    seed = ada.session.frame.seed
    assert (seed != first, len(ada.session.frame.futures), ada.is_ticked(2)) == (True, 3, True)
    alone = sandbox.start("houses", seed)
    alone.advance(60)
    assert ada.session.frame.metrics["mean"] == alone.metrics["mean"]

    ada.look_at(4)
    ada.hand_in()
    with pytest.warns(UserWarning, match="a later save of the same work"):
        results = ada.results()
    assert sorted(results.pupils()["status"]) == ["doubled", "finished"]
    assert sorted(results.runs()["seed"]) == sorted([first, seed])


@pytest.mark.parametrize(("text", "number"), [(f"seed = 1\n{QUICK}", 2), (WITH_EDITS, 3)])
def test_a_run_with_the_lessons_seed_or_that_goes_on_from_another_is_only_replayed(
    pupil, text, number
):
    ada = pupil(text)
    for each in range(2, number + 1):
        ada.do(each)
    before = digest(ada.session)
    assert ada.panel.go.text() == "Watch It Again"
    run_again(ada)
    assert (digest(ada.session), len(ada.session.frame.futures)) == (before, 1)


def test_the_pupil_and_the_teacher_are_told_of_a_changed_parameter(pupil):
    ada = pupil(UNLOCKED)
    ada.session.edit(SetParams({"selection": False}))
    ada.do(2)
    assert ada.panel.status.text().startswith("You have changed Selection from on to off")
    ada.do(3)
    ada.sign("Ada")
    ada.hand_in()
    assert "the pupil changed Selection from on to off" in ada.results().pupils()["reason"][0]


def test_save_stays_put_and_starting_afresh_says_whose_answers_go(pupil, monkeypatch, qapp):
    ada, told = pupil(), []
    ada.sign("Ada", "")
    qapp.processEvents()
    place = ada.panel.hand_in.geometry()
    ada.player.answer("Better towns")
    qapp.processEvents()
    assert (ada.panel.next_pupil.isVisible(), ada.panel.hand_in.geometry()) == (True, place)
    monkeypatch.setattr(documents, "ask", lambda _, __, detail, *___: told.append(detail))
    ada.panel.next_pupil.click()
    assert told == ["Ada's answers will be lost unless they are saved."]


@pytest.mark.parametrize(("answer", "sign"), [("fitness", "✓"), ("chance", "✗")])
def test_only_a_right_answer_has_a_tick(pupil, answer, sign):
    ada = pupil(MARKED)
    ada.player.go_to(4)
    ada.player.answer(answer)
    assert ada.panel._numbers[3].text() == "4 •"
    ada.panel.question.check.click()
    ada.settle()
    assert ada.panel._numbers[3].text() == f"4 {sign}"
