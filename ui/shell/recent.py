"""What Open Recent lists: saved worlds, and new runs that were closed without being saved."""

import zlib
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import msgspec

from sandbox import SandboxError
from sandbox.engine.origin import AnyOrigin
from sandbox.storage.scenario import SUFFIX, scenario_text
from sandbox.util.files import user_folder, write

from ..common.dialogs import settings

MAX_SAVES = 10
MAX_RUNS = 5


def remember_save(path: Path) -> None:
    paths = dict.fromkeys([path.resolve(), *_saves()])
    settings().setValue("recent", [str(each) for each in paths][:MAX_SAVES])


def remember_run(origin: AnyOrigin) -> None:
    """Write a run's seed and parameters as a scenario, from which the same run starts again."""
    checksum = zlib.crc32(msgspec.json.encode(origin))  # runs can share a seed
    with suppress(OSError, SandboxError):  # a full disk must not keep the window from closing
        _folder().mkdir(parents=True, exist_ok=True)
        name = f"{origin.world}, seed {origin.seed}.{checksum}{SUFFIX}"
        write(_folder() / name, scenario_text(origin))
        # One more than is listed, since the oldest in the menu may be about to open.
        for path in list(_runs())[MAX_RUNS + 1 :]:
            path.unlink()


def recent_files() -> dict[Path, str]:
    """Map each recent file to its text in the menu: saves first, and the newest first."""
    names = {path: path.name for path in _saves() if path.is_file()}
    for path, closed in list(_runs().items())[:MAX_RUNS]:
        names[path] = f"Unsaved: {path.stem.rpartition('.')[0]} ({closed:%d %b, %H:%M})"
    return names


def _folder() -> Path:
    return user_folder() / "recent"


def _saves() -> list[Path]:
    names = settings().value("recent", [], list)
    return [Path(name) for name in names] if isinstance(names, list) else []


def _runs() -> dict[Path, datetime]:
    """Map the file of each unsaved run to the time when it was closed, the newest first."""
    with suppress(OSError):
        found = [(path.stat().st_mtime, path) for path in _folder().glob(f"*{SUFFIX}")]
        return {path: datetime.fromtimestamp(time) for time, path in sorted(found, reverse=True)}
    return {}
