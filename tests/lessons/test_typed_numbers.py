"""Numbers as pupils type them."""

import pytest

from sandbox import SandboxError
from sandbox.engine.lesson import AnswerKey, LessonStep
from sandbox.lessons.answers import Expected, is_right
from sandbox.lessons.typed_numbers import read_typed


@pytest.mark.parametrize(
    ("typed", "unit", "values"),
    [
        *((text, "", [0.5]) for text in ("0,5", ".5", "0.5.", "50%", "50 per cent", "1/2", "½")),
        *((text, "", [0.5]) for text in ("half", "1 in 2", "2 out of 4", "p = 0,500", "0·5")),
        *((text, "%", [50]) for text in ("50", "50 %", "1/2", "50% of the grazers", "５０％")),
        *((text, "turns", [40]) for text in ("about 40", "~40 Turns", "40turn", "turn 40", "4e1")),
        *((text, "", [-3]) for text in ("-3", "−3", "– 3", "minus three", "5 - 8 = -3")),
        *((text, ": 1", [3]) for text in ("3:1", "75 : 25", "3")),
        ("There are 12 dark ones", "", [12]),
        ("1½", "", [1.5]),
        ("1 500", "", [1500]),
        ("1,500", "", [1500, 1.5]),
        ("1.500", "", [1.5, 1500]),
        ("1.234,5", "", [1234.5]),
        ("5 m", "m", [5]),
        ("5 m²", "m²", [5]),
        ("none", "", [0]),
    ],
)
def test_it_is_read(typed, unit, values):
    assert [each.value for each in read_typed(typed, unit)] == pytest.approx(values)


@pytest.mark.parametrize(
    ("typed", "unit", "cause"),
    [
        ("lots", "", "in figures"),
        ("nan", "", "in figures"),
        ("40-50", "", "not a range"),
        ("40 or 50", "", "not a range"),
        ("5²", "", "one number"),
        ("over 40", "", "only the number"),
        (">= 40", "", "only the number"),
        ("fell by 3", "", "only the number"),
        ("3 fewer", "", "minus sign"),
        ("2 thousand", "", "without 'thousand'"),
        ("2k", "", "without 'k'"),
        ("3:1", "", "not a ratio"),
        ("1/0", "", "zero"),
        ("1.2.3", "", "not a number"),
        ("1e999", "", "not a number"),
        ("4 generations", "turns", "in 'turns', and not in 'generations'"),
        ("40%", "turns", "not in per cent"),
    ],
)
def test_a_refusal_names_its_cause(typed, unit, cause):
    with pytest.raises(SandboxError, match=cause):
        read_typed(typed, unit)


@pytest.mark.parametrize(
    ("key", "number", "right", "wrong"),
    [
        (AnswerKey(metric="p"), 1 / 3, ["0.33", "0.333", "33%", "1/3"], ["0.3", "0.34", "33"]),
        (AnswerKey(metric="p"), 0.302, ["0.3", "30%"], ["0", "0.31"]),
        (AnswerKey(metric="p"), 412, ["412", "412.0"], ["410", "413"]),
        (AnswerKey(metric="p"), 0, ["0", "none"], ["0.001"]),
        (AnswerKey(metric="p", within=0.05), 0.45, ["0.4", "0.5"], ["0.39", "0.51"]),
        (AnswerKey(0.33), 0.33, ["1/3", "0.333"], ["0.3", "0.34"]),
        (AnswerKey(50), 50, ["50"], ["50.2", "49"]),
    ],
)
def test_how_near_a_number_must_be(key, number, right, wrong):
    step, expected = LessonStep("Step", question="?", answer=key), Expected(number=number)
    assert [typed for typed in right + wrong if is_right(step, typed, expected)] == right
