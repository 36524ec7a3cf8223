"""The features of Python and of the command line. Each public method is a group of them."""

import subprocess
import sys

import sandbox

from .inputs import FIRST, PUPILS, class_of, place_in
from .timing import Bench

PAGES = ("Genetics", "Traits", "Diets", "Population")
NEVER = "hunters >= 1000000"
SWEEP = {"seeds": 3, "steps": 100, "jobs": 1}


class Python(Bench):
    def _open(self):
        return sandbox.start(self.save, threads=1)

    def _each(self, run, features):
        for feature, use in features.items():
            with self.timed(feature):
                use(run)

    def saving(self):
        path = self.save
        with self.timed("open"):
            run = sandbox.start(path, threads=1)
        with self.timed("100 turns"):
            run.advance(100)
        with self.timed("100 turns, with `until`"):
            run.advance(100, until=NEVER)
        with self.timed("save"):
            run.save(self.out / "saved.json")

    def pages(self):
        run = self._open()
        run.plot().save(self.out / "first.png")  # which starts Qt
        for page in PAGES:
            with self.timed(f"export {page}"):
                run.plot(page=page).save(self.out / "page.png")
        tables = {"Story": lambda run: run.story, "Tree of life": lambda run: run.newick()}
        self._each(run, tables | {"land": lambda run: run.land})

    def genomes(self):
        run = self._open()
        living = run.population
        genome, ids = living["genome"][-1], living["id"]
        count = 200 if self.size == "small" else 100_000
        with self.timed("breed a cross"):
            sandbox.cross(run, genome, genome, count=count, seed=1)
        with self.timed("track a family"):
            run.track("kin", individuals=ids[:10])
        with self.timed("release a design"):
            run.release(genome, 20, species="Mine")

    def futures(self):
        run = self._open()
        end, second = run.step, run.future
        features = {
            "seek": lambda run: run.seek(end // 2),
            "fork": lambda run: run.set(rain=0.8),
            "undo": lambda run: run.undo(),
            "switch": lambda run: run.switch(FIRST),
            "delete a future": lambda run: run.delete_future(second),
        }
        self._each(run, features)

    def powers(self):
        run = self._open()
        at = place_in(run)
        for title, kind, keys in (
            ("Meteor", "meteor", {"at": at}),
            ("Volcano", "volcano", {"at": at}),
            ("Ice age", "ramp", {"values": {"warmth": -12}, "over": 3_000}),
            ("Flood", "ramp", {"values": {"sea_level": 150}, "over": 3_000}),
        ):
            with self.timed(f"{title}, and 100 turns"):
                run.edit(kind, **keys)
                run.advance(100)
            run.undo()

    def exports(self):
        features = {
            "export the living": lambda run: run.population,
            "export VCF": lambda run: run.vcf(),
            "export species": lambda run: run.species,
            "export a picture": lambda run: run.picture().save(self.out / "world.png"),
        }
        self._each(self._open(), features)

    def ancestry(self):
        self._each(self._open(), {"export a tree sequence": lambda run: run.tree_sequence()})

    def sweeps(self):
        path, measure = self.save, {"size": lambda run: run.population["size"].mean()}
        with self.timed("sweep with `until`"):
            sandbox.sweep(path, until=NEVER, out=self.out / "until", **SWEEP)
        with self.timed("sweep with `measure`"):
            sandbox.sweep(path, measure=measure, out=self.out / "measure", **SWEEP)

    def marking(self):
        if self.size in PUPILS:
            folder = class_of(self.size, self.folder)
            with self.timed("mark a class"):
                sandbox.read_results(folder).pupils()


class Command(Bench):
    """Each figure includes starting the program, and opening the save."""

    def _time(self, feature, *words):
        command = [sys.executable, "-m", "sandbox.ui", *map(str, words)]
        with self.timed(feature):
            subprocess.run(command, cwd=self.out, stdout=subprocess.DEVNULL, check=True)

    def _run(self, feature, *options, steps=0):
        self._time(feature, "run", self.save, "--threads", 1, "--steps", steps, *options)

    def saving(self):
        self._run("open")
        self._run("100 turns, with `until`", "--until", NEVER, steps=100)
        self._run("save", "--save", "saved.json", steps=100)

    def pages(self):
        for page in PAGES[:2]:
            self._run(f"export {page}", "--plot", "page.png", "--page", page)
        self._run("Tree of life", "--phylogeny", "tree.nwk")

    def exports(self):
        self._run("export the living", "--population", "living.csv")
        self._run("export VCF", "--population", "living.vcf")
        self._run("export species", "--species", "species.csv")
        self._run("export a picture", "--png", "world.png")

    def ancestry(self):
        self._run("export a tree sequence", "--phylogeny", "ancestry.trees")

    def sweeps(self):
        options = [word for name, value in SWEEP.items() for word in (f"--{name}", value)]
        self._time("sweep with `until`", "sweep", self.save, "--until", NEVER, *options)

    def marking(self):
        if self.size in PUPILS:
            folder = class_of(self.size, self.folder)
            self._time(
                "mark a class", "summary", folder, "--metric", "mean_jaw", "--pupils", "marks.csv"
            )
