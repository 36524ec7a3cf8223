"""Demiurge's worlds, without the window. Only the names here are promised to stay."""

from .analysis.genomes.crossing import cross
from .catalog import app_version as _app_version
from .contests import arena, score
from .errors import SandboxError
from .kit.capabilities import Best
from .notebook.picture import Picture
from .results import Results, read_results, sweep
from .run import Run, start

__version__ = _app_version()

__all__ = [
    "Best",
    "Picture",
    "Results",
    "Run",
    "SandboxError",
    "arena",
    "cross",
    "read_results",
    "score",
    "start",
    "sweep",
]
