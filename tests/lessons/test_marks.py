"""A class's marks: from the key, from each pupil's own run, and from the teacher."""

import csv
import math
import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from sandbox import SandboxError
from sandbox.kit.edits import Remove
from sandbox.lab.comparison import compare
from sandbox.lab.loaded_runs import load_runs
from sandbox.lab.run_lines import run_lines
from sandbox.lab.summary import footnote, summary_table
from sandbox.lessons.answers import Expected, expected_answers
from sandbox.lessons.runs import begin_run
from sandbox.lessons.teachers_marks import MARKS_FILE, ChosenKey, change_marks
from sandbox.lessons.variants import variant_origin
from sandbox.lessons.work import Seen, Work
from sandbox.storage import savefile
from sandbox.storage.document import Document
from sandbox.storage.drafts.from_run import from_its_beginning
from sandbox.storage.scenario import read_scenario
from sandbox.storage.sources import configured, open_source
from sandbox.ui.commands.results import summary
from tests.support.lessons import MARKED, lesson_file, marked_hand_in, played

FROZEN = Path(__file__).parents[1] / "frozen" / "format-2"
MEAN = 'answer = { metric = "mean", within = 0.01 }'


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "class"


@pytest.fixture
def give(tmp_path, folder):
    def give(pupil, seed, text=MARKED, file="", **options):
        path = folder / (file or f"{pupil}.json")
        return marked_hand_in(lesson_file(tmp_path, text), path, pupil, seed, **options)

    return give


def sheet(folder):
    """Each file's marks for steps 3, 4 and 5. None is still to be marked."""
    work = load_runs(folder).class_work
    return {
        Path(each.file).stem: [mark.points for mark in work.marks_of(each).values() if mark.worth]
        for each in work.hand_ins
    }


def hand_in_of(folder, file):
    work = load_runs(folder).class_work
    return work, next(each for each in work.hand_ins if each.file == file)


def mark(folder, file, number, points):
    work, hand_in = hand_in_of(folder, file)
    answered = work.marks_of(hand_in)[number].answered
    change_marks(folder, lambda marks: marks.with_mark(answered, points))


def overrule(folder, file, status):
    _, hand_in = hand_in_of(folder, file)
    was = hand_in.overruled or hand_in.status
    change_marks(folder, lambda marks: marks.with_status(hand_in.fingerprint, file, status, was))


def test_each_pupil_is_marked_against_their_own_run(give, folder):
    adas = give("Ada", 1)
    bens = give("Ben", 2, answers={3: f"{adas:.3f}", 4: "chance", 5: ""})
    give("Cy", 3, answers={3: "lots"})
    give("Di", 4, steps=5)
    assert abs(adas - bens) > 0.01
    assert sheet(folder) == {
        "Ada": [2, 1, None],
        "Ben": [0, 0, 0],
        "Cy": [None, 1, None],
        "Di": [None, 1, None],
    }


def test_a_prediction_earns_its_marks_by_being_made_in_time(give, folder):
    text = MARKED.replace("prediction = true", "prediction = true\nmarks = 1")
    give("Ada", 1, text)
    give("Ben", 2, text, late=frozenset({1}), answers={1: "rise"})
    work, ada = hand_in_of(folder, "Ada.json")
    assert work.marks_of(ada)[1].expected.choices == ("rise",)
    assert [points[0] for points in sheet(folder).values()] == [1, 0]
    assert [row["reason"] for row in work.rows()] == ["", "the prediction in step 1 was late"]


@pytest.mark.parametrize("name", ["Ben Smith", "Benn"])
@pytest.mark.parametrize("file", ["later.json", "ben.json"])
def test_a_corrected_name_keeps_one_pupil_and_the_marks(give, folder, name, file):
    give("ben", 1, id="x", answers={5: "Because."})
    mark(folder, "ben.json", 5, 1.5)
    give(name, 1, file=file, id="x", answers={5: "Because."}, minute=1)
    assert sheet(folder) == {"ben": []} | {Path(file).stem: [2, 1, 1.5]}
    mark(folder, file, 5, None)
    assert sheet(folder)[Path(file).stem] == [2, 1, None]


@pytest.mark.parametrize(
    ("first", "second", "answer"),
    [
        ("Ada", "Ben", "Because."),
        ("Pupil 1", "Pupil 2", "Because."),
        ("Ada Lee", "Ava Lee", "My own."),
        ("Ben", "Ben Jones", "My own, checked."),
    ],
)
def test_two_pupils_with_copies_of_one_save_stay_two(give, folder, first, second, answer):
    text, final = f"seed = 1\n{MARKED}", frozenset({5} if "checked" in answer else ())
    give(first, 1, text, "a.json", id="x", answers={5: "Because."}, final=final)
    give(second, 1, text, "b.json", id="x", answers={5: answer}, final=final, minute=1)
    mark(folder, "a.json", 5, 3)
    assert sheet(folder) == {"a": [2, 1, 3], "b": [2, 1, None]}
    work, later = hand_in_of(folder, "b.json")
    assert work.notes_on(later) == f"this work was also saved by “{first}”"


def test_the_teachers_marks_survive_a_renamed_file_and_late_hand_ins(give, folder):
    give("Ada", 1)
    give("Ben", 2, error=1)
    handed_in = (folder / "Ada.json").read_bytes()
    for file, number, points in (("Ada.json", 5, 2.5), ("Ben.json", 5, 1), ("Ben.json", 3, 1)):
        mark(folder, file, number, points)
    (folder / "Ada.json").rename(folder / "renamed.json")
    give("Abe", 3, answers={5: "Ada says why."})
    give("Ben", 2, file="again.json", error=1, answers={5: "Second thoughts."}, minute=1)
    assert sheet(folder) == {
        "Abe": [2, 1, None],
        "renamed": [2, 1, 2.5],
        "Ben": [],
        "again": [1, 1, None],
    }
    assert (folder / "renamed.json").read_bytes() == handed_in


def test_a_mark_stays_however_an_accent_is_stored(give, folder):
    give("Zo\u00eb", 1, file="z.json", id="x", answers={5: "Caf\u00e9"})
    mark(folder, "z.json", 5, 1.5)
    give("Zoe\u0308", 1, file="z.json", id="x", answers={5: "Cafe\u0301"})
    assert sheet(folder) == {"z": [2, 1, 1.5]}


def test_an_earlier_unfinished_save_is_not_marked_again(give, folder):
    give("Ada", 1, file="draft.json", answers={5: ""})
    give("Ada", 2, minute=1)
    assert sheet(folder) == {"Ada": [2, 1, None], "draft": []}


def test_an_overruled_status_follows_its_hand_in_and_pools_only_whole_runs(give, folder):
    give("Ada", 1)
    give("Ben", 2, steps=5)
    overrule(folder, "Ada.json", "unfinished")
    overrule(folder, "Ben.json", "finished")
    (folder / "Ben.json").rename(folder / "b.json")
    shutil.copy(folder / "b.json", folder / "copy.json")
    loaded = load_runs(folder)
    statuses = sorted((each.pupil, each.status) for each in loaded.class_work.hand_ins)
    assert statuses == [("Ada", "unfinished"), ("Ben", "doubled"), ("Ben", "finished")]
    assert [(each.pupil, each.step) for each in loaded.outcomes] == [("Ben", 20)]


def test_a_key_that_one_pupil_altered_does_not_count(give, folder):
    altered = MARKED.replace('answer = "fitness"', 'answer = "chance"\nmarks = 50')
    altered = altered.replace(MEAN, 'answer = { metric = "best" }')
    give("Abe", 1, altered, answers={4: "chance"})
    give("Abe", 1, altered, file="again.json", answers={4: "chance"}, minute=1)
    give("Ben", 2)
    assert sheet(folder)["again"] == sheet(folder)["Ben"] == [None, None, None]
    give("Cy", 3)
    assert sheet(folder)["again"] == [2, 0, None]
    work, abe = hand_in_of(folder, "again.json")
    assert (work.out_of, work.notes_on(abe)) == (
        6,
        "its copy has another key for 3 and 4, which was not used",
    )


def test_the_teachers_own_copy_outvotes_the_class(give, folder, tmp_path):
    give("Ada", 1, MARKED.replace(MEAN, ""))
    assert sheet(folder) == {"Ada": [None, 1, None]}
    own = lesson_file(tmp_path, MARKED.replace('answer = "fitness"', 'answer = "chance"'))
    key = ChosenKey(own.name, read_scenario(own).briefing.handout.lesson)
    change_marks(folder, lambda marks: replace(marks, key=key))
    assert sheet(folder) == {"Ada": [2, 0, None]}


def test_a_question_that_one_of_two_pupils_took_out_is_still_asked(give, folder):
    without = MARKED[: MARKED.index('question = "Why?"')]
    give("Abe", 1, without)
    give("Ben", 2)
    assert sheet(folder) == {"Abe": [2, 1, None], "Ben": [2, 1, None]}


def test_marks_in_a_folder_below_are_not_passed_over_in_silence(give, folder):
    give("Ada", 1)
    mark(folder, "Ada.json", 5, 1)
    assert load_runs(folder).unread == ()
    assert any("their folder is opened" in each for each in load_runs(folder.parent).unread)


def test_a_damaged_file_of_marks_is_named_and_never_replaced(give, folder):
    give("Ada", 1)
    (folder / MARKS_FILE).write_text('{"marks": [', encoding="utf-8")
    for use in (load_runs, lambda folder: change_marks(folder, lambda marks: marks)):
        with pytest.raises(SandboxError, match=f"{MARKS_FILE}: mend these marks"):
            use(folder)
    assert (folder / MARKS_FILE).read_text(encoding="utf-8") == '{"marks": ['


def test_the_marks_reach_the_summary_command(give, folder):
    give("=Ada()", 1, file="a.json", answers={5: "@SUM(A1)"})
    give("Ben", 2, error=1)
    mark(folder, "a.json", 5, 1.5)
    out = folder / "class.csv"
    summary(folder, metric="mean", pupils=out)
    names = "pupil", "5. Why?", "mark_3", "mark_4", "mark_5", "total", "out_of", "to_mark"
    with out.open(encoding="utf-8-sig", newline="") as file:
        assert [[row[name] for name in names] for row in csv.DictReader(file)] == [
            ["'=Ada()", "'@SUM(A1)", "2", "1", "1.5", "4.5", "6", "0"],
            ["Ben", "Ben says why.", "0", "1", "", "1", "6", "1"],
        ]


def test_a_released_hand_in_is_collected_whole_and_can_be_marked(give, folder):
    shutil.copytree(FROZEN / "hand-ins", folder)
    answers = {"less varied", "The south has fewer shades."}
    assert set(sheet(folder)["bottleneck"]) == {None}
    work, hand_in = hand_in_of(folder, "bottleneck.json")
    assert (hand_in.status, list(hand_in.curves)) == ("finished", ["Cut off", "With rafts"])
    for number in work.lesson.questions:
        mark(folder, "bottleneck.json", number, 1)
    [row] = load_runs(folder).class_work.rows()
    assert row["total"] == row["out_of"] > 0
    assert answers <= set(row.values())
    give("Ada", 1)
    give("Ben", 2)
    row = load_runs(folder).class_work.rows()[-1]
    assert (row["status"], answers <= set(row.values())) == ("another lesson", True)
    assert math.isnan(row["total"])


@pytest.mark.parametrize("path", sorted(FROZEN.glob("lessons/*.toml")), ids=lambda path: path.stem)
def test_a_released_lesson_opens_and_its_answers_are_collected(path, folder):
    timeline = open_source(path, 1)
    lesson = timeline.origin.briefing.handout.lesson
    answers = {at: (lesson.steps[at - 1].choices or ["Because."])[0] for at in lesson.questions}
    folder.mkdir()
    savefile.save(Document(timeline, lesson_work=Work("Ada", answers=answers)), folder / "a.json")
    work, ada = hand_in_of(folder, "a.json")
    assert [*work.answers_of(ada).values()] == [*answers.values()]
    assert work.left_to_mark(ada) == work.out_of == [*answers.values()].count("Because.") > 0


def own_key(tmp_path, key, text=MARKED):
    """A run of MARKED to its end, with this key in step 3, and the run's history."""
    timeline = played(open_source(lesson_file(tmp_path, text.replace(MEAN, key)), 1), 20)
    return timeline, timeline.history.columns()


def test_a_key_reads_a_change_a_difference_and_the_largest(tmp_path):
    asked = """[[lesson.steps]]
title = "Compare"
restart = "No selection"
run = true
question = "By how much?"
[lesson.steps.answer]
metric = "2 * mean"
variant = "With selection"
minus = "No selection"
since = 3
at = 9
[[lesson.steps]]
title = "Rank"
question = "Which?"
choices = ["mean", "best", "best too"]
answer = { largest = ["mean", "best", "best - 0.5"], within = 0.5 }
[[lesson.steps]]
title = "Nothing"
question = "And?"
answer = { metric = "mean / 0" }
"""
    timeline, first = own_key(tmp_path, "", MARKED.replace("marks = 2", asked))
    assert 4 not in expected_answers(timeline, Work())
    begin_run(timeline, configured(variant_origin(timeline.origin, "No selection"), 1, {}))
    second = played(timeline, 20).history.columns()
    reopened = savefile.decode(savefile.encode(Document(timeline)), to_run=False).timeline
    found, gap = expected_answers(reopened, Work()), first["mean"] - second["mean"]
    assert found[4].number == pytest.approx(2 * (gap[9] - gap[3]))
    assert (found[5].choices, found[6]) == (("best", "best too"), Expected())


def test_a_key_reads_the_run_before_a_later_steps_edits(tmp_path):
    timeline, _ = own_key(tmp_path, MEAN)
    doomed = timeline.simulation.living()[:30].tolist()
    later = f'[[lesson.steps]]\ntitle = "Cull"\nedits = [{{ edit = "remove", ids = {doomed} }}]'
    text = MARKED.replace("marks = 2", f'{later}\nquestion = "And now?"\n{MEAN}')
    timeline, history = own_key(tmp_path, MEAN, text)
    assert 4 not in expected_answers(timeline, Work())
    timeline.edit(Remove(tuple(doomed)))
    after = timeline.simulation.values()["mean"]
    found = expected_answers(played(timeline, 3), Work())
    assert found[3].number == history["mean"][20] != found[4].number == after


def test_a_key_reads_where_a_wait_ended_however_far_the_run_was_played(tmp_path):
    wait = 'wait_for = { metric = "evaluations", above = 1000 }'
    timeline, history = own_key(tmp_path, MEAN, MARKED.replace("view = { speed = 3000 }", wait))
    time = int((history["evaluations"] >= 1000).argmax())
    assert 0 < time < 20
    assert expected_answers(timeline, Work())[3] == Expected((), history["mean"][time], time)


def test_an_answer_stays_with_the_run_that_was_open(tmp_path):
    timeline, first = own_key(tmp_path, MEAN)
    seen = Work(seen={3: Seen(timeline.future.number, 20)})
    begin_run(timeline, configured(timeline.origin, 2, {}))
    second = played(timeline, 20).history.columns()
    assert expected_answers(timeline, seen)[3].number == first["mean"][20] != second["mean"][20]
    assert expected_answers(timeline, Work())[3].number == second["mean"][20]


@pytest.mark.parametrize("done", [{2}, {2, 5}])
def test_an_overruled_pupil_who_corrects_the_name_counts_once_and_keeps_marks(give, folder, done):
    give("ben smtih", 1, file="old.json", id="b", done=frozenset({2}), answers={5: "So."})
    overrule(folder, "old.json", "finished")
    mark(folder, "old.json", 5, 2)
    give(
        "Ben Smith", 1, file="new.json", id="b", done=frozenset(done), answers={5: "So."}, minute=1
    )
    loaded = load_runs(folder)
    statuses = {each.file: each.status for each in loaded.class_work.hand_ins}
    assert statuses == {"new.json": "finished", "old.json": "doubled"}
    assert {each.file for each in loaded.outcomes} == {"new.json"}
    assert (sheet(folder), loaded.class_work.lost_notice) == ({"new": [2, 1, 2], "old": []}, "")


def test_the_sheet_names_a_marked_pupil_whose_hand_in_has_gone(give, folder):
    for seed, name in enumerate(("Ada King", "Ben", "Cy")):
        give(name, seed)
        mark(folder, f"{name}.json", 5, 1)
    assert load_runs(folder / "Ben.json").class_work.lost_notice == ""
    (folder / "Ada King.json").unlink()
    assert "There are marks for Ada King, but no hand-in." in load_runs(folder).unread[0]


def test_the_export_begins_with_the_total_and_has_the_marked_runs_seed(tmp_path, folder):
    timeline = played(open_source(lesson_file(tmp_path, MARKED), 1), 20)
    begin_run(timeline, configured(timeline.origin, 2, {}))
    folder.mkdir()
    savefile.save(
        Document(timeline, lesson_work=Work("Ada", done=frozenset({2}))), folder / "a.json"
    )
    [row] = load_runs(folder).class_work.rows()
    assert (list(row)[:3], row["seed"], row["step"]) == (["pupil", "status", "total"], 1, 20)


def test_a_class_summary_has_titles_and_its_figure_the_lessons_order(give, folder):
    give("Ada", 1, MARKED.replace("[lesson]", '[lesson]\ncontrol = "No selection"'))
    loaded = load_runs(folder)
    comparison = compare(loaded, "mean")
    assert list(run_lines(loaded, "mean").settings) == ["With selection", "No selection"]
    assert summary_table(comparison)[0][-1] == "difference"
    assert footnote(comparison).startswith(f"Of each run, {loaded.metric('mean').title}:")


@pytest.mark.parametrize(("has_steps", "is_edited", "seed"), [(1, 0, None), (0, 0, 9), (1, 1, 9)])
def test_pupils_get_their_own_seeds_unless_the_lesson_needs_its_run(has_steps, is_edited, seed):
    timeline = open_source("houses", 9)
    if is_edited:
        timeline.edit(Remove((int(timeline.simulation.living()[0]),)))
    draft = from_its_beginning(timeline)
    draft.steps += [{"title": "Look"}] * has_steps
    assert draft.origin().seed == seed
    draft.choose_seed(True)
    assert draft.origin().seed == 9
