"""A true drag, which the offscreen platform cannot make: xdotool moves the mouse under Xvfb."""

import os
import shutil
import subprocess
import sys

import pytest
from PySide6.QtCore import QPoint, QProcess, QTimer

from sandbox.ui import cli
from sandbox.ui.shell import launch
from tests.support.window import asked, digest, until


@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="it needs Xvfb and xdotool")
def test_a_creature_is_dragged_to_the_inspector_and_about_and_a_design_onto_the_field():
    command = ["xvfb-run", "-a", "-s", "-screen 0 1366x768x24", sys.executable, "-m", __name__]
    environment = os.environ | {"QT_QPA_PLATFORM": "xcb"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=400)
    assert done.returncode == 0, done.stderr


def drag_for_real(window):
    session, canvas = window.session, window.world_pane.canvas
    window.setGeometry(0, 0, 1366, 768)
    window.showNormal()
    until(lambda: session.is_open and session.frame.step)
    session.pause()
    id = asked(session, lambda timeline: int(timeline.simulation.living()[0]))

    def drag(widget, offset):
        canvas.look_at(window.scene.position_of(id))
        start = canvas.viewport().mapToGlobal(canvas.mapFromScene(window.scene.position_of(id)))
        drag_between(start, widget.mapToGlobal(widget.rect().center() + offset))

    def drag_between(start, end):
        script = f"mousemove {start.x()} {start.y()} sleep 0.3 mousedown 1"
        for share in (0.2, 0.5, 0.9, 1):
            at = start + (end - start) * share
            script += f" sleep 0.3 mousemove {at.x()} {at.y()}"
        mouse = QProcess()
        mouse.start("xdotool", f"{script} sleep 0.3 mouseup 1".split())
        until(lambda: mouse.state() == QProcess.ProcessState.NotRunning)

    before = digest(session)
    drag(window, QPoint(550, 0))  # where the Inspector opens once the drag has begun
    until(lambda: window.inspector.genome)
    assert (window.inspector.inspection.id, digest(session)) == (id, before)

    was = window.inspector.inspection.at
    drag(canvas, QPoint(-150, 60))
    until(lambda: window.inspector.inspection.at != was)
    until(lambda: session.frame.undo.startswith("Move"))  # a frame can come after the Inspector

    designer = window.panels.designer
    window.folding.reveal(designer)
    designer.design.starts["Herbivore"].trigger()
    until(lambda: designer.design.pen.tries)
    parts = designer.design.portrait, canvas
    drag_between(*(part.mapToGlobal(part.rect().center()) for part in parts))
    until(lambda: session.frame.metrics.get("My herbivore") == 10)
    window.close_for_good()


def main():
    """Go through the real command, so that a crash on the way out fails the test too."""
    make_window = launch.make_window

    def driven():
        window = make_window()
        sys.excepthook = fail  # in place of the window's own, or a failure would wait for ever
        QTimer.singleShot(0, lambda: drag_for_real(window))
        return window

    def fail(*error):
        sys.__excepthook__(*error)
        os._exit(1)

    launch.make_window = driven
    cli.main(["biots", "--seed", "1"])


if __name__ == "__main__":
    main()
