"""The control that has the focus gets its own keys, and the window's shortcuts get the rest."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QComboBox, QPlainTextEdit, QPushButton

from tests.support.window import asked, until

Key = Qt.Key


@pytest.fixture
def focus(window, show):
    """Gives the focus to a control in the window, and returns a function that presses a key."""
    show("houses")

    def focus(control):
        if control.parent() is None:
            window.statusBar().addWidget(control)
        control.show()
        window.activateWindow()
        control.setFocus()
        until(control.hasFocus)
        return lambda *key: QTest.keyClick(window.windowHandle(), *key)

    return focus


@pytest.mark.parametrize("kind", [QPushButton, QCheckBox])
@pytest.mark.parametrize("key", [Key.Key_Space, Key.Key_Return])
def test_space_and_return_press_the_button_that_has_the_focus(window, focus, kind, key):
    button, clicks = kind(), []
    button.clicked.connect(lambda: clicks.append(key))
    focus(button)(key)
    assert (len(clicks), window.session.playing) == (1, False)


def test_elsewhere_space_plays(window, focus):
    focus(window.world_pane.canvas)(Key.Key_Space)
    assert window.session.playing


def test_typing_triggers_no_shortcut(window, focus):
    press = focus(box := QPlainTextEdit())
    for character in "n f[e.,b":
        press(character)
    speed = window.session.speed
    press("]", Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier)
    assert box.toPlainText().startswith("n f[e.,b")
    choices = QComboBox()
    choices.addItems(["east", "north"])
    focus(choices)("n")
    assert choices.currentText() == "north"
    assert asked(window.session, lambda timeline: timeline.step) == 0
    assert (window.session.playing, window.session.speed) == (False, speed)
