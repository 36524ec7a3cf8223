"""What the window does while helpers compile."""

from concurrent.futures import Future

import pytest
from PySide6.QtWidgets import QLabel

from sandbox.catalog import LISTINGS
from sandbox.compiler.kernel import Kernel
from sandbox.ui.common.compile_notes import note
from sandbox.ui.shell import preparing
from tests.support.window import until


class HeldHelpers:
    """They make nothing, and finish no job until they are closed."""

    def __init__(self, count=1, *, low_priority=False):
        self.jobs, self.low_priority, self.closed = [], low_priority, False
        self.done = Future()

    def submit(self, *job):
        self.jobs.append(job)
        return self.done

    def close(self):
        if not self.closed:
            self.closed = True
            self.done.set_result(False)


@pytest.fixture
def held(window, monkeypatch):
    """The window is opening Houses, whose kernels seem to be missing."""
    monkeypatch.setattr(Kernel, "is_ready", lambda *_: False)
    monkeypatch.setattr(preparing, "note", lambda _: None)
    window.preparing.use_helpers(helpers := HeldHelpers())
    window.documents.open("houses", 1)
    until(lambda: any("Compiling Houses" in each.text() for each in shown_labels(window)))
    return helpers


def shown_labels(window):
    return [each for each in window.world_pane.findChildren(QLabel) if each.isVisible()]


def test_the_window_shows_the_world_that_compiles_and_opens_it_after(window, held):
    assert any(not each.pixmap().isNull() for each in shown_labels(window))
    assert not window.session.is_open
    held.close()
    until(lambda: window.session.is_open)
    assert not any("Compiling" in each.text() for each in shown_labels(window))


def test_cancel_ends_the_helpers_with_no_error(window, held):
    window.session.cancel()
    assert held.closed
    until(lambda: not window.preparing._working)
    assert not window.session.is_open and not window.errors


def test_closing_the_window_ends_the_helpers(window, held):
    window.close_for_good()
    assert held.closed


def test_the_worlds_not_yet_compiled_follow_at_low_priority(window, show, monkeypatch, tmp_path):
    made = []
    monkeypatch.setattr(preparing, "QUIET_MILLISECONDS", 0)
    window.preparing.compile_others_later()
    show("houses")
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(
        preparing, "Helpers", lambda *_, **how: made.append(HeldHelpers(**how)) or made[-1]
    )
    note("maze")
    window.preparing.use_helpers()
    window.session.opened.emit()
    until(lambda: made)
    [helper] = made
    worlds = [job[1] for job in helper.jobs if job[0].endswith("compile_here")]
    assert helper.low_priority and worlds[0] == "houses"
    assert sorted(worlds) == sorted(set(LISTINGS) - {"maze"})
