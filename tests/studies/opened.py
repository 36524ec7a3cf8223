"""`opened.py ARGUMENTS` runs `demiurge ARGUMENTS`, and closes the window once it shows a world."""

import os
import sys

from PySide6.QtCore import QTimer

from sandbox.ui.cli import main
from sandbox.ui.shell import launch

PATIENCE = 1_200_000  # milliseconds
make_window = launch.make_window


def fail(reason):
    print(reason, file=sys.stderr, flush=True)
    os._exit(1)


def watched_window():
    window = make_window()

    def close():
        print("opened", window.session.world.name)
        window.close_for_good()

    window.session.fault_raised.connect(fail)
    window.session.error_reported.connect(fail)
    window.session.opened.connect(lambda *_: QTimer.singleShot(500, close))
    QTimer.singleShot(PATIENCE, lambda: fail("no world opened"))
    return window


if __name__ == "__main__":
    sys.excepthook = lambda *fault: sys.__excepthook__(*fault) or fail("a fault")
    launch.make_window = watched_window
    main()
