"""Answer keys, marks and predictions in a lesson's file."""

import math

import pytest

from sandbox import SandboxError
from sandbox.storage.scenario import read_scenario, scenario_text
from sandbox.util.formulas import value_of
from tests.support.lessons import LESSON, lesson_file

ASKED = LESSON + '\n[[lesson.steps]]\ntitle = "Last"\n'
NUMBER, CHOICE = 'question = "?"\n', 'question = "?"\nchoices = ["up", "down"]\n'


@pytest.mark.parametrize(
    ("before", "wrong", "cause"),
    [
        ("", "answer = 0", "needs a question"),
        ("", 'choices = ["a"]', "needs a question"),
        ("", "marks = 0", "needs a question"),
        (NUMBER, "marks = -1", "marks"),
        (NUMBER, "prediction = true", "something to run"),
        (NUMBER, 'answer = ["a"]', "needs choices"),
        (NUMBER, "answer = nan", "answer"),
        (NUMBER, "answer = { within = 1 }", "one of value, metric"),
        (NUMBER, "answer = { value = 1, at = 3 }", "only within"),
        (NUMBER, 'answer = { metric = "meen" }', "did you mean 'mean'"),
        (NUMBER, 'answer = { metric = "2 * (best - meen)" }', "did you mean 'mean'"),
        (NUMBER, 'answer = { metric = "2 mean + 1" }', "cannot read the formula"),
        (NUMBER, 'answer = { metric = "max(mean)" }', "cannot read the formula"),
        (NUMBER, 'answer = { metric = "mean", variant = "No selectoin" }', "did you mean"),
        (NUMBER, 'answer = { metric = "mean", at = 61 }', "stop at 60"),
        (NUMBER, 'answer = { metric = "mean", at = 5, since = 5 }', "earlier than at"),
        (NUMBER, 'answer = { metric = "mean", witin = 1 }', "unknown field `witin`"),
        (CHOICE, 'answer = "dwon"', "did you mean 'down'"),
        (CHOICE, "answer = 2", "quotation marks"),
        (CHOICE, 'unit = "%"', "cannot go with choices"),
        (CHOICE, 'answer = { metric = "mean" }', "needs cases"),
        (CHOICE, 'answer = { largest = ["mean"] }', "one metric for each choice"),
        (CHOICE, 'answer = { metric = "mean", cases = [{ choice = "upp" }] }', "mean 'up'"),
    ],
)
def test_a_mistake_in_a_key_names_its_line(tmp_path, before, wrong, cause):
    line = (ASKED + before).count("\n") + 1
    with pytest.raises(SandboxError, match=rf"line {line}\b") as raised:
        read_scenario(lesson_file(tmp_path, ASKED + before + wrong))
    assert cause in str(raised.value)


@pytest.mark.parametrize(
    ("keys", "worth"),
    [
        (NUMBER, 1),
        (NUMBER + "answer = 0", 1),
        (NUMBER + 'answer = "Because."\nmarks = 3\nfeedback = "Yes."', 3),
        (NUMBER + 'answer = { metric = "100 * mean / best", since = 0 }\nunit = "%"', 1),
        (CHOICE, 0),
        (CHOICE + 'answer = ["up", "down"]', 1),
        (CHOICE + 'answer = { smallest = ["mean", "best"], minus = "With selection" }', 1),
        (CHOICE + 'answer = "up"\nprediction = true\nrun = true', 0),
        (CHOICE + 'answer = { metric = "mean", cases = [{ choice = "up", above = 0 }] }', 1),
    ],
)
def test_a_key_is_written_again_whole(tmp_path, keys, worth):
    origin = read_scenario(lesson_file(tmp_path, ASKED + keys))
    lesson = origin.briefing.handout.lesson
    again = read_scenario(lesson_file(tmp_path, scenario_text(origin)))
    assert again.briefing.handout.lesson == lesson
    assert lesson.steps[-1].worth == worth


def test_formulas():
    values = {"p": 0.25, "deep jaws": 30, "a^b": 2, "none": 0}
    assert value_of("2 × p * (1 - p)", values) == 0.375
    assert value_of("sqrt(p) + p² + abs(-p^2)", values) == 0.625
    assert value_of("deep jaws", values) == 30
    assert value_of("'deep jaws' / 'a^b'", values) == 15
    for formula in ("p / none", "sqrt(-p)", "q + 1", "9^9^9^9"):
        assert math.isnan(value_of(formula, values))
