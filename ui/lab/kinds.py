"""The kinds of file that the lab writes. Checking a name needs no Qt."""

from collections.abc import Mapping
from pathlib import Path

from sandbox import SandboxError

TABLE_KINDS = {"Table": ".csv"}
FIGURE_KINDS = {"Picture": ".png", "Drawing": ".svg"} | TABLE_KINDS
VIDEO_KINDS = {"Video": ".mp4", "Animation": ".gif"}


def kind_of(path: Path, kinds: Mapping[str, str]) -> str:
    if path.suffix.lower() not in kinds.values():
        raise SandboxError(f"{path}: its name must end in {' or '.join(kinds.values())}")
    return path.suffix.lower()
