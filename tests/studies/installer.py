"""Build the Windows installer, install it under wine, and compare what it does with Linux.

    xvfb-run -a python -m tests.studies.installer FOLDER [--quick]

FOLDER keeps the build, so that the next is quicker. It is left with `Demiurge-Setup.exe`, and with
the pictures and files that the installed program made, in `trial/élève`. It needs xdotool too.
"""

import csv
import json
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from time import monotonic, sleep

import tskit
from PIL import ImageGrab

from sandbox.catalog import LISTINGS, app_version

HERE = Path(__file__).parent
SCRIPTS = HERE.parents[1] / "scripts/installer"
PATIENCE = 1_800  # seconds
GENETICS = ("haploid", "diploid", "two sexes")
RUNS = [
    *(("islands", f"--set=genetics={kind}", "--steps=5000") for kind in GENETICS),
    *((world, "--steps=40") for world in LISTINGS if world not in ("islands", "biots")),
    ("biots", "--steps=2000"),
    ("islands/planet", "--steps=20", "--threads=2"),
]
SEEDS = (1001, 1002)
MEASURE = "def eldest(run):\n    return run.population['age'].max()\n"


def run(*command, status=0, **options):
    done = subprocess.run(command, input=b"", capture_output=True, timeout=PATIENCE, **options)
    said = (done.stdout + done.stderr).decode(errors="replace")
    assert done.returncode == status, f"{command} ended with {done.returncode}\n{said}"
    return done.stdout.decode()


class Computer:
    """A new Windows, on which nothing was built."""

    def __init__(self, folder, setup):
        sys.path.append(str(SCRIPTS))
        from windows import Windows

        shutil.rmtree(folder, ignore_errors=True)
        (home := folder / "élève").mkdir(parents=True)
        self._windows, self._setup = Windows(folder), setup
        self._options = {"env": self._windows.environment, "cwd": home}
        self.home, self.drive = home, folder / "wine/drive_c"

    def run(self, *command, status=0):
        return run(*self._windows.command(*command), status=status, **self._options)

    def install(self, status=0):
        self.run(self._setup, "/S", status=status)
        (self.program,) = self.drive.glob("users/*/AppData/Local/Programs/Demiurge")

    def demiurge(self, *arguments):
        return self.run(self.program / "bin/demiurge.exe", *arguments)

    def kernels(self):
        return {path: path.read_bytes() for path in self.drive.rglob("*.nbc")}

    @contextmanager
    def window(self):
        """Start what the shortcut starts."""
        command = self._windows.command(self.program / "python/pythonw.exe", "-m", "sandbox.ui")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(command, **pipes, **self._options):
            try:
                yield
            finally:
                self.wait(stop=True)

    def wait(self, stop=False):
        """Wait until this Windows runs nothing."""
        if stop:
            run("wineserver", "--kill", **self._options)
        run("wineserver", "--wait", **self._options)


def on_linux(folder):
    return lambda *arguments: run(sys.executable, "-m", "sandbox.ui", *arguments, cwd=folder)


def check_installation(computer):
    computer.install()
    assert computer.demiurge("--version").split() == ["Demiurge", app_version()]
    assert list(computer.drive.rglob("Start Menu/Programs/Demiurge.lnk"))
    assert "Demiurge\\bin" in computer.run("reg", "query", r"HKCU\Environment", "/v", "Path")
    for name in ("cloudpickle", "tskit"):
        assert list(computer.program.glob(f"Licences/{name}/LICENSE*"))
    print(f"It installs, with {len(computer.kernels())} kernels.")


def check_digests(computer):
    for arguments in RUNS:
        for seed in SEEDS:
            here, there = (
                json.loads(demiurge("run", *arguments, f"--seed={seed}", "--json"))
                for demiurge in (on_linux(computer.home), computer.demiurge)
            )
            assert here["digest"] == there["digest"], (arguments, seed)
            print(f"{' '.join(arguments)} --seed={seed}: {here['digest'][:12]} on both")


def check_research(computer):
    """A sweep's own measure needs cloudpickle, and a tree sequence needs tskit and a rewind."""
    home, found = computer.home, []
    (home / "mine.py").write_text(MEASURE, encoding="utf-8")
    on_linux(home)("run", "islands", "--seed=1001", "--steps=600", "--save=linux.json")
    for name, demiurge in (("linux", on_linux(home)), ("wine", computer.demiurge)):
        options = ("--seeds=2", "--steps=300", "--jobs=2", "--measure=mine.py:eldest")
        demiurge("sweep", "islands", "--vary=rain=0.5,1", *options, f"--out={name}")
        demiurge("plot", name, "--metric=eldest", f"--out={name}.png")
        demiurge("run", "linux.json", "--steps=0", f"--phylogeny={name}.trees")
        with (home / name / "runs.csv").open(encoding="utf-8") as file:
            runs = [(row["digest"], float(row["eldest"])) for row in csv.DictReader(file)]
        found.append((runs, tskit.load(home / f"{name}.trees")))
    (runs, trees), (their_runs, their_trees) = found
    assert len(runs) == 4 and runs == their_runs
    assert trees.num_edges and trees.equals(their_trees, ignore_provenance=True)
    print("A sweep with its own measure, and the tree sequence of a Linux save, are as on Linux.")


def check_window(computer):
    # Qt asks for the screen's colour profile, at which wine 8 crashes. Only this copy is changed.
    qt = computer.program / "python/Lib/site-packages/PySide6/plugins/platforms/qwindows.dll"
    qt.write_bytes(qt.read_bytes().replace(b"GetICMProfileW", b"GetLayout".ljust(14, b"\0")))
    began = monotonic()
    with computer.window():
        run("xdotool", "search", "--sync", "--onlyvisible", "--name", ". Demiurge")
        print(f"The shortcut's command shows a world after {monotonic() - began:.0f} s.")
        sleep(10)  # it goes on to compile whatever any other world lacks
        ImageGrab.grab().save(computer.home / "first-start.png")
        computer.install(status=2)
    _, platform = computer.run(computer.program / "python/python.exe", HERE / "tour.py").split()
    assert platform == "windows"
    print("Its window opens every world and example, and saves a worksheet as PDF.")


def check_no_compiling(computer, shipped):
    assert computer.kernels() == shipped
    for path in shipped:
        if "houses" in path.parent.name:
            path.unlink()
    fewer = computer.kernels()
    computer.demiurge("run", "houses", "--steps=1")
    assert len(fewer) < len(computer.kernels()), "compiling would not have been noticed"
    print("Nothing was compiled, until some kernels were deleted.")


def check_removal(computer, shipped):
    (own := computer.program / "bin/ffmpeg.exe").touch()
    computer.install()
    assert own.exists() and computer.kernels() == shipped
    computer.run(computer.program / "Uninstall.exe", "/S")
    computer.wait()
    assert set(computer.program.rglob("*")) == {own.parent, own}
    assert not list(computer.drive.rglob("Demiurge.lnk"))
    print("It installs over itself, and uninstalls all but the user's own file.")


def main(folder, *options):
    sys.stdout.reconfigure(line_buffering=True)
    work = Path(folder).resolve()
    setup = work / "Demiurge-Setup.exe"
    places = ("--work", work / "build", "--out", setup)
    subprocess.run([sys.executable, SCRIPTS / "build.py", *places, *options], check=True)
    computer = Computer(work / "trial", setup)
    check_installation(computer)
    shipped = computer.kernels()
    check_window(computer)
    check_digests(computer)
    check_research(computer)
    check_no_compiling(computer, shipped)
    check_removal(computer, shipped)


if __name__ == "__main__":
    main(*sys.argv[1:])
