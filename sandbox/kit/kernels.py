"""What a compiled world is written with. It is apart from `sandbox.kit` because it loads numba."""

from ..compiler.decorators import entry, inlined, kernel
from .draws import below, chance
from .report_buffer import ReportBuffer, close_buffer, log_birth, log_death, next_row, open_buffer

__all__ = [
    "ReportBuffer",
    "below",
    "chance",
    "close_buffer",
    "entry",
    "inlined",
    "kernel",
    "log_birth",
    "log_death",
    "next_row",
    "open_buffer",
]
