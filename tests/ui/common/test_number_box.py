import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QDoubleSpinBox, QSpinBox, QToolTip

from sandbox import SandboxError
from sandbox.catalog import load_world
from sandbox.kit.params import find
from sandbox.ui.common.widgets import spin
from sandbox.ui.lab.setup_form import SetupForm
from sandbox.ui.panels.events.pause_rules import PauseRulesDialog
from sandbox.ui.shell.new_world import NewWorldDialog
from tests.support.window import asked, until

ENGLISH, GERMAN, FRENCH = "en_GB", "de_DE", "fr_FR"
REFUSED = None


@pytest.fixture(params=[ENGLISH, GERMAN, FRENCH])
def locale(request, qapp):
    before = QLocale()
    QLocale.setDefault(QLocale(request.param))
    yield request.param
    QLocale.setDefault(before)


def enter(qtbot, box, text, pasted=False):
    box.selectAll()
    if pasted:
        QApplication.clipboard().setText(text)
        qtbot.keyClick(box, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    else:
        qtbot.keyClicks(box, text)


@pytest.mark.parametrize("pasted", [False, True])
@pytest.mark.parametrize(
    ("low", "text", "in_english", "elsewhere"),
    [
        (0.0, "4.5", 4.5, 4.5),
        (0.0, "4,5", 4.5, 4.5),
        (0.0, "0,125", 0.125, 0.125),
        (0.0, "1,000", 1000, REFUSED),
        (0.0, "1.000", 1, REFUSED),
        (0.0, "1.000,5", 1000.5, 1000.5),
        (0, "4.5", REFUSED, REFUSED),
        (0, "4,5", REFUSED, REFUSED),
        (0, "1,000", 1000, 1000),
        (0, "1.000", REFUSED, 1000),
        (0, "1 000", 1000, 1000),
        (0, "1e3", 1000, 1000),
        (0, "-5", REFUSED, REFUSED),
        (0, "99999", REFUSED, REFUSED),
    ],
)
def test_a_box_reads_what_was_meant_or_says_why_not(
    qtbot, locale, low, text, in_english, elsewhere, pasted
):
    qtbot.addWidget(box := spin("Amount", low, type(low)(10_000), 7))
    enter(qtbot, box, text, pasted)
    problems = []
    box.refused.connect(problems.append)
    read = box.value() if box.commit() else REFUSED
    assert read == (in_english if locale == ENGLISH else elsewhere)
    assert (read is REFUSED) == any(text in problem for problem in problems)


def test_a_box_can_read_its_own_value(qtbot, locale):
    qtbot.addWidget(box := spin("Amount", 0.0, 10_000.0, 1.125))
    assert box.commit()
    assert box.value() == 1.125


def test_the_window_reads_numbers_in_every_locale(window, show, qtbot, locale, monkeypatch):
    session = show("houses")
    pausing = window.findChild(PauseRulesDialog)
    pausing.begin()
    for text in ("4.5", "5,5", "0.0002"):
        enter(qtbot, pausing.value, text)
        pausing.add_metric.click()
        asked(session)
    assert [rule.value for rule in pausing.pause_rules.set] == [4.5, 5.5, 0.0002]

    for text in ("1,5", "1.5", "3"):
        monkeypatch.setattr(
            "PySide6.QtWidgets.QInputDialog.getText", lambda *_, typed=text, **__: (typed, True)
        )
        window.controls.run_to.trigger()
    until(lambda: not session.playing)
    assert (asked(session, lambda timeline: timeline.step), len(window.errors)) == (3, 2)
    assert not window.findChildren(QSpinBox) + window.findChildren(QDoubleSpinBox)


def test_a_seed_loses_no_character(qtbot, locale):
    qtbot.addWidget(dialog := NewWorldDialog(None, "maze"))
    enter(qtbot, box := dialog.findChild(QAbstractSpinBox), "4.5")
    dialog.accept()
    assert not dialog.result()
    assert "whole number" in QToolTip.text()
    enter(qtbot, box, "9 007 199 254 740 991")
    dialog.accept()
    assert (dialog.result(), dialog.seed) == (1, 2**53 - 1)


@pytest.mark.parametrize(
    ("text", "in_english", "elsewhere"),
    [
        ("0.5, 1.5", [0.5, 1.5], [0.5, 1.5]),
        ("0.5,1.5", [0.5, 1.5], [0.5, 1.5]),
        ("0,5; 1,5", [0.5, 1.5], [0.5, 1.5]),
        ("0,5, 1,5, 2", REFUSED, [0.5, 1.5, 2]),
        ("4,5", REFUSED, REFUSED),
        ("1,2,3", [1, 2, 3], REFUSED),
        ("500; 1.000", [500, 1], REFUSED),
    ],
)
def test_an_experiment_never_splits_a_decimal(qtbot, locale, text, in_english, elsewhere):
    world = load_world("islands")
    growth = find(world.params, "growth")
    qtbot.addWidget(form := SetupForm())
    form.show_world(world, world.params(), 10)
    form.varied[0].choice.setCurrentText(growth.title)
    form.varied[0].values.setText(text)
    try:
        values = [growth.read(each) for each in form.request().vary[0][1]]
    except SandboxError:
        values = REFUSED
    assert values == (in_english if locale == ENGLISH else elsewhere)


def test_an_experiment_does_not_start_with_a_number_that_it_cannot_read(qtbot):
    world = load_world("houses")
    qtbot.addWidget(form := SetupForm())
    form.show_world(world, world.params(), 10)
    enter(qtbot, form.steps, "2,5")
    with pytest.raises(SandboxError):
        form.request()
