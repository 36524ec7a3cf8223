import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from sandbox.analysis.genomes.completion import completions
from sandbox.catalog import load_world
from sandbox.kit.edits import Remove
from sandbox.ui.common.drag_data import DragData
from tests.support.panels import BOARD_WORLDS, WORLDS, genome_of, youngest
from tests.support.window import PATIENCE, asked, digest, drop, run_to, until


def edit_youngest(panels):
    id = youngest(panels.session)
    drop(panels.designer, DragData(panels.session.world.name, id).mime())
    until(panels.designer.apply.isEnabled)
    return id


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("not see fox a", ["see fox ahead"]),
        ("Hot -> S", ["strafe left", "strafe right", "split", "skip"]),
        ("hot->eat app", ["eat apple", "eat apple tree"]),
        ("not s", ["spring", "summer"]),
        ("species: f", ["fox", "frog"]),
        ("hot -> run", []),
        ("hot -> run # s", []),
    ],
)
def test_completion_offers_what_fits(typed, expected):
    offered = [word.text for word in completions(load_world("biots").genome, typed).words]
    assert sorted(each for each in offered if "see" not in each or "see" in typed) == sorted(
        expected
    )


def test_typing_completes_and_marks_the_line_of_a_mistake(panels, show):
    show("biots")
    editor, field = panels.designer, panels.designer.field
    panels.window.docking.reveal(editor)
    editor.pages.setCurrentWidget(editor.text_page)
    QTest.keyClicks(field, "always -> spl")
    QTest.keyClick(field.completer.popup(), Qt.Key.Key_Tab)
    QTest.keyClick(field, Qt.Key.Key_Return)
    QTest.keyClicks(field, "hot -> flee")
    assert field.toPlainText() == "always -> split\nhot -> flee"
    until(lambda: editor.verdict.text().startswith("Line 2: unknown action 'flee'"))
    assert {mark.cursor.blockNumber() for mark in field.extraSelections()} == {1}
    assert not any(command.isEnabled() for command in editor.commands)


def test_words_from_the_list_make_a_meme(panels, show):
    show("biots")
    field = panels.designer.field
    for word in ("see X left", "apple tree"):
        field.insert_word(word)
    assert field.toPlainText() == "see apple tree left"


@pytest.mark.parametrize("world", WORLDS)
def test_a_genome_is_applied_and_released(panels, show, world):
    session, editor = show(world), panels.designer
    run_to(session, 2)
    id = edit_youngest(panels)
    assert editor.field.toPlainText() == genome_of(session, id)
    other = genome_of(
        session, asked(session, lambda timeline: int(timeline.simulation.living()[0]))
    )
    editor.field.put(other)
    editor.apply.trigger()
    until(lambda: editor.verdict.text().startswith("Applied"))
    assert asked(session, lambda run: run.run_log.lineage.find(session.selection.id).parent) == id
    assert genome_of(session, session.selection.id) == other

    editor.copies.setValue(3)
    editor.name.setText("Tom & <b>Jerry")
    editor.release.trigger()
    until(lambda: editor.verdict.text().startswith("Released 3"))
    assert session.frame.metrics[session.frame.tracked[-1]] == 3


def test_applying_to_one_that_is_gone_changes_nothing(panels, show):
    session = show("biots")
    session.edit(Remove((edit_youngest(panels),)))
    before = digest(session)
    panels.designer.apply.trigger()
    until(lambda: "not in the world now" in panels.designer.verdict.text())
    assert digest(session) == before


@pytest.mark.parametrize("world", BOARD_WORLDS)
def test_trying_plays_it_on_the_board_and_gives_its_score(panels, show, qtbot, world):
    session = show(world)
    genome, before = genome_of(session, edit_youngest(panels)), digest(session)
    score = asked(
        session, lambda run: run.world.score(run.simulation.state, run.simulation.params, genome)
    )
    with qtbot.waitSignal(panels.window.scene.animation_requested, timeout=PATIENCE):
        panels.designer.attempt.trigger()
    assert f"fitness {score['fitness']:,.6g}" in panels.designer.verdict.text().lower()
    assert digest(session) == before
