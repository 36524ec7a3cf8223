"""A folder of a class's saves, and a line for each run."""

import csv
import warnings
from functools import partial

import numpy as np
import pytest
from msgspec.structs import replace

import sandbox
from sandbox.kit.edits import Remove, SetParams, Track
from sandbox.lab.loaded_runs import load_runs
from sandbox.lab.rows import pupil_rows
from sandbox.lab.run_lines import run_lines
from sandbox.lessons.variants import control_name
from sandbox.storage.sources import resolve
from sandbox.storage.tables import write_rows
from tests.support.lessons import LESSON, hand_in, lesson_file, played

QUESTION = "4. What does selection add?"
UNLOCKED = LESSON.replace("locked = true", "")
both_formats = pytest.mark.parametrize("released", [False, True])


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "class"


def read(folder):
    with warnings.catch_warnings(action="ignore"):
        return sandbox.read_results(folder)


def statuses(folder):
    return read(folder).pupils()["status"].tolist()


def editing(*edits, at=20, last=60):
    """A way to play a run. Each edit is made by hand at that step, and may be a function."""

    def play(timeline):
        played(timeline, at)
        for edit in edits:
            timeline.edit(edit(timeline) if callable(edit) else edit)
        return played(timeline, last - at)

    return play


def removal(timeline):
    return Remove(tuple(timeline.simulation.living()[:5].tolist()))


def tracking(timeline):
    return Track("mine", individual=int(timeline.simulation.living()[0]))


def test_only_finished_hand_ins_of_the_lesson_count_and_each_once(tmp_path):
    lesson, folder = lesson_file(tmp_path), tmp_path / "class"
    hand_in(lesson, folder / "a1.json", "ada\u00a0", 2)
    counted = [
        hand_in(lesson, folder / "a2.json", "Ada", 2, minute=1),
        hand_in(lesson, folder / "b.json", "Zoë", 3, answer="=1+1"),
    ]
    hand_in(lesson, folder / "c.json", "Copy", 3, minute=5)
    hand_in(lesson, folder / "d.json", "Blank", 4, answer=" ")
    hand_in(lesson, folder / "e.json", "Early", 5, control=partial(played, steps=3))
    hand_in(lesson, folder / "f.json", "", 6)
    hand_in(lesson_file(tmp_path, LESSON.replace("= 60", "= 50")), folder / "g.json", "Old", 7)
    hand_in("houses", folder / "h.json", "Plain", 8)

    with pytest.warns(UserWarning, match="left out") as warned:
        results = sandbox.read_results(folder)
    assert len(warned) == 7
    pupils = results.pupils()
    assert dict(zip(pupils["file"], pupils["status"], strict=True)) == {
        "a1.json": "doubled",
        "a2.json": "finished",
        "b.json": "finished",
        "c.json": "doubled",
        "d.json": "unfinished",
        "e.json": "unfinished",
        "f.json": "unfinished",
        "g.json": "another lesson",
        "h.json": "another lesson",
    }
    assert results.runs()["pupil"].tolist() == ["Ada", "Zoë"] * 2
    mean = np.mean([each["mean"] for each in counted])
    assert results.summary("mean")["value_mean"][1] == pytest.approx(mean)

    write_rows(tmp_path / "class.csv", pupil_rows(load_runs(folder)))
    with (tmp_path / "class.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["pupil"]: row for row in csv.DictReader(file)}
    assert rows["Zoë"][QUESTION] == "'=1+1"


@pytest.mark.parametrize(("stated", "pupils"), [("seed = 3", "AB"), ("", "ABC")])
def test_pupils_may_share_a_seed_that_the_file_or_the_teacher_gives(tmp_path, stated, pupils):
    lesson = lesson_file(tmp_path, f"{stated}\n{LESSON}")
    for pupil in pupils:
        hand_in(lesson, tmp_path / "class" / f"{pupil}.json", pupil, 3)
    assert sandbox.read_results(tmp_path / "class").pupils()["status"].tolist() == [
        "finished"
    ] * len(pupils)


@both_formats
@pytest.mark.parametrize("run", ["first", "control"])
@pytest.mark.parametrize("steps", [0, 5])
def test_a_tick_without_its_run_is_not_finished(tmp_path, folder, run, steps, released):
    short = {run: partial(played, steps=steps)}
    hand_in(lesson_file(tmp_path), folder / "a.json", "Ada", 1, released=released, **short)
    results = read(folder)
    assert results.pupils()["reason"].tolist() == [f"step {2 + (run == 'control')} is not done"]
    assert results.summary("mean")["runs"].tolist() == [0]


@both_formats
@pytest.mark.parametrize(("steps", "status"), [(2, "unfinished"), (30, "finished")])
def test_a_tick_for_a_wait_needs_a_run_that_got_there(tmp_path, folder, steps, status, released):
    wait = 'wait_for = { metric = "evaluations", above = 1000 }'
    lesson = lesson_file(tmp_path, LESSON.replace("view = { speed = 10 }", wait))
    first = partial(played, steps=steps)
    metrics = hand_in(lesson, folder / "a.json", "Ada", 1, first=first, released=released)
    assert (metrics["evaluations"] >= 1000) == (status == "finished")
    assert statuses(folder) == [status]


@both_formats
@pytest.mark.parametrize("run", ["first", "control"])
@pytest.mark.parametrize(
    ("text", "edits"),
    [
        (LESSON, [removal]),
        (UNLOCKED, [removal]),
        (LESSON, [SetParams({"diagonals": True})]),
    ],
    ids=["locked", "unlocked", "a locked parameter"],
)
def test_a_run_changed_by_hand_is_not_pooled(tmp_path, folder, run, text, edits, released):
    lesson = lesson_file(tmp_path, text)
    hand_in(lesson, folder / "a.json", "Ada", 1, released=released)
    hand_in(lesson, folder / "b.json", "Bea", 2, released=released, **{run: editing(*edits)})
    results = read(folder)
    assert results.pupils()["status"].tolist() == ["finished", "changed by hand"]
    assert results.pupils()[QUESTION].tolist() == ["Better towns"] * 2
    assert results.runs()["pupil"].tolist() == ["Ada"] * 2


@both_formats
@pytest.mark.parametrize("put_back", [False, True])
def test_a_free_parameter_sets_a_run_apart_unless_it_is_put_back(
    tmp_path, folder, put_back, released
):
    def first(timeline):
        editing(SetParams({"selection": False}), last=40)(timeline)
        if put_back:
            timeline.edit(SetParams({"selection": True}))
        return played(timeline, 20)

    lesson = lesson_file(tmp_path, UNLOCKED)
    hand_in(lesson, folder / "a.json", "Ada", 1, released=released)
    hand_in(lesson, folder / "b.json", "Bea", 2, released=released, first=first)
    assert statuses(folder)[1] == ("changed by hand" if put_back else "finished")
    assert read(folder).summary("mean")["runs"].tolist() == ([1, 1] if put_back else [2, 1, 1])
    if not put_back:
        note = "in the run “With selection”, the pupil changed Selection from on to off"
        assert read(folder).pupils()["reason"].tolist() == ["", note]
        assert load_runs(folder).labels()[3] == "With selection, Selection off"


@both_formats
@pytest.mark.parametrize(
    ("text", "play"),
    [
        (LESSON, editing(tracking)),
        (LESSON.replace("locked = true", "locked = true\ntools = true"), editing(removal)),
    ],
    ids=["tracking", "tools"],
)
def test_edits_that_the_lesson_allows_count(tmp_path, folder, text, play, released):
    lesson = lesson_file(tmp_path, text)
    hand_in(lesson, folder / "a.json", "Ada", 1, first=play, control=play, released=released)
    assert statuses(folder) == ["finished"]


@both_formats
def test_every_run_counts_from_where_the_lesson_ends(tmp_path, folder, released):
    def rewound(timeline):
        played(timeline).seek(10)
        return timeline

    lesson, longer = lesson_file(tmp_path, f"seed = 1\n{LESSON}"), partial(played, steps=75)
    hand_in(lesson, folder / "a.json", "Ada", 1, released=released)
    hand_in(lesson, folder / "b.json", "Bea", 1, first=longer, control=rewound, released=released)
    toying = editing(removal, at=60, last=70)
    hand_in(lesson, folder / "c.json", "Cy", 1, control=toying, released=released)
    assert statuses(folder) == ["finished"] * 3
    runs = read(folder).runs("mean")
    assert set(runs["step"]) == {60}
    assert len(set(runs["value"])) == 2


@pytest.mark.parametrize(("at", "status"), [(0, "unfinished"), (20, "finished")])
def test_a_steps_edits_count_only_at_their_time(tmp_path, folder, at, status):
    steps = """run_to = 20

[[lesson.steps]]
title = "Diagonals"
edits = [{ edit = "set", values = { diagonals = true } }]
"""
    text = LESSON.replace("view = { speed = 10 }\n", steps)
    first = editing(SetParams({"diagonals": True}), at=at)
    work = {"done": [2, 3, 4], "answers": {"1": "worse", "5": "More"}}
    hand_in(lesson_file(tmp_path, text), folder / "a.json", "Ada", 1, first=first, **work)
    assert statuses(folder) == [status]


def test_the_lessons_control_is_the_summarys(tmp_path, folder):
    lesson = lesson_file(tmp_path)
    for seed in (1, 2):
        hand_in(lesson, folder / f"{seed}.json", f"Pupil {seed}", seed)
    summary = read(folder).summary("mean")
    assert summary["treatment"].tolist() == ["No selection", "With selection"]
    assert summary["difference"][1] == pytest.approx(np.diff(summary["value_mean"])[0])


@pytest.mark.parametrize(
    ("name", "control"),
    [
        ("islands/selection", "No drought"),
        ("islands/camouflage", "No hunters"),
        ("islands/barrier", "No barrier"),
        ("islands/predator-prey", "No hunters"),
        ("islands/bottleneck", "Cut off"),
    ],
)
def test_a_lesson_that_names_no_control_has_the_one_that_its_text_means(name, control):
    lesson = replace(resolve(name).briefing.handout.lesson, control=None)
    assert control_name(lesson) == control


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("add?", "add ?"),
        ("Does selection matter?", "Does selection matter"),
        ("No selection", "No Selection"),
        ("[lesson]", "[params]\ndiagonals = false\n[lesson]"),
    ],
)
def test_a_copy_with_other_words_is_the_same_lesson(tmp_path, folder, old, new):
    for seed, text in enumerate([LESSON.replace(old, new), LESSON, LESSON]):
        hand_in(lesson_file(tmp_path, text), folder / f"{seed}.json", f"P{seed}", seed)
    results = read(folder)
    assert results.pupils()[QUESTION].tolist() == ["Better towns"] * 3
    assert ("read “What does selection add ?”" in results.pupils()["reason"][0]) == (old == "add?")
    assert results.summary("mean")["runs"].tolist() == [3, 3]


def test_the_answers_to_another_question_or_version_are_in_the_table(tmp_path, folder):
    other = LESSON.replace("What does selection add?", "Why?")
    for seed, text in enumerate([other, LESSON.replace("= 60", "= 50"), LESSON, LESSON]):
        hand_in(lesson_file(tmp_path, text), folder / f"{seed}.json", f"P{seed}", seed)
    pupils = read(folder).pupils()
    assert pupils["status"].tolist() == ["finished", "another lesson", "finished", "finished"]
    assert pupils["4. Why?"].tolist() == ["Better towns", "", "", ""]
    assert pupils[QUESTION].tolist() == ["", *["Better towns"] * 3]


@pytest.mark.parametrize(
    ("stated", "second", "status"),
    [
        ("", {"seed": 2}, "finished"),
        ("", {"seed": 1, "answer": "Revised"}, "doubled"),
        ("seed = 1", {"seed": 1, "answer": "Another Sam's"}, "finished"),
        ("seed = 1", {"seed": 1}, "doubled"),
        ("seed = 1", {"seed": 1, "id": "b"}, "finished"),
        ("seed = 1", {"seed": 1, "id": "a", "answer": "Revised"}, "doubled"),
    ],
)
def test_two_pupils_of_one_name_both_count(tmp_path, folder, stated, second, status):
    lesson = lesson_file(tmp_path, f"{stated}\n{LESSON}")
    hand_in(lesson, folder / "a.json", "Sam", 1, id="a" * ("id" in second))
    hand_in(lesson, folder / "b.json", "Sam", minute=1, **second)
    assert statuses(folder) == [status, "finished"]
    for lines in run_lines(load_runs(folder), "mean").settings.values():
        assert len({line.name for line in lines}) == statuses(folder).count("finished")


def test_a_class_with_nothing_finished_is_still_listed(tmp_path):
    hand_in(lesson_file(tmp_path), tmp_path / "class" / "a.json", "Ada", 1, answer="")
    with pytest.warns(UserWarning, match="step 4 has no answer"):
        results = sandbox.read_results(tmp_path / "class")
    assert results.pupils()["pupil"].tolist() == ["Ada"]
    assert results.summary("mean")["runs"].tolist() == [0]


def test_a_line_can_be_a_share_of_another_metric(tmp_path):
    series = sandbox.sweep("houses", seeds=2, steps=5, out=tmp_path).series("mean", "best")
    [lines] = run_lines(load_runs(tmp_path), "mean", "best").settings.values()
    assert [line.name for line in lines] == ["Seed 1", "Seed 2"]
    drawn = np.concatenate([line.values for line in lines])
    assert drawn == pytest.approx(100 * series["mean"] / series["best"])
