"""A progress bar that appears in a notebook, and nowhere else."""

import html
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

QUIET_SECONDS = 0.5  # work that ends sooner shows no bar
REDRAW_SECONDS = 0.25

# Called with what is done, the total, and the words to show.
Show = Callable[[int, int, str], None]


@contextmanager
def progress_bar(*, at_once: bool = False) -> Iterator[Show]:
    """Show a progress bar until the work ends. It is plain HTML, so it needs no widgets."""
    ipython = sys.modules.get("IPython")
    if not (ipython and hasattr(ipython.get_ipython(), "kernel")):
        yield lambda done, total, words: None
        return
    handle: Any = None
    due = time.monotonic() + (0 if at_once else QUIET_SECONDS)

    def show(done: int, total: int, words: str) -> None:
        nonlocal handle, due
        if (now := time.monotonic()) >= due:
            due = now + REDRAW_SECONDS
            bar = f'<progress value="{done}" max="{total}"></progress> {html.escape(words)}'
            shown = {"text/html": bar, "text/plain": words}
            if handle:
                handle.update(shown, raw=True)
            else:
                handle = ipython.display.display(shown, raw=True, display_id=True)

    try:
        yield show
    finally:
        if handle:
            handle.update({"text/html": "", "text/plain": ""}, raw=True)
