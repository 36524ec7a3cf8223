"""Open the main window and run the event loop."""

import gc
import signal
import sys
from functools import partial

import shiboken6
from PySide6.QtCore import QTimer

from sandbox.compiler.helpers import Helpers
from sandbox.storage.sources import Overrides

from ..common import theme
from ..common.application import application
from ..common.signals import terminate, termination_signals
from .window import Window

# The run's thread takes the GIL often and briefly, and should not wait the usual 5 ms each time.
SWITCH_SECONDS = 0.0005


def make_window() -> Window:
    sys.setswitchinterval(SWITCH_SECONDS)
    app, window = application(), Window()

    def restyle() -> None:
        theme.apply(app)
        if window.session.is_open:
            window.rebuild_scene()

    def save_and_end(number: int) -> None:
        try:
            window.autosave.save_last()
        finally:
            terminate(number)

    def on_termination(number: int, _: object) -> None:
        # A handler runs in the middle of other code, so the event loop does the work.
        QTimer.singleShot(0, window, lambda: save_and_end(number))

    app.styleHints().colorSchemeChanged.connect(restyle)
    signal.signal(signal.SIGINT, lambda *_: window.close())
    for number in termination_signals():
        signal.signal(number, on_termination)
    return window


def open_window(
    source: str, seed: int | None, overrides: Overrides, helpers: Helpers, *, go_on: bool = False
) -> int:
    """Open the window on a source, and run until it closes. `helpers` compile the first world.

    With `go_on`, the source is opened only if there is no last world to go on with.
    """
    window = make_window()
    gc.freeze()  # what there is now lasts, so no collection need look at it
    window.preparing.use_helpers(helpers)
    if application().platformName() != "offscreen":  # where nobody can open another world
        window.preparing.compile_others_later()
    window.show()
    begin = partial(window.documents.open, source, seed, overrides)
    window.autosave.offer_recovery(partial(window.autosave.go_on, begin) if go_on else begin)
    status = application().exec()
    # Left to Python's exit, the parts are destroyed in any order, which can crash.
    shiboken6.delete(window)
    return status
