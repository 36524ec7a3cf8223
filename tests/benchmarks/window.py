"""The real window: how much it slows a run, how fast it answers, its memory.

Each case is a process of its own on the display, or on the offscreen platform if there is none.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from functools import partial

SETTLE, SECONDS = 3, 6
PROBE_MILLISECONDS = 20


def measured(case, source, *, seed=1, module=__spec__.name):
    """Run one of this file's cases in a fresh process, and give what it found."""
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"DEMIURGE_HOME": home}
        if not os.environ.get("DISPLAY"):
            environment["QT_QPA_PLATFORM"] = "offscreen"
        command = [sys.executable, "-m", module, case, source, str(seed), repr(time.time())]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    return json.loads(done.stdout)


def _full_speed(window, launched):
    """The same steps in the window and then without it, and the longest wait for the window."""
    from PySide6.QtCore import QTimer

    from sandbox.storage.sources import launch
    from sandbox.ui.session.speed import FULL

    session, ticks = window.session, []
    probe = QTimer(window, interval=PROBE_MILLISECONDS)
    probe.timeout.connect(lambda: ticks.append(time.perf_counter()))

    def stamp(timeline):
        return timeline.step, time.perf_counter()

    def begin():
        session.set_speed(FULL)
        session.play()
        probe.start()
        session.ask(stamp, lambda first: _after(SECONDS, lambda: end(first)))

    def end(first):
        probe.stop()
        session.ask(stamp, lambda last: compare(*first, *last))
        session.pause()

    def compare(first, began, last, ended):
        memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        timeline = launch(session.origin)
        list(timeline.play(first))
        started = time.perf_counter()
        for _ in timeline.play(last - first):
            pass
        share = (time.perf_counter() - started) / (ended - began)
        wait = max(map(float.__sub__, ticks[1:], ticks)) * 1000 - PROBE_MILLISECONDS
        _finish({"share": share, "wait": wait, "memory": memory})

    session.opened.connect(lambda: _after(SETTLE, begin))


def _until_species(column, value, window, launched):
    """Seconds at full speed until Islands has a species of 15 with that value in its table."""
    from sandbox.ui.session.speed import FULL

    session, began = window.session, []

    def look(timeline):
        simulation = timeline.simulation
        table = timeline.world.species_table(simulation.state, simulation.params)
        return timeline.step, any((table[column] == value) & (table["count"] >= 15))

    def seen(found):
        if found[1] or found[0] > 200_000:
            _finish({"seconds": time.perf_counter() - began[0], "turn": found[0]})
        _after(0.25, lambda: session.ask(look, seen))

    def begin():
        began.append(time.perf_counter())
        session.set_speed(FULL)
        session.play()
        session.ask(look, seen)

    session.opened.connect(lambda: _after(0, begin))


CASES = {
    "full speed": _full_speed,
    "hunters": partial(_until_species, "diet", "hunter"),
    "swimmers": partial(_until_species, "habitat", "sea"),
}


def _after(seconds, call):
    from PySide6.QtCore import QTimer

    QTimer.singleShot(round(1000 * seconds), call)


def _finish(found):
    print(json.dumps(found), flush=True)
    os._exit(0)


def _child(case, source, seed, launched):
    from sandbox.storage.sources import is_save
    from sandbox.ui import cli
    from sandbox.ui.shell import launch

    make = launch.make_window

    def watched():
        window = make()
        CASES[case](window, float(launched))
        return window

    launch.make_window = watched
    cli.main([source] if is_save(source) else [source, "--seed", seed])


if __name__ == "__main__":
    _child(*sys.argv[1:])
