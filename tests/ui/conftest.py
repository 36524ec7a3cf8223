import gc
import threading

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from sandbox.storage.sources import open_document
from sandbox.ui.common.application import application
from sandbox.ui.common.docking import RIGHT
from sandbox.ui.shell.window import Window
from tests.support.window import PATIENCE, until


@pytest.fixture(scope="session")
def qapp():
    return application()


@pytest.fixture
def window(qtbot, qapp):
    """A shown window with no world. The test fails on a fault inside it, or a thread left over."""
    gc.collect()
    gc.freeze()  # or each window would search all that numba and pytest hold for cycles
    window = Window()
    window.faults, window.errors = [], []
    window.session.fault_raised.connect(window.faults.append)
    window.session.error_reported.connect(window.errors.append)
    window.showNormal()
    window.resize(1366, 740)
    yield window
    window.close_for_good()
    faults = window.faults
    window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not faults
    assert "runner" not in [thread.name for thread in threading.enumerate()]


@pytest.fixture
def show(window, qtbot):
    """Opens a source in the window, paused and with its docks open, and gives the session."""

    def show(source, seed=1, **params):
        document = open_document(source, seed, params)
        timeline = document.timeline
        briefing = replace(timeline.origin.briefing, paused=True)
        timeline.origin = replace(timeline.origin, briefing=briefing)
        with qtbot.waitSignal(window.session.opened, timeout=PATIENCE):
            window.session.open(lambda: document)
        window.folding.reveal(window.plots)
        window.docking.unfold(RIGHT)
        return window.session

    return show


@pytest.fixture
def keys(window):
    """Presses keys in the window as a user would, and gives what then has the focus."""

    def press(*keys):
        for key in keys:
            QTest.keyClick(window.windowHandle(), key)
        return QApplication.focusWidget()

    window.activateWindow()
    until(window.isActiveWindow)
    return press
