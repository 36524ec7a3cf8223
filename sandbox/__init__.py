"""Demiurge's worlds, without the window. Only the names here are promised to stay."""

from .errors import SandboxError
from .run import Run, score, start

__all__ = ["Run", "SandboxError", "score", "start"]
