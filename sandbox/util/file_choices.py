"""Choices that say how to read a file. They follow its name, as in `maze.png#walls=light`."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..errors import SandboxError, quoted

_WITH_CHOICES = re.compile(r"(.+)#(\s*\w+\s*=[^#]*)", re.DOTALL)
_BETWEEN_CHOICES = re.compile(r"[,&;](?=\s*\w+\s*=)")


def split_choices(path: Path) -> tuple[Path, dict[str, str]]:
    """Separate a file from its choices. A file that really has such a name has no choices."""
    found = _WITH_CHOICES.fullmatch(path.name)
    if not found or found[1] in (".", "..") or os.path.exists(path):  # noqa: PTH110 (Path's raises)
        return path, {}
    pairs = (each.split("=", 1) for each in _BETWEEN_CHOICES.split(found[2].lower()))
    return path.with_name(found[1]), {name.strip(): value.strip() for name, value in pairs}


def with_choices(path: Path, choices: Mapping[str, object]) -> Path:
    listed = ",".join(f"{name}={value}" for name, value in choices.items())
    return path.with_name(f"{path.name}#{listed}") if choices else path


def check_choices(choices: Mapping[str, str], known: Mapping[str, Sequence[str] | range]) -> None:
    """Refuse a choice that is not known, or whose value is not among those known for it."""
    for name, value in choices.items():
        if name not in known:
            taken = " and ".join(known) or "none"
            raise SandboxError(f"{quoted(name)} is no choice for this file, which takes {taken}")
        if isinstance(allowed := known[name], range):
            wanted = f"a whole number from {allowed[0]} to {allowed[-1]}"
            is_allowed = bool(re.fullmatch(r"[-+]?[0-9]{1,9}", value)) and int(value) in allowed
        else:
            wanted, is_allowed = " or ".join(allowed), value in allowed
        if not is_allowed:
            raise SandboxError(f"{name} must be {wanted}, not {quoted(value)}")
