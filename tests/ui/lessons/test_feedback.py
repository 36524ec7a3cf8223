"""Checking an answer, and making a prediction."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QRadioButton

from tests.support.lessons import MARKED
from tests.support.window import run_to, until
from tests.ui.lessons.test_pupils import pupil  # noqa: F401


@pytest.fixture
def ada(pupil):  # noqa: F811
    return pupil(MARKED)


def choose(ada, text):
    choices = ada.panel.question.findChildren(QRadioButton)
    next(each for each in choices if each.accessibleName() == text).click()


def check(ada, typed=""):
    """Type an answer and press Check. Return the feedback, or else why there is none."""
    question = ada.panel.question
    if typed:
        question.box.selectAll()
        QTest.keyClicks(question.box, typed)
    question.check.click()
    ada.settle()
    card = question.feedback
    return question.hint.text() if card.isHidden() else card.accessibleName()


def reopen(ada):
    ada.window.documents.save()
    ada.settle()
    with ada.reopening():
        ada.window.documents.revert()
    ada.settle()


def test_the_first_checked_answer_is_final_also_after_reopening(ada):
    ada.look_at(4)
    assert check(ada) == "Give an answer first."
    choose(ada, "fitness")
    choose(ada, "chance")
    told = "Not right. The answer: fitness\n\nChance only breaks ties."
    assert check(ada) == told
    reopen(ada)
    choose(ada, "fitness")
    ada.player.answer("fitness")
    assert ada.player.work.answers == {4: "chance"}
    assert ada.panel.question.feedback.accessibleName() == told
    assert ada.panel.question.check.isHidden()


def test_a_number_is_checked_against_the_run_that_the_pupil_saw(ada):
    ada.look_at(3)
    assert "finish step 2 first" in check(ada, "5")
    ada.do(2)
    mean = ada.look_at(3).metrics["mean"]
    assert "not a range" in check(ada, "5-6")
    assert ada.player.work.final == set()
    told = f"Right. In your run, at generation 20: {mean:.4g}"
    assert check(ada, f"about {mean:.2f}".replace(".", ",")) == told
    ada.restart(new_seed=True)
    ada.do(2)
    reopen(ada)
    ada.look_at(3)
    assert ada.panel.question.feedback.accessibleName() == told


@pytest.mark.parametrize("by_button", [True, False])
def test_a_prediction_is_locked_by_the_run_and_shown_beside_what_happened(ada, by_button):
    choose(ada, "rise")
    choose(ada, "fall")
    if not by_button:
        run_to(ada.session, 1)
        assert ada.panel.question.feedback.isHidden()
        choose(ada, "rise")
    ada.do(2)
    card = ada.panel.outcomes[1]
    until(lambda: not card.isHidden())
    assert card.heading.text() == "You predicted: fall"
    assert card.text.text().startswith("What happened in your run: rise\n\nBetter plans")
    ada.restart(new_seed=True)
    ada.look_at(1)
    choose(ada, "rise")
    assert (ada.player.work.answers, ada.player.work.late) == ({1: "fall"}, set())


def test_a_prediction_that_was_skipped_can_be_made_but_is_late(ada):
    ada.look_at(2)
    assert ada.panel.status.text().startswith("Make your prediction in step 1")
    ada.do(2)
    ada.look_at(1)
    choose(ada, "rise")
    assert (ada.player.work.answers, ada.player.work.late) == ({1: "rise"}, {1})
    assert "not predicted beforehand" in ada.panel.question.note.text()


def test_tab_goes_from_the_answer_to_check_and_on_to_next(ada):
    ada.do(2)
    ada.look_at(3)
    ada.panel.question.box.setFocus()
    names = []
    for _ in range(3):
        QTest.keyClick(ada.window.focusWidget(), Qt.Key.Key_Tab)
        names.append(ada.window.focusWidget().text())
    assert names == ["Check", "Back", "Skip"]
