"""Do the files and the manuals of the released versions work with the last commit?

    python -m tests.studies.upgrade FOLDER [files] [manuals]

FOLDER keeps what the releases gave, so a second call runs only today's code.
"""

import pickle
import shutil
import sys
from pathlib import Path

from . import manuals
from .differences import differences
from .version import HERE, Version

RELEASES = ("2424e3b", "30d034e")


def made_by(release):
    folder = release.folder / "files"
    if not folder.exists():
        unfinished = fresh(release.folder / "unfinished")
        unfinished.mkdir()
        release.python(HERE / "make_files.py", release.source, cwd=unfinished)
        unfinished.rename(folder)
    return folder


def fresh(folder):
    shutil.rmtree(folder, ignore_errors=True)
    return folder


def read_files(version, release, folder):
    shutil.copytree(made_by(release), folder)
    version.python(HERE / "read_files.py", "read.pickle", cwd=folder)
    return pickle.loads((folder / "read.pickle").read_bytes())


def run_manual(version, release, folder):
    return manuals.results(version, release, folder, made_by(release))


PARTS = {"files": read_files, "manuals": run_manual}


def results(part, version, release):
    folder = version.folder / f"{part} of {release.name}"
    if not (kept := folder.with_suffix(".pickle")).exists():
        kept.write_bytes(pickle.dumps(PARTS[part](version, release, fresh(folder))))
    return pickle.loads(kept.read_bytes())


def main(folder, *parts):
    work = Path(folder).resolve()
    today = Version("HEAD", work)
    for release in (Version(commit, work) for commit in RELEASES):
        for part in parts or PARTS:
            old, new = (results(part, version, release) for version in (release, today))
            for name in old.keys() | new.keys():
                for who, found in (("OLD", old), ("NEW", new)):
                    if error := found.get(name, {}).get("error"):
                        print(who, "ERROR", release.name, name, error[-600:])
            for place, what in differences(old, new, release.name):
                print(place, what[:300], flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
