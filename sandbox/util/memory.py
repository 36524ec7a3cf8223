"""Giving freed memory back to the system."""

import ctypes
import platform


def release_freed() -> None:
    """Return freed memory to the system. glibc would keep it, in a heap for each thread."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
