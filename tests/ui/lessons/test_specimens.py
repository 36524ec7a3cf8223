"""Building trees of a run's species, and rewinding in a lesson."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QRadioButton

from sandbox.kit.capabilities import SpeciesHistory
from sandbox.lessons.answers import expected_answers
from sandbox.ui.panels.plots.population import ANCESTOR, GREY, SpeciesChart
from tests.support.specimens import SPECIMENS
from tests.support.window import asked, until
from tests.ui.lessons.test_feedback import check, choose, reopen
from tests.ui.lessons.test_pupils import QUICK, pupil  # noqa: F401
from tests.ui.panels.test_species_views import turn_to

TRAITS, DNA, SISTER, TRUE_TREE, WORLD = range(2, 7)


@pytest.fixture
def ada(pupil):  # noqa: F811
    return pupil(SPECIMENS)


def join(ada, *names):
    """Press the builder's buttons, by what they say."""
    for name in names:
        shown = (each for each in ada.panel.question.builder.parts if each.isVisible())
        next(each for each in shown if each.text() == name).click()


def cells(ada):
    table = ada.window.lessons.specimens.table
    columns = range(table.columnCount())
    return [[table.item(row, at).text() for at in columns] for row in range(table.rowCount())]


def is_hidden(ada):
    window = ada.window
    window.folding.reveal(window.plots)
    window.folding.reveal(window.panels.guide)
    seen = [each.isVisible() for each in (window.world_pane.canvas, window.plots)]
    assert seen[0] == seen[1] == window.panels.guide.isVisible()
    return not seen[0]


def test_the_true_tree_and_the_world_are_hidden_until_every_answer_is_checked(ada):
    bench = ada.window.lessons.specimens
    ada.look_at(TRAITS)
    assert bench.message.text() == "The specimens are collected at the end of step 1."
    ada.do(1)
    ada.look_at(TRAITS)
    assert [len(row) for row in cells(ada)] == [2, 2, 2]
    join(ada, "A", "C")
    assert check(ada) == "Join all the species into one tree first."
    ada.panel.question.builder.undo.click()
    join(ada, "C", "B", "A", "(B, C)")
    assert check(ada) == "Your answer is recorded. "
    assert ada.player.work.answers == {TRAITS: "(A, (B, C))"}
    for number in (1, TRUE_TREE, WORLD):
        ada.look_at(number)
        assert is_hidden(ada)
    assert bench.message.text().startswith("The world is hidden until you have pressed Check")
    ada.look_at(TRUE_TREE)
    assert bench.message.text().endswith("pressed Check in steps 3 and 4.")
    assert not any(each.isVisible() for each in (bench.table, *bench.trees))

    ada.look_at(DNA)
    gaps = {letter: int(gap) for letter, gap in zip("BC", cells(ada)[0][2:], strict=True)}
    near, far = sorted(gaps, key=gaps.get)
    join(ada, "A", near, f"(A, {near})", far)
    assert check(ada).startswith("Right.")
    ada.look_at(SISTER)
    choose(ada, far)
    assert check(ada).startswith("Not right.")
    reopen(ada)
    ada.look_at(TRUE_TREE)
    assert [each.remark.text()[0] for each in bench.trees[:2]] == ["✗", "✓"]
    assert bench.trees[2].accessibleName().startswith(f"The true tree: ((A, {near}), {far})")
    assert {row[-1] for row in cells(ada)} == {"Elder", "Younger", "Youngest"}
    ada.look_at(WORLD)
    assert not is_hidden(ada)


def test_every_answer_is_about_the_run_of_the_first_that_was_checked(ada):
    ada.do(1)
    ada.look_at(SISTER)
    before = cells(ada)
    choose(ada, "B")
    check(ada)
    first = ada.player.future
    ada.restart(new_seed=True)
    ada.do(1)
    ada.look_at(DNA)
    assert cells(ada) == before
    join(ada, "A", "B", "(A, B)", "C")
    check(ada)
    work = ada.player.work
    assert work.seen[DNA].future == first != ada.player.future
    keys = asked(ada.session, lambda timeline: expected_answers(timeline, work))
    assert keys[DNA].choices[0].startswith(f"((A, {keys[SISTER].choices[0]})")


def test_only_the_species_that_evolved_are_offered_as_the_sister(pupil):  # noqa: F811
    ada = pupil(SPECIMENS.replace("count = 3", "count = 4").replace('"C"]', '"C", "D"]'))
    ada.do(1)
    ada.look_at(SISTER)
    choices = ada.panel.question.findChildren(QRadioButton)
    assert [each.accessibleName() for each in choices if each.isVisible()] == ["B", "C"]


def test_a_lessons_tree_of_life_gives_no_ancestor_the_look_of_a_living_species(pupil):  # noqa: F811
    ada = pupil(SPECIMENS.split("specimens = {")[0] + '[[lesson.steps]]\ntitle = "Run"\nrun = true')
    ada.do(1)
    panels = ada.window.panels
    tree = turn_to(panels, panels.tree)
    until(lambda: len(tree.tree.branches) == 3)
    assert tree.ancestors == pytest.approx({0: 10, 1: 20}, abs=1)
    elder, picture = tree.tree.branches[0], tree.view.grab().toImage()
    for step, words, colour in ((5, ANCESTOR, GREY), (25, "Elder", tree.data.species[0].colour)):
        at = QPointF(step, np.interp(step, elder.steps, elder.middle))
        assert tree.describe(at).startswith(words)
        pixel = tree.view.mapFromScene(tree.view.box.mapViewToScene(at))
        assert picture.pixelColor(pixel).name() == colour.lower()
    ada.window.plots.show_page("Population")
    page = ada.window.plots.population
    until(lambda: len(page.series) == 4)
    assert (page.series[0].name, page.series[0].colour.name()) == (ANCESTOR, GREY)
    tree.chosen.emit(1)
    ada.window.folding.reveal(panels.guide)
    until(lambda: panels.guide.shown)
    assert panels.guide.card.kinship.text() == "Related to"


def test_a_species_counts_as_a_common_ancestor_until_it_splits(qtbot):
    qtbot.addWidget(chart := SpeciesChart())
    counts = np.array([[9.0, 8, 5, 6], [0, 0, 4, 3]])
    history = SpeciesHistory(["Old", "New"], ["#ff0000", "#0000ff"], np.arange(4), counts)
    chart.show_history(history, "turn", {0: 2})
    drawn = {each.name: each.values.tolist() for each in chart.series}
    assert drawn == {ANCESTOR: [9, 8, 0, 0], "Old": [0, 0, 5, 6], "New": [0, 0, 4, 3]}
    assert chart.latest(chart.series[0]) == ""


def test_another_world_gets_back_the_docks(ada, show):
    assert is_hidden(ada)
    show("islands")
    assert not is_hidden(ada)


def test_a_step_rewinds_the_run_until_it_is_left(pupil):  # noqa: F811
    step = '[[lesson.steps]]\ntitle = "Change one thing"'
    ada = pupil(QUICK.replace(step, f'[[lesson.steps]]\ntitle = "Back"\nrewind_to = 7\n\n{step}'))
    ada.do(2)
    assert ada.look_at(3).step == 60
    ada.panel.go.click()
    ada.settle()
    assert ada.session.frame.step == 7
    assert ada.look_at(2).step == 60
    assert ada.player.is_done(2)
