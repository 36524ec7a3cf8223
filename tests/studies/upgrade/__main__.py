"""Do the files and the manuals of the released versions work with the last commit?

    python -m tests.studies.upgrade FOLDER [files] [manuals]

FOLDER keeps what the releases gave, so a second call runs only today's code.
"""

import json
import pickle
import re
import shutil
import sys
from collections import defaultdict
from pathlib import Path

from .changes import EXPLAINED, STEPS, as_one_format
from .differences import differences
from .manuals import Reader, prepare
from .version import HERE, ROOT, Version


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
    steps = {} if version is release else STEPS[release.name][0]
    version.python(HERE / "read_files.py", "read.pickle", json.dumps(steps), cwd=folder)
    return pickle.loads((folder / "read.pickle").read_bytes())


def run_manual(version, release, folder):
    prepare(folder, release, made_by(release))
    steps = {} if version is release else STEPS[release.name][1]
    return Reader(version, release, folder, steps).follow()


PARTS = {"files": read_files, "manuals": run_manual}


def results(part, version, release):
    folder = version.folder / f"{part} of {release.name}"
    if not (kept := folder.with_suffix(".pickle")).exists():
        kept.write_bytes(pickle.dumps(PARTS[part](version, release, fresh(folder))))
    found = pickle.loads(kept.read_bytes())
    for each in found.values():
        if "written again" in each:
            as_one_format(each["written again"])
    return found


def faults(part, today, release):
    """Print how many results are the same and why the others differ, and give what is wrong."""
    old, new = (results(part, version, release) for version in (release, today))
    changelog = " ".join((ROOT / "CHANGELOG.md").read_text(encoding="utf-8").split())
    reasons = defaultdict(set)
    for name in new:
        was = old.get(name, {"error": ""})
        if was["error"]:
            yield f"{name} fails even with {release.name}: {was['error']}"
        if "upgraded" in new[name]:
            was = was | {"upgraded": was}
        for place, what in differences(was, new[name], f"{release.name} > {name}"):
            line = f"{place} {what}"
            words = next((words for it, words in EXPLAINED.items() if re.search(it, line)), None)
            reasons[words].add(name)
            if not words or words not in changelog:
                yield f"The changelog does not explain this: {line}"
    same = len(old) - len(set().union(*reasons.values()))
    windows = f", and {len(new) - len(old)} windows were opened" * (len(new) > len(old))
    print(f"{part} of {release.name}: {same} of {len(old)} are the same{windows}")
    for words, names in reasons.items():
        print(f"{len(names):6}: {words or 'not explained'}", flush=True)


def main(folder, *parts):
    (work := Path(folder).resolve()).mkdir(parents=True, exist_ok=True)
    today, found = Version("HEAD", work), []
    for release in (Version(commit, work) for commit in reversed(STEPS)):
        for part in parts or PARTS:
            found += faults(part, today, release)
    sys.exit("\n".join(found) or None)


if __name__ == "__main__":
    main(*sys.argv[1:])
