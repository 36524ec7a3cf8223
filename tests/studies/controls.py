"""Count the menus, tabs, docks and buttons that a newcomer faces: `controls.py [WIDTHxHEIGHT]`.

It walks the real window, and uses only what every release has, so that releases can be compared.
"""

import os
import sys
import tempfile

import shiboken6
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QAbstractButton, QComboBox, QDockWidget, QTabBar

from sandbox.ui.cli import FIRST_SOURCE
from sandbox.ui.common.application import application
from sandbox.ui.shell.window import Window


def controls_of(window):
    """Return the names of the window's controls, by kind. A menu's items are one level down."""
    menus = _menus(window)
    items = [(menu, item) for menu in menus for item in _items(menu)]
    return {
        "menus": [_name(menu.menuAction()) for menu in menus],
        "tabs": [
            bar.tabText(at)
            for bar in _in_sight(window, QTabBar)
            for at in range(bar.count())
            if bar.isTabVisible(at)
        ],
        "docks": [
            dock.windowTitle()
            for dock in window.findChildren(QDockWidget)
            if dock.toggleViewAction().isVisible()
        ],
        "open docks": [dock.windowTitle() for dock in _in_sight(window, QDockWidget)],
        "buttons": [_name(each) for each in _in_sight(window, QAbstractButton)]
        + [each.currentText() for each in _in_sight(window, QComboBox)],
        "menu items": [f"{_name(menu.menuAction())}/{_name(item)}" for menu, item in items],
        "submenus": [_name(item) for _, item in items if item.menu()],
        "items in submenus": [
            f"{_name(item)}/{_name(inner)}"
            for _, item in items
            if item.menu()
            for inner in _items(item.menu())
        ],
    }


def select_a_creature(window):
    """Select a creature and show the Inspector, from the menus."""
    commands = {_name(each): each for menu in _menus(window) for each in menu.actions()}
    commands["Select Next"].trigger()
    commands["Inspector"].trigger()


def _menus(window):
    return [each.menu() for each in window.menuBar().actions() if each.isVisible()]


def _in_sight(window, kind):
    return [each for each in window.findChildren(kind) if not each.visibleRegion().isEmpty()]


def _items(menu):
    menu.aboutToShow.emit()  # some fill themselves only then
    return [each for each in menu.actions() if each.isVisible() and not each.isSeparator()]


def _name(control):
    return control.text().replace("&", "") or control.toolTip()


def _wait(milliseconds):
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def _report(title, window):
    _wait(3_000)
    print(title)
    for kind, names in controls_of(window).items():
        print(f"  {len(names):3} {kind}: {', '.join(names)}")


def main(size="1366x740"):
    application()
    window = Window()
    session = window.session
    window.showNormal()
    window.resize(*map(int, size.split("x")))
    window.documents.open(FIRST_SOURCE)
    while not session.is_open:
        _wait(100)
    session.pause()
    _report("As it opens", window)
    select_a_creature(window)
    _report("With a creature selected", window)
    window.close_for_good()
    shiboken6.delete(window)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:  # a newcomer has no settings
        os.environ["DEMIURGE_HOME"] = home
        main(*sys.argv[1:])
