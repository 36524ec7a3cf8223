"""Start Qt, with a display for the window or without one for pictures."""

import os
import re
import sys

from PySide6.QtCore import Qt, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from sandbox.util.files import resource

from . import theme
from .focus import FocusKeys
from .overrides import guard_overrides

NO_DISPLAY_STATUS = 2  # as for any other bad input

# PySide would read the source of every module that is imported from now on, to see if it uses Qt.
if _features := sys.modules.get("shibokensupport.feature"):
    vars(_features)["_mod_uses_pyside"] = lambda module: True


def application(*, offscreen: bool = False) -> QApplication:
    """The QApplication, created and themed on first use."""
    app = QApplication.instance()
    if not isinstance(app, QApplication):
        app = _for_pictures() if offscreen else _for_windows()
    if app.applicationName() != "Demiurge":
        app.setApplicationName("Demiurge")
        guard_overrides()
        FocusKeys(app)
        app.setWindowIcon(QIcon(str(resource("icon.svg"))))
        theme.apply(app)
    return app


def has_display() -> bool:
    names = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform != "linux" or any(os.environ.get(name) for name in names)


def picture_options() -> list[str]:
    """Qt's options for drawing pictures with no window.

    On Windows the offscreen platform finds no fonts. The native one is told to ignore the screen's
    scale, which would change the pictures. It crashes with any theme but its own.
    """
    if sys.platform == "win32":
        return ["-platform", "windows:dpiawareness=0"]
    # The desktop's own theme, such as GTK's, would open the display and exit if it could not.
    return ["-platform", "offscreen", "-platformtheme", "offscreen"]


def without_a_window() -> str:
    """Advice for a user whose window cannot open."""
    command = os.environ.get("DEMIURGE_COMMAND", "demiurge")
    return f"This works without one: {command} run islands --steps 5000 --png islands.png"


def _for_windows() -> QApplication:
    """Start Qt for a window. If the display is unusable, exit with a message before Qt aborts."""
    said: list[str] = []

    def listen(kind: QtMsgType, _: object, text: str) -> None:
        if kind != QtMsgType.QtFatalMsg:
            said.append(text)
            return
        print(f"demiurge: {_display_problem(said or [text])}", file=sys.stderr, flush=True)
        os._exit(NO_DISPLAY_STATUS)  # Qt would abort as soon as this returned

    before = qInstallMessageHandler(listen)
    app = QApplication(["demiurge"])
    qInstallMessageHandler(before)
    for text in said:
        print(text, file=sys.stderr)
    return app


def _display_problem(said: list[str]) -> str:
    """Explain Qt's warnings. It blames a missing library even when the display is at fault."""
    if any(re.search("could not connect to display|wl_display", text) for text in said):
        names = [name for name in ("DISPLAY", "WAYLAND_DISPLAY") if os.environ.get(name)]
        named = " and ".join(f"{name}={os.environ[name]}" for name in names)
        problem = f"no display answers at {named}" if named else "there is no display"
        return f"{problem}, so the window cannot open. {without_a_window()}"
    return "\n".join(["the window cannot open. Qt says:", *said, without_a_window()])


def _for_pictures() -> QApplication:
    app = QApplication(["demiurge", *picture_options()])
    app.styleHints().setColorScheme(Qt.ColorScheme.Light)  # whatever the desktop's is
    return app
