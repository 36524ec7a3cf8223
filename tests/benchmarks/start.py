"""From the command `demiurge` until creatures move: the first start ever, and the next.

Each start is a process of its own on the display, or on the offscreen platform if there is none.
"""

import json
import os
import subprocess
import sys
import tempfile
import time

MARK, GOAL = 4, 1.5  # the first start, against the next
NEXT_MARK = 2  # seconds
PROBE_MILLISECONDS = 20


def measured():
    """Seconds for a start with an empty cache, and for the start that follows it."""
    with tempfile.TemporaryDirectory() as cache:
        # pip leaves bytecode beside the source, so the first start has that already.
        warm = "import sandbox.ui.cli, sandbox.ui.shell.launch, sandbox.ui.worlds.islands.scene"
        with tempfile.TemporaryDirectory() as other:
            _run(["-c", f"{warm}, sandbox.worlds.islands.world"], other)
        first, later = started(cache), started(cache)
    return {
        "first": first["moving"],
        "next": later["moving"],
        "ratio": first["moving"] / later["moving"],
        "first shown": first["shown"],
        "next shown": later["shown"],
        "stall": first["stall"],
    }


def started(cache, site=None):
    """Seconds until the window is `shown` and the world is `moving`, with this kernel cache.

    `stall` is the longest time for which the window did not answer before the world opened.
    `processor` is the processor time until it moves, with that of the processes that compile.
    `site` is a folder with another version's packages, to start in place of the installed ones.
    """
    found = json.loads(_run([__file__, repr(time.time())], cache, site))
    assert not site or all(each.startswith(str(site)) for each in found["files"]), found
    return found


def _run(arguments, cache, site=None):
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"DEMIURGE_HOME": home, "NUMBA_CACHE_DIR": cache}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        if site:
            environment["PYTHONPATH"] = str(site)
        if sys.platform == "linux" and not os.environ.get("DISPLAY"):
            environment["QT_QPA_PLATFORM"] = "offscreen"
        command = [sys.executable, "-P", *arguments]
        return subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout


def _watch(window, launched):
    from PySide6.QtCore import QTimer

    ticks, steps = [], []
    probe = QTimer(window, interval=PROBE_MILLISECONDS)
    probe.timeout.connect(lambda: ticks.append(time.time()))
    probe.start()
    window.session.leaving.connect(lambda: (probe.stop(), ticks.append(time.time())))

    def moved(frame):
        steps.append(frame.step)
        if frame.step > steps[0]:
            window.world_pane.canvas.viewport().repaint()
            found = {"shown": ticks[0] - launched, "moving": time.time() - launched}
            found["stall"] = max(map(float.__sub__, ticks[1:], ticks), default=0)
            found["processor"] = _processor_time()
            found["files"] = [sys.modules[name].__file__ for name in ("sandbox", "sandbox.ui.cli")]
            print(json.dumps(found), flush=True)
            os._exit(0)

    window.session.frame_changed.connect(moved)


def _processor_time():
    own = sum(os.times()[:4])  # with the children that have ended
    import psutil  # only now, so that it is not timed

    return own + sum(sum(each.cpu_times()[:4]) for each in psutil.Process().children(True))


def _child(launched):
    from sandbox.ui import cli

    open_window = cli._open_window

    def open_watched(*arguments):  # Qt is imported no sooner than it would be
        from sandbox.ui.shell import launch

        window = launch.make_window()
        _watch(window, float(launched))
        launch.make_window = lambda: window
        open_window(*arguments)

    cli._open_window = open_watched
    cli.main([])


if __name__ == "__main__":
    _child(*sys.argv[1:])
