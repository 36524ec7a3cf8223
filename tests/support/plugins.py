"""Plug-ins as pip would leave them, in a folder of a test's own."""

import re
import sys
from contextlib import contextmanager
from pathlib import Path

from sandbox import catalog

TUTORIAL = Path(__file__).parents[2] / "docs" / "plugin" / "README.md"


def tutorial_files():
    """The tutorial's code, by the file that each block's first line names."""
    files = {}
    blocks = re.findall(
        r"```python\n# ([\w/]+\.py).*?\n(.*?)```", TUTORIAL.read_text("utf-8"), re.S
    )
    for name, code in blocks:
        files[name] = files.get(name, "") + code
    return files


def write_plugin(folder, files, entry="bugs = bugs:LISTING", version="1.0"):
    files = files | {
        "bugs-0.dist-info/METADATA": f"Metadata-Version: 2.1\nName: bugs\nVersion: {version}\n",
        "bugs-0.dist-info/entry_points.txt": f"[demiurge.worlds]\n{entry}\n",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


@contextmanager
def installed(folder, changes=None, **options):
    """The tutorial's world, with any of its files replaced."""
    write_plugin(folder, tutorial_files() | (changes or {}), **options)
    sys.path.insert(0, str(folder))
    _forget()
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        _forget()


def _forget():
    catalog._installed.cache_clear()
    for name in ("bugs", "bugs.world", "units"):
        sys.modules.pop(name, None)
