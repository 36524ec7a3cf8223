"""A restless user of the window, for the soak."""

import logging
import random
import sys
import traceback
from collections import Counter
from importlib import import_module
from time import monotonic, process_time

import shiboken6
from PySide6.QtCore import QEventLoop, QPointF, Qt, QTimer, qInstallMessageHandler
from PySide6.QtWidgets import QDockWidget

from sandbox.catalog import LISTINGS
from sandbox.engine.timeline import Timeline
from sandbox.kit.edits import Release, Remove, Reseed, Rewrite, Track
from sandbox.storage import savefile
from sandbox.storage.document import Document
from sandbox.storage.scenario import scenarios
from sandbox.storage.sources import open_source
from sandbox.ui.common.application import application, has_display
from sandbox.ui.session.speed import FULL
from sandbox.ui.shell.launch import SWITCH_SECONDS
from sandbox.ui.shell.window import Window
from sandbox.ui.view.scene import Drag, Draggable
from sandbox.util.files import examples

USUAL_TURNS = 10_000
SHARES = {"edit": 6, "gesture": 6, "select": 3, "seek": 3, "undo": 3, "redo": 2, "page": 2}
SHARES |= {"overlay": 1, "autosave": 1, "reopen": 1, "change_world": 1}


class Monkey:
    """`errors` gathers all that a user would see as a fault. A refused edit is not one."""

    patience = 300  # seconds

    def __init__(self, seed, worlds=LISTINGS):
        sys.setswitchinterval(SWITCH_SECONDS)
        self.app, self.window = application(offscreen=not has_display()), Window()
        self.session, self.dice = self.window.session, random.Random(seed)
        self.acts, self.errors, self.most_alive = Counter(), [], 0
        sys.excepthook = lambda kind, error, trace: self._note(error)
        qInstallMessageHandler(self._note_warning)
        logging.disable()
        self.session.fault_raised.connect(self._note)
        self.window.show()
        for world in worlds:  # compiles
            self._open(lambda world=world: open_source(world, 1))
            self.session.pause()

    @property
    def widgets(self):
        return len(self.app.allWidgets())

    def meddle(self, seconds):
        end = monotonic() + seconds
        while monotonic() < end:
            [act] = self.dice.choices(list(SHARES), list(SHARES.values()))
            self.acts[act] += 1
            try:
                getattr(self, act)()
            except Exception as error:
                self._note(error)
            self._wait(self.dice.uniform(0, 0.1))
            self.session.set_speed(FULL)
            self.session.play()
            self._wait(self.dice.uniform(0, 0.4))
            alive = self._ask(lambda timeline: len(timeline.simulation.living()))
            self.most_alive = max(self.most_alive, alive)

    def speed_of_a_usual_run(self):
        """Turns a second in the same run of Biots, with the window drawing it."""
        self._open(lambda: open_source("biots", 1))
        began = process_time()
        self.session.play(until=USUAL_TURNS)
        self._until(lambda: not self.session.playing)
        return self._ask(lambda timeline: timeline.step) / (process_time() - began)

    def look_over(self, begin):
        """Open a run, draw every page of plots and every dock, and raise the first fault."""
        self.errors.clear()
        self._open(begin)
        self.session.pause()
        self.select()
        tabs = self.window.plots.tabs
        for index in range(tabs.count()):
            tabs.setCurrentIndex(index)
            self._ask(lambda timeline: None)
        for dock in self.window.findChildren(QDockWidget):
            dock.raise_()
            self._ask(lambda timeline: None)
        assert not self.errors, self.errors[0]

    def close(self):
        self.window.close_for_good()
        shiboken6.delete(self.window)  # as the app does on its way out

    # The acts

    def edit(self):
        dice, (id, genome) = self.dice, self._someone()
        own = import_module(f"tests.worlds.{self.session.world.name}.samples").EDITS
        shared = [Release(genome, dice.randint(1, 5)), Rewrite(id, genome), Remove((id,))]
        shared += [Reseed(dice.randrange(1000)), Track(f"line {id}", individual=id)]
        self.session.edit(dice.choice([*own, *shared]))

    def gesture(self):
        scene = self.window.scene
        press = self.dice.choice([scene.press, *(tool.press for tool in scene.tools())])
        scene.hover(at := self._somewhere())
        held = press(at, Qt.KeyboardModifier.NoModifier)
        if isinstance(held, Draggable):
            self.session.selection.select(held.id)
        elif isinstance(held, Drag):
            held.move(at := self._somewhere())
            held.release(at)

    def select(self):
        self.session.selection.select(self._someone()[0])

    def seek(self):
        self.session.seek(self.dice.randint(self.session.frame.first, self.session.frame.last))

    def undo(self):
        self.session.travel(Timeline.undo)

    def redo(self):
        self.undo()
        self._ask(lambda timeline: None)
        self.session.travel(Timeline.redo)

    def page(self):
        tabs = self.window.plots.tabs
        tabs.setCurrentIndex(self.dice.randrange(tabs.count()))

    def overlay(self):
        if overlays := self.window.scene.overlays():
            self.dice.choice(overlays).trigger()

    def autosave(self):
        self.window.autosave.save()

    def reopen(self):
        text = self._ask(lambda timeline: savefile.encode(Document(timeline)))
        self._open(lambda: savefile.decode(text).timeline)

    def change_world(self):
        kinds = (list(LISTINGS), [each.name for each in scenarios()], examples())
        source, seed = self.dice.choice(self.dice.choice(kinds)), self.dice.randrange(1000)
        self._open(lambda: open_source(source, seed))

    # Their means

    def _someone(self):
        living = self._ask(lambda timeline: timeline.simulation.population())
        if not len(living.ids):
            return 1, ""
        index = self.dice.randrange(len(living.ids))
        return int(living.ids[index]), self.session.world.genome.text(living.genomes[index])

    def _somewhere(self):
        area, share = self.window.world_pane.canvas.visible, self.dice.random
        return area.topLeft() + QPointF(share() * area.width(), share() * area.height())

    def _open(self, begin):
        outcome = []
        self.session.opened.connect(
            lambda: outcome.append(None), Qt.ConnectionType.SingleShotConnection
        )
        self.session.open(lambda: Document(begin()), failed=outcome.append)
        self._await(outcome)

    def _ask(self, job):
        outcome = []
        self.session.ask(job, outcome.append, outcome.append)
        return self._await(outcome)

    def _await(self, outcome):
        self._until(lambda: outcome)
        if isinstance(outcome[0], Exception):
            raise outcome[0]
        return outcome[0]

    def _until(self, condition, every=0.01):
        deadline = monotonic() + self.patience
        while not condition():
            assert monotonic() < deadline, "the window has stopped answering"
            self._wait(every)

    def _wait(self, seconds):
        loop = QEventLoop()
        QTimer.singleShot(round(1000 * seconds), loop.quit)
        loop.exec()

    def _note_warning(self, kind, context, text):
        if not text.startswith("This plugin does not support"):  # as with no display
            self.errors.append(f"Qt: {text}")

    def _note(self, error):
        self.errors.append("".join(traceback.format_exception(error)))
