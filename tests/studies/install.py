"""Install the last commit in three ways, and use it as a pupil on a school's computer would.

    python -m tests.studies.install [wheel] [git] [clone]

All happens outside the checkout, in a folder with spaces and accents, with an empty home. Root
hands over to `nobody`, so PYTHON must name a Python that anyone can run. It needs pip's index.
"""

import csv
import os
import pwd
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from sandbox.catalog import LISTINGS

CHECKOUT = Path(__file__).parents[2]
PYTHON = os.environ.get("PYTHON", sys.executable)
PUPIL = pwd.getpwnam("nobody") if os.geteuid() == 0 else None
PATIENCE = 1_800  # seconds


def run(*command, status=0, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, **options)
    assert done.returncode == status, f"{command}\n{done.stdout}\n{done.stderr}"
    return done


class Pupil:
    """Someone who is not root, with a home that is empty."""

    def __init__(self, home):
        home.mkdir()
        self.home, self.settings = home, {"HOME": str(home), "PATH": os.defpath}
        self._as = {}
        if PUPIL:
            os.chown(home, PUPIL.pw_uid, PUPIL.pw_gid)
            self._as = {"user": PUPIL.pw_uid, "group": PUPIL.pw_gid, "extra_groups": []}

    def inherit(self, *prefixes):
        self.settings |= {
            name: os.environ[name] for name in os.environ if name.startswith(prefixes)
        }

    def run(self, *command, status=0):
        return run(*command, status=status, cwd=self.home, env=self.settings, **self._as)

    def draw(self, command, world):
        picture = self.home / f"{world} é.png"
        self.run(command, "run", world, "--seed", "1", "--steps", "20", "--png", picture)
        assert picture.stat().st_size > 5_000

    def experiment(self, command):
        """Run the README's sweep in small, and return its runs' digests."""
        options = ("--vary", "rain=0.5,1", "--seeds", "2", "--steps", "500", "--jobs", "2")
        self.run(command, "sweep", "islands", *options, "--out", "rain")
        self.run(command, "plot", "rain", "--metric", "creatures", "--out", "rain.png")
        with (self.home / "rain/runs.csv").open(encoding="utf-8") as file:
            return " ".join(row["digest"][:8] for row in csv.DictReader(file))


def wheel_of(clone, place, pip):
    """Build an sdist, check that it holds the manual, and build the wheel from it."""
    run(*pip, "install", "build")
    run(pip[0], "-m", "build", "--outdir", place, clone)
    with tarfile.open(next(place.glob("*.tar.gz"))) as sdist:
        packed = {name.partition("/")[2] for name in sdist.getnames()}
    assert packed >= set(run("git", "ls-files", ":!.*", cwd=clone).stdout.splitlines())
    return next(place.glob("*.whl"))


def installed(way, place, clone):
    venv, pupil = place / "venv", Pupil(place / f"élève ({way})")
    pip = (venv / "bin/python", "-m", "pip")
    if not venv.exists():
        run(PYTHON, "-m", "venv", venv)
    run(*pip, "uninstall", "--yes", "demiurge-sandbox")
    run(*pip, "install", wheel_of(clone, place, pip) if way == "wheel" else f"git+{clone.as_uri()}")
    run("chmod", "-R", "a+rX,a-w", venv)
    try:
        demiurge = venv / "bin/demiurge"
        version = pupil.run(demiurge, "--version").stdout.strip()
        for world in LISTINGS:
            pupil.draw(demiurge, world)
        digests = pupil.experiment(demiurge)
        pupil.inherit("DISPLAY")
        tour = shutil.copy(Path(__file__).with_name("tour.py"), place)
        found, platform = pupil.run(venv / "bin/python", tour).stdout.split()
    finally:
        run("chmod", "-R", "u+w", venv)
    listed = run("git", "ls-files", "resources", "saves", ":!*.py", cwd=clone).stdout.splitlines()
    assert int(found) == len(listed), f"{found} of {len(listed)} files were installed"
    print(f"{way}: {version} drew every world, opened on {platform}, and has its {found} files")
    print(f"{way}: its sweep gave {digests}", flush=True)


def cloned(place, clone):
    pupil = Pupil(place / "élève (clone)")
    pupil.inherit("PIP_")
    own = shutil.copytree(clone, pupil.home / "démiurge à moi", symlinks=True)
    if PUPIL:
        run("chown", "-R", f"{PUPIL.pw_uid}:{PUPIL.pw_gid}", own)
    (pupil.home / "random.py").write_text("raise SystemExit('a lesson of my own')")
    pupil.settings["PYTHON"] = PYTHON
    pupil.run(own / "scripts/setup")
    began = perf_counter()
    assert not pupil.run(own / "scripts/setup").stderr
    again = perf_counter() - began
    assert "no display" in pupil.run(own / "scripts/start", status=2).stderr
    pupil.draw(own / "scripts/start", "ice")
    print(f"clone: the scripts set up, and drew with no display; a second setup took {again:.2f} s")
    print(f"clone: its sweep gave {pupil.experiment(own / 'scripts/start')}", flush=True)


def main(*ways):
    with TemporaryDirectory(prefix="École d'été ") as folder:
        place, clone = Path(folder), Path(folder, "dépôt")
        place.chmod(0o755)
        run("git", "clone", CHECKOUT, clone)
        print(run(PYTHON, "--version").stdout, end="")
        for way in ways or ("wheel", "git", "clone"):
            if way == "clone":
                cloned(place, clone)
            else:
                installed(way, place, clone)


if __name__ == "__main__":
    main(*sys.argv[1:])
