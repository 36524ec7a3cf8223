"""A commit of Demiurge, installed where only the commands that are run through it see it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parents[2]
DEMIURGE = ("-c", "from sandbox.ui.cli import main; main()")


class Version:
    """It borrows this Python's libraries, so that only Demiurge's own code differs."""

    def __init__(self, commit, work):
        git = ("git", "-C", ROOT)
        self.name = subprocess.check_output([*git, "rev-parse", commit], text=True)[:7]
        self.folder = work / self.name
        self.source, site = self.folder / "source", self.folder / "site"
        self.environment = os.environ | {
            "PYTHONPATH": str(site),
            "QT_QPA_PLATFORM": "offscreen",
            "COLUMNS": "200",
            **dict.fromkeys(("DEMIURGE_HOME", "XDG_CONFIG_HOME"), str(self.folder / "home")),
        }
        if not site.exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            archive = self.folder / "source.tar"
            subprocess.run([*git, "archive", "-o", archive, commit], check=True)
            shutil.unpack_archive(archive, self.source)
            install(self.source, site)
        found = self.python("-c", "import sandbox.ui as it; print(it.__file__)", cwd=work).stdout
        assert Path(found).is_relative_to(site), found

    def python(self, *arguments, cwd, check=True):
        done = subprocess.run(
            [sys.executable, *map(str, arguments)],
            cwd=cwd,
            env=self.environment_in(cwd),
            capture_output=True,
            text=True,
        )
        assert not (check and done.returncode), f"{arguments}\n{done.stdout}\n{done.stderr}"
        return done

    def environment_in(self, folder):
        """A folder's own `plugins` are installed too."""
        path = f"{self.environment['PYTHONPATH']}{os.pathsep}{folder / 'plugins'}"
        return self.environment | {"PYTHONPATH": path}


def install(source, target):
    pip = (sys.executable, "-m", "pip", "install", "--no-deps", "--target", target, source)
    subprocess.run(pip, check=True, capture_output=True)
