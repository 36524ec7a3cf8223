"""The features of the window. Each public method is a group of them."""

import gc
import threading
from contextlib import contextmanager
from pathlib import Path
from time import monotonic, process_time

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog

from sandbox.kit.edits import SetParams
from sandbox.records.groups import Species
from sandbox.storage.scenario import scenarios
from sandbox.ui.common import dialogs
from sandbox.ui.common.application import application, has_display
from sandbox.ui.common.docking import RIGHT
from sandbox.ui.lessons.printing.dialog import PrintDialog
from sandbox.ui.session.speed import FULL
from sandbox.ui.shell.launch import make_window
from sandbox.ui.worlds.islands.powers import POWERS
from sandbox.worlds.islands.editing.edits import Meteor, Volcano

from .inputs import AFTER_FORK, FIRST, PUPILS, SEED, biots_of, class_of
from .scripts import PAGES
from .timing import Bench, spent

TICK = 10  # milliseconds
QUIET, IDLE = 0.3, 0.015  # it has settled if, in that many seconds, no tick has cost this many


class Window(Bench):
    """A figure lasts until the window has settled. In brackets is its longest freeze."""

    def __init__(self, size: str, folder: Path, out: Path) -> None:
        super().__init__(size, folder, out)
        application(offscreen=not has_display())
        self.window = window = make_window()
        self.session, self.panels, self.plots = window.session, window.panels, window.plots
        gc.freeze()  # as `open_window` does
        window.autosave._timer.stop()  # it has a row of its own
        self._errors = []
        self.session.error_reported.connect(self._errors.append)
        self.session.fault_raised.connect(self._errors.append)
        self._file = out
        QFileDialog()  # the first takes Qt a while
        QFileDialog.exec, QFileDialog.selectedFiles = lambda _: True, lambda _: [str(self._file)]
        dialogs.QMessageBox.exec = lambda box: box.buttons()[-2].click()  # Discard
        self._last, self._freeze, self._busy = (monotonic(), process_time()), 0.0, (0.0, 0.0)
        self._probe = QTimer(window, interval=TICK, timeout=self._tick)
        self._probe.start()
        window.showNormal()
        window.resize(1366, 740)

    def _tick(self):
        """Count a freeze only for as long as this process worked, since the machine may be busy."""
        (wall, work), self._last = self._last, (monotonic(), process_time())
        gap = min(self._last[0] - wall, self._last[1] - work)
        self._freeze = max(self._freeze, gap)
        if gap > IDLE:
            self._busy = monotonic(), spent()

    def _until(self, condition):
        loop = QEventLoop()
        timer = QTimer(loop, interval=2 * TICK)
        timer.timeout.connect(lambda: (self._errors or condition()) and loop.quit())
        timer.start()
        loop.exec()
        timer.stop()
        assert not self._errors, self._errors

    def _drain(self):
        """Wait for the run's thread and the background jobs."""
        answers = []
        self.session.runner.submit(lambda: answers.append(True))
        self._until(lambda: answers and "job" not in [each.name for each in threading.enumerate()])

    def _settle(self):
        """Give the processor time at which the window was last busy."""
        self._drain()
        self._busy = monotonic(), spent()
        while monotonic() < self._busy[0] + QUIET:
            before = spent()
            self._drain()
            if spent() - before > 2 * IDLE:
                self._busy = monotonic(), spent()
        return self._busy[1]

    @contextmanager
    def timed(self, feature, settle=True):
        self._tick()
        began, self._freeze = spent(), 0.0
        yield
        ended = self._settle() if settle else spent()
        self.note(feature, f"{ended - began:.2f} ({self._freeze:.2f})")

    def _each(self, features):
        for feature, use in features.items():
            with self.timed(feature):
                use()

    def _open(self, source=None, seed=None):
        opened = []
        self.session.opened.connect(lambda: opened.append(self.session.pause()))
        self.window.documents.open(source or self.save, seed)
        self._until(lambda: opened)
        self.window.folding.reveal(self.plots)
        self.window.docking.unfold(RIGHT)
        self._settle()

    def _play(self, turns=100):
        self._drain()
        end = self.session.frame.step + turns
        self.session.play(until=end)
        self._until(lambda: not self.session.playing)

    def _to(self, name, command):
        """Give a command whose file dialog is answered with this name."""

        def use():
            self._file = self.out / name
            self._file.unlink(missing_ok=True)
            command()
            self._until(self._file.exists)

        return use

    def _ask(self, job):
        answers = []
        self.session.ask(job, answers.append)
        self._until(lambda: answers)
        return answers[0]

    def saving(self):
        path = self.save
        with self.timed("open"):
            self._open(path)
        save = self._to("saved.json", self.window.documents.save_as)
        self._each({"100 turns": self._play, "autosave": self.window.autosave.save, "save": save})

    def pages(self):
        self._open()
        plots, export = self.plots, self._to("page.png", self.window._exports.plot)
        for page in (*PAGES, "Tree of life", "Food web", "Story"):
            with self.timed(page):
                plots.show_page(page)
            self._each({f"export {page}": export, f"100 turns on {page}": self._play})
        for title, button in self.window.controls.choices.items():
            with self.timed(f"every choice of {title}"):
                for option in [*button._group.actions()[1:], button._group.actions()[0]]:
                    option.trigger()
                    self._settle()
        with self.timed("a species' card"):
            self.session.selection.select_group(Species(self.panels.guide.species[0].name))

    def food_web(self):
        self._open(biots_of(self.size, self.folder))
        with self.timed("Food web of Biots"):
            self.plots.show_page("Food web")

    def genomes(self):
        self._open()
        window, panels, bench = self.window, self.panels, self.panels.cross.bench
        id = self._ask(lambda timeline: int(timeline.simulation.population().ids[-1]))
        lineage, edit, *_ = panels.selection_commands
        features = {
            "inspect": lambda: self.session.selection.select(id),
            "chromosomes": lambda: window.inspector.tabs.setCurrentIndex(1),
            "lineage": lineage.trigger,
            "pedigree": panels.lineage.show_pedigree.trigger,
            "choose a cross": panels.crosses.trigger,
        }
        self._each(features)
        bench.count.setValue(200 if self.size == "small" else 100_000)
        with self.timed("breed a cross"):
            bench.breed.click()
            self._until(lambda: bench.bred)
        panels.cross.close()
        with self.timed("the Designer, until its pen's first verdict", settle=False):
            edit.trigger()
            self._until(lambda: panels.designer.design.pen.tries)
        with self.timed("release a design", settle=False):
            panels.designer.release.trigger()
            self._until(lambda: self.session.frame.tracked)
        window.folding.reveal(window.inspector)

    def futures(self):
        self._open()
        session, comparing, end = self.session, self.window.comparing, self.session.frame.step
        second = session.frame.future
        self._each({"compare": comparing.action.trigger, "swap": comparing.swap.trigger})
        for page in ("Genetics", "Tree of life", "Story", "Population"):
            with self.timed(f"compare {page}"):
                self.plots.show_page(page)
        with self.timed("100 turns of both"):
            self._play()
        session.seek(end - AFTER_FORK + 20)
        self._settle()
        with self.timed("Is it luck? 20 turns after the fork"):
            comparing.luck.ask.click()
            self._until(lambda: comparing.luck.answer_for(session.frame.pair.keys))
        self._open()
        features = {
            "seek": lambda: session.seek(end // 2),
            "fork": lambda: session.edit(SetParams({"rain": 0.8})),
            "undo": self.window.controls.undo.trigger,
            "switch": lambda: session.futures.switch(FIRST),
            "delete a future": lambda: session.futures.delete(second),
        }
        self._each(features)

    def powers(self):
        self._open()
        living = self._ask(lambda timeline: timeline.simulation.population().columns)
        at, powers = (float(living["x"][0]), float(living["y"][0])), self.window.scene.powers
        aimed = {"Meteor": Meteor(at), "Volcano": Volcano(at)}
        for power in POWERS:
            if power.change or power.title in aimed:
                with self.timed(f"{power.title}, and 100 turns"):
                    if power.change:
                        powers.use(power)
                        self._until(lambda: self.session.playing)
                        self.session.pause()
                    else:
                        self.session.edit(aimed[power.title])
                    self._play()
                self.window.controls.undo.trigger()
                self._settle()

    def exports(self):
        self._open()
        exports = self.window._exports
        features = {
            "export the living": self._to("living.csv", exports.table),
            "export VCF": self._to("living.vcf", exports.vcf),
            "export species": self._to("tree.nwk", exports.tree),
            "export a picture": self._to("world.png", lambda: exports.picture(whole=True)),
            "write a lesson from here": self.window.writing.action.trigger,
        }
        self._each(features)

    def ancestry(self):
        self._open()
        export = self._to("ancestry.trees", self.window._exports.tree_sequence)
        self._each({"export a tree sequence": export})

    def challenges(self):
        if self.size == "small":
            with self.timed("open a challenge, and 1,000 turns"):
                self._open("islands/every-island")
                self._play(1_000)

    def lessons(self):
        panel, player = self.window.lessons.panel, self.window.lessons.player
        for name in [each.name for each in scenarios() if each.steps and self.size == "small"]:
            with self.timed(f"take `{name}` at full speed"):
                self._open(name, SEED)
                for number in range(1, len(player.steps) + 1):
                    player.go_to(number)
                    self._settle()
                    if player.step.prediction:
                        player.answer(next(iter(player.step.choices), "42"))
                    if player.step.has_task:
                        self.session.set_speed(FULL)
                        panel.go.click()
                        self._settle()
                        self._until(lambda: not self.session.playing)
                self._to("hand-in.json", self.window.documents.hand_in)()

    def marking(self):
        if self.size not in PUPILS:
            return
        folder = class_of(self.size, self.folder)
        self._open("houses")
        with self.timed("mark a class"):
            experiment = self.window.lab.experiment()
            experiment.show_results(folder)
            self._until(lambda: experiment.results.class_view.work)
        with self.timed("preview a class's reports"):
            experiment.results.class_view.print()
            self._until(lambda: isinstance(QApplication.activeModalWidget(), PrintDialog))
            dialog = QApplication.activeModalWidget()
            self._until(dialog.save.isEnabled)
        self._each({"save them as PDF": self._to("reports.pdf", dialog.save.click)})
        dialog.close()
        experiment.close()
