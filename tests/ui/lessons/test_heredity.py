"""The lessons on heredity in the window: their crosses, their mystery and their counts."""

import threading

import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractItemView, QApplication, QComboBox, QLabel, QWidget

from sandbox.analysis.charts.curves import line_of
from sandbox.analysis.groups.population_table import living_table
from sandbox.lab.executors import ThreadExecutor
from sandbox.lab.loaded_runs import load_runs
from sandbox.lessons.variants import variant_origin
from sandbox.storage.sources import launch, resolve
from sandbox.ui.lessons import repeats
from sandbox.ui.lessons.printing.papers import papers_of_class
from sandbox.ui.panels.genetics.cross_bench import COVERED, PREPARING
from sandbox.ui.session.speed import FULL
from tests.studies.lessons.mendel import crosses_of_a_pupil
from tests.support.access import unnamed
from tests.support.runs import play
from tests.support.window import asked, run_to, until
from tests.ui.lessons.test_feedback import check, choose, reopen
from tests.ui.lessons.test_printing import words
from tests.ui.lessons.test_pupils import pupil  # noqa: F401

Key = Qt.Key
SEED_OF_X_LINKED, SEED_OF_INCOMPLETE = 7, 2


@pytest.fixture
def taking(pupil, show):  # noqa: F811
    def begin(name, seed):
        ada = pupil()
        show(f"islands/{name}", seed)
        assert ada.session.frame.seed == seed
        return ada

    return begin


def rows_of(table):
    items = map(table.topLevelItem, range(table.topLevelItemCount()))
    return [[item.text(at) for at in range(table.columnCount())] for item in items]


def breed(ada):
    bench = ada.window.lessons.benches.cross
    until(bench.breed.isEnabled)
    old = bench.bred
    bench.breed.click()
    until(lambda: bench.bred is not old)
    ada.settle()
    return bench


def cross_mystery(ada, *crosses):
    bench = ada.window.lessons.benches.mystery
    for stocks in crosses:
        for parent, stock in zip(bench.parents, stocks, strict=True):
            parent.stocks.setCurrentIndex(parent.stocks.findData(stock))
        bench.breed.click()
    return bench


def press(*keys):
    for key in keys:
        QTest.keyClick(QApplication.focusWidget(), key)


def tab_to(widget):
    for _ in range(60):
        if widget.hasFocus():
            return
        press(Key.Key_Tab)
    pytest.fail(f"Tab never comes to {widget.accessibleName() or widget}")


def words_in(window):
    """All that a part of the window says, shown or not, without its pictures."""
    told = []
    for each in window.findChildren(QWidget):
        told += [each.toolTip(), each.accessibleName(), each.accessibleDescription()]
        if isinstance(each, QLabel):
            told.append(each.text())
        if isinstance(each, QAbstractItemView | QComboBox) and (model := each.model()):
            cells = (model.index(row, 0) for row in range(model.rowCount()))
            told += [str(cell.data()) for cell in cells]
    return set(told)


def test_a_square_is_covered_until_breeding_locks_the_prediction(taking):
    ada = taking("mendel", SEED_OF_X_LINKED)
    ada.look_at(3)
    bench = ada.window.lessons.benches.cross
    until(bench.breed.isEnabled)
    assert bench.punnett.square is None
    assert rows_of(bench.tally.rows) == []
    choose(ada, "1 : 1")
    breed(ada)
    assert 3 in ada.player.work.final
    assert "3 : 1" in ada.panel.question.feedback.accessibleName()
    counts = {row[0]: int(row[3]) for row in rows_of(bench.tally.rows)}
    assert counts == crosses_of_a_pupil(SEED_OF_X_LINKED)[2]["The second generation"].observed

    ada.look_at(4)
    until(bench.breed.isEnabled)
    assert bench.punnett.square is None
    ada.look_at(3)
    until(lambda: bench.punnett.square)
    assert {row[0]: int(row[3]) for row in rows_of(bench.tally.rows)} == counts


def test_the_world_and_its_charts_come_back_after_a_cross(taking, show):
    window = (ada := taking("mendel", SEED_OF_X_LINKED)).window
    for leave in (lambda: ada.look_at(1), lambda: show("houses")):
        ada.look_at(2)
        assert not window.world_pane.canvas.isVisible()
        leave()
        assert window.world_pane.canvas.isVisible()
        assert window.plots.isVisible()
        assert not window.lessons.benches.isVisible()


def test_pupils_with_different_patterns_are_told_the_same_until_they_breed(taking):
    told, patterns = [], set()
    for seed in (SEED_OF_X_LINKED, SEED_OF_INCOMPLETE):
        ada = taking("mendel", seed)
        ada.look_at(7)
        told.append(words_in(ada.window.lessons.benches) | words_in(ada.panel))
        patterns.add(ada.player.lesson.mystery.pattern_of(seed))
    assert len(patterns) == 2
    assert told[0] == told[1]


def test_the_mystery_is_solved_from_the_keyboard_and_marked_as_the_pupils_own(taking):
    ada = taking("mendel", SEED_OF_X_LINKED)
    own, _, tallies = crosses_of_a_pupil(SEED_OF_X_LINKED)
    ada.look_at(7)
    ada.window.activateWindow()
    ada.panel.next.setFocus()
    until(ada.panel.next.hasFocus)
    bench = ada.window.lessons.benches.mystery
    assert not unnamed(ada.window.lessons.benches)
    for stocks in ((0, 0), (1, 1), (0, 1), (1, 0), (2, 2)):
        for parent, stock in zip(bench.parents, stocks, strict=True):
            tab_to(parent.stocks)
            press(Key.Key_Home, *[Key.Key_Down] * stock)
        tab_to(bench.breed)
        press(Key.Key_Space)
    tab_to(bench.patterns)
    press(*[Key.Key_Down] * bench.patterns.findText(own))
    assert bench.counts.figures.text() == tallies["The mystery's F2"].figures
    assert {young.genotype for young in bench.young.young} <= {"dark", "pale"}

    choose(ada, own)
    assert check(ada).startswith("Right.")
    crosses = rows_of(bench.crosses)
    ada.restart(new_seed=True)
    ada.player.set_pupil("Ada")
    ada.look_at(8)
    ada.hand_in()
    work = load_runs(ada.folder).class_work
    assert [work.marks_of(each)[7].points for each in work.hand_ins] == [2]
    [report] = papers_of_class(work, None)[0].booklets()
    assert "Daughters: {}. Sons: {}.".format(*crosses[-1][3:]) in words(report)
    assert "My run" not in words(report)
    reopen(ada)
    assert rows_of(bench.crosses) == crosses


def test_a_pupil_who_makes_every_cross_has_finished_without_a_run(taking):
    ada = taking("mendel", SEED_OF_INCOMPLETE)
    for number, step in enumerate(ada.player.steps, 1):
        ada.look_at(number)
        ada.player.answer(step.choices[0] if step.choices else "20")
        if step.cross and not step.cross.mystery:
            assert ada.player.lacks(number) == f"step {number} has no cross"
            breed(ada)
    cross_mystery(ada, (0, 1))
    ada.player.set_pupil("Ada")
    ada.hand_in()
    work = load_runs(ada.folder).class_work
    [hand_in] = work.hand_ins
    assert (hand_in.status, work.marks_of(hand_in)[7].points) == ("finished", 0)


def test_the_table_counts_the_grazers_and_no_hunter(taking):
    ada = taking("hardy-weinberg", 1)
    page = ada.window.plots.genetics
    until(lambda: rows_of(page.counts.rows))
    assert page.counts.isVisible()
    assert rows_of(page.counts.rows)[1] == ["Dd", "2pq = 0.320", "800.0", "0"]
    ada.look_at(4)
    ada.panel.go.click()
    until(lambda: ada.player.variant == "Selection" and ada.session.playing)
    ada.session.pause()
    run_to(ada.session, 350)
    until(lambda: page.survey.steps[-1] == 350)
    living = asked(ada.session, lambda timeline: living_table(timeline.simulation))
    grazers = living["morph"][living["carnivory"] < 50]
    assert len(grazers) < len(living["morph"])
    assert [row[3] for row in rows_of(page.counts.rows)] == [
        f"{(grazers == genotype).sum():,}" for genotype in ("DD", "Dd", "dd")
    ]
    assert page.survey.steps[:4].tolist() == [0, 50, 100, 150]


def run_step(ada, number):
    ada.look_at(number)
    ada.panel.go.click()
    until(lambda: ada.session.playing)
    ada.session.set_speed(FULL)
    until(lambda: ada.player.is_done(number) and not ada.session.playing)
    ada.settle()


def test_copies_that_are_counted_from_the_table_are_marked_right(taking):
    ada = taking("hardy-weinberg", 1)
    run_step(ada, 2)
    page = ada.window.plots.genetics
    until(lambda: page.survey and page.survey.steps[-1] == ada.session.frame.step)
    both, one, _ = (int(row[3].replace(",", "")) for row in rows_of(page.counts.rows))
    assert check(ada, str(2 * both + one)).startswith("Right.")


def test_the_bench_says_why_breed_waits_while_its_kernel_is_compiled(taking, monkeypatch):
    ada, compiled = taking("mendel", 1), threading.Event()
    world, bench = ada.session.world, ada.window.lessons.benches.cross
    cross = world.cross
    monkeypatch.setattr(world, "cross", lambda *given: compiled.wait(30) and cross(*given))
    ada.player.go_to(2)
    until(lambda: bench.note.text() == PREPARING)
    compiled.set()
    until(bench.breed.isEnabled)
    assert bench.note.text() == COVERED


def test_hardy_weinbergs_chart_and_repeats_leave_out_the_hunters(window, monkeypatch):
    origin = resolve("islands/hardy-weinberg")
    timeline = play(launch(variant_origin(origin, "Selection"), 1), 304)
    living = timeline.simulation.population().columns
    morphs = living["morph"][living["carnivory"] < 50].tolist()
    assert len(morphs) == len(living["morph"]) - 45
    true = pytest.approx("".join(morphs).count("D") / len(morphs) / 2)
    assert line_of(origin.briefing.plots[0].curves[0], timeline.history)[-1] == true

    monkeypatch.setattr(repeats, "ProcessExecutor", lambda _: ThreadExecutor())
    repeat = origin.briefing.handout.lesson.steps[-1].repeat
    repeat = replace(repeat, variant="Selection", beside=(), times=1, run_to=304)
    dialog = repeats.Repeats(window, origin, repeat)
    dialog.show()
    until(lambda: dialog.complete)
    assert dialog.chart.lines.settings["Selection"][0].values[-1] == true
