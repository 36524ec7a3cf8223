"""Deleting compiled kernels that nobody has used for a long time.

Several installations and processes may share the cache, and `NUMBA_CACHE_DIR` may hold other
programs' files. So only what has one of our own names is deleted, and only by its age. At worst, a
kernel that was deleted has to be compiled again.
"""

import os
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

DAY = 24 * 60 * 60
REPLACED_AFTER = 30 * DAY  # if another version of the same thing has been used since
ABANDONED_AFTER = 365 * DAY
NOTES = "notes"  # the folder in which the window notes what it has compiled

# In each pattern, the group is the part of the name that all versions of a thing share.
_FOLDER_OR_NOTE = re.compile(r"(.+)-[0-9a-f]{16}")
_KERNEL = re.compile(r"(.+-\d+)\.py3\d+\w*(?:\.\w+)?\.nb[ci](?:\.tmp\.\w+)?")


def mark_as_used(path: str | Path) -> None:
    with suppress(OSError):
        os.utime(path)


def prune(root: Path) -> None:
    """Delete the long unused folders, kernels and notes in the cache at `root`."""
    with suppress(OSError):  # another process may be pruning too
        folders = {}
        for folder in _named(root, _FOLDER_OR_NOTE):
            files = [each for each in folder.rglob("*") if each.is_symlink() or not each.is_dir()]
            if folder.is_dir() and all(_KERNEL.fullmatch(file.name) for file in files):
                folders[folder] = max([folder.stat().st_mtime, *map(_last_use, files)])
        for folder in _unused(folders, _FOLDER_OR_NOTE):
            _delete_folder(folder)
            del folders[folder]
        for folder in folders:
            _delete_unused(_named(folder, _KERNEL), _KERNEL)
        notes = _named(root / NOTES, _FOLDER_OR_NOTE)
        _delete_unused((note for note in notes if not note.stat().st_size), _FOLDER_OR_NOTE)


def _named(folder: Path, pattern: re.Pattern[str]) -> Iterator[Path]:
    return (it for it in folder.iterdir() if pattern.fullmatch(it.name) and not it.is_symlink())


def _last_use(file: Path) -> float:
    """When a file was last written or read. Reading counts because old releases mark nothing."""
    status = file.lstat()
    return max(status.st_mtime, status.st_atime)


def _unused(last_uses: dict[Path, float], pattern: re.Pattern[str]) -> list[Path]:
    names = {path: pattern.sub(r"\1", path.name) for path in last_uses}
    newest = {names[path]: path for path in sorted(last_uses, key=last_uses.__getitem__)}
    return [
        path
        for path, used in last_uses.items()
        if time.time() - used > (ABANDONED_AFTER if newest[names[path]] == path else REPLACED_AFTER)
    ]


def _delete_unused(files: Iterable[Path], pattern: re.Pattern[str]) -> None:
    for file in _unused({file: _last_use(file) for file in files}, pattern):
        with suppress(OSError):
            file.unlink()


def _delete_folder(folder: Path) -> None:
    """Delete a folder's kernels, and then each folder that this leaves empty."""
    with suppress(OSError):
        for path in sorted(folder.rglob("*"), reverse=True):
            if _KERNEL.fullmatch(path.name):
                path.unlink()
            else:
                path.rmdir()
        folder.rmdir()
