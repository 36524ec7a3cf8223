"""Demiurge's worlds, without the window. Only the names here are promised to stay."""

from .errors import SandboxError
from .lab.results import Results, read_results, sweep
from .run import Run, score, start

__all__ = ["Results", "Run", "SandboxError", "read_results", "score", "start", "sweep"]
